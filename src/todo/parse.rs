//! Reading a todo as people type and save it.

use serde::{Deserialize, Deserializer, de};

use super::{Action, Merge, Step};
use crate::model::{Code, Failure, Id, Result};

/// The most steps in one run.
pub const LONGEST_TODO: usize = 50_000;

pub struct Line {
    /// Lines count from 1, comments and blank ones too, so that the number is the editor's.
    pub number: usize,
    pub step: Step<String>,
}

pub fn invalid_line(number: usize, why: impl std::fmt::Display) -> Failure {
    Failure::new(
        Code::InvalidTodo,
        format!("Line {number} of the todo: {why}."),
    )
    .fact("line", number)
}

/// The text of a file saved as UTF-8 or, with a byte order mark, as UTF-16. Other bytes can only be
/// in subjects.
pub fn decode(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(
            &bytes
                .chunks_exact(2)
                .map(|pair| unit([pair[0], pair[1]]))
                .collect::<Vec<_>>(),
        )
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(bytes).into_owned(),
    };
    if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n")
    }
}

pub fn parse(text: &str, comment_prefix: &str) -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let line = line
            .trim_start_matches('\u{feff}')
            .trim_start()
            .trim_ascii_end();
        if line.is_empty() || line.starts_with('#') || line.starts_with(comment_prefix) {
            continue;
        }
        if lines.len() == LONGEST_TODO {
            let message =
                format!("The todo has more than {LONGEST_TODO} steps. Rebase the range in parts.");
            return Err(Failure::new(Code::TooLarge, message).fact("limit", LONGEST_TODO));
        }
        let number = index + 1;
        lines.push(Line {
            number,
            step: parse_step(line).map_err(|why| invalid_line(number, why))?,
        });
    }
    Ok(lines)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// A ref or a label ends only where git ends it: other spaces and controls are legal in a branch's
/// name.
fn first_name(text: &str) -> (&str, &str) {
    text.split_once([' ', '\t'])
        .map_or((text, ""), |(name, rest)| (name, rest.trim_start()))
}

pub(super) fn parse_step(line: &str) -> Result<Step<String>, String> {
    let (typed, rest) = first_word(line);
    let verb = typed.to_ascii_lowercase();
    let checked = |word: &str, what: &str| {
        if word.is_empty() || word.starts_with(['#', '-']) {
            Err(format!("`{verb}` needs {what}"))
        } else if word.contains(|c: char| c.is_ascii_control() || c == '\u{fffd}') {
            Err(format!("{word:?} is not {what}"))
        } else {
            Ok(word.to_owned())
        }
    };
    let revision = |rest: &str| checked(first_word(rest).0, "a commit");
    let name = |rest: &str, what: &str| checked(first_name(rest).0, what);
    let commit = |action, rest| Ok(Step::Commit(action, revision(rest)?));
    let alone = |step| {
        if rest.is_empty() || rest.starts_with('#') {
            Ok(step)
        } else {
            Err(format!("`{verb}` takes nothing after it"))
        }
    };
    match (&*verb, first_word(rest)) {
        ("p" | "pick", _) => commit(Action::Pick, rest),
        ("r" | "reword", _) => commit(Action::Reword, rest),
        ("e" | "edit", _) => commit(Action::Edit, rest),
        ("s" | "squash", _) => commit(Action::Squash, rest),
        ("f" | "fixup", ("-C", rest)) => commit(Action::FixupMessage, rest),
        ("f" | "fixup", ("-c", rest)) => commit(Action::FixupReword, rest),
        ("f" | "fixup", _) => commit(Action::Fixup, rest),
        ("d" | "drop", _) => commit(Action::Drop, rest),
        ("x" | "exec", _) if rest.is_empty() => Err("`exec` needs a command".into()),
        ("x" | "exec", _) if rest.contains(['\0', '\r', '\u{fffd}']) => {
            Err("the command is not one line of UTF-8 text; put it in a script".into())
        }
        ("x" | "exec", _) => Ok(Step::Exec(rest.into())),
        ("b" | "break", _) => alone(Step::Break),
        ("noop", _) => alone(Step::Noop),
        ("l" | "label", _) => Ok(Step::Label(name(rest, "a name")?)),
        ("t" | "reset", _) if rest.starts_with(super::NEW_ROOT) => {
            Ok(Step::Reset(super::NEW_ROOT.into()))
        }
        ("t" | "reset", _) => Ok(Step::Reset(name(rest, "a label")?)),
        ("u" | "update-ref", _) => Ok(Step::UpdateRef(name(rest, "a ref")?)),
        ("m" | "merge", (flag, after_flag)) => {
            let (original, mut rest) = if matches!(flag, "-C" | "-c") {
                (Some(revision(after_flag)?), first_word(after_flag).1)
            } else {
                (None, rest)
            };
            let mut parents = Vec::new();
            while parents.is_empty() || !(rest.is_empty() || rest.starts_with('#')) {
                parents.push(name(rest, "a label to merge")?);
                rest = first_name(rest).1;
            }
            // With an original, the message is that commit's, and the rest is a comment.
            let subject = if original.is_some() {
                String::new()
            } else {
                let subject = rest.strip_prefix('#').unwrap_or(rest);
                subject.replace(char::is_control, " ").trim().into()
            };
            Ok(Step::Merge(Merge {
                original,
                reword: flag == "-c",
                parents,
                subject,
            }))
        }
        _ => Err(format!(
            "{:?} is not a step. Use pick, reword, edit, squash, fixup, drop, exec, break, label, \
             reset, merge or update-ref",
            typed.chars().take(40).collect::<String>()
        )),
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let step = parse_step(&String::deserialize(deserializer)?).map_err(de::Error::custom)?;
        step.resolve(|name| {
            Id::parse(name).ok_or_else(|| de::Error::custom("not a full object name"))
        })
    }
}
