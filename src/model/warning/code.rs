//! The names by which scripts know warnings. Several warnings can share one.

use std::fmt;

use super::Warning;

/// The stable name of a kind of warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WarningCode {
    AuthorChanged,
    AutoResolved,
    AutostashConflict,
    BackupKept,
    BranchChange,
    BranchLeftBehind,
    BranchMoved,
    BranchRecreated,
    CannotBeWaived,
    CheckoutCutShort,
    ConfigDefault,
    CopySource,
    DefinedTwice,
    Discarded,
    DoubledLine,
    DriverMerged,
    DropUndone,
    DroppedCommits,
    EarlierRun,
    Emptied,
    FileNotRestored,
    FixupsFollow,
    FolderRenamed,
    GitLock,
    Guessed,
    HeadMoved,
    HeaderStripped,
    HookChanged,
    Interrupted,
    JournalUnreadable,
    JournalUnwritable,
    KeptLocal,
    LostLine,
    MergeFlattened,
    MergeHasOwnChanges,
    MessageNotEdited,
    MessageShortened,
    NameReused,
    NewPaths,
    NotARepository,
    NotAnAncestor,
    NotConflicted,
    NotDerived,
    NotOnManpath,
    NotProceeded,
    NotCompared,
    NotRewound,
    NotSent,
    NothingToAmend,
    OldGit,
    OrphanedFixup,
    OtherLockfiles,
    Published,
    Reconciled,
    RemovedName,
    RemovedUpstream,
    ReplayedResolution,
    Reused,
    RewrittenParent,
    SetAside,
    Shallow,
    SignatureStripped,
    SubmoduleNotUpdated,
    Truncated,
    UnbornBranch,
    Unchecked,
    UnmatchedFixup,
    UnstagedChanges,
    Untracked,
    UpstreamUndone,
    WillBeEmptied,
    WorkSaved,
}

impl WarningCode {
    pub fn name(self) -> &'static str {
        match self {
            Self::AuthorChanged => "author_changed",
            Self::AutoResolved => "auto_resolved",
            Self::AutostashConflict => "autostash_conflict",
            Self::BackupKept => "backup_kept",
            Self::BranchChange => "branch_change",
            Self::BranchLeftBehind => "branch_left_behind",
            Self::BranchMoved => "branch_moved",
            Self::BranchRecreated => "branch_recreated",
            Self::CannotBeWaived => "cannot_be_waived",
            Self::CheckoutCutShort => "checkout_cut_short",
            Self::ConfigDefault => "config_default",
            Self::CopySource => "copy_source",
            Self::DefinedTwice => "defined_twice",
            Self::Discarded => "discarded",
            Self::DoubledLine => "doubled_line",
            Self::DriverMerged => "driver_merged",
            Self::DropUndone => "drop_undone",
            Self::DroppedCommits => "dropped_commits",
            Self::EarlierRun => "earlier_run",
            Self::Emptied => "emptied",
            Self::FileNotRestored => "file_not_restored",
            Self::FixupsFollow => "fixups_follow",
            Self::FolderRenamed => "folder_renamed",
            Self::GitLock => "git_lock",
            Self::Guessed => "guessed",
            Self::HeadMoved => "head_moved",
            Self::HeaderStripped => "header_stripped",
            Self::HookChanged => "hook_changed",
            Self::Interrupted => "interrupted",
            Self::JournalUnreadable => "journal_unreadable",
            Self::JournalUnwritable => "journal_unwritable",
            Self::KeptLocal => "kept_local",
            Self::LostLine => "lost_line",
            Self::MergeFlattened => "merge_flattened",
            Self::MergeHasOwnChanges => "merge_has_own_changes",
            Self::MessageNotEdited => "message_not_edited",
            Self::MessageShortened => "message_shortened",
            Self::NameReused => "name_reused",
            Self::NewPaths => "new_paths",
            Self::NotARepository => "not_a_repository",
            Self::NotAnAncestor => "not_an_ancestor",
            Self::NotConflicted => "not_conflicted",
            Self::NotDerived => "not_derived",
            Self::NotOnManpath => "not_on_manpath",
            Self::NotProceeded => "not_proceeded",
            Self::NotCompared => "not_compared",
            Self::NotRewound => "not_rewound",
            Self::NotSent => "not_sent",
            Self::NothingToAmend => "nothing_to_amend",
            Self::OldGit => "old_git",
            Self::OrphanedFixup => "orphaned_fixup",
            Self::OtherLockfiles => "other_lockfiles",
            Self::Published => "published",
            Self::Reconciled => "reconciled",
            Self::RemovedName => "removed_name",
            Self::RemovedUpstream => "removed_upstream",
            Self::ReplayedResolution => "replayed_resolution",
            Self::Reused => "reused",
            Self::RewrittenParent => "rewritten_parent",
            Self::SetAside => "set_aside",
            Self::Shallow => "shallow",
            Self::SignatureStripped => "signature_stripped",
            Self::SubmoduleNotUpdated => "submodule_not_updated",
            Self::Truncated => "truncated",
            Self::UnbornBranch => "unborn_branch",
            Self::Unchecked => "unchecked",
            Self::UnmatchedFixup => "unmatched_fixup",
            Self::UnstagedChanges => "unstaged_changes",
            Self::Untracked => "untracked",
            Self::UpstreamUndone => "upstream_undone",
            Self::WillBeEmptied => "will_be_emptied",
            Self::WorkSaved => "work_saved",
        }
    }
}

