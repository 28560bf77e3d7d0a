//! The sentence of every warning.

use std::fmt;
use std::path::Path;

use super::details::CommitPaths;
use super::{AuthorChange, DiscardedChange, DriverMerge, KeptFile, StayingBranch, Warning};
use crate::model::{Id, Side, count, list, shell_word};

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Planning a run.
            Self::SignaturesStripped { commits } => write!(
                f,
                "Replaying strips the signature of {}. Set commit.gpgSign to sign the new \
                 commits.",
                count(*commits, "commit")
            ),
            Self::HeadersStripped(headers) => write!(
                f,
                "Replaying strips these commit headers: {}.",
                list(headers)
            ),
            Self::MergesHaveOwnChanges(merges) => write!(
                f,
                "Git does not replay the changes that were made in a merge itself, and these \
                 have some: {}. With --rebase-merges, --edit stops there to make them again.",
                list(merges)
            ),
            Self::UnmatchedFixup(commit) => write!(
                f,
                "{commit} names no earlier commit of the range, so it stays as it is."
            ),
            Self::SettingApplies { key } => {
                write!(f, "{key} is set in your configuration, so it applies.")
            }
            Self::OtherStrategy(strategy) => write!(
                f,
                "pull.twohead is set in your configuration, so git merges with {strategy}. The \
                 forecast and the verdict go by its default strategy."
            ),
            Self::WillBeEmptied(commits) => write!(
                f,
                "{} will have nothing left to change, and the run will ask whether to skip or \
                 keep it: {}.",
                count(commits.len(), "commit"),
                list(commits)
            ),
            Self::RewrittenParent {
                was_squashed,
                commits,
                last,
                base,
            } => {
                let what = if *was_squashed {
                    "was squash-merged into"
                } else {
                    "was rewritten in"
                };
                write!(
                    f,
                    "The range seems to begin with a parent branch that {what} {base}: {}, \
                     up to {last}. To leave that out, with anything that only your copy has: \
                     start {} --onto {}",
                    count(*commits, "commit"),
                    last.sha.short(),
                    shell_word(base.as_bytes())
                )
            }
            Self::BringsBackRemoved {
                base,
                commits,
                former_tip,
                branch,
            } => write!(
                f,
                "{base} once had {}, and was rewritten since. The run brings that back as your \
                 own. To leave it out, go back and then: start {} --onto {}{}",
                list(commits),
                former_tip.short(),
                shell_word(base.as_bytes()),
                branch
                    .iter()
                    .map(|name| format!(" --branch {}", shell_word(name.as_bytes())))
                    .collect::<String>()
            ),
            Self::BranchesStayBehind(branches) => write!(
                f,
                "These branches stay on the old commits: {}. `restack` brings them along.",
                list(branches)
            ),
            Self::EarlierRunClosed { id, closing_words } => write!(
                f,
                "Plain git completed the run before this one, and {closing_words}. Its id is {id}."
            ),
            Self::ForkPointLeavesOut(commits) => write!(
                f,
                "--fork-point leaves out what the base once had and has no longer: {}.",
                list(commits)
            ),
            Self::StrategyOptionsUnknownInMemory(options) => write!(
                f,
                "This git cannot apply -X {} in memory, as 2.43 and later can. The forecast \
                 and the verdict go by its default merge.",
                list(options)
            ),

            // Conflicts and their answers.
            Self::DoubledLines { path, lines } => write!(
                f,
                "{path} now has more copies than either side had of: {}.",
                list(quoted(lines))
            ),
            Self::DefinedTwice { path, names } => write!(
                f,
                "{path} now defines {} twice, once from each side.",
                list(names)
            ),
            Self::LostLines { path, lines } => write!(
                f,
                "{path} has lost what both sides kept: {}.",
                list(quoted(lines))
            ),
            Self::UsesRemovedNames { path, names } => write!(
                f,
                "The answer in {path} uses {} in lines from one side, and the other side has \
                 removed that from the file.",
                list(names)
            ),
            Self::RerereAnswered(paths) => write!(
                f,
                "rerere answered {} from an earlier resolution, which may be stale, and left no \
                 markers. Read the result; resolve --reopen brings the conflict back.",
                list(paths)
            ),
            Self::RerereAnsweredAtStop(paths) => write!(
                f,
                "rerere has put an earlier answer into {}, with no markers. Check that it still \
                 fits; `resolve --reopen` brings the conflict back, and `git rerere forget PATH` \
                 then lets it learn a new answer.",
                list(paths)
            ),
            Self::Reused(paths) => {
                write!(f, "{} got the answer that was given before.", list(paths))
            }
            Self::NotDerived => f.write_str(
                "Plain git has skipped the merge of the whole branch, \
                 or changed the todo that it was for, so the run goes on commit by commit.",
            ),
            Self::AnswerUnused { commits, kept } => write!(
                f,
                "The run went on commit by commit, so what was committed at the merge of the \
                 whole branch is not in it: {}. That is kept as {kept}.",
                list(commits)
            ),
            Self::MergeUndidChanges { merge, excerpt } => write!(
                f,
                "The merge {merge} undid changes that it should have brought in. It is flattened, \
                 so one of the branch's commits undoes them now.{excerpt}"
            ),
            Self::NotProceeded(refusal) => write!(
                f,
                "The answer is staged, and going on was refused ({}). {}",
                refusal.code, refusal.message
            ),
            Self::DriverMerged(files) => write!(
                f,
                "Both sides changed {}, where a merge driver decides and may hide a conflict. \
                 Read the result.",
                list(files)
            ),
            Self::NotConflicted(paths) => write!(f, "{} has no conflict.", list(paths)),
            Self::AutoResolved(paths) => write!(f, "Composed without asking: {}.", list(paths)),
            Self::SubmodulesNotUpdated(paths) => write!(
                f,
                "The checkout of {} is not at the commit that is staged now; `git add` would \
                 stage the wrong one.",
                list(paths)
            ),

            // Moving a run along.
            Self::Interrupted => write!(
                f,
                "The run was interrupted between two steps. Nothing is lost."
            ),
            Self::OrphanedFixups(fixups) => write!(
                f,
                "The commit that {} should go into was dropped.",
                list(fixups)
            ),
            Self::UnstagedChanges(paths) => write!(
                f,
                "Changes to {} are not staged, so they are not in the commit. --stage-tracked \
                 takes them in.",
                list(paths)
            ),
            Self::NothingToAmend => write!(
                f,
                "Nothing is staged and no message was given, so the commit is as it was. A new \
                 file needs `git add` first."
            ),
            Self::FixupsFollow(fixups) => write!(
                f,
                "{} will go into the last piece. Commit the piece that it belongs to last, or \
                 make it a `pick` with `todo --set`.",
                list(fixups)
            ),
            Self::EmptiedGoWithSkip(commits) => write!(
                f,
                "Nothing was left of {}, so that goes with the skip.",
                list(commits)
            ),
            Self::StopGoesWithSkip(commits) => write!(
                f,
                "Every commit of this stop goes with the skip: {}. `backups` has them.",
                list(commits)
            ),
            Self::HookChangedCommit { commit, paths } => {
                write!(f, "A hook changed {} in {commit}.", list(paths))
            }
            Self::HookChangedFiles(paths) => write!(
                f,
                "A hook changed {}, and that is in no commit.",
                list(paths)
            ),
            Self::HookChangedMessage { commit, excerpt } => {
                write!(f, "A hook changed the message of {commit}.{excerpt}")
            }
            Self::CheckoutCutShort { paths, kept } => write!(
                f,
                "A checkout was cut short at {}. What it left is cleared away, and kept in \
                 {kept}.",
                list(paths)
            ),
            Self::NotRewound { start } => write!(
                f,
                "HEAD was moved by hand after the stop, so git has kept every commit made so \
                 far. `git reset --keep {}` goes back to the start.",
                start.short()
            ),
            Self::TodoLacksCommits(commits) => write!(
                f,
                "The todo no longer names {}, which would be lost. Give the steps again with \
                 `todo --set`, with `drop` if it is meant.",
                list(commits)
            ),
            Self::GitLocks(locks) => write!(
                f,
                "Git is at work here, or was killed. If no git is running, remove {} to go on.",
                list(locks.iter().map(|lock| lock.display()))
            ),
            Self::JournalUnreadable(cause) => f.write_str(&cause.message),
            Self::JournalUnwritable(cause) => f.write_str(&cause.message),
            Self::MessageNotEdited(cause) => write!(
                f,
                "{} The commit keeps the message that it had: `amend -e` opens the editor again.",
                cause.message
            ),
            Self::EditedMessageKept(file) => write!(
                f,
                "Git would not take your message. It is kept in {}.",
                file.display()
            ),

            // HEAD and branches.
            Self::HeadMoved(cause) => f.write_str(&cause.message),
            Self::HeadMovedAfterRun { cause, tip } => write!(
                f,
                "{} The verdict is of {}, where the run ended.",
                cause.message,
                tip.short()
            ),
            Self::BranchPutBack { branch, tip } => write!(
                f,
                "{branch} was checked out just as git went on, and git moved it. It is back at \
                 {tip}."
            ),
            Self::BranchNoLongerCarried { name } => write!(
                f,
                "The todo no longer carries {name} along, so it is left where it is."
            ),
            Self::BranchMovedDuringRun { name } => write!(
                f,
                "{name} moved during the run, and is left where it now is."
            ),
            Self::BranchCheckedOut { name, worktree } => write!(
                f,
                "{name} is now checked out in {}, and is left where it is.",
                worktree.display()
            ),
            Self::TodoLacksBranches(branches) => write!(
                f,
                "The todo has lost the `update-ref` line of {}. `git rebase --continue` would \
                 delete that branch; `proceed` leaves it where it is.",
                list(branches)
            ),
            Self::BranchMovedAfterRun { ended_at } => write!(
                f,
                "The rebase ended at {ended_at}. The branch has moved since, which this verdict \
                 does not cover."
            ),
            Self::BranchRecreated { name } => write!(
                f,
                "{name} had been deleted or renamed, and is made again. A branch that it was \
                 renamed to is left as it is."
            ),
            Self::UndoLeavesPush { target } => write!(
                f,
                "{target} has this run's commits, and an undo does not take back a push."
            ),

            // Work that was saved.
            Self::NewerWorkKept { tip, kept } => {
                write!(f, "The newer work, {tip}, is kept in {kept}.")
            }
            Self::NewerTipKept { branch, kept } => {
                write!(f, "The newer tip of {branch} is kept in {kept}.")
            }
            Self::RunCommitsKept { tip, kept } => {
                write!(f, "The run's commits, up to {tip}, are kept in {kept}.")
            }
            Self::CommitRescued { commit, kept } => write!(
                f,
                "Another process or a hook made {commit} meanwhile, and HEAD has moved on \
                 without it. It is kept in {kept}."
            ),
            Self::SavedMeanwhile { kept } => {
                write!(f, "What was saved meanwhile is kept in {kept}.")
            }
            Self::ChangedWhileStashed { paths, kept } => write!(
                f,
                "{} was changed again while your uncommitted changes to it were stashed, and is \
                 left as it now is. They are whole in {kept}; `backups` has the command.",
                list(paths)
            ),
            Self::StagedNoLongerFits { paths, kept } => write!(
                f,
                "What was only staged of {} no longer fits. It is whole in {kept}^2; `backups` \
                 has the command.",
                list(paths)
            ),
            Self::StashConflicted { kept } => write!(
                f,
                "Your uncommitted changes did not come back cleanly. They are whole in {kept}, \
                 staged and unstaged; `backups` has the command."
            ),
            Self::UntrackedNotRestored(files) => write!(
                f,
                "Untracked files could not go back, since their paths are now taken. Your {}.",
                list(files)
            ),
            Self::HiddenEditsKept(files) => write!(
                f,
                "Files held edits that git does not see or could not merge, and now have another \
                 version. Your {}.",
                list(files)
            ),
            Self::BackupKept { id, refs, files } => {
                let refs = refs.iter().map(|name| format!("git update-ref -d {name}"));
                let files = files
                    .iter()
                    .map(|file| format!("rm -r {}", path_word(file)));
                write!(
                    f,
                    "{id} is the only copy of work that did not come back cleanly, so it stays. \
                     Once you no longer need it: {}",
                    refs.chain(files).collect::<Vec<_>>().join(" && ")
                )
            }
            Self::BackupsNotExpired(cause) => write!(
                f,
                "rebaseSafe.keepBackups has deleted nothing. {}",
                cause.message
            ),
            Self::AutostashInStashList => write!(
                f,
                "Your uncommitted changes are in the stash list, and `git stash pop` brings \
                 them back."
            ),

            // Remarks of the verdict.
            Self::TipDiffersFromMerge { excerpt } => write!(
                f,
                "Every commit is git's own merge, yet the tip differs from merging the whole \
                 branch at once.{excerpt}"
            ),
            Self::PieceChangedAuthor { commit, change } => {
                write!(f, "A piece of {commit} {change}.")
            }
            Self::MessageShortened {
                commit,
                lacks_body,
                trailers,
            } => {
                let body = lacks_body.then(|| "its body".to_owned());
                let dropped: Vec<String> = body.into_iter().chain(quoted(trailers)).collect();
                write!(
                    f,
                    "The new message of {commit} lacks {}.",
                    dropped.join(", ")
                )
            }
            Self::MergeFlattened(merge) => write!(f, "The merge {merge} was flattened."),
            Self::Guessed(places) => write!(
                f,
                "The final tree does not say what these held on \
                 the way to it, so each has its own version of those lines: {}. The tip is not in \
                 doubt.",
                list(places)
            ),
            Self::Reconciled(places) => write!(
                f,
                "The final tree has changes that no commit led \
                 to. They are now part of {}.",
                list(places)
            ),
            Self::LeftEmpty(commits) => write!(
                f,
                "The final tree leaves nothing for {} to \
                 change. Each is kept, as an empty commit; `start --drop` takes one out.",
                list(commits)
            ),
            Self::DerivedUnchecked { base } => write!(
                f,
                "Nobody has seen the derived commits as they are now, so check that each works: \
                 `check {}--command CMD` runs your tests on them.",
                base.map(|base| base.short() + " ").unwrap_or_default()
            ),
            Self::NotObserved(commits) => write!(
                f,
                "With --no-check-halts the command runs only at stops and at the end, so it did \
                 not run on {}. `check` runs it on every commit.",
                list(commits)
            ),
            Self::CheckInterrupted => write!(
                f,
                "The check was interrupted, and its commands were ended. The results so far are \
                 kept."
            ),
            Self::NotCompared(commits) => write!(
                f,
                "No original is known of {}, so nothing tells whether a rewrite is to blame. \
                 --before OLD names the tip to compare with.",
                list(commits)
            ),
            Self::OtherLockfiles(paths) => write!(
                f,
                "The set-up ran on HEAD, and a commit that failed has another {}. It may have \
                 failed for that alone. To give each commit its own dependencies, install them in \
                 --command.",
                list(paths)
            ),
            Self::ResolutionDiscarded { commit, losses } => {
                write!(f, "Resolving {commit} discarded {}.", list(losses))
            }
            Self::NewPaths { commit, paths } => {
                write!(f, "{commit} now also changes {}.", list(paths))
            }
            Self::UpstreamUndone { commit, excerpt } => write!(
                f,
                "The edit of {commit} undoes lines that the base brought in.{excerpt}"
            ),
            Self::DropUndone { commit, excerpt } => write!(
                f,
                "{commit} was dropped, and a resolution has brought lines of it back.{excerpt}"
            ),

            // Syncing.
            Self::UntrackedSetAside { path, place } => write!(
                f,
                "The remote now has {path}. Your untracked one is kept at {place}."
            ),
            Self::PullLeavesOutRemoved(commits) => write!(
                f,
                "The remote removed {}, which a pull leaves out. Its backup keeps that.",
                list(commits)
            ),
            Self::CarriedWithFolder(paths) => write!(
                f,
                "New files went along with their renamed folders: {}.",
                list(paths)
            ),
            Self::DeletedInMovedFolder(paths) => write!(
                f,
                "One side deleted these files, and the other only moved their folder: {}.",
                list(paths)
            ),
            Self::EditedDuringPull { paths, kept } => write!(
                f,
                "{} changed during the pull, and that edit does not fit the branch's own \
                 version. It is kept in {kept}.",
                list(paths)
            ),
            Self::KeptLocal(paths) => write!(
                f,
                "The remote no longer tracks {}, and ignores it. Your copy stays here, and is \
                 not sent.",
                list(paths)
            ),
            Self::NotSent { changed, untracked } => {
                let parts: Vec<String> = [("changes to", changed), ("the untracked", untracked)]
                    .into_iter()
                    .filter(|(_, paths)| !paths.is_empty())
                    .map(|(what, paths)| format!("{what} {}", list(paths)))
                    .collect();
                write!(
                    f,
                    "A sync sends only commits, and these are in none: {}. Commit them, and sync \
                     again.",
                    parts.join("; ")
                )
            }

            // A path's history.
            Self::NamesakeLeftOut { path, since } => write!(
                f,
                "At {}, the name {path} belonged to something else, which is left out.",
                short_or_empty(*since)
            ),
            Self::NotAnAncestor { since } => write!(
                f,
                "{} is not in this branch's history, so what only it has shows as removed.",
                short_or_empty(*since)
            ),
            Self::ShallowBeforeTime => write!(
                f,
                "This clone is shallow and does not reach back to that time."
            ),
            Self::ShallowHistory => write!(
                f,
                "This clone is shallow: older commits are missing, and its oldest seems to add \
                 every file."
            ),
            Self::CopySource { path, source } => write!(
                f,
                "{path} did not exist yet. This is {source}, which it was later copied from."
            ),
            Self::NamesakeShown(path) => write!(
                f,
                "This is an earlier file called {path}, not a version of the present one."
            ),
            Self::UnbornBranch => write!(f, "This branch has no commits yet."),
            Self::NeverCommitted(path) => write!(
                f,
                "{path} exists, but has never been committed on this branch."
            ),
            Self::NotARepository(cause) => f.write_str(&cause.message),

            // The call itself.
            Self::CannotBeWaived(codes) => write!(
                f,
                "{} cannot be waived, so allowing that has no effect.",
                list(codes)
            ),
            Self::Truncated {
                missing,
                enough,
                can_repeat,
            } => {
                let way = if *can_repeat {
                    "Ask for less, or repeat the call"
                } else {
                    "The call itself ran in full, so do not repeat it: ask `status`, `conflicts` \
                     or `verify`"
                };
                write!(
                    f,
                    "Left out: {missing}. {way} with --max-bytes {enough} (max_bytes)."
                )
            }
            Self::NotOnManpath(folder) => write!(
                f,
                "man does not look there yet, so `git rebase-safe --help` finds no page. Put \
                 this in your shell's profile:\n  export MANPATH={}:\"$MANPATH\"",
                path_word(folder)
            ),
        }
    }
}

impl fmt::Display for AuthorChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date => f.write_str("has another author date than it had"),
            Self::Person { old, new } => write!(f, "was by {old} and is now by {new}"),
        }
    }
}

impl fmt::Display for DiscardedChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.size.as_deref().unwrap_or("the change");
        let whose = if self.side == Side::Branch {
            "the upstream side"
        } else {
            "the replayed commit"
        };
        write!(f, "{what} of {whose} in {}", self.path)
    }
}

impl fmt::Display for DriverMerge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (merge={})", self.path, self.driver)
    }
}

impl fmt::Display for KeptFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is at {}", self.path, self.place)
    }
}

impl fmt::Display for StayingBranch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.why)
    }
}

fn quoted(texts: &[String]) -> impl Iterator<Item = String> {
    texts.iter().map(|text| format!("`{text}`"))
}

fn path_word(path: &Path) -> String {
    shell_word(path.as_os_str().as_encoded_bytes())
}

fn short_or_empty(id: Option<Id>) -> String {
    id.map(|id| id.short()).unwrap_or_default()
}

impl fmt::Display for CommitPaths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}", list(&self.paths), self.commit)
    }
}
