//! Going on with what git's rebase sequencer does not drive: a cherry-pick, a revert, a merge, `git am`, and a rebase
//! with the apply backend.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::{
    Driven, Session, ending, guards,
    hidden::{self, HiddenEdits},
    proceed::{Cleared, ProceedRequest},
    skip,
};
use crate::{
    git::{Kind, NewCommit, Output, Repo, SequencerDir},
    journal::{self, Run, Saved, aside},
    model::{Code, Entry, Id, RepoPath, Result},
    state::{Block, Operation, Situation, Stop},
};

/// What git adds to a prepared message at a conflict, whatever the comment character was at the time.
static CONFLICT_COMMENTS: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\n*(?:\n\S+ -+ >8 -+(?:\n\S.*)*?)?\n\S+ Conflicts:\n(?:\S+\t.*\n?)+\z").ok());

/// The message that git prepared, with every line of its own and none of git's comments.
pub fn prepared_message(repo: &Repo) -> Option<String> {
    let text = String::from_utf8(std::fs::read(repo.git_dir.join("MERGE_MSG")).ok()?).ok()?;
    Some(CONFLICT_COMMENTS.as_ref()?.replace(&text, "\n").into_owned())
}

/// `tree` with each changed file holding the lines that the patch being applied adds: markers among them are innocent.
pub fn patch_as_tree(repo: &Repo, before: Id, tree: Id) -> Result<Option<Id>> {
    let Ok(patch) = std::fs::read(repo.apply_dir().0.join("patch")) else { return Ok(None) };
    let added: Vec<u8> =
        patch.lines_with_terminator().filter_map(|line| line.strip_prefix(b"+")).flatten().copied().collect();
    let id = repo.write(Kind::Blob, &added)?;
    let edits: Vec<_> = repo
        .diff_trees(before, tree)?
        .into_iter()
        .map(|change| (change.path, change.new.map(|entry| Entry { id, ..entry })))
        .collect();
    repo.edit_tree(before, &edits).map(Some)
}

pub fn proceed(
    session: &Session,
    situation: &Situation,
    mut run: Option<Run>,
    cleared: Cleared,
    request: &ProceedRequest,
) -> Result<Driven> {
    let repo = session.repo;
    let operation = guards::require_operation(repo, situation, "continue")?;
    if matches!(situation.stop, Stop::Blocked(Block::StepNotMade)) {
        return Err(guards::refuse(repo, situation, Code::EmptyCommit, "Nothing is staged."));
    }
    match &mut run {
        Some(run) => {
            run.events.accepted.extend(cleared.accepted);
            run.events.reworded.extend(situation.incoming.zip(request.message.clone()));
            run.register(repo).and_then(|()| run.save(repo))?;
        }
        None => journal::accept(repo, &session.lock, situation, cleared.accepted)?,
    }
    let mut driven = Driven { warnings: cleared.warnings, ..Driven::default() };
    let is_made = matches!(situation.stop, Stop::Paused);
    let original = situation.incoming.filter(|_| matches!(operation, Operation::CherryPick | Operation::Rebase));
    let original = original.map(|id| repo.commit(id)).transpose()?;
    let output = match operation {
        Operation::Am if !is_made => {
            if let Some(message) = &request.message {
                repo.apply_dir().write("final-commit", message)?;
            }
            let flag = if matches!(situation.stop, Stop::Emptied) { "--allow-empty" } else { "--continue" };
            step_sequence(repo, operation, flag, &mut driven)?
        }
        _ => {
            let prepared = prepared_message(repo).filter(|_| operation != Operation::Rebase);
            let message = request.message.as_deref().or(prepared.as_deref());
            let commit =
                NewCommit { amend: false, like: original.as_deref(), message, verify: operation != Operation::Rebase };
            if !is_made {
                repo.make_commit(&commit)?.success()?;
            }
            match operation {
                // The patch is committed, so all that is left of its step is to go past it.
                Operation::Am | Operation::Rebase => {
                    let hidden = HiddenEdits::read(repo)?;
                    if !hidden.paths().is_empty() {
                        driven.saved = Some(journal::save_work(repo, "proceed", &[])?);
                    }
                    let output = step_sequence(repo, operation, "--skip", &mut driven)?;
                    driven = hidden.restore(repo, driven)?;
                    output
                }
                _ if repo.git_dir.join("sequencer").exists() => {
                    step_sequence(repo, operation, "--continue", &mut driven)?
                }
                _ => return Ok(driven),
            }
        }
    };
    after_git(repo, run, &output, driven)
}

