//! The refs that keep old commits and saved work alive through `git gc`. They are usable without
//! the journal:
//!
//! - `refs/rebase-safe/ID/before/heads/NAME` (or `…/before/HEAD`), where a ref stood when the run
//!   began;
//! - `refs/rebase-safe/ID/after/heads/NAME`, where the run left it;
//! - `refs/rebase-safe/ID/index/before` and `…/index/after`, commits of what the index held around
//!   a run that moved uncommitted work;
//! - `refs/rebase-safe/ID/derived/from`, the trees that `--resolve-once` works from;
//! - `refs/rebase-safe/ID/saved/KIND`, a stash-shaped commit of work that a verb was about to
//!   overwrite.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::event::Phase;
use super::folders::{is_open, new_id, run_dir, run_ids, time_of};
use super::lifecycle::forget_run;
use super::{Run, aside};
use crate::git::{
    Environment, LockedRepo, ObjectKind, Ref, RefUpdate, Repo, Store, short_ref, write_atomically,
};
use crate::model::{Id, RepoPath, Result};
use crate::rewrite::{RefMove, Restaging};

pub const NAMESPACE: &str = "refs/rebase-safe";

/// Where a run's starting point is kept.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Backup {
    pub id: String,
    #[serde(rename = "ref")]
    pub name: String,
}

/// A ref to a stash-shaped commit, whose tree holds the working files.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Saved {
    pub name: String,
    #[serde(skip)]
    #[schemars(skip)]
    pub id: String,
    #[serde(skip)]
    #[schemars(skip)]
    pub commit: Id,
}

fn ref_name(id: &str, moment: &str, name: &str) -> String {
    format!(
        "{NAMESPACE}/{id}/{moment}/{}",
        name.strip_prefix("refs/").unwrap_or(name)
    )
}

pub fn saved_ref(id: &str, kind: &str) -> String {
    ref_name(id, "saved", kind)
}

impl Run {
    pub fn backup(&self) -> Backup {
        Backup {
            id: self.id.clone(),
            name: ref_name(&self.id, "before", self.series().ref_name()),
        }
    }

    /// The updates that make the backup of where these refs end up.
    pub fn backups_of_ends(&self, moves: &[RefMove]) -> Vec<RefUpdate> {
        let backup = |moved: &RefMove| RefUpdate {
            name: ref_name(&self.id, "after", &moved.name),
            from: None,
            to: moved.after,
        };
        moves
            .iter()
            .filter(|moved| moved.after.is_some())
            .map(backup)
            .collect()
    }

    /// Writes a ref for each `before` and `after` that is known, and those for the autostash and
    /// the index.
    pub fn write_backup_refs(&self, repo: &LockedRepo) -> Result<()> {
        let moments = self.refs().iter().flat_map(|moved| {
            [("before", moved.before), ("after", moved.after)]
                .map(|(moment, id)| Some((ref_name(&self.id, moment, &moved.name), id?)))
        });
        let autostash = self
            .autostash()
            .map(|autostash| (saved_ref(&self.id, "autostash"), autostash.commit));
        let mut refs: Vec<_> = moments.chain([autostash]).flatten().collect();
        let keeper = self
            .facts()
            .derivation
            .as_ref()
            .map(|derivation| derivation.keeper);
        if let Some(commit) = keeper.or(self.facts().whole_branch) {
            repo.keep(commit, ObjectKind::Commit)?;
            refs.push((ref_name(&self.id, "derived", "from"), commit));
        }
        if let Some(restaging) = self.restaging() {
            for (name, tree) in [("before", restaging.before), ("after", restaging.after)] {
                refs.push((
                    ref_name(&self.id, "index", name),
                    repo.keep_as_commit(tree, "index\n")?,
                ));
            }
        }
        repo.set_refs(&refs).or_else(|failure| {
            // Only we write these refs, one process at a time, so a lock on one was left by a git
            // that was killed.
            let unlock = |(name, _): &&(String, Id)| {
                std::fs::remove_file(repo.env.common_dir.join(format!("{name}.lock"))).is_ok()
            };
            if refs.iter().filter(unlock).count() > 0 {
                repo.set_refs(&refs)
            } else {
                Err(failure)
            }
        })
    }
}

