//! What `absorb` and `split REV` share: from hunks that move, to the trees that commits are to get.

use super::assemble::Amendments;
use super::stretch::Stretch;
use super::survey::Survey;
use crate::changes::{Collision, HunkMove, Rearrangement};
use crate::git::{Repo, Store};
use crate::model::{Call, Code, Failure, Id, Ident, Parameter, Result, VerbName};
use crate::replay::KnownTrees;
use crate::rewrite::{DirectEdit, Restaging, Station, Transfer};

/// A commit that is to be made, and has no original.
pub struct StandIn {
    pub id: Id,
    pub author: Ident,
    pub message: String,
}

impl StandIn {
    /// It has no change of its own yet.
    pub fn on(store: &Store, parent: Option<Id>, author: &Ident, message: String) -> Result<Self> {
        let nobody = Ident::parse("stand-in <stand-in> 1 +0000");
        let id = store.write_commit(
            store.tree_of(parent)?,
            parent.as_slice(),
            author,
            &nobody,
            &message,
        )?;
        Ok(Self {
            id,
            author: author.clone(),
            message,
        })
    }
}

impl Survey<'_> {
    pub(super) fn rearranged(&self, moves: &[HunkMove]) -> Result<Rearrangement<'_>> {
        let mut rearrangement = Rearrangement::new(&self.timeline, &self.listing);
        match rearrangement.add(moves)? {
            None => Ok(rearrangement),
            Some(collision) => Err(self.would_conflict(collision)?),
        }
    }

    /// The amendments that make the moves. The caller adds the uncommitted work to them.
    pub(super) fn amendments(
        &self,
        verb: VerbName,
        rearrangement: &Rearrangement,
        stand_ins: Vec<StandIn>,
    ) -> Result<Amendments> {
        let trees = match rearrangement.trees()? {
            Ok(trees) => trees,
            Err(collision) => return Err(self.would_conflict(collision)?),
        };
        let transfers = rearrangement.transfers();
        for of_one_file in transfers.chunk_by(|one, other| one.path == other.path) {
            self.require_effect(&of_one_file[0], &trees)?;
        }
        let first = transfers
            .iter()
            .map(|transfer| transfer.from.min(transfer.to))
            .min()
            .unwrap_or(trees.len());
        let changing = || self.stations.iter().zip(&trees).skip(first);
        let restaging = self
            .work
            .as_ref()
            .zip(changing().find(|(station, _)| **station == Station::Index));
        let edit = DirectEdit {
            verb: verb.name().into(),
            authors: stand_ins
                .iter()
                .map(|new| (new.id, new.author.to_string()))
                .collect(),
            timeline: self.stations.clone(),
            transfers,
            restaging: restaging.map(|(work, (_, &after))| Restaging {
                before: work.staged,
                after,
                announced: work.announced.clone(),
            }),
            ..DirectEdit::default()
        };
        Ok(Amendments {
            lowest: self
                .commits_at(first..trees.len())?
                .first()
                .map(|commit| commit.sha),
            edit,
            messages: stand_ins
                .into_iter()
                .map(|new| (new.id, new.message))
                .collect(),
            trees: KnownTrees(
                changing()
                    .filter_map(|(station, &tree)| Some((station.commit()?, tree)))
                    .collect(),
            ),
            ..Amendments::default()
        })
    }

    /// A staged change and an unstaged one that takes it back would leave every commit as it is,
    /// and only clear the index.
    fn require_effect(&self, transfer: &Transfer, trees: &[Id]) -> Result<()> {
        let store = &self.repo.store;
        for moment in (0..trees.len()).filter(|&moment| {
            self.stations[moment].commit().is_some() && trees[moment] != self.timeline.trees[moment]
        }) {
            for path in &transfer.all_paths {
                if store.file_at(trees[moment], path)?
                    != store.file_at(self.timeline.trees[moment], path)?
                {
                    return Ok(());
                }
            }
        }
        let message = format!(
            "The changes to {} that are selected cancel out, so no commit would change. Select \
             only the staged or only the other ones, by their ids.",
            transfer.path
        );
        Err(Failure::usage(message).fact("paths", [&transfer.path]))
    }

    /// The refusal names a commit unless it is uncommitted work that stands in the way.
    fn would_conflict(
        &self,
        Collision {
            with,
            path,
            is_path_taken,
        }: Collision,
    ) -> Result<Failure> {
        let commit = self.commits_at([with])?.pop();
        let other = match (&commit, self.stations[with]) {
            (Some(commit), _) => commit.to_string(),
            (None, Station::Index) => "what is staged".into(),
            (None, Station::WorkingTree) => "what is not staged".into(),
            (None, _) => "another of the new commits".into(),
        };
        let refusal = |message: String| {
            Failure::new(Code::WouldConflict, message)
                .fact("commit", &commit)
                .fact("paths", [&path])
        };
        Ok(if is_path_taken {
            let message = format!(
                "{path} would clash with another file or a folder in {other}. Take the removal \
         of that along. Nothing was changed."
            );
            refusal(message).next(Call::new(VerbName::Changes))
        } else {
            refusal(format!(
                "A change to {path} cannot be moved past {other}, since one of them builds on the \
         other. Nothing was changed."
            ))
        })
    }
}

/// The run that goes through these commits with git's sequencer, and can stop at them.
pub fn run_with_stops(repo: &Repo, Stretch { base, commits }: &Stretch, update_refs: bool) -> Call {
    let start = Call::new(VerbName::Start);
    let mut call = match *base {
        Some(base) => start.with(Parameter::Base, base),
        None => start.with(Parameter::Root, true),
    };
    if commits
        .iter()
        .any(|&id| repo.store.commit(id).is_ok_and(|commit| commit.is_merge()))
    {
        call = call.with(Parameter::RebaseMerges, true);
    }
    if update_refs {
        call = call.with(Parameter::UpdateRefs, true);
    }
    call.with(Parameter::Autostash, true)
}
