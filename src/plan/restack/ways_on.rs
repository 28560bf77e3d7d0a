//! The calls that move a branch which `restack` has left, and the words for a doubt.

use crate::git::Store;
use crate::model::{Argument, Call, Id, Next, Parameter, Result, ShellStep, VerbName, list};
use crate::stack::{Doubt, Forest};

/// Replays the commits of `branch` beyond `base` on `onto`, with no checkout.
pub fn replay(branch: &str, base: impl Into<Argument>, onto: &str) -> Call {
    Call::new(VerbName::Start)
        .with(Parameter::Base, base)
        .with(Parameter::Onto, onto)
        .with(Parameter::Branch, branch)
}

pub fn meaning(call: Call, remark: String) -> Next {
    call.with_remark(remark).into()
}

/// Why the branch is left, and a step for each reading. `onto` names where it would go.
pub fn readings(
    store: &Store,
    forest: &Forest,
    index: usize,
    doubt: &Doubt,
    onto: &str,
) -> Result<(String, Vec<Next>)> {
    let (holder, footing) = (&forest.holders[index], &forest.footings[index]);
    let (name, fork) = (
        holder.short_name(),
        forest.fork(index).unwrap_or(holder.tip),
    );
    let lender = footing
        .parent
        .or(footing.lender)
        .map(|lender| &forest.holders[lender]);
    let lender_name = lender.map_or(onto, |lender| lender.short_name());
    let spelled = |base: Id, onto: &str, branch: &str| {
        format!("`start {} --onto {onto} --branch {branch}`", base.short())
    };
    Ok(match doubt {
        &Doubt::Direction { other, shared } => {
            let other = forest.holders[other].short_name();
            let last = holder.line[..shared].last().copied().unwrap_or(fork);
            let why = format!(
                "it shares {} with {other}, and nothing says which builds on which. {} puts it on \
                 {other}, and {} the other way round",
                store.commit(last)?,
                spelled(last, other, name),
                spelled(last, name, other)
            );
            let steps = [(name, other), (other, name)].map(|(upper, lower)| {
                meaning(
                    replay(upper, last, lower),
                    format!("if {upper} builds on {lower}"),
                )
            });
            (why, steps.into())
        }
        Doubt::Removed(commits) => {
            let first = commits.first().copied().unwrap_or(fork);
            let below = store.commit(first)?.parent().unwrap_or(first);
            let why = format!(
                "it has {}, which {lender_name} once had. If that was dropped, {} leaves it out. \
                 If it is {name}'s now, `start {} --onto {onto} --branch {name} --no-ff` keeps it",
                list(store.commit_refs(commits)?),
                spelled(fork, onto, name),
                below.short()
            );
            // Only as new commits do they stop being those that the parent had.
            let keeping = replay(name, below, onto).with(Parameter::NoFf, true);
            let steps = vec![
                meaning(keeping, format!("if it is {name}'s now")),
                meaning(
                    replay(name, fork, onto),
                    format!("if {lender_name} dropped it"),
                ),
            ];
            (why, steps)
        }
        &Doubt::Edited(commit) => {
            let mut why = format!(
                "its {} differs from {lender_name}'s version, and may be the newer one. {} takes \
                 {lender_name}'s",
                store.commit(commit)?,
                spelled(fork, onto, name)
            );
            let mut steps = vec![meaning(
                replay(name, fork, onto),
                format!("takes {lender_name}'s version"),
            )];
            if footing.parent.is_some()
                && lender.is_some_and(|lender| lender.line.len() == footing.borrowed)
            {
                why += &format!(
                    ", and `git branch --force {lender_name} {}` takes this one",
                    fork.short()
                );
                steps.insert(
                    0,
                    Next::Shell(ShellStep::ForceBranch {
                        name: lender_name.into(),
                        tip: fork,
                    }),
                );
            }
            (why, steps)
        }
    })
}
