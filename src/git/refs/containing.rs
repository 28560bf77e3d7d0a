//! Which refs lead to a commit.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::definition::Refs;
use crate::model::{Id, Result};
use crate::system::batches;

impl Refs {
    /// The full names of the local branches that have any of these commits. Without a commit-graph
    /// it reads all history.
    pub fn branches_containing(&self, commits: &[Id]) -> Result<BTreeSet<String>> {
        let filters = Vec::from_iter(commits.iter().map(|commit| format!("--contains={commit}")));
        let mut names = BTreeSet::new();
        for filters in batches(&filters, String::len) {
            let git = self
                .env
                .reading()
                .args(["for-each-ref", "--format=%(refname)"]);
            let output = git.args(filters).arg("refs/heads").run()?;
            names.extend(output.lines().map(|name| name.to_str_lossy().into_owned()));
        }
        Ok(names)
    }

    pub fn any_ref_contains(&self, commit: Id) -> Result<bool> {
        Ok(!self
            .env
            .reading()
            .args(["for-each-ref", "--count=1"])
            .arg(format!("--contains={commit}"))
            .run()?
            .is_empty())
    }

    /// The tips of the newest branches, local or remote, that have `shared` and part ways with
    /// `tip` after it.
    pub fn branches_forking(&self, shared: Id, tip: Id, most: usize) -> Result<Vec<Id>> {
        let filters = [
            format!("--contains={shared}"),
            format!("--no-merged={tip}"),
            format!("--count={most}"),
        ];
        let git = self.env.reading().args([
            "for-each-ref",
            "--format=%(objectname)",
            "--sort=-committerdate",
        ]);
        let output = git
            .args(filters)
            .args(["refs/heads", "refs/remotes"])
            .run()?;
        Ok(output.lines().filter_map(Id::parse).collect())
    }
}
