//! Which new commits each original became: by the journal where it knows, else by author, date,
//! message and content.

#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::rc::Rc;

use super::intent::{Intent, Original};
use super::signature::{Signature, Signatures, share};
use super::subject::SeriesAudit;
use crate::git::Repo;
use crate::model::{Commit, Id, Ident, RepoPath, Result};
use crate::todo::Action;

/// How many of the base's missing commits are searched for one that was rewritten.
const DEEPEST_BASE: usize = 200;

/// The share of a commit's lines that must be in another for the two to count as related.
pub const RELATED: f64 = 0.5;

/// Originals that became one commit, or the pieces of one.
#[derive(Clone, Debug)]
pub struct Group {
    /// The first is the one whose author and message count.
    pub head: Original,
    /// Folded into it as asked.
    pub folds: Vec<Original>,
    /// Found inside it, unasked.
    pub intruders: Vec<Id>,
    /// Oldest first; none if it is gone.
    pub news: Vec<Id>,
    /// The head is a commit of the base.
    pub is_base: bool,
}

impl Group {
    /// Every original that is in it.
    pub fn members(&self) -> Vec<Id> {
        let planned = [&self.head]
            .into_iter()
            .chain(&self.folds)
            .map(|member| member.id);
        planned.chain(self.intruders.iter().copied()).collect()
    }
}

pub struct Paired {
    /// In the plan's order, behind any commits of the base.
    pub groups: Vec<Group>,
    /// Every new commit, parents first.
    pub news: Vec<Id>,
    /// Those that no original became.
    pub added: Vec<Id>,
    pub signatures: Signatures,
}

/// How many new commits are compared with an original for having one thing in common with it.
const MOST_ALIKE: usize = 16;

/// Something that an old and a new commit can have in common.
#[derive(PartialEq, Eq, Hash)]
enum Trait {
    Author(Ident),
    Subject(String),
    Line(u64),
}

/// What a commit changes. The matching needs nothing else from a repository.
trait CommitChanges {
    fn lines(&self, commit: Id, cache: &Signatures) -> Result<Signature>;
    fn paths(&self, commit: Id) -> Result<HashSet<RepoPath>>;
}

impl CommitChanges for Repo {
    fn lines(&self, commit: Id, cache: &Signatures) -> Result<Signature> {
        cache.of(self, commit)
    }

    fn paths(&self, commit: Id) -> Result<HashSet<RepoPath>> {
        let changes = self.store.changes_of(commit)?;
        Ok(changes.into_iter().map(|change| change.path).collect())
    }
}

struct Matcher<'a> {
    changes: &'a dyn CommitChanges,
    olds: Vec<(Original, Rc<Commit>)>,
    news: Vec<Rc<Commit>>,
    /// For each new commit, the place of its original.
    owner: Vec<Option<usize>>,
    is_paired: Vec<bool>,
    signatures: Signatures,
}

pub fn pair(repo: &Repo, audit: &SeriesAudit, intent: &Intent) -> Result<Paired> {
    let news = repo.store.new_commits(audit.new_tip, audit.series.onto)?;
    let descends = |base: Id| {
        news.is_empty() && base == audit.new_tip
            || news.iter().any(|new| new.parents.contains(&base))
    };
    let mut lost_base = match audit.base_tip.filter(|&base| !descends(base)) {
        Some(base) => repo.store.range(base, &[audit.new_tip])?,
        None => Vec::new(),
    };
    // A base that has merely advanced is missing its new commits too, and the oldest of those would
    // be the rewritten one.
    lost_base.truncate(DEEPEST_BASE);
    let own = intent.originals.len();
    let unplanned = |id| Original {
        id,
        action: None,
        target: None,
        opened_by: None,
        additions_by: None,
    };
    let olds = intent
        .originals
        .iter()
        .cloned()
        .chain(lost_base.into_iter().map(unplanned));
    let olds = olds
        .map(|original| {
            Ok((repo.store.commit(original.id)?, original))
                .map(|(commit, original)| (original, commit))
        })
        .collect::<Result<Vec<_>>>()?;
    let mut matcher = Matcher::new(repo, olds, news);

    let is_pending = |original: &Original| {
        audit
            .pending
            .as_ref()
            .is_some_and(|pending| pending.contains(&original.id))
    };
    let is_expected = |original: &Original| {
        original.target.is_none()
            && original.action != Some(Action::Drop)
            && !audit.series.upstream.contains(&original.id)
            && !is_pending(original)
    };
    let expected: Vec<usize> = (0..own)
        .filter(|&place| is_expected(&matcher.olds[place].0))
        .collect();
    let unexpected: Vec<usize> = (0..matcher.olds.len())
        .filter(|&place| {
            place >= own
                || !is_expected(&matcher.olds[place].0) && !is_pending(&matcher.olds[place].0)
        })
        .collect();
    let made = &audit.run.facts().made;
    matcher.pair_all(&expected, unexpected, |old| made.get(&old).copied())?;
    Ok(matcher.into_groups(own, audit.base_tip == audit.series.onto))
}

