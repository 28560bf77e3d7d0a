//! The options of `git rebase` that bear on how it makes its commits.
//!
//! A run of ours passes them to git, and those of a rebase that was begun by hand are read from
//! git's files. Either way they hold for whoever goes on with the rebase.

use serde::{Deserialize, Serialize};

use super::dir::SequencerDir;
use super::file::StateFile;
use crate::git::{Environment, LockedRepo, StrategyOption, Version};
use crate::model::Result;

/// The first git whose `rebase` takes `--trailer`. Under an older one we add the trailers.
const ADDS_TRAILERS: Version = Version(2, 54);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RebaseOptions {
    pub signing: Signing,
    pub signoff: bool,
    pub trailers: Vec<String>,
    pub reset_author_date: bool,
    pub committer_date_is_author_date: bool,
    pub no_fast_forward: bool,
    pub strategy_options: Vec<StrategyOption>,
    /// It was given another strategy than git's default, or a `-X` that the default does not take.
    pub other_strategy: bool,
    pub skips_pre_rebase: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signing {
    /// `commit.gpgSign` decides.
    #[default]
    AsConfigured,
    Off,
    /// An empty key stands for `user.signingKey`.
    WithKey(String),
}

impl Signing {
    /// The key to sign with, if commits are to be signed.
    pub fn key(&self, env: &Environment) -> Option<&str> {
        match self {
            Self::AsConfigured => env.config.is_on("commit.gpgsign").then_some(""),
            Self::Off => None,
            Self::WithKey(key) => Some(key),
        }
    }

    /// The argument for `git rebase` and `git commit`.
    pub(super) fn flag(&self) -> Option<String> {
        match self {
            Self::AsConfigured => None,
            Self::Off => Some("--no-gpg-sign".into()),
            Self::WithKey(key) => Some(format!("-S{key}")),
        }
    }
}

impl RebaseOptions {
    /// Those of the rebase under way. All are off where there is none.
    pub fn read(env: &Environment) -> Self {
        let dir = env.sequencer_dir();
        let line = |file| dir.text(file).unwrap_or_default().trim().to_owned();
        let am_signs_off = env
            .apply_dir()
            .text(StateFile::Sign)
            .is_some_and(|signs| signs.trim() == "t");
        let signing = match line(StateFile::GpgSign).strip_prefix("-S") {
            _ if dir.has(StateFile::NoGpgSign) => Signing::Off,
            Some(key) => Signing::WithKey(key.into()),
            None => Signing::AsConfigured,
        };
        // Older gits write each with two dashes in front, and newer ones in quotes.
        let words = shlex::split(&line(StateFile::StrategyOptions)).unwrap_or_default();
        let known = words
            .iter()
            .filter_map(|word| word.trim_start_matches("--").parse().ok());
        let strategy_options: Vec<StrategyOption> = known.collect();
        Self {
            signing,
            signoff: dir.has(StateFile::Signoff) || am_signs_off,
            trailers: line(StateFile::Trailer).lines().map(String::from).collect(),
            reset_author_date: dir.has(StateFile::IgnoreDate),
            committer_date_is_author_date: dir.has(StateFile::CommitterDateIsAuthorDate),
            // Git keeps no record of these two.
            no_fast_forward: false,
            skips_pre_rebase: false,
            other_strategy: strategy_options.len() < words.len()
                || !matches!(&*line(StateFile::Strategy), "" | "ort" | "recursive"),
            strategy_options,
        }
    }

    /// The arguments that give them to `git rebase`.
    pub(super) fn arguments(&self, env: &Environment) -> Vec<String> {
        let switches = [
            ("--signoff", self.signoff),
            ("--reset-author-date", self.reset_author_date),
            (
                "--committer-date-is-author-date",
                self.committer_date_is_author_date,
            ),
            ("--no-ff", self.remake_every_commit()),
            ("--no-verify", self.skips_pre_rebase),
        ];
        let given = switches.into_iter().filter(|(_, is_on)| *is_on);
        let mut arguments: Vec<String> = given.map(|(flag, _)| flag.into()).collect();
        arguments.extend(self.signing.flag());
        arguments.extend(
            self.strategy_options
                .iter()
                .map(|option| format!("-X{option}")),
        );
        if !self.leave_trailers_to_us(env) {
            arguments.extend(self.trailer_arguments());
        }
        arguments
    }

    pub(super) fn trailer_arguments(&self) -> impl Iterator<Item = String> {
        self.trailers
            .iter()
            .map(|trailer| format!("--trailer={trailer}"))
    }

    /// Writes down those that git itself would forget at the first stop.
    pub(super) fn write_beside_gits(&self, repo: &LockedRepo, dir: &SequencerDir) -> Result<()> {
        if self.signing == Signing::Off {
            dir.write(repo, StateFile::NoGpgSign, "")?;
        }
        if self.leave_trailers_to_us(&repo.env) {
            dir.write(repo, StateFile::Trailer, self.trailers.join("\n") + "\n")?;
        }
        Ok(())
    }

    /// Whether there are trailers that this git's sequencer does not add.
    pub fn leave_trailers_to_us(&self, env: &Environment) -> bool {
        !self.trailers.is_empty() && env.version < ADDS_TRAILERS
    }

    pub fn rewrite_messages(&self) -> bool {
        self.signoff || !self.trailers.is_empty()
    }

    /// Whether a commit that already has the right parent is made again all the same.
    pub fn remake_every_commit(&self) -> bool {
        self.no_fast_forward || self.rewrite_messages() || self.rewrite_dates()
    }

    fn rewrite_dates(&self) -> bool {
        self.reset_author_date || self.committer_date_is_author_date
    }

    pub fn change_merges(&self) -> bool {
        self.other_strategy || !self.strategy_options.is_empty()
    }

    /// Whether git settles conflicts between lines by itself, as under `-X ours` and `-X theirs`.
    pub fn favour_a_side(&self) -> bool {
        self.strategy_options
            .iter()
            .any(StrategyOption::favours_a_side)
    }

    /// Whether they change commits in a way that only git's sequencer knows.
    pub fn need_the_sequencer(&self) -> bool {
        self.rewrite_messages() || self.rewrite_dates() || self.change_merges()
    }
}
