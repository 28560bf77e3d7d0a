//! Making the very commits that git's sequencer would make, and knowing when only git can.

use super::halt::Halt;
use crate::git::{Environment, Hook, Repo};
use crate::journal::{Run, RunOptions};
use crate::model::{Audience, Commit, Id, Ident, RepoPath, Result};
use crate::rewrite::Progress;
use crate::sequencer::{RebaseOptions, Signing};
use crate::todo::needs_message_editor;
use crate::todo::{Action, Step, fold_messages};

/// Hooks that git runs for every commit that it replays, and that expect a checkout of it.
const COMMIT_HOOKS: [&str; 2] = ["prepare-commit-msg", "post-commit"];
/// Hooks that git also runs for a reworded commit.
const REWORD_HOOKS: [&str; 2] = ["pre-commit", "commit-msg"];

/// A commit that is to be made, apart from its tree.
pub struct Recipe<'a> {
    pub step: &'a Step,
    /// The steps that are done.
    pub earlier: &'a [Step],
    /// None for a merge that replays no commit.
    pub original: Option<&'a Commit>,
    /// The commit that a fixup goes into.
    pub target: Option<&'a Commit>,
    pub parents: Vec<Id>,
}

pub struct Committer<'a> {
    repo: &'a Repo,
    run: &'a Run,
    audience: &'a Audience,
    /// A direct rewrite has no sequencer to turn to, and runs no hook that needs a checkout.
    is_direct: bool,
    why_git_must_commit: Option<String>,
    /// Each hook that is idle now, with the script that would wake it.
    idle_hooks: Vec<(&'static str, RepoPath)>,
    identity: Option<Ident>,
    signing: Signing,
}

/// Why git's sequencer has to make every commit of this run, if it has to.
pub fn why_git_must_commit(env: &Environment, options: &RunOptions) -> Option<String> {
    let config = &env.config;
    let is_utf8 = |name: &&str| matches!(&*name.to_ascii_lowercase(), "utf-8" | "utf8");

    // The `post-commit` of Git LFS only sets the modes of lockable files, which its `post-checkout`
    // does too.
    let hook = COMMIT_HOOKS
        .into_iter()
        .find(|hook| env.hook(hook) == Hook::Active);
    if options.sequencer_only {
        Some("that was asked for".into())
    } else if let Some(hook) = hook {
        Some(format!("the {hook} hook runs for each commit"))
    } else if let Some(encoding) = config
        .get("i18n.commitencoding")
        .filter(|name| !is_utf8(name))
    {
        Some(format!("messages are stored in {encoding}"))
    } else if config.is_shared_repository() {
        Some("core.sharedRepository sets the permissions of new objects".into())
    } else if config.other_strategy().is_some() {
        Some("pull.twohead names another merge strategy".into())
    } else if options.own_strategy
        || options.git.need_the_sequencer()
        || RebaseOptions::read(env).need_the_sequencer()
    {
        Some("the rebase was begun with options that change its commits".into())
    } else {
        None
    }
}