impl<'a> Matcher<'a> {
    fn new(
        changes: &'a dyn CommitChanges,
        olds: Vec<(Original, Rc<Commit>)>,
        news: Vec<Rc<Commit>>,
    ) -> Self {
        Self {
            changes,
            owner: vec![None; news.len()],
            is_paired: vec![false; olds.len()],
            olds,
            news,
            signatures: Signatures::default(),
        }
    }

    /// Tries each way of pairing, the surest first. `expected` are the places of the originals that
    /// should each have become a commit, and `made` says which one, where the journal knows.
    fn pair_all(
        &mut self,
        expected: &[usize],
        unexpected: Vec<usize>,
        made: impl Fn(Id) -> Option<Id>,
    ) -> Result<()> {
        self.pair_by(expected, |old| old.id, |new| new.id);
        self.pair_by(expected, |old| made(old.id), |new| Some(new.id));
        let identity = |commit: &Commit| (commit.author.clone(), commit.subject());
        self.pair_by(expected, identity, identity);
        // A commit that was not expected on its own must be unmistakable.
        let ambiguous: HashSet<_> = expected
            .iter()
            .filter(|&&place| !self.is_paired[place])
            .map(|&place| identity(&self.olds[place].1))
            .collect();
        // The target of a `fixup -C` has that commit's subject now, and may have its author and
        // date.
        let lends_its_subject = |original: &Original| {
            matches!(
                original.action,
                Some(Action::FixupMessage | Action::FixupReword)
            ) && original
                .target
                .is_some_and(|target| !self.is_paired[target])
        };
        let is_distinct = |(original, commit): &(Original, Rc<Commit>)| {
            !ambiguous.contains(&identity(commit)) && !lends_its_subject(original)
        };
        let distinct: Vec<usize> = unexpected
            .into_iter()
            .filter(|&place| is_distinct(&self.olds[place]))
            .collect();
        self.pair_by(&distinct, identity, identity);
        self.pair_by_likeness(expected)?;
        self.gather_pieces(expected)?;
        self.pair_by_place(expected)
    }

    fn lines(&self, commit: Id) -> Result<Signature> {
        self.changes.lines(commit, &self.signatures)
    }

    fn unpaired(&self, places: &[usize]) -> Vec<usize> {
        places
            .iter()
            .copied()
            .filter(|&place| !self.is_paired[place])
            .collect()
    }

    fn unowned(&self) -> Vec<usize> {
        (0..self.news.len())
            .filter(|&index| self.owner[index].is_none())
            .collect()
    }

    fn assign(&mut self, place: usize, index: usize) {
        self.owner[index] = Some(place);
        self.is_paired[place] = true;
    }

