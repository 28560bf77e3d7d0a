//! `back` to a stop that plain git went on from.

use super::fixtures::*;
use crate::support::Sandbox;

/// `two` and `four` conflict with `main`.
fn two_conflicts() -> Sandbox {
    let repo = conflicting();
    repo.commit("four", &[("late", "feature\n")]);
    on_main(&repo, "late", &[("late", "main\n")]);
    repo
}

#[test]
fn back_reopens_a_conflict_however_plain_git_left_it() {
    for leave in [
        "git rebase --continue",
        "git rebase --skip",
        "git commit -q --amend --no-edit; git rebase --continue",
    ] {
        let repo = two_conflicts();
        repo.script(&format!(
            "git rebase main || true; echo wrong >shared; git add shared; {leave} || true"
        ));
        let back = repo.run(&["back"]).exits(1).state("conflicted");
        assert_eq!(back["replaying"]["subject"], "two", "{leave}");
        assert_eq!(repo.subjects("main..HEAD"), ["one"]);
        assert_eq!(files_of(&repo, "HEAD"), "one");
        repo.refused("no_previous_stop", &["back"]);
        answer(&repo);
        repo.run(&["--continue"]).state("conflicted");
        repo.run(&["resolve", "late", "--take", "both"]).ok();
        done(
            &repo,
            repo.run(&["--continue"]),
            &["one", "two", "three", "four"],
        );
        assert_eq!(repo.read("shared"), "main\nfeature\n");
    }
}

#[test]
fn back_goes_through_each_kind_of_stop_in_turn_and_keeps_what_came_before_it() {
    let repo = two_conflicts();
    by_hand(
        &repo,
        "edit {one}\nbreak\npick {three}\nfixup {two}\npick {four}\n",
    );
    repo.script(
        "git commit -q --amend -m amended; git rebase --continue; git commit -q --allow-empty \
         -m added; git rebase --continue || true; echo both >shared; git add shared; git \
         rebase --continue || true",
    );
    for (state, subjects) in [
        ("conflicted", &["amended", "added", "three"][..]),
        ("paused", &["amended"]),
        ("applied", &["one"]),
    ] {
        repo.run(&["back"]).state(state);
        assert_eq!(repo.subjects("main..HEAD"), subjects);
    }
    repo.refused("no_previous_stop", &["back"]);
}

#[test]
fn back_says_why_the_apply_backend_has_no_way_back() {
    let repo = two_conflicts();
    repo.try_git(&["rebase", "--apply", "main"]);
    let refusal = repo.refused("no_previous_stop", &["back"]);
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .contains("apply backend")
    );
}
