//! The verdict on a direct rewrite.
//!
//! Its journal says which commit each original became, so nothing has to be paired. Each of those
//! is held to what was asked: its parents, its author, its message and its lines.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::identity::dropped_from_message;
use super::report::{CommitFate, Fate, Finding, MovedHunk, Verdict};
use super::subject::SeriesAudit;
use super::transfers::Ledger;
use crate::conflict::introduced_markers;
use crate::git::{Repo, Sides, short_ref};
use crate::journal::Run;
use crate::model::{Code, Commit, Id, RepoPath, Result, Waiver, Warning, count, list};
use crate::rewrite::{DirectEdit, Station};
use crate::text::Moment;

struct DirectAudit<'a> {
    repo: &'a Repo,
    run: &'a Run,
    edit: &'a DirectEdit,
    made: &'a BTreeMap<Id, Id>,
    /// The moment of each original and stand-in of the timeline.
    moments: HashMap<Id, Moment>,
    verdict: &'a mut Verdict,
    warnings: Vec<Warning>,
}

/// Adds the fates and the findings to `verdict`, and returns the warnings.
pub fn judge(
    repo: &Repo,
    audit: &SeriesAudit,
    edit: &DirectEdit,
    verdict: &mut Verdict,
) -> Result<Vec<Warning>> {
    let (run, series) = (audit.run, audit.series);
    let moments = edit
        .timeline
        .iter()
        .zip(0..)
        .filter_map(|(station, moment)| Some((station.commit()?, moment)))
        .collect();
    let mut judge = DirectAudit {
        repo,
        run,
        edit,
        made: &run.facts().made,
        moments,
        verdict,
        warnings: Vec::new(),
    };
    for &original in &series.originals {
        judge.check_original(&*repo.store.commit(original)?)?;
    }
    let mut tip = judge.successor(series.old_tip);
    for &stand_in in &edit.appended {
        if let Some(new) = judge.check_made(stand_in, None, &[tip])? {
            let why = judge.traffic(stand_in).join("; ");
            judge.verdict.commits.push(CommitFate {
                loses_nothing: false,
                old: None,
                new: vec![new.id],
                subject: new.subject(),
                fate: Fate::Added,
                why,
                diff: None,
            });
            tip = new.id;
        }
    }
    if audit.new_tip != tip {
        let message = format!(
            "The branch was to end at {}, and ends at {}.",
            repo.store.commit(tip)?,
            repo.store.commit(audit.new_tip)?
        );
        judge.find(Code::BranchChange, None, Vec::new(), message);
    }
    judge.check_carried()?;
    judge.check_timeline()?;
    judge.check_sum(series.old_tip, tip)?;
    judge.list_moves()?;
    Ok(judge.warnings)
}

