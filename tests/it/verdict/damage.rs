//! Damage that leaves little trace, and what a good verdict may then say.

use super::{answer, assert_found, diverged, findings, finish_with_git, lines, start_to_conflict};
use crate::{
    rebase::fixtures::{clean, conflicting, on_main, warning},
    support::Sandbox,
};

const ALL_IS_WELL: &str = "every commit and line is accounted for";

#[test]
fn a_fault_in_the_replay_does_not_approve_itself() {
    let repo = Sandbox::new();
    repo.commit("base", &[("f", &lines(&[]))]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("First", &[("f", &lines(&[(1, "mine")])), ("g", "g\n")]);
    on_main(&repo, "upstream", &[("f", &lines(&[(20, "main")]))]);
    // The driver loses the change the first time, and only then.
    repo.write(".git/info/attributes", "f merge=once\n");
    repo.git(&[
        "config",
        "merge.once.driver",
        "mkdir \"$HOME/once\" 2>/dev/null || git merge-file %A %O %B",
    ]);
    assert!(
        findings(&repo.run(&["start", "main"]).exits(1)).contains(&"reverted_change First".into())
    );
}

fn with_a_root_merged_in() -> Sandbox {
    let repo = clean();
    repo.script(
        "git checkout -q --orphan vendor; git rm -qrf .; echo vendor >vendor; git add vendor; git commit -qm Vendor
        git checkout -q feature; git merge -q --no-edit --allow-unrelated-histories vendor; git tag old",
    );
    repo
}

#[test]
fn a_root_that_was_merged_in_stays_a_root() {
    let repo = with_a_root_merged_in();
    repo.run(&["start", "main", "--rebase-merges"]).ok();
    assert_eq!(
        (repo.rev("feature^2"), repo.rev("feature~4")),
        (repo.rev("refs/heads/vendor"), repo.rev("main"))
    );
}

#[test]
fn a_root_that_gained_a_parent_or_a_merge_that_lost_one_is_found() {
    let repo = with_a_root_merged_in();
    repo.git(&["rebase", "--rebase-merges=rebase-cousins", "main"]);
    assert_found(
        &repo.run(&["verify", "old", "--base", "main"]),
        &["unexplained_change Vendor"],
    );
    repo.script("git reset -q --soft HEAD~1; git commit -qC old");
    assert!(
        repo.run(&["verify", "old", "--base", "main"])
            .exits(1)
            .json
            .to_string()
            .contains("lost a parent")
    );
}

#[test]
fn fixups_that_never_went_into_a_conflicted_commit_are_lost() {
    for (side, count) in [("replaying", 1), ("both", 1), ("replaying", 2)] {
        let repo = conflicting();
        (0..count).for_each(|number| {
            drop(repo.commit("fixup! two", &[("shared", &format!("mended {number}\n"))]))
        });
        repo.script(&format!(
            "git tag old; GIT_SEQUENCE_EDITOR='sed -i.old /fixup/d' git rebase -i --autosquash main || true
            safe resolve shared --take {side}; git rebase --continue"
        ));
        let found = findings(&repo.run(&["verify", "old", "--base", "main"]).exits(1));
        assert_eq!(
            found
                .iter()
                .filter(|finding| *finding == "lost_commit fixup! two")
                .count(),
            count,
            "{found:?}"
        );
    }
}

#[test]
fn a_split_by_hand_may_not_leave_a_file_out_and_an_amend_may() {
    for (by_hand, status) in [
        ("git reset -q HEAD^; git commit -qam Part", 1),
        ("git rm -q new; git commit -q --amend --no-edit", 0),
    ] {
        let repo = clean();
        repo.commit("four", &[("one", "more\n"), ("new", "new\n")]);
        repo.run(&["start", "main", "--edit", "HEAD"])
            .state("applied");
        repo.script(&format!("{by_hand}; git rebase --continue"));
        let ended = repo.run(&["finish"]).exits(status);
        assert_eq!(
            ended["verdict"]["findings"][0]["paths"][0] == "new",
            status == 1
        );
    }
}

#[test]
fn a_commit_emptied_at_its_conflict_is_found_unless_that_was_allowed() {
    for by_plain_git in [true, false] {
        let repo = conflicting();
        repo.script("safe start main; safe resolve shared --take branch");
        if by_plain_git {
            repo.script("git commit -q --allow-empty -C REBASE_HEAD; git rebase --continue");
            assert_found(&repo.run(&["finish"]), &["empty_commit two"]);
        } else {
            assert!(
                repo.run(&["proceed", "--allow", "empty_commit"]).ok()["guidance"]
                    .to_string()
                    .contains("empty_commit")
            );
        }
    }
}

#[test]
fn markers_are_found_in_any_disguise() {
    let disguises = [
        "sed -E 's/^[<=>|]{7}/    &/'",
        "sed -E 's,^[<=>|]{7},// &,'",
        "sed -E 's/^[<=>|]{7}.*/<!-- & -->/'",
        "sed -E '/^[<=|]{7}/d; s/^>/# >/'",
    ];
    for disguise in disguises.into_iter().chain(["iconv -f UTF-8 -t UTF-16"]) {
        let repo = diverged();
        start_to_conflict(&repo, &[]);
        repo.script(&format!("{disguise} <f >../f; cp ../f f"));
        repo.refused("markers", &["resolve", "f", "--adapt"]);
        assert!(
            findings(&finish_with_git(&repo)).contains(&"markers Second".into()),
            "{disguise}"
        );
    }
}

#[test]
fn ornaments_in_comments_are_no_markers() {
    let repo = diverged();
    start_to_conflict(&repo, &[]);
    repo.write(
        "f",
        answer(&[(
            10,
            "# =======\n// >>>>>>> Part two <<<<<<<\n    Returns\n    =======",
        )]),
    );
    repo.run(&["resolve", "f"]).ok();
    repo.run(&["proceed"]).ok();
}

#[test]
fn what_a_hook_changes_is_reported_in_every_operation() {
    let hooks = [
        (
            "prepare-commit-msg",
            "echo 'Ticket: 7' >>\"$1\"",
            "Ticket: 7",
        ),
        (
            "pre-commit",
            "echo tidied >>one; git add one",
            "changed one in",
        ),
        ("post-commit", "echo tidied >>one", "changed one, and"),
    ];
    let operations = [
        ("safe start main --edit feature~2", "amend -m Reworded"),
        ("safe start main --edit feature~2", "split -m Piece --rest"),
        (
            "git cherry-pick main || true; safe resolve shared --take both",
            "proceed",
        ),
        (
            "git merge main || true; safe resolve shared --take both",
            "proceed",
        ),
    ];
    for ((hook, script, expected), (before, call)) in hooks
        .into_iter()
        .flat_map(|hook| operations.map(|operation| (hook, operation)))
    {
        let repo = conflicting();
        repo.script(before);
        repo.write_script(format!(".git/hooks/{hook}"), script);
        let reply = repo.run(&call.split(' ').collect::<Vec<_>>());
        assert!(
            warning(&reply, "hook_changed").contains(expected),
            "{hook} at {call}: {:#}",
            reply.json
        );
    }
    let repo = clean();
    repo.write_script(".git/hooks/prepare-commit-msg", hooks[0].1);
    assert!(warning(&repo.run(&["start", "main"]).ok(), "hook_changed").contains("Ticket: 7"));
}

#[test]
fn a_new_message_that_drops_a_body_or_a_trailer_is_reported() {
    for (new, lacks) in [
        ("Short", "its body, `Change-Id: I1`"),
        ("Short\n\nWhy.", "`Change-Id: I1`"),
        ("Short\n\nChange-Id: I1", "its body"),
        ("Short\n\nWhy.\n\nChange-Id: I1", ""),
    ] {
        let repo = clean();
        repo.commit("Long\n\nBecause.\n\nChange-Id: I1", &[("four", "four\n")]);
        let ended = repo
            .run(&["start", "main", "--reword", &format!("HEAD={new}")])
            .ok();
        assert_eq!(
            ended["guidance"].to_string().contains(ALL_IS_WELL),
            lacks.is_empty()
        );
        assert!(
            lacks.is_empty()
                || warning(&ended, "message_shortened").ends_with(&format!("lacks {lacks}."))
        );
    }
}

#[test]
fn the_closing_words_name_what_was_waived_dropped_or_discarded() {
    for (at_the_stop, named) in [
        (
            "safe resolve f --allow markers; safe proceed",
            "allowed markers",
        ),
        ("safe skip", "Second"),
        (
            "safe resolve f --take replaying; safe proceed",
            "discarded changes to f",
        ),
    ] {
        let repo = diverged();
        start_to_conflict(&repo, &[]);
        repo.script(at_the_stop);
        for verb in ["finish", "verify"] {
            let words = repo.run(&[verb]).ok()["guidance"].to_string();
            assert!(
                words.contains(named) && !words.to_lowercase().contains(ALL_IS_WELL),
                "{words}"
            );
        }
    }
    let repo = conflicting();
    repo.script("safe start main; safe resolve shared --take both");
    assert!(
        repo.run(&["proceed"])["guidance"]
            .to_string()
            .contains(ALL_IS_WELL)
    );
}
