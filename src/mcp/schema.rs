//! JSON schemas in the narrow dialect that every MCP client takes.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

pub type Object = Map<String, Value>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SchemaUse {
    /// An absent value stands for null, so nothing needs two types.
    Input,
    Output,
}

const COMBINATORS: [&str; 3] = ["oneOf", "anyOf", "allOf"];

/// An object's schema, with nothing to look up and no alternatives at its root.
pub fn of(describe: fn(&mut SchemaGenerator) -> Schema, purpose: SchemaUse) -> Object {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let settings = if purpose == SchemaUse::Input {
        settings.for_deserialize()
    } else {
        settings.for_serialize()
    };
    let mut schema = describe(&mut settings.into_generator()).to_value();
    simplify(&mut schema, purpose);
    let mut properties = Object::new();
    gather_properties(&schema, &mut properties);
    let mut root = Object::from_iter([
        ("type".into(), json!("object")),
        ("properties".into(), properties.into()),
    ]);
    if let Some(required) = schema.get("required") {
        root.insert("required".into(), required.clone());
    }
    root
}

/// The fields of an object and of all its alternatives.
fn gather_properties(schema: &Value, all: &mut Object) {
    for (name, property) in schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten()
    {
        let known = all.entry(name).or_insert_with(|| property.clone());
        if known != property {
            *known = json!({"anyOf": [known, property]});
        }
    }
    for alternative in COMBINATORS
        .iter()
        .filter_map(|key| schema.get(key)?.as_array())
        .flatten()
    {
        gather_properties(alternative, all);
    }
}

fn simplify(schema: &mut Value, purpose: SchemaUse) {
    if *schema == true {
        *schema = json!({});
    }
    let Value::Object(schema) = schema else {
        return;
    };
    for (key, value) in schema.iter_mut() {
        let children: Vec<&mut Value> = match (key.as_str(), value) {
            ("properties", Value::Object(properties)) => properties.values_mut().collect(),
            ("oneOf" | "anyOf" | "allOf", Value::Array(alternatives)) => {
                alternatives.iter_mut().collect()
            }
            // A tuple is spelled differently in each draft.
            ("items", tuple @ Value::Array(_)) => {
                *tuple = json!({});
                continue;
            }
            ("items" | "additionalProperties", child) => vec![child],
            _ => continue,
        };
        children
            .into_iter()
            .for_each(|child| simplify(child, purpose));
    }
    schema.retain(|key, value| match key.as_str() {
        "format" | "title" | "minItems" | "maxItems" | "uniqueItems" => false,
        "minimum" => *value != 0,
        "default" => ![json!(null), json!(false), json!([])].contains(value),
        _ => true,
    });
    if let Some(Value::String(description)) = schema.get_mut("description") {
        // Where a doc comment's lines end means nothing to a client.
        let paragraphs = description
            .split("\n\n")
            .map(|lines| lines.replace('\n', " "));
        *description = paragraphs.collect::<Vec<_>>().join("\n\n");
    }
    if purpose == SchemaUse::Input {
        drop_null(schema);
    }
    merge_names(schema);
}

fn drop_null(schema: &mut Object) {
    if let Some(Value::Array(types)) = schema.get("type") {
        let only = types
            .iter()
            .find(|name| *name != "null")
            .cloned()
            .unwrap_or_default();
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    let Some(Value::Array(alternatives)) = schema.get("anyOf") else {
        return;
    };
    let real: Vec<&Value> = alternatives
        .iter()
        .filter(|one| one.get("type").is_none_or(|name| name != "null"))
        .collect();
    if let [Value::Object(only)] = real[..] {
        for (key, value) in only.clone() {
            schema.entry(key).or_insert(value);
        }
        schema.shift_remove("anyOf");
    }
}

/// Documented variants come as one alternative each; a plain `enum` says the same.
fn merge_names(schema: &mut Object) {
    let names = |one: &Value| match (one.get("const"), one.get("enum")) {
        (Some(name @ Value::String(_)), _) => Some(vec![name.clone()]),
        (_, Some(Value::Array(names))) if names.iter().all(Value::is_string) => Some(names.clone()),
        _ => None,
    };
    let Some(Value::Array(alternatives)) = schema.get("oneOf") else {
        return;
    };
    if let Some(names) = alternatives.iter().map(names).collect::<Option<Vec<_>>>() {
        schema.shift_remove("oneOf");
        schema.insert("type".into(), json!("string"));
        schema.insert("enum".into(), names.concat().into());
    }
}
