//! The hunks that a bare `absorb` leaves, and what to say of each.

use std::collections::BTreeSet;

use super::survey::Survey;
use crate::changes::{HunkPlace, Route};
use crate::model::{Call, Code, CommitRef, Failure, RepoPath, Result, VerbName, list};
use crate::rewrite::Station;

pub struct LeftHunk {
    pub hunk: String,
    pub path: RepoPath,
    pub why: String,
    pub candidates: Vec<CommitRef>,
    /// What selects it together with the hunks that have to go with it.
    pub selection: String,
    /// The files of those hunks, in words.
    pub files: String,
    pub would_empty: bool,
}

impl Survey<'_> {
    pub(super) fn left(&self, route: &Route) -> Result<LeftHunk> {
        let id = |&place| self.listing.hunk(place).id.clone();
        let file = |&place| {
            let path = &self.listing.file(place).new.path;
            match self.station_of(place) {
                _ if self.is_untracked(place) => format!("{path} (untracked)"),
                station if station != self.station_of(route.place) => format!("{path} (unstaged)"),
                _ => path.to_string(),
            }
        };
        let files = list(BTreeSet::from_iter(route.group.iter().map(file)));
        Ok(LeftHunk {
            hunk: id(&route.place),
            path: self.listing.file(route.place).new.path.clone(),
            why: match route.group.len() {
                1 => route.why.to_string(),
                _ => format!("{}; they are in {files}", route.why),
            },
            candidates: self.commits_at(route.candidates.iter().copied())?,
            selection: Vec::from_iter(route.group.iter().map(id)).join(","),
            files,
            would_empty: route.would_empty(),
        })
    }

    /// The tracked files at `paths` that are gone, and live on under a name that is untracked.
    /// Taking the deletion alone would be half of a rename. `scope` is what is being absorbed.
    pub(super) fn half_renamed(&self, paths: &[RepoPath], scope: &[HunkPlace]) -> Vec<LeftHunk> {
        if scope
            .iter()
            .any(|&place| self.station_of(place) != Station::WorkingTree)
        {
            return Vec::new();
        }
        let left = |place: HunkPlace| {
            let (file, id) = (self.listing.file(place), &self.listing.hunk(place).id);
            let is_named = paths.is_empty() || paths.iter().any(|path| file.is_within(path));
            (is_named && place.hunk == 0 && self.is_untracked(place) && file.old.entry.is_some())
                .then(|| LeftHunk {
                    hunk: id.clone(),
                    path: file.old.path.clone(),
                    why: format!(
                        "it seems renamed to {}, which is untracked; stage what you mean",
                        file.new.path
                    ),
                    candidates: Vec::new(),
                    selection: id.clone(),
                    files: file.old.path.to_string(),
                    would_empty: false,
                })
        };
        self.listing.places().filter_map(left).collect()
    }

    /// Refuses a PATH that would be passed over in silence: one with no change, or an untracked
    /// one.
    pub(super) fn require_tracked_change(&self, path: &RepoPath) -> Result<()> {
        if !self.scope(std::slice::from_ref(path)).is_empty() {
            return Ok(());
        }
        let mut untracked = self
            .work
            .iter()
            .flat_map(|work| work.untracked.iter().chain(&work.unread));
        if untracked.any(|file| file.is_within(path)) {
            let message = format!(
                "{path} is untracked, so no commit has a claim to it. Name one: --into REV={path}"
            );
            return Err(Failure::new(Code::UnknownPath, message)
                .fact("path", path)
                .next(Call::new(VerbName::Changes)));
        }
        self.listing.select_path(path.clone()).map(drop)
    }
}
