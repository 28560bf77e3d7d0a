//! Moving files and folders without changing them.

use std::path::Path;
use std::{fs, io};

use crate::model::{Failure, Result};
use crate::system;

/// A linked worktree can be on another file system than the common git directory.
pub fn relocate(source: &Path, target: &Path) -> io::Result<()> {
    match system::rename(source, target) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let staging = tempfile::tempdir_in(target.parent().unwrap_or(target))?;
            copy_all(source, &staging.path().join("copy"))?;
            system::rename(&staging.path().join("copy"), target)?;
            if source.symlink_metadata()?.is_dir() {
                fs::remove_dir_all(source)
            } else {
                system::remove_file(source)
            }
        }
        moved => moved,
    }
}

pub fn copy_all(source: &Path, target: &Path) -> io::Result<()> {
    let metadata = source.symlink_metadata()?;
    if metadata.is_symlink() {
        return system::copy_symlink(source, target);
    }
    if !metadata.is_dir() {
        return fs::copy(source, target).map(drop);
    }
    fs::create_dir(target)?;
    for entry in fs::read_dir(source)? {
        let name = entry?.file_name();
        copy_all(&source.join(&name), &target.join(&name))?;
    }
    fs::set_permissions(target, metadata.permissions())
}

/// Moves a file to a place whose folders may not exist yet.
pub fn move_to(source: &Path, target: &Path) -> io::Result<()> {
    fs::create_dir_all(target.parent().unwrap_or(target))?;
    relocate(source, target)
}

/// None for what is not a regular file.
pub fn permissions(file: &Path) -> Option<fs::Permissions> {
    file.symlink_metadata()
        .ok()
        .filter(fs::Metadata::is_file)
        .map(|found| found.permissions())
}

pub fn set_permissions(file: &Path, wanted: Option<fs::Permissions>) -> Result<()> {
    if let Some(wanted) = wanted
        && permissions(file).is_some()
    {
        fs::set_permissions(file, wanted).map_err(Failure::io("set the mode of", file))?;
    }
    Ok(())
}
