//! Answering conflicts: every check first, then the index and the files, for all the paths or none.

use std::collections::HashMap;

use super::answers::Answers;
use super::guard::Guard;
use super::kinds::Conflict;
use super::request::{Answer, Resolution, ResolveRequest};
use super::stop::ConflictStop;
use super::unasked::rerere_warning;
use super::{Shown, replayed_by_rerere};
use crate::git::{Edit, LockedRepo, Worktree};
use crate::journal::{self};
use crate::model::{Call, Code, Failure, Mode, Parameter, RepoPath, Result, VerbName, list};
use crate::sequencer::Situation;

pub fn resolve(
    repo: &LockedRepo,
    situation: &Situation,
    request: &ResolveRequest,
) -> Result<Resolution> {
    let stop = ConflictStop::new(repo, situation)?;
    let (mut conflicts, others) = choose(&stop, request)?;
    stop.load(&mut conflicts)?;
    let working = match request.answer {
        Answer::Working => stop.working(
            &conflicts,
            &conflicts
                .iter()
                .flat_map(Conflict::watched)
                .chain(&others)
                .collect::<Vec<_>>(),
        )?,
        _ => HashMap::new(),
    };
    let guard = Guard {
        situation,
        allow: &request.allow,
        earlier: journal::accepted(&repo.env, situation)?,
        adapt: request.adapt,
    };
    let mut draft = Answers {
        stop: &stop,
        request,
        working,
        edits: Vec::new(),
        deviations: Vec::new(),
        marked: Vec::new(),
        resolution: Resolution::default(),
    };
    let mut failures: Vec<Failure> = conflicts
        .iter()
        .filter_map(|conflict| draft.answer(conflict).err())
        .collect();
    let order = [Code::NoSuchChoice, Code::RegionsLeft, Code::NeedsSide];
    failures.sort_by_key(|failure| order.iter().position(|&code| code == failure.code));
    failures.into_iter().next().map_or(Ok(()), Err)?;
    draft.adapt(&others)?;

    let mut records = draft.check_markers(&guard)?;
    records.extend(guard.check(&draft.deviations).map_err(|refusal| {
        let again = request.retry.clone().map(|call| match refusal.code {
            Code::UnexplainedChange => call.with(Parameter::Adapt, true),
            code => call.allow(code),
        });
        refusal.failure(
            [Call::new(VerbName::Conflicts)]
                .into_iter()
                .chain(again)
                .map(Into::into),
        )
    })?);
    let Answers {
        edits,
        deviations,
        mut resolution,
        ..
    } = draft;
    if let Answer::Working = request.answer {
        let mut replayed = replayed_by_rerere(repo)?;
        replayed.retain(|path| resolution.resolved.contains(path));
        resolution.warnings.extend(rerere_warning(&replayed));
        journal::accept(repo, situation, records)?;
        repo.stage(&edits)?;
        repo.refresh_index();
    } else {
        stop.check_room(&edits)?;
        journal::accept(repo, situation, records)?;
        resolution.saved = stop.overwrite(repo, &conflicts, &edits)?;
        resolution.stale_submodules = stale_submodules(&repo.worktree, &edits)?;
    }
    let strays = deviations.iter().flat_map(|deviation| {
        deviation
            .edits
            .iter()
            .map(|stray| Shown::new(&deviation.path, stray))
    });
    resolution.adapted = strays.collect();
    Ok(resolution)
}

/// The conflicts that the paths name, and the paths that name none and are to be adapted.
fn choose(stop: &ConflictStop, request: &ResolveRequest) -> Result<(Vec<Conflict>, Vec<RepoPath>)> {
    let (conflicts, others) = super::kinds::select(stop.open()?, &request.paths);
    if !others.is_empty()
        && (!request.adapt || !stop.is_uncommitted() || matches!(request.answer, Answer::Picks(_)))
    {
        return Err(stop.not_conflicted(&others)?);
    }
    let is_for_one_file = match &request.answer {
        Answer::Working => false,
        Answer::Content(_) => true,
        Answer::Picks(picks) => !picks.regions.is_empty(),
    };
    if is_for_one_file && conflicts.len() + others.len() > 1 {
        let named = conflicts
            .iter()
            .map(|conflict| &conflict.path)
            .chain(&others);
        return Err(Failure::usage(format!(
            "--region, --region-text and --content answer one file, and this names {}.",
            list(named)
        )));
    }
    Ok((conflicts, others))
}

fn stale_submodules(worktree: &Worktree, edits: &[Edit]) -> Result<Vec<RepoPath>> {
    let mut links = edits.to_vec();
    links.retain(|(_, entry)| entry.is_some_and(|entry| entry.mode == Mode::Submodule));
    let now = worktree.working_entries(&links)?;
    Ok(links
        .into_iter()
        .filter(|(path, staged)| now.get(path) != staged.as_ref())
        .map(|(path, _)| path)
        .collect())
}
