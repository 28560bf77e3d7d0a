//! Putting the pages and completions where `man` and the shells look.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Examples, completions, pages};
use crate::model::{Failure, Result};

pub struct Installed {
    pub written: Vec<PathBuf>,
    /// The folder of the pages, when `man` does not search it.
    pub unsearched_pages: Option<PathBuf>,
    pub zsh_folder: PathBuf,
    pub powershell_script: PathBuf,
}

pub fn default_prefix() -> Result<PathBuf> {
    let home = std::env::home_dir().filter(|home| !home.as_os_str().is_empty());
    let home = home.ok_or_else(|| {
        Failure::usage("There is no home folder to install under. Name one with --prefix.")
    })?;
    Ok(home.join(".local"))
}

pub fn install(command: &clap::Command, examples: Examples, prefix: &Path) -> Result<Installed> {
    let prefix = std::path::absolute(prefix).map_err(Failure::io("find", prefix))?;
    let mut written = Vec::new();
    for file in pages::all(command, examples)
        .into_iter()
        .chain(completions::all(command))
    {
        let path = prefix.join(file.path);
        let folder = path.parent().unwrap_or(&prefix);
        fs::create_dir_all(folder).map_err(Failure::io("create", folder))?;
        fs::write(&path, file.text).map_err(Failure::io("write", &path))?;
        written.push(path);
    }
    Ok(Installed {
        written,
        unsearched_pages: man_misses_the_page().then(|| prefix.join(pages::FOLDER)),
        zsh_folder: prefix.join(completions::ZSH_FOLDER),
        powershell_script: prefix.join(completions::POWERSHELL_SCRIPT),
    })
}

/// False where there is no `man` to ask.
fn man_misses_the_page() -> bool {
    let asked = Command::new("man")
        .args(["-w", env!("CARGO_PKG_NAME")])
        .stdin(Stdio::null())
        .output();
    asked.is_ok_and(|answer| !answer.status.success())
}
