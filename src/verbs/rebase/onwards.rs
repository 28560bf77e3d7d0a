//! What comes after a run that has ended well: the rest of its stack, or the push.

use crate::git::{Refs, Repo, short_ref};
use crate::journal::{Run, RunKind};
use crate::model::{Allow, Call, Code, Id, Parameter, Result, VerbName};
use crate::plan::restack::{self, BranchFate, Selection};
use crate::stack::{Ground, Pasts};

pub fn step_after(repo: &Repo, run: &Run) -> Result<Option<Call>> {
    // The first pushes by itself, and the second knows better what to offer.
    if matches!(run.kind, RunKind::Sync | RunKind::Restack) {
        return Ok(None);
    }
    let mut tips = Vec::from_iter(
        run.refs()
            .iter()
            .filter_map(|moved| Some((moved.name.clone(), moved.after?))),
    );
    // A conflict of `restack` is answered in such a run.
    if let (Some(branch), [_, ..]) = (&run.series().branch, run.stops()) {
        let pasts = Pasts::read(repo)?;
        if let Some(stack) = stack_where_it_stands(repo, &pasts, branch)? {
            let branches =
                restack::plan(repo, &stack, &Allow::default(), false, |_| Ok(()))?.branches;
            let has_moved_base = run.series().old_base != run.series().onto;
            let ground = &stack.forest.ground;
            let is_due = branches.iter().any(|entry| {
                let is_sibling = entry.former_parent == ground.name;
                matches!(entry.fate, BranchFate::Moved | BranchFate::Conflicted)
                    && (has_moved_base || !is_sibling)
            });
            if is_due {
                let mut call = Call::new(VerbName::Restack);
                call.arguments.extend(
                    ground
                        .is_chosen
                        .then(|| (Parameter::Onto, ground.name.as_str().into())),
                );
                return Ok(Some(call.with_remark("brings the rest of the stack along")));
            }
            let in_place = branches
                .iter()
                .filter(|entry| entry.fate == BranchFate::Unchanged);
            tips = in_place
                .map(|entry| (format!("refs/heads/{}", entry.branch), entry.before))
                .collect();
        }
    }
    let due = differing_from_their_copies(&repo.refs, tips)?;
    let mut push = Call::new(VerbName::Push);
    if run
        .waivers()
        .iter()
        .any(|waiver| waiver.code == Code::Published)
    {
        push = push.allow(Code::Published).only_shown();
    }
    Ok(match &due[..] {
        [] => None,
        [only] if repo.refs.head()?.branch.as_ref() == Some(only) => Some(push),
        _ => Some(push.with_each(Parameter::Branches, due.iter().map(|name| short_ref(name)))),
    })
}

/// The stack of `branch`, with the commit that its bottom stands on for the ground. None if the
/// branch is alone.
fn stack_where_it_stands<'a>(
    repo: &'a Repo,
    pasts: &Pasts,
    branch: &str,
) -> Result<Option<Selection<'a>>> {
    let Some(ground) = Ground::usual(&pasts.refs) else {
        return Ok(None);
    };
    let names = [branch.to_owned()];
    let usual = match Selection::read(repo, pasts, ground, &names, false) {
        Ok(usual) if usual.members.len() > 1 => usual,
        // The branch may be a trunk.
        _ => return Ok(None),
    };
    let forest = &usual.forest;
    let own = std::iter::successors(forest.member(branch), |&index| {
        forest.footings[index]
            .parent
            .filter(|parent| usual.members.contains(parent))
    });
    let Some(bottom) = own.last() else {
        return Ok(None);
    };
    match forest.fork(bottom) {
        Some(fork) if fork != forest.ground.tip && forest.footings[bottom].parent.is_none() => {
            let ground = Ground::find(repo, &pasts.refs, Some(&fork.to_string()))?;
            Selection::read(repo, pasts, ground, &names, false).map(Some)
        }
        _ => Ok(Some(usual)),
    }
}

/// Of these branches, each by its full name and with its tip, those that a remote is known to have
/// in another version under the same name.
pub fn differing_from_their_copies(
    refs: &Refs,
    tips: impl IntoIterator<Item = (String, Id)>,
) -> Result<Vec<String>> {
    let copy_of = |branch: &str| {
        refs.publishing_target(branch)
            .filter(|target| target.name == branch)?
            .tracking
    };
    let pairs = Vec::from_iter(
        tips.into_iter()
            .filter_map(|(branch, tip)| Some((copy_of(&branch)?, branch, tip))),
    );
    let known = refs.lookup_all(&Vec::from_iter(pairs.iter().map(|(copy, ..)| &**copy)))?;
    let differing = pairs
        .into_iter()
        .zip(known)
        .filter(|((.., tip), known)| known.is_some_and(|known| known != *tip));
    Ok(differing.map(|((_, branch, _), _)| branch).collect())
}
