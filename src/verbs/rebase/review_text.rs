//! How a review reads: only the commits that are different, each with its diff.

use crate::model::{count, list};
use crate::render::{ACCENT, FAINT, NOTICE, PLAIN, Page, STRONG};
use crate::verdict::{FileDiff, ReviewedChange, ReviewedCommit};

/// An added commit with a longer diff than this is named, and left to be read as any new one is.
const LONGEST_ADDITION: usize = 20;

fn word(change: ReviewedChange) -> &'static str {
    match change {
        ReviewedChange::Unchanged => "unchanged",
        ReviewedChange::Reworded => "reworded",
        ReviewedChange::Changed => "changed",
        ReviewedChange::Squashed => "squashed",
        ReviewedChange::Split => "split",
        ReviewedChange::Added => "added",
        ReviewedChange::Dropped => "dropped",
        ReviewedChange::Upstream => "upstream",
    }
}

fn is_the_same(commit: &ReviewedCommit) -> bool {
    commit.change == ReviewedChange::Unchanged && !commit.moved
}

/// The sentence for the commits that `render_review` leaves out.
pub fn summary(commits: &[ReviewedCommit]) -> String {
    match commits.iter().filter(|commit| is_the_same(commit)).count() {
        same if same == commits.len() => format!("No change in {}.", count(same, "commit")),
        same => format!("{} unchanged.", count(same, "other commit")),
    }
}

/// With `is_whole`, it also has the lines of every commit that was added or dropped.
pub fn render_review(page: &mut Page, commits: &[ReviewedCommit], is_whole: bool) {
    for commit in commits.iter().filter(|commit| !is_the_same(commit)) {
        let Some(shown) = commit.new.first().or(commit.old.first()) else {
            continue;
        };
        let word = if commit.change == ReviewedChange::Unchanged {
            "moved"
        } else {
            word(commit.change)
        };
        page.put(ACCENT.bold(), word).put(PLAIN, " ").commit(shown);
        let lines = || commit.files.iter().flat_map(|file| file.hunks.lines());
        let shows_lines = is_whole
            || match commit.change {
                ReviewedChange::Added => lines().count() <= LONGEST_ADDITION,
                change => change != ReviewedChange::Dropped,
            };
        if !shows_lines && !commit.files.is_empty() {
            page.put(FAINT, format!(" ({})", count(commit.files.len(), "file")));
        }
        page.line(
            FAINT,
            if commit.moved && word != "moved" {
                " (moved)"
            } else {
                ""
            },
        );
        match commit.change {
            ReviewedChange::Squashed => {
                _ = page.put(FAINT, "  from ").line(PLAIN, list(&commit.old))
            }
            ReviewedChange::Split => {
                _ = page
                    .put(FAINT, "  and ")
                    .line(PLAIN, list(&commit.new[1..]))
            }
            _ => {}
        }
        if let Some(author) = &commit.author {
            page.put(FAINT, "  now by ").line(PLAIN, author);
        }
        // The line above has the new subject.
        let new_subject = format!("+{}", shown.subject);
        for line in commit
            .message_diff
            .lines()
            .filter(|&line| line != new_subject && line.len() > 1)
        {
            page.diff("  message ", line);
        }
        if shows_lines {
            commit.files.iter().for_each(|file| render_file(page, file));
        }
    }
}

fn render_file(page: &mut Page, file: &FileDiff) {
    match (&file.old_path, &file.new_path) {
        (Some(old), Some(new)) if old != new => page.line(STRONG, format!("{old} -> {new}")),
        (Some(old), None) => page.put(STRONG, old.to_string()).line(NOTICE, " (deleted)"),
        (_, Some(new)) => page.line(STRONG, new.to_string()),
        (None, None) => page,
    }
    .diff("", &file.hunks);
}
