//! With the committer date fixed, our commits are the very ones that `git rebase -i` makes of the
//! same todo.
//!
//! `REBASE_SAFE_SEEDS=0..500 cargo test differential` tries more histories.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    time::{Duration, SystemTime},
};

use fastrand::Rng;

use super::{diverge, numbered};
use crate::support::Sandbox;

type Files = BTreeMap<String, Vec<String>>;

/// A random history, as a stream for `git fast-import`.
struct Author {
    rng: Rng,
    stream: Vec<u8>,
    commits: usize,
}

impl Author {
    fn change(&mut self, files: &mut Files) {
        let (rng, serial) = (&mut self.rng, self.commits);
        let path = rng
            .choice(
                files
                    .keys()
                    .filter(|path| path.ends_with(".txt"))
                    .collect::<Vec<_>>(),
            )
            .unwrap()
            .clone();
        let folder = path.split_once('/').unwrap().0.to_owned() + "/";
        let fresh = |name: &str| numbered(name, &[]).lines().map(String::from).collect();
        match rng.usize(..20) {
            0..=7 => {
                files.get_mut(&path).unwrap()[rng.usize(..12)] = format!("changed by {serial}")
            }
            8..=10 => {
                _ = files.insert(
                    format!("{folder}new{serial}.txt"),
                    fresh(&format!("{serial}").repeat(9)),
                )
            }
            11 | 12 => files
                .get_mut("log")
                .unwrap()
                .push(format!("entry {serial}")),
            13 | 14 => {
                let lines = files.remove(&path).unwrap();
                files.insert(format!("{folder}renamed{serial}.txt"), lines);
            }
            15 => {
                let moved = |(path, lines): (String, _)| {
                    (path.replace(&folder, &format!("moved{serial}/")), lines)
                };
                *files = std::mem::take(files).into_iter().map(moved).collect();
            }
            16 | 17 if files.remove(".gitattributes").is_some() => {}
            16 | 17 => _ = files.insert(".gitattributes".into(), vec!["log merge=union".into()]),
            18 => _ = files.remove(&path),
            _ => {}
        }
    }

    fn commit(&mut self, branch: &str, files: &Files) {
        self.commits += 1;
        let serial = self.commits;
        let (encoding, body): (&str, &[u8]) = match self.rng.usize(..14) {
            0 => ("encoding ISO-8859-1\n", b"\n\nCaf\xe9\n"),
            1 => ("encoding EUC-JP\n", b"\n\n\xc6\xfc\xcb\xdc\n"),
            2 => ("", b"\n\nCaf\xe9, undeclared\n"),
            3 => (
                "",
                "\n\nCafé\n\nSigned-off-by: A <a@example.com>\n".as_bytes(),
            ),
            4 => ("", b" with no line end"),
            5 => ("", b"\non two lines\n\n\tIndented\n"),
            _ => ("", b"\n"),
        };
        let message = [format!("Commit {serial}").as_bytes(), body].concat();
        let who = format!(
            "Writer {serial} <w@example.com> {} -0330",
            1_600_000_000 + serial
        );
        let from = if branch == "feature" && serial == UPSTREAM_COMMITS + 2 {
            "from :1\n"
        } else {
            ""
        };
        let header = format!(
            "commit refs/heads/{branch}\nmark :{serial}\nauthor {who}\ncommitter {who}\n{encoding}"
        );
        self.stream.extend(
            [
                format!("{header}data {}\n", message.len()).as_bytes(),
                &message,
                b"\n",
            ]
            .concat(),
        );
        self.stream.extend(format!("{from}deleteall\n").bytes());
        for (path, lines) in files {
            let text = lines.join("\n") + "\n";
            self.stream
                .extend(format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len()).bytes());
        }
    }
}

const UPSTREAM_COMMITS: usize = 3;
const OWN_COMMITS: usize = 7;

