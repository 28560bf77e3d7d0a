use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};

/// What kind of trouble a code stands for, which decides its exit status and whether `--allow`
/// lifts it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    BadValue,
    Refusal,
    Waivable,
    Environment,
}

macro_rules! codes {
    ($($class:ident { $($variant:ident = $name:literal,)* })*) => {
        /// The stable name of a failure, a refusal or a finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Code { $($(#[serde(rename = $name)] $variant,)*)* }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            fn class(self) -> Class {
                match self { $($(Self::$variant => Class::$class,)*)* }
            }
        }
    };
}

codes! {
    BadValue {
        Usage = "usage",
        UnknownRevision = "unknown_revision",
        UnknownPath = "unknown_path",
        UnknownBackup = "unknown_backup",
        InvalidPath = "invalid_path",
        InvalidDate = "invalid_date",
        InvalidTodo = "invalid_todo",
        TooLarge = "too_large",
    }
    Refusal {
        Busy = "busy",
        InProgress = "in_progress",
        DirtyWorktree = "dirty_worktree",
        EmptyRange = "empty_range",
        AmbiguousFixup = "ambiguous_fixup",
        AmbiguousRevision = "ambiguous_revision",
        NotConflicted = "not_conflicted",
        NoSuchChoice = "no_such_choice",
        RegionsLeft = "regions_left",
        NeedsSide = "needs_side",
        CommandFailed = "command_failed",
        CannotAmend = "cannot_amend",
        CannotSplit = "cannot_split",
        CannotSkip = "cannot_skip",
        NothingInProgress = "nothing_in_progress",
        NothingToUndo = "nothing_to_undo",
        NothingToVerify = "nothing_to_verify",
        NoPreviousStop = "no_previous_stop",
        HeadMoved = "head_moved",
        StopMoved = "stop_moved",
        BranchInUse = "branch_in_use",
        Unmerged = "unmerged",
        UnstagedChanges = "unstaged_changes",
        NoRemote = "no_remote",
        WouldConflict = "would_conflict",
        RemoteMoved = "remote_moved",
    }
    Waivable {
        UnverifiedRun = "unverified_run",
        DroppedCommits = "dropped_commits",
        DuplicateCommits = "duplicate_commits",
        ForeignCommits = "foreign_commits",
        MergesInRange = "merges_in_range",
        NoMergeBase = "no_merge_base",
        Published = "published",
        BranchMoved = "branch_moved",
        Markers = "markers",
        EmptyCommit = "empty_commit",
        RevertedChange = "reverted_change",
        UnexplainedChange = "unexplained_change",
        SplitIncomplete = "split_incomplete",
        OrphanedFixup = "orphaned_fixup",
        CheckFailed = "check_failed",
        LostCommit = "lost_commit",
        FoldedCommit = "folded_commit",
        BranchChange = "branch_change",
        MessageChanged = "message_changed",
        AuthorChanged = "author_changed",
        BaseRewritten = "base_rewritten",
        RefNotMoved = "ref_not_moved",
    }
    Environment {
        NotARepository = "not_a_repository",
        GitTooOld = "git_too_old",
        GitFailed = "git_failed",
        IoFailed = "io_failed",
        JournalUnreadable = "journal_unreadable",
        Internal = "internal",
    }
}

impl Code {
    pub fn exit_status(self) -> u8 {
        match self.class() {
            Class::BadValue => 2,
            Class::Refusal | Class::Waivable => 3,
            Class::Environment => 4,
        }
    }

    /// Whether it is about the steps rather than about how a stop was answered.
    pub fn is_of_the_plan(self) -> bool {
        matches!(
            self,
            Self::DroppedCommits
                | Self::DuplicateCommits
                | Self::ForeignCommits
                | Self::MergesInRange
                | Self::Published
                | Self::RefNotMoved
        )
    }

    pub fn is_refusal(self) -> bool {
        matches!(self.class(), Class::Refusal | Class::Waivable)
    }

    pub fn is_waivable(self) -> bool {
        self.class() == Class::Waivable
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A plain string, because later releases add codes.
impl JsonSchema for Code {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Code".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}
