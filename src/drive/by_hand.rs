//! What somebody did at a stop with plain git, where no verb of ours saw it.

use super::trail::Trail;
use crate::git::Repo;
use crate::journal::{Event, Run};
use crate::model::Waiver;
use crate::model::{Code, Id, Result};
use crate::todo::{Action, Step};

/// Notes what somebody did at the stops that they then left with plain git, by HEAD's reflog.
pub fn note_work_by_hand(repo: &Repo, run: &mut Run) -> Result<()> {
    let may_stop = |step: &Step| {
        matches!(
            step,
            Step::Commit(Action::Edit, _) | Step::Break | Step::Exec(_)
        )
    };
    if !run.series().steps.iter().any(may_stop) {
        return Ok(());
    }
    for pair in Trail::read(&repo.refs, run)?.entries.windows(2) {
        if !pair[1].is_of("reset") && !pair[1].is_of("(amend)") {
            continue;
        }
        let left = repo.store.commit(pair[0].id)?;
        let is_its_original = |&id: &Id| {
            repo.store
                .commit(id)
                .is_ok_and(|old| old.author == left.author && old.subject() == left.subject())
        };
        let originals = run
            .series()
            .originals
            .iter()
            .copied()
            .filter(is_its_original);
        let events: Vec<Event> = if pair[1].is_of("(amend)") {
            originals
                .filter(|&id| may_have_failed_exec(run, id))
                .map(Event::Amended)
                .collect()
        } else if left.parent() == Some(pair[1].id) {
            originals
                .filter(|&id| is_split_unchecked(run, id))
                .map(Event::TakenOut)
                .collect()
        } else {
            Vec::new()
        };
        run.record_all(events);
    }
    Ok(())
}

/// Whether an `exec` step follows the commit, and we have not seen how that went. Where one fails,
/// amending the commit is the way on.
fn may_have_failed_exec(run: &Run, commit: Id) -> bool {
    let after = run
        .series()
        .steps
        .iter()
        .skip_while(|step| step.replays() != Some(commit))
        .skip(1);
    let mut until_next_commit = after.take_while(|step| !step.commits() || step.folds());
    let facts = run.facts();
    !facts.exec_quiet.contains(&commit)
        && !facts.amended.contains(&commit)
        && !facts.exec_amended.contains(&commit)
        && until_next_commit.any(|step| matches!(step, Step::Exec(_)))
}

/// Whether no guard of ours has seen that the pieces of a commit that was taken out add up. The
/// verdict then has to.
fn is_split_unchecked(run: &Run, commit: Id) -> bool {
    let waiver = Waiver {
        code: Code::SplitIncomplete,
        commit: Some(commit),
    };
    !run.facts().left_whole.contains(&commit) && !run.waivers().contains(&waiver)
}
