//! What JSON-RPC asks of a line that is not one message, which the protocol library leaves out: an
//! error for one that is not JSON, and one answer for a batch.

use rmcp::model::ClientJsonRpcMessage;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::BOM;

/// The only revision of the protocol that has batches.
const WITH_BATCHES: &str = "2025-03-26";
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

/// Where lines go next. Each ends with a line break.
#[derive(Default)]
pub struct Routed {
    pub to_server: Vec<u8>,
    pub to_client: Vec<u8>,
}

#[derive(Default)]
pub struct Lines {
    takes_batches: bool,
    batches: Vec<Batch>,
}

#[derive(Default)]
struct Batch {
    /// The ids of the requests that have no answer yet.
    awaited: Vec<Value>,
    answers: Vec<Value>,
}

impl Lines {
    pub fn route_incoming(&mut self, line: Vec<u8>) -> Routed {
        let text = line.strip_prefix(BOM).unwrap_or(&line).trim_ascii();
        let refuse = |code, message: &str| Routed {
            to_client: line_of(&error(&Value::Null, code, message)),
            ..Routed::default()
        };
        let to_server = match serde_json::from_slice(text) {
            _ if text.is_empty() => Vec::new(),
            Err(error) => return refuse(PARSE_ERROR, &format!("Parse error: {error}")),
            Ok(Value::Array(_)) if !self.takes_batches => {
                let why =
                    format!("Only revision {WITH_BATCHES} has batches; send one message a line");
                return refuse(INVALID_REQUEST, &why);
            }
            Ok(Value::Array(messages)) if messages.is_empty() => {
                return refuse(INVALID_REQUEST, "The batch is empty");
            }
            Ok(Value::Array(messages)) => self.open_batch(&messages),
            Ok(message) => {
                self.notice(&message);
                line
            }
        };
        Routed {
            to_server,
            to_client: self.close_batches(),
        }
    }

    /// What the client gets for a line of the server's. An answer waits for the rest of its batch.
    pub fn route_outgoing(&mut self, line: Vec<u8>) -> Vec<u8> {
        if self.batches.is_empty() {
            return line;
        }
        let message: Value = serde_json::from_slice(&line).unwrap_or_default();
        let is_answer = message.get("method").is_none();
        match is_answer
            .then(|| self.stop_awaiting(&message["id"]))
            .flatten()
        {
            Some(batch) => batch.answers.push(message),
            None => return line,
        }
        self.close_batches()
    }

    /// Returns its messages, one a line.
    fn open_batch(&mut self, messages: &[Value]) -> Vec<u8> {
        let (mut batch, mut valid) = (Batch::default(), Vec::new());
        for message in messages {
            let id = &message["id"];
            let is_notification = message["method"].is_string() && message.get("id").is_none();
            match ClientJsonRpcMessage::deserialize(message) {
                // Of two requests with one id, the server would answer only one.
                Ok(ClientJsonRpcMessage::Request(_)) if !batch.awaited.contains(id) => {
                    batch.awaited.push(id.clone());
                    valid.push(message);
                }
                Ok(ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_)) => {
                    valid.push(message)
                }
                Ok(_) if is_notification => valid.push(message),
                Err(_) if is_notification => {}
                _ => batch
                    .answers
                    .push(error(id, INVALID_REQUEST, "Invalid request")),
            }
        }
        self.batches.push(batch);
        valid.iter().for_each(|message| self.notice(message));
        valid.into_iter().flat_map(line_of).collect()
    }

    fn notice(&mut self, message: &Value) {
        match message["method"].as_str() {
            Some("initialize") => {
                self.takes_batches = message["params"]["protocolVersion"] == WITH_BATCHES;
            }
            // A cancelled request gets no answer.
            Some("notifications/cancelled") => {
                self.stop_awaiting(&message["params"]["requestId"]);
            }
            _ => {}
        }
    }

    /// Returns the batch that awaited it.
    fn stop_awaiting(&mut self, id: &Value) -> Option<&mut Batch> {
        let batch = self
            .batches
            .iter_mut()
            .find(|batch| batch.awaited.contains(id))?;
        batch.awaited.retain(|awaited| awaited != id);
        Some(batch)
    }

    /// A line for each batch that is complete. One of notifications alone has no answer.
    fn close_batches(&mut self) -> Vec<u8> {
        self.batches
            .extract_if(.., |batch| batch.awaited.is_empty())
            .filter(|batch| !batch.answers.is_empty())
            .flat_map(|batch| line_of(&batch.answers.into()))
            .collect()
    }
}

fn error(id: &Value, code: i32, message: &str) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

fn line_of(message: &Value) -> Vec<u8> {
    format!("{message}\n").into_bytes()
}
