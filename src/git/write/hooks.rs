//! Doing for the user what git's own commands do around a change: running hooks, and copying notes.

use std::fs;

use bstr::ByteSlice;

use super::lock::LockedRepo;
use crate::git::command::Output;
use crate::git::environment::Version;
use crate::git::refs::short_ref;
use crate::model::{Code, Failure, Id, Result};
use crate::system::with_slashes;

/// The first git whose `hook run` can give a hook its input.
const FEEDS_HOOKS: Version = Version(2, 40);

impl LockedRepo {
    /// Runs a hook, wherever it is defined. None means that there is no such hook.
    pub fn run_hook(&self, name: &str, arguments: &[&str]) -> Result<Option<Output>> {
        if !self.env.has_hook(name) {
            return Ok(None);
        }
        self.acting()
            .args(["hook", "run", name, "--"])
            .args(arguments)
            .output()
            .map(Some)
    }

    /// Copies the notes of the old commits to the new ones, and runs `post-rewrite`. As in git, a
    /// failure of either changes nothing.
    pub fn announce_rewritten(&self, pairs: &[(Id, Id)]) -> Result<()> {
        if pairs.is_empty() {
            return Ok(());
        }
        let list: String = pairs
            .iter()
            .map(|(old, new)| format!("{old} {new}\n"))
            .collect();
        let copies_notes = self.env.config.get("notes.rewriteref").is_some()
            || std::env::var_os("GIT_NOTES_REWRITE_REF").is_some();
        if copies_notes {
            self.acting()
                .args(["notes", "copy", "--for-rewrite=rebase"])
                .input(&*list)
                .output()?;
        }
        if !self.env.has_hook("post-rewrite") {
            return Ok(());
        }
        let git = match self.env.hook_file("post-rewrite") {
            // An alias gets the input, the folder and the environment that git gives a hook.
            // Git passes it to a shell only if it is more than one word.
            Some(hook) if self.env.version < FEEDS_HOOKS => {
                let hook = std::path::absolute(&hook).map_err(Failure::io("find", &hook))?;
                self.acting()
                    .config("alias.run-the-hook=!true && exec")
                    .arg("run-the-hook")
                    .arg(&*with_slashes(&hook))
                    .input(list)
            }
            _ => {
                let file = self.store.spare_folder()?.join("rewritten-list");
                fs::write(&file, list).map_err(Failure::io("write", &file))?;
                self.acting()
                    .args(["hook", "run", "--to-stdin"])
                    .arg(file)
                    .args(["post-rewrite", "--"])
            }
        };
        git.arg("rebase").output().map(drop)
    }

    /// Refuses a commit that `git merge` would refuse for its signature.
    pub fn verify_signature_for_merge(&self, branch: Option<&str>, commit: Id) -> Result<()> {
        let config = &self.env.config;
        let options = branch
            .and_then(|branch| config.get(&format!("branch.{}.mergeoptions", short_ref(branch))));
        let asked = options
            .unwrap_or_default()
            .split_whitespace()
            .rev()
            .find_map(|option| match option {
                "--verify-signatures" => Some(true),
                "--no-verify-signatures" => Some(false),
                _ => None,
            });
        if !asked.unwrap_or(config.is_on("merge.verifysignatures")) {
            return Ok(());
        }
        let trust = format!(
            "gpg.minTrustLevel={}",
            config.get("gpg.mintrustlevel").unwrap_or("marginal")
        );
        let output = self
            .acting()
            .config(trust)
            .args(["verify-commit", &commit.to_string()])
            .output()?;
        if output.ok() {
            return Ok(());
        }
        let message = format!(
            "{} has no good signature, which merge.verifySignatures asks for. {}",
            self.store.commit(commit)?,
            output.stderr.trim().to_str_lossy()
        );
        Err(Failure::new(Code::GitFailed, message.trim_end()))
    }
}
