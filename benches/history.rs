//! `history PATH` beside `git log --follow`, for renamed files of a real repository: do they agree,
//! and how long does each take?
//!
//!     cargo bench --bench history -- REPOSITORY [FILES]

use std::{
    collections::{BTreeMap, BTreeSet},
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const BINARY: &str = env!("CARGO_BIN_EXE_git-rebase-safe");
const MOST_COMMITS: usize = 100;
const NAMESAKE: &str = "git lists another file of the same name";
const TIMED_RUNS: usize = 5;
const TIMED_FOR: Duration = Duration::from_millis(1500);

struct Repository(String);

/// One commit of `git log --follow --name-status`.
struct Followed {
    sha: String,
    status: char,
}

impl Repository {
    fn run(&self, program: &str, arguments: &[&str]) -> Result<String> {
        let output = Command::new(program)
            .current_dir(&self.0)
            .args(arguments)
            .output()?;
        ensure!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// A seeded sample of the files at HEAD that got their name by a rename.
    fn renamed_files(&self, count: usize) -> Result<Vec<String>> {
        let renamed = self.run(
            "git",
            &[
                "log",
                "-z",
                "-M",
                "--diff-filter=R",
                "--name-only",
                "--format=",
            ],
        )?;
        let present = self.run("git", &["ls-tree", "-r", "-z", "--name-only", "HEAD"])?;
        let names = |listing: &str| {
            listing
                .split_terminator('\0')
                .map(String::from)
                .collect::<BTreeSet<_>>()
        };
        let mut files: Vec<String> = names(&renamed)
            .intersection(&names(&present))
            .cloned()
            .collect();
        fastrand::Rng::with_seed(1).shuffle(&mut files);
        files.truncate(count);
        Ok(files)
    }

    fn ours(&self, path: &str) -> Result<Vec<String>> {
        let report = self.run(
            BINARY,
            &[
                "history",
                "--json",
                "--limit",
                &MOST_COMMITS.to_string(),
                "--",
                path,
            ],
        )?;
        let report: Value = serde_json::from_str(&report)?;
        let commits = report["commits"].as_array().context("no commits")?;
        Ok(commits
            .iter()
            .filter_map(|commit| commit["sha"].as_str().map(String::from))
            .collect())
    }

    fn gits(&self, path: &str) -> Result<Vec<Followed>> {
        let limit = format!("--max-count={MOST_COMMITS}");
        let log = self.run(
            "git",
            &[
                "log",
                "--follow",
                &limit,
                "--name-status",
                "--format=%x00%H",
                "--",
                path,
            ],
        )?;
        let parse = |record: &str| {
            let mut words = record.split_whitespace();
            Some(Followed {
                sha: words.next()?.into(),
                status: words.next()?.chars().next()?,
            })
        };
        Ok(log.split('\0').filter_map(parse).collect())
    }

    /// Why the two lists differ, with one commit to look at for each cause.
    fn differences(&self, path: &str) -> Result<BTreeMap<&'static str, String>> {
        let (ours, gits) = (self.ours(path)?, self.gits(path)?);
        let ours_at = |commit: &Followed| ours.iter().position(|sha| *sha == commit.sha);
        // Where a list is full, nothing is known of what follows the last commit that both have.
        let ours_end = gits
            .iter()
            .filter_map(ours_at)
            .max()
            .filter(|_| gits.len() == MOST_COMMITS);
        let gits_end = gits
            .iter()
            .rposition(|commit| ours_at(commit).is_some())
            .filter(|_| ours.len() == MOST_COMMITS);

        let mut causes = BTreeMap::new();
        for sha in ours.iter().take(ours_end.unwrap_or(MOST_COMMITS)) {
            if gits.iter().all(|commit| commit.sha != *sha) {
                let is_merge = self
                    .run("git", &["show", "-s", "--format=%P", sha])?
                    .contains(' ');
                let cause = match is_merge {
                    true => "git omits a merge that changed the file",
                    false if self.changes(sha, path)? => "git loses the name on another branch",
                    false => "UNEXPLAINED: only ours has a commit",
                };
                causes.entry(cause).or_insert_with(|| sha.clone());
            }
        }
        for (position, commit) in gits
            .iter()
            .enumerate()
            .take(gits_end.unwrap_or(MOST_COMMITS))
        {
            let birth = gits[..position]
                .iter()
                .rfind(|newer| matches!(newer.status, 'A' | 'C') && ours_at(newer).is_some());
            if ours_at(commit).is_none() {
                let cause = match birth.map(|birth| birth.status) {
                    Some('C') => {
                        "git goes on into another file that it takes for the source of a copy"
                    }
                    Some(_) => NAMESAKE,
                    None if commit.status == 'D' => NAMESAKE,
                    None => "UNEXPLAINED: only git has a commit",
                };
                causes.entry(cause).or_insert_with(|| commit.sha.clone());
            }
        }
        Ok(causes)
    }

    /// Whether git, asked from that commit, agrees that it changed the file under the name that
    /// `read` gives.
    fn changes(&self, sha: &str, path: &str) -> Result<bool> {
        let Ok(read) = self.run(
            BINARY,
            &[
                "read",
                "--json",
                "--lines",
                "1",
                "--revision",
                sha,
                "--",
                path,
            ],
        ) else {
            return Ok(false);
        };
        let read: Value = serde_json::from_str(&read)?;
        let name = read["path"].as_str().context("no path")?;
        Ok(!self
            .run("git", &["diff-tree", "-r", "--root", sha, "--", name])?
            .is_empty())
    }

    /// The best times of ours and git's at the default limit, run in turn.
    fn times(&self, path: &str) -> Result<[Duration; 2]> {
        let commands = [
            (BINARY, &["history", "--json", "--", path][..]),
            (
                "git",
                &[
                    "log",
                    "--follow",
                    "--max-count=20",
                    "--format=%H %aI %an <%ae> %s",
                    "--",
                    path,
                ],
            ),
        ];
        let mut best = [Duration::MAX; 2];
        let began = Instant::now();
        for _ in (0..TIMED_RUNS).take_while(|_| began.elapsed() < TIMED_FOR) {
            for (best, (program, arguments)) in best.iter_mut().zip(commands) {
                let start = Instant::now();
                self.run(program, arguments)?;
                *best = start.elapsed().min(*best);
            }
        }
        Ok(best)
    }
}

fn main() -> Result<()> {
    let mut arguments = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench");
    let Some(repository) = arguments.next().map(Repository) else {
        println!("Name a repository: cargo bench --bench history -- REPOSITORY [FILES]");
        return Ok(());
    };
    let files =
        repository.renamed_files(arguments.next().map_or(Ok(100), |count| count.parse())?)?;
    let (mut tally, mut ratios, mut totals) = (
        BTreeMap::<&str, usize>::new(),
        Vec::new(),
        [Duration::ZERO; 2],
    );
    for path in &files {
        let (causes, [ours, gits]) = (repository.differences(path)?, repository.times(path)?);
        println!("{path}: {ours:.0?} against {gits:.0?} {causes:?}");
        for cause in causes
            .keys()
            .copied()
            .chain(causes.is_empty().then_some("the same commits"))
        {
            *tally.entry(cause).or_default() += 1;
        }
        ratios.push(ours.div_duration_f64(gits));
        totals = [totals[0] + ours, totals[1] + gits];
    }
    println!("\nOf {} renamed files:", files.len());
    for (cause, count) in tally {
        println!("{count:5} {cause}");
    }
    ratios.sort_by(f64::total_cmp);
    let (median, worst) = ratios
        .get(ratios.len() / 2)
        .zip(ratios.last())
        .context("no file was ever renamed")?;
    println!(
        "Time, ours over git's: median {median:.2}, worst {worst:.2}; in all {:.1?} over {:.1?}",
        totals[0], totals[1]
    );
    Ok(())
}
