//! What another process does while we work.
//!
//! The refs that we move ourselves go by compare-and-swap. But `git commit`, `git merge` and `git rebase --continue` act
//! on whatever HEAD is when they start. So HEAD is looked at just before, and its reflog just after: that tells whether
//! somebody came in between, and how to put right what git then did to their branch or their commit.

use super::Driven;
use crate::{
    git::{Head, RefUpdate, ReflogEntry, Repo, short_ref},
    journal::backup,
    model::Result,
};

/// How many of HEAD's entries mark the place in its reflog. One alone could be repeated.
const MARK: usize = 5;
/// More than git writes to a branch's reflog in one process of ours.
const LONGEST_BATCH: usize = 50;

pub struct Watch {
    seen: Head,
    mark: Vec<ReflogEntry>,
}

/// Every process of ours that moves HEAD signs its entries so.
fn is_ours(entry: &ReflogEntry) -> bool {
    entry.message.starts_with("rebase")
}

impl Watch {
    /// Refuses if HEAD is no longer what was `seen`.
    pub fn begin(repo: &Repo, seen: &Head) -> Result<Self> {
        let mut mark = repo.recent_head_log()?;
        mark.truncate(MARK);
        repo.require_head(seen)?;
        Ok(Self { seen: seen.clone(), mark })
    }

    pub fn end(self, repo: &Repo, driven: &mut Driven) -> Result<()> {
        let log = repo.recent_head_log()?;
        let is_mark =
            |&at: &usize| if self.mark.is_empty() { at == log.len() } else { log[at..].starts_with(&self.mark) };
        let since = &log[..(0..=log.len()).find(is_mark).unwrap_or(0)];
        let mut branches =
            Vec::from_iter(repo.head()?.branch.filter(|_| !since.iter().any(|entry| entry.is_of("(finish)"))));
        let checkouts = since.iter().filter_map(|entry| entry.message.strip_prefix("checkout: ")?.rsplit_once(" to "));
        branches.extend(checkouts.map(|(_, name)| format!("refs/heads/{name}")));
        for branch in branches.iter().filter(|branch| self.seen.branch.as_ref() != Some(branch)) {
            give_branch_back(repo, branch, since, driven)?;
        }
        let is_commit = |entry: &&ReflogEntry| !is_ours(entry) && !entry.is_of("checkout") && !entry.is_of("reset");
        for entry in since.iter().filter(is_commit) {
            if !repo.head()?.commit.map_or(Ok(false), |head| repo.is_ancestor(entry.id, head))? {
                let message = format!(
                    "Another process or a hook made {} meanwhile, and HEAD has moved on without it. It is kept in {}.",
                    repo.commit(entry.id)?,
                    backup::rescue_tip(repo, entry.id)?
                );
                driven.alert("work_saved", message);
            }
        }
        Ok(())
    }
}

/// Takes back what git did to a branch that somebody had checked out under it.
fn give_branch_back(repo: &Repo, branch: &str, since: &[ReflogEntry], driven: &mut Driven) -> Result<()> {
    let log = repo.reflog(branch, LONGEST_BATCH)?;
    let strays = log.iter().take_while(|entry| is_ours(entry) && since.contains(entry)).count();
    let (Some(now), Some(own), 1..) = (log.first(), log.get(strays), strays) else { return Ok(()) };
    if repo.head()?.branch.as_deref() == Some(branch) && repo.switch_files(now.id, own.id).is_err() {
        repo.move_head(Some(now.id), now.id, "rebase-safe: leaving the branch")?;
    }
    let update = RefUpdate { name: branch.into(), from: Some(now.id), to: Some(own.id) };
    repo.update_refs(&[update], "rebase-safe: putting the branch back")?;
    let message = format!(
        "{} was checked out just as git went on, and git moved it. It is back at {}.",
        short_ref(branch),
        repo.commit(own.id)?
    );
    driven.alert("head_moved", message);
    Ok(())
}
