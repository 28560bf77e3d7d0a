//! Opening conflicted files in the user's editor.

use std::path::PathBuf;

use crate::git::{Repo, require_terminal};
use crate::model::{Call, Code, Failure, RepoPath, Result, VerbName, list};

/// Opens the conflicted files at or below `paths`. With `any_file`, those that the paths name are
/// opened too.
pub fn open_in_editor(repo: &Repo, paths: &[RepoPath], any_file: bool) -> Result<()> {
    require_terminal(
        "--edit",
        "Edit the file yourself, then resolve it with no option.",
    )?;
    let unmerged = repo.worktree.unmerged()?.into_iter().map(|file| file.path);
    let mut chosen: Vec<RepoPath> = unmerged
        .filter(|file| paths.iter().any(|path| file.is_within(path)))
        .collect();
    if any_file {
        chosen.extend(paths.iter().cloned());
    }
    chosen.sort();
    chosen.dedup();

    // An editor would write through a symlink.
    let is_regular = |file: &PathBuf| file.symlink_metadata().is_ok_and(|found| found.is_file());
    let files: Vec<PathBuf> = chosen
        .iter()
        .map(|path| path.under(&repo.env.root))
        .filter(is_regular)
        .collect();
    if files.is_empty() {
        let message = format!(
            "There is no conflicted file to edit at {}. With --adapt, any file can be edited.",
            list(paths)
        );
        return Err(Failure::new(Code::NotConflicted, message).next(Call::new(VerbName::Conflicts)));
    }
    repo.env.editor()?.open(&files)
}
