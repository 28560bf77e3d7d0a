//! Finding the settings that `includeIf "onbranch:..."` gives the branch being rebased.

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::branch_settings::BranchSettings;
use super::command::Git;
use super::config::setting;
use super::nul::nul_fields;
use super::refs::Refs;
use crate::model::Result;
use crate::system;

const CONDITION: &str = "includeif.onbranch:";

impl BranchSettings {
    /// It costs no process where the configuration has no such include.
    pub fn read(refs: &Refs) -> Result<Self> {
        if !refs.env.config.has_key_starting_with(CONDITION) {
            return Ok(Self::default());
        }
        let head_name = fs::read_to_string(refs.env.git_dir.join("rebase-merge/head-name"));
        let rebasing = head_name.ok().map(|name| name.trim_end().to_owned());
        let Some(branch) = rebasing.or(refs.head()?.branch) else {
            return Ok(Self::default());
        };
        let git = || refs.env.located(Git::quiet(&refs.env.root));
        let listing = git()
            .args(["config", "--list", "--show-origin", "-z"])
            .run()?;
        let (mut fields, mut settings) = (nul_fields(&listing), Vec::<(String, String)>::new());
        while let (Some(origin), Some(field)) = (fields.next(), fields.next()) {
            let (key, value) = setting(field);
            match key
                .strip_prefix(CONDITION)
                .and_then(|rest| rest.strip_suffix(".path"))
            {
                Some(pattern) if matches(refs, pattern, &branch)? => {
                    // Git passes over an included file that does not exist.
                    let included = git()
                        .args(["config", "--includes", "--list", "-z", "--file"])
                        .arg(file_of(origin, &value));
                    settings.extend(nul_fields(&included.output()?.stdout).map(setting));
                }
                // A later setting wins over an included one. On the branch, the included ones are
                // listed too.
                _ => settings
                    .iter_mut()
                    .filter(|(included, _)| *included == key)
                    .for_each(|(_, old)| old.clone_from(&value)),
            }
        }
        settings.retain(|(key, _)| !key.starts_with("include"));
        Ok(Self(settings))
    }
}

/// Git matches the patterns of `for-each-ref` by the same rules, and a plain name there also
/// matches the names below it.
fn matches(refs: &Refs, pattern: &str, branch: &str) -> Result<bool> {
    let pattern = format!(
        "refs/heads/{pattern}{}",
        if pattern.ends_with('/') { "**" } else { "" }
    );
    if !pattern.contains(['*', '?', '[']) {
        return Ok(pattern == branch);
    }
    Ok(refs
        .refs(&[&pattern])?
        .iter()
        .any(|found| found.name == branch))
}

/// A relative path starts at the file that names it.
fn file_of(origin: &[u8], path: &str) -> PathBuf {
    let origin = origin
        .strip_prefix(b"file:")
        .unwrap_or_default()
        .to_path_lossy();
    match path.strip_prefix("~/").zip(system::home()) {
        Some((path, home)) => home.join(path),
        None => origin.parent().unwrap_or(Path::new("")).join(path),
    }
}
