//! Random trees of branches under random changes, beside a model of what each should hold.
//!
//! `REBASE_SAFE_SEEDS=FROM..TO` plays other seeds than the first few.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{Stack, fates, play, tips};
use crate::support::seeds;

/// One line of one file is a commit's own, so that many commits meet in a file and none conflict.
type Slot = usize;
const SLOTS_IN_A_FILE: usize = 8;
const FILES: usize = 12;

struct Branch {
    name: String,
    parent: Option<usize>,
    /// The subject of each own commit, and the slot that it sets.
    commits: Vec<(String, Slot)>,
    is_merged: bool,
}

struct Game {
    stack: Stack,
    random: Rng,
    branches: Vec<Branch>,
    /// The latest text of each slot, and the branch that has it. None is for `main`.
    slots: Vec<(String, Option<usize>)>,
    /// The commits of the second clone: the branch, the sha and the slot.
    theirs: Vec<(usize, String, Slot)>,
}

fn set(slot: Slot, text: &str) -> String {
    let (file, line) = (slot / SLOTS_IN_A_FILE, slot % SLOTS_IN_A_FILE * 4 + 1);
    format!("sed '{line}s/.*/slot {slot} {text}/' f{file} >new; mv new f{file}")
}

impl Game {
    fn new(seed: u64) -> Self {
        let files = format!(
            "for n in $(seq 0 {}); do seq -f \"$n.%g\" 40 >f$n; done; git add .; git commit -qm \
             Files",
            FILES - 1
        );
        let mut game = Self {
            stack: Stack::of(&files),
            random: Rng::with_seed(seed),
            branches: Vec::new(),
            slots: Vec::new(),
            theirs: Vec::new(),
        };
        for index in 0..game.random.usize(3..7) {
            let parent = (index > 0 && game.random.u8(..6) > 0).then(|| game.random.usize(..index));
            let (name, start) = (format!("b{index}"), game.name(parent));
            game.we(&format!("on --no-track -b {name} {start}"));
            game.branches.push(Branch {
                name,
                parent,
                commits: Vec::new(),
                is_merged: false,
            });
            (0..game.random.usize(1..4)).for_each(|_| game.commit(index));
        }
        game.we("git push -qu origin --all");
        game
    }

    fn we(&self, script: &str) {
        println!("{script}");
        self.stack.we(script);
    }

    fn name(&self, branch: Option<usize>) -> String {
        branch.map_or("origin/main".into(), |index| {
            self.branches[index].name.clone()
        })
    }

    fn new_slot(&mut self, owner: Option<usize>) -> Slot {
        self.slots.push(("first".into(), owner));
        self.slots.len() - 1
    }

    fn commit(&mut self, index: usize) {
        let slot = self.new_slot(Some(index));
        self.we(&format!(
            "on {}; {}; git commit -qam s{slot}",
            self.branches[index].name,
            set(slot, "first")
        ));
        self.branches[index]
            .commits
            .push((format!("s{slot}"), slot));
    }

    fn live(&self) -> Vec<usize> {
        (0..self.branches.len())
            .filter(|&index| !self.branches[index].is_merged)
            .collect()
    }

