//! What each step will meet, by trees alone.

use std::collections::HashMap;
use std::rc::Rc;

use crate::git::{Merged, Repo};
use crate::model::{Id, Ident, RepoPath, Result};
use crate::todo::{NEW_ROOT, Step};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Clean,
    /// The commit has changes, and they are all there already.
    Empty,
    Conflict(Vec<RepoPath>),
}

pub struct Foreseen {
    /// The step's place in the list.
    pub index: usize,
    pub commit: Id,
    pub outcome: Outcome,
    pub tree_before: Id,
    pub tree_after: Id,
}

/// Past a conflict it goes on with the markers in place, so a later commit conflicts if it touches the same lines.
pub fn forecast(repo: &Repo, onto: Option<Id>, steps: &[Step]) -> Result<Vec<Foreseen>> {
    // Only a merge needs to know the history above the trees.
    let keeps_history = steps.iter().any(|step| matches!(step, Step::Merge(_)));
    let nobody = Ident::parse("forecast <forecast> 1 +0000");
    let (mut head, mut tree) = (onto, repo.store.tree_of(onto)?);
    let mut labels: HashMap<&str, (Option<Id>, Id)> = HashMap::new();
    let mut foreseen = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let place = |name: &str| match labels.get(name) {
            Some(&place) => Ok(place),
            None if name == NEW_ROOT => Ok((None, repo.store.empty_tree())),
            None => repo
                .refs
                .label_or_revision(name)
                .and_then(|commit| Ok((commit, repo.store.tree_of(commit)?))),
        };
        let (commit, merged, others): (Id, Rc<Merged>, Vec<Id>) = match step {
            Step::Label(name) => {
                labels.insert(name, (head, tree));
                continue;
            }
            Step::Reset(name) => {
                (head, tree) = place(name)?;
                continue;
            }
            Step::Merge(merge) => {
                let others: Vec<Id> = merge
                    .parents
                    .iter()
                    .filter_map(|name| place(name).map(|(id, _)| id).transpose())
                    .collect::<Result<_>>()?;
                let (Some(head), Some(&other)) = (head, others.first()) else {
                    continue;
                };
                (
                    merge.original.unwrap_or(other),
                    Rc::new(repo.store.merge_commits(head, other)?),
                    others,
                )
            }
            _ => match step.replays() {
                Some(commit) => (
                    commit,
                    repo.store.merge(repo.store.replay_sides(commit, tree)?)?,
                    Vec::new(),
                ),
                None => continue,
            },
        };
        let original = repo.store.commit(commit)?;
        let parents = [head.as_slice(), &others].concat();
        let is_unchanged = keeps_history && original.parents == parents && !step.folds();
        let outcome = match () {
            () if is_unchanged => Outcome::Clean,
            () if !merged.clean => Outcome::Conflict(
                merged
                    .conflicts
                    .iter()
                    .map(|conflict| conflict.path.without_label())
                    .collect(),
            ),
            () if others.is_empty()
                && !step.folds()
                && merged.tree == tree
                && original.tree != repo.store.tree_of(original.parent())? =>
            {
                Outcome::Empty
            }
            () => Outcome::Clean,
        };
        let tree_after = if is_unchanged {
            original.tree
        } else {
            merged.tree
        };
        foreseen.push(Foreseen {
            index,
            commit,
            outcome,
            tree_before: tree,
            tree_after,
        });
        tree = tree_after;
        if keeps_history {
            head = Some(if is_unchanged {
                commit
            } else {
                repo.store
                    .write_commit(tree, &parents, &nobody, &original.committer, "\n")?
            });
        }
    }
    Ok(foreseen)
}
