//! Opening a repository.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;

use super::background::Background;
use super::branch_settings::BranchSettings;
use super::environment::Environment;
use super::refs::Refs;
use super::store::Store;
use crate::git::worktree::Worktree;
use crate::model::{Code, Failure, Result};

/// One worktree of a repository, or a bare repository. A function that needs only one part takes
/// only that one.
pub struct Repo {
    pub env: Rc<Environment>,
    pub store: Rc<Store>,
    pub refs: Rc<Refs>,
    pub worktree: Worktree,
    pub(super) committer: Cell<Option<Background<Vec<u8>>>>,
}

impl Repo {
    /// The repository that git would use in the current directory, or else the one that holds
    /// `dir`.
    pub fn open(dir: Option<&Path>) -> Result<Self> {
        let repo = Self::new(Environment::open(dir, BranchSettings::default())?)?;
        let branch_settings = BranchSettings::read(&repo.refs)?;
        if branch_settings.0.is_empty() {
            return Ok(repo);
        }
        // While HEAD is on the branch, git finds these settings by itself.
        let env = if branch_settings.apply_in(&repo.env.git_dir) {
            Environment::open(dir, branch_settings)?
        } else {
            Environment {
                branch_settings,
                ..Environment::clone(&repo.env)
            }
        };
        Self::new(env)
    }

    fn new(env: Environment) -> Result<Self> {
        let env = Rc::new(env);
        let store = Rc::new(Store::open(env.clone())?);
        let refs = Rc::new(Refs {
            env: env.clone(),
            store: store.clone(),
        });
        Ok(Self {
            env,
            store,
            worktree: Worktree::new(refs.clone()),
            refs,
            committer: Cell::default(),
        })
    }

    pub fn require_worktree(self) -> Result<Self> {
        if self.env.is_bare {
            let message = format!(
                "{} is a bare repository, and this needs a working tree. Use a clone, or add one \
                 with `git worktree add`.",
                self.env.root.display()
            );
            return Err(Failure::new(Code::NotARepository, message));
        }
        Ok(self)
    }
}
