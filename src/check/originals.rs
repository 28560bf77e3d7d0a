//! What each commit was before the rewrite, as the verdict pairs them.

use std::collections::{HashMap, HashSet};

use super::range::CheckRange;
use crate::drive::Rewritten;
use crate::git::{Repo, Store};
use crate::model::{Id, Result};
use crate::verdict::Fate;

/// For each commit of the range, the commits to compare it with.
#[derive(Default)]
pub struct Originals(HashMap<Id, Vec<Id>>);

impl Originals {
    pub fn find(repo: &Repo, range: &CheckRange, rewritten: &Rewritten) -> Result<Self> {
        let mut originals = Self::default();
        // A commit that the rewrite left alone is its own original.
        let excluded = Vec::from_iter(range.base.into_iter().chain([rewritten.old_tip]));
        let new: HashSet<Id> = repo
            .store
            .range(range.tip, &excluded)?
            .into_iter()
            .collect();
        let untouched = range.commits.iter().filter(|commit| !new.contains(commit));
        originals
            .0
            .extend(untouched.map(|&commit| (commit, vec![commit])));
        let mut is_whole = originals.add(repo, rewritten)?;
        // The branch was amended since, so the journal does not know the commits that it has now.
        if !repo.store.is_ancestor(rewritten.new_tip, range.tip)? {
            let old_base = rewritten.run.series().old_base;
            let whole =
                Rewritten::between(repo, rewritten.old_tip, range.tip, range.base, old_base)?;
            is_whole &= originals.add(repo, &whole)?;
        }
        // The last commit also stands for the branch. If that passed, a fix which was dropped or
        // moved down must not make its failure look like an old one.
        let last = range
            .commits
            .iter()
            .rfind(|&&commit| !originals.of(commit).is_empty());
        if let (Some(&last), true) = (last, is_whole) {
            originals.0.entry(last).or_default().push(rewritten.old_tip);
        }
        Ok(originals)
    }

    /// None for a commit that was added, and several for one that others were folded into.
    pub(super) fn of(&self, commit: Id) -> &[Id] {
        self.0.get(&commit).map_or(&[], Vec::as_slice)
    }

    /// Returns whether the rewrite has dealt with all of its originals.
    fn add(&mut self, repo: &Repo, rewritten: &Rewritten) -> Result<bool> {
        let (verdict, _) = rewritten.audit(&rewritten.run).judge(repo)?;
        let is_whole = !verdict
            .commits
            .iter()
            .any(|commit| matches!(commit.fate, Fate::Pending | Fate::Lost));
        let mut sources: HashMap<Id, Vec<Id>> = HashMap::new();
        for fate in verdict.commits {
            for new in fate.new {
                sources.entry(new).or_default().extend(fate.old);
            }
        }
        for (new, olds) in sources {
            if self.of(new).is_empty() {
                self.0.insert(new, last_of_each_stretch(&repo.store, olds)?);
            }
        }
        Ok(is_whole)
    }
}

/// Of commits that followed one another and are now one, only the last had all of their changes.
fn last_of_each_stretch(store: &Store, mut folded: Vec<Id>) -> Result<Vec<Id>> {
    let mut parents = HashSet::new();
    for &commit in &folded {
        parents.extend(store.commit(commit)?.parent());
    }
    folded.retain(|commit| !parents.contains(commit));
    Ok(folded)
}
