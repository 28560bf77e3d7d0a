//! The stack of the main thread.

use std::thread;

use super::kind::System;

/// What Linux and macOS give a main thread. The deepest folders that git allows need more than the
/// 1 MiB of Windows.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` with the same room for recursion on every system.
pub fn with_a_deep_stack<T: Send + 'static>(work: fn() -> T) -> T {
    if System::THIS != System::Windows {
        return work();
    }
    match thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
        Ok(thread) => thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    }
}
