//! Showing the answers that the open conflicts have had before.

use std::collections::HashMap;

use super::explain::{LARGEST_SHOWN, whole_change};
use super::kinds::{Conflict, Layout};
use super::recall::KnownAnswer;
use super::report::{KnownSource, KnownView};
use super::stop::ConflictStop;
use super::strays::readable;
use crate::model::{Entry, RepoPath, Result};
use crate::text::{self, Detail};

impl ConflictStop<'_> {
    /// By the path of each conflict that has one. `by_rerere` are the files that rerere has
    /// answered.
    pub(super) fn known_views(
        &self,
        conflicts: &[Conflict],
        by_rerere: &[RepoPath],
        detail: Detail,
    ) -> Result<HashMap<RepoPath, KnownView>> {
        let mut views = HashMap::new();
        let working = self.working(conflicts, &Vec::from_iter(by_rerere))?;
        for conflict in conflicts
            .iter()
            .filter(|conflict| by_rerere.contains(&conflict.path))
        {
            let answer = working.get(&conflict.path).copied();
            views.insert(
                conflict.path.clone(),
                self.known_view(conflict, KnownSource::Rerere, answer, detail)?,
            );
        }
        let is_shown = |known: &KnownAnswer| {
            conflicts
                .iter()
                .any(|conflict| conflict.path == known.conflict.path)
        };
        for KnownAnswer { conflict, answer } in self.known_answers()?.into_iter().filter(is_shown) {
            let kept = answer
                .edits
                .iter()
                .find_map(|(path, entry)| Some((path, (*entry)?)));
            let mut view = self.known_view(
                &conflict,
                KnownSource::Remembered,
                kept.map(|(_, entry)| entry),
                detail,
            )?;
            if let Some((path, _)) = kept.filter(|_| conflict.layout != Layout::Single) {
                view.summary += &format!(", as {path}");
            }
            view.adapts = answer.besides.into_iter().map(|edit| edit.path).collect();
            views.insert(conflict.path, view);
        }
        Ok(views)
    }

    fn known_view(
        &self,
        conflict: &Conflict,
        source: KnownSource,
        answer: Option<Entry>,
        detail: Detail,
    ) -> Result<KnownView> {
        let (repo, own) = (self.repo, conflict.entries.branch);
        let text_of = |entry: Option<Entry>| match entry.filter(|entry| entry.mode.is_file()) {
            Some(entry) if repo.store.size(entry.id)? <= LARGEST_SHOWN => readable(
                &repo.store,
                Some(repo.worktree.as_shown(&conflict.path, entry)?),
            ),
            _ => Ok(None),
        };
        let (summary, diff) = match text_of(own)?.zip(text_of(answer)?) {
            Some((old, new)) if old != new => (
                text::summary(&old, &new),
                text::file_diff(&old, &new, detail),
            ),
            _ => (whole_change(&repo.store, own, answer)?, String::new()),
        };
        Ok(KnownView {
            source,
            summary,
            diff,
            adapts: Vec::new(),
        })
    }
}
