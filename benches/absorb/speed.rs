//! Times `absorb` beside `git absorb --and-rebase` on a long branch of a real repository.

use std::{
    fs,
    path::Path,
    thread::sleep,
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::{
    options::Options,
    repo::{Repo, text},
    tools::{git_absorb_command, our_command},
};

const COMMITS: usize = 50;

/// The first commit is among them, so that the whole branch is rewritten.
const MENDED: [usize; 5] = [0, 10, 20, 30, 40];

/// Each commit adds a line here, to a file that is at least twice as long.
const LINE: usize = 50;

/// Makes commits that each add a line to a real file, and returns the tip and a tree in which five
/// of those lines are changed. Real commits would not do, because both tools must choose alike for
/// their times to compare.
fn branch(repo: &Repo, base: &str, seed: u64) -> Result<(String, String)> {
    repo.reset(base, base, base)?;
    let listing = repo.git(&["ls-files", "-z"])?;
    let mut paths: Vec<_> = listing
        .split_terminator('\0')
        .map(|path| repo.dir.join(path))
        .collect();
    Rng::with_seed(seed).shuffle(&mut paths);
    paths.retain(|path| !path.is_symlink());
    let files: Vec<_> = paths
        .iter()
        .filter_map(|path| Some((path, fs::read_to_string(path).ok()?)))
        .filter(|(_, content)| !content.contains('\0') && content.lines().count() >= 2 * LINE)
        .take(COMMITS)
        .collect();
    ensure!(
        files.len() == COMMITS,
        "the repository has too few long text files"
    );
    let add = |place: usize, line: &str| {
        let (path, content) = &files[place];
        let mut lines: Vec<&str> = content.split_inclusive('\n').collect();
        lines.insert(LINE, line);
        fs::write(path, lines.concat())
    };
    for place in 0..COMMITS {
        add(place, "A line with a mistake\n")?;
        repo.git(&["commit", "-qam", &format!("Add line {place}")])?;
    }
    for place in MENDED {
        add(place, "A mended line\n")?;
    }
    repo.git(&["add", "--update"])?;
    Ok((
        repo.git(&["rev-parse", "HEAD"])?,
        repo.git(&["write-tree"])?,
    ))
}

pub fn compare(source: &Path, options: &Options) -> Result<()> {
    let repo = Repo::borrowing(source, None)?;
    let base = repo.git_in(source, &["rev-parse", "HEAD"])?;
    let (tip, staged) = branch(&repo, &base, options.seed)?;
    let mut contenders = [
        ("ours", our_command(&repo, &base, options)?, Vec::new()),
        (
            "git absorb --and-rebase",
            git_absorb_command(&repo, &base),
            Vec::new(),
        ),
    ];
    let mut first_trees = None;
    for _ in 0..options.rounds {
        for (name, command, times) in &mut contenders {
            repo.reset(&base, &tip, &staged)?;
            // Git reads every file again that was written in the same second as the index. The wait
            // also gives each run a date of its own, so that none finds its commits already
            // written.
            let now = SystemTime::UNIX_EPOCH.elapsed()?;
            sleep(Duration::from_millis(1050 - u64::from(now.subsec_millis())));
            repo.git(&["update-index", "-q", "--refresh", "--force-write-index"])?;
            let started = Instant::now();
            text(command)?;
            times.push(started.elapsed().as_secs_f64());
            let trees = repo.git(&["log", "--format=%T", "topic", "--not", &base])?;
            ensure!(
                trees.starts_with(&staged) && trees.lines().count() == COMMITS,
                "{name} did not absorb everything"
            );
            ensure!(
                *first_trees.get_or_insert_with(|| trees.clone()) == trees,
                "the tools reach different trees"
            );
        }
    }
    let medians = contenders.map(|(name, _, mut times)| {
        times.sort_by(f64::total_cmp);
        (name, times[times.len() / 2])
    });
    println!("{} hunks into {COMMITS} commits", MENDED.len());
    for (name, median) in medians {
        println!(
            "  {name:<26}{:>8.1} ms {:>6.2}",
            median * 1e3,
            median / medians[1].1
        );
    }
    Ok(())
}
