//! The reflogs of many refs at once.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::Refs;
use crate::git::nul_fields;
use crate::model::{Id, Result};

/// How many of a ref's latest moves are read.
const REMEMBERED: usize = 1000;

/// One entry of a reflog, with its time.
#[derive(Clone, Debug)]
pub struct LoggedMove {
    pub to: Id,
    pub seconds: i64,
    pub message: String,
}

impl Refs {
    /// The moves of each of these refs, oldest first. They must exist. A commit that a move names
    /// may have been pruned since.
    pub fn moves_of(&self, names: &[&str]) -> Result<HashMap<String, Vec<LoggedMove>>> {
        let mut logs = if self.refs_are_files() {
            let read = |&name: &&str| (name.into(), self.moves_in_file(name));
            names.iter().map(read).collect()
        } else {
            self.moves_by_git(names)?
        };
        for log in logs.values_mut() {
            log.drain(..log.len().saturating_sub(REMEMBERED));
        }
        Ok(logs)
    }

    fn moves_in_file(&self, name: &str) -> Vec<LoggedMove> {
        let dir = if name == "HEAD" {
            &self.env.git_dir
        } else {
            &self.env.common_dir
        };
        // A repository may keep no reflog.
        let log = std::fs::read(dir.join("logs").join(name)).unwrap_or_default();
        let parse = |line: &[u8]| {
            let (fields, message) = line.split_once_str("\t").unwrap_or((line, b""));
            Some(LoggedMove {
                to: Id::parse(fields.split_str(" ").nth(1)?)?,
                seconds: fields.rsplit_str(" ").nth(1)?.to_str().ok()?.parse().ok()?,
                message: message.to_str_lossy().into_owned(),
            })
        };
        // Where a clone began is in no entry, only ahead of the first.
        let beginning = log
            .split_str(" ")
            .next()
            .and_then(Id::parse)
            .map(|to| LoggedMove {
                to,
                seconds: 0,
                message: String::new(),
            });
        let moves = beginning.into_iter().chain(log.lines().filter_map(parse));
        moves.filter(|moved| !moved.to.is_null()).collect()
    }

    fn moves_by_git(&self, names: &[&str]) -> Result<HashMap<String, Vec<LoggedMove>>> {
        let walk = [
            "log",
            "--walk-reflogs",
            "--ignore-missing",
            "--stdin",
            "-z",
            "--date=unix",
        ];
        let git = self
            .env
            .reading()
            .args(walk)
            .args(["--format=%H %gD %gs", "--"]);
        let input: String = names.iter().map(|name| format!("{name}\n")).collect();
        let parse = |record: &[u8]| {
            let record = record.to_str_lossy();
            let (id, rest) = record.split_once(' ')?;
            let (name, rest) = rest.split_once("@{")?;
            let (seconds, message) = rest.split_once("} ")?;
            let moved = LoggedMove {
                to: Id::parse(id)?,
                seconds: seconds.parse().ok()?,
                message: message.into(),
            };
            Some((name.to_owned(), moved))
        };
        let mut logs: HashMap<String, Vec<LoggedMove>> = HashMap::new();
        for (name, moved) in nul_fields(&git.input(input).run()?).filter_map(parse) {
            logs.entry(name).or_default().push(moved);
        }
        logs.values_mut().for_each(|log| log.reverse());
        Ok(logs)
    }
}
