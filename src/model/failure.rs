use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value};

use super::{Code, Next};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Why a call did nothing, and the way on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    pub next: Vec<Next>,
    /// Further fields of the JSON error object.
    pub facts: Box<Map<String, Value>>,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            next: Vec::new(),
            facts: Box::default(),
        }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Code::Usage, message)
    }

    /// For `map_err`: `fs::read(&path).map_err(Failure::io("read", &path))`.
    pub fn io(action: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| {
            Self::new(
                Code::IoFailed,
                format!("Could not {action} {}: {error}.", path.display()),
            )
        }
    }

    pub fn next(mut self, step: impl Into<Next>) -> Self {
        self.next.push(step.into());
        self
    }

    pub fn steps(mut self, steps: impl IntoIterator<Item = Next>) -> Self {
        self.next.extend(steps);
        self
    }

    pub fn fact(mut self, name: &str, value: impl Serialize) -> Self {
        self.facts
            .insert(name.into(), serde_json::to_value(value).unwrap_or_default());
        self
    }
}
