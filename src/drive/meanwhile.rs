//! What another process does while we work.
//!
//! The refs that we move ourselves go by compare-and-swap. But `git commit`, `git merge` and `git
//! rebase --continue` act on whatever HEAD is when they start. So HEAD is looked at just before,
//! and its reflog just after: that tells whether somebody came in between, and how to put right
//! what git then did to their branch or their commit.

use crate::git::{Head, LockedRepo, RefUpdate, ReflogEntry, Refs, short_ref};
use crate::journal::backup;
use crate::model::{Id, Remarks, Result, Warning};

/// How many of HEAD's entries mark the place in its reflog. One alone could be repeated.
const MARK: usize = 5;
/// More than git writes to a branch's reflog in one process of ours.
const LONGEST_BATCH: usize = 50;

/// A place in HEAD's reflog.
struct Mark(Vec<ReflogEntry>);

impl Mark {
    fn now(refs: &Refs) -> Result<Self> {
        Ok(Self(
            refs.recent_head_log()?.into_iter().take(MARK).collect(),
        ))
    }

    /// Moves to the latest entry, and returns those that it passed, newest first.
    fn advance(&mut self, refs: &Refs) -> Result<Vec<ReflogEntry>> {
        let mut log = refs.recent_head_log()?;
        let is_mark = |&at: &usize| {
            if self.0.is_empty() {
                at == log.len()
            } else {
                log[at..].starts_with(&self.0)
            }
        };
        let passed = (0..=log.len()).find(is_mark).unwrap_or(0);
        self.0 = log.iter().take(MARK).cloned().collect();
        log.truncate(passed);
        Ok(log)
    }
}

/// Every process of ours that moves HEAD in a rebase or a sync signs its entries so.
fn is_ours(entry: &ReflogEntry) -> bool {
    entry.message.starts_with("rebase")
}

/// Watches one process of git's for a checkout that came just before it.
pub struct Watch {
    seen: Head,
    mark: Mark,
}

impl Watch {
    /// Refuses if HEAD is no longer what was `seen`.
    pub fn begin(refs: &Refs, seen: &Head) -> Result<Self> {
        let mark = Mark::now(refs)?;
        refs.require_head(seen)?;
        Ok(Self {
            seen: seen.clone(),
            mark,
        })
    }

    pub fn end(mut self, repo: &LockedRepo, remarks: &mut Remarks) -> Result<()> {
        let since = self.mark.advance(&repo.refs)?;
        let mut branches = Vec::new();
        if !since.iter().any(|entry| entry.is_of("(finish)")) {
            branches.extend(repo.refs.head()?.branch);
        }
        let checkouts = since.iter().filter_map(|entry| {
            entry
                .message
                .strip_prefix("checkout: ")?
                .rsplit_once(" to ")
        });
        branches.extend(checkouts.map(|(_, name)| format!("refs/heads/{name}")));
        for branch in branches
            .iter()
            .filter(|branch| self.seen.branch.as_ref() != Some(branch))
        {
            give_branch_back(repo, branch, &since, remarks)?;
        }
        Ok(())
    }
}

/// The commits that others make in the course of one call. On a detached HEAD no branch holds them.
pub struct Arrivals {
    mark: Mark,
    /// Where somebody else has left HEAD.
    latest: Option<Id>,
    /// Those from which we then moved it.
    passed: Vec<Id>,
}

impl Arrivals {
    pub fn from_now(refs: &Refs) -> Result<Self> {
        Ok(Self {
            mark: Mark::now(refs)?,
            latest: None,
            passed: Vec::new(),
        })
    }

    /// Only the end of the reflog is read, so a long call looks more than once.
    pub fn look(&mut self, refs: &Refs) -> Result<()> {
        for entry in self.mark.advance(refs)?.iter().rev() {
            if is_ours(entry) {
                self.passed.extend(self.latest.take());
            } else if !entry.is_of("checkout") && !entry.is_of("reset") {
                self.latest = Some(entry.id);
            }
        }
        Ok(())
    }

    /// What a command of the run's own commits is part of the run, and the verdict judges it.
    pub fn apart_from<T>(&mut self, refs: &Refs, command: impl FnOnce() -> Result<T>) -> Result<T> {
        self.look(refs)?;
        let result = command();
        self.mark = Mark::now(refs)?;
        result
    }

    /// Keeps each one that HEAD has moved on without, unless a ref has it.
    pub fn rescue(&mut self, repo: &LockedRepo, remarks: &mut Remarks) -> Result<()> {
        self.look(&repo.refs)?;
        for commit in std::mem::take(&mut self.passed).into_iter().rev() {
            let is_under_head = repo
                .refs
                .head()?
                .commit
                .map_or(Ok(false), |head| repo.store.is_ancestor(commit, head))?;
            if !is_under_head && !repo.refs.any_ref_contains(commit)? {
                remarks.alert(Warning::CommitRescued {
                    commit: repo.store.commit(commit)?.to_ref(),
                    kept: backup::rescue_tip(repo, commit)?,
                });
            }
        }
        Ok(())
    }
}

/// Takes back what git did to a branch that somebody had checked out under it.
fn give_branch_back(
    repo: &LockedRepo,
    branch: &str,
    since: &[ReflogEntry],
    remarks: &mut Remarks,
) -> Result<()> {
    let log = repo.refs.reflog(branch, LONGEST_BATCH)?;
    let strays = log
        .iter()
        .take_while(|entry| is_ours(entry) && since.contains(entry))
        .count();
    let (Some(now), Some(own), 1..) = (log.first(), log.get(strays), strays) else {
        return Ok(());
    };
    if repo.refs.head()?.branch.as_deref() == Some(branch)
        && repo.switch_files(now.id, own.id).is_err()
    {
        repo.move_head(Some(now.id), now.id, "rebase-safe: leaving the branch")?;
    }
    let update = RefUpdate {
        name: branch.into(),
        from: Some(now.id),
        to: Some(own.id),
    };
    repo.update_refs(&[update], "rebase-safe: putting the branch back")?;
    remarks.alert(Warning::BranchPutBack {
        branch: short_ref(branch).into(),
        tip: repo.store.commit(own.id)?.to_ref(),
    });
    Ok(())
}