    /// Pairs the commits whose key is the same, and unique on both sides.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        places: &[usize],
        old_key: impl Fn(&Commit) -> K,
        new_key: impl Fn(&Commit) -> K,
    ) {
        let mut by_key: HashMap<K, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for place in self.unpaired(places) {
            by_key
                .entry(old_key(&self.olds[place].1))
                .or_default()
                .0
                .push(place);
        }
        for index in self.unowned() {
            by_key
                .entry(new_key(&self.news[index]))
                .or_default()
                .1
                .push(index);
        }
        for (places, indexes) in by_key.into_values() {
            if let ([place], [index]) = (&places[..], &indexes[..]) {
                self.assign(*place, *index);
            }
        }
    }

    /// Pairs the rest, the most alike first.
    fn pair_by_likeness(&mut self, places: &[usize]) -> Result<()> {
        let places = self.unpaired(places);
        if places.is_empty() {
            return Ok(());
        }
        let mut sharing: HashMap<_, usize> = HashMap::new();
        self.olds
            .iter()
            .for_each(|(_, old)| *sharing.entry(&old.author).or_default() += 1);
        // Comparing every old commit with every new one would take quadratic time.
        let mut having: HashMap<Trait, Vec<usize>> = HashMap::new();
        for index in self.unowned() {
            self.traits(&self.news[index])?
                .into_iter()
                .for_each(|found| having.entry(found).or_default().push(index));
        }
        let mut scored = Vec::new();
        for (number, &place) in places.iter().enumerate() {
            let (old, mut candidates) = (&self.olds[place].1, BTreeSet::new());
            for alike in self
                .traits(old)?
                .iter()
                .filter_map(|found| having.get(found))
            {
                // Of a trait that many have, only the commits at about the same place count.
                let first = (number * alike.len() / places.len())
                    .saturating_sub(MOST_ALIKE / 2)
                    .min(alike.len().saturating_sub(MOST_ALIKE));
                candidates.extend(alike[first..].iter().take(MOST_ALIKE).copied());
            }
            for index in candidates
                .into_iter()
                .filter(|&index| old.is_merge() == self.news[index].is_merge())
            {
                let new = &self.news[index];
                let (before, after) = (self.lines(old.id)?, self.lines(new.id)?);
                let (kept, own) = (share(&before, &after), share(&after, &before));
                let same_date = old.author == new.author && sharing[&old.author] == 1;
                let same_subject = old.subject() == new.subject();
                if same_date || same_subject || kept.max(own) >= RELATED {
                    scored.push((
                        f64::from(u8::from(same_date) + u8::from(same_subject)) + kept + own,
                        place,
                        index,
                    ));
                }
            }
        }
        scored.sort_by(|left, right| right.0.total_cmp(&left.0));
        for (_, place, index) in scored {
            if !self.is_paired[place] && self.owner[index].is_none() {
                self.assign(place, index);
            }
        }
        Ok(())
    }

    fn traits(&self, commit: &Commit) -> Result<Vec<Trait>> {
        let lines = self.lines(commit.id)?;
        let own = [
            Trait::Author(commit.author.clone()),
            Trait::Subject(commit.subject()),
        ];
        Ok(own
            .into_iter()
            .chain(lines.iter().map(|&line| Trait::Line(line)))
            .collect())
    }

    /// Pairs a commit that nothing else tells with an original that stood between the same
    /// neighbours and changes one of the same files: one with its author and date, as when it was
    /// both reworded and conflicted, or else the first of several that together have its lines, as
    /// when they were squashed.
    fn pair_by_place(&mut self, expected: &[usize]) -> Result<()> {
        let paths = |id| self.changes.paths(id);
        let mut start = 0;
        for index in 0..self.news.len() {
            if let Some(place) = self.owner[index] {
                start = expected.partition_point(|&other| other <= place);
                continue;
            }
            let (new, own) = (self.news[index].clone(), paths(self.news[index].id)?);
            let gap: Vec<usize> = expected[start..]
                .iter()
                .copied()
                .take_while(|&place| !self.is_paired[place])
                .take(MOST_ALIKE * MOST_ALIKE)
                .collect();
            let (mut found, mut lines) = (None, HashSet::new());
            for &place in gap
                .iter()
                .filter(|&&place| self.olds[place].1.is_merge() == new.is_merge())
            {
                let old = &self.olds[place].1;
                if old.author == new.author && !paths(old.id)?.is_disjoint(&own) {
                    found = Some(place);
                    break;
                }
                lines.extend(self.lines(old.id)?.iter());
            }
            // The answers to its conflicts may have left few of those lines, so the only new commit
            // needs just one.
            let held = share(&*self.lines(new.id)?, &lines);
            let is_squash = gap.len() > 1
                && !new.is_merge()
                && (held >= RELATED || held > 0.0 && self.news.len() == 1);
            let first = gap
                .iter()
                .copied()
                .find(|&place| is_squash && !self.olds[place].1.is_merge());
            if let Some(place) = found.or(first) {
                self.owner[index] = Some(place);
                self.is_paired[place] = true;
                start = expected.partition_point(|&other| other <= place);
            }
        }
        Ok(())
    }

    /// Gives each commit that is left to the neighbour that it is a piece of, or to the commit
    /// being edited there.
    fn gather_pieces(&mut self, expected: &[usize]) -> Result<()> {
        let follows = |news: &[Rc<Commit>], index: usize| {
            index > 0 && news[index].parents == [news[index - 1].id]
        };
        let backwards = (1..self.news.len()).rev().map(|index| (index - 1, index));
        for (piece, neighbour) in (1..self.news.len())
            .map(|index| (index, index - 1))
            .chain(backwards)
        {
            let (None, Some(place)) = (self.owner[piece], self.owner[neighbour]) else {
                continue;
            };
            let (original, old) = &self.olds[place];
            if !follows(&self.news, piece.max(neighbour)) || old.is_merge() {
                continue;
            }
            let (new, whole) = (self.lines(self.news[piece].id)?, self.lines(old.id)?);
            let has_its_author = original.opened_by.is_some()
                && self.news[piece].author == old.author
                && !new.is_disjoint(&whole);
            if has_its_author || share(&new, &whole) >= RELATED {
                self.assign(place, piece);
            }
        }
        // Rewritten beyond recognition, by somebody who had stopped there to do so.
        for index in self.unowned() {
            let before = self.owner[..index].iter().rev().flatten().next().copied();
            let next = expected
                .iter()
                .copied()
                .find(|&place| before.is_none_or(|before| place > before));
            if let Some(place) = next.filter(|&place| {
                !self.is_paired[place] && self.olds[place].0.action == Some(Action::Edit)
            }) {
                self.assign(place, index);
            }
        }
        Ok(())
    }

    /// `base_must_be_whole` is false where the base may have advanced, so that its missing commits
    /// mean nothing.
    fn into_groups(self, own: usize, base_must_be_whole: bool) -> Paired {
        let mut groups: Vec<Option<Group>> = Vec::new();
        for (place, (original, _)) in self.olds.into_iter().enumerate() {
            let is_base = place >= own;
            let target = original
                .target
                .filter(|&target| !self.is_paired[place] && self.is_paired[target]);
            let group = match target.and_then(|target| groups.get_mut(target)?.as_mut()) {
                Some(target) => {
                    target.folds.push(original);
                    None
                }
                None if is_base && !self.is_paired[place] && !base_must_be_whole => None,
                None => Some(Group {
                    head: original,
                    folds: Vec::new(),
                    intruders: Vec::new(),
                    news: Vec::new(),
                    is_base,
                }),
            };
            groups.push(group);
        }
        let mut added = Vec::new();
        for (new, owner) in self.news.iter().zip(self.owner) {
            owner
                .and_then(|place| groups[place].as_mut())
                .map_or(&mut added, |group| &mut group.news)
                .push(new.id);
        }
        groups.rotate_left(own);
        Paired {
            groups: groups.into_iter().flatten().collect(),
            news: self.news.iter().map(|new| new.id).collect(),
            added,
            signatures: self.signatures,
        }
    }
}
