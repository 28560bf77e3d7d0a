//! The commits behind the branch side's lines: a blame of all files at once, in one walk, limited
//! to this run's and the base's new commits. A `git blame` would cost a process a file, and cannot
//! say who deleted a line.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

use super::stop::ConflictStop;
use super::strays::readable;
use crate::git::{Repo, Store};
use crate::model::{Commit, Entry, Id, RepoPath, Result};
use crate::sequencer::StateFile;
use crate::text::{self, Hunk, Lines};

/// After this, lines that are not yet accounted for name no commit.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Origin {
    Replayed,
    Base,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Behind {
    pub sha: Id,
    pub subject: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub(super) enum Traced {
    Line(usize),
    /// Lines that were removed somewhere in this span.
    Gap(Range<usize>, Vec<Vec<u8>>),
    /// The last change to the file.
    File,
}

/// Each subject comes with the number of the answer that it belongs to.
pub(super) type Traces = BTreeMap<RepoPath, Vec<(usize, Traced)>>;

/// For each of `answers`, the commits behind its subjects, newest first.
pub(super) fn commits_behind(
    stop: &ConflictStop,
    traces: Traces,
    answers: usize,
) -> Result<Vec<Vec<Behind>>> {
    let (repo, mut found) = (stop.repo, vec![Vec::<Behind>::new(); answers]);
    if traces.is_empty() {
        return Ok(found);
    }
    let Some(head) = stop.situation.head.commit else {
        return Ok(found);
    };
    let deadline = Instant::now() + PATIENCE;
    let mut pending = HashMap::from([(head, traces)]);
    for (id, origin) in recent_commits(stop, head)? {
        let Some(traces) = pending.remove(&id) else {
            continue;
        };
        let commit = repo.store.commit(id)?;
        let own = pass_to_parents(repo, &commit, traces, &mut pending, deadline)?;
        // A diff that ran out of time takes more lines for new than are.
        if Instant::now() > deadline {
            break;
        }
        for answer in own {
            if let Some(commits) = found
                .get_mut(answer)
                .filter(|commits| commits.last().is_none_or(|last| last.sha != id))
            {
                commits.push(Behind {
                    sha: id,
                    subject: commit.subject(),
                    origin,
                });
            }
        }
    }
    Ok(found)
}

/// Children before their parents.
fn recent_commits(stop: &ConflictStop, head: Id) -> Result<Vec<(Id, Origin)>> {
    let ranges = match (stop.situation.active_rebase(), stop.situation.incoming) {
        (Some(rebase), _) => vec![
            (head, rebase.onto, Origin::Replayed),
            (rebase.onto, rebase.orig_head, Origin::Base),
        ],
        (None, Some(incoming)) => match stop.repo.env.apply_dir().id(StateFile::Onto) {
            Some(onto) => vec![
                (head, onto, Origin::Replayed),
                (onto, incoming, Origin::Base),
            ],
            None => vec![(head, incoming, Origin::Base)],
        },
        (None, None) => Vec::new(),
    };
    let mut commits = Vec::new();
    for (tip, excluded, origin) in ranges
        .into_iter()
        .filter(|(tip, excluded, _)| tip != excluded)
    {
        commits.extend(
            stop.repo
                .store
                .range(tip, &[excluded])?
                .into_iter()
                .rev()
                .map(|id| (id, origin)),
        );
    }
    Ok(commits)
}

/// Hands on whatever a parent had already, and returns the answers of the subjects that this commit
/// made.
fn pass_to_parents(
    repo: &Repo,
    commit: &Commit,
    mut traces: Traces,
    pending: &mut HashMap<Id, Traces>,
    deadline: Instant,
) -> Result<Vec<usize>> {
    let mut hand_on = |parent: Id, mut handed: Traces| match pending.get_mut(&parent) {
        Some(waiting) => handed
            .iter_mut()
            .for_each(|(path, subjects)| waiting.entry(path.clone()).or_default().append(subjects)),
        None if handed.is_empty() => {}
        None => drop(pending.insert(parent, handed)),
    };
    for &parent in &commit.parents {
        let changed = changed_among(
            &repo.store,
            repo.store.tree_of(parent)?,
            commit.tree,
            &traces,
        )?;
        let changed = changed
            .iter()
            .filter_map(|path| traces.remove_entry(path))
            .collect();
        hand_on(parent, std::mem::replace(&mut traces, changed));
    }
    let mut own = Vec::new();
    for (path, mut subjects) in traces.into_iter().take_while(|_| Instant::now() < deadline) {
        let entry = repo.store.file_at(commit.tree, &path)?;
        let has_lines = subjects
            .iter()
            .any(|(_, subject)| !matches!(subject, Traced::File));
        if has_lines {
            let new = readable(&repo.store, entry)?.unwrap_or_default();
            for &parent in &commit.parents {
                let Some((old_path, old)) = earlier_version(
                    &repo.store,
                    repo.store.tree_of(parent)?,
                    commit.tree,
                    &path,
                    &new,
                )?
                else {
                    continue;
                };
                let (back, old) = (text::hunks(&new, &old), Lines::new(&old));
                let mut handed = Vec::new();
                subjects.retain(|(answer, subject)| {
                    let (is_made_here, earlier) = trace_back(subject, &back, &old);
                    if let Some(earlier) = earlier
                        && !(is_made_here && commit.is_merge())
                    {
                        handed.push((*answer, earlier));
                    }
                    is_made_here
                });
                hand_on(
                    parent,
                    [(old_path, handed)]
                        .into_iter()
                        .filter(|(_, handed)| !handed.is_empty())
                        .collect(),
                );
            }
        }
        // Where a shallow clone ends, every line looks new.
        if !commit.parents.is_empty() || !repo.env.is_shallow {
            own.extend(subjects.into_iter().map(|(answer, _)| answer));
        }
    }
    Ok(own)
}

fn changed_among(store: &Store, old: Id, new: Id, traces: &Traces) -> Result<Vec<RepoPath>> {
    const LOOKED_UP_SINGLY: usize = 8;
    if traces.len() > LOOKED_UP_SINGLY {
        return Ok(store
            .diff_trees(old, new)?
            .into_iter()
            .map(|change| change.path)
            .collect());
    }
    let mut changed = Vec::new();
    for path in traces.keys() {
        if store.file_at(old, path)? != store.file_at(new, path)? {
            changed.push(path.clone());
        }
    }
    Ok(changed)
}

/// The file in a parent's tree, under the name that it had there.
fn earlier_version(
    store: &Store,
    old: Id,
    new: Id,
    path: &RepoPath,
    content: &[u8],
) -> Result<Option<(RepoPath, Vec<u8>)>> {
    const MOST_CANDIDATES: usize = 100;
    const SIMILAR: usize = 50;
    let read = |entry: Option<Entry>| readable(store, entry).map(Option::unwrap_or_default);
    if let entry @ Some(_) = store.file_at(old, path)? {
        return Ok(Some((path.clone(), read(entry)?)));
    }
    let (own, mut deleted) = (store.file_at(new, path)?, store.diff_trees(old, new)?);
    deleted.retain(|change| change.new.is_none());
    deleted.sort_by_key(|change| {
        (
            change.old != own,
            change.path.file_name() != path.file_name(),
        )
    });
    let mut best = (SIMILAR, None);
    for change in deleted.into_iter().take(MOST_CANDIDATES) {
        let candidate = read(change.old)?;
        let share = text::share_kept(content, &candidate);
        if share > best.0 {
            best = (share, Some((change.path, candidate)));
        }
    }
    Ok(best.1)
}

/// Whether the change that `back` undoes made the subject, and what is left of the subject before
/// it.
fn trace_back(subject: &Traced, back: &[Hunk], old: &Lines) -> (bool, Option<Traced>) {
    match subject {
        Traced::File => (true, None),
        Traced::Line(line) => {
            let is_new = back
                .get(back.partition_point(|hunk| hunk.old.end <= *line))
                .is_some_and(|hunk| hunk.old.start <= *line);
            (
                is_new,
                (!is_new).then(|| Traced::Line(text::follow(back, *line))),
            )
        }
        Traced::Gap(span, removed) => {
            let first = back.partition_point(|hunk| hunk.old.end < span.start);
            let touching = || {
                back[first..]
                    .iter()
                    .take_while(|hunk| hunk.old.start <= span.end)
            };
            let gone: text::Tally = touching()
                .flat_map(|hunk| text::lines(old.slice(hunk.new.clone())))
                .collect();
            let left: Vec<Vec<u8>> = removed
                .iter()
                .filter(|line| gone.count(line) == 0)
                .cloned()
                .collect();
            let start = touching()
                .map(|hunk| hunk.new.start)
                .fold(text::follow(back, span.start), usize::min);
            let end = touching()
                .map(|hunk| hunk.new.end)
                .fold(text::follow(back, span.end), usize::max);
            (
                left.len() < removed.len(),
                (!left.is_empty()).then_some(Traced::Gap(start..end, left)),
            )
        }
    }
}

/// The subjects of one region, whose branch side takes up `place` in the file.
pub(super) fn subjects_of(region: text::Region, place: &Range<usize>) -> Vec<Traced> {
    const MOST_LINES: usize = 500;
    let (base, mut subjects) = (Lines::new(region.base), Vec::new());
    let changes = text::hunks(region.base, region.branch);
    for hunk in changes
        .iter()
        .filter(|hunk| hunk.old.len() > hunk.new.len())
        .take(MOST_LINES)
    {
        let removed = text::lines(base.slice(hunk.old.clone()));
        let only_blanks = text::is_blank(base.slice(hunk.old.clone()));
        let removed = removed
            .filter(|line| only_blanks || !text::is_blank(line))
            .take(MOST_LINES)
            .map(Vec::from);
        subjects.push(Traced::Gap(
            place.start + hunk.new.start..place.start + hunk.new.end,
            removed.collect(),
        ));
    }
    let changed = changes.iter().flat_map(|hunk| hunk.new.clone());
    let written = text::lines(region.branch)
        .enumerate()
        .filter(|(_, line)| !text::is_blank(line))
        .map(|(line, _)| line);
    subjects.extend(
        changed
            .chain(written)
            .take(MOST_LINES)
            .map(|line| Traced::Line(place.start + line)),
    );
    subjects
}
