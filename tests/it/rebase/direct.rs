//! A run that needs no stop: it lands with no sequencer, and leaves what `git rebase` leaves.

use super::fixtures::*;
use crate::support::system::identity;
use crate::support::{Reply, Sandbox};

/// Runs the product, and returns its reply with the git commands that it started.
fn traced(repo: &Sandbox, arguments: &[&str]) -> (Reply, String) {
    repo.write("../trace", "");
    repo.set_env("REBASE_SAFE_LOG", repo.home().join("trace"));
    (repo.run(arguments), repo.read("../trace"))
}

#[track_caller]
fn run_directly(repo: &Sandbox, arguments: &[&str]) -> Reply {
    let (reply, trace) = traced(repo, arguments);
    assert!(
        trace.contains("\"update-ref ") && !trace.contains("\"rebase "),
        "{trace}"
    );
    assert_eq!(reply["verdict"]["ok"], true, "{:#}", reply.json);
    reply.state("idle")
}

#[test]
fn the_log_has_each_git_command_with_its_time() {
    let repo = conflicting();
    let (_, trace) = traced(&repo, &["start", "main"]);
    assert!(
        trace
            .lines()
            .any(|line| line.contains("\"rebase --interactive") && line.contains("took=")),
        "{trace}"
    );
    repo.set_env("REBASE_SAFE_LOG", "1");
    let output = repo.sh("git-rebase-safe --json status");
    assert!(String::from_utf8_lossy(&output.stderr).contains("\"rev-parse "));
    Reply::new(output).state("conflicted");
}

/// All that a rebase leaves besides its commits.
fn traces(repo: &Sandbox) -> Vec<String> {
    let reflog = |name| repo.git(&["reflog", "--format=%H %gs", name]);
    // Git's own sequencer has an entry for each commit, and checks out the base first.
    let head_log = reflog("HEAD");
    let actions = head_log.lines().map(|line| {
        line.split_once(' ')
            .unwrap()
            .1
            .split(": checkout")
            .next()
            .unwrap()
    });
    let ends: Vec<&str> = actions
        .filter(|action| {
            !action.starts_with("rebase (")
                || action.contains("(start)")
                || action.contains("(finish)")
        })
        .collect();
    vec![
        repo.git(&["log", "--format=raw", "--notes", "feature", "stack", "HEAD"]),
        repo.git(&["status", "--short", "--branch"]),
        reflog("feature"),
        reflog("stack"),
        ends.join("\n"),
        repo.rev("ORIG_HEAD"),
        repo.read("../log"),
    ]
}

#[test]
fn it_leaves_the_commits_reflogs_notes_and_hook_calls_of_git() {
    for is_detached in [false, true] {
        let prepared = || {
            let repo = clean();
            repo.commit("fixup! two", &[("two", "fixed\n")]);
            repo.git(&["branch", "stack", "feature~3"]);
            repo.git(&["config", "notes.rewriteRef", "refs/notes/commits"]);
            repo.git(&["notes", "add", "-m", "reviewed", "feature~1"]);
            if is_detached {
                repo.script("git checkout -q --detach && git branch -f feature main");
            }
            repo.write_script(".git/hooks/pre-rebase", "echo pre-rebase \"$@\" >>../log");
            repo.write_script(
                ".git/hooks/post-checkout",
                "echo post-checkout $1 $3 >>../log",
            );
            repo.write_script(
                ".git/hooks/post-rewrite",
                "test $1 != rebase || { git rev-parse stack; cat; } >>../log",
            );
            repo
        };
        let (ours, gits) = (prepared(), prepared());
        run_directly(&ours, &["start", "main", "--autosquash", "--update-refs"]).ok();
        gits.script("GIT_SEQUENCE_EDITOR=: git rebase -q -i --autosquash --update-refs main");
        // Git carries branches along after the hook, and we before it.
        let without_stack = |repo: &Sandbox| {
            let mut traces = traces(repo);
            let log = traces.pop().unwrap();
            traces.extend(
                log.lines()
                    .filter(|line| line.contains(' '))
                    .map(String::from),
            );
            traces
        };
        assert_eq!(without_stack(&ours), without_stack(&gits));
        assert_eq!(ours.rev("HEAD@{0}"), ours.rev("HEAD"));
        ours.git(&["fsck", "--no-dangling"]);
    }
}

