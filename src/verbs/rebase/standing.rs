//! What `status` says beyond the run: the uncommitted paths, and the distance from the upstream.

use schemars::JsonSchema;
use serde::Serialize;

use crate::git::{Repo, Worktree, short_ref};
use crate::model::{RepoPath, Result, list};
use crate::render::{FAINT, PLAIN, Page, Render};

#[derive(Serialize, JsonSchema)]
pub struct UncommittedPaths {
    staged: Vec<RepoPath>,
    unstaged: Vec<RepoPath>,
    untracked: Vec<RepoPath>,
}

impl UncommittedPaths {
    /// A conflicted file is in none of the lists, since the status has one for those.
    pub fn read(worktree: &Worktree) -> Result<Self> {
        let local = worktree.begin_local_changes();
        let untracked = worktree.untracked_files()?;
        let mut local = local()?;
        for paths in [&mut local.staged, &mut local.unstaged] {
            paths.retain(|path| !local.unmerged.contains(path));
        }
        Ok(Self {
            staged: local.staged,
            unstaged: local.unstaged,
            untracked,
        })
    }
}

impl Render for UncommittedPaths {
    fn render(&self, page: &mut Page) {
        let lists = [
            ("staged", &self.staged),
            ("unstaged", &self.unstaged),
            ("untracked", &self.untracked),
        ];
        for (name, paths) in lists.into_iter().filter(|(_, paths)| !paths.is_empty()) {
            page.put(FAINT, format!("  {name:<10}"))
                .line(PLAIN, list(paths));
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Distance {
    name: String,
    ahead: usize,
    behind: usize,
}

impl Distance {
    /// None on a detached HEAD, and where the branch has no upstream or that is gone.
    pub fn read(repo: &Repo) -> Result<Option<Self>> {
        let Some(branch) = repo.refs.head()?.branch else {
            return Ok(None);
        };
        let own = repo
            .refs
            .refs(&[&branch])?
            .into_iter()
            .find(|known| known.name == branch);
        let Some((tip, name)) = own.and_then(|own| Some((own.id, own.upstream?))) else {
            return Ok(None);
        };
        let Some(upstream) = repo.refs.lookup(&name)? else {
            return Ok(None);
        };
        let (ahead, behind) = (
            repo.store.range(tip, &[upstream])?.len(),
            repo.store.range(upstream, &[tip])?.len(),
        );
        Ok(Some(Self {
            name: short_ref(&name).into(),
            ahead,
            behind,
        }))
    }
}

impl Render for Distance {
    fn render(&self, page: &mut Page) {
        let distance = match (self.ahead, self.behind) {
            (0, 0) => "up to date".into(),
            (ahead, 0) => format!("{ahead} ahead"),
            (0, behind) => format!("{behind} behind"),
            (ahead, behind) => format!("{ahead} ahead, {behind} behind"),
        };
        page.put(FAINT, "  upstream  ")
            .line(PLAIN, format!("{}: {distance}", self.name));
    }
}
