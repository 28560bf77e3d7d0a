//! The one loop that replays steps.

use super::committer::{Committer, Recipe};
use super::halt::Halt;
use super::resolver::{Answer, Resolver, StepResult};
use crate::conflict::ConflictSet;
use crate::git::{Merged, Repo, Sides, Store};
use crate::model::{Commit, Id, Ident, RepoPath, Result};
use crate::rewrite::Progress;
use crate::sequencer::RebaseOptions;
use crate::todo::{Action, Merge, NEW_ROOT, Step};

pub struct Replay<'a> {
    repo: &'a Repo,
    resolvers: Vec<&'a mut dyn Resolver>,
    /// None in a dry run, whose commits are stand-ins with only a tree and parents.
    committer: Option<Committer<'a>>,
    /// The steps that have made a commit so far.
    pub replayed: Vec<ReplayedStep>,
    /// The paths of the conflict that it has halted at, if it has.
    pub unanswered: Vec<RepoPath>,
}

pub struct ReplayedStep {
    /// The step's place in the list.
    pub index: usize,
    /// The original commit.
    pub commit: Id,
    pub made: Id,
    pub result: StepResult,
    pub tree_before: Id,
    pub tree_after: Id,
}

impl ReplayedStep {
    /// The paths at which a run with these options stops for an answer.
    pub fn conflicts(&self, store: &Store, options: &RebaseOptions) -> Result<Vec<RepoPath>> {
        let StepResult::Conflict(paths) = &self.result else {
            return Ok(Vec::new());
        };
        let trees = [self.tree_before, store.tree_of(self.commit)?];
        let mut left = Vec::new();
        for path in paths {
            if !(options.favour_a_side() && store.is_file_in_both(trees, path)?) {
                left.push(path.clone());
            }
        }
        Ok(left)
    }
}

/// The commit that a step made, or why it made none.
enum StepAttempt {
    Made(Id, StepResult),
    Halted(Halt),
}

impl<'a> Replay<'a> {
    pub fn new(
        repo: &'a Repo,
        resolvers: Vec<&'a mut dyn Resolver>,
        committer: Option<Committer<'a>>,
    ) -> Self {
        Self {
            repo,
            resolvers,
            committer,
            replayed: Vec::new(),
            unanswered: Vec::new(),
        }
    }

    /// Makes steps until the end, or until one that it cannot make.
    pub fn run(&mut self, progress: &mut Progress) -> Result<Halt> {
        while let Some(step) = progress.todo().first().cloned() {
            if let Some(committer) = &self.committer
                && let Some(halt) = committer.halt_before(&step, progress)?
            {
                return Ok(halt);
            }
            match &step {
                Step::Commit(Action::Drop, _) | Step::Noop => {}
                Step::Exec(_) | Step::Break => return Ok(Halt::Pause),
                Step::Label(name) => {
                    progress.labels.insert(name.clone(), progress.head);
                }
                Step::UpdateRef(name) => {
                    if let Some(carried) = progress
                        .carried
                        .iter_mut()
                        .find(|carried| carried.name == *name)
                    {
                        carried.after = progress.head;
                    }
                }
                Step::Reset(name) => {
                    let target = self.commit_named(name, progress)?;
                    if target.is_none() && progress.head.is_some() && self.committer.is_some() {
                        return Ok(Halt::NeedsGit("a second root needs a checkout".into()));
                    }
                    progress.head = target;
                }
                Step::Commit(..) | Step::Merge(_) => match self.commit_step(&step, progress)? {
                    Some(halt) => return Ok(halt),
                    None => continue,
                },
            }
            progress.at += 1;
        }
        Ok(Halt::End)
    }

