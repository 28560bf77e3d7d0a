//! Reading a `Snapshot` from git's files, the commits and HEAD's reflog.

use super::file::StateFile;
use super::labels::label_ref;
use super::note::StepNote;
use super::picks::{had_conflict, merge_heads};
use super::rebase::Rebase;
use super::snapshot::{BetweenSteps, HeadState, Kinship, OpenStep, Snapshot};
use crate::git::{Head, IndexChanges, ReflogEntry, Refs, Repo, Sides};
use crate::model::{Id, Result};
use crate::todo::{Step, chain_start, folds_next};

/// How far back HEAD's reflog is searched for what happened at one stop.
const REFLOG_DEPTH: usize = 200;

/// It also completes `rebase` with what it learns: `before`, `made`, and whether the jump is made.
pub fn read_snapshot(
    repo: &Repo,
    rebase: &mut Rebase,
    head: &Head,
    index: &IndexChanges,
    picking: Option<Id>,
) -> Result<Snapshot> {
    let note = rebase.note.step.clone().unwrap_or_default();
    let (had_conflict, mut has_moved_branch) = (had_conflict(&repo.env), false);
    let head = match (head.commit, &head.branch) {
        (None, _) => HeadState::Unborn {
            expected: rebase.position(&repo.refs)?.commit,
        },
        (Some(commit), Some(branch)) => on_a_branch(&repo.refs, rebase, commit, branch)?,
        (Some(head), None) => {
            rebase.jump.take_if(|target| *target == head);
            has_moved_branch = is_ending(&repo.refs, rebase, head)?;
            let detached = Detached {
                repo,
                rebase,
                note: &note,
                head,
                index,
                is_picking: picking.is_some(),
                had_conflict,
            };
            detached.state()?
        }
    };
    match &head {
        HeadState::InStep(open) => (rebase.before, rebase.made) = (Some(open.before), open.made),
        HeadState::Between(between) => rebase.before = note.before.or(Some(between.expected)),
        HeadState::BeforeUnmadeStep => rebase.before = note.before,
        _ => {}
    }
    Ok(Snapshot {
        head,
        step: rebase.current().cloned(),
        is_step_requeued: rebase.is_step_requeued(),
        reschedules_failed_exec: rebase.dir.has(StateFile::RescheduleFailedExec),
        fixup_follows: folds_next(&rebase.todo),
        has_own_commit: chain_start(&rebase.done).is_some(),
        bad_todo: rebase.bad_todo.clone(),
        note,
        is_handed_over: rebase.note.handover.is_some(),
        has_staged: !index.staged.is_empty(),
        has_unmerged: !index.unmerged.is_empty(),
        is_picking: picking.is_some(),
        is_merging: !merge_heads(&repo.env).is_empty(),
        has_stopped_sha: rebase.dir.has(StateFile::StoppedSha),
        had_conflict,
        has_moved_branch,
    })
}

/// Git ends a rebase by moving the branch, and only then attaches HEAD to it.
fn is_ending(refs: &Refs, rebase: &Rebase, head: Id) -> Result<bool> {
    let may_be_ending =
        rebase.todo.is_empty() && head != rebase.orig_head && !rebase.dir.is_at_break();
    match &rebase.branch {
        Some(branch) if may_be_ending => Ok(refs.lookup(branch)? == Some(head)),
        _ => Ok(false),
    }
}

/// A rebase works on a detached HEAD from its first checkout to its last step.
fn on_a_branch(refs: &Refs, rebase: &Rebase, head: Id, branch: &str) -> Result<HeadState> {
    let log = refs.reflog("HEAD", REFLOG_DEPTH)?;
    let is_start = |entry: &ReflogEntry| entry.message.contains("(start)");
    let this_rebase = log
        .iter()
        .position(is_start)
        .map_or(&log[..], |start| &log[..=start]);
    let left_from = this_rebase.windows(2).find(|pair| {
        let from = pair[0]
            .message
            .strip_prefix("checkout: moving from ")
            .and_then(|rest| rest.split(' ').next());
        from.and_then(Id::parse).is_some()
    });
    let has_ended = this_rebase
        .iter()
        .any(|entry| entry.message.contains("(finish)") || entry.message.contains("(abort)"));
    let never_left = rebase.note.handover.as_ref().is_some_and(|handover| {
        handover.begins
            && !this_rebase
                .iter()
                .any(|entry| is_start(entry) && Some(entry.id) == handover.checkout)
    });
    let is_past_last_step = rebase.todo.is_empty() && rebase.branch.as_deref() == Some(branch);
    Ok(match left_from {
        Some(pair) if !has_ended && !never_left => HeadState::OnBranch {
            expected: pair[1].id,
        },
        _ if head == rebase.orig_head || is_past_last_step => HeadState::AtHome,
        _ => HeadState::OnBranch {
            expected: rebase.position(refs)?.commit,
        },
    })
}

