//! The hunks of the uncommitted work or of a commit, laid out on the branch's timeline.

use super::own::{homes, own_stretch};
use super::stretch::{Stretch, require_plain, require_tip};
use crate::changes::{
    HunkPlace, ListedHunk, Listing, Rearrangement, Route, Timeline, UncommittedWork, route,
};
use crate::git::{Head, Ref, Repo};
use crate::model::{Allow, Code, CommitRef, Failure, Id, RepoPath, Result};
use crate::plan::range::BRANCHES;
use crate::rewrite::Station;
use crate::text::Moment;

pub struct Survey<'a> {
    pub(super) repo: &'a Repo,
    pub(super) stations: Vec<Station>,
    pub(super) timeline: Timeline<'a>,
    pub(super) listing: Listing,
    /// None where the hunks are those of a commit.
    pub work: Option<UncommittedWork>,
}

/// A hunk as `changes` shows it.
pub struct SurveyedHunk {
    pub path: RepoPath,
    pub hunk: ListedHunk,
    pub is_staged: bool,
    pub is_untracked: bool,
    pub target: Option<CommitRef>,
    pub why: String,
    pub candidates: Vec<CommitRef>,
}

/// HEAD, and the local and remote-tracking branches.
pub struct Branches {
    pub head: Head,
    pub tip: Id,
    pub refs: Vec<Ref>,
}

impl Branches {
    pub fn read(repo: &Repo) -> Result<Self> {
        let refs = repo.refs.begin_listing(&BRANCHES);
        let head = repo.refs.head()?;
        Ok(Self {
            tip: require_tip(&head)?,
            head,
            refs: refs()?,
        })
    }

    pub(super) fn own(&self, repo: &Repo, base: Option<&str>) -> Result<Stretch> {
        let base = base.map(|base| repo.refs.revision(base)).transpose()?;
        own_stretch(repo, &self.head, self.tip, &self.refs, base)
    }
}

impl<'a> Survey<'a> {
    /// Lays out `stations`, with the index and the working tree after them if there is `work`. The
    /// hunks are those of the commit `source`, or else those of the work.
    pub(super) fn new(
        repo: &'a Repo,
        mut stations: Vec<Station>,
        work: Option<UncommittedWork>,
        source: Option<Id>,
    ) -> Result<Self> {
        let mut trees = Vec::new();
        for station in &stations {
            trees.push(match (station, trees.last()) {
                (Station::StandIn(_), Some(&before)) => before,
                _ => repo.store.tree_of(station.commit())?,
            });
        }
        if let Some(work) = &work {
            stations.extend([Station::Index, Station::WorkingTree]);
            trees.extend([work.staged, work.working]);
        }
        let timeline = Timeline::new(&repo.store, trees)?;
        let is_listed = |station: Station| match source {
            Some(commit) => station == Station::Original(commit),
            None => matches!(station, Station::Index | Station::WorkingTree),
        };
        let listing = Listing::of(
            &timeline,
            (1..stations.len()).filter(|&moment| is_listed(stations[moment])),
        )?;
        Ok(Self {
            repo,
            stations,
            timeline,
            listing,
            work,
        })
    }

    pub(super) fn moment_of(&self, station: Station) -> Result<Moment> {
        let found = self.stations.iter().position(|&other| other == station);
        found
            .ok_or_else(|| Failure::new(Code::Internal, format!("The timeline lacks {station:?}.")))
    }

    /// The commits at those of these moments that are commits of the history.
    pub(super) fn commits_at(
        &self,
        moments: impl IntoIterator<Item = Moment>,
    ) -> Result<Vec<CommitRef>> {
        let original = |moment: Moment| match self.stations.get(moment)? {
            &Station::Original(commit) => Some(commit),
            _ => None,
        };
        self.repo
            .store
            .commit_refs(&Vec::from_iter(moments.into_iter().filter_map(original)))
    }

    pub(super) fn station_of(&self, place: HunkPlace) -> Station {
        self.stations[self.listing.file(place).moment]
    }

    pub(super) fn is_untracked(&self, place: HunkPlace) -> bool {
        let is_new =
            |work: &UncommittedWork| work.untracked.contains(&self.listing.file(place).new.path);
        self.station_of(place) == Station::WorkingTree && self.work.as_ref().is_some_and(is_new)
    }

