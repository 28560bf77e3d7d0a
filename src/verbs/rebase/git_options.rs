//! The further options of `git rebase`. Only the command line has them, since an agent has other
//! ways to the same ends.

use clap::{Args, ValueEnum};

use crate::git::StrategyOption;
use crate::journal::WhenEmpty;
use crate::model::{Argument, Failure, Parameter, Result};
use crate::sequencer::{RebaseOptions, Signing};

#[derive(Args, Default)]
#[command(next_help_heading = "As in git rebase")]
pub struct GitOptions {
    /// Check this out first, and rebase it
    #[arg(value_name = "BRANCH", help_heading = None::<&str>)]
    pub branch_to_switch_to: Option<String>,

    /// Leave out the commits that BASE once had, by its reflog
    #[arg(long)]
    pub fork_point: bool,
    /// Add an exec step after each commit
    #[arg(short = 'x', long, value_name = "CMD", allow_hyphen_values = true)]
    exec: Vec<String>,
    /// An option for git's merge. Here `theirs` is your commit, and `ours` the base
    #[arg(short = 'X', long, value_name = "OPTION")]
    strategy_option: Vec<StrategyOption>,
    /// Sign the new commits; -SKEY names the key
    #[arg(short = 'S', long, value_name = "KEY", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "", overrides_with = "no_gpg_sign")]
    gpg_sign: Option<String>,
    /// Ignore commit.gpgSign
    #[arg(long, hide_short_help = true)]
    no_gpg_sign: bool,
    /// Add a trailer to each message, such as 'Reviewed-by: NAME'
    #[arg(long, value_name = "TRAILER")]
    trailer: Vec<String>,
    /// Give each commit its author date as its committer date
    #[arg(long, hide_short_help = true)]
    committer_date_is_author_date: bool,
    /// Give each commit the present as its author date
    #[arg(long, alias = "ignore-date", hide_short_help = true)]
    reset_author_date: bool,
    /// What to do with a commit that has nothing left to change [default: stop]
    ///
    /// As in git, the default without -i is keep under --exec, and else drop under -X.
    #[arg(long, value_name = "WHAT")]
    empty: Option<EmptyChoice>,
    /// Drop the commits that were empty to begin with
    #[arg(long, hide_short_help = true)]
    pub no_keep_empty: bool,
    /// Replay even the commits that the base has
    #[arg(long, hide_short_help = true)]
    pub reapply_cherry_picks: bool,
    /// Like --rebase-merges, with side branches that fork below the base moved onto it too
    #[arg(long, hide_short_help = true)]
    pub rebase_cousins: bool,

    /// Do not run the pre-rebase hook
    #[arg(long)]
    no_verify: bool,
    /// Show which files the base has changed
    #[arg(short = 'v', long, alias = "verbose", hide_short_help = true)]
    pub stat: bool,
    /// Print only warnings, unless the run stops or fails
    #[arg(short, long)]
    pub quiet: bool,
    /// The call had no verb, so it means what it would mean to git.
    #[arg(long, hide = true)]
    pub git_spelling: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum EmptyChoice {
    Drop,
    Keep,
    #[value(alias = "ask")]
    Stop,
}

/// Refuses a value that is to become one line of a todo or of a message, and cannot.
fn require_one_line(flag: &str, values: &[String]) -> Result<()> {
    // The replacement character is what bytes that were not UTF-8 have become by now.
    let is_faulty =
        |value: &&String| value.trim().is_empty() || value.contains(['\n', '\r', '\0', '\u{fffd}']);
    match values.iter().find(is_faulty) {
        Some(value) => Err(Failure::usage(format!(
            "{flag} takes one line of UTF-8 that is not empty, and got {value:?}."
        ))),
        None => Ok(()),
    }
}

impl GitOptions {
    pub fn execs(&self) -> Result<Vec<String>> {
        require_one_line("--exec", &self.exec)?;
        Ok(self
            .exec
            .iter()
            .map(|command| command.trim().into())
            .collect())
    }

    pub fn for_commits(&self, signoff: bool, no_fast_forward: bool) -> Result<RebaseOptions> {
        require_one_line("--trailer", &self.trailer)?;
        if let Some(keyless) = self
            .trailer
            .iter()
            .find(|trailer| trailer.trim().starts_with([':', '=']))
        {
            return Err(Failure::usage(format!(
                "The trailer {keyless:?} has no key. Write it like 'Reviewed-by: NAME'."
            )));
        }
        Ok(RebaseOptions {
            signing: match &self.gpg_sign {
                Some(key) => Signing::WithKey(key.clone()),
                None if self.no_gpg_sign => Signing::Off,
                None => Signing::AsConfigured,
            },
            signoff,
            trailers: self.trailer.clone(),
            reset_author_date: self.reset_author_date,
            committer_date_is_author_date: self.committer_date_is_author_date,
            no_fast_forward,
            strategy_options: self.strategy_option.clone(),
            other_strategy: false,
            skips_pre_rebase: self.no_verify,
        })
    }

    pub fn when_empty(&self, is_interactive: bool) -> WhenEmpty {
        match self.empty {
            Some(EmptyChoice::Drop) => WhenEmpty::Drop,
            Some(EmptyChoice::Keep) => WhenEmpty::Keep,
            None if !is_interactive && !self.exec.is_empty() => WhenEmpty::Keep,
            None if !is_interactive && !self.strategy_option.is_empty() => WhenEmpty::Drop,
            Some(EmptyChoice::Stop) | None => WhenEmpty::Stop,
        }
    }

    /// Those that make steps, as arguments of another call.
    pub fn step_arguments(&self) -> Vec<(Parameter, Argument)> {
        let execs = self
            .exec
            .iter()
            .map(|command| (Parameter::Exec, command.as_str().into()));
        let switches = [
            (Parameter::NoKeepEmpty, self.no_keep_empty),
            (Parameter::RebaseCousins, self.rebase_cousins),
        ];
        execs.chain(Argument::switches(switches)).collect()
    }

    /// Those that say how commits are made, as arguments of another call.
    pub fn other_arguments(&self) -> Vec<(Parameter, Argument)> {
        let empty = self.empty.and_then(|choice| choice.to_possible_value());
        let texts = [
            (Parameter::GpgSign, Vec::from_iter(self.gpg_sign.clone())),
            (Parameter::Trailer, self.trailer.clone()),
            (
                Parameter::StrategyOption,
                self.strategy_option
                    .iter()
                    .map(ToString::to_string)
                    .collect(),
            ),
            (
                Parameter::Empty,
                Vec::from_iter(empty.map(|choice| choice.get_name().into())),
            ),
        ];
        let switches = [
            (Parameter::ForkPoint, self.fork_point),
            (Parameter::NoGpgSign, self.no_gpg_sign),
            (
                Parameter::CommitterDateIsAuthorDate,
                self.committer_date_is_author_date,
            ),
            (Parameter::ResetAuthorDate, self.reset_author_date),
            (Parameter::ReapplyCherryPicks, self.reapply_cherry_picks),
            (Parameter::NoVerify, self.no_verify),
        ];
        let each = |(name, values): (Parameter, Vec<String>)| {
            values.into_iter().map(move |value| (name, value.into()))
        };
        texts
            .into_iter()
            .flat_map(each)
            .chain(Argument::switches(switches))
            .collect()
    }
}
