//! The plan that makes a script's commits, and tells the verdict that they are meant.

use std::collections::{BTreeMap, BTreeSet};

use super::commits::{LocalCommits, Script};
use crate::journal::Event;
use crate::model::{Accepted, Code, Reason, RepoPath, Result};
use crate::plan::{self, Plan, PlanRequest};
use crate::replay::KnownTrees;

impl LocalCommits<'_> {
    /// Wherever the script departs from git's own merge, the run has an answer, and a stop in case
    /// git makes that step.
    pub fn plan(&self, mut request: PlanRequest, script: &Script) -> Result<Plan> {
        let repo = self.repo;
        let (mut before, mut answers, mut accepted) =
            (repo.store.tree_of(self.onto)?, BTreeMap::new(), Vec::new());
        for &(commit, tree) in &script.trees {
            let sides = repo
                .store
                .replay_sides(commit, std::mem::replace(&mut before, tree))?;
            let (merged, is_upstream) = (repo.store.merge(sides)?, self.upstream.contains(&commit));
            let is_gits_own = merged.clean && merged.tree == tree;
            if tree == sides.branch {
                let was_empty = sides.base == sides.replaying;
                if !is_upstream && !was_empty {
                    request.drops.push(commit.to_string());
                }
                continue;
            }
            if is_upstream || merged.clean && !is_gits_own {
                request.edits.push(commit.to_string());
            } else if is_gits_own {
                continue;
            }
            let differing = repo
                .store
                .diff_trees(merged.tree, tree)?
                .into_iter()
                .map(|change| change.path);
            let mut paths: BTreeSet<RepoPath> = merged
                .conflicts
                .iter()
                .map(|conflict| conflict.path.clone())
                .collect();
            paths.extend(differing);
            // Merging the whole branch at once may pair a renamed file otherwise than its commits
            // did, and so expect other bytes under any name of a contested file. The pull holds
            // those to the script.
            if answers.is_empty() {
                paths.extend(script.contested.iter().cloned());
            }
            for path in paths {
                let entry = repo.store.file_at(tree, &path)?;
                // Markers that a note already held are no less innocent under its sibling's name.
                let reasons = [Reason::Waived(Code::Markers), Reason::Sibling];
                accepted.extend(reasons.map(|reason| Accepted {
                    commit: Some(commit),
                    path: path.clone(),
                    entry,
                    reason,
                }));
            }
            answers.insert(commit, tree);
        }
        let mut plan = plan::make(repo, &request)?;
        plan.run
            .record_all(accepted.into_iter().map(Event::Accepted));
        Ok(Plan {
            known_trees: KnownTrees(answers),
            ..plan
        })
    }
}
