//! The values of `--allow`, as they are typed.

use crate::git::Refs;
use crate::model::{Allow, Code, Failure, Result};
use crate::model::{Argument, Parameter};
use schemars::JsonSchema;
use serde::Deserialize;

/// A value of `--allow`: `CODE` or `CODE:REV`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline)]
pub struct Allowed(String);

impl From<String> for Allowed {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl Allowed {
    /// The same values, for another call.
    pub fn arguments(all: &[Self]) -> impl Iterator<Item = (Parameter, Argument)> {
        all.iter()
            .map(|Self(text)| (Parameter::Allow, text.as_str().into()))
    }

    pub fn resolve(all: &[Self], refs: &Refs) -> Result<Allow> {
        let waiver = |Self(text): &Self| {
            let (name, revision) = text
                .split_once(':')
                .map_or((&**text, None), |(name, revision)| (name, Some(revision)));
            let name = name.trim().to_ascii_lowercase().replace('-', "_");
            let Some(&code) = Code::ALL.iter().find(|code| code.name() == name) else {
                let waivable: Vec<_> = Code::ALL
                    .iter()
                    .filter(|code| code.is_waivable())
                    .map(|code| code.name())
                    .collect();
                return Err(Failure::usage(format!(
                    "{name:?} is not a code. These can be allowed: {}.",
                    waivable.join(", ")
                )));
            };
            Ok((
                code,
                revision
                    .map(|revision| refs.revision(revision))
                    .transpose()?,
            ))
        };
        all.iter().map(waiver).collect::<Result<_>>().map(Allow)
    }
}
