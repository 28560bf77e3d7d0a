//! Making sure that a file which a checkout changes also looks changed.
//!
//! Python, among others, knows a source file by its size and the second in which it was written.
//! Two quick checkouts can leave both the same, and one commit would be tested with the other's
//! code.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use super::plumbing::Plumbing;
use crate::git::nul_fields;
use crate::model::{Failure, Id, RepoPath, Result};

#[derive(Clone, Copy)]
struct Look {
    size: u64,
    second: u64,
}

impl Look {
    fn of(file: &Path) -> Option<Self> {
        let metadata = file
            .symlink_metadata()
            .ok()
            .filter(|found| found.is_file())?;
        let since_epoch = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self {
            size: metadata.len(),
            second: since_epoch.as_secs(),
        })
    }
}

/// How the files look that a checkout is about to change.
pub(super) struct FileTimes(Vec<(PathBuf, Look)>);

impl FileTimes {
    pub fn before_checkout(plumbing: Plumbing, commit: Id) -> Result<Self> {
        let differing = [
            "diff-index",
            "--cached",
            "--name-only",
            "-z",
            "--diff-filter=M",
            &commit.to_string(),
            "--",
        ];
        let paths = plumbing.git().args(differing).run()?;
        let files = nul_fields(&paths).map(|path| RepoPath::new(path).under(plumbing.root));
        Ok(Self(
            files
                .filter_map(|file| Look::of(&file).map(|look| (file, look)))
                .collect(),
        ))
    }

    /// Dates each file that looks as it did to the next second.
    pub fn tell_apart(mut self, plumbing: Plumbing) -> Result<()> {
        self.0.retain(|(file, old)| {
            Look::of(file).is_some_and(|new| new.size == old.size && new.second <= old.second)
        });
        if self.0.is_empty() {
            return Ok(());
        }
        for (file, old) in &self.0 {
            let later = UNIX_EPOCH.checked_add(Duration::from_secs(old.second.saturating_add(1)));
            File::options()
                .write(true)
                .open(file)
                .and_then(|open| later.map_or(Ok(()), |later| open.set_modified(later)))
                .map_err(Failure::io("write", file))?;
        }
        plumbing.write(plumbing.git().args(["update-index", "-q", "--refresh"]))
    }
}
