//! Checking a todo before git sees it: each line by itself, and all of them against the commits
//! they should cover.

use std::collections::{HashMap, HashSet};

use super::problems::Problems;
use crate::git::{Refs, Repo, is_valid_ref};
use crate::model::{Code, Id, Result, Warning};
use crate::replay::BaseHistory;
use crate::rewrite::Series;
use crate::sequencer::Signing;
use crate::todo::{self, Action, Marker, NEW_ROOT, Step, chain_start, invalid_line};

/// The steps of a todo that git can run to its end, after the steps that are `done`.
pub fn read_todo(
    repo: &Repo,
    text: &str,
    done: &[Step],
    branch: Option<&str>,
) -> Result<Vec<Step>> {
    let mut steps = done.to_vec();
    for (number, step) in repo
        .refs
        .resolve_todo(todo::parse(text, repo.env.config.comment_prefix())?)?
    {
        if let Some(fault) = fault_of(repo, &step, &steps, branch)? {
            return Err(invalid_line(number, fault));
        }
        if step != Step::Noop {
            steps.push(step);
        }
    }
    Ok(steps.split_off(done.len()))
}

fn fault_of(
    repo: &Repo,
    step: &Step,
    earlier: &[Step],
    branch: Option<&str>,
) -> Result<Option<String>> {
    let is_unknown = |name: &String| -> Result<bool> {
        let is_label = name == NEW_ROOT
            || earlier
                .iter()
                .any(|step| matches!(step, Step::Label(label) if label == name));
        Ok(!is_label && repo.refs.lookup(name)?.is_none())
    };
    let unknown = |name| format!("{name:?} is neither a label set above nor a commit");
    Ok(match step {
        Step::Commit(action, id)
            if *action != Action::Drop && repo.store.commit(*id)?.is_merge() =>
        {
            Some(format!(
                "{} is a merge, which `{}` cannot replay; use `merge -C`, or --rebase-merges",
                repo.store.commit(*id)?,
                step.verb()
            ))
        }
        _ if step.folds() && chain_start(earlier).is_none() => Some(format!(
            "`{}` has no commit before it to go into",
            step.verb()
        )),
        Step::Label(name) if !is_valid_ref(&format!("refs/rewritten/{name}")) => {
            Some(format!("{name:?} cannot be a label"))
        }
        Step::Reset(name) if is_unknown(name)? => Some(unknown(name)),
        Step::Merge(merge) => merge
            .parents
            .iter()
            .find_map(|name| {
                is_unknown(name)
                    .map(|is| is.then(|| unknown(name)))
                    .transpose()
            })
            .transpose()?,
        Step::UpdateRef(name) if !name.starts_with("refs/") || !is_valid_ref(name) => Some(
            format!("{name:?} is not the full name of a ref, such as refs/heads/topic"),
        ),
        Step::UpdateRef(name) if Some(&**name) == branch => Some(format!(
            "{name} is the branch being rebased, which moves by itself"
        )),
        Step::UpdateRef(name) if earlier.contains(step) => Some(format!("{name} is updated twice")),
        Step::UpdateRef(name) => {
            let elsewhere = repo
                .refs
                .branches_elsewhere()?
                .into_iter()
                .find(|(other, _)| other == name);
            elsewhere.map(|(_, place)| format!("{name} is checked out in {}", place.display()))
        }
        _ => None,
    })
}

/// Refuses the steps unless they name each of the `expected` commits once, and no other. One that
/// they leave out and the base has is added to `series.upstream`.
pub fn check_coverage(
    repo: &Repo,
    series: &mut Series,
    expected: &[Id],
    problems: &mut Problems,
) -> Result<()> {
    let steps = &series.steps;
    let known: HashSet<Id> = expected.iter().copied().collect();
    let (mut named, mut duplicates, mut foreign) = (HashSet::new(), Vec::new(), Vec::new());
    for (step, commit) in steps.iter().filter_map(|step| Some((step, step.commit()?))) {
        if !named.insert(commit) {
            duplicates.push(commit);
        } else if !known.contains(&commit) && step.commits() {
            foreign.push(commit);
        }
    }
    let (mut omitted, mut merges) = (Vec::new(), Vec::new());
    for &commit in expected
        .iter()
        .filter(|commit| !named.contains(commit) && !series.upstream.contains(commit))
    {
        (if repo.store.commit(commit)?.is_merge() {
            &mut merges
        } else {
            &mut omitted
        })
        .push(commit);
    }
    let base = BaseHistory::read(repo, series.old_base, series.onto, &omitted)?;
    for &commit in &omitted {
        if base.has_commit(commit, repo.store.tree_of(series.onto)?)? {
            series.upstream.insert(commit);
        }
    }
    omitted.retain(|commit| !series.upstream.contains(commit));

    problems.raise(&repo.store, Code::DroppedCommits, &omitted, |commits| {
        format!(
            "The todo leaves out {commits}, which git would drop without a word. Give each a \
             line: `pick` to keep it, `drop` to mean it."
        )
    })?;
    problems.raise(
        &repo.store,
        Code::DroppedCommits,
        &stranded(steps),
        |commits| {
            format!(
                "No merge brings {commits} into the branch, so the run would leave that behind. \
                 Keep the merge, or drop that too."
            )
        },
    )?;
    problems.raise(
        &repo.store,
        Code::DuplicateCommits,
        &duplicates,
        |commits| {
            format!(
                "The todo names {commits} more than once. Remove the extra lines, or allow \
                 duplicate_commits."
            )
        },
    )?;
    problems.raise(&repo.store, Code::ForeignCommits, &foreign, |commits| {
        format!(
            "The todo brings in {commits}, from outside the commits being replayed. Remove those \
             lines, or allow foreign_commits."
        )
    })?;
    problems.raise(&repo.store, Code::MergesInRange, &merges, |commits| {
        format!(
            "The range has merges, which would be flattened, losing whatever was changed in them: \
             {commits}. Keep them with --rebase-merges, flatten them and keep what they decided \
             with --resolve-once, or allow merges_in_range."
        )
    })?;
    problems.raise(
        &repo.store,
        Code::RefNotMoved,
        &forked(&repo.refs, steps)?,
        |commits| {
            format!(
                "A fixup follows the `update-ref` line of the branch at {commits}, and would \
                 replace the commit that the branch is put on. Move that line below the fixup, or \
                 allow ref_not_moved to leave the branch beside the stack."
            )
        },
    )?;
    problems.raise(
        &repo.store,
        Code::OrphanedFixup,
        &misdirected_fixups(repo, steps)?,
        |commits| {
            format!(
                "These name a commit that the todo drops, and would go into another one: \
                 {commits}. Drop or pick them, or allow orphaned_fixup."
            )
        },
    )
}

