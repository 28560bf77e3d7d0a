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
        Amend = "amend",
        Back = "back",
        Backups = "backups",
        Conflicts = "conflicts",
        Diff = "diff",
        Finish = "finish",
        History = "history",
        Preflight = "preflight",
        Proceed = "proceed",
        Read = "read",
        Resolve = "resolve",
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
        Allow = "allow",
        AutoResolve = "auto_resolve",
        Autosquash = "autosquash",
        Autostash = "autostash",
        Base = "base",
        BreakFirst = "break_first",
        CheckCommand = "check_command",
        CheckEditsOnly = "check_edits_only",
        CheckHalts = "check_halts",
        CheckTimeout = "check_timeout",
        Direction = "direction",
        Drop = "drop",
        Edit = "edit",
        EditEvery = "edit_every",
        ExpectStop = "expect_stop",
        Fixup = "fixup",
        FromRegion = "from_region",
        Id = "id",
        InMemory = "in_memory",
        Interactive = "interactive",
        Limit = "limit",
        Lines = "lines",
        Message = "message",
        Move = "move",
        NoAutosquash = "no_autosquash",
        NoAutostash = "no_autostash",
        NoRebaseMerges = "no_rebase_merges",
        NoUpdateRefs = "no_update_refs",
        Old = "old",
        OldBase = "old_base",
        OnConflict = "on_conflict",
        Onto = "onto",
        Path = "path",
        PerCommit = "per_commit",
        RebaseMerges = "rebase_merges",
        Redo = "redo",
        Reopen = "reopen",
        Rest = "rest",
        Revision = "revision",
        Reword = "reword",
        Root = "root",
        Since = "since",
        SinceSha = "since_sha",
        StageTracked = "stage_tracked",
        Take = "take",
        Todo = "todo",
        Until = "until",
        UpdateRefs = "update_refs",
        Wait = "wait",
    }
}