/// Saves HEAD, the index, the tracked files and the `untracked` ones that are named. `kind` is the
/// verb that asks.
pub fn save_work(repo: &LockedRepo, kind: &str, untracked: &[RepoPath]) -> Result<Saved> {
    let head = repo.refs.head()?;
    let rebasing = repo.env.sequencer_dir().branch();
    let branch = head.branch.or(rebasing).unwrap_or_else(|| "HEAD".into());
    let paths = [
        &repo.worktree.local_changes()?.unstaged[..],
        &repo.worktree.index_flags()?.paths(),
        untracked,
    ]
    .concat();
    let commit = repo.snapshot(
        head.commit,
        &paths,
        &format!("On {}: saved by {kind}\n", short_ref(&branch)),
    )?;
    let id = new_id(repo)?;
    let name = saved_ref(&id, kind);
    repo.set_refs(&[(name.clone(), commit)])?;
    Ok(Saved { name, id, commit })
}

/// Notes that the backup `id` is the only copy of work that was to stay, or to come back, and did
/// not.
pub fn mark_unreturned(repo: &LockedRepo, id: &str) -> Result<()> {
    write_atomically(&run_dir(&repo.env, id).join(UNRETURNED), b"", false)
}

const UNRETURNED: &str = "unreturned";

/// Like `save_tip`, for a commit that nobody meant to give up.
pub fn rescue_tip(repo: &LockedRepo, tip: Id) -> Result<String> {
    let id = new_id(repo)?;
    let name = saved_ref(&id, SAVED_TIP);
    mark_unreturned(repo, &id)?;
    repo.set_refs(&[(name.clone(), tip)]).map(|()| name)
}

/// The kind of a saved ref that is a plain commit, not shaped like a stash.
pub const SAVED_TIP: &str = "tip";

/// Keeps a commit that a ref is about to be moved away from, and returns the ref that holds it.
pub fn save_tip(repo: &LockedRepo, tip: Id) -> Result<String> {
    let name = saved_ref(&new_id(repo)?, SAVED_TIP);
    repo.set_refs(&[(name.clone(), tip)])?;
    Ok(name)
}

/// All that the refs hold under one id.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    pub id: String,
    pub time: Timestamp,
    pub moved: Vec<RefMove>,
    /// By kind.
    pub saved: Vec<(String, Id)>,
    /// Every ref, by its full name.
    pub refs: Vec<(String, Id)>,
}

impl Kept {
    /// What the run did to the index, as far as the refs tell.
    pub fn restaging(&self, store: &Store) -> Option<Restaging> {
        let tree = |name: &str| {
            let (_, commit) = self
                .refs
                .iter()
                .find(|(known, _)| *known == ref_name(&self.id, "index", name))?;
            store.tree_of(*commit).ok()
        };
        Some(Restaging {
            before: tree("before")?,
            after: tree("after")?,
            announced: Vec::new(),
        })
    }

    /// Whether its run has not been undone, as far as a journal tells.
    pub fn stands(&self, env: &Environment) -> bool {
        super::load(env, &self.id)
            .ok()
            .flatten()
            .is_none_or(|run| run.phase() != Phase::Undone)
    }

    /// Whether it holds work that never came back cleanly, so that deleting it would lose that.
    pub fn holds_unreturned_work(&self, env: &Environment) -> bool {
        let is_back = || {
            let stash = super::load(env, &self.id)
                .ok()
                .flatten()
                .and_then(|run| run.autostash());
            stash.is_some_and(|stash| stash.returned && !stash.conflicted)
        };
        let is_marked = !self.saved.is_empty() && run_dir(env, &self.id).join(UNRETURNED).exists();
        is_marked
            || self.saved.iter().any(|(kind, _)| kind == "autostash") && !is_back()
            || !aside::kept_files(env, &self.id).is_empty()
    }
}

