//! The state of planning a restack. Its methods are in the file of their job: `standing` and
//! `moving`.

use std::path::PathBuf;

use super::selection::Selection;
use crate::git::{Head, Repo};
use crate::model::{Allow, Argument, Call, Code, Id, Next, Parameter, ShellStep, VerbName, Waiver};
use crate::rewrite::Series;
use crate::stack::Holder;

/// What a branch is put on.
#[derive(Clone)]
pub struct Place {
    pub name: String,
    /// Its tip now. In a series that stands for its new tip, if it moves.
    pub tip: Id,
    /// What the forecast has made of it.
    pub foreseen: Id,
    /// The branch that keeps it from being what it should be.
    pub stuck_at: Option<String>,
}

impl Place {
    pub fn at(name: &str, tip: Id) -> Self {
        Self {
            name: name.into(),
            tip,
            foreseen: tip,
            stuck_at: None,
        }
    }
}

pub struct Planner<'a> {
    pub repo: &'a Repo,
    pub selection: &'a Selection<'a>,
    pub allow: &'a Allow,
    /// A conflict that has been answered before keeps no branch from moving.
    pub reuses: bool,
    pub seen: Head,
    pub elsewhere: Vec<(String, PathBuf)>,
    pub series: Vec<Series>,
    /// For each series, the present tip of what it lands on.
    pub parents: Vec<Id>,
    pub waived: Vec<Waiver>,
}

impl Planner<'_> {
    pub(super) fn worktree_of(&self, holder: &Holder) -> Option<&PathBuf> {
        self.elsewhere
            .iter()
            .find(|(name, _)| *name == holder.name)
            .map(|(_, place)| place)
    }

    /// The same series as a run that can stop, with one more `flag`.
    pub(super) fn with_stops(
        &self,
        series: &Series,
        holder: &Holder,
        below: &Place,
        flag: Option<Parameter>,
    ) -> Next {
        let base = series.old_base.unwrap_or(below.tip);
        if let Some(worktree) = self.worktree_of(holder) {
            let start = ShellStep::Start {
                base,
                onto: below.name.clone(),
            };
            return Next::Shell(ShellStep::InWorktree(worktree.clone(), start.into()));
        }
        let mut call = Call::new(VerbName::Start)
            .with(Parameter::Base, base)
            .with(Parameter::Onto, &*below.name);
        if self.seen.branch != series.branch {
            call = call.with(Parameter::SwitchTo, holder.short_name());
        }
        if self
            .waived
            .iter()
            .filter_map(|waiver| waiver.commit)
            .any(|merge| series.originals.contains(&merge))
        {
            call = call.allow(Code::MergesInRange);
        }
        call.arguments.extend(flag.map(|flag| (flag, true.into())));
        call.arguments
            .extend(Argument::switches([(Parameter::Reuse, self.reuses)]));
        call.into()
    }
}
