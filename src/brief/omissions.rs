//! What a brief report leaves out: what is said elsewhere in it, what merely carried over, and what
//! the caller has just said itself.

use serde_json::{Value, json};

use super::fields::{Object, remove, rows, text};
use super::{regions, values};
use crate::model::{count, lesson, list};

/// The guidance often names these, and they are then not given again.
const NAMED_BY_GUIDANCE: [&str; 11] = [
    "conflicted_files",
    "first_broken",
    "first_failed",
    "from_sha",
    "head",
    "path",
    "replaying",
    "revision",
    "saved",
    "skipped",
    "still_conflicted",
];
/// So many of the lines that an answer discarded show whether that was meant.
const DISCARDED_LINES: usize = 3;

pub fn from_report(report: &mut Object) {
    let guidance = lesson::left_out(text(report, "guidance"));
    let is_in_a_warning =
        rows(report, "warnings").any(|warning| text(warning, "message").contains(&guidance));
    from_conflicts(report);
    from_status(report);
    from_answer(report);
    from_plan(report);
    from_changes(report);
    from_history(report);
    from_check(report);
    if let Some(Value::Object(review)) = report.get_mut("review") {
        count_rows(review, "unchanged", |row| {
            row["change"] == "unchanged" && row["moved"] != true
        });
    }
    if let Some(Value::Object(pull)) = report.get_mut("pull") {
        from_status(pull);
        remove(report, &["direction", "head_sha"]);
    }
    if let Some(Value::Object(finished)) = report.get_mut("finished") {
        if let Some(Value::Object(earlier)) = finished.get_mut("report") {
            // The status has taken it into its own guidance.
            earlier.shift_remove("guidance");
            from_report(earlier);
        }
        if let Some(Value::Object(error)) = finished.get_mut("error") {
            from_failure(error);
        }
    }
    report.retain(|name, value| {
        !(NAMED_BY_GUIDANCE.contains(&name.as_str()) && is_named_in(&guidance, name, value))
    });
    if let Some(said) = report.get_mut("guidance") {
        *said = if is_in_a_warning {
            Value::Null
        } else {
            guidance.into()
        };
    }
}

pub fn from_failure(error: &mut Object) {
    let message = lesson::left_out(text(error, "message"));
    error.retain(|name, value| {
        ["code", "message", "next"].contains(&name.as_str()) || !is_named_in(&message, name, value)
    });
    error.insert("message".into(), message.into());
    from_verdict(error);
}

/// Whether every text in a field's value stands in the sentences.
fn is_named_in(sentences: &str, field: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => sentences.contains(values::with_short_id(field, text)),
        Value::Array(items) => items.iter().all(|item| is_named_in(sentences, field, item)),
        Value::Object(fields) => fields
            .iter()
            .all(|(field, value)| is_named_in(sentences, field, value)),
        Value::Null => true,
        Value::Bool(_) | Value::Number(_) => false,
    }
}

fn from_status(status: &mut Object) {
    // `undo` finds the backup by itself, and `backups` lists it.
    remove(status, &["worktree", "backup", "replay"]);
    if text(status, "action") == "pick" {
        status.shift_remove("action");
    }
    let after = |field: &str| status.get(field)?.pointer("/refs/0/after");
    let head = status.get("head").and_then(|head| head.get("sha"));
    if text(status, "state") == "conflicted" || head == after("verdict") {
        status.shift_remove("head");
    }
    let stop_id = text(status, "stop_id");
    let mut steps = status
        .get("next")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    if steps.any(|step| step.as_str().is_some_and(|step| step.contains(stop_id))) {
        status.shift_remove("stop_id");
    }
    if let Some(Value::Object(check)) = status.get_mut("check")
        && check.get("ok") == Some(&json!(true))
    {
        check.shift_remove("output");
    }
    if let Some(Value::Array(derived)) = status.get_mut("derived") {
        derived.retain(|file| file["guessed"] == true || file["reconciled"] == true);
    }
    from_verdict(status);
}

fn from_verdict(report: &mut Object) {
    // These say the same as the verdict's `moved` and `refs`, and give the reasons too.
    let (has_hunks, has_refs) = (
        report.contains_key("absorbed"),
        report.contains_key("branches"),
    );
    let guidance = text(report, "guidance").to_owned();
    let Some(Value::Object(verdict)) = report.get_mut("verdict") else {
        return;
    };
    count_rows(verdict, "kept", |row| {
        row["fate"] == "kept" && row["why"] == "" && row["diff"].is_null()
    });
    if has_hunks {
        verdict.shift_remove("moved");
    } else if let Some(Value::Array(moved)) = verdict.get_mut("moved") {
        *moved = by_destination(moved);
    }
    verdict.retain(|name, paths| name != "discarded" || !is_named_in(&guidance, name, paths));
    if has_refs {
        verdict.shift_remove("refs");
    }
    if verdict.get("ok") == Some(&json!(true)) {
        verdict.shift_remove("sum_identical");
    }
    for finding in rows(verdict, "findings") {
        let message = text(finding, "message").to_owned();
        finding.retain(|name, value| {
            !(["commit", "paths"].contains(&name.as_str()) && is_named_in(&message, name, value))
        });
    }
}

