//! A scratch clone in which a repository's branches are rebased.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::TempDir;

use super::stage::{BINARY, command, git};

pub struct Checkout(TempDir);

impl Checkout {
    pub fn of(repository: &Path) -> Result<Self> {
        let checkout = Self(TempDir::new()?);
        let source = dunce::canonicalize(repository)?;
        checkout.git(&[
            "clone",
            "-q",
            "--shared",
            "--no-tags",
            &source.to_string_lossy(),
            ".",
        ])?;
        // Its branches are long since merged, and would all count as published.
        checkout.git(&["remote", "remove", "origin"])?;
        Ok(checkout)
    }

    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    /// Git's trimmed output, whatever its exit status.
    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&git(self.dir(), arguments, b"")?)
            .trim()
            .into())
    }

    /// Our report or refusal.
    pub fn run(&self, arguments: &[impl AsRef<str>]) -> Result<Value> {
        let mut call = command(BINARY, self.dir());
        let output = call
            .arg("--json")
            .args(arguments.iter().map(AsRef::as_ref))
            .output()?;
        serde_json::from_slice(&output.stdout).context("no JSON")
    }

    pub fn is_rebasing(&self) -> bool {
        self.dir().join(".git/rebase-merge").exists()
    }

    pub fn tree(&self, commit: &str) -> Result<String> {
        self.git(&["rev-parse", &format!("{commit}^{{tree}}")])
    }

    /// Checks out `tip`, with no run, backup or answer left of what came before.
    pub fn begin_at(&self, tip: &str) -> Result<()> {
        self.git(&["rebase", "--quit"])?;
        self.git(&["checkout", "-q", "--force", "-B", "pull-request", tip])?;
        self.git(&["clean", "-qfdx"])?;
        let _ = fs::remove_dir_all(self.dir().join(".git/rebase-safe"));
        let deletions = self.git(&[
            "for-each-ref",
            "--format=delete %(refname)",
            "refs/rebase-safe",
        ])?;
        git(
            self.dir(),
            &["update-ref", "--stdin"],
            format!("{deletions}\n").trim_start().as_bytes(),
        )
        .map(drop)
    }
}
