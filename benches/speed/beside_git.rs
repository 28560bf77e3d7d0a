//! The same job done by us and by git.

use std::{fs, path::Path};

use anyhow::{Result, ensure};

use crate::jj::compare_with_jj;
use crate::stacks;
use crate::{
    histories::{self, Shape},
    timing::{Bench, Entry, RESET, RESTORE, Repo, SAVE},
};

const OURS: Entry = ("ours", RESET, "git rebase-safe start main");
const GIT: Entry = ("git rebase", RESET, "git rebase -q main");

pub fn on_synthetic_histories(bench: &Bench) -> Result<()> {
    for (name, files, commits) in [
        ("small: 3 commits", 20, 3),
        ("medium: 50 commits, 30,000 files", 30_000, 50),
        ("large: 50 commits, 100,000 files", 100_000, 50),
    ] {
        if bench.wants(name) {
            let repo = histories::synthetic(bench, Shape::Plain, bench.size(files), commits)?;
            rebases(&repo, name)?;
        }
    }
    conflicted_stops(bench)?;
    checks(bench)?;
    stacked_branches(bench)
}

fn checks(bench: &Bench) -> Result<()> {
    let name = "check: 20 commits, a check of one second";
    if !bench.wants(name) {
        return Ok(());
    }
    let repo = histories::synthetic(bench, Shape::Plain, 2_000, 20)?;
    // Git's one command rebases too, so our first time includes the rebase.
    let check = "git rebase-safe check main --command 'sleep 1'";
    let anew = format!("{RESET} && git rebase-safe check --clean");
    let both = format!("git rebase-safe start main && {check}");
    let checked = format!("{RESET} && {both}");
    let entries: [Entry; 3] = [
        ("ours, with the rebase", &anew, &both),
        (
            "git rebase --exec",
            RESET,
            "git rebase -q --exec 'sleep 1' main",
        ),
        ("ours, repeated", &checked, check),
    ];
    repo.ensure_same_trees(&entries)?;
    repo.compare(name, &entries)
}

fn conflicted_stops(bench: &Bench) -> Result<()> {
    let name = "stops: 200 conflicts, each resolved and continued";
    if !bench.wants(name) {
        return Ok(());
    }
    let repo = histories::synthetic(bench, Shape::AllConflicts, 2_000, bench.size(200))?;
    repo.sh(SAVE)?;
    let files = repo.sh("git log --reverse --format= --name-only main..feature")?;
    // Each command but the last exits with 1, for the next stop.
    let script = |start: &str, answer: &str, go_on: &str| {
        let files = files.replace('\n', " ");
        format!("{start}; for file in {files}; do {answer} || exit; {go_on}; done")
    };
    let ours = script(
        OURS.2,
        "git rebase-safe resolve $file --take replaying",
        "git rebase-safe proceed",
    );
    let gits = script(
        GIT.2,
        "git checkout --theirs $file && git add $file",
        "git rebase --continue",
    );
    check_and_compare(
        &repo,
        name,
        [("ours", RESTORE, &ours), ("git rebase", RESTORE, &gits)],
    )
}

fn stacked_branches(bench: &Bench) -> Result<()> {
    let name = "stack: --update-refs with 500 branches";
    if !bench.wants(name) {
        return Ok(());
    }
    let repo = histories::synthetic(bench, Shape::Stacked, 2_000, bench.size(500))?;
    repo.sh(SAVE)?;
    let entries = [
        ("ours", RESTORE, "git rebase-safe start main --update-refs"),
        ("git rebase", RESTORE, "git rebase -q --update-refs main"),
    ];
    check_and_compare(&repo, name, entries)
}

pub fn on_real_history(bench: &Bench, path: Option<&Path>) -> Result<()> {
    type Case = fn(&Repo, &str) -> Result<()>;
    let cases: [(&str, Case); 10] = [
        ("real: 50 clean commits", rebases),
        ("real: 50 commits, signed with ssh", signed),
        (
            "real: 50 commits, under husky's idle hooks",
            under_idle_hooks,
        ),
        ("real: the forecast", forecast),
        ("real: rewording the 50th commit back", rewording),
        ("real: the verdict", verdict),
        ("real: commit and fetch under our hooks", under_our_hooks),
        ("real: start --branch with 50 commits", stacks::one_branch),
        (
            "real: restack, 20 branches of 5 commits",
            stacks::whole_stack,
        ),
        // This one comes last, since it leaves a rebase stopped.
        ("real: status at a conflict", status),
    ];
    let wanted: Vec<_> = cases.iter().filter(|(name, _)| bench.wants(name)).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let Some(path) = path else {
        println!("real: left out, since no --repo was given");
        return Ok(());
    };
    let repo = histories::real(bench, path)?;
    wanted.iter().try_for_each(|(name, case)| case(&repo, name))
}

fn check_and_compare(repo: &Repo, name: &str, entries: [Entry; 2]) -> Result<()> {
    repo.ensure_same_trees(&entries)?;
    repo.compare(name, &entries)
}

/// A plain rebase, also with `git replay` and jj where they are installed.
fn rebases(repo: &Repo, name: &str) -> Result<()> {
    let mut entries = vec![OURS, GIT];
    repo.ensure_same_trees(&entries)?;
    let replay = (
        "git replay (no checkout)",
        "git checkout -q --detach before && git branch -f feature",
        "git replay --onto main main..feature",
    );
    if repo.sh(&format!("{} && {}", replay.1, replay.2)).is_ok() {
        entries.push(replay);
    }
    repo.compare(name, &entries)?;
    repo.sh(RESET)?;
    compare_with_jj(repo, ":", "feature")
}

