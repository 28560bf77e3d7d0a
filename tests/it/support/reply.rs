use std::{ops::Deref, process::Output};

use serde_json::Value;

/// What one `--json` call gave. It can be indexed like its JSON.
#[derive(Debug)]
pub struct Reply {
    pub status: i32,
    pub json: Value,
}

impl Deref for Reply {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.json
    }
}

impl Reply {
    #[track_caller]
    pub fn new(output: Output) -> Self {
        match (output.status.code(), serde_json::from_slice(&output.stdout)) {
            (Some(status), Ok(json)) => Self { status, json },
            _ => panic!("expected an exit status and one JSON object: {output:?}"),
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{:#}", self.json);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn state(self, state: &str) -> Self {
        assert_eq!(self["state"], state, "{:#}", self.json);
        self
    }

    #[track_caller]
    pub fn failed(self, code: &str) -> Self {
        assert_eq!(self["error"]["code"], code, "{:#}", self.json);
        assert!(self.status >= 2, "{:#}", self.json);
        self
    }

    /// The printed next steps, of a report or of a failure.
    pub fn next(&self) -> Vec<String> {
        let steps = self.get("error").unwrap_or(&self.json)["next"]
            .as_array()
            .unwrap();
        steps
            .iter()
            .map(|step| step.as_str().unwrap().to_owned())
            .collect()
    }

    /// One field of each object in the list at a JSON pointer: `each("/verdict/findings", "code")`.
    #[track_caller]
    pub fn each(&self, pointer: &str, field: &str) -> Vec<String> {
        let Some(items) = self.pointer(pointer).and_then(Value::as_array) else {
            panic!("no list at {pointer}: {:#}", self.json)
        };
        items
            .iter()
            .map(|item| {
                item[field]
                    .as_str()
                    .map_or_else(|| item[field].to_string(), str::to_owned)
            })
            .collect()
    }

    pub fn warns(&self, code: &str) -> bool {
        self.each("/warnings", "code")
            .iter()
            .any(|warned| warned == code)
    }
}
