//! The verbs and arguments that a next step can name. A test in `verbs` checks each against the
//! verbs' definitions.

macro_rules! names {
    ($(#[$doc:meta])* $kind:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $kind { $($variant,)* }

        impl $kind {
            #[cfg(test)]
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

names! {
    /// A verb, by its name on the command line.
    VerbName {
        Abort = "abort",
        Absorb = "absorb",
        Amend = "amend",
        Back = "back",
        Backups = "backups",
        Changes = "changes",
        Check = "check",
        Conflicts = "conflicts",
        Diff = "diff",
        Finish = "finish",
        History = "history",
        Preflight = "preflight",
        Proceed = "proceed",
        Push = "push",
        Read = "read",
        Resolve = "resolve",
        Restack = "restack",
        Reword = "reword",
        Skip = "skip",
        Split = "split",
        Start = "start",
        Status = "status",
        Sync = "sync",
        Todo = "todo",
        Undo = "undo",
        Verify = "verify",
    }
}

names! {
    /// An argument of a verb, by its name in JSON.
    Parameter {
        Adapt = "adapt",
        All = "all",
        Allow = "allow",
        Answer = "answer",
        Author = "author",
        AutoResolve = "auto_resolve",
        Autosquash = "autosquash",
        Autostash = "autostash",
        Base = "base",
        Before = "before",
        Branch = "branch",
        Branches = "branches",
        BreakFirst = "break_first",
        CheckCommand = "check_command",
        CheckEditsOnly = "check_edits_only",
        CheckHalts = "check_halts",
        CheckTimeout = "check_timeout",
        Command = "command",
        CommitterDateIsAuthorDate = "committer_date_is_author_date",
        Direction = "direction",
        Drop = "drop",
        DryRun = "dry_run",
        Edit = "edit",
        EditEvery = "edit_every",
        Empty = "empty",
        Exec = "exec",
        ExpectStop = "expect_stop",
        Fixup = "fixup",
        Fixups = "fixups",
        Full = "full",
        ForkPoint = "fork_point",
        From = "from",
        FromRegion = "from_region",
        GpgSign = "gpg_sign",
        Id = "id",
        IncludeDiff = "include_diff",
        IncludeFileDiffs = "include_file_diffs",
        InMemory = "in_memory",
        Jobs = "jobs",
        Interactive = "interactive",
        Into = "into",
        KeepBase = "keep_base",
        Limit = "limit",
        Lines = "lines",
        Message = "message",
        Move = "move",
        New = "new",
        NoAutosquash = "no_autosquash",
        NoAutostash = "no_autostash",
        NoFf = "no_ff",
        NoGpgSign = "no_gpg_sign",
        NoKeepEmpty = "no_keep_empty",
        NoRebaseMerges = "no_rebase_merges",
        NoUpdateRefs = "no_update_refs",
        NoVerify = "no_verify",
        Old = "old",
        OldBase = "old_base",
        OnConflict = "on_conflict",
        Onto = "onto",
        Path = "path",
        Paths = "paths",
        PerCommit = "per_commit",
        Piece = "piece",
        Proceed = "proceed",
        ReapplyCherryPicks = "reapply_cherry_picks",
        RebaseCousins = "rebase_cousins",
        RebaseMerges = "rebase_merges",
        Redo = "redo",
        Regressions = "regressions",
        Reopen = "reopen",
        ResetAuthorDate = "reset_author_date",
        ResolveOnce = "resolve_once",
        Rest = "rest",
        Reuse = "reuse",
        Review = "review",
        Revision = "revision",
        Reword = "reword",
        Root = "root",
        Run = "run",
        Set = "set",
        Setup = "setup",
        Signoff = "signoff",
        Since = "since",
        SinceSha = "since_sha",
        SkipEmpty = "skip_empty",
        Squash = "squash",
        Stack = "stack",
        StageTracked = "stage_tracked",
        StrategyOption = "strategy_option",
        Subject = "subject",
        SwitchTo = "switch_to",
        Take = "take",
        Timeout = "timeout",
        Todo = "todo",
        Trailer = "trailer",
        Uncommit = "uncommit",
        Until = "until",
        UpdateRefs = "update_refs",
        Wait = "wait",
    }
}
