//! What is explained and still worth a word: lines that a resolution discards, and edits that reach
//! beyond their commit.

use std::collections::BTreeSet;

use super::Fate;
use super::account::Account;
use super::edits::Edits;
use super::explained::edits_between;
use super::pairing::Group;
use crate::conflict::{Judgement, Loss, Stray};
use crate::model::{DiscardedChange, Id, Reason, RepoPath, Result, Side, Warning, list};
use crate::text::{self, LineSet};

/// Returns the conflicts of `commit`, in words.
pub fn note_conflicts<'a>(
    account: &mut Account,
    commit: Id,
    judged: impl Iterator<Item = &'a Judgement>,
) -> Result<Vec<String>> {
    let (mut paths, mut losses) = (BTreeSet::new(), Vec::new());
    for settlement in judged.flat_map(|judgement| &judgement.settlements) {
        account.explained.add_settlement(commit, settlement);
        paths.insert(&settlement.path);
        // Whatever the sides had in such a file, its command has the last word.
        if account
            .audit
            .run
            .facts()
            .has_accepted(commit, &settlement.path, Reason::Generated)
        {
            continue;
        }
        for warning in &settlement.warnings {
            // Long lists are cut, so two warnings with different data can read the same.
            if account
                .warnings
                .iter()
                .all(|earlier| earlier.to_string() != warning.to_string())
            {
                account.warnings.push(warning.clone());
            }
        }
        if !settlement.discarded.is_empty() {
            account.discarded.insert(settlement.path.clone());
        }
        losses.extend(settlement.discarded.iter().map(
            |Loss {
                 side,
                 lines,
                 undeleted,
             }| DiscardedChange {
                path: settlement.path.clone(),
                side: *side,
                size: Loss::in_words(lines.len(), undeleted.len()),
            },
        ));
    }
    if !losses.is_empty() {
        account.warn(Warning::ResolutionDiscarded {
            commit: account.repo.store.commit(commit)?.to_ref(),
            losses,
        });
    }
    Ok(Vec::from_iter(
        (!paths.is_empty()).then(|| format!("conflict resolved in {}", list(paths))),
    ))
}

pub fn warn_of_edits(account: &mut Account, group: &Group, edits: &Edits) -> Result<()> {
    let (repo, series) = (account.repo, account.audit.series);
    let old = repo.store.commit(group.head.id)?;
    let mut own = BTreeSet::new();
    for member in group.members() {
        own.extend(
            repo.store
                .changes_of(member)?
                .into_iter()
                .map(|change| change.path),
        );
    }
    let new_paths: Vec<RepoPath> = edits
        .paths()
        .into_iter()
        .filter(|path| !own.contains(path))
        .collect();
    if !new_paths.is_empty() {
        account.warn(Warning::NewPaths {
            commit: old.to_ref(),
            paths: new_paths,
        });
    }
    let entries = |commit: Option<Id>| {
        edits
            .paths()
            .into_iter()
            .map(move |path| {
                Ok((
                    path.clone(),
                    repo.store.file_at(repo.store.tree_of(commit)?, &path)?,
                ))
            })
            .collect::<Result<Vec<_>>>()
    };
    let only = |commit| {
        repo.store
            .edit_tree(repo.store.empty_tree(), &entries(commit)?)
    };
    let upstream = edits_between(repo, only(series.old_base)?, only(series.onto)?)?;
    let undone = edits.0.iter().filter(|(path, edit)| {
        let brought = upstream
            .0
            .iter()
            .filter(|(other, _)| other == path)
            .flat_map(|(_, upstream)| &upstream.added);
        edit.reverts == Some(Side::Branch)
            && brought.clone().next().is_none()
            && upstream.0.iter().any(|(other, _)| other == path)
            || brought
                .filter(|line| !line.trim_ascii().is_empty())
                .any(|line| edit.removed.contains(line))
    });
    let undone = Edits(undone.cloned().collect());
    if !undone.0.is_empty() {
        account.warn(Warning::UpstreamUndone {
            commit: old.to_ref(),
            excerpt: undone.excerpt(),
        });
    }
    Ok(())
}

/// The next commit often conflicts beside a dropped one's lines, and taking its side brings them
/// back.
pub fn warn_of_revived_lines(account: &mut Account) -> Result<()> {
    let (repo, series) = (account.repo, account.audit.series);
    if account.explained.regions.is_empty() {
        return Ok(());
    }
    let dropped: Vec<Id> = account
        .fates
        .iter()
        .filter(|fate| fate.fate == Fate::Dropped)
        .filter_map(|fate| fate.old)
        .collect();
    let lines_at = |commit: Option<Id>, path: &RepoPath| -> Result<LineSet> {
        let mut lines = LineSet::default();
        if let Some(entry) = repo
            .store
            .file_at(repo.store.tree_of(commit)?, path)?
            .filter(|entry| entry.mode.is_file())
        {
            lines.add(text::lines(&repo.store.blob(entry.id)?));
        }
        Ok(lines)
    };
    for id in dropped {
        let (commit, mut revived) = (repo.store.commit(id)?, Edits::default());
        let edits = if commit.is_merge() {
            Edits::default()
        } else {
            edits_between(repo, repo.store.tree_of(commit.parent())?, commit.tree)?
        };
        for (path, mut edit) in edits.0 {
            let Some(regions) = account.explained.regions.get(&path) else {
                continue;
            };
            let [before, base, tip] = [commit.parent(), series.onto, Some(account.audit.new_tip)]
                .map(|at| lines_at(at, &path));
            let (before, base, tip) = (before?, base?, tip?);
            edit.added.retain(|line| {
                let was_in_conflict = regions.iter().any(|(_, lines)| lines.contains(line));
                was_in_conflict
                    && tip.contains(line)
                    && !before.contains(line)
                    && !base.contains(line)
                    && !text::is_blank(line)
            });
            if !edit.added.is_empty() {
                revived.0.push((
                    path,
                    Stray {
                        removed: Vec::new(),
                        other: None,
                        ..edit
                    },
                ));
            }
        }
        if !revived.0.is_empty() {
            account.warn(Warning::DropUndone {
                commit: commit.to_ref(),
                excerpt: revived.excerpt(),
            });
        }
    }
    Ok(())
}
