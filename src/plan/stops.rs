//! How often a run will have to ask, commit by commit and with `--resolve-once`.

use super::checked::Plan;
use super::whole::whole_branch;
use crate::git::{Repo, Store};
use crate::journal::{RunOptions, WhenEmpty};
use crate::model::{Code, Result};
use crate::replay::{AutoAnswers, ReplayedStep, StepResult, forecast_with};
use crate::todo::{Action, Step};

pub struct Questions {
    /// The forecast, with the conflicts answered that the run answers by itself.
    pub by_commit: Vec<ReplayedStep>,
    /// What is asked in its place with `--resolve-once`. None where that cannot be used.
    pub at_once: Option<Vec<ReplayedStep>>,
}

impl Questions {
    pub fn of(repo: &Repo, plan: &Plan) -> Result<Self> {
        let (series, answers) = (plan.run.series(), AutoAnswers::of(&plan.run.options));
        let at_once = match whole_branch(repo, series, &plan.forecast) {
            Ok(whole) => {
                let pick = whole.map(|whole| Step::Commit(Action::Pick, whole));
                let mut steps = forecast_with(repo, series.onto, pick.as_slice(), answers)?;
                steps.retain(|step| step.result != StepResult::Empty);
                Some(steps)
            }
            Err(refusal) if matches!(refusal.code, Code::Usage | Code::WouldConflict) => None,
            Err(failure) => return Err(failure),
        };
        Ok(Self {
            by_commit: forecast_with(repo, series.onto, &series.steps, answers)?,
            at_once,
        })
    }

    /// Those of the run as it is planned.
    pub fn asked(&self, options: &RunOptions) -> &[ReplayedStep] {
        self.at_once
            .as_deref()
            .filter(|_| options.resolve_once)
            .unwrap_or(&self.by_commit)
    }
}

/// At how many of these steps a run stops, for a conflict or for a commit that has become empty.
pub fn count_stops(store: &Store, steps: &[ReplayedStep], options: &RunOptions) -> Result<usize> {
    let mut stops = 0;
    for step in steps {
        let is_emptied = step.result == StepResult::Empty && options.empty == WhenEmpty::Stop;
        stops += usize::from(is_emptied || !step.conflicts(store, &options.git)?.is_empty());
    }
    Ok(stops)
}
