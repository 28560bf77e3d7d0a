use serde_json::json;

use super::*;

#[test]
fn taking_a_side_keeps_what_merged_cleanly() {
    let repo = conflicted("f", two_regions());
    for (choice, first, second) in [
        ("branch", "branch 10\n", "branch 20\n"),
        ("replaying", "replaying 10\n", "replaying 20\n"),
        (
            "both",
            "branch 10\nreplaying 10\n",
            "branch 20\nreplaying 20\n",
        ),
        (
            "both-reversed",
            "replaying 10\nbranch 10\n",
            "replaying 20\nbranch 20\n",
        ),
    ] {
        let reply = repo.run(&["resolve", "f", "--take", choice]).ok();
        assert_eq!(
            (
                &reply["resolved"],
                &reply["still_conflicted"],
                &reply["saved"]
            ),
            (&json!(["f"]), &json!([]), &json!(null))
        );
        assert_eq!(repo.show(":f"), answered(first, second));
        assert_settled(&repo);
        repo.run(&["resolve", "f", "--reopen"]).ok();
    }
}

#[test]
fn regions_take_their_own_answers_and_losses_are_named() {
    let repo = conflicted("f", two_regions());
    let reply = repo
        .run(&[
            "resolve",
            "f",
            "--region",
            "2=replaying",
            "--region-text",
            "1=a = b\nbranch 10",
        ])
        .ok();
    assert_eq!(
        repo.read("f"),
        answered("a = b\nbranch 10\n", "replaying 20\n")
    );
    assert_eq!(reply.each("/discarded", "side"), ["branch", "replaying"]);
    assert_eq!(
        reply.each("/discarded", "lines"),
        [r#"["branch 20"]"#, r#"["replaying 10"]"#]
    );
}

#[test]
fn an_undone_deletion_is_a_loss_too() {
    let repo = conflicted("f", ["a\nb\n", "b\n", "a\nB\n"]);
    assert_eq!(
        repo.run(&["resolve", "f", "--take", "replaying"])
            .ok()
            .each("/discarded", "side"),
        ["branch"]
    );
}

#[test]
fn an_answer_that_does_not_fit_changes_nothing() {
    let repo = conflicted("f", two_regions());
    assert_eq!(
        repo.refused("regions_left", &["resolve", "f", "--region", "1=branch"])["error"]["regions"],
        json!([2])
    );
    repo.refused("no_such_choice", &["resolve", "f", "--region", "3=branch"]);
    repo.refused("no_such_choice", &["resolve", "f", "--take", "composed"]);
    let unknown = repo.refused(
        "not_conflicted",
        &["resolve", "f", "other", "--take", "branch"],
    );
    assert_eq!(
        unknown["error"]["message"],
        "There is no file other. Conflicted: f."
    );
    says(
        &repo.refused("usage", &["resolve", "f", "--region", "1=ours"])["error"]["message"],
        "ours is branch",
    );
    for bad in [
        &["--region", "0=branch"][..],
        &["--region", "branch"],
        &["--region=1=both", "--region-text=1=x"],
        &["--take=both", "--reopen"],
    ] {
        repo.refused("usage", &[&["resolve", "f"], bad].concat());
    }
    repo.refused("invalid_path", &["resolve", "../f"]);
}

#[test]
fn one_refused_path_holds_back_the_others() {
    let repo = rebased(
        runs("echo 0 >a; echo 0 >b"),
        runs("echo 1 >a; echo 1 >b"),
        runs("echo 2 >a; echo 2 >b"),
    );
    repo.write("a", "fine\n");
    repo.refused("markers", &["resolve", "a", "b"]);
    assert_eq!(
        repo.run(&["resolve", "a"]).ok()["still_conflicted"],
        json!(["b"])
    );
}

#[test]
fn edits_that_a_choice_overwrites_are_saved() {
    let repo = conflicted("f", two_regions());
    let half_done = repo.read("f").replace("replaying 20", "an hour of work");
    repo.write("f", &half_done);
    let reply = repo.run(&["resolve", "f", "--take", "branch"]).ok();
    assert_eq!(
        repo.show(&format!("{}:f", reply["saved"].as_str().unwrap())),
        half_done
    );
}

#[test]
fn reopening_restores_the_stages_and_saves_the_answer() {
    let repo = conflicted("f", two_regions());
    let stages = repo.git(&["ls-files", "--stage"]);
    repo.write("f", answered("mine\n", "mine too\n"));
    repo.git(&["add", "f"]);
    let refusal = repo.refused("not_conflicted", &["resolve", "f", "--take", "branch"]);
    assert_eq!(
        refusal.next().last().unwrap(),
        "git rebase-safe resolve f --reopen"
    );
    let reply = repo.run(&["resolve", "f", "--reopen"]).ok();
    assert_eq!(repo.git(&["ls-files", "--stage"]), stages);
    assert!(
        repo.read("f")
            .contains("branch 10\n||||||| base\nline 10\n=======\nreplaying 10\n")
    );
    assert_eq!(
        repo.show(&format!("{}:f", reply["saved"].as_str().unwrap())),
        answered("mine\n", "mine too\n")
    );
}

#[test]
fn a_conflict_that_is_committed_cannot_be_reopened() {
    let repo = conflicted("f", two_regions());
    repo.run(&["resolve", "f", "--take", "both"]).ok();
    repo.git(&["commit", "-qm", "By hand"]);
    repo.refused("not_conflicted", &["resolve", "f", "--reopen"]);
}

#[test]
fn doubling_a_line_or_losing_one_that_both_kept_is_warned_of() {
    let repo = conflicted("f", ["", "import a\nimport b\n", "import b\nimport c\n"]);
    says(
        &repo.run(&["resolve", "f", "--take", "both"]).ok()["warnings"][0]["message"],
        "`import b`",
    );
    let repo = conflicted("f", ["a\nkept\nb\n", "A\nkept\nB\n", "1\nkept\n2\n"]);
    repo.write("f", "A\n2\n");
    assert!(repo.run(&["resolve", "f"]).ok().warns("lost_line"));
}
