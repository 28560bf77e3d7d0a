//! Making HEAD's reflog read as after `git rebase`.
//!
//! Git's rebase detaches HEAD, moves the branch and attaches HEAD again, and people find their way
//! in `git reflog` by the entries `(start)` and `(finish)` that this leaves. We move the branch in
//! one step, which leaves one entry, and no git command writes another without moving HEAD.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use bstr::ByteSlice;

use super::lock::LockedRepo;
use crate::model::Id;

impl LockedRepo {
    /// Replaces the entry for the move of the checked-out `branch` from `old` to `new` by those
    /// two. Where refs are not files, or somebody has moved HEAD since, the entry stays as it is.
    pub fn log_move_as_rebase(&self, branch: &str, old: Id, new: Id) {
        let lock = self.env.git_dir.join("HEAD.lock");
        // Git holds the same lock while it appends to this log.
        if self.refs.refs_are_files() && File::create_new(&lock).is_ok() {
            let _ = split_last_entry(&self.env.git_dir.join("logs/HEAD"), branch, old, new);
            let _ = fs::remove_file(lock);
        }
    }
}

fn split_last_entry(path: &Path, branch: &str, old: Id, new: Id) -> io::Result<()> {
    const LONGEST_ENTRY: u64 = 8 << 10;
    let mut log = File::options().read(true).write(true).open(path)?;
    let (length, mut tail) = (log.metadata()?.len(), Vec::new());
    log.seek(SeekFrom::Start(length.saturating_sub(LONGEST_ENTRY)))?;
    log.read_to_end(&mut tail)?;
    let last = tail.lines_with_terminator().next_back().unwrap_or_default();
    let rest = last.strip_prefix(format!("{old} {new} ").as_bytes());
    let Some((who, _)) = rest.and_then(|rest| rest.split_once_str("\trebase (finish): ")) else {
        return Ok(());
    };
    let entry = |from: Id, message: String| {
        [
            format!("{from} {new} ").as_bytes(),
            who,
            format!("\t{message}\n").as_bytes(),
        ]
        .concat()
    };
    let entries = [
        entry(old, format!("rebase (start): checkout {new}")),
        entry(new, format!("rebase (finish): returning to {branch}")),
    ];
    // The two are longer than the one, so a single write replaces it.
    log.seek(SeekFrom::Start(length - last.len() as u64))?;
    log.write_all(&entries.concat())
}
