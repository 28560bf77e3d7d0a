//! Refusing to push a rewrite whose verdict is not ok.

use crate::drive;
use crate::git::{Repo, short_ref};
use crate::journal::Run;
use crate::model::Ident;
use crate::model::{Allow, Call, Code, Failure, Id, Next, Parameter, Result, ShellStep, VerbName};
use crate::verdict::{Audit, Verdict};
use std::collections::HashSet;

/// One line of the input of the `pre-push` hook.
struct Push {
    /// The full name of the ref, where one is pushed.
    source: String,
    commit: Id,
    /// What the remote has, if we have that too.
    replaces: Option<Id>,
}

pub fn guard_push(repo: &Repo, input: &str, allow: &Allow) -> Result<()> {
    for mut run in drive::completed_runs(repo)? {
        let mut is_sent = false;
        for push in pushes(repo, input)? {
            is_sent = is_sent || sends(repo, &push, &run)?;
        }
        if is_sent {
            let (verdict, _) = Verdict::waiving(&mut run, allow, |run| Audit::of(run).judge(repo))?;
            if !verdict.ok {
                return Err(refusal(repo, &run, &verdict));
            }
        }
    }
    Ok(())
}

fn pushes(repo: &Repo, input: &str) -> Result<Vec<Push>> {
    let mut pushes = Vec::new();
    for line in input.lines() {
        // The source is as it was typed, and may have spaces in it.
        let [old, _, new, source] = line.rsplitn(4, ' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        let [Some(commit), replaces] = repo.refs.lookup_all(&[new, old])?[..] else {
            continue;
        };
        let checked_out = if matches!(source, "HEAD" | "@") {
            repo.refs.head()?.branch
        } else {
            None
        };
        pushes.push(Push {
            source: checked_out.unwrap_or(source.into()),
            commit,
            replaces,
        });
    }
    Ok(pushes)
}

/// Whether the push gives the remote what the run has made of a branch.
fn sends(repo: &Repo, push: &Push, run: &Run) -> Result<bool> {
    let has = |tip: Id, commit: Id| repo.store.is_ancestor(commit, tip);
    for moved in run.refs() {
        let Some((before, after)) = moved
            .before
            .zip(moved.after)
            .filter(|(before, after)| before != after)
        else {
            continue;
        };
        // An amend or another rebase since then does not mend what this run did.
        let is_that_branch = moved.name == push.source
            && !has(push.commit, before)?
            && (has(push.commit, after)? || has_replayed_commits(repo, push.commit, run)?);
        let is_new = !has(before, after)? && Some(after) != run.series().onto;
        let is_there_already = match push.replaces {
            Some(old) => has(old, after)? && !has(old, before)? && has(push.commit, old)?,
            None => false,
        };
        if (is_that_branch || is_new && has(push.commit, after)?) && !is_there_already {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether `tip` has new versions of the run's commits, which keep their author and date.
fn has_replayed_commits(repo: &Repo, tip: Id, run: &Run) -> Result<bool> {
    let series = run.series();
    let author = |id: &Id| repo.store.commit(*id).map(|commit| commit.author.clone());
    let authors: HashSet<Ident> = series.originals.iter().map(author).collect::<Result<_>>()?;
    for new in repo
        .store
        .range(tip, &[&[series.old_tip], series.onto.as_slice()].concat())?
    {
        if authors.contains(&author(&new)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn refusal(repo: &Repo, run: &Run, verdict: &Verdict) -> Failure {
    let branch = run.series().branch.as_deref();
    let mut message = format!(
        "This would push a rebase of {} whose verdict is not ok.",
        branch.map_or("a detached HEAD", short_ref)
    );
    let mut codes = Vec::new();
    for finding in verdict.findings.iter().filter(|finding| !finding.allowed) {
        message += &format!(
            "\n{}: {}",
            finding.code,
            finding.message.lines().next().unwrap_or_default()
        );
        if !codes.contains(&finding.code.name()) {
            codes.push(finding.code.name());
        }
    }
    message += &format!(
        "\nTake the rebase back with the next step. If all that is meant, accept it with `git \
         rebase-safe finish --allow {}`, or put REBASE_SAFE_ALLOW={} in front of this one \
         push.",
        codes.join(" --allow "),
        codes.join(",")
    );
    let elsewhere = branch.filter(|&branch| {
        repo.refs
            .head()
            .is_ok_and(|head| head.branch.as_deref() != Some(branch))
    });
    let switch =
        elsewhere.map(|branch| Next::Shell(ShellStep::CheckOutBranch(short_ref(branch).into())));
    let undo = Call::new(VerbName::Undo).with(Parameter::Id, &*run.id);
    Failure::new(Code::UnverifiedRun, message)
        .steps(switch)
        .next(undo)
}
