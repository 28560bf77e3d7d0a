//! The merges that need no judgement: no file was touched by both sides.
//!
//! Renames matter only where both sides touched an entry, or where one side removed a folder that
//! the other changed. Both cases are left to git, so what is merged here is what git would give.

use super::definition::Store;
use super::merged::Sides;
use super::tree::{check_depth, differing};
use crate::model::{Entry, Id, RepoPath, Result};

impl Store {
    pub(in crate::git) fn trivial_merge(&self, sides: Sides) -> Result<Option<Id>> {
        if sides.base == sides.branch {
            return Ok(Some(sides.replaying));
        }
        if sides.base == sides.replaying {
            return Ok(Some(sides.branch));
        }
        let mut edits = Vec::new();
        if !self.collect_edits(&RepoPath::default(), sides, &mut edits)? {
            return Ok(None);
        }
        self.edit_tree(sides.branch, &edits).map(Some)
    }

    /// Gathers the incoming side's entries, and says whether the branch had left all of them alone.
    fn collect_edits(
        &self,
        folder: &RepoPath,
        sides: Sides,
        edits: &mut Vec<(RepoPath, Option<Entry>)>,
    ) -> Result<bool> {
        check_depth(folder.components().count())?;
        let (base, branch, replaying) = (
            self.tree(sides.base)?,
            self.tree(sides.branch)?,
            self.tree(sides.replaying)?,
        );
        for (name, old, new) in differing(&base, &replaying) {
            let current = branch.get(name);
            let folders = [old, current, new].map(|entry| entry.and_then(Entry::as_tree));
            if current == old && (new.is_some() || replaying.get(name).is_none()) {
                // A folder goes by being replaced with an empty one.
                let emptied = old
                    .and_then(Entry::as_tree)
                    .map(|_| Entry::tree(self.empty_tree()));
                edits.push((folder.join(name), new.or(emptied)));
            } else if let [Some(base), Some(branch), Some(replaying)] = folders {
                if !self.collect_edits(
                    &folder.join(name),
                    Sides {
                        base,
                        branch,
                        replaying,
                    },
                    edits,
                )? {
                    return Ok(false);
                }
            } else {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
