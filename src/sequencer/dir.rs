//! The folders in which git keeps an operation, and reading and writing their files.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use super::file::StateFile;
use crate::git::{Environment, LockedRepo, remove_if_present, write_atomically};
use crate::model::{Failure, Id, Result};

/// Holds files that are about to replace those beside it, all or none.
const NEXT: &str = "rebase-safe-next";
/// Written into `NEXT` last: `done` as it was. If git has gone on since, the files there are void.
const NEXT_BASIS: &str = "basis";

/// One of git's folders, or one that will be copied there. Only the holder of the lock can write to
/// it.
#[derive(Clone, Debug)]
pub struct SequencerDir(pub PathBuf);

impl Environment {
    /// Where a rebase with the merge backend is kept.
    pub fn sequencer_dir(&self) -> SequencerDir {
        SequencerDir(self.git_dir.join("rebase-merge"))
    }

    /// Where `git am` and a rebase with the apply backend are kept.
    pub fn apply_dir(&self) -> SequencerDir {
        SequencerDir(self.git_dir.join("rebase-apply"))
    }

    /// Where a cherry-pick or a revert of several commits is kept.
    pub fn picks_dir(&self) -> SequencerDir {
        SequencerDir(self.git_dir.join("sequencer"))
    }

    /// The folder of the rebase under way, whichever backend it has.
    pub fn rebase_dir(&self) -> SequencerDir {
        let apply = self.apply_dir();
        if apply.has(StateFile::Rebasing) {
            apply
        } else {
            self.sequencer_dir()
        }
    }

    /// The folders that could hold a rebase, in every worktree.
    pub fn all_rebase_dirs(&self) -> impl Iterator<Item = SequencerDir> {
        let git_dirs = self
            .other_git_dirs()
            .into_iter()
            .chain([self.git_dir.clone()]);
        git_dirs.flat_map(|git_dir| {
            ["rebase-merge", "rebase-apply"].map(|name| SequencerDir(git_dir.join(name)))
        })
    }

    /// Git's lock files, of this worktree and of these refs. A killed git leaves them behind.
    pub fn lock_files<'a>(&self, refs: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
        let folders = [
            self.git_dir.clone(),
            self.sequencer_dir().0,
            self.git_dir.join("reftable"),
        ];
        let own = folders
            .into_iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
            .map(|file| file.path());
        let shared = refs
            .into_iter()
            .chain(["packed-refs"])
            .map(|name| self.common_dir.join(format!("{name}.lock")));
        let is_gits = |path: &PathBuf| {
            path.extension() == Some("lock".as_ref()) && !path.ends_with("rebase-safe.lock")
        };
        Vec::from_iter(
            own.chain(shared)
                .filter(|path| is_gits(path) && path.exists())
                .collect::<BTreeSet<_>>(),
        )
    }
}

impl SequencerDir {
    pub fn exists(&self) -> bool {
        self.0.exists()
    }

    pub fn path(&self, file: StateFile) -> PathBuf {
        self.0.join(file.name())
    }

    pub fn has(&self, file: StateFile) -> bool {
        self.path(file).exists()
    }

    pub fn bytes(&self, file: StateFile) -> Option<Vec<u8>> {
        let newer = self.unsettled().and_then(|next| next.stored(file.name()));
        newer.or_else(|| self.stored(file.name()))
    }

    pub fn text(&self, file: StateFile) -> Option<String> {
        Some(String::from_utf8_lossy(&self.bytes(file)?).into_owned())
    }

    pub fn id(&self, file: StateFile) -> Option<Id> {
        Id::parse(self.bytes(file)?)
    }

    pub fn number(&self, file: StateFile) -> Option<usize> {
        self.text(file)?.trim().parse().ok()
    }

    /// The full name of the branch being rebased. It is none for a rebase that began detached.
    pub fn branch(&self) -> Option<String> {
        let name = self.text(StateFile::HeadName)?;
        name.starts_with("refs/").then(|| name.trim_end().into())
    }

    pub fn write(
        &self,
        _lock: &LockedRepo,
        file: StateFile,
        content: impl AsRef<[u8]>,
    ) -> Result<()> {
        self.settle()?;
        write_atomically(&self.path(file), content.as_ref(), false)
    }

    pub fn remove(&self, _lock: &LockedRepo, file: StateFile) -> Result<()> {
        remove_if_present(&self.path(file))
    }

    /// Replaces the files that `write` writes, so that after a kill we read all of them or none.
    pub fn together(
        &self,
        _lock: &LockedRepo,
        write: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        self.settle()?;
        let next = Self(self.0.join(NEXT));
        let _ = fs::remove_dir_all(&next.0);
        fs::create_dir(&next.0).map_err(Failure::io("make", &next.0))?;
        write(&next)?;
        let basis = self.stored(StateFile::Done.name()).unwrap_or_default();
        write_atomically(&next.0.join(NEXT_BASIS), &basis, false)?;
        self.settle()
    }

    fn stored(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.join(name)).ok()
    }

    /// The folder of files that are written whole and not yet all in their places.
    fn unsettled(&self) -> Option<Self> {
        let next = Self(self.0.join(NEXT));
        let basis = next.stored(NEXT_BASIS)?;
        let done = self.stored(StateFile::Done.name()).unwrap_or_default();
        (done == basis || Some(done) == next.stored(StateFile::Done.name())).then_some(next)
    }

    fn settle(&self) -> Result<()> {
        let Some(next) = self.unsettled() else {
            return Ok(());
        };
        let files = fs::read_dir(&next.0).map_err(Failure::io("read", &next.0))?;
        for name in files
            .flatten()
            .filter_map(|file| file.file_name().into_string().ok())
        {
            if name != NEXT_BASIS
                && let Some(new) = next.stored(&name)
                && self.stored(&name).as_ref() != Some(&new)
            {
                write_atomically(&self.0.join(name), &new, false)?;
            }
        }
        remove_if_present(&next.0.join(NEXT_BASIS))?;
        fs::remove_dir_all(&next.0).map_err(Failure::io("remove", &next.0))
    }
}