    /// Makes a step that commits, and counts it as done.
    fn commit_step(&mut self, step: &Step, progress: &mut Progress) -> Result<Option<Halt>> {
        let (store, before) = (&self.repo.store, progress.head);
        let attempt = match step {
            Step::Merge(merge) => self.merge(merge, progress)?,
            _ => self.pick(step, progress)?,
        };
        let (made, result) = match attempt {
            StepAttempt::Made(made, result) => (made, result),
            StepAttempt::Halted(halt) => return Ok(Some(halt)),
        };
        let has_known_tree = result == StepResult::Known;
        // A merge that has no original goes by the commit that it brings in.
        let commit = step
            .commit()
            .or(store.commit(made)?.parents.last().copied())
            .unwrap_or(made);
        self.replayed.push(ReplayedStep {
            index: progress.at,
            commit,
            made,
            result,
            tree_before: store.tree_of(before)?,
            tree_after: store.tree_of(made)?,
        });
        if step.folds()
            && let Some(target) = before
        {
            progress.follow(target, made);
        }
        progress.head = Some(made);
        progress.at += 1;
        // Git too counts a commit as rewritten only once its stop is over.
        if self
            .committer
            .as_ref()
            .is_some_and(|committer| committer.owes_stop(progress, has_known_tree))
        {
            return Ok(Some(Halt::EditStop { before }));
        }
        progress.rewritten.push((commit, made));
        Ok(None)
    }

    fn pick(&mut self, step: &Step, progress: &Progress) -> Result<StepAttempt> {
        let (repo, head) = (self.repo, progress.head);
        let Some(original) = step.commit().map(|id| repo.store.commit(id)).transpose()? else {
            return Ok(StepAttempt::Halted(Halt::Pause));
        };
        let known = self.ask(|resolver| resolver.known_tree(repo, original.id, head.as_slice()))?;
        let differs = known
            .as_ref()
            .is_some_and(|(tree, result)| *result == StepResult::Known || *tree != original.tree);
        if !differs && !step.folds() && original.parent() == head && self.may_keep(&original) {
            return Ok(StepAttempt::Made(original.id, StepResult::Clean));
        }
        let target = match head {
            Some(head) if step.folds() => Some(repo.store.commit(head)?),
            _ => None,
        };
        let parents = target
            .as_ref()
            .map_or(Vec::from_iter(head), |target| target.parents.clone());
        let recipe = Recipe {
            step,
            earlier: progress.done(),
            original: Some(&original),
            target: target.as_deref(),
            parents,
        };
        if let Some(halt) = self.why_git_must_make(&recipe) {
            return Ok(StepAttempt::Halted(halt));
        }
        if let Some((tree, result)) = known {
            return self.write(&recipe, tree, result);
        }

        let sides = repo
            .store
            .replay_sides(original.id, repo.store.tree_of(head)?)?;
        let merged = repo.store.merge(sides)?;
        let Some((tree, mut result)) = self.resolved_tree(&merged, || Ok(sides), progress.at)?
        else {
            return Ok(StepAttempt::Halted(Halt::ConflictOrEmpty));
        };
        if sides.base != sides.replaying
            && tree == repo.store.tree_of(recipe.parents.first().copied())?
        {
            if self.committer.is_some() {
                return Ok(StepAttempt::Halted(Halt::ConflictOrEmpty));
            }
            if merged.clean && !step.folds() {
                result = StepResult::Empty;
            }
        }
        self.write(&recipe, tree, result)
    }

