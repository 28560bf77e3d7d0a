//! Building the steps from the options, and then checking them.

use std::collections::{BTreeSet, HashMap};

use super::check::{self, check_coverage, read_todo};
use super::checked::Plan;
use super::edits::Editor;
use super::execs::with_execs;
use super::foresee::{Foreseen, foresee};
use super::problems::Problems;
use super::range::Range;
use super::request::PlanRequest;
use super::writes::Uncommitted;
use super::{linear, merges, parent, stack, whole};
use crate::git::Repo;
use crate::journal::{Event, Run, RunOptions, WhenEmpty};
use crate::model::{Call, Code, Failure, Id, Result, Warning, list};
use crate::replay::{KnownTrees, ReplayedStep, StepResult};
use crate::rewrite::{CarriedBranch, Series};
use crate::todo::{Action, LONGEST_TODO, Step, folds_next};

pub fn make(repo: &Repo, request: &PlanRequest) -> Result<Plan> {
    Draft::new(repo, request)?.finish()
}

/// The steps as the options give them, before they are checked: what `start -i` shows.
#[derive(Clone)]
pub struct Draft<'a> {
    repo: &'a Repo,
    request: &'a PlanRequest,
    range: Range,
    series: Series,
    problems: Problems<'a>,
    warnings: Vec<Warning>,
}

impl<'a> Draft<'a> {
    pub fn new(repo: &'a Repo, request: &'a PlanRequest) -> Result<Self> {
        let range = Range::read(repo, request)?;
        if range.commits.len() > LONGEST_TODO {
            let message = format!(
                "The range has {} commits, and the limit is {LONGEST_TODO}. Is BASE the right one?",
                range.commits.len()
            );
            return Err(Failure::new(Code::TooLarge, message).fact("limit", LONGEST_TODO));
        }
        let series = Series {
            old_base: range.old_base,
            onto: range.onto,
            originals: range.commits.clone(),
            ..Series::at(range.branch.clone(), range.tip)
        };
        let mut draft = Self {
            repo,
            request,
            range,
            series,
            problems: Problems::new(&request.allow),
            warnings: Vec::new(),
        };
        if draft.range.commits.is_empty() && request.gives_plan() {
            let message = format!(
                "{} has no commits of its own beyond {}, so the plan has nothing to apply to. \
                 Name an earlier BASE.",
                draft.range.name(),
                draft.range.base_name()
            );
            draft
                .problems
                .found
                .push(Failure::new(Code::EmptyRange, message));
            return Ok(draft);
        }
        // The setting has no say where there is no merge to keep, or where flattening was asked
        // for.
        let has_merges = draft
            .range
            .commits
            .iter()
            .any(|&id| repo.store.commit(id).is_ok_and(|commit| commit.is_merge()));
        let flattens = request.options.resolve_once
            || request
                .allow
                .0
                .iter()
                .any(|&(code, _)| code == Code::MergesInRange);
        let keeps_merges = draft.setting(
            request.rebase_merges,
            "rebase.rebaseMerges",
            has_merges && !flattens && request.todo.is_none(),
        );
        let moves_cousins = request.options.moves_cousins
            || request.rebase_merges.is_none()
                && repo.env.config.get("rebase.rebasemerges") == Some("rebase-cousins");
        draft.warn_of_strategy();
        if !draft.range.left_by_fork_point.is_empty() {
            let commits = repo.store.commit_refs(&draft.range.left_by_fork_point)?;
            draft.warnings.push(Warning::ForkPointLeavesOut(commits));
        }
        draft.series.steps = match &request.todo {
            Some(text) => read_todo(repo, text, &[], draft.series.branch.as_deref())?,
            None if keeps_merges => merges::steps(&repo.store, &draft.range, moves_cousins)?,
            None => linear::steps(&repo.store, &draft.range.commits)?,
        };
        // A caller's own todo says what it means.
        if draft.setting(
            request.update_refs,
            "rebase.updateRefs",
            request.todo.is_none(),
        ) {
            stack::carry_along(repo, &draft.range, &mut draft.series.steps)?;
        }
        let autosquash = draft.setting(
            request.autosquash,
            "rebase.autoSquash",
            request.gives_plan() && request.todo.is_none(),
        );
        Editor {
            repo,
            request,
            range: &draft.range,
            series: &mut draft.series,
            problems: &mut draft.problems,
            warnings: &mut draft.warnings,
        }
        .apply(autosquash)?;
        draft.series.steps = with_execs(std::mem::take(&mut draft.series.steps), &request.execs);
        Ok(draft)
    }

    /// A flag's value, or the setting's where git would use it.
    fn setting(&mut self, flag: Option<bool>, key: &str, applies: bool) -> bool {
        let configured =
            flag.is_none() && applies && self.repo.env.config.is_on(&key.to_ascii_lowercase());
        if configured {
            self.warnings
                .push(Warning::SettingApplies { key: key.into() });
        }
        flag.unwrap_or(configured)
    }