#[test]
fn a_dirty_file_that_the_run_does_not_change_is_never_written() {
    for changes_one in [false, true] {
        let repo = Sandbox::new();
        let lines = "1\n2\n3\n4\n5\n";
        repo.commit(
            "base",
            &[
                ("shared", lines),
                ("edited", "old\n"),
                ("staged", "old\n"),
                ("gone", "old\n"),
            ],
        );
        repo.git(&["checkout", "-qb", "feature"]);
        repo.commit("there", &[("edited", "for a while\n")]);
        repo.commit("and back", &[("edited", "old\n")]);
        on_main(&repo, "upstream", &[("shared", &format!("0\n{lines}"))]);
        repo.script(
            "echo mine >>edited; echo mine >>staged; echo new >new; git add staged; git add -N \
             new; rm gone",
        );
        if changes_one {
            repo.script("echo mine >>shared");
        }
        // A rename, too, changes a file's ctime.
        let stamps = || {
            ["edited", "staged", "new"].map(|path| {
                let file = repo.dir.join(path).metadata().unwrap();
                #[cfg(unix)]
                let changed = {
                    use std::os::unix::fs::MetadataExt;
                    (file.ctime(), file.ctime_nsec())
                };
                #[cfg(windows)]
                let changed = "Windows has no ctime";
                (identity(&file), changed)
            })
        };
        let (before, status) = (stamps(), repo.git(&["status", "--short"]));
        run_directly(&repo, &["start", "main", "--autostash"]).ok();
        assert_eq!(
            (stamps(), repo.git(&["status", "--short"])),
            (before.clone(), status.clone())
        );
        assert_eq!(
            repo.read("shared"),
            format!("0\n{lines}{}", if changes_one { "mine\n" } else { "" })
        );
        repo.run(&["undo", "--autostash"]).ok();
        assert_eq!(
            (stamps(), repo.git(&["status", "--short"])),
            (before, status)
        );
    }
}

#[test]
fn a_dirty_file_that_a_hook_overwrites_is_named_and_kept() {
    let repo = clean();
    repo.write("one", "unsaved\n");
    repo.write_script(".git/hooks/post-checkout", "echo generated >one");
    let reply = repo.run(&["start", "main", "--autostash"]);
    assert!(warning(&reply, "hook_changed").contains("one"));
    assert!(warning(&reply, "autostash_conflict").contains("saved/autostash"));
    repo.run(&["backups", "--prune", "0"]).ok();
    assert!(repo.holds_anywhere("unsaved"));
}

#[test]
fn a_hook_neither_resets_nor_commits_uncommitted_work() {
    for (hook, script) in [
        ("post-checkout", "git checkout-index -f shared"),
        (
            "post-rewrite",
            "test $1 = amend || git commit -q --amend --no-edit",
        ),
    ] {
        let repo = clean();
        repo.script("echo staged >one && git add one && echo unstaged >shared");
        repo.write_script(format!(".git/hooks/{hook}"), script);
        run_directly(&repo, &["start", "main", "--autostash"]).ok();
        assert_eq!(repo.git(&["status", "--short"]), "M  one\n M shared");
        assert_eq!(
            repo.read("one") + &repo.read("shared"),
            "staged\nunstaged\n"
        );
    }
}

#[test]
fn a_carried_branch_that_cannot_move_is_left_to_finish() {
    let repo = clean();
    repo.script("git branch low feature~1 && touch .git/refs/heads/low.lock");
    let failed = repo.run(&["start", "main", "--update-refs"]);
    assert!(failed.json.to_string().contains("The run is not complete"));
    repo.script("rm .git/refs/heads/low.lock");
    repo.run(&["finish"]).ok().state("idle");
    assert_eq!(repo.subjects("main..feature"), ["one", "two", "three"]);
    assert_eq!(repo.rev("low"), repo.rev("feature~1"));
    assert_eq!(repo.rev("feature~3"), repo.rev("main"));
}

#[test]
fn a_reset_to_head_means_the_commit_that_was_just_made() {
    let repo = clean();
    let [one, two, three] = ["feature~2", "feature~1", "feature"].map(|name| repo.rev(name));
    repo.write(
        "../todo",
        format!("pick {one}\nreset HEAD\npick {two}\npick {three}\n"),
    );
    repo.run(&["start", "main", "--todo", "../todo"])
        .ok()
        .state("idle");
    assert_eq!(repo.subjects("main..feature"), ["one", "two", "three"]);
    assert_eq!(repo.rev("feature~3"), repo.rev("main"));
}

