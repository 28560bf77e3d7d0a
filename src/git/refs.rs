//! Refs and revisions. Under reftable there are no files to read, so git always has the last word.

use std::{
    collections::HashSet,
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::PathBuf,
};

use bstr::ByteSlice;

use super::{
    Repo,
    command::{nul_fields, unexpected_output},
};
use crate::model::{Call, Code, Failure, Id, Next, Result, ShellStep, VerbName};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// None on an unborn branch.
    pub commit: Option<Id>,
    /// The full name of the checked-out branch; none when detached.
    pub branch: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Ref {
    pub name: String,
    pub id: Id,
    /// Where a symbolic ref points.
    pub target: Option<String>,
    /// The full name of a branch's upstream.
    pub upstream: Option<String>,
}

/// One part of a transaction. `None` means that the ref does not exist, before or after.
#[derive(Clone, Debug)]
pub struct RefUpdate {
    pub name: String,
    pub from: Option<Id>,
    pub to: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReflogEntry {
    /// Where the ref pointed after this entry.
    pub id: Id,
    pub message: String,
}

impl ReflogEntry {
    /// Whether the command that it names ends in `word`, as `rebase (finish)` and `pull (finish)` do in `(finish)`.
    pub fn is_of(&self, word: &str) -> bool {
        self.message
            .split_once(':')
            .is_some_and(|(action, _)| action.ends_with(word))
    }
}

impl Head {
    pub fn detached_at(commit: Id) -> Self {
        Self {
            commit: Some(commit),
            branch: None,
        }
    }
}

/// `main` for `refs/heads/main`, `origin/main` for `refs/remotes/origin/main`.
pub fn short_ref(name: &str) -> &str {
    ["refs/heads/", "refs/remotes/", "refs/tags/"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name)
}

/// Under a name that we had to repair, the backup and the verdict would be of some other branch.
fn branch_name(name: &[u8]) -> Result<String> {
    name.to_str().map(str::to_owned).map_err(|_| {
        let repaired = name.to_str_lossy().replace('\u{fffd}', "_");
        let message = format!(
            "The name of the branch {:?} is not UTF-8. Rename it.",
            name.as_bstr()
        );
        Failure::usage(message).next(Next::Shell(ShellStep::RenameBranchTo(
            short_ref(&repaired).into(),
        )))
    })
}

pub fn is_valid_ref(name: &str) -> bool {
    !name.contains('\0') && git2::Reference::is_valid_name(name)
}

impl Repo {
    /// The text of a loose ref, where refs are files. It saves a process; git is asked about whatever is not there.
    fn loose_ref(&self, dir: &std::path::Path, name: &str) -> Option<String> {
        self.refs_are_files()
            .then(|| std::fs::read_to_string(dir.join(name)).ok())
            .flatten()
    }

    fn refs_are_files(&self) -> bool {
        self.config
            .get("extensions.refstorage")
            .is_none_or(|format| format == "files")
    }

    /// `CHERRY_PICK_HEAD` and its like.
    pub fn pseudo_ref(&self, name: &str) -> Result<Option<Id>> {
        if self.refs_are_files() {
            Ok(self.loose_ref(&self.git_dir, name).and_then(Id::parse))
        } else {
            self.lookup(name)
        }
    }

    pub fn set_pseudo_refs(&self, values: &[(&str, Option<Id>)]) -> Result<()> {
        if !self.refs_are_files() {
            let line = |&(name, id): &(&str, Option<Id>)| {
                id.map_or(format!("delete {name}\n"), |id| {
                    format!("update {name} {id}\n")
                })
            };
            let input: String = values.iter().map(line).collect();
            return self
                .acting()
                .args(["update-ref", "--no-deref", "--stdin"])
                .input(input)
                .run()
                .map(drop);
        }
        values.iter().try_for_each(|&(name, id)| match id {
            Some(id) => super::write_atomically(
                &self.git_dir.join(name),
                format!("{id}\n").as_bytes(),
                false,
            ),
            None => super::remove_if_present(&self.git_dir.join(name)),
        })
    }

    /// Git's spelling of an id that may be absent.
    pub(super) fn hex_or_null(&self, id: Option<Id>) -> String {
        id.map_or_else(
            || "0".repeat(self.empty_tree().raw().len() * 2),
            |id| id.to_string(),
        )
    }

