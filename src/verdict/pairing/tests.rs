//! Properties of the matching, on histories that need no repository.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use proptest::{collection::vec, prelude::*, sample::select};

use super::{CommitChanges, Matcher, Original, Paired, Signature, Signatures};
use crate::{
    model::{Commit, Id, Ident, RepoPath, Result, fuzz::config},
    todo::Action,
};

/// All that the matching can see of a commit. Equal numbers stand for equal things.
#[derive(Clone, Debug)]
struct Sketch {
    date: u64,
    subject: u64,
    lines: Vec<u64>,
}

/// A commit that has nothing in common with that of any other number.
fn distinct(number: usize) -> Sketch {
    let number = number as u64;
    Sketch {
        date: number,
        subject: number,
        lines: (10 * number..10 * number + 4).collect(),
    }
}

/// A commit that is likely to share its date, its subject or some lines with the next.
fn look_alike() -> impl Strategy<Value = Sketch> {
    (0..3_u64, 0..3_u64, vec(0..12_u64, 0..4)).prop_map(|(date, subject, lines)| Sketch {
        date,
        subject,
        lines,
    })
}

fn old_id(place: usize) -> Id {
    Id::from_raw(&[place as u8; 20]).unwrap()
}

fn new_id(index: usize) -> Id {
    old_id(100 + index)
}

/// The lines of each commit. Every ten lines are one file.
impl CommitChanges for HashMap<Id, Vec<u64>> {
    fn lines(&self, commit: Id, _: &Signatures) -> Result<Signature> {
        Ok(Rc::new(self[&commit].iter().copied().collect()))
    }

    fn paths(&self, commit: Id) -> Result<HashSet<RepoPath>> {
        let path = |line: &u64| RepoPath::new((line / 10).to_string());
        Ok(self[&commit].iter().map(path).collect())
    }
}

/// A rewrite of one line of commits into another.
#[derive(Default)]
struct Rewrite {
    olds: Vec<Sketch>,
    news: Vec<Sketch>,
    /// The place of each fixup, and that of its target.
    fixups: HashMap<usize, usize>,
    journal: HashMap<Id, Id>,
}

impl Rewrite {
    fn paired(&self) -> Paired {
        let mut changes = HashMap::new();
        let mut commits = |sketches: &[Sketch], id: fn(usize) -> Id| {
            let mut commits: Vec<Rc<Commit>> = Vec::new();
            for (place, sketch) in sketches.iter().enumerate() {
                changes.insert(id(place), sketch.lines.clone());
                commits.push(Rc::new(Commit {
                    id: id(place),
                    tree: id(place),
                    parents: commits.last().map(|parent| parent.id).into_iter().collect(),
                    author: Ident::parse(&format!("A <a@example.com> {} +0000", sketch.date)),
                    committer: Ident::default(),
                    message: format!("Subject {}\n", sketch.subject),
                    change_id: None,
                    extra_headers: Vec::new(),
                    verbatim: true,
                }));
            }
            commits
        };
        let (olds, news) = (commits(&self.olds, old_id), commits(&self.news, new_id));
        let originals = (0..olds.len()).map(|place| {
            let target = self.fixups.get(&place).copied();
            Original {
                id: old_id(place),
                action: Some(if target.is_some() {
                    Action::Fixup
                } else {
                    Action::Pick
                }),
                target,
                opened_by: None,
                additions_by: None,
            }
        });
        let (expected, unexpected): (Vec<_>, _) =
            (0..olds.len()).partition(|place| !self.fixups.contains_key(place));
        let mut matcher = Matcher::new(&changes, originals.zip(olds).collect(), news);
        matcher
            .pair_all(&expected, unexpected, |old| self.journal.get(&old).copied())
            .unwrap();
        matcher.into_groups(self.olds.len(), true)
    }
}

/// The originals and the new commits of each group.
fn groups(paired: &Paired) -> Vec<(Vec<Id>, Vec<Id>)> {
    paired
        .groups
        .iter()
        .map(|group| (group.members(), group.news.clone()))
        .collect()
}

/// All that is left to know a rewritten commit by.
#[derive(Clone, Copy, Debug)]
enum Clue {
    Journal,
    Date,
    Subject,
    Lines,
    /// The commit was lost, and one that has nothing to do with it was added.
    Nothing,
}