    /// One thing that we do to a branch, with our verbs or with plain git.
    fn change(&mut self, index: usize) {
        let (name, last) = (
            self.name(Some(index)),
            self.branches[index].commits.len() - 1,
        );
        let (slot, text) = (
            self.branches[index].commits[last].1,
            format!("version{}", self.random.u32(..)),
        );
        let is_theirs = self.theirs.iter().any(|&(.., theirs)| theirs == slot);
        match self.random.u8(..8) {
            0 | 1 if !is_theirs => {
                let subject = if self.random.bool() {
                    text.clone()
                } else {
                    self.branches[index].commits[last].0.clone()
                };
                self.we(&format!(
                    "on {name}; {}; git commit -qa --amend -m {subject}",
                    set(slot, &text)
                ));
                (self.slots[slot].0, self.branches[index].commits[last].0) = (text, subject);
            }
            2 if !is_theirs => {
                self.we(&format!(
                    "on {name}; {}; git add .; safe absorb --into HEAD --no-update-refs",
                    set(slot, &text)
                ));
                self.slots[slot].0 = text;
            }
            3 if last > 0 && !is_theirs => {
                self.we(&format!(
                    "on main; safe start {name}~ --branch {name} --drop {name}"
                ));
                self.branches[index].commits.pop();
                self.slots[slot].0.clear();
            }
            4 if self.branches[index].parent.is_none() && !self.has_merged_any() => {
                self.we(&format!("git rebase -q origin/main {name}"))
            }
            5 if !is_theirs => {
                self.we(&format!("on {name}; safe reword HEAD -m {text}"));
                self.branches[index].commits[last].0 = text;
            }
            6 if last > 0 => {
                let swap =
                    "GIT_SEQUENCE_EDITOR=\"sed -i.old -e '1{h;d;}' -e 2G\" git rebase -qi HEAD~2";
                self.we(&format!("on {name}; {swap}"));
                self.branches[index].commits.swap(last - 1, last);
            }
            _ => self.commit(index),
        }
    }

    /// A plain rebase would replay the commits of a merged parent.
    fn has_merged_any(&self) -> bool {
        self.branches.iter().any(|branch| branch.is_merged)
    }

    fn upstream_commit(&mut self) {
        let slot = self.new_slot(None);
        self.stack.they(
            "main",
            &format!("{}; git commit -qam s{slot}", set(slot, "first")),
        );
    }

    /// All must have been restacked and pushed.
    fn squash_merge(&mut self, index: usize) {
        let name = self.name(Some(index));
        println!("squash-merge {name}");
        self.stack.squash_merge(&name);
        if self.random.bool() {
            self.we(&format!(
                "on main; git branch -qD {name}; git push -q origin :{name}"
            ));
        }
        self.branches[index].is_merged = true;
        self.theirs.retain(|&(branch, ..)| branch != index);
        self.branches
            .iter_mut()
            .filter(|child| child.parent == Some(index))
            .for_each(|child| child.parent = None);
        self.slots
            .iter_mut()
            .filter(|(_, owner)| *owner == Some(index))
            .for_each(|(_, owner)| *owner = None);
    }

    /// The second clone adds a commit to what the remote has. With `races`, it does so only when
    /// our next push connects.
    fn colleague_pushes(&mut self, index: usize, races: bool) {
        let (name, slot) = (self.name(Some(index)), self.new_slot(Some(index)));
        println!("colleague on {name}, racing: {races}");
        let theirs = &self.stack.theirs;
        play(
            theirs,
            &format!(
                "git fetch -q; on -B {name} origin/{name}; {}; git commit -qam s{slot}",
                set(slot, "first")
            ),
        );
        self.theirs.push((index, theirs.rev("HEAD"), slot));
        self.stack.write(
            "../race",
            format!("git -C ../theirs --git-dir=.git push -q origin {name}"),
        );
        if !races {
            self.we("sh ../race; rm ../race");
        }
        if self.random.bool() {
            self.we("git fetch -q");
        }
    }

    fn restack(&self) {
        let reply = self.stack.run(&["restack", "--all"]);
        println!("{}", fates(&reply));
        assert_eq!(reply.status, 0, "{}", reply["branches"]);
        for index in self.live() {
            let Branch {
                name,
                parent,
                commits,
                ..
            } = &self.branches[index];
            self.stack.stands_on(
                name,
                &self.name(*parent),
                &Vec::from_iter(commits.iter().map(|(subject, _)| &**subject)),
            );
            let below = Vec::from_iter(std::iter::successors(Some(index), |&index| {
                self.branches[index].parent
            }));
            let is_there = |&(slot, (text, owner)): &(Slot, &(String, Option<usize>))| {
                let has = |index: &usize| {
                    self.branches[*index]
                        .commits
                        .iter()
                        .any(|commit| commit.1 == slot)
                };
                !text.is_empty() && (owner.is_none() || below.iter().any(has))
            };
            let expected = self
                .slots
                .iter()
                .enumerate()
                .filter(is_there)
                .map(|(slot, (text, _))| (slot, text.clone()));
            assert_eq!(
                slots_in(&self.stack, name),
                BTreeMap::from_iter(expected),
                "{name}"
            );
        }
    }

