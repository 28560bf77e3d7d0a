//! Telling a rebase's stops apart. Git's own files look alike at several of them; what decides is how HEAD stands to
//! the commit that was HEAD when the step began.

use super::{Block, Discarding, Moved, Rebase, Stop, merge_heads};
use crate::git::{Head, IndexChanges, Repo, Sides};
use crate::model::{Id, Result};
use crate::todo::{Step, chain_start, folds_next};

/// How far back HEAD's reflog is searched for what happened at one stop.
const REFLOG_DEPTH: usize = 200;

/// Also fills in `rebase.before` and `rebase.made`, and takes a step that git queued again out of the todo.
pub fn classify(
    repo: &Repo,
    rebase: &mut Rebase,
    head: &Head,
    index: &IndexChanges,
    picking: Option<Id>,
) -> Result<Stop> {
    let on_branch = head.branch.is_some();
    let Some(head) = head.commit else {
        return Ok(moved(
            rebase.position_after(repo, rebase.done.len())?.commit,
            Moved::CheckedOut,
        ));
    };
    if on_branch {
        let stop = on_a_branch(repo, rebase, head)?;
        let is_aborting = rebase.discarding() == Some(Discarding::Abort);
        return Ok(if is_aborting {
            Stop::Blocked(Block::CutShort(Discarding::Abort))
        } else {
            stop
        });
    }
    rebase.jump.take_if(|target| *target == head);
    let stop = match rebase.jump {
        Some(_) => Stop::Blocked(Block::Halted),
        None => Evidence {
            repo,
            rebase,
            head,
            index,
            picking,
        }
        .stop()?,
    };
    if let Some(verb) = rebase.discarding() {
        return Ok(Stop::Blocked(Block::CutShort(verb)));
    }
    if matches!(stop, Stop::Paused) && has_moved_the_branch(repo, rebase, head)? {
        return Ok(Stop::Blocked(Block::HalfStarted));
    }
    let git_failed = rebase
        .note
        .step
        .as_ref()
        .is_some_and(|note| note.git_said.is_some());
    Ok(match (rebase.bad_todo.clone(), stop) {
        _ if !index.unmerged.is_empty() => Stop::Conflicted,
        (Some(failure), _) => Stop::Blocked(Block::BadTodo(failure)),
        (None, Stop::Resolved) if git_failed => Stop::Blocked(Block::CommitNotMade),
        (None, Stop::Paused) if git_failed => Stop::Blocked(Block::Halted),
        (None, stop) => stop,
    })
}

/// Git ends a rebase by moving the branch, and only then attaches HEAD to it.
fn has_moved_the_branch(repo: &Repo, rebase: &Rebase, head: Id) -> Result<bool> {
    let may_be_ending =
        rebase.todo.is_empty() && head != rebase.orig_head && !rebase.dir.is_at_break();
    Ok(rebase
        .branch
        .as_deref()
        .filter(|_| may_be_ending)
        .map(|branch| repo.refs.lookup(branch))
        .transpose()?
        == Some(Some(head)))
}

fn moved(expected: Id, how: Moved) -> Stop {
    Stop::Blocked(Block::HeadMoved { expected, how })
}

/// A rebase works on a detached HEAD from its first checkout to its last step.
fn on_a_branch(repo: &Repo, rebase: &Rebase, head: Id) -> Result<Stop> {
    let log = repo.refs.reflog("HEAD", REFLOG_DEPTH)?;
    let this_rebase = log
        .iter()
        .position(|entry| entry.message.contains("(start)"))
        .map_or(&log[..], |start| &log[..=start]);
    let left_from = this_rebase.windows(2).find(|pair| {
        let from = pair[0]
            .message
            .strip_prefix("checkout: moving from ")
            .and_then(|rest| rest.split(' ').next());
        from.and_then(Id::parse).is_some()
    });
    let ended = this_rebase
        .iter()
        .any(|entry| entry.message.contains("(finish)") || entry.message.contains("(abort)"));
    let never_left = rebase.note.handed.as_ref().is_some_and(|handed| {
        handed.begins
            && !this_rebase
                .iter()
                .any(|entry| entry.message.contains("(start)") && Some(entry.id) == handed.checkout)
    });
    Ok(match left_from {
        Some(pair) if !ended && !never_left => moved(pair[1].id, Moved::CheckedOut),
        _ if head == rebase.orig_head
            || rebase.todo.is_empty() && rebase.branch == repo.refs.head()?.branch =>
        {
            Stop::Blocked(Block::HalfStarted)
        }
        _ => moved(
            rebase.position_after(repo, rebase.done.len())?.commit,
            Moved::CheckedOut,
        ),
    })
}

