//! Two clones edit, rename, delete and sync in random order; git makes the commits of one.
//! `SYNC_SEEDS=FROM..TO` makes a long run of it.

use std::{collections::BTreeSet, fs};

use fastrand::Rng;

use super::{Clones, note, without_refs};
use crate::support::Sandbox;

const STEPS: usize = 30;

/// What one clone's user has done since its last successful pull.
struct User<'a> {
    clone: &'a Sandbox,
    /// The lines that they wrote. Each is unique.
    written: BTreeSet<String>,
}

fn tracked(clone: &Sandbox) -> Vec<String> {
    clone.git(&["ls-files"]).lines().map(String::from).collect()
}

fn lines_in(clone: &Sandbox) -> BTreeSet<String> {
    tracked(clone)
        .iter()
        .flat_map(|path| {
            clone
                .read(path)
                .lines()
                .map(String::from)
                .collect::<Vec<_>>()
        })
        .collect()
}

impl User<'_> {
    /// Commits one change, and returns the ids of the files' versions.
    fn work(&mut self, random: &mut Rng, step: usize) -> Vec<String> {
        let (clone, line) = (self.clone, format!("written at step {step}"));
        let folder = random.choice(["", "inbox/", "done/"]).unwrap();
        let fresh = format!(
            "{folder}{}",
            random.choice(["a.md", "b.md", "c.md", "p.png"]).unwrap()
        );
        match (random.choice(tracked(clone)), random.u8(..10)) {
            (Some(path), 0..6) => {
                let mut lines: Vec<String> = clone.read(&path).lines().map(String::from).collect();
                lines[random.choice([1, 2, 10, 19]).unwrap()] = line.clone();
                clone.write(path, lines.join("\n") + "\n");
            }
            (Some(path), 6 | 7) if !clone.exists(&fresh) => {
                fs::create_dir_all(clone.dir.join(folder)).unwrap();
                clone.git(&["mv", &path, &fresh]);
            }
            (Some(path), 8) => drop(clone.git(&["rm", "-q", &path])),
            _ => {
                let start = if fresh.ends_with(".png") { "\0" } else { "" };
                let text: String = (0..20)
                    .map(|number| format!("{start}{number} of step {step}\n"))
                    .collect();
                clone.write(fresh, text + &line + "\n");
            }
        }
        self.written.insert(line);
        clone.commit(&format!("Step {step}"), &[]);
        clone
            .git(&["ls-tree", "-r", "--object-only", "HEAD"])
            .lines()
            .map(String::from)
            .collect()
    }

    /// Whether the sync went through.
    fn sync(&mut self, remote: &Sandbox, direction: &str) -> bool {
        let clone = self.clone;
        let (before, ours, theirs) = (without_refs(clone), lines_in(clone), remote.rev("main"));
        let fork = clone.git(&["merge-base", "HEAD", "origin/main"]);
        let reply = clone.run(&["sync", "--direction", direction]);
        assert_eq!(reply["head_sha"], clone.rev("HEAD"), "{:#}", reply.json);
        if reply.status != 0 {
            let reason = if direction == "push" {
                &reply["push"]["reason"]
            } else {
                &reply["pull"]["reason"]
            };
            assert!(
                *reason == "non_fast_forward" || reply["pull"]["blocking_paths"].is_array(),
                "{:#}",
                reply.json
            );
            assert_eq!((without_refs(clone), remote.rev("main")), (before, theirs));
            return false;
        }
        assert_eq!(clone.git(&["status", "--porcelain"]), "");
        let lines_at = |commit: &str| -> BTreeSet<String> {
            let found = remote
                .try_git(&["grep", "-ah", "written at", commit])
                .stdout;
            String::from_utf8(found)
                .unwrap()
                .lines()
                .map(String::from)
                .collect()
        };
        // Whatever either side wrote since they parted, and still had, is in the files.
        let (old, after) = (lines_at(&fork), lines_in(clone));
        let news = &(&(&ours & &self.written) | &lines_at(&theirs)) - &old;
        assert!(
            news.is_subset(&after),
            "lost {:?}: {:#}",
            &news - &after,
            reply.json
        );
        true
    }

    /// What a person does about a conflict that siblings cannot express: here, keep the work on a
    /// branch and start over.
    fn give_way(&mut self, step: usize) {
        self.clone.git(&["branch", &format!("kept-{step}")]);
        self.clone.git(&["reset", "-q", "--hard", "origin/main"]);
    }
}

fn play(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let clones = Clones::with(&[
        ("a.md", &note(&[])),
        ("inbox/b.md", &note(&[]).replace("note", "other one")),
    ]);
    let clones = clones.without_replay_in_memory();
    let mut users = [&clones.ours, &clones.theirs].map(|clone| User {
        clone,
        written: BTreeSet::new(),
    });
    let mut versions = [BTreeSet::new(), BTreeSet::new()];
    for step in 0..STEPS + 3 {
        let who = if step < STEPS {
            random.usize(..2)
        } else {
            step % 2
        };
        let direction = if step < STEPS {
            random
                .choice(["both", "both", "both", "pull", "push"])
                .unwrap()
        } else {
            "both"
        };
        if step < STEPS && random.u8(..3) > 0 {
            versions[who].extend(users[who].work(&mut random, step));
        } else if !users[who].sync(&clones.remote, direction) && direction != "push" {
            users[who].give_way(step);
        }
    }
    for (user, versions) in users.iter().zip(versions) {
        assert_eq!(user.clone.rev("HEAD"), clones.remote.rev("main"));
        let reachable = user.clone.git(&["rev-list", "--all", "--objects"]);
        assert!(
            versions.iter().all(|version| reachable.contains(version)),
            "a committed version is on no ref"
        );
    }
    let tips = clones.remote.git(&["reflog", "--format=%H", "main"]);
    let history = clones.remote.git(&["rev-list", "main"]);
    assert!(
        tips.lines().count() > 1 && tips.lines().all(|tip| history.contains(tip)),
        "the remote was forced"
    );
}

#[test]
fn no_committed_version_is_lost_and_nothing_is_forced() {
    let seeds = std::env::var("SYNC_SEEDS").unwrap_or("0..2".into());
    let (from, to) = seeds.split_once("..").unwrap();
    let failed: Vec<u64> = (from.parse().unwrap()..to.parse().unwrap())
        .filter(|&seed| {
            std::panic::catch_unwind(|| play(seed))
                .inspect_err(|_| eprintln!("seed {seed}"))
                .is_err()
        })
        .collect();
    assert!(failed.is_empty(), "seeds {failed:?}");
}