fn signed(repo: &Repo, name: &str) -> Result<()> {
    repo.sh(
        r#"ssh-keygen -q -t ed25519 -N '' -f .git/key && git config gpg.format ssh &&
        git config user.signingKey "$PWD/.git/key" && git config commit.gpgSign true"#,
    )?;
    for (contender, reset, line) in [OURS, GIT] {
        repo.sh(&format!("{reset} && {line}"))?;
        let commits = repo.sh("git rev-list main..feature | git cat-file --batch")?;
        let signatures = commits.matches("BEGIN SSH SIGNATURE").count();
        ensure!(signatures == 50, "{contender} signed {signatures} of 50");
    }
    check_and_compare(repo, name, [OURS, GIT])?;
    repo.sh("git config --unset commit.gpgSign").map(drop)
}

/// Husky 9 installs a stub for every hook. Each sources one shared script, which ends at once
/// unless the user has written that hook. Here the user has written none.
fn under_idle_hooks(repo: &Repo, name: &str) -> Result<()> {
    const HOOKS: &str = "applypatch-msg commit-msg post-applypatch post-checkout post-commit \
        post-merge post-rewrite pre-applypatch pre-auto-gc pre-commit pre-merge-commit pre-push \
        pre-rebase prepare-commit-msg";
    // An idle hook of husky's starts `env`, a shell and four small programs, and so do these.
    const STUB: &str = "#!/usr/bin/env sh\n. \"$(dirname \"$0\")/h\"";
    const SHARED: &str = r#"n=$(basename "$0")
s=$(dirname "$(dirname "$0")")/$n
[ ! -f "$s" ] && exit 0
exec sh "$s" "$@"
"#;
    let stubs = repo.dir.join(".husky/_");
    fs::create_dir_all(&stubs)?;
    fs::write(stubs.join(".gitignore"), "*")?;
    fs::write(stubs.join("h"), SHARED)?;
    for hook in HOOKS.split(' ') {
        fs::write(stubs.join(hook), STUB)?;
    }
    repo.sh(
        "chmod +x .husky/_/* && git config core.hooksPath .husky/_ && git hook run pre-rebase",
    )?;
    check_and_compare(repo, name, [OURS, GIT])?;
    repo.sh("git config --unset core.hooksPath").map(drop)
}

/// What `setup --hooks` costs outside a rebase. The same repository is timed with them and with
/// an empty folder of hooks.
fn under_our_hooks(repo: &Repo, name: &str) -> Result<()> {
    repo.sh("git rebase-safe setup --hooks && mkdir .git/no-hooks")?;
    let edit = format!("{RESET} && echo more >>$(git diff --name-only HEAD~ | head -1)");
    let forget =
        "git for-each-ref --format='delete %(refname)' refs/fetched | git update-ref --stdin";
    repo.sh("for n in $(seq 20); do git branch offered/$n before~$n; done")?;
    for (what, reset, line) in [
        ("commit", &*edit, "commit -am More"),
        (
            "fetch of 20 branches",
            forget,
            "fetch . 'refs/heads/offered/*:refs/fetched/*'",
        ),
    ] {
        let [with, without] = ["hooks", "no-hooks"]
            .map(|folder| format!("exec git -c core.hooksPath=.git/{folder} {line}"));
        repo.compare(
            &format!("{name}: {what}"),
            &[("with them", reset, &with), ("without", reset, &without)],
        )?;
    }
    repo.sh(&format!(
        "{forget} && git rebase-safe setup --hooks --remove"
    ))?;
    repo.sh(
        "git for-each-ref --format='delete %(refname)' refs/heads/offered | git update-ref --stdin",
    )
    .map(drop)
}

fn forecast(repo: &Repo, name: &str) -> Result<()> {
    repo.compare(
        name,
        &[("ours", RESET, "git rebase-safe preflight main"), GIT],
    )
}

fn rewording(repo: &Repo, name: &str) -> Result<()> {
    let ours = "git rebase-safe start HEAD~50 --reword HEAD~49=new";
    let gits = "GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/reword/' GIT_EDITOR='echo new >' \
        git rebase -q -i HEAD~50";
    check_and_compare(
        repo,
        name,
        [("ours", RESET, ours), ("git rebase -i", RESET, gits)],
    )
}

fn verdict(repo: &Repo, name: &str) -> Result<()> {
    repo.sh(&format!("{RESET} && {}", GIT.2))?;
    let entries = [
        ("ours", ":", "git rebase-safe verify before --base main"),
        (
            "git range-diff",
            ":",
            "git range-diff main..before main..feature",
        ),
    ];
    repo.compare(name, &entries)
}

fn status(repo: &Repo, name: &str) -> Result<()> {
    let conflict = r#"file=$(git diff --name-only before~50 main --diff-filter=M | head -1) &&
        echo new >"$file" && git commit -qam conflict"#;
    repo.sh(&format!(
        "{RESET} && {conflict} && ! {}; sleep 1; git status",
        OURS.2
    ))?;
    let entries = [
        ("ours", ":", "git rebase-safe status"),
        ("git status", ":", "git status"),
    ];
    repo.compare(name, &entries)
}
