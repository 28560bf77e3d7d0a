//! The submodules of a scratch worktree.
//!
//! Each is cloned from the user's own copy, so it needs no network and has the commits that are not
//! pushed yet. One that the user has no copy of stays an empty folder, as it is for them.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::clean::clean;
use super::plumbing::Plumbing;
use crate::git::nul_fields;
use crate::model::{Failure, RepoPath, Result};

/// The user's worktree, or a submodule of it.
pub(super) struct UserCheckout {
    pub root: PathBuf,
    pub git_dir: PathBuf,
}

struct Submodule {
    name: RepoPath,
    path: RepoPath,
}

/// Checks out the commits that the index names, at every depth.
pub(super) fn update(plumbing: Plumbing, user: &UserCheckout) -> Result<()> {
    for Submodule { name, path } in listed(plumbing)? {
        let root = path.under(plumbing.root);
        let theirs = UserCheckout {
            root: path.under(&user.root),
            git_dir: user.submodule_git_dir(&name),
        };
        let mut git = plumbing.git();
        match theirs.repository() {
            Some(source) => {
                // Given so, and with no `--init`, nothing is written to the user's configuration.
                let key = |variable: &str| {
                    let mut key = OsString::from("--config-env=submodule.");
                    key.extend([&*name.as_os_str(), variable.as_ref()]);
                    key
                };
                git = git
                    .config("protocol.file.allow=always")
                    .arg(key(".url=REBASE_SAFE_SUBMODULE_URL"))
                    .arg(key(".active=REBASE_SAFE_SUBMODULE_ACTIVE"))
                    .env("REBASE_SAFE_SUBMODULE_URL", source)
                    .env("REBASE_SAFE_SUBMODULE_ACTIVE", "true");
            }
            // The set-up or the command has cloned it.
            None if root.join(".git").exists() => {}
            None => continue,
        }
        let arguments = [
            "submodule",
            "--quiet",
            "update",
            "--checkout",
            "--force",
            "--",
        ];
        plumbing.write(git.args(arguments).arg(path.as_os_str())).map_err(|failure| Failure {
            message: format!(
                "The submodule {path} needs a commit that could not be had from your copy of it. \
                 Fetch there, and try again.\n{}",
                failure.message
            ),
            ..failure
        })?;
        if root.join(".git").exists() {
            let inner = Plumbing {
                root: &root,
                ..plumbing
            };
            clean(inner, &[])?;
            update(inner, &theirs)?;
        }
    }
    Ok(())
}

impl UserCheckout {
    pub fn submodule_git_dir(&self, name: &RepoPath) -> PathBuf {
        name.under(&self.git_dir.join("modules"))
    }

    /// What to clone. A submodule that their HEAD has removed or moved has only its git directory.
    fn repository(&self) -> Option<&PathBuf> {
        if self.git_dir.join("HEAD").is_file() {
            Some(&self.git_dir)
        } else {
            self.root.join(".git").exists().then_some(&self.root)
        }
    }
}

/// Those that `.gitmodules` names and the index has, so that no path leads out of the worktree.
fn listed(plumbing: Plumbing) -> Result<Vec<Submodule>> {
    if !plumbing.root.join(".gitmodules").is_file() {
        return Ok(Vec::new());
    }
    let index = plumbing.git().args(["ls-files", "-z", "--stage"]).run()?;
    let gitlinks: HashSet<&[u8]> = nul_fields(&index)
        .filter(|entry| entry.starts_with(b"160000 "))
        .filter_map(|entry| Some(entry.split_once_str("\t")?.1))
        .collect();
    let paths = [
        "config",
        "-z",
        "--file",
        ".gitmodules",
        "--get-regexp",
        r"^submodule\..*\.path$",
    ];
    let settings = plumbing.git().args(paths).answer()?.unwrap_or_default();
    let parse = |setting: &[u8]| {
        let (key, path) = setting.split_once_str("\n")?;
        let name = key.strip_prefix(b"submodule.")?.strip_suffix(b".path")?;
        let submodule = Submodule {
            name: RepoPath::new(name),
            path: RepoPath::new(path),
        };
        // A sparse checkout makes no folder for one that it leaves out.
        let is_wanted = gitlinks.contains(path) && submodule.path.under(plumbing.root).is_dir();
        is_wanted.then_some(submodule)
    };
    Ok(nul_fields(&settings).filter_map(parse).collect())
}
