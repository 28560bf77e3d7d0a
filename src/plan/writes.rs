//! Which paths a run changes, and what it would overwrite there.

use std::collections::HashSet;

use crate::checkout::{Room, Touched};
use crate::git::{LocalChanges, Repo};
use crate::model::{Id, RepoPath, Result};
use crate::replay::ReplayedStep;
use crate::rewrite::Series;
use crate::todo::Step;

/// Every path that checking out `onto` and replaying `steps` may change.
pub fn touched_paths(
    repo: &Repo,
    head: Id,
    onto: Option<Id>,
    steps: &[Step],
    forecast: &[ReplayedStep],
) -> Result<Touched> {
    let mut trees = vec![(repo.store.tree_of(head)?, repo.store.tree_of(onto)?)];
    for commit in steps.iter().filter_map(Step::replays) {
        let sides = repo.store.replay_sides(commit, repo.store.empty_tree())?;
        trees.push((sides.base, sides.replaying));
    }
    let labels: HashSet<&String> = steps
        .iter()
        .filter_map(|step| match step {
            Step::Label(name) => Some(name),
            _ => None,
        })
        .collect();
    // A `merge` or a `reset` can name any revision, or a label that an earlier step has set.
    let named = steps.iter().flat_map(|step| match step {
        Step::Merge(merge) => &merge.parents[..],
        Step::Reset(name) => std::slice::from_ref(name),
        _ => &[],
    });
    for name in named.filter(|&name| !labels.contains(name)) {
        if let Some(commit) = repo.refs.label_or_revision(name)? {
            trees.push((repo.store.tree_of(head)?, repo.store.tree_of(commit)?));
        }
    }
    // A folder that the base renamed takes new files to other paths than their commits name.
    trees.extend(
        forecast
            .iter()
            .map(|step| (step.tree_before, step.tree_after)),
    );
    let mut touched = Touched::default();
    for (old, new) in trees {
        touched.add(repo.store.diff_trees(old, new)?);
    }
    Ok(touched)
}

/// What the working tree holds that a run must not lose.
#[derive(Clone, Debug, Default)]
pub struct Uncommitted {
    /// The changes that only an autostash gets out of the way.
    pub dirty: Vec<RepoPath>,
    /// Those of them that an index flag hides from `git status`.
    pub hidden: Vec<RepoPath>,
    /// What `git status` showed.
    pub local: LocalChanges,
    pub stay_local: Vec<RepoPath>,
    pub room: Room,
}

impl Uncommitted {
    pub fn find(
        repo: &Repo,
        local: LocalChanges,
        series: &Series,
        forecast: &[ReplayedStep],
        stay_local: &[RepoPath],
    ) -> Result<Self> {
        let head = repo.store.tree_of(series.old_tip)?;
        let mut dirty = local.paths();
        let mut touched =
            touched_paths(repo, series.old_tip, series.onto, &series.steps, forecast)?;
        // An autostash puts these back as HEAD has them.
        touched.written.extend(
            repo.store
                .entries_at(head, &dirty)?
                .into_iter()
                .map(|(path, _)| path),
        );
        touched.removed.extend(dirty.iter().cloned());
        let staged = if local.staged.is_empty() {
            head
        } else {
            repo.worktree.staged_tree(Some(series.old_tip))?
        };
        let mut room = Room::find(repo, staged, &local, &touched)?;

        // A hidden edit of a file that ends up as it was is only set aside. Any other has to be
        // merged.
        let end = forecast.last().map_or_else(
            || repo.store.tree_of(series.onto),
            |last| Ok(last.tree_after),
        )?;
        let mut hidden = Vec::new();
        for path in &room.hidden {
            if dirty.contains(path)
                || repo.store.file_at(end, path)? != repo.store.file_at(head, path)?
            {
                hidden.push(path.clone());
            }
        }
        room.leave(&hidden);
        dirty.extend(hidden.iter().cloned());
        room.keep_on_disk(repo.store.entries_at(head, stay_local)?);
        dirty.retain(|path| !stay_local.contains(path));
        dirty.sort();
        dirty.dedup();
        Ok(Self {
            dirty,
            hidden,
            local,
            stay_local: stay_local.to_vec(),
            room,
        })
    }
}