impl<'a> Committer<'a> {
    pub fn new(repo: &'a Repo, run: &'a Run, audience: &'a Audience) -> Self {
        let is_direct = run.kind.never_stops();
        let idle = |name: &'static str| match repo.env.hook(name) {
            Hook::IdleStub { script } if !is_direct => Some((name, script)),
            _ => None,
        };
        Self {
            repo,
            run,
            audience,
            is_direct,
            why_git_must_commit: if is_direct {
                None
            } else {
                why_git_must_commit(&repo.env, &run.options)
            },
            idle_hooks: COMMIT_HOOKS
                .into_iter()
                .chain(REWORD_HOOKS)
                .filter_map(idle)
                .collect(),
            identity: None,
            signing: match &run.options.git.signing {
                // An older journal has no record of it.
                Signing::AsConfigured => RebaseOptions::read(&repo.env).signing,
                given => given.clone(),
            },
        }
    }

    /// Reports progress, and says whether the replay has to halt whatever the step would meet.
    pub(super) fn halt_before(&self, step: &Step, progress: &Progress) -> Result<Option<Halt>> {
        if self.audience.cancel.is_requested() {
            return Ok(Some(Halt::Pause));
        }
        self.audience.watcher.progress(
            progress.at,
            progress.steps.len(),
            &self.repo.store.todo_line(step)?,
        );
        if step.commits() && self.run.options.checks_step(&progress.steps, progress.at) {
            return Ok(Some(Halt::NeedsGit(
                "the check needs a checkout of each commit".into(),
            )));
        }
        let names = match step {
            Step::Reset(name) => std::slice::from_ref(name),
            Step::Merge(merge) => &merge.parents[..],
            _ => &[],
        };
        if names
            .iter()
            .any(|name| !progress.labels.contains_key(name) && is_relative_to_head(name))
        {
            return Ok(Some(Halt::NeedsGit("a step names a commit by HEAD".into())));
        }
        Ok(match step {
            Step::Label(_) | Step::Reset(_) | Step::Merge(_) => {
                self.why_git_must_commit.clone().map(Halt::NeedsGit)
            }
            _ => None,
        })
    }

    pub(super) fn may_keep(&self, original: &Commit) -> bool {
        let options = &self.run.options;
        let keeps_message = self
            .new_message(original.id)
            .is_none_or(|message| *message == original.message);
        keeps_message
            && self.new_author(original.id).is_none()
            && !options.rewrites_messages
            && !options.rewrites_dates
            && !options.git.remake_every_commit()
    }

    /// Whether the run has to stop once the last of the steps that are done has made its commit.
    pub(super) fn owes_stop(&self, progress: &Progress, has_known_tree: bool) -> bool {
        let Some(step) = progress.done().last() else {
            return false;
        };
        let has_message = step
            .commit()
            .is_some_and(|commit| self.new_message(commit).is_some());
        let opens_editor = self.run.options.edits_messages_for(self.audience)
            && needs_message_editor(progress.done(), progress.todo());
        step.action() == Some(Action::Edit) && !has_known_tree
            || (step.wants_stop() || opens_editor) && !has_message
    }

    /// Why git has to make this one commit, if it has to.
    pub(super) fn why_git_must_make(&self, recipe: &Recipe) -> Option<Halt> {
        if self.is_direct {
            return None;
        }
        if let Some(why) = &self.why_git_must_commit {
            return Some(Halt::NeedsGit(why.clone()));
        }
        let Some(original) = recipe.original else {
            return Some(Halt::NeedsGit(
                "git words the message of a new merge".into(),
            ));
        };
        let is_merge = matches!(recipe.step, Step::Merge(_));
        if is_merge && recipe.parents.len() > 2 {
            return Some(Halt::NeedsGit("an octopus merge needs a checkout".into()));
        }
        if self.new_message(original.id).is_some()
            && let Some(hook) = REWORD_HOOKS
                .into_iter()
                .find(|hook| self.repo.env.has_hook(hook))
        {
            return Some(Halt::NeedsGit(format!(
                "the {hook} hook runs for a reworded commit"
            )));
        }
        // An amend keeps the headers that a pick strips, and git ends the message of a merge with a
        // line end.
        let has_other_headers = |commit: &Commit| {
            commit
                .extra_headers
                .iter()
                .any(|header| !header.starts_with("gpgsig"))
        };
        let converts = is_unusual(original)
            || is_merge && !original.message.ends_with('\n')
            || recipe
                .target
                .is_some_and(|target| is_unusual(target) || has_other_headers(target));
        converts.then(|| {
            Halt::NeedsGit(format!(
                "git converts the message or headers of {}",
                original.id.short()
            ))
        })
    }

    /// `why_git_must_make` must have let the recipe pass.
    pub(super) fn write(&mut self, recipe: &Recipe, tree: Id) -> Result<Result<Id, Halt>> {
        let store = &self.repo.store;
        let Some(original) = recipe.original else {
            return Ok(Err(Halt::ConflictOrEmpty));
        };
        let asked = self.new_message(original.id);
        for (hook, script) in &self.idle_hooks {
            let applies = asked.is_some() || COMMIT_HOOKS.contains(hook);
            if applies && store.file_at(tree, script)?.is_some() {
                return Ok(Err(Halt::NeedsGit(format!(
                    "a commit brings the {hook} hook"
                ))));
            }
        }
        let message = match recipe.target.zip(recipe.step.action()) {
            Some((target, action)) => fold_messages(
                &target.message,
                [(action.behind(recipe.earlier), &*original.message)],
            ),
            None => asked.unwrap_or(&original.message).clone(),
        };
        let model = recipe.target.unwrap_or(original);
        let author = self
            .new_author(model.id)
            .unwrap_or_else(|| model.author.clone());
        let committer = match self.identity.take() {
            Some(known) => known,
            None => self.repo.committer()?,
        };
        let mut made = store.write_commit(
            tree,
            &recipe.parents,
            &author,
            self.identity.insert(committer),
            &message,
        )?;
        if let Some(change_id) = &model.change_id {
            made = store.with_change_id(made, change_id)?;
        }
        let Some(key) = self.signing.key(&self.repo.env) else {
            return Ok(Ok(made));
        };
        match store.sign(made, Some(key)) {
            Ok(signed) => Ok(Ok(signed)),
            Err(failure) if self.is_direct => Err(failure),
            // Git then tries too, and stops where the user can put that right.
            Err(_) => Ok(Err(Halt::NeedsGit("signing in memory failed".into()))),
        }
    }

    fn new_author(&self, commit: Id) -> Option<Ident> {
        self.run
            .series()
            .direct
            .as_ref()?
            .authors
            .get(&commit)
            .map(|author| Ident::parse(author))
    }

    fn new_message(&self, commit: Id) -> Option<&'a String> {
        self.run
            .rewrite()
            .all()
            .find_map(|series| series.messages.get(&commit))
    }
}

/// Whether git would change its author or its message in replaying it.
fn is_unusual(commit: &Commit) -> bool {
    let begins_blank = commit
        .message
        .lines()
        .next()
        .is_none_or(|line| line.trim().is_empty());
    !commit.verbatim || begins_blank || commit.author.name.is_empty()
}

/// Such a revision means what it should only once the steps before it are checked out.
fn is_relative_to_head(revision: &str) -> bool {
    revision.starts_with("HEAD") || revision.starts_with('@')
}
