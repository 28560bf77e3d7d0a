use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inputs::TodoInput;
use crate::drive::{self, Session};
use crate::git::Repo;
use crate::model::{Result, count};
use crate::render::{PLAIN, Page, Render};
use crate::sequencer::Situation;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// List the steps that are left in a rebase, or replace them
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Todo {
    /// The new steps, in git's todo syntax; checked as `start` checks them
    #[arg(long, value_name = "FILE")]
    #[serde(alias = "todo")]
    set: Option<TodoInput>,
    /// Waive a refusal: CODE or CODE:REV
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Steps {
    todo: Vec<String>,
}

impl Verb for Todo {
    const NAME: &'static str = "todo";
    const TOOL: &'static str = "rebase_todo";
    const TITLE: &'static str = "Steps left";
    const EFFECT: Effect = Effect::Settles;
    const EXAMPLES: &'static [Example] = &[
        ("List the steps left", "todo"),
        ("Replace them", "todo --set steps.txt"),
    ];
    type Body = Steps;

    fn run(self, context: &Context) -> Result<Report<Steps>> {
        let repo = context.worktree()?;
        let locked;
        let repo: &Repo = match &self.set {
            Some(input) => {
                let text = input.read(context)?;
                locked = repo.lock()?;
                let session = Session::open(&locked, &context.audience)?;
                drive::set_todo(&session, &text, &context.allow(&self.allow, &locked.refs)?)?;
                &locked
            }
            None => &repo,
        };
        let situation = Situation::read(repo)?;
        let steps = situation.rebase.iter().flat_map(|rebase| &rebase.todo);
        let todo = steps
            .map(|step| repo.store.todo_line(step))
            .collect::<Result<Vec<_>>>()?;
        let advice = drive::advise(repo, &situation)?;
        let guidance = match situation.rebase {
            Some(_) => format!("{} left. {}", count(todo.len(), "step"), advice.guidance),
            None => "No rebase with a todo is in progress.".into(),
        };
        Report {
            next: advice.next,
            ..Report::new(Steps { todo }, guidance)
        }
        .at_stop(repo, &situation)
    }
}

impl Render for Steps {
    fn render(&self, page: &mut Page) {
        for line in &self.todo {
            page.line(PLAIN, line);
        }
    }

    fn is_document(&self) -> bool {
        true
    }
}
