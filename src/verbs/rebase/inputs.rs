//! Messages and todos, as callers give them.

use std::borrow::Cow;
use std::ffi::OsString;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer};

use crate::model::{Failure, Result};
use crate::todo::Wording;
use crate::todo::{decode, invalid_line, tidy_message};
use crate::verbs::{Context, Input, one_or_many};

const LARGEST_TODO: usize = 16 << 20;

/// The default of a parameter whose flag is `--no-…`.
pub fn yes() -> bool {
    true
}

/// A commit message, tidied as git tidies one. No line of it is a comment.
pub fn message(text: &str) -> Result<String> {
    match tidy_message(text) {
        tidy if tidy.is_empty() => Err(Failure::usage("The commit message is empty.")),
        tidy if tidy.contains('\0') => Err(Failure::usage("A commit message cannot hold a NUL.")),
        tidy => Ok(tidy),
    }
}

/// A FILE on the command line, and a list of lines over MCP.
#[derive(Clone, Debug)]
pub enum TodoInput {
    File(Input),
    Lines(Vec<String>),
}

impl TodoInput {
    pub fn read(&self, context: &Context) -> Result<String> {
        let input = match self {
            Self::File(file) => file.clone(),
            // A lone value may be the whole todo. In a list, a line break would smuggle in a step.
            Self::Lines(lines) => {
                match lines
                    .iter()
                    .position(|line| lines.len() > 1 && line.trim_end().contains(['\n', '\r']))
                {
                    Some(index) => {
                        return Err(invalid_line(
                            index + 1,
                            "it holds a line break; give one step in each item",
                        ));
                    }
                    None => Input::Text(
                        lines
                            .iter()
                            .flat_map(|line| [line.trim_end(), "\n"])
                            .collect(),
                    ),
                }
            }
        };
        Ok(decode(&input.read(context, LARGEST_TODO)?))
    }
}

impl From<OsString> for TodoInput {
    fn from(path: OsString) -> Self {
        Self::File(path.into())
    }
}

impl<'de> Deserialize<'de> for TodoInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        one_or_many(deserializer).map(Self::Lines)
    }
}

impl JsonSchema for TodoInput {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Todo".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<String>::json_schema(generator)
    }
}

/// At the first `=` that is not inside a revision's braces, as in `@^{/x=1}`.
pub fn split_after_revision(value: &str) -> Option<(&str, &str)> {
    let mut depth = 0_usize;
    let split = value.split_once(|sign| {
        depth = match sign {
            '{' => depth + 1,
            '}' => depth.saturating_sub(1),
            _ => depth,
        };
        sign == '=' && depth == 0
    });
    split.or_else(|| value.split_once('='))
}

/// What `-m` or `--subject` asks of a message.
pub fn wording(message: Option<&str>, subject: Option<&str>) -> Result<Option<Wording>> {
    match (message, subject.map(self::message).transpose()?) {
        (Some(_), Some(_)) => Err(Failure::usage(
            "-m gives the whole message, and --subject only its first line. Give one of them.",
        )),
        (None, Some(subject)) if subject.lines().count() > 1 => Err(Failure::usage(
            "--subject takes one line. Give a whole message with -m.",
        )),
        (None, subject) => Ok(subject.map(Wording::Subject)),
        (Some(text), None) => Ok(Some(Wording::Message(self::message(text)?))),
    }
}