/// Makes `main` and `feature`, and returns a todo for them.
fn invent(repo: &Sandbox, seed: u64) -> String {
    let mut author = Author {
        rng: Rng::with_seed(seed),
        stream: Vec::new(),
        commits: 0,
    };
    let file = |n: usize| {
        (
            format!("dir{}/file{n}.txt", n % 4),
            numbered(&n.to_string().repeat(20), &[])
                .lines()
                .map(String::from)
                .collect(),
        )
    };
    let mut base: Files = (0..12).map(file).collect();
    base.insert("log".into(), vec!["first entry".into()]);
    if author.rng.bool() {
        base.insert(".gitattributes".into(), vec!["log merge=union".into()]);
    }
    author.commit("main", &base);
    for (branch, commits) in [("main", UPSTREAM_COMMITS), ("feature", OWN_COMMITS)] {
        let mut files = base.clone();
        for _ in 0..commits {
            author.change(&mut files);
            author.commit(branch, &files);
        }
    }
    let stream = repo.home().join("stream");
    fs::write(&stream, author.stream).unwrap();
    let imported = repo
        .command("git")
        .args(["fast-import", "--quiet"])
        .stdin(File::open(stream).unwrap())
        .status();
    assert!(imported.unwrap().success());
    repo.git(&["checkout", "-q", "-f", "feature"]);

    let mut rng = author.rng;
    if rng.bool() {
        repo.git(&["config", "merge.directoryRenames", "true"]);
    }
    let mut ids: Vec<String> = repo
        .git(&["rev-list", "--reverse", "main..feature"])
        .lines()
        .map(String::from)
        .collect();
    for _ in 0..rng.usize(..3) {
        ids.swap(rng.usize(..OWN_COMMITS), rng.usize(..OWN_COMMITS));
    }
    let actions = [
        "pick", "pick", "pick", "pick", "pick", "fixup", "squash", "fixup -C", "drop",
    ];
    let line = |(index, id)| {
        format!(
            "{} {id}\n",
            if index == 0 {
                "pick"
            } else {
                rng.choice(actions).unwrap()
            }
        )
    };
    ids.iter().enumerate().map(line).collect()
}

/// Returns how many commits were made in memory.
fn agrees_with_git(repo: &Sandbox, todo: &str, base: &str) -> u64 {
    let (file, old_tip) = (repo.home().join("todo"), repo.rev("HEAD"));
    fs::write(&file, todo).unwrap();
    // Git stops to ask about a commit whose change the base has. We leave it out, so there is
    // nothing to compare.
    if !repo
        .run(&["preflight", base, "--todo", file.to_str().unwrap()])
        .each("/already_upstream", "sha")
        .is_empty()
    {
        return 0;
    }
    repo.set_env("GIT_SEQUENCE_EDITOR", "cp ~/todo");
    repo.try_git(&["rebase", "-i", base]);
    // Stopped inside a chain of fixups, git's HEAD has scratch text for a message. Ours has the
    // message so far.
    let is_scratch = repo.exists(".git/rebase-merge")
        && repo.subjects("HEAD^!")[0].starts_with("# This is a combination");
    let outcome = || {
        let range = format!("{base}..{}", if is_scratch { "HEAD^" } else { "HEAD" });
        let log = repo.git_bytes(&["log", "--format=raw", "--encoding=none", &range]);
        let head = repo.git_bytes(&["log", "-1", "--format=%T %P %an %ae %at"]);
        let commits = [head, log].concat().escape_ascii().to_string();
        (
            commits,
            repo.git(&["ls-files", "--stage"]),
            repo.exists(".git/rebase-merge"),
        )
    };
    let gits = outcome();
    repo.try_git(&["rebase", "--abort"]);
    repo.git(&["reset", "-q", "--hard", &old_tip]);

    let reply = repo.run(&["start", base, "--todo", file.to_str().unwrap()]);
    assert_eq!(outcome(), gits, "{todo}{:#}", reply.json);
    if !gits.2 {
        // Commits in another order can add up to another change, and then the verdict is right to
        // say so.
        let order = repo.git(&["rev-list", "--reverse", &format!("{base}..{old_tip}")]);
        let is_reordered = !order.lines().map(|id| todo.find(id)).is_sorted();
        let is_fair = |code: &String| is_reordered && code == "branch_change";
        assert!(
            reply.each("/verdict/findings", "code").iter().all(is_fair),
            "a false alarm: {todo}{:#}",
            reply.json
        );
    }
    reply["replay"]["in_memory"].as_u64().unwrap_or(0)
}

