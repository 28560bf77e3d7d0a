//! The sentences of guidance that teach how a verb is used, and say nothing of the case at hand.
//!
//! They are kept here so that a brief report can leave them out: its reader has had the guide.

pub const ANSWER: &str =
    "Read it with `conflicts`, answer it with `resolve`, then `proceed` makes the commit.";
pub const AMEND: &str = "Change it with `amend` or `split` if you wish, then `proceed`.";
pub const UNDO: &str = "`undo` takes it back.";
pub const CHOOSE_HUNKS: &str =
    "To choose yourself: `absorb --into REV=WHAT`, with a list of paths, ids and ID:FROM-TO.";
pub const LIST_HUNKS: &str = "`changes REV` lists the hunks of a commit.";
pub const KEEP_BACKUPS: &str =
    "Backups survive `git gc`, and stay until `backups --prune AGE` deletes them.";

const ALL: [&str; 6] = [ANSWER, AMEND, UNDO, CHOOSE_HUNKS, LIST_HUNKS, KEEP_BACKUPS];

/// The sentences without those.
pub fn left_out(sentences: &str) -> String {
    let spaced = format!(" {sentences}");
    let rest = ALL.iter().fold(spaced, |rest, lesson| {
        rest.replace(&format!(" {lesson}"), "")
    });
    rest.trim_start().into()
}
