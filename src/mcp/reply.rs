//! Reports and failures as a client receives them. Text and structured content are each complete
//! alone.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::{Value, json};

use super::catalog::{Catalog, DEFAULT_WAIT, Tool};
use super::jobs::Job;
use super::request::Options;
use super::schema::Object;
use crate::brief;
use crate::history::Image;
use crate::model::{Argument, Call, Failure, Next, Parameter, RepoPath, VerbName};
use crate::spelling::Speller;
use crate::verbs::{AnyReport, Budget, Effect, Reader, failure_to_json};

/// Writes the answer to one call.
pub struct Replier<'a> {
    pub catalog: &'a Catalog,
    pub options: &'a Options,
    pub reader: Reader,
    pub effect: Effect,
    pub root: Option<&'a Path>,
}

impl Replier<'_> {
    pub fn report(&self, report: &AnyReport) -> Object {
        report.to_json(|step| self.spell(step))
    }

    /// The fields that say that a job goes on.
    pub fn running(&self, job: &Job) -> Object {
        let tool = job.verb.tool;
        let mut running = json!({"tool": tool});
        if let Some(progress) = &job.activity.borrow().progress {
            running["progress"] = json!(progress);
        }
        let guidance = format!(
            "{tool} is still at work. Do not repeat it: `status` with `wait` returns its result."
        );
        Object::from_iter([
            ("state".into(), json!("running")),
            ("running".into(), running),
            ("guidance".into(), json!(guidance)),
            ("next".into(), self.waiting_steps()),
            ("warnings".into(), json!([])),
        ])
    }

    pub fn waiting_steps(&self) -> Value {
        let status = Call::new(VerbName::Status).with(Parameter::Wait, DEFAULT_WAIT as usize);
        json!([self.spell(&status.into())])
    }

    /// Adds to a status how a job ended after its own caller had stopped waiting.
    pub fn add_finished(&self, status: &mut Object, job: &Job) {
        let tool = job.verb.tool;
        let (finished, summary) = match job.take_outcome() {
            Some(Ok(report)) => {
                let mut fields = self.report(&report);
                let is_current = ["state", "head"]
                    .iter()
                    .all(|&field| fields.get(field) == status.get(field));
                if is_current {
                    // It is this very status, with more to say.
                    fields.retain(|name, value| status.get(name) != Some(value));
                    for name in ["verdict", "check", "git_said", "next", "warnings"] {
                        status.extend(
                            fields
                                .shift_remove_entry(name)
                                .filter(|(_, value)| !value.is_null()),
                        );
                    }
                    fields.shift_remove("guidance");
                    status.shift_remove("guidance");
                } else if status.get("next") == Some(&json!([])) && job.verb.effect == Effect::Runs
                {
                    // A check leaves no state for the status to lead on from.
                    status.extend(
                        fields
                            .get("next")
                            .map(|next| ("next".to_owned(), next.clone())),
                    );
                }
                (
                    json!({"tool": tool, "report": fields}),
                    format!("{tool} has ended. {}", report.guidance),
                )
            }
            Some(Err(failure)) => (
                json!({"tool": tool, "error": failure_to_json(&failure, |step| self.spell(step))}),
                format!(
                    "{tool} has failed with {}; `finished.error` says why and what to do.",
                    failure.code
                ),
            ),
            None => return,
        };
        let guidance = match status.get("guidance").and_then(Value::as_str) {
            Some(now) => format!("{summary} Now: {now}"),
            None => summary,
        };
        status.insert("guidance".into(), json!(guidance));
        status.insert("finished".into(), finished);
    }

    pub fn success(&self, report: Object) -> CallToolResult {
        if self.reader.is_agent() {
            let text = brief::report(report, |report| self.fit(report));
            return CallToolResult::success(vec![ContentBlock::text(text)]);
        }
        CallToolResult::structured(self.fit(report).into())
    }

    /// Text only: a client may check an error's structured content against the output schema, and
    /// drop it.
    pub fn failure(&self, failure: &Failure) -> CallToolResult {
        let error = failure_to_json(failure, |step| self.spell(step));
        if self.reader.is_agent() {
            let text = brief::failure(error, |error| self.fit(error));
            return CallToolResult::error(vec![ContentBlock::text(text)]);
        }
        let mut error = self.fit(error);
        error.shift_remove("code");
        let message = error.shift_remove("message").unwrap_or_default();
        let mut text = format!("{}: {}", failure.code, message.as_str().unwrap_or_default());
        for (name, value) in error.iter().filter(|(_, value)| **value != json!([])) {
            text += &format!("\n{name}: {value}");
        }
        CallToolResult::error(vec![ContentBlock::text(text)])
    }

    fn fit(&self, object: Object) -> Object {
        match self.options.max_bytes {
            Some(max_bytes) => Budget {
                max_bytes,
                effect: self.effect,
            }
            .fit(object),
            None => object,
        }
    }

    /// A step that no tool of this server takes is a command for a shell.
    fn spell(&self, step: &Next) -> Value {
        let is_brief = self.reader.is_agent();
        if let Next::Call(call) = step
            && let Some(tool) = self.catalog.for_verb(call.verb.name())
            && self.catalog.offers(tool)
        {
            let name = tool.verb.tool;
            return match is_brief {
                true => json!(format!(
                    "{name} {}",
                    self.arguments(tool, &call.with_short_ids())
                )),
                false => json!({"tool": name, "arguments": self.arguments(tool, call)}),
            };
        }
        let speller = Speller {
            dir: self.root.map(Into::into),
            prefix: RepoPath::default(),
            reader: self.reader,
        };
        match is_brief {
            true => json!(format!("$ {}", speller.spell(step))),
            false => json!({"command": speller.spell(step)}),
        }
    }

    fn arguments(&self, tool: &Tool, call: &Call) -> Value {
        let mut arguments = Object::new();
        for (name, argument) in &call.arguments {
            let value = match argument {
                Argument::Switch(on) => json!(on),
                Argument::Text(text) => json!(text),
                Argument::Number(number) => json!(number),
                Argument::Path(path) if path.is_root() => json!("."),
                Argument::Path(path) => json!(path),
                Argument::PathAnd(path, text) => json!(format!("{path}={text}")),
            };
            let is_list = tool.takes_list(name.name());
            match arguments.entry(name.name()).or_insert(json!([])) {
                Value::Array(list) if is_list => list.push(value),
                lone => *lone = value,
            }
        }
        arguments.extend(
            self.options
                .repo
                .iter()
                .map(|repo| ("repo".into(), json!(repo))),
        );
        arguments.into()
    }
}

/// Adds the image that a report holds. It follows the text, which a client may take to come first.
pub fn with_image(mut result: CallToolResult, report: &AnyReport) -> CallToolResult {
    let block =
        |image: &Image| ContentBlock::image(STANDARD.encode(&image.bytes), image.media_type);
    result.content.extend(report.image.as_ref().map(block));
    result
}
