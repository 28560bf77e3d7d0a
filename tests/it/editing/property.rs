//! Random histories, uncommitted work and selections. Whatever lands leaves every file as it was,
//! and history plus uncommitted work adds up to what it did.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::fixtures::*;
use crate::support::{Reply, Sandbox, seeds};

const COMMITS: usize = 4;
const NAMES: [&str; 5] = ["a", "b", "crlf", "dir/c", "dir/d"];

/// Changes one file in some way. Every line is unique, so that it can be traced.
fn change(repo: &Sandbox, random: &mut Rng) {
    let name = random.choice(NAMES).unwrap();
    let (path, end) = (
        repo.dir.join(name),
        if name == "crlf" { "\r\n" } else { "\n" },
    );
    let old = std::fs::read_to_string(&path).ok();
    match (random.usize(..16), &old) {
        (0, Some(_)) => std::fs::remove_file(path).unwrap(),
        (1, Some(_)) => repo.script(&format!(
            "test -x {name} && chmod -x {name} || chmod +x {name}"
        )),
        (2, Some(_)) => repo.script(&format!(
            "mkdir -p dir; mv -n {name} {} || true",
            random.choice(NAMES).unwrap()
        )),
        (3, _) => repo.write("binary", format!("\0{}", random.u32(..))),
        _ => {
            let mut lines = Vec::from_iter(old.unwrap_or_default().lines().map(str::to_owned));
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..=lines.len());
                let removed = at..(at + random.usize(..3)).min(lines.len());
                lines.splice(
                    removed,
                    (0..random.usize(..4)).map(|_| format!("line {}", random.u32(..))),
                );
            }
            repo.write(
                name,
                lines.join(end)
                    + if lines.is_empty() || random.usize(..5) == 0 {
                        ""
                    } else {
                        end
                    },
            );
        }
    }
}

fn history(random: &mut Rng) -> Sandbox {
    let repo = branch_on(&[("a", &lines("a", 12)), ("dir/c", &lines("c", 12))]);
    let mut some_changes = || (0..3).for_each(|_| change(&repo, random));
    for number in 0..COMMITS {
        some_changes();
        repo.commit(
            &format!("Commit {number}"),
            &[(&format!("own-{number}"), &format!("own {number}\n"))],
        );
    }
    some_changes();
    repo.git(&["add", "-A"]);
    some_changes();
    repo
}

/// Some hunks or parts of them, each with the changed lines that it stands for.
fn selections(listing: &Reply, random: &mut Rng) -> Vec<(String, Vec<String>)> {
    let mut all = hunks(listing);
    all.retain(|(path, _)| !path.starts_with("own-"));
    random.shuffle(&mut all);
    all.truncate(random.usize(1..4));
    let selection = |(_, hunk): (&str, &serde_json::Value)| {
        let id = hunk["id"].as_str().unwrap();
        let lines = Vec::from_iter(
            hunk["diff"]
                .as_str()
                .unwrap()
                .lines()
                .filter(|line| line.starts_with(['+', '-']))
                .map(str::to_owned),
        );
        if lines.is_empty() || random.bool() {
            return (id.to_owned(), lines);
        }
        let from = random.usize(..lines.len());
        let to = random.usize(from..lines.len());
        (
            format!("{id}:{}-{}", from + 1, to + 1),
            lines[from..=to].to_vec(),
        )
    };
    all.into_iter().map(selection).collect()
}

/// How many more times each line is added than removed.
fn balance(lines: impl IntoIterator<Item = String>) -> BTreeMap<String, i32> {
    let mut sum = BTreeMap::new();
    for line in lines {
        *sum.entry(line[1..].trim_end().to_owned()).or_default() +=
            if line.starts_with('+') { 1 } else { -1 };
    }
    sum.retain(|_, times| *times != 0);
    sum
}

fn reversed(line: &str) -> String {
    format!(
        "{}{}",
        if line.starts_with('+') { '-' } else { '+' },
        &line[1..]
    )
}

/// The call, and the changed lines that each commit is then to have. None for a bare `absorb`.
fn random_call(repo: &Sandbox, random: &mut Rng) -> (Vec<String>, Option<Vec<Vec<String>>>) {
    let revision = |place: usize| format!("HEAD~{}", COMMITS - 1 - place);
    let mut patches =
        Vec::from_iter((0..COMMITS).map(|place| changed(repo, &["show", &revision(place)])));
    let (kind, source) = (random.usize(..7), random.usize(..COMMITS));
    let listing = if kind < 3 {
        repo.run(&["changes"])
    } else {
        repo.run(&["changes", &revision(source)])
    };
    let chosen = selections(&listing, random);
    if kind == 0 || chosen.is_empty() {
        return (vec!["absorb".into()], None);
    }
    let mut call = match kind {
        1 | 2 => vec!["absorb".into()],
        3 | 4 => vec!["absorb".into(), format!("--from={}", revision(source))],
        _ => vec!["split".into(), revision(source)],
    };
    let mut pieces = Vec::new();
    for (what, lines) in chosen {
        if kind >= 3 {
            patches[source].extend(lines.iter().map(|line| reversed(line)));
        }
        if kind >= 5 {
            call.push(format!("--piece={what}=Piece"));
            pieces.push(lines);
        } else {
            let target = (source + random.usize(1..COMMITS)) % COMMITS;
            call.push(format!("--into={}={what}", revision(target)));
            patches[target].extend(lines);
        }
    }
    if kind == 6 {
        call.push("--uncommit".into());
        patches.remove(source);
    }
    patches.splice(source..source, pieces);
    (call, Some(patches))
}

#[test]
fn no_file_is_written_and_everything_adds_up() {
    let mut landed = 0;
    for seed in seeds(6) {
        let mut random = Rng::with_seed(seed);
        let repo = history(&mut random);
        let state = || {
            (
                repo.rev("HEAD"),
                repo.git(&["ls-files", "--stage"]),
                short_status(&repo),
            )
        };
        let (before, files, sum) = (state(), working_files(&repo), working_tree(&repo));
        for _ in 0..5 {
            let (call, patches) = random_call(&repo, &mut random);
            let reply = repo.run(&Vec::from_iter(call.iter().map(String::as_str)));
            let context = format!("seed {seed}: {call:?} gave {:#}", reply.json);
            if reply["backup"].is_null() {
                assert!(
                    reply["error"]["code"] == "would_conflict"
                        || reply["error"]["message"].to_string().contains("cancel out")
                        || patches.is_none() && reply.status < 2,
                    "{context}"
                );
            } else {
                landed += 1;
                assert!(
                    reply["verdict"]["ok"] == true && reply["verdict"]["sum_identical"] == true,
                    "{context}"
                );
                assert_eq!(
                    (working_files(&repo), working_tree(&repo)),
                    (files.clone(), sum.clone()),
                    "{context}"
                );
                if let Some(patches) = patches {
                    let commits = repo.git(&["rev-list", "--reverse", "main.."]);
                    let actual = commits
                        .lines()
                        .map(|commit| balance(changed(&repo, &["show", commit])));
                    assert_eq!(
                        Vec::from_iter(actual),
                        Vec::from_iter(patches.into_iter().map(balance)),
                        "{context}"
                    );
                }
                repo.run(&["undo"]).ok();
            }
            assert_eq!(
                (state(), working_files(&repo)),
                (before.clone(), files.clone()),
                "{context}"
            );
        }
        repo.git(&["fsck", "--strict", "--no-dangling"]);
    }
    assert!(landed >= 10, "only {landed} calls landed");
}
