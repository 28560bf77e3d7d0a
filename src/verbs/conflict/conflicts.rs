use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::conflict::{self, Choice, FileView, ViewOptions};
use crate::git::IndexQuestion;
use crate::model::Side;
use crate::model::{Call, Failure, Id, Next, Parameter, Result, VerbName, count, list};
use crate::sequencer::{Operation, Situation, Stop};
use crate::text::Detail;
use crate::verbs::Reader;
use crate::verbs::{Context, Effect, Example, PathArg, Report, Verb, one_or_many};

/// Show each conflict as what the two sides did to their base
///
/// The sides are `branch` (HEAD, git's ours; in a rebase, the base and what was replayed so far)
/// and `replaying` (the incoming commit, git's theirs). A region has a `composed` text where both
/// edits fit together.
#[derive(clap::Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conflicts {
    /// Only these files or folders
    #[arg(value_name = "PATH")]
    #[serde(default, alias = "paths", deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
    /// Unchanged lines around a region (default 3)
    #[arg(long, value_name = "N")]
    context: Option<usize>,
    /// Add each side's diff of the whole file
    #[arg(long)]
    #[serde(default)]
    include_file_diffs: bool,
    /// Elide no long runs or lines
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
    const TITLE: &'static str = "Show the conflicts";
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
        let repo = context.worktree()?;
        repo.worktree.ask_ahead(IndexQuestion::Unmerged);
        let situation = Situation::read(&repo)?;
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
            first_region: self.from_region.unwrap_or(1),
            budget: context.max_bytes.map_or(usize::MAX, |budget| {
                budget
                    .saturating_sub(RESERVED + preamble)
                    .max(budget / 3)
                    .min(usize::MAX / 4)
            }),
        };
        let view = conflict::view(&repo, &situation, &options)?;
        let (mut guidance, mut next) =
            advice(&situation, &view.files, view.files_omitted, context.reader);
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
        };
        Report {
            next,
            ..Report::new(body, guidance)
        }
        .warnings(view.warnings)
        .at_stop(&repo, &situation)
    }
}

fn advice(
    situation: &Situation,
    files: &[FileView],
    omitted: usize,
    reader: Reader,
) -> (String, Vec<Next>) {
    let Some(first) = files.first() else {
        let (guidance, verb) = match situation.stop {
            Stop::Conflicted => ("Other paths are conflicted.", VerbName::Conflicts),
            Stop::Resolved => ("Every conflict is resolved and staged.", VerbName::Proceed),
            _ => ("Nothing is conflicted.", VerbName::Status),
        };
        return (guidance.into(), vec![Call::new(verb).into()]);
    };
    let conflicted = files.len() + omitted;
    let mut sentences = Vec::new();
    // A person has the labels, and a remark under each choice.
    if reader.is_program() || conflicted > 1 {
        let verb = if conflicted == 1 { "is" } else { "are" };
        sentences.push(format!("{} {verb} conflicted.", count(conflicted, "file")));
    }
    if reader.is_program() {
        sentences.extend(lesson(situation, files).map(String::from));
    }
    let mut choices = first.choices.clone();
    let offers_both =
        !first.choices.contains(&Choice::Composed) && first.both_defines_twice.is_empty();
    choices.retain(|&choice| {
        choice != Choice::BothReversed && (choice != Choice::Both || offers_both)
    });
    for file in files
        .iter()
        .filter(|file| !file.both_defines_twice.is_empty())
        .take(3)
    {
        sentences.push(format!(
            "In {}, taking both would define {} twice.",
            file.path,
            list(&file.both_defines_twice)
        ));
    }
    choices.sort_by_key(|&choice| choice != Choice::Composed);
    sentences.push(match reader {
        Reader::Person(_) if first.region_count > 0 => format!(
            "Take one of these, or answer by hand: `resolve {} --edit`.",
            first.path
        ),
        _ => format!("The next steps are alternatives for {}.", first.path),
    });
    let step = |&choice: &Choice| match choice.call(&first.path) {
        Next::Call(call) => call
            .with_remark(consequence(choice, situation.operation))
            .into(),
        other => other,
    };
    (sentences.join(" "), choices.iter().map(step).collect())
}

/// Sentences on the sides, and on the ways to answer.
fn lesson(situation: &Situation, files: &[FileView]) -> impl Iterator<Item = &'static str> {
    let sides =
        "The side branch is the base with what was replayed so far; replaying is your commit.";
    let ways = if files.iter().any(|file| file.region_count > 0) {
        "Answer with resolve: --take for all of a file's regions, --region N=CHOICE or \
         --region-text N=TEXT for one. Or edit the file and resolve it as it is. What merged \
         cleanly stays."
    } else {
        "Answer with resolve --take, which names the side to keep."
    };
    (situation.operation == Some(Operation::Rebase))
        .then_some(sides)
        .into_iter()
        .chain([ways])
}

/// Whose change a choice drops.
fn consequence(choice: Choice, operation: Option<Operation>) -> String {
    let [branch, replaying] =
        [Side::Branch, Side::Replaying].map(|side| conflict::side_name(side, operation));
    match choice {
        Choice::Branch => format!("drops what {replaying} did here"),
        Choice::Replaying => format!("drops what {branch} did here"),
        Choice::Both | Choice::BothReversed => "drops neither: one after the other".into(),
        Choice::Composed => "drops neither: makes both changes".into(),
    }
}
