//! What we know of a stopped rebase that git does not write down. It lives and dies with git's own
//! files.

use serde::{Deserialize, Serialize};

use super::dir::SequencerDir;
use super::file::StateFile;
use crate::git::LockedRepo;
use crate::model::{Check, Id, Result, VerbName};
use crate::todo::Step;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// The journal that belongs to this rebase.
    pub run: Option<String>,
    /// How many calls of ours have moved the run. It tells apart two stops at one step.
    pub moves: usize,
    pub step: Option<StepNote>,
    /// The last commit that got through the check, by passing it or by a waiver.
    pub gated: Option<Id>,
    /// It stays only if we, or git, were stopped before we had seen git's work.
    #[serde(rename = "handed")]
    pub handover: Option<HandoverNote>,
}

/// What git was last set to do.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HandoverNote {
    /// It was to begin the rebase.
    pub begins: bool,
    /// The steps that were done by then. As it begins, git may replace their list with that of the
    /// steps it skips.
    pub done: Vec<Step>,
    /// The commit to check out first.
    pub checkout: Option<Id>,
    /// Takes the place of `Note::step` once git has begun the first step.
    pub next: Option<StepNote>,
    /// That step as planned, where git was told another.
    pub planned: Option<Step>,
}

/// A verb that takes several writes to throw work away. Halfway, the files could pass for an
/// answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Discarding {
    Abort,
    Back,
    Skip,
    /// A sync is putting siblings in the place of a conflict.
    Pull,
}

impl Discarding {
    /// The verb that leads on from halfway.
    pub fn verb(self) -> VerbName {
        match self {
            Self::Abort | Self::Pull => VerbName::Abort,
            Self::Back => VerbName::Back,
            Self::Skip => VerbName::Skip,
        }
    }
}

/// Holds only while `index` steps are done.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StepNote {
    pub index: usize,
    /// HEAD when the step began.
    pub before: Option<Id>,
    /// HEAD when the step was over and nothing more was owed for it.
    pub closed_at: Option<Id>,
    /// The commit that `split` took out.
    pub taken_out: Option<Id>,
    /// The tree that we check out to make the step ourselves.
    pub own_tree: Option<Id>,
    /// The step was not made. It stands in the todo again, so that plain git does not go past it.
    pub requeued: bool,
    pub discarding: Option<Discarding>,
    pub git_said: Option<String>,
    pub failed_check: Option<Check>,
}

impl Note {
    /// Without a readable note, a rebase counts as begun by hand.
    pub fn read(dir: &SequencerDir) -> Self {
        dir.text(StateFile::Note)
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default()
    }

    pub fn write(&self, repo: &LockedRepo, dir: &SequencerDir) -> Result<()> {
        dir.write(
            repo,
            StateFile::Note,
            serde_json::to_vec(self).unwrap_or_default(),
        )
    }
}
