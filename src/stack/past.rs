//! Where each branch has been, and how it came there: from the reflogs and from our backups.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::arrival::{Arrival, COPIED};
use super::trunk::name_without_remote;
use crate::git::no_such_branch;
use crate::git::{LoggedMove, Ref, Repo, is_valid_ref};
use crate::journal;
use crate::journal::backup::{self, Kept};
use crate::model::{Id, Result};

/// The reflog message of the branches that `restack` moves. One transaction has one message for
/// all.
pub const RESTACKED: &str = "rebase-safe: restack";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct When {
    seconds: i64,
    /// Its place in HEAD's reflog, which orders the moves of one second.
    place: Option<usize>,
}

impl When {
    pub fn is_known_to_be_before(self, other: Self) -> bool {
        let is_listed_first = self
            .place
            .zip(other.place)
            .is_some_and(|(own, other)| own < other);
        self.seconds < other.seconds || self.seconds == other.seconds && is_listed_first
    }
}

/// One commit that a branch has pointed at.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    pub tip: Id,
    pub arrival: Arrival,
    pub since: When,
}

impl Stay {
    pub fn is_logged(&self) -> bool {
        self.since != When::default()
    }

    fn unlogged(tip: Id) -> Self {
        Self {
            tip,
            arrival: Arrival::UNEXPLAINED,
            since: When::default(),
        }
    }
}

/// The branches of a repository, each with its stays, oldest first.
pub struct Pasts {
    /// Every local and remote-tracking branch.
    pub refs: Vec<Ref>,
    pub backups: Vec<Kept>,
    /// By full name. The last stay is at the present tip.
    living: HashMap<String, Vec<Stay>>,
    /// Local branches that are gone, as far as HEAD's reflog and the backups remember them.
    pub(super) deleted: BTreeMap<String, Vec<Stay>>,
}

impl Pasts {
    pub fn read(repo: &Repo) -> Result<Self> {
        let listed = repo
            .refs
            .refs(&["refs/heads", "refs/remotes", backup::NAMESPACE])?;
        let (backups, refs): (Vec<Ref>, Vec<Ref>) = listed
            .into_iter()
            .partition(|found| found.name.starts_with(backup::NAMESPACE));
        let backups = backup::group_by_id(&repo.env, &backups);
        let branches = || refs.iter().filter(|known| known.target.is_none());
        let names = Vec::from_iter(branches().map(|known| &*known.name).chain(["HEAD"]));
        let mut logs = repo.refs.moves_of(&names)?;
        let head_log = logs.remove("HEAD").unwrap_or_default();
        let places: HashMap<(Id, &str), usize> = head_log
            .iter()
            .map(|moved| (moved.to, &*moved.message))
            .zip(1..)
            .collect();
        let is_restack = |moved: &&LoggedMove| moved.message == RESTACKED;
        let landings = landing_places(
            repo,
            &backups,
            &logs
                .values()
                .flatten()
                .filter(is_restack)
                .map(|moved| moved.to)
                .collect(),
        );
        let stay = |name: &str, moved: &LoggedMove| Stay {
            tip: moved.to,
            arrival: if moved.message == "update by push" {
                Arrival::Push
            } else if name.starts_with("refs/remotes/") {
                Arrival::Fetch
            } else if moved.message == RESTACKED {
                Arrival::Rewrite {
                    onto: landings.get(&moved.to).copied(),
                }
            } else {
                Arrival::of(&moved.message, name_without_remote(name))
            },
            since: When {
                seconds: moved.seconds,
                place: places.get(&(moved.to, &*moved.message)).copied(),
            },
        };

        let mut deleted: BTreeMap<String, Vec<Stay>> = BTreeMap::new();
        for (name, moved) in moves_by_branch(&head_log) {
            let stay = stay(&name, moved);
            deleted.entry(name).or_default().push(stay);
        }
        let mut backed_up: HashMap<&str, Vec<Id>> = HashMap::new();
        for moved in backups.iter().flat_map(|kept| &kept.moved) {
            backed_up
                .entry(&moved.name)
                .or_default()
                .extend(moved.before.into_iter().chain(moved.after));
            if moved.name.starts_with("refs/heads/") {
                deleted.entry(moved.name.clone()).or_default();
            }
        }
        let completed = |name: &str, logged: Vec<Stay>, tip: Option<Id>| {
            // What only a backup knows is from before the reflog begins, if there is one.
            let older = backed_up.get(name).into_iter().flatten().copied();
            let older = older.filter(|&tip| logged.iter().all(|stay| stay.tip != tip));
            let mut stays = Vec::from_iter(
                older
                    .map(Stay::unlogged)
                    .chain(logged.iter().copied())
                    .chain(tip.map(Stay::unlogged)),
            );
            stays.dedup_by_key(|stay| stay.tip);
            stays
        };
        let mut living = HashMap::new();
        for Ref { name, id, .. } in branches() {
            deleted.remove(name);
            let log = logs.get(name).map_or(&[][..], Vec::as_slice);
            // `git branch --copy` copies the reflog too, which is not the copy's own past.
            let beginning = log
                .iter()
                .rposition(|moved| moved.message.starts_with(COPIED));
            let logged = log[beginning.unwrap_or(0)..]
                .iter()
                .map(|moved| stay(name, moved));
            living.insert(name.clone(), completed(name, logged.collect(), Some(*id)));
        }
        for (name, stays) in &mut deleted {
            *stays = completed(name, std::mem::take(stays), None);
            // HEAD's reflog lacks the runs that were made while the branch was not checked out
            // here.
            for kept in &backups {
                let last = stays.last().map(|stay| stay.tip);
                if let Some(after) = kept
                    .moved
                    .iter()
                    .find(|moved| moved.name == *name && moved.before == last)
                    .and_then(|moved| moved.after)
                    && kept.stands(&repo.env)
                {
                    stays.push(Stay::unlogged(after));
                }
            }
        }
        Ok(Self {
            refs,
            backups,
            living,
            deleted,
        })
    }

