//! The files in which git keeps a stopped rebase. Whatever we write there, plain git can carry on from.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::command::nul_fields;
use super::environment::{Environment, Version};
use super::files::{remove_if_present, write_atomically};
use super::refs::Refs;
use super::repo::Repo;
use super::store::Store;
use crate::model::{Commit, Failure, Id, RepoPath, Result};
use crate::rewrite::RefMove;
use crate::todo::{self, Action, Step};

/// Ends the `exec` line that returns files set aside when plain git completes a run. It is no step of the plan.
pub const RETURN_FILES_MARK: &str = " # rebase-safe: return the files set aside";

/// Ends the `reset` line that checks out what was replayed in memory. It is no step of the plan either.
const JUMP_MARK: &str = " # rebase-safe: replayed in memory";

/// Makes git hand control back to us. The `noop` tells it from a `break` of the user's.
pub const PAUSE: [Step; 2] = [Step::Noop, Step::Break];

/// What git leaves behind at a stop, and removes before the next step.
const STOP_FILES: [&str; 9] = [
    "amend",
    "stopped-sha",
    "message",
    "author-script",
    "patch",
    "current-fixups",
    "message-squash",
    "message-fixup",
    "rewritten-pending",
];

/// Holds files that are about to replace those beside it, all or none.
const NEXT: &str = "rebase-safe-next";

/// Written into `NEXT` last: `done` as it was. If git has gone on since, the files there are void.
const NEXT_BASIS: &str = "basis";

/// `rebase-merge`, or a folder that will be copied there.
#[derive(Clone, Debug)]
pub struct SequencerDir(pub PathBuf);

/// The step that checks out commits made in memory.
pub fn jump_to(commit: Id) -> Step {
    Step::Reset(format!("{commit}{JUMP_MARK}"))
}

fn jump_target(line: &str) -> Option<Id> {
    Id::parse(line.trim_end().strip_suffix(JUMP_MARK)?.split_once(' ')?.1)
}

