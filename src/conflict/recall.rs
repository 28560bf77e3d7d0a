//! Remembering how a conflict was answered, and knowing it again.
//!
//! A conflict is the same only if it has the same paths, and the same three versions byte for byte.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::guard::Guard;
use super::judge::judge;
use super::judgement::Attempt;
use super::kinds::{Conflict, Layout};
use super::markers::introduced_markers;
use super::set::ConflictSet;
use crate::git::{LockedRepo, ObjectKind, Repo, Sides, Store};
use crate::journal::memory;
use crate::journal::memory::{Besides, RememberedAnswer};
use crate::model::{Accepted, Allow, Change, Entry, Id, Reason, RepoPath, Result};

/// An answer that was given to this very conflict before.
pub(super) struct KnownAnswer {
    pub conflict: Conflict,
    pub answer: RememberedAnswer,
}

/// What a replay has reused at one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reuse {
    pub paths: Vec<RepoPath>,
    /// The edits outside the regions that were declared with the answers. They name no commit.
    pub declared: Vec<Accepted>,
}

impl Reuse {
    pub(super) fn add(&mut self, known: &KnownAnswer) {
        self.paths.push(known.conflict.path.clone());
        for record in &known.answer.declared {
            if !self.declared.contains(record) {
                self.declared.push(record.clone());
            }
        }
    }
}

impl Conflict {
    pub(super) fn key(&self, store: &Store) -> Result<Id> {
        let identity = (self.real_names(), self.entries.all());
        store.hash(
            ObjectKind::Blob,
            &serde_json::to_vec(&identity).unwrap_or_default(),
        )
    }

    /// Whether `path` lies in the folder that a file contests.
    fn contests(&self, path: &RepoPath) -> bool {
        matches!(self.layout, Layout::Folder { .. }) && path.is_within(&self.path)
    }
}

fn all_names(conflicts: &[Conflict]) -> HashSet<RepoPath> {
    conflicts
        .iter()
        .flat_map(Conflict::names)
        .cloned()
        .collect()
}

