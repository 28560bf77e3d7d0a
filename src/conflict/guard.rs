//! Refusing an answer that edits what was not in conflict.

use std::fmt::Write;

use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::Serialize;

use super::explain::side_name;
use super::review::Review;
use super::stop::ConflictStop;
use super::{Attempt, Deviation, Stray, judge};
use crate::git::{Environment, Repo};
use crate::journal;
use crate::model::{
    Accepted, Allow, Call, Code, Failure, Id, Next, Parameter, Reason, RepoPath, Result, Side,
    VerbName, Warning, list,
};
use crate::sequencer::{Operation, Situation};
use crate::text;

/// Refuses `reverted_change`, then `unexplained_change`, for what is staged at a resolved stop.
/// Returns the records that the waivers make, without storing them.
pub fn guard_staged(
    repo: &Repo,
    situation: &Situation,
    staged: Id,
    allow: &Allow,
) -> Result<(Vec<Accepted>, Vec<Warning>)> {
    let stop = ConflictStop::new(repo, situation)?.with_staged_tree(staged);
    let (deviations, warnings) = match stop.merge()? {
        Some((sides, merged)) => {
            let judgement = judge(
                repo,
                &[Attempt {
                    sides,
                    merged,
                    answer: stop.staged_tree()?,
                }],
            )?
            .pop()
            .unwrap_or_default();
            (
                judgement.deviations,
                judgement
                    .settlements
                    .into_iter()
                    .flat_map(|settled| settled.warnings)
                    .collect(),
            )
        }
        None => judge_resolved_files(&stop)?,
    };
    if deviations.is_empty() {
        return Ok((Vec::new(), warnings));
    }
    let guard = Guard::at(&repo.env, situation, allow)?;
    let records = guard.check(&deviations).map_err(|refusal| {
        let paths = |call: Call| {
            refusal
                .paths()
                .into_iter()
                .fold(call, |call, path| call.with(Parameter::Path, path))
        };
        let onward = match refusal.code {
            Code::UnexplainedChange => {
                paths(Call::new(VerbName::Resolve)).with(Parameter::Adapt, true)
            }
            code => Call::new(VerbName::Proceed).allow(code),
        };
        let mut failure = refusal.failure([
            paths(Call::new(VerbName::Resolve))
                .with(Parameter::Reopen, true)
                .into(),
            onward.into(),
        ]);
        failure.message += " Take only one of the next steps: the first answers anew, the second \
            keeps what is staged.";
        failure
    })?;
    Ok((records, warnings))
}

/// Where the sides of the merge are not on record, the index still knows those of each file that
/// was conflicted.
fn judge_resolved_files(stop: &ConflictStop) -> Result<(Vec<Deviation>, Vec<Warning>)> {
    let mut conflicts = stop.group(stop.answered()?)?;
    conflicts.retain(|conflict| conflict.layout == super::kinds::Layout::Single);
    stop.load(&mut conflicts)?;
    let (mut deviations, mut warnings) = (Vec::new(), Vec::new());
    for conflict in conflicts {
        let actual = stop
            .repo
            .store
            .file_at(stop.staged_tree()?, &conflict.path)?;
        let review = Review::of(
            stop.repo,
            &conflict.path,
            conflict.entries,
            conflict.blocks.as_ref(),
            actual,
        )?;
        warnings.extend(review.warnings);
        if !review.strays.is_empty() {
            deviations.push(Deviation {
                path: conflict.path,
                expected: None,
                actual,
                edits: review.strays,
            });
        }
    }
    Ok((deviations, warnings))
}

pub(super) struct Guard<'a> {
    /// The commit of the step, where the operation has one.
    pub commit: Option<Id>,
    pub operation: Option<Operation>,
    pub allow: &'a Allow,
    pub earlier: Vec<Accepted>,
    pub adapt: bool,
}

impl<'a> Guard<'a> {
    /// The guard of a stop, which knows what has been accepted there.
    pub fn at(env: &Environment, situation: &Situation, allow: &'a Allow) -> Result<Self> {
        Ok(Self {
            commit: situation.incoming,
            operation: situation.operation,
            allow,
            earlier: journal::accepted(env, situation)?,
            adapt: false,
        })
    }

    pub fn allows(&self, code: Code) -> bool {
        self.allow.covers(code, self.commit.as_slice())
    }

