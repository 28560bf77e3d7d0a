//! The input of the `reference-transaction` hook, which is lines of `OLD NEW REF`.

use crate::model::Id;

/// Each ref that is set to an object, with that object.
fn updates(input: &str) -> impl Iterator<Item = (&str, Id)> {
    input.lines().filter_map(|line| {
        let mut fields = line.splitn(3, ' ').skip(1);
        let (new, name) = (Id::parse(fields.next()?)?, fields.next()?);
        (!new.is_null()).then_some((name, new))
    })
}

/// The commit that one of these refs is set to.
pub fn new_value(input: &str, names: &[&str]) -> Option<Id> {
    updates(input).find_map(|(name, new)| names.contains(&name).then_some(new))
}

pub fn branch_set_to(input: &str, commit: Id) -> Option<&str> {
    updates(input)
        .find_map(|(name, new)| (new == commit && name.starts_with("refs/heads/")).then_some(name))
}
