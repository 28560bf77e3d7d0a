//! The command line.

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::{case::Kind, tools::Tool};

pub const USAGE: &str = "\
usage: absorb [OPTIONS] REPOSITORY...
       absorb [--binary PATH] [--rounds N] --speed REPOSITORY

  --binary PATH  the git-rebase-safe to measure
  --tools LIST   any of ours,git-absorb,jj (default: all)
  --kind LIST    any of fixups,withheld,lines (default: all)
  --cases N      for each repository and kind (default: every fixup, and 50 of the others)
  --seed N       chooses the branches and what is withheld from them (default: 1)
  --verbose      print a line for each case
  --only CASE    run one case, with the seed that made it, and print what each tool said
  --keep DIR     with --only, leave the case staged in the new directory DIR
  --rounds N     how often --speed times each tool (default: 5)
";

pub struct Options {
    binary: Option<PathBuf>,
    cases: Option<usize>,
    pub tools: Vec<Tool>,
    pub kinds: Vec<Kind>,
    pub seed: u64,
    pub verbose: bool,
    pub only: Option<String>,
    pub keep: Option<PathBuf>,
    pub speed: Option<PathBuf>,
    pub rounds: usize,
    pub repositories: Vec<PathBuf>,
}

impl Options {
    /// None if help was asked for.
    pub fn parse() -> Result<Option<Self>> {
        let mut options = Self {
            binary: option_env!("CARGO_BIN_EXE_git-rebase-safe").map(PathBuf::from),
            cases: None,
            tools: Tool::ALL.into(),
            kinds: Kind::ALL.into(),
            seed: 1,
            verbose: false,
            only: None,
            keep: None,
            speed: None,
            rounds: 5,
            repositories: Vec::new(),
        };
        let mut arguments = std::env::args().skip(1).filter(|word| word != "--bench");
        while let Some(word) = arguments.next() {
            let mut value = || {
                arguments
                    .next()
                    .with_context(|| format!("{word} needs a value"))
            };
            let number = || format!("{word} takes a number");
            match word.as_str() {
                "--help" | "-h" => return Ok(None),
                "--binary" => options.binary = Some(existing(&value()?)?),
                "--tools" => options.tools = chosen(&value()?, &Tool::ALL, Tool::name)?,
                "--kind" => options.kinds = chosen(&value()?, &Kind::ALL, Kind::name)?,
                "--cases" => options.cases = Some(value()?.parse().with_context(number)?),
                "--seed" => options.seed = value()?.parse().with_context(number)?,
                "--rounds" => {
                    options.rounds = value()?.parse::<NonZeroUsize>().with_context(number)?.get();
                }
                "--verbose" => options.verbose = true,
                "--only" => options.only = Some(value()?),
                "--keep" => options.keep = Some(std::path::absolute(value()?)?),
                "--speed" => options.speed = Some(existing(&value()?)?),
                _ if word.starts_with('-') => bail!("there is no option {word}\n\n{USAGE}"),
                _ => options.repositories.push(existing(&word)?),
            }
        }
        ensure!(
            options.speed.is_some() == options.repositories.is_empty(),
            USAGE
        );
        ensure!(
            options.keep.is_none() || options.only.is_some(),
            "--keep needs --only"
        );
        Ok(Some(options))
    }

    pub fn binary(&self) -> Result<&PathBuf> {
        self.binary.as_ref().context("give --binary PATH")
    }

    /// Real fixups are scarce, so by default none is left out.
    pub fn cases(&self, kind: Kind) -> usize {
        self.cases
            .unwrap_or(if kind == Kind::Fixups { usize::MAX } else { 50 })
    }
}

/// The path is made absolute, because every command runs in another directory.
fn existing(path: &str) -> Result<PathBuf> {
    dunce::canonicalize(path).with_context(|| format!("cannot open {path}"))
}

fn chosen<T: Copy>(list: &str, all: &[T], name: fn(T) -> &'static str) -> Result<Vec<T>> {
    list.split(',')
        .map(|word| {
            let found = all.iter().copied().find(|&one| name(one) == word);
            found.with_context(|| format!("there is no {word}\n\n{USAGE}"))
        })
        .collect()
}
