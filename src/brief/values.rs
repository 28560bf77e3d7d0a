//! Shortening the values of a report: no empty ones, short ids, and a commit as one text.

use serde_json::Value;

use super::fields::Object;
use crate::model::Id;

/// The fields whose texts may be object ids. A path or a message can look like one too.
const IDS: [&str; 17] = [
    "after",
    "base",
    "before",
    "commit",
    "compared_with",
    "from_sha",
    "head",
    "head_sha",
    "new",
    "old",
    "onto",
    "original",
    "remote_sha_after",
    "remote_sha_before",
    "revision",
    "sha",
    "to_sha",
];
/// The fields that say something when they are false. Any other is then left out.
const SAID_IF_FALSE: [&str; 9] = [
    "applied",
    "certain",
    "clean",
    "ok",
    "pushed",
    "restored",
    "safe",
    "sum_identical",
    "would_apply",
];

pub fn shortened(object: Object) -> Object {
    let field = |(name, value): (String, Value)| Some((name.clone(), short_value(&name, value)?));
    object.into_iter().filter_map(field).collect()
}

/// None for a value that says nothing.
fn short_value(field: &str, value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Bool(false) if !SAID_IF_FALSE.contains(&field) => None,
        Value::String(text) if text.is_empty() => None,
        Value::String(text) => Some(short_text(field, &text).into()),
        Value::Array(items) => {
            let items = Vec::from_iter(
                items
                    .into_iter()
                    .filter_map(|item| short_value(field, item)),
            );
            (!items.is_empty()).then(|| items.into())
        }
        Value::Object(fields) => {
            let fields = shortened(fields);
            as_one_text(&fields).or((!fields.is_empty()).then(|| fields.into()))
        }
        Value::Bool(_) | Value::Number(_) => Some(value),
    }
}

fn as_one_text(fields: &Object) -> Option<Value> {
    let text = match Vec::from_iter(fields.iter().map(|(name, value)| (name.as_str(), value)))[..] {
        [("sha", Value::String(sha))] => sha.clone(),
        [
            ("sha", Value::String(sha)),
            ("subject", Value::String(subject)),
        ] => {
            format!("{sha} {subject}")
        }
        [("index", index), ("total", total)] => format!("{index}/{total}"),
        _ => return None,
    };
    Some(text.into())
}

fn short_text(field: &str, text: &str) -> String {
    match field {
        "ref" => text.strip_prefix("refs/heads/").unwrap_or(text).into(),
        "todo" if !text.starts_with("exec ") => {
            let is_id = |word: &&str| Id::parse(word.as_bytes()).is_some();
            match text.split(' ').take(3).find(is_id) {
                Some(id) => text.replacen(id, with_short_id("sha", id), 1),
                None => text.into(),
            }
        }
        _ => with_short_id(field, text).into(),
    }
}

/// The text of a field, shortened if it is an id.
pub fn with_short_id<'a>(field: &str, text: &'a str) -> &'a str {
    let id = IDS
        .contains(&field)
        .then(|| Id::parse(text.as_bytes()))
        .flatten();
    id.and_then(|id| text.get(..id.short().len()))
        .unwrap_or(text)
}