pub fn abort(repo: &Repo, situation: &Situation) -> Result<Driven> {
    let (operation, head) = (guards::require_operation(repo, situation, "abort")?, situation.head.commit);
    let dir = if operation == Operation::Am { repo.apply_dir() } else { SequencerDir(repo.git_dir.join("sequencer")) };
    let start = match operation {
        Operation::Am => repo.pseudo_ref("ORIG_HEAD")?,
        Operation::Merge => None,
        _ => dir.id("head"),
    };
    // Git leaves HEAD alone if somebody has moved it since the stop.
    let target = start.filter(|_| dir.id("abort-safety") == head).or(head);
    let mut driven = Driven { saved: Some(save_and_let_go(repo, situation, "abort", target)?), ..Driven::default() };
    with_files_aside(repo, &aside::in_the_way_of_reset(repo, &[target])?, &mut driven, |_| {
        repo.step_operation(operation.name(), "--abort", false)?.success()
    })?;
    if let Some(start) = start.filter(|&start| repo.head().is_ok_and(|head| head.commit != Some(start))) {
        let message = format!(
            "HEAD was moved by hand after the stop, so git has kept every commit made so far. `git reset --keep {}` goes back to the start.",
            start.short()
        );
        driven.warn("not_rewound", message);
    }
    Ok(driven)
}

/// Saves the work that git's `--abort` or `--skip` is about to discard on its way to `target`. Git refuses to reset a
/// file that has unstaged edits, so those are then staged.
pub fn save_and_let_go(repo: &Repo, situation: &Situation, verb: &str, target: Option<Id>) -> Result<Saved> {
    let saved = skip::save_before_reset(repo, verb, target)?;
    let (staged, target_tree) = (repo.staged_tree(situation.head.commit)?, repo.tree_of(target)?);
    let (mut edited, mut only_announced) = (Vec::new(), Vec::new());
    for path in repo.local_changes()?.unstaged.into_iter().filter(|path| !situation.index.unmerged.contains(path)) {
        match repo.file_at(staged, &path)? {
            None => only_announced.push((path, None)),
            entry if entry != repo.file_at(target_tree, &path)? => edited.push(path),
            _ => {}
        }
    }
    if !edited.is_empty() {
        repo.stage_working_files(&edited)?;
    }
    // Nor does it get past `git add --intent-to-add`. Such a file stays, untracked.
    if !only_announced.is_empty() {
        repo.set_index_entries(&only_announced)?;
    }
    // Nor past a file whose time is not the one in the index, as after the repository was copied.
    repo.refresh_index();
    hidden::clear_for_checkout(repo, target).map(|()| saved)
}

/// Sets `paths` aside for the time of `work`, outside any run.
pub fn with_files_aside<T>(
    repo: &Repo,
    paths: &[RepoPath],
    driven: &mut Driven,
    work: impl FnOnce(&mut Driven) -> Result<T>,
) -> Result<T> {
    if paths.is_empty() {
        return work(driven);
    }
    let id = journal::new_id(repo)?;
    let result = aside::move_away(repo, &id, paths).and_then(|()| work(driven));
    ending::return_files(repo, &id, driven).and(result)
}

/// Lets git go on by itself. Files in the way of its remaining steps are set aside meanwhile.
pub fn step_sequence(repo: &Repo, operation: Operation, flag: &str, driven: &mut Driven) -> Result<Output> {
    let options = std::fs::read(repo.git_dir.join("sequencer/opts")).unwrap_or_default();
    with_files_aside(repo, &aside::in_the_way(repo, paths_ahead(repo)?)?, driven, |_| {
        repo.step_operation(operation.name(), flag, options.contains_str("edit = true"))
    })
}

/// The paths that the picks, reverts or patches after this one touch.
fn paths_ahead(repo: &Repo) -> Result<Vec<RepoPath>> {
    let queue = SequencerDir(repo.git_dir.join("sequencer")).text("todo").unwrap_or_default();
    let names: Vec<&str> = queue.lines().skip(1).filter_map(|line| line.split(' ').nth(1)).collect();
    let mut paths = repo.paths_of_later_patches()?;
    if !names.is_empty() {
        for commit in repo.lookup_all(&names)?.into_iter().flatten() {
            paths.extend(repo.changes_of(commit)?.into_iter().map(|change| change.path));
        }
    }
    Ok(paths)
}

/// Git has gone on by itself, to the next conflict or to the end.
pub fn after_git(repo: &Repo, run: Option<Run>, output: &Output, mut driven: Driven) -> Result<Driven> {
    if !output.ok() && !matches!(Situation::read(repo)?.stop, Stop::Conflicted | Stop::Emptied) {
        (driven.git_said, driven.needs_attention) = (Some(output.said()), true);
    }
    match (run, repo.head()?.commit) {
        (Some(mut run), Some(tip)) if !repo.apply_dir().0.exists() => {
            ending::record_end(repo, &mut run, tip)?;
            ending::conclude(repo, run, None, driven)
        }
        _ => Ok(driven),
    }
}
