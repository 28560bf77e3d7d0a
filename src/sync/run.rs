//! Taking a pull's run to its end.

use std::collections::BTreeSet;

use super::siblings::Script;
use super::{Pull, SyncReason, Syncing};
use crate::conflict;
use crate::drive::{self, Outcome, Overview, ProceedRequest, SkipRequest};
use crate::git::{ObjectKind, remove_if_present};
use crate::journal::{self, Run};
use crate::model::{self, Call, Code, Failure, Id, RepoPath, Result, VerbName, WarningCode, list};
use crate::plan::Plan;
use crate::sequencer::{Block, Discarding, Situation, Stop};

/// What the run is expected to meet.
pub enum Course {
    Clean,
    StopAt(Vec<RepoPath>),
    Siblings(Script),
}

pub enum Ran {
    Landed(Pull),
    /// At a conflict, as was asked.
    Stopped(Pull),
    TakenBack(Pull),
}

/// The run's warnings about what the sync then deals with, and reports, itself.
const OVERTAKEN: [WarningCode; 4] = [
    WarningCode::WillBeEmptied,
    WarningCode::Discarded,
    WarningCode::UpstreamUndone,
    WarningCode::FileNotRestored,
];

impl Syncing<'_> {
    pub fn run(&mut self, plan: Plan, course: &Course) -> Result<Ran> {
        let repo = self.repo;
        let (mut warnings, earlier) = (Vec::new(), journal::run_ids(&repo.env).pop());
        let outcome = self.drive(plan, course, &mut warnings);
        let (hint, verdict) = match (outcome, course) {
            (Ok(outcome), _) if self.has_landed(&outcome, course)? => {
                let about_files = journal::aside::warnings(&outcome.set_aside);
                self.advice
                    .warnings
                    .extend(warnings.into_iter().filter(|warning| {
                        !OVERTAKEN.contains(&warning.code()) && !about_files.contains(warning)
                    }));
                self.mention(&outcome.set_aside);

                return Ok(Ran::Landed(Pull {
                    applied: true,
                    to_sha: outcome.ended.as_ref().and_then(Run::new_tip).or(self.start),
                    backup: outcome.ended.as_ref().map(Run::backup),
                    verdict: outcome.verdict,
                    set_aside: outcome.set_aside,
                    ..self.not_pulled(SyncReason::Rebased)
                }));
            }
            (Ok(_), Course::StopAt(paths))
                if matches!(Situation::read(repo)?.stop, Stop::Conflicted) =>
            {
                self.advice.warnings.extend(warnings);
                self.advice.say(format!(
                    "The pull stopped at a conflict in {}.",
                    list(paths)
                ));
                self.advice
                    .say("Resolve it and proceed, then sync again; or abort.");
                self.advice
                    .then(Call::new(VerbName::Conflicts))
                    .then(Call::new(VerbName::Abort));
                return Ok(Ran::Stopped(Pull {
                    blocking_paths: paths.clone(),
                    backup: Overview::read(repo)?.current.as_ref().map(Run::backup),
                    ..self.not_pulled(SyncReason::NonFastForwardWithConflicts)
                }));
            }
            (Ok(outcome), _) => (self.why_unfinished(&outcome)?, outcome.verdict),
            (Err(failure), _) => (failure.message, None),
        };
        self.advice
            .warnings
            .extend(warnings.into_iter().filter(|warning| {
                matches!(
                    warning.code(),
                    WarningCode::HeadMoved | WarningCode::WorkSaved
                )
            }));
        if let Some(pull) = self.retreat(earlier.as_deref())? {
            return Ok(Ran::TakenBack(pull));
        }
        if let Some(pull) = self.overtaken()? {
            return Ok(Ran::TakenBack(pull));
        }
        self.advice.say(
            "The rebase could not be completed, so the branch and its files are as they were.",
        );
        let reason = if matches!(course, Course::Siblings(_)) {
            SyncReason::ConflictResolutionFailed
        } else {
            SyncReason::PullFailed
        };
        Ok(Ran::TakenBack(Pull {
            hint: Some(hint),
            verdict,
            ..self.not_pulled(reason)
        }))
    }

    /// Goes on until the end, or a stop that is not ours to answer.
    fn drive(
        &self,
        plan: Plan,
        course: &Course,
        warnings: &mut Vec<model::Warning>,
    ) -> Result<Outcome> {
        let (repo, session) = (self.repo, &self.session);
        // A commit stops at most twice: at its conflict, and at its `edit`.
        let most_stops = 2 * plan.run.series().steps.len();
        let mut outcome = drive::start(session, Overview::read(repo)?, plan)?;
        for _ in 0..most_stops {
            warnings.append(&mut outcome.remarks.warnings);
            let mut situation = Situation::read(repo)?;
            if let (
                Course::Siblings(script),
                Stop::Conflicted | Stop::Resolved | Stop::Emptied | Stop::Applied,
            ) = (course, &situation.stop)
            {
                self.follow(script, &situation)?;
                situation = Situation::read(repo)?;
            }
            outcome = match (&situation.stop, course) {
                _ if outcome.remarks.needs_attention && outcome.remarks.git_said.is_some() => break,
                (Stop::Emptied, _) => drive::skip(session, &SkipRequest::default())?.0,
                (
                    Stop::Resolved | Stop::Applied | Stop::Blocked(Block::CommitNotMade),
                    Course::Siblings(_),
                ) => drive::proceed(
                    session,
                    &ProceedRequest {
                        no_keep_stop: true,
                        ..ProceedRequest::default()
                    },
                )?,
                _ => break,
            };
        }
        warnings.append(&mut outcome.remarks.warnings);
        Ok(outcome)
    }

    /// Stages what the script has for a step that git had to make.
    fn follow(&self, script: &Script, situation: &Situation) -> Result<()> {
        let repo = self.repo;
        let astray = || {
            Failure::new(
                Code::Internal,
                "The rebase stopped where no stop was planned.",
            )
        };
        let &(_, tree) = script
            .trees
            .iter()
            .find(|(commit, _)| Some(*commit) == situation.incoming)
            .ok_or_else(astray)?;
        let differing = repo
            .store
            .diff_trees(repo.worktree.staged_tree(situation.head.commit)?, tree)?
            .into_iter()
            .map(|change| change.path);
        let paths: BTreeSet<RepoPath> = differing
            .chain(situation.index.unmerged.iter().cloned())
            .collect();
        let entries = paths
            .into_iter()
            .map(|path| Ok((path.clone(), repo.store.file_at(tree, &path)?)))
            .collect::<Result<Vec<_>>>()?;
        repo.keep(tree, ObjectKind::Tree)?;
        // Keeping the remote's version is no answer for rerere to learn.
        repo.clear_rerere()?;
        let files: Vec<RepoPath> = entries.iter().map(|(path, _)| path.clone()).collect();
        let stamps = || {
            files
                .iter()
                .map(|path| repo.worktree.stamp(path))
                .collect::<Vec<_>>()
        };
        let (seen, edited) = (stamps(), conflict::edited_files(repo, situation)?);
        if !edited.is_empty() || stamps() != seen {
            let message = format!(
                "Something changed {} during the pull.",
                list(if edited.is_empty() { &files } else { &edited })
            );
            return Err(Failure::new(Code::UnstagedChanges, message));
        }
        situation
            .rebase
            .clone()
            .map(|mut rebase| rebase.begin_discarding(repo, Discarding::Pull))
            .transpose()?;
        // A file that is saved from here on stays, and stops the run.
        let present = files
            .iter()
            .filter(|path| repo.worktree.has_working_file(path));
        present
            .into_iter()
            .try_for_each(|path| remove_if_present(&path.under(&repo.env.root)))?;
        repo.stage(&entries)?;
        repo.check_out_missing(&entries)?;
        repo.refresh_index();
        situation
            .rebase
            .as_ref()
            .map_or(Ok(()), |rebase| rebase.save_note(repo))
    }

    fn has_landed(&self, outcome: &Outcome, course: &Course) -> Result<bool> {
        let planned: Option<Id> = match course {
            Course::Siblings(script) => script.trees.last().map(|&(_, tree)| tree),
            Course::Clean | Course::StopAt(_) => None,
        };
        let actual = self
            .repo
            .store
            .tree_of(outcome.ended.as_ref().and_then(Run::new_tip).or(self.start))?;
        Ok(outcome.verdict.as_ref().is_some_and(|verdict| verdict.ok)
            && planned.is_none_or(|tree| tree == actual))
    }

    fn why_unfinished(&self, outcome: &Outcome) -> Result<String> {
        let situation = Situation::read(self.repo)?;
        let noted = situation
            .rebase
            .as_ref()
            .and_then(|rebase| rebase.note.step.as_ref()?.git_said.clone());
        Ok(
            match (&outcome.verdict, outcome.remarks.git_said.clone().or(noted)) {
                _ if self.audience.cancel.is_requested() => "The call was cancelled.".into(),
                (Some(verdict), _) if !verdict.ok => {
                    list(verdict.findings.iter().map(|finding| &finding.message))
                }
                (_, Some(said)) => said,
                _ => "The rebase did not go as it had in memory.".into(),
            },
        )
    }
}
