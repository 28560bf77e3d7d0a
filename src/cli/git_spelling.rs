//! Turning a command line of `git rebase` into one of ours, before clap reads it.
//!
//! Clap cannot have a verb that may be left out, and it differs from git on `-SKEY`, on
//! abbreviations and on an option that takes back an earlier one.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::Command;

use super::git_options::{self, Handling};
use crate::model::{Failure, Result};

pub struct Respelled {
    /// The whole command line, with the program's name.
    pub arguments: Vec<OsString>,
    /// The first word, where it was taken for BASE because it is no verb.
    pub taken_for_base: Option<String>,
}

/// `has_upstream` is asked only about a call with no arguments, which git refuses without one.
pub fn respell(
    command: &Command,
    typed: &[OsString],
    has_upstream: impl FnOnce(&[OsString]) -> bool,
) -> Result<Respelled> {
    let (front, rest) = typed.split_at(end_of_globals(command, typed));
    let line = |parts: &[&[OsString]]| Respelled {
        arguments: [&[front], parts].concat().concat(),
        taken_for_base: None,
    };
    let words = |words: &[&str]| Vec::from_iter(words.iter().map(OsString::from));
    let Some(start) = command.find_subcommand("start") else {
        return Ok(line(&[rest]));
    };
    let first = rest.first().map(|word| word.to_string_lossy());
    match first.as_deref() {
        Some("start" | "preflight") => {
            let options = Translation::of(command, start, &rest[1..], false)?;
            return Ok(line(&[&rest[..1], &options.into_arguments()]));
        }
        Some("-h" | "--help" | "-V" | "--version" | "help" | "--hook") => return Ok(line(&[rest])),
        Some(word)
            if command
                .find_subcommand(word)
                .is_some_and(|verb| !verb.is_hide_set()) =>
        {
            return Ok(line(&[rest]));
        }
        None if !has_upstream(front) => return Ok(line(&[])),
        _ => {}
    }

    if let Some((at, verb)) = action_in(start, rest) {
        return Ok(line(&[&words(verb), &rest[..at], &rest[at + 1..]]));
    }
    let mut translation = Translation::of(command, start, rest, true)?;
    // Under `--root` git takes a lone revision for BRANCH.
    if translation.options.iter().any(|option| option == "--root")
        && let [branch] = &translation.revisions[..]
    {
        translation.options.push(joined("--switch-to=", branch));
        translation.revisions.clear();
    }
    Ok(Respelled {
        taken_for_base: first
            .filter(|word| !word.starts_with('-'))
            .map(String::from),
        ..line(&[
            &words(&["start", "--git-spelling"]),
            &translation.into_arguments(),
        ])
    })
}

/// The place of the first word that is no option of every verb.
fn end_of_globals(command: &Command, typed: &[OsString]) -> usize {
    let mut at = 1;
    while let Some(word) = typed.get(at).map(|word| word.to_string_lossy()) {
        let name = word
            .strip_prefix("--")
            .map(|long| long.split('=').next().unwrap_or(long));
        at += match name.and_then(|name| takes_value(command, name)) {
            Some(true) if !word.contains('=') => 2,
            Some(_) => 1,
            None if word == "-C" => 2,
            None if word.starts_with("-C") && !means_context_lines(&word[2..]) => 1,
            None => break,
        };
    }
    at.min(typed.len())
}

fn means_context_lines(value: &str) -> bool {
    value.parse::<u64>().is_ok() && !Path::new(value).is_dir()
}

/// Whether the long option is followed by a value. None if the command has no such option.
fn takes_value(command: &Command, name: &str) -> Option<bool> {
    let option = command
        .get_arguments()
        .find(|arg| arg.get_long() == Some(name))?;
    Some(
        option
            .get_num_args()
            .map_or(option.get_action().takes_values(), |count| {
                count.min_values() > 0
            }),
    )
}

/// The place of `--continue` or its like, and the words that stand for it.
fn action_in(start: &Command, words: &[OsString]) -> Option<(usize, &'static [&'static str])> {
    let options = words.iter().take_while(|word| *word != "--");
    options.enumerate().find_map(|(at, word)| {
        let name = word.to_str()?.strip_prefix("--")?;
        match git_options::by_abbreviation(name)? {
            (_, Handling::Action(verb)) if takes_value(start, name).is_none() => Some((at, verb)),
            _ => None,
        }
    })
}

fn joined(flag: &str, value: &OsStr) -> OsString {
    let mut word = OsString::from(flag);
    word.push(value);
    word
}

/// The arguments of `start`, with each option of git's in its long form and as one word.
#[derive(Default)]
struct Translation {
    options: Vec<OsString>,
    revisions: Vec<OsString>,
}

type Words<'a> = std::slice::Iter<'a, OsString>;

