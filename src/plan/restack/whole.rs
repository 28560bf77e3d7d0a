//! Going through the stacks from the bottom up, and deciding each branch's fate.

use std::collections::HashMap;
use std::path::PathBuf;

use super::course::Course;
use super::fate::{BranchFate, ConflictAhead, Restacked};
use super::selection::Selection;
use super::ways_on::{meaning, readings, replay};
use crate::checkout::Touched;
use crate::git::{Head, Repo};
use crate::journal::RunKind;
use crate::model::{
    Allow, Call, Code, Id, Next, Parameter, Result, ShellStep, VerbName, Waiver, count, list,
};
use crate::plan::check::stripped;
use crate::plan::direct::DirectPlan;
use crate::replay::StepResult;
use crate::rewrite::{Rewrite, Series};
use crate::sequencer::Signing;
use crate::stack::{Arrival, BranchRole, Holder};
use crate::todo::{LONGEST_TODO, Step};
use crate::transaction::{open_worktree, require_room};

pub struct RestackPlan {
    /// Each after its parent.
    pub branches: Vec<Restacked>,
    /// None where no branch is to move.
    pub direct: Option<DirectPlan>,
}

/// What a branch is put on.
#[derive(Clone)]
struct Place {
    name: String,
    /// Its tip now. In a series that stands for its new tip, if it moves.
    tip: Id,
    /// What the forecast has made of it.
    foreseen: Id,
    /// The branch that keeps it from being what it should be.
    stuck_at: Option<String>,
}

impl Place {
    fn at(name: &str, tip: Id) -> Self {
        Self {
            name: name.into(),
            tip,
            foreseen: tip,
            stuck_at: None,
        }
    }
}

struct Planner<'a> {
    repo: &'a Repo,
    selection: &'a Selection<'a>,
    allow: &'a Allow,
    seen: Head,
    elsewhere: Vec<(String, PathBuf)>,
    series: Vec<Series>,
    /// For each series, the present tip of what it lands on.
    parents: Vec<Id>,
    waived: Vec<Waiver>,
}

/// `on_progress` hears of the series so far, as they grow. Until the end each lands on what the
/// forecast has made of its parent.
pub fn plan(
    repo: &Repo,
    selection: &Selection,
    allow: &Allow,
    on_progress: impl Fn(&[Series]) -> Result<()>,
) -> Result<RestackPlan> {
    let forest = &selection.forest;
    let mut planner = Planner {
        repo,
        selection,
        allow,
        seen: repo.refs.head()?,
        elsewhere: repo.refs.branches_elsewhere()?,
        series: Vec::new(),
        parents: Vec::new(),
        waived: Vec::new(),
    };
    let (mut places, mut branches) = (HashMap::<usize, Place>::new(), Vec::new());
    for &index in &selection.members {
        let (holder, parent) = (&forest.holders[index], forest.footings[index].parent);
        let found_on = match parent.map(|parent| &forest.holders[parent]) {
            Some(parent) => Place::at(parent.short_name(), parent.tip),
            None => Place::at(&forest.ground.name, forest.ground.tip),
        };
        let below = parent
            .and_then(|parent| places.get(&parent))
            .unwrap_or(&found_on)
            .clone();
        let mut entry = Restacked {
            branch: holder.short_name().into(),
            parent: below.name.clone(),
            before: holder.tip,
            after: Some(holder.tip),
            fate: BranchFate::Unchanged,
            why: format!("it is on the tip of {}", below.name),
            commits: forest.own_line(index).len(),
            conflicts: Vec::new(),
            worktree: planner
                .worktree_of(holder)
                .map(|place| place.to_string_lossy().into_owned()),
            was_in_place: forest.fork(index) == Some(found_on.tip),
            former_parent: found_on.name,
            is_stuck: false,
            ways_on: Vec::new(),
        };
        let foreseen = planner.decide(index, &below, &mut entry)?;
        if foreseen.is_some() {
            on_progress(&planner.series)?;
        }
        let own = Place {
            foreseen: foreseen.unwrap_or(holder.tip),
            stuck_at: below
                .stuck_at
                .clone()
                .or_else(|| entry.is_stuck.then(|| entry.branch.clone())),
            ..Place::at(&entry.branch, holder.tip)
        };
        places.insert(
            index,
            if entry.fate == BranchFate::Merged {
                below
            } else {
                own
            },
        );
        branches.push(entry);
    }

    let replayed = Vec::from_iter(
        planner
            .series
            .iter()
            .flat_map(|series| &series.steps)
            .filter_map(Step::replays),
    );
    let warnings = stripped(repo, &replayed, &Signing::AsConfigured)?;
    let landing = |(series, parent)| Series {
        onto: Some(parent),
        ..series
    };
    let mut series = planner.series.into_iter().zip(planner.parents).map(landing);
    let direct = series.next().map(|first| DirectPlan {
        warnings,
        waived: planner.waived,
        ..DirectPlan::new(
            planner.seen,
            RunKind::Restack,
            Rewrite {
                first,
                rest: series.collect(),
            },
        )
    });
    Ok(RestackPlan { branches, direct })
}

