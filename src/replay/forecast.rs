//! The dry run of a replay: what each step will meet.

use super::engine::{Replay, ReplayedStep};
use super::halt::Halt;
use super::resolver::{AutoAnswers, KeepMarkers, Resolver};
use crate::git::Repo;
use crate::model::{Id, Result};
use crate::rewrite::Progress;
use crate::todo::Step;

pub fn forecast(repo: &Repo, onto: Option<Id>, steps: &[Step]) -> Result<Vec<ReplayedStep>> {
    forecast_with(repo, onto, steps, AutoAnswers::default())
}

/// The forecast of a run that answers some conflicts by itself.
pub fn forecast_with(
    repo: &Repo,
    onto: Option<Id>,
    steps: &[Step],
    mut answers: AutoAnswers,
) -> Result<Vec<ReplayedStep>> {
    dry_run(repo, onto, steps, vec![&mut answers, &mut KeepMarkers])
}

/// Replays every step that makes a commit, and passes over those at which a run would halt.
pub fn dry_run<'a>(
    repo: &'a Repo,
    onto: Option<Id>,
    steps: &[Step],
    resolvers: Vec<&'a mut dyn Resolver>,
) -> Result<Vec<ReplayedStep>> {
    repo.store
        .expect_replay(steps.iter().filter_map(Step::replays), onto)?;
    let mut progress = Progress {
        head: onto,
        steps: steps.to_vec(),
        ..Progress::default()
    };
    let mut replay = Replay::new(repo, resolvers, None);
    while !matches!(replay.run(&mut progress)?, Halt::End) {
        progress.at += 1;
    }
    Ok(replay.replayed)
}