impl Translation {
    fn of(
        root: &Command,
        start: &Command,
        words: &[OsString],
        may_abbreviate: bool,
    ) -> Result<Self> {
        let (mut translation, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if text == "--" {
                translation.revisions.extend(words.by_ref().cloned());
            } else if let Some(long) = text.strip_prefix("--") {
                let (name, value) = long
                    .split_once('=')
                    .map_or((long, None), |(name, value)| (name, Some(value)));
                let own = takes_value(start, name).or(takes_value(root, name));
                let abbreviated = || {
                    (may_abbreviate && own.is_none()).then(|| git_options::by_abbreviation(name))?
                };
                match git_options::by_name(name).or_else(abbreviated) {
                    Some(option) => translation.add(start, option, value, &mut words)?,
                    None => {
                        translation.options.push(word.clone());
                        let is_followed = own == Some(true) && value.is_none();
                        translation
                            .options
                            .extend(is_followed.then(|| words.next().cloned()).flatten());
                    }
                }
            } else if text.len() > 1 && text.starts_with('-') {
                translation.add_letters(start, word, &mut words)?;
            } else {
                translation.revisions.push(word.clone());
            }
        }
        Ok(translation)
    }

    /// Adds a word such as `-ir`, `-Xtheirs` or `-SKEY`.
    fn add_letters(&mut self, start: &Command, word: &OsStr, words: &mut Words) -> Result<()> {
        let text = word.to_string_lossy();
        if let Some(folder) = text.strip_prefix("-C") {
            if means_context_lines(folder) {
                return self.add(start, ("C", git_options::CONTEXT_LINES), None, words);
            }
            self.options.push(word.into());
            self.options
                .extend(folder.is_empty().then(|| words.next().cloned()).flatten());
            return Ok(());
        }
        let mut letters = text[1..].chars();
        while let Some(letter) = letters.next() {
            let Some(option) = git_options::by_letter(letter) else {
                self.options.push(format!("-{letter}").into());
                continue;
            };
            let rest = letters.as_str();
            let is_its_value = matches!(letter, 'S' | 's' | 'x' | 'X')
                || letter == 'r' && rest.ends_with("cousins");
            if is_its_value && !rest.is_empty() {
                return self.add(start, option, Some(rest), words);
            }
            self.add(start, option, None, words)?;
        }
        Ok(())
    }

    fn add(
        &mut self,
        start: &Command,
        (name, handling): (&str, Handling),
        value: Option<&str>,
        words: &mut Words,
    ) -> Result<()> {
        let flag = format!("{}{name}", if name.len() == 1 { "-" } else { "--" });
        let is_followed = takes_value(start, name) == Some(true) || name == "strategy";
        let value = value
            .map(OsString::from)
            .or_else(|| is_followed.then(|| words.next().cloned()).flatten());
        let not_taken = |what: &str, way: &str| {
            Err(Failure::usage(format!(
                "{what} is an option of git rebase that git rebase-safe does not take. {way}"
            )))
        };
        let text = value.as_deref().map(OsStr::to_string_lossy);
        match (handling, text.as_deref()) {
            (Handling::Same, Some("rebase-cousins")) if name == "rebase-merges" => {
                self.replace("--rebase-cousins")
            }
            (Handling::Same, Some("no-rebase-cousins")) if name == "rebase-merges" => {
                self.cancel("--rebase-cousins");
                self.replace(&flag);
            }
            (Handling::Same | Handling::Repeatable, _) => {
                if matches!(handling, Handling::Same) {
                    self.cancel(&flag);
                }
                self.options
                    .push(value.map_or(flag.clone().into(), |value| {
                        joined(&format!("{flag}="), &value)
                    }));
            }
            (Handling::Means(own), None) => self.replace(own),
            (Handling::Cancels(earlier), None) => self.cancel(earlier),
            (Handling::Implied, None) | (Handling::Strategy, Some("ort" | "recursive")) => {}
            (Handling::Means(_) | Handling::Cancels(_) | Handling::Implied, Some(_)) => {
                return Err(Failure::usage(format!("{flag} takes no value.")));
            }
            (Handling::Strategy, other) => {
                let way = "Only git's default merge can be forecast and judged. -X theirs settles \
                     each conflict for your commit, -X ours for the base, and -X subtree \
                     matches up folders.";
                return not_taken(
                    format!("{flag} {}", other.unwrap_or_default()).trim_end(),
                    way,
                );
            }
            (Handling::NotTaken(way), _) => return not_taken(&flag, way),
            (Handling::Action(_), _) => {
                return Err(Failure::usage(format!(
                    "{flag} goes on with a rebase, so it takes no verb: git rebase-safe {flag}"
                )));
            }
        }
        Ok(())
    }

    fn cancel(&mut self, flag: &str) {
        let with_value = format!("{flag}=");
        self.options
            .retain(|option| option != flag && !option.to_string_lossy().starts_with(&with_value));
    }

    fn replace(&mut self, option: &str) {
        self.cancel(option);
        self.options.push(option.into());
    }

    fn into_arguments(self) -> Vec<OsString> {
        let needs_divider = self
            .revisions
            .iter()
            .any(|revision| revision != "-" && revision.as_encoded_bytes().starts_with(b"-"));
        if needs_divider {
            return [self.options, vec!["--".into()], self.revisions].concat();
        }
        // An option that lacks its value must not take a revision for it.
        [self.revisions, self.options].concat()
    }
}
