use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::system::identity;
use crate::support::{Reply, Sandbox};

/// `NAME 1` to `NAME count`, one a line.
pub fn lines(name: &str, count: usize) -> String {
    (1..=count)
        .map(|number| format!("{name} {number}\n"))
        .collect()
}

/// `feature` on a `main` with these files. The user is the author of every commit.
pub fn branch_on(files: &[(&str, &str)]) -> Sandbox {
    let repo = Sandbox::new();
    repo.set_env("GIT_AUTHOR_NAME", "Author");
    repo.set_env("GIT_AUTHOR_EMAIL", "author@example.com");
    repo.commit("Base", &[&[("other.txt", "other\n")], files].concat());
    repo.git(&["checkout", "-q", "-b", "feature"]);
    repo
}

/// The commits One, Two and Three each add three lines to both `a.txt` and `b.txt`.
pub fn three_commits() -> Sandbox {
    let base = lines("base", 12);
    let repo = branch_on(&[("a.txt", &base), ("b.txt", &base)]);
    for (name, after) in [
        ("One", "base 2\n"),
        ("Two", "base 6\n"),
        ("Three", "base 10\n"),
    ] {
        for file in ["a", "b"] {
            let added = lines(&format!("{file} {name}"), 3);
            replace(
                &repo,
                &format!("{file}.txt"),
                after,
                &format!("{after}{added}"),
            );
        }
        repo.commit(name, &[]);
    }
    repo
}

#[track_caller]
pub fn replace(repo: &Sandbox, path: &str, old: &str, new: &str) {
    let text = repo.read(path);
    assert!(text.contains(old), "{path} lacks {old:?}");
    repo.write(path, text.replacen(old, new, 1));
}

/// An edit that belongs to no commit, and an untracked file.
pub fn add_bystanders(repo: &Sandbox) {
    repo.write("other.txt", "other, and unrelated\n");
    repo.write("notes.txt", "untracked\n");
}

/// Each working file's bytes, mode, inode and modification time.
pub fn working_files(repo: &Sandbox) -> BTreeMap<PathBuf, String> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![repo.dir.clone()]);
    while let Some(path) = pending.pop() {
        let about = path.symlink_metadata().unwrap();
        if about.is_dir() {
            let inside = path.read_dir().unwrap().map(|entry| entry.unwrap().path());
            pending.extend(inside.filter(|path| !path.ends_with(".git")));
        } else {
            let bytes = std::fs::read(&path).unwrap_or_default();
            found.insert(
                path,
                format!("{} {}", identity(&about), bytes.escape_ascii()),
            );
        }
    }
    found
}

/// Makes a call that has to land with a good verdict, and leave every working file alone.
#[track_caller]
pub fn lands(repo: &Sandbox, arguments: &[&str]) -> Reply {
    let before = working_files(repo);
    let reply = repo.run(arguments);
    assert_eq!(reply["verdict"]["ok"], true, "{:#}", reply.json);
    assert_eq!(reply["verdict"]["sum_identical"], true);
    assert!(reply["backup"]["id"].is_string());
    assert_eq!(working_files(repo), before);
    reply
}

pub fn hunks(listing: &Reply) -> Vec<(&str, &Value)> {
    let files = listing["files"]
        .as_array()
        .unwrap_or_else(|| panic!("{:#}", listing.json));
    files
        .iter()
        .flat_map(|file| {
            file["hunks"]
                .as_array()
                .unwrap()
                .iter()
                .map(|hunk| (file["path"].as_str().unwrap(), hunk))
        })
        .collect()
}

/// The id of the one hunk whose diff holds this text.
#[track_caller]
pub fn id_of(listing: &Reply, text: &str) -> String {
    let mut found = hunks(listing);
    found.retain(|(_, hunk)| hunk["diff"].as_str().unwrap().contains(text));
    assert_eq!(found.len(), 1, "{text:?} in {:#}", listing.json);
    found[0].1["id"].as_str().unwrap().into()
}

/// The changed lines of a `git diff` or a `git show`.
pub fn changed(repo: &Sandbox, command: &[&str]) -> Vec<String> {
    let patch = repo.git(&[command, &["--format=", "-U0"]].concat());
    let is_change = |line: &&str| {
        line.starts_with(['+', '-']) && !line.starts_with("+++") && !line.starts_with("---")
    };
    patch.lines().filter(is_change).map(str::to_owned).collect()
}

pub fn short_status(repo: &Sandbox) -> String {
    repo.git(&["status", "--porcelain", "--untracked-files=all"])
}

/// Runs a printed next step, which has to succeed.
#[track_caller]
pub fn take(repo: &Sandbox, step: &str) {
    let output = repo.sh(step);
    assert!(output.status.success(), "{step}: {output:?}");
}

/// The tree of all working files, as git sees them from the real index.
pub fn working_tree(repo: &Sandbox) -> String {
    // Without the index's time, git would miss an edit of the same size made in the same second.
    let script =
        "cp -p .git/index ../index; export GIT_INDEX_FILE=../index; git add -A; git write-tree";
    String::from_utf8(repo.sh(script).stdout).unwrap()
}
