//! Git's own text for a commit or a change, where a person has asked for just that.

use super::definition::Store;
use crate::model::{Id, Result};

impl Store {
    /// The files that differ between two commits, as `git rebase --stat` lists them.
    pub fn diffstat(&self, from: Option<Id>, to: Option<Id>) -> Result<String> {
        let trees = [self.tree_of(from)?, self.tree_of(to)?].map(|tree| tree.to_string());
        let git = self
            .env
            .reading()
            .args(["diff-tree", "-r", "-M", "--stat", "--summary"]);
        Ok(String::from_utf8_lossy(&git.args(trees).run()?).into_owned())
    }

    /// The commit with its patch, as `git show` prints it.
    pub fn show(&self, commit: Id) -> Result<String> {
        let git = self
            .env
            .reading()
            .args(["show", "--no-ext-diff", &commit.to_string(), "--"]);
        Ok(String::from_utf8_lossy(&git.run()?).into_owned())
    }
}
