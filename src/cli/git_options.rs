//! Every option of `git rebase`, and what becomes of it here.

#[derive(Clone, Copy)]
pub enum Handling {
    /// `start` has it under this name. Given again, the last one counts.
    Same,
    /// `start` has it under this name, and each one counts.
    Repeatable,
    /// `start` has it under another name.
    Means(&'static str),
    /// It takes back an earlier option. Without that, it asks for what `start` does anyway.
    Cancels(&'static str),
    /// It asks for what `start` always does.
    Implied,
    /// It goes on with a rebase, as these words do.
    Action(&'static [&'static str]),
    /// `--strategy`, which is taken if it names git's default.
    Strategy,
    /// The text names the nearest way.
    NotTaken(&'static str),
}

use Handling::*;

/// The hidden subcommand for `--show-current-patch`.
pub const CURRENT_PATCH: &str = "show-current-patch";

const NO_APPLY_BACKEND: &str = "\
It belongs to git's apply backend, which can patch the wrong one of two equal blocks. \
Leave it out.";

/// By long name, with git's short one.
pub const OPTIONS: &[(&str, Option<char>, Handling)] = &[
    ("continue", None, Action(&["proceed"])),
    ("skip", None, Action(&["skip"])),
    ("abort", None, Action(&["abort"])),
    ("quit", None, Action(&["abort", "--quit"])),
    ("edit-todo", None, Action(&["todo", "--edit"])),
    ("show-current-patch", None, Action(&[CURRENT_PATCH])),
    ("autosquash", None, Same),
    ("no-autosquash", None, Same),
    ("autostash", None, Same),
    ("no-autostash", None, Same),
    ("committer-date-is-author-date", None, Same),
    ("empty", None, Same),
    ("fork-point", None, Same),
    ("gpg-sign", Some('S'), Same),
    ("no-gpg-sign", None, Same),
    ("interactive", Some('i'), Same),
    ("keep-base", None, Same),
    ("no-ff", None, Same),
    ("no-keep-empty", None, Same),
    ("no-verify", None, Same),
    ("onto", None, Same),
    ("quiet", Some('q'), Same),
    ("reapply-cherry-picks", None, Same),
    ("rebase-merges", Some('r'), Same),
    ("no-rebase-merges", None, Same),
    ("reset-author-date", None, Same),
    ("root", None, Same),
    ("signoff", None, Same),
    ("stat", None, Same),
    ("update-refs", None, Same),
    ("no-update-refs", None, Same),
    ("exec", Some('x'), Repeatable),
    ("strategy-option", Some('X'), Repeatable),
    ("trailer", None, Repeatable),
    ("force-rebase", Some('f'), Means("--no-ff")),
    ("ignore-date", None, Means("--reset-author-date")),
    (
        "ignore-whitespace",
        None,
        Means("--strategy-option=ignore-space-change"),
    ),
    ("verbose", Some('v'), Means("--stat")),
    ("ff", None, Cancels("--no-ff")),
    ("keep-empty", Some('k'), Cancels("--no-keep-empty")),
    (
        "no-committer-date-is-author-date",
        None,
        Cancels("--committer-date-is-author-date"),
    ),
    ("no-exec", None, Cancels("--exec")),
    ("no-force-rebase", None, Cancels("--no-ff")),
    ("no-fork-point", None, Cancels("--fork-point")),
    ("no-keep-base", None, Cancels("--keep-base")),
    ("no-quiet", None, Cancels("--quiet")),
    (
        "no-reapply-cherry-picks",
        None,
        Cancels("--reapply-cherry-picks"),
    ),
    ("no-reset-author-date", None, Cancels("--reset-author-date")),
    ("no-signoff", None, Cancels("--signoff")),
    ("no-stat", Some('n'), Cancels("--stat")),
    ("no-trailer", None, Cancels("--trailer")),
    ("no-verbose", None, Cancels("--stat")),
    ("verify", None, Cancels("--no-verify")),
    ("allow-empty-message", None, Implied),
    ("merge", Some('m'), Implied),
    ("no-rerere-autoupdate", None, Implied),
    ("reschedule-failed-exec", None, Implied),
    ("strategy", Some('s'), Strategy),
    ("apply", None, NotTaken(NO_APPLY_BACKEND)),
    (
        "whitespace",
        None,
        NotTaken(
            "To merge in spite of whitespace, give --ignore-whitespace. To fix it, give \
             --exec a formatter and `git commit --amend --no-edit --all`.",
        ),
    ),
    (
        "preserve-merges",
        Some('p'),
        NotTaken("Git has dropped it too. Give --rebase-merges."),
    ),
    (
        "rerere-autoupdate",
        None,
        NotTaken(
            "An old answer may be stale, so the run stops and names it. Leave the option out, \
             and stage the answer with `resolve PATH`.",
        ),
    ),
    (
        "no-reschedule-failed-exec",
        None,
        NotTaken(
            "A command that failed always runs again. `proceed --allow check_failed` goes past it.",
        ),
    ),
];

/// For git's `-C<n>`. Here `-C` names a folder.
pub const CONTEXT_LINES: Handling = NotTaken(NO_APPLY_BACKEND);

pub fn by_name(name: &str) -> Option<(&'static str, Handling)> {
    let found = OPTIONS.iter().find(|(long, ..)| *long == name);
    found.map(|&(long, _, handling)| (long, handling))
}

/// Git takes any start of a name that fits only one.
pub fn by_abbreviation(start: &str) -> Option<(&'static str, Handling)> {
    let mut fitting = OPTIONS.iter().filter(|(long, ..)| long.starts_with(start));
    match (fitting.next(), fitting.next()) {
        // To git, `--force` is short for `--force-rebase`. People mean something else by it.
        (Some(&(long, _, handling)), None) if start != "force" => Some((long, handling)),
        _ => None,
    }
}

pub fn by_letter(letter: char) -> Option<(&'static str, Handling)> {
    let found = OPTIONS.iter().find(|(_, short, _)| *short == Some(letter));
    found.map(|&(long, _, handling)| (long, handling))
}
