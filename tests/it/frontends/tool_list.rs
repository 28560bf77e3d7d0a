//! The tool list, against what real clients accept.

use serde_json::{Value, json};

use super::client::Client;
use crate::support::Sandbox;

const TOOLS: [&str; 26] = [
    "abort",
    "changes",
    "conflicts",
    "get_diff",
    "get_history",
    "git_push",
    "git_sync",
    "proceed",
    "read",
    "rebase_absorb",
    "rebase_amend",
    "rebase_back",
    "rebase_backups",
    "rebase_check",
    "rebase_finish",
    "rebase_preflight",
    "rebase_restack",
    "rebase_reword",
    "rebase_split",
    "rebase_start",
    "rebase_todo",
    "rebase_undo",
    "rebase_verify",
    "resolve",
    "skip",
    "status",
];

fn tools() -> Vec<Value> {
    Client::new(&Sandbox::without_repository()).tools()
}

fn lint(schema: &Value, place: &str, is_input: bool, faults: &mut Vec<String>) {
    let rules = [
        (schema.is_object(), "is no object"),
        (
            schema.get("$ref").is_none() && schema.get("$defs").is_none(),
            "has a reference",
        ),
        (
            schema["format"]
                .as_str()
                .is_none_or(|format| !format.contains("int")),
            "has an integer format",
        ),
        (
            !schema["type"].to_string().contains("array") || schema["items"].is_object(),
            "is an array without items",
        ),
        (
            !is_input || schema["type"].is_string(),
            "has no single type",
        ),
    ];
    faults.extend(
        rules
            .iter()
            .filter(|(holds, _)| !holds)
            .map(|(_, fault)| format!("{place} {fault}")),
    );
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        lint(property, &format!("{place}.{name}"), is_input, faults);
    }
    let alternatives = ["oneOf", "anyOf", "allOf"]
        .iter()
        .filter_map(|key| schema[key].as_array())
        .flatten();
    let inner = ["items", "additionalProperties"]
        .iter()
        .filter_map(|key| schema.get(key));
    for child in alternatives.chain(inner.filter(|child| **child != false)) {
        lint(child, &format!("{place}[]"), is_input, faults);
    }
}

#[test]
fn every_verb_is_a_tool_and_nothing_else_is() {
    let mut names: Vec<String> = tools()
        .iter()
        .map(|tool| tool["name"].as_str().unwrap().into())
        .collect();
    names.sort();
    assert_eq!(names, TOOLS);
}

#[test]
fn every_schema_is_in_the_dialect_that_all_clients_take() {
    let mut faults = Vec::new();
    for tool in tools() {
        for (key, is_input) in [("inputSchema", true), ("outputSchema", false)] {
            let (schema, place) = (&tool[key], format!("{} {key}", tool["name"]));
            assert_eq!(schema["type"], "object", "{place}");
            assert!(
                ["oneOf", "anyOf", "allOf"]
                    .iter()
                    .all(|key| schema.get(key).is_none()),
                "{place}"
            );
            lint(schema, &place, is_input, &mut faults);
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_tool_and_parameter_explains_itself_in_the_words_of_mcp() {
    for tool in tools() {
        let name = &tool["name"];
        let description = tool["description"].as_str().unwrap();
        assert!(
            tool["title"].is_string() && (40..2000).contains(&description.len()),
            "{name}"
        );
        for hint in [
            "readOnlyHint",
            "destructiveHint",
            "idempotentHint",
            "openWorldHint",
        ] {
            assert!(tool["annotations"][hint].is_boolean(), "{name} {hint}");
        }
        for (parameter, schema) in tool["inputSchema"]["properties"].as_object().unwrap() {
            let description = schema["description"].as_str().unwrap_or_default();
            assert!(
                !description.is_empty() && parameter != "interactive",
                "{name} {parameter}"
            );
            assert_eq!(
                schema["default"] == true,
                description.starts_with("If false: "),
                "{name} {parameter}"
            );
            assert!(
                !description.contains("FILE") && !description.contains("stdin"),
                "{name}: {description}"
            );
        }
    }
}

#[test]
fn the_brief_list_is_small_enough_to_keep_in_a_context_and_takes_the_same_calls() {
    let brief = Client::started(&Sandbox::without_repository(), &["--brief"], "2025-06-18").tools();
    let bytes = json!(brief).to_string().len();
    assert!(bytes < 24_000, "{bytes} bytes");
    assert_eq!(brief.len(), TOOLS.len());
    for (brief, whole) in brief.iter().zip(tools()) {
        assert_eq!(brief.get("outputSchema"), None);
        assert_eq!(brief["inputSchema"], whole["inputSchema"]);
        let only_reads = |tool: &Value| tool["annotations"]["readOnlyHint"] == true;
        assert_eq!(only_reads(brief), only_reads(&whole));
    }
}

#[test]
fn the_instructions_of_each_set_fit_a_client_and_name_only_its_tools() {
    for set in ["all", "rebase", "notes"] {
        let options = ["--brief", "--tools", set];
        let mut client = Client::started(&Sandbox::without_repository(), &options, "2025-06-18");
        let tools = client.tools();
        let instructions = client.greeting["instructions"].as_str().unwrap();
        assert!((500..2000).contains(&instructions.len()), "{set}");
        for name in TOOLS
            .iter()
            .filter(|name| instructions.contains(&format!("`{name}`")))
        {
            assert!(
                tools.iter().any(|tool| tool["name"] == *name),
                "{set}: {name}"
            );
        }
    }
}

#[test]
fn the_instructions_say_where_to_begin_and_fit_a_client() {
    let client = Client::new(&Sandbox::without_repository());
    let instructions = client.greeting["instructions"].as_str().unwrap();
    assert!(instructions.contains("Begin with `status`") && instructions.len() < 2000);
    assert_eq!(client.greeting["serverInfo"]["name"], "git-rebase-safe");
}
