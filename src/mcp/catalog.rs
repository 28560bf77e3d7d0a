//! Each verb as a tool: its description, annotations and schemas.

use std::sync::Arc;

use clap::{Arg, ArgAction, Command};
use regex::{Captures, Regex};
use rmcp::model::ToolAnnotations;
use serde_json::{Value, json};

use super::schema::{self, Object, SchemaUse};
use super::settings::ToolSet;
use crate::verbs::{self, Definition, Effect};

/// Seconds that a driving tool waits by default. Clients give up from 60 on.
pub const DEFAULT_WAIT: u64 = 45;

pub struct Tool {
    pub verb: Definition,
    /// The schema of each parameter, by name.
    pub parameters: Object,
    required: Option<Value>,
}

pub struct Catalog {
    tools: Vec<Tool>,
    set: ToolSet,
}

impl Catalog {
    pub fn new(set: ToolSet) -> Self {
        let tools = verbs::all().into_iter().map(Tool::new).collect();
        Self { tools, set }
    }

    /// Also those that this server does not offer.
    pub fn all(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter()
    }

    pub fn offers(&self, tool: &Tool) -> bool {
        self.set.has(&tool.verb)
    }

    pub fn offered(&self) -> impl Iterator<Item = &Tool> {
        self.all().filter(|tool| self.offers(tool))
    }

    pub fn tool(&self, name: &str) -> Option<&Tool> {
        self.offered().find(|tool| tool.verb.tool == name)
    }

    /// It need not be offered.
    pub fn for_verb(&self, name: &str) -> Option<&Tool> {
        self.all().find(|tool| tool.verb.name == name)
    }

    pub fn listing(&self, is_brief: bool) -> Vec<rmcp::model::Tool> {
        self.offered()
            .map(|tool| tool.listed(self, is_brief))
            .collect()
    }

    /// Help text with the command line's flags and verbs spelled as parameters and tools.
    fn respell(&self, text: &str, command: &Command) -> String {
        let Ok(names) = Regex::new(r"\B--[a-z][a-z-]*|\B-m\b|`[a-z]+`") else {
            return text.into();
        };
        let respell = |found: &Captures| {
            let name = found.get_match().as_str();
            let tool = name
                .strip_prefix('`')
                .and_then(|name| self.for_verb(name.trim_end_matches('`')));
            let flag = command.get_arguments().find(|arg| {
                arg.get_long()
                    .is_some_and(|long| name.strip_prefix("--") == Some(long))
                    || (name == "-m" && arg.get_short() == Some('m'))
            });
            match (tool, flag) {
                // The same word may name a field of this verb: `todo`, `diff`.
                (Some(tool), _) if !["todo", "diff"].contains(&tool.verb.name) => {
                    format!("`{}`", tool.verb.tool)
                }
                (_, Some(flag)) if is_negative(flag) => {
                    format!("{}=false", flag.get_id())
                }
                (_, Some(flag)) => flag.get_id().to_string(),
                _ => name.into(),
            }
        };
        names
            .replace_all(
                &text.split_whitespace().collect::<Vec<_>>().join(" "),
                respell,
            )
            .into_owned()
    }
}

impl Tool {
    fn new(verb: Definition) -> Self {
        let mut input = schema::of(verb.input_schema, SchemaUse::Input);
        let mut parameters = match input.remove("properties") {
            Some(Value::Object(parameters)) => parameters,
            _ => Object::new(),
        };
        let mut add = |name: &str, kind: &str, description: &str| {
            parameters.insert(
                name.into(),
                json!({"description": description, "type": kind}),
            );
        };
        add("repo", "string", "Path");
        add("max_bytes", "integer", "Limit");
        if verb.effect.can_take_long() {
            add("wait", "number", &format!("Seconds ({DEFAULT_WAIT})"));
        } else if verb.name == "status" {
            add("wait", "number", "Seconds, for running work");
        }
        Self {
            verb,
            parameters,
            required: input.remove("required"),
        }
    }

    pub fn takes_list(&self, parameter: &str) -> bool {
        self.parameters
            .get(parameter)
            .and_then(|schema| schema.get("type"))
            .is_some_and(|kind| kind == "array")
    }

