//! Scratch repositories, and the timing of shell lines in them.

use std::{
    cell::Cell,
    env::consts::EXE_SUFFIX,
    fs,
    path::PathBuf,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::Options;

/// One contender: a name, what puts the repository back, and the command to time.
pub type Entry<'a> = (&'a str, &'a str, &'a str);

/// Puts `feature` back. This is enough after a rebase that ended and moved no other branch.
pub const RESET: &str = "git checkout -q -B feature before && git update-index -q --refresh";

/// Keeps a copy of the whole repository, with any rebase that is stopped in it.
pub const SAVE: &str = r#"rm -rf "$PWD.saved" && cp -pR . "$PWD.saved""#;

/// Brings back what `SAVE` kept.
pub const RESTORE: &str = r#"find . -mindepth 1 -delete && cp -pR "$PWD.saved/." . &&
    git update-index -q --unmerged --refresh"#;

/// These print what two contenders must agree on: HEAD's tree and the index, and each branch's
/// tree.
const CHECKED_OUT: &str = "git rev-parse HEAD: && git ls-files --stage";
const BRANCHES: &str = "git for-each-ref --format='%(refname) %(tree)' refs/heads";

pub struct Bench {
    home: TempDir,
    options: Options,
    ran_any: Cell<bool>,
}

impl Bench {
    pub fn new(options: Options) -> Result<Self> {
        let binary = &options.binary;
        let home = TempDir::new()?;
        fs::write(
            home.path().join(".gitconfig"),
            "[user]\nname = Bench\nemail = bench@example.com\n\
             [gc]\nauto = 0\n[maintenance]\nauto = false\n",
        )?;
        // Git finds a subcommand by its name, and the given file may have another.
        let bin = home.path().join("bin");
        fs::create_dir(&bin)?;
        fs::copy(binary, bin.join(format!("git-rebase-safe{EXE_SUFFIX}")))
            .with_context(|| format!("cannot copy {}", binary.display()))?;
        if options.quick {
            println!("--quick: generated histories are smaller than their names say");
        }
        Ok(Self {
            home,
            options,
            ran_any: Cell::new(false),
        })
    }

    pub fn wants(&self, name: &str) -> bool {
        let words = &self.options.words;
        words.is_empty() || words.iter().any(|word| name.contains(word))
    }

    pub fn ran_any(&self) -> bool {
        self.ran_any.get()
    }

    /// How many files or commits to generate, where a measurement takes `full`.
    pub fn size(&self, full: usize) -> usize {
        if self.options.quick && full >= 50 {
            full / 10
        } else {
            full
        }
    }

    pub fn empty(&self) -> Result<Repo<'_>> {
        let folder = TempDir::new_in(self.home.path())?;
        let dir = folder.path().join("repo");
        fs::create_dir(&dir)?;
        Ok(Repo {
            bench: self,
            dir,
            _folder: folder,
        })
    }
}

pub struct Repo<'a> {
    pub bench: &'a Bench,
    pub dir: PathBuf,
    /// Holds `dir` and its saved copy, and deletes both when dropped.
    _folder: TempDir,
}

impl Repo<'_> {
    pub fn command(&self, program: &str) -> Command {
        let home = self.bench.home.path();
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = [home.join("bin")]
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(&self.dir)
            .stdin(Stdio::null())
            .env("HOME", home)
            .env_remove("XDG_CACHE_HOME")
            .env("GIT_EDITOR", "true")
            .env("PATH", std::env::join_paths(path).unwrap_or_default());
        command
    }

    pub fn sh(&self, line: &str) -> Result<String> {
        let output = self.command("sh").args(["-c", line]).output()?;
        if !output.status.success() {
            bail!(
                "{line}: {}{}",
                String::from_utf8_lossy(&output.stdout),
                String::from_utf8_lossy(&output.stderr)
            );
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Runs each contender once, and fails unless they all reach the same trees.
    pub fn ensure_same_trees(&self, entries: &[Entry]) -> Result<()> {
        self.ensure_same(entries, &format!("{CHECKED_OUT} && {BRANCHES}"))
    }

    /// The same, for contenders that leave different branches checked out.
    pub fn ensure_same_branches(&self, entries: &[Entry]) -> Result<()> {
        self.ensure_same(entries, BRANCHES)
    }

    fn ensure_same(&self, entries: &[Entry], outcome: &str) -> Result<()> {
        let mut outcomes = Vec::new();
        for (_, reset, line) in entries {
            self.sh(reset)?;
            self.sh(line)?;
            outcomes.push(self.sh(outcome)?);
        }
        ensure!(
            outcomes.windows(2).all(|pair| pair[0] == pair[1]),
            "these reach different trees: {entries:?}"
        );
        Ok(())
    }

    /// Prints each contender's time, and its ratio to that of the second.
    pub fn compare(&self, name: &str, entries: &[Entry]) -> Result<()> {
        let medians = self.medians(entries)?;
        println!("{name}");
        for ((contender, ..), median) in entries.iter().zip(&medians) {
            println!(
                "  {contender:<26}{:>8.1} ms {:>7.3}",
                median * 1e3,
                median / medians[1]
            );
        }
        Ok(())
    }

    pub fn medians(&self, entries: &[Entry]) -> Result<Vec<f64>> {
        self.bench.ran_any.set(true);
        let mut times = vec![Vec::new(); entries.len()];
        for round in 0..self.bench.options.rounds.get() {
            for (place, ((_, reset, line), times)) in entries.iter().zip(&mut times).enumerate() {
                self.sh(reset)?;
                // Each run has a date of its own, so that none finds its commits already written.
                let date = jiff::Timestamp::now()
                    + jiff::SignedDuration::from_mins((round * 10 + place) as i64);
                let mut command = self.command("sh");
                command
                    .args(["-c", line])
                    .env("GIT_COMMITTER_DATE", format!("@{} +0000", date.as_second()))
                    .env("JJ_TIMESTAMP", date.to_string());
                let started = Instant::now();
                let output = command.output()?;
                times.push(started.elapsed().as_secs_f64());
                ensure!(output.status.success(), "{line}: {output:?}");
            }
        }
        times
            .iter_mut()
            .for_each(|times| times.sort_by(f64::total_cmp));
        Ok(times.iter().map(|times| times[times.len() / 2]).collect())
    }
}