    pub fn head(&self) -> Result<Head> {
        if let Some(text) = self.loose_ref(&self.git_dir, "HEAD") {
            let branch = text
                .strip_prefix("ref: ")
                .map(|name| name.trim_end().to_owned());
            let target = branch
                .as_ref()
                .map_or(Some(text), |name| self.loose_ref(&self.common_dir, name));
            if let Some(commit) = target.and_then(Id::parse) {
                return Ok(Head {
                    commit: Some(commit),
                    branch,
                });
            }
        }
        let output = self
            .reading()
            .args(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"])
            .output()?;
        let mut lines = output.stdout.lines();
        if let (true, Some(commit), Some(name)) =
            (output.ok(), lines.next().and_then(Id::parse), lines.next())
        {
            return Ok(Head {
                commit: Some(commit),
                branch: (name != b"HEAD").then(|| branch_name(name)).transpose()?,
            });
        }
        match self
            .reading()
            .args(["symbolic-ref", "--quiet", "HEAD"])
            .answer()?
        {
            Some(branch) if self.lookup("HEAD")?.is_none() => Ok(Head {
                commit: None,
                branch: Some(branch.trim_end().to_str_lossy().into_owned()),
            }),
            _ => Err(output.failure()),
        }
    }

    /// Refuses if HEAD is no longer what was `seen`.
    pub fn require_head(&self, seen: &Head) -> Result<()> {
        let now = self.head()?;
        if now == *seen {
            return Ok(());
        }
        let name = now.branch.as_deref().map_or("a detached HEAD", short_ref);
        let what = match now.commit {
            Some(commit) if now.branch == seen.branch => {
                format!(
                    "moved {} to {}",
                    now.branch.as_deref().map_or("HEAD", short_ref),
                    self.commit(commit)?
                )
            }
            _ => format!("checked out {name}"),
        };
        let message =
            format!("Another process or a hook has {what} meanwhile. That is left as it is.");
        Err(Failure::new(Code::HeadMoved, message)
            .fact("head", now.commit)
            .next(Call::new(VerbName::Status)))
    }

    /// The commit that a name of ours stands for, if it exists.
    pub fn lookup(&self, name: &str) -> Result<Option<Id>> {
        Ok(self.lookup_all(&[name])?.pop().flatten())
    }

    /// The commits that revisions stand for, in one process. A name is never taken for an option.
    pub fn lookup_all(&self, names: &[&str]) -> Result<Vec<Option<Id>>> {
        let ask = |names: Vec<String>| -> Result<Vec<(Option<Id>, bool)>> {
            let input: String = names
                .iter()
                .map(|name| format!("{}\n", name.replace(['\n', '\r', '\0'], "\x01")))
                .collect();
            let output = self
                .reading()
                .args(["cat-file", "--batch-check=%(objectname) %(objecttype)"])
                .input(input)
                .output()?;
            // Git dies, instead of answering, at a name like `@{upstream}` that it cannot resolve.
            if output.code == Some(128)
                && names
                    .iter()
                    .any(|name| name.contains("@{") || name.contains(":"))
            {
                return Ok(vec![(None, false); names.len()]);
            }
            let output = output.success()?;
            let answer = |line: &[u8]| match line.rsplit_once_str(" ") {
                Some((id, b"commit")) => (Id::parse(id), false),
                Some((_, kind)) => (None, matches!(kind, b"tag" | b"ambiguous")),
                None => (None, false),
            };
            Ok(output.lines().map(answer).collect())
        };
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let answers = ask(names.iter().map(|&name| name.into()).collect())?;
        if answers.len() != names.len() {
            return Err(unexpected_output(b""));
        }
        let peel = |name: &str| {
            Ok(ask(vec![format!("{name}^{{commit}}")])?
                .pop()
                .and_then(|(id, _)| id))
        };
        names
            .iter()
            .zip(answers)
            .map(|(name, (id, needs_peeling))| if needs_peeling { peel(name) } else { Ok(id) })
            .collect()
    }

    /// The commit that a revision typed by the caller stands for.
    pub fn revision(&self, text: &str) -> Result<Id> {
        Ok(self.revisions(&[text])?[0])
    }

    /// Like `revision`, for several at once: one id each, in order.
    pub fn revisions(&self, texts: &[&str]) -> Result<Vec<Id>> {
        let texts: Vec<&str> = texts.iter().map(|text| text.trim()).collect();
        let ids = self.lookup_unambiguous(&texts)?;
        let unknown = |text: &str| {
            let message = format!(
                "{text:?} names no commit here. Give a branch, a tag or a sha; fetch first if it is on a remote."
            );
            Failure::new(Code::UnknownRevision, message).fact("revision", text)
        };
        let found = texts.iter().zip(ids);
        found
            .map(|(text, id)| {
                id.filter(|_| !text.starts_with('-'))
                    .ok_or_else(|| unknown(text))
            })
            .collect()
    }

    /// Git silently prefers a tag to a branch of the same name.
    fn lookup_unambiguous(&self, texts: &[&str]) -> Result<Vec<Option<Id>>> {
        let stems = texts
            .iter()
            .filter_map(|text| text.split(['~', '^']).next()?.split("@{").next());
        let stems: Vec<&str> = stems
            .filter(|stem| !matches!(*stem, "" | "HEAD" | "@") && Id::parse(stem).is_none())
            .collect();
        let meanings = |stem: &str| {
            ["refs/", "refs/tags/", "refs/heads/", "refs/remotes/"]
                .map(|prefix| format!("{prefix}{stem}"))
        };
        let candidates: Vec<String> = stems.iter().flat_map(|stem| meanings(stem)).collect();
        let mut ids = self.lookup_all(
            &candidates
                .iter()
                .map(String::as_str)
                .chain(texts.iter().copied())
                .collect::<Vec<_>>(),
        )?;
        let found = ids.split_off(candidates.len());
        for ((stem, names), ids) in stems.iter().zip(candidates.chunks(4)).zip(ids.chunks(4)) {
            let existing: Vec<(&String, Id)> = names
                .iter()
                .zip(ids)
                .filter_map(|(name, id)| Some((name, (*id)?)))
                .collect();
            if existing.windows(2).any(|pair| pair[0].1 != pair[1].1) {
                let names: Vec<&str> = existing.iter().map(|(name, _)| name.as_str()).collect();
                let message = format!(
                    "{stem:?} could mean {}, which differ. Give the full name.",
                    names.join(" or ")
                );
                let show = Next::Shell(ShellStep::ListRefs(
                    names.iter().map(|&name| name.into()).collect(),
                ));
                return Err(Failure::new(Code::AmbiguousRevision, message)
                    .fact("revision", stem)
                    .fact("candidates", names)
                    .next(show));
            }
        }
        Ok(found)
    }

    /// The refs at or below these names.
    pub fn refs(&self, prefixes: &[&str]) -> Result<Vec<Ref>> {
        let format = "--format=%(objectname) %(refname) %(symref) %(upstream)";
        let output = self
            .reading()
            .args(["for-each-ref", format, "--"])
            .args(prefixes)
            .run()?;
        let parse = |line: &[u8]| {
            let [id, name, target, upstream] =
                line.to_str().ok()?.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let present = |text: &str| (!text.is_empty()).then(|| text.to_owned());
            Some(Ref {
                name: name.into(),
                id: Id::parse(id)?,
                target: present(target),
                upstream: present(upstream),
            })
        };
        Ok(output.lines().filter_map(parse).collect())
    }

    /// Moves all of the refs or none. `HEAD` means the detached HEAD itself.
    pub fn update_refs(&self, updates: &[RefUpdate], reason: &str) -> Result<()> {
        let hex = |id| self.hex_or_null(id);
        let line = |update: &RefUpdate| {
            let option = if update.name == "HEAD" {
                "option no-deref\0"
            } else {
                ""
            };
            format!(
                "{option}update {}\0{}\0{}\0",
                update.name,
                hex(update.to),
                hex(update.from)
            )
        };
        if !updates.is_empty() {
            let input: String = updates.iter().map(line).collect();
            self.acting()
                .args(["update-ref", "-m", reason, "--stdin", "-z"])
                .input(input)
                .run()?;
        }
        Ok(())
    }

    /// Moves HEAD alone, detached, if it is still at `from`. It never moves a branch.
    pub fn move_head(&self, from: Option<Id>, to: Id, reason: &str) -> Result<()> {
        self.update_refs(
            &[RefUpdate {
                name: "HEAD".into(),
                from,
                to: Some(to),
            }],
            reason,
        )
    }

    /// HEAD's latest entries, newest first. Where refs are files it costs no process.
    pub fn recent_head_log(&self) -> Result<Vec<ReflogEntry>> {
        const ENTRIES: usize = 100;
        const BYTES: u64 = 64 << 10;
        if !self.refs_are_files() {
            return self.reflog("HEAD", ENTRIES);
        }
        let mut tail = Vec::new();
        // A repository may keep no reflog.
        let _ = File::open(self.git_dir.join("logs/HEAD")).and_then(|mut log| {
            log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(BYTES)))?;
            log.read_to_end(&mut tail)
        });
        let parse = |line: &[u8]| {
            let (fields, message) = line.split_once_str("\t").unwrap_or((line, b""));
            Some(ReflogEntry {
                id: Id::parse(fields.split_str(" ").nth(1)?)?,
                message: message.to_str_lossy().into_owned(),
            })
        };
        Ok(tail.lines().rev().take(ENTRIES).filter_map(parse).collect())
    }

