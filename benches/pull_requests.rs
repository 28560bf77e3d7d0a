//! Rebases a repository's real pull requests, a merge's second parent onto its first: once
//! honestly, and once with an injury. Counts false alarms and misses beside what `git range-diff`
//! signals, and compares the forecast and the commit ids with git's own rebase.
//!
//!     cargo bench --bench pull_requests -- REPOSITORY [COUNT | MERGE...]

#[path = "pull_requests/case.rs"]
mod case;
#[path = "../tests/it/verdict/driving.rs"]
mod driving;
#[path = "../tests/it/verdict/injuries.rs"]
mod injuries;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/support/mod.rs"]
mod support;

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
    process::ExitCode,
};

use anyhow::{Context, Result};
use case::PullRequest;
use support::Sandbox;

const MOST_COMMITS: usize = 30;

/// How often each thing happened, of how many chances.
#[derive(Default)]
struct Tally {
    rows: BTreeMap<String, (usize, usize)>,
    disagreements: usize,
}

impl Tally {
    fn count(&mut self, row: &str, happened: bool) {
        let (times, chances) = self.rows.entry(row.into()).or_default();
        (*times, *chances) = (*times + usize::from(happened), *chances + 1);
    }

    /// Counts something that should never happen, and prints it if it did.
    fn fault(&mut self, row: &str, merge: &str, fault: Option<String>) {
        self.count(row, fault.is_some());
        if let Some(fault) = fault {
            self.disagreements += 1;
            println!("{merge} {row}: {fault}");
        }
    }
}

/// A seeded sample, oldest first, of the merges whose second parent is a straight line of commits
/// that forked before the first. Up to half of it conflict.
fn sample(repo: &Sandbox, count: usize) -> Vec<String> {
    let merges = repo.git(&[
        "rev-list",
        "--reverse",
        "--min-parents=2",
        "--max-parents=2",
        "HEAD",
    ]);
    let mut merges: Vec<(usize, &str)> = merges.lines().enumerate().collect();
    fastrand::Rng::with_seed(1).shuffle(&mut merges);
    let (mut conflicted, mut clean) = (Vec::new(), Vec::new());
    for (age, merge) in merges {
        let (base, tip) = (format!("{merge}^1"), format!("{merge}^2"));
        let commits = repo.git(&[
            "rev-list",
            "--parents",
            &format!("-{}", MOST_COMMITS + 1),
            &tip,
            "--not",
            &base,
        ]);
        let is_straight = commits.lines().all(|line| line.split(' ').count() == 2);
        if !is_straight
            || !(1..=MOST_COMMITS).contains(&commits.lines().count())
            || commits.ends_with(&repo.rev(&base))
        {
            continue;
        }
        match repo
            .try_git(&["merge-tree", "--write-tree", &base, &tip])
            .status
            .code()
        {
            Some(0) => clean.push((age, merge)),
            Some(1) if conflicted.len() < count / 2 => conflicted.push((age, merge)),
            _ => {}
        }
        if conflicted.len() == count / 2 && conflicted.len() + clean.len() >= count {
            break;
        }
    }
    let mut chosen: Vec<_> = conflicted.into_iter().chain(clean).take(count).collect();
    chosen.sort_unstable();
    chosen.into_iter().map(|(_, merge)| merge.into()).collect()
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let (source, rest) = arguments
        .split_first()
        .context("usage: pull_requests REPOSITORY [COUNT | MERGE...]")?;
    let source = dunce::canonicalize(source).with_context(|| format!("cannot open {source}"))?;
    let repo = Sandbox::without_repository();
    repo.git(&[
        "clone",
        "-q",
        "--shared",
        "--no-checkout",
        "--no-tags",
        &source.to_string_lossy(),
        ".",
    ]);
    repo.git(&["remote", "remove", "origin"]);
    let merges = match rest {
        [] => sample(&repo, 100),
        [count] if count.len() < 5 => sample(&repo, count.parse().context("COUNT is a number")?),
        merges => merges.iter().map(|merge| repo.rev(merge)).collect(),
    };
    let mut tally = Tally::default();
    for (done, merge) in merges.iter().enumerate() {
        eprintln!("{} of {}: {merge}", done + 1, merges.len());
        let ran = catch_unwind(AssertUnwindSafe(|| {
            PullRequest::new(&repo, merge).measure(&mut tally)
        }));
        tally.fault(
            "pull requests: could not be measured",
            merge,
            ran.err().map(|_| "see the panic".into()),
        );
    }
    for (row, (times, chances)) in &tally.rows {
        println!("{times:>5} of {chances:<5} {row}");
    }
    Ok(if tally.disagreements == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
