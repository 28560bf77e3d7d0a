//! The attributes of paths in the working tree.

use std::collections::HashMap;

use super::definition::Worktree;
use crate::git::attributes::{Attributes, check_attributes};
use crate::model::{RepoPath, Result};

impl Worktree {
    /// The attributes that these paths have in the working tree.
    pub fn attributes(&self, paths: &[&RepoPath]) -> Result<HashMap<RepoPath, Attributes>> {
        if paths.is_empty() {
            Ok(HashMap::new())
        } else {
            check_attributes(self.env.reading(), paths)
        }
    }
}
