//! Letting a git process that only reads work while we do something else.

use std::thread::{self, JoinHandle};

use crate::model::{Code, Failure, Result};

/// Work on another thread. Dropping it waits too, so that no process outlives the call.
pub struct Background<T>(Option<JoinHandle<Result<T>>>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(thread::Builder::new().spawn(work).ok())
    }

    pub fn wait(mut self) -> Result<T> {
        match self.0.take().map(JoinHandle::join) {
            Some(Ok(result)) => result,
            _ => Err(Failure::new(
                Code::Internal,
                "A thread could not do its work.",
            )),
        }
    }
}

impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        if let Some(thread) = self.0.take() {
            let _ = thread.join();
        }
    }
}
