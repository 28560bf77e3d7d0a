//! Reading one call's arguments, with errors that name the parameter.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use super::catalog::{DEFAULT_WAIT, Tool};
use super::guesses;
use super::schema::Object;
use crate::model::{Code, Failure, Result};
use crate::verbs::{DEFAULT_MAX_BYTES, Invocation};

pub const LARGEST_ARGUMENTS: usize = 16 << 20;
const LONGEST_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

/// What the server takes from any call before the verb sees it.
pub struct Options {
    /// As the caller spelled it.
    pub repo: Option<String>,
    pub max_bytes: Option<usize>,
    /// None for a tool that always answers in one call.
    pub wait: Option<Duration>,
}

impl Options {
    /// For a call whose own options could not be read.
    pub fn fallback() -> Self {
        Self {
            repo: None,
            max_bytes: Some(DEFAULT_MAX_BYTES),
            wait: None,
        }
    }

    /// The folder that `repo` names. No shell has expanded a `~` in it.
    pub fn dir(&self, default: Option<&Path>) -> Option<PathBuf> {
        let Some(repo) = self.repo.as_deref().map(Path::new) else {
            return default.map(Into::into);
        };
        Some(match (repo.strip_prefix("~"), crate::system::home()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => default.map_or_else(|| repo.into(), |default| default.join(repo)),
        })
    }
}

pub fn read(tool: &Tool, mut arguments: Object) -> Result<(Options, Invocation)> {
    if serde_json::to_vec(&arguments).is_ok_and(|bytes| bytes.len() > LARGEST_ARGUMENTS) {
        let message = format!(
            "The arguments are over the limit of {} MiB. To resolve a large file, write it in the \
             worktree and call `resolve` with its path alone.",
            LARGEST_ARGUMENTS >> 20
        );
        return Err(Failure::new(Code::TooLarge, message).fact("limit", LARGEST_ARGUMENTS));
    }
    arguments.retain(|_, value| !value.is_null());
    // Models often write `paths` for a list of them.
    for name in tool.parameters.keys().filter(|name| tool.takes_list(name)) {
        if !arguments.contains_key(name) {
            let plural = arguments.shift_remove(&format!("{name}s"));
            arguments.extend(plural.map(|value| (name.clone(), value)));
        }
    }

    let repo = take(&mut arguments, "repo", "the path of a folder", |value| {
        value.as_str().map(String::from)
    })?;
    let bytes = |value: &Value| {
        value
            .as_u64()
            .map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
    };
    let max_bytes = take(
        &mut arguments,
        "max_bytes",
        "a whole number of bytes",
        bytes,
    )?;
    let seconds = |value: &Value| {
        Duration::try_from_secs_f64(value.as_f64()?.min(LONGEST_WAIT.as_secs_f64())).ok()
    };
    let wait = if tool.parameters.contains_key("wait") {
        take(
            &mut arguments,
            "wait",
            "a number of seconds, 0 or more",
            seconds,
        )?
    } else {
        None
    };
    let options = Options {
        repo: repo.filter(|repo| !repo.is_empty()),
        max_bytes: max_bytes.or_else(|| default_max_bytes(tool, &arguments)),
        wait: wait.or(tool
            .verb
            .effect
            .can_take_long()
            .then_some(Duration::from_secs(DEFAULT_WAIT))),
    };
    match (tool.verb.from_json)(arguments.clone().into()) {
        Ok(invocation) => Ok((options, invocation)),
        Err(failure) => Err(blame(tool, arguments, &failure)),
    }
}

/// One diff has a limit of its own. A list of them needs one more, with room for a whole diff.
fn default_max_bytes(tool: &Tool, arguments: &Object) -> Option<usize> {
    match tool.verb.name {
        "diff" => arguments
            .get("per_commit")
            .is_some_and(|on| on == true)
            .then_some(2 * DEFAULT_MAX_BYTES),
        _ => Some(DEFAULT_MAX_BYTES),
    }
}

fn take<T>(
    arguments: &mut Object,
    name: &str,
    what: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>> {
    let wrong =
        |value: &Value| Failure::usage(format!("`{name}` must be {what}, and it is {value}."));
    arguments
        .shift_remove(name)
        .map(|value| read(&value).ok_or_else(|| wrong(&value)))
        .transpose()
}

/// Serde does not say which parameter it could not read, so each is tried alone.
fn blame(tool: &Tool, arguments: Object, failure: &Failure) -> Failure {
    const MISSING: &str = "missing field";
    let misread = arguments.into_iter().find_map(|(name, value)| {
        let alone =
            (tool.verb.from_json)(Object::from_iter([(name.clone(), value)]).into()).err()?;
        if alone.message.starts_with("unknown field") {
            return Some(guesses::no_such_parameter(tool, &name));
        }
        let kind = tool.parameters.get(&name)?.get("type")?.as_str()?;
        (!alone.message.starts_with(MISSING)).then(|| {
            format!(
                "`{name}` ({kind}) is not right: {}.",
                alone.message.trim_end_matches('.')
            )
        })
    });
    Failure::usage(
        misread.unwrap_or_else(|| match failure.message.strip_prefix(MISSING) {
            Some(name) => format!("{} needs the parameter{name}.", tool.verb.tool),
            None => failure.message.clone(),
        }),
    )
}
