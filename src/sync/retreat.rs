//! Taking back a pull that cannot be finished, and keeping what was edited while it ran.

use super::{Pull, SyncReason, Syncing};
use crate::conflict;
use crate::drive::{self, Overview, UndoRequest};
use crate::git::{Sides, same_content};
use crate::journal::Saved;
use crate::model::{Allow, Next, RepoPath, Result, ShellStep, Warning};
use crate::sequencer::Situation;

impl Syncing<'_> {
    /// Returns the pull's report where edits made meanwhile, as by an editor that saves by itself,
    /// were the cause. `earlier` is the id of the last run before this call.
    pub fn retreat(&mut self, earlier: Option<&str>) -> Result<Option<Pull>> {
        let (repo, session, allow) = (self.repo, &self.session, Allow::default());
        let situation = Situation::read(repo)?;
        let edited = conflict::edited_files(repo, &situation)?;
        let latest = drive::latest_run(&repo.env, &self.head_at_start())
            .filter(|run| Some(&*run.id) > earlier);
        let outcome = match latest {
            _ if situation.rebase.is_some()
                || Overview::read(repo)?.interrupted_landing().is_some() =>
            {
                drive::abort(session, &allow)?
            }
            Some(run) if run.new_tip().is_some() => {
                drive::undo(
                    session,
                    &UndoRequest {
                        id: Some(run.id),
                        ..UndoRequest::default()
                    },
                )?
                .0
            }
            _ => drive::Outcome::default(),
        };
        self.advice.warnings.extend(outcome.remarks.warnings);
        if edited.is_empty() {
            return Ok(None);
        }
        let left = outcome
            .saved
            .as_ref()
            .map(|saved| self.return_edits(saved, &edited, &situation))
            .transpose()?;
        let Some((saved, left)) = outcome.saved.zip(left).filter(|(_, left)| !left.is_empty())
        else {
            return Ok(Some(self.blocked_by_changes(edited)));
        };
        let warning = Warning::EditedDuringPull {
            paths: left.clone(),
            kept: saved.name.clone(),
        };
        self.advice
            .say("The pull was taken back.")
            .say(warning.to_string())
            .say("Make the edit again, commit, and sync.");
        self.advice.warn(warning);
        crate::journal::backup::mark_unreturned(repo, &saved.id)?;
        for path in &left {
            self.advice.then(Next::Shell(ShellStep::ShowFile {
                revision: saved.name.clone(),
                path: path.clone(),
            }));
        }
        Ok(Some(Pull {
            blocking_paths: edited,
            ..self.not_pulled(SyncReason::DirtyWorktree)
        }))
    }

    /// Makes each edit again in the branch's own version of its file. Returns the paths where that
    /// cannot be done.
    fn return_edits(
        &self,
        saved: &Saved,
        edited: &[RepoPath],
        stop: &Situation,
    ) -> Result<Vec<RepoPath>> {
        let repo = self.repo;
        let Some(snapshot) = repo
            .refs
            .lookup(&saved.name)?
            .map(|id| repo.store.commit(id))
            .transpose()?
        else {
            return Ok(edited.to_vec());
        };
        let (base, branch) = (
            repo.store.tree_of(snapshot.parents.last().copied())?,
            repo.store.tree_of(self.start)?,
        );
        let (mut left, mut returned) = (Vec::new(), Vec::new());
        let edited_again = repo.worktree.local_changes()?.paths();
        for path in edited {
            let replaying = repo.store.edit_tree(
                base,
                &[(path.clone(), repo.store.file_at(snapshot.tree, path)?)],
            )?;
            let merged = repo.store.merge(Sides {
                base,
                branch,
                replaying,
            })?;
            let changes = repo.store.diff_trees(branch, merged.tree)?;
            let fits = merged.clean && !stop.index.unmerged.contains(path);
            if fits
                && changes
                    .iter()
                    .all(|change| change.old.is_some() && !edited_again.contains(&change.path))
            {
                returned.extend(changes.into_iter().map(|change| (change.path, change.new)));
            } else {
                left.push(path.clone());
            }
        }
        repo.check_out(&returned)?;
        // A filter or a line end may have kept part of an edit out of the commit.
        left.extend(
            crate::journal::exact_files(&repo.env, &saved.id)
                .into_iter()
                .filter(|(path, kept)| {
                    edited.contains(path)
                        && !left.contains(path)
                        && !same_content(kept, &path.under(&repo.env.root))
                })
                .map(|(path, _)| path)
                .collect::<Vec<_>>(),
        );
        Ok(left)
    }
}
