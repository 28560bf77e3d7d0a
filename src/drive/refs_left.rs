//! Where a rebase that git has finished left its refs.

use crate::git::Repo;
use crate::model::{Id, Result};
use crate::rewrite::{RefMove, Series};
use crate::transaction::CARRIED;

/// Where each ref was left by a run that ended at `tip`. One that somebody else moved counts as
/// untouched.
pub fn refs_left(repo: &Repo, series: &Series, tip: Id) -> Result<Vec<RefMove>> {
    let branch = RefMove {
        name: series.ref_name().into(),
        before: Some(series.old_tip),
        after: Some(tip),
    };
    let mut carried = series.carried_refs();
    let now = repo
        .refs
        .lookup_all(&carried.iter().map(|moved| &*moved.name).collect::<Vec<_>>())?;
    for (moved, now) in carried.iter_mut().zip(now) {
        // Git deletes a branch whose `update-ref` line was taken out of the todo file.
        moved.after = now.and(moved.before);
        let Some(now) = now.filter(|&now| Some(now) != moved.before) else {
            continue;
        };
        let Some(fork) = repo.store.merge_base(now, tip)? else {
            continue;
        };
        // A fixup behind its `update-ref` leaves a branch beside the new commits, and only its
        // reflog says who put it there.
        let log = if fork == now {
            Vec::new()
        } else {
            repo.refs.reflog(&moved.name, 2)?
        };
        if log.first().is_some_and(|last| last.message == CARRIED)
            && log
                .get(1)
                .is_none_or(|earlier| Some(earlier.id) == moved.before)
        {
            moved.after = Some(now);
            continue;
        }
        let is_new = !repo.store.is_ancestor(fork, series.old_tip)?
            && !series
                .onto
                .map_or(Ok(false), |onto| repo.store.is_ancestor(fork, onto))?;
        if fork == now || is_new {
            moved.after = Some(fork);
        }
    }
    Ok([vec![branch], carried].concat())
}
