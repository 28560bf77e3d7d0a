//! Moving refs.

use super::lock::LockedRepo;
use crate::git::files::{remove_if_present, write_atomically};
use crate::git::refs::RefUpdate;
use crate::git::refs::{Head, short_ref};
use crate::model::{Id, Result};

impl LockedRepo {
    pub fn set_pseudo_refs(&self, values: &[(&str, Option<Id>)]) -> Result<()> {
        if !self.refs.refs_are_files() {
            let line = |&(name, id): &(&str, Option<Id>)| {
                id.map_or(format!("delete {name}\n"), |id| {
                    format!("update {name} {id}\n")
                })
            };
            let input: String = values.iter().map(line).collect();
            return self
                .acting()
                .args(["update-ref", "--no-deref", "--stdin"])
                .input(input)
                .run()
                .map(drop);
        }
        values.iter().try_for_each(|&(name, id)| match id {
            Some(id) => write_atomically(
                &self.env.git_dir.join(name),
                format!("{id}\n").as_bytes(),
                false,
            ),
            None => remove_if_present(&self.env.git_dir.join(name)),
        })
    }

    /// Moves all of the refs or none. `HEAD` means the detached HEAD itself.
    pub fn update_refs(&self, updates: &[RefUpdate], reason: &str) -> Result<()> {
        let hex = |id| self.store.hex_or_null(id);
        let line = |update: &RefUpdate| {
            let option = if update.name == "HEAD" {
                "option no-deref\0"
            } else {
                ""
            };
            format!(
                "{option}update {}\0{}\0{}\0",
                update.name,
                hex(update.to),
                hex(update.from)
            )
        };
        if !updates.is_empty() {
            let input: String = updates.iter().map(line).collect();
            self.acting()
                .args(["update-ref", "-m", reason, "--stdin", "-z"])
                .input(input)
                .run()?;
        }
        Ok(())
    }

    /// Moves HEAD alone, detached, if it is still at `from`. It never moves a branch.
    pub fn move_head(&self, from: Option<Id>, to: Id, reason: &str) -> Result<()> {
        self.update_refs(
            &[RefUpdate {
                name: "HEAD".into(),
                from,
                to: Some(to),
            }],
            reason,
        )
    }

    /// Sets refs of our own, whatever they held.
    pub fn set_refs(&self, refs: &[(String, Id)]) -> Result<()> {
        let input: String = refs
            .iter()
            .map(|(name, id)| format!("update {name}\0{id}\0\0"))
            .collect();
        self.acting()
            .args(["update-ref", "--stdin", "-z"])
            .input(input)
            .run()
            .map(drop)
    }

    /// Puts HEAD on the branch that it already agrees with, as git does last in a rebase. `how` is
    /// `finish` or `abort`.
    pub fn attach_head(&self, branch: &str, how: &str) -> Result<()> {
        let reason = format!("rebase ({how}): returning to {branch}");
        self.acting()
            .args(["symbolic-ref", "-m", &reason, "HEAD", branch])
            .run()
            .map(drop)
    }

    /// Points HEAD elsewhere, with the reflog entry of `git checkout`. The files are left alone.
    pub fn switch_head(&self, from: &Head, to: &Head) -> Result<()> {
        let name = |head: &Head| match &head.branch {
            Some(branch) => short_ref(branch).to_owned(),
            None => self.store.hex_or_null(head.commit),
        };
        let reason = format!("checkout: moving from {} to {}", name(from), name(to));
        match &to.branch {
            Some(branch) => self
                .acting()
                .args(["symbolic-ref", "-m", &reason, "HEAD", branch])
                .run()
                .map(drop),
            None => self.update_refs(
                &[RefUpdate {
                    name: "HEAD".into(),
                    from: from.commit,
                    to: to.commit,
                }],
                &reason,
            ),
        }
    }

    pub fn drop_stash_entry(&self, entry: &str) -> Result<()> {
        self.acting()
            .args(["stash", "drop", "--quiet", entry])
            .run()
            .map(drop)
    }
}
