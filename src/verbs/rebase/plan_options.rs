//! The arguments that `start` and `preflight` share.

use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::Deserialize;

use super::git_options::GitOptions;
use super::inputs::{self, TodoInput, split_after_revision};
use crate::git::{Refs, Repo};
use crate::journal::{CheckMode, CheckPlan, RunKind, RunOptions};
use crate::model::{Argument, Call, Failure, Parameter, Result, VerbName};
use crate::plan::PlanRequest;
use crate::verbs::{Allowed, Context, Input, one_or_many};

#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct PlanOptions {
    /// Replay BASE..HEAD. Default: upstream, else default branch
    ///
    /// `-` is the branch that was checked out before.
    #[arg(value_name = "BASE")]
    base: Option<String>,
    /// Land on REV, not BASE
    ///
    /// BASE then only says which commits are the branch's own. `A...B` is the merge base of A and
    /// B.
    #[arg(long, value_name = "REV")]
    onto: Option<String>,
    /// Rebase this branch, with no checkout
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    /// Preview, with --branch
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    /// Check this out first
    ///
    /// It is BRANCH, for a call that has no BASE.
    #[arg(long, value_name = "BRANCH", conflicts_with = "branch_to_switch_to")]
    switch_to: Option<String>,
    /// Make every commit anew
    ///
    /// That includes one that is in its place.
    #[arg(short = 'f', long, alias = "force-rebase")]
    #[serde(default)]
    no_ff: bool,
    /// Stay where it forked
    #[arg(long)]
    #[serde(default)]
    keep_base: bool,
    /// Replay down to the root
    #[arg(long)]
    #[serde(default)]
    root: bool,
    /// Keep merges
    #[arg(short, long, num_args = 0, default_missing_value = "true")]
    rebase_merges: Option<bool>,
    /// Ignore rebase.rebaseMerges
    #[arg(long, overrides_with = "rebase_merges", hide_short_help = true)]
    #[serde(skip)]
    no_rebase_merges: bool,
    /// Fold in fixup!, squash! and amend!
    #[arg(long, num_args = 0, default_missing_value = "true")]
    autosquash: Option<bool>,
    /// Ignore rebase.autoSquash
    #[arg(long, overrides_with = "autosquash", hide_short_help = true)]
    #[serde(skip)]
    no_autosquash: bool,
    /// Carry branches in the range
    #[arg(long, num_args = 0, default_missing_value = "true")]
    update_refs: Option<bool>,
    /// Ignore rebase.updateRefs
    #[arg(long, overrides_with = "update_refs", hide_short_help = true)]
    #[serde(skip)]
    no_update_refs: bool,
    /// Stash uncommitted changes
    #[arg(long, num_args = 0, default_missing_value = "true")]
    autostash: Option<bool>,
    /// Ignore rebase.autoStash
    #[arg(long, overrides_with = "autostash", hide_short_help = true)]
    #[serde(skip)]
    no_autostash: bool,
    /// Steps, in git's todo syntax
    #[arg(long, value_name = "FILE")]
    todo: Option<TodoInput>,
    /// Edit the todo in your editor; it is checked before anything starts
    #[arg(short, long)]
    #[serde(skip)]
    interactive: bool,
    /// Stop at REV, to amend or split it
    #[arg(long, value_name = "REV")]
    #[serde(default, deserialize_with = "one_or_many")]
    edit: Vec<String>,
    /// Stop at every commit
    #[arg(long)]
    #[serde(default)]
    edit_every: bool,
    /// Stop before the first commit
    #[arg(long)]
    #[serde(default)]
    break_first: bool,
    /// REV=MESSAGE: a new message
    #[arg(long, value_name = "REV=MESSAGE")]
    #[serde(default, deserialize_with = "one_or_many")]
    reword: Vec<String>,
    /// Leave out REV or A..B. Ranges also in --fixup, --squash and --move
    #[arg(long, value_name = "REV")]
    #[serde(default, deserialize_with = "one_or_many")]
    drop: Vec<String>,
    /// REV=TARGET: fold REV into TARGET
    #[arg(long, value_name = "REV=TARGET")]
    #[serde(default, deserialize_with = "one_or_many")]
    fixup: Vec<String>,
    /// Like --fixup, and keep its message
    #[arg(long, value_name = "REV=TARGET")]
    #[serde(default, deserialize_with = "one_or_many")]
    squash: Vec<String>,
    /// REV=AFTER: put REV behind AFTER; BASE means first
    #[arg(long = "move", id = "move", value_name = "REV=AFTER")]
    #[serde(rename = "move", default, deserialize_with = "one_or_many")]
    moves: Vec<String>,
    /// Add Signed-off-by
    #[arg(long)]
    #[serde(default)]
    signoff: bool,
    /// Run on each commit; failure halts
    #[arg(long, value_name = "CMD")]
    check_command: Option<String>,
    /// Check only edited commits
    #[arg(long)]
    #[serde(default)]
    check_edits_only: bool,
    /// Only report it, at stops and the end
    #[arg(long = "no-check-halts", action = ArgAction::SetFalse)]
    #[serde(default = "inputs::yes")]
    check_halts: bool,
    /// Seconds a check may take
    #[arg(long, value_name = "SECONDS")]
    check_timeout: Option<u64>,
    /// Let git make every commit
    #[arg(long = "no-in-memory", action = ArgAction::SetFalse)]
    #[serde(default = "inputs::yes")]
    in_memory: bool,
    /// Compose where automatic
    #[arg(long)]
    #[serde(default)]
    auto_resolve: bool,
    /// Answer as before
    ///
    /// Every answer is remembered, also through `abort`, `undo` and `back`.
    #[arg(long)]
    #[serde(default)]
    reuse: bool,
    /// One stop for the whole branch
    ///
    /// Each commit is derived from the tree that you answer with. Merges are flattened, and what
    /// they decided is kept.
    #[arg(long)]
    #[serde(default)]
    resolve_once: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
    #[command(flatten)]
    #[serde(skip)]
    pub git: GitOptions,
}

