use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::check::CheckedCommit;

/// How long work tells a front end what it is doing. Logic never prints.
pub trait Watcher: Send + Sync {
    /// `done` of `total` steps are made; `doing` says what is under way.
    fn progress(&self, done: usize, total: usize, doing: &str);

    /// Output of a check, as it comes.
    fn output(&self, bytes: &[u8]);

    /// The table of `check` as it stands. A front end that cannot show it gets it as progress.
    fn table(&self, commits: &[CheckedCommit]) {
        let done = commits.iter().filter(|row| row.activity.is_none()).count();
        let red = commits.iter().filter(|row| row.is_red()).count();
        self.progress(done, commits.len(), &format!("checked, {red} failed"));
    }

    /// Another program is about to use the terminal.
    fn make_way(&self) {}
}

/// A request to stop at the next safe point. It ends a check or a fetch, never a git write.
#[derive(Clone, Debug, Default)]
pub struct Cancel(pub Arc<AtomicBool>);

impl Cancel {
    pub fn request(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

/// The caller, as long work needs to know it.
#[derive(Clone)]
pub struct Audience {
    /// A person at a terminal, who can answer a prompt.
    pub is_person: bool,
    pub watcher: Arc<dyn Watcher>,
    pub cancel: Cancel,
}
