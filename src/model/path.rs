use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::system;

/// A literal path from the worktree's root, as git stores it: bytes, separated by `/`. The root
/// itself is empty.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RepoPath(Vec<u8>);

impl RepoPath {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self(bytes.into())
    }

    /// The reverse of `Display`: the text itself, unless it is C-quoted and holds an octal escape.
    pub fn from_text(text: &str) -> Self {
        Self(unquote(text).unwrap_or_else(|| text.into()))
    }

    /// The name as it is, where `from_text` would read that back.
    fn as_text(&self) -> Option<&str> {
        self.0.to_str().ok().filter(|text| unquote(text).is_none())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn components(&self) -> impl Iterator<Item = &[u8]> {
        self.0
            .split(|&byte| byte == b'/')
            .filter(|part| !part.is_empty())
    }

    /// Git's merge in memory calls a file that lost its path to a folder `PATH~ID`, which is
    /// nobody's name for it.
    pub fn without_label(&self) -> Self {
        let labelled = self
            .bytes()
            .rsplit_once_str("~")
            .filter(|(_, label)| super::Id::parse(label).is_some());
        labelled.map_or_else(|| self.clone(), |(path, _)| Self::new(path))
    }

    pub fn file_name(&self) -> &[u8] {
        self.0
            .rsplit(|&byte| byte == b'/')
            .next()
            .unwrap_or_default()
    }

    pub fn join(&self, name: &[u8]) -> Self {
        if self.is_root() {
            Self::new(name)
        } else {
            Self([&self.0, &b"/"[..], name].concat())
        }
    }

    /// The folders that lead to this path, outermost first, without the root.
    pub fn folders(&self) -> impl Iterator<Item = Self> {
        self.0.find_iter("/").map(|end| Self::new(&self.0[..end]))
    }

    /// The way to it from `folder`, which may lead up through `..`.
    pub fn relative_to(&self, folder: &Self) -> Self {
        let shared = folder
            .components()
            .zip(self.components())
            .take_while(|(here, there)| here == there)
            .count();
        let up = folder.components().skip(shared).map(|_| &b".."[..]);
        Self::new(Vec::from_iter(up.chain(self.components().skip(shared))).join(&b'/'))
    }

    /// Whether this is `folder` or lies inside it.
    pub fn is_within(&self, folder: &Self) -> bool {
        folder.is_root()
            || self
                .0
                .strip_prefix(&folder.0[..])
                .is_some_and(|rest| matches!(rest.first(), None | Some(b'/')))
    }

    pub fn as_os_str(&self) -> Cow<'_, OsStr> {
        self.0.to_os_str_lossy()
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        system::under(root, &self.as_os_str())
    }
}

fn unquote(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.strip_prefix('"')?.strip_suffix('"')?.bytes();
    let (mut bytes, mut saw_octal) = (Vec::new(), false);
    while let Some(byte) = rest.next() {
        if byte != b'\\' {
            bytes.push(byte);
            continue;
        }
        bytes.push(match rest.next()? {
            first @ b'0'..=b'3' => {
                saw_octal = true;
                let mut digit = || {
                    char::from(rest.next()?)
                        .to_digit(8)
                        .map(|digit| digit as u8)
                };
                (first - b'0') * 64 + digit()? * 8 + digit()?
            }
            b'a' => 7,
            b'b' => 8,
            b't' => b'\t',
            b'n' => b'\n',
            b'v' => 11,
            b'f' => 12,
            b'r' => b'\r',
            literal @ (b'"' | b'\\') => literal,
            _ => return None,
        });
    }
    saw_octal.then_some(bytes)
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // In a sentence, a line break would let a name pass for a line of ours.
        if let Some(text) = self.as_text().filter(|text| !text.contains('\n')) {
            return f.write_str(text);
        }
        let text = self.0.to_str().ok();
        f.write_char('"')?;
        for &byte in &self.0 {
            match byte {
                // A name that is UTF-8 needs an octal escape too, to be read back as quoted.
                b'"' | b'\n' if text.is_some() => write!(f, "\\{byte:03o}")?,
                b'"' | b'\\' => write!(f, "\\{}", char::from(byte))?,
                b'\t' => f.write_str("\\t")?,
                b'\n' => f.write_str("\\n")?,
                b' '..=b'~' => f.write_char(char::from(byte))?,
                _ => write!(f, "\\{byte:03o}")?,
            }
        }
        f.write_char('"')
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for RepoPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.as_text() {
            Some(text) => serializer.serialize_str(text),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for RepoPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::from_text(&String::deserialize(deserializer)?))
    }
}

impl JsonSchema for RepoPath {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Path".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_survives_being_written_and_read_back() {
        for name in [
            &b"plain.txt"[..],
            "é".as_bytes(),
            b"caf\xe9\n\"\\",
            b"\"quoted\"",
            b"\"a\\101\"",
        ] {
            let path = RepoPath::new(name);
            assert_eq!(RepoPath::from_text(&path.to_string()), path);
        }
        assert_eq!(RepoPath::new(&b"caf\xe9"[..]).to_string(), r#""caf\351""#);
        assert_eq!(RepoPath::new("\"quoted\"").to_string(), "\"quoted\"");
    }
}
