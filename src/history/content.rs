//! The bytes of a file, from the working tree or from a commit.

use std::fs;
use std::io::ErrorKind;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use bstr::ByteVec;

use super::PathVersion;
use crate::git::Repo;
use crate::model::{Code, Failure, Mode, RepoPath, Result};
use crate::system::with_slashes;

const LARGEST: u64 = 64 << 20;

/// Lines counted from 1, both ends included.
#[derive(Clone, Debug)]
pub struct LineRange(pub RangeInclusive<usize>);

impl FromStr for LineRange {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str, open: usize| {
            if text.trim().is_empty() {
                Some(open)
            } else {
                text.trim().parse().ok()
            }
        };
        let (from, to) = text.split_once(':').unwrap_or((text, text));
        match (number(from, 1), number(to, usize::MAX)) {
            (Some(from @ 1..), Some(to)) if from <= to => Ok(Self(from..=to)),
            _ => Err(Failure::usage(format!(
                "{text:?} is not a range of lines. Write FROM:TO, counting from 1, as in 10:40, \
                 10: or :40."
            ))),
        }
    }
}

/// None where there is no such file. A symlink gives its target's name, as in a commit.
pub fn working_content(root: &Path, path: &RepoPath) -> Result<Option<Vec<u8>>> {
    let file = path.under(root);
    let metadata = match file.symlink_metadata() {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename
            ) =>
        {
            return Ok(None);
        }
        metadata => metadata.map_err(Failure::io("read", &file))?,
    };
    let content = if metadata.is_symlink() {
        fs::read_link(&file).map(|target| Vec::from_path_lossy(&with_slashes(&target)).into_owned())
    } else if metadata.is_file() {
        check_size(path, metadata.len())?;
        fs::read(&file)
    } else {
        return Err(not_a_file(
            path,
            if metadata.is_dir() {
                "a folder"
            } else {
                "a pipe, a socket or a device"
            },
        ));
    };
    content.map(Some).map_err(Failure::io("read", &file))
}

pub fn stored_content(repo: &Repo, PathVersion { path, entry }: &PathVersion) -> Result<Vec<u8>> {
    match entry.mode {
        Mode::Tree => Err(not_a_file(path, "a folder")),
        Mode::Submodule => Err(not_a_file(path, &format!("a submodule at {}", entry.id))),
        Mode::File | Mode::Executable | Mode::Symlink => {
            check_size(path, repo.store.size(entry.id)? as u64)?;
            let seen = repo.worktree.as_seen(path, *entry)?;
            check_size(path, repo.store.size(seen.id)? as u64)?;
            repo.store.blob(seen.id)
        }
    }
}

fn not_a_file(path: &RepoPath, what: &str) -> Failure {
    let name = if path.is_root() {
        ".".into()
    } else {
        path.to_string()
    };
    Failure::new(Code::InvalidPath, format!("{name} is {what}. Name a file.")).fact("path", path)
}

fn check_size(path: &RepoPath, size: u64) -> Result<()> {
    if size > LARGEST {
        let message = format!(
            "{path} has {size} bytes, over the limit of {} MiB. Use the file itself, or `git \
             show`.",
            LARGEST >> 20
        );
        return Err(Failure::new(Code::TooLarge, message).fact("limit", LARGEST));
    }
    Ok(())
}