#[test]
fn random_todos_give_the_commits_that_git_gives() {
    let seeds = crate::support::seeds(27);
    let try_seed = |seed: u64| {
        let repo = Sandbox::new();
        let todo = invent(&repo, seed);
        agrees_with_git(
            &repo,
            &format!("# seed {seed}\n{todo}"),
            if seed % 4 == 3 { "main~3" } else { "main" },
        )
    };
    let outcomes: Vec<Option<u64>> = seeds
        .clone()
        .map(|seed| std::panic::catch_unwind(|| try_seed(seed)).ok())
        .collect();
    let failed: Vec<u64> = seeds
        .clone()
        .zip(&outcomes)
        .filter(|(_, outcome)| outcome.is_none())
        .map(|(seed, _)| seed)
        .collect();
    assert!(failed.is_empty(), "these seeds differ: {failed:?}");
    let in_memory: u64 = outcomes.into_iter().flatten().sum();
    println!("{in_memory} commits were made in memory");
    assert!(
        in_memory >= 2 * (seeds.end - seeds.start),
        "the fast path was hardly taken"
    );
}

fn picks(repo: &Sandbox) -> String {
    repo.git(&["log", "--reverse", "--format=pick %H", "main..HEAD"]) + "\n"
}

#[test]
fn attributes_count_from_the_commit_that_sets_them_until_the_one_that_removes_them() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    repo.commit("Merge by union", &[(".gitattributes", "f merge=union\n")]);
    repo.commit("Would conflict", &[("f", "mine\n")]);
    repo.commit("Merge as usual", &[(".gitattributes", "")]);
    repo.commit("Does conflict", &[("f", "mine, again\n")]);
    assert_eq!(agrees_with_git(&repo, &picks(&repo), "main"), 4);
    assert_eq!(repo.show("HEAD:f"), "upstream\nmine\n");
}

#[test]
fn a_new_file_follows_its_renamed_folder_only_where_git_is_told_so() {
    for (setting, in_memory) in [("true", 1), ("false", 1), ("conflict", 0)] {
        let repo = Sandbox::new();
        repo.git(&["config", "merge.directoryRenames", setting]);
        repo.commit("Base", &[("old/a", &numbered("a", &[]))]);
        repo.git(&["branch", "feature"]);
        repo.git(&["mv", "old", "new"]);
        repo.commit("Rename the folder", &[]);
        repo.git(&["checkout", "-q", "feature"]);
        repo.commit("Add to the folder", &[("old/b", "b\n")]);
        assert_eq!(agrees_with_git(&repo, &picks(&repo), "main"), in_memory);
        assert_eq!(repo.exists("old/b"), setting == "false");
    }
}

#[test]
fn a_file_that_ends_up_the_same_keeps_its_modification_time() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    repo.commit(
        "Change it",
        &[("mine", "changed\n"), ("folder/also", "also\n")],
    );
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let paths = ["mine", "folder/also", "f"].map(|path| repo.dir.join(path));
    for path in &paths {
        File::open(path).unwrap().set_modified(long_ago).unwrap();
    }
    let untouched = || {
        paths
            .each_ref()
            .map(|path| path.metadata().unwrap().modified().unwrap() == long_ago)
    };
    repo.run(&["start", "main", "--reword", "HEAD^=Reworded"])
        .ok()
        .state("idle");
    assert_eq!(untouched(), [true, true, false]);
    repo.run(&["undo"]).ok();
    assert_eq!(untouched(), [true, true, false]);
}
