use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::advice::{ConflictAdvice, advise};
use crate::conflict::{self, FileView, ViewOptions};
use crate::git::{IndexQuestion, Repo};
use crate::model::{Call, Failure, Id, Parameter, Result, VerbName, count};
use crate::sequencer::{Operation, Situation, Stop};
use crate::text::Detail;
use crate::verbs::{Context, Effect, Example, PathArg, Report, Verb, one_or_many};

/// Show each conflict as what the two sides did to their base
///
/// The sides are `branch` (HEAD, git's ours; in a rebase, the base and what is replayed)
/// and `replaying` (the incoming commit, git's theirs).
///
/// A region may have a `composed` text, `offers` and a `recommended` choice.
#[derive(clap::Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conflicts {
    /// Only these paths
    #[arg(value_name = "PATH")]
    #[serde(default, alias = "paths", deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
    /// Lines around a region (default 3)
    #[arg(long, value_name = "N")]
    context: Option<usize>,
    /// Add each side's whole diff
    #[arg(long)]
    #[serde(default)]
    include_file_diffs: bool,
    /// Elide nothing
    #[arg(long)]
    #[serde(default)]
    full: bool,
    /// Start at this region
    #[arg(long, value_name = "N")]
    from_region: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub struct ConflictList {
    pub operation: Option<Operation>,
    pub replaying: Option<Incoming>,
    pub truncated: bool,
    pub files: Vec<FileView>,
    /// One call that answers the whole stop and goes on, where one can be trusted.
    #[serde(skip)]
    #[schemars(skip)]
    pub trusted_answer: Option<Call>,
    #[serde(skip)]
    #[schemars(skip)]
    pub is_full: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Incoming {
    pub sha: Id,
    pub subject: String,
    pub message: String,
}

/// Room for the guidance, the next steps and the warnings.
const RESERVED: usize = 1500;
const DEFAULT_CONTEXT: usize = 3;

impl Verb for Conflicts {
    const NAME: &'static str = "conflicts";
    const TOOL: &'static str = "conflicts";
    const TITLE: &'static str = "Conflicts";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;
    const EXAMPLES: &'static [Example] = &[
        ("Show every conflict", "conflicts"),
        (
            "One file, with more lines around each region",
            "conflicts greet.py --context 10",
        ),
    ];

    type Body = ConflictList;

    fn run(self, context: &Context) -> Result<Report<ConflictList>> {
        if self.from_region == Some(0) {
            return Err(Failure::usage("Regions are numbered from 1."));
        }
        self.report(context, &context.worktree()?, context.max_bytes)
    }
}

impl Conflicts {
    pub fn report(
        &self,
        context: &Context,
        repo: &Repo,
        max_bytes: Option<usize>,
    ) -> Result<Report<ConflictList>> {
        repo.worktree.ask_ahead(IndexQuestion::Unmerged);
        let situation = Situation::read(repo)?;
        let has_incoming = matches!(
            situation.stop,
            Stop::Conflicted | Stop::Resolved | Stop::Emptied
        );
        let commit = match situation.incoming {
            Some(id) if has_incoming => Some(repo.store.commit(id)?),
            _ => None,
        };
        let replaying = commit.map(|commit| Incoming {
            sha: commit.id,
            subject: commit.subject(),
            message: commit.message.clone(),
        });
        let preamble = replaying
            .as_ref()
            .map_or(0, |commit| commit.subject.len() + commit.message.len());
        let options = ViewOptions {
            paths: self
                .path
                .iter()
                .map(|path| path.resolve(context, &repo.env))
                .collect::<Result<_>>()?,
            detail: Detail {
                context: self.context.unwrap_or(DEFAULT_CONTEXT),
                full: self.full,
            },
            file_diffs: self.include_file_diffs,
            is_brief: context.reader.is_agent(),
            first_region: self.from_region.unwrap_or(1),
            budget: max_bytes.map_or(usize::MAX, |budget| {
                budget
                    .saturating_sub(RESERVED + preamble)
                    .max(budget / 3)
                    .min(usize::MAX / 4)
            }),
        };
        let view = conflict::view(repo, &situation, &options)?;
        let ConflictAdvice {
            mut guidance,
            mut next,
            whole,
        } = advise(context, &situation, &view.files, view.files_omitted);
        let cut = view.files.iter().find(|file| file.truncated);
        if let Some(file) = cut {
            guidance += &format!(
                " The report is cut short from {} on; ask for it by path to see more.",
                file.path
            );
            let rest = Call::new(VerbName::Conflicts).with(Parameter::Path, &file.path);
            let resume = file
                .regions
                .last()
                .map(|last| last.region + 1)
                .filter(|&region| region <= file.region_count);
            next.push(
                resume
                    .into_iter()
                    .fold(rest, |call, region| {
                        call.with(Parameter::FromRegion, region)
                    })
                    .into(),
            );
        }
        if view.files_omitted > 0 {
            guidance += &format!(
                " {} did not fit; resolve these and ask again.",
                count(view.files_omitted, "more file")
            );
        }
        let truncated = cut.is_some() || view.files_omitted > 0;
        let body = ConflictList {
            operation: situation.operation,
            replaying,
            truncated,
            files: view.files,
            trusted_answer: whole,
            is_full: self.full,
        };
        Report {
            next,
            ..Report::new(body, guidance)
        }
        .warnings(view.warnings)
        .at_stop(repo, &situation)
    }
}
