//! `cargo bench --bench conflicts -- [--merges N] [--mismatches DIR] REPOSITORY...` re-merges each
//! repository's merges and compares us with what its maintainers committed. With `--rebases` it
//! rebases its conflicted pull requests instead, and counts the questions. With no repository, it
//! measures time and memory at scale.

#[path = "conflicts/checkout.rs"]
mod checkout;
#[path = "conflicts/choices.rs"]
mod choices;
#[path = "conflicts/located.rs"]
mod located;
#[path = "conflicts/picture.rs"]
mod picture;
#[path = "conflicts/quality.rs"]
mod quality;
#[path = "conflicts/rebases.rs"]
mod rebases;
#[path = "conflicts/samples.rs"]
mod samples;
#[path = "conflicts/scale.rs"]
mod scale;
#[path = "conflicts/scores.rs"]
mod scores;
#[path = "conflicts/stage.rs"]
mod stage;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
struct Options {
    repositories: Vec<PathBuf>,
    /// Only the newest N merges of each
    #[arg(long, value_name = "N", default_value_t = 3000)]
    merges: usize,
    /// Rebase the pull requests among those merges
    #[arg(long)]
    rebases: bool,
    /// Write each wrong or declined composition and each false alarm there, to be read
    #[arg(long, value_name = "DIR")]
    mismatches: Option<PathBuf>,
    /// Only draw the screen of docs/conflicts.svg, into this file
    #[arg(long, value_name = "FILE")]
    picture: Option<PathBuf>,
    /// Passed by cargo
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(file) = &options.picture {
        return picture::draw(file);
    }
    if options.repositories.is_empty() {
        return scale::run();
    }
    let (mut columns, mut all) = (Vec::new(), scores::Scores::default());
    for repository in &options.repositories {
        let name = repository
            .canonicalize()?
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let mismatches = options.mismatches.as_ref().map(|dir| dir.join(&name));
        let scores = if options.rebases {
            rebases::measure(repository, options.merges)?
        } else {
            quality::measure(
                &samples::collect(repository, options.merges)?,
                mismatches.as_deref(),
            )?
        };
        all.add(&scores);
        columns.push((name, scores));
    }
    columns.push(("all".into(), all));
    scores::print(&columns);
    Ok(())
}
