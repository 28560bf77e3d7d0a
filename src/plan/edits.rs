//! The options that change the steps, so that nobody has to write a todo.

use std::collections::{HashMap, HashSet};

use super::named::NamedCommits;
use super::problems::Problems;
use super::range::Range;
use super::request::PlanRequest;
use crate::git::Repo;
use crate::model::{Code, Failure, Id, Result, Warning, list};
use crate::rewrite::Series;
use crate::todo::{Action, Marker, Step};

/// Applies a request's options to the steps of `series`.
pub struct Editor<'a, 'allow> {
    pub repo: &'a Repo,
    pub request: &'a PlanRequest,
    pub range: &'a Range,
    pub series: &'a mut Series,
    pub problems: &'a mut Problems<'allow>,
    pub warnings: &'a mut Vec<Warning>,
}

impl Editor<'_, '_> {
    pub fn apply(&mut self, autosquash: bool) -> Result<()> {
        let (repo, request) = (self.repo, self.request);
        let named = NamedCommits::of(repo, request)?;
        let id = |name: &String| named.one(name);
        let mut drops = request
            .drops
            .iter()
            .map(|name| named.all(name))
            .collect::<Result<Vec<_>>>()?
            .concat();

        let mut steps = StepList {
            repo,
            list: std::mem::take(&mut self.series.steps),
        };
        let mut folds = Vec::new();
        for (pairs, action) in [
            (&request.fixups, Action::Fixup),
            (&request.squashes, Action::Squash),
        ] {
            for (commit, target) in named.with_targets(pairs)? {
                // A new message for the target is the message of the whole.
                let is_reworded = request
                    .rewords
                    .iter()
                    .any(|(reworded, _)| id(reworded) == target);
                folds.push((
                    commit,
                    if is_reworded { Action::Fixup } else { action },
                    target,
                ));
            }
        }
        if autosquash {
            let spoken_for = folds
                .iter()
                .map(|(commit, ..)| commit)
                .chain(&drops)
                .copied()
                .collect();
            folds.extend(self.marked_folds(&steps.list, &spoken_for)?);
        }
        // Each builds on the ones before it in the history, whatever the order of the options.
        let places: HashMap<Id, usize> = steps
            .list
            .iter()
            .filter_map(Step::commit)
            .zip(0..)
            .collect();
        folds.sort_by_key(|(commit, ..)| places.get(commit));
        for (commit, action, target) in folds {
            steps.fold(commit, action, target)?;
        }
        let bases = [self.range.upstream, self.range.old_base, self.range.onto];
        let mut moves: Vec<(Id, Id)> = Vec::new();
        for (name, after) in &request.moves {
            let mut commits = named.all(name)?;
            if commits.len() > 1 {
                // A fixup goes along with its target.
                commits.retain(|&commit| {
                    !steps
                        .position(commit)
                        .is_ok_and(|at| steps.list[at].folds())
                });
            }
            let places = [id(after)].into_iter().chain(commits.clone());
            moves.extend(commits.into_iter().zip(places));
        }
        while let Some(&(first, _)) = moves.first() {
            // A commit that is to follow another waits until that one is in its place.
            let is_ready = |&(commit, after): &(Id, Id)| {
                commit == after || moves.iter().all(|(other, _)| *other != after)
            };
            let Some(next) = moves.iter().position(is_ready) else {
                return Err(steps.contradiction(
                    first,
                    "cannot be placed: the --move options go round in a circle",
                ));
            };
            let (commit, after) = moves.remove(next);
            if moves
                .iter()
                .any(|&(other, place)| other == commit && place != after)
            {
                return Err(steps.contradiction(commit, "is given two places by --move"));
            }
            steps.relocate(
                commit,
                Some(after).filter(|&after| !bases.contains(&Some(after))),
            )?;
        }

        if request.drops_empty_originals {
            drops.extend(steps.empty_picks()?);
        }
        let orphans = steps.drop_all(&drops)?;
        self.problems.raise(&repo.store, Code::OrphanedFixup, &orphans, |commits| {
        format!("These were to be folded into a commit that is dropped: {commits}. Drop them too, \
            or allow orphaned_fixup to keep them as commits of their own.")
    })?;
        for (commit, message) in &request.rewords {
            steps.reword(id(commit))?;
            if self
                .series
                .messages
                .insert(id(commit), message.clone())
                .is_some_and(|other| other != *message)
            {
                return Err(Failure::usage(format!(
                    "--reword gives {} two messages.",
                    repo.store.commit(id(commit))?
                )));
            }
        }
        for commit in &request.edits {
            steps.edit(id(commit))?;
        }
        if request.edit_every {
            for step in &mut steps.list {
                if let Step::Commit(action @ (Action::Pick | Action::Reword), _) = step {
                    *action = Action::Edit;
                }
            }
        }
        if request.break_first {
            steps.list.insert(0, Step::Break);
        }
        self.series.steps = steps.list;
        Ok(())
    }

