//! Answering conflicts: every check first, then the index and the files, for all the paths or none.

use std::collections::HashSet;

use super::answers::Answers;
use super::guard::Guard;
use super::kinds::{Conflict, Layout};
use super::request::{Answer, PathsAnswer, Resolution, ResolveRequest};
use super::stop::ConflictStop;
use super::unasked::rerere_warning;
use super::{Shown, replayed_by_rerere};
use crate::git::{Edit, LockedRepo, Worktree};
use crate::journal;
use crate::model::{
    Accepted, Call, Code, Entry, Failure, Mode, Parameter, RepoPath, Result, VerbName, list,
};
use crate::sequencer::Situation;

/// One answer of a request, with the conflicts that it is for and the other paths that it adapts.
struct Part<'a> {
    given: &'a PathsAnswer<'a>,
    conflicts: Vec<Conflict>,
    others: Vec<RepoPath>,
}

pub fn resolve(
    repo: &LockedRepo,
    situation: &Situation,
    request: &ResolveRequest,
) -> Result<Resolution> {
    let stop = ConflictStop::new(repo, situation)?;
    let parts = choose(&stop, request)?;
    let conflicts = Vec::from_iter(parts.iter().flat_map(|part| part.conflicts.iter().cloned()));
    let (generated, given): (Vec<_>, Vec<_>) = parts
        .iter()
        .partition(|part| matches!(part.given.answer, Answer::Generated(_)));
    let mut draft = Answers::new(&stop);
    answer_all(&mut draft, &given)?;
    let mut records = check(&draft, request)?;
    let mut written = Vec::from_iter(draft.written.clone());
    for conflict in generated.iter().flat_map(|part| &part.conflicts) {
        written.push((conflict.path.clone(), Some(conflict.start_of_generating()?)));
    }
    stop.check_room(&written)?;
    if generated.is_empty() {
        journal::accept(repo, situation, records)?;
        // The files first: until the index changes this is still a conflict, to be answered again.
        draft.resolution.saved = stop.write_files(repo, &conflicts, &written)?;
    } else {
        // The command reads the other answers, so they are written first, and taken back if it
        // fails.
        let paths = Vec::from_iter(written.iter().map(|(path, _)| path));
        let before = stop.working(&conflicts, &paths)?;
        let saved = stop.write_files(repo, &conflicts, &written)?;
        let checked = answer_all(&mut draft, &generated).and_then(|()| check(&draft, request));
        records = checked.or_else(|failure| {
            repo.check_out(&Vec::from_iter(
                paths
                    .iter()
                    .map(|&path| (path.clone(), before.get(path).copied())),
            ))?;
            Err(failure)
        })?;
        journal::accept(repo, situation, records)?;
        draft.resolution.saved = saved;
    }

    let Answers {
        edits,
        deviations,
        mut resolution,
        ..
    } = draft;
    if given
        .iter()
        .any(|part| matches!(part.given.answer, Answer::Working))
    {
        let mut replayed = replayed_by_rerere(repo)?;
        replayed.retain(|path| {
            edits.contains_key(path) && written.iter().all(|(other, _)| other != path)
        });
        resolution.warnings.extend(rerere_warning(&replayed));
    }
    repo.stage(&Vec::from_iter(edits))?;
    repo.refresh_index();
    resolution.stale_submodules = stale_submodules(&repo.worktree, &written)?;
    let strays = deviations.iter().flat_map(|deviation| {
        deviation
            .edits
            .iter()
            .map(|stray| Shown::new(&deviation.path, stray))
    });
    resolution.adapted.extend(strays);
    Ok(resolution)
}

