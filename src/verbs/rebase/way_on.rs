//! The next steps for a plan that is refused. Where only a waiver leads on, they show the plan and
//! start nothing.

use super::plan_options::PlanOptions;
use crate::model::{Argument, Call, Code, Failure, Next, Parameter, VerbName};

/// Gives a refusal of `verb` the steps that avoid it.
pub fn with_way_on(options: &PlanOptions, verb: VerbName, mut failure: Failure) -> Failure {
    let again = options.call(verb);
    let shown_with_waiver = options
        .call(VerbName::Preflight)
        .map(|call| call.allow(failure.code));
    let steps: Vec<Next> = match (failure.code, again) {
        (Code::WouldConflict | Code::Usage, Some(again))
            if options.branch.is_some()
                && (failure.code == Code::WouldConflict
                    || failure.facts.contains_key("needs_checkout")) =>
        {
            vec![with_stops(again).into()]
        }
        (Code::WouldConflict, Some(mut again)) => {
            again
                .arguments
                .retain(|(name, _)| *name != Parameter::ResolveOnce);
            vec![again.with_remark("asks commit by commit").into()]
        }
        (Code::EmptyCommit, Some(again)) if options.branch.is_some() => {
            failure.message += " The next step stops there, where `skip` drops it.";
            vec![with_stops(again).into()]
        }
        (Code::DirtyWorktree, _) if options.branch.is_some() => Vec::new(),
        // Not `git stash`, which loses what a filter or a line end hides.
        (Code::DirtyWorktree, Some(mut again)) => {
            again
                .arguments
                .retain(|(name, _)| !matches!(name, Parameter::Autostash | Parameter::NoAutostash));
            let stashing = again.with(Parameter::Autostash, true);
            let direct = options.direct_equivalent(true);
            failure.message += match direct.as_ref().map(|call| call.verb) {
                Some(VerbName::Reword) => {
                    " `reword` needs neither. Take only one of the next steps."
                }
                Some(_) => {
                    " If they are meant for that commit, `absorb --into` puts them there \
                     with no stop. Take only one of the next steps."
                }
                None => " If they are fixes to the branch's commits, `absorb` puts them there.",
            };
            [stashing]
                .into_iter()
                .chain(direct)
                .map(Into::into)
                .collect()
        }
        (Code::EmptyRange, _) if options.direct_equivalent(false).is_some() => {
            failure.message += " `reword REV`, `absorb --into REV` and `split REV` need no BASE.";
            Vec::from_iter(options.direct_equivalent(false).map(Into::into))
        }
        (Code::AmbiguousRevision, Some(again)) => match with_branch_spelled_out(again, &failure) {
            Some(call) => {
                failure.next.clear();
                vec![call.into()]
            }
            None => Vec::new(),
        },
        (Code::AmbiguousFixup, Some(again)) => {
            let sha =
                |commit: &serde_json::Value| commit["sha"].as_str().unwrap_or_default().to_owned();
            let candidates = failure
                .facts
                .get("candidates")
                .and_then(|all| all.as_array())
                .into_iter()
                .flatten();
            let fixup = failure.facts.get("commit").map(sha).unwrap_or_default();
            let calls = candidates.rev().take(3).map(|target| {
                again
                    .clone()
                    .with(Parameter::Fixup, format!("{fixup}={}", sha(target)))
                    .into()
            });
            let calls = calls.collect();
            failure.message += " Take only one of the next steps: the first is for the newest.";
            calls
        }
        // A shallow clone, which the step before deepens.
        (Code::NoMergeBase, Some(again)) if !failure.next.is_empty() => vec![again.into()],
        (Code::NoMergeBase | Code::Published, _) => {
            Vec::from_iter(shown_with_waiver.map(Into::into))
        }
        // The plan without the todo lists every commit, to begin the todo from.
        (code, _) if options.has_todo() && code.is_waivable() => {
            vec![options.how(Call::new(VerbName::Preflight)).into()]
        }
        (Code::MergesInRange | Code::ForeignCommits, Some(mut again))
            if !again
                .arguments
                .contains(&(Parameter::RebaseMerges, true.into()))
                && failure
                    .facts
                    .get("is_merge")
                    .is_none_or(|is_merge| is_merge == true) =>
        {
            again.arguments.retain(|(name, _)| {
                !matches!(name, Parameter::RebaseMerges | Parameter::NoRebaseMerges)
            });
            let mut steps = vec![again.clone().with(Parameter::RebaseMerges, true).into()];
            if failure.facts.contains_key("merges_the_base") {
                failure.message += " Take only one of the next steps.";
                let flattening = again.with(Parameter::ResolveOnce, true);
                steps.push(
                    flattening
                        .with_remark("flattens them, and keeps what they decided")
                        .into(),
                );
            }
            steps
        }
        (Code::OrphanedFixup, Some(again)) => vec![again.allow(Code::OrphanedFixup).into()],
        (Code::EmptyRange | Code::ForeignCommits, _) => vec![Call::new(VerbName::History).into()],
        (Code::DroppedCommits | Code::RefNotMoved, _) => {
            Vec::from_iter(shown_with_waiver.map(Into::into))
        }
        _ => Vec::new(),
    };
    failure.steps(steps)
}

/// The call with the ambiguous name in BASE or `--onto` taken for the local branch.
fn with_branch_spelled_out(mut call: Call, failure: &Failure) -> Option<Call> {
    let name = failure.facts.get("revision")?.as_str()?;
    let branch = format!("refs/heads/{name}");
    failure
        .facts
        .get("candidates")?
        .as_array()?
        .iter()
        .find(|candidate| **candidate == branch)?;
    let mut is_changed = false;
    for (argument, value) in &mut call.arguments {
        if let (Parameter::Base | Parameter::Onto, Argument::Text(text)) = (*argument, value)
            && let Some(rest) = text
                .strip_prefix(name)
                .filter(|rest| rest.is_empty() || rest.starts_with(['~', '^', '@']))
        {
            *text = format!("{branch}{rest}");
            is_changed = true;
        }
    }
    is_changed.then_some(call)
}

/// A call with `--branch`, as one that checks the branch out and so can stop.
fn with_stops(mut call: Call) -> Call {
    for (name, _) in call
        .arguments
        .iter_mut()
        .filter(|(name, _)| *name == Parameter::Branch)
    {
        *name = Parameter::SwitchTo;
    }
    call.with_remark("checks the branch out, and can stop")
}
