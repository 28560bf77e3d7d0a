//! Making the very commits that git's sequencer would make, as long as the steps are clean.

use std::collections::BTreeMap;

use crate::git::Repo;
use crate::journal::Run;
use crate::model::{Commit, Id, Ident, Result};
use crate::rewrite::Progress;
use crate::sequencer::RebaseOptions;
use crate::todo::{Action, Step, fold_messages};

/// Hooks that git runs for every commit that it replays, and that expect a checkout of it.
const COMMIT_HOOKS: [&str; 2] = ["prepare-commit-msg", "post-commit"];

/// Hooks that git also runs for a reworded commit.
const REWORD_HOOKS: [&str; 2] = ["pre-commit", "commit-msg"];

/// Why git's sequencer has to make this run's commits, if it has to.
pub fn obstacle(repo: &Repo, run: &Run) -> Option<String> {
    let encoding = repo
        .env
        .config
        .get("i18n.commitencoding")
        .filter(|name| !matches!(&*name.to_ascii_lowercase(), "utf-8" | "utf8"));
    let is_shared = repo
        .env
        .config
        .get("core.sharedrepository")
        .is_some_and(|how| !matches!(how, "false" | "umask" | "0"));
    let hook = COMMIT_HOOKS
        .into_iter()
        .find(|hook| repo.env.has_hook(hook));
    Some(match (hook, encoding) {
        _ if run.options.sequencer_only => "that was asked for".into(),
        _ if repo.env.config.is_on("commit.gpgsign") => "commits are signed".into(),
        (Some(hook), _) => format!("the {hook} hook runs for each commit"),
        (_, Some(encoding)) => format!("messages are stored in {encoding}"),
        _ if is_shared => "core.sharedRepository sets the permissions of new objects".into(),
        _ if repo.env.config.other_strategy().is_some() => {
            "pull.twohead names another merge strategy".into()
        }
        _ if run.options.own_strategy || RebaseOptions::read(&repo.env).change_commits() => {
            "the rebase was begun with options that change its commits".into()
        }
        _ => return None,
    })
}

pub enum Replayed {
    Done,
    /// The commit is made, and the user is owed a stop at it.
    Turn,
    /// Git must make this step, for the reason given; none where it will simply stop.
    NeedsGit(Option<String>),
}

/// Commits whose stop is answered beforehand, each with the tree that it is to have.
pub type Answers = BTreeMap<Id, Id>;

pub struct Replayer<'a> {
    repo: &'a Repo,
    run: &'a Run,
    answers: &'a Answers,
    obstacle: Option<String>,
    committer: Option<Ident>,
}

impl<'a> Replayer<'a> {
    pub fn new(repo: &'a Repo, run: &'a Run, answers: &'a Answers) -> Self {
        Self {
            repo,
            run,
            answers,
            obstacle: obstacle(repo, run),
            committer: None,
        }
    }

    /// Makes one step, unless it needs git. The caller counts it as done.
    pub fn apply(&mut self, step: &Step, progress: &mut Progress) -> Result<Replayed> {
        match step {
            Step::Commit(Action::Drop, _) | Step::Noop => Ok(Replayed::Done),
            Step::Commit(action, id) => {
                self.commit(*action, &*self.repo.store.commit(*id)?, progress)
            }
            Step::UpdateRef(name) => {
                progress
                    .carried
                    .iter_mut()
                    .filter(|carried| carried.name == *name)
                    .for_each(|carried| carried.after = progress.head);
                Ok(Replayed::Done)
            }
            Step::Merge(_) | Step::Label(_) | Step::Reset(_) => {
                Ok(Replayed::NeedsGit(Some("merges need a checkout".into())))
            }
            Step::Exec(_) | Step::Break => Ok(Replayed::NeedsGit(None)),
        }
    }

    fn commit(
        &mut self,
        action: Action,
        original: &Commit,
        progress: &mut Progress,
    ) -> Result<Replayed> {
        let repo = self.repo;
        let asked = self.run.series().messages.get(&original.id);
        let answer = self.answers.get(&original.id).copied();
        let stays = !action.folds()
            && answer.is_none()
            && original.parent() == progress.head
            && asked.is_none_or(|asked| *asked == original.message);
        let new =
            if stays && !self.run.options.rewrites_messages && !self.run.options.rewrites_dates {
                original.id
            } else {
                let target = progress
                    .head
                    .filter(|_| action.folds())
                    .map(|head| repo.store.commit(head))
                    .transpose()?;
                if let Some(why) = self.obstacle_to(original, target.as_deref(), asked.is_some()) {
                    return Ok(Replayed::NeedsGit(Some(why)));
                }
                let sides = repo
                    .store
                    .replay_sides(original.id, repo.store.tree_of(progress.head)?)?;
                let merged = repo.store.merge(sides)?;
                let parents = target
                    .as_ref()
                    .map_or(Vec::from_iter(progress.head), |target| {
                        target.parents.clone()
                    });
                let changes_something = sides.base != sides.replaying;
                let empties = changes_something
                    && merged.tree == repo.store.tree_of(parents.first().copied())?;
                let Some(tree) = answer.or((merged.clean && !empties).then_some(merged.tree))
                else {
                    return Ok(Replayed::NeedsGit(None));
                };
                let (author, message) = match &target {
                    Some(target) => (
                        &target.author,
                        fold_messages(
                            &target.message,
                            [(action.behind(progress.done()), &*original.message)],
                        ),
                    ),
                    None => (&original.author, asked.unwrap_or(&original.message).clone()),
                };
                let committer = self
                    .committer
                    .take()
                    .map_or_else(|| repo.env.committer(), Ok)?;
                let new = repo.store.write_commit(
                    tree,
                    &parents,
                    author,
                    self.committer.insert(committer),
                    &message,
                )?;
                target.inspect(|target| progress.follow(target.id, new));
                new
            };
        progress.head = Some(new);
        if action == Action::Edit && answer.is_none() || action.wants_stop() && asked.is_none() {
            return Ok(Replayed::Turn);
        }
        progress.rewritten.push((original.id, new));
        Ok(Replayed::Done)
    }

    fn obstacle_to(
        &self,
        original: &Commit,
        target: Option<&Commit>,
        reworded: bool,
    ) -> Option<String> {
        let begins_blank = |message: &str| {
            message
                .lines()
                .next()
                .is_none_or(|line| line.trim().is_empty())
        };
        let is_unusual = |commit: &Commit| {
            !commit.verbatim || begins_blank(&commit.message) || commit.author.name.is_empty()
        };
        // An amend keeps the headers that a pick strips.
        let keeps_headers =
            target.is_some_and(|target| is_unusual(target) || !target.extra_headers.is_empty());
        match REWORD_HOOKS
            .into_iter()
            .find(|hook| reworded && self.repo.env.has_hook(hook))
        {
            _ if self.obstacle.is_some() => self.obstacle.clone(),
            Some(hook) => Some(format!("the {hook} hook runs for a reworded commit")),
            None if is_unusual(original) || keeps_headers => Some(format!(
                "git converts the message or headers of {}",
                original.id.short()
            )),
            None => None,
        }
    }
}
