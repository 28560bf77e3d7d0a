use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::Deserialize;

use super::direct::{DirectArguments, DirectBody, DirectCall};
use super::inputs;
use crate::drive::{edit_message, message_file};
use crate::git::require_terminal;
use crate::model::{Call, Failure, Parameter, Result, VerbName};
use crate::plan::direct;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Give any commit a new message or author; uncommitted work stays
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reword {
    /// The commit
    ///
    /// With no option, its message opens in your editor.
    #[arg(value_name = "REV")]
    revision: String,
    /// The new message
    #[arg(short, long, allow_hyphen_values = true)]
    message: Option<String>,
    /// A new first line only
    #[arg(long, allow_hyphen_values = true)]
    subject: Option<String>,
    /// New 'Name <email>'
    #[arg(long)]
    author: Option<String>,
    /// Only preview
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// Move no other branch
    #[arg(long = "no-update-refs", action = ArgAction::SetFalse)]
    #[serde(default = "inputs::yes")]
    update_refs: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

impl Verb for Reword {
    const NAME: &'static str = "reword";
    const TOOL: &'static str = "rebase_reword";
    const TITLE: &'static str = "Reword";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[
        ("Edit an older commit's message", "reword HEAD~2"),
        (
            "Change only its first line",
            "reword HEAD~2 --subject 'Add a parser'",
        ),
        (
            "Correct an author",
            "reword HEAD --author 'A U Thor <author@example.com>'",
        ),
    ];
    type Body = DirectBody;

    fn run(self, context: &Context) -> Result<Report<DirectBody>> {
        let wording = inputs::wording(self.message.as_deref(), self.subject.as_deref())?;
        let opens_editor = wording.is_none() && self.author.is_none();
        if opens_editor {
            const WAY_ON: &str =
                "Give the message with -m or --subject, or an author with --author.";
            if !context.audience.is_person {
                return Err(Failure::usage(format!(
                    "With no option it opens an editor, which needs a terminal. {WAY_ON}"
                )));
            }
            require_terminal("`reword` with no option", WAY_ON)?;
        }
        let repo = context.worktree()?.lock()?;
        let call = DirectCall::begin(
            context,
            &repo,
            DirectArguments {
                dry_run: self.dry_run,
                update_refs: self.update_refs,
                allow: &self.allow,
            },
            self.again(),
        )?;
        let (commit, mut plan) =
            direct::reword(&repo, &self.revision, self.author.as_deref(), &call.options)
                .map_err(|failure| call.refusal(failure))?;
        let message = match wording {
            Some(wording) => Some(wording.applied_to(&commit.message)),
            None => opens_editor
                .then(|| edit_message(&call.session, &commit, &commit.message))
                .transpose()?,
        };
        plan.rewrite.first.messages.extend(
            message
                .filter(|message| *message != commit.message)
                .map(|message| (commit.id, message)),
        );
        let has_new_author = plan
            .rewrite
            .first
            .direct
            .as_ref()
            .is_some_and(|edit| !edit.authors.is_empty());
        if plan.rewrite.first.messages.is_empty() && !has_new_author {
            let guidance = format!("{commit} is like that already, so nothing was changed.");
            return Ok(Report {
                guidance,
                next: Vec::new(),
                ..call.finish(None)?
            });
        }
        call.finish(Some(plan)).map_err(|mut failure| {
            let file = message_file(&repo.env);
            if opens_editor && !failure.message.contains(&*file.to_string_lossy()) {
                failure.message += &format!(" Your message is kept in {}.", file.display());
            }
            failure
        })
    }
}

impl Reword {
    fn again(&self) -> Call {
        let texts = [
            (Parameter::Message, &self.message),
            (Parameter::Subject, &self.subject),
            (Parameter::Author, &self.author),
        ];
        let mut call = Call::new(VerbName::Reword).with(Parameter::Revision, &*self.revision);
        call.arguments.extend(
            texts
                .into_iter()
                .filter_map(|(name, text)| Some((name, text.clone()?.into()))),
        );
        call
    }
}
