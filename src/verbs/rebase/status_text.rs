//! How a status reads.

use super::status_body::{State, StatusBody, Unasked};
use crate::model::{CommitRef, list};
use crate::render::{BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render, STRONG};
use crate::sequencer::Operation;

impl Render for StatusBody {
    fn render(&self, page: &mut Page) {
        let (style, word) = match self.state {
            State::Idle => (GOOD, "idle"),
            State::Conflicted => (BAD, "conflicted"),
            State::Resolved => (NOTICE, "resolved"),
            State::Applied => (NOTICE, "applied"),
            State::Unapplied => (NOTICE, "unapplied"),
            State::Emptied => (NOTICE, "emptied"),
            State::Paused => (NOTICE, "paused"),
            State::CheckFailed => (BAD, "check failed"),
            State::Blocked => (BAD, "blocked"),
            State::Running => (NOTICE, "running"),
            State::Unverified if self.verdict.as_ref().is_some_and(|verdict| verdict.ok) => {
                (NOTICE, "unverified")
            }
            State::Unverified => (BAD, "unverified"),
        };
        let operation = self
            .operation
            .filter(|&operation| operation != Operation::Unknown)
            .map(|operation| format!("{} ", operation.name()))
            .unwrap_or_default();
        page.put(style.bold(), word)
            .put(PLAIN, format!("  {operation}on "))
            .put(STRONG, self.branch.as_deref().unwrap_or("a detached HEAD"));
        if let Some(step) = &self.step {
            page.put(PLAIN, format!(", step {} of {}", step.index, step.total));
        }
        page.end();
        let label = |page: &mut Page, label: &str| _ = page.put(FAINT, format!("  {label:<10}"));
        for (name, commit) in [
            (
                self.action.as_deref().unwrap_or("replaying"),
                &self.replaying,
            ),
            ("HEAD", &self.head),
        ] {
            if let Some(commit) = commit {
                label(page, name);
                page.commit(commit).end();
            }
        }
        const SHOWN: usize = 20;
        let unshown = if self.text.conflicts.is_some() {
            &[]
        } else {
            &self.conflicted_files[..]
        };
        for path in unshown.iter().take(SHOWN) {
            label(page, "conflict");
            page.line(BAD, path.to_string());
        }
        if unshown.len() > SHOWN {
            label(page, "");
            page.line(BAD, format!("and {} more", unshown.len() - SHOWN));
        }
        self.render_unasked(page, |answer| self.is_news(answer));
        if let Some(upstream) = &self.upstream {
            upstream.render(page);
        }
        if let Some(uncommitted) = &self.uncommitted {
            uncommitted.render(page);
        }
        if !self.autostash.is_empty() {
            label(page, "autostash");
            page.put(PLAIN, list(&self.autostash))
                .line(FAINT, " (back when the run ends)");
        }
        for file in &self.set_aside {
            label(page, "set aside");
            page.put(PLAIN, file.path.to_string()).line(
                FAINT,
                file.saved_at
                    .as_ref()
                    .map_or(" (back in place)".into(), |place| format!(" (at {place})")),
            );
        }
        for path in &self.siblings {
            label(page, "sibling");
            page.line(NOTICE, path.to_string());
        }
        if let Some(saved) = &self.saved {
            label(page, "saved");
            page.line(PLAIN, &saved.name);
        }
        if let Some(why) = self.replay.as_ref().and_then(|replay| replay.why.as_ref()) {
            label(page, "replay");
            page.line(PLAIN, format!("by git's sequencer, since {why}"));
        }
        if let Some(check) = &self.check {
            label(page, "check");
            let (style, result) = if check.ok {
                (GOOD, "passed")
            } else {
                (BAD, "failed")
            };
            page.put(style, result)
                .line(PLAIN, format!(": {}", check.command));
            quote(page, if check.ok { "" } else { &check.output });
        }
        if let Some(said) = &self.git_said {
            label(page, "git said");
            quote(page.end(), said);
        }
        if let Some(verdict) = &self.verdict {
            verdict.render(page.gap());
        }
        if let Some(conflicts) = &self.text.conflicts {
            page.gap().is_dense = true;
            conflicts.render(page);
            page.is_dense = false;
        }
    }
}

impl StatusBody {
    /// A row for each answer that nobody gave at a stop.
    pub fn render_unasked(&self, page: &mut Page, is_shown: impl Fn(&Unasked) -> bool) {
        let all = [
            ("composed", &self.auto_resolved),
            ("rerere", &self.replayed_resolutions),
            ("reused", &self.reused),
        ];
        for (name, answers) in all {
            for answer in answers.iter().filter(|answer| is_shown(answer)) {
                let commit = answer.commit.as_ref().map(|commit| format!(" in {commit}"));
                page.put(FAINT, format!("  {name:<10}"))
                    .put(PLAIN, answer.path.to_string())
                    .line(FAINT, commit.unwrap_or_default());
            }
        }
    }

    /// Whether the answer is about this stop, or was given on this call's way here.
    fn is_news(&self, answer: &Unasked) -> bool {
        let is_on_the_way = |commit: &CommitRef| {
            self.text.has_just_arrived && self.text.newly_answered.contains(&commit.sha)
        };
        answer.commit == self.replaying || answer.commit.as_ref().is_some_and(is_on_the_way)
    }
}

/// The last lines of somebody else's output.
fn quote(page: &mut Page, text: &str) {
    const LINES: usize = 15;
    for line in text
        .lines()
        .skip(text.lines().count().saturating_sub(LINES))
    {
        page.put(FAINT, "  | ").line(PLAIN, line);
    }
}