/// The commits that are replayed on a side branch which the last commit does not descend from.
fn stranded(steps: &[Step]) -> Vec<Id> {
    // For each step, the steps whose commits it builds on.
    let mut parents: Vec<Vec<usize>> = vec![Vec::new(); steps.len()];
    let (mut head, mut labels) = (None, HashMap::<&str, Option<usize>>::new());
    for (at, step) in steps.iter().enumerate() {
        let place = |name: &String| labels.get(&**name).copied().flatten();
        match step {
            Step::Label(name) => {
                labels.insert(name, head);
            }
            Step::Reset(name)
                if matches!(&**name, "HEAD" | "@") && !labels.contains_key(&**name) => {}
            Step::Reset(name) => head = place(name),
            Step::Merge(merge) => {
                parents[at] = head
                    .replace(at)
                    .into_iter()
                    .chain(merge.parents.iter().filter_map(place))
                    .collect()
            }
            _ if step.commits() => parents[at] = Vec::from_iter(head.replace(at)),
            _ => {}
        }
    }
    let mut is_reached: Vec<bool> = (0..steps.len()).map(|at| Some(at) == head).collect();
    for at in (0..steps.len()).rev() {
        if is_reached[at] {
            parents[at]
                .iter()
                .for_each(|&parent| is_reached[parent] = true);
        }
    }
    steps
        .iter()
        .zip(is_reached)
        .filter(|(_, is_reached)| !is_reached)
        .filter_map(|(step, _)| step.replays())
        .collect()
}

/// The tips of the branches that are put on a commit which a later fixup replaces.
fn forked(refs: &Refs, steps: &[Step]) -> Result<Vec<Id>> {
    let mut names = Vec::new();
    let mut folds = false;
    for step in steps.iter().rev() {
        match step {
            Step::UpdateRef(name) if folds => names.push(&**name),
            Step::Reset(_) => folds = false,
            _ if step.commits() => folds = step.folds(),
            _ => {}
        }
    }
    Ok(if names.is_empty() {
        Vec::new()
    } else {
        refs.lookup_all(&names)?.into_iter().flatten().collect()
    })
}

/// Fixups that directly follow the `drop` of the commit that their subject names.
fn misdirected_fixups(repo: &Repo, steps: &[Step]) -> Result<Vec<Id>> {
    let (mut dropped, mut found) = (Vec::new(), Vec::new());
    for step in steps {
        match *step {
            Step::Commit(Action::Drop, id) => dropped.push((id, repo.store.commit(id)?.subject())),
            Step::Commit(action, id) if action.folds() => {
                if !dropped.is_empty()
                    && let Some(marker) = Marker::of(&repo.store.commit(id)?.subject())
                    && !repo.refs.fixup_targets(&marker, &dropped)?.is_empty()
                {
                    found.push(id);
                }
            }
            _ => dropped.clear(),
        }
    }
    Ok(found)
}

/// What replaying takes from the `rewritten` commits.
pub fn losses(
    repo: &Repo,
    series: &Series,
    rewritten: &[Id],
    signing: &Signing,
) -> Result<Vec<Warning>> {
    let replayed = Vec::from_iter(
        rewritten
            .iter()
            .copied()
            .filter(|id| !series.upstream.contains(id)),
    );
    let (mut warnings, mut evil) = (stripped(repo, &replayed, signing)?, Vec::new());
    for id in replayed {
        let commit = repo.store.commit(id)?;
        if let [first, second] = commit.parents[..] {
            let merged = repo.store.merge_commits(first, second)?;
            if merged.clean && merged.tree != commit.tree {
                evil.push(commit.to_ref());
            }
        }
    }
    if !evil.is_empty() {
        warnings.push(Warning::MergesHaveOwnChanges(evil));
    }
    Ok(warnings)
}

/// The signatures and headers that these commits lose when they are made again.
pub fn stripped(repo: &Repo, commits: &[Id], signing: &Signing) -> Result<Vec<Warning>> {
    let (mut signed, mut headers) = (0, Vec::new());
    for &id in commits {
        let commit = repo.store.commit(id)?;
        signed += usize::from(commit.is_signed());
        headers.extend(
            commit
                .extra_headers
                .iter()
                .filter(|header| !header.starts_with("gpgsig") && *header != "encoding")
                .cloned(),
        );
    }
    headers.sort();
    headers.dedup();
    let mut warnings = Vec::new();
    if signed > 0 && *signing != Signing::Off && signing.key(&repo.env).is_none() {
        warnings.push(Warning::SignaturesStripped { commits: signed });
    }
    if !headers.is_empty() {
        warnings.push(Warning::HeadersStripped(headers));
    }
    Ok(warnings)
}
