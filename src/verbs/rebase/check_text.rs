//! The table of `check`, as it fills in and once it is whole.

use owo_colors::Style;

use crate::model::{CheckActivity, CheckResult, CheckedCommit, Id, count};
use crate::render::{ACCENT, BAD, FAINT, GOOD, NOTICE, PLAIN, Page, STRONG};

const BROKEN: &str = "broken by this rewrite";

/// How much of a failure's output is shown.
const LAST_LINES: usize = 20;

pub fn render_check(page: &mut Page, command: &str, base: Option<Id>, commits: &[CheckedCommit]) {
    let after = base
        .map(|base| format!(" after {}", base.short()))
        .unwrap_or_default();
    let cached = match commits.iter().filter(|row| row.cached).count() {
        0 => String::new(),
        cached => format!(", {cached} from the cache"),
    };
    page.put(STRONG, command).aside(&format!(
        "{}{after}{cached}",
        count(commits.len(), "commit")
    ));
    for row in commits {
        // Whatever was under way has been ended.
        render_row(page, row, result_label(row));
    }
    let shown = commits
        .iter()
        .find(|row| row.broken)
        .or(commits.iter().find(|row| row.is_red()));
    if let Some(row) = shown.filter(|row| !row.output.trim().is_empty()) {
        let output = anstream::adapter::strip_str(&row.output).to_string();
        // Of a line that was redrawn, only its final form counts.
        let lines = Vec::from_iter(
            output
                .trim_end()
                .lines()
                .filter_map(|line| line.rsplit('\r').next()),
        );
        let from = lines.len().saturating_sub(LAST_LINES);
        let heading = if from > 0 {
            "The end of the output for "
        } else {
            "The output for "
        };
        page.gap()
            .put(STRONG, heading)
            .fitted_commit(&row.commit)
            .end();
        for line in lines[from..]
            .iter()
            .skip_while(|line| line.trim().is_empty())
        {
            page.put(FAINT, "  | ").line(PLAIN, line);
        }
    }
}

/// The rows of a check that is still at work, each on one line.
pub fn render_check_rows(page: &mut Page, commits: &[CheckedCommit]) {
    for row in commits {
        let label = match row.activity {
            Some(CheckActivity::Waiting) => (FAINT, "waiting"),
            Some(CheckActivity::SettingUp) => (ACCENT, "setting up"),
            Some(CheckActivity::Running) => (ACCENT, "running"),
            Some(CheckActivity::Comparing) => (BAD, "red, trying original"),
            None => result_label(row),
        };
        render_row(page, row, label);
    }
}

fn render_row(page: &mut Page, row: &CheckedCommit, (style, label): (Style, &str)) {
    let width = BROKEN.len();
    page.put(PLAIN, "  ")
        .put(style, format!("{label:width$}"))
        .put(PLAIN, "  ")
        .fitted_commit(&row.commit)
        .end();
}

fn result_label(row: &CheckedCommit) -> (Style, &'static str) {
    use CheckResult::{Failed, Passed, TimedOut};
    match (row.result, row.before) {
        (None, _) => (FAINT, "not run"),
        (Some(Passed), _) => (GOOD, "passed"),
        (Some(Failed), None) => (BAD, "failed"),
        (Some(Failed), Some(Passed)) => (BAD.bold(), BROKEN),
        (Some(Failed), Some(Failed)) => (NOTICE, "was red before"),
        (Some(Failed), Some(TimedOut)) => (BAD, "failed, had timed out"),
        (Some(TimedOut), None) => (BAD, "timed out"),
        (Some(TimedOut), Some(Passed)) => (BAD.bold(), "broken: timed out"),
        (Some(TimedOut), Some(_)) => (NOTICE, "timed out, was red"),
    }
}
