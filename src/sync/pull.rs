//! The pull leg: fetch, see how the two sides differ, and fast-forward where that is all it takes.

use super::divergence::Divergence;
use super::{Pull, SyncReason, Syncing};
use crate::checkout::{Room, Touched, hidden_remark, unhide};
use crate::drive::{self, Overview};
use crate::git::remote::RemoteBranch;
use crate::journal::aside;
use crate::model::{
    Call, Id, Next, Parameter, RepoPath, Result, ShellStep, VerbName, Warning, WarningCode, count,
    list,
};

impl Syncing<'_> {
    pub fn pull(&mut self) -> Result<Pull> {
        let (repo, head) = (self.repo, self.head_at_start());
        // A branch with no upstream may still have a place to push to, and what is there has to
        // come in first.
        let source_of = |branch: &str| {
            repo.refs
                .pull_source(branch)
                .or_else(|| repo.refs.push_target(branch))
        };
        let Some((branch, source)) = head
            .branch
            .and_then(|branch| source_of(&branch).map(|from| (branch, from)))
        else {
            let hint = self.explain_missing_target()?;
            return Ok(Pull {
                hint: Some(hint),
                ..self.not_pulled(SyncReason::NoRemote)
            });
        };
        let former_tips = head
            .commit
            .map(|head| repo.refs.former_tips(&source, head))
            .transpose()?
            .unwrap_or_default();
        self.audience
            .watcher
            .progress(0, 2, &format!("fetching {source}"));
        let tip = match repo.fetch(&source, self.audience, self.dry_run)? {
            Ok(tip) => tip,
            Err(trouble) => {
                self.advice.say(format!(
                    "Could not fetch {source}, and nothing was changed."
                ));
                return Ok(Pull {
                    hint: Some(trouble.said),
                    ..self.not_pulled(SyncReason::FetchFailed)
                });
            }
        };
        self.fetched = Some((source.clone(), tip));
        if let Some(pull) = self.overtaken()? {
            return Ok(pull);
        }
        let Some(tip) = tip else {
            return Ok(self.without_remote_branch(&branch, &source, !former_tips.is_empty()));
        };
        if head.commit == Some(tip) {
            return Ok(self.nothing_to_pull(&source));
        }
        let divergence = Divergence::read(repo, &branch, head.commit, tip, &former_tips)?;
        match &divergence {
            Divergence { rewritten, .. } if !rewritten.is_empty() => {
                self.keep_rewrite(&branch, &source, tip, &divergence)
            }
            Divergence {
                incoming, removed, ..
            } if incoming.is_empty() && removed.is_empty() => Ok(self.nothing_to_pull(&source)),
            Divergence {
                incoming,
                own,
                removed,
                landed,
                ..
            } if [own, removed, landed].iter().all(|all| all.is_empty()) => {
                self.fast_forward(&source, tip, incoming.len())
            }
            _ => self.rebase(&source, tip, &divergence),
        }
    }

    /// A pull that left the branch where it was.
    pub fn not_pulled(&self, reason: SyncReason) -> Pull {
        Pull {
            reason: Some(reason),
            ..self.unmoved()
        }
    }

    pub fn unmoved(&self) -> Pull {
        Pull {
            from_sha: self.start,
            to_sha: self.start,
            would_apply: self.dry_run.then_some(false),
            ..Pull::default()
        }
    }

    fn nothing_to_pull(&mut self, source: &RemoteBranch) -> Pull {
        self.advice.say(format!("{source} has nothing new."));
        Pull {
            applied: true,
            fast_forward: true,
            ..self.unmoved()
        }
    }

    /// A branch that the remote never had is for the push to make. One that it deleted is not ours
    /// to bring back.
    fn without_remote_branch(
        &mut self,
        branch: &str,
        source: &RemoteBranch,
        existed: bool,
    ) -> Pull {
        if !existed {
            return self.nothing_to_pull(source);
        }
        let hint = format!("{source} was deleted or renamed on the remote.");
        self.advice.say(format!(
            "{hint} Nothing was changed. Choose another upstream, or push to make it again."
        ));
        if self.repo.refs.push_target(branch).as_ref() == Some(source) {
            self.advice
                .then(Call::new(VerbName::Sync).with(Parameter::Direction, "push"));
        }
        Pull {
            hint: Some(hint),
            ..self.not_pulled(SyncReason::FetchFailed)
        }
    }

    fn keep_rewrite(
        &mut self,
        branch: &str,
        source: &RemoteBranch,
        tip: Id,
        divergence: &Divergence,
    ) -> Result<Pull> {
        let Divergence {
            incoming,
            rewritten,
            ..
        } = divergence;
        let (commits, publishing) = (
            list(self.repo.store.commit_refs(rewritten)?),
            self.publishing_step()?,
        );
        self.advice.say(format!(
            "This clone amended, rebased or dropped what {source} still has: {commits}. A pull \
             would bring that back, so nothing was changed."
        ));
        let hint = match incoming.len() - rewritten.len() {
            0 => "If the rewrite is meant, publish it with our push, which is safer than \
                  `git push --force-with-lease --force-if-includes`; sync never forces."
                .into(),
            new => format!(
                "The remote also has {} that this clone never had, which `push` will refuse to \
                 overwrite. It says how to bring them over first.",
                count(new, "commit")
            ),
        };
        self.advice.say(&hint).say(format!(
            "To take the remote's history back instead, rebase onto {source}."
        ));
        self.advice
            .then(Next::Shell(ShellStep::CompareSides {
                branch: branch.to_string(),
                other: tip,
            }))
            .then(publishing);
        Ok(Pull {
            hint: Some(hint),
            ..self.not_pulled(SyncReason::HistoryRewritten)
        })
    }

    pub fn blocked_by_changes(&mut self, paths: Vec<RepoPath>) -> Pull {
        let mut hidden = self.repo.worktree.index_flags().unwrap_or_default().paths();
        hidden.retain(|path| paths.contains(path));
        let (files, remark) = (list(&paths), hidden_remark(&hidden));
        self.advice.say(format!(
            "Uncommitted changes in {files} are in the way.{remark} Commit or stash them, then \
             sync again."
        ));
        self.advice.next.extend(unhide(&hidden));
        self.advice.then(Next::Shell(ShellStep::ShortStatus));
        Pull {
            blocking_paths: paths,
            ..self.not_pulled(SyncReason::DirtyWorktree)
        }
    }

    pub fn mention(&mut self, set_aside: &[aside::SetAside]) {
        self.advice.warnings.extend(
            aside::warnings(set_aside)
                .into_iter()
                .filter(|warning| warning.code() != WarningCode::FileNotRestored),
        );
        for (path, place) in set_aside
            .iter()
            .filter(|file| !file.was_tracked)
            .filter_map(|file| Some((&file.path, file.saved_at.as_ref()?)))
        {
            self.advice.warn(Warning::UntrackedSetAside {
                path: path.clone(),
                place: place.clone(),
            });
        }
    }

    fn fast_forward(
        &mut self,
        source: &RemoteBranch,
        tip: Id,
        commits_pulled: usize,
    ) -> Result<Pull> {
        let repo = self.repo;
        let changes = repo
            .store
            .diff_trees(repo.store.tree_of(self.start)?, repo.store.tree_of(tip)?)?;
        let mut touched = Touched::default();
        touched.add(changes.iter().cloned());
        let (room, stay_local) = (
            Room::now(repo, &touched)?,
            self.untracked_by_remote(self.start, tip)?,
        );

        let mut dirty = [repo.worktree.local_changes()?.paths(), room.hidden.clone()].concat();
        dirty.retain(|path| !stay_local.contains(path));
        dirty.retain(|path| {
            changes
                .iter()
                .any(|change| change.path.is_within(path) || path.is_within(&change.path))
        });
        if !dirty.is_empty() {
            return Ok(self.blocked_by_changes(dirty));
        }
        let (pulled, commits) = (
            Pull {
                fast_forward: true,
                commits_pulled,
                to_sha: Some(tip),
                ..self.unmoved()
            },
            count(commits_pulled, "commit"),
        );
        if self.dry_run {
            self.advice
                .say(format!("A sync would pull {commits} from {source}."));
            return Ok(Pull {
                would_apply: Some(true),
                ..pulled
            });
        }

        let set_aside = match drive::fast_forward(repo, &self.head_at_start(), tip, &stay_local) {
            Ok(outcome) => outcome.set_aside,
            // The branch has moved, or the files could not be put back, so `status` has more to
            // say.
            Err(failure) if Overview::read(repo)?.interrupted_landing().is_some() => {
                return Err(failure);
            }
            Err(failure) => {
                if let Some(pull) = self.overtaken()? {
                    return Ok(pull);
                }
                self.advice.say(format!(
                    "Git could not bring the files up to {source}, so the branch is where it was."
                ));
                return Ok(Pull {
                    hint: Some(failure.message),
                    ..self.not_pulled(SyncReason::PullFailed)
                });
            }
        };
        self.mention(&set_aside);
        self.advice.say(format!("Pulled {commits} from {source}."));
        self.mention_local(&stay_local);
        Ok(Pull {
            applied: true,
            set_aside,
            ..pulled
        })
    }
}
