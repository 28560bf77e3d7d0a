//! Moving the branches that a rewrite carries along, once its own branch has moved.

use std::collections::HashSet;

use crate::git::{LockedRepo, RefUpdate};
use crate::model::Result;
use crate::rewrite::RefMove;

/// Git's reflog message for such a branch.
pub const CARRIED: &str = "rewritten during rebase";

/// Moves each ref that has an `after` and is still at its `before`. Returns the names of those that
/// somebody else has moved.
pub fn move_carried_branches(repo: &LockedRepo, carried: &[RefMove]) -> Result<HashSet<String>> {
    let moves = carried
        .iter()
        .filter(|moved| moved.after.is_some() && moved.after != moved.before);
    let mut updates: Vec<RefUpdate> = moves.map(RefMove::update).collect();
    repo.claim(updates.iter().map(|update| &*update.name))?;
    let mut moved_by_others = HashSet::new();
    if repo.update_refs(&updates, CARRIED).is_ok() {
        return Ok(moved_by_others);
    }
    let names: Vec<&str> = updates.iter().map(|update| &*update.name).collect();
    let mut tips = repo.refs.lookup_all(&names)?.into_iter();
    updates.retain(|update| {
        let now = tips.next().flatten();
        if now != update.from && now != update.to {
            moved_by_others.insert(update.name.clone());
        }
        now == update.from
    });
    repo.update_refs(&updates, CARRIED)?;
    Ok(moved_by_others)
}