    /// Sets refs of our own, whatever they held.
    pub fn set_refs(&self, refs: &[(String, Id)]) -> Result<()> {
        let input: String = refs
            .iter()
            .map(|(name, id)| format!("update {name}\0{id}\0\0"))
            .collect();
        self.acting()
            .args(["update-ref", "--stdin", "-z"])
            .input(input)
            .run()
            .map(drop)
    }

    /// The newest `limit` entries, newest first; none where the ref keeps no log.
    pub fn reflog(&self, name: &str, limit: usize) -> Result<Vec<ReflogEntry>> {
        let walk = [
            "log",
            "--walk-reflogs",
            "--ignore-missing",
            "-z",
            "--format=%H %gs",
            &format!("--max-count={limit}"),
            name,
            "--",
        ];
        let output = self.reading().args(walk).run()?;
        let parse = |record: &[u8]| {
            let (id, message) = record.split_once_str(" ")?;
            Some(ReflogEntry {
                id: Id::parse(id)?,
                message: message.to_str_lossy().into_owned(),
            })
        };
        Ok(nul_fields(&output).filter_map(parse).collect())
    }

    /// The last of `commits` that the ref `name` has ever pointed at.
    pub fn last_former_tip(&self, name: &str, commits: &[Id]) -> Result<Option<Id>> {
        const REMEMBERED: usize = 1000;
        let former: HashSet<Id> = if self.refs_are_files() {
            // The file also has the value from before its first entry, and costs no process.
            let log = std::fs::read(self.common_dir.join("logs").join(name)).unwrap_or_default();
            log.lines()
                .rev()
                .take(REMEMBERED)
                .flat_map(|entry| entry.splitn_str(3, " ").take(2))
                .filter_map(Id::parse)
                .collect()
        } else {
            self.reflog(name, REMEMBERED)?
                .into_iter()
                .map(|entry| entry.id)
                .collect()
        };
        Ok(commits
            .iter()
            .copied()
            .rfind(|commit| former.contains(commit)))
    }

