use std::collections::HashSet;

use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::direct::{DirectArguments, DirectBody, DirectCall};
use super::inputs::{self, split_after_revision};
use super::verdict_text::render_verdict;
use crate::git::Environment;
use crate::model::{
    Argument, Call, Code, CommitRef, Failure, Id, Parameter, RepoPath, Result, VerbName, count,
};
use crate::plan::direct::{self, AbsorbRequest, LeftHunk};
use crate::render::{ACCENT, FAINT, GOOD, NOTICE, PLAIN, Page, Render};
use crate::verbs::{Allowed, Context, Effect, Example, PathArg, Report, Verb, one_or_many};

/// Put uncommitted changes into the commits they belong to
///
/// It takes what is staged, else all tracked changes. A hunk with no clear home stays.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Absorb {
    /// Only these paths
    #[arg(value_name = "PATH")]
    #[serde(default, deserialize_with = "one_or_many")]
    paths: Vec<PathArg>,
    /// REV=WHAT: put WHAT into REV: paths, hunk ids or ID:FROM-TO, with commas. REV alone takes all
    ///
    /// `changes` lists the ids, and numbers the changed lines of each hunk.
    #[arg(long, value_name = "REV[=WHAT]")]
    #[serde(default, deserialize_with = "one_or_many")]
    into: Vec<String>,
    /// Move changes out of this commit
    #[arg(long, value_name = "REV")]
    from: Option<String>,
    /// Use all commits after REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Only make fixup! commits
    #[arg(long)]
    #[serde(default)]
    fixups: bool,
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

#[derive(Serialize, JsonSchema)]
pub struct Absorbed {
    #[serde(flatten)]
    rewrite: DirectBody,
    absorbed: Vec<AbsorbedHunk>,
    left: Vec<UnplacedHunk>,
}

#[derive(Serialize, JsonSchema)]
struct AbsorbedHunk {
    hunk: String,
    path: RepoPath,
    /// By the id that it has now.
    commit: CommitRef,
    why: String,
}

#[derive(Serialize, JsonSchema)]
struct UnplacedHunk {
    hunk: String,
    path: RepoPath,
    why: String,
    candidates: Vec<CommitRef>,
}

/// Past these, `changes` is the better place to look.
const MOST_CANDIDATES: usize = 3;
const MOST_STEPS: usize = 30;

impl Verb for Absorb {
    const NAME: &'static str = "absorb";
    const TOOL: &'static str = "rebase_absorb";
    const TITLE: &'static str = "Absorb";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[
        ("Put each fix into the commit that it corrects", "absorb"),
        (
            "Say where a file and two lines of a hunk go",
            "absorb --into HEAD~2=docs/usage.md --into HEAD=3f9a1c07:1-2",
        ),
        (
            "Move a hunk to an earlier commit",
            "absorb --from HEAD --into HEAD~3=3f9a1c07",
        ),
    ];
    type Body = Absorbed;

    fn run(self, context: &Context) -> Result<Report<Absorbed>> {
        let repo = context.worktree()?.lock()?;
        let resolve = |path: &str| PathArg::from(path.to_owned()).resolve(context, &repo.env);
        let request = AbsorbRequest {
            paths: self.paths(context, &repo.env)?,
            base: self.base.as_deref(),
            into: self.targets()?,
            from: self.from.as_deref(),
            fixups: self.fixups,
            resolve: &resolve,
        };
        let call = DirectCall::begin(
            context,
            &repo,
            DirectArguments {
                dry_run: self.dry_run,
                update_refs: self.update_refs,
                allow: &self.allow,
            },
            self.again(&request.paths),
        )?;
        repo.ask_committer_ahead();
        let found = direct::absorb(&repo, &request, &call.options)
            .map_err(|failure| call.refusal(failure))?;
        let mut report = call.finish(found.plan)?;
        let rewrite = &report.body;
        let source = found
            .source
            .map(|commit| repo.store.commit(commit))
            .transpose()?
            .map(|commit| rewrite.as_now(commit.to_ref()).sha);
        let absorbed: Vec<AbsorbedHunk> = found
            .absorbed
            .into_iter()
            .map(|placed| AbsorbedHunk {
                hunk: placed.hunk,
                path: placed.path,
                commit: rewrite.as_now(placed.commit),
                why: placed.why,
            })
            .collect();
        let mut left = found.left;
        for hunk in &mut left {
            hunk.candidates = hunk
                .candidates
                .drain(..)
                .map(|commit| rewrite.as_now(commit))
                .collect();
        }

        let is_well = report
            .body
            .status
            .verdict
            .as_ref()
            .is_none_or(|verdict| verdict.ok);
        if absorbed.is_empty() {
            report.guidance = if left.is_empty() {
                "There is no change to absorb, so nothing was changed."
            } else {
                "Nothing was changed."
            }
            .into();
            report.next.clear();
        } else if self.fixups && !self.dry_run && is_well {
            report.guidance +=
                " `start BASE --autosquash` folds the fixups in, and may stop at conflicts.";
        }
        let findings = rewrite
            .status
            .verdict
            .iter()
            .flat_map(|verdict| &verdict.findings);
        let emptied = findings
            .filter(|finding| finding.code == Code::EmptyCommit)
            .filter_map(|finding| finding.commit.clone());
        for commit in emptied.map(|commit| rewrite.as_now(commit).sha.short()) {
            report.guidance +=
                &format!(" `start {commit}^ --drop {commit}` drops the commit that is now empty.");
        }
        if !left.is_empty() && is_well {
            let steps = self.placing_calls(&left, source);
            report.guidance += &format!(
                " {} no clear home. ",
                if left.len() == 1 {
                    "1 hunk has".into()
                } else {
                    format!("{} hunks have", left.len())
                }
            );
            report.guidance += match (steps.is_empty(), found.has_commits) {
                (false, _) => "To place one, take one of its next steps.",
                (true, true) => "`absorb --into REV=HUNK` places one.",
                (true, false) => {
                    "Every commit of this branch is on a remote or a trunk too: say where \
                     it begins with --base."
                }
            };
            report.next.extend(steps.into_iter().map(Into::into));
            if report.next.is_empty() {
                report.next.push(Call::new(VerbName::Changes).into());
            }
            report.needs_attention = true;
        }
        let left = left
            .into_iter()
            .map(
                |LeftHunk {
                     hunk,
                     path,
                     why,
                     candidates,
                     ..
                 }| UnplacedHunk {
                    hunk,
                    path,
                    why,
                    candidates,
                },
            )
            .collect();
        Ok(report.map(|rewrite| Absorbed {
            rewrite,
            absorbed,
            left,
        }))
    }
}

