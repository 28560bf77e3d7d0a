//! Taking a step's commit back out, and committing it again in pieces.

use super::guards;
use super::outcome::Outcome;
use super::session::Session;
use crate::changes::{
    self, Collision, Listing, NEXT_PIECE, Rearrangement, RemainingFile, ResolvePath, Selections,
    Selector, Timeline,
};
use crate::git::{Head, LockedRepo, ObjectKind, Repo, Sides, Store};
use crate::journal::{self, Event};
use crate::model::{Allow, Call, Code, Failure, Id, RepoPath, Result, VerbName, Warning, list};
use crate::sequencer::{NewCommit, Note, Situation, Stop};
use crate::todo::Step;

pub struct Piece<'a> {
    /// Tidied, and not empty.
    pub message: String,
    pub paths: Vec<RepoPath>,
    /// Lists of hunk ids, lines and paths.
    pub selections: Vec<String>,
    pub resolve: ResolvePath<'a>,
    pub rest: bool,
}

/// What is not in commits yet; nothing unless the step's commit is taken out.
pub fn remaining(store: &Store, situation: &Situation) -> Result<Vec<RemainingFile>> {
    match situation.stop {
        Stop::Unapplied { whole } => {
            let (_, listing) = remaining_of(store, whole, situation.head.commit)?;
            Ok(listing.files.into_iter().map(RemainingFile::from).collect())
        }
        _ => Ok(Vec::new()),
    }
}

fn remaining_of(store: &Store, whole: Id, current: Option<Id>) -> Result<(Timeline<'_>, Listing)> {
    let sides = store.replay_sides(whole, store.tree_of(current)?)?;
    let Sides {
        base,
        branch,
        replaying,
    } = sides;
    // What a piece changed beyond the commit is not to be taken back by the rest.
    let merged = store.merge(sides)?;
    let touched = store.diff_trees(base, replaying)?;
    let (timeline, mut listing) = changes::remaining(
        store,
        base,
        branch,
        if merged.clean { merged.tree } else { replaying },
    )?;
    listing
        .files
        .retain(|file| touched.iter().any(|change| change.path == file.new.path));
    Ok((timeline, listing))
}

pub fn split(session: &Session, piece: Option<&Piece>, allow: &Allow) -> Result<Outcome> {
    let repo = session.repo;
    let situation = Situation::read(repo)?;
    let whole = splittable(repo, &situation)?;
    let (mut rebase, head) = situation.require_rebase()?;
    let mut run = journal::peek_run(repo, &situation)?;
    let takes_out = matches!(situation.stop, Stop::Applied);
    let original = repo.store.commit(whole)?;
    let parent = if takes_out {
        original.parent().or(rebase.fake_root).unwrap_or(head)
    } else {
        head
    };
    let chosen = piece
        .map(|piece| {
            let (timeline, listing) = remaining_of(&repo.store, whole, Some(parent))?;
            choose(&timeline, &listing, piece)
        })
        .transpose()?;
    if let Some((tree, _)) = &chosen {
        let waived = guards::check_markers(repo, &situation, *tree, allow)?;
        if !waived.is_empty() {
            run.waive(Code::Markers, situation.incoming);
        }
        run.record_all(waived.into_iter().map(Event::Accepted));
    }

    super::amend::note_amend(&mut run, &rebase, None);
    run.record_all(situation.incoming.map(Event::TakenOut));
    run.adopt_rebase(repo)?;
    run.save(repo)?;
    let noted = rebase.note.clone();
    rebase.note.run = Some(run.id.clone());
    rebase.step_note().taken_out = Some(whole);
    rebase.save_note(repo)?;
    if takes_out {
        move_head_and_index(repo, head, parent)?;
        repo.set_pseudo_refs(&[("ORIG_HEAD", Some(rebase.orig_head))])?;
    }
    let (mut outcome, fixups) = (Outcome::default(), guards::waiting_fixups(&rebase, false));
    if !fixups.is_empty() {
        outcome
            .remarks
            .warn(Warning::FixupsFollow(repo.store.commit_refs(&fixups)?));
    }
    let Some((piece, (tree, paths))) = piece.zip(chosen) else {
        return Ok(outcome);
    };

    // What was staged by hand is not part of this piece, and is staged again afterwards.
    let (staged, others) = (
        repo.worktree.staged_tree(Some(parent))?,
        &situation.index.staged,
    );
    let touched = [&paths[..], others].concat();
    for path in paths.iter().filter(|path| others.contains(path)) {
        if outcome.saved.is_none()
            && repo.store.file_at(staged, path)? != repo.store.file_at(tree, path)?
        {
            outcome.saved = Some(journal::save_work(repo, "split", &[])?);
        }
    }
    [tree, staged]
        .into_iter()
        .try_for_each(|tree| repo.keep(tree, ObjectKind::Tree))?;
    repo.stage_from_tree(tree, &touched)?;
    let commit = NewCommit {
        amends: rebase.replaced_by_step(parent),
        like: Some(&original),
        author: None,
        message: Some(&piece.message),
        verify: true,
        adds_trailers: true,
    };
    let output = super::commit::commit(
        repo,
        &Head::detached_at(parent),
        &commit,
        &mut outcome.remarks,
    )?;
    if output.ok() {
        // The first piece goes on as the change that was split.
        if rebase.before == Some(parent)
            && let Some(proof) = repo
                .refs
                .head()?
                .commit
                .and_then(|piece| rebase.made_by_step(piece))
        {
            repo.restore_change_id(proof, &original)?;
        }
        let others: Vec<RepoPath> = others
            .iter()
            .filter(|path| !paths.contains(path))
            .cloned()
            .collect();
        repo.stage_from_tree(staged, &others)?;
        return Ok(outcome);
    }
    repo.stage_from_tree(staged, &touched)?;
    if takes_out {
        move_head_and_index(repo, parent, head)?;
        Note {
            run: Some(run.id),
            ..noted
        }
        .write(repo, &rebase.dir)?;
    }
    Err(output.failure())
}

