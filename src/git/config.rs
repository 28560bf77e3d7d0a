use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::DirEntry;

use bstr::{ByteSlice, ByteVec};

use super::nul::nul_fields;
use crate::system::System;

/// The effective configuration, read once. Keys are spelled as git lists them: section and name in
/// lower case.
#[derive(Clone, Debug, Default)]
pub struct Config(HashMap<String, Vec<String>>);

/// The key and the value in one field of `git config --list -z`.
pub(super) fn setting(field: &[u8]) -> (String, String) {
    let (key, value) = field.split_once_str("\n").unwrap_or((field, b"true"));
    (
        key.to_str_lossy().into_owned(),
        value.to_str_lossy().into_owned(),
    )
}

impl Config {
    pub(super) fn has_key_starting_with(&self, start: &str) -> bool {
        self.0.keys().any(|key| key.starts_with(start))
    }

    /// Every setting in these sections, as `key=value`.
    pub(super) fn settings_in(&self, sections: &[&str]) -> Vec<String> {
        let is_wanted = |key: &str| {
            key.split_once('.')
                .is_some_and(|(section, _)| sections.contains(&section))
        };
        let wanted = self.0.iter().filter(|(key, _)| is_wanted(key));
        wanted
            .filter_map(|(key, values)| Some(format!("{key}={}", values.last()?)))
            .collect()
    }

    pub(super) fn parse(listing: &[u8]) -> Self {
        let mut values: HashMap<String, Vec<String>> = HashMap::new();
        for field in nul_fields(listing) {
            let (key, value) = setting(field);
            values.entry(key).or_default().push(value);
        }
        Self(values)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).last().map(String::as_str)
    }

    pub fn all(&self, key: &str) -> &[String] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(|value| {
            !matches!(
                &*value.to_ascii_lowercase(),
                "false" | "no" | "off" | "0" | ""
            )
        })
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// The names in `section.NAME.key`, sorted.
    pub fn subsections(&self, section: &str, key: &str) -> Vec<&str> {
        let (prefix, suffix) = (format!("{section}."), format!(".{key}"));
        let mut names: Vec<&str> = self
            .0
            .keys()
            .filter_map(|full| full.strip_prefix(&prefix)?.strip_suffix(&suffix))
            .collect();
        names.sort_unstable();
        names
    }

    /// A path that was typed or read from the disk, as git would spell it in the index.
    pub fn precomposed<'a>(&self, path: &'a [u8]) -> Cow<'a, [u8]> {
        if self.is_on("core.precomposeunicode") {
            System::THIS.precomposed(path)
        } else {
            path.into()
        }
    }

    /// The same for the name of an entry of a folder.
    pub fn name_of(&self, entry: &DirEntry) -> Vec<u8> {
        self.precomposed(&Vec::from_os_str_lossy(&entry.file_name()))
            .into_owned()
    }

    /// Whether new objects need other permissions than the umask gives.
    pub fn is_shared_repository(&self) -> bool {
        self.get("core.sharedrepository")
            .is_some_and(|how| !matches!(how, "false" | "umask" | "0"))
    }

    /// The merge strategy that a rebase uses, unless it is git's default. Of several, git takes the
    /// first.
    pub fn other_strategy(&self) -> Option<&str> {
        self.all("pull.twohead")
            .first()?
            .split(' ')
            .next()
            .filter(|name| !matches!(*name, "" | "ort"))
    }

    /// What starts a comment in a todo or a message.
    pub fn comment_prefix(&self) -> &str {
        let configured = self
            .get("core.commentstring")
            .or(self.get("core.commentchar"));
        configured
            .filter(|prefix| !prefix.is_empty() && !prefix.eq_ignore_ascii_case("auto"))
            .unwrap_or("#")
    }
}
