//! Verbs at work, each on a thread of its own, so that one can outlive the call that began it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use crate::model::{Audience, Cancel, Code, Failure, Result, Watcher};
use crate::verbs::{self, AnyReport, Context, Definition, Effect, Frontend, Invocation, Reader};

/// The same as a main thread has, so that a verb can do here whatever it can on the command line.
const STACK_BYTES: usize = 8 << 20;

#[derive(Clone, Default)]
pub struct Activity {
    /// What the verb last said it was doing.
    pub progress: Option<String>,
    pub ended: bool,
}

struct Reporter(watch::Sender<Activity>);

impl Watcher for Reporter {
    fn progress(&self, done: usize, total: usize, doing: &str) {
        let progress = if total == 0 {
            doing.into()
        } else {
            format!("{done}/{total} {doing}")
        };
        self.0
            .send_modify(|activity| activity.progress = Some(progress));
    }

    /// The end of a check's output is in the report.
    fn output(&self, _: &[u8]) {}
}

pub struct Job {
    pub verb: Definition,
    pub context: Context,
    pub activity: watch::Receiver<Activity>,
    outcome: Mutex<Option<Result<AnyReport>>>,
}

impl Job {
    pub fn has_ended(&self) -> bool {
        self.activity.borrow().ended
    }

    pub async fn ended(&self) {
        let _ = self
            .activity
            .clone()
            .wait_for(|activity| activity.ended)
            .await;
    }

    /// The outcome of an ended job, for the first to ask.
    pub fn take_outcome(&self) -> Option<Result<AnyReport>> {
        locked(&self.outcome).take()
    }

    pub fn shares_worktree(&self, other: &Context) -> bool {
        match (self.context.root(), other.root()) {
            (Some(mine), Some(theirs)) => mine == theirs,
            _ => self.context.dir == other.dir,
        }
    }
}

#[derive(Default)]
pub struct Jobs {
    writers: Mutex<Vec<Arc<Job>>>,
    /// Writers whose callers stopped waiting, oldest first. A `status` delivers their outcomes.
    unclaimed: Mutex<Vec<Arc<Job>>>,
}

impl Jobs {
    pub fn start(
        &self,
        verb: Definition,
        invocation: Invocation,
        dir: Option<PathBuf>,
        reader: Reader,
        max_bytes: Option<usize>,
    ) -> Result<Arc<Job>> {
        let (sender, activity) = watch::channel(Activity::default());
        let watcher = Arc::new(Reporter(sender.clone()));
        let audience = Audience {
            is_person: false,
            watcher,
            cancel: Cancel::default(),
        };
        let context = Context::new(dir, Frontend::Mcp, reader, audience, max_bytes);
        let job = Arc::new(Job {
            verb,
            context,
            activity,
            outcome: Mutex::default(),
        });
        let working = job.clone();
        let work = move || {
            let outcome = verbs::invoke(invocation, verb.effect, &working.context);
            *locked(&working.outcome) = Some(outcome);
            sender.send_modify(|activity| activity.ended = true);
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(work)
            .map_err(|error| {
                Failure::new(
                    Code::IoFailed,
                    format!("Could not start a thread: {error}."),
                )
            })?;
        if verb.effect != Effect::Reads {
            let mut writers = locked(&self.writers);
            writers.retain(|writer| !writer.has_ended());
            writers.push(job.clone());
        }
        Ok(job)
    }

    /// Keeps the outcome of a job whose caller will not see it.
    pub fn leave(&self, job: Arc<Job>) {
        if job.verb.effect != Effect::Reads {
            locked(&self.unclaimed).push(job);
        }
    }

    /// The writers that have not ended, oldest first.
    pub fn at_work(&self) -> Vec<Arc<Job>> {
        locked(&self.writers)
            .iter()
            .filter(|job| !job.has_ended())
            .cloned()
            .collect()
    }

    /// The oldest job in this worktree that was left and has ended.
    pub fn claim(&self, place: &Context) -> Option<Arc<Job>> {
        let mut unclaimed = locked(&self.unclaimed);
        let position = unclaimed
            .iter()
            .position(|job| job.has_ended() && job.shares_worktree(place))?;
        Some(unclaimed.remove(position))
    }

    /// Asks every writer to stop at its next safe point, and waits until all have.
    pub async fn stop_all(&self) {
        loop {
            let writers = std::mem::take(&mut *locked(&self.writers));
            if writers.is_empty() {
                return;
            }
            writers
                .iter()
                .for_each(|job| job.context.audience.cancel.request());
            for job in writers {
                job.ended().await;
            }
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_verb_that_panics_still_ends_with_an_answer() {
        let jobs = Jobs::default();
        let job = jobs
            .start(
                verbs::all()[0],
                Box::new(|_| panic!("on purpose")),
                None,
                Reader::Program,
                None,
            )
            .unwrap();
        job.ended().await;
        let failure = job.take_outcome().unwrap().err().unwrap();
        assert_eq!(failure.code, Code::Internal);
        assert!(failure.message.contains("on purpose"));
        assert!(jobs.at_work().is_empty());
    }
}