/// Like a mixed `git reset`, which would move any branch that somebody had checked out meanwhile.
fn move_head_and_index(repo: &LockedRepo, from: Id, to: Id) -> Result<()> {
    // HEAD first: an index that is ahead of it would pass for staged changes that undo the commit.
    repo.move_head(Some(from), to, &format!("reset: moving to {to}"))?;
    let changes = repo
        .store
        .diff_trees(repo.store.tree_of(from)?, repo.store.tree_of(to)?)?;
    repo.stage_from_tree(
        repo.store.tree_of(to)?,
        &changes
            .into_iter()
            .map(|change| change.path)
            .collect::<Vec<_>>(),
    )
}

/// The commit to be split.
fn splittable(repo: &Repo, situation: &Situation) -> Result<Id> {
    let refuse = |why: &str| Err(guards::refuse(repo, situation, Code::CannotSplit, why));
    let step = situation
        .active_rebase()
        .and_then(|rebase| rebase.current());
    match (&situation.stop, situation.head.commit) {
        (Stop::Unapplied { whole }, _) => Ok(*whole),
        (Stop::Applied, _)
            if step.is_some_and(|step| step.folds() || matches!(step, Step::Merge(_))) =>
        {
            refuse("A merge or a fixup cannot be split.")
        }
        (Stop::Applied, Some(head)) if repo.store.changes_of(head)?.is_empty() => {
            refuse("The commit is empty, so there is nothing to split.")
        }
        (Stop::Applied, _) if !situation.index.staged.is_empty() => {
            let message = format!(
                "Changes to {} are staged, and would get mixed up with the pieces. Amend them in \
                 first, or unstage them.",
                list(&situation.index.staged)
            );
            Err(Failure::new(Code::CannotSplit, message).next(Call::new(VerbName::Amend)))
        }
        (Stop::Applied, Some(head)) => Ok(head),
        (Stop::Idle, _) => Err(Failure::new(
            Code::CannotSplit,
            "No rebase is stopped on a commit. Name the one to split: `split REV --piece \
             WHAT=MESSAGE`. `changes REV` lists its hunks.",
        )
        .steps(guards::stop_on_head(&repo.store, situation))),
        _ => refuse("Only a commit that this step has made can be split, and there is none."),
    }
}

/// The tree of the piece, and the paths that it changes.
fn choose(timeline: &Timeline, listing: &Listing, piece: &Piece) -> Result<(Id, Vec<RepoPath>)> {
    let mut selections = Selections::default();
    for path in &piece.paths {
        selections.add([listing.select_path(path.clone())?], NEXT_PIECE);
    }
    for what in &piece.selections {
        // A value that is neither is most likely a mistyped id.
        let selectors = listing
            .select(what, piece.resolve)
            .or_else(|failure| match failure.code {
                Code::Usage => Err(failure),
                _ => Ok(vec![listing.select_hunk(what)?]),
            });
        selections.add(selectors?, NEXT_PIECE);
    }
    if piece.rest {
        selections.add(listing.places().map(Selector::Hunk), NEXT_PIECE);
    }
    let moves = selections.moves(listing)?;
    if moves.is_empty() {
        return Err(Failure::usage(
            "Say what goes into the piece: --path, --hunk or --rest. `split` alone lists the \
             hunks.",
        ));
    }
    let mut rearrangement = Rearrangement::new(timeline, listing);
    let trees = match rearrangement.add(&moves)? {
        None => rearrangement.trees()?,
        Some(collision) => Err(collision),
    };
    let trees = trees.map_err(|Collision { path, .. }| {
        Failure::usage(format!(
            "A file or a folder stands in the way of {path}. Take its removal into this piece too."
        ))
    })?;
    let changed = timeline.store.changed_paths(trees[0], trees[NEXT_PIECE])?;
    Ok((trees[NEXT_PIECE], changed))
}
