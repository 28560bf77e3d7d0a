//! Installing beside what is there, and removing.

use super::{assert_guarded, fails, guarded, succeeds};
use crate::rebase::fixtures::*;
use crate::support::Sandbox;

fn every_file(repo: &Sandbox) -> String {
    succeeds(
        repo,
        "find . | sort; find . -type f -exec cksum {} + | sort",
    )
}

/// Does as `setup --hooks` says, for hooks that are shell scripts.
fn add_the_lines(repo: &Sandbox) {
    let reply = repo.run(&["setup", "--hooks"]).exits(1);
    for (file, text) in reply
        .each("/lines_to_add", "file")
        .iter()
        .zip(reply.each("/lines_to_add", "text"))
    {
        let own = if repo.exists(file) {
            repo.read(file)
        } else {
            String::new()
        };
        repo.write_script(file, &format!("{text}\n{own}"));
    }
    repo.run(&["setup", "--hooks"]).ok();
}

#[test]
fn removing_leaves_no_trace() {
    for has_own_hook in [false, true] {
        let repo = clean();
        if has_own_hook {
            repo.write_script(".git/hooks/pre-push", "true");
        }
        let before = every_file(&repo);
        for _ in 0..2 {
            repo.run(&["setup", "--hooks"])
                .exits(i32::from(has_own_hook));
        }
        assert_ne!(every_file(&repo), before);
        repo.run(&["setup", "--hooks", "--remove"]).ok();
        assert_eq!(every_file(&repo), before);
    }
}

#[test]
fn the_users_hooks_are_not_touched_and_still_get_their_input_behind_our_line() {
    let repo = conflicting();
    for name in [
        "pre-push",
        "post-rewrite",
        "reference-transaction",
        "prepare-commit-msg",
    ] {
        repo.write_script(format!(".git/hooks/{name}"), &format!("cat >>~/{name}"));
    }
    let own = || succeeds(&repo, "cksum .git/hooks/*");
    let before = own();
    repo.run(&["setup", "--hooks"]).exits(1);
    assert_eq!(own(), before);
    add_the_lines(&repo);
    assert_guarded(&repo);
    assert!(repo.read("../pre-push").starts_with("refs/heads/feature "));
    assert!(
        repo.read("../reference-transaction")
            .contains(&format!("{} refs/heads/feature", repo.rev("HEAD")))
    );

    let removed = repo.run(&["setup", "--hooks", "--remove"]).ok();
    assert_eq!(removed["lines_left_in"].as_array().unwrap().len(), 3);
    succeeds(&repo, "git push --force origin feature");
}

#[test]
fn a_shared_folder_of_hooks_is_not_written_to() {
    let repo = conflicting();
    repo.script("mkdir ../shared-hooks; git config --global core.hooksPath ~/shared-hooks");
    repo.run(&["setup", "--hooks"]).exits(1);
    assert_eq!(succeeds(&repo, "ls ../shared-hooks"), "");
    add_the_lines(&repo);
    assert_guarded(&repo);
    repo.git(&["config", "core.hooksPath", "/dev/null"]);
    repo.refused("usage", &["setup", "--hooks"]);
}

#[test]
fn under_husky_the_lines_go_into_its_scripts_and_runs_stay_in_memory() {
    let repo = conflicting();
    repo.write(".git/info/exclude", ".husky\n");
    repo.write(
        ".husky/_/h",
        "s=$(dirname \"$(dirname \"$0\")\")/$(basename \"$0\")\n[ ! -f \"$s\" ] && exit 0\nsh \
         -e \"$s\" \"$@\"\n",
    );
    for name in [
        "prepare-commit-msg",
        "post-checkout",
        "post-commit",
        "post-rewrite",
        "pre-push",
    ] {
        repo.write_script(format!(".husky/_/{name}"), r#". "$(dirname "$0")/h""#);
    }
    repo.git(&["config", "core.hooksPath", ".husky/_"]);
    add_the_lines(&repo);
    assert!(repo.exists(".husky/pre-push") && repo.exists(".husky/_/reference-transaction"));
    assert_eq!(
        repo.run(&["HEAD~3", "--reword", "HEAD~2=first"]).ok()["replay"]["by_git"],
        0
    );
    assert_guarded(&repo);
}

#[test]
fn the_job_for_lefthook_runs_our_script_with_the_hooks_input() {
    let repo = guarded(conflicting());
    super::with_remote(&repo);
    repo.write_script(".git/hooks/pre-push", "# call_lefthook");
    let reply = repo.run(&["setup", "--hooks"]).exits(1);
    assert!(reply.each("/lines_to_add", "file")[0].ends_with("lefthook-local.yml"));
    let job = reply.each("/lines_to_add", "text").concat();
    let command = job.split('\'').nth(1).unwrap().replace("{0}", r#""$@""#);
    repo.write_script(".git/hooks/pre-push", &command);
    assert!(
        fails(&repo, "git rebase main; git rebase --skip; git push -f").contains("unverified_run")
    );
}

#[test]
fn a_rebase_that_is_under_way_is_guarded_at_once() {
    let repo = conflicting();
    repo.try_git(&["rebase", "main"]);
    let repo = guarded(repo);
    fails(&repo, "git commit -a --amend --no-edit");
}

#[test]
fn git_works_as_before_where_our_program_is_missing_or_fails() {
    let repo = guarded(conflicting());
    super::with_remote(&repo);
    let program = format!("git-rebase-safe{}", std::env::consts::EXE_SUFFIX);
    let ours = |folder: &std::path::PathBuf| folder.join(&program).exists();
    let without: Vec<_> = std::env::split_paths(&Sandbox::search_path())
        .filter(|folder| !ours(folder))
        .collect();
    repo.run(&["main"]).state("conflicted");
    repo.set_env("PATH", std::env::join_paths(without).unwrap());
    let said = succeeds(
        &repo,
        "git commit -qa --amend --no-edit; git rebase --continue; git push -qf",
    );
    assert!(!said.contains("rebase-safe"), "{said}");
    repo.write_script(
        "../.cargo/bin/git-rebase-safe",
        "echo called >>~/calls; exit 2",
    );
    succeeds(&repo, "git rebase -f HEAD~; git push -qf");
    assert!(repo.exists("../calls"));
}

#[test]
fn outside_a_rebase_a_commit_runs_one_script_and_a_fetch_none() {
    let repo = guarded(clean());
    repo.git(&["rebase", "main"]);
    let trace = succeeds(
        &repo,
        "export GIT_TRACE=1; git commit --allow-empty -m more; git fetch . main:copy",
    );
    let hooks: Vec<&str> = trace
        .lines()
        .filter(|line| line.contains("run_command") && line.contains("hooks/"))
        .collect();
    assert!(
        hooks.len() == 1 && hooks[0].contains("prepare-commit-msg"),
        "{trace}"
    );
    assert!(
        !trace.contains("git version"),
        "our program was started: {trace}"
    );
}