#[test]
fn a_stashed_file_whose_last_lines_were_deleted_since_is_kept() {
    let repo = clean();
    repo.commit("list", &[("list", "first\nsecond\n")]);
    repo.write("list", "stashed\n");
    repo.run(&["start", "main", "--autostash", "--edit", "HEAD"])
        .state("applied");
    repo.script("git rebase --quit && git checkout -q feature && echo first >list");
    let reply = repo.run(&["finish"]);
    assert!(warning(&reply, "checkout_cut_short").contains("saved/tidy"));
    assert_eq!(repo.read("list"), "stashed\n");
    let kept = repo.git(&[
        "for-each-ref",
        "--format=%(refname)",
        "refs/rebase-safe/*/saved/tidy",
    ]);
    assert_eq!(repo.git(&["show", &format!("{kept}:list")]), "first");
}

fn with_merges() -> Sandbox {
    let repo = clean();
    // Unlike a script's, these commits have fixed dates, so that two sandboxes get the same ids.
    repo.git(&["checkout", "-qb", "side", "feature~1"]);
    repo.commit("Side", &[("side", "side\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    repo.commit("four", &[("shared", "four\n")]);
    repo
}

#[test]
fn merges_are_made_in_memory_as_git_makes_them() {
    let (ours, gits) = (with_merges(), with_merges());
    let reply = run_directly(&ours, &["start", "main", "--rebase-merges"]).ok();
    gits.git(&["rebase", "-q", "--rebase-merges", "main"]);
    assert_eq!(ours.rev("feature"), gits.rev("feature"));
    assert_eq!(reply["replay"]["in_memory"], 6);
    assert_eq!(ours.git(&["for-each-ref", "refs/rewritten"]), "");
}

#[test]
fn plain_git_goes_on_with_the_labels_that_were_set_in_memory() {
    let (ours, gits) = (with_merges(), with_merges());
    ours.run(&["start", "main", "--rebase-merges", "--edit", "feature~2"])
        .state("applied");
    ours.git(&["rebase", "--continue"]);
    gits.git(&["rebase", "-q", "--rebase-merges", "main"]);
    assert_eq!(ours.rev("feature"), gits.rev("feature"));
    assert_eq!(ours.git(&["for-each-ref", "refs/rewritten"]), "");
}

#[test]
fn a_conflict_that_composes_needs_no_sequencer() {
    let repo = Sandbox::new();
    repo.commit("base", &[("shared", "alpha\nbeta\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("one", &[("shared", "alpha = 1\nbeta\n")]);
    on_main(&repo, "upstream", &[("shared", "alpha\nbeta = 2\n")]);
    let reply = run_directly(&repo, &["start", "main", "--auto-resolve"]).ok();
    assert_eq!(reply.each("/auto_resolved", "path"), ["shared"]);
    assert_eq!(repo.read("shared"), "alpha = 1\nbeta = 2\n");
}

/// The stubs of husky 9, with no script of the user's.
fn install_husky(repo: &Sandbox) {
    let shared = "n=$(basename \"$0\")\ns=$(dirname \"$(dirname \"$0\")\")/$n\n[ ! -f \"$s\" ] && \
        exit 0\nsh -e \"$s\" \"$@\"\n";
    repo.write(".husky/_/h", shared);
    repo.write(".husky/_/.gitignore", "*");
    for hook in [
        "pre-rebase",
        "prepare-commit-msg",
        "commit-msg",
        "post-commit",
        "post-checkout",
    ] {
        repo.write_script(format!(".husky/_/{hook}"), r#". "$(dirname "$0")/h""#);
    }
    repo.git(&["config", "core.hooksPath", ".husky/_"]);
}

#[test]
fn only_a_stub_of_husky_that_has_a_script_needs_the_sequencer() {
    let repo = clean();
    install_husky(&repo);
    run_directly(&repo, &["start", "main", "--reword", "HEAD=third"]).ok();
    on_main(
        &repo,
        "Add a hook",
        &[(".husky/post-commit", "echo ran >>../log\n")],
    );
    assert!(!repo.exists(".husky/post-commit"));
    // The commit that added the script ran it too.
    repo.write("../log", "");
    let reply = repo.run(&["start", "main"]).ok();
    assert_eq!(
        (&reply["replay"]["by_git"], &*repo.read("../log")),
        (&3.into(), "ran\nran\nran\n")
    );
}

#[test]
#[ignore = "needs git-lfs"]
fn the_hooks_of_git_lfs_need_no_sequencer_until_somebody_adds_to_them() {
    let repo = clean();
    repo.git(&["lfs", "install", "--local"]);
    run_directly(&repo, &["start", "main"]).ok();
    repo.run(&["undo"]).ok();
    repo.script("echo 'echo ran >>../log' >>.git/hooks/post-commit");
    repo.run(&["start", "main"]).ok();
    assert_eq!(repo.read("../log"), "ran\nran\nran\n");
}

#[test]
fn a_branch_that_one_worktree_is_moving_is_busy_for_another() {
    let repo = clean();
    repo.git(&["branch", "stack", "feature~1"]);
    repo.git(&["worktree", "add", "-q", "--detach", "../other"]);
    let calls = "git-rebase-safe --json start main >../detached; git checkout -q stack; \
        git-rebase-safe --json start main >../on-stack; git checkout -q --detach";
    repo.write_script(
        ".git/hooks/pre-rebase",
        &format!("mkdir ../once 2>/dev/null || exit 0; unset GIT_DIR; cd ../other; {calls}"),
    );
    repo.run(&["start", "main", "--update-refs"]).ok();
    let reply = |name| serde_json::from_str::<serde_json::Value>(&repo.read(name)).unwrap();
    assert_eq!(reply("../on-stack")["error"]["code"], "busy");
    assert_eq!(reply("../detached")["verdict"]["ok"], true);
    assert_eq!(repo.rev("stack"), repo.rev("feature~1"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs signals")]
fn a_landing_that_was_killed_after_the_branch_moved_is_completed() {
    for commits_on_top in [false, true] {
        let repo = clean();
        repo.git(&["branch", "stack", "feature~1"]);
        let kill = "test $1 = committed && grep -q ' refs/heads/feature$' && mkdir ../once && \
            kill -KILL $(ps -o ppid= -p $PPID); exit 0";
        repo.write_script(".git/hooks/reference-transaction", kill);
        assert!(
            !repo
                .sh("git-rebase-safe start main --update-refs")
                .status
                .success()
        );
        assert_ne!(repo.rev("stack"), repo.rev("feature~1"));
        if commits_on_top {
            repo.commit("later", &[("later", "later\n")]);
        }
        let status = repo.run(&["status"]).state("blocked");
        repo.refused("in_progress", &["start", "main"]);
        follow(&repo, &status);
        assert!(repo.run(&["status"]).state("idle").next().is_empty());
        assert_eq!(repo.subjects("main..stack"), ["one", "two"]);
        assert_eq!(
            repo.git(&["merge-base", "stack", "feature"]),
            repo.rev("stack")
        );
    }
}

#[test]
fn a_blobless_clone_fetches_what_a_forecast_needs_once() {
    let origin = Sandbox::new();
    let files = |first: &str, last: &str| {
        ["a", "b", "c"].map(|name| (name, format!("{first}\n{name}\n2\n3\n{last}\n")))
    };
    let commit = |message, files: &[(&str, String)]| {
        origin.commit(
            message,
            &Vec::from_iter(files.iter().map(|(name, text)| (*name, &**text))),
        )
    };
    commit("base", &files("first", "last"));
    origin.git(&["checkout", "-qb", "feature"]);
    for file in files("mine", "last") {
        commit(file.0, &[file]);
    }
    origin.git(&["checkout", "-q", "main"]);
    commit("upstream", &files("first", "theirs"));
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.script("git clone -q --filter=blob:none -b feature \"file://$PWD\" ../clone");
    let repo = origin.at("../clone");
    repo.git(&[
        "config",
        "remote.origin.uploadpack",
        "echo >>\"$HOME/fetches\"; git-upload-pack",
    ]);
    for _ in 0..2 {
        assert_eq!(
            repo.run(&["preflight", "origin/main"]).ok()["forecast"]["clean"],
            true
        );
    }
    assert_eq!(repo.read("../fetches"), "\n");
}

#[test]
fn post_rewrite_runs_at_the_root_when_called_from_a_subfolder() {
    let repo = clean();
    repo.write_script(".git/hooks/post-rewrite", "echo $1 $(wc -l) >../log");
    repo.script("mkdir -p deep/er && cd deep/er && git-rebase-safe start main");
    assert_eq!(repo.read("../log"), "rebase 3\n");
}
