//! From the commits that are to change, to the steps that remake them and all that follows them.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::checked::DirectPlan;
use super::survey::Branches;
use crate::changes::UncommittedWork;
use crate::git::{Ref, Repo, Store, short_ref};
use crate::journal::RunKind;
use crate::model::{
    Allow, Code, Failure, Id, Next, Result, ShellStep, StayingBranch, Waiver, Warning,
};
use crate::plan::check::stripped;
use crate::plan::problems::Problems;
use crate::plan::range::default_branches_in_words;
use crate::plan::range::published_among;
use crate::plan::stack::{RefFate, StackedRef};
use crate::replay::KnownTrees;
use crate::rewrite::{CarriedBranch, DirectEdit, Series};
use crate::sequencer::Signing;
use crate::stack::default_branches;
use crate::todo::{Action, Merge, Step};

pub struct DirectOptions {
    /// Carry along the branches that point at a rewritten commit, or descend from one.
    pub update_refs: bool,
    pub allow: Allow,
}

/// What a verb asks for.
#[derive(Default)]
pub(super) struct Amendments {
    /// The oldest commit that changes. None where commits are only added on top.
    pub lowest: Option<Id>,
    pub edit: DirectEdit,
    pub messages: BTreeMap<Id, String>,
    pub trees: KnownTrees,
    pub work: Option<UncommittedWork>,
}

pub(super) fn assemble(
    repo: &Repo,
    branches: Branches,
    amendments: Amendments,
    options: &DirectOptions,
) -> Result<DirectPlan> {
    let Amendments {
        lowest,
        edit,
        messages,
        trees,
        work,
    } = amendments;
    let mut warnings = Vec::new();
    let (store, tip) = (&repo.store, branches.tip);
    let mut rewritten = Descendants::default();
    let (mut refs, mut waived, mut onto) = (Vec::new(), Vec::new(), Some(tip));
    if let Some(lowest) = lowest {
        require_whole_history(repo, lowest)?;
        onto = store.commit(lowest)?.parent();
        rewritten.insert(lowest);
        rewritten.extend(store, store.range(tip, &[lowest])?)?;
        waived = check_published(store, &branches, &rewritten.in_order, &options.allow)?;
        refs = follow_branches(
            repo,
            &branches,
            lowest,
            &mut rewritten,
            options,
            &mut warnings,
        )?;
    }
    warnings.extend(stripped(repo, &rewritten.in_order, &Signing::AsConfigured)?);
    let moved = || refs.iter().filter(|branch| branch.fate == RefFate::Moved);
    let series = Series {
        old_base: onto,
        onto,
        steps: steps(store, &rewritten, tip, &edit, moved())?,
        originals: rewritten.in_order,
        messages,
        carried: moved()
            .map(|branch| CarriedBranch {
                name: branch.name.clone(),
                tip: Some(branch.sha),
            })
            .collect(),
        direct: Some(edit),
        ..Series::at(branches.head.branch.clone(), tip)
    };
    Ok(DirectPlan {
        known_trees: trees,
        work,
        refs,
        waived,
        warnings,
        ..DirectPlan::new(branches.head, RunKind::Direct, series)
    })
}

/// A commit and some of its descendants.
#[derive(Default)]
struct Descendants {
    /// Parents first.
    in_order: Vec<Id>,
    all: HashSet<Id>,
}

impl Descendants {
    fn insert(&mut self, commit: Id) {
        if self.all.insert(commit) {
            self.in_order.push(commit);
        }
    }

    /// Adds those of `commits`, which come parents first, that descend from one that it has.
    fn extend(&mut self, store: &Store, commits: Vec<Id>) -> Result<()> {
        for id in commits {
            if store
                .commit(id)?
                .parents
                .iter()
                .any(|parent| self.all.contains(parent))
            {
                self.insert(id);
            }
        }
        Ok(())
    }
}

fn require_whole_history(repo: &Repo, lowest: Id) -> Result<()> {
    if !(repo.env.is_shallow && repo.store.is_shallow_boundary(lowest)) {
        return Ok(());
    }
    let message = format!(
        "This is a shallow clone that ends at {}, so rewriting that commit would cut it off from \
         its parents. Get the rest with `git fetch --unshallow` first.",
        repo.store.commit(lowest)?
    );
    Err(Failure::new(Code::NoMergeBase, message).next(Next::Shell(ShellStep::Unshallow)))
}

fn check_published(
    store: &Store,
    branches: &Branches,
    rewritten: &[Id],
    allow: &Allow,
) -> Result<Vec<Waiver>> {
    let defaults = default_branches(&branches.refs);
    let (published, holders) = published_among(store, branches.tip, rewritten, &defaults, None)?;
    let names = default_branches_in_words(&holders);
    let mut problems = Problems::new(allow);
    problems.raise(store, Code::Published, &published, |commits| {
        format!(
            "This rewrites commits that are already on {names}: {commits}. Make a new commit \
             instead, or allow published."
        )
    })?;
    problems.found.pop().map_or(Ok(problems.waived), Err)
}