    /// The new records that let these deviations pass.
    pub fn check(&self, deviations: &[Deviation]) -> Result<Vec<Accepted>, Refusal> {
        let mut records = Vec::new();
        for code in [Code::RevertedChange, Code::UnexplainedChange] {
            let (is_revert, mut refused) = (code == Code::RevertedChange, Vec::new());
            for deviation in deviations {
                let mut strays = deviation
                    .edits
                    .iter()
                    .filter(|stray| stray.reverts.is_some() == is_revert)
                    .peekable();
                let covers =
                    |record: &Accepted| record.excuses(code, &deviation.path, deviation.actual);
                let reason = match code {
                    _ if strays.peek().is_none() || self.earlier.iter().any(covers) => continue,
                    Code::UnexplainedChange if self.adapt => Reason::Adapted,
                    _ if self.allows(code) => Reason::Waived(code),
                    _ => {
                        refused.extend(strays.map(|stray| Shown::new(&deviation.path, stray)));
                        continue;
                    }
                };
                let (commit, path) = (self.commit, deviation.path.clone());
                records.push(Accepted {
                    commit,
                    path,
                    entry: deviation.actual,
                    reason,
                });
            }
            if !refused.is_empty() {
                return Err(Refusal {
                    code,
                    edits: refused,
                    operation: self.operation,
                });
            }
        }
        Ok(records)
    }
}

/// An edit outside the conflict regions, as reports give it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Shown {
    pub path: RepoPath,
    /// The side whose cleanly merged change it undoes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reverts: Option<Side>,
    pub summary: String,
    pub diff: String,
}

impl Shown {
    pub(super) fn new(path: &RepoPath, stray: &Stray) -> Self {
        const ROWS: usize = 12;
        let summary = stray
            .other
            .clone()
            .unwrap_or_else(|| text::summary(&joined(&stray.removed), &joined(&stray.added)));
        let mut diff = String::new();
        for (sign, lines, others) in [
            ('-', &stray.removed, &stray.added),
            ('+', &stray.added, &stray.removed),
        ] {
            for (index, line) in lines.iter().take(ROWS).enumerate() {
                let counterpart = others.get(index).map_or(&b""[..], |line| line.as_bytes());
                let _ = writeln!(
                    diff,
                    "{sign}{}",
                    text::excerpt(text::without_end(line), counterpart)
                );
            }
            if lines.len() > ROWS {
                let _ = writeln!(diff, "{}{} more", text::ELISION, lines.len() - ROWS);
            }
        }
        Self {
            path: path.clone(),
            reverts: stray.reverts,
            summary,
            diff,
        }
    }
}

fn joined(lines: &[BString]) -> Vec<u8> {
    bstr::concat(lines)
}

pub(super) struct Refusal {
    pub code: Code,
    edits: Vec<Shown>,
    operation: Option<Operation>,
}

impl Refusal {
    pub fn paths(&self) -> Vec<&RepoPath> {
        let mut paths: Vec<&RepoPath> = self.edits.iter().map(|edit| &edit.path).collect();
        paths.dedup();
        paths
    }

    pub fn failure(&self, next: impl IntoIterator<Item = Next>) -> Failure {
        const IN_MESSAGE: usize = 6;
        const IN_FACTS: usize = 50;
        let paths = list(self.paths());
        let (what, way_on) = match self.code {
            Code::RevertedChange => (
                format!(
                    "This answer undoes changes that had merged cleanly in {paths}, as taking one \
                     side's whole file does."
                ),
                "Answer by region, which keeps them. If undoing them is meant, allow \
                 reverted_change.",
            ),
            _ => (
                format!(
                    "This answer edits {paths} outside the conflicts, as happens when a file is \
                     cut short, retyped or staged by accident."
                ),
                "If the edits are meant, say so with resolve --adapt.",
            ),
        };
        let mut message = what;
        for edit in self.edits.iter().take(IN_MESSAGE) {
            let undoes = edit
                .reverts
                .map(|side| format!(", undoing a change of {}", side_name(side, self.operation)))
                .unwrap_or_default();
            let _ = write!(
                message,
                "\nIn {}, it {}{undoes}{}",
                edit.path,
                edit.summary,
                if edit.diff.is_empty() { "." } else { ":" }
            );
            message.extend(edit.diff.lines().map(|row| format!("\n  {row}")));
        }
        if self.edits.len() > IN_MESSAGE {
            let _ = write!(
                message,
                "\nThere are {} more such edits.",
                self.edits.len() - IN_MESSAGE
            );
        }
        Failure::new(self.code, format!("{message}\n{way_on}"))
            .fact("paths", self.paths())
            .fact("edits", &self.edits[..self.edits.len().min(IN_FACTS)])
            .steps(next)
    }
}
