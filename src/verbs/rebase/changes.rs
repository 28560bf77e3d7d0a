use std::collections::BTreeMap;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::hunk_text::{first_line, render_changed_lines};
use crate::changes::ListedHunk;
use crate::drive::{self, Overview};
use crate::model::{Call, CommitRef, Parameter, RepoPath, Result, VerbName, count, lesson, list};
use crate::plan::direct::{self, SurveyedHunk};
use crate::render::{ACCENT, FAINT, GOOD, NOTICE, PLAIN, Page, Render, STRONG};
use crate::text::ELISION;
use crate::verbs::{Context, Effect, Example, PathArg, Report, Verb, one_or_many};

/// List uncommitted hunks, where `absorb` would put each, and the commits
///
/// In ID:FROM-TO, a hunk's changed lines count from 1.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Changes {
    /// List this commit's instead
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// Use all commits after REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Only these paths
    #[arg(long, value_name = "PATH")]
    #[serde(default, alias = "paths", deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
}

#[derive(Serialize, JsonSchema)]
pub struct ChangeList {
    files: Vec<ChangedPath>,
    /// The branch's own unpublished commits, the oldest first.
    commits: Vec<CommitRef>,
    #[serde(skip)]
    #[schemars(skip)]
    is_of_commit: bool,
}

#[derive(Serialize, JsonSchema)]
struct ChangedPath {
    path: RepoPath,
    untracked: bool,
    /// Empty for an untracked file that was not read. Its path selects it.
    hunks: Vec<RoutedHunk>,
}

#[derive(Serialize, JsonSchema)]
struct RoutedHunk {
    #[serde(flatten)]
    hunk: ListedHunk,
    staged: bool,
    /// The commit that a bare `absorb` would choose.
    target: Option<CommitRef>,
    why: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    candidates: Vec<CommitRef>,
}

impl Verb for Changes {
    const NAME: &'static str = "changes";
    const TOOL: &'static str = "changes";
    const TITLE: &'static str = "Changes";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;
    const EXAMPLES: &'static [Example] = &[
        ("See where each uncommitted hunk would go", "changes"),
        (
            "List a commit's hunks, to split it or to move one",
            "changes HEAD~2",
        ),
    ];
    type Body = ChangeList;

    fn run(self, context: &Context) -> Result<Report<ChangeList>> {
        let repo = context.worktree()?;
        let commit = self
            .revision
            .as_deref()
            .map(|revision| repo.refs.revision(revision))
            .transpose()?;
        let situation = Overview::read(&repo)?.situation;
        if commit.is_none() {
            drive::refuse_unmerged(&repo, &situation)?;
        }
        let resolve = |path: &PathArg| path.resolve(context, &repo.env);
        let paths = self.path.iter().map(resolve).collect::<Result<Vec<_>>>()?;
        let mut found = direct::changes(&repo, commit, self.base.as_deref())?;
        let is_asked_for =
            |path: &RepoPath| paths.is_empty() || paths.iter().any(|asked| path.is_within(asked));
        found.hunks.retain(|hunk| is_asked_for(&hunk.path));
        found.unread.retain(is_asked_for);
        let mut is_cut = false;
        if context.reader.is_agent() {
            for surveyed in &mut found.hunks {
                is_cut |= paths.is_empty() && keep_start(&mut surveyed.hunk.diff);
                // Each would only say that it is committed.
                if commit.is_some() {
                    surveyed.why.clear();
                }
            }
        }
        let placed = found
            .hunks
            .iter()
            .filter(|hunk| hunk.target.is_some())
            .count();
        let total = found.hunks.len();
        let mut files: BTreeMap<(bool, RepoPath), Vec<RoutedHunk>> = found
            .unread
            .into_iter()
            .map(|path| ((true, path), Vec::new()))
            .collect();
        for SurveyedHunk {
            path,
            hunk,
            is_staged,
            is_untracked,
            target,
            why,
            candidates,
        } in found.hunks
        {
            files
                .entry((is_untracked, path))
                .or_default()
                .push(RoutedHunk {
                    hunk,
                    staged: is_staged,
                    target,
                    why,
                    candidates,
                });
        }
        let files: Vec<ChangedPath> = files
            .into_iter()
            .map(|((untracked, path), hunks)| ChangedPath {
                path,
                untracked,
                hunks,
            })
            .collect();

        let mut next = None;
        let mut guidance: String = match commit {
            _ if situation.operation.is_some() => {
                "Something is in progress, and `absorb` has to wait for its end. `status` \
                 says how to go on."
                    .into()
            }
            _ if files.is_empty() && !paths.is_empty() => {
                format!("There is no change to {}.", list(&paths))
            }
            Some(_) if files.is_empty() => "The commit is empty.".into(),
            Some(_) if context.reader.is_agent() => String::new(),
            Some(commit) => format!(
                "`split {0} --piece WHAT=MESSAGE` splits it, and `absorb --from {0} \
                 --into REV=WHAT` moves hunks. WHAT is a list of paths, ids and ID:FROM-TO.",
                commit.short()
            ),
            None if files.is_empty() => {
                format!("Nothing is uncommitted. {}", lesson::LIST_HUNKS)
            }
            None if placed == 0 => {
                "No hunk has a clear home. `absorb --into REV=WHAT` places one; WHAT is a \
                 list of paths, ids and ID:FROM-TO."
                    .into()
            }
            None => {
                let mut absorb = Call::new(VerbName::Absorb).with_each(Parameter::Paths, &paths);
                absorb
                    .arguments
                    .extend(self.base.map(|base| (Parameter::Base, base.into())));
                next = Some(absorb.into());
                format!(
                    "`absorb` places {placed} of {}. {}",
                    count(total, "hunk"),
                    lesson::CHOOSE_HUNKS
                )
            }
        };
        if is_cut {
            guidance += " With --path, long hunks are shown whole.";
        }
        let body = ChangeList {
            files,
            commits: found.commits,
            is_of_commit: commit.is_some(),
        };
        Ok(Report {
            next: Vec::from_iter(next),
            ..Report::new(body, guidance)
        })
    }
}

