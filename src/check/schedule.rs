//! Running the trials of one call side by side.
//!
//! This thread alone reads the repository and keeps the table. Each trial has a thread of its own,
//! which borrows a slot and sends it back with the result.

use std::collections::{BTreeSet, VecDeque};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Scope};
use std::time::Duration;

use super::folder::Folder;
use super::originals::Originals;
use super::range::CheckRange;
use super::recipe::Recipe;
use super::request::CheckRequest;
use super::results::{Results, TrialResult};
use super::slot::Slot;
use super::table::{CommitTree, Row, Table, Trial};
use crate::drive::Rewritten;
use crate::git::{Ran, Repo};
use crate::model::{
    Audience, Cancel, CheckActivity, CheckResult, CheckedCommit, Code, Failure, Id, Result, Warning,
};

/// How soon the caller's wish to stop is passed on.
const POLL: Duration = Duration::from_millis(20);

enum Message<'a> {
    Began(Id, CheckActivity),
    Ended(Id, Slot<'a>, Result<Ran>),
}

struct Schedule<'a> {
    repo: &'a Repo,
    audience: &'a Audience,
    request: &'a CheckRequest,
    range: &'a CheckRange,
    rewritten: Option<&'a Rewritten>,
    results: Results<'a>,
    /// They take a verdict to find, so that waits until a commit is red.
    originals: Option<Originals>,
    table: Table,
    queue: VecDeque<CommitTree>,
}

/// Checks the commits of `range`, and compares the red ones with what they were before `rewritten`.
/// If the caller cancels, the rows that are not complete still have an activity.
pub fn run(
    repo: &Repo,
    audience: &Audience,
    request: &CheckRequest,
    folder: &Folder,
    range: &CheckRange,
    rewritten: Option<&Rewritten>,
) -> Result<(Vec<CheckedCommit>, Option<Warning>)> {
    let recipe = Recipe::new(repo, request.setup.as_deref(), range.tip)?;
    let mut schedule = Schedule {
        repo,
        audience,
        request,
        range,
        rewritten,
        results: Results {
            store: &repo.store,
            folder,
            recipe: &recipe,
            command: &request.command,
        },
        originals: None,
        table: Table::default(),
        queue: VecDeque::new(),
    };
    for &commit in &range.commits {
        let tree = schedule.want(commit)?.tree;
        let commit = repo.store.commit(commit)?.to_ref();
        schedule.table.rows.push(Row {
            commit,
            tree,
            originals: rewritten.is_none().then(Vec::new),
        });
    }
    schedule.want_originals()?;
    if !schedule.queue.is_empty() {
        folder.expire()?;
        let stop = Cancel::default();
        thread::scope(|scope| {
            let ended = schedule.work_off(scope, &stop);
            // After a failure, the trials that are under way are of no use.
            stop.request();
            // Ctrl-C also reaches the git processes that only read, which then fail.
            if audience.cancel.is_requested() {
                Ok(())
            } else {
                ended
            }
        })?;
    }
    Ok((schedule.table.whole(), schedule.lockfile_warning()?))
}

impl<'a> Schedule<'a> {
    /// Queues the trial of this commit's tree, unless its result is known or on its way.
    fn want(&mut self, commit: Id) -> Result<CommitTree> {
        let tried = CommitTree {
            commit,
            tree: self.repo.store.tree_of(commit)?,
        };
        if !self.table.trials.contains_key(&tried.tree) {
            let known = if self.request.uses_cache {
                self.results.load(tried.tree)?
            } else {
                None
            };
            let trial = known.map_or_else(
                || {
                    self.queue.push_back(tried);
                    Trial::Pending(CheckActivity::Waiting)
                },
                |found| Trial::Done {
                    found,
                    cached: true,
                },
            );
            self.table.trials.insert(tried.tree, trial);
        }
        Ok(tried)
    }

