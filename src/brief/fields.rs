//! Reaching into the JSON of a report, whatever fields it has.

use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

pub fn text<'a>(object: &'a Object, field: &str) -> &'a str {
    object
        .get(field)
        .and_then(Value::as_str)
        .unwrap_or_default()
}

/// The objects in a field that is a list of them.
pub fn rows<'a>(object: &'a mut Object, field: &str) -> impl Iterator<Item = &'a mut Object> {
    let list = object.get_mut(field).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_object_mut)
}

pub fn remove(object: &mut Object, fields: &[&str]) {
    object.retain(|name, _| !fields.contains(&name.as_str()));
}
