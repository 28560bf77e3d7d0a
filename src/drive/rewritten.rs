//! Finding the rewrite that a branch last went through, whichever tool made it.

use super::overview::{Overview, latest_run};
use crate::git::{Environment, Repo};
use crate::journal::{self, Run};
use crate::model::{Id, Result};
use crate::sequencer::{Operation, Situation, StateFile, Stop};
use crate::stack::RESTACKED;
use crate::todo::Step;
use crate::verdict::{Audit, unrecorded_run};

/// A rewrite, as far as it has come.
pub struct Rewritten {
    pub run: Run,
    pub old_tip: Id,
    pub new_tip: Id,
    base_tip: Option<Id>,
    /// The commits that a run which is still going has yet to make.
    pub pending: Option<Vec<Id>>,
}

impl Rewritten {
    /// One that is known only by its two tips.
    pub fn between(
        repo: &Repo,
        old: Id,
        new: Id,
        base: Option<Id>,
        old_base: Option<Id>,
    ) -> Result<Self> {
        let onto = base
            .map(|base| repo.store.merge_base(new, base))
            .transpose()?
            .flatten();
        Ok(Self {
            run: unrecorded_run(repo, None, old, old_base.or(base), onto)?,
            old_tip: old,
            new_tip: new,
            base_tip: base,
            pending: None,
        })
    }

    /// The run that is under way, or else the branch's last one, or a later rebase in its reflog.
    pub fn latest(repo: &Repo, overview: &Overview, old_base: Option<Id>) -> Result<Option<Self>> {
        const REFLOG_DEPTH: usize = 10_000;
        let situation = &overview.situation;
        let whole = |run: Run, old_tip, new_tip| Self {
            base_tip: run.series().onto,
            run,
            old_tip,
            new_tip,
            pending: None,
        };
        if let Some(head) = situation.head.commit
            && (situation.rebase.is_some() || situation.operation == Some(Operation::Rebase))
        {
            let run = journal::peek_run(repo, situation)?;
            let old_tip = run.series().old_tip;
            return Ok(Some(Self {
                pending: Some(pending(&repo.env, situation, &run)),
                ..whole(run, old_tip, head)
            }));
        }
        let branch = situation.head.branch.as_deref();
        let log = repo.refs.reflog(branch.unwrap_or("HEAD"), REFLOG_DEPTH)?;
        // What came before a restack is not the last rewrite.
        let since_restack = log
            .iter()
            .position(|entry| entry.message == RESTACKED)
            .map_or(&log[..], |place| &log[..=place]);
        let rebased = since_restack.windows(2).find_map(|pair| {
            let onto = pair[0]
                .message
                .split_once("(finish): ")?
                .1
                .rsplit_once(" onto ")?
                .1;
            Some((pair[1].id, pair[0].id, Id::parse(onto)?))
        });
        let ours = overview
            .unverified()
            .cloned()
            .or_else(|| latest_run(&repo.env, &situation.head));
        if let Some(run) = ours
            && let series = run.series_of(branch).unwrap_or(run.series())
            && let Some(tip) = run.new_tip_of(series)
            && rebased.is_none_or(|(old, new, _)| {
                (old, new) == (series.old_tip, tip) || Some(tip) == situation.head.commit
            })
        {
            let old_tip = series.old_tip;
            return Ok(Some(whole(run, old_tip, tip)));
        }
        let Some((old, new, onto)) = rebased else {
            return Ok(None);
        };
        let run = unrecorded_run(
            repo,
            situation.head.branch.clone(),
            old,
            old_base.or(Some(onto)),
            Some(onto),
        )?;
        Ok(Some(whole(run, old, new)))
    }

    /// `run` is its own, or a copy of that with more waivers.
    pub fn audit<'a>(&self, run: &'a Run) -> Audit<'a> {
        let whole = if run.new_tip().is_some() {
            Audit::of(run)
        } else {
            Audit::up_to(run, self.new_tip)
        };
        Audit {
            base_tip: self.base_tip,
            pending: self
                .pending
                .as_ref()
                .map(|pending| pending.iter().copied().collect()),
            ..whole
        }
    }
}

fn pending(env: &Environment, situation: &Situation, run: &Run) -> Vec<Id> {
    let left = match &situation.rebase {
        Some(rebase) => {
            let is_unmade = rebase.before == situation.head.commit
                || matches!(situation.stop, Stop::Unapplied { .. });
            let is_over = matches!(situation.stop, Stop::Paused | Stop::CheckFailed { .. });
            let mut steps = rebase.todo.clone();
            if let Some(current) = rebase.current()
                && is_unmade
                && !is_over
            {
                steps.insert(0, current.clone());
            }
            steps
        }
        None => {
            let next = env.apply_dir().number(StateFile::NextPatch).unwrap_or(1);
            run.series()
                .steps
                .iter()
                .skip(next.saturating_sub(1))
                .cloned()
                .collect()
        }
    };
    left.iter().filter_map(Step::commit).collect()
}