    /// `pull.twohead` names the strategy of a rebase too, and git merges in memory only with its
    /// default one.
    fn warn_of_strategy(&mut self) {
        if let Some(strategy) = self.repo.env.config.other_strategy() {
            self.warnings.push(Warning::OtherStrategy(strategy.into()));
        }
        let unknown = self
            .repo
            .store
            .merge_with(&self.request.options.git.strategy_options);
        if !unknown.is_empty() {
            self.warnings.push(Warning::StrategyOptionsUnknownInMemory(
                unknown.iter().map(ToString::to_string).collect(),
            ));
        }
    }

    pub fn series(&self) -> &Series {
        &self.series
    }

    pub fn options(&self) -> &RunOptions {
        &self.request.options
    }

    /// Whether editing the steps would be wasted work.
    pub fn is_refused_whatever_the_steps(&self) -> Result<bool> {
        let may_stash = self.request.kind.never_stops()
            || self
                .request
                .autostash
                .unwrap_or_else(|| self.repo.env.config.is_on("rebase.autostash"));
        Ok(self.range.commits.is_empty()
            || !may_stash && !self.repo.worktree.local_changes()?.paths().is_empty())
    }

    /// Takes the steps as the user edited them.
    pub fn rewrite(&mut self, text: &str) -> Result<()> {
        self.series.steps = read_todo(self.repo, text, &[], self.series.branch.as_deref())?;
        self.problems
            .found
            .retain(|problem| !matches!(problem.code, Code::AmbiguousFixup | Code::OrphanedFixup));
        Ok(())
    }

    pub fn finish(mut self) -> Result<Plan> {
        let repo = self.repo;
        self.problems
            .found
            .extend(self.range.require_unmoved(&repo.refs).err());
        // `start --branch` checks nothing out but its result, and has a look of its own for that.
        let local_changes =
            (!self.request.kind.never_stops()).then(|| repo.worktree.begin_local_changes());
        let related = self.range.check_related(repo, &mut self.problems);
        let (forecast, already_upstream, proposal) = if related {
            self.foresee()?
        } else {
            Default::default()
        };
        let uncommitted = match local_changes {
            Some(local_changes) => Uncommitted::find(
                repo,
                local_changes()?,
                &self.series.seen_from(&self.range.checked_out),
                &forecast,
                &self.request.stay_local,
            )?,
            None => Uncommitted::default(),
        };
        if !self.leaves_files_alone(&forecast)? {
            self.check_clean(&uncommitted);
        }
        if self
            .problems
            .found
            .iter()
            .all(|problem| problem.code != Code::EmptyRange)
        {
            let expected = self.series.originals.clone();
            check_coverage(repo, &mut self.series, &expected, &mut self.problems)?;
        }
        self.note_merges_of_the_base()?;
        if proposal.is_none() && !self.request.names_its_base() {
            let replayed: Vec<Id> = self.series.steps.iter().filter_map(Step::replays).collect();
            parent::warn_of_removed(
                repo,
                &self.range,
                self.request.kind,
                &replayed,
                &mut self.warnings,
            )?;
        }
        let rewritten = self.rewritten_commits()?;
        self.range
            .check_published(&repo.store, &rewritten, &mut self.problems)?;
        self.warnings.extend(check::losses(
            repo,
            &self.series,
            &rewritten,
            &self.request.options.git.signing,
        )?);
        let whole_branch = if related && self.request.options.resolve_once {
            self.plan_to_resolve_once(&forecast)?
        } else {
            None
        };
        let stack = stack::fates(
            repo,
            &self.range,
            &self.series.steps,
            &rewritten,
            &mut self.warnings,
        )?;
        let known: HashMap<&str, Id> = self
            .range
            .refs
            .iter()
            .map(|known| (&*known.name, known.id))
            .collect();
        for step in &self.series.steps {
            if let Step::UpdateRef(name) = step {
                let tip = match known.get(&**name) {
                    Some(&tip) => Some(tip),
                    None => repo.refs.lookup(name)?,
                };
                self.series.carried.push(CarriedBranch {
                    name: name.clone(),
                    tip,
                });
            }
        }
        let mut run = Run::new(
            &repo.env,
            self.request.kind,
            self.series,
            self.request.options.clone(),
        );
        run.record_all(whole_branch.map(Event::WholeBranch));
        for waiver in &self.problems.waived {
            run.waive(waiver.code, waiver.commit);
        }
        Ok(Plan {
            uncommitted,
            checked_out: self.range.checked_out,
            branch_name: self.request.switch_to.clone(),
            upstream_name: self.range.upstream_name,
            problems: self.problems.ranked(),
            warnings: self.warnings,
            run,
            stack,
            already_upstream,
            forecast,
            proposal,
            known_trees: KnownTrees::default(),
        })
    }

