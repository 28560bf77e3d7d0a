//! The settings that `includeIf "onbranch:..."` gives the branch being rebased.
//!
//! A rebase detaches HEAD, and a git process that starts after that no longer sees them. Plain git is one process that
//! began on the branch. We start many, so we hand the settings to each.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{
    Repo,
    command::{Git, nul_fields},
    config::setting,
};
use crate::model::Result;

const CONDITION: &str = "includeif.onbranch:";

#[derive(Default)]
pub(super) struct BranchSettings(Vec<(String, String)>);

impl BranchSettings {
    /// It costs no process where the configuration has no such include.
    pub fn read(repo: &Repo) -> Result<Self> {
        if !repo.config.has_key_starting_with(CONDITION) {
            return Ok(Self::default());
        }
        let rebasing = repo
            .sequencer_dir()
            .text("head-name")
            .map(|name| name.trim_end().to_owned());
        let Some(branch) = rebasing.or(repo.head()?.branch) else {
            return Ok(Self::default());
        };
        let git = || repo.located(Git::quiet(&repo.root));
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
                Some(pattern) if matches(repo, pattern, &branch)? => {
                    // Git passes over an included file that does not exist.
                    let included = git()
                        .args(["config", "--includes", "--list", "-z", "--file"])
                        .arg(file_of(origin, &value));
                    settings.extend(nul_fields(&included.output()?.stdout).map(setting));
                }
                // A later setting wins over an included one. On the branch, the included ones are listed too.
                _ => settings
                    .iter_mut()
                    .filter(|(included, _)| *included == key)
                    .for_each(|(_, old)| old.clone_from(&value)),
            }
        }
        settings.retain(|(key, _)| !key.starts_with("include"));
        Ok(Self(settings))
    }

    pub fn apply_now(&self, repo: &Repo) -> bool {
        !self.0.is_empty() && repo.sequencer_dir().0.exists()
    }

    /// Through the environment, where `-c` still wins over them and `ps` does not show them.
    pub fn pin(&self, git: Git) -> Git {
        if self.0.is_empty() {
            return git;
        }
        let first: usize = std::env::var("GIT_CONFIG_COUNT")
            .ok()
            .and_then(|count| count.parse().ok())
            .unwrap_or(0);
        let git = git.env(
            "GIT_CONFIG_COUNT",
            first.saturating_add(self.0.len()).to_string(),
        );
        self.0
            .iter()
            .zip(first..=usize::MAX)
            .fold(git, |git, ((key, value), number)| {
                git.env(&format!("GIT_CONFIG_KEY_{number}"), key)
                    .env(&format!("GIT_CONFIG_VALUE_{number}"), value)
            })
    }
}

/// Git matches the patterns of `for-each-ref` by the same rules, and a plain name there also matches the names below it.
fn matches(repo: &Repo, pattern: &str, branch: &str) -> Result<bool> {
    let pattern = format!(
        "refs/heads/{pattern}{}",
        if pattern.ends_with('/') { "**" } else { "" }
    );
    if !pattern.contains(['*', '?', '[']) {
        return Ok(pattern == branch);
    }
    Ok(repo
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
    match path.strip_prefix("~/").zip(std::env::var_os("HOME")) {
        Some((path, home)) => Path::new(&home).join(path),
        None => origin.parent().unwrap_or(Path::new("")).join(path),
    }
}
