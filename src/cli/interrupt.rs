//! Ctrl-C and its like, during a call that writes.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

use crate::model::Cancel;
use crate::system;

/// One Ctrl-C can arrive twice: from the terminal, and from the `git` that started us and passes it
/// on. So signals within this time count as one.
const ECHO_MILLISECONDS: u64 = 250;

/// The first Ctrl-C asks the work to stop where `status` can explain it. The second ends the
/// process.
pub fn stop_gently_on_interrupt(cancel: &Cancel) {
    /// When the first signal came, in milliseconds since `started`.
    static FIRST: AtomicU64 = AtomicU64::new(u64::MAX);
    let started = Instant::now();
    for signal in [SIGINT, SIGTERM] {
        let cancel = cancel.clone();
        let handle = move || {
            let now = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
            let first = FIRST.fetch_min(now, Ordering::SeqCst);
            if now.saturating_sub(first) > ECHO_MILLISECONDS {
                let _ = low_level::emulate_default_handler(signal);
            }
            cancel.request();
        };
        // SAFETY: reading the clock, the atomics and the default action are all async-signal-safe.
        let _ = unsafe { low_level::register(signal, handle) };
    }
    // A closed terminal asks the same.
    system::note_hangup(cancel.0.clone());
}
