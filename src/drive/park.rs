//! Leaving a run at a stop, so that we or plain git can take it on.

use super::driver::Driver;
use super::outcome::Outcome;
use crate::journal::aside::{self, Slot};
use crate::journal::{self, backup};
use crate::model::{Result, shell_word};
use crate::sequencer::{
    Block, KEEP_ANSWER_MARK, PAUSE, RETURN_FILES_MARK, Rebase, Situation, StateFile, Stop,
};
use crate::todo::Step;

/// A todo line reaches the shell as one argument, and systems limit that.
const LONGEST_COMMAND: usize = 100_000;

impl Driver<'_> {
    /// Leaves the rebase so that we, or plain git, can take it on.
    pub fn stop(mut self) -> Result<Outcome> {
        let situation = Situation::read(self.repo)?;
        let is_a_stop = !matches!(situation.stop, Stop::Blocked(Block::HalfStarted));
        if let (Ok((rebase, head)), true) = (situation.require_rebase(), is_a_stop) {
            self.run
                .record_stop(&self.repo.refs, &situation.stop, &rebase, head)?;
            self.park(&rebase)?;
            if !matches!(situation.stop, Stop::Blocked(_)) {
                aside::put_back_unseen(self.repo, &self.run.id)?;
            }
        }
        if self.observe()? {
            self.run.save(self.repo)?;
        }
        Ok(self.outcome)
    }

    /// Tells git what it has to give back if it is the one to end this rebase.
    pub fn park(&mut self, rebase: &Rebase) -> Result<()> {
        rebase.leave_to_plain_git(
            self.repo,
            &self.steps_after_the_question(rebase),
            self.return_files_step().as_ref(),
        )?;
        if let Some(stash) = self.run.autostash() {
            rebase.dir.write(
                self.repo,
                StateFile::Autostash,
                format!("{}\n", stash.commit),
            )?;
            self.run.set_stash_with_git(true);
        }
        journal::watch_plain_git(self.repo, &self.run.id);
        // Without the hook, the next verb still takes the verdict.
        let _ = self.repo.env.arm_guards();
        self.run.set_made(rebase.rewritten.iter().copied());
        self.run.save(self.repo)
    }

    /// Only we can make use of the answer for the whole branch, so git is to pause with it. If it
    /// is told to go on all the same, a ref keeps what the `reset` behind would leave.
    fn steps_after_the_question(&self, rebase: &Rebase) -> Vec<Step> {
        if !self.run.asks_for_whole_branch(rebase.current()) {
            return Vec::new();
        }
        let is_open = rebase
            .note
            .step
            .as_ref()
            .is_none_or(|note| note.closed_at.is_none());
        let pause: &[Step] = if is_open { &PAUSE } else { &[] };
        let kept = backup::saved_ref(&self.run.id, backup::SAVED_TIP);
        [
            pause,
            &[Step::Exec(format!(
                "git update-ref {kept} HEAD{KEEP_ANSWER_MARK}"
            ))],
        ]
        .concat()
    }

    fn return_files_step(&self) -> Option<Step> {
        let moves: Vec<String> = aside::kept_files(&self.repo.env, &self.run.id)
            .into_iter()
            .filter(|slot| slot.version.is_none())
            .map(|Slot { path, kept, .. }| {
                let word = |path: &[u8]| shell_word(&[b"./", path].concat());
                let (folder, path) = (
                    word(path.folders().last().unwrap_or_default().bytes()),
                    word(path.bytes()),
                );
                let kept = shell_word(kept.as_os_str().as_encoded_bytes());
                format!(
                    "test -e {path} || test -L {path} || {{ mkdir -p {folder} && mv {kept} \
                     {path}; }}; "
                )
            })
            .collect();
        let command = moves.concat() + "true" + RETURN_FILES_MARK;
        (!moves.is_empty() && command.len() < LONGEST_COMMAND).then_some(Step::Exec(command))
    }
}
