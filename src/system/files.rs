//! The file operations that need more care on one system than on another.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use tempfile::NamedTempFile;

use super::kind::System;

pub fn rename(source: &Path, target: &Path) -> io::Result<()> {
    System::THIS.patiently(|| fs::rename(source, target))
}

/// Removes a file or a symlink.
pub fn remove_file(path: &Path) -> io::Result<()> {
    // To Windows, a symlink that leads to a folder is a folder.
    #[cfg(windows)]
    if path
        .symlink_metadata()
        .is_ok_and(|found| std::os::windows::fs::FileTypeExt::is_symlink_dir(&found.file_type()))
    {
        return fs::remove_dir(path);
    }
    System::THIS.patiently(|| fs::remove_file(path))
}

#[cfg(unix)]
pub fn copy_symlink(source: &Path, target: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(fs::read_link(source)?, target)
}

#[cfg(windows)]
pub fn copy_symlink(source: &Path, target: &Path) -> io::Result<()> {
    use std::os::windows::fs::{FileTypeExt, symlink_dir, symlink_file};
    if source.symlink_metadata()?.file_type().is_symlink_dir() {
        symlink_dir(fs::read_link(source)?, target)
    } else {
        symlink_file(fs::read_link(source)?, target)
    }
}

/// A temporary file for several processes to write to.
pub fn shared_log() -> io::Result<NamedTempFile> {
    // A hook that opens `/dev/stderr` writes at a position of its own, so git must append after it.
    // On Windows that would make a handle with no right to write, which not every program can use.
    let appends = System::THIS != System::Windows;
    tempfile::Builder::new().append(appends).tempfile()
}

impl System {
    /// Windows will not move or remove a file that a virus scanner or an indexer has open. They
    /// soon let go, so this tries again for about half a second.
    fn patiently(self, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
        const ACCESS_DENIED: i32 = 5;
        const SHARING_VIOLATION: i32 = 32;
        let is_in_use = |error: &io::Error| {
            self == Self::Windows
                && matches!(
                    error.raw_os_error(),
                    Some(ACCESS_DENIED | SHARING_VIOLATION)
                )
        };
        for milliseconds in [1, 10, 40, 150, 300] {
            match attempt() {
                Err(error) if is_in_use(&error) => {
                    std::thread::sleep(Duration::from_millis(milliseconds));
                }
                done => return done,
            }
        }
        attempt()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_windows_waits_and_only_for_a_file_in_use() {
        let succeeds = |system: System, codes: &[i32]| {
            let mut errors = codes.iter().copied().map(io::Error::from_raw_os_error);
            system
                .patiently(|| errors.next().map_or(Ok(()), Err))
                .is_ok()
        };
        assert!(succeeds(System::Windows, &[32, 5]));
        assert!(!succeeds(System::Windows, &[32; 6]));
        assert!(!succeeds(System::Windows, &[2]));
        assert!(!succeeds(System::Linux, &[32]));
    }
}
