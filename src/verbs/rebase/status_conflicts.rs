//! A status together with the conflicts that it is stopped at.

use super::status_body::{AroundConflict, StatusBody};
use crate::git::Repo;
use crate::model::{Next, Result, Warning};
use crate::sequencer::Situation;
use crate::text::{ELISION, excerpt};
use crate::verbs::conflict::{ConflictList, Conflicts};
use crate::verbs::{Context, Report};

/// Adds the `files` of `conflicts`, so that a script or an agent can answer with its next call.
pub fn with_conflicts(
    context: &Context,
    repo: &Repo,
    mut report: Report<StatusBody>,
) -> Report<StatusBody> {
    let spent = serde_json::to_vec(&report.body).map_or(0, |json| json.len());
    let budget = context.max_bytes.map(|budget| budget.saturating_sub(spent));
    // The run has stopped whatever happens here, and `conflicts` itself can say what went wrong.
    let Ok(shown) = Conflicts::default().report(context, repo, budget) else {
        return report;
    };
    let ConflictList {
        files,
        replaying,
        truncated,
        trusted_answer,
        ..
    } = shown.body;
    report.body.conflicts = Some(files);
    add_new_warnings(&mut report.warnings, shown.warnings);
    if context.reader.is_agent() {
        let message = replaying.map(|commit| commit.message).unwrap_or_default();
        report.body.around_conflict = around_conflict(repo, &message).ok();
        // The status would send it to read what it has before it.
        (report.guidance, report.next) = (shown.guidance, shown.next);
        return report;
    }
    report.guidance += if truncated {
        " The field conflicts has what fits of that reading."
    } else {
        " The field conflicts has that reading, and `resolve` with --proceed does both in one call."
    };
    if let Some(call) = trusted_answer {
        report.guidance += &format!(
            " The last step {}.",
            call.remark.as_deref().unwrap_or("answers it")
        );
        report.next.push(call.into());
        Next::tie_to_stop(&mut report.next, report.body.stop_id.as_deref());
    }
    report
}

fn around_conflict(repo: &Repo, message: &str) -> Result<AroundConflict> {
    let situation = Situation::read(repo)?;
    let index = &situation.index;
    let clean = index
        .staged
        .iter()
        .filter(|path| !index.unmerged.contains(path));
    let steps = situation
        .active_rebase()
        .map(|rebase| &rebase.todo[..])
        .unwrap_or_default();
    let body = message
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty());
    Ok(AroundConflict {
        body: first_few(body.collect(), |line| Ok(excerpt(line.as_bytes(), b"")))?.join("\n"),
        merged_cleanly: first_few(clean.collect(), |path| Ok(path.to_string()))?,
        todo: first_few(steps.iter().collect(), |step| repo.store.todo_line(step))?,
    })
}

/// The last one says how many are left out, if any are.
fn first_few<T>(items: Vec<T>, spell: impl Fn(T) -> Result<String>) -> Result<Vec<String>> {
    const SHOWN: usize = 6;
    let more = items.len().checked_sub(SHOWN).filter(|&more| more > 0);
    let rest = more.map(|more| Ok(format!("{ELISION}{more} more")));
    items
        .into_iter()
        .take(SHOWN)
        .map(spell)
        .chain(rest)
        .collect()
}

pub fn add_new_warnings(known: &mut Vec<Warning>, mut more: Vec<Warning>) {
    more.retain(|warning| known.iter().all(|known| known.code() != warning.code()));
    known.extend(more);
}
