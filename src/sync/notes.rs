//! Telling notes and attachments from code. A sibling beside a note harms nobody; beside code it
//! breaks a build.

use bstr::ByteSlice;

use crate::git::Repo;
use crate::model::{Change, Id, Mode, RepoPath, Result};
use crate::text;

const NOTES: &str =
    "md markdown mdown txt text org rst adoc asciidoc textile wiki canvas base excalidraw drawio";
/// Known by name, since some are text, and any may be stored as a Git LFS pointer.
const ATTACHMENTS: &str = "png jpg jpeg gif webp avif bmp tif tiff heic svg ico pdf epub rtf doc \
    docx xls xlsx ppt pptx odt ods odp mp3 m4a wav ogg flac mp4 mov mkv webm zip";
const CODE_IN_TXT: [&str; 4] = ["cmakelists", "requirements", "constraints", "conanfile"];

/// A path that these commits change and that is neither a note, an attachment nor a notes app's
/// setting.
pub fn first_code_path(repo: &Repo, commits: &[Id]) -> Result<Option<RepoPath>> {
    for &commit in commits {
        for change in repo.store.changes_of(commit)? {
            if is_code(repo, &change)? {
                return Ok(Some(change.path));
            }
        }
    }
    Ok(None)
}

fn is_code(repo: &Repo, Change { path, old, new }: &Change) -> Result<bool> {
    let Some(entry) = new.or(*old).filter(|entry| entry.mode != Mode::Submodule) else {
        return Ok(true);
    };
    Ok(!(has_a_notes_name(path)
        || text::is_binary(&repo.store.blob(repo.worktree.as_seen(path, entry)?.id)?)))
}

/// Whether its name makes it a note, an attachment or a notes app's setting.
pub fn has_a_notes_name(path: &RepoPath) -> bool {
    let name = path.file_name().to_str_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_code_in_txt = extension == "txt" && CODE_IN_TXT.iter().any(|known| name.contains(known));
    let is_known = NOTES
        .split_whitespace()
        .chain(ATTACHMENTS.split_whitespace())
        .any(|known| known == extension);
    let is_setting = path
        .folders()
        .any(|folder| folder.file_name() == b".obsidian");
    !is_code_in_txt && (is_known || is_setting || name == ".gitkeep")
}
