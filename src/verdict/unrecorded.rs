//! A rewrite that another tool made, as a run that the verdict can judge.

use crate::git::Repo;
use crate::journal::{Run, RunKind, RunOptions};
use crate::model::{Id, Result};
use crate::rewrite::Series;

/// A run with no steps, of the commits that `old` has beyond `upstream`. They have landed on
/// `onto`.
pub fn unrecorded_run(
    repo: &Repo,
    branch: Option<String>,
    old: Id,
    upstream: Option<Id>,
    onto: Option<Id>,
) -> Result<Run> {
    let (originals, old_base) = match upstream {
        Some(upstream) => repo.store.fork(old, upstream)?,
        None => (repo.store.range(old, &[])?, None),
    };
    let series = Series {
        old_base,
        onto,
        originals,
        ..Series::at(branch, old)
    };
    Ok(Run::new(
        &repo.env,
        RunKind::Rebase,
        series,
        RunOptions::default(),
    ))
}
