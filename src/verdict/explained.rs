//! The changes that something explains, gathered commit by commit for the check of the whole
//! branch.

use std::collections::{BTreeSet, HashMap};

use super::edits::Edits;
use crate::conflict::{Deviation, Settlement, Stray};
use crate::git::Repo;
use crate::model::{Entry, Id, Mode, RepoPath, Result};
use crate::text::{self, LineSet};

#[derive(Default)]
pub struct ExplainedLines {
    pub added: LineSet,
    pub removed: LineSet,
    /// Something without lines changed too.
    pub other: bool,
}

#[derive(Default)]
pub struct Explained {
    pub edits: HashMap<RepoPath, ExplainedLines>,
    /// The same changes as pairs of trees, from and to, which git can follow through renames.
    pub steps: Vec<(Id, Id)>,
    /// The lines in conflict regions and in their answers: a set for each commit that conflicted
    /// there, oldest first.
    pub regions: HashMap<RepoPath, Vec<(Id, LineSet)>>,
    pub conflicted: BTreeSet<RepoPath>,
    /// Lines by which a commit departs from a merge whose answer nobody recorded. They explain
    /// nothing, but name a suspect.
    unjudged: HashMap<RepoPath, Vec<(Id, LineSet)>>,
}

impl Explained {
    pub fn add_edits(&mut self, edits: &Edits) {
        for (path, edit) in &edits.0 {
            let lines = self.edits.entry(path.clone()).or_default();
            lines.added.add(&edit.added);
            lines.removed.add(&edit.removed);
            lines.other |= edit.other.is_some();
        }
    }

    pub fn add_unjudged(&mut self, commit: Id, deviation: &Deviation) {
        let mut lines = LineSet::default();
        lines.add(
            deviation
                .edits
                .iter()
                .flat_map(|edit| edit.added.iter().chain(&edit.removed)),
        );
        self.unjudged
            .entry(deviation.path.clone())
            .or_default()
            .push((commit, lines));
    }

    /// The last commit at whose conflicts one of these lines was answered.
    pub fn last_conflict_over(&self, edits: &Edits) -> Option<Id> {
        edits.0.iter().find_map(|(path, edit)| {
            let holds = |lines: &LineSet| {
                edit.added
                    .iter()
                    .chain(&edit.removed)
                    .any(|line| lines.contains(line))
            };
            let answers = [&self.unjudged, &self.regions]
                .into_iter()
                .filter_map(|known| known.get(path));
            answers
                .flatten()
                .rfind(|(_, lines)| holds(lines))
                .map(|&(commit, _)| commit)
        })
    }

    /// A commit that was added.
    pub fn add_commit(&mut self, repo: &Repo, commit: Id) -> Result<Edits> {
        let sides = repo.store.replay_sides(commit, repo.store.empty_tree())?;
        let edits = edits_between(repo, sides.base, sides.replaying)?;
        self.add_edits(&edits);
        self.steps.push((sides.base, sides.replaying));
        Ok(edits)
    }

    /// A commit that is gone. These are undone first, the latest first.
    pub fn remove_commit(&mut self, repo: &Repo, commit: Id) -> Result<Edits> {
        let sides = repo.store.replay_sides(commit, repo.store.empty_tree())?;
        let edits = edits_between(repo, sides.replaying, sides.base)?;
        self.add_edits(&edits);
        self.steps.insert(0, (sides.replaying, sides.base));
        Ok(edits)
    }

    pub fn add_settlement(&mut self, commit: Id, settlement: &Settlement) {
        self.regions
            .entry(settlement.path.clone())
            .or_default()
            .push((commit, settlement.lines.clone()));
        self.conflicted.insert(settlement.path.clone());
    }
}

/// One edit for each file that differs between two trees.
pub fn edits_between(repo: &Repo, from: Id, to: Id) -> Result<Edits> {
    let text_of = |entry: Option<Entry>| -> Result<Option<Vec<u8>>> {
        match entry {
            None => Ok(Some(Vec::new())),
            Some(entry)
                if entry.mode == Mode::Submodule
                    || repo.store.size(entry.id)? > text::LARGEST_TEXT =>
            {
                Ok(None)
            }
            Some(entry) => {
                Ok(Some(repo.store.blob(entry.id)?).filter(|content| !text::is_binary(content)))
            }
        }
    };
    let mut edits = Vec::new();
    let changes = repo.store.diff_trees(from, to)?;
    repo.worktree
        .learn_filters(changes.iter().map(|change| &change.path))?;
    for change in changes {
        let seen = |entry: Option<Entry>| {
            text_of(
                entry
                    .map(|entry| repo.worktree.as_seen(&change.path, entry))
                    .transpose()?,
            )
        };
        let texts = seen(change.old)?.zip(seen(change.new)?);
        let other = match (change.old, change.new) {
            (None, _) => Some("added".to_owned()),
            (_, None) => Some("deleted".to_owned()),
            (Some(old), Some(new)) if old.mode != new.mode => {
                Some(format!("mode {} to {}", old.mode.octal(), new.mode.octal()))
            }
            (Some(_), Some(new)) => texts.is_none().then(|| format!("now {}", new.id.short())),
        };
        let (removed, added) = texts
            .map(|(old, new)| text::changed_lines(&old, &new))
            .unwrap_or_default();
        edits.push((
            change.path,
            Stray {
                reverts: None,
                removed,
                added,
                other,
            },
        ));
    }
    Ok(Edits(edits))
}
