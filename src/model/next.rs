use std::fmt::Write;

use bstr::ByteSlice;

use super::{Code, Id, Parameter, RepoPath, ShellStep, VerbName, acts_on_terminal};

/// A step that works as printed. Each front end spells it its own way, so it holds no placeholders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    Call(Call),
    /// A command line for what no verb does, to be run at the worktree's root.
    Shell(ShellStep),
}

impl Next {
    /// Whether taking it twice would move a run twice.
    pub fn moves_a_run(&self) -> bool {
        use VerbName::{Back, Proceed, Skip};
        let goes_on = |call: &Call| {
            matches!(call.verb, Proceed | Skip | Back)
                || call.arguments.contains(&(Parameter::Proceed, true.into()))
        };
        matches!(self, Self::Call(call) if goes_on(call))
    }

    /// Whether it is a `start` that checks out a branch, which a bare repository cannot.
    pub fn checks_out(&self) -> bool {
        let switches = |(name, _): &(Parameter, Argument)| *name == Parameter::SwitchTo;
        matches!(self, Self::Call(call) if call.arguments.iter().any(switches))
    }

    pub fn is_check(&self) -> bool {
        matches!(self, Self::Call(call) if call.verb == VerbName::Check)
    }

    /// Ties each step that moves a run to this stop.
    pub fn tie_to_stop(steps: &mut [Self], stop_id: Option<&str>) {
        for step in steps.iter_mut().filter(|step| step.moves_a_run()) {
            if let (Self::Call(call), Some(stop_id)) = (step, stop_id) {
                call.arguments.push((Parameter::ExpectStop, stop_id.into()));
            }
        }
    }
}

/// A verb with its arguments, each under the name of its field in the verb's argument struct. The
/// verb's definition says whether that is a flag or a positional.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub verb: VerbName,
    pub arguments: Vec<(Parameter, Argument)>,
    /// What taking it means, for a person who has to choose between several.
    pub remark: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// A flag without a value. `false` belongs to a `--no-…` flag.
    Switch(bool),
    Text(String),
    Number(usize),
    Path(RepoPath),
    /// `PATH=TEXT`.
    PathAnd(RepoPath, String),
}

impl Argument {
    /// The arguments for those of the flags that are on.
    pub fn switches(
        flags: impl IntoIterator<Item = (Parameter, bool)>,
    ) -> impl Iterator<Item = (Parameter, Self)> {
        flags
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(name, _)| (name, Self::Switch(true)))
    }
}

impl Call {
    pub fn new(verb: VerbName) -> Self {
        Self {
            verb,
            arguments: Vec::new(),
            remark: None,
        }
    }

    /// Adds an argument; a name given several times makes a list.
    pub fn with(mut self, name: Parameter, value: impl Into<Argument>) -> Self {
        self.arguments.push((name, value.into()));
        self
    }

    /// The same parameter once for each of `values`.
    pub fn with_each(
        self,
        name: Parameter,
        values: impl IntoIterator<Item = impl Into<Argument>>,
    ) -> Self {
        values
            .into_iter()
            .fold(self, |call, value| call.with(name, value))
    }

    pub fn with_remark(self, remark: impl Into<String>) -> Self {
        Self {
            remark: Some(remark.into()),
            ..self
        }
    }

    /// The same with its commits' ids cut to a length that is unique even in the largest histories.
    pub fn with_short_ids(&self) -> Self {
        const UNIQUE: usize = 12;
        let mut call = self.clone();
        for (name, argument) in &mut call.arguments {
            if let Argument::Text(text) = argument
                && !matches!(name, Parameter::Message | Parameter::Subject)
                && Id::parse(text.as_bytes()).is_some()
            {
                text.truncate(UNIQUE);
            }
        }
        call
    }

    pub fn is_dry_run(&self) -> bool {
        self.arguments.contains(&(Parameter::DryRun, true.into()))
    }

    /// As a dry run, for a step past a refusal that nobody should take without looking.
    pub fn only_shown(self) -> Self {
        let dry_run = if self.is_dry_run() {
            self
        } else {
            self.with(Parameter::DryRun, true)
        };
        dry_run.with_remark("only shows what it would do")
    }

    pub fn allow(self, code: Code) -> Self {
        self.with(Parameter::Allow, code.name())
    }
}

impl From<Call> for Next {
    fn from(call: Call) -> Self {
        Self::Call(call)
    }
}

impl From<bool> for Argument {
    fn from(on: bool) -> Self {
        Self::Switch(on)
    }
}

impl From<&str> for Argument {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Argument {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Id> for Argument {
    fn from(id: Id) -> Self {
        Self::Text(id.to_string())
    }
}

impl From<usize> for Argument {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl From<&RepoPath> for Argument {
    fn from(path: &RepoPath) -> Self {
        Self::Path(path.clone())
    }
}

/// Any bytes as one word of a POSIX shell, on one line and with nothing in it that a terminal would
/// act on.
pub fn shell_word(word: &[u8]) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./:=,+@%".contains(byte);
    match word.to_str() {
        Ok(text)
            if !text.is_empty() && !text.starts_with(['=', '%']) && word.iter().all(is_plain) =>
        {
            text.into()
        }
        // A backslash stays outside the quotes too: to fish, it would escape the closing one.
        Ok(text) if !text.contains(acts_on_terminal) => format!("'{}'", single_quoted(text)),
        _ => {
            // Command substitution drops final line breaks, and dash has no `$'…'`. The third
            // character of IFS is one.
            let line_breaks = word.iter().rev().take_while(|&&byte| byte == b'\n').count();
            let start = octal_escaped(&word[..word.len() - line_breaks]);
            format!("\"$(printf '{start}'){}\"", "${IFS#??}".repeat(line_breaks))
        }
    }
}

fn single_quoted(text: &str) -> String {
    text.chars()
        .map(|c| {
            if matches!(c, '\'' | '\\') {
                format!("'\\{c}'")
            } else {
                c.into()
            }
        })
        .collect()
}

fn octal_escaped(word: &[u8]) -> String {
    word.iter().fold(String::new(), |mut text, &byte| {
        if byte.is_ascii_alphanumeric() || b"_./ ".contains(&byte) {
            text.push(char::from(byte));
        } else {
            let _ = write!(text, "\\{byte:03o}");
        }
        text
    })
}
