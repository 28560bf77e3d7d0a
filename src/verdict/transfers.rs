//! Whether a tree differs from its old version by exactly the hunks that were moved past it.
//!
//! This counts lines in the trees themselves, and shares no step with the code that moved them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::changes::Content;
use crate::git::Store;
use crate::model::{Change, Entry, Id, RepoPath, Result};
use crate::rewrite::{Transfer, line_digest};
use crate::text::Moment;

pub struct Ledger<'a> {
    store: &'a Store,
    transfers: &'a [Transfer],
    /// The lines of the files of the last tree, since the next one mostly has the same.
    recent: HashMap<Entry, Rc<[u64]>>,
}

impl<'a> Ledger<'a> {
    pub fn new(store: &'a Store, transfers: &'a [Transfer]) -> Self {
        Self {
            store,
            transfers,
            recent: HashMap::new(),
        }
    }

    /// The paths at which the trees of this moment differ in a way that no transfer explains.
    pub fn unexplained(&mut self, moment: Moment, old: Id, new: Id) -> Result<Vec<RepoPath>> {
        let passes = |transfer: &&Transfer| {
            (transfer.from.min(transfer.to)..transfer.from.max(transfer.to)).contains(&moment)
        };
        let passing: Vec<&Transfer> = self.transfers.iter().filter(passes).collect();
        // How many more times the new tree should hold each line than the old one.
        let mut owed: HashMap<u64, i64> = HashMap::new();
        let (mut named, mut reshaped) = (HashSet::new(), HashSet::new());
        for transfer in &passing {
            let sign = if transfer.to < transfer.from { 1 } else { -1 };
            count(&mut owed, &transfer.added, sign);
            count(&mut owed, &transfer.removed, -sign);
            named.extend(&transfer.all_paths);
            if transfer.reshapes {
                reshaped.extend(&transfer.all_paths);
            }
        }
        let moving: HashSet<u64> = owed.keys().copied().collect();
        let earlier = std::mem::take(&mut self.recent);
        let (changes, mut unexplained) = (self.store.diff_trees(old, new)?, Vec::new());
        for Change { path, old, new } in &changes {
            let (before, after) = (self.lines(*old, &earlier)?, self.lines(*new, &earlier)?);
            // Only lines that move are counted. The others have to be the same, in the same order.
            let stays = |line: &&u64| !moving.contains(line);
            let is_in_order = before.iter().filter(stays).eq(after.iter().filter(stays));
            for (lines, sign) in [(&before, 1), (&after, -1)] {
                count(
                    &mut owed,
                    lines.iter().filter(|line| !is_in_order || !stays(line)),
                    sign,
                );
            }
            let keeps_shape = old.map(|entry| entry.mode) == new.map(|entry| entry.mode);
            if !(reshaped.contains(path) || named.contains(path) && keeps_shape && is_in_order) {
                unexplained.push(path.clone());
            }
        }
        if unexplained.is_empty() && owed.values().any(|&times| times != 0) {
            unexplained.extend(passing.iter().map(|transfer| transfer.path.clone()));
            unexplained.dedup();
        }
        Ok(unexplained)
    }

    fn lines(
        &mut self,
        entry: Option<Entry>,
        earlier: &HashMap<Entry, Rc<[u64]>>,
    ) -> Result<Rc<[u64]>> {
        let Some(entry) = entry else {
            return Ok(Rc::default());
        };
        let lines = match earlier.get(&entry) {
            Some(known) => known.clone(),
            None => Content::read(self.store, Some(entry))?
                .lines()
                .into_iter()
                .map(line_digest)
                .collect(),
        };
        self.recent.insert(entry, lines.clone());
        Ok(lines)
    }
}

fn count<'a>(tally: &mut HashMap<u64, i64>, lines: impl IntoIterator<Item = &'a u64>, sign: i64) {
    for &line in lines {
        *tally.entry(line).or_default() += sign;
    }
}