    fn merge(&mut self, merge: &Merge, progress: &Progress) -> Result<StepAttempt> {
        let store = &self.repo.store;
        let mut parents = vec![progress.head];
        for name in &merge.parents {
            parents.push(self.commit_named(name, progress)?);
        }
        let parents: Vec<Id> = parents
            .into_iter()
            .collect::<Option<_>>()
            .unwrap_or_default();
        let &[head, other, ..] = &parents[..] else {
            return Ok(StepAttempt::Halted(Halt::NeedsGit(
                "a merge with a new root needs a checkout".into(),
            )));
        };
        let original = merge.original.map(|id| store.commit(id)).transpose()?;
        if let Some(original) = &original
            && original.parents == parents
            && self.may_keep(original)
        {
            return Ok(StepAttempt::Made(original.id, StepResult::Clean));
        }
        let step = Step::Merge(merge.clone());
        let recipe = Recipe {
            step: &step,
            earlier: progress.done(),
            original: original.as_deref(),
            target: None,
            parents,
        };
        if let Some(halt) = self.why_git_must_make(&recipe) {
            return Ok(StepAttempt::Halted(halt));
        }

        let repo = self.repo;
        if let Some(original) = merge.original
            && let Some((tree, result)) =
                self.ask(|resolver| resolver.known_tree(repo, original, &recipe.parents))?
        {
            return self.write(&recipe, tree, result);
        }
        let merged = store.merge_commits(head, other)?;
        // Git makes no commit at all for the merge of an ancestor.
        if self.committer.is_some()
            && merged.tree == store.tree_of(head)?
            && store.is_ancestor_in_scratch(other, head)?
        {
            return Ok(StepAttempt::Halted(Halt::NeedsGit(
                "a merge brings in nothing new".into(),
            )));
        }
        match self.resolved_tree(&merged, || store.sides_of_merge(head, other), progress.at)? {
            Some((tree, result)) => self.write(&recipe, tree, result),
            None => Ok(StepAttempt::Halted(Halt::ConflictOrEmpty)),
        }
    }

    /// The tree of a merge, if it is clean or a resolver answers it.
    fn resolved_tree(
        &mut self,
        merged: &Merged,
        sides: impl FnOnce() -> Result<Sides>,
        at: usize,
    ) -> Result<Option<Answer>> {
        if merged.clean {
            return Ok(Some((merged.tree, StepResult::Clean)));
        }
        let (repo, conflicts) = (
            self.repo,
            ConflictSet {
                sides: sides()?,
                merged,
            },
        );
        let answer = self.ask(|resolver| resolver.resolve(repo, &conflicts, at))?;
        if answer.is_none() {
            self.unanswered = conflicts.paths();
        }
        Ok(answer)
    }

    fn ask(
        &mut self,
        mut question: impl FnMut(&mut dyn Resolver) -> Result<Option<Answer>>,
    ) -> Result<Option<Answer>> {
        self.resolvers
            .iter_mut()
            .find_map(|resolver| question(&mut **resolver).transpose())
            .transpose()
    }

    /// A dry run needs git for no commit.
    fn why_git_must_make(&self, recipe: &Recipe) -> Option<Halt> {
        self.committer.as_ref()?.why_git_must_make(recipe)
    }

    /// Whether a commit that already has the right parents can stay as it is.
    fn may_keep(&self, original: &Commit) -> bool {
        self.committer
            .as_ref()
            .is_none_or(|committer| committer.may_keep(original))
    }

    fn write(&mut self, recipe: &Recipe, tree: Id, result: StepResult) -> Result<StepAttempt> {
        let made = match &mut self.committer {
            Some(committer) => committer.write(recipe, tree)?,
            None => {
                // Git finds a merge base sooner if the dates are roughly right.
                let nobody = Ident::parse("forecast <forecast> 1 +0000");
                let date = recipe
                    .original
                    .map_or(&nobody, |original| &original.committer);
                Ok(self
                    .repo
                    .store
                    .write_commit(tree, &recipe.parents, &nobody, date, "\n")?)
            }
        };
        Ok(match made {
            Ok(commit) => StepAttempt::Made(commit, result),
            Err(halt) => StepAttempt::Halted(halt),
        })
    }

    /// What a `reset` or a `merge` step means by a name. None stands for a new root.
    fn commit_named(&self, name: &str, progress: &Progress) -> Result<Option<Id>> {
        if let Some(&commit) = progress.labels.get(name) {
            return Ok(commit);
        }
        if matches!(name, "HEAD" | "@") {
            return Ok(progress.head);
        }
        let fake_root = self.repo.refs.label_or_revision(NEW_ROOT)?;
        Ok(self
            .repo
            .refs
            .label_or_revision(name)?
            .filter(|&commit| Some(commit) != fake_root))
    }
}
