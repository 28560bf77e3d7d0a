//! A commit that is made, and that a fixup or a fix then leaves with no change.

use super::fixtures::*;
use crate::support::Sandbox;

fn with_cancelling_fixup() -> Sandbox {
    let repo = clean();
    repo.git(&["rm", "-q", "two"]);
    repo.commit("fixup! two", &[]);
    repo
}

#[test]
fn skipping_a_fixup_that_cancels_its_target_drops_both() {
    for engine in ENGINES {
        let repo = with_cancelling_fixup();
        follow(
            &repo,
            &repo
                .run(&with(&["start", "main", "--autosquash"], engine))
                .state("emptied"),
        );
        let ended = done(&repo, repo.run(&["finish"]), &["one", "three"]);
        assert_eq!(
            ended.each("/verdict/commits", "fate"),
            ["kept", "dropped", "kept", "dropped"]
        );
        assert!(!repo.exists("two"));
    }
}

#[test]
fn so_it_does_in_a_rebase_begun_by_hand() {
    let repo = with_cancelling_fixup();
    by_hand(
        &repo,
        "pick {one}\npick {two}\nfixup {fixup! two}\npick {three}\n",
    );
    done(&repo, repo.run(&["skip"]), &["one", "three"]);
    assert!(!repo.exists("two"));
}

#[test]
fn back_takes_that_skip_back() {
    let repo = with_cancelling_fixup();
    repo.run(&["start", "main", "--autosquash", "--edit", "HEAD~"])
        .state("emptied");
    repo.run(&["skip"]).state("applied");
    repo.run(&["back"]).state("emptied");
    repo.run(&["proceed", "--allow", "empty_commit"])
        .state("applied");
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(files_of(&repo, "HEAD~"), "");
}

#[test]
fn a_chain_that_is_empty_only_halfway_does_not_stop() {
    for engine in ENGINES {
        let repo = with_cancelling_fixup();
        repo.commit("fixup! two", &[("second", "second\n")]);
        done(
            &repo,
            repo.run(&with(&["start", "main", "--autosquash"], engine)),
            &["one", "two", "three"],
        );
        assert_eq!(files_of(&repo, "HEAD~"), "second");
    }
}

#[test]
fn skip_drops_a_commit_at_a_failed_check_only_once_the_fix_has_emptied_it() {
    for fix in ["git rm -q two", "rm two"] {
        let repo = clean();
        repo.run(&["start", "main", "--check-command", "! test -e two"])
            .state("check_failed");
        repo.refused("cannot_skip", &["skip"]);
        repo.sh(fix);
        follow(
            &repo,
            &repo.refused("empty_commit", &["amend", "--stage-tracked"]),
        );
        done(&repo, repo.run(&["finish"]), &["one", "three"]);
    }
}

#[test]
fn so_it_does_at_a_failed_exec() {
    let repo = clean();
    let todo = todo_file(
        &repo,
        "pick {one}\npick {two}\nexec ! test -e two\npick {three}\n",
    );
    repo.run(&["start", "main", "--todo", &todo])
        .state("check_failed");
    repo.git(&["rm", "-q", "two"]);
    done(&repo, repo.run(&["skip"]), &["one", "three"]);
}
