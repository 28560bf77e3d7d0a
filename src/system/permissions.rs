//! The mode bits of Unix. On Windows a new file takes its rights from its folder, and any file may
//! be run.

#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::Path;
use std::{fs, io};

use tempfile::NamedTempFile;

/// None where the file is missing, or the system has no such bit.
pub fn executable_bit(file: &Path) -> Option<bool> {
    Some(mode(&file.metadata().ok()?)? & 0o100 != 0)
}

/// Whether git would run it as a hook.
pub fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|found| mode(&found).map_or(found.is_file(), |mode| mode & 0o111 != 0))
}

/// Lets the owner of a folder list and change it.
pub fn open_to_owner(folder: &Path) -> io::Result<()> {
    set_mode(folder, 0o700)
}

/// Makes `file` read-only, for whoever may read `folder`.
pub fn share_like(file: &Path, folder: &Path) -> io::Result<()> {
    mode(&folder.metadata()?).map_or(Ok(()), |mode| set_mode(file, mode & 0o444))
}

/// Makes a folder and those above it, for nobody else to read.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    builder.mode(0o700);
    builder.recursive(true).create(path)
}

/// A temporary file in `folder` that can be run.
pub fn new_script(folder: &Path) -> io::Result<NamedTempFile> {
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(fs::Permissions::from_mode(0o777));
    builder.tempfile_in(folder)
}

#[cfg(unix)]
fn mode(found: &fs::Metadata) -> Option<u32> {
    Some(found.permissions().mode())
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

#[cfg(windows)]
fn mode(_: &fs::Metadata) -> Option<u32> {
    None
}

#[cfg(windows)]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}
