//! Landing a run that was made wholly in memory, with no sequencer.
//!
//! It leaves what `git rebase` leaves: the reflogs, `ORIG_HEAD` and the notes, and a call of each
//! hook.

use std::collections::BTreeSet;

use super::driver::Driver;
use super::outcome::Outcome;
use super::{commit, ending};
use crate::git::{Head, Hook, LockedRepo, Stamp, Worktree};
use crate::model::{Call, Code, Failure, Id, RepoPath, Result, VerbName, Warning};
use crate::plan::Uncommitted;
use crate::rewrite::{Progress, RefMove, Rewrite, Series};
use crate::sequencer::or_fake_root;
use crate::transaction::{Landing, Stashing, TransactionFailure};
use crate::verdict;

/// The hooks that run once the branch has moved.
const LATE_HOOKS: [&str; 2] = ["post-checkout", "post-rewrite"];

impl Driver<'_> {
    /// `end` is the state after the last step. `upstream` is for the `pre-rebase` hook, and none
    /// means `--root`.
    pub fn land_directly(
        mut self,
        seen: &Head,
        end: Progress,
        mut uncommitted: Uncommitted,
        upstream: Option<&str>,
    ) -> Result<Outcome> {
        let repo = self.repo;
        self.run_pre_rebase(&[upstream.unwrap_or("--root")], seen, &mut uncommitted)?;

        let moves = moves_to(repo, self.run.rewrite(), std::slice::from_ref(&end))?;
        let reason = reflog_message(repo, self.run.series(), &moves)?;
        // As under git, a hook must not meet the uncommitted work, which it might overwrite or
        // commit.
        let is_active = |hook: &&str| repo.env.hook(hook) == Hook::Active;
        let needs_clean_files =
            self.observing_check().is_some() || LATE_HOOKS.iter().any(is_active);
        let stashing = Stashing {
            paths: &uncommitted.dirty,
            hidden: &uncommitted.hidden,
            clears_all: needs_clean_files,
        };
        let landing = Landing {
            seen,
            moves,
            reason: &reason,
            local: &uncommitted.local,
            stashing,
            stay_local: &uncommitted.stay_local,
            followers: &[],
        };
        let rewritten = end.rewritten;
        self.run.set_made(rewritten.iter().copied());
        verdict::begin_merges_for(&repo.store, std::slice::from_ref(self.run.series()))?;
        match landing.land(repo, &mut self.run) {
            Ok(()) => {}
            Err(TransactionFailure {
                failure,
                is_rolled_back: true,
            }) => {
                let changed = ending::changed_meanwhile(repo, seen, &uncommitted.local.paths());
                return Err(ending::cancel_run(
                    repo,
                    self.run,
                    changed.unwrap_or(failure),
                ));
            }
            Err(failed) => return Err(half_landed(failed.failure)),
        }

        self.leave_traces_of_a_rebase(seen, rewritten)?;
        self.observe()?;
        ending::conclude(repo, self.run, None, self.outcome)
    }

    /// Runs the `pre-rebase` hook, and refuses if it does or if it has changed anything.
    pub fn run_pre_rebase(
        &self,
        arguments: &[&str],
        seen: &Head,
        uncommitted: &mut Uncommitted,
    ) -> Result<()> {
        let repo = self.repo;
        if self.run.options.git.skips_pre_rebase {
            return Ok(());
        }
        if !require_pre_rebase(repo, arguments)? {
            return Ok(());
        }
        if let Some(changed) = ending::changed_meanwhile(repo, seen, &uncommitted.local.paths()) {
            return Err(changed);
        }
        uncommitted.local = repo.worktree.local_changes()?;
        Ok(())
    }

    fn leave_traces_of_a_rebase(
        &mut self,
        seen: &Head,
        mut rewritten: Vec<(Id, Id)>,
    ) -> Result<()> {
        let repo = self.repo;
        let name = seen.branch.as_deref().unwrap_or("HEAD");
        let checked_out = self
            .run
            .refs()
            .iter()
            .find(|moved| moved.name == name)
            .cloned();
        let switch = checked_out
            .as_ref()
            .and_then(|moved| moved.before.zip(moved.after));
        let has_hooks = LATE_HOOKS.iter().any(|hook| repo.env.has_hook(hook));
        let changed_before = if has_hooks {
            changed_files(&repo.worktree)?
        } else {
            BTreeSet::new()
        };
        if let Some((old, new)) = switch {
            if let Some(branch) = &seen.branch {
                repo.log_move_as_rebase(branch, old, new);
            }
            repo.set_pseudo_refs(&[("ORIG_HEAD", Some(old))])?;
            repo.run_hook("post-checkout", &[&old.to_string(), &new.to_string(), "1"])?;
        }
        rewritten.retain(|(old, new)| old != new);
        repo.announce_rewritten(&rewritten)?;
        if has_hooks {
            let after = changed_files(&repo.worktree)?;

            let differing = after
                .symmetric_difference(&changed_before)
                .map(|(path, _)| path.clone());
            commit::report_files(
                &Vec::from_iter(differing.collect::<BTreeSet<_>>()),
                &mut self.outcome.remarks,
            );
        }
        match checked_out {
            Some(moved) => self.follow_head(seen, moved),
            None => Ok(()),
        }
    }

    /// What `post-rewrite` does to the branch is part of the run. What anybody else has done since
    /// is not.
    fn follow_head(&mut self, seen: &Head, moved: RefMove) -> Result<()> {
        let (repo, head) = (self.repo, self.repo.refs.head()?);
        let as_left = Head {
            commit: moved.after,
            branch: seen.branch.clone(),
        };
        if head == as_left {
            return Ok(());
        }
        if head.branch == seen.branch && repo.env.has_hook("post-rewrite") {
            self.run.set_refs_left([RefMove {
                after: head.commit,
                ..moved
            }]);
            return self.run.write_backup_refs(repo);
        }
        if let (Err(cause), Some(tip)) = (repo.refs.require_head(&as_left), moved.after) {
            self.outcome
                .remarks
                .warn(Warning::HeadMovedAfterRun { cause, tip });
        }
        Ok(())
    }
}

