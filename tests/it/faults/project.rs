//! The repository that the faults happen in, and what its owner would see of it.

use std::{fs, sync::LazyLock};

use regex::Regex;

use crate::support::{EPOCH, Sandbox, files};

/// `feature` is checked out, with `stack` in the middle of it. It conflicts with `main` at "Change
/// a", and not with `calm`. Its first commit tracks `.env`, which is ignored and which a later one
/// removes.
pub fn project() -> Sandbox {
    let repo = Sandbox::new();
    repo.set_env("GIT_AUTHOR_DATE", format!("@{EPOCH} +0000"));
    let made = repo.sh(r#"set -e
        git config core.checkStat minimal
        git config core.trustctime false
        commit() { git add -A; git commit -q --author='Author <author@example.com>' -m "$1"; }
        echo .env >.gitignore; echo a >a.txt; echo staged >staged.txt; echo unstaged >unstaged.txt; commit Base
        git checkout -q -b calm; echo up >up.txt; echo more >>.gitignore; commit Upstream
        git checkout -q -b main-to-be; echo 'a of main' >a.txt; commit 'Change a on main'
        git checkout -q -b feature main; git branch -M main-to-be main
        echo one >one.txt; echo example >.env; git add -f .env; commit 'Add one'
        echo 'a of feature' >a.txt; git rm -q .env; commit 'Change a'; git branch stack
        echo two >two.txt; echo three >three.txt; commit 'Add two'
        echo 'two, mended' >two.txt; commit 'fixup! Add two'
        echo four >four.txt; commit 'Add four'
        git repack -adq"#);
    assert!(made.status.success(), "{made:?}");
    repo
}

/// Work that no commit holds: a file in the way, one that is not, a staged change and an unstaged
/// one.
pub fn add_uncommitted_work(repo: &Sandbox) {
    repo.write(".env", "secret\n");
    repo.write("scratch.txt", "scratch\n");
    repo.write("staged.txt", "staged, and changed\n");
    repo.write("unstaged.txt", "unstaged, and changed\n");
    repo.git(&["add", "staged.txt"]);
}

/// Without the times in ids and in the names of siblings.
pub fn timeless(text: &str) -> String {
    static TIME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\d{8}-\d{6}(-\d{3})?").unwrap());
    TIME.replace_all(text, "TIME").into_owned()
}

/// The branches with their histories, HEAD, the stash, the index and every working file, one fact a
/// line.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct World(Vec<String>);

impl World {
    pub fn of(repo: &Sandbox) -> Self {
        let format = "--format=commit [%D] %an %at %B";
        let log = [
            "log",
            "--topo-order",
            "--decorate-refs=refs/heads",
            "--decorate-refs=HEAD",
            "--raw",
            format,
        ];
        let mut text =
            repo.git(&[&log[..], &["--branches", "--glob=refs/stas[h]", "HEAD"]].concat());
        text += &format!("\n{}\n", repo.git(&["ls-files", "--stage"]));
        for (path, content) in files(&repo.dir, ".git") {
            text += &format!("file {} {}\n", path.display(), content.escape_ascii());
        }
        // A second worktree, where there is one.
        if repo.exists("../rest") {
            text += &format!("{}\n", repo.at("../rest").git(&["ls-files", "--stage"]));
            for (path, content) in files(&repo.dir.join("../rest"), ".git") {
                text += &format!("other file {} {}\n", path.display(), content.escape_ascii());
            }
        }
        for name in [
            "rebase-merge",
            "CHERRY_PICK_HEAD",
            "MERGE_HEAD",
            "sequencer",
        ] {
            text += if repo.exists(format!(".git/{name}")) {
                name
            } else {
                ""
            };
        }
        Self(
            timeless(&text)
                .lines()
                .filter(|line| !line.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    /// Ok if this is one of `expected`; otherwise how it differs from the nearest.
    pub fn is_among(&self, expected: &[&Self]) -> Result<(), String> {
        let only = |sign: char, one: &Self, other: &Self| -> Vec<String> {
            one.0
                .iter()
                .filter(|line| !other.0.contains(line))
                .map(|line| format!("{sign}{line}"))
                .collect()
        };
        let differences = expected
            .iter()
            .map(|other| [only('-', other, self), only('+', self, other)].concat());
        match expected.contains(&self) {
            true => Ok(()),
            false => Err(format!(
                "ended elsewhere: {:?}",
                differences.min_by_key(Vec::len).unwrap()
            )),
        }
    }
}

/// A copy of the repository, and of its remote if it has one, that can be put back in the same
/// place.
pub struct Saved<'a> {
    repo: &'a Sandbox,
    name: &'static str,
}

impl<'a> Saved<'a> {
    pub fn of(repo: &'a Sandbox, name: &'static str) -> Self {
        let copied = repo.sh(&format!(
            "cd .. && rm -rf {name} && mkdir {name} && exec cp -Rp re* {name}"
        ));
        assert!(copied.status.success(), "{copied:?}");
        Self { repo, name }
    }

    pub fn restore(&self) {
        let home = self.repo.home();
        let mut copy = self.repo.command("cp");
        for entry in fs::read_dir(home.join(self.name))
            .unwrap()
            .map(Result::unwrap)
        {
            fs::remove_dir_all(home.join(entry.file_name())).unwrap();
            copy.arg("-Rp").arg(entry.path());
            assert!(copy.current_dir(home).arg(".").status().unwrap().success());
            copy = self.repo.command("cp");
        }
    }
}
