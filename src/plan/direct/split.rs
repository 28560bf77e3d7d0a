//! Planning `split REV`: new commits before it take its hunks.

use super::assemble::{Amendments, DirectOptions, assemble};
use super::checked::DirectPlan;
use super::moving::{StandIn, run_with_stops};
use super::stretch::{Stretch, commit_of_branch, require_plain};
use super::survey::{Branches, Survey};
use crate::changes::{Listing, ResolvePath, Selections, Selector, UncommittedWork};
use crate::git::Repo;
use crate::model::{Call, Code, Commit, Failure, Id, Parameter, Result, VerbName, list};
use crate::rewrite::Station;
use crate::todo::{change_id_trailer, with_trailer, without_line};

pub struct SplitRequest<'a> {
    pub revision: &'a str,
    /// Each is `WHAT=MESSAGE`, as typed.
    pub pieces: &'a [String],
    /// What no piece takes is to leave the history.
    pub uncommit: bool,
    pub resolve: ResolvePath<'a>,
    /// Checks a message, and tidies it.
    pub read_message: fn(&str) -> Result<String>,
}

pub fn split(repo: &Repo, request: &SplitRequest, options: &DirectOptions) -> Result<DirectPlan> {
    let (store, branches) = (&repo.store, Branches::read(repo)?);
    let commit = store.commit(require_plain(
        store,
        commit_of_branch(repo, branches.tip, request.revision)?,
    )?)?;
    let stretch = Stretch::through(store, branches.tip, &[commit.id])?;
    let alone = Stretch {
        base: stretch.base,
        commits: vec![commit.id],
    };
    let listing = Survey::new(repo, alone.stations(), None, Some(commit.id))?.listing;
    let show_hunks = || Call::new(VerbName::Changes).with(Parameter::Revision, commit.id);
    if listing.files.is_empty() {
        return Err(Failure::new(
            Code::CannotSplit,
            format!("{commit} is empty, so there is nothing to split."),
        ));
    }
    if request.pieces.is_empty() {
        let message = format!(
            "Say what goes into each piece of {commit}: --piece WHAT=MESSAGE. WHAT is a \
             list of paths and hunk ids."
        );
        return Err(Failure::usage(message).next(show_hunks()));
    }

    // The pieces have the moments from 1 on, and the commit itself the one after them.
    let own_moment = request.pieces.len() + 1;
    let (mut selections, mut messages) = (Selections::default(), Vec::new());
    for (moment, piece) in (1..).zip(request.pieces) {
        let (selectors, message) = read_piece(&listing, piece, request.resolve)
            .map_err(|failure| failure.next(show_hunks()))?;
        selections.add(selectors, moment);
        messages.push((request.read_message)(message)?);
    }
    let working_tree = own_moment + stretch.commits.len() + 1;
    selections.add(
        listing.places().map(Selector::Rest),
        if request.uncommit {
            working_tree
        } else {
            own_moment
        },
    );
    let mut moves = selections.moves(&listing)?;
    if let Some((_, piece)) = (1..)
        .zip(request.pieces)
        .find(|(moment, _)| moves.iter().all(|moved| moved.to != *moment))
    {
        return Err(Failure::usage(format!(
            "The piece {piece:?} would be empty, since other pieces take all that it names."
        )));
    }
    let keeps_rest = moves.iter().any(|moved| moved.to == own_moment);
    moves.retain(|moved| moved.to != own_moment);

    let stand_ins = stand_ins(repo, &commit, messages, keeps_rest)?;
    let mut pieces: Vec<Id> = stand_ins.iter().map(|new| new.id).collect();
    let mut stations = stretch.stations();
    stations.splice(1..1, pieces.iter().copied().map(Station::StandIn));
    pieces.extend(keeps_rest.then_some(commit.id));
    let uncommits = moves.iter().any(|moved| moved.to == working_tree);
    let work = uncommits
        .then(|| UncommittedWork::read(repo, branches.tip, &[]))
        .transpose()?;
    let survey = Survey::new(repo, stations, work, Some(commit.id))?;

    let with_way_on = |mut failure: Failure| {
        if failure.code != Code::WouldConflict || !failure.next.is_empty() {
            return failure;
        }
        failure.message += " The next steps stop at the commit and take it apart.";
        let run =
            run_with_stops(repo, &stretch, options.update_refs).with(Parameter::Edit, commit.id);
        failure.next(run).next(Call::new(VerbName::Split))
    };
    let rearrangement = survey.rearranged(&moves).map_err(with_way_on)?;
    let mut amendments = survey
        .amendments(VerbName::Split, &rearrangement, stand_ins)
        .map_err(with_way_on)?;
    amendments.edit.pieces.insert(commit.id, pieces);
    require_files(repo, &amendments, survey.work.as_ref())?;
    assemble(
        repo,
        branches,
        Amendments {
            work: survey.work,
            ..amendments
        },
        options,
    )
}