/// Oldest first.
pub fn list(repo: &Repo) -> Result<Vec<Kept>> {
    Ok(group_by_id(&repo.env, &repo.refs.refs(&[NAMESPACE])?))
}

/// `refs` are those in `NAMESPACE`.
pub fn group_by_id(env: &Environment, refs: &[Ref]) -> Vec<Kept> {
    let mut all: BTreeMap<String, Kept> = BTreeMap::new();
    for found in refs {
        let [id, moment, name] = found.name[NAMESPACE.len()..]
            .trim_start_matches('/')
            .splitn(3, '/')
            .collect::<Vec<_>>()[..]
        else {
            continue;
        };
        let Some(time) = time_of(id) else { continue };
        let kept = all.entry(id.into()).or_insert_with(|| Kept {
            id: id.into(),
            time,
            ..Kept::default()
        });
        kept.refs.push((found.name.clone(), found.id));
        if matches!(moment, "index" | "derived") {
            continue;
        }
        if moment == "saved" {
            kept.saved.push((name.into(), found.id));
            continue;
        }
        let name = if name == "HEAD" {
            name.into()
        } else {
            format!("refs/{name}")
        };
        let known = kept
            .moved
            .iter()
            .position(|moved| moved.name == name)
            .unwrap_or(kept.moved.len());
        if known == kept.moved.len() {
            kept.moved.push(RefMove {
                name,
                before: None,
                after: None,
            });
        }
        let moved = &mut kept.moved[known];
        *(if moment == "after" {
            &mut moved.after
        } else {
            &mut moved.before
        }) = Some(found.id);
    }
    // Files can be set aside outside any run, as by the abort of a rebase that was begun by hand.
    for id in run_ids(env)
        .into_iter()
        .filter(|id| !is_open(env, id) && !aside::kept_files(env, id).is_empty())
    {
        let time = time_of(&id).unwrap_or_default();
        all.entry(id.clone()).or_insert(Kept {
            id,
            time,
            ..Kept::default()
        });
    }
    all.into_values().collect()
}

/// Where a branch stood before its latest runs, those that were aborted or undone aside.
pub fn former_tips(env: &Environment, backups: &[Ref], branch: &str) -> Vec<Id> {
    const LATEST: usize = 10;
    let mut tips = Vec::new();
    for kept in group_by_id(env, backups).iter().rev() {
        let moved = kept.moved.iter().find(|moved| {
            moved.name == branch && moved.after.is_some() && moved.after != moved.before
        });

        if let Some(moved) = moved
            && tips.len() < LATEST
            && kept.stands(env)
        {
            tips.extend(moved.before);
        }
    }
    tips
}

/// Deletes the backups that are due. Returns those, and then the ones that are due and have to
/// stay, since they hold work that is nowhere else.
pub fn prune(repo: &LockedRepo, is_due: impl Fn(&Kept) -> bool) -> Result<(Vec<Kept>, Vec<Kept>)> {
    let mut due = list(repo)?;
    // An open run still needs its backup.
    due.retain(|kept| is_due(kept) && !is_open(&repo.env, &kept.id));
    let (needed, doomed): (Vec<Kept>, Vec<Kept>) = due
        .into_iter()
        .partition(|kept| kept.holds_unreturned_work(&repo.env));
    delete(repo, &doomed)?;
    Ok((doomed, needed))
}

/// Deletes the refs and the journal of each.
fn delete(repo: &LockedRepo, doomed: &[Kept]) -> Result<()> {
    let refs = doomed.iter().flat_map(|kept| &kept.refs);
    let updates: Vec<_> = refs
        .map(|(name, id)| RefUpdate {
            name: name.clone(),
            from: Some(*id),
            to: None,
        })
        .collect();
    repo.update_refs(&updates, "rebase-safe: prune")?;
    doomed
        .iter()
        .try_for_each(|kept| forget_run(repo, &kept.id))
}

/// Deletes the refs and the journal under one id.
pub fn forget_with_backup(repo: &LockedRepo, id: &str) -> Result<()> {
    let mut own = list(repo)?;
    own.retain(|kept| kept.id == id);
    delete(repo, &own)?;
    forget_run(repo, id)
}
