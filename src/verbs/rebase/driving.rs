//! The report of a verb that moves a run along.

use super::status::status_report;
use super::status_body::{State, StatusBody};
use super::status_conflicts::{add_new_warnings, with_conflicts};
use crate::drive::Outcome;
use crate::git::Repo;
use crate::model::{Next, Result};
use crate::render::{PLAIN, Page, Render};
use crate::sequencer::Operation;
use crate::verbs::conflict::Conflicts;
use crate::verbs::{Context, Reader, Report, Screen};

/// It needs attention unless the run ended well or stopped as planned.
pub fn driving_report(
    context: &Context,
    repo: &Repo,
    outcome: Outcome,
) -> Result<Report<StatusBody>> {
    let mut report = status_report(repo, outcome)?;
    report.body.text.has_just_arrived = true;
    report.needs_attention |= match report.body.state {
        State::Idle | State::Applied | State::Unapplied | State::Paused | State::Running => false,
        State::Conflicted
        | State::Resolved
        | State::Emptied
        | State::CheckFailed
        | State::Blocked
        | State::Unverified => true,
    };
    let is_at_conflict =
        report.body.state == State::Conflicted && report.body.operation != Some(Operation::Unknown);
    let screen = match context.reader {
        _ if !is_at_conflict => return Ok(report),
        Reader::Program | Reader::Agent => return Ok(with_conflicts(context, repo, report)),
        Reader::Person(screen) => screen,
    };
    let is_shown = screen.is_some_and(|screen| show_conflicts(context, repo, &mut report, screen));
    // The first conflict of the run has said how to read and answer one.
    if !is_shown && report.body.text.has_stopped_before && !report.body.action_stop_lost {
        report.guidance.clear();
    }
    Ok(report)
}

/// Adds what `conflicts` would show, if the whole then fits the screen. Returns whether it does.
fn show_conflicts(
    context: &Context,
    repo: &Repo,
    report: &mut Report<StatusBody>,
    screen: Screen,
) -> bool {
    /// No file is shown in fewer.
    const ROWS_FOR_A_FILE: usize = 5;
    /// The next prompt, and the gaps and the heading around the guidance.
    const OTHER_ROWS: usize = 4;
    if report.body.conflicted_files.len() * ROWS_FOR_A_FILE > screen.rows {
        return false;
    }
    // The run has stopped whatever happens here, and `conflicts` itself can say what went wrong.
    let Ok(mut shown) = Conflicts::default().report(context, repo, context.max_bytes) else {
        return false;
    };
    // The status names the commit.
    shown.body.replaying = None;
    let is_whole = !shown.body.truncated;
    report.body.text.conflicts = Some(shown.body);

    let mut page = Page::new(Some(screen.columns), false);
    report.body.render(&mut page);
    for warning in &report.warnings {
        page.prose(
            PLAIN,
            &format!("warning ({}): ", warning.code()),
            &warning.to_string(),
        );
    }
    page.prose(PLAIN, "", &shown.guidance);
    let has_remark = |step: &&Next| matches!(step, Next::Call(call) if call.remark.is_some());
    let step_rows = shown.next.len() + shown.next.iter().filter(has_remark).count();
    let rows = page.into_text().lines().count() + step_rows + OTHER_ROWS;
    if !is_whole || rows > screen.rows {
        report.body.text.conflicts = None;
        return false;
    }
    (report.guidance, report.next) = (shown.guidance, shown.next);
    add_new_warnings(&mut report.warnings, shown.warnings);
    true
}
