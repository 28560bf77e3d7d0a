//! The refusals for what somebody else has done to the remote's branch, and the steps that take it
//! in.

use std::rc::Rc;

use super::replacement::Replacement;
use crate::git::short_ref;
use crate::model::Commit;
use crate::model::{
    Call, Code, Failure, Id, Next, Parameter, Result, ShellStep, VerbName, count, list,
};
use crate::replay::{StepResult, forecast};
use crate::stack::{Forest, Stay};
use crate::todo::{Action, Step};

impl Replacement<'_> {
    /// The refusal for the `missing` commits. `is_rewritten` says that the remote also has commits
    /// which the branch has replaced, and which a pull would bring back.
    pub fn remote_moved(&self, missing: &[Id], is_rewritten: bool) -> Result<Failure> {
        let (repo, name) = (self.repo, short_ref(self.branch));
        // The rest are commits of a default branch, which the remote's branch was brought up to.
        let off_trunk = self.only_in(self.remote, self.local)?;
        let (own, of_a_trunk): (Vec<Id>, Vec<Id>) = missing
            .iter()
            .partition(|commit| off_trunk.contains(commit));
        let listed = if own.is_empty() { &of_a_trunk } else { &own };
        let describe = |&id: &Id| {
            repo.store
                .commit(id)
                .map(|commit| format!("{commit} by {}", commit.committer.name))
        };
        let is_merge = |id: &Id| repo.store.commit(*id).is_ok_and(|commit| commit.is_merge());
        let (way_on, steps) = match self.agreed_tips().pop() {
            Some(agreed) if !self.only_in(agreed, self.remote)?.is_empty() => {
                self.take_their_version(agreed)?
            }
            _ if !is_rewritten => ("Bring that in first.", self.pull()?),
            Some(agreed) if own.iter().any(is_merge) => self.take_their_version(agreed)?,
            _ => match (&own[..], of_a_trunk.last()) {
                ([], Some(&base)) => (
                    "Bring the branch as far along first.",
                    vec![self.rebase(base).into()],
                ),
                _ => self.pick(&own)?,
            },
        };
        let message = format!(
            "{} has {} that {name} never had, and this would remove: {}. Nothing was pushed. \
             {way_on}",
            self.target,
            count(listed.len(), "commit"),
            list(listed.iter().map(describe).collect::<Result<Vec<_>>>()?)
        );
        Ok(self
            .refusal(Code::RemoteMoved, message, listed)?
            .steps(steps))
    }

    /// The refusal for `commits` of the branch that the remote has given up. `again` is the call to
    /// repeat.
    pub fn would_bring_back(&self, commits: &[Id], again: &Call) -> Result<Failure> {
        let store = &self.repo.store;
        let message = format!(
            "Somebody has taken commits off {}, and this would bring them back: {}. Nothing was \
             pushed. Take only one of the next steps: drop them here too, or allow branch_moved.",
            self.target,
            list(store.commit_refs(commits)?)
        );
        let below = commits
            .first()
            .map(|&first| store.commit(first))
            .transpose()?
            .and_then(|first| first.parent());
        let dropping = below.map(|below| {
            self.rebase(below)
                .with_each(Parameter::Drop, commits.iter().copied())
        });
        let steps = dropping
            .into_iter()
            .chain([again.clone().allow(Code::BranchMoved).only_shown()]);
        Ok(self
            .refusal(Code::BranchMoved, message, commits)?
            .steps(steps.map(Into::into)))
    }

    fn refusal(&self, code: Code, message: String, commits: &[Id]) -> Result<Failure> {
        let failure = Failure::new(code, message).fact("branch", short_ref(self.branch));
        Ok(failure
            .fact("remote", &self.target.remote)
            .fact("commits", self.repo.store.commit_refs(commits)?))
    }

    fn rebase(&self, base: Id) -> Call {
        Call::new(VerbName::Start)
            .with(Parameter::Base, base)
            .with(Parameter::Branch, short_ref(self.branch))
    }

    fn is_checked_out_here(&self) -> Result<bool> {
        Ok(self.repo.refs.checked_out(&self.repo.refs.head()?) == Some(self.branch))
    }

    fn pull(&self) -> Result<Vec<Next>> {
        let can_sync = self.is_checked_out_here()?
            && self.repo.refs.pull_source(self.branch).as_ref() == Some(self.target);
        let call = if can_sync {
            Call::new(VerbName::Sync).with(Parameter::Direction, "pull")
        } else {
            self.rebase(self.remote)
        };
        Ok([call.into()].into_iter().chain(self.restack()?).collect())
    }

    /// The step that gives the branch's children what it has gained, if they are to go out with it.
    fn restack(&self) -> Result<Option<Next>> {
        let is_parent = |forest: &Forest| {
            forest
                .member(self.branch)
                .is_some_and(|index| forest.children(index).next().is_some())
        };
        let call = Call::new(VerbName::Restack).with(Parameter::Branches, short_ref(self.branch));
        Ok((self.is_with_its_stack && self.forest()?.is_some_and(is_parent)).then(|| call.into()))
    }

    /// For commits that were added to what the branch has since rewritten.
    fn pick(&self, commits: &[Id]) -> Result<(&'static str, Vec<Next>)> {
        let steps = Vec::from_iter(commits.iter().map(|&id| Step::Commit(Action::Pick, id)));
        let foreseen = forecast(self.repo, Some(self.local), &steps)?;
        let is_logged = self.pasts.of(self.branch).iter().any(Stay::is_logged);
        let is_plain = is_logged
            && foreseen.iter().all(|step| {
                step.result == StepResult::Clean && step.tree_before != step.tree_after
            });
        let pick = ShellStep::CherryPick {
            commits: commits.into(),
            is_plain,
        };
        let check_out = |branch: &str| ShellStep::CheckOutBranch(short_ref(branch).into());
        let steps = match self
            .repo
            .refs
            .branches_elsewhere()?
            .into_iter()
            .find(|(branch, _)| branch == self.branch)
        {
            Some((_, place)) => vec![ShellStep::InWorktree(place, pick.into())],
            None if self.is_checked_out_here()? => vec![pick],
            // After a pick that may stop, nothing must change the branch.
            None if !is_plain => vec![check_out(self.branch), pick],
            None => [check_out(self.branch), pick]
                .into_iter()
                .chain(self.repo.refs.head()?.branch.as_deref().map(check_out))
                .collect(),
        };
        let way_on = "Bring that in first. To reject a commit, commit its pick all the same, and \
             then drop that with `start`.";
        Ok((
            way_on,
            steps
                .into_iter()
                .map(Next::Shell)
                .chain(self.restack()?)
                .collect(),
        ))
    }

    /// For a remote that has changed since it was at `agreed` in a way that no pick can follow. A
    /// merge would not do: it starts from before both rewrites, and so undoes what either has
    /// removed.
    fn take_their_version(&self, agreed: Id) -> Result<(&'static str, Vec<Next>)> {
        let (last, is_lossless) = self.version_of(agreed)?;
        let taking = self.rebase(last).with(Parameter::Onto, self.remote);
        if is_lossless {
            return Ok((
                "Take the remote's version of the branch first.",
                vec![taking.into()],
            ));
        }
        let review = |new: Id, remark: &str| {
            Call::new(VerbName::Verify)
                .with(Parameter::Old, agreed)
                .with(Parameter::New, new)
                .with(Parameter::Review, true)
                .with_remark(remark)
        };
        let steps = [
            review(self.remote, "what was changed there"),
            review(self.local, "what was changed here"),
            taking.only_shown(),
        ];
        let way_on = "The same commits were changed both there and here, and no merge of the two \
             is safe. Take the remote's version with your new commits on it, and make your other \
             changes again. The backup keeps your version.";
        Ok((way_on, steps.map(Next::Call).into()))
    }

    /// The branch's last version of a commit of `agreed`, and whether it has at most moved those
    /// commits, so that other versions can take their place with no loss.
    fn version_of(&self, agreed: Id) -> Result<(Id, bool)> {
        let store = &self.repo.store;
        if store.is_ancestor(agreed, self.local)? {
            return Ok((agreed, true));
        }
        let own_of = |tip: Id, other: Id| {
            let (mut commits, parents) = (
                self.only_in(tip, other)?,
                self.last_of_a_parent(tip, other)?,
            );
            commits.drain(
                ..commits
                    .iter()
                    .position(|&id| Some(id) == parents)
                    .map_or(0, |place| place + 1),
            );
            commits
                .into_iter()
                .map(|id| store.commit(id))
                .collect::<Result<Vec<_>>>()
        };
        let (olds, news) = (own_of(agreed, self.local)?, own_of(self.local, agreed)?);
        let mut is_lossless = !olds.is_empty() && olds.len() <= news.len();
        for (old, new) in olds.iter().zip(&news) {
            is_lossless = is_lossless && self.is_the_same(old, new)?;
        }
        let ids = |commits: &[Rc<Commit>]| Vec::from_iter(commits.iter().map(|commit| commit.id));
        let known = self.versions_among(&ids(&news), &ids(&olds))?;
        let versions = news
            .iter()
            .take(olds.len())
            .take_while(|new| known.contains(&new.id));
        let below = news
            .first()
            .map_or(Some(self.local), |first| first.parent());
        Ok((
            versions
                .last()
                .map(|last| last.id)
                .or(below)
                .unwrap_or(agreed),
            is_lossless,
        ))
    }
}