    /// The hunks at `paths` that are taken where none is named: the staged ones, or with none
    /// staged those of the tracked files. No path means all.
    pub(super) fn scope(&self, paths: &[RepoPath]) -> Vec<HunkPlace> {
        let is_named = |place: HunkPlace| {
            paths.is_empty()
                || paths
                    .iter()
                    .any(|path| self.listing.file(place).is_within(path))
        };
        let mut scope: Vec<HunkPlace> = self
            .listing
            .places()
            .filter(|&place| is_named(place) && !self.is_untracked(place))
            .collect();
        if scope
            .iter()
            .any(|&place| self.station_of(place) == Station::Index)
        {
            scope.retain(|&place| self.station_of(place) == Station::Index);
        }
        scope
    }

    /// Finds where each hunk of `scope` belongs among the commits before its own moment.
    pub(super) fn route(
        &self,
        rearrangement: &mut Rearrangement,
        scope: &[HunkPlace],
        takes_all: bool,
        allow: &Allow,
    ) -> Result<Vec<Route>> {
        let Some(&first) = scope.first() else {
            return Ok(Vec::new());
        };
        let earlier = self.stations[1..self.listing.file(first).moment]
            .iter()
            .filter_map(|station| station.commit());
        route(
            rearrangement,
            scope,
            &homes(self.repo, &Vec::from_iter(earlier), takes_all, allow)?,
        )
    }

    fn hunks(&self, routes: &[Route]) -> Result<Vec<SurveyedHunk>> {
        let mut hunks = Vec::new();
        for place in self.listing.places() {
            let route = routes
                .binary_search_by_key(&place, |route| route.place)
                .ok()
                .map(|found| &routes[found]);
            let is_untracked = self.is_untracked(place);
            hunks.push(SurveyedHunk {
                path: self.listing.file(place).new.path.clone(),
                hunk: self.listing.hunk(place).clone(),
                is_staged: self.station_of(place) == Station::Index,
                is_untracked,
                target: self.commits_at(route.and_then(|route| route.target))?.pop(),
                why: match route {
                    Some(route) => route.why.to_string(),
                    None if is_untracked => "the file is untracked".into(),
                    None if self.work.is_some() => "it is not staged, and other changes are".into(),
                    None => "it is committed".into(),
                },
                candidates: self
                    .commits_at(route.into_iter().flat_map(|route| route.candidates.clone()))?,
            });
        }
        Ok(hunks)
    }
}

/// What `changes` reports.
pub struct Inventory {
    pub hunks: Vec<SurveyedHunk>,
    /// The untracked files that were not read.
    pub unread: Vec<RepoPath>,
    /// The branch's own commits, the oldest first.
    pub commits: Vec<CommitRef>,
}

/// The hunks of `commit`, or else the uncommitted ones with the commit that each would go to.
pub fn changes(repo: &Repo, commit: Option<Id>, base: Option<&str>) -> Result<Inventory> {
    let branches = Branches::read(repo)?;
    let own = branches.own(repo, base)?;
    let commits = repo.store.commit_refs(&own.commits)?;
    if let Some(commit) = commit {
        let alone = Stretch {
            base: repo
                .store
                .commit(require_plain(&repo.store, commit)?)?
                .parent(),
            commits: vec![commit],
        };
        let hunks = Survey::new(repo, alone.stations(), None, Some(commit))?.hunks(&[])?;
        return Ok(Inventory {
            hunks,
            unread: Vec::new(),
            commits,
        });
    }
    let work = UncommittedWork::read(repo, branches.tip, &[])?;
    let unread = work.unread.clone();
    let survey = Survey::new(repo, own.stations(), Some(work), None)?;
    let mut rearrangement = Rearrangement::new(&survey.timeline, &survey.listing);
    let routes = survey.route(
        &mut rearrangement,
        &survey.scope(&[]),
        base.is_some(),
        &Allow::default(),
    )?;
    Ok(Inventory {
        hunks: survey.hunks(&routes)?,
        unread,
        commits,
    })
}
