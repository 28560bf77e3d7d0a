//! Takes a random part out of a commit.

use std::ops::Range;

use anyhow::{Context, Result};
use fastrand::Rng;

use crate::{
    case::Kind,
    history::Commit,
    repo::{Repo, text},
};

/// A commit that touches more files than this is mostly the work of a program.
const MOST_FILES: usize = 20;
const MOST_HUNKS: usize = 3;
const MOST_LINES: usize = 3;

struct File {
    path: String,
    mode: String,
    is_new: bool,
    old: Vec<u8>,
    new: Vec<u8>,
}

/// A run of changed lines with no context, as all three tools see one.
#[derive(Clone)]
struct Hunk {
    file: usize,
    old: Range<usize>,
    new: Range<usize>,
}

/// The commit's tree with some of its change undone, but never all of it.
pub fn tree_without(
    repo: &Repo,
    commit: &Commit,
    kind: Kind,
    rng: &mut Rng,
) -> Result<Option<String>> {
    let (files, hunks) = changes(repo, commit)?;
    let mut part = if kind == Kind::Lines {
        some_lines(&files, &hunks, rng)
    } else {
        some_hunks(&files, &hunks, rng)
    };
    if part.is_empty() {
        return Ok(None);
    }
    // Undoing the last hunk first keeps the line numbers of the others true.
    part.sort_by_key(|hunk| std::cmp::Reverse((hunk.file, hunk.new.start)));
    let index = repo.home.path().join("index");
    let git = |arguments: &[&str]| {
        text(
            repo.command("git")
                .args(arguments)
                .env("GIT_INDEX_FILE", &index),
        )
    };
    git(&["read-tree", &commit.tree])?;
    for hunks in part.chunk_by(|one, other| one.file == other.file) {
        let file = &files[hunks[0].file];
        let (old, mut new) = (lines(&file.old), lines(&file.new));
        for hunk in hunks {
            new.splice(hunk.new.clone(), old[hunk.old.clone()].iter().copied());
        }
        let blob = repo.git_with_input(&["hash-object", "-w", "--stdin"], &new.concat())?;
        git(&["update-index", "--cacheinfo", &file.mode, &blob, &file.path])?;
    }
    git(&["write-tree"]).map(Some)
}

/// One hunk half of the time, and otherwise a few. A new file is never withheld, since nothing in
/// the branch could tell where it goes.
fn some_hunks(files: &[File], hunks: &[Hunk], rng: &mut Rng) -> Vec<Hunk> {
    let mut part: Vec<Hunk> = hunks
        .iter()
        .filter(|hunk| !files[hunk.file].is_new)
        .cloned()
        .collect();
    rng.shuffle(&mut part);
    let wanted = if rng.bool() {
        1
    } else {
        rng.usize(2..=MOST_HUNKS)
    };
    part.truncate(wanted.min(hunks.len().saturating_sub(1)));
    part
}

/// A run of the lines that one hunk adds, with words in it.
fn some_lines(files: &[File], hunks: &[Hunk], rng: &mut Rng) -> Vec<Hunk> {
    let long: Vec<&Hunk> = hunks.iter().filter(|hunk| hunk.new.len() > 1).collect();
    let Some(hunk) = rng.choice(long) else {
        return Vec::new();
    };
    let count = rng.usize(1..=MOST_LINES.min(hunk.new.len() - 1));
    let start = rng.usize(hunk.new.start..=hunk.new.end - count);
    let new = start..start + count;
    let run = lines(&files[hunk.file].new)[new.clone()].concat();
    if !run.iter().any(u8::is_ascii_alphanumeric) {
        return Vec::new();
    }
    vec![Hunk {
        file: hunk.file,
        old: 0..0,
        new,
    }]
}

/// The ordinary files that a commit adds or edits, and their hunks.
fn changes(repo: &Repo, commit: &Commit) -> Result<(Vec<File>, Vec<Hunk>)> {
    let (mut files, mut hunks) = (Vec::new(), Vec::new());
    let raw = repo.git(&[
        "diff-tree",
        "-r",
        "-z",
        "-M",
        "--diff-filter=AM",
        "--no-commit-id",
        &commit.id,
    ])?;
    let fields: Vec<&str> = raw.split_terminator('\0').collect();
    if fields.len() > 2 * MOST_FILES {
        return Ok((files, hunks));
    }
    let read = |blob| anyhow::Ok(repo.try_git(&["cat-file", "blob", blob])?.stdout);
    for entry in fields.chunks_exact(2) {
        let (words, path) = (entry[0].split(' ').collect::<Vec<_>>(), entry[1]);
        let [_, mode @ ("100644" | "100755"), old, new, status] = words[..] else {
            continue;
        };
        let patch = repo.git(&[
            "--literal-pathspecs",
            "diff-tree",
            "-p",
            "-U0",
            &commit.id,
            "--",
            path,
        ])?;
        for header in patch.lines().filter_map(|line| line.strip_prefix("@@ -")) {
            let hunk = hunk(files.len(), header);
            hunks.push(hunk.with_context(|| format!("cannot read the hunk {header}"))?);
        }
        let is_new = status == "A";
        files.push(File {
            path: path.into(),
            mode: mode.into(),
            is_new,
            old: if is_new { Vec::new() } else { read(old)? },
            new: read(new)?,
        });
    }
    Ok((files, hunks))
}

fn hunk(file: usize, header: &str) -> Option<Hunk> {
    let range = |side: &str| {
        let (start, count) = side.split_once(',').unwrap_or((side, "1"));
        let (start, count): (usize, usize) = (start.parse().ok()?, count.parse().ok()?);
        // An empty side is numbered by the line before it.
        let start = start - usize::from(count > 0);
        Some(start..start + count)
    };
    let (old, new) = header.split_once(" @@")?.0.split_once(" +")?;
    Some(Hunk {
        file,
        old: range(old)?,
        new: range(new)?,
    })
}

fn lines(content: &[u8]) -> Vec<&[u8]> {
    content.split_inclusive(|&byte| byte == b'\n').collect()
}