impl SequencerDir {
    pub fn has(&self, name: &str) -> bool {
        self.0.join(name).exists()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        let bytes = self
            .unsettled()
            .and_then(|next| next.bytes(name))
            .or_else(|| self.bytes(name))?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.join(name)).ok()
    }

    /// Replaces the files that `write` writes, so that after a kill we read all of them or none.
    pub fn together(&self, write: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        self.settle()?;
        let next = Self(self.0.join(NEXT));
        let _ = fs::remove_dir_all(&next.0);
        fs::create_dir(&next.0).map_err(Failure::io("make", &next.0))?;
        write(&next)?;
        next.write(NEXT_BASIS, self.bytes("done").unwrap_or_default())?;
        self.settle()
    }

    fn unsettled(&self) -> Option<Self> {
        let next = Self(self.0.join(NEXT));
        let (basis, done) = (
            next.bytes(NEXT_BASIS)?,
            self.bytes("done").unwrap_or_default(),
        );
        (done == basis || Some(done) == next.bytes("done")).then_some(next)
    }

    fn settle(&self) -> Result<()> {
        let Some(next) = self.unsettled() else {
            return Ok(());
        };
        let files = fs::read_dir(&next.0).map_err(Failure::io("read", &next.0))?;
        for name in files
            .flatten()
            .filter_map(|file| file.file_name().into_string().ok())
        {
            if let Some(new) = next
                .bytes(&name)
                .filter(|new| name != NEXT_BASIS && self.bytes(&name).as_ref() != Some(new))
            {
                write_atomically(&self.0.join(name), &new, false)?;
            }
        }
        next.remove(NEXT_BASIS)?;
        fs::remove_dir_all(&next.0).map_err(Failure::io("remove", &next.0))
    }

    /// Whether the last line that git carried out is a `break`, ours or the user's.
    pub fn is_at_break(&self) -> bool {
        self.text("done")
            .is_some_and(|done| done.lines().last() == Some("break"))
    }

    pub fn id(&self, name: &str) -> Option<Id> {
        Id::parse(self.text(name)?)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        self.settle()?;
        write_atomically(&self.0.join(name), text.as_ref(), false)
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        remove_if_present(&self.0.join(name))
    }

    /// The steps in a list, without our own scaffolding.
    pub fn steps(&self, repo: &Repo, name: &str) -> Result<Vec<Step>> {
        let text = self.text(name).unwrap_or_default();
        let text: String = text
            .split_inclusive('\n')
            .map(|line| {
                if jump_target(line).is_some() {
                    "\n"
                } else {
                    line
                }
            })
            .collect();
        let lines = todo::parse(&text, repo.env.config.comment_prefix())?;
        let mut steps: Vec<Step> = Vec::new();
        for (_, step) in repo.refs.resolve_todo(lines)? {
            match step {
                Step::Break if steps.last() == Some(&Step::Noop) => {}
                Step::Exec(command) if command.ends_with(RETURN_FILES_MARK) => {}
                Step::Label(name) => {
                    steps.push(match name.strip_prefix(DROPPED_MERGE).and_then(Id::parse) {
                        Some(merge) => Step::Commit(Action::Drop, merge),
                        None => Step::Label(name),
                    })
                }
                step => steps.push(step),
            }
        }
        steps.retain(|step| *step != Step::Noop);
        Ok(steps)
    }

    /// The steps that are done, `next` being the first of the todo. When git before 2.43 queues a failed step again, it
    /// also lists the step before it a second time.
    pub fn done(&self, repo: &Repo, next: Option<&Step>) -> Result<Vec<Step>> {
        let listed = self.steps(repo, "done")?;
        let is_echo = |at: usize| {
            let following = listed.get(at + 1).or(next);
            at >= 2
                && listed[at] == listed[at - 2]
                && listed[at - 1].commits()
                && following == Some(&listed[at - 1])
        };
        let mut done: Vec<Step> = Vec::new();
        for (at, step) in listed.iter().enumerate() {
            let is_retry = at > 0 && is_echo(at - 1);
            if repo.env.version >= Version(2, 43) || !is_echo(at) && !is_retry {
                done.push(step.clone());
            }
        }
        Ok(done)
    }

    /// The commit of a jump that git has yet to make, or that was its last step.
    pub fn jump(&self) -> Option<Id> {
        let queued = self
            .text("git-rebase-todo")
            .and_then(|text| jump_target(text.lines().next()?));
        queued.or_else(|| jump_target(self.text("done")?.lines().last()?))
    }

    pub fn write_todo<'a>(
        &self,
        repo: &Repo,
        steps: impl IntoIterator<Item = &'a Step>,
    ) -> Result<()> {
        self.write("git-rebase-todo", text_for_git(repo, steps)?)
    }

    pub fn write_done(&self, repo: &Repo, done: &[Step], left: usize) -> Result<()> {
        self.write("done", text_for_git(repo, done)?)?;
        self.write("msgnum", format!("{}\n", done.len()))?;
        self.write("end", format!("{}\n", done.len() + left))
    }

    /// Old and new commits, as the `post-rewrite` hook and the copying of notes will get them.
    pub fn rewritten(&self) -> Vec<(Id, Id)> {
        let text = self.text("rewritten-list").unwrap_or_default();
        text.lines()
            .filter_map(|line| {
                line.split_once(' ')
                    .and_then(|(old, new)| Id::parse(old).zip(Id::parse(new)))
            })
            .collect()
    }

    pub fn write_rewritten(&self, pairs: &[(Id, Id)]) -> Result<()> {
        self.write(
            "rewritten-list",
            pairs
                .iter()
                .map(|(old, new)| format!("{old} {new}\n"))
                .collect::<String>(),
        )
    }

    /// The branches that git moves when the rebase ends. `after` is none until its `update-ref` step is made.
    pub fn carried_refs(&self) -> Vec<RefMove> {
        let text = self.text("update-refs").unwrap_or_default();
        let id = |line: &str| Id::parse(line).filter(|id| !id.is_null());
        let lines: Vec<&str> = text.lines().collect();
        lines
            .chunks_exact(3)
            .map(|record| RefMove {
                name: record[0].into(),
                before: id(record[1]),
                after: id(record[2]),
            })
            .collect()
    }

    pub fn write_carried_refs(&self, repo: &Repo, refs: &[RefMove]) -> Result<()> {
        if refs.is_empty() {
            return self.remove("update-refs");
        }
        let record = |carried: &RefMove| {
            format!(
                "{}\n{}\n{}\n",
                carried.name,
                repo.store.hex_or_null(carried.before),
                repo.store.hex_or_null(carried.after)
            )
        };
        self.write("update-refs", refs.iter().map(record).collect::<String>())
    }

    /// Makes this the stop that git makes at an `edit` of `original`, now replayed as `made`.
    pub fn write_edit_stop(&self, original: Id, made: &Commit) -> Result<()> {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
        let (name, email, date) = (
            quoted(&made.author.name),
            quoted(&made.author.email),
            quoted(&made.author.git_date()),
        );
        self.write(
            "author-script",
            format!("GIT_AUTHOR_NAME={name}\nGIT_AUTHOR_EMAIL={email}\nGIT_AUTHOR_DATE={date}\n"),
        )?;
        self.write("message", &made.message)?;
        self.write("amend", format!("{}\n", made.id))?;
        self.write("stopped-sha", format!("{original}\n"))
    }

    pub fn clear_stop(&self) -> Result<()> {
        STOP_FILES.iter().try_for_each(|name| self.remove(name))
    }
}

/// Some gits crash on reading `drop` with a merge. A label of this name and the merge's id stands in, and does nothing.
const DROPPED_MERGE: &str = "rebase-safe-drop-";

fn text_for_git<'a>(repo: &Repo, steps: impl IntoIterator<Item = &'a Step>) -> Result<String> {
    let line = |step: &Step| match *step {
        Step::Commit(Action::Drop, id) if repo.store.commit(id)?.is_merge() => {
            Ok(format!("label {DROPPED_MERGE}{id}\n"))
        }
        _ => Ok(repo.store.todo_line(step)? + "\n"),
    };
    steps.into_iter().map(line).collect()
}