/// One row for each commit that hunks went to, with their number in each path. Their ids are of no
/// further use.
fn by_destination(moved: &[Value]) -> Vec<Value> {
    let mut by_commit = Vec::from_iter(moved);
    by_commit.sort_by_cached_key(|hunk| moved.iter().position(|first| first["to"] == hunk["to"]));
    let in_a_path = |hunks: &[&Value]| {
        let path = hunks.first()?["path"].as_str()?;
        Some(format!("{} of {path}", count(hunks.len(), "hunk")))
    };
    let row = |hunks: &[&Value]| {
        let paths = hunks.chunk_by(|one, other| one["path"] == other["path"]);
        let to = hunks
            .first()
            .map(|hunk| &hunk["to"])
            .filter(|to| !to.is_null());
        let to = to.cloned().unwrap_or_else(|| "uncommitted work".into());
        json!({"paths": list(paths.filter_map(in_a_path)), "to": to})
    };
    by_commit
        .chunk_by(|one, other| one["to"] == other["to"])
        .map(row)
        .collect()
}

/// Replaces the rows of `commits` that tell nothing by their number, in the field `name`.
fn count_rows(object: &mut Object, name: &str, tells_nothing: impl Fn(&Value) -> bool) {
    let Some(Value::Array(commits)) = object.get_mut("commits") else {
        return;
    };
    let all = commits.len();
    commits.retain(|row| !tells_nothing(row));
    if let left_out @ 1.. = all - commits.len() {
        object.insert(name.into(), left_out.into());
    }
}

fn from_conflicts(report: &mut Object) {
    let mut named = regions::CommitsNamed::default();
    let mut shown = Vec::new();
    // The verb `conflicts` calls them `files`, and so does `changes` its own.
    for field in ["conflicts", "files"] {
        for file in rows(report, field).filter(|file| file.contains_key("regions")) {
            shown.extend(file.get("path").cloned());
            regions::rewrite_file(file, &mut named);
        }
    }
    if let Some(Value::Array(others)) = report.get_mut("conflicted_files") {
        others.retain(|path| !shown.contains(path));
    }
    if let Some(Value::Object(commit)) = report.get_mut("replaying") {
        let message = commit.shift_remove("message").unwrap_or_default();
        let body = message.as_str().and_then(|text| text.split_once("\n\n"));
        commit.extend(body.map(|(_, body)| ("body".into(), body.into())));
    }
}

fn from_answer(report: &mut Object) {
    // The caller has read or written these texts.
    report.shift_remove("results");
    if report.contains_key("state") {
        remove(report, &["resolved", "still_conflicted"]);
    }
    for edit in rows(report, "adapted") {
        edit.shift_remove("diff");
    }
    for loss in rows(report, "discarded") {
        for (field, total) in [("lines", "line_count"), ("undeleted", "undeleted_count")] {
            let total = loss.shift_remove(total).and_then(|total| total.as_u64());
            let Some(Value::Array(lines)) = loss.get_mut(field) else {
                continue;
            };
            let shown = lines.iter().take(DISCARDED_LINES).filter_map(Value::as_str);
            let mut block: String = shown.flat_map(|line| [line, "\n"]).collect();
            if let Some(more @ 1..) =
                total.map(|total| total.saturating_sub(DISCARDED_LINES as u64))
            {
                block += &format!("... {more} more\n");
            }
            loss.insert(field.into(), block.into());
        }
    }
}

/// The todo of a plan names its commits.
fn from_plan(report: &mut Object) {
    if report.get("todo").is_some_and(|todo| *todo != json!([])) {
        report.shift_remove("commits");
    }
}

/// The list of the branch's commits has the subjects of those that hunks would go to.
fn from_changes(report: &mut Object) {
    let listed = report.get("commits").cloned().unwrap_or_default();
    let is_listed = |commit: &Value| listed.as_array().is_some_and(|all| all.contains(commit));
    for hunk in rows(report, "files").flat_map(|file| rows(file, "hunks")) {
        if let Some(target) = hunk.get_mut("target").filter(|target| is_listed(target)) {
            *target = json!({"sha": target["sha"]});
        }
    }
}

fn from_history(report: &mut Object) {
    for commit in rows(report, "commits") {
        commit.shift_remove("short_sha");
    }
    // The guidance of `read` has the one that matters.
    remove(report, &["size", "total_lines"]);
}

fn from_check(report: &mut Object) {
    if report.shift_remove("folder").is_none() {
        return;
    }
    count_rows(report, "passed", |row| row["result"] == "passed");
    report.shift_remove("command");
}
