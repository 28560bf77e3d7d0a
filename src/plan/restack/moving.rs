//! Moving one branch, unless its commits or its worktree keep it from that.

use super::course::Course;
use super::fate::{BranchFate, ConflictAhead, Restacked};
use super::planner::{Place, Planner};
use super::ways_on::{meaning, replay};
use crate::checkout::Touched;
use crate::model::{Code, Id, Next, Parameter, Result, ShellStep, Waiver, count, list};
use crate::replay::StepResult;
use crate::rewrite::Series;
use crate::stack::Holder;
use crate::todo::LONGEST_TODO;
use crate::transaction::{open_worktree, require_room};

impl Planner<'_> {
    /// Fills in the fate. For a branch that moves it returns the tip that the forecast has made.
    pub(super) fn decide(
        &mut self,
        index: usize,
        below: &Place,
        entry: &mut Restacked,
    ) -> Result<Option<Id>> {
        if !self.is_to_move(index, below, entry)? {
            return Ok(None);
        }
        let Some(series) = self.own_commits(index, below, entry)? else {
            return Ok(None);
        };
        let (repo, holder) = (self.repo, &self.selection.forest.holders[index]);
        let course = Course::find(repo, series, below.foreseen, self.reuses)?;
        if course.is_merged() {
            entry.settle(
                BranchFate::Merged,
                format!("{} has all its changes", below.name),
            );
            return Ok(None);
        }
        entry.commits = course.forecast.len();
        if self.selection.is_somebody_elses(repo, index)? {
            entry.settle(
                BranchFate::Left,
                "it is somebody else's, and moves only if it is named",
            );
            return Ok(None);
        }
        let worktree = match self
            .worktree_of(holder)
            .map(|place| open_worktree(repo, &holder.name, place))
            .transpose()
        {
            Ok(worktree) => worktree,
            Err(refusal) if refusal.code.is_refusal() => {
                entry.stick(refusal.message.trim_end_matches('.'), refusal.next);
                return Ok(None);
            }
            Err(failure) => return Err(failure),
        };
        if !self.may_flatten(&course.series, below, entry)?
            || !self.is_clean(&course, holder, below, entry)?
        {
            return Ok(None);
        }
        let foreseen = course
            .forecast
            .last()
            .map_or(below.foreseen, |last| last.made);
        let is_here = repo.refs.checked_out(&self.seen) == Some(&holder.name);
        if let Some(worktree) = worktree.as_ref().or(is_here.then_some(repo)) {
            let touched = Touched::by_switch(&repo.store, Some(holder.tip), foreseen)?;
            match require_room(worktree, &holder.name, &touched) {
                Err(refusal) if refusal.code.is_refusal() => {
                    let stashing =
                        self.with_stops(&course.series, holder, below, Some(Parameter::Autostash));
                    entry.stick(
                        refusal.message.trim_end_matches('.'),
                        Vec::from_iter(is_here.then_some(stashing)),
                    );
                    return Ok(None);
                }
                room => room?,
            }
        }
        entry.settle(BranchFate::Moved, self.account_of(index, &course, below));
        entry.after = None;
        self.series.push(course.series);
        self.parents.push(below.tip);
        Ok(Some(foreseen))
    }

    /// The series without its steps. None if the branch is in its place, or cannot be replayed.
    fn own_commits(
        &self,
        index: usize,
        below: &Place,
        entry: &mut Restacked,
    ) -> Result<Option<Series>> {
        let (store, forest) = (&self.repo.store, &self.selection.forest);
        let holder = &forest.holders[index];
        let (Some(fork), mut originals) = (forest.fork(index), forest.own_line(index).to_vec())
        else {
            let why = format!("it has no commit in common with {} here", below.name);
            if self.repo.env.is_shallow {
                entry.stick(
                    why + ", in a shallow clone",
                    vec![Next::Shell(ShellStep::Unshallow)],
                );
            } else {
                entry.settle(BranchFate::Left, why);
                entry.is_stuck = self.selection.is_wanted(index);
            }
            return Ok(None);
        };
        let (mut old_base, mut merged_in) = (fork, Vec::new());
        for &id in &originals {
            merged_in.extend(store.commit(id)?.parents.iter().skip(1));
        }
        if !merged_in.is_empty() {
            // A merge may have brought in any version of the parent.
            let parent = forest.footings[index]
                .parent
                .into_iter()
                .flat_map(|parent| &forest.holders[parent].past);
            let lent = parent
                .map(|stay| stay.tip)
                .filter(|&tip| store.has_object(tip));
            originals = store.range(
                holder.tip,
                &Vec::from_iter(lent.chain([fork, forest.ground.tip])),
            )?;
            for commit in merged_in
                .into_iter()
                .filter(|commit| !originals.contains(commit))
            {
                if store.is_ancestor(old_base, commit)? {
                    old_base = commit;
                }
            }
        }
        if old_base == below.foreseen {
            entry.was_in_place = true;
            return Ok(None);
        }
        if originals.len() > LONGEST_TODO {
            entry.stick(
                format!(
                    "it has {} commits, and the limit is {LONGEST_TODO}",
                    originals.len()
                ),
                Vec::new(),
            );
            return Ok(None);
        }
        Ok(Some(Series {
            old_base: Some(old_base),
            originals,
            ..Series::at(Some(holder.name.clone()), holder.tip)
        }))
    }

    /// Whether the series has no merges, or only such as the caller has allowed to go.
    fn may_flatten(
        &mut self,
        series: &Series,
        below: &Place,
        entry: &mut Restacked,
    ) -> Result<bool> {
        let (store, code) = (&self.repo.store, Code::MergesInRange);
        let mut merges = series.originals.clone();
        merges.retain(|&id| store.commit(id).is_ok_and(|commit| commit.is_merge()));
        if merges
            .iter()
            .all(|&merge| self.allow.covers(code, &[merge]))
        {
            self.waived.extend(merges.into_iter().map(|merge| Waiver {
                code,
                commit: Some(merge),
            }));
            return Ok(true);
        }
        let is_own = |parent: &Id| series.originals.contains(parent);
        let has_side_branches = merges.iter().all(|&id| {
            store
                .commit(id)
                .is_ok_and(|merge| merge.parents.iter().skip(1).all(is_own))
        });
        let call = replay(
            &entry.branch,
            series.old_base.unwrap_or(below.tip),
            &below.name,
        );
        let why = format!(
            "it has merges, which allowing merges_in_range flattens: {}",
            list(store.commit_refs(&merges)?)
        );
        // A merge that only brought the branch up to date has nothing to bring in on the new tip.
        let step = if has_side_branches {
            meaning(
                call.with(Parameter::RebaseMerges, true),
                "keeps the merges".into(),
            )
        } else {
            meaning(call.allow(code), "flattens the merges".into())
        };
        entry.stick(why, vec![step]);
        Ok(false)
    }

    fn is_clean(
        &self,
        course: &Course,
        holder: &Holder,
        below: &Place,
        entry: &mut Restacked,
    ) -> Result<bool> {
        let store = &self.repo.store;
        for step in &course.forecast {
            if let StepResult::Conflict(paths) = &step.result {
                entry.conflicts.push(ConflictAhead {
                    commit: store.commit(step.commit)?.to_ref(),
                    paths: paths.clone(),
                });
            }
        }
        let mut clauses = Vec::from_iter(
            entry
                .conflicts
                .first()
                .map(|first| format!("{} conflicts in {}", first.commit, list(&first.paths))),
        );
        let mut steps = vec![self.with_stops(&course.series, holder, below, None)];
        if let Some(last) = course.listed {
            clauses.push(format!(
                "{} lists its commits up to {} in a squash, which differs from them",
                below.name,
                last.short()
            ));
            steps.push(meaning(
                replay(&entry.branch, last, &below.name),
                "instead, takes that squash for them".into(),
            ));
        }
        if clauses.is_empty() {
            return Ok(true);
        }
        entry.stick(clauses.join(", and "), steps);
        if !entry.conflicts.is_empty() {
            entry.fate = BranchFate::Conflicted;
        }
        Ok(false)
    }

    /// What moves, and what is left out on the way.
    fn account_of(&self, index: usize, course: &Course, below: &Place) -> String {
        let forest = &self.selection.forest;
        let mut clauses = vec![format!(
            "{} onto {}",
            count(course.forecast.len(), "commit"),
            below.name
        )];
        let in_base = course.squashed + course.series.upstream.len();
        if in_base > 0 {
            clauses.push(format!(
                "{} left out, since {} has that already",
                count(in_base, "commit"),
                below.name
            ));
        }
        if let Some((lender, removed)) = forest.removed_below(index) {
            clauses.push(format!(
                "{} left out that {} no longer has",
                count(removed, "commit"),
                lender.short_name()
            ));
        }
        if let (Some(deleted), 0) = (forest.footings[index].bequeathed_by, course.squashed) {
            let name = forest.holders[deleted].short_name();
            clauses.push(format!(
                "it keeps those of {name}, which was deleted and not merged"
            ));
        }
        clauses.join("; ")
    }
}