impl Refs {
    /// The steps with their commits looked up, each with its line number.
    pub fn resolve_todo(&self, lines: Vec<todo::Line>) -> Result<Vec<(usize, Step)>> {
        let is_known = |name: &str| {
            Id::parse(name)
                .is_some_and(|id| self.store.has_object(id) && self.store.commit(id).is_ok())
        };
        let names: Vec<&str> = lines
            .iter()
            .filter_map(|line| line.step.named())
            .map(String::as_str)
            .filter(|name| !is_known(name))
            .collect();
        let found: HashMap<String, Option<Id>> = names
            .iter()
            .map(|&name| name.into())
            .zip(self.lookup_all(&names)?)
            .collect();
        let resolve = |todo::Line { number, step }: todo::Line| {
            let id_of = |name: String| {
                let id = found
                    .get(&name)
                    .copied()
                    .unwrap_or_else(|| Id::parse(&name));
                id.ok_or_else(|| {
                    todo::invalid_line(
                        number,
                        format!("{name:?} names no commit, or more than one"),
                    )
                })
            };
            Ok((number, step.resolve(id_of)?))
        };
        lines.into_iter().map(resolve).collect()
    }

    /// The `earlier` commits, given with their subjects, that a `fixup!` could mean.
    pub fn fixup_targets(
        &self,
        marker: &todo::Marker,
        earlier: &[(Id, String)],
    ) -> Result<Vec<Id>> {
        marker.targets(earlier, |revision| self.lookup(revision))
    }

    /// The commit that a `reset` or a `merge` step means by this name.
    pub fn label_or_revision(&self, name: &str) -> Result<Option<Id>> {
        if name == todo::NEW_ROOT {
            return Ok(self.env.sequencer_dir().id("squash-onto"));
        }
        Ok(self
            .lookup_all(&[&format!("refs/rewritten/{name}"), name])?
            .into_iter()
            .flatten()
            .next())
    }
}

impl Environment {
    pub fn sequencer_dir(&self) -> SequencerDir {
        SequencerDir(self.git_dir.join("rebase-merge"))
    }

    /// Where `git am` and the apply backend keep their state.
    pub fn apply_dir(&self) -> SequencerDir {
        SequencerDir(self.git_dir.join("rebase-apply"))
    }

    /// The paths in the mails that `git am` has yet to apply. A mail that is encoded for transport gives none.
    pub fn paths_of_later_patches(&self) -> Result<Vec<RepoPath>> {
        let dir = self.apply_dir();
        let Some(current) = dir
            .text("next")
            .and_then(|next| next.trim().parse::<usize>().ok())
        else {
            return Ok(Vec::new());
        };
        let mails = (current.saturating_add(1)..)
            .map_while(|number| std::fs::read(dir.0.join(format!("{number:04}"))).ok());
        let mut paths = Vec::new();
        for mail in mails {
            let output = self
                .reading()
                .args(["apply", "--numstat", "-z"])
                .input(mail)
                .output()?;
            paths.extend(
                nul_fields(&output.stdout)
                    .filter_map(|record| record.splitn_str(3, "\t").nth(2))
                    .map(RepoPath::new),
            );
        }
        Ok(paths)
    }

    /// Whether a rebase that was begun by hand was told to add to every message.
    pub fn rebase_rewrites_messages(&self) -> bool {
        self.rebase_signs_off() || self.sequencer_dir().has("trailer")
    }

    pub fn rebase_signs_off(&self) -> bool {
        self.sequencer_dir().has("signoff")
            || self
                .apply_dir()
                .text("sign")
                .is_some_and(|signs| signs.trim() == "t")
    }

    /// Git's lock files, of this worktree and of these refs. A killed git leaves them behind.
    pub fn lock_files<'a>(&self, refs: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
        let folders = [
            self.git_dir.clone(),
            self.sequencer_dir().0,
            self.git_dir.join("reftable"),
        ];
        let own = folders
            .into_iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
            .map(|file| file.path());
        let shared = refs
            .into_iter()
            .chain(["packed-refs"])
            .map(|name| self.common_dir.join(format!("{name}.lock")));
        let is_gits = |path: &PathBuf| {
            path.extension() == Some("lock".as_ref()) && !path.ends_with("rebase-safe.lock")
        };
        Vec::from_iter(
            own.chain(shared)
                .filter(|path| is_gits(path) && path.exists())
                .collect::<BTreeSet<_>>(),
        )
    }
}

impl Store {
    pub fn todo_line(&self, step: &Step) -> Result<String> {
        Ok(step.line(
            &step
                .commit()
                .map(|id| self.commit(id))
                .transpose()?
                .map(|commit| commit.subject())
                .unwrap_or_default(),
        ))
    }

    pub fn todo_text<'a>(&self, steps: impl IntoIterator<Item = &'a Step>) -> Result<String> {
        steps
            .into_iter()
            .map(|step| Ok(self.todo_line(step)? + "\n"))
            .collect()
    }
}