    /// The branches that other worktrees have checked out or are rebasing, with each worktree's root.
    pub fn branches_elsewhere(&self) -> Result<Vec<(String, PathBuf)>> {
        if !self.common_dir.join("worktrees").exists() {
            return Ok(Vec::new());
        }
        let format = "--format=%(refname)%00%(worktreepath)%00";
        let output = self
            .reading()
            .args(["for-each-ref", format, "refs/heads"])
            .run()?;
        let (mut fields, mut found) = (nul_fields(&output), Vec::new());
        while let (Some(name), Some(root)) = (fields.next(), fields.next()) {
            if !root.is_empty() && root.to_path_lossy() != self.root {
                found.push((
                    name.trim().to_str_lossy().into_owned(),
                    root.to_path_lossy().into_owned(),
                ));
            }
        }
        let linked = std::fs::read_dir(self.common_dir.join("worktrees"))
            .into_iter()
            .flatten()
            .flatten();
        for git_dir in linked
            .map(|entry| entry.path())
            .chain([self.common_dir.clone()])
            .filter(|dir| *dir != self.git_dir)
        {
            let read = |file| {
                std::fs::read_to_string(git_dir.join("rebase-merge").join(file)).unwrap_or_default()
            };
            let names = read("head-name") + &read("update-refs");
            found.extend(
                names
                    .lines()
                    .filter(|line| line.starts_with("refs/"))
                    .map(|name| (name.into(), git_dir.clone())),
            );
        }
        Ok(found)
    }
}
