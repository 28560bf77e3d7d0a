//! `absorb --fixups`: the hunks go into new commits on top, and nothing is rewritten.

use super::assemble::Amendments;
use super::moving::StandIn;
use super::stretch::Stretch;
use super::survey::Survey;
use crate::changes::HunkMove;
use crate::git::Repo;
use crate::model::{CommitRef, Id, Result, VerbName};
use crate::rewrite::Station;
use crate::text::Moment;
use crate::todo::Marker;

/// Makes the same moves into new commits on top, one for each target.
pub(super) fn as_fixups(
    repo: &Repo,
    survey: Survey,
    stretch: &Stretch,
    mut moves: Vec<HunkMove>,
) -> Result<Amendments> {
    let mut targets: Vec<Moment> = moves.iter().map(|moved| moved.to).collect();
    targets.sort_unstable();
    targets.dedup();
    let (author, tip) = (repo.author()?, stretch.commits.last().copied());
    let mut stand_ins: Vec<StandIn> = Vec::new();
    for target in survey.commits_at(targets.iter().copied())? {
        let parent = stand_ins.last().map(|before| before.id).or(tip);
        stand_ins.push(StandIn::on(
            &repo.store,
            parent,
            &author,
            fixup_message(repo, &target, tip)?,
        )?);
    }
    for moved in &mut moves {
        moved.to = 1 + targets.partition_point(|&target| target < moved.to);
    }
    let appended: Vec<Id> = stand_ins.iter().map(|new| new.id).collect();
    let stations = tip
        .map(Station::Original)
        .into_iter()
        .chain(appended.iter().copied().map(Station::StandIn));
    // The uncommitted work is the same, so each hunk has the same place in the new listing.
    let survey = Survey::new(repo, stations.collect(), survey.work, None)?;
    let mut amendments =
        survey.amendments(VerbName::Absorb, &survey.rearranged(&moves)?, stand_ins)?;
    amendments.edit.appended = appended;
    Ok(Amendments {
        work: survey.work,
        ..amendments
    })
}

/// It names its target by the subject, as git does, unless that could mean another commit.
fn fixup_message(repo: &Repo, target: &CommitRef, tip: Option<Id>) -> Result<String> {
    const COMPARED: usize = 500;
    let commits = std::iter::successors(
        tip.map(|tip| repo.store.commit(tip)).transpose()?,
        |commit| repo.store.commit(commit.parent()?).ok(),
    );
    let has_namesake = commits
        .take(COMPARED)
        .any(|other| other.id != target.sha && other.subject() == target.subject);
    Ok(
        if has_namesake || target.subject.is_empty() || Marker::of(&target.subject).is_some() {
            format!("fixup! {}\n", target.sha)
        } else {
            format!("fixup! {}\n", target.subject)
        },
    )
}
