//! The files in which git keeps an operation.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFile {
    // In `rebase-merge`.
    /// At an `edit`, the commit that the step made. At a fixup, the commit that it goes into.
    Amend,
    AuthorScript,
    Autostash,
    CurrentFixups,
    /// The steps that git has begun, the current one included.
    Done,
    Dropped,
    End,
    HeadName,
    Message,
    MessageFixup,
    MessageSquash,
    Msgnum,
    Onto,
    OrigHead,
    Patch,
    /// The refs that `label` steps have set.
    RefsToDelete,
    RewrittenList,
    RewrittenPending,
    /// The fake root.
    SquashOnto,
    StoppedSha,
    Todo,
    /// The todo as git offered it.
    TodoBackup,
    UpdateRefs,

    // The options that a rebase was begun with.
    CommitterDateIsAuthorDate,
    GpgSign,
    IgnoreDate,
    RescheduleFailedExec,
    Signoff,
    Strategy,
    StrategyOptions,
    Trailer,

    // In `rebase-apply`.
    /// HEAD as git left it. A cherry-pick or a revert has one too.
    AbortSafety,
    FinalCommit,
    LastPatch,
    NextPatch,
    OriginalCommit,
    PatchMergeIndex,
    Rebasing,
    Sign,

    // In `sequencer`, for a cherry-pick or a revert of several commits.
    PickOptions,
    PickStart,
    PickTodo,

    // Our own.
    /// The run was begun with `--no-gpg-sign`.
    NoGpgSign,
    Note,
    /// It says that git has come to the editor, where it waits for our word.
    Waiting,
}

impl StateFile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Amend => "amend",
            Self::AuthorScript => "author-script",
            Self::Autostash => "autostash",
            Self::CurrentFixups => "current-fixups",
            Self::Done => "done",
            Self::Dropped => "dropped",
            Self::End => "end",
            Self::HeadName => "head-name",
            Self::Message => "message",
            Self::MessageFixup => "message-fixup",
            Self::MessageSquash => "message-squash",
            Self::Msgnum => "msgnum",
            Self::Onto => "onto",
            Self::OrigHead => "orig-head",
            Self::Patch => "patch",
            Self::RefsToDelete => "refs-to-delete",
            Self::RewrittenList => "rewritten-list",
            Self::RewrittenPending => "rewritten-pending",
            Self::SquashOnto => "squash-onto",
            Self::StoppedSha => "stopped-sha",
            Self::Todo => "git-rebase-todo",
            Self::TodoBackup => "git-rebase-todo.backup",
            Self::UpdateRefs => "update-refs",
            Self::CommitterDateIsAuthorDate => "cdate_is_adate",
            Self::GpgSign => "gpg_sign_opt",
            Self::IgnoreDate => "ignore_date",
            Self::RescheduleFailedExec => "reschedule-failed-exec",
            Self::Signoff => "signoff",
            Self::Strategy => "strategy",
            Self::StrategyOptions => "strategy_opts",
            Self::Trailer => "trailer",
            Self::AbortSafety => "abort-safety",
            Self::FinalCommit => "final-commit",
            Self::LastPatch => "last",
            Self::NextPatch => "next",
            Self::OriginalCommit => "original-commit",
            Self::PatchMergeIndex => "patch-merge-index",
            Self::Rebasing => "rebasing",
            Self::Sign => "sign",
            Self::PickOptions => "opts",
            Self::PickStart => "head",
            Self::PickTodo => "todo",
            Self::NoGpgSign => "rebase-safe-no-gpg-sign",
            Self::Note => "rebase-safe.json",
            Self::Waiting => ".waiting",
        }
    }
}
