//! Finding the commit that each hunk belongs to, or admitting that there is no clear one.
//!
//! `clues` reads what history says of each hunk, and `rules` draws the conclusions. Here the hunks
//! that must not be parted are put together, and each conclusion is tried.

mod clues;
mod imports;
mod moved;
mod names;
mod rules;
mod why;

use std::collections::{BTreeMap, BTreeSet};

use super::listing::HunkPlace;
use super::rearrange::{HunkMove, Rearrangement};
use crate::model::Result;
use crate::text::Moment;
use clues::Clues;
use why::{Conclusion, Why};

/// The commits that hunks may go to.
#[derive(Default)]
pub struct Homes {
    pub open: BTreeSet<Moment>,
    /// Those that only `--into` may choose, since somebody else wrote them.
    pub foreign: BTreeSet<Moment>,
    /// Those that may be left with no change.
    pub may_empty: BTreeSet<Moment>,
}

#[derive(Clone, Debug)]
pub struct Route {
    pub place: HunkPlace,
    pub target: Option<Moment>,
    pub why: Why,
    /// Where it might belong if it has no target, the newest first.
    pub candidates: Vec<Moment>,
    /// The hunks that have to go with it, itself among them.
    pub group: Vec<HunkPlace>,
}

/// Finds a route for each hunk of `scope`, and adds those that have a target to `rearrangement`.
pub fn route(
    rearrangement: &mut Rearrangement,
    scope: &[HunkPlace],
    homes: &Homes,
) -> Result<Vec<Route>> {
    let listing = rearrangement.listing;
    let clues = Clues::read(rearrangement, scope)?;
    let groups = moved::groups(rearrangement.timeline.store, listing, scope)?;
    let mut conclusions = rules::conclude(&clues, &groups);
    for conclusion in conclusions.values_mut() {
        if let Some(target) = conclusion
            .target
            .filter(|target| !homes.open.contains(target))
        {
            let why = if homes.foreign.contains(&target) {
                Why::ByAnother
            } else {
                Why::NotOnBranch
            };
            *conclusion = Conclusion::doubt(why, [target]);
        }
    }
    while let Some(emptied) = try_all(rearrangement, &groups, &mut conclusions, homes)? {
        for conclusion in conclusions
            .values_mut()
            .filter(|conclusion| conclusion.target == Some(emptied))
        {
            *conclusion = Conclusion::doubt(Why::WouldEmpty, [emptied]);
        }
        *rearrangement = Rearrangement::new(rearrangement.timeline, listing);
    }
    let mut routes = Vec::new();
    for group in &groups {
        for (&place, conclusion) in group
            .iter()
            .filter_map(|place| conclusions.get_key_value(place))
        {
            let is_home =
                |moment: &Moment| homes.open.contains(moment) || homes.foreign.contains(moment);
            let candidates = conclusion
                .candidates
                .iter()
                .rev()
                .copied()
                .filter(is_home)
                .collect();
            routes.push(Route {
                place,
                target: conclusion.target,
                why: conclusion.why,
                candidates,
                group: group.clone(),
            });
        }
    }
    routes.sort_by_key(|route| route.place);
    Ok(routes)
}

impl Route {
    pub fn would_empty(&self) -> bool {
        self.why == Why::WouldEmpty
    }
}

/// Makes the moves that can be made, and withdraws the other conclusions. Returns a commit that is
/// then left with no change, and may not be.
fn try_all(
    rearrangement: &mut Rearrangement,
    groups: &[Vec<HunkPlace>],
    conclusions: &mut BTreeMap<HunkPlace, Conclusion>,
    homes: &Homes,
) -> Result<Option<Moment>> {
    let listing = rearrangement.listing;
    let moves_of = |group: &Vec<HunkPlace>| {
        let target = group
            .iter()
            .find_map(|place| conclusions.get(place)?.target)?;
        Some(Vec::from_iter(
            group
                .iter()
                .map(|&place| HunkMove::whole(listing, place, target)),
        ))
    };
    let all: Vec<Vec<HunkMove>> = groups.iter().filter_map(moves_of).collect();
    // Each try reads whole files, so the groups are tried together, and halved where that fails.
    let mut pending = vec![&all[..]];
    while let Some(batch) = pending.pop() {
        match (rearrangement.add(&batch.concat())?, batch) {
            (None, _) => {}
            (Some(collision), [group]) => {
                for moved in group {
                    conclusions.insert(
                        moved.place,
                        Conclusion::doubt(Why::BuildsOnLater, [moved.to, collision.with]),
                    );
                }
            }
            (Some(_), _) => {
                let (first, second) = batch.split_at(batch.len() / 2);
                pending.extend([second, first]);
            }
        }
    }
    let targets: BTreeSet<Moment> = rearrangement.moves.iter().map(|moved| moved.to).collect();
    for &target in targets.difference(&homes.may_empty) {
        if rearrangement.empties(target)? {
            return Ok(Some(target));
        }
    }
    Ok(None)
}
