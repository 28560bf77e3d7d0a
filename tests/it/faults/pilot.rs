//! A user who does what `status` says, and holds it to its word.

use std::sync::LazyLock;

use regex::Regex;

use crate::support::{Reply, Sandbox};

/// No run of these tests has this many stops.
const PATIENCE: usize = 24;

pub struct Pilot<'a> {
    repo: &'a Sandbox,
    /// What was seen and done, for a failure's message.
    trail: Vec<String>,
    undo: &'a [&'a str],
}

impl<'a> Pilot<'a> {
    pub fn new(repo: &'a Sandbox) -> Self {
        Self {
            repo,
            trail: Vec::new(),
            undo: &["undo"],
        }
    }

    /// Takes back a run that has ended with this call.
    pub fn undoing_by(self, undo: &'a [&'a str]) -> Self {
        Self { undo, ..self }
    }

    pub fn explain(&self, complaint: String) -> String {
        format!("{} => {complaint}", self.trail.join(" > "))
    }

    /// A killed git leaves its locks, which only a person may remove. They have to be named.
    fn remove_named_locks(&mut self, reply: &Reply) -> bool {
        static LOCK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"/[\w./-]+\.lock\b").unwrap());
        let text = reply.json.to_string();
        LOCK.find_iter(&text)
            .filter(|lock| std::fs::remove_file(lock.as_str()).is_ok())
            .count()
            > 0
    }

    fn call(&mut self, arguments: &[&str]) -> Result<Reply, String> {
        let reply = self.repo.run(arguments);
        self.accept(&arguments.join(" "), reply)
    }

    fn accept(&mut self, call: &str, reply: Reply) -> Result<Reply, String> {
        self.trail.push(format!(
            "{call}: {}",
            reply["state"].as_str().unwrap_or("-")
        ));
        if self.remove_named_locks(&reply) {
            return self.status();
        }
        match reply.get("error") {
            Some(error) => Err(format!("{} {}", error["code"], error["message"])),
            None => Ok(reply),
        }
    }

    pub fn status(&mut self) -> Result<Reply, String> {
        let status = self.call(&["status"])?;
        let unmerged = !self.repo.git(&["ls-files", "--unmerged"]).is_empty();
        let is_true = match status["state"].as_str().unwrap() {
            "running" => false,
            "conflicted" => unmerged,
            "blocked" if status["operation"].is_null() => {
                !unmerged && status.next() == ["git rebase-safe finish"]
            }
            "blocked" => self.repo.exists(".git/rebase-merge"),
            "idle" | "unverified" => !unmerged && !self.repo.exists(".git/rebase-merge"),
            _ => !unmerged,
        };
        if is_true {
            Ok(status)
        } else {
            Err(format!("status is wrong: {}", status["guidance"]))
        }
    }

    /// Takes each next step until there is none. It answers conflicts, and leaves a mark at each
    /// `edit`, so that a stop that is lost, or an amend that goes into another commit, shows in the
    /// history.
    pub fn follow(&mut self) -> Result<(), String> {
        let mut report = self.status()?;
        for _ in 0..PATIENCE {
            if report["state"] == "conflicted" {
                for path in report["conflicted_files"].as_array().unwrap() {
                    self.call(&["resolve", path.as_str().unwrap(), "--take", "replaying"])?;
                }
                report = self.status()?;
                continue;
            }
            if report["can_amend"] == true && report["action"] == "edit" {
                let mark = format!("edited-{:.7}", report["replaying"]["sha"].as_str().unwrap());
                if !self.repo.exists(&mark) {
                    self.repo.write(&mark, "edited\n");
                    self.repo.git(&["add", &mark]);
                    self.call(&["amend"])?;
                }
            }
            let steps = report.next();
            if steps.is_empty() {
                return if report["state"] == "idle" {
                    Ok(())
                } else {
                    Err("there is no next step".into())
                };
            }
            for step in steps {
                report = self.take(&step)?;
            }
        }
        self.trail.truncate(6);
        Err(format!(
            "the steps go round in circles: {} {}",
            report["guidance"], report["git_said"]
        ))
    }

    fn take(&mut self, step: &str) -> Result<Reply, String> {
        if let Some(call) = step.strip_prefix("git rebase-safe ") {
            let reply = self.accept(
                call,
                Reply::new(self.repo.sh(&format!("git-rebase-safe --json {call}"))),
            )?;
            return if reply.get("state").is_some() {
                Ok(reply)
            } else {
                self.status()
            };
        }
        self.trail.push(step.into());
        let output = self.repo.sh(step);
        if output.status.success() {
            self.status()
        } else {
            Err(String::from_utf8_lossy(&output.stderr).into())
        }
    }

    /// Aborts what is under way, and undoes what has ended.
    pub fn go_home(&mut self) -> Result<(), String> {
        let mut report = self.status()?;
        for _ in 0..3 {
            if report["state"] != "idle" || !report.next().is_empty() {
                report = self.call(&["abort"])?;
            }
        }
        let undone = self.repo.run(self.undo);
        if undone["error"]["code"] != "nothing_to_undo"
            && self.accept("undo", undone)?.get("refs").is_none()
        {
            self.call(self.undo)?;
        }
        Ok(())
    }
}
