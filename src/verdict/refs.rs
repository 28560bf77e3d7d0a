//! The branches that were to be carried along.

use std::collections::HashSet;

use super::Finding;
use super::account::Account;
use super::pairing::Paired;
use crate::git::short_ref;
use crate::model::{Code, Id, Result, list};
use crate::todo::Step;

pub fn check(account: &mut Account, paired: &Paired) -> Result<()> {
    let (repo, run, series) = (account.repo, account.audit.run, account.audit.series);
    let is_ended = run.new_tip().is_some();
    let names: HashSet<&str> = series.carried.iter().map(|branch| &*branch.name).collect();
    let carried = || {
        run.refs()
            .iter()
            .filter(|moved| names.contains(&*moved.name))
    };
    for (deleted, before) in carried()
        .filter(|moved| is_ended && moved.after.is_none())
        .filter_map(|moved| Some((moved, moved.before?)))
    {
        let message = format!(
            "{} was to be carried along, and has been deleted. It was at {}; `undo` makes it \
             again.",
            short_ref(&deleted.name),
            repo.store.commit(before)?
        );
        account.find(Finding::new(Code::RefNotMoved, Some(before), message), &[]);
    }
    for moved in carried().filter(|moved| moved.after == moved.before) {
        let step = Step::UpdateRef(moved.name.clone());
        let Some(at) = series.steps.iter().position(|other| *other == step) else {
            continue;
        };
        if moved
            .before
            .is_some_and(|before| paired.news.contains(&before) || Some(before) == series.onto)
        {
            continue;
        }
        let mut message = format!(
            "{} was to be carried along, and the run did not move it.",
            short_ref(&moved.name)
        );
        if let Some(place) = place_after(&series.steps[..at], paired).or(series.onto) {
            message += &format!(" It belongs on {}.", repo.store.commit(place)?);
            if let Some((before, now)) = moved
                .before
                .zip(repo.refs.lookup(&moved.name)?)
                .filter(|(old, now)| old != now)
            {
                let gained = repo
                    .store
                    .commit_refs(&repo.store.range(now, &[before, series.old_tip, place])?)?;
                if !gained.is_empty() {
                    let call = format!("start {} --onto {}", before.short(), place.short());
                    message += &format!(
                        " It has gained {}: to keep that, run `{call}` on it.",
                        list(gained)
                    );
                }
            }
        }
        account.find(Finding::new(Code::RefNotMoved, moved.before, message), &[]);
    }
    Ok(())
}

/// The last new commit that these steps made.
fn place_after(steps: &[Step], paired: &Paired) -> Option<Id> {
    steps
        .iter()
        .rev()
        .filter_map(Step::replays)
        .find_map(|old| {
            paired
                .groups
                .iter()
                .find(|group| group.members().contains(&old))?
                .news
                .last()
                .copied()
        })
}
