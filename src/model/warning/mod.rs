//! Everything that a call can warn of.
//!
//! Logic says what happened by choosing a variant and filling in its data. `code` gives each
//! variant its stable name, and `wording` gives it its sentence.

mod code;
mod details;
mod wording;

use std::path::PathBuf;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::{Code, CommitRef, Failure, Id, RepoPath};

pub use code::WarningCode;
pub use details::{
    AuthorChange, CommitPaths, DiscardedChange, DriverMerge, KeptFile, StayingBranch,
};

/// Something worth knowing that stops nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    // Planning a run.
    SignaturesStripped {
        commits: usize,
    },
    HeadersStripped(Vec<String>),
    MergesHaveOwnChanges(Vec<CommitRef>),
    UnmatchedFixup(CommitRef),
    SettingApplies {
        key: String,
    },
    OtherStrategy(String),
    WillBeEmptied(Vec<CommitRef>),
    RewrittenParent {
        was_squashed: bool,
        commits: usize,
        last: CommitRef,
        base: String,
    },
    BringsBackRemoved {
        base: String,
        commits: Vec<CommitRef>,
        former_tip: Id,
        /// The branch that is rebased, if it is not checked out for that.
        branch: Option<String>,
    },
    BranchesStayBehind(Vec<StayingBranch>),
    EarlierRunClosed {
        id: String,
        closing_words: String,
    },
    ForkPointLeavesOut(Vec<CommitRef>),
    StrategyOptionsUnknownInMemory(Vec<String>),

    // Conflicts and their answers.
    DoubledLines {
        path: RepoPath,
        lines: Vec<String>,
    },
    DefinedTwice {
        path: RepoPath,
        names: Vec<String>,
    },
    LostLines {
        path: RepoPath,
        lines: Vec<String>,
    },
    UsesRemovedNames {
        path: RepoPath,
        names: Vec<String>,
    },
    RerereAnswered(Vec<RepoPath>),
    RerereAnsweredAtStop(Vec<RepoPath>),
    DriverMerged(Vec<DriverMerge>),
    NotConflicted(Vec<RepoPath>),
    AutoResolved(Vec<RepoPath>),
    Reused(Vec<RepoPath>),
    NotDerived,
    AnswerUnused {
        commits: Vec<CommitRef>,
        kept: String,
    },
    /// An answer is staged, and `proceed` then refused.
    NotProceeded(Failure),
    SubmodulesNotUpdated(Vec<RepoPath>),

    // Moving a run along.
    Interrupted,
    OrphanedFixups(Vec<CommitRef>),
    UnstagedChanges(Vec<RepoPath>),
    NothingToAmend,
    FixupsFollow(Vec<CommitRef>),
    EmptiedGoWithSkip(Vec<CommitRef>),
    StopGoesWithSkip(Vec<CommitRef>),
    HookChangedCommit {
        commit: CommitRef,
        paths: Vec<RepoPath>,
    },
    HookChangedFiles(Vec<RepoPath>),
    HookChangedMessage {
        commit: CommitRef,
        excerpt: String,
    },
    CheckoutCutShort {
        paths: Vec<RepoPath>,
        kept: String,
    },
    NotRewound {
        start: Id,
    },
    TodoLacksCommits(Vec<CommitRef>),
    GitLocks(Vec<PathBuf>),
    JournalUnreadable(Failure),
    JournalUnwritable(Failure),
    MessageNotEdited(Failure),
    EditedMessageKept(PathBuf),

    // HEAD and branches. A branch goes by its short name.
    HeadMoved(Failure),
    HeadMovedAfterRun {
        cause: Failure,
        tip: Id,
    },
    BranchPutBack {
        branch: String,
        tip: CommitRef,
    },
    BranchNoLongerCarried {
        name: String,
    },
    BranchMovedDuringRun {
        name: String,
    },
    BranchCheckedOut {
        name: String,
        worktree: PathBuf,
    },
    TodoLacksBranches(Vec<String>),
    BranchMovedAfterRun {
        ended_at: CommitRef,
    },
    BranchRecreated {
        name: String,
    },
    UndoLeavesPush {
        target: String,
    },

    // Work that was saved. `kept` is the ref that holds it.
    NewerWorkKept {
        tip: CommitRef,
        kept: String,
    },
    NewerTipKept {
        branch: String,
        kept: String,
    },
    RunCommitsKept {
        tip: CommitRef,
        kept: String,
    },
    CommitRescued {
        commit: CommitRef,
        kept: String,
    },
    SavedMeanwhile {
        kept: String,
    },
    ChangedWhileStashed {
        paths: Vec<RepoPath>,
        kept: String,
    },
    StagedNoLongerFits {
        paths: Vec<RepoPath>,
        kept: String,
    },
    StashConflicted {
        kept: String,
    },
    UntrackedNotRestored(Vec<KeptFile>),
    HiddenEditsKept(Vec<KeptFile>),
    BackupKept {
        id: String,
        refs: Vec<String>,
        files: Vec<PathBuf>,
    },
    BackupsNotExpired(Failure),
    AutostashInStashList,

    // Remarks of the verdict.
    TipDiffersFromMerge {
        excerpt: String,
    },
    PieceChangedAuthor {
        commit: CommitRef,
        change: AuthorChange,
    },
    MessageShortened {
        commit: CommitRef,
        lacks_body: bool,
        trailers: Vec<String>,
    },
    MergeFlattened(CommitRef),
    MergeUndidChanges {
        merge: CommitRef,
        excerpt: String,
    },
    Guessed(Vec<CommitPaths>),
    Reconciled(Vec<CommitPaths>),
    LeftEmpty(Vec<CommitRef>),
    DerivedUnchecked {
        base: Option<Id>,
    },
    /// The commits that a check which halts nothing did not run on.
    NotObserved(Vec<CommitRef>),
    CheckInterrupted,
    /// Red commits that have no original.
    NotCompared(Vec<CommitRef>),
    OtherLockfiles(Vec<RepoPath>),
    ResolutionDiscarded {
        commit: CommitRef,
        losses: Vec<DiscardedChange>,
    },
    NewPaths {
        commit: CommitRef,
        paths: Vec<RepoPath>,
    },
    UpstreamUndone {
        commit: CommitRef,
        excerpt: String,
    },
    DropUndone {
        commit: CommitRef,
        excerpt: String,
    },

    // Syncing.
    UntrackedSetAside {
        path: RepoPath,
        place: String,
    },
    PullLeavesOutRemoved(Vec<CommitRef>),
    CarriedWithFolder(Vec<RepoPath>),
    DeletedInMovedFolder(Vec<RepoPath>),
    EditedDuringPull {
        paths: Vec<RepoPath>,
        kept: String,
    },
    KeptLocal(Vec<RepoPath>),
    NotSent {
        changed: Vec<RepoPath>,
        untracked: Vec<RepoPath>,
    },

    // A path's history.
    NamesakeLeftOut {
        path: RepoPath,
        since: Option<Id>,
    },
    NotAnAncestor {
        since: Option<Id>,
    },
    ShallowBeforeTime,
    ShallowHistory,
    CopySource {
        path: RepoPath,
        source: RepoPath,
    },
    NamesakeShown(RepoPath),
    UnbornBranch,
    NeverCommitted(RepoPath),
    NotARepository(Failure),

    // The call itself.
    CannotBeWaived(Vec<Code>),
    Truncated {
        missing: String,
        enough: usize,
        can_repeat: bool,
    },
    NotOnManpath(PathBuf),
}

impl Serialize for Warning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Warning", 2)?;
        object.serialize_field("code", self.code().name())?;
        object.serialize_field("message", &self.to_string())?;
        object.end()
    }
}