impl Absorb {
    fn paths(&self, context: &Context, env: &Environment) -> Result<Vec<RepoPath>> {
        self.paths
            .iter()
            .map(|path| path.resolve(context, env))
            .collect()
    }

    /// The values of `--into`, each a revision and its selection.
    fn targets(&self) -> Result<Vec<(&str, Option<&str>)>> {
        if self.fixups && self.from.is_some() {
            return Err(Failure::usage(
                "--from has to rewrite its commit, and --fixups rewrites nothing. Give \
                 one of them.",
            ));
        }
        let mut targets = Vec::new();
        for value in &self.into {
            let (revision, what) = split_after_revision(value)
                .map_or((&**value, None), |(revision, what)| (revision, Some(what)));
            if revision.trim().is_empty() || what.is_some_and(|what| what.trim().is_empty()) {
                return Err(Failure::usage(format!(
                    "--into takes REV or REV=WHAT, and got {value:?}."
                )));
            }
            targets.push((revision, what));
        }
        if !self.paths.is_empty()
            && !targets.is_empty()
            && targets.iter().all(|(_, what)| what.is_some())
        {
            return Err(Failure::usage(
                "Each --into names what it takes, so PATH would have no effect. Put the \
                 path behind a comma: --into REV=ONE,OTHER.",
            ));
        }
        Ok(targets)
    }

    fn again(&self, paths: &[RepoPath]) -> Call {
        let mut call = Call::new(VerbName::Absorb);
        call.arguments
            .extend(paths.iter().map(|path| (Parameter::Paths, path.into())));
        let texts = self
            .into
            .iter()
            .map(|into| (Parameter::Into, into))
            .chain(self.from.iter().map(|from| (Parameter::From, from)))
            .chain(self.base.iter().map(|base| (Parameter::Base, base)));
        call.arguments
            .extend(texts.map(|(name, text)| (name, text.as_str().into())));
        call.arguments
            .extend(Argument::switches([(Parameter::Fixups, self.fixups)]));
        call
    }

    /// For each hunk that is left, the call that puts it into each of its candidates.
    fn placing_calls(&self, left: &[LeftHunk], source: Option<Id>) -> Vec<Call> {
        let (mut calls, mut seen) = (Vec::new(), HashSet::new());
        for hunk in left {
            for candidate in hunk
                .candidates
                .iter()
                .take(MOST_CANDIDATES)
                .filter(|commit| seen.insert((&hunk.selection, commit.sha)))
            {
                let mut call = Call::new(VerbName::Absorb).with(
                    Parameter::Into,
                    format!("{}={}", abbreviated(candidate.sha), hunk.selection),
                );
                call.arguments
                    .extend(source.map(|source| (Parameter::From, abbreviated(source).into())));
                call.arguments
                    .extend(Argument::switches([(Parameter::Fixups, self.fixups)]));
                call.arguments
                    .extend((!self.update_refs).then_some((Parameter::UpdateRefs, false.into())));
                call.remark = Some(format!("{} into {:?}", hunk.files, candidate.subject));
                calls.push(if hunk.would_empty {
                    call.allow(Code::EmptyCommit)
                } else {
                    call
                });
            }
        }
        calls.truncate(MOST_STEPS);
        calls
    }
}

/// Short enough to read, and long enough to be unique in any repository.
fn abbreviated(commit: Id) -> String {
    commit.to_string()[..12].into()
}

impl Render for Absorbed {
    fn render(&self, page: &mut Page) {
        let hunk_line = |page: &mut Page, hunk: &str, path: &RepoPath, why: &str| {
            page.put(ACCENT, format!("  {hunk}"))
                .put(PLAIN, format!(" {path}"))
                .aside(why);
        };
        let mut shown = HashSet::new();
        for commit in self
            .absorbed
            .iter()
            .map(|hunk| &hunk.commit)
            .filter(|commit| shown.insert(commit.sha))
        {
            page.put(GOOD.bold(), "into ").fitted_commit(commit).end();
            for hunk in self.absorbed.iter().filter(|hunk| hunk.commit == *commit) {
                hunk_line(page, &hunk.hunk, &hunk.path, &hunk.why);
            }
        }
        if !self.left.is_empty() {
            page.line(
                NOTICE.bold(),
                format!("left: {}", count(self.left.len(), "hunk")),
            );
        }
        for hunk in &self.left {
            hunk_line(page, &hunk.hunk, &hunk.path, &hunk.why);
            for candidate in hunk.candidates.iter().take(MOST_CANDIDATES) {
                page.put(FAINT, "    perhaps ")
                    .fitted_commit(candidate)
                    .end();
            }
        }
        if let Some(verdict) = &self.rewrite.status.verdict {
            render_verdict(verdict, &[], page.gap());
        }
        self.rewrite.render_branches(page);
    }
}
