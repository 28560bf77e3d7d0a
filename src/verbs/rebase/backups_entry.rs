//! One line of `backups`, with the shell commands that bring back what it holds.

use std::path::Path;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;

use crate::checkout::only_staged_in;
use crate::drive;
use crate::git::{Environment, Repo, short_ref};
use crate::history::date;
use crate::journal::aside::{self, SetAside};
use crate::journal::backup::{self, Kept, SAVED_TIP};
use crate::journal::{self, Phase, Run, RunKind};
use crate::model::{Id, RepoPath, Result, shell_word};
use crate::render::{ACCENT, FAINT, NOTICE, PLAIN, Page, Render};
use crate::rewrite::RefMove;

/// More paths than this do not go into a command.
const MOST_PATHS: usize = 30;

#[derive(Serialize, JsonSchema)]
pub struct ListedBackup {
    id: String,
    time: String,
    /// `rebase` or `sync` for a run; for saved work, the verb that saved it; `set_aside` for files
    /// alone.
    kind: String,
    branch: Option<String>,
    refs: Vec<ListedRef>,
    /// What a run moved.
    moved: Vec<RefMove>,
    /// Files that could not be put back.
    set_aside: Vec<SetAside>,
    /// A shell command.
    restore: String,
    /// What it holds beyond that.
    also: Vec<Further>,
}

#[derive(Serialize, JsonSchema)]
struct ListedRef {
    #[serde(rename = "ref")]
    name: String,
    sha: Id,
}

#[derive(Serialize, JsonSchema)]
struct Further {
    what: &'static str,
    restore: String,
}

impl ListedBackup {
    pub fn of(repo: &Repo, kept: &Kept) -> Result<Self> {
        let mut listed = Self {
            id: kept.id.clone(),
            time: date::local(kept.time, &TimeZone::system()),
            kind: "set_aside".into(),
            branch: None,
            refs: kept
                .refs
                .iter()
                .map(|(name, sha)| ListedRef {
                    name: name.clone(),
                    sha: *sha,
                })
                .collect(),
            moved: kept.moved.clone(),
            set_aside: aside::list(&repo.env, &kept.id)
                .into_iter()
                .filter(|file| !file.restored)
                .collect(),
            restore: String::new(),
            also: Vec::new(),
        };
        match (&kept.moved[..], kept.saved.first()) {
            ([], Some((kind, commit))) => listed.describe_saved(repo, kind, *commit)?,
            ([], None) => listed.describe_files(&repo.env),
            _ => listed.describe_run(
                repo,
                kept,
                journal::load(&repo.env, &kept.id).ok().flatten(),
            )?,
        }
        Ok(listed)
    }

    fn describe_files(&mut self, env: &Environment) {
        let copy = |aside::Slot { path, kept, .. }| {
            let beside = [
                path.under(&env.root).as_os_str().as_encoded_bytes(),
                b".set-aside",
            ]
            .concat();
            format!(
                "cp -Rp {} {}",
                shell_word(kept.as_os_str().as_encoded_bytes()),
                shell_word(&beside)
            )
        };
        self.restore =
            Vec::from_iter(aside::kept_files(env, &self.id).into_iter().map(copy)).join(" && ");
    }

    fn describe_run(&mut self, repo: &Repo, kept: &Kept, run: Option<Run>) -> Result<()> {
        let is = |test: fn(&Run) -> bool| run.as_ref().is_some_and(test);
        self.kind = match run.as_ref().and_then(|run| run.series().direct.as_ref()) {
            Some(edit) => &edit.verb,
            None if is(|run| run.kind == RunKind::Sync) => "sync",
            None if is(|run| run.kind == RunKind::Restack) => "restack",
            None => "rebase",
        }
        .into();
        let name = run
            .as_ref()
            .map_or(kept.moved.first().map(|moved| &*moved.name), |run| {
                run.series().branch.as_deref()
            });
        self.branch = name.map(|name| short_ref(name).into());
        let redo = if is(|run| run.phase() == Phase::Undone) {
            " --redo"
        } else {
            ""
        };
        self.restore = format!("git rebase-safe undo {}{redo}", self.id);

        let is_back = is(|run| {
            run.autostash()
                .is_some_and(|stash| stash.returned && !stash.conflicted)
        });
        if let Some((kind, stash)) = kept.saved.first()
            && !is_back
            && !drive::is_under_way_elsewhere(&repo.env, &self.id)
        {
            let name = backup::saved_ref(&self.id, kind);
            self.also.push(Further {
                what: "the uncommitted changes",
                restore: format!("git stash apply {name}"),
            });
            self.offer_staged(repo, &name, *stash)?;
        }
        Ok(())
    }

