//! A throwaway repository that receives every object we make, so that thinking leaves no trace in
//! the user's.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use tempfile::TempDir;

use crate::model::{Code, Failure, Id, Result};

pub struct Scratch {
    pub repository: git2::Repository,
    dir: TempDir,
}

impl Scratch {
    /// An empty bare repository that can read the objects under `real_objects`.
    pub fn create(real_objects: &Path, sha256: bool) -> Result<Self> {
        let temp = std::env::temp_dir();
        let dir =
            TempDir::with_prefix("rebase-safe-").map_err(Failure::io("make a folder in", &temp))?;
        let path = dir.path();
        let config = if sha256 {
            "[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = \
             sha256\n"
        } else {
            "[core]\nrepositoryformatversion = 0\nbare = true\n"
        };
        fs::create_dir_all(path.join("objects/info"))
            .and_then(|()| fs::create_dir(path.join("refs")))
            .and_then(|()| fs::write(path.join("HEAD"), "ref: refs/heads/scratch\n"))
            .and_then(|()| fs::write(path.join("config"), config))
            .map_err(Failure::io("write to", path))?;
        let repository = git2::Repository::open_bare(path).map_err(library_failed)?;
        // Opened before the alternate is named, so that writing never touches the real objects to
        // freshen them.
        repository.odb().map_err(library_failed)?;
        let alternate = <[u8]>::from_path(real_objects).unwrap_or_default();
        fs::write(path.join("objects/info/alternates"), alternate)
            .map_err(Failure::io("write to", path))?;
        Ok(Self { repository, dir })
    }

    pub fn git_dir(&self) -> &Path {
        self.dir.path()
    }

    pub fn objects_dir(&self) -> PathBuf {
        self.dir.path().join("objects")
    }

    /// A new empty folder that lives as long as the scratch repository.
    pub fn folder(&self) -> Result<PathBuf> {
        Ok(TempDir::new_in(self.git_dir())
            .map_err(Failure::io("write to", self.git_dir()))?
            .keep())
    }
}

pub fn loose_path(objects_dir: &Path, id: Id) -> PathBuf {
    let hex = id.to_string();
    objects_dir.join(&hex[..2]).join(&hex[2..])
}

pub fn library_failed(error: git2::Error) -> Failure {
    Failure::new(
        Code::GitFailed,
        format!("The object database failed: {}.", error.message()),
    )
}