fn pairs(flag: &str, form: &str, values: &[String]) -> Result<Vec<(String, String)>> {
    let pair = |value: &String| match split_after_revision(value) {
        Some((left, right)) if left.starts_with(":/") && right.contains('=') => {
            Err(Failure::usage(format!(
                "--{flag} cannot tell where the revision ends in {value:?}. Write it as \
                 @^{{/TEXT}}, or give its sha."
            )))
        }
        Some((left, right)) if !left.trim().is_empty() && !right.trim().is_empty() => {
            Ok((left.into(), right.into()))
        }
        _ => Err(Failure::usage(format!(
            "--{flag} takes {form}, and got {value:?}."
        ))),
    };
    values.iter().map(pair).collect()
}

impl PlanOptions {
    pub fn request(&self, context: &Context, refs: &Refs) -> Result<PlanRequest> {
        let rewords = pairs("reword", "REV=MESSAGE", &self.reword)?
            .into_iter()
            .map(|(commit, text)| Ok((commit, inputs::message(&text)?)));
        if self.branch.is_some() && self.switch_to().is_some() {
            return Err(Failure::usage(
                "--branch rebases a branch without checking it out, and BRANCH checks one out. \
                 Give one of them.",
            ));
        }
        let unless = |off: bool, flag: Option<bool>| if off { Some(false) } else { flag };
        Ok(PlanRequest {
            kind: if self.branch.is_some() {
                RunKind::Branch
            } else {
                RunKind::Rebase
            },
            base: self.base.clone(),
            onto: self.onto.clone(),
            root: self.root,
            switch_to: self.branch.as_ref().or(self.switch_to()).cloned(),
            keep_base: self.keep_base,
            fork_point: self.git.fork_point,
            execs: self.git.execs()?,
            reapplies_upstream: self.git.reapply_cherry_picks,
            drops_empty_originals: self.git.no_keep_empty,
            rebase_merges: unless(
                self.no_rebase_merges,
                self.rebase_merges
                    .or(self.git.rebase_cousins.then_some(true)),
            ),
            autosquash: unless(self.no_autosquash, self.autosquash),
            update_refs: unless(self.no_update_refs, self.update_refs),
            autostash: unless(self.no_autostash, self.autostash),
            todo: self
                .todo
                .as_ref()
                .map(|todo| todo.read(context))
                .transpose()?,
            interactive: self.interactive,
            edits: self.edit.clone(),
            edit_every: self.edit_every,
            break_first: self.break_first,
            rewords: rewords.collect::<Result<_>>()?,
            drops: self.drop.clone(),
            fixups: pairs("fixup", "REV=TARGET", &self.fixup)?,
            squashes: pairs("squash", "REV=TARGET", &self.squash)?,
            moves: pairs("move", "REV=AFTER", &self.moves)?,
            stay_local: Vec::new(),
            options: RunOptions {
                check: self.check()?,
                sequencer_only: !self.in_memory,
                auto_resolve: self.auto_resolve,
                reuse: self.reuse,
                resolve_once: self.resolve_once,
                is_interactive: self.interactive,
                empty: self.git.when_empty(self.interactive),
                moves_cousins: self.git.rebase_cousins,
                ..RunOptions::of(self.git.for_commits(self.signoff, self.no_ff)?)
            },
            allow: context.allow(&self.allow, refs)?,
        })
    }

