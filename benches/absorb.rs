//! Stages a change whose commit is known, and counts where `absorb`, git-absorb and `jj absorb` put
//! it. The cases come from the pull requests of the given repositories, which are only read.
//!
//!     cargo bench --bench absorb -- [OPTIONS] REPOSITORY...
//!     cargo bench --bench absorb -- --speed REPOSITORY
//!
//! `--help` lists the options. `git-absorb` and `jj` are taken from `PATH`.

#[path = "absorb/case.rs"]
mod case;
#[path = "absorb/fixups.rs"]
mod fixups;
#[path = "absorb/history.rs"]
mod history;
#[path = "absorb/options.rs"]
mod options;
#[path = "absorb/part.rs"]
mod part;
#[path = "absorb/repo.rs"]
mod repo;
#[path = "absorb/score.rs"]
mod score;
#[path = "absorb/speed.rs"]
mod speed;
#[path = "absorb/tally.rs"]
mod tally;
#[path = "absorb/tools.rs"]
mod tools;
#[path = "absorb/withheld.rs"]
mod withheld;

use std::{path::Path, process::ExitCode};

use anyhow::{Result, ensure};
use case::{Case, Kind};
use fastrand::Rng;
use history::History;
use options::Options;
use repo::Repo;
use score::Outcome;
use tally::Tally;

/// A seeded sample of one kind's cases. It is oldest first, so that one case's checkout differs
/// little from the next.
fn sample(repo: &Repo, history: &History, kind: Kind, options: &Options) -> Result<Vec<Case>> {
    let mut branches = match kind {
        Kind::Fixups => fixups::branches(history),
        Kind::Withheld | Kind::Lines => withheld::branches(history),
    };
    if let Some(only) = &options.only {
        branches.retain(|branch| case::name(history, kind, branch) == *only);
    }
    Rng::with_seed(options.seed).shuffle(&mut branches);
    let mut cases = Vec::new();
    for branch in &branches {
        if cases.len() == options.cases(kind) {
            break;
        }
        if !repo.has_files_of(branch)? {
            continue;
        }
        let name = case::name(history, kind, branch);
        let case = match kind {
            Kind::Fixups => fixups::case(repo, name, branch)?,
            Kind::Withheld | Kind::Lines => withheld::case(repo, name, branch, kind, options.seed)?,
        };
        cases.extend(case.map(|case| (branch.tip().date, case)));
    }
    cases.sort_by_key(|(date, _)| *date);
    Ok(cases.into_iter().map(|(_, case)| case).collect())
}

fn measure(
    repo: &Repo,
    case: &Case,
    kind: Kind,
    options: &Options,
    tally: &mut Tally,
) -> Result<()> {
    let mut line = format!("{} {}", case.name, case.describe());
    let mut details = String::new();
    for &tool in &options.tools {
        let (outcome, said) = tool.attempt(repo, case, options)?;
        line += &format!(" {}={outcome}", tool.name());
        if outcome == Outcome::Failed || options.only.is_some() {
            details += &format!("\n  {}: {}", tool.name(), said.trim());
        }
        tally.count(kind, tool, &outcome);
    }
    if options.verbose || !details.is_empty() {
        println!("{line}{details}");
    }
    Ok(())
}

fn compare(source: &Path, options: &Options, tally: &mut Tally) -> Result<()> {
    let name = history::name(source);
    let is_wanted = |prefix: &str| {
        let only = options.only.as_ref();
        only.is_none_or(|only| only.starts_with(prefix))
    };
    if !is_wanted(&format!("{name}/")) {
        return Ok(());
    }
    let repo = Repo::borrowing(source, options.keep.as_deref())?;
    let history = History::read(&repo, source)?;
    for &kind in &options.kinds {
        if !is_wanted(&format!("{name}/{}/", kind.name())) {
            continue;
        }
        let cases = sample(&repo, &history, kind, options)?;
        eprintln!("{name}: {} {}", cases.len(), kind.name());
        for case in &cases {
            measure(&repo, case, kind, options, tally)?;
            if options.keep.is_some() {
                case.stage(&repo)?;
                println!("It is staged in {}, on `main`:", repo.dir.display());
                print!("{}", case.listing(&repo)?);
            }
        }
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    let Some(options) = Options::parse()? else {
        print!("{}", options::USAGE);
        return Ok(ExitCode::SUCCESS);
    };
    if let Some(source) = &options.speed {
        speed::compare(source, &options)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut tally = Tally::default();
    for source in &options.repositories {
        compare(source, &options, &mut tally)?;
    }
    ensure!(!tally.is_empty(), "no case was found");
    tally.print();
    Ok(if tally.has_failures() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
