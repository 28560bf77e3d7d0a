//! The histories to rebase. Each has `feature` checked out, its tip tagged `before`, and `main`
//! ahead of its fork point.

use std::{io::Write as _, path::Path, process::Stdio};

use anyhow::{Context, Result, ensure};

use crate::timing::{Bench, Repo};

/// How far the real repository's branch is behind, in first-parent commits.
const BEHIND: &str = "~200";

/// How a synthetic history differs from the plain one.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Each commit changes one file, and the base has changed every tenth of those elsewhere.
    Plain,
    /// The second half of the commits are fixups of the first half.
    Fixups,
    /// Each commit has a branch of its own.
    Stacked,
    /// Every fifth commit merges the one before it, which is on a side branch.
    Merges,
    /// The base has a copy of every commit.
    Upstream,
    /// The base has changed every file, without a conflict.
    Overlapping,
    /// The commit in the middle conflicts.
    OneConflict,
    /// Every commit conflicts.
    AllConflicts,
}

type File = (String, Vec<u8>);

/// A file of which only the first and the last line ever change.
fn file(number: usize, first: &str, last: &str) -> File {
    let path = format!("d{}/e{}/f{number}.txt", number / 1_000, number / 50 % 20);
    let middle = format!("line of {number}\n").repeat(20);
    (path, format!("{first}\n{middle}{last}\n").into())
}

pub fn synthetic(bench: &Bench, shape: Shape, files: usize, commits: usize) -> Result<Repo<'_>> {
    let touched: Vec<usize> = (0..commits)
        .map(|commit| commit * (files / commits))
        .collect();
    let mut stream = Stream::default();
    let originals = (0..files).map(|number| file(number, "first", "last"));
    let root = stream.commit("main", "Begin", &[], originals);
    write_feature(&mut stream, shape, root, &touched);
    write_base(&mut stream, shape, files, &touched);
    let repo = bench.empty()?;
    repo.sh("git init -q -b main")?;
    import(&repo, &stream)?;
    Ok(repo)
}

/// Writes one commit for each touched file, and tags the one in the middle as `middle`.
fn write_feature(stream: &mut Stream, shape: Shape, mut tip: String, touched: &[usize]) {
    let half = touched.len() / 2;
    let mut previous = tip.clone();
    for (index, &number) in touched.iter().enumerate() {
        let mut subject = format!("Change {index}");
        let mut change = file(number, "changed", "last");
        let mut parents = vec![&*tip];
        if shape == Shape::Fixups && index >= half {
            subject = format!("fixup! Change {}", index - half);
            change = file(touched[index - half], "fixed", "last");
        } else if shape == Shape::Merges && index % 5 == 4 {
            change = file(touched[index - 1], "changed", "last");
            parents = vec![&previous, &tip];
        }
        let commit = stream.commit("feature", &subject, &parents, [change]);
        if shape == Shape::Stacked {
            stream.point(&format!("refs/heads/part-{index}"), &commit);
        }
        if index == half {
            stream.point("refs/tags/middle", &commit);
        }
        previous = std::mem::replace(&mut tip, commit);
    }
}

fn write_base(stream: &mut Stream, shape: Shape, files: usize, touched: &[usize]) {
    let clean = |number| file(number, "first", "changed");
    let conflicting = |number| file(number, "rewritten", "last");
    let changes: Vec<File> = match shape {
        Shape::Upstream => {
            for (index, &number) in touched.iter().enumerate() {
                let change = file(number, "changed", "last");
                stream.commit("main", &format!("Copy {index}"), &[], [change]);
            }
            vec![clean(files - 1)]
        }
        Shape::Overlapping => (0..files).map(clean).collect(),
        Shape::OneConflict => vec![conflicting(touched[touched.len() / 2])],
        Shape::AllConflicts => touched.iter().copied().map(conflicting).collect(),
        Shape::Plain | Shape::Fixups | Shape::Stacked | Shape::Merges => {
            touched.iter().copied().step_by(10).map(clean).collect()
        }
    };
    stream.commit("main", "Move on", &[], changes);
}

/// 50 commits on an older commit of a real history. Each adds a line to another file, and all
/// merge cleanly.
pub fn real<'a>(bench: &'a Bench, path: &Path) -> Result<Repo<'a>> {
    let repo = bench.empty()?;
    ensure!(
        repo.command("git")
            .args(["clone", "-q", "--shared", "--no-checkout"])
            .arg(path)
            .arg(".")
            .status()?
            .success()
    );
    repo.sh("git update-ref refs/heads/main HEAD && git remote remove origin")?;
    let changes = clean_changes(&repo, 50)?;
    let (base, mut stream) = (
        repo.sh(&format!("git rev-parse main{BEHIND}"))?,
        Stream::default(),
    );
    for (index, change) in changes.into_iter().enumerate() {
        let from = (index == 0).then_some(base.trim());
        stream.commit(
            "feature",
            &format!("Change {index}"),
            from.as_slice(),
            [change],
        );
    }
    import(&repo, &stream)?;
    let both = repo.sh(
        "{ git diff --name-only before~50 before; git diff --name-only before~50 main; } |
        sort | uniq -d | wc -l",
    )?;
    println!("real: the base changed {} of the 50 files too", both.trim());
    Ok(repo)
}

