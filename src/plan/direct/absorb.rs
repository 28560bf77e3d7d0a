//! Planning `absorb`: which hunks go into which commits.

use std::collections::BTreeMap;

use super::assemble::{Amendments, DirectOptions, DirectPlan, assemble};
use super::moving::{StandIn, run_with_stops};
use super::stretch::{Stretch, commit_of_branch, require_plain};
use super::survey::{Branches, Survey};
use crate::changes::{
    HunkMove, HunkPlace, Rearrangement, ResolvePath, Route, Selections, Selector, UncommittedWork,
};
use crate::git::Repo;
use crate::model::{Call, Code, CommitRef, Failure, Id, Parameter, RepoPath, Result, VerbName};
use crate::rewrite::Station;
use crate::text::Moment;
use crate::todo::Marker;

/// Revisions are as typed.
pub struct AbsorbRequest<'a> {
    pub paths: Vec<RepoPath>,
    pub base: Option<&'a str>,
    /// Each a commit, and what goes into it. None stands for all that a bare `absorb` would take.
    pub into: Vec<(&'a str, Option<&'a str>)>,
    pub from: Option<&'a str>,
    pub fixups: bool,
    pub resolve: ResolvePath<'a>,
}

#[derive(Default)]
pub struct Absorption {
    /// None if no hunk has a home.
    pub plan: Option<DirectPlan>,
    pub absorbed: Vec<PlacedHunk>,
    pub left: Vec<LeftHunk>,
    /// The commit that the hunks come from.
    pub source: Option<Id>,
    /// Whether there was any commit to choose from.
    pub has_commits: bool,
}

pub struct PlacedHunk {
    pub hunk: String,
    pub path: RepoPath,
    pub commit: CommitRef,
    pub why: String,
}

pub struct LeftHunk {
    pub hunk: String,
    pub path: RepoPath,
    pub why: String,
    pub candidates: Vec<CommitRef>,
    /// What selects it together with the hunks that have to go with it.
    pub selection: String,
    pub would_empty: bool,
}

pub fn absorb(repo: &Repo, request: &AbsorbRequest, options: &DirectOptions) -> Result<Absorption> {
    let branches = Branches::read(repo)?;
    let named = |revision: &str| {
        require_plain(&repo.store, commit_of_branch(repo, branches.tip, revision)?)
    };
    let source = request.from.map(named).transpose()?;
    let targets = request
        .into
        .iter()
        .map(|(revision, _)| named(revision))
        .collect::<Result<Vec<_>>>()?;
    if let Some(source) = source.filter(|source| targets.contains(source)) {
        return Err(Failure::usage(format!(
            "--from and --into both name {}.",
            repo.store.commit(source)?
        )));
    }
    let stretch = if targets.is_empty() {
        own_stretch(repo, &branches, request.base, source)?
    } else {
        Stretch::through(
            &repo.store,
            branches.tip,
            &[&targets[..], source.as_slice()].concat(),
        )?
    };
    let read_work = || UncommittedWork::read(repo, branches.tip, &request.named_paths());
    let survey = Survey::new(
        repo,
        stretch.stations(),
        source.is_none().then(read_work).transpose()?,
        source,
    )?;
    request
        .paths
        .iter()
        .try_for_each(|path| survey.require_tracked_change(path))?;
    let scope = survey.scope(&request.paths);

    let with_way_on =
        |failure| request.with_stops(repo, failure, &stretch, &targets, source, options);
    let mut absorption = Absorption {
        source,
        has_commits: !stretch.commits.is_empty(),
        ..Absorption::default()
    };
    let mut rearrangement = Rearrangement::new(&survey.timeline, &survey.listing);
    let mut reasons = BTreeMap::new();
    let moves = if targets.is_empty() {
        for route in survey.route(
            &mut rearrangement,
            &scope,
            request.base.is_some(),
            &options.allow,
        )? {
            match route.target {
                Some(_) => _ = reasons.insert(route.place, route.why.to_string()),
                None => absorption.left.push(survey.left(&route)?),
            }
        }
        rearrangement.moves.clone()
    } else {
        request.select(&survey, &targets, &scope)?
    };
    for moved in &moves {
        absorption
            .absorbed
            .extend(survey.commits_at([moved.to])?.pop().map(|commit| {
                PlacedHunk {
                    hunk: moved.name(&survey.listing),
                    path: survey.listing.file(moved.place).new.path.clone(),
                    commit,
                    why: reasons
                        .remove(&moved.place)
                        .unwrap_or_else(|| "--into names it".into()),
                }
            }));
    }
    if moves.is_empty() {
        return Ok(absorption);
    }
    let amendments = if request.fixups {
        as_fixups(repo, survey, &stretch, moves).map_err(with_way_on)?
    } else {
        if !targets.is_empty() {
            rearrangement = survey.rearranged(&moves).map_err(with_way_on)?;
        }
        let amendments = survey
            .amendments(VerbName::Absorb, &rearrangement, Vec::new())
            .map_err(with_way_on)?;
        Amendments {
            work: survey.work,
            ..amendments
        }
    };
    Ok(Absorption {
        plan: Some(assemble(repo, branches, amendments, options)?),
        ..absorption
    })
}

/// The branch's own commits, of which `source` has to be one.
fn own_stretch(
    repo: &Repo,
    branches: &Branches,
    base: Option<&str>,
    source: Option<Id>,
) -> Result<Stretch> {
    let own = branches.own(repo, base)?;
    let way_on = "Say where the branch begins with --base, or name a commit with --into.";
    match source {
        Some(source) if !own.commits.contains(&source) => {
            let commit = repo.store.commit(source)?;
            let message =
                format!("{commit} is not among the branch's own unpublished commits. {way_on}");
            Err(Failure::new(Code::ForeignCommits, message)
                .fact("commits", [commit.to_ref()])
                .next(Call::new(VerbName::Changes)))
        }
        _ => Ok(own),
    }
}

