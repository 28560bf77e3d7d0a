//! Missing commits that were squashed into a neighbour.
//!
//! Their lines need not be in it, since a later commit of the squash may have reworked them. So it
//! is the sum that counts.

use std::collections::BTreeSet;

use super::account::Account;
use super::pairing::{Group, Paired};
use super::signature::Balance;
use super::trials;
use crate::model::{Id, Result, Side};

/// Of the groups at the places `missing`, each that is inside a neighbour, with that neighbour's
/// place.
pub fn find(account: &Account, paired: &Paired, missing: &[usize]) -> Result<Vec<(usize, usize)>> {
    let mut missing: BTreeSet<usize> = missing.iter().copied().collect();
    let hosts: Vec<usize> = (0..paired.groups.len())
        .filter(|&place| !paired.groups[place].news.is_empty())
        .collect();
    let mut found = Vec::new();
    for (number, &host) in hosts.iter().enumerate() {
        let first = number.checked_sub(1).map_or(0, |previous| hosts[previous]);
        let end = hosts
            .get(number + 1)
            .copied()
            .unwrap_or(paired.groups.len());
        // Both begin next to the host.
        let before: Vec<usize> = missing.range(first..host).rev().copied().collect();
        let after: Vec<usize> = missing.range(host..end).copied().collect();
        let group = &paired.groups[host];
        let &[new] = &group.news[..] else { continue };
        if before.len() + after.len() == 0
            || new == group.head.id
            || group.is_base
            || account.repo.store.commit(new)?.is_merge()
        {
            continue;
        }
        for place in (SquashSearch {
            account,
            paired,
            group,
            new,
        })
        .inside(&before, &after)?
        {
            missing.remove(&place);
            found.push((place, host));
        }
    }
    found.sort_unstable();
    Ok(found)
}

struct SquashSearch<'a> {
    account: &'a Account<'a>,
    paired: &'a Paired,
    group: &'a Group,
    new: Id,
}

impl SquashSearch<'_> {
    fn id(&self, place: usize) -> Id {
        self.paired.groups[place].head.id
    }

    fn inside(&self, before: &[usize], after: &[usize]) -> Result<Vec<usize>> {
        let (repo, signatures) = (self.account.repo, &self.paired.signatures);
        let all = [before, after].concat();
        let alone = signatures.remainder(repo, self.new, &self.group.members())?;
        let is_reworded =
            repo.store.commit(self.new)?.message != repo.store.commit(self.group.head.id)?.message;
        // A commit that is unchanged, beside one that is gone, is no squash. Nor is it if that one
        // was empty.
        if alone.size() == 0 && !is_reworded && all.len() < 2 {
            return Ok(Vec::new());
        }
        if self.is_their_sum(&all, is_reworded)? {
            return Ok(all);
        }
        // How far it reaches on one side depends on the other, so that is tried with none and with
        // all of it.
        let mut best = (alone.size(), Vec::new());
        for assumed in [&[][..], before] {
            let later = &after[..self.reach(&self.without(&alone, assumed)?, after)?];
            let earlier = &before[..self.reach(&self.without(&alone, later)?, before)?];
            let chosen = [earlier, later].concat();
            let size = self.without(&alone, &chosen)?.size();
            if size < best.0 {
                best = (size, chosen);
            }
        }
        // One in the middle may still be missing.
        let (mut remainder, mut inside) = (self.without(&alone, &best.1)?, Vec::new());
        for place in best.1 {
            let own = signatures.balance(repo, self.id(place))?;
            if remainder.size_with(&own) < remainder.size() {
                remainder.add(&own);
            } else {
                inside.push(place);
            }
        }
        Ok(inside)
    }

    /// Whether the new commit is git's merge of the host and all of these as one change.
    fn is_their_sum(&self, places: &[usize], is_reworded: bool) -> Result<bool> {
        let intruders = places.iter().map(|&place| self.id(place)).collect();
        let squash = Group {
            intruders,
            ..self.group.clone()
        };
        let Some(sum) = trials::sum(self.account, self.paired, &squash)? else {
            return Ok(false);
        };
        // A commit that was skipped at its conflict leaves the same files as a squash whose answer
        // discards it.
        let mut losses = sum
            .judgement
            .settlements
            .iter()
            .flat_map(|settlement| &settlement.discarded);
        Ok(is_reworded && self.paired.news.len() == 1
            || !losses.any(|loss| loss.side == Side::Replaying))
    }

    fn without(&self, remainder: &Balance, places: &[usize]) -> Result<Balance> {
        let mut remainder = remainder.clone();
        for &place in places {
            remainder.subtract(
                &*self
                    .paired
                    .signatures
                    .balance(self.account.repo, self.id(place))?,
            );
        }
        Ok(remainder)
    }

    /// How many of these, from the first, leave the least of `remainder` unexplained.
    fn reach(&self, remainder: &Balance, places: &[usize]) -> Result<usize> {
        let (mut remainder, mut best) = (remainder.clone(), (remainder.size(), 0));
        for (count, &place) in (1..).zip(places) {
            remainder.subtract(
                &*self
                    .paired
                    .signatures
                    .balance(self.account.repo, self.id(place))?,
            );
            best = if remainder.size() < best.0 {
                (remainder.size(), count)
            } else {
                best
            };
        }
        Ok(best.1)
    }
}