/// Cuts a long hunk to as much as tells it from the others. Returns whether it was long.
fn keep_start(diff: &mut String) -> bool {
    const LONGEST: usize = 24;
    const KEPT: usize = 12;
    let lines = diff.lines().count();
    if lines > LONGEST {
        let start: String = diff.split_inclusive('\n').take(KEPT).collect();
        *diff = format!("{start}{ELISION}{} more lines\n", lines - KEPT);
    }
    lines > LONGEST
}

impl Render for ChangeList {
    fn render(&self, page: &mut Page) {
        /// The lines of an untracked file are numbered as in an editor.
        const UNTRACKED_LINES: usize = 3;
        const COMMITS: usize = 20;
        const CANDIDATES: usize = 3;
        for file in &self.files {
            page.put(STRONG, file.path.to_string())
                .line(FAINT, if file.untracked { "  untracked" } else { "" });
            for routed in &file.hunks {
                page.put(ACCENT, format!("  {}", routed.hunk.id));
                if !file.untracked {
                    routed.render_place(page, self.is_of_commit);
                } else {
                    page.end();
                }
                render_changed_lines(
                    page,
                    &routed.hunk.diff,
                    if file.untracked {
                        UNTRACKED_LINES
                    } else {
                        usize::MAX
                    },
                );
                for commit in routed.candidates.iter().take(CANDIDATES) {
                    page.put(FAINT, "    perhaps ").fitted_commit(commit).end();
                }
            }
        }
        if !self.commits.is_empty() {
            page.gap().line(STRONG, "Commits");
        }
        for commit in self.commits.iter().rev().take(COMMITS) {
            page.put(PLAIN, "  ").fitted_commit(commit).end();
        }
        if self.commits.len() > COMMITS {
            page.line(
                FAINT,
                format!("  and {} more", self.commits.len() - COMMITS),
            );
        }
    }
}

impl RoutedHunk {
    /// Ends the line of its id with where it is, and where it would go.
    fn render_place(&self, page: &mut Page, is_of_commit: bool) {
        if let Some(line) = first_line(&self.hunk.diff) {
            page.put(FAINT, format!(" line {line}"));
        }
        if self.staged {
            page.put(GOOD, " staged");
        }
        match &self.target {
            Some(commit) => page.put(PLAIN, " -> ").fitted_commit(commit).end(),
            None if is_of_commit => page.end(),
            None => page.put(NOTICE, " stays").aside(&self.why),
        };
    }
}
