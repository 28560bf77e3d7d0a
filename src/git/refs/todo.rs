//! Between the lines of a todo and the commits that they name.

use std::collections::HashMap;

use super::definition::Refs;
use crate::git::store::Store;
use crate::model::{Id, Result};
use crate::todo::{self, Step};

impl Refs {
    /// The steps with their commits looked up, each with its line number.
    pub fn resolve_todo(&self, lines: Vec<todo::Line>) -> Result<Vec<(usize, Step)>> {
        let is_known = |name: &str| {
            Id::parse(name)
                .is_some_and(|id| self.store.has_object(id) && self.store.commit(id).is_ok())
        };
        let names: Vec<&str> = lines
            .iter()
            .filter_map(|line| line.step.named())
            .map(String::as_str)
            .filter(|name| !is_known(name))
            .collect();
        let found: HashMap<String, Option<Id>> = names
            .iter()
            .map(|&name| name.into())
            .zip(self.lookup_all(&names)?)
            .collect();
        let resolve = |todo::Line { number, step }: todo::Line| {
            let id_of = |name: String| {
                let id = found
                    .get(&name)
                    .copied()
                    .unwrap_or_else(|| Id::parse(&name));
                id.ok_or_else(|| {
                    todo::invalid_line(
                        number,
                        format!("{name:?} names no commit, or more than one"),
                    )
                })
            };
            Ok((number, step.resolve(id_of)?))
        };
        lines.into_iter().map(resolve).collect()
    }

    /// The `earlier` commits, given with their subjects, that a `fixup!` could mean.
    pub fn fixup_targets(
        &self,
        marker: &todo::Marker,
        earlier: &[(Id, String)],
    ) -> Result<Vec<Id>> {
        marker.targets(earlier, |revision| self.lookup(revision))
    }
}

impl Store {
    pub fn todo_line(&self, step: &Step) -> Result<String> {
        Ok(step.line(
            &step
                .commit()
                .map(|id| self.commit(id))
                .transpose()?
                .map(|commit| commit.subject())
                .unwrap_or_default(),
        ))
    }

    /// Each commit's shortest name that is not ambiguous, as `core.abbrev` has it.
    pub fn abbreviations(
        &self,
        commits: impl IntoIterator<Item = Id>,
    ) -> Result<HashMap<Id, String>> {
        let input: String = commits
            .into_iter()
            .map(|commit| format!("{commit}\n"))
            .collect();
        let walk = [
            "rev-list",
            "--no-walk=unsorted",
            "--no-commit-header",
            "--format=%H %h",
            "--stdin",
        ];
        let output = self.env.reading().args(walk).input(input).run()?;
        let pair = |line: &str| {
            line.split_once(' ')
                .and_then(|(id, short)| Some((Id::parse(id)?, short.to_owned())))
        };
        Ok(String::from_utf8_lossy(&output)
            .lines()
            .filter_map(pair)
            .collect())
    }
}
