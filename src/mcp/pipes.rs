//! Carrying lines between the client's pipes and the protocol library, by way of `Lines`.

use std::cell::RefCell;
use std::io;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Stdout};
use tokio::sync::Mutex;

use super::lines::{Lines, Routed};
use super::request::LARGEST_ARGUMENTS;

/// A longer line is dropped unread. Below it, a call that is too large can still be told why.
pub const LONGEST_LINE: usize = 4 * LARGEST_ARGUMENTS;

pub struct Pipes {
    lines: RefCell<Lines>,
    output: Mutex<Stdout>,
}

impl Pipes {
    pub fn new() -> Self {
        Self {
            lines: RefCell::default(),
            output: Mutex::new(tokio::io::stdout()),
        }
    }

    /// Ends with standard input, and so ends the server's.
    pub async fn carry_in(&self, mut server: DuplexStream) -> io::Result<()> {
        let (mut input, mut is_in_long_line) = (BufReader::new(tokio::io::stdin()), false);
        loop {
            let mut line = Vec::new();
            let mut limited = (&mut input).take(LONGEST_LINE as u64);
            if limited.read_until(b'\n', &mut line).await? == 0 {
                return Ok(());
            }
            let is_cut = line.len() == LONGEST_LINE && !line.ends_with(b"\n");
            // The library refuses such a line, by its id if it can find that.
            if std::mem::replace(&mut is_in_long_line, is_cut) || is_cut {
                server.write_all(&line).await?;
                continue;
            }
            line.extend((!line.ends_with(b"\n")).then_some(b'\n'));
            let Routed {
                to_server,
                to_client,
            } = self.lines.borrow_mut().route_incoming(line);
            self.write(&to_client).await?;
            server.write_all(&to_server).await?;
        }
    }

    /// Ends when the server has said all.
    pub async fn carry_out(&self, server: DuplexStream) -> io::Result<()> {
        let mut server = BufReader::new(server);
        loop {
            let mut line = Vec::new();
            if server.read_until(b'\n', &mut line).await? == 0 {
                return Ok(());
            }
            let to_client = self.lines.borrow_mut().route_outgoing(line);
            self.write(&to_client).await?;
        }
    }

    async fn write(&self, lines: &[u8]) -> io::Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let mut output = self.output.lock().await;
        output.write_all(lines).await?;
        output.flush().await
    }
}
