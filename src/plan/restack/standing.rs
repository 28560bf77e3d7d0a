//! The fates that follow from where a branch stands, with no look at what its commits change.

use super::fate::{BranchFate, Restacked};
use super::planner::{Place, Planner};
use super::ways_on::{meaning, readings, replay};
use crate::model::Result;
use crate::stack::{Arrival, BranchRole};

impl Planner<'_> {
    /// Settles what needs no look at the commits' content.
    pub(super) fn is_to_move(
        &self,
        index: usize,
        below: &Place,
        entry: &mut Restacked,
    ) -> Result<bool> {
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
}
