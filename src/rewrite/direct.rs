//! What a direct rewrite does besides replaying: `absorb`, `reword` and `split REV`.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;

use serde::{Deserialize, Serialize};

use crate::model::{Id, RepoPath};
use crate::text::{self, Moment};

/// A commit that is new has a *stand-in* among the steps: a draft of it that lasts for one call.
/// Its message is among those of the series, and its author is here.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DirectEdit {
    /// The verb that asked for it.
    pub verb: String,
    /// The new authors, with their dates, by original commit or stand-in.
    pub authors: BTreeMap<Id, String>,
    /// What takes the place of a commit that is split: stand-ins, and then the commit itself if
    /// anything is left of it.
    pub pieces: BTreeMap<Id, Vec<Id>>,
    /// The stand-ins that go on top of the old tip.
    pub appended: Vec<Id>,
    /// What each moment of the transfers is.
    pub timeline: Vec<Station>,
    pub transfers: Vec<Transfer>,
    /// None where the uncommitted work is not involved.
    pub restaging: Option<Restaging>,
}

impl DirectEdit {
    /// The commits that are picked in the place of an original.
    pub fn picks_for(&self, original: Id) -> Vec<Id> {
        self.pieces
            .get(&original)
            .cloned()
            .unwrap_or_else(|| vec![original])
    }

    /// What has become of an original or a stand-in, given what each step has `made`. A commit that
    /// was split ends in its last piece, and one that was not rewritten is still itself.
    pub fn successor(&self, made: &BTreeMap<Id, Id>, commit: Id) -> Id {
        let last = self.pieces.get(&commit).and_then(|pieces| pieces.last());
        made.get(last.unwrap_or(&commit)).copied().unwrap_or(commit)
    }
}

/// One of the places between which a change can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Station {
    /// What comes before a root commit.
    Void,
    Original(Id),
    /// A new commit. Without any transfer it would change nothing.
    StandIn(Id),
    Index,
    WorkingTree,
}

impl Station {
    pub fn commit(self) -> Option<Id> {
        match self {
            Self::Original(commit) | Self::StandIn(commit) => Some(commit),
            Self::Void | Self::Index | Self::WorkingTree => None,
        }
    }
}

/// A hunk, or a part of one, that moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Transfer {
    /// As it would be selected.
    pub hunk: String,
    pub path: RepoPath,
    /// Every path that the file has in the timeline.
    pub all_paths: BTreeSet<RepoPath>,
    pub from: Moment,
    pub to: Moment,
    /// The `line_digest` of each line.
    pub removed: Vec<u64>,
    pub added: Vec<u64>,
    /// It creates, deletes or renames the file, or may change its mode.
    pub reshapes: bool,
}

/// It leaves out the line end, since a last line that has none gets one when others follow it.
pub fn line_digest(line: &[u8]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text::without_end(line));
    hasher.finish()
}

/// What a rewrite that moves uncommitted work does to the index. No working file changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Restaging {
    /// The trees that the index holds.
    pub before: Id,
    pub after: Id,
    /// The files that it knew before only by `git add --intent-to-add`.
    pub announced: Vec<RepoPath>,
}

impl Restaging {
    pub fn reversed(&self) -> Self {
        Self {
            before: self.after,
            after: self.before,
            announced: self.announced.clone(),
        }
    }
}
