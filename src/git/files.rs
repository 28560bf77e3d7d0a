//! Plain file operations that several modules share.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use crate::model::{Failure, Result};
use crate::system;

/// Replaces a file in one step, so that a reader sees the old content or the new.
pub fn write_atomically(path: &Path, content: &[u8], durable: bool) -> Result<()> {
    let mut name = path.as_os_str().to_owned();
    name.push(".new");
    let write = || {
        let mut file = fs::File::create(&name)?;
        file.write_all(content)?;
        if durable {
            file.sync_data()?;
        }
        system::rename(name.as_ref(), path)
    };
    write().map_err(Failure::io("write", path))
}

pub fn remove_if_present(path: &Path) -> Result<()> {
    match system::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Failure::io("remove", path)(error))
        }
        _ => Ok(()),
    }
}

/// Removes a folder with all that is in it, if it is there.
pub fn remove_folder(path: &Path) -> Result<()> {
    // Go's module cache and the leavings of some tests are read-only.
    let removed = fs::remove_dir_all(path).or_else(|_| {
        make_folders_writable(path);
        fs::remove_dir_all(path)
    });
    match removed {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Failure::io("remove", path)(error))
        }
        _ => Ok(()),
    }
}

fn make_folders_writable(top: &Path) {
    let mut pending = vec![top.to_owned()];
    while let Some(path) = pending.pop() {
        if path.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let _ = system::open_to_owner(&path);
            pending.extend(
                fs::read_dir(path)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.path()),
            );
        }
    }
}

/// Whether two files have the same bytes, or two symlinks the same target.
pub fn same_content(left: &Path, right: &Path) -> bool {
    match (left.symlink_metadata(), right.symlink_metadata()) {
        (Ok(one), Ok(other)) if one.is_symlink() && other.is_symlink() => fs::read_link(left)
            .is_ok_and(|target| fs::read_link(right).is_ok_and(|other| other == target)),
        (Ok(one), Ok(other)) if one.is_file() && other.is_file() && one.len() == other.len() => {
            fs::read(left).is_ok_and(|bytes| fs::read(right).is_ok_and(|other| other == bytes))
        }
        _ => false,
    }
}
