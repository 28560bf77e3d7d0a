//! A commit that is already made, and that a fixup or the fix for a failed check leaves with no
//! change.

use crate::git::Repo;
use crate::journal::{Event, Run};
use crate::model::{Id, Result};
use crate::sequencer::{Rebase, Situation, StepNote, Stop};
use crate::todo::{Action, Step, chain_start};

pub struct Emptied {
    /// The commit below it.
    parent: Id,
    /// The place of the first done step that goes with it.
    from: usize,
    /// The last original in it.
    pub last: Id,
}

impl Emptied {
    pub fn find(repo: &Repo, situation: &Situation) -> Result<Option<Self>> {
        let Some((rebase, head)) = situation.active_rebase().zip(situation.head.commit) else {
            return Ok(None);
        };
        let is_checked = matches!(situation.stop, Stop::CheckFailed { made_by_run: true });
        if !is_checked && !situation.cancels_head() {
            return Ok(None);
        }
        let Some(start) = chain_start(&rebase.done) else {
            return Ok(None);
        };
        let made = repo.store.commit(head)?;
        if made.is_merge() {
            return Ok(None);
        }
        let last = rebase.done[start..].iter().rev().find_map(Step::replays);
        let Some((parent, last)) = made.parent().or(rebase.fake_root).zip(last) else {
            return Ok(None);
        };
        if is_checked {
            let fixed = repo.worktree.with_working_files(
                repo.worktree.staged_tree(Some(head))?,
                &repo.worktree.local_changes()?.unstaged,
            )?;
            if fixed == made.tree || fixed != repo.store.tree_of(parent)? {
                return Ok(None);
            }
        }
        // Of a commit that was split, the other pieces stay.
        let is_a_piece = rebase.done[start].action() == Some(Action::Edit)
            && rebase.position_after(&repo.refs, start)?.commit != parent;
        let from = start + usize::from(is_a_piece);
        Ok((from < rebase.done.len()).then_some(Self { parent, from, last }))
    }

    /// Makes this the stop of one step that began at the parent, ready to be skipped. Returns the
    /// other commits that go.
    pub fn drop_earlier_steps(&self, run: &mut Run, rebase: &mut Rebase) -> Vec<Id> {
        let index = rebase.done.len();
        let earlier: Vec<usize> = (self.from..index - 1)
            .filter(|&at| rebase.done[at].commits())
            .collect();
        let dropped = earlier
            .into_iter()
            .filter_map(|at| drop_done(run, rebase, at))
            .collect();
        rebase.before = Some(self.parent);
        rebase.note.step = Some(StepNote {
            index,
            before: rebase.before,
            ..StepNote::default()
        });
        dropped
    }
}

/// Makes the done step at `at` a `drop`, and returns its commit.
pub fn drop_done(run: &mut Run, rebase: &mut Rebase, at: usize) -> Option<Id> {
    let step = rebase.done.get_mut(at)?;
    let commit = step.commit()?;
    *step = Step::Commit(Action::Drop, commit);
    run.record(Event::Skipped(commit));
    let mut steps = run.series().steps.clone();
    if let Some(planned) = steps.iter_mut().find(|step| step.commit() == Some(commit)) {
        *planned = Step::Commit(Action::Drop, commit);
    }
    run.set_steps(&steps);
    rebase.rewritten.retain(|&(old, _)| old != commit);
    Some(commit)
}
