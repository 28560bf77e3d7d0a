//! How a verdict reads: a line for each commit that did not simply carry over, then the findings.

use crate::git::short_ref;
use crate::model::{Code, Id, count};
use crate::render::{ACCENT, BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render};
use crate::verdict::MovedHunk;
use crate::verdict::without_path_marks;
use crate::verdict::{Fate, Finding, Verdict};

impl Render for Verdict {
    fn render(&self, page: &mut Page) {
        render_verdict(self, &self.moved, page);
    }
}

/// `moved` are those of its hunks that the page does not show already.
pub fn render_verdict(verdict: &Verdict, moved: &[MovedHunk], page: &mut Page) {
    let originals = verdict
        .commits
        .iter()
        .filter(|commit| commit.old.is_some())
        .count();
    let kept = verdict
        .commits
        .iter()
        .filter(|commit| commit.fate == Fate::Kept)
        .count();
    let (style, word) = if verdict.ok {
        (GOOD, "Verdict: ok")
    } else {
        (BAD, "Verdict: not ok")
    };
    page.put(style.bold(), word).put(
        PLAIN,
        match verdict.commits.len() {
            added @ 1.. if originals == 0 => format!("  {} added", count(added, "commit")),
            _ => format!(
                "  {}, {kept} carried over as they were",
                count(originals, "commit")
            ),
        },
    );
    page.line(
        PLAIN,
        if verdict.tree_identical {
            "; the final tree is identical"
        } else {
            ""
        },
    );
    for commit in verdict
        .commits
        .iter()
        .filter(|commit| commit.fate != Fate::Kept)
    {
        let (style, fate) = match commit.fate {
            Fate::Kept | Fate::Changed => (ACCENT, "changed"),
            Fate::Folded => (ACCENT, "folded"),
            Fate::Split => (ACCENT, "split"),
            Fate::Dropped => (NOTICE, "dropped"),
            Fate::Upstream => (FAINT, "upstream"),
            Fate::Added => (ACCENT, "added"),
            Fate::Pending => (FAINT, "pending"),
            Fate::Lost => (BAD, "lost"),
        };
        let sha = commit
            .old
            .or(commit.new.first().copied())
            .as_ref()
            .map(Id::short)
            .unwrap_or_default();
        page.put(style, format!("  {fate:<9}"))
            .put(NOTICE, sha)
            .put(PLAIN, format!(" {}", commit.subject));
        if commit.fate != Fate::Pending {
            let fits = page.width.is_none_or(|width| {
                21 + commit.subject.chars().count() + commit.why.chars().count() <= width
            });
            if fits {
                page.put(PLAIN, "  ").put(FAINT, &commit.why);
            } else {
                for clause in commit.why.split("; ") {
                    page.end().put(PLAIN, " ".repeat(19)).put(FAINT, clause);
                }
            }
        }
        page.end().diff(
            "    ",
            &without_path_marks(commit.diff.as_deref().unwrap_or_default()),
        );
    }
    render_moved(moved, page);
    if verdict.sum_identical == Some(true) && !verdict.tree_identical {
        page.line(
            FAINT,
            "  history plus uncommitted work is identical, and no file was written",
        );
    }
    for moved in verdict
        .refs
        .iter()
        .filter(|moved| moved.after.is_some() && moved.after != moved.before)
    {
        let short = |id: Option<Id>| id.as_ref().map_or("nothing".into(), Id::short);
        page.line(
            FAINT,
            format!(
                "  {}: {} -> {}",
                short_ref(&moved.name),
                short(moved.before),
                short(moved.after)
            ),
        );
    }
    let mut waived: Vec<&str> = verdict
        .waivers
        .iter()
        .map(|waiver| waiver.code.name())
        .collect();
    waived.sort_unstable();
    waived.dedup();
    if !waived.is_empty() {
        page.line(NOTICE, format!("  allowed: {}", waived.join(", ")));
    }
    verdict
        .findings
        .iter()
        .for_each(|finding| finding.render(page.gap()));
}

fn render_moved(moved: &[MovedHunk], page: &mut Page) {
    const SHOWN: usize = 20;
    for hunk in moved.iter().take(SHOWN) {
        page.put(FAINT, "  moved    ")
            .put(ACCENT, &hunk.hunk)
            .put(PLAIN, format!(" {} -> ", hunk.path));
        match &hunk.to {
            Some(commit) => page.commit(commit).end(),
            None => page.line(PLAIN, "uncommitted"),
        };
    }
    if moved.len() > SHOWN {
        page.line(
            FAINT,
            format!("           and {} more", moved.len() - SHOWN),
        );
    }
}

impl Render for Finding {
    fn render(&self, page: &mut Page) {
        let (style, kind) = if self.allowed {
            (NOTICE, "allowed")
        } else {
            (BAD.bold(), "finding")
        };
        // The whole diff takes the place of the message's excerpt.
        let message = if self.diff.is_some() {
            self.message.lines().next().unwrap_or_default()
        } else {
            &self.message
        };
        page.prose(style, &format!("{kind} ({}): ", self.code), message)
            .diff(
                "    ",
                &without_path_marks(self.diff.as_deref().unwrap_or_default()),
            );
        if !self.allowed {
            let waiver = self
                .commit
                .as_ref()
                .map_or(self.code.to_string(), |commit| {
                    format!("{}:{}", self.code, commit.sha.short())
                });
            page.prose(
                FAINT,
                "  To mend: ",
                &format!("{} If it is meant: --allow {waiver}", mend(self.code)),
            );
        }
    }
}

fn mend(code: Code) -> &'static str {
    match code {
        Code::LostCommit => {
            "rebase again, keep it in the todo, and answer its conflict instead of skipping it."
        }
        Code::FoldedCommit | Code::BaseRewritten => {
            "rebase again, and after a conflict use `proceed`, never `git commit --amend`."
        }
        Code::RevertedChange => {
            "answer that conflict again with `resolve --take`, which keeps what merged cleanly."
        }
        Code::UnexplainedChange => {
            "answer that stop again, staging with `resolve`; `resolve --adapt` declares an edit."
        }
        Code::EmptyCommit => {
            "answer that conflict again and keep the commit's change, or drop the commit with \
             `skip`."
        }
        Code::Markers => "answer that conflict again with `resolve`.",
        Code::MessageChanged | Code::AuthorChanged => {
            "go through that stop again with `proceed`, which keeps author and message."
        }
        Code::RefNotMoved => {
            "put the branch where it belongs; if it has gained no commit, with `git branch \
             --force`."
        }
        _ => {
            "answer the conflicts in these files again, so that the last commit ends with the \
             branch's own lines."
        }
    }
}