    /// The `fixup!`, `squash!` and `amend!` commits, each with the earlier commit that it names.
    fn marked_folds(
        &mut self,
        steps: &[Step],
        spoken_for: &HashSet<Id>,
    ) -> Result<Vec<(Id, Action, Id)>> {
        let (mut folds, mut earlier) = (Vec::new(), Vec::<(Id, String)>::new());
        for step in steps {
            let Step::Commit(action, id) = *step else {
                continue;
            };
            let commit = self.repo.store.commit(id)?;
            let subject = commit.subject();
            if let Some(marker) = Marker::of(&subject)
                && action == Action::Pick
                && !spoken_for.contains(&id)
            {
                match self.repo.refs.fixup_targets(&marker, &earlier)?[..] {
                    [target] => folds.push((id, marker.action, target)),
                    [] => self.warnings.push(Warning::UnmatchedFixup(commit.to_ref())),
                    ref several => {
                        let candidates = self.repo.store.commit_refs(several)?;
                        let message = format!(
                            "{commit} could belong to any of {}. Say which with --fixup {}=TARGET.",
                            list(&candidates),
                            id.short()
                        );
                        self.problems.found.push(
                            Failure::new(Code::AmbiguousFixup, message)
                                .fact("commit", commit.to_ref())
                                .fact("candidates", candidates),
                        );
                    }
                }
            }
            earlier.push((id, subject));
        }
        Ok(folds)
    }
}

struct StepList<'a> {
    repo: &'a Repo,
    list: Vec<Step>,
}

