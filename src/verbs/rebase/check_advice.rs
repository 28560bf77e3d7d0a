//! What the table of `check` comes to, and the way on from it.

use crate::check::{CheckRange, Folder, last_rebase};
use crate::git::{Head, Ref, Repo};
use crate::model::{
    Argument, Call, CheckedCommit, Id, Parameter, Result, VerbName, Warning, count,
};
use crate::sequencer::Situation;
use crate::verbs::Report;

pub struct CheckAdvice<'a> {
    pub repo: &'a Repo,
    /// HEAD as it was when the call began.
    pub head: &'a Head,
    pub range: &'a CheckRange,
    pub commits: &'a [CheckedCommit],
    pub folder: &'a Folder,
    pub compared_with: Option<Id>,
    /// `--regressions`.
    pub counts_only_broken: bool,
    /// The same call again.
    pub again: Call,
}

impl CheckAdvice<'_> {
    pub fn report(&self) -> Result<Report<()>> {
        if self.commits.iter().any(|row| row.activity.is_some()) {
            let report =
                Report::new((), "The same call goes on from here.").next(self.again.clone());
            return Ok(Report {
                needs_attention: true,
                ..report.warnings([Warning::CheckInterrupted])
            });
        }
        let red = Vec::from_iter(self.commits.iter().filter(|row| row.is_red()));
        let broken = Vec::from_iter(red.iter().copied().filter(|row| row.broken));
        if red.is_empty() {
            return Ok(Report::new((), "Every commit passes."));
        }
        let earlier = if broken.is_empty() {
            self.comparison_with_earlier_rebase()
        } else {
            None
        };
        let mut report = Report::new((), self.summary(&red, &broken));
        let uncompared = red.iter().filter(|row| row.before.is_none());
        let uncompared = Vec::from_iter(uncompared.map(|row| row.commit.clone()));
        if self.counts_only_broken && !uncompared.is_empty() {
            report.warnings.push(Warning::NotCompared(uncompared));
        }

        if let Some(call) = earlier {
            report.guidance +=
                " The branch has been changed since its rebase, and only that change was judged.";
            report.next.push(call.into());
        } else if red.len() == self.commits.len() && broken.is_empty() {
            report.guidance += &self.doubt_of_the_worktree();
        } else if let (Some(base), Some(CheckedCommit { broken: true, .. })) =
            (self.range.base, self.commits.first())
        {
            report.guidance += &format!(
                " Its base may be red itself: `check {}^` tries that too.",
                base.short()
            );
        }
        if red.iter().any(|row| row.cached) {
            report.guidance += "\nIf a failure may have been chance, --no-cache runs all again.";
        }
        let culprit = if self.counts_only_broken {
            broken.first()
        } else {
            broken.first().or(red.first())
        };
        report.needs_attention = culprit.is_some();
        if let Some(culprit) = culprit {
            report
                .next
                .extend(self.stop_at(culprit.commit.sha)?.map(Into::into));
        }
        Ok(report)
    }

    fn summary(&self, red: &[&CheckedCommit], broken: &[&CheckedCommit]) -> String {
        let were_red = red.iter().filter(|row| row.before.is_some()).count() - broken.len();
        let before = match were_red {
            0 => String::new(),
            1 => " 1 was red before.".into(),
            many => format!(" {many} were red before."),
        };
        let of_all = format!("{} of {}", red.len(), count(self.commits.len(), "commit"));
        match broken
            .first()
            .and_then(|first| Some((&first.commit, first.original?)))
        {
            Some((first, original)) => format!(
                "The rewrite broke {}{} {first}, which passed as {}.{before}",
                count(broken.len(), "commit"),
                if broken.len() == 1 {
                    ":"
                } else {
                    ". The first is"
                },
                original.short()
            ),
            None if were_red == red.len() => {
                format!("{of_all} failed, and none of those passed before.")
            }
            None => format!("{of_all} failed.{before}"),
        }
    }

    fn doubt_of_the_worktree(&self) -> String {
        let mut doubt = "\nA command that never passes cannot tell what a rewrite broke. If the \
             commits are not to blame, it may be mistyped, or lack something in the scratch \
             worktree: that has only the tracked files of your checkout, and what --setup makes."
            .to_owned();
        let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        if self.folder.path.iter().any(is_hidden) && !self.repo.env.root.iter().any(is_hidden) {
            doubt += " It also lies in a hidden folder, which some programs refuse to read from: \
                `git config rebaseSafe.checkDir DIR` moves it.";
        }
        doubt
    }

    /// After a reword or a first fix, what the rebase broke counts as having been red before.
    fn comparison_with_earlier_rebase(&self) -> Option<Call> {
        let is_chosen = self
            .again
            .arguments
            .iter()
            .any(|(name, _)| *name == Parameter::Before);
        let old_tip = last_rebase(self.repo, self.head)?.old_tip;
        let is_other = self
            .compared_with
            .is_some_and(|compared| compared != old_tip);
        let call = self.again.clone().with(Parameter::Before, old_tip);
        (is_other && !is_chosen)
            .then(|| call.with_remark("compares with the branch before its last rebase"))
    }

    /// The call that stops at `commit` and leaves the branch on its base. There is none for a
    /// merge, in the middle of a run, or once the user has moved HEAD.
    fn stop_at(&self, commit: Id) -> Result<Option<Call>> {
        let (repo, store) = (self.repo, &self.repo.store);
        let now = Situation::read(repo)?;
        if now.operation.is_some() || now.head != *self.head || store.commit(commit)?.is_merge() {
            return Ok(None);
        }
        let rewritten = Vec::from_iter(
            self.range
                .commits
                .iter()
                .copied()
                .skip_while(|&other| other != commit),
        );
        let mut has_merges = false;
        for &later in &rewritten {
            has_merges |= store.commit(later)?.is_merge();
        }
        // The commit may be one of a branch further down the stack.
        let is_below = |branch: &Ref| branch.id != self.range.tip && rewritten.contains(&branch.id);
        let is_in_a_stack = repo.refs.refs(&["refs/heads"])?.iter().any(is_below);
        let base = if has_merges {
            self.range.base
        } else {
            store.commit(commit)?.parent()
        };
        let mut call = match base {
            Some(base) => Call::new(VerbName::Start).with(Parameter::Base, base),
            None => Call::new(VerbName::Start).with(Parameter::Root, true),
        };
        call.arguments.extend(Argument::switches([
            (Parameter::KeepBase, has_merges && base.is_some()),
            (Parameter::RebaseMerges, has_merges),
            (Parameter::UpdateRefs, is_in_a_stack),
            (
                Parameter::Autostash,
                !repo.worktree.local_changes()?.paths().is_empty(),
            ),
        ]));
        Ok(Some(call.with(Parameter::Edit, commit).with_remark(
            "stops there: mend it, then `amend --stage-tracked` and `proceed`",
        )))
    }
}
