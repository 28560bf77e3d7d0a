//! Writing a report's fields as text: a line for each object, and a fenced block for each text of
//! several lines, which so keeps its bytes and cannot pass for a part of the report.

use serde_json::Value;

use super::fields::Object;
use crate::model::acts_on_terminal;

/// How the line of an object begins, by the name of the field that holds it. Each piece is left out
/// if the object lacks the piece's field. Its other fields follow with their names.
const LINES: &[(&[&str], &[&str])] = &[
    (
        &["report"],
        &[
            "state: {state}",
            "in {operation}",
            "on {branch}",
            "at step {step}",
        ],
    ),
    (
        &["commits", "replaying"],
        &[
            "{fate}",
            "{change}",
            "{result}",
            "{sha}",
            "{old}",
            "-> {new}",
            "{subject}",
            "{timestamp}",
            "{author}",
            "({why})",
        ],
    ),
    (
        &["refs", "branches", "moved"],
        &[
            "{ref}",
            "{branch}",
            "{paths}",
            "{fate}",
            "{sha}",
            "{before}",
            "-> {after}",
            "-> {to}",
            "({why})",
        ],
    ),
    (
        &["error", "findings", "problems", "warnings"],
        &["{code}:", "{message}"],
    ),
    (
        &["conflicts", "files", "remaining", "adapted"],
        &["{path}", "{commit}"],
    ),
    (
        &["regions"],
        &["region {region}", "at lines {lines}", "in {definition}"],
    ),
    (&["hunks"], &["{id}", "-> {target}", "({why})"]),
    (
        &["absorbed", "left"],
        &["{hunk}", "{path}", "-> {commit}", "({why})"],
    ),
    (&["discarded"], &["from {side}", "in {path}"]),
];
/// These need no name: what they are is plain from where they stand.
const UNNAMED: [&str; 5] = ["guidance", "diff", "content", "regions", "hunks"];
/// Each item of these gets a line, whatever it holds.
const ONE_A_LINE: [&str; 3] = ["next", "todo", "commits"];

/// `name` is `report` or `error`.
pub fn write(name: &str, mut report: Object) -> String {
    let mut text = String::new();
    if name == "error" || report.contains_key("state") {
        push_line(&mut text, "", &beginning(name, &mut report).join(" "));
    }
    for (name, value) in report {
        field(&mut text, "", &name, value);
    }
    text
}

fn field(text: &mut String, indent: &str, name: &str, value: Value) {
    let is_named = !UNNAMED.contains(&name);
    let label = if is_named {
        format!("{name}:")
    } else {
        String::new()
    };
    match value {
        Value::String(sentences) if name == "guidance" => push_line(text, indent, &sentences),
        Value::String(lines) if is_block(name, &lines) => {
            push_line(text, indent, &label);
            push_block(text, &lines);
        }
        Value::Object(fields) => object(text, indent, &label, name, fields),
        Value::Array(items) if !is_simple_list(name, &items) => {
            // A lone item needs no line for the name alone.
            let lead = if is_named && items.len() == 1 {
                &label
            } else {
                push_line(text, indent, &label);
                "-"
            };
            for item in items {
                match item {
                    Value::Object(fields) => object(text, indent, lead, name, fields),
                    other => push_line(text, indent, &format!("{lead} {}", inline(&other))),
                }
            }
        }
        simple => push_line(text, indent, &named(name, &simple)),
    }
}

/// One line with all that fits on one, and the rest below it.
fn object(text: &mut String, indent: &str, lead: &str, name: &str, mut fields: Object) {
    let mut parts = vec![beginning(name, &mut fields).join(" ")];
    let (simple, below): (Vec<_>, Vec<_>) = fields
        .into_iter()
        .partition(|(name, value)| is_simple(name, value));
    parts.extend(simple.iter().map(|(name, value)| named(name, value)));
    parts.retain(|part| !part.is_empty());
    push_line(
        text,
        indent,
        format!("{lead} {}", parts.join("; ")).trim_end(),
    );
    for (name, value) in below {
        field(text, &format!("{indent}  "), &name, value);
    }
}

/// Takes the fields that `LINES` has a place for out of the object.
fn beginning(name: &str, fields: &mut Object) -> Vec<String> {
    let pieces = LINES.iter().filter(|(names, _)| names.contains(&name));
    let filled = |piece: &&str| {
        let (front, rest) = piece.split_once('{')?;
        let (name, back) = rest.split_once('}')?;
        let shown = match fields.get(name)? {
            // A message of ours may quote git's words on lines of their own.
            Value::String(message) if name == "message" => message.clone(),
            value if is_simple(name, value) => inline(value),
            _ => return None,
        };
        fields.shift_remove(name);
        Some(format!("{front}{shown}{back}"))
    };
    pieces
        .flat_map(|(_, pieces)| *pieces)
        .filter_map(filled)
        .collect()
}

fn is_simple(name: &str, value: &Value) -> bool {
    match value {
        Value::String(text) => !is_block(name, text),
        Value::Array(items) => is_simple_list(name, items),
        Value::Object(_) => false,
        Value::Null | Value::Bool(_) | Value::Number(_) => true,
    }
}

fn is_block(name: &str, text: &str) -> bool {
    text.contains('\n') || name == "content"
}

/// Whether commas can part its items.
fn is_simple_list(name: &str, items: &[Value]) -> bool {
    let is_simple_item = |item: &Value| match item {
        Value::String(text) => !text.contains([',', ';', '\n']),
        other => other.is_number(),
    };
    !ONE_A_LINE.contains(&name) && items.iter().all(is_simple_item)
}

fn named(name: &str, value: &Value) -> String {
    match value {
        Value::Bool(true) => name.into(),
        Value::Bool(false) => format!("not {name}"),
        value => format!("{name}: {}", inline(value)),
    }
}

fn inline(value: &Value) -> String {
    match value {
        Value::String(text) if !text.contains(acts_on_terminal) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(inline)).join(", "),
        other => other.to_string(),
    }
}

fn push_line(text: &mut String, indent: &str, line: &str) {
    if !line.is_empty() {
        text.extend([indent, line, "\n"]);
    }
}

/// The fence is longer than any run of backticks that could be taken for one, as in Markdown.
fn push_block(text: &mut String, lines: &str) {
    let backticks = |line: &str| {
        line.trim_start()
            .bytes()
            .take_while(|&byte| byte == b'`')
            .count()
    };
    let longest = lines.lines().map(backticks).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    let last_line_end = if lines.ends_with('\n') { "" } else { "\n" };
    text.extend([&fence, "\n", lines, last_line_end, &fence, "\n"]);
}