impl AbsorbRequest<'_> {
    /// Whatever could be meant as a path, since an untracked file there has to be read.
    fn named_paths(&self) -> Vec<RepoPath> {
        let lists = self.into.iter().filter_map(|(_, what)| *what);
        let items = lists.flat_map(|what| {
            what.split(',')
                .flat_map(|item| [item, item.trim()])
                .chain([what])
        });
        items.filter_map(|item| (self.resolve)(item).ok()).collect()
    }

    fn select(
        &self,
        survey: &Survey,
        targets: &[Id],
        scope: &[HunkPlace],
    ) -> Result<Vec<HunkMove>> {
        let mut selections = Selections::default();
        for ((_, what), &target) in self.into.iter().zip(targets) {
            let to = survey.moment_of(Station::Original(target))?;
            match what {
                Some(what) => selections.add(survey.listing.select(what, self.resolve)?, to),
                None => selections.add(scope.iter().copied().map(Selector::Rest), to),
            }
        }
        selections.moves(&survey.listing)
    }

    /// Gives a conflict with a commit the steps that do the same with stops.
    fn with_stops(
        &self,
        repo: &Repo,
        mut failure: Failure,
        stretch: &Stretch,
        targets: &[Id],
        source: Option<Id>,
        options: &DirectOptions,
    ) -> Failure {
        if failure.code != Code::WouldConflict {
            return failure;
        }
        if failure
            .facts
            .get("commit")
            .is_none_or(serde_json::Value::is_null)
            || targets.is_empty()
        {
            failure.message += " Give both the same commit, or take the earlier one first.";
            return failure.next(Call::new(VerbName::Changes));
        }
        let run = run_with_stops(repo, stretch, options.update_refs);
        let Some(source) = source else {
            failure.message += " The next steps do the same with a stop at each conflict.";
            let spelled = self.into.iter().zip(targets).map(|((_, what), target)| {
                what.map_or(target.to_string(), |what| format!("{target}={what}"))
            });
            let fixups = spelled.fold(Call::new(VerbName::Absorb), |call, into| {
                call.with(Parameter::Into, into)
            });
            let fixups = self
                .paths
                .iter()
                .fold(fixups, |call, path| call.with(Parameter::Paths, path));
            return failure
                .next(fixups.with(Parameter::Fixups, true))
                .next(run.with(Parameter::Autosquash, true));
        };
        failure.message +=
            " The next step stops at both commits, for you to make the change in each.";
        let stops = stretch
            .commits
            .iter()
            .filter(|&commit| *commit == source || targets.contains(commit));
        failure.next(stops.fold(run, |call, &commit| call.with(Parameter::Edit, commit)))
    }
}

impl Survey<'_> {
    fn left(&self, route: &Route) -> Result<LeftHunk> {
        let id = |&place| self.listing.hunk(place).id.clone();
        Ok(LeftHunk {
            hunk: id(&route.place),
            path: self.listing.file(route.place).new.path.clone(),
            why: route.why.to_string(),
            candidates: self.commits_at(route.candidates.iter().copied())?,
            selection: Vec::from_iter(route.group.iter().map(id)).join(","),
            would_empty: route.would_empty(),
        })
    }

    /// Refuses a PATH that would be passed over in silence: one with no change, or an untracked one.
    fn require_tracked_change(&self, path: &RepoPath) -> Result<()> {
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

/// Makes the same moves into new commits on top, one for each target.
fn as_fixups(
    repo: &Repo,
    survey: Survey,
    stretch: &Stretch,
    mut moves: Vec<HunkMove>,
) -> Result<Amendments> {
    let mut targets: Vec<Moment> = moves.iter().map(|moved| moved.to).collect();
    targets.sort_unstable();
    targets.dedup();
    let (author, tip) = (repo.author()?, stretch.commits.last().copied());
    let mut stand_ins: Vec<StandIn> = Vec::new();
    for target in survey.commits_at(targets.iter().copied())? {
        let parent = stand_ins.last().map(|before| before.id).or(tip);
        stand_ins.push(StandIn::on(
            &repo.store,
            parent,
            &author,
            fixup_message(repo, &target, tip)?,
        )?);
    }
    for moved in &mut moves {
        moved.to = 1 + targets.partition_point(|&target| target < moved.to);
    }
    let appended: Vec<Id> = stand_ins.iter().map(|new| new.id).collect();
    let stations = tip
        .map(Station::Original)
        .into_iter()
        .chain(appended.iter().copied().map(Station::StandIn));
    // The uncommitted work is the same, so each hunk has the same place in the new listing.
    let survey = Survey::new(repo, stations.collect(), survey.work, None)?;
    let mut amendments =
        survey.amendments(VerbName::Absorb, &survey.rearranged(&moves)?, stand_ins)?;
    amendments.edit.appended = appended;
    Ok(Amendments {
        work: survey.work,
        ..amendments
    })
}

/// It names its target by the subject, as git does, unless that could mean another commit.
fn fixup_message(repo: &Repo, target: &CommitRef, tip: Option<Id>) -> Result<String> {
    const COMPARED: usize = 500;
    let commits = std::iter::successors(
        tip.map(|tip| repo.store.commit(tip)).transpose()?,
        |commit| repo.store.commit(commit.parent()?).ok(),
    );
    let has_namesake = commits
        .take(COMPARED)
        .any(|other| other.id != target.sha && other.subject() == target.subject);
    Ok(
        if has_namesake || target.subject.is_empty() || Marker::of(&target.subject).is_some() {
            format!("fixup! {}\n", target.sha)
        } else {
            format!("fixup! {}\n", target.subject)
        },
    )
}