impl ConflictSet<'_> {
    /// Remembers what the tree `answer` makes of each conflict, but for those with a path in
    /// `left_out`. Of `accepted` it keeps what was declared, and no waiver.
    pub fn remember(
        &self,
        repo: &LockedRepo,
        answer: Id,
        left_out: &[RepoPath],
        accepted: &[Accepted],
    ) -> Result<()> {
        let (store, conflicts) = (&repo.store, self.decisions(repo)?);
        let (names, left_out) = (all_names(&conflicts), HashSet::<_>::from_iter(left_out));
        let mut others = store.diff_trees(self.merged.tree, answer)?;
        others.retain(|change| !names.contains(&change.path));
        // A change inside a contested folder is part of that answer alone.
        let (in_folders, others): (Vec<Change>, Vec<Change>) =
            others.into_iter().partition(|change| {
                conflicts
                    .iter()
                    .any(|conflict| conflict.contests(&change.path))
            });
        for conflict in &conflicts {
            let own = conflict.real_names();
            if own.iter().any(|name| left_out.contains(name)) {
                continue;
            }
            let in_its_folder = in_folders
                .iter()
                .filter(|change| conflict.contests(&change.path));
            let besides = others.iter().chain(in_its_folder).map(|change| Besides {
                path: change.path.clone(),
                merged: change.old,
                answered: change.new,
            });
            let mut remembered = RememberedAnswer {
                edits: store.entries_or_none(answer, &Vec::from_iter(own))?,
                besides: besides.collect(),
                declared: Vec::new(),
            };
            let declared = accepted.iter().filter(|record| {
                matches!(record.reason, Reason::Adapted | Reason::Generated)
                    && remembered
                        .all_edits()
                        .any(|(path, entry)| path == record.path && entry == record.entry)
            });
            remembered.declared = declared.map(|record| record.clone().at(None)).collect();
            let at_hand = Vec::from_iter(
                conflict
                    .entries
                    .all()
                    .into_iter()
                    .flatten()
                    .map(|entry| entry.id),
            );
            remembered.store(repo, conflict.key(store)?, &at_hand)?;
        }
        Ok(())
    }

    /// The answers that are known. One counts only if every edit that came with it still fits
    /// the tree `around`, since half an answer is none.
    pub(super) fn known(&self, repo: &Repo, around: Id) -> Result<Vec<KnownAnswer>> {
        let conflicts = self.decisions(repo)?;
        let (names, mut known) = (all_names(&conflicts), Vec::new());
        // Answers from different stops may disagree about a file that both edit.
        let mut edited: HashMap<RepoPath, Option<Entry>> = HashMap::new();
        for conflict in conflicts {
            let Some(answer) = RememberedAnswer::load(repo, conflict.key(&repo.store)?)? else {
                continue;
            };
            let mut fits = true;
            for edit in &answer.besides {
                let now = repo.store.file_at(around, &edit.path)?;
                fits &= !names.contains(&edit.path)
                    && [edit.merged, edit.answered].contains(&now)
                    && edited
                        .get(&edit.path)
                        .is_none_or(|&other| other == edit.answered);
            }
            if fits {
                edited.extend(answer.all_edits());
                known.push(KnownAnswer { conflict, answer });
            }
        }
        Ok(known)
    }

    pub fn has_known_answers(&self, repo: &Repo) -> Result<bool> {
        Ok(!self.known(repo, self.merged.tree)?.is_empty())
    }

    /// The merged tree with every conflict answered as before, if the guards of `proceed` would
    /// let that pass with no waiver.
    pub fn reuse(&self, repo: &Repo) -> Result<Option<(Id, Reuse)>> {
        if !memory::has_any(&repo.env) {
            return Ok(None);
        }
        let known = self.known(repo, self.merged.tree)?;
        let answered: usize = known.iter().map(|known| known.conflict.members.len()).sum();
        if known.is_empty() || answered < self.merged.conflicts.len() {
            return Ok(None);
        }
        let (mut edits, mut reuse) = (BTreeMap::new(), Reuse::default());
        for known in &known {
            edits.extend(known.conflict.cleared().chain(known.answer.all_edits()));
            reuse.add(known);
        }
        let tree = repo
            .store
            .edit_tree(self.merged.tree, &Vec::from_iter(edits))?;
        let attempt = Attempt {
            sides: self.sides,
            merged: self.merged,
            answer: tree,
        };
        let deviations = judge(repo, &[attempt])?
            .pop()
            .unwrap_or_default()
            .deviations;
        let guard = Guard {
            commit: None,
            operation: None,
            allow: &Allow::default(),
            earlier: reuse.declared.clone(),
            adapt: false,
        };
        let passes = guard.check(&deviations).is_ok() && self.marked_in(repo, tree)?.is_empty();
        Ok(passes.then_some((tree, reuse)))
    }

    /// The paths at which `answer` has conflict markers that no side had.
    pub fn marked_in(&self, repo: &Repo, answer: Id) -> Result<Vec<RepoPath>> {
        let Sides {
            base,
            branch,
            replaying,
        } = self.sides;
        let found = introduced_markers(repo, answer, &[branch, base, replaying])?;
        Ok(found.into_iter().map(|(path, _)| path).collect())
    }

    /// What the disposal of `commit` is remembered under, where it meets just these conflicts.
    pub(super) fn disposal_key(&self, repo: &Repo, commit: Id) -> Result<Id> {
        let conflicts = self.decisions(repo)?;
        let keys = conflicts.iter().map(|conflict| conflict.key(&repo.store));
        let identity = (commit, keys.collect::<Result<Vec<Id>>>()?);
        repo.store.hash(
            ObjectKind::Blob,
            &serde_json::to_vec(&identity).unwrap_or_default(),
        )
    }
}
