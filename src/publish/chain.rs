//! What became of the remote's commits that the local branch has had: each of its moves since then.

use super::replacement::Replacement;
use super::unrecorded::Objection;
use crate::journal::backup::Kept;
use crate::journal::{self, Phase, Run, RunKind};
use crate::model::{Code, Id, Result};
use crate::stack::{Arrival, Stay};
use crate::verdict::{Audit, Verdict};

impl Replacement<'_> {
    /// The stays of the branch since it last had all of `held`, without the detours from which it
    /// came back. A return that a run was asked for, as by `--drop`, is a decision and no detour.
    /// It is empty if there was no such time.
    pub fn chain(&self, held: &[Id]) -> Result<Vec<Stay>> {
        let store = &self.repo.store;
        let past = Vec::from_iter(
            self.pasts
                .of(self.branch)
                .iter()
                .filter(|stay| store.has_object(stay.tip)),
        );
        let mut chain: Vec<Stay> = Vec::new();
        for (place, stay) in past.iter().enumerate().rev() {
            if store.range_of_all(held, &[stay.tip])?.is_empty() {
                for &&stay in &past[place..] {
                    let is_by_run = |last: &Stay| self.is_standing_run(last.tip, stay.tip);
                    match chain.iter().rposition(|earlier| earlier.tip == stay.tip) {
                        Some(earlier) if !chain.last().is_some_and(is_by_run) => {
                            chain.truncate(earlier + 1)
                        }
                        _ => chain.push(stay),
                    }
                }
                break;
            }
        }
        Ok(chain)
    }

    /// Where the branch was before and after the run of this backup.
    fn move_in(&self, kept: &Kept) -> Option<(Id, Id)> {
        let moved = kept.moved.iter().find(|moved| moved.name == self.branch)?;
        moved.before.zip(moved.after)
    }

    /// Whether a run that has not been undone moved the branch from `old` to `new`.
    fn is_standing_run(&self, old: Id, new: Id) -> bool {
        self.pasts
            .backups
            .iter()
            .any(|kept| self.move_in(kept) == Some((old, new)) && kept.stands(&self.repo.env))
    }

    /// What speaks against replacing the commits `held`, which have come down this `chain`.
    pub fn objection(&self, held: &[Id], chain: &[Stay]) -> Result<Objection> {
        let Some(&last) = held.last() else {
            return Ok(Objection::default());
        };
        let along_the_way = if chain.is_empty() {
            None
        } else {
            Some(self.first_objection(held, chain)?)
        };
        if along_the_way
            .as_ref()
            .is_some_and(|found| found.findings.is_empty())
        {
            return Ok(Objection::default());
        }
        // What went wrong on the way may have been mended since, or may not touch the remote's
        // commits.
        let as_a_whole = self.judge(last, self.local, None)?;
        let is_line = self.repo.store.range_of_all(held, &[last])?.is_empty();
        Ok(match along_the_way {
            Some(found) if !as_a_whole.findings.is_empty() || !is_line => found,
            None if !is_line => self.judge(self.remote, self.local, None)?,
            _ => as_a_whole,
        })
    }

    fn first_objection(&self, held: &[Id], chain: &[Stay]) -> Result<Objection> {
        let store = &self.repo.store;
        let mut stays = chain.iter().peekable();
        let mut old = stays.next().map_or(self.local, |first| first.tip);
        while let Some(stay) = stays.next() {
            let mut new = stay.tip;
            let found = if store.is_ancestor(old, new)? {
                Objection::default()
            } else if let Some((run, lower)) = self.run_between(old, new) {
                self.judge_run(run, [old, new], lower, held)?
            } else if stay.arrival == Arrival::Amend
                && store.commit(old)?.parents == store.commit(new)?.parents
            {
                // An amend on the branch itself, outside any rebase, is an edit that was meant.
                let mut found = self.judge(old, new, store.commit(new)?.parent())?;
                found
                    .findings
                    .retain(|finding| finding.code == Code::Markers);
                found
            } else if let Arrival::Rewrite { onto: Some(onto) } = stay.arrival {
                self.judge(old, new, Some(onto))?
            } else {
                // After a reset, the commits that take the place of the old ones are yet to come.
                while let Some(next) =
                    stays.next_if(|next| store.is_ancestor(new, next.tip).unwrap_or(false))
                {
                    new = next.tip;
                }
                self.judge(old, new, None)?
            };
            if !found.findings.is_empty() {
                return Ok(found);
            }
            old = new;
        }
        Ok(Objection::default())
    }

    /// The run that made this move, or whose undo did, and the commit at which its account of `old`
    /// begins.
    fn run_between(&self, old: Id, new: Id) -> Option<(Run, Option<Id>)> {
        self.pasts.backups.iter().rev().find_map(|kept| {
            let ends = self
                .move_in(kept)
                .filter(|&ends| ends == (old, new) || ends == (new, old))?;
            let run = journal::load(&self.repo.env, &kept.id).ok()??;
            let (old_base, onto) = (run.series().old_base, run.series().onto);
            // Undoing a pull takes out other people's commits, which nobody has given up by that.
            let is_undo = ends.0 == new;
            (!(is_undo && run.kind == RunKind::Sync))
                .then_some((run, if is_undo { onto } else { old_base }))
        })
    }

    /// A run answers for the commits above `lower`. Those below that it has left, as `--onto` does,
    /// have to be a parent's.
    fn judge_run(
        &self,
        mut run: Run,
        [old, new]: [Id; 2],
        lower: Option<Id>,
        held: &[Id],
    ) -> Result<Objection> {
        let (repo, mut found) = (self.repo, Objection::default());
        let is_undo = run
            .refs()
            .iter()
            .any(|moved| moved.name == self.branch && moved.after == Some(old));
        if run.phase() != Phase::Verified
            && !is_undo
            && !self.allow.covers(Code::UnverifiedRun, &[])
        {
            found.findings =
                Verdict::waiving(&mut run, self.allow, |run| Audit::of(run).judge(repo))?
                    .0
                    .findings;
            found.findings.retain(|finding| !finding.allowed);
        }
        let (Some(lower), RunKind::Rebase | RunKind::Branch, []) =
            (lower, run.kind, &found.findings[..])
        else {
            return Ok(found);
        };
        let authors = self.authors(held)?;
        let mut left = self.only_in(lower, new)?;
        left.retain(|&id| {
            repo.store
                .commit(id)
                .is_ok_and(|commit| authors.contains(&commit.author))
        });
        if left.is_empty()
            || self
                .forest()?
                .is_some_and(|forest| forest.has_borrowed(self.branch, lower))
            || self.last_of_a_parent(lower, new)? == Some(lower)
        {
            return Ok(found);
        }
        let mut found = self.judge(old, new, None)?;
        found.findings.retain(|finding| {
            finding
                .commit
                .as_ref()
                .is_some_and(|commit| left.contains(&commit.sha))
        });
        Ok(found)
    }
}
