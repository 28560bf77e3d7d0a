//! Just enough of an MCP client to see exactly what the server sends.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::support::{BINARY, Sandbox};

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Client {
    pub server: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
    /// Notifications, and answers that nobody has asked for yet.
    pub unread: Vec<Value>,
    last_id: u64,
    pub greeting: Value,
}

impl Client {
    pub fn new(sandbox: &Sandbox) -> Self {
        Self::started(sandbox, &[], "2025-06-18")
    }

    /// With these options of `mcp`, in this revision of the protocol.
    pub fn started(sandbox: &Sandbox, options: &[&str], revision: &str) -> Self {
        let mut server = sandbox
            .command(BINARY)
            .arg("mcp")
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, output) = mpsc::channel();
        let lines = BufReader::new(server.stdout.take().unwrap()).lines();
        std::thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let input = server.stdin.take();
        let mut client = Self {
            server,
            input,
            output,
            unread: Vec::new(),
            last_id: 0,
            greeting: Value::Null,
        };
        let hello = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        client.greeting = client.request("initialize", hello)["result"].take();
        client.notify("notifications/initialized", json!({}));
        client
    }

    pub fn write_line(&mut self, line: &str) {
        self.input
            .as_mut()
            .unwrap()
            .write_all(format!("{line}\n").as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write_line(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Returns the request's id.
    fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write_line(
            &json!({"jsonrpc": "2.0", "method": method, "params": params, "id": self.last_id})
                .to_string(),
        );
        self.last_id
    }

    /// Begins a call, asking for progress, and returns its id.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        let meta = json!({"progressToken": self.last_id + 1});
        self.send(
            "tools/call",
            json!({"name": tool, "arguments": arguments, "_meta": meta}),
        )
    }

    #[track_caller]
    pub fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(position) = self.unread.iter().position(&is_wanted) {
                return self.unread.remove(position);
            }
            let line = self
                .output
                .recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.unread
                .push(serde_json::from_str(&line.expect("the server did not answer")).unwrap());
        }
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.receive(|message| message["id"] == id)
    }

    /// The report of a call, or the text of its failure.
    #[track_caller]
    pub fn answer(&mut self, id: u64) -> Result<Value, String> {
        let message = self.receive(|message| message["id"] == id);
        let result = &message["result"];
        let Some(text) = result["content"][0]["text"].as_str() else {
            panic!("no text: {message:#}")
        };
        if result["isError"] == true {
            assert_eq!(result.get("structuredContent"), None);
            return Err(text.into());
        }
        assert_eq!(
            serde_json::from_str::<Value>(text).unwrap(),
            result["structuredContent"]
        );
        Ok(result["structuredContent"].clone())
    }

    /// The text of a brief result or failure, which has nothing else.
    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let answer = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let result = &answer["result"];
        assert!(result.get("structuredContent").is_none() && result["content"][1].is_null());
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }

    #[track_caller]
    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Result<Value, String> {
        let id = self.begin(tool, arguments);
        self.answer(id)
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.try_call(tool, arguments).unwrap()
    }

    #[track_caller]
    pub fn fails(&mut self, code: &str, tool: &str, arguments: Value) -> String {
        let text = self.try_call(tool, arguments).unwrap_err();
        assert!(text.starts_with(&format!("{code}: ")), "{text}");
        text
    }

    /// Makes the call that a `next` step spells.
    #[track_caller]
    pub fn follow(&mut self, step: &Value) -> Value {
        self.call(step["tool"].as_str().unwrap(), step["arguments"].clone())
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    #[track_caller]
    pub fn exit_status(&mut self) -> ExitStatus {
        eventually("the server exits", || self.server.try_wait().unwrap())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