    /// Pushes all, and brings in whatever it is refused for.
    fn push(&mut self) {
        let names = Vec::from_iter(self.live().into_iter().map(|index| self.name(Some(index))));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        for _ in 0..8 {
            let (before, races) = (tips(&self.stack.remote), self.stack.exists("../race"));
            let reply = self.stack.run(&[&["push"], &names[..]].concat());
            if self.stack.exists("../race") {
                self.we("sh ../race; rm ../race");
                continue;
            }
            for (index, _, slot) in &self.theirs {
                assert!(
                    slots_in(&self.stack.remote, &self.branches[*index].name).contains_key(slot),
                    "slot {slot} has left the remote"
                );
            }
            if reply.status == 0 && races {
                continue;
            }
            if reply.status == 0 {
                return self.stack.is_pushed(&names);
            }
            let reply = reply.failed("remote_moved");
            assert!(races || tips(&self.stack.remote) == before);
            let index = self
                .branches
                .iter()
                .position(|branch| reply["error"]["branch"] == branch.name)
                .unwrap();
            let name = self.name(Some(index));
            let steps = reply.next();
            self.we(&steps[..steps.len() - 1].join("; "));
            // A pull puts their commits below ours, and a cherry-pick above.
            let listed = reply.each("/error/commits", "sha");
            let brought = self
                .theirs
                .iter()
                .filter(|(_, sha, _)| listed.contains(sha))
                .map(|&(.., slot)| (format!("s{slot}"), slot));
            let order = self.stack.subjects(&name);
            self.branches[index].commits.extend(brought);
            self.branches[index]
                .commits
                .sort_by_key(|(subject, _)| order.iter().position(|other| other == subject));
            self.restack();
        }
        panic!("the push never went through");
    }

    fn round(&mut self) {
        let live = self.live();
        let mut has_race = false;
        for _ in 0..self.random.usize(1..5) {
            let index = live[self.random.usize(..live.len())];
            match self.random.u8(..6) {
                0 => self.upstream_commit(),
                1 if !has_race => {
                    has_race = self.random.bool();
                    self.colleague_pushes(index, has_race);
                }
                _ => self.change(index),
            }
        }
        self.restack();
        self.push();
        let bottoms = Vec::from_iter(
            live.iter()
                .copied()
                .filter(|&index| self.branches[index].parent.is_none()),
        );
        if live.len() > 1 && self.random.bool() {
            let bottom = bottoms[self.random.usize(..bottoms.len())];
            self.squash_merge(bottom);
        }
    }
}

fn slots_in(repo: &crate::support::Sandbox, branch: &str) -> BTreeMap<Slot, String> {
    let found =
        String::from_utf8(repo.try_git(&["grep", "-h", "^slot ", branch, "--"]).stdout).unwrap();
    let slot = |line: &str| {
        line[5..]
            .split_once(' ')
            .map(|(slot, text)| (slot.parse().unwrap(), text.into()))
            .unwrap()
    };
    found.lines().map(slot).collect()
}

fn play_half(half: u64) {
    for seed in seeds(8).filter(|seed| seed % 2 == half) {
        println!("seed {seed}");
        let mut game = Game::new(seed);
        game.stack.write_script(
            "../receive",
            "if test -e ../race; then sh ../race; rm ../race; fi; exec git receive-pack \"$@\"",
        );
        game.we("git config remote.origin.receivepack ../receive");
        (0..3).for_each(|_| game.round());
        game.restack();
    }
}

#[test]
fn on_even_seeds_each_branch_keeps_just_its_own_and_no_colleagues_commit_is_lost() {
    play_half(0);
}

#[test]
fn on_odd_seeds_each_branch_keeps_just_its_own_and_no_colleagues_commit_is_lost() {
    play_half(1);
}
