use crate::journal::{RunKind, RunOptions};
use crate::model::{Allow, RepoPath};

/// What a caller asks of a run. Revisions are as typed. A `None` flag is left to git's
/// configuration.
#[derive(Clone, Debug, Default)]
pub struct PlanRequest {
    pub kind: RunKind,
    pub base: Option<String>,
    pub onto: Option<String>,
    pub root: bool,
    /// The branch or commit to rebase in place of HEAD. Unless the kind is `Branch`, the run checks
    /// it out first.
    pub switch_to: Option<String>,
    pub keep_base: bool,
    pub fork_point: bool,
    /// Commands to run after each commit.
    pub execs: Vec<String>,
    /// Replay even the commits that the base has.
    pub reapplies_upstream: bool,
    /// Drop the commits that never changed anything.
    pub drops_empty_originals: bool,
    pub rebase_merges: Option<bool>,
    pub autosquash: Option<bool>,
    pub update_refs: Option<bool>,
    pub autostash: Option<bool>,
    pub todo: Option<String>,
    pub interactive: bool,
    pub edits: Vec<String>,
    pub edit_every: bool,
    pub break_first: bool,
    /// Each a commit and its new message.
    pub rewords: Vec<(String, String)>,
    pub drops: Vec<String>,
    /// Each a commit and its target. Here, and in `drops` and `moves`, it may be a range `A..B`.
    pub fixups: Vec<(String, String)>,
    /// The same, for commits whose messages are kept.
    pub squashes: Vec<(String, String)>,
    /// Each a commit and the one that it is to follow.
    pub moves: Vec<(String, String)>,
    /// Tracked files that the base has untracked and ignores. They stay on disk, with any unstaged
    /// edits.
    pub stay_local: Vec<RepoPath>,
    pub options: RunOptions,
    pub allow: Allow,
}

impl PlanRequest {
    /// Whether the caller has said where the branch begins, so that nothing is to be proposed.
    pub fn names_its_base(&self) -> bool {
        self.onto.is_some() || self.keep_base || self.fork_point
    }

    /// Whether it squashes, or names a range. If such a run neither stops nor changes a file, it
    /// needs no clean working tree.
    pub fn regroups(&self) -> bool {
        let mut commits = self
            .fixups
            .iter()
            .chain(&self.moves)
            .map(|(commit, _)| commit)
            .chain(&self.drops);
        !self.squashes.is_empty() || commits.any(|name| ends_of_range(name).is_some())
    }

    /// Whether it asks for what plain git needs `-i` for.
    pub fn gives_plan(&self) -> bool {
        let edits_commits =
            !(self.edits.is_empty() && self.drops.is_empty() && self.rewords.is_empty());
        let reorders =
            !(self.fixups.is_empty() && self.squashes.is_empty() && self.moves.is_empty());
        self.todo.is_some()
            || self.interactive
            || self.edit_every
            || self.break_first
            || edits_commits
            || reorders
    }
}

/// The two revisions of `A..B`. Dots in a search for a message make no range.
pub fn ends_of_range(name: &str) -> Option<[&str; 2]> {
    let name = name.trim();
    let is_outside_braces = |&(at, _): &(usize, &str)| {
        name[..at].matches('{').count() == name[..at].matches('}').count()
    };
    let (at, _) = name
        .match_indices("..")
        .find(is_outside_braces)
        .filter(|&(at, _)| !name[..at].starts_with(":/"))?;
    Some([&name[..at], &name[at + 2..]].map(|end| if end.is_empty() { "HEAD" } else { end }))
}