impl DirectAudit<'_> {
    fn successor(&self, commit: Id) -> Id {
        self.edit.successor(self.made, commit)
    }

    fn find(&mut self, code: Code, commit: Option<&Commit>, paths: Vec<RepoPath>, message: String) {
        let id = commit.map(|commit| commit.id);
        self.verdict.findings.push(Finding {
            commit: commit.map(Commit::to_ref),
            paths,
            allowed: self.run.waivers().contains(&Waiver { code, commit: id }),
            ..Finding::new(code, id, message)
        });
    }

    fn check_original(&mut self, old: &Commit) -> Result<()> {
        let (store, picks) = (&self.repo.store, self.edit.picks_for(old.id));
        let mut parents: Vec<Id> = old
            .parents
            .iter()
            .map(|&parent| self.successor(parent))
            .collect();
        let mut news = Vec::new();
        for &pick in &picks {
            if let Some(new) = self.check_made(pick, Some(old), &parents)? {
                parents = vec![new.id];
                news.push(new);
            }
        }
        let mut clauses = self.traffic(old.id);
        if let [new] = &news[..] {
            if !self.moments.contains_key(&old.id) {
                self.check_carried_over(old, new)?;
            }
            let is_empty = |commit: &Commit| {
                store
                    .tree_of(commit.parent())
                    .map(|before| before == commit.tree)
            };
            if !old.is_merge() && is_empty(new)? && !is_empty(old)? {
                let message = format!(
                    "{old} would be left with no change. Allow empty_commit to keep it, empty."
                );
                self.find(Code::EmptyCommit, Some(old), Vec::new(), message);
                clauses.push("it is now empty".into());
            }
            if new.message != old.message {
                clauses.push("reworded".into());
            }
            if new.author != old.author {
                clauses.push(format!("its author is now {}", new.author.person()));
            }
        }
        let messages: Vec<&str> = news.iter().map(|new| &*new.message).collect();
        self.warnings.extend(dropped_from_message(old, &messages));
        let (fate, why) = match news.len() {
            made if made < picks.len() => (Fate::Lost, "no commit was made for it".into()),
            1 if clauses.is_empty() => (Fate::Kept, String::new()),
            1 => (Fate::Changed, clauses.join("; ")),
            pieces => (Fate::Split, format!("into {pieces} commits")),
        };
        let new = news.iter().map(|new| new.id).collect();
        self.verdict.commits.push(CommitFate {
            loses_nothing: false,
            old: Some(old.id),
            new,
            subject: old.subject(),
            fate,
            why,
            diff: None,
        });
        Ok(())
    }

    /// The commit that a step made, once its parents, author and message are checked.
    fn check_made(
        &mut self,
        pick: Id,
        old: Option<&Commit>,
        parents: &[Id],
    ) -> Result<Option<Rc<Commit>>> {
        let new = self
            .made
            .get(&pick)
            .map(|&new| self.repo.store.commit(new))
            .transpose()?;
        let Some(new) = new.filter(|new| new.parents == parents) else {
            let name = old.map_or("A new commit".into(), Commit::to_string);
            self.find(
                Code::LostCommit,
                old,
                Vec::new(),
                format!("{name} is not in its place in the new history."),
            );
            return Ok(None);
        };
        if self
            .run
            .asked_message(pick)
            .or(old.map(|old| &*old.message))
            != Some(&new.message)
        {
            self.find(
                Code::MessageChanged,
                old,
                Vec::new(),
                format!("{new} has a message that was not asked for."),
            );
        }
        if self
            .edit
            .authors
            .get(&pick)
            .cloned()
            .or(old.map(|old| old.author.to_string()))
            != Some(new.author.to_string())
        {
            self.find(
                Code::AuthorChanged,
                old,
                Vec::new(),
                format!("{new} has an author that was not asked for."),
            );
        }
        Ok(Some(new))
    }

    /// A commit outside the timeline has to differ by what its parents do, as git merges that.
    fn check_carried_over(&mut self, old: &Commit, new: &Commit) -> Result<()> {
        let (store, mut expected) = (&self.repo.store, old.tree);
        for (&before, &after) in old.parents.iter().zip(&new.parents) {
            let (base, branch) = (store.tree_of(before)?, store.tree_of(after)?);
            if base != branch {
                expected = store
                    .independent_merge(Sides {
                        base,
                        branch,
                        replaying: expected,
                    })?
                    .tree;
            }
        }
        let paths = store.changed_paths(expected, new.tree)?;
        if !paths.is_empty() {
            let message = format!(
                "{new} differs from {} in {}, and nothing asked for that.",
                old.id.short(),
                list(&paths)
            );
            self.find(Code::UnexplainedChange, Some(old), paths, message);
        }
        Ok(())
    }

    fn check_carried(&mut self) -> Result<()> {
        for moved in self.run.refs().iter().skip(1) {
            let Some(before) = moved.before else { continue };
            let place = self.successor(before);
            if moved.after != Some(place) {
                let message = format!(
                    "{} was to be carried along, and the run did not move it. It belongs on {}.",
                    short_ref(&moved.name),
                    self.repo.store.commit(place)?
                );
                self.find(
                    Code::RefNotMoved,
                    Some(&*self.repo.store.commit(before)?),
                    Vec::new(),
                    message,
                );
            }
        }
        Ok(())
    }

    /// Each commit of the timeline, and the index, has to differ by the hunks that passed it.
    fn check_timeline(&mut self) -> Result<()> {
        let (store, edit) = (&self.repo.store, self.edit);
        let mut ledger = Ledger::new(store, &edit.transfers);
        let mut old = store.empty_tree();
        for (moment, &station) in edit.timeline.iter().enumerate() {
            let original = match station {
                Station::Original(id) => Some(store.commit(id)?),
                _ => None,
            };
            old = original.as_ref().map_or(old, |commit| commit.tree);
            let made = station.commit().map(|id| self.successor(id));
            let (new, name) = match (station, made, &edit.restaging) {
                // A stand-in that was never made is a finding already.
                (Station::StandIn(id), Some(made), _) if made == id => continue,
                (_, Some(made), _) => (store.tree_of(made)?, store.commit(made)?.to_string()),
                (Station::Index, _, Some(restaging)) => {
                    old = restaging.before;
                    (restaging.after, "The index".into())
                }
                _ => continue,
            };
            let paths = ledger.unexplained(moment, old, new)?;
            if !paths.is_empty() {
                let message = format!(
                    "{name} differs in {} by more or less than the hunks that were moved.",
                    list(&paths)
                );
                self.find(Code::UnexplainedChange, original.as_deref(), paths, message);
            }
            if made.is_some() && edit.transfers.iter().any(|transfer| transfer.to == moment) {
                self.check_markers(moment, [old, new], original.as_deref(), &name)?;
            }
        }
        Ok(())
    }

    /// Markers that a commit had already may move with their hunk. Uncommitted ones may not.
    fn check_markers(
        &mut self,
        moment: Moment,
        [old, new]: [Id; 2],
        original: Option<&Commit>,
        name: &str,
    ) -> Result<()> {
        let mut innocent = vec![old];
        for transfer in self
            .edit
            .transfers
            .iter()
            .filter(|transfer| transfer.to <= moment)
        {
            if let Some(&Station::Original(source)) = self.edit.timeline.get(transfer.from) {
                innocent.push(self.repo.store.tree_of(source)?);
            }
        }
        innocent.dedup();
        let found = introduced_markers(self.repo, new, &innocent)?;
        if !found.is_empty() {
            let places = found
                .iter()
                .map(|(path, lines)| format!("{path} (line {})", list(lines)));
            let name = original.map_or(name.into(), Commit::to_string);
            let message = format!(
                "{name} would get conflict markers: {}. Remove them, or allow markers.",
                list(places)
            );
            self.find(
                Code::Markers,
                original,
                found.into_iter().map(|(path, _)| path).collect(),
                message,
            );
        }
        Ok(())
    }

    /// No working file is written. So the sum holds if the last commit is as it was, or else if the
    /// index and the files were found to make up for the difference.
    fn check_sum(&mut self, old_tip: Id, new_tip: Id) -> Result<()> {
        let (store, mut paths) = (&self.repo.store, self.run.facts().sum_differs_at.clone());
        if self.edit.restaging.is_none() {
            paths.extend(store.changed_paths(store.tree_of(old_tip)?, store.tree_of(new_tip)?)?);
        }
        self.verdict.sum_identical = Some(paths.is_empty());
        if !paths.is_empty() {
            let message = format!(
                "History plus uncommitted work no longer adds up to what it did, in {}.",
                list(&paths)
            );
            self.find(Code::BranchChange, None, paths, message);
        }
        Ok(())
    }

    /// What a commit gains and gives up, in words.
    fn traffic(&self, commit: Id) -> Vec<String> {
        let (moment, transfers) = (self.moments.get(&commit).copied(), &self.edit.transfers);
        let is_own_piece = |to: Moment| {
            self.edit
                .timeline
                .get(to)
                .is_some_and(|station| matches!(station, Station::StandIn(_)))
        };
        let gained = transfers
            .iter()
            .filter(|transfer| Some(transfer.to) == moment)
            .count();
        let lost = transfers
            .iter()
            .filter(|transfer| Some(transfer.from) == moment && !is_own_piece(transfer.to))
            .count();
        let clauses = [("gains", gained), ("gives up", lost)]
            .into_iter()
            .filter(|&(_, hunks)| hunks > 0);
        clauses
            .map(|(verb, hunks)| format!("{verb} {}", count(hunks, "hunk")))
            .collect()
    }

    fn list_moves(&mut self) -> Result<()> {
        let commit_at = |moment: Moment| {
            self.edit
                .timeline
                .get(moment)
                .and_then(|station| station.commit())
        };
        let named = |commit: Option<Id>| {
            commit
                .map(|id| self.repo.store.commit(id).map(|commit| commit.to_ref()))
                .transpose()
        };
        for transfer in &self.edit.transfers {
            let to = commit_at(transfer.to).map(|id| self.edit.successor(self.made, id));
            self.verdict.moved.push(MovedHunk {
                hunk: transfer.hunk.clone(),
                path: transfer.path.clone(),
                from: named(commit_at(transfer.from))?,
                to: named(to)?,
            });
        }
        Ok(())
    }
}
