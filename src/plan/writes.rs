//! Which paths a run writes, and what it would overwrite there.

use std::collections::BTreeSet;

use crate::{
    git::Repo,
    journal::{Run, aside},
    model::{Id, Mode, RepoPath, Result},
    replay::Foreseen,
    todo::Step,
};

/// Every path at which checking out `onto` and replaying `steps` may write a file.
pub fn written_paths(
    repo: &Repo,
    head: Id,
    onto: Option<Id>,
    steps: &[Step],
    forecast: &[Foreseen],
) -> Result<BTreeSet<RepoPath>> {
    let mut trees = vec![(repo.tree_of(head)?, repo.tree_of(onto)?)];
    for commit in steps.iter().filter_map(Step::replays) {
        let sides = repo.replay_sides(commit, repo.empty_tree())?;
        trees.push((sides.base, sides.replaying));
    }
    // A `merge` or a `reset` can name any revision, not only a label.
    let named = steps.iter().flat_map(|step| match step {
        Step::Merge(merge) => &merge.parents[..],
        Step::Reset(name) => std::slice::from_ref(name),
        _ => &[],
    });
    let named: Vec<&str> =
        named.filter(|&name| !steps.contains(&Step::Label(name.clone()))).map(|name| &**name).collect();
    if !named.is_empty() {
        for commit in repo.lookup_all(&named)?.into_iter().flatten() {
            trees.push((repo.tree_of(head)?, repo.tree_of(commit)?));
        }
    }
    // A folder that the base renamed takes new files to other paths than their commits name.
    trees.extend(forecast.iter().map(|step| (step.tree_before, step.tree_after)));
    let mut paths = BTreeSet::new();
    for (old, new) in trees {
        paths.extend(aside::written_by(repo.diff_trees(old, new)?));
    }
    Ok(paths)
}

/// The untracked and ignored files that a run would overwrite, also by putting the `dirty` paths back as HEAD has them.
pub fn collisions(repo: &Repo, run: &Run, forecast: &[Foreseen], dirty: &[RepoPath]) -> Result<Vec<RepoPath>> {
    let mut written = written_paths(repo, run.old_tip, run.onto, &run.steps, forecast)?;
    let head = repo.tree_of(run.old_tip)?;
    for path in dirty {
        written.extend(repo.file_at(head, path)?.filter(|entry| entry.mode != Mode::Submodule).map(|_| path.clone()));
    }
    let staged = if dirty.is_empty() { head } else { repo.staged_tree(Some(run.old_tip))? };
    aside::in_the_way_given(repo, staged, written)
}