    /// A merge that only brought the branch up to date is better flattened than kept, and the way
    /// on from the refusal depends on that.
    fn note_merges_of_the_base(&mut self) -> Result<()> {
        let is_of_merges = |problem: &&mut Failure| problem.code == Code::MergesInRange;
        if let Some(problem) = self.problems.found.iter_mut().find(is_of_merges) {
            let merges = whole::flattened_merges(&self.repo.store, &self.series)?;
            let mut brought_in = merges.iter().flat_map(|merge| merge.parents.iter().skip(1));
            if brought_in.any(|parent| !self.series.originals.contains(parent)) {
                *problem = problem.clone().fact("merges_the_base", true);
            }
        }
        Ok(())
    }

    /// Returns the stand-in for the whole branch, if the run needs one.
    fn plan_to_resolve_once(&mut self, forecast: &[ReplayedStep]) -> Result<Option<Id>> {
        // The final tree keeps all that was decided in a merge, and an emptied commit is no stop.
        self.problems
            .found
            .retain(|problem| problem.code != Code::MergesInRange);
        self.warnings.retain(|warning| {
            !matches!(
                warning,
                Warning::MergesHaveOwnChanges(_) | Warning::WillBeEmptied(_)
            )
        });
        if self
            .problems
            .found
            .iter()
            .any(|problem| problem.code != Code::DirtyWorktree)
        {
            return Ok(None);
        }
        let marked = whole::merges_with_markers(self.repo, &self.series)?;
        self.problems
            .raise(&self.repo.store, Code::Markers, &marked, |merges| {
                format!(
                    "{merges} committed conflict markers, and the branch still has them. Take \
                 them out in a commit of their own first, or allow markers."
                )
            })?;
        whole::whole_branch(self.repo, &self.series, forecast)
    }

    /// Whether the run only regroups commits: it makes no stop, and ends with the tree that it had.
    fn leaves_files_alone(&self, forecast: &[ReplayedStep]) -> Result<bool> {
        let (request, series) = (self.request, &self.series);
        if !request.regroups()
            || request.autostash == Some(false)
            || request.options.check.is_some()
            || request.interactive
        {
            return Ok(false);
        }

        let tree = self.repo.store.tree_of(self.range.checked_out.commit)?;
        Ok(!series.steps.iter().any(|step| series.stops_at(step))
            && forecast.iter().all(|step| step.result == StepResult::Clean)
            && forecast.last().is_some_and(|last| last.tree_after == tree))
    }

    fn check_clean(&mut self, Uncommitted { dirty, hidden, .. }: &Uncommitted) {
        if dirty.is_empty() || self.setting(self.request.autostash, "rebase.autoStash", true) {
            return;
        }
        let mut message = format!(
            "There are uncommitted changes in {}. Commit them, or give --autostash to set them \
             aside for the run.",
            list(dirty)
        );
        if !hidden.is_empty() {
            message += &format!(
                " An index flag hides those in {} from `git status`.",
                list(hidden)
            );
        }
        self.problems
            .found
            .push(Failure::new(Code::DirtyWorktree, message).fact("paths", dirty));
    }

    /// Forecasts the steps, leaving out the picks that the base turns out to have.
    fn foresee(&mut self) -> Result<(Vec<ReplayedStep>, Vec<Id>, Option<Call>)> {
        let (repo, request) = (self.repo, self.request);
        let is_reapplied = |step: &ReplayedStep| {
            request.reapplies_upstream
                && (step.result != StepResult::Empty || request.options.empty == WhenEmpty::Keep)
        };
        let Foreseen {
            steps: foreseen,
            upstream,
            base,
        } = foresee(repo, &mut self.series, &request.execs, is_reapplied)?;
        let proposal = if request.names_its_base() {
            None
        } else {
            parent::propose(repo, &self.range, &base, &upstream, &mut self.warnings)?
        };
        let emptied: Vec<Id> = foreseen
            .iter()
            .filter(|step| step.result == StepResult::Empty)
            .map(|step| step.commit)
            .collect();
        if !emptied.is_empty() && self.request.options.empty == WhenEmpty::Stop {
            self.warnings
                .push(Warning::WillBeEmptied(repo.store.commit_refs(&emptied)?));
        }
        Ok((foreseen, upstream, proposal))
    }

    /// The original commits that will not come through as they are.
    fn rewritten_commits(&self) -> Result<Vec<Id>> {
        let (mut head, mut untouched) = (self.series.onto, BTreeSet::new());
        for (index, step) in self.series.steps.iter().enumerate() {
            match step {
                Step::Commit(Action::Pick, id)
                    if !self.request.options.git.remake_every_commit()
                        && self.repo.store.commit(*id)?.parent() == head
                        && !folds_next(&self.series.steps[index + 1..]) =>
                {
                    head = Some(*id);
                    untouched.insert(*id);
                }
                Step::UpdateRef(_) | Step::Label(_) | Step::Exec(_) | Step::Break => {}
                _ => break,
            }
        }
        Ok(self
            .series
            .originals
            .iter()
            .copied()
            .filter(|id| !untouched.contains(id))
            .collect())
    }
}
