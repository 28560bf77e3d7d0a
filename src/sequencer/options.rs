//! The options of a rebase that was begun by hand, where they bear on the commits that it makes.

use super::file::StateFile;
use crate::git::Environment;

#[derive(Clone, Debug, Default)]
pub struct RebaseOptions {
    /// `-S`, with its key.
    pub gpg_sign: Option<String>,
    pub signoff: bool,
    pub trailers: Vec<String>,
    pub ignore_date: bool,
    pub committer_date_is_author_date: bool,
    pub no_fast_forward: bool,
    /// It was given `-X`, or another strategy than git's default.
    pub own_strategy: bool,
}

impl RebaseOptions {
    /// All are off where no rebase is under way.
    pub fn read(env: &Environment) -> Self {
        let dir = env.sequencer_dir();
        let line = |file| dir.text(file).map(|text| text.trim().to_owned());
        let am_signs_off = env
            .apply_dir()
            .text(StateFile::Sign)
            .is_some_and(|signs| signs.trim() == "t");
        let is_default = |strategy: String| matches!(&*strategy, "ort" | "recursive");
        Self {
            gpg_sign: line(StateFile::GpgSign).filter(|flag| flag.starts_with("-S")),
            signoff: dir.has(StateFile::Signoff) || am_signs_off,
            trailers: line(StateFile::Trailer)
                .unwrap_or_default()
                .lines()
                .map(String::from)
                .collect(),
            ignore_date: dir.has(StateFile::IgnoreDate),
            committer_date_is_author_date: dir.has(StateFile::CommitterDateIsAuthorDate),
            no_fast_forward: dir.has(StateFile::NoFastForward),
            own_strategy: dir.has(StateFile::StrategyOptions)
                || !line(StateFile::Strategy).is_none_or(is_default),
        }
    }

    pub fn rewrite_messages(&self) -> bool {
        self.signoff || !self.trailers.is_empty()
    }

    /// Whether they make git's commits differ from those of a plain replay.
    pub fn change_commits(&self) -> bool {
        self.rewrite_messages()
            || self.gpg_sign.is_some()
            || self.ignore_date
            || self.committer_date_is_author_date
            || self.no_fast_forward
            || self.own_strategy
    }
}
