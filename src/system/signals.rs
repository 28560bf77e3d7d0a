//! The requests to stop that not every system has.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Sets `flag` when the terminal is closed, unless `nohup` has said otherwise.
pub fn note_hangup(flag: Arc<AtomicBool>) {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code of ours.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        let _ = signal_hook::flag::register(libc::SIGHUP, flag);
    }
    // Windows ends the programs of a console that is closed, whatever they ask for.
    #[cfg(windows)]
    drop(flag);
}

/// Waits for a signal that asks a server to end.
#[cfg(unix)]
pub async fn asked_to_stop() {
    use tokio::signal::unix::{SignalKind, signal};
    let arrives = async |kind| match signal(kind) {
        Ok(mut signals) => drop(signals.recv().await),
        Err(_) => std::future::pending().await,
    };
    tokio::select! {
        () = arrives(SignalKind::terminate()) => {}
        () = arrives(SignalKind::interrupt()) => {}
        () = arrives(SignalKind::hangup()) => {}
    }
}

/// Waits for a signal that asks a server to end.
#[cfg(windows)]
pub async fn asked_to_stop() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
