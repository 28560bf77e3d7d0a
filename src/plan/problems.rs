//! The refusals that planning comes upon.

use crate::git::Store;
use crate::model::{Allow, Code, Failure, Id, Result, Waiver, list};

/// Refusals, less those that are waived.
#[derive(Clone)]
pub struct Problems<'a> {
    pub(super) allow: &'a Allow,
    pub found: Vec<Failure>,
    pub waived: Vec<Waiver>,
}

impl<'a> Problems<'a> {
    pub fn new(allow: &'a Allow) -> Self {
        Self {
            allow,
            found: Vec::new(),
            waived: Vec::new(),
        }
    }

    /// Raises `code` for those of `commits` that are not waived.
    pub(super) fn raise(
        &mut self,
        store: &Store,
        code: Code,
        commits: &[Id],
        explain: impl Fn(&str) -> String,
    ) -> Result<()> {
        let (waived, refused): (Vec<Id>, Vec<Id>) = commits
            .iter()
            .partition(|&&commit| self.allow.covers(code, &[commit]));
        self.waived.extend(waived.into_iter().map(|commit| Waiver {
            code,
            commit: Some(commit),
        }));
        if !refused.is_empty() {
            let commits = store.commit_refs(&refused)?;
            self.found
                .push(Failure::new(code, explain(&list(&commits))).fact("commits", commits));
        }
        Ok(())
    }

    /// In the order that decides which one a refusal names.
    pub fn ranked(mut self) -> Vec<Failure> {
        use Code::*;
        const ORDER: [Code; 16] = [
            HeadMoved,
            InProgress,
            UnverifiedRun,
            DirtyWorktree,
            EmptyRange,
            DroppedCommits,
            DuplicateCommits,
            ForeignCommits,
            AmbiguousFixup,
            AmbiguousRevision,
            MergesInRange,
            NoMergeBase,
            Published,
            OrphanedFixup,
            RefNotMoved,
            Markers,
        ];
        self.found
            .sort_by_key(|problem| ORDER.iter().position(|&code| code == problem.code));
        self.found
    }
}
