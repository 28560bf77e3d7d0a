//! The steps that rebuild a range with its merges. As in git, a side branch that forks below the
//! base stays where it is.

use std::collections::{HashMap, HashSet};

use super::range::Range;
use crate::git::Store;
use crate::model::{Id, Result};
use crate::todo::{Action, Merge, NEW_ROOT, Step};

/// With `moves_cousins`, such a side branch goes onto the base too.
pub fn steps(store: &Store, range: &Range, moves_cousins: bool) -> Result<Vec<Step>> {
    let inside: HashSet<Id> = range.commits.iter().copied().collect();
    let mut children: HashMap<Id, usize> = HashMap::new();
    let mut tips = Vec::new();
    for &id in &range.commits {
        let commit = store.commit(id)?;
        commit
            .parents
            .iter()
            .for_each(|&parent| *children.entry(parent).or_default() += 1);
        tips.extend(
            commit
                .parents
                .iter()
                .skip(1)
                .filter(|parent| inside.contains(parent)),
        );
    }
    let merged_tips: HashSet<Id> = tips.iter().copied().collect();
    let label = |id: Id| format!("after-{}", &id.to_string()[..12]);
    let place = |id: Option<Id>| match id {
        Some(id) if inside.contains(&id) => label(id),
        Some(id) if Some(id) != range.old_base => id.to_string(),
        None if range.onto.is_none() || range.old_base.is_some() => NEW_ROOT.into(),
        _ => "onto".into(),
    };

    let mut steps = vec![Step::Label("onto".into())];
    let mut placed = HashSet::new();
    for tip in tips.into_iter().chain([range.tip]) {
        let (mut chain, mut below) = (Vec::new(), Some(tip));
        while let Some(id) = below.filter(|id| inside.contains(id) && placed.insert(*id)) {
            let commit = store.commit(id)?;
            below = commit.parent();
            chain.push(commit);
        }
        if !chain.is_empty() {
            let is_outside = below.is_none_or(|below| !inside.contains(&below));
            steps.push(Step::Reset(
                if moves_cousins && is_outside && range.onto.is_some() {
                    "onto".into()
                } else {
                    place(below)
                },
            ));
        }
        for commit in chain.into_iter().rev() {
            let parents: Vec<String> = commit
                .parents
                .iter()
                .skip(1)
                .map(|&parent| place(Some(parent)))
                .collect();
            steps.push(if commit.is_merge() {
                Step::Merge(Merge {
                    original: Some(commit.id),
                    reword: false,
                    parents,
                    subject: String::new(),
                })
            } else {
                Step::Commit(Action::Pick, commit.id)
            });
            if merged_tips.contains(&commit.id)
                || children.get(&commit.id).is_some_and(|&count| count > 1)
            {
                steps.push(Step::Label(label(commit.id)));
            }
        }
    }
    Ok(steps)
}
