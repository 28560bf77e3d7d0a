//! The other worktrees whose branches a transaction moves.
//!
//! A branch that moved under a worktree would look there like a staged change that takes the
//! rewrite back, and the next commit would do just that. So their files follow.

use std::path::Path;

use crate::checkout::{PartialCheckout, Room, Touched};
use crate::git::{LockedRepo, RefUpdate, Repo, short_ref};
use crate::model::{Code, Failure, Id, Next, Remarks, Result, ShellStep, list};
use crate::sequencer::Situation;

pub struct Follower {
    repo: LockedRepo,
    from: Id,
    to: Id,
}

/// Opens the other worktree at `place`, which has `branch`. It refuses if that is not free to
/// follow.
pub fn open_worktree(repo: &Repo, branch: &str, place: &Path) -> Result<Repo> {
    let in_use = |why: &str| {
        let message = format!(
            "{} is checked out in {}, {why}.",
            short_ref(branch),
            place.display()
        );
        Failure::new(Code::BranchInUse, message)
            .fact("ref", branch)
            .fact("worktree", place.to_string_lossy())
            .next(Next::Shell(ShellStep::ListWorktrees))
    };
    let Some(other) = reach(repo, place)? else {
        return Err(in_use(
            "which is not there. If it is gone for good, run `git worktree prune`",
        ));
    };
    let situation = Situation::read(&other)?;
    if other.is_locked()
        || situation.operation.is_some()
        || situation.head.branch.as_deref() != Some(branch)
    {
        return Err(in_use("where something is in progress. End that first"));
    }
    Ok(other)
}

/// None if the worktree's folder is gone.
fn reach(repo: &Repo, place: &Path) -> Result<Option<Repo>> {
    // Where only the folder is left, git may find the repository around it.
    let is_it = |other: &Repo| {
        other.env.common_dir == repo.env.common_dir && other.env.git_dir != repo.env.git_dir
    };
    match Repo::open(Some(place)) {
        Err(failure) if failure.code == Code::NotARepository => Ok(None),
        opened => Ok(Some(opened?).filter(is_it)),
    }
}

/// Refuses if the checkout of `branch` in this worktree has uncommitted work in its way.
pub fn require_room(worktree: &Repo, branch: &str, touched: &Touched) -> Result<()> {
    if touched.written.is_empty() && touched.removed.is_empty() {
        return Ok(());
    }
    let (paths, place) = (Room::collisions(worktree, touched)?, &worktree.env.root);
    if paths.is_empty() {
        return Ok(());
    }
    let message = format!(
        "{} is checked out in {}, where moving it would overwrite uncommitted work: {}. Commit \
         that, or put it away, first.",
        short_ref(branch),
        place.display(),
        list(&paths)
    );
    let failure = Failure::new(Code::DirtyWorktree, message).fact("paths", paths);
    Err(failure.fact("worktree", place.to_string_lossy()))
}

impl Follower {
    /// Locks each other worktree that has one of these branches. It refuses unless all can follow.
    pub fn lock_all(repo: &Repo, updates: &[RefUpdate]) -> Result<Vec<Self>> {
        let mut followers = Vec::new();
        for (branch, place) in repo.refs.branches_elsewhere()? {
            let update = updates
                .iter()
                .find(|update| update.name == branch && update.from != update.to);
            let Some((from, to)) = update.and_then(|update| update.from.zip(update.to)) else {
                continue;
            };
            let other = open_worktree(repo, &branch, &place)?.lock()?;
            let touched = Touched::by_switch(&repo.store, Some(from), to)?;
            require_room(&other, &branch, &touched)?;
            followers.push(Self {
                repo: other,
                from,
                to,
            });
        }
        Ok(followers)
    }

    pub(super) fn switch_files(&self) -> Result<()> {
        self.repo.switch_files(self.from, self.to)
    }

    /// Takes back all that `switch_files` has done, however far that came.
    pub(super) fn return_files(&self) -> Result<()> {
        let tree = self.repo.store.tree_of(self.to)?;
        match self.repo.refs.head()?.commit {
            Some(head) if head != self.to => {
                PartialCheckout::towards(&self.repo, head, tree)?.clear_own(&self.repo, tree)
            }
            _ => Ok(()),
        }
    }

    pub fn run_post_checkout(&self) -> Result<()> {
        self.repo
            .run_hook(
                "post-checkout",
                &[&self.from.to_string(), &self.to.to_string(), "1"],
            )
            .map(drop)
    }

    /// Puts back the files of the other worktrees, after these updates were cut short.
    pub fn clear_cut_short(
        repo: &Repo,
        updates: &[RefUpdate],
        remarks: &mut Remarks,
    ) -> Result<()> {
        for (branch, place) in repo.refs.branches_elsewhere()? {
            let update = updates.iter().find(|update| update.name == branch);
            if let Some(&RefUpdate {
                from, to: Some(to), ..
            }) = update
                && repo.store.has_object(to)
                && repo.refs.lookup(&branch)? == from
                && let Some(other) = reach(repo, &place)?
                && other.refs.head()?.branch == Some(branch)
            {
                let other = other.lock()?;
                PartialCheckout::towards(&other, from, other.store.tree_of(to)?)?
                    .clear(&other, remarks)?;
            }
        }
        Ok(())
    }
}