/// Runs the `pre-rebase` hook, and refuses if it does. Returns whether there is one.
pub fn require_pre_rebase(repo: &LockedRepo, arguments: &[&str]) -> Result<bool> {
    match repo.run_hook("pre-rebase", arguments)? {
        Some(output) if !output.ok() => {
            let message = format!(
                "The pre-rebase hook refused, so nothing was started: {}",
                output.said()
            );
            Err(Failure::new(Code::GitFailed, message).fact("git_said", output.said()))
        }
        output => Ok(output.is_some()),
    }
}

/// Where every ref of the rewrite goes.
pub fn moves_to(repo: &LockedRepo, rewrite: &Rewrite, ends: &[Progress]) -> Result<Vec<RefMove>> {
    let mut moves = Vec::new();
    for (series, end) in rewrite.all().zip(ends) {
        // Git leaves a branch whose every commit was dropped on the fake root.
        let tip = or_fake_root(repo, end.head)?;
        moves.push(RefMove {
            name: series.ref_name().into(),
            before: Some(series.old_tip),
            after: Some(tip),
        });
        let placed = |carried: &RefMove| RefMove {
            after: carried.after.or(carried.before),
            ..carried.clone()
        };
        moves.extend(end.carried.iter().map(placed));
    }
    Ok(moves)
}

/// Git's own words, by which `verify` and people find a rebase in a reflog.
fn reflog_message(repo: &LockedRepo, series: &Series, moves: &[RefMove]) -> Result<String> {
    let onto = or_fake_root(repo, series.onto)?;
    let tip = moves.first().and_then(|own| own.after).unwrap_or(onto);
    Ok(match &series.branch {
        Some(branch) => format!("rebase (finish): {branch} onto {onto}"),
        None => format!("rebase (start): checkout {tip}"),
    })
}

/// The files with uncommitted changes, each as it is now.
fn changed_files(worktree: &Worktree) -> Result<BTreeSet<(RepoPath, Option<Stamp>)>> {
    let with_stamp = |path: RepoPath| {
        let stamp = worktree.stamp(&path);
        (path, stamp)
    };
    Ok(worktree
        .local_changes()?
        .paths()
        .into_iter()
        .map(with_stamp)
        .collect())
}

/// Says what a failure that could not be taken back has left.
pub fn half_landed(cause: Failure) -> Failure {
    let message = format!(
        "The run is not complete: its branch or its files may have moved, and uncommitted work \
         may still be set aside. Nothing is lost. Remove the cause, and `finish` tidies up. {}",
        cause.message
    );
    Failure {
        message,
        next: vec![Call::new(VerbName::Finish).into()],
        ..cause
    }
}
