//! Ranges that hold merges.

use super::fixtures::*;
use crate::support::Sandbox;

/// `feature` has merged `side`, with `own` as a change of the merge itself.
fn merged(own: &[(&str, &str)]) -> Sandbox {
    let repo = clean();
    repo.git(&["checkout", "-qb", "side", "feature~2"]);
    repo.commit("side", &[("side", "side\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.git(&["merge", "-q", "--no-commit", "side"]);
    repo.commit("merge\n\n#7", own);
    repo.commit("four", &[("four", "four\n")]);
    repo
}

#[test]
fn merges_are_kept_or_refused_and_never_flattened_unasked() {
    let repo = merged(&[]);
    follow(&repo, &repo.refused("merges_in_range", &["start", "main"]));
    done(
        &repo,
        repo.run(&["finish"]),
        &["one", "two", "three", "side", "merge", "four"],
    );
    assert_eq!(
        (repo.subjects("main..HEAD~1^2"), message_of(&repo, "HEAD~1")),
        (vec!["one".into(), "side".into()], "merge\n\n#7\n".into())
    );
}

#[test]
fn rebasing_merges_gives_the_commits_that_git_gives() {
    let repo = merged(&[]);
    repo.git(&["checkout", "-q", "--detach"]);
    repo.git(&[
        "-c",
        "commit.cleanup=verbatim",
        "rebase",
        "-q",
        "--rebase-merges",
        "--update-refs",
        "main",
    ]);
    let expected = (repo.rev("HEAD"), repo.rev("side"));
    repo.git(&["checkout", "-qB", "feature", "ORIG_HEAD"]);
    repo.git(&["branch", "-f", "side", "HEAD~1^2"]);
    repo.run(&["start", "main", "--rebase-merges", "--update-refs"])
        .ok();
    assert_eq!((repo.rev("HEAD"), repo.rev("side")), expected);
}

#[test]
fn an_allowed_flattening_is_ok_when_the_merge_held_nothing() {
    let repo = merged(&[]);
    done(
        &repo,
        repo.run(&["start", "main", "--allow", "merges_in_range"]),
        &["one", "two", "three", "side", "four"],
    );
}

#[test]
fn a_change_made_in_a_merge_is_not_lost_silently() {
    for option in [&["--rebase-merges"][..], &["--allow", "merges_in_range"]] {
        let repo = merged(&[("evil", "evil\n")]);
        assert!(
            repo.run(&with(&["preflight", "main"], option))
                .warns("merge_has_own_changes")
        );
        let reply = repo
            .run(&with(&["start", "main"], option))
            .exits(1)
            .state("unverified");
        assert!(
            reply
                .each("/verdict/findings", "paths")
                .contains(&r#"["evil"]"#.into())
        );
    }
}

#[test]
fn a_merge_can_be_edited_and_reworded() {
    let repo = merged(&[("evil", "evil\n")]);
    repo.run(&["start", "main", "--rebase-merges", "--edit", "HEAD~1"])
        .ok()
        .state("applied");
    repo.write("evil", "evil\n");
    repo.git(&["add", "evil"]);
    done(
        &repo,
        repo.run(&["proceed"]),
        &["one", "two", "three", "side", "merge", "four"],
    );
    done(
        &repo,
        repo.run(&["start", "main", "--rebase-merges", "--reword", "HEAD=last"]),
        &["one", "two", "three", "side", "merge", "last"],
    );
}

#[test]
fn a_conflicted_merge_step_is_forecast_and_answered() {
    let repo = clean();
    repo.git(&["checkout", "-qb", "side", "main~1"]);
    repo.commit("side", &[("two", "side\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.try_git(&["merge", "side"]);
    repo.commit("merge", &[("two", "two\nside\n")]);
    let author = author_of(&repo, "HEAD");
    assert_eq!(
        repo.run(&["preflight", "main", "--rebase-merges"])
            .each("/forecast/conflicts", "paths"),
        [r#"["two"]"#]
    );
    assert_eq!(
        repo.run(&["start", "main", "--rebase-merges"])
            .exits(1)
            .state("conflicted")["action"],
        "merge"
    );
    repo.run(&["resolve", "two", "--take", "both"]).ok();
    done(
        &repo,
        repo.run(&["proceed"]),
        &["one", "two", "three", "side", "merge"],
    );
    assert_eq!(
        (repo.subjects("main..HEAD^2"), author_of(&repo, "HEAD")),
        (vec!["side".into()], author)
    );
}

#[test]
fn a_new_merge_has_its_message_and_none_of_gits_template() {
    for (line, message) in [
        ("merge side", "Merge branch 'side'\n"),
        ("merge side # Join them", "Join them\n"),
    ] {
        let repo = clean();
        let todo = format!(
            "label onto\npick {{one}}\nlabel side\nreset onto\npick {{two}}\n{line}\npick \
             {{three}}\n"
        );
        repo.run(&["start", "main", "--todo", &todo_file(&repo, &todo)])
            .ok()
            .state("idle");
        assert_eq!(message_of(&repo, "HEAD~"), message);
    }
}

#[test]
fn a_merge_is_dropped_only_with_its_side_branch() {
    let repo = merged(&[]);
    let drop_merge = ["start", "main", "--rebase-merges", "--drop", "feature~"];
    assert_eq!(
        repo.refused("dropped_commits", &drop_merge)
            .each("/error/commits", "subject"),
        ["side"]
    );
    repo.run(&with(
        &drop_merge,
        &["--drop", "side", "--edit", "feature~2"],
    ))
    .ok()
    .state("applied");
    assert!(
        repo.run(&["todo"])["todo"]
            .to_string()
            .contains(&format!("drop {}", repo.rev("feature~")))
    );
    repo.git(&["rebase", "--continue"]);
    done(
        &repo,
        repo.run(&["finish"]),
        &["one", "two", "three", "four"],
    );
}

#[test]
fn a_conflicted_merge_can_be_skipped_and_its_side_branch_is_missed() {
    let repo = merged(&[]);
    repo.git(&["checkout", "-q", "side"]);
    repo.commit("left", &[("shared", "left\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.commit("right", &[("shared", "right\n")]);
    repo.try_git(&["merge", "side"]);
    repo.commit("second merge", &[("shared", "both\n")]);
    repo.run(&["start", "main", "--rebase-merges"])
        .state("conflicted");
    let ended = repo.run(&["skip"]).state("unverified");
    assert_eq!(ended["verdict"]["findings"][0]["commit"]["subject"], "left");
    assert_eq!(repo.show("feature:shared"), "right\n");
}

#[test]
fn a_merge_with_nothing_left_to_merge_is_not_lost() {
    for is_upstream in [false, true] {
        let repo = merged(&[]);
        is_upstream.then(|| on_main(&repo, "side", &[("side", "side\n")]));
        let drop_side: &[&str] = if is_upstream {
            &[]
        } else {
            &["--drop", "side"]
        };
        done(
            &repo,
            repo.run(&with(&["start", "main", "--rebase-merges"], drop_side)),
            &["one", "two", "three", "four"],
        );
        assert_eq!(repo.exists("side"), is_upstream);
    }
}