/// A path may hold a `=` too, so the message begins at the first that ends a selection.
fn read_piece<'a>(
    listing: &Listing,
    piece: &'a str,
    resolve: ResolvePath,
) -> Result<(Vec<Selector>, &'a str)> {
    let mut first_failure = None;
    for (end, _) in piece.match_indices('=') {
        match listing.select(&piece[..end], resolve) {
            Ok(selectors) => return Ok((selectors, &piece[end + 1..])),
            Err(failure) => _ = first_failure.get_or_insert(failure),
        }
    }
    Err(first_failure.unwrap_or_else(|| {
        Failure::usage(format!("--piece takes WHAT=MESSAGE, and got {piece:?}."))
    }))
}

/// One commit goes on as the change that was split: what is left of it, or else the first piece.
/// That one alone has its `Change-Id` trailer and its `change-id` header.
fn stand_ins(
    repo: &Repo,
    commit: &Commit,
    messages: Vec<String>,
    keeps_rest: bool,
) -> Result<Vec<StandIn>> {
    let trailer = change_id_trailer(&commit.message);
    let names_it = |message: &String| {
        trailer
            .as_ref()
            .is_some_and(|trailer| message.lines().any(|line| line == trailer))
    };
    let is_free = |message: &String| change_id_trailer(message).is_none();
    let heir = messages
        .iter()
        .position(names_it)
        .or(messages.iter().position(is_free))
        .unwrap_or(0);
    let mut stand_ins: Vec<StandIn> = Vec::new();
    for (place, message) in messages.into_iter().enumerate() {
        let is_heir = !keeps_rest && place == heir;
        let message = match &trailer {
            Some(trailer) if is_heir && is_free(&message) => with_trailer(&message, trailer),
            Some(trailer) if !is_heir => without_line(&message, trailer),
            _ => message,
        };
        let parent = stand_ins.last().map(|before| before.id).or(commit.parent());
        let mut new = StandIn::on(&repo.store, parent, &commit.author, message)?;
        if is_heir && let Some(change_id) = &commit.change_id {
            new.id = repo.store.with_change_id(new.id, change_id)?;
        }
        stand_ins.push(new);
    }
    Ok(stand_ins)
}

/// What leaves the history has to be in the working files, where git can see it.
fn require_files(
    repo: &Repo,
    amendments: &Amendments,
    work: Option<&UncommittedWork>,
) -> Result<()> {
    let Some((work, restaging)) = work.zip(amendments.edit.restaging.as_ref()) else {
        return Ok(());
    };
    let paths = repo
        .store
        .changed_paths(restaging.before, restaging.after)?;
    let mut unseen = work.differences(repo, restaging.after, &paths)?;
    unseen.extend(
        repo.worktree
            .index_flags()?
            .paths()
            .into_iter()
            .filter(|path| paths.contains(path)),
    );
    if unseen.is_empty() {
        return Ok(());
    }
    let message = format!(
        "The changes to {} cannot become uncommitted work, since git would not see them in the \
         working tree. That is so for a submodule, a file outside a sparse checkout or with an \
         index flag, and a mode under core.fileMode=false. Put them into a piece.",
        list(&unseen)
    );
    Err(Failure::new(Code::CannotSplit, message).fact("paths", unseen))
}
