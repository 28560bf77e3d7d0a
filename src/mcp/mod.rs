//! The MCP server on standard input and output: one loop over the verbs.

mod catalog;
mod guesses;
mod jobs;
mod lines;
mod pipes;
mod reply;
mod request;
mod schema;
mod server;
mod settings;
mod waiting;

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use crate::model::{Code, Failure, Result};
use crate::system::asked_to_stop;
use pipes::{LONGEST_LINE, Pipes};
pub use settings::{Settings, ToolSet};

/// Serves until the client leaves.
pub fn serve(settings: Settings) -> Result<()> {
    const BUFFER_BYTES: usize = 64 << 10;
    let failed = |error: &dyn std::fmt::Display| {
        Failure::new(Code::IoFailed, format!("The server stopped: {error}."))
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|error| failed(&error))?;
    let jobs = Arc::new(jobs::Jobs::default());
    let (to_server, input) = tokio::io::duplex(BUFFER_BYTES);
    let (output, from_server) = tokio::io::duplex(BUFFER_BYTES);
    let serving = async {
        let transport = AsyncRwTransport::new(input, output).with_max_line_length(LONGEST_LINE);
        match server::Server::new(settings, jobs.clone())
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
    let session = async {
        let pipes = Pipes::new();
        let answering = async { tokio::join!(serving, pipes.carry_out(from_server)).0 };
        // When the input ends or fails, the server still answers what it has been asked.
        let listening = async {
            let _ = pipes.carry_in(to_server).await;
            std::future::pending().await
        };
        tokio::select! {
            outcome = answering => outcome,
            never = listening => never,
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
