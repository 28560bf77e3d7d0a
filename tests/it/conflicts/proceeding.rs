//! What was staged with plain git meets the same guards in `proceed`.

use super::*;

fn with_bystander(script: &str) -> Sandbox {
    let repo = Sandbox::new();
    let [base, branch, replaying] = two_regions().map(|text| {
        move |repo: &Sandbox| {
            repo.write("f", &text);
            repo.write(
                "bystander",
                if text.contains("branch") {
                    "upstream\n"
                } else {
                    "old\n"
                },
            );
        }
    });
    diverge(&repo, base, branch, replaying);
    repo.git(&["switch", "-q", "main"]);
    assert!(!repo.sh(script).status.success());
    repo
}

const REBASE: &str = "git rebase main topic";

fn stage(repo: &Sandbox, path: &str, content: &str) {
    repo.write(path, content);
    repo.git(&["add", path]);
}

#[test]
fn a_staged_whole_file_checkout_is_refused_in_every_operation() {
    let am = "git format-patch -1 --stdout topic | git am -3";
    for script in [
        REBASE,
        "git rebase --apply main topic",
        "git cherry-pick topic",
        "git merge topic",
        am,
    ] {
        let repo = with_bystander(script);
        runs("git checkout --theirs f && git add f")(&repo);
        let refusal = repo.refused("reverted_change", &["proceed"]);
        says(&refusal["error"]["message"], "-clean branch");
        assert!(repo.sh(&refusal.next()[0]).status.success(), "{script}");
        stage(&repo, "f", &answered("x\n", "y\n").replace("line 30\n", ""));
        let adapt = repo
            .refused("unexplained_change", &["proceed"])
            .next()
            .pop()
            .unwrap();
        assert!(repo.sh(&adapt).status.success(), "{script}");
        repo.run(&["proceed"]).ok().state("idle");
    }
}

#[test]
fn staged_markers_are_refused() {
    let repo = with_bystander(REBASE);
    repo.git(&["add", "-A"]);
    repo.refused("markers", &["proceed"]);
}

#[test]
fn a_file_that_was_not_conflicted_is_guarded_too() {
    let repo = with_bystander(REBASE);
    stage(&repo, "f", &answered("x\n", "y\n"));
    repo.git(&["checkout", "topic", "--", "bystander"]);
    assert!(
        repo.sh(&repo.refused("reverted_change", &["proceed"]).next()[0])
            .status
            .success()
    );
    assert_eq!(repo.read("bystander"), "upstream\n");
    stage(&repo, "f.orig", "swept in\n");
    assert!(
        repo.sh(&repo.refused("unexplained_change", &["proceed"]).next()[0])
            .status
            .success()
    );
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(
        (repo.git(&["ls-files"]), repo.read("f.orig")),
        ("bystander\nf".into(), "swept in\n".into())
    );
}

#[test]
fn adapting_covers_the_version_that_was_shown_and_no_later_one() {
    let repo = with_bystander(REBASE);
    let adapted = answered("x\n", "y\n").replace("line 15", "meant");
    repo.write("f", &adapted);
    repo.run(&["resolve", "f", "--adapt"]).ok();
    stage(&repo, "f", &adapted.replace("line 30\n", ""));
    repo.refused("unexplained_change", &["proceed"]);
    stage(&repo, "f", &adapted);
    repo.run(&["proceed"]).ok().state("idle");
}

#[test]
fn a_waiver_given_to_resolve_lasts_through_the_verdict() {
    for (code, spoil) in [
        ("reverted_change", "git checkout --theirs f"),
        ("markers", "true"),
    ] {
        let repo = with_bystander(REBASE);
        runs(spoil)(&repo);
        repo.run(&["resolve", "f", "--allow", code]).ok();
        let reply = repo.run(&["proceed"]).ok().state("idle");
        assert!(
            reply
                .each("/verdict/findings", "code")
                .contains(&code.into())
        );
    }
}