struct Evidence<'a> {
    repo: &'a Repo,
    rebase: &'a mut Rebase,
    head: Id,
    index: &'a IndexChanges,
    picking: Option<Id>,
}

impl Evidence<'_> {
    fn stop(&mut self) -> Result<Stop> {
        let note = self.rebase.note.step.clone().unwrap_or_default();
        self.rebase.before = note.before;
        let failed = note.failed_check.is_some();
        let Some(step) = self.rebase.current().cloned() else {
            return self.between_steps(note.closed_at, failed);
        };
        let recorded = step.commit().is_some_and(|old| {
            let pending = self
                .rebase
                .dir
                .text("rewritten-pending")
                .unwrap_or_default();
            self.rebase.new_id(old).is_some() || pending.contains(&old.to_string())
        });
        let is_over = recorded && !self.rebase.dir.has("stopped-sha") && self.picking.is_none();
        if note.closed_at.is_some() || is_over {
            return self.between_steps(note.closed_at, failed);
        }
        let requeued = self.rebase.todo.first() == Some(&step) && self.index.unmerged.is_empty();
        let stop = match &step {
            _ if step.commits() => self.at_commit(&step)?,
            // Git stops at an `exec` only when it failed or was killed.
            Step::Exec(_) => self.between_steps(note.before, true)?,
            Step::Break => return self.between_steps(note.before, failed),
            _ if requeued || self.is_unmade(&step)? => Stop::Blocked(Block::StepNotMade),
            _ => self.between_steps(None, failed)?,
        };
        let exec_requeued =
            matches!(step, Step::Exec(_)) && self.rebase.dir.has("reschedule-failed-exec");
        if requeued
            && (exec_requeued
                || matches!(
                    stop,
                    Stop::Blocked(Block::StepNotMade | Block::CommitNotMade)
                ))
        {
            self.rebase.todo.remove(0);
        }
        Ok(stop)
    }

    /// Git counts a step as done before it makes it.
    fn is_unmade(&self, step: &Step) -> Result<bool> {
        let dir = &self.rebase.dir;
        Ok(match step {
            Step::Reset(_) => {
                let target = self
                    .rebase
                    .position_after(self.repo, self.rebase.done.len())?;
                target.exact && target.commit != self.head
            }
            _ if dir.is_at_break() => false,
            Step::Label(name) => self
                .repo
                .refs
                .lookup(&format!("refs/rewritten/{name}"))?
                .is_none(),
            Step::UpdateRef(name) => dir
                .carried_refs()
                .iter()
                .any(|carried| carried.name == *name && carried.after.is_none()),
            _ => false,
        })
    }

    /// At a pause, HEAD may be amended or built on, but it must not leave the commits made so far behind.
    fn between_steps(&mut self, known: Option<Id>, check_failed: bool) -> Result<Stop> {
        let position = self
            .rebase
            .position_after(self.repo, self.rebase.done.len())?;
        let chain = chain_start(&self.rebase.done);
        // Inside a chain of fixups git's records do not say where HEAD was.
        let unknown = chain.is_some() && position.commit == self.rebase.onto;
        let expected = known.unwrap_or(if unknown { self.head } else { position.commit });
        self.rebase.before.get_or_insert(expected);
        if self.head != expected && !self.descends(expected)? {
            let floor = self
                .repo
                .store
                .commit(expected)?
                .parent()
                .filter(|_| chain.is_some());
            let rewrote_own_commit = match floor {
                Some(floor) => self.head != floor && self.descends(floor)?,
                None => chain.is_some(),
            };
            if !rewrote_own_commit {
                let amended = self.is_sibling_of(expected)? || floor == Some(self.head);
                return Ok(moved(
                    expected,
                    if amended {
                        Moved::Miscommitted
                    } else {
                        Moved::CheckedOut
                    },
                ));
            }
        }
        let made_by_run =
            self.head != self.rebase.onto && (chain.is_some() || self.head != position.commit);
        Ok(if check_failed {
            Stop::CheckFailed { made_by_run }
        } else {
            Stop::Paused
        })
    }

    fn at_commit(&mut self, step: &Step) -> Result<Stop> {
        let before = match self.rebase.before {
            Some(before) => before,
            None => self.infer_before(step)?,
        };
        self.rebase.before = Some(before);
        let taken_out = self
            .rebase
            .note
            .step
            .as_ref()
            .and_then(|note| note.taken_out);
        self.rebase.made = taken_out.or(self.rebase.dir.id("amend").filter(|&made| made != before));
        if step.folds() && self.head != before {
            return Ok(match () {
                () if self.is_sibling_of(before)? => Stop::Applied,
                () if self.descends(before)? => moved(before, Moved::Miscommitted),
                () => moved(before, Moved::CheckedOut),
            });
        }
        match self.rebase.made {
            Some(whole) if self.head == before && !step.folds() => Ok(Stop::Unapplied {
                whole: self.last_whole(whole, before)?.unwrap_or(whole),
            }),
            _ if self.head == before => self.uncommitted(step),
            made if !self.descends(before)? => Ok(match self.is_sibling_of(before)? {
                true => moved(before, Moved::Miscommitted),
                false => moved(made.unwrap_or(before), Moved::CheckedOut),
            }),
            Some(made) if made != self.head => match self.last_whole(made, before)? {
                Some(whole) if !self.holds_all_of(whole, before)? => Ok(Stop::Unapplied { whole }),
                _ => Ok(Stop::Applied),
            },
            _ => Ok(Stop::Applied),
        }
    }

    /// HEAD is still the commit before.
    fn uncommitted(&self, step: &Step) -> Result<Stop> {
        let stopped = self.rebase.dir.has("stopped-sha");
        let requeued = self.rebase.todo.first() == Some(step) && !self.had_conflict();
        let staged = !self.index.staged.is_empty();
        Ok(match step {
            Step::Merge(_) if merge_heads(self.repo).is_empty() => {
                Stop::Blocked(Block::StepNotMade)
            }
            // Git writes `MERGE_HEAD` before it merges, and may have been killed between the two.
            Step::Merge(_) if self.rebase.note.handed.is_some() && !staged && !stopped => {
                Stop::Blocked(Block::StepNotMade)
            }
            Step::Merge(_) => Stop::Resolved,
            // In the middle of a chain the commit is only empty until the next fixup.
            _ if staged && step.folds() && self.fold_would_empty()? => {
                if folds_next(&self.rebase.todo) {
                    Stop::Resolved
                } else {
                    Stop::Emptied
                }
            }
            _ if staged && stopped && self.picking.is_none() && !requeued => Stop::Resolved,
            _ if staged && self.had_conflict() && stopped => Stop::Resolved,
            _ if staged => Stop::Blocked(Block::CommitNotMade),
            _ if (stopped || self.picking.is_some()) && !requeued => Stop::Emptied,
            _ => Stop::Blocked(Block::StepNotMade),
        })
    }

    fn had_conflict(&self) -> bool {
        std::fs::read(self.repo.env.git_dir.join("MERGE_MSG"))
            .is_ok_and(|message| bstr::ByteSlice::contains_str(&message[..], " Conflicts:\n"))
    }

    fn fold_would_empty(&self) -> Result<bool> {
        let parent = self.repo.store.commit(self.head)?.parent();
        Ok(self.index.unmerged.is_empty()
            && self.repo.worktree.staged_tree(Some(self.head))?
                == self.repo.store.tree_of(parent)?)
    }

    /// For a step that plain git began.
    fn infer_before(&self, step: &Step) -> Result<Id> {
        let position = self
            .rebase
            .position_after(self.repo, self.rebase.done.len() - 1)?;
        let amend = self.rebase.dir.id("amend");
        let below = |commit: Id| -> Result<Id> {
            let (made, original) = (
                self.repo.store.commit(commit)?,
                step.commit()
                    .map(|id| self.repo.store.commit(id))
                    .transpose()?,
            );
            let is_replay = original.is_none_or(|original| {
                original.subject() == made.subject() || original.author == made.author
            });
            let parent = made
                .parent()
                .or(self.rebase.fake_root)
                .filter(|_| is_replay && commit != position.commit);
            Ok(parent.unwrap_or(commit))
        };
        let nothing_committed =
            self.picking.is_some() && !self.index.staged.is_empty() || self.had_conflict();
        match amend {
            Some(amend) if step.folds() => Ok(amend),
            Some(_) if position.exact => Ok(position.commit),
            Some(amend) => below(amend),
            None if nothing_committed => Ok(self.head),
            None if position.exact => Ok(position.commit),
            None if step.folds() => Ok(self.head),
            None => below(self.head),
        }
    }

    /// The step's commit as it stood when it was taken out, by `split` or by hand. None if it never was.
    fn last_whole(&self, made: Id, before: Id) -> Result<Option<Id>> {
        if let Some(whole) = self
            .rebase
            .note
            .step
            .as_ref()
            .and_then(|note| note.taken_out)
        {
            return Ok(Some(whole));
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

    /// By trees, because `git status` can be empty while a file that the commit added is left out.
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

    fn descends(&self, ancestor: Id) -> Result<bool> {
        self.rebase.real(ancestor).map_or(Ok(true), |ancestor| {
            self.repo.store.is_ancestor(ancestor, self.head)
        })
    }

    fn is_sibling_of(&self, other: Id) -> Result<bool> {
        Ok(self.repo.store.commit(self.head)?.parents == self.repo.store.commit(other)?.parents)
    }
}