/// Adds these parts to the draft, and runs their commands. It writes nothing itself.
fn answer_all(draft: &mut Answers, parts: &[&Part]) -> Result<()> {
    let mut failures = Vec::new();
    let takes_moved = |part: &&Part| part.given.answer.takes_moved();
    // A change is moved into its new file as the other answers leave that.
    let (moving, others): (Vec<&Part>, Vec<&Part>) = parts.iter().copied().partition(takes_moved);
    for part in others.into_iter().chain(moving) {
        if let Answer::Generated(run) = &part.given.answer {
            run()?;
        }
        if matches!(part.given.answer, Answer::Working | Answer::Generated(_)) {
            let paths = Vec::from_iter(
                part.conflicts
                    .iter()
                    .flat_map(Conflict::watched)
                    .chain(&part.others),
            );
            draft
                .working
                .extend(draft.stop.working(&part.conflicts, &paths)?);
        }
        if takes_moved(&part) {
            draft
                .moves
                .extend(draft.stop.likely_moves(&part.conflicts)?);
        }
        failures.extend(
            part.conflicts
                .iter()
                .filter_map(|conflict| draft.answer(conflict, part.given).err()),
        );
        draft.adapt(&part.others, &part.given.answer)?;
    }
    let order = [Code::NoSuchChoice, Code::RegionsLeft, Code::NeedsSide];
    failures.sort_by_key(|failure| order.iter().position(|&code| code == failure.code));
    failures.into_iter().next().map_or(Ok(()), Err)
}

/// Asks the guards about the draft, and returns the records that let it pass.
fn check(draft: &Answers, request: &ResolveRequest) -> Result<Vec<Accepted>> {
    let situation = draft.stop.situation;
    let guard = Guard {
        adapt: request.adapt,
        ..Guard::at(&draft.stop.repo.env, situation, &request.allow)?
    };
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
    records.extend(
        draft
            .declared
            .iter()
            .map(|record| record.clone().at(situation.incoming)),
    );
    Ok(records)
}

impl Conflict {
    /// The version that a command is to work from.
    fn start_of_generating(&self) -> Result<Entry> {
        let own = self
            .entries
            .branch
            .filter(|entry| entry.mode.is_file() && self.layout == Layout::Single);
        own.ok_or_else(|| {
            self.no_such_choice(
                "is no file on the branch side, so --run has nothing to work from",
                0,
            )
        })
    }
}

/// The conflicts that each answer names, and the paths that name none and are to be adapted.
fn choose<'a>(stop: &ConflictStop, request: &'a ResolveRequest) -> Result<Vec<Part<'a>>> {
    let (open, mut parts) = (stop.open()?, Vec::new());
    for given in &request.answers {
        let (conflicts, others) = super::kinds::select(open.clone(), &given.paths);
        let may_adapt = request.adapt
            && stop.is_uncommitted()
            && matches!(given.answer, Answer::Working | Answer::Content(_));
        if !others.is_empty() && !may_adapt {
            return Err(stop.not_conflicted(&others)?);
        }
        let is_for_one_file = match &given.answer {
            Answer::Working | Answer::Generated(_) => false,
            Answer::Content(_) => true,
            Answer::Picks(picks) => !picks.regions.is_empty(),
        };
        if is_for_one_file && conflicts.len() + others.len() > 1 {
            let named = conflicts
                .iter()
                .map(|conflict| &conflict.path)
                .chain(&others);
            return Err(Failure::usage(format!(
                "--region, --region-text, --content and a list of choices answer one file, and \
                 this names {}.",
                list(named)
            )));
        }
        parts.push(Part {
            given,
            conflicts,
            others,
        });
    }
    // A folder stands only for those of its conflicts that have no answer of their own.
    let is_named = |part: &Part, conflict: &Conflict| {
        conflict
            .names()
            .iter()
            .any(|name| part.given.paths.contains(name))
    };
    let named: HashSet<RepoPath> = parts
        .iter()
        .flat_map(|part| {
            part.conflicts
                .iter()
                .filter(|conflict| is_named(part, conflict))
        })
        .map(|conflict| conflict.path.clone())
        .collect();
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    for part in &parts {
        let own = part
            .conflicts
            .iter()
            .filter(|conflict| is_named(part, conflict) || !named.contains(&conflict.path));
        all.push(Vec::from_iter(own.cloned()));
    }
    if let Some(twice) = all
        .iter()
        .flatten()
        .find(|conflict| !seen.insert(&conflict.path))
    {
        return Err(Failure::usage(format!(
            "{} is given two answers.",
            twice.path
        )));
    }
    // All their blocks cost one process.
    let mut loaded = all.concat();
    stop.load(&mut loaded)?;
    for (part, own) in parts.iter_mut().zip(&all) {
        part.conflicts = loaded.drain(..own.len()).collect();
    }
    Ok(parts)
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
