//! What a scratch worktree takes over from the user's, as one made by `git worktree add` would.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use bstr::ByteVec;

use super::submodules::UserCheckout;
use crate::git::Repo;
use crate::model::{Id, RepoPath};
use crate::system::with_slashes;

pub struct Template {
    pub(super) user: UserCheckout,
    common_dir: PathBuf,
    pub(super) has_reftable: bool,
    sparse_patterns: Option<Vec<u8>>,
    /// The settings of the user's worktree alone, those of a sparse checkout among them.
    own_settings: Vec<u8>,
    /// The names of the submodules that the user has cloned.
    submodules: Vec<String>,
}

impl Template {
    pub fn of(repo: &Repo) -> Self {
        let env = &repo.env;
        let read = |name| fs::read(env.git_dir.join(name)).ok();
        let is_sparse = env.config.is_on("core.sparsecheckout");
        let user = UserCheckout {
            root: env.root.clone(),
            git_dir: env.git_dir.clone(),
        };
        let mut submodules = env.config.subsections("submodule", "url");
        submodules.retain(|name| {
            user.submodule_git_dir(&RepoPath::new(name.as_bytes()))
                .is_dir()
        });
        Self {
            user,
            common_dir: env.common_dir.clone(),
            has_reftable: !repo.refs.refs_are_files(),
            sparse_patterns: if is_sparse {
                read("info/sparse-checkout")
            } else {
                None
            },
            own_settings: read("config.worktree").unwrap_or_default(),
            submodules: submodules.into_iter().map(String::from).collect(),
        }
    }

    /// All that decides which files a commit has in a checkout, apart from its tree.
    pub fn shape(&self) -> Vec<u8> {
        let patterns = self.sparse_patterns.clone().unwrap_or_default();
        [patterns, b"\0".into(), self.submodules.join("\n").into()].concat()
    }

    /// Makes `root` a worktree of the repository, with HEAD at `head`. It writes neither the index
    /// nor any tracked file.
    pub(super) fn link(&self, root: &Path, git_dir: &Path, head: Id) -> io::Result<()> {
        let line = |start: &str, path: &Path| {
            let path = with_slashes(path);
            [start.as_bytes(), &Vec::from_path_lossy(&path), b"\n"].concat()
        };
        let link = root.join(".git");
        fs::create_dir_all(root)?;
        fs::create_dir_all(git_dir.join("info"))?;
        fs::write(&link, line("gitdir: ", git_dir))?;
        fs::write(git_dir.join("gitdir"), line("", &link))?;
        fs::write(git_dir.join("commondir"), line("", &self.common_dir))?;
        if self.has_reftable {
            // The real HEAD is in the table. This file only marks the folder as a git directory.
            fs::create_dir_all(git_dir.join("reftable"))?;
            fs::write(git_dir.join("HEAD"), "ref: refs/heads/.invalid\n")?;
        } else {
            fs::write(git_dir.join("HEAD"), format!("{head}\n"))?;
        }
        if let Some(patterns) = &self.sparse_patterns {
            fs::write(git_dir.join("info/sparse-checkout"), patterns)?;
        }
        // The user's `core.worktree` would send git to the user's files. A relative one starts at
        // the git directory.
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let place = format!("\n[core]\n\tbare = false\n\tworktree = ../{name}\n");
        fs::write(
            git_dir.join("config.worktree"),
            [&self.own_settings, place.as_bytes()].concat(),
        )
    }
}