/// The places of up to eight originals in a new order, each with its clue.
fn shuffled() -> impl Strategy<Value = Vec<(usize, Clue)>> {
    let clue = select(&[
        Clue::Journal,
        Clue::Date,
        Clue::Subject,
        Clue::Lines,
        Clue::Nothing,
    ]);
    vec(clue, 0..8)
        .prop_map(|clues| clues.into_iter().enumerate().collect::<Vec<_>>())
        .prop_shuffle()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_commit_is_accounted_for_once_and_always_alike(
        olds in vec(look_alike(), 0..7),
        news in vec(look_alike(), 0..7),
        last_is_a_fixup: bool,
    ) {
        let mut rewrite = Rewrite { olds, news, ..Rewrite::default() };
        if last_is_a_fixup && rewrite.olds.len() > 1 {
            rewrite.fixups.insert(rewrite.olds.len() - 1, 0);
        }
        let paired = rewrite.paired();
        let (olds, news): (Vec<_>, Vec<_>) = groups(&paired).into_iter().unzip();
        let (mut olds, mut news) = (olds.concat(), [news.concat(), paired.added.clone()].concat());
        olds.sort();
        news.sort();
        prop_assert_eq!(olds, (0..rewrite.olds.len()).map(old_id).collect::<Vec<_>>());
        prop_assert_eq!(news, (0..rewrite.news.len()).map(new_id).collect::<Vec<_>>());
        // Each hash map has an order of its own, which must not show in the result.
        prop_assert_eq!(groups(&rewrite.paired()), groups(&paired));
    }

    #[test]
    fn one_clue_finds_a_commit_in_any_order_and_a_stranger_hides_no_loss(order in shuffled()) {
        let olds = (0..order.len()).map(distinct).collect();
        let mut rewrite = Rewrite { olds, ..Rewrite::default() };
        let mut wanted: Vec<_> = (0..order.len()).map(|at| (vec![old_id(at)], vec![])).collect();
        let mut strangers = Vec::new();
        for (index, &(place, clue)) in order.iter().enumerate() {
            let (old, mut new) = (distinct(place), distinct(100 + index));
            match clue {
                Clue::Journal => rewrite.journal.extend([(old_id(place), new_id(index))]),
                Clue::Date => new.date = old.date,
                Clue::Subject => new.subject = old.subject,
                Clue::Lines => new.lines = old.lines,
                Clue::Nothing => strangers.push(new_id(index)),
            }
            if !matches!(clue, Clue::Nothing) {
                wanted[place].1.push(new_id(index));
            }
            rewrite.news.push(new);
        }
        let paired = rewrite.paired();
        prop_assert_eq!(groups(&paired), wanted);
        prop_assert_eq!(paired.added, strangers);
    }

    #[test]
    fn the_pieces_of_a_split_commit_stay_together(sizes in vec(1..=4_usize, 1..6)) {
        let (mut rewrite, mut wanted) = (Rewrite::default(), Vec::new());
        for (place, size) in sizes.into_iter().enumerate() {
            let first = rewrite.news.len();
            for lines in distinct(place).lines.chunks(size) {
                let unrelated = distinct(100 + rewrite.news.len());
                rewrite.news.push(Sketch { lines: lines.to_vec(), ..unrelated });
            }
            rewrite.olds.push(distinct(place));
            wanted.push((vec![old_id(place)], (first..rewrite.news.len()).map(new_id).collect()));
        }
        prop_assert_eq!(groups(&rewrite.paired()), wanted);
    }

    #[test]
    fn fixups_join_the_group_of_their_target(fixup_counts in vec(0..3_usize, 1..6)) {
        let (mut rewrite, mut wanted) = (Rewrite::default(), Vec::new());
        for (index, count) in fixup_counts.into_iter().enumerate() {
            let target = rewrite.olds.len();
            let chain = target..=target + count;
            rewrite.olds.extend(chain.clone().map(distinct));
            rewrite.fixups.extend(chain.clone().skip(1).map(|place| (place, target)));
            let lines = chain.clone().flat_map(|place| distinct(place).lines).collect();
            rewrite.news.push(Sketch { lines, ..distinct(target) });
            wanted.push((chain.map(old_id).collect(), vec![new_id(index)]));
        }
        prop_assert_eq!(groups(&rewrite.paired()), wanted);
    }
}