    fn switch_to(&self) -> Option<&String> {
        self.git
            .branch_to_switch_to
            .as_ref()
            .or(self.switch_to.as_ref())
    }

    fn check(&self) -> Result<Option<CheckPlan>> {
        let mode = match (self.check_edits_only, self.check_halts) {
            (true, false) => {
                return Err(Failure::usage(
                    "--check-edits-only is a gate, and --no-check-halts has none. Give one of \
                     them.",
                ));
            }
            (true, true) => CheckMode::EditsOnly,
            (false, false) => CheckMode::Observe,
            (false, true) => CheckMode::EveryCommit,
        };
        match &self.check_command {
            None if mode == CheckMode::EveryCommit && self.check_timeout.is_none() => Ok(None),
            Some(command) if command.trim().is_empty() || command.contains('\0') => {
                Err(Failure::usage("--check-command is empty, or holds a NUL."))
            }
            Some(_) if self.check_timeout == Some(0) => {
                Err(Failure::usage("--check-timeout must be at least 1 second."))
            }
            Some(command) => Ok(Some(CheckPlan {
                command: command.clone(),
                mode,
                timeout_seconds: self.check_timeout,
            })),
            None => Err(Failure::usage(
                "The other check options need --check-command.",
            )),
        }
    }

    /// The same arguments for another call. None if they cannot be given again, as a todo on
    /// standard input cannot.
    pub fn call(&self, verb: VerbName) -> Option<Call> {
        let todo: Vec<String> = match &self.todo {
            None => Vec::new(),
            Some(TodoInput::Lines(lines)) => lines.clone(),
            Some(TodoInput::File(Input::File(path))) => {
                vec![path.to_str().filter(|path| *path != "-")?.into()]
            }
            Some(TodoInput::File(Input::Text(_))) => return None,
        };
        let mut call = self.how(Call::new(verb));
        let lists = [
            (Parameter::Todo, &todo),
            (Parameter::Edit, &self.edit),
            (Parameter::Reword, &self.reword),
            (Parameter::Drop, &self.drop),
            (Parameter::Fixup, &self.fixup),
            (Parameter::Squash, &self.squash),
            (Parameter::Move, &self.moves),
        ];
        call.arguments
            .extend(lists.into_iter().flat_map(|(name, values)| {
                values
                    .iter()
                    .map(move |value| (name, value.as_str().into()))
            }));
        let switches = [
            (Parameter::NoRebaseMerges, self.no_rebase_merges),
            (Parameter::EditEvery, self.edit_every),
            (Parameter::BreakFirst, self.break_first),
            (Parameter::Interactive, self.interactive),
        ];
        call.arguments.extend(Argument::switches(switches));
        call.arguments.extend(self.git.step_arguments());
        call.arguments.extend(
            self.rebase_merges
                .map(|on| (Parameter::RebaseMerges, on.into())),
        );
        call.arguments
            .extend(self.autosquash.map(|on| (Parameter::Autosquash, on.into())));
        call.arguments.extend(
            self.update_refs
                .map(|on| (Parameter::UpdateRefs, on.into())),
        );
        let negations = [
            (Parameter::NoAutosquash, self.no_autosquash),
            (Parameter::NoUpdateRefs, self.no_update_refs),
        ];
        call.arguments.extend(Argument::switches(negations));
        Some(call)
    }