    fn listed(&self, catalog: &Catalog, is_brief: bool) -> rmcp::model::Tool {
        let command = (self.verb.command)();
        let about = command
            .get_long_about()
            .or(command.get_about())
            .map(ToString::to_string)
            .unwrap_or_default();
        // A summary has no full stop. What follows the second paragraph is for the man page.
        let about = about
            .split("\n\n")
            .take(if self.verb.summary_suffices { 1 } else { 2 })
            .map(|part| part.trim_end_matches('.'))
            .collect::<Vec<_>>()
            .join(". ")
            + ".";
        let mut parameters = self.parameters.clone();
        for (name, parameter) in &mut parameters {
            if let Some(Value::String(description)) = parameter.get_mut("description") {
                let first_paragraph = description.split("\n\n").next().unwrap_or_default();
                *description = match self.verb.name {
                    // It takes just what `start` takes, and a client has to hold the whole list.
                    "preflight" => "Same".into(),
                    _ => catalog.respell(first_paragraph.trim_end_matches('.'), &command),
                };
                // The help of a `--no-…` flag says what `false` does.
                if command
                    .get_arguments()
                    .any(|arg| arg.get_id() == name && is_negative(arg))
                {
                    description.insert_str(0, "If false: ");
                }
            }
            if let Some(Value::Object(items)) = parameter.get_mut("items") {
                items.shift_remove("description");
            }
        }
        let mut input = Object::from_iter([
            ("type".into(), json!("object")),
            ("properties".into(), parameters.into()),
        ]);
        input.extend(
            self.required
                .clone()
                .map(|required| ("required".into(), required)),
        );

        let tool = rmcp::model::Tool::new(self.verb.tool, catalog.respell(&about, &command), input)
            .with_annotations(self.annotations(is_brief));
        if is_brief {
            return tool;
        }
        tool.with_title(self.verb.title)
            .with_raw_output_schema(Arc::new(self.output_schema()))
    }

    fn annotations(&self, is_brief: bool) -> ToolAnnotations {
        let effect = self.verb.effect;
        let hints = ToolAnnotations::new().open_world(effect == Effect::Syncs);
        // The protocol takes a tool to be destructive and not idempotent unless it says otherwise,
        // and asks neither of one that only reads.
        match effect {
            _ if !is_brief => hints
                .read_only(effect == Effect::Reads)
                .destructive(effect != Effect::Reads)
                .idempotent(matches!(effect, Effect::Reads | Effect::Settles)),
            Effect::Reads => hints.read_only(true),
            Effect::Settles => hints.idempotent(true),
            Effect::Writes | Effect::Runs | Effect::Drives | Effect::Syncs => hints,
        }
    }

    fn output_schema(&self) -> Object {
        let text = json!({"type": "string"});
        let object = |properties: Value| json!({"type": "object", "properties": properties});
        let step = object(json!({"tool": text, "arguments": {"type": "object"}, "command": text}));
        let mut added = vec![
            ("guidance", text.clone()),
            ("next", json!({"type": "array", "items": step})),
            (
                "warnings",
                json!({"type": "array", "items": object(json!({"code": text, "message": text}))}),
            ),
            ("truncated", json!({"type": "boolean"})),
        ];
        if self.parameters.contains_key("wait") {
            added.push(("state", text.clone()));
            added.push(("running", object(json!({"tool": text, "progress": text}))));
        }
        if self.verb.name == "status" {
            let any = json!({"type": "object"});
            added.push((
                "finished",
                object(json!({"tool": text, "report": any, "error": any})),
            ));
        }

        let mut schema = schema::of(self.verb.body_schema, SchemaUse::Output);
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            for (name, property) in added {
                properties.entry(name).or_insert(property);
            }
        }
        // Work that is still running has none of its own fields yet.
        let own = if self.verb.effect.can_take_long() {
            None
        } else {
            schema.get("required").and_then(Value::as_array)
        };
        let required = own
            .into_iter()
            .flatten()
            .cloned()
            .chain(["guidance", "next", "warnings"].map(Value::from));
        schema.insert("required".into(), required.collect());
        schema
    }
}

fn is_negative(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::SetFalse)
}