    /// Saved files go back into the working tree; where there are none, or very many, the commits
    /// get a branch.
    fn describe_saved(&mut self, repo: &Repo, kind: &str, commit: Id) -> Result<()> {
        let (name, saved) = (
            backup::saved_ref(&self.id, kind),
            repo.store.commit(commit)?,
        );
        let branch_at = |revision: &str| {
            format!(
                "git branch saved-{} {}",
                self.id,
                shell_word(revision.as_bytes())
            )
        };
        let (whole, commits) = (branch_at(&name), branch_at(&format!("{name}^")));
        self.kind = kind.into();
        if kind == SAVED_TIP {
            self.restore = whole;
            return Ok(());
        }
        let subject = saved.subject();
        self.branch = subject
            .strip_prefix("On ")
            .and_then(|rest| rest.split_once(':'))
            .map(|(branch, _)| branch.into());
        let changed = repo
            .store
            .changes_of(commit)?
            .into_iter()
            .filter(|change| change.new.is_some());
        let paths: Vec<RepoPath> = changed.map(|change| change.path).collect();
        self.restore = match paths.len() {
            0 => commits,
            1..=MOST_PATHS => {
                if matches!(kind, "abort" | "back" | "skip")
                    && let Some((made, head)) = saved.parent().zip(repo.refs.head()?.commit)
                    && !repo.store.is_ancestor(made, head)?
                {
                    self.also.push(Further {
                        what: "the commits made until then",
                        restore: commits,
                    });
                }
                restore_command(&repo.env, &format!("--source {name}"), &paths)
            }
            _ => whole,
        };
        let exact = journal::exact_files(&repo.env, &self.id);
        if !exact.is_empty() {
            let copies = exact
                .iter()
                .map(|(path, kept)| copy_command(kept, &path.under(&repo.env.root)));
            let copies = copies.collect::<Vec<_>>().join(" && ");
            match paths.len() {
                1..=MOST_PATHS => self.restore += &format!(" && {copies}"),
                _ => self.also.push(Further {
                    what: "the files as they were on disk",
                    restore: copies,
                }),
            }
        }
        self.offer_staged(repo, &name, commit)
    }

    fn offer_staged(&mut self, repo: &Repo, name: &str, stash: Id) -> Result<()> {
        let index = shell_word(format!("{name}^2").as_bytes());
        let restore = match &only_staged_in(&repo.store, stash)?[..] {
            [] => return Ok(()),
            paths if paths.len() <= MOST_PATHS => {
                restore_command(&repo.env, &format!("--staged --source {index}"), paths)
            }
            _ => format!("git branch staged-{} {index}", self.id),
        };
        self.also.push(Further {
            what: "what was only staged",
            restore,
        });
        Ok(())
    }
}

/// Git's version of a file may have other line ends or another mode, and lack what a filter strips.
fn copy_command(kept: &Path, place: &Path) -> String {
    let [kept, folder, place] = [kept, place.parent().unwrap_or(place), place]
        .map(|path| shell_word(path.as_os_str().as_encoded_bytes()));
    format!("mkdir -p {folder} && rm -f {place} && cp -Pp {kept} {place}")
}

fn restore_command(env: &Environment, options: &str, paths: &[RepoPath]) -> String {
    let root = shell_word(env.root.as_os_str().as_encoded_bytes());
    let place = if env.prefix.bytes().is_empty() {
        String::new()
    } else {
        format!(" -C {root}")
    };
    let words: Vec<String> = paths.iter().map(|path| shell_word(path.bytes())).collect();
    format!(
        "git{place} --literal-pathspecs restore {options} -- {}",
        words.join(" ")
    )
}

impl Render for ListedBackup {
    fn render(&self, page: &mut Page) {
        let branch = self
            .branch
            .as_ref()
            .map(|branch| format!(" on {branch}"))
            .unwrap_or_default();
        page.put(NOTICE, &self.id)
            .put(PLAIN, format!("  {}{branch}", self.kind))
            .line(FAINT, format!("  {}", self.time));
        page.line(ACCENT, format!("  {}", self.restore));
        for Further { what, restore } in &self.also {
            page.line(PLAIN, format!("  and for {what}:"))
                .line(ACCENT, format!("    {restore}"));
        }
        for file in &self.set_aside {
            page.line(
                PLAIN,
                format!(
                    "  your {} is at {}",
                    file.path,
                    file.saved_at.as_deref().unwrap_or_default()
                ),
            );
        }
    }
}