    /// Adds the arguments that say where the run lands and how it is made, but not what its steps
    /// are.
    pub fn how(&self, mut call: Call) -> Call {
        let text = |name, value: &Option<String>| Some((name, Argument::from(value.clone()?)));
        let switch =
            |name, on: bool, default: bool| (on != default).then_some((name, Argument::from(on)));
        let arguments = [
            text(Parameter::Base, &self.base),
            text(Parameter::Onto, &self.onto),
            switch(Parameter::Root, self.root, false),
            text(Parameter::SwitchTo, &self.switch_to().cloned()),
            text(Parameter::Branch, &self.branch),
            switch(Parameter::NoFf, self.no_ff, false),
            switch(Parameter::KeepBase, self.keep_base, false),
            switch(Parameter::Signoff, self.signoff, false),
            self.autostash.map(|on| (Parameter::Autostash, on.into())),
            switch(Parameter::NoAutostash, self.no_autostash, false),
            text(Parameter::CheckCommand, &self.check_command),
            switch(Parameter::CheckEditsOnly, self.check_edits_only, false),
            switch(Parameter::CheckHalts, self.check_halts, true),
            self.check_timeout
                .map(|seconds| (Parameter::CheckTimeout, (seconds as usize).into())),
            switch(Parameter::InMemory, self.in_memory, true),
            switch(Parameter::AutoResolve, self.auto_resolve, false),
            switch(Parameter::Reuse, self.reuse, false),
            switch(Parameter::ResolveOnce, self.resolve_once, false),
        ];
        call.arguments.extend(arguments.into_iter().flatten());
        call.arguments.extend(self.git.other_arguments());
        call.arguments.extend(Allowed::arguments(&self.allow));
        call
    }

    /// The same call with BASE and `--onto` taken from `proposal`.
    pub fn with_proposal(&self, verb: VerbName, proposal: &Call) -> Call {
        let mut call = match self.call(verb) {
            Some(call) if self.todo.is_none() => call,
            _ => self.how(Call::new(verb)),
        };
        call.arguments.retain(|(name, _)| *name != Parameter::Base);
        call.arguments
            .splice(0..0, proposal.arguments.iter().cloned());
        call
    }

    /// The direct rewrite that does what the plan is for, if it is only about one commit.
    pub fn direct_equivalent(&self, has_changes: bool) -> Option<Call> {
        let reshapes = [&self.drop, &self.fixup, &self.squash, &self.moves]
            .iter()
            .any(|list| !list.is_empty());
        if reshapes
            || self.todo.is_some()
            || self.onto.is_some()
            || self.switch_to().or(self.branch.as_ref()).is_some()
        {
            return None;
        }
        match (&self.reword[..], &self.edit[..]) {
            ([reword], []) => {
                let (revision, message) = split_after_revision(reword)?;
                Some(
                    Call::new(VerbName::Reword)
                        .with(Parameter::Revision, revision)
                        .with(Parameter::Message, message),
                )
            }
            ([], [revision]) if has_changes => {
                Some(Call::new(VerbName::Absorb).with(Parameter::Into, &**revision))
            }
            ([], [revision]) => {
                Some(Call::new(VerbName::Changes).with(Parameter::Revision, &**revision))
            }
            _ => None,
        }
    }

    /// The repository, which for `--branch` may be bare.
    pub fn repository(&self, context: &Context) -> Result<Repo> {
        if self.branch.is_some() {
            context.repository()
        } else {
            context.worktree()
        }
    }

    pub fn has_todo(&self) -> bool {
        self.todo.is_some()
    }
}
