//! Random histories and plans: driven honestly they end ok, and with one injury they end with a
//! finding that names it.
//!
//! `REBASE_SAFE_SEEDS=FROM..TO` tries other seeds than the few that run by default.

use fastrand::Rng;

use super::{
    driving::{drive, end_at, text},
    histories::History,
    injuries::{Injured, injure},
};
use crate::support::seeds;

/// Returns whether there was a commit to injure.
fn check(seed: u64) -> Result<bool, String> {
    let mut rng = Rng::with_seed(seed);
    let history = History::random(&mut rng);
    let repo = &history.repo;
    let run = |most_stops| {
        drive(
            repo,
            &history.arguments,
            &mut history.user(rng.clone()),
            most_stops,
        )
    };
    let (honest, stops) = run(usize::MAX)?;
    if honest["verdict"]["ok"] != true {
        let log = repo.git(&[
            "log",
            "--graph",
            "--oneline",
            "--name-status",
            "old",
            "feature",
        ]);
        return Err(format!(
            "a false alarm:\n{}{}{log}",
            repo.read("../todo"),
            repo.text(&["finish"])
        ));
    }
    let Some(injured) = injure(repo, &honest["verdict"], &history.edited, &mut rng.clone()) else {
        return Ok(false);
    };
    repo.run(&["undo"]).ok();
    assert_eq!(repo.rev("HEAD"), repo.rev("old"));
    run(stops)?;
    if injured.is_named_by(&end_at(repo, &injured.tip)) {
        return Ok(true);
    }
    let Injured {
        injury,
        victim,
        tip,
    } = injured;
    let damage = repo.git(&["diff", text(&honest["verdict"]["refs"][0]["after"]), &tip]);
    Err(format!(
        "{injury:?} in {victim} was missed:\n{}{}{damage}",
        repo.read("../todo"),
        repo.text(&["finish"])
    ))
}

#[test]
fn honest_runs_end_ok_and_every_injury_is_named() {
    let (mut injured, mut faults) = (0, String::new());
    for seed in seeds(8) {
        match check(seed) {
            Ok(was_injured) => injured += usize::from(was_injured),
            Err(fault) => faults += &format!("\n== seed {seed}: {fault}"),
        }
    }
    println!("{} histories, {injured} of them injured", seeds(8).count());
    assert!(
        faults.is_empty() && injured >= seeds(8).count() / 2,
        "{faults}"
    );
}
