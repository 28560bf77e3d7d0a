//! The steps of a todo, and how each is written.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::model::Id;

/// What a `reset` step names to begin a history of its own.
pub const NEW_ROOT: &str = "[new root]";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Pick,
    Reword,
    Edit,
    Squash,
    Fixup,
    /// With `fixup -C`, this commit's message replaces the target's.
    FixupMessage,
    /// With `fixup -c`, it replaces the target's and is then open to change.
    FixupReword,
    Drop,
}

impl Action {
    /// Whether the commit goes into the one before it.
    pub fn folds(self) -> bool {
        matches!(
            self,
            Self::Squash | Self::Fixup | Self::FixupMessage | Self::FixupReword
        )
    }

    /// Whether the run is to stop for the user once the commit exists.
    pub fn wants_stop(self) -> bool {
        matches!(self, Self::Edit | Self::Reword | Self::FixupReword)
    }

    /// What it does to the message, behind the `earlier` steps. After a squash, `fixup -C` adds to
    /// it too.
    pub fn behind(self, earlier: &[Step]) -> Self {
        let chain = &earlier[chain_start(earlier).unwrap_or(earlier.len())..];
        self.after_squash(chain.iter().any(|step| step.action() == Some(Self::Squash)))
    }

    pub fn after_squash(self, squashed: bool) -> Self {
        if squashed && matches!(self, Self::FixupMessage | Self::FixupReword) {
            Self::Squash
        } else {
            self
        }
    }

    fn spelling(self) -> &'static str {
        match self {
            Self::Pick => "pick",
            Self::Reword => "reword",
            Self::Edit => "edit",
            Self::Squash => "squash",
            Self::Fixup => "fixup",
            Self::FixupMessage => "fixup -C",
            Self::FixupReword => "fixup -c",
            Self::Drop => "drop",
        }
    }
}

/// One line of a todo. `C` is how it names a commit: as typed, or by id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<C = Id> {
    Commit(Action, C),
    Merge(Merge<C>),
    Exec(String),
    Break,
    Label(String),
    Reset(String),
    UpdateRef(String),
    Noop,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Merge<C = Id> {
    /// The merge whose message and author it takes.
    pub original: Option<C>,
    pub reword: bool,
    /// Each parent is a label or a revision.
    pub parents: Vec<String>,
    /// The message, where there is no original.
    pub subject: String,
}

impl<C> Step<C> {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Commit(Action::FixupMessage | Action::FixupReword, _) => "fixup",
            Self::Commit(action, _) => action.spelling(),
            Self::Merge(_) => "merge",
            Self::Exec(_) => "exec",
            Self::Break => "break",
            Self::Label(_) => "label",
            Self::Reset(_) => "reset",
            Self::UpdateRef(_) => "update-ref",
            Self::Noop => "noop",
        }
    }

    pub fn named(&self) -> Option<&C> {
        match self {
            Self::Commit(_, commit) => Some(commit),
            Self::Merge(merge) => merge.original.as_ref(),
            _ => None,
        }
    }

    pub fn action(&self) -> Option<Action> {
        match self {
            Self::Commit(action, _) => Some(*action),
            _ => None,
        }
    }

    pub fn folds(&self) -> bool {
        self.action().is_some_and(Action::folds)
    }

    pub fn wants_stop(&self) -> bool {
        self.action().is_some_and(Action::wants_stop)
            || matches!(self, Self::Merge(merge) if merge.reword)
    }

    /// Whether it makes or changes a commit.
    pub fn commits(&self) -> bool {
        matches!(self, Self::Merge(_)) || self.action().is_some_and(|action| action != Action::Drop)
    }

    pub fn resolve<E>(self, id_of: impl FnOnce(C) -> Result<Id, E>) -> Result<Step, E> {
        Ok(match self {
            Self::Commit(action, commit) => Step::Commit(action, id_of(commit)?),
            Self::Merge(Merge {
                original,
                reword,
                parents,
                subject,
            }) => Step::Merge(Merge {
                original: original.map(id_of).transpose()?,
                reword,
                parents,
                subject,
            }),
            Self::Exec(command) => Step::Exec(command),
            Self::Break => Step::Break,
            Self::Label(name) => Step::Label(name),
            Self::Reset(name) => Step::Reset(name),
            Self::UpdateRef(name) => Step::UpdateRef(name),
            Self::Noop => Step::Noop,
        })
    }
}

impl Step {
    pub fn commit(&self) -> Option<Id> {
        self.named().copied()
    }

    /// The commit that it replays. A `drop` names one, but replays none.
    pub fn replays(&self) -> Option<Id> {
        if self.commits() { self.commit() } else { None }
    }

    /// The line with its commit's subject behind it, which can neither end the line nor be taken
    /// for an argument.
    pub fn line(&self, subject: &str) -> String {
        let subject = subject.replace(char::is_control, " ");
        match self {
            Self::Commit(..) => format!("{self} {subject}").trim_end().into(),
            Self::Merge(Merge {
                original: Some(_), ..
            }) => format!("{self} # {subject}"),
            _ => self.to_string(),
        }
    }
}

impl<C: fmt::Display> fmt::Display for Step<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Commit(action, commit) => write!(f, "{} {commit}", action.spelling()),
            Self::Merge(Merge {
                original: Some(original),
                reword,
                parents,
                ..
            }) => {
                write!(
                    f,
                    "merge {} {original} {}",
                    if *reword { "-c" } else { "-C" },
                    parents.join(" ")
                )
            }
            Self::Merge(Merge {
                parents, subject, ..
            }) if subject.is_empty() => {
                write!(f, "merge {}", parents.join(" "))
            }
            Self::Merge(Merge {
                parents, subject, ..
            }) => write!(f, "merge {} # {subject}", parents.join(" ")),
            Self::Exec(text) | Self::Label(text) | Self::Reset(text) | Self::UpdateRef(text) => {
                write!(f, "{} {text}", self.verb())
            }
            Self::Break | Self::Noop => f.write_str(self.verb()),
        }
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whether the first of `steps` that does anything folds into the commit before.
pub fn folds_next(steps: &[Step]) -> bool {
    steps
        .iter()
        .find(|step| step.action() != Some(Action::Drop))
        .is_some_and(Step::folds)
}

/// The position of the step that began the commit which `steps` end on: the last one that commits
/// without folding.
pub fn chain_start(steps: &[Step]) -> Option<usize> {
    let start = steps
        .iter()
        .rposition(|step| matches!(step, Step::Reset(_)) || (step.commits() && !step.folds()))?;
    steps[start].commits().then_some(start)
}

/// Whether git opens an editor on the message once the steps that are `done` are made: after a
/// reword, and at the end of a chain of fixups that has a `squash` or a `fixup -c` in it.
pub fn needs_message_editor(done: &[Step], todo: &[Step]) -> bool {
    match done.last() {
        Some(last) if last.folds() => {
            let chain = &done[chain_start(done).unwrap_or(0)..];
            let opens =
                |step: &Step| matches!(step.action(), Some(Action::Squash | Action::FixupReword));
            !folds_next(todo) && chain.iter().any(opens)
        }
        Some(last) => last.wants_stop() && last.action() != Some(Action::Edit),
        None => false,
    }
}

/// Whether `step` is a plain pick, with nothing in the `later` steps to fold into it. Any other
/// commit may not be dropped unasked, since an edit or a fixup that waits for it would be lost.
pub fn is_lone_pick(step: &Step, later: &[Step]) -> bool {
    step.action() == Some(Action::Pick) && !folds_next(later)
}