    /// Queues the originals of the commits that have turned out red. They come last, so that the
    /// builds go to the old base only once.
    fn want_originals(&mut self) -> Result<()> {
        let Some(rewritten) = self.rewritten else {
            return Ok(());
        };
        for place in 0..self.table.rows.len() {
            let row = &self.table.rows[place];
            let is_red = self
                .table
                .result_of(row.tree)
                .is_some_and(CheckResult::is_red);
            if !is_red || row.originals.is_some() {
                continue;
            }
            let originals = match &self.originals {
                Some(originals) => originals,
                None => self
                    .originals
                    .insert(Originals::find(self.repo, self.range, rewritten)?),
            };
            let commits = originals.of(row.commit.sha).to_vec();
            let wanted = commits
                .into_iter()
                .map(|commit| self.want(commit))
                .collect::<Result<_>>()?;
            self.table.rows[place].originals = Some(wanted);
        }
        Ok(())
    }

    fn work_off<'scope>(
        &mut self,
        scope: &'scope Scope<'scope, '_>,
        stop: &'scope Cancel,
    ) -> Result<()>
    where
        'a: 'scope,
    {
        let (sender, messages) = mpsc::channel();
        let (mut idle, mut running) = (Vec::new(), 0);
        while !self.audience.cancel.is_requested() {
            while running < self.request.jobs
                && let Some(tried) = self.queue.pop_front()
            {
                let take = || Slot::take(self.results.folder, self.results.recipe);
                let slot = idle.pop().map_or_else(take, Ok)?;
                self.begin(scope, slot, tried, stop, sender.clone())?;
                running += 1;
            }
            self.audience.watcher.table(&self.table.outline());
            if running == 0 {
                break;
            }
            let mut waits = std::iter::repeat_with(|| messages.recv_timeout(POLL).ok())
                .take_while(|_| !self.audience.cancel.is_requested());
            match waits.find_map(|message| message) {
                Some(Message::Began(tree, activity)) => {
                    self.table.trials.insert(tree, Trial::Pending(activity));
                }
                Some(Message::Ended(tree, slot, ran)) => {
                    idle.push(slot);
                    running -= 1;
                    self.record(tree, &ran?)?;
                }
                None => {}
            }
        }
        Ok(())
    }

    fn begin<'scope>(
        &mut self,
        scope: &'scope Scope<'scope, '_>,
        slot: Slot<'a>,
        CommitTree { commit, tree }: CommitTree,
        stop: &'scope Cancel,
        sender: Sender<Message<'a>>,
    ) -> Result<()>
    where
        'a: 'scope,
    {
        self.table
            .trials
            .insert(tree, Trial::Pending(CheckActivity::Running));
        let request = self.request;
        let trial = move || {
            // Nobody is listening once the call has failed or is interrupted.
            let announce = |activity| drop(sender.send(Message::Began(tree, activity)));
            let ran = slot.try_commit(commit, request, stop, announce);
            drop(sender.send(Message::Ended(tree, slot, ran)));
        };
        let spawned = thread::Builder::new().spawn_scoped(scope, trial);
        spawned.map(drop).map_err(|error| {
            Failure::new(
                Code::IoFailed,
                format!("Could not start a thread: {error}. Give fewer --jobs."),
            )
        })
    }

    fn record(&mut self, tree: Id, ran: &Ran) -> Result<()> {
        if let Some(found) = TrialResult::of(ran) {
            self.results.save(tree, &found, ran.ending)?;
            self.table.trials.insert(
                tree,
                Trial::Done {
                    found,
                    cached: false,
                },
            );
        }
        self.want_originals()
    }

    /// The set-up ran on the tip alone, so a commit with other lockfiles was tried on dependencies
    /// that are not its own. That matters where it may have decided that something is red.
    fn lockfile_warning(&self) -> Result<Option<Warning>> {
        let rows = self.table.rows.iter();
        let originals = rows
            .clone()
            .flat_map(|row| row.originals.iter().flatten().copied());
        let own = rows.map(|row| CommitTree {
            commit: row.commit.sha,
            tree: row.tree,
        });
        let mut paths = BTreeSet::new();
        for tried in own.chain(originals) {
            if self.table.result_of(tried.tree) == Some(CheckResult::Failed) {
                paths.extend(
                    self.results
                        .recipe
                        .other_lockfiles(&self.repo.store, tried.commit)?,
                );
            }
        }
        Ok((!paths.is_empty()).then(|| Warning::OtherLockfiles(Vec::from_iter(paths))))
    }
}
