//! Plain data that every other module shares.

mod accepted;
mod allow;
mod check;
mod code;
mod commit;
mod failure;
#[cfg(test)]
pub mod fuzz;
mod id;
pub mod lesson;
mod names;
mod next;
mod path;
mod remarks;
mod shell_step;
mod slips;
#[cfg(test)]
mod tests;
mod tree;
mod warning;
mod watch;

pub use accepted::{Accepted, Reason};
pub use allow::{Allow, Waiver};
pub use check::{Check, CheckActivity, CheckResult, CheckedCommit};
pub use code::Code;
pub use commit::{Commit, CommitRef, Ident};
pub use failure::{Failure, Result};
pub use id::Id;
pub use names::{Parameter, VerbName};
pub use next::{Argument, Call, Next, shell_word};
pub use path::RepoPath;
pub use remarks::Remarks;
pub use shell_step::ShellStep;
pub use slips::meant;
pub use tree::{Change, Entry, Mode, Side, Unmerged};
pub use warning::{
    AuthorChange, CommitPaths, DiscardedChange, DriverMerge, KeptFile, StayingBranch, Warning,
    WarningCode,
};
pub use watch::{Audience, Cancel, Watcher};

/// Whether a character could move the cursor, or reorder the text around it.
pub fn acts_on_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// "1 commit", "2 commits".
pub fn count(n: usize, noun: &str) -> String {
    let plural = if n == 1 { "" } else { "s" };
    format!("{n} {noun}{plural}")
}

/// The first few items in a sentence, so that a message stays short however many there are.
pub fn list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 5;
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(SHOWN)
        .map(|item| item.to_string())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// The words as the start of a sentence.
pub fn capitalised(mut words: String) -> String {
    words
        .get_mut(..1)
        .into_iter()
        .for_each(str::make_ascii_uppercase);
    words
}
