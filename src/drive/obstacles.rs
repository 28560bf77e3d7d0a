//! What has come into a run's way while it was stopped.

use super::driver::Driver;
use crate::{
    git::short_ref,
    journal::aside,
    model::{Id, Result},
    plan,
    state::Rebase,
};

/// Sets aside what has appeared in the way since the run began, and lets go of branches that others have moved or checked out.
pub fn clear_the_way(driver: &mut Driver, rebase: &mut Rebase, head: Id) -> Result<()> {
    let repo = driver.repo;
    let steps = [rebase.current().cloned().as_slice(), &rebase.todo[..]].concat();
    let is_unmade = rebase.note.step.as_ref().is_some_and(|note| note.requeued) || rebase.before == Some(head);
    let steps = if is_unmade || rebase.done.is_empty() { &steps[..] } else { &steps[1..] };
    let written = plan::written_paths(repo, head, rebase.jump.or(Some(head)), steps, &[])?;
    aside::move_away(repo, &driver.run.id, &aside::in_the_way(repo, written)?)?;

    let_go_of_branches(driver, rebase)
}

fn let_go_of_branches(driver: &mut Driver, rebase: &Rebase) -> Result<()> {
    let (repo, carried) = (driver.repo, rebase.dir.carried_refs());
    if carried.is_empty() {
        return Ok(());
    }
    let now = repo.lookup_all(&carried.iter().map(|carried| &*carried.name).collect::<Vec<_>>())?;
    let (elsewhere, mut kept) = (repo.branches_elsewhere()?, Vec::new());
    for (branch, now) in carried.iter().zip(now) {
        let name = short_ref(&branch.name);
        if branch.before != now {
            driver.driven.warn("branch_moved", format!("{name} moved during the run, and is left where it now is."));
        } else if let Some((_, place)) = elsewhere.iter().find(|(other, _)| *other == branch.name) {
            let message = format!("{name} is now checked out in {}, and is left where it is.", place.display());
            driver.driven.warn("branch_left_behind", message);
        } else {
            kept.push(branch.clone());
        }
    }
    if kept.len() < carried.len() { rebase.dir.write_carried_refs(repo, &kept) } else { Ok(()) }
}
