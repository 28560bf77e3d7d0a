//! The MCP server on standard input and output: one loop over the verbs.

mod catalog;
mod jobs;
mod reply;
mod request;
mod schema;
mod server;
mod waiting;

use std::path::PathBuf;
use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use crate::model::{Code, Failure, Result};

/// A longer line is dropped unread. Below it, a call that is too large can still be answered by its
/// id.
const LONGEST_LINE: usize = 4 * request::LARGEST_ARGUMENTS;

/// Serves until the client leaves. `dir` is the repository of calls that name none.
pub fn serve(dir: Option<PathBuf>) -> Result<()> {
    let failed = |error: &dyn std::fmt::Display| {
        Failure::new(Code::IoFailed, format!("The server stopped: {error}."))
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| failed(&error))?;
    let jobs = Arc::new(jobs::Jobs::default());
    let session = async {
        let (input, output) = rmcp::transport::stdio();
        let transport = AsyncRwTransport::new(input, output).with_max_line_length(LONGEST_LINE);
        match server::Server::new(dir, jobs.clone())
            .serve(transport)
            .await
        {
            Ok(service) => service
                .waiting()
                .await
                .map(drop)
                .map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    };
    let outcome = runtime.block_on(async {
        let outcome = tokio::select! {
            // The handlers must be in place before any work begins.
            biased;
            () = asked_to_stop() => Ok(()),
            outcome = session => outcome,
        };
        jobs.stop_all().await;
        outcome
    });
    // A read of standard input cannot be interrupted, so it is not waited for.
    runtime.shutdown_background();
    outcome
}

#[cfg(unix)]
async fn asked_to_stop() {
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

#[cfg(not(unix))]
async fn asked_to_stop() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
