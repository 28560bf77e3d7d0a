//! Where refs have been.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use bstr::ByteSlice;

use super::definition::Refs;
use crate::git::nul::nul_fields;
use crate::model::{Id, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReflogEntry {
    /// Where the ref pointed after this entry.
    pub id: Id,
    pub message: String,
}

impl ReflogEntry {
    /// Whether the command that it names ends in `word`, as `rebase (finish)` and `pull (finish)`
    /// do in `(finish)`.
    pub fn is_of(&self, word: &str) -> bool {
        self.message
            .split_once(':')
            .is_some_and(|(action, _)| action.ends_with(word))
    }
}

impl Refs {
    /// HEAD's latest entries, newest first. Where refs are files it costs no process.
    pub fn recent_head_log(&self) -> Result<Vec<ReflogEntry>> {
        const ENTRIES: usize = 100;
        const BYTES: u64 = 64 << 10;
        if !self.refs_are_files() {
            return self.reflog("HEAD", ENTRIES);
        }
        let mut tail = Vec::new();
        // A repository may keep no reflog.
        let _ = File::open(self.env.git_dir.join("logs/HEAD")).and_then(|mut log| {
            log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(BYTES)))?;
            log.read_to_end(&mut tail)
        });
        let parse = |line: &[u8]| {
            let (fields, message) = line.split_once_str("\t").unwrap_or((line, b""));
            Some(ReflogEntry {
                id: Id::parse(fields.split_str(" ").nth(1)?)?,
                message: message.to_str_lossy().into_owned(),
            })
        };
        Ok(tail.lines().rev().take(ENTRIES).filter_map(parse).collect())
    }

    /// The newest `limit` entries, newest first; none where the ref keeps no log.
    pub fn reflog(&self, name: &str, limit: usize) -> Result<Vec<ReflogEntry>> {
        let walk = [
            "log",
            "--walk-reflogs",
            "--ignore-missing",
            "-z",
            "--format=%H %gs",
            &format!("--max-count={limit}"),
            name,
            "--",
        ];
        let output = self.env.reading().args(walk).run()?;
        let parse = |record: &[u8]| {
            let (id, message) = record.split_once_str(" ")?;
            Some(ReflogEntry {
                id: Id::parse(id)?,
                message: message.to_str_lossy().into_owned(),
            })
        };
        Ok(nul_fields(&output).filter_map(parse).collect())
    }

    /// The last of `commits` that the ref `name` has ever pointed at.
    pub fn last_former_tip(&self, name: &str, commits: &[Id]) -> Result<Option<Id>> {
        const REMEMBERED: usize = 1000;
        let former: HashSet<Id> = if self.refs_are_files() {
            // The file also has the value from before its first entry, and costs no process.
            let log =
                std::fs::read(self.env.common_dir.join("logs").join(name)).unwrap_or_default();
            log.lines()
                .rev()
                .take(REMEMBERED)
                .flat_map(|entry| entry.splitn_str(3, " ").take(2))
                .filter_map(Id::parse)
                .collect()
        } else {
            self.reflog(name, REMEMBERED)?
                .into_iter()
                .map(|entry| entry.id)
                .collect()
        };
        Ok(commits
            .iter()
            .copied()
            .rfind(|commit| former.contains(commit)))
    }

    /// The last commit of `tip` that the ref `name` has ever had, as `git rebase --fork-point`
    /// finds it.
    pub fn fork_point(&self, name: &str, tip: Id) -> Result<Option<Id>> {
        let git = self.env.reading().args([
            "merge-base",
            "--fork-point",
            "--end-of-options",
            name,
            &tip.to_string(),
        ]);
        // Git also fails where the name is no ref, and so has no reflog.
        Ok(Id::parse(git.output()?.stdout))
    }

    /// The name of what was checked out before, which git calls `-`.
    pub fn previous_checkout(&self) -> Result<String> {
        let output = self
            .env
            .reading()
            .args(["rev-parse", "--verify", "--quiet", "--abbrev-ref", "@{-1}"])
            .output()?;
        let name = output.stdout.trim().to_str_lossy();
        Ok(if output.ok() && !name.is_empty() {
            name.into()
        } else {
            "@{-1}".into()
        })
    }

    /// Where the stash list holds this commit, as `stash@{N}`.
    pub fn stash_entry(&self, commit: Id) -> Result<Option<String>> {
        const DEEPEST: usize = 1000;
        let place = self
            .reflog("refs/stash", DEEPEST)?
            .iter()
            .position(|entry| entry.id == commit);
        Ok(place.map(|place| format!("stash@{{{place}}}")))
    }
}
