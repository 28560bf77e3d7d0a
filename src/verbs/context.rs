//! Who is calling, and from where.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::allowed::Allowed;
use crate::git::{Refs, Repo};
use crate::journal;
use crate::model::{Allow, Audience, Code, RepoPath, Result, Warning};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frontend {
    /// Paths are relative to the current directory.
    CommandLine,
    /// Paths are relative to the worktree's root.
    Mcp,
}

/// Who reads the report.
#[derive(Clone, Copy, Debug)]
pub enum Reader {
    /// It gets JSON.
    Program,
    /// It gets brief text, and knows the verbs from the guide.
    Agent,
    /// They get text, on a terminal of this size or through a pipe.
    Person(Option<Screen>),
}

#[derive(Clone, Copy, Debug)]
pub struct Screen {
    pub columns: usize,
    pub rows: usize,
}

impl Reader {
    pub fn is_program(self) -> bool {
        matches!(self, Self::Program | Self::Agent)
    }

    pub fn is_agent(self) -> bool {
        matches!(self, Self::Agent)
    }
}

pub struct Context {
    /// `-C` or `repo`.
    pub dir: Option<PathBuf>,
    pub frontend: Frontend,
    pub reader: Reader,
    pub audience: Audience,
    /// The report's budget. A verb that knows what matters least cuts itself to it; the front end
    /// enforces it.
    pub max_bytes: Option<usize>,
    /// The worktree's root, and the caller's directory from there.
    opened: OnceLock<(PathBuf, RepoPath)>,
    allowed: OnceLock<Allow>,
}

impl Context {
    pub fn new(
        dir: Option<PathBuf>,
        frontend: Frontend,
        reader: Reader,
        audience: Audience,
        max_bytes: Option<usize>,
    ) -> Self {
        Self {
            dir,
            frontend,
            reader,
            audience,
            max_bytes,
            opened: OnceLock::new(),
            allowed: OnceLock::new(),
        }
    }

    /// The repository, bare or not.
    pub fn repository(&self) -> Result<Repo> {
        let repo = Repo::open(self.dir.as_deref())?;
        self.opened
            .get_or_init(|| (repo.env.root.clone(), repo.env.prefix.clone()));
        Ok(repo)
    }

    pub fn worktree(&self) -> Result<Repo> {
        self.repository()?.require_worktree()
    }

    /// Like `worktree`, and also a bare repository in which `restack` or `start --branch` has run.
    pub fn repository_with_runs(&self) -> Result<Repo> {
        let repo = self.repository()?;
        if repo.env.is_bare && !journal::run_ids(&repo.env).is_empty() {
            Ok(repo)
        } else {
            repo.require_worktree()
        }
    }

    /// The values of `--allow`.
    pub fn allow(&self, values: &[Allowed], refs: &Refs) -> Result<Allow> {
        let allow = Allowed::resolve(values, refs)?;
        Ok(self.allowed.get_or_init(|| allow).clone())
    }

    /// A warning of those of them that waive nothing.
    pub fn unwaivable(&self) -> Option<Warning> {
        let codes: Vec<Code> = self
            .allowed
            .get()?
            .0
            .iter()
            .map(|&(code, _)| code)
            .filter(|code| !code.is_waivable())
            .collect();
        (!codes.is_empty()).then_some(Warning::CannotBeWaived(codes))
    }

    /// Where the call was made.
    pub fn directory(&self) -> &Path {
        self.dir.as_deref().unwrap_or(Path::new("."))
    }

    /// That directory from the worktree's root, once a verb has opened the repository.
    pub fn prefix(&self) -> RepoPath {
        self.opened
            .get()
            .map(|(_, prefix)| prefix.clone())
            .unwrap_or_default()
    }

    /// The folder that the caller's paths are relative to, and that its commands run in.
    pub fn own_folder(&self) -> RepoPath {
        match self.frontend {
            Frontend::CommandLine => self.prefix(),
            Frontend::Mcp => RepoPath::default(),
        }
    }

    /// The worktree's root, once a verb has opened the repository.
    pub fn root(&self) -> Option<&Path> {
        self.opened.get().map(|(root, _)| root.as_path())
    }
}
