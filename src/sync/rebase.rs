//! A pull when both sides have moved. What will happen is decided in memory, so most failures have
//! nothing to take back.

use super::divergence::Divergence;
use super::run::{Course, Ran};
use super::siblings::{Inexpressible, LocalCommits, Script};
use super::{OnConflict, Pull, SyncReason, Syncing, notes};
use crate::drive::Outcome;
use crate::git::remote::RemoteBranch;
use crate::journal::RunKind;
use crate::model::{
    Allow, Call, Code, Id, Next, Parameter, RepoPath, Result, ShellStep, VerbName, Warning, count,
    list,
};
use crate::plan::{self, Plan, PlanRequest};
use crate::replay::StepResult;

impl Syncing<'_> {
    pub fn rebase(
        &mut self,
        source: &RemoteBranch,
        tip: Id,
        divergence: &Divergence,
    ) -> Result<Pull> {
        let (plan, course) = match self.decide(source, tip, divergence)? {
            Ok(decided) => decided,
            Err(pull)
                if self.dry_run && pull.reason == Some(SyncReason::NonFastForwardWithConflicts) =>
            {
                return Ok(Pull {
                    reason: Some(SyncReason::Diverged),
                    ..pull
                });
            }
            Err(pull) => return Ok(pull),
        };
        let (left_out, own) = (
            self.repo.store.commit_refs(&divergence.removed)?,
            count(divergence.own.len(), "commit"),
        );
        if !left_out.is_empty() {
            self.advice
                .warn(Warning::PullLeavesOutRemoved(left_out.clone()));
        }
        if self.dry_run {
            let (would_apply, then) = match &course {
                Course::Clean => (true, String::new()),
                Course::Siblings(script) => (
                    true,
                    format!(", and make {}", count(script.siblings.len(), "sibling")),
                ),
                Course::StopAt(paths) => (
                    false,
                    format!(", and stop at a conflict in {}", list(paths)),
                ),
            };
            self.advice.say(format!(
                "The branch and {source} have diverged. A sync would rebase {own}{then}."
            ));
            let to_sha = if would_apply { Some(tip) } else { self.start };
            return Ok(Pull {
                would_apply: Some(would_apply),
                to_sha,
                left_out,
                ..self.not_pulled(SyncReason::Diverged)
            });
        }

        if let Some(pull) = self.overtaken()? {
            return Ok(pull);
        }
        let stay_local = plan.uncommitted.stay_local.clone();
        let ran = self.run(plan, &course)?;
        self.advice
            .warnings
            .extend(self.session.close(Outcome::default())?.remarks.warnings);
        let pull = match ran {
            Ran::Landed(pull) => Pull { left_out, ..pull },
            Ran::Stopped(pull) => return Ok(Pull { left_out, ..pull }),
            Ran::TakenBack(pull) => return Ok(pull),
        };
        self.advice.say(match divergence.own.len() {
            0 => format!("The branch is now at {source}."),
            _ => format!("Rebased {own} onto {source}; the verdict is ok."),
        });
        self.mention_local(&stay_local);
        Ok(if let Course::Siblings(script) = course {
            self.with_siblings(pull, script)
        } else {
            pull
        })
    }

    /// The plan and how to get through it, or else the pull's failure.
    fn decide(
        &mut self,
        source: &RemoteBranch,
        tip: Id,
        divergence: &Divergence,
    ) -> Result<Result<(Plan, Course), Pull>> {
        let (repo, own, head) = (self.repo, &divergence.own, self.start.unwrap_or(tip));
        let base = repo.store.merge_base(head, tip)?;
        let stay_local = if base.is_some() {
            self.untracked_by_remote(base, tip)?
        } else {
            Vec::new()
        };
        let mut dirty = repo.worktree.local_changes()?.paths();
        dirty.retain(|path| !stay_local.contains(path));
        if !dirty.is_empty() {
            return Ok(Err(self.blocked_by_changes(dirty)));
        }
        // Else every local commit would count as removed from a remote that is simply another
        // repository.
        let fork = own.first().map_or(Ok(Some(head)), |&first| {
            repo.store.commit(first).map(|commit| commit.parent())
        })?;
        let Some((fork, _)) = fork.zip(base) else {
            let check = if repo.env.is_shallow {
                "Deepen this shallow clone"
            } else {
                "Check the remote's URL and the upstream"
            };
            self.advice.say(format!(
                "{source} has no commit in common with this branch, so nothing was changed. \
                 {check}."
            ));
            return Ok(Err(self.not_pulled(SyncReason::NoMergeBase)));
        };
        if let Some(merge) = own
            .iter()
            .filter_map(|&id| repo.store.commit(id).ok())
            .find(|commit| commit.is_merge())
        {
            self.advice.say(format!(
                "A rebase would flatten your merge {merge}, so nothing was changed. Merge \
                 {source} instead."
            ));
            // A merge would bring back what the remote removed.
            if divergence.removed.is_empty() {
                self.advice.then(Next::Shell(ShellStep::Merge(tip)))
            } else {
                self.advice.then(Next::Shell(ShellStep::GraphAgainst(tip)))
            };
            return Ok(Err(self.not_pulled(SyncReason::MergesInRange)));
        }

        let request = PlanRequest {
            kind: RunKind::Sync,
            base: Some(
                if divergence.removed.is_empty() && divergence.landed.is_empty() {
                    tip
                } else {
                    fork
                }
                .to_string(),
            ),
            onto: Some(tip.to_string()),
            autosquash: Some(false),
            update_refs: Some(false),
            autostash: Some(false),
            stay_local: stay_local.clone(),
            // The upstream lacks these commits, whatever other remotes have them.
            allow: Allow(vec![(Code::Published, None)]),
            ..PlanRequest::default()
        };
        let plan = plan::make(repo, &request)?;
        if !plan.uncommitted.dirty.is_empty() {
            return Ok(Err(self.blocked_by_changes(plan.uncommitted.dirty)));
        }
        let conflict = plan.forecast.iter().find_map(|step| match &step.result {
            StepResult::Conflict(paths) => Some(paths.clone()),
            _ => None,
        });
        let Some(paths) = conflict else {
            // Dropped beforehand, since a skip would reset the working files.
            let emptied = plan
                .forecast
                .iter()
                .filter(|step| step.result == StepResult::Empty);
            let request = PlanRequest {
                drops: emptied.map(|step| step.commit.to_string()).collect(),
                ..request
            };
            let plan = if request.drops.is_empty() {
                plan
            } else {
                plan::make(repo, &request)?
            };
            return Ok(Ok((plan, Course::Clean)));
        };
        let why_not = match self.on_conflict {
            OnConflict::Stop => return Ok(Ok((plan, Course::StopAt(paths)))),
            OnConflict::Auto if self.audience.is_person => {
                return Ok(Ok((plan, Course::StopAt(paths))));
            }
            OnConflict::Abort => Some(String::new()),
            OnConflict::Auto => notes::first_code_path(repo, own)?.map(|path| {
                format!(
                    " Siblings are only made unasked for notes and attachments, and you changed \
                     {path}."
                )
            }),
            OnConflict::Siblings => None,
        };
        if let Some(why_not) = why_not {
            return Ok(Err(self.left_conflicted(
                SyncReason::NonFastForwardWithConflicts,
                source,
                paths,
                &why_not,
            )));
        }
        let replay = LocalCommits {
            repo,
            fork,
            commits: own,
            upstream: &plan.run.series().upstream,
            onto: tip,
            stay_local: &stay_local,
        };
        Ok(match replay.script()? {
            Ok(script) => Ok((replay.plan(request, &script)?, Course::Siblings(script))),
            Err(Inexpressible(paths)) => {
                let why = " Two copies cannot stand for a deletion, rival names, a folder or a \
                    submodule.";
                Err(self.left_conflicted(SyncReason::ConflictResolutionFailed, source, paths, why))
            }
        })
    }

    fn left_conflicted(
        &mut self,
        reason: SyncReason,
        source: &RemoteBranch,
        paths: Vec<RepoPath>,
        why: &str,
    ) -> Pull {
        let place = if paths.is_empty() {
            "where files belong".into()
        } else {
            list(&paths)
        };
        self.advice.say(format!(
            "Your commits and {source} conflict over {place}, so nothing was changed.{why}"
        ));
        self.advice
            .say("To resolve it yourself, sync again and stop at the conflict.");
        self.advice
            .then(Call::new(VerbName::Sync).with(Parameter::OnConflict, "stop"));
        Pull {
            blocking_paths: paths,
            ..self.not_pulled(reason)
        }
    }

    fn with_siblings(&mut self, pull: Pull, script: Script) -> Pull {
        if !script.carried.is_empty() {
            self.advice.warn(Warning::CarriedWithFolder(script.carried));
        }
        if !script.deleted.is_empty() {
            self.advice
                .warn(Warning::DeletedInMovedFolder(script.deleted));
        }
        if script.siblings.is_empty() {
            return pull;
        }
        let pairs = script.siblings.iter().map(|sibling| match &sibling.beside {
            Some(path) => format!("{} beside {path}", sibling.path),
            None => format!("{}, whose original the remote lacks", sibling.path),
        });
        self.advice.say(format!(
            "Both sides changed the same files, so each path has the remote's version and yours \
             is in a sibling: {}. Merge each sibling into its original, delete the sibling, \
             commit, and sync again.{}",
            list(pairs),
            if script
                .siblings
                .iter()
                .any(|sibling| sibling.beside.is_none())
            {
                " To keep a file that the remote deleted, give its sibling the old name."
            } else {
                ""
            }
        ));
        let mut conflict_files: Vec<RepoPath> = script
            .siblings
            .into_iter()
            .map(|sibling| sibling.path)
            .collect();
        conflict_files.sort();
        self.advice.next.extend(
            conflict_files
                .first()
                .map(|path| Call::new(VerbName::Read).with(Parameter::Path, path).into()),
        );
        Pull {
            reason: Some(SyncReason::ConflictsResolvedWithSiblings),
            conflict_files,
            ..pull
        }
    }
}