/// A rebase whose HEAD is detached, as it should be.
struct Detached<'a> {
    repo: &'a Repo,
    rebase: &'a Rebase,
    note: &'a StepNote,
    head: Id,
    index: &'a IndexChanges,
    is_picking: bool,
    had_conflict: bool,
}

impl Detached<'_> {
    fn state(&self) -> Result<HeadState> {
        if self.rebase.jump.is_some() {
            return Ok(HeadState::BeforeJump);
        }
        let between = |known, is_exec_open| {
            self.between_steps(known, is_exec_open)
                .map(HeadState::Between)
        };
        let Some(step) = self.rebase.current().filter(|step| !self.is_over(step)) else {
            return between(self.note.closed_at, false);
        };
        match step {
            _ if step.commits() => self.open_step(step).map(HeadState::InStep),
            // Git stops at an `exec` only when it failed or was killed.
            Step::Exec(_) => between(self.note.before, true),
            Step::Break => between(self.note.before, false),
            _ if self.is_unmade(step)? => Ok(HeadState::BeforeUnmadeStep),
            _ => between(None, false),
        }
    }

    fn is_over(&self, step: &Step) -> bool {
        let dir = &self.rebase.dir;
        let is_recorded = |old: Id| {
            let pending = dir.text(StateFile::RewrittenPending).unwrap_or_default();
            self.rebase.new_id(old).is_some() || pending.contains(&old.to_string())
        };
        self.note.closed_at.is_some()
            || step.commit().is_some_and(is_recorded)
                && !dir.has(StateFile::StoppedSha)
                && !self.is_picking
    }

    /// Git counts a step as done before it makes it.
    fn is_unmade(&self, step: &Step) -> Result<bool> {
        let dir = &self.rebase.dir;
        Ok(match step {
            _ if self.rebase.is_step_requeued() && self.index.unmerged.is_empty() => true,
            Step::Reset(_) => {
                let target = self.rebase.position(&self.repo.refs)?;
                target.exact && target.commit != self.head
            }
            _ if dir.is_at_break() => false,
            Step::Label(name) => self.repo.refs.lookup(&label_ref(name))?.is_none(),
            Step::UpdateRef(name) => dir
                .carried_refs()
                .iter()
                .any(|carried| carried.name == *name && carried.after.is_none()),
            _ => false,
        })
    }

    /// `known` is where our note says that the steps left HEAD.
    fn between_steps(&self, known: Option<Id>, is_exec_open: bool) -> Result<BetweenSteps> {
        let recorded = self.rebase.position(&self.repo.refs)?.commit;
        let has_own_commit = chain_start(&self.rebase.done).is_some();
        // Inside a chain of fixups git's records do not say where HEAD was.
        let is_unrecorded = has_own_commit && recorded == self.rebase.onto;
        let expected = known.unwrap_or(if is_unrecorded { self.head } else { recorded });
        Ok(BetweenSteps {
            expected,
            head_is: self.kinship(expected)?,
            made_by_run: self.head != self.rebase.onto && (has_own_commit || self.head != recorded),
            is_exec_open,
        })
    }

    fn open_step(&self, step: &Step) -> Result<OpenStep> {
        let before = match self.note.before {
            Some(before) => before,
            None => self.infer_before(step)?,
        };
        let amendable = self
            .rebase
            .dir
            .id(StateFile::Amend)
            .filter(|&made| made != before);
        let (made, head_is) = (self.note.taken_out.or(amendable), self.kinship(before)?);
        let missing = match (made, head_is) {
            _ if step.folds() => None,
            (Some(made), Kinship::Same) => Some(self.last_whole(made, before)?.unwrap_or(made)),
            (Some(made), Kinship::Descendant) if made != self.head => {
                match self.last_whole(made, before)? {
                    Some(whole) if !self.holds_all_of(whole, before)? => Some(whole),
                    _ => None,
                }
            }
            _ => None,
        };
        let fold_would_empty =
            step.folds() && head_is == Kinship::Same && self.staged_cancels_head()?;
        Ok(OpenStep {
            before,
            head_is,
            made,
            missing,
            fold_would_empty,
        })
    }

    fn staged_cancels_head(&self) -> Result<bool> {
        if self.index.staged.is_empty() || !self.index.unmerged.is_empty() {
            return Ok(false);
        }
        let parent = self.repo.store.commit(self.head)?.parent();
        Ok(self.repo.worktree.staged_tree(Some(self.head))? == self.repo.store.tree_of(parent)?)
    }

    /// HEAD as it was before a step that plain git began.
    fn infer_before(&self, step: &Step) -> Result<Id> {
        let position = self
            .rebase
            .position_after(&self.repo.refs, self.rebase.done.len() - 1)?;
        let below = |commit: Id| -> Result<Id> {
            let made = self.repo.store.commit(commit)?;
            let original = step
                .commit()
                .map(|id| self.repo.store.commit(id))
                .transpose()?;
            let is_replay = commit != position.commit
                && original.is_none_or(|original| {
                    original.subject() == made.subject() || original.author == made.author
                });
            let parent = if is_replay {
                made.parent().or(self.rebase.fake_root)
            } else {
                None
            };
            Ok(parent.unwrap_or(commit))
        };
        let nothing_committed =
            self.is_picking && !self.index.staged.is_empty() || self.had_conflict;
        match self.rebase.dir.id(StateFile::Amend) {
            Some(amend) if step.folds() => Ok(amend),
            Some(_) if position.exact => Ok(position.commit),
            Some(amend) => below(amend),
            None if nothing_committed => Ok(self.head),
            None if position.exact => Ok(position.commit),
            None if step.folds() => Ok(self.head),
            None => below(self.head),
        }
    }

    /// The step's commit as it stood when it was taken out, by `split` or by hand. None if it never
    /// was.
    fn last_whole(&self, made: Id, before: Id) -> Result<Option<Id>> {
        if self.note.taken_out.is_some() {
            return Ok(self.note.taken_out);
        }
        let log = self.repo.refs.reflog("HEAD", REFLOG_DEPTH)?;
        let Some(arrival) = log.iter().position(|entry| entry.id == made) else {
            return Ok(None);
        };
        Ok(log[..=arrival]
            .windows(2)
            .rev()
            .find(|pair| pair[0].id == before)
            .map(|pair| pair[1].id))
    }

    /// It goes by trees, because `git status` can be empty while a file that the commit added is
    /// left out.
    fn holds_all_of(&self, whole: Id, before: Id) -> Result<bool> {
        let tree = |commit| self.repo.store.tree_of(commit);
        let sides = Sides {
            base: tree(before)?,
            branch: tree(self.head)?,
            replaying: tree(whole)?,
        };
        if sides.branch == sides.replaying {
            return Ok(true);
        }
        let merged = self.repo.store.merge(sides)?;
        Ok(merged.clean && merged.tree == sides.branch)
    }

    fn kinship(&self, other: Id) -> Result<Kinship> {
        let store = &self.repo.store;
        // Every history goes down to where the fake root stands.
        let descends_from =
            |commit: Option<Id>| match commit.and_then(|commit| self.rebase.real(commit)) {
                Some(ancestor) => store.is_ancestor(ancestor, self.head),
                None => Ok(true),
            };
        if self.head == other {
            return Ok(Kinship::Same);
        }
        if self.rebase.fake_root == Some(other) {
            return Ok(Kinship::Descendant);
        }
        let (head, other) = (store.commit(self.head)?, store.commit(other)?);
        Ok(if head.parents == other.parents {
            Kinship::Sibling
        } else if other.parent() == Some(head.id) {
            Kinship::Parent
        } else if descends_from(Some(other.id))? {
            Kinship::Descendant
        } else if descends_from(other.parent())? {
            Kinship::Cousin
        } else {
            Kinship::Unrelated
        })
    }
}
