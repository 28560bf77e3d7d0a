//! A next step as a shell command that works from where the caller stands.

use std::path::PathBuf;

use bstr::ByteVec;

use crate::model::{Argument, Call, Next, Parameter, RepoPath, shell_word};
use crate::verbs::{self, Reader};

pub struct Speller {
    pub dir: Option<PathBuf>,
    pub prefix: RepoPath,
    pub reader: Reader,
}

impl Speller {
    pub fn spell(&self, step: &Next) -> String {
        let words = match step {
            Next::Call(call) if self.reader.is_agent() => self.call(&call.with_short_ids()),
            Next::Call(call) => self.call(call),
            Next::Shell(step) => self.at_root(&step.words()),
        };
        words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn call(&self, call: &Call) -> Vec<Vec<u8>> {
        let mut words: Vec<Vec<u8>> = vec!["git".into(), "rebase-safe".into()];
        if let Some(dir) = &self.dir {
            words.extend(["-C".into(), Vec::from_path_lossy(dir).into_owned()]);
        }
        words.extend(self.reader.is_agent().then(|| "--brief".into()));
        words.push(call.verb.name().into());
        let command = verbs::named(call.verb.name()).map(|verb| (verb.command)());
        let mut positionals = Vec::new();
        let mut flags = Vec::new();
        // A person reads the state before each step, and has no use for `--expect-stop`.
        for (name, argument) in call
            .arguments
            .iter()
            .filter(|(name, _)| self.reader.is_program() || *name != Parameter::ExpectStop)
        {
            let definition = command
                .iter()
                .flat_map(clap::Command::get_arguments)
                .find(|arg| arg.get_id() == name.name());
            let value = match argument {
                Argument::Switch(_) => None,
                Argument::Text(text) => Some(text.clone().into_bytes()),
                Argument::Number(number) => Some(number.to_string().into_bytes()),
                Argument::Path(path) => Some(self.relative(path)),
                Argument::PathAnd(path, text) => {
                    Some(format!("{}={text}", RepoPath::new(self.relative(path))).into_bytes())
                }
            };
            match (definition.and_then(clap::Arg::get_long), value) {
                (None, value) => positionals.extend(value),
                (Some(flag), Some(value))
                    if value.starts_with(b"-")
                        || definition.is_some_and(clap::Arg::is_require_equals_set) =>
                {
                    flags.push([b"--", flag.as_bytes(), b"=", &value].concat())
                }
                (Some(flag), value) => {
                    flags.extend([format!("--{flag}").into_bytes()].into_iter().chain(value))
                }
            }
        }
        [words, positionals, flags].concat()
    }

    /// Git is told where the root is, since its paths start there. Other programs are given
    /// absolute paths.
    fn at_root(&self, words: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let mut root = self.dir.clone().unwrap_or_default();
        root.extend(self.prefix.components().map(|_| ".."));
        match words {
            [git, rest @ ..] if git == b"git" && !root.as_os_str().is_empty() => [
                &[
                    git.clone(),
                    "-C".into(),
                    Vec::from_path_lossy(&root).into_owned(),
                ],
                rest,
            ]
            .concat(),
            _ => words.to_vec(),
        }
    }

    fn relative(&self, path: &RepoPath) -> Vec<u8> {
        match path.relative_to(&self.prefix).bytes() {
            [] => b".".to_vec(),
            bytes @ [b'-' | b'"', ..] => [b"./", bytes].concat(),
            bytes => bytes.to_vec(),
        }
    }
}
