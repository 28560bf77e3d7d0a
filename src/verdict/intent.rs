//! What the run was asked to do with each commit.

use std::collections::{HashMap, HashSet};

use super::subject::SeriesAudit;
use crate::git::Repo;
use crate::model::{Code, Id, Result};
use crate::rewrite::Series;
use crate::todo::{Action, Marker, Step};

/// A part of the plan at which commits may be changed or added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Edit,
    Break,
    Exec,
    MergeStep,
    /// A failed check, or an `amend`.
    Stop,
}

impl Occasion {
    pub fn words(self) -> &'static str {
        match self {
            Self::Edit => "at an edit stop",
            Self::Break => "at a break",
            Self::Exec => "by an exec step",
            Self::MergeStep => "by a merge step",
            Self::Stop => "at a stop",
        }
    }
}

/// One original commit, in the place where the plan has it.
#[derive(Clone, Debug)]
pub struct Original {
    pub id: Id,
    /// None where the plan does not name it.
    pub action: Option<Action>,
    /// The place of the commit that it is to be folded into.
    pub target: Option<usize>,
    /// What gave the user a chance to change it.
    pub opened_by: Option<Occasion>,
    /// What gave the user a chance to add commits after it.
    pub additions_by: Option<Occasion>,
}

pub struct Intent {
    pub originals: Vec<Original>,
    pub original_order: HashMap<Id, usize>,
    /// The place of each in `originals`.
    pub planned_order: HashMap<Id, usize>,
    /// Like `additions_by`, for the very front.
    pub first_additions_by: Option<Occasion>,
    /// The plan has a `merge` step that replays no commit.
    pub adds_merges: bool,
}

impl Intent {
    pub fn of(repo: &Repo, audit: &SeriesAudit) -> Result<Self> {
        let &SeriesAudit {
            run,
            series,
            pending,
            ..
        } = audit;
        let original_order = series
            .originals
            .iter()
            .enumerate()
            .map(|(place, &id)| (id, place))
            .collect();
        let mut intent = Self {
            originals: Vec::new(),
            original_order,
            planned_order: HashMap::new(),
            first_additions_by: None,
            adds_merges: false,
        };
        let mut head: Option<usize> = None;
        let is_pending = |step: &Step| {
            pending
                .zip(step.commit())
                .is_some_and(|(pending, id)| pending.contains(&id))
        };
        let own = series
            .steps
            .iter()
            .filter(|step| !run.asks_for_whole_branch(Some(step)));
        let mut steps: Vec<&Step> = own.take_while(|step| !is_pending(step)).collect();
        // Git lists a step that failed once more when it is made.
        if run
            .waivers()
            .iter()
            .all(|waiver| waiver.code != Code::DuplicateCommits)
        {
            steps.dedup_by(|step, earlier| step == earlier && step.commit().is_some());
        }
        for step in steps {
            let mut commit = |action: Action, id: Id| {
                let target = if action.folds() { head } else { None };
                intent.originals.push(Original {
                    id,
                    action: Some(action),
                    target,
                    opened_by: None,
                    additions_by: None,
                });
                if action != Action::Drop && target.is_none() {
                    head = Some(intent.originals.len() - 1);
                }
            };
            match step {
                Step::Commit(action, id) => commit(*action, *id),
                Step::Merge(merge) => match merge.original {
                    Some(id) => commit(
                        if merge.reword {
                            Action::Edit
                        } else {
                            Action::Pick
                        },
                        id,
                    ),
                    None => intent.adds_merges = true,
                },
                _ => {}
            }
            let owner = head.map(|head| intent.originals[head].id);
            let by_owner = |set: &std::collections::BTreeSet<Id>| {
                owner.is_some_and(|owner| set.contains(&owner))
            };
            let (opens, adds) = match step {
                Step::Commit(Action::Edit, _) => (true, Some(Occasion::Edit)),
                Step::Merge(merge) if merge.reword => (true, Some(Occasion::Edit)),
                Step::Break => (true, Some(Occasion::Break)),
                // Where plain git ran the command we did not see what it did, and go by what it
                // says.
                Step::Exec(command) if !by_owner(&run.facts().exec_quiet) => (
                    by_owner(&run.facts().exec_amended) || command.contains("--amend"),
                    Some(Occasion::Exec),
                ),
                _ if step
                    .replays()
                    .is_some_and(|id| run.facts().amended.contains(&id)) =>
                {
                    (true, Some(Occasion::Stop))
                }
                _ => (false, None),
            };
            match head.map(|head| &mut intent.originals[head]) {
                Some(original) => {
                    if opens {
                        original.opened_by = original.opened_by.or(adds);
                    }
                    original.additions_by = original.additions_by.or(adds);
                }
                None => intent.first_additions_by = intent.first_additions_by.or(adds),
            }
        }
        intent.add_unplanned(repo, series)?;
        intent.planned_order = intent
            .originals
            .iter()
            .map(|original| original.id)
            .zip(0..)
            .collect();
        Ok(intent)
    }

    /// Adds the commits that no step names. With no plan at all, a subject can ask for a fold.
    fn add_unplanned(&mut self, repo: &Repo, series: &Series) -> Result<()> {
        let planned: HashSet<Id> = self.originals.iter().map(|original| original.id).collect();
        let (mut earlier, mut places) = (Vec::<(Id, String)>::new(), HashMap::<Id, usize>::new());
        for &id in series.originals.iter().filter(|id| !planned.contains(id)) {
            let subject = repo.store.commit(id)?.subject();
            let marker = if series.steps.is_empty() {
                Marker::of(&subject)
            } else {
                None
            };
            let candidates = marker
                .as_ref()
                .map(|marker| repo.refs.fixup_targets(marker, &earlier))
                .transpose()?;
            // Of several with one subject, git takes the oldest.
            let place = candidates.and_then(|all| places.get(all.first()?).copied());
            let target = place.map(|place| self.originals[place].target.unwrap_or(place));
            let action = marker.zip(target).map(|(marker, _)| marker.action);
            places.insert(id, self.originals.len());
            self.originals.push(Original {
                id,
                action,
                target,
                opened_by: None,
                additions_by: None,
            });
            earlier.push((id, subject));
        }
        Ok(())
    }
}
