//! The push leg: this branch, to one place, never forced.

use super::divergence::Divergence;
use super::{Push, SyncReason, Syncing};
use crate::git::remote::Outgoing;
use crate::git::remote::{Pushed, RemoteBranch, Trouble};
use crate::git::short_ref;
use crate::model::{Call, Id, Next, Result, ShellStep, VerbName, count};

impl Syncing<'_> {
    pub fn push(&mut self) -> Result<Push> {
        let repo = self.repo;
        let Some((branch, target)) = self
            .branch
            .clone()
            .and_then(|branch| repo.refs.push_target(&branch).map(|to| (branch, to)))
        else {
            let hint = self.explain_missing_target()?;
            return Ok(Push {
                reason: Some(SyncReason::NoRemote),
                hint: Some(hint),
                ..Push::default()
            });
        };
        let known = repo.refs.last_known(&target)?;
        let unmoved = |tip| Push {
            remote_sha_before: tip,
            remote_sha_after: tip,
            ..Push::default()
        };
        if self.dry_run {
            let hint = "A dry run does not contact the remote to try a push.".into();
            let fetched = self
                .fetched
                .as_ref()
                .filter(|(source, _)| *source == target)
                .map(|&(_, tip)| tip);
            let reason = Some(SyncReason::DryRunUnsupported);
            return Ok(Push {
                reason,
                hint: Some(hint),
                remote_reached: fetched.is_some(),
                ..unmoved(fetched.unwrap_or(known))
            });
        }
        let Some(tip) = repo.refs.lookup(&branch)? else {
            self.advice.say("There is no commit to push yet.");
            return Ok(Push {
                applied: true,
                ..unmoved(known)
            });
        };
        let on_remote = repo
            .refs
            .refs(&[&format!("refs/remotes/{}", target.remote)])?;
        self.audience
            .watcher
            .progress(1, 2, &format!("pushing to {target}"));
        let outgoing = Outgoing {
            source: branch,
            target: &target,
            lease: None,
        };
        let reply = repo.push(&target.remote, &[outgoing], self.audience)?;
        let (before, after) = match (&reply.results[..], reply.trouble) {
            ([Pushed::Overtaken], Some(trouble)) => {
                return self.failed(SyncReason::NonFastForward, &target, trouble, known);
            }
            (_, Some(trouble)) => {
                return self.failed(SyncReason::PushFailed, &target, trouble, known);
            }
            (&[Pushed::From(before)], None) => {
                (before, repo.refs.last_known(&target)?.unwrap_or(tip))
            }
            (_, None) => (Some(tip), tip),
        };
        let there_before = before.map_or_else(
            || on_remote.iter().map(|known| known.id).collect(),
            |before| vec![before],
        );
        let commits_pushed = if before == Some(after) {
            0
        } else {
            repo.store.range(after, &there_before)?.len()
        };
        self.advice.say(if before == Some(after) {
            "There was nothing to push.".into()
        } else {
            format!("Pushed {} to {target}.", count(commits_pushed, "commit"))
        });
        Ok(Push {
            applied: true,
            commits_pushed,
            remote_reached: true,
            remote_sha_after: Some(after),
            ..unmoved(before)
        })
    }

    fn failed(
        &mut self,
        reason: SyncReason,
        target: &RemoteBranch,
        trouble: Trouble,
        known: Option<Id>,
    ) -> Result<Push> {
        let asked = if trouble.remote_answered {
            self.repo.pushed_tip(target, self.audience)?.ok()
        } else {
            None
        };
        let is_rewritten = |branch: &String| {
            let Some(known) = known else { return Ok(false) };
            Divergence::read(
                self.repo,
                branch,
                self.repo.refs.lookup(branch)?,
                known,
                &[],
            )
            .map(|found| !found.rewritten.is_empty())
        };
        let hint = if reason == SyncReason::NonFastForward
            && self.branch.as_ref().map_or(Ok(false), is_rewritten)?
        {
            let hint = format!(
                "This clone amended, rebased or dropped commits that {target} still has, so \
                 nothing was pushed, and a pull would bring them back. If the rewrite is meant, \
                 publish it with our push, which is safer than \
                 `git push --force-with-lease --force-if-includes`; sync never forces."
            );
            let branch = self.branch.as_deref().unwrap_or("HEAD");
            self.advice.say(&hint).next.extend(known.map(|other| {
                Next::Shell(ShellStep::CompareSides {
                    branch: branch.into(),
                    other,
                })
            }));
            let publishing = self.publishing_step()?;
            self.advice.then(publishing);
            hint
        } else if reason == SyncReason::NonFastForward {
            let hint = format!(
                "{target} has commits that this branch lacks, so nothing was pushed. Sync again \
                 to pull them first."
            );
            self.advice.say(&hint).then(Call::new(VerbName::Sync));
            hint
        } else {
            let doubt = if trouble.was_stopped {
                " It may have arrived all the same; the next sync will tell."
            } else {
                ""
            };
            self.advice.say(format!(
                "The push to {target} failed, and your commits are safe here.{doubt}"
            ));
            trouble.said
        };
        let tip = asked.unwrap_or(known);
        Ok(Push {
            remote_sha_before: tip,
            remote_sha_after: tip,
            remote_reached: asked.is_some(),
            reason: Some(reason),
            hint: Some(hint),
            ..Push::default()
        })
    }

    /// Says why HEAD has nowhere to pull from or push to, and how to give it a place.
    pub fn explain_missing_target(&mut self) -> Result<String> {
        let (repo, head) = (self.repo, self.repo.refs.head()?);
        let Some(branch) = head.branch else {
            let hint = "HEAD is detached, so it has no upstream. Switch to a branch first.";
            self.advice.say(hint);
            return Ok(hint.into());
        };
        let (name, upstream, remotes) = (
            short_ref(&branch),
            repo.refs.pull_source(&branch),
            repo.refs.remote_names(),
        );
        let hint = match &upstream {
            Some(upstream) => format!(
                "{name} pulls from {upstream}, which has another name, so it was not pushed \
                 there. Publish it under its own name, or set push.default to upstream."
            ),
            None => format!("{name} has no upstream on a remote. Give it one, then sync again."),
        };
        self.advice.say(&hint);
        let usual = remotes
            .iter()
            .find(|&&remote| remote == "origin")
            .or(remotes.first())
            .copied();
        if let Some(remote) = upstream
            .as_ref()
            .map(|upstream| &*upstream.remote)
            .or(usual)
        {
            let namesake = format!("refs/remotes/{remote}/{name}");
            match (repo.refs.lookup(&namesake)?, head.commit) {
                (Some(_), Some(_)) => self
                    .advice
                    .then(Next::Shell(ShellStep::SetUpstream(namesake))),
                (Some(_), None) => self
                    .advice
                    .then(Next::Shell(ShellStep::CheckOutTracking(namesake))),
                (None, Some(_)) => self.advice.then(Next::Shell(ShellStep::PushNewBranch {
                    remote: remote.into(),
                    branch: branch.to_string(),
                })),
                (None, None) => &mut self.advice,
            };
        }
        Ok(hint)
    }
}
