use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inputs::TodoInput;
use super::todo_editor::{edit_todo, listing};
use crate::drive::{self, Session};
use crate::git::{Repo, require_terminal};
use crate::model::{Allow, Call, Failure, Parameter, Result, VerbName, count};
use crate::render::{PLAIN, Page, Render};
use crate::sequencer::{RebaseOptions, Situation, StateFile};
use crate::todo::Step;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// List or replace the steps left in a rebase
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Todo {
    /// The new steps, in git's todo syntax
    #[arg(long, value_name = "FILE")]
    #[serde(alias = "todo")]
    set: Option<TodoInput>,
    /// Edit them in your editor
    #[arg(short, long, conflicts_with = "set")]
    #[serde(skip)]
    edit: bool,
    /// Waive CODE[:REV]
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
    const TITLE: &'static str = "Todo";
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
            None if self.edit => {
                require_terminal(
                    "Editing the todo",
                    "Save the steps with `todo >FILE`, and give them with `todo --set FILE`.",
                )?;
                locked = repo.lock()?;
                let session = Session::open(&locked, &context.audience)?;
                edit_steps_left(
                    context,
                    &session,
                    &context.allow(&self.allow, &locked.refs)?,
                )?;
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

fn edit_steps_left(context: &Context, session: &Session, allow: &Allow) -> Result<()> {
    let repo = session.repo;
    let situation = Situation::read(repo)?;
    let (rebase, head) = drive::require_todo(repo, &situation)?;
    let text = if rebase.bad_todo.is_some() {
        rebase.dir.text(StateFile::Todo).unwrap_or_default()
    } else {
        // A step that has made no commit yet bears on those after it.
        let unmade = rebase
            .current()
            .filter(|step| step.commits() && rebase.before == Some(head));
        let steps: Vec<Step> = unmade.into_iter().chain(&rebase.todo).cloned().collect();
        listing(
            repo,
            rebase.real(head),
            &steps,
            unmade.iter().len(),
            &RebaseOptions::read(&repo.env),
        )?
    };
    // Plain git may go on in another terminal while the editor is open.
    let stop = drive::stop_id(repo, &situation)?;
    let accept = |text: &str| {
        drive::require_stop(repo, stop.as_deref())
            .and_then(|()| drive::set_todo(session, text, allow))
    };
    edit_todo(context, repo, &text, accept, |failure, kept| {
        let again = Call::new(VerbName::Todo).with(Parameter::Set, &*kept.to_string_lossy());
        Failure {
            next: vec![again.into()],
            ..failure
        }
    })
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
