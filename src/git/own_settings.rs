//! Settings that must be the user's own, and never come with a checkout.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::command::unexpected_output;
use super::environment::Environment;
use super::nul::nul_fields;
use crate::model::{Failure, Result};
use crate::system::path_within;

impl Environment {
    /// The value of `key`, which is set, with `~` expanded as git does it.
    pub fn path_setting(&self, key: &str) -> Result<PathBuf> {
        let output = self
            .reading()
            .args(["config", "-z", "--type=path", "--get", key])
            .run()?;
        Ok(nul_fields(&output)
            .next()
            .unwrap_or_default()
            .to_path_lossy()
            .into_owned())
    }

    /// The value of `key`, unless it is unset or blank. It is an error if a tracked file gives it,
    /// as one does that `include.path` names: anybody whose branch is checked out could change
    /// that.
    pub fn untracked_setting(&self, key: &str) -> Result<Option<&str>> {
        let value = self.config.get(&key.to_lowercase());
        if value.is_none_or(|value| value.trim().is_empty()) {
            return Ok(None);
        }
        let output = self
            .reading()
            .args(["config", "-z", "--show-origin", "--get", key])
            .run()?;
        let origin = nul_fields(&output)
            .next()
            .ok_or_else(|| unexpected_output(&output))?;
        let Some(file) = origin.strip_prefix(b"file:") else {
            return Ok(value);
        };
        let file = self.root.join(file.to_path_lossy());
        // A file that cannot be found cannot be shown to be untracked.
        file.metadata().map_err(Failure::io("find", &file))?;
        match path_within(&file, &self.root) {
            Some(path)
                if !self
                    .reading()
                    .args(["ls-files", "--"])
                    .arg(&path)
                    .run()?
                    .is_empty() =>
            {
                Err(Failure::usage(format!(
                    "{key} is set by the tracked file {}, which any branch can change. If you \
                     trust it, copy the value with `git config {key} VALUE`, below the include.",
                    path.display()
                )))
            }
            _ => Ok(value),
        }
    }
}
