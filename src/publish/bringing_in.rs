//! The refusals for what somebody else has done to the remote's branch, and the steps that take it in.

use super::replacement::Replacement;
use crate::git::short_ref;
use crate::model::{
    Call, Code, Failure, Id, Next, Parameter, Result, ShellStep, VerbName, count, list,
};
use crate::replay::{StepResult, forecast};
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
        let (way_on, steps) = match self.last_agreed() {
            Some(agreed) if !self.only_in(agreed, self.remote)?.is_empty() => {
                self.take_their_rewrite(agreed)?
            }
            _ if is_rewritten => self.pick(&own, of_a_trunk.last().copied())?,
            _ => ("Bring that in first.", vec![self.pull()?.into()]),
        };
        let message = format!(
            "{} has {} that {name} never had, and this would remove: {}. Nothing was pushed. {way_on}",
            self.target,
            count(listed.len(), "commit"),
            list(listed.iter().map(describe).collect::<Result<Vec<_>>>()?)
        );
        Ok(self
            .refusal(Code::RemoteMoved, message, listed)?
            .steps(steps))
    }

    /// The refusal for commits that the remote has given up. `again` is the call to repeat.
    pub fn would_bring_back(&self, removed: &[Id], again: &Call) -> Result<Failure> {
        let message = format!(
            "Somebody has taken commits off {}, and this would bring them back: {}. Nothing was \
             pushed. Drop them with `start`, or allow branch_moved.",
            self.target,
            list(self.repo.store.commit_refs(removed)?)
        );
        Ok(self
            .refusal(Code::BranchMoved, message, removed)?
            .next(again.clone().allow(Code::BranchMoved).only_shown()))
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

    fn pull(&self) -> Result<Call> {
        let can_sync = self.is_checked_out_here()?
            && self.repo.refs.pull_source(self.branch).as_ref() == Some(self.target);
        Ok(if can_sync {
            Call::new(VerbName::Sync).with(Parameter::Direction, "pull")
        } else {
            self.rebase(self.remote)
        })
    }

    /// The steps that run a git command on the branch, wherever that can be done.
    fn on_the_branch(&self, step: ShellStep) -> Result<Vec<Next>> {
        let steps = match self
            .repo
            .refs
            .branches_elsewhere()?
            .into_iter()
            .find(|(branch, _)| branch == self.branch)
        {
            Some((_, place)) => vec![ShellStep::InWorktree(place, step.into())],
            None if self.is_checked_out_here()? => vec![step],
            None => vec![
                ShellStep::CheckOutBranch(short_ref(self.branch).into()),
                step,
            ],
        };
        Ok(steps.into_iter().map(Next::Shell).collect())
    }

    /// For commits that were added to what the branch has since rewritten.
    fn pick(&self, commits: &[Id], mut new_base: Option<Id>) -> Result<(&'static str, Vec<Next>)> {
        let (store, mut picks) = (&self.repo.store, Vec::new());
        for &id in commits {
            let commit = store.commit(id)?;
            match self.merged_in_by(&commit)? {
                Some(other) => new_base = Some(other),
                None if commit.is_merge() => {
                    return Ok((
                        "Merge that first.",
                        self.on_the_branch(ShellStep::Merge(self.remote))?,
                    ));
                }
                None => picks.push(id),
            }
        }
        if let ([], Some(base)) = (&picks[..], new_base) {
            return Ok((
                "Bring the branch as far along first.",
                vec![self.rebase(base).into()],
            ));
        }
        let steps = Vec::from_iter(picks.iter().map(|&id| Step::Commit(Action::Pick, id)));
        let foreseen = forecast(self.repo, Some(self.local), &steps)?;
        let is_plain = foreseen
            .iter()
            .all(|step| step.result == StepResult::Clean && step.tree_before != step.tree_after);
        let way_on = "Bring that in first. To reject a commit, commit its pick all the same, and then \
                      drop that with `start`.";
        Ok((
            way_on,
            self.on_the_branch(ShellStep::CherryPick {
                commits: picks,
                is_plain,
            })?,
        ))
    }

    /// For a remote that was rewritten since it was at `agreed`. If the branch has at most moved those
    /// commits, their new versions can take their place.
    fn take_their_rewrite(&self, agreed: Id) -> Result<(&'static str, Vec<Next>)> {
        let store = &self.repo.store;
        let ours = self
            .only_in(self.local, agreed)?
            .into_iter()
            .map(|id| store.commit(id))
            .collect::<Result<Vec<_>>>()?;
        let (mut last, mut unmatched) = (Some(agreed), ours.iter());
        let mut left = self.only_in(agreed, self.local)?;
        if let Some(parents) = self.last_of_a_parent(agreed, self.local)? {
            left.drain(
                ..left
                    .iter()
                    .position(|&id| id == parents)
                    .map_or(0, |place| place + 1),
            );
        }
        for (place, &id) in left.iter().enumerate() {
            let old = store.commit(id)?;
            // Only a parent's commits may come before the first.
            let new = if place == 0 {
                unmatched.find(|new| new.author == old.author)
            } else {
                unmatched.next()
            };
            last = match (last, new) {
                (Some(_), Some(new)) if self.is_the_same(&old, new)? => Some(new.id),
                _ => None,
            };
        }
        if let Some(last) = last.filter(|&last| {
            last != agreed || store.is_ancestor(agreed, self.local).unwrap_or(false)
        }) {
            let taking = self.rebase(last).with(Parameter::Onto, self.remote);
            return Ok((
                "The branch was rewritten there. Take that version first.",
                vec![taking.into()],
            ));
        }
        let review = Call::new(VerbName::Verify)
            .with(Parameter::Old, agreed)
            .with(Parameter::New, self.remote);
        let steps = [
            vec![review.with(Parameter::Review, true).into()],
            self.on_the_branch(ShellStep::Merge(self.remote))?,
        ];
        Ok((
            "The branch was rewritten both there and here. See what they changed, and merge it.",
            steps.concat(),
        ))
    }
}
