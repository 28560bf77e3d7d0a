//! How a scratch worktree is prepared. A result holds only for worktrees that were prepared alike.

use bstr::ByteVec;

use crate::conflict::Lockfile;
use crate::git::{ObjectKind, Repo, Store, Template};
use crate::model::{Id, RepoPath, Result};

pub struct Recipe {
    pub template: Template,
    /// The set-up, and the commit that it runs on.
    pub setup: Option<(String, Id)>,
    /// Worktrees of different kinds are kept side by side, so that a call with another set-up does
    /// not destroy a warm build.
    pub kind: Id,
    /// A worktree of the right kind that was prepared under another id is out of date.
    pub id: Id,
}

impl Recipe {
    pub fn new(repo: &Repo, setup: Option<&str>, tip: Id) -> Result<Self> {
        let (store, template) = (&repo.store, Template::of(repo));
        let kind = digest(
            store,
            &[&template.shape(), setup.unwrap_or_default().as_bytes()],
        )?;
        // A repository that is cloned anew to the same path starts afresh.
        let born = repo
            .env
            .common_dir
            .metadata()
            .and_then(|folder| folder.created())
            .ok();
        let mut inputs = Vec::from(format!("{born:?}"));
        if setup.is_some() {
            // What a set-up installs goes by the lockfiles.
            let tree = store.tree_of(tip)?;
            for (path, entry) in store.entries_at(tree, &Vec::from_iter(Lockfile::names()))? {
                inputs.push_str(format!("\n{path} {}", entry.id));
            }
        }
        Ok(Self {
            template,
            setup: setup.map(|setup| (setup.into(), tip)),
            kind,
            id: digest(store, &[kind.raw(), &inputs])?,
        })
    }

    /// The lockfiles that `commit` has in another version than the set-up saw.
    pub fn other_lockfiles(&self, store: &Store, commit: Id) -> Result<Vec<RepoPath>> {
        let Some((_, prepared_on)) = self.setup else {
            return Ok(Vec::new());
        };
        let trees = (store.tree_of(prepared_on)?, store.tree_of(commit)?);
        let mut differing = Vec::new();
        for path in Lockfile::names() {
            if store.file_at(trees.0, &path)? != store.file_at(trees.1, &path)? {
                differing.push(path);
            }
        }
        Ok(differing)
    }
}

/// One name for a list of texts. Each goes in behind its length, so no two lists give the same
/// bytes.
pub fn digest(store: &Store, parts: &[&[u8]]) -> Result<Id> {
    let mut bytes = Vec::new();
    for part in parts {
        bytes.push_str(format!("{}:", part.len()));
        bytes.push_str(part);
    }
    store.hash(ObjectKind::Blob, &bytes)
}
