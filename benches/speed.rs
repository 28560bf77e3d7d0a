//! Whole-process time beside `git rebase`, `git replay` and jj, as ratios of medians over
//! interleaved rounds, and how that time grows with the number of commits.
//!
//!     cargo bench --bench speed -- [--repo PATH] [--binary PATH] [--rounds N] [--quick] [WORD...]

#[path = "speed/beside_git.rs"]
mod beside_git;
#[path = "speed/growth.rs"]
mod growth;
#[path = "speed/histories.rs"]
mod histories;
#[path = "speed/jj.rs"]
mod jj;
#[path = "speed/stacks.rs"]
mod stacks;
#[path = "speed/timing.rs"]
mod timing;

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Result, ensure};
use clap::Parser;

#[derive(Parser)]
struct Options {
    /// Run only the cases whose names hold one of these words
    words: Vec<String>,
    /// The repository for the cases named "real". They run in a clone, so it is only read
    #[arg(long, value_name = "PATH")]
    repo: Option<PathBuf>,
    /// The build to time
    #[arg(long, value_name = "PATH", default_value = env!("CARGO_BIN_EXE_git-rebase-safe"))]
    binary: PathBuf,
    /// How often to time each command
    #[arg(long, value_name = "N", default_value = "9")]
    rounds: NonZeroUsize,
    /// Generate a tenth of the files and commits, to see that the cases work
    #[arg(long)]
    quick: bool,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let real = options
        .repo
        .as_deref()
        .map(dunce::canonicalize)
        .transpose()?;
    let bench = timing::Bench::new(options)?;
    beside_git::on_synthetic_histories(&bench)?;
    growth::run(&bench)?;
    beside_git::on_real_history(&bench, real.as_deref())?;
    ensure!(
        bench.ran_any(),
        "no case ran: see docs/contributing.md for the words"
    );
    Ok(())
}