    /// Takes the full name of a branch that exists.
    pub fn of(&self, branch: &str) -> &[Stay] {
        self.living.get(branch).map_or(&[], Vec::as_slice)
    }

    /// The full names of the branches that the caller has named, each once.
    pub fn full_names(&self, names: &[String]) -> Result<Vec<String>> {
        let mut full = Vec::new();
        for name in names {
            let branch = self
                .local_branch(name)
                .ok_or_else(|| no_such_branch(name))?;
            if !full.contains(&branch.name) {
                full.push(branch.name.clone());
            }
        }
        Ok(full)
    }

    /// The local branch that a name means, with or without `refs/heads/`.
    pub fn local_branch(&self, name: &str) -> Option<&Ref> {
        let name = name.trim();
        let mut local = self.refs.iter().filter(|known| known.is_local_branch());
        local.find(|known| {
            known.name == name || known.name.strip_prefix("refs/heads/") == Some(name)
        })
    }
}

/// What a restack has put each branch on, by its new tip, for the runs that have
/// made any of these `tips`. Only their journals say that.
fn landing_places(repo: &Repo, backups: &[Kept], tips: &HashSet<Id>) -> HashMap<Id, Id> {
    let has_any = |kept: &&Kept| {
        kept.moved
            .iter()
            .any(|moved| moved.after.is_some_and(|tip| tips.contains(&tip)))
    };
    let mut places = HashMap::new();
    for run in backups
        .iter()
        .filter(has_any)
        .filter_map(|kept| journal::load(&repo.env, &kept.id).ok()?)
    {
        let new_tips = Vec::from_iter(
            run.rewrite()
                .all()
                .map_while(|series| run.new_tip_of(series)),
        );
        for (series, &tip) in run.rewrite().all().zip(&new_tips) {
            if let Some(onto) = run.rewrite().landing_place(series, &new_tips) {
                // A branch with no commits of its own has the tip of its parent, which came first.
                places.entry(tip).or_insert(onto);
            }
        }
    }
    places
}

/// The entries of HEAD's reflog that a branch has too, each with the branch's full name. Git
/// deletes a branch's own reflog with it.
fn moves_by_branch(head_log: &[LoggedMove]) -> Vec<(String, &LoggedMove)> {
    let (mut found, mut branch, mut is_rebasing) = (Vec::new(), None, false);
    for moved in head_log {
        let (action, detail) = moved.message.split_once(": ").unwrap_or_default();
        if action == "checkout" {
            let target = detail.rsplit_once(" to ").map_or("", |(_, target)| target);
            let is_sha = target.len() >= 7 && target.bytes().all(|byte| byte.is_ascii_hexdigit());
            let name = format!("refs/heads/{target}");
            branch = (target != "HEAD" && !is_sha && is_valid_ref(&name)).then_some(name);
            is_rebasing = false;
        } else if action.ends_with("(start)") {
            is_rebasing = true;
        } else if action.ends_with("(finish)") || action.ends_with("(abort)") {
            branch = detail
                .strip_prefix("returning to ")
                .map(String::from)
                .or(branch);
            is_rebasing = false;
        }
        if let Some(branch) = &branch
            && !is_rebasing
        {
            found.push((branch.clone(), moved));
        }
    }
    found
}