impl Planner<'_> {
    fn worktree_of(&self, holder: &Holder) -> Option<&PathBuf> {
        self.elsewhere
            .iter()
            .find(|(name, _)| *name == holder.name)
            .map(|(_, place)| place)
    }

    /// Fills in the fate. For a branch that moves it returns the tip that the forecast has made.
    fn decide(&mut self, index: usize, below: &Place, entry: &mut Restacked) -> Result<Option<Id>> {
        if !self.is_to_move(index, below, entry)? {
            return Ok(None);
        }
        let Some(series) = self.own_commits(index, below, entry)? else {
            return Ok(None);
        };
        let (repo, holder) = (self.repo, &self.selection.forest.holders[index]);
        let course = Course::find(repo, series, below.foreseen)?;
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
            let touched = Touched::by_switch(
                &repo.store,
                repo.store.tree_of(holder.tip)?,
                repo.store.tree_of(foreseen)?,
            )?;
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

    /// Settles what needs no look at the commits' content.
    fn is_to_move(&self, index: usize, below: &Place, entry: &mut Restacked) -> Result<bool> {
        let (store, forest) = (&self.repo.store, &self.selection.forest);
        let (holder, footing, ground) = (
            &forest.holders[index],
            &forest.footings[index],
            &forest.ground,
        );
        let parent = footing.parent.map(|parent| &forest.holders[parent]);
        let is_empty = forest.own_line(index).is_empty();
        if holder.line.is_empty()
            && !holder.has_made_nothing()
            && !self.has_work_on_a_trunk(index)?
        {
            entry.settle(
                BranchFate::Merged,
                format!("{} has all its commits", ground.name),
            );
        } else if is_empty && !self.is_carried_along(index) {
            let why = format!(
                "it has no commits of its own beyond {}'s, and is taken for a backup",
                entry.former_parent
            );
            entry.settle(BranchFate::Left, why);
        } else if let Some(stuck) = &below.stuck_at {
            entry.stick(format!("it is above {stuck}, which stays"), Vec::new());
        } else if let Some(doubt) = &footing.doubt {
            if !is_empty && forest.is_merged(holder.tip)? {
                entry.settle(
                    BranchFate::Merged,
                    format!("{} has all its changes", ground.name),
                );
            } else {
                let (why, steps) = readings(store, forest, index, doubt, &below.name)?;
                entry.stick(why, steps);
            }
        } else if let (Some(fork), true) = (forest.fork(index), ground.is_chosen)
            && (parent.is_some_and(|parent| parent.role == BranchRole::Remote)
                || self.has_work_on_a_trunk(index)?)
        {
            let why = format!(
                "its commits up to {} are on another branch that {} lacks. `start` with --branch \
                 takes those along, or with a later BASE leaves them out",
                store.commit(fork)?,
                ground.name
            );
            let steps = vec![
                meaning(
                    replay(&entry.branch, &*ground.name, &ground.name),
                    "takes them along".into(),
                ),
                meaning(
                    replay(&entry.branch, fork, &ground.name),
                    "leaves them out".into(),
                ),
            ];
            entry.stick(why, steps);
        } else {
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the branch stands on work of its own that a trunk has, and the chosen ground lacks.
    fn has_work_on_a_trunk(&self, index: usize) -> Result<bool> {
        let forest = &self.selection.forest;
        let (Some(fork), None, true) = (
            forest.fork(index),
            forest.footings[index].parent,
            forest.ground.is_chosen,
        ) else {
            return Ok(false);
        };
        let was_made_here = forest.holders[index].past.iter().any(|stay| {
            stay.tip == fork && stay.arrival != Arrival::Fetch && stay.arrival.is_own_work()
        });
        Ok(was_made_here && !self.repo.store.is_ancestor(fork, forest.ground.tip)?)
    }

    /// Whether a branch with no commits of its own follows its parent. One that a rewrite has left
    /// behind, or a second name for the checked-out tip, is more likely to be a backup.
    fn is_carried_along(&self, index: usize) -> bool {
        let forest = &self.selection.forest;
        let holder = &forest.holders[index];
        let is_second_name = forest.footings[index].parent.is_some_and(|parent| {
            forest.holders[parent].tip == holder.tip
                && self.seen.branch.as_ref() != Some(&forest.holders[parent].name)
        });
        self.selection.is_wanted(index)
            || forest.children(index).next().is_some()
            || is_second_name && !holder.is_backup()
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

    /// The same series as a run that can stop, with one more `flag`.
    fn with_stops(
        &self,
        series: &Series,
        holder: &Holder,
        below: &Place,
        flag: Option<Parameter>,
    ) -> Next {
        let base = series.old_base.unwrap_or(below.tip);
        if let Some(worktree) = self.worktree_of(holder) {
            let start = ShellStep::Start {
                base,
                onto: below.name.clone(),
            };
            return Next::Shell(ShellStep::InWorktree(worktree.clone(), start.into()));
        }
        let mut call = Call::new(VerbName::Start)
            .with(Parameter::Base, base)
            .with(Parameter::Onto, &*below.name);
        if self.seen.branch != series.branch {
            call = call.with(Parameter::SwitchTo, holder.short_name());
        }
        if self
            .waived
            .iter()
            .filter_map(|waiver| waiver.commit)
            .any(|merge| series.originals.contains(&merge))
        {
            call = call.allow(Code::MergesInRange);
        }
        flag.into_iter()
            .fold(call, |call, flag| call.with(flag, true))
            .into()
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
