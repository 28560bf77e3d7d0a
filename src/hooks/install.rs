//! Installing the hooks beside whatever is there, and removing them without a trace.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteVec;
use serde::Serialize;

use super::lines::{LineToAdd, file_with_line};
use crate::git::{Environment, GuardHook, Repo, remove_if_present};
use crate::model::{Failure, RepoPath, Result};
use crate::system::path_within;

/// In the folder of our scripts, it says that there was no folder of hooks before.
const MADE_THE_FOLDER: &str = "made-the-hooks-folder";

#[derive(Default, Serialize)]
pub struct Installation {
    /// The hooks that are in place, or that were removed.
    pub hooks: Vec<PathBuf>,
    pub lines_to_add: Vec<LineToAdd>,
    /// After a removal, the user's files that still have a line of ours. It does nothing now.
    pub lines_left_in: Vec<PathBuf>,
}

/// Where the scripts are that the user's own hooks call.
fn scripts_folder(env: &Environment) -> PathBuf {
    env.common_dir.join("rebase-safe/hooks")
}

pub fn install(repo: &Repo) -> Result<Installation> {
    let (env, scripts) = (&repo.env, scripts_folder(&repo.env));
    let Some(folder) = env
        .hooks_folder()
        .filter(|folder| !folder.exists() || folder.is_dir())
    else {
        return Err(Failure::usage(
            "core.hooksPath has switched hooks off here. Unset it, or set it for this \
             repository: git config core.hooksPath .git/hooks",
        ));
    };
    let make = |folder: &Path| fs::create_dir_all(folder).map_err(Failure::io("make", folder));
    let may_write = is_private(repo, &folder)?;
    if may_write && !folder.exists() {
        make(&scripts)?;
        let note = scripts.join(MADE_THE_FOLDER);
        fs::write(&note, "").map_err(Failure::io("write", &note))?;
        make(&folder)?;
    }

    let is_free =
        |hook: GuardHook| may_write && (hook.is_in(&folder) || hook.occupant_in(&folder).is_none());
    // Where we cannot have all the hooks that put it in place when needed, it has to stay in place.
    let can_arm = GuardHook::ARMING.into_iter().all(is_free)
        && (is_free(GuardHook::Armed) || is_free(GuardHook::ReferenceTransaction));
    let (on_demand, always) = (
        [&GuardHook::ARMING[..], &[GuardHook::Armed]].concat(),
        vec![GuardHook::ReferenceTransaction],
    );
    let (wanted, unwanted) = if can_arm {
        (GuardHook::ARMING.to_vec(), always)
    } else {
        (always, on_demand)
    };
    for hook in unwanted {
        hook.take_from(&folder)?;
    }

    let mut installation = Installation::default();
    for hook in wanted
        .into_iter()
        .chain([GuardHook::PostRewrite, GuardHook::PrePush])
    {
        if may_write && (hook.is_in(&folder) || hook.put_in(&folder)?) {
            installation.hooks.push(folder.join(hook.name()));
            continue;
        }
        make(&scripts)?;
        remove_if_present(&scripts.join(hook.name()))?;
        hook.put_in(&scripts)?;
        match file_with_line(env, &folder, hook) {
            Some(file) => installation.hooks.push(file),
            None => installation
                .lines_to_add
                .push(LineToAdd::of(env, &folder, hook)),
        }
    }
    if env.all_rebase_dirs().any(|dir| dir.exists()) {
        env.arm_guards()?;
    }
    Ok(installation)
}

/// Whether a file in `folder` concerns this clone alone: no other repository runs it, and nobody
/// would commit it.
fn is_private(repo: &Repo, folder: &Path) -> Result<bool> {
    if path_within(folder, &repo.env.common_dir).is_some() {
        return Ok(true);
    }
    match path_within(folder, &repo.env.root) {
        Some(inside) if folder.is_dir() => {
            let inside = RepoPath::new(Vec::from_path_lossy(&inside));
            let hook = GuardHook::ReferenceTransaction.name();
            repo.worktree.is_ignored(&inside.join(hook.as_bytes()))
        }
        _ => Ok(false),
    }
}

pub fn remove(env: &Environment) -> Result<Installation> {
    let (scripts, mut installation) = (scripts_folder(env), Installation::default());
    // `core.hooksPath` may have been set since.
    let folders = Vec::from_iter(
        env.hooks_folder()
            .into_iter()
            .chain([env.common_dir.join("hooks")]),
    );
    for folder in &folders {
        for hook in GuardHook::all() {
            if hook.take_from(folder)? {
                installation.hooks.push(folder.join(hook.name()));
            }
            let left = file_with_line(env, folder, hook)
                .filter(|file| !installation.lines_left_in.contains(file));
            installation.lines_left_in.extend(left);
        }
    }
    // Removing a folder fails if anything else is in it, and then it is to stay.
    if scripts.join(MADE_THE_FOLDER).exists() {
        let _ = fs::remove_dir(env.common_dir.join("hooks"));
    }
    if scripts.exists() {
        fs::remove_dir_all(&scripts).map_err(Failure::io("remove", &scripts))?;
        let _ = fs::remove_dir(env.common_dir.join("rebase-safe"));
    }
    Ok(installation)
}
