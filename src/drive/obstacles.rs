//! What has come into a run's way while it was stopped.

use super::driver::Driver;
use crate::checkout::Room;
use crate::git::short_ref;
use crate::model::{Id, Result, Warning};
use crate::plan;
use crate::sequencer::Rebase;
use crate::todo::Step;

/// Sets aside what has appeared in the way since the run began, and lets go of branches that others
/// have moved or checked out.
pub fn clear_the_way(driver: &mut Driver, rebase: &mut Rebase, head: Id) -> Result<()> {
    let repo = driver.repo;
    let local_changes = repo.worktree.begin_local_changes();
    let steps = [rebase.current().cloned().as_slice(), &rebase.todo[..]].concat();
    let is_unmade =
        rebase.note.step.as_ref().is_some_and(|note| note.requeued) || rebase.before == Some(head);
    let steps = if is_unmade || rebase.done.is_empty() {
        &steps[..]
    } else {
        &steps[1..]
    };
    let touched = plan::touched_paths(repo, head, rebase.jump.or(Some(head)), steps, &[])?;
    let (staged, local) = (repo.worktree.staged_tree(Some(head))?, local_changes()?);
    Room::find(repo, staged, &local, &touched)?.make(repo, &driver.run.id)?;
    if !local.falsely_modified.is_empty() {
        repo.clear_false_modifications()?;
    }
    let_go_of_branches(driver, rebase)
}

fn let_go_of_branches(driver: &mut Driver, rebase: &Rebase) -> Result<()> {
    let (repo, carried) = (driver.repo, rebase.dir.carried_refs());
    if carried.is_empty() {
        return Ok(());
    }
    let now = repo.refs.lookup_all(
        &carried
            .iter()
            .map(|carried| &*carried.name)
            .collect::<Vec<_>>(),
    )?;
    let (elsewhere, mut kept) = (repo.refs.branches_elsewhere()?, Vec::new());
    for (branch, now) in carried.iter().zip(now) {
        let name = short_ref(&branch.name);
        let is_planned = branch.after.is_some()
            || rebase
                .done
                .iter()
                .chain(&rebase.todo)
                .any(|step| matches!(step, Step::UpdateRef(name) if *name == branch.name));
        if !is_planned {
            // Git deletes a branch whose record outlives its line, as it does when the todo file is
            // edited directly.
            driver
                .outcome
                .remarks
                .warn(Warning::BranchNoLongerCarried { name: name.into() });
        } else if branch.before != now {
            driver
                .outcome
                .remarks
                .warn(Warning::BranchMovedDuringRun { name: name.into() });
        } else if let Some((_, place)) = elsewhere.iter().find(|(other, _)| *other == branch.name) {
            driver.outcome.remarks.warn(Warning::BranchCheckedOut {
                name: name.into(),
                worktree: place.clone(),
            });
        } else {
            kept.push(branch.clone());
        }
    }
    if kept.len() < carried.len() {
        rebase.dir.write_carried_refs(repo, &kept)
    } else {
        Ok(())
    }
}