impl fmt::Display for WarningCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Warning {
    pub fn code(&self) -> WarningCode {
        match self {
            Self::PieceChangedAuthor { .. } => WarningCode::AuthorChanged,
            Self::AutoResolved(_) => WarningCode::AutoResolved,
            Self::Reused(_) => WarningCode::Reused,
            Self::UsesRemovedNames { .. } => WarningCode::RemovedName,
            Self::NotDerived | Self::AnswerUnused { .. } => WarningCode::NotDerived,
            Self::NotProceeded(_) => WarningCode::NotProceeded,
            Self::Guessed(_) => WarningCode::Guessed,
            Self::Reconciled(_) => WarningCode::Reconciled,
            Self::LeftEmpty(_) => WarningCode::Emptied,
            Self::DerivedUnchecked { .. } | Self::NotObserved(_) => WarningCode::Unchecked,
            Self::NotCompared(_) => WarningCode::NotCompared,
            Self::OtherLockfiles(_) => WarningCode::OtherLockfiles,
            Self::ChangedWhileStashed { .. }
            | Self::StagedNoLongerFits { .. }
            | Self::StashConflicted { .. } => WarningCode::AutostashConflict,
            Self::BackupKept { .. } => WarningCode::BackupKept,
            Self::BackupsNotExpired(_) => WarningCode::BackupKept,
            Self::TipDiffersFromMerge { .. } => WarningCode::BranchChange,
            Self::BranchesStayBehind(_)
            | Self::BranchNoLongerCarried { .. }
            | Self::BranchCheckedOut { .. }
            | Self::TodoLacksBranches(_) => WarningCode::BranchLeftBehind,
            Self::BranchMovedDuringRun { .. }
            | Self::BranchMovedAfterRun { .. }
            | Self::NewerWorkKept { .. }
            | Self::NewerTipKept { .. } => WarningCode::BranchMoved,
            Self::BranchRecreated { .. } => WarningCode::BranchRecreated,
            Self::CannotBeWaived(_) => WarningCode::CannotBeWaived,
            Self::CheckoutCutShort { .. } => WarningCode::CheckoutCutShort,
            Self::SettingApplies { .. } | Self::OtherStrategy(_) => WarningCode::ConfigDefault,
            Self::CopySource { .. } => WarningCode::CopySource,
            Self::DefinedTwice { .. } => WarningCode::DefinedTwice,
            Self::EmptiedGoWithSkip(_)
            | Self::StopGoesWithSkip(_)
            | Self::ResolutionDiscarded { .. } => WarningCode::Discarded,
            Self::DoubledLines { .. } => WarningCode::DoubledLine,
            Self::DriverMerged(_) => WarningCode::DriverMerged,
            Self::DropUndone { .. } => WarningCode::DropUndone,
            Self::TodoLacksCommits(_) => WarningCode::DroppedCommits,
            Self::EarlierRunClosed { .. } => WarningCode::EarlierRun,
            Self::UntrackedNotRestored(_) => WarningCode::FileNotRestored,
            Self::FixupsFollow(_) => WarningCode::FixupsFollow,
            Self::CarriedWithFolder(_) | Self::DeletedInMovedFolder(_) => {
                WarningCode::FolderRenamed
            }
            Self::GitLocks(_) => WarningCode::GitLock,
            Self::HeadMoved(_) | Self::HeadMovedAfterRun { .. } | Self::BranchPutBack { .. } => {
                WarningCode::HeadMoved
            }
            Self::HeadersStripped(_) => WarningCode::HeaderStripped,
            Self::HookChangedCommit { .. }
            | Self::HookChangedFiles(_)
            | Self::HookChangedMessage { .. } => WarningCode::HookChanged,
            Self::Interrupted | Self::CheckInterrupted => WarningCode::Interrupted,
            Self::JournalUnreadable(_) => WarningCode::JournalUnreadable,
            Self::JournalUnwritable(_) => WarningCode::JournalUnwritable,
            Self::KeptLocal(_) => WarningCode::KeptLocal,
            Self::LostLines { .. } => WarningCode::LostLine,
            Self::MergeFlattened(_) => WarningCode::MergeFlattened,
            Self::MergesHaveOwnChanges(_) => WarningCode::MergeHasOwnChanges,
            Self::MessageNotEdited(_) => WarningCode::MessageNotEdited,
            Self::EditedMessageKept(_) => WarningCode::MessageNotEdited,
            Self::MessageShortened { .. } => WarningCode::MessageShortened,
            Self::NamesakeLeftOut { .. } | Self::NamesakeShown(_) => WarningCode::NameReused,
            Self::NewPaths { .. } => WarningCode::NewPaths,
            Self::NotARepository(_) => WarningCode::NotARepository,
            Self::NotAnAncestor { .. } => WarningCode::NotAnAncestor,
            Self::NotConflicted(_) => WarningCode::NotConflicted,
            Self::NotOnManpath(_) => WarningCode::NotOnManpath,
            Self::NotRewound { .. } => WarningCode::NotRewound,
            Self::NotSent { .. } => WarningCode::NotSent,
            Self::NothingToAmend => WarningCode::NothingToAmend,
            Self::StrategyOptionsUnknownInMemory(_) => WarningCode::OldGit,
            Self::OrphanedFixups(_) => WarningCode::OrphanedFixup,
            Self::UndoLeavesPush { .. } => WarningCode::Published,
            Self::BringsBackRemoved { .. } | Self::PullLeavesOutRemoved(_) => {
                WarningCode::RemovedUpstream
            }
            Self::ForkPointLeavesOut(_) => WarningCode::RemovedUpstream,
            Self::RerereAnswered(_) | Self::RerereAnsweredAtStop(_) => {
                WarningCode::ReplayedResolution
            }
            Self::RewrittenParent { .. } => WarningCode::RewrittenParent,
            Self::UntrackedSetAside { .. } => WarningCode::SetAside,
            Self::ShallowBeforeTime | Self::ShallowHistory => WarningCode::Shallow,
            Self::SignaturesStripped { .. } => WarningCode::SignatureStripped,
            Self::SubmodulesNotUpdated(_) => WarningCode::SubmoduleNotUpdated,
            Self::Truncated { .. } => WarningCode::Truncated,
            Self::UnbornBranch => WarningCode::UnbornBranch,
            Self::UnmatchedFixup(_) => WarningCode::UnmatchedFixup,
            Self::UnstagedChanges(_) => WarningCode::UnstagedChanges,
            Self::NeverCommitted(_) => WarningCode::Untracked,
            Self::UpstreamUndone { .. } | Self::MergeUndidChanges { .. } => {
                WarningCode::UpstreamUndone
            }
            Self::WillBeEmptied(_) => WarningCode::WillBeEmptied,
            Self::RunCommitsKept { .. }
            | Self::CommitRescued { .. }
            | Self::SavedMeanwhile { .. }
            | Self::HiddenEditsKept(_)
            | Self::EditedDuringPull { .. } => WarningCode::WorkSaved,
            Self::AutostashInStashList => WarningCode::WorkSaved,
        }
    }
}
