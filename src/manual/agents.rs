//! What an agent that has only a shell is taught: one guide, to paste or to install as a skill.

use std::fs;
use std::path::{Path, PathBuf};

use crate::model::{Failure, Result};

pub const AGENT_GUIDE: &str = include_str!("agent-guide.md");

/// A skill's folder must have its name.
const SKILL_NAME: &str = "git-rebase-safe";
/// An agent sees only this until it decides to use the skill.
const SKILL_DESCRIPTION: &str = "Rebase a git branch, resolve conflicts, or edit history (reword, \
    squash, fixup, split, drop or reorder commits, absorb fixes, restack branches, force-push) \
    with git rebase-safe. Use it in place of git rebase, git commit --amend and git push --force, \
    and whenever a rebase, merge or cherry-pick has stopped at a conflict.";

/// Writes the skill into a folder of skills, or into its own folder if that is what is named.
/// Returns the path of the file.
pub fn install_skill(skills: &Path) -> Result<PathBuf> {
    let folder = match skills.file_name() {
        Some(name) if name == SKILL_NAME => skills.to_owned(),
        _ => skills.join(SKILL_NAME),
    };
    let path = folder.join("SKILL.md");
    let text =
        format!("---\nname: {SKILL_NAME}\ndescription: {SKILL_DESCRIPTION}\n---\n\n{AGENT_GUIDE}");
    fs::create_dir_all(&folder).map_err(Failure::io("create", &folder))?;
    fs::write(&path, text).map_err(Failure::io("write", &path))?;
    Ok(path)
}
