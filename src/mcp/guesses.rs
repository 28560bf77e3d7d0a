//! The tool or parameter that a model meant, when it names one that does not exist.

use super::catalog::{Catalog, Tool};
use crate::model::meant;

/// Words for a job that another verb does, each with that verb and what to give it.
const OTHER_WORDS: &[(&[&str], &str, &str)] = &[
    (&["continue", "commit"], "proceed", ""),
    (&["rebase", "begin", "onto", "interactive"], "start", ""),
    (&["squash"], "start", "squash"),
    (&["fixup"], "start", "fixup"),
    (&["drop"], "start", "drop"),
    (&["edit"], "start", "edit"),
    (&["move", "reorder"], "start", "move"),
    (
        &["add", "stage", "resolve_conflict", "resolve_conflicts"],
        "resolve",
        "",
    ),
    (&["edit_todo"], "todo", ""),
    (&["plan", "preview"], "preflight", ""),
    (&["redo"], "undo", "redo"),
    (&["reflog"], "backups", ""),
    (&["log"], "history", ""),
    (&["show", "file", "read_file"], "read", ""),
    (&["pull", "fetch"], "sync", ""),
];

/// Names of git's, and the parameters that stand for them, whichever a tool has.
const OTHER_NAMES: &[(&[&str], &[&str])] = &[
    (&["upstream", "target"], &["base", "onto", "into"]),
    (&["rev", "commit", "sha", "ref"], &["revision", "since_sha"]),
    (&["file", "files", "path"], &["path", "paths"]),
    (&["choice", "side", "strategy"], &["take"]),
    (&["continue"], &["proceed"]),
    (&["exec", "command"], &["check_command", "command", "run"]),
    (
        &["cwd", "dir", "directory", "repository", "repo_path"],
        &["repo"],
    ),
];

pub fn no_such_tool(catalog: &Catalog, name: &str) -> String {
    let way = match tool_meant(catalog, name) {
        Some((tool, _)) if !catalog.offers(tool) => format!(
            "This server was started without {}; in a shell it is `git rebase-safe {}`.",
            tool.verb.tool, tool.verb.name
        ),
        Some((tool, "")) => format!("It is called {}.", tool.verb.tool),
        Some((tool, parameter)) => format!("Call {} with `{parameter}`.", tool.verb.tool),
        None => {
            let names = Vec::from_iter(catalog.offered().map(|tool| tool.verb.tool));
            format!("The tools are: {}.", names.join(", "))
        }
    };
    format!("There is no tool {name:?}. {way}")
}

fn tool_meant<'a>(catalog: &'a Catalog, name: &str) -> Option<(&'a Tool, &'static str)> {
    let name = name.trim().to_lowercase().replace(['-', ' ', '.'], "_");
    // A model puts all sorts of prefixes in front, so each of the name's endings is tried.
    let endings = || {
        let later = name.match_indices('_').map(|(at, _)| &name[at + 1..]);
        std::iter::once(name.as_str()).chain(later)
    };
    let exactly = |word: &str| {
        let other = OTHER_WORDS.iter().find(|(words, ..)| words.contains(&word));
        let (verb, parameter) = other.map_or((word, ""), |&(_, verb, parameter)| (verb, parameter));
        Some((catalog.for_verb(verb)?, parameter))
    };
    let nearly = |word: &str| exactly(meant(word, catalog.all().map(|tool| tool.verb.name))?);
    endings()
        .find_map(exactly)
        .or_else(|| endings().find_map(nearly))
}

pub fn no_such_parameter(tool: &Tool, name: &str) -> String {
    let known = Vec::from_iter(tool.parameters.keys().map(String::as_str));
    let plain = name
        .trim_start_matches('-')
        .to_lowercase()
        .replace('-', "_");
    let others = OTHER_NAMES
        .iter()
        .filter(|(names, _)| names.contains(&plain.as_str()));
    let tip = others
        .flat_map(|(_, parameters)| parameters.iter().copied())
        .find(|parameter| known.contains(parameter))
        .or_else(|| meant(&plain, known.iter().copied()))
        .map(|parameter| format!(" Did you mean `{parameter}`?"));
    format!(
        "{} has no parameter `{name}`. It takes: {}.{}",
        tool.verb.tool,
        known.join(", "),
        tip.unwrap_or_default()
    )
}
