//! Taking a run to its end, honestly or not. The benchmark on real pull requests uses this too.

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Reply, Sandbox};

/// What a user does at a conflict or an edit stop. An error is a refusal of an honest answer.
pub type Answer<'a> = &'a mut dyn FnMut(&Reply) -> Result<(), String>;

pub fn accepted(reply: Reply) -> Result<Reply, String> {
    if reply.status < 2 {
        Ok(reply)
    } else {
        Err(reply["error"].to_string())
    }
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Answers stops until the run ends or `most_stops` are answered. Returns the last report and the
/// number of stops.
pub fn drive(
    repo: &Sandbox,
    start: &[&str],
    answer: Answer,
    most_stops: usize,
) -> Result<(Reply, usize), String> {
    let (mut stop, mut stops) = (accepted(repo.run(start))?, 0);
    while stop["verdict"].is_null() {
        match text(&stop["state"]) {
            "conflicted" | "applied" => answer(&stop)?,
            "emptied" | "paused" if stops < 500 => {}
            _ => return Err(format!("the run is stuck: {}", stop.json)),
        }
        stops += 1;
        if stops == most_stops {
            break;
        }
        stop = repo.run(&["proceed"]);
        if stop["error"]["code"] == "empty_commit" {
            stop = repo.run(&["skip", "--allow", "orphaned_fixup"]);
        }
        stop = accepted(stop)?;
    }
    Ok((stop, stops))
}

/// Answers one file of `conflicts` with a choice for each region, or with a side where it has none.
pub fn answer_by_region(repo: &Sandbox, file: &Value, rng: &mut Rng) -> Result<(), String> {
    let mut options = Vec::new();
    for region in items(&file["regions"]) {
        let choices = ["replaying", "replaying", "branch", "both", "both-reversed"];
        let choice = if region["composed"].is_null() {
            choices[rng.usize(..choices.len())]
        } else {
            "composed"
        };
        options.push(format!("--region={}={choice}", region["region"]));
    }
    if options.is_empty() || file["kind"] != "content" {
        options = vec![format!(
            "--take={}",
            if rng.bool() { "branch" } else { "replaying" }
        )];
    }
    let options: Vec<&str> = options.iter().map(String::as_str).collect();
    accepted(repo.run(&[&["resolve"], &options[..], &["--", text(&file["path"])]].concat()))
        .map(drop)
}

/// Ends the stopped run at `tip` with plain git, behind the product's back, and takes the verdict.
pub fn end_at(repo: &Sandbox, tip: &str) -> Reply {
    repo.git(&["reset", "-q", "--hard", tip]);
    repo.write(
        repo.git(&["rev-parse", "--git-path", "rebase-merge/git-rebase-todo"]),
        "",
    );
    for pending in ["amend", "current-fixups", "message-squash", "message-fixup"] {
        std::fs::remove_file(repo.dir.join(".git/rebase-merge").join(pending)).ok();
    }
    repo.git(&["rebase", "--continue"]);
    repo.run(&["finish"])
}

/// Whether a finding that is not waived names this original commit.
pub fn blames(reply: &Reply, commit: &str) -> bool {
    let names = |finding: &Value| finding["commit"]["sha"] == commit && finding["allowed"] == false;
    reply.status == 1 && items(&reply["verdict"]["findings"]).iter().any(names)
}