impl StepList<'_> {
    fn position(&self, commit: Id) -> Result<usize> {
        match self
            .list
            .iter()
            .position(|step| step.commit() == Some(commit))
        {
            Some(position) => Ok(position),
            None => {
                let commit = self.repo.store.commit(commit)?;
                let way_on = if commit.is_merge() {
                    "It is a merge: give --rebase-merges"
                } else {
                    "If it is older, name an earlier BASE"
                };
                Err(Failure::new(
                    Code::ForeignCommits,
                    format!("{commit} is not among the commits being replayed. {way_on}."),
                )
                .fact("commits", [commit.to_ref()])
                .fact("is_merge", commit.is_merge()))
            }
        }
    }

    /// Just past the step at `position` and the fixups that follow it.
    fn chain_end(&self, position: usize) -> usize {
        position
            + 1
            + self.list[position + 1..]
                .iter()
                .take_while(|step| step.folds())
                .count()
    }

    fn contradiction(&self, commit: Id, why: &str) -> Failure {
        self.repo.store.commit(commit).map_or_else(
            |failure| failure,
            |commit| Failure::usage(format!("{commit} {why}.")),
        )
    }

    /// Removes a commit's step, with the fixups that go into it.
    fn lift(&mut self, commit: Id, other: Option<Id>) -> Result<Vec<Step>> {
        let start = self.position(commit)?;
        let end = if self.list[start].folds() {
            start + 1
        } else {
            self.chain_end(start)
        };
        let lifted: Vec<Step> = self.list.drain(start..end).collect();
        match &lifted[..] {
            [Step::Merge(_), ..] => {
                Err(self.contradiction(commit, "is a merge, which only a todo can move or fold"))
            }
            _ if lifted.iter().any(|step| step.commit() == other) => {
                Err(self.contradiction(commit, "cannot follow itself or one of its own fixups"))
            }
            _ => Ok(lifted),
        }
    }

    fn fold(&mut self, commit: Id, action: Action, target: Id) -> Result<()> {
        let mut lifted = self.lift(commit, Some(target))?;
        lifted[0] = Step::Commit(action, commit);
        let at = self.chain_end(self.position(target)?);
        self.list.splice(at..at, lifted);
        Ok(())
    }

    /// `after` is none for the very front.
    fn relocate(&mut self, commit: Id, after: Option<Id>) -> Result<()> {
        if self.list[self.position(commit)?].folds() {
            return Err(self.contradiction(
                commit,
                "is folded into another commit, so it cannot also be moved",
            ));
        }
        let lifted = self.lift(commit, after)?;
        let mut at = match after {
            Some(after) => self.chain_end(self.position(after)?),
            None => self
                .list
                .iter()
                .take_while(|step| matches!(step, Step::Label(_) | Step::Reset(_)))
                .count(),
        };
        // A branch that ends on `after` keeps ending there.
        at += self.list[at..]
            .iter()
            .take_while(|step| matches!(step, Step::UpdateRef(_)))
            .count();
        self.list.splice(at..at, lifted);
        Ok(())
    }

    /// The picks that change nothing, and that no fixup is to fill.
    fn empty_picks(&self) -> Result<Vec<Id>> {
        let mut empty = Vec::new();
        for (at, step) in self.list.iter().enumerate() {
            if let Step::Commit(Action::Pick, commit) = *step
                && self.chain_end(at) == at + 1
                && self.repo.store.changes_of(commit)?.is_empty()
            {
                empty.push(commit);
            }
        }
        Ok(empty)
    }

    /// Returns the fixups that lose their target. They become picks.
    fn drop_all(&mut self, commits: &[Id]) -> Result<Vec<Id>> {
        let mut orphans = Vec::new();
        for &commit in commits {
            let position = self.position(commit)?;
            let end = if self.list[position].folds() {
                position + 1
            } else {
                self.chain_end(position)
            };
            for step in &mut self.list[position + 1..end] {
                if let Step::Commit(action, fixup) = step {
                    *action = Action::Pick;
                    orphans.push(*fixup);
                }
            }
            // Behind the rest of its chain, which must stay in one piece.
            let behind = self.chain_end(position);
            self.list[position] = Step::Commit(Action::Drop, commit);
            self.list[position..behind].rotate_left(1);
        }
        orphans.retain(|orphan| !commits.contains(orphan));
        Ok(orphans)
    }

    fn reword(&mut self, commit: Id) -> Result<()> {
        let position = self.position(commit)?;
        match &mut self.list[position] {
            Step::Commit(action @ Action::Pick, _) => *action = Action::Reword,
            Step::Commit(Action::Reword | Action::Edit, _) => {}
            Step::Merge(merge) => merge.reword = true,
            _ => {
                return Err(self.contradiction(
                    commit,
                    "is dropped or folded into another commit, so it cannot also be reworded",
                ));
            }
        }
        // The message given here wins over that of an `amend!` commit.
        let end = self.chain_end(position);
        for step in &mut self.list[position + 1..end] {
            if let Step::Commit(action @ Action::FixupMessage, _) = step {
                *action = Action::Fixup;
            }
        }
        Ok(())
    }

    fn edit(&mut self, commit: Id) -> Result<()> {
        let position = self.position(commit)?;
        match &mut self.list[position] {
            Step::Commit(action @ (Action::Pick | Action::Reword | Action::Edit), _) => {
                *action = Action::Edit
            }
            // The one way to stop on a merge with leave to amend it.
            Step::Merge(merge) => merge.reword = true,
            _ => {
                return Err(self.contradiction(
                    commit,
                    "is dropped or folded into another commit, so it cannot also be edited",
                ));
            }
        }
        Ok(())
    }
}
