//! A conflict in brief: each region as one block, which shows exactly the lines that an answer
//! replaces.
//!
//! ```text
//!  a line above
//! <<< branch 305e569 Capitalise names
//! -what the base had
//! +what the branch side made of it
//! <<< replaying
//! -what the base had
//! +what the replayed commit made of it
//! >>>
//!  a line below
//! ```

use std::collections::HashSet;

use serde_json::{Value, json};

use super::fields::{Object, remove, rows, text};
use super::values;

/// The newest commits behind a side say what it meant.
const MOST_COMMITS: usize = 2;

/// The commits whose subjects have been given, so that the sha is enough from then on.
#[derive(Default)]
pub struct CommitsNamed(HashSet<String>);

impl CommitsNamed {
    fn name(&mut self, commits: &Value) -> String {
        let name = |commit: &Value| {
            let sha = values::with_short_id("sha", commit["sha"].as_str()?);
            Some(match self.0.insert(sha.into()) {
                true => format!("{sha} {}", commit["subject"].as_str()?),
                false => sha.into(),
            })
        };
        let commits = commits.as_array().into_iter().flatten().take(MOST_COMMITS);
        Vec::from_iter(commits.filter_map(name)).join("; ")
    }
}

pub fn rewrite_file(file: &mut Object, named: &mut CommitsNamed) {
    let deleter = text(file, "deleted_by").to_owned();
    for side in ["branch", "replaying"] {
        let Some(Value::Object(intent)) = file.get_mut(side) else {
            continue;
        };
        if side == deleter {
            intent.shift_remove("diff");
        }
        if let Some(commits) = intent.get_mut("commits") {
            *commits = named.name(commits).into();
        }
    }
    let mut shown = 0;
    for region in rows(file, "regions") {
        *region = rewritten(region, named);
        shown += 1;
    }
    if file.get("region_count") == Some(&json!(shown)) {
        file.shift_remove("region_count");
    }
    // Every region takes the same few choices.
    if text(file, "kind") == "content" && shown > 0 {
        remove(file, &["kind", "choices"]);
    }
}

fn rewritten(region: &Object, named: &mut CommitsNamed) -> Object {
    let field = |name: &str| region.get(name).unwrap_or(&Value::Null);
    let mut block = as_context(text(region, "above"));
    for side in ["branch", "replaying"] {
        let heading = format!("<<< {side} {}", named.name(&field(side)["commits"]));
        let diff = field(side)["diff"].as_str().unwrap_or_default();
        let (_header, lines) = diff.split_once('\n').unwrap_or_default();
        block.extend([heading.trim_end(), "\n", lines]);
    }
    block += ">>>\n";
    block += &as_context(text(region, "below"));

    let mut brief = Object::new();
    let mut put = |name: &str, value: Value| brief.insert(name.into(), value);
    put("region", field("region").clone());
    if let Some([first, last]) = field("lines").as_array().map(Vec::as_slice) {
        put("lines", format!("{first}-{last}").into());
    }
    // The lines above may well begin with it.
    if !block.contains(text(region, "definition")) {
        put("definition", field("definition").clone());
    }
    put("recommended", field("recommended").clone());
    put("diff", block.into());
    let offers = field("offers").as_array().into_iter().flatten();
    let offers = offers.filter_map(|offer| Some((offer["choice"].as_str()?, offer)));
    let composed = region
        .get("composed")
        .map(|composed| ("composed", composed));
    for (choice, offer) in composed.into_iter().chain(offers) {
        let shown = match (offer["rule"].as_str(), offer["text"].as_str()) {
            // The two diffs show this text already.
            (Some("different_lines"), _) => "makes both edits".into(),
            (_, Some("") | None) => "no lines".into(),
            (_, Some(lines)) if lines.ends_with('\n') => lines.to_owned(),
            (_, Some(lines)) => format!("{lines}\n"),
        };
        put(choice, shown.into());
    }
    brief
}

fn as_context(lines: &str) -> String {
    lines
        .split_inclusive('\n')
        .flat_map(|line| [" ", line])
        .collect()
}