/// Changes to as many different files at `BEHIND`, none of which conflicts with `main`.
fn clean_changes(repo: &Repo, count: usize) -> Result<Vec<File>> {
    let listing = repo.sh(&format!(
        "git ls-tree -r main{BEHIND} | grep ^100644 | cut -f2 | grep -E \
         '^[^\"]*[.](c|h|py|js|rs|go)$'"
    ))?;
    let candidates: Vec<&str> = listing.lines().collect();
    let mut changes = Vec::new();
    for name in candidates
        .iter()
        .step_by((candidates.len() * 5 / (count * 8)).max(1))
    {
        let show = |revision: &str| {
            repo.command("git")
                .args(["show", &format!("{revision}:{name}")])
                .output()
                .map(|output| output.stdout)
        };
        let (old, new) = (show(&format!("main{BEHIND}"))?, show("main")?);
        if old.len() > 400 && new.starts_with(&old[..400]) {
            changes.push((name.to_string(), [b"\n", &old[..]].concat()));
        }
    }
    ensure!(
        changes.len() >= count,
        "the repository has too few source files"
    );
    changes.truncate(count);
    Ok(changes)
}

/// Adds the stack `part-1`, `part-2` and so on to a `real` history, with their tips tagged `old-1`
/// and so on.
pub fn add_stack(repo: &Repo, branches: usize, commits: usize) -> Result<()> {
    let (mut tip, mut stream) = (
        repo.sh(&format!("git rev-parse main{BEHIND}"))?,
        Stream::default(),
    );
    for (index, change) in clean_changes(repo, branches * commits)?
        .into_iter()
        .enumerate()
    {
        let part = index / commits + 1;
        tip = stream.commit(
            &format!("part-{part}"),
            &format!("Step {index}"),
            &[tip.trim()],
            [change],
        );
        stream.point(&format!("refs/tags/old-{part}"), &tip);
    }
    stream.write_to(repo)
}

/// Input for `git fast-import`.
#[derive(Default)]
struct Stream {
    bytes: Vec<u8>,
    commits: usize,
}

impl Stream {
    /// Returns the new commit's mark. With no `parents`, it follows the branch's tip.
    fn commit(
        &mut self,
        branch: &str,
        subject: &str,
        parents: &[&str],
        files: impl IntoIterator<Item = File>,
    ) -> String {
        self.commits += 1;
        let mark = format!(":{}", self.commits);
        let now = jiff::Timestamp::now().as_second();
        self.line(&format!("commit refs/heads/{branch}\nmark {mark}"));
        self.line(&format!("committer Bench <bench@example.com> {now} +0000"));
        self.data(format!("{subject}\n").as_bytes());
        for (keyword, parent) in ["from", "merge"].iter().zip(parents) {
            self.line(&format!("{keyword} {parent}"));
        }
        for (path, content) in files {
            self.line(&format!("M 100644 inline {path}"));
            self.data(&content);
        }
        mark
    }

    fn write_to(&self, repo: &Repo) -> Result<()> {
        let mut child = repo
            .command("git")
            .args(["fast-import", "--quiet"])
            .stdin(Stdio::piped())
            .spawn()?;
        child
            .stdin
            .take()
            .context("no pipe")?
            .write_all(&self.bytes)?;
        ensure!(child.wait()?.success(), "git fast-import failed");
        Ok(())
    }

    fn point(&mut self, name: &str, commit: &str) {
        self.line(&format!("reset {name}\nfrom {commit}"));
    }

    fn line(&mut self, line: &str) {
        self.bytes.extend(line.bytes().chain([b'\n']));
    }

    fn data(&mut self, data: &[u8]) {
        self.line(&format!("data {}", data.len()));
        self.bytes.extend(data);
    }
}

fn import(repo: &Repo, stream: &Stream) -> Result<()> {
    stream.write_to(repo)?;
    repo.sh("git tag before feature && git checkout -qf feature")?;
    // The pause keeps the index from being as young as the files,
    // which makes git read them all again.
    repo.sh("sleep 1 && git update-index -q --really-refresh")
        .map(drop)
}
