//! What a verb must say about itself, and the same with its types erased for the front ends.

use std::panic::{AssertUnwindSafe, catch_unwind};

use clap::{ArgMatches, Args, Command};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{AnyReport, Context, Report};
use crate::drive;
use crate::model::{Call, Code, Failure, Next, Result, VerbName};
use crate::render::Render;
use crate::sequencer::Situation;

/// What a verb can do to the world, which gives MCP's annotations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// Changes the repository at once; calling it again may change more.
    Writes,
    /// Changes the repository; calling it again changes nothing.
    Settles,
    /// Runs a command of the user's away from their files, which can take long.
    Runs,
    /// Moves a run along, which can take long.
    Drives,
    /// Drives, and talks to a remote.
    Syncs,
}

impl Effect {
    pub fn can_take_long(self) -> bool {
        matches!(self, Self::Runs | Self::Drives | Self::Syncs)
    }
}

/// What it does, then the arguments after `git rebase-safe`.
pub type Example = (&'static str, &'static str);

/// A verb is its arguments. The struct's doc comments are its help, its man page and its tool
/// description.
///
/// Clap's rules do not see JSON input, so `run` validates whatever the types do not.
pub trait Verb: Args + DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &'static str;
    const ALIASES: &'static [&'static str] = &[];
    const TOOL: &'static str;
    const TITLE: &'static str;
    const EFFECT: Effect;
    const EXAMPLES: &'static [Example];
    /// Whether a person reads it through their pager.
    const PAGED: bool = false;
    /// Its tool description is the summary alone, without the paragraph that follows.
    const SUMMARY_SUFFICES: bool = false;

    type Body: Serialize + JsonSchema + Render + Send + 'static;

    fn run(self, context: &Context) -> Result<Report<Self::Body>>;
}

/// A verb with its arguments read, ready to run.
pub type Invocation = Box<dyn FnOnce(&Context) -> Result<AnyReport> + Send>;

/// Runs a verb. A panic becomes a failure, since a script or an agent is waiting for an answer.
pub fn invoke(invocation: Invocation, effect: Effect, context: &Context) -> Result<AnyReport> {
    let outcome = || match invocation(context) {
        Ok(report) => Ok(report.warnings(context.unwaivable())),
        Err(failure) => Err(with_way_on(failure, effect, context)),
    };
    catch_unwind(AssertUnwindSafe(outcome)).unwrap_or_else(|panic| {
        let text = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message = format!(
            "A bug in git rebase-safe stopped this call ({}). Please report it. `status` says \
             where things stand.",
            text.unwrap_or("a panic")
        );
        Err(Failure::new(Code::Internal, message).next(Call::new(VerbName::Status)))
    })
}

/// What every failure gets, whichever verb it comes from.
fn with_way_on(mut failure: Failure, effect: Effect, context: &Context) -> Failure {
    // A writer that git or the disk failed may have got halfway.
    let was_writing = effect != Effect::Reads && context.root().is_some();
    let is_lost = was_writing && matches!(failure.code, Code::GitFailed | Code::IoFailed);
    // A status says nothing about scratch worktrees.
    if failure.next.is_empty() && effect != Effect::Runs && (is_lost || failure.code.is_refusal()) {
        failure = failure.next(Call::new(VerbName::Status));
    }
    if let Some(sentence) = context.unwaivable() {
        failure.message += &format!(" {sentence}");
    }
    if failure.next.iter().any(Next::moves_a_run) {
        let stop_id = context
            .worktree()
            .and_then(|repo| drive::stop_id(&repo, &Situation::read(&repo)?));
        Next::tie_to_stop(&mut failure.next, stop_id.ok().flatten().as_deref());
    }
    failure
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub name: &'static str,
    pub tool: &'static str,
    pub title: &'static str,
    pub effect: Effect,
    pub examples: &'static [Example],
    pub paged: bool,
    pub summary_suffices: bool,
    pub command: fn() -> Command,
    pub from_matches: fn(&ArgMatches) -> Result<Invocation>,
    pub from_json: fn(Value) -> Result<Invocation>,
    pub input_schema: fn(&mut SchemaGenerator) -> Schema,
    /// The verb's own fields, without `guidance`, `next` and `warnings`.
    pub body_schema: fn(&mut SchemaGenerator) -> Schema,
}

impl Definition {
    pub fn of<V: Verb>() -> Self {
        Self {
            name: V::NAME,
            tool: V::TOOL,
            title: V::TITLE,
            effect: V::EFFECT,
            examples: V::EXAMPLES,
            paged: V::PAGED,
            summary_suffices: V::SUMMARY_SUFFICES,
            command: || V::augment_args(Command::new(V::NAME)).visible_aliases(V::ALIASES),
            from_matches: |matches| invocation(V::from_arg_matches(matches)),
            from_json: |arguments| invocation(serde_json::from_value::<V>(arguments)),
            input_schema: V::json_schema,
            body_schema: V::Body::json_schema,
        }
    }
}

fn invocation<V: Verb>(parsed: Result<V, impl ToString>) -> Result<Invocation> {
    let verb = parsed.map_err(|error| Failure::usage(error.to_string()))?;
    Ok(Box::new(move |context| {
        verb.run(context).map(Report::erase)
    }))
}