/// Decides what becomes of each other branch that holds `lowest`, and adds the commits of those
/// that are carried along to `rewritten`.
fn follow_branches(
    repo: &Repo,
    branches: &Branches,
    lowest: Id,
    rewritten: &mut Descendants,
    options: &DirectOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<StackedRef>> {
    let is_other = |other: &&Ref| {
        other.is_local_branch() && Some(&other.name) != branches.head.branch.as_ref()
    };
    let mut others: Vec<&Ref> = branches.refs.iter().filter(is_other).collect();
    let outside = Vec::from_iter(
        others
            .iter()
            .map(|other| other.id)
            .filter(|id| !rewritten.all.contains(id)),
    );
    let has_descendants = !outside.is_empty() && repo.store.leads_to_any(outside, &[lowest])?;
    let containing = if has_descendants {
        repo.refs.branches_containing(&[lowest])?
    } else {
        Default::default()
    };
    others.retain(|other| rewritten.all.contains(&other.id) || containing.contains(&other.name));
    let elsewhere = if others.is_empty() {
        Vec::new()
    } else {
        repo.refs.branches_elsewhere()?
    };

    let (mut fates, mut staying) = (Vec::new(), Vec::new());
    for other in others {
        let (fate, why) = match elsewhere.iter().find(|(name, _)| *name == other.name) {
            _ if !options.update_refs => (RefFate::LeftBehind, "--no-update-refs leaves it".into()),
            _ if other.id == branches.tip => (
                RefFate::LeftBehind,
                "it is a second name for the tip, and is taken for a backup".into(),
            ),
            Some((_, place)) => {
                let why = format!("it is checked out in another worktree, {}", place.display());
                staying.push(StayingBranch {
                    name: short_ref(&other.name).into(),
                    why: why.clone(),
                });
                (RefFate::LeftBehind, why)
            }
            None => {
                if !rewritten.all.contains(&other.id) {
                    rewritten.extend(&repo.store, repo.store.range(other.id, &[branches.tip])?)?;
                }
                (
                    RefFate::Moved,
                    "it is carried along to the new commits".into(),
                )
            }
        };
        fates.push(StackedRef {
            name: other.name.clone(),
            sha: other.id,
            fate,
            why,
        });
    }
    if !staying.is_empty() {
        warnings.push(Warning::BranchesStayBehind(staying));
    }
    Ok(fates)
}

/// The steps that remake every commit in its place. They end on the branch's own tip.
fn steps<'a>(
    store: &Store,
    rewritten: &Descendants,
    tip: Id,
    edit: &DirectEdit,
    carried: impl Iterator<Item = &'a StackedRef>,
) -> Result<Vec<Step>> {
    let mut updates: HashMap<Id, Vec<Step>> = HashMap::new();
    for branch in carried {
        updates
            .entry(branch.sha)
            .or_default()
            .push(Step::UpdateRef(branch.name.clone()));
    }
    let name = |id: Id| {
        if rewritten.all.contains(&id) {
            format!("after-{id}")
        } else {
            id.to_string()
        }
    };
    let pick = |id: Id| Step::Commit(Action::Pick, id);
    let (mut steps, mut head) = (Vec::new(), None);
    for &id in &rewritten.in_order {
        let commit = store.commit(id)?;
        if head.is_some() && head != commit.parent() {
            steps.extend(commit.parent().map(|parent| Step::Reset(name(parent))));
        }
        if commit.is_merge() {
            let parents = commit.parents.iter().skip(1).copied().map(name).collect();
            steps.push(Step::Merge(Merge {
                original: Some(id),
                reword: false,
                parents,
                subject: String::new(),
            }));
        } else {
            steps.extend(edit.picks_for(id).into_iter().map(pick));
        }
        steps.push(Step::Label(name(id)));
        steps.extend(updates.remove(&id).unwrap_or_default());
        head = Some(id);
    }
    if head.is_some_and(|head| head != tip) {
        steps.push(Step::Reset(name(tip)));
    }
    steps.extend(edit.appended.iter().copied().map(pick));

    let mut used = HashSet::new();
    for step in &steps {
        match step {
            Step::Reset(name) => _ = used.insert(name.clone()),
            Step::Merge(merge) => used.extend(merge.parents.clone()),
            _ => {}
        }
    }
    steps.retain(|step| !matches!(step, Step::Label(name) if !used.contains(name)));
    Ok(steps)
}
