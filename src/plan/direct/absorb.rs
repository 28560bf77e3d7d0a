//! Planning `absorb`: which hunks go into which commits.

use std::collections::BTreeMap;

use super::assemble::{Amendments, DirectOptions, assemble};
use super::checked::DirectPlan;
use super::fixups::as_fixups;
use super::left::LeftHunk;
use super::moving::run_with_stops;
use super::stretch::{Stretch, commit_of_branch, require_plain};
use super::survey::{Branches, Survey};
use crate::changes::{
    HunkMove, HunkPlace, Rearrangement, ResolvePath, Selections, Selector, UncommittedWork,
};
use crate::git::Repo;
use crate::model::{Call, Code, CommitRef, Failure, Id, Parameter, RepoPath, Result, VerbName};
use crate::rewrite::Station;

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
        own_stretch_with(repo, &branches, request.base, source)?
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
        absorption
            .left
            .extend(survey.half_renamed(&request.paths, &scope));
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
fn own_stretch_with(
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
        if failure.code != Code::WouldConflict || !failure.next.is_empty() {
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
