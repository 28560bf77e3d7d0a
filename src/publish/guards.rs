//! The refusals of a push.

use std::collections::BTreeSet;

use super::replacement::Replacement;
use crate::drive;
use crate::git::{Repo, short_ref};
use crate::model::{Allow, Call, Code, Failure, Parameter, Result, VerbName, count, list};
use crate::model::{Next, ShellStep};
use crate::sync::Divergence;
use crate::verdict::Audit;

/// Refuses if a run has moved one of these branches, and its verdict is not ok.
pub fn require_verified(repo: &Repo, branches: &[&str], allow: &Allow) -> Result<()> {
    if allow.covers(Code::UnverifiedRun, &[]) {
        return Ok(());
    }
    for run in drive::completed_runs(repo)? {
        let Some(moved) = run
            .refs()
            .iter()
            .find(|moved| moved.before != moved.after && branches.contains(&&*moved.name))
        else {
            continue;
        };
        let (verdict, _) = Audit::of(&run).judge(repo)?;
        if !verdict.ok {
            let message = format!(
                "The last run on {} has ended with {}, so nothing was pushed. On that branch, \
                 `finish` shows its verdict and can accept a finding, and `undo` goes back.",
                short_ref(&moved.name),
                verdict.findings_in_words()
            );
            return Err(Failure::new(Code::UnverifiedRun, message)
                .next(Call::new(VerbName::Undo).with(Parameter::Id, &*run.id)));
        }
    }
    Ok(())
}

impl Replacement<'_> {
    /// It holds for a fast-forward too.
    pub fn require_none_brought_back(&self, again: &Call) -> Result<()> {
        let mut removed = self.brought_back()?;
        removed.retain(|&commit| !self.allow.covers(Code::BranchMoved, &[commit]));
        if removed.is_empty() {
            Ok(())
        } else {
            Err(self.would_bring_back(&removed, again)?)
        }
    }

    /// Refuses unless every commit that would leave the remote is accounted for. `is_default` says
    /// that the remote's branch is its default one, and `again` is the call to repeat.
    pub fn require_accounted(&self, is_default: bool, again: &Call) -> Result<()> {
        let repo = self.repo;
        let Divergence {
            incoming,
            rewritten,
            ..
        } = Divergence::read(repo, self.branch, Some(self.local), self.remote, &[])?;
        if repo.env.is_shallow
            && incoming
                .iter()
                .any(|&commit| repo.store.is_shallow_boundary(commit))
        {
            let message = format!(
                "This is a shallow clone, which cannot tell what {} would lose. Get the rest with \
                 `git fetch --unshallow` first.",
                self.target
            );
            return Err(Failure::new(Code::NoMergeBase, message)
                .next(Next::Shell(ShellStep::Unshallow))
                .next(again.clone()));
        }
        let once_had = BTreeSet::from_iter(rewritten);
        let mut held = self.only_in(self.remote, self.local)?;
        held.retain(|commit| once_had.contains(commit));
        let foreign = Vec::from_iter(
            incoming
                .iter()
                .copied()
                .filter(|commit| !once_had.contains(commit)),
        );
        let chain = self.chain(&held)?;
        let missing = self.not_brought_in(&foreign, &chain)?;
        if !missing.is_empty() {
            let refusal = self.remote_moved(&missing, missing.len() < incoming.len())?;
            let only_shows = |step: &Next| matches!(step, Next::Call(call) if call.is_dry_run());
            let is_settled = !refusal.next.iter().any(only_shows);
            return Err(refusal.steps(is_settled.then(|| again.clone().into())));
        }

        self.require_none_brought_back(again)?;
        let mut published = incoming;
        published.retain(|&commit| is_default && !self.allow.covers(Code::Published, &[commit]));
        if !published.is_empty() {
            let (remote, commits) = (&self.target.remote, repo.store.commit_refs(&published)?);
            let message = format!(
                "{} is the default branch of the remote {remote}, where others build on it, and \
                 this would replace {}. If {remote} is your own fork, allow published. Otherwise \
                 go back to what it has, and make a new commit instead.",
                self.target,
                list(&commits)
            );
            let failure = Failure::new(Code::Published, message)
                .fact("remote", remote)
                .fact("commits", commits);
            return Err(failure.next(again.clone().allow(Code::Published).only_shown()));
        }

        let objection = self.objection(&held, &chain)?;
        let Some(first) = objection.findings.first() else {
            return Ok(());
        };
        let mut message = format!(
            "The rewrite of {} since it was pushed has {}, so nothing was pushed, and {} still has \
             the old commits.",
            short_ref(self.branch),
            count(objection.findings.len(), "finding"),
            self.target
        );
        let mut waiving = again.clone();
        for finding in &objection.findings {
            message += &format!("\n{}: {}", finding.code, finding.message);
            let waiver = match finding.instance() {
                Some(commit) => format!("{}:{}", finding.code, commit.short()),
                None => finding.code.to_string(),
            };
            waiving = waiving.with(Parameter::Allow, waiver);
        }
        message += "\nNo run of ours records that as meant. If it is, allow it.";
        Err(Failure::new(first.code, message)
            .fact("branch", short_ref(self.branch))
            .fact("findings", &objection.findings)
            .steps(
                objection
                    .shown_by
                    .into_iter()
                    .chain([waiving.only_shown()])
                    .map(Into::into),
            ))
    }
}
