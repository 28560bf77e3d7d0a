//! Uncommitted work while a run that has ended is undone or reopened.

use super::fixtures::*;
use crate::support::Sandbox;

/// The base changes the first line of `shared`. The branch has `sums.nb`, whose output git does not
/// see.
fn diverged() -> Sandbox {
    let repo = Sandbox::new();
    strip_notebooks(&repo);
    repo.commit(
        "base",
        &[
            ("shared", "1\n2\n3\n4\n5\n"),
            ("calm", "calm\n"),
            ("sums.nb", "code: 1\n"),
        ],
    );
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("one", &[("one", "one\n")]);
    on_main(&repo, "upstream", &[("shared", "main\n2\n3\n4\n5\n")]);
    repo
}

/// Every file with its mode and bytes, and the index with its flags.
fn everything(repo: &Sandbox) -> String {
    let listing = repo.sh(
        "for file in *; do ls -l $file | cut -c1-10; echo $file; cat $file; done; git ls-files -sv",
    );
    String::from_utf8(listing.stdout).unwrap()
}

const OTHER_WORK: &str =
    "printf 'code: 2\\noutput: all night\\n' >sums.nb; echo new >new; git add -N new
    echo staged >>calm; git add calm; chmod 600 calm shared";

#[test]
fn the_way_on_from_a_refused_undo_keeps_every_byte() {
    for flag in [
        "--no-skip-worktree",
        "--skip-worktree",
        "--assume-unchanged",
    ] {
        let repo = diverged();
        repo.script(&format!(
            "echo mine >>shared; {OTHER_WORK}; git update-index {flag} shared"
        ));
        let (before, old_tip) = (everything(&repo), repo.rev("HEAD"));
        done(&repo, repo.run(&["start", "main", "--autostash"]), &["one"]);
        let after = everything(&repo);
        follow(&repo, &repo.refused("dirty_worktree", &["undo"]));
        assert_eq!(
            (everything(&repo), repo.rev("HEAD")),
            (before, old_tip),
            "{flag}"
        );
        follow(&repo, &repo.refused("dirty_worktree", &["undo", "--redo"]));
        assert_eq!(everything(&repo), after, "{flag}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs the modes of Unix")]
fn an_undo_at_the_conflict_of_the_stash_returns_mode_and_flag_and_leaves_later_work() {
    for flag in ["--no-skip-worktree", "--skip-worktree"] {
        let (repo, expected) = (diverged(), diverged());
        let earlier = format!("echo mine >shared; {OTHER_WORK}; git update-index {flag} shared");
        let later = "echo later >>one; echo later >>calm; echo later >later; git add later";
        expected.script(&format!("{earlier}; {later}"));
        repo.script(&earlier);
        repo.run(&["start", "main", "--autostash"]).exits(1);
        assert!(
            repo.run(&["status"])["guidance"]
                .as_str()
                .unwrap()
                .contains("`undo`")
        );
        repo.script(later);
        repo.run(&["undo"]).ok();
        assert_eq!(everything(&repo), everything(&expected), "{flag}");
    }
}

#[test]
fn changes_that_do_not_fit_the_old_commits_go_back_with_a_redo() {
    let repo = diverged();
    done(&repo, repo.run(&["start", "main"]), &["one"]);
    repo.write("shared", "mine\n2\n3\n4\n5\n");
    let before = everything(&repo);
    warning(
        &repo
            .run(&["undo", "--autostash"])
            .exits(1)
            .state("conflicted"),
        "autostash_conflict",
    );
    repo.run(&["undo", "--redo"]).ok();
    assert_eq!(everything(&repo), before);
}

#[test]
#[cfg_attr(windows, ignore = "it needs the modes of Unix")]
fn an_answer_to_the_conflict_of_the_stash_stays_private() {
    let repo = diverged();
    repo.script("echo mine >shared; chmod 600 shared");
    repo.run(&["start", "main", "--autostash"]).exits(1);
    repo.run(&["resolve", "shared", "--take", "replaying"]).ok();
    assert!(everything(&repo).contains("-rw-------\nshared\nmine\n"));
}

#[test]
fn a_skip_worktree_file_leaves_no_stray_copy_after_a_stop() {
    for way in [
        "safe proceed",
        "git rebase --continue && safe finish",
        "git rebase --abort && safe finish",
    ] {
        let repo = diverged();
        repo.script("echo mine >>shared; git update-index --skip-worktree shared");
        repo.run(&["start", "main", "--autostash", "--edit", "feature"])
            .state("applied");
        repo.script(way);
        assert_eq!(
            (
                repo.git(&["status", "--short"]),
                repo.git(&["ls-files", "-v", "shared"])
            ),
            ("".into(), "S shared".into())
        );
        assert!(repo.read("shared").ends_with("mine\n"), "{way}");
    }
}

#[test]
fn a_run_is_reopened_with_the_work_that_it_had_given_back() {
    let repo = diverged();
    repo.script(&format!("echo mine >>shared; {OTHER_WORK}"));
    let before = everything(&repo);
    repo.run(&["start", "main", "--autostash", "--edit", "feature"])
        .state("applied");
    repo.script(
        "git commit -q --amend --no-edit --author 'Other <other@example.com>'; git rebase \
         --continue",
    );
    repo.run(&["finish"]).state("unverified");
    follow(&repo, &repo.refused("dirty_worktree", &["back"]));
    repo.run(&["status"]).state("applied");
    assert_eq!(repo.git(&["status", "--short"]), "");
    repo.run(&["abort"]).ok();
    assert_eq!(everything(&repo), before);
}

#[test]
fn leaving_a_run_that_was_quit_says_where_head_is() {
    for (then, verb, words, branch) in [
        ("true", "undo", "Back at its start", "feature"),
        ("git switch -qc rescue", "abort", "HEAD stays", "rescue"),
    ] {
        let repo = diverged();
        repo.run(&["start", "main", "--edit", "feature"])
            .state("applied");
        repo.script(&format!("git rebase --quit; {then}"));
        let report = repo.run(&[verb]).ok();
        assert!(
            report["guidance"].as_str().unwrap().contains(words),
            "{:#}",
            report.json
        );
        assert_eq!(report["branch"], branch);
    }
}

#[test]
fn the_next_steps_bring_back_a_commit_that_was_reset_away() {
    let repo = diverged();
    repo.run(&["start", "main", "--edit", "feature"])
        .state("applied");
    repo.git(&["reset", "-q", "--hard", "HEAD~1"]);
    follow(&repo, &repo.run(&["status"]).state("unapplied"));
    done(&repo, repo.run(&["proceed"]), &["one"]);
    assert_eq!(repo.read("one"), "one\n");
}
