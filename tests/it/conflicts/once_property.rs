//! `--resolve-once` on random branches: with merges of the base, reorders, folds and any answer.

use fastrand::Rng;

use crate::support::{Sandbox, seeds};

const FILES: [&str; 4] = ["a", "b", "folder/c", "d"];

/// A commit of a few random edits of lines, and at times of a deletion, a rename or a new file.
fn random_commit(repo: &Sandbox, rng: &mut Rng, name: &str) {
    for _ in 0..rng.usize(1..3) {
        let path = FILES[rng.usize(..FILES.len())];
        let text = std::fs::read_to_string(repo.dir.join(path)).unwrap_or_default();
        let mut lines = Vec::from_iter(text.lines().map(String::from));
        let (at, new) = (
            rng.usize(..=lines.len().saturating_sub(1)),
            format!("{name} {}", rng.u16(..)),
        );
        match rng.u8(..20) {
            _ if lines.is_empty() => lines.push(new),
            0 => _ = repo.try_git(&["rm", "-qf", path]),
            1 => _ = repo.try_git(&["mv", path, &format!("{path}-{name}")]),
            2..5 => _ = lines.remove(at),
            5..9 => lines.insert(at, new),
            9..14 => lines[at] += &format!(" {name}"),
            _ => lines[at] = new,
        }
        if repo.exists(path) || text.is_empty() {
            repo.write(path, lines.join("\n") + "\n");
        }
    }
    repo.commit(name, &[]);
}

fn answer_at_random(repo: &Sandbox, rng: &mut Rng) {
    for file in repo.run(&["conflicts"])["files"].as_array().unwrap() {
        let choice = rng.choice(file["choices"].as_array().unwrap()).unwrap();
        repo.run(&[
            "resolve",
            "--take",
            choice.as_str().unwrap(),
            file["path"].as_str().unwrap(),
        ]);
    }
    assert_eq!(repo.git(&["ls-files", "--unmerged"]), "");
}

#[test]
fn the_tip_is_the_answer_and_every_commit_is_there() {
    for seed in seeds(12) {
        let (repo, mut rng) = (Sandbox::new(), Rng::with_seed(seed));
        for path in FILES {
            repo.write(
                path,
                (0..6)
                    .map(|line| format!("{path} line {line}\n"))
                    .collect::<String>(),
            );
        }
        repo.commit("Base", &[]);
        repo.git(&["branch", "topic"]);
        let mut own = Vec::new();
        for round in 0..rng.usize(1..3) {
            if round > 0 {
                repo.try_git(&["merge", "--no-commit", "main"]);
                answer_at_random(&repo, &mut rng);
                repo.commit("Merge", &[]);
            }
            repo.git(&["switch", "-q", "main"]);
            (0..rng.usize(..4))
                .for_each(|number| random_commit(&repo, &mut rng, &format!("up{round}{number}")));
            repo.git(&["switch", "-q", "topic"]);
            for number in 0..rng.usize(2..5) {
                random_commit(&repo, &mut rng, &format!("own{round}{number}"));
                own.push(repo.rev("HEAD"));
            }
        }
        let mut subjects = repo
            .git(&["log", "--no-merges", "--format=%s", "main..topic"])
            .lines()
            .map(String::from)
            .collect::<Vec<_>>();
        let pair = format!("{}={}", own[own.len() - 1], own[0]);
        let mut start = vec!["start", "main", "--resolve-once"];
        match rng.u8(..4) {
            0 => start.extend(["--move", &pair]),
            1 => {
                start.extend(["--fixup", &pair]);
                subjects.remove(0);
            }
            2 => start.push("--no-in-memory"),
            _ => {}
        }
        let merged = repo.try_git(&["merge-tree", "--write-tree", "main", "topic"]);
        let mut wanted = merged
            .status
            .success()
            .then(|| String::from_utf8(merged.stdout).unwrap().trim().to_owned());
        let mut reply = repo.run(&start);
        if reply["state"] == "conflicted" {
            assert_eq!(wanted, None, "seed {seed} asked for a tree that is known");
            answer_at_random(&repo, &mut rng);
            wanted = Some(repo.git(&["write-tree"]));
            reply = repo.run(&["proceed", "--allow", "empty_commit"]);
        }
        assert!(
            reply["state"] == "idle" && reply["verdict"]["ok"] == true,
            "seed {seed}: {:#}",
            reply.json
        );
        assert!(
            wanted.is_none_or(|tree| tree == repo.rev("topic^{tree}")),
            "seed {seed}"
        );
        let mut made = repo.subjects("main..topic");
        made.sort();
        subjects.sort();
        assert_eq!(made, subjects, "seed {seed}");
        assert!(
            !repo.git(&["log", "-p", "main..topic"]).contains("<<<<<<<"),
            "seed {seed}"
        );
        assert_eq!(repo.git(&["status", "--porcelain"]), "", "seed {seed}");
        repo.git(&["fsck", "--no-dangling"]);
    }
}
