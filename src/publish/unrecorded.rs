//! The verdict on a rewrite that another tool has made of a branch.

use super::replacement::Replacement;
use crate::journal::Run;
use crate::model::{Allow, Call, Code, Id, Parameter, Result, VerbName};
use crate::replay::BaseHistory;
use crate::stack::SquashedParentSearch;
use crate::verdict::{Audit, Fate, Finding, Verdict, unrecorded_run};

/// The findings of one rewrite that are not waived.
#[derive(Default)]
pub struct Objection {
    pub findings: Vec<Finding>,
    /// The call that shows them in full.
    pub shown_by: Option<Call>,
}

impl Replacement<'_> {
    /// Judges the way from `old` to `new`. `onto` is where that landed, if the reflog says so.
    pub fn judge(&self, old: Id, new: Id, onto: Option<Id>) -> Result<Objection> {
        let landed_on = onto.map_or_else(|| self.common_ground(old, new), |onto| Ok(Some(onto)))?;
        let whole = self.judge_above(old, new, landed_on, landed_on)?;
        if whole.findings.is_empty() {
            return Ok(whole);
        }
        // As after `git rebase --onto`, the first commits may not be this branch's to account for.
        let Some(old_base) = self.last_of_a_parent(old, new)? else {
            return Ok(whole);
        };
        let onto = match onto {
            Some(_) => onto,
            None => self
                .last_of_another(&self.only_in(new, old)?)?
                .or(landed_on),
        };
        let own = self.judge_above(old, new, Some(old_base), onto)?;
        Ok(if own.findings.len() < whole.findings.len() {
            own
        } else {
            whole
        })
    }

    /// The last commit of `new` that `old` or a default branch has too.
    fn common_ground(&self, old: Id, new: Id) -> Result<Option<Id>> {
        let (store, own) = (&self.repo.store, self.only_in(new, old)?);
        let mut below = Some(new);
        while let Some(commit) = below.filter(|commit| own.contains(commit)) {
            below = store.commit(commit)?.parent();
        }
        Ok(below)
    }

    fn judge_above(
        &self,
        old: Id,
        new: Id,
        upstream: Option<Id>,
        onto: Option<Id>,
    ) -> Result<Objection> {
        let mut run = unrecorded_run(self.repo, None, old, upstream, onto)?;
        let judge = |run: &Run| Audit::up_to(run, new).judge(self.repo);
        // A commit that was added takes nothing from the remote.
        let (first, mut waivers) = (judge(&run)?.0, Vec::new());
        let added = first
            .commits
            .iter()
            .filter(|commit| commit.fate == Fate::Added);
        waivers.extend(
            added
                .flat_map(|commit| &commit.new)
                .map(|&commit| (Code::UnexplainedChange, Some(commit))),
        );
        // Nor does anything that happens to one that the remote never had, short of markers.
        let pushed = self.authors(&self.only_in(self.remote, self.local)?)?;
        for finding in first
            .findings
            .iter()
            .filter(|finding| !matches!(finding.code, Code::Markers | Code::BranchChange))
        {
            if let Some(commit) = &finding.commit
                && !pushed.contains(&self.repo.store.commit(commit.sha)?.author)
            {
                waivers.push((finding.code, Some(commit.sha)));
            }
        }
        let allow = Allow([&waivers[..], &self.allow.0].concat());
        let (verdict, _) = Verdict::waiving(&mut run, &allow, judge)?;
        let shown_by = onto.zip(upstream).map(|(onto, upstream)| {
            let call = Call::new(VerbName::Verify)
                .with(Parameter::Old, old)
                .with(Parameter::New, new)
                .with(Parameter::Base, onto);
            let call = if upstream == onto {
                call
            } else {
                call.with(Parameter::OldBase, upstream)
            };
            call.with(Parameter::IncludeDiff, true)
        });
        Ok(Objection {
            findings: verdict
                .findings
                .into_iter()
                .filter(|finding| !finding.allowed)
                .collect(),
            shown_by,
        })
    }

    /// The last of the commits that `new` lacks of `old` which is another branch's, or which ends a
    /// stretch that `new` has as a squash below its own commits.
    pub fn last_of_a_parent(&self, old: Id, new: Id) -> Result<Option<Id>> {
        let (repo, left) = (self.repo, self.only_in(old, new)?);
        let lent = self.last_of_another(&left)?;
        let rest = &left[lent
            .and_then(|last| left.iter().position(|&commit| commit == last))
            .map_or(0, |place| place + 1)..];
        let (Some(&first), Some(onto)) = (rest.first(), self.common_ground(old, new)?) else {
            return Ok(lent);
        };
        let old_base = repo.store.commit(first)?.parent();
        let base = BaseHistory::read(repo, old_base, Some(onto), rest)?;
        let search = SquashedParentSearch {
            repo,
            old_base,
            tip: old,
            onto,
            base: &base,
            chain: rest,
        };
        Ok(rest[..search.proven_length()?].last().copied().or(lent))
    }

    fn last_of_another(&self, commits: &[Id]) -> Result<Option<Id>> {
        let Some(forest) = self.forest()? else {
            return Ok(None);
        };
        for &commit in commits.iter().rev() {
            if forest.is_anothers(self.branch, commit)? {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }
}
