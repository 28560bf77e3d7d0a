//! The lists of a rebase: its steps, the commits that it has rewritten, and the branches that it
//! carries.

use super::dir::SequencerDir;
use super::file::StateFile;
use crate::git::{LockedRepo, Repo, Store, Version};
use crate::model::{Id, Result};
use crate::rewrite::RefMove;
use crate::todo::{self, Action, Step};

/// Ends the `exec` line that returns files set aside when plain git completes a run. It is no step
/// of the plan.
pub const RETURN_FILES_MARK: &str = " # rebase-safe: return the files set aside";

/// Ends the `exec` line that keeps the answer for the whole branch, if plain git goes on without
/// it.
pub const KEEP_ANSWER_MARK: &str = " # rebase-safe: keep the answer";

/// Ends the `reset` line that checks out what was replayed in memory. It is no step of the plan
/// either.
const JUMP_MARK: &str = " # rebase-safe: replayed in memory";

/// Makes git hand control back to us. The `noop` tells it from a `break` of the user's.
pub const PAUSE: [Step; 2] = [Step::Noop, Step::Break];

/// Some gits crash on reading `drop` with a merge. A label of this name and the merge's id stands
/// in, and does nothing.
const DROPPED_MERGE: &str = "rebase-safe-drop-";

/// The step that checks out commits made in memory.
pub fn jump_to(commit: Id) -> Step {
    Step::Reset(format!("{commit}{JUMP_MARK}"))
}

fn jump_target(line: &str) -> Option<Id> {
    Id::parse(line.trim_end().strip_suffix(JUMP_MARK)?.split_once(' ')?.1)
}

impl SequencerDir {
    /// Whether the last line that git carried out is a `break`, ours or the user's.
    pub fn is_at_break(&self) -> bool {
        self.text(StateFile::Done)
            .is_some_and(|done| done.lines().last() == Some("break"))
    }

    /// The steps in a list, without our own scaffolding.
    pub fn steps(&self, repo: &Repo, list: StateFile) -> Result<Vec<Step>> {
        let text = self.text(list).unwrap_or_default();
        let text: String = text
            .split_inclusive('\n')
            .map(|line| {
                if jump_target(line).is_some() {
                    "\n"
                } else {
                    line
                }
            })
            .collect();
        let lines = todo::parse(&text, repo.env.config.comment_prefix())?;
        let mut steps: Vec<Step> = Vec::new();
        for (_, step) in repo.refs.resolve_todo(lines)? {
            match step {
                Step::Break if steps.last() == Some(&Step::Noop) => {}
                Step::Exec(command)
                    if [RETURN_FILES_MARK, KEEP_ANSWER_MARK]
                        .iter()
                        .any(|mark| command.ends_with(mark)) => {}
                Step::Label(name) => {
                    steps.push(match name.strip_prefix(DROPPED_MERGE).and_then(Id::parse) {
                        Some(merge) => Step::Commit(Action::Drop, merge),
                        None => Step::Label(name),
                    })
                }
                step => steps.push(step),
            }
        }
        steps.retain(|step| *step != Step::Noop);
        Ok(steps)
    }

    /// The steps that are done, `next` being the first of the todo. When git before 2.43 queues a
    /// failed step again, it also lists the step before it a second time.
    pub fn done(&self, repo: &Repo, next: Option<&Step>) -> Result<Vec<Step>> {
        let listed = self.steps(repo, StateFile::Done)?;
        let is_echo = |at: usize| {
            let following = listed.get(at + 1).or(next);
            at >= 2
                && listed[at] == listed[at - 2]
                && listed[at - 1].commits()
                && following == Some(&listed[at - 1])
        };
        let mut done: Vec<Step> = Vec::new();
        for (at, step) in listed.iter().enumerate() {
            let is_retry = at > 0 && is_echo(at - 1);
            if repo.env.version >= Version(2, 43) || !is_echo(at) && !is_retry {
                done.push(step.clone());
            }
        }
        Ok(done)
    }

    /// The commit of a jump that git has yet to make, or that was its last step.
    pub fn jump(&self) -> Option<Id> {
        let queued = self
            .text(StateFile::Todo)
            .and_then(|text| jump_target(text.lines().next()?));
        queued.or_else(|| jump_target(self.text(StateFile::Done)?.lines().last()?))
    }

    pub fn write_todo<'a>(
        &self,
        repo: &LockedRepo,
        steps: impl IntoIterator<Item = &'a Step>,
    ) -> Result<()> {
        self.write(repo, StateFile::Todo, text_for_git(&repo.store, steps)?)
    }

    pub fn write_done(&self, repo: &LockedRepo, done: &[Step], left: usize) -> Result<()> {
        self.write(repo, StateFile::Done, text_for_git(&repo.store, done)?)?;
        self.write(repo, StateFile::Msgnum, format!("{}\n", done.len()))?;
        self.write(repo, StateFile::End, format!("{}\n", done.len() + left))
    }

    /// Old and new commits, as the `post-rewrite` hook and the copying of notes will get them.
    pub fn rewritten(&self) -> Vec<(Id, Id)> {
        let text = self.text(StateFile::RewrittenList).unwrap_or_default();
        text.lines()
            .filter_map(|line| {
                line.split_once(' ')
                    .and_then(|(old, new)| Id::parse(old).zip(Id::parse(new)))
            })
            .collect()
    }

    pub fn write_rewritten(&self, repo: &LockedRepo, pairs: &[(Id, Id)]) -> Result<()> {
        self.write(
            repo,
            StateFile::RewrittenList,
            pairs
                .iter()
                .map(|(old, new)| format!("{old} {new}\n"))
                .collect::<String>(),
        )
    }

    /// The branches that git moves when the rebase ends. `after` is none until its `update-ref`
    /// step is made.
    pub fn carried_refs(&self) -> Vec<RefMove> {
        let text = self.text(StateFile::UpdateRefs).unwrap_or_default();
        let id = |line: &str| Id::parse(line).filter(|id| !id.is_null());
        let lines: Vec<&str> = text.lines().collect();
        lines
            .chunks_exact(3)
            .map(|record| RefMove {
                name: record[0].into(),
                before: id(record[1]),
                after: id(record[2]),
            })
            .collect()
    }

    pub fn write_carried_refs(&self, repo: &LockedRepo, refs: &[RefMove]) -> Result<()> {
        if refs.is_empty() {
            return self.remove(repo, StateFile::UpdateRefs);
        }
        let record = |carried: &RefMove| {
            format!(
                "{}\n{}\n{}\n",
                carried.name,
                repo.store.hex_or_null(carried.before),
                repo.store.hex_or_null(carried.after)
            )
        };
        self.write(
            repo,
            StateFile::UpdateRefs,
            refs.iter().map(record).collect::<String>(),
        )
    }
}

fn text_for_git<'a>(store: &Store, steps: impl IntoIterator<Item = &'a Step>) -> Result<String> {
    let line = |step: &Step| match *step {
        Step::Commit(Action::Drop, id) if store.commit(id)?.is_merge() => {
            Ok(format!("label {DROPPED_MERGE}{id}\n"))
        }
        _ => Ok(store.todo_line(step)? + "\n"),
    };
    steps.into_iter().map(line).collect()
}
