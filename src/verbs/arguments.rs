//! Argument types that several verbs share, and what makes each safe to use.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use bstr::ByteVec;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::{Context, Frontend};
use crate::git::Environment;
use crate::model::{Code, Failure, RepoPath, Result};
use crate::system::{System, is_same_place};

/// For `#[serde(default, deserialize_with = "one_or_many")]`: a list, for which a lone value is
/// accepted too.
pub fn one_or_many<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    let list = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        Value::Null => Vec::new(),
        lone => vec![lone],
    };
    list.into_iter()
        .map(|item| serde_json::from_value(item).map_err(serde::de::Error::custom))
        .collect()
}

/// A path as the caller typed it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline)]
pub struct PathArg(#[schemars(with = "String")] OsString);

impl From<OsString> for PathArg {
    fn from(path: OsString) -> Self {
        Self(path)
    }
}

impl From<String> for PathArg {
    fn from(path: String) -> Self {
        Self(path.into())
    }
}

impl PathArg {
    /// The path from the worktree's root. It stays inside the worktree, outside `.git`, and passes
    /// through no symlink.
    pub fn resolve(&self, context: &Context, env: &Environment) -> Result<RepoPath> {
        let path = self.resolve_in(context, &env.root, &env.prefix)?;
        Ok(RepoPath::new(env.config.precomposed(path.bytes())))
    }

    /// The same for any folder taken as the root, with the caller standing at `prefix` in it.
    pub fn resolve_in(
        &self,
        context: &Context,
        root: &Path,
        prefix: &RepoPath,
    ) -> Result<RepoPath> {
        let typed = match self.0.to_str() {
            Some(text) => RepoPath::from_text(text),
            None => RepoPath::new(Vec::from_os_str_lossy(&self.0)),
        };
        let invalid = |why: &str| {
            Failure::new(Code::InvalidPath, format!("The path {typed} {why}.")).fact("path", &typed)
        };
        let outside = || invalid(&format!("is outside the worktree, {}", root.display()));
        if typed.is_root() || typed.bytes().contains(&0) {
            return Err(invalid(
                "is empty or holds a NUL; use . for the current folder",
            ));
        }
        let typed_path = PathBuf::from(&*typed.as_os_str());
        let (start, relative) = match context.frontend {
            _ if typed_path.is_absolute() => (
                RepoPath::default(),
                below_root(&typed_path, root).ok_or_else(outside)?,
            ),
            Frontend::CommandLine => (prefix.clone(), &*typed_path),
            Frontend::Mcp => (RepoPath::default(), &*typed_path),
        };
        let mut parts: Vec<Cow<[u8]>> = start.components().map(Cow::from).collect();
        for component in relative.components() {
            match component {
                Component::CurDir => {}
                Component::Normal(name) if System::THIS.means_git_dir(name.as_encoded_bytes()) => {
                    return Err(invalid("is inside .git"));
                }
                Component::Normal(name) => parts.push(Vec::from_os_str_lossy(name)),
                Component::ParentDir if parts.pop().is_some() => {}
                _ => return Err(outside()),
            }
        }
        let path = RepoPath::new(parts.join(&b'/'));
        if let Some(link) = path
            .folders()
            .find(|folder| folder.under(root).is_symlink())
        {
            return Err(invalid(&format!(
                "passes through the symlink {link}; name the real path"
            )));
        }
        Ok(path)
    }
}

/// The root may itself be reached through a symlink.
fn below_root<'a>(path: &'a Path, root: &Path) -> Option<&'a Path> {
    let spelled = path
        .ancestors()
        .filter(|folder| is_same_place(folder, root))
        .last()?;
    path.strip_prefix(spelled).ok()
}

/// A FILE on the command line (`-` is stdin), and the text itself over MCP.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub enum Input {
    File(PathBuf),
    Text(String),
}

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self::File(path.into())
    }
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl JsonSchema for Input {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Input".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

impl Input {
    /// The bytes, refused as `too_large` as soon as they pass `limit`.
    pub fn read(&self, context: &Context, limit: usize) -> Result<Vec<u8>> {
        let unreadable = |path: &Path, error| {
            Failure::usage(format!("Could not read {}: {error}.", path.display()))
        };
        let (source, name): (Box<dyn Read>, &Path) = match self {
            Self::Text(text) => (Box::new(text.as_bytes()), Path::new("the text")),
            Self::File(path) if path == Path::new("-") => {
                (Box::new(std::io::stdin()), Path::new("standard input"))
            }
            Self::File(path) => (
                Box::new(
                    File::open(context.directory().join(path))
                        .map_err(|error| unreadable(path, error))?,
                ),
                path,
            ),
        };
        let mut bytes = Vec::new();
        source
            .take(limit as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| unreadable(name, error))?;
        if bytes.len() > limit {
            let message = format!(
                "The input is over the limit of {} MiB ({}).",
                limit >> 20,
                name.display()
            );
            return Err(Failure::new(Code::TooLarge, message).fact("limit", limit));
        }
        Ok(bytes)
    }
}
