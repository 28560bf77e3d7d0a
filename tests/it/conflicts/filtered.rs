//! Files that are stored as something else than their owner sees.

use crate::{
    rebase::fixtures::{define_veil, on_main, stores},
    support::Sandbox,
};

fn diary(first: &str, middle: &str, last: &str) -> String {
    format!("{first}\n1\n2\n3\n4\n{middle}\n5\n6\n7\n8\n{last}\n")
}

/// Stopped at a conflict in the middle of `diary`, whose ends merge cleanly.
fn conflicted(attributes: &str) -> Sandbox {
    let repo = Sandbox::new();
    define_veil(&repo);
    repo.git(&["config", "diff.loud.textconv", "tr a-z A-Z <"]);
    repo.commit(
        "base",
        &[
            (".gitattributes", &format!("diary {attributes}\n")),
            ("diary", &diary("first", "middle", "last")),
        ],
    );
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit(
        "one",
        &[("diary", &diary("first", "private mine", "my last"))],
    );
    on_main(
        &repo,
        "upstream",
        &[("diary", &diary("their first", "private theirs", "last"))],
    );
    repo.run(&["start", "main"]).state("conflicted");
    repo
}

#[test]
fn an_encrypted_conflict_is_read_and_answered_as_text_and_stored_encrypted() {
    let repo = conflicted("filter=veil");
    let file = &repo.run(&["conflicts"])["files"][0];
    assert!(
        file["regions"][0]["replaying"]["diff"]
            .as_str()
            .unwrap()
            .contains("+private mine"),
        "{file:#}"
    );
    repo.refused("needs_side", &["resolve", "diary"]);
    assert!(repo.run(&["resolve", "diary", "--take", "both"]).ok()["saved"].is_null());
    let ended = repo.run(&["proceed"]).ok();
    assert_eq!(
        repo.read("diary"),
        diary("their first", "private theirs\nprivate mine", "my last")
    );
    assert!(!ended.warns("discarded") && !stores(&repo, "private"));
}

#[test]
fn markers_and_undone_changes_do_not_hide_behind_a_filter() {
    for (mistake, code) in [
        ("safe resolve diary --reopen", "markers"),
        ("git checkout --theirs diary", "reverted_change"),
    ] {
        let repo = conflicted("filter=veil");
        repo.script(mistake);
        repo.refused(code, &["resolve", "diary"]);
        repo.script("git add diary; git rebase --continue");
        assert!(
            repo.run(&["finish"])
                .exits(1)
                .each("/verdict/findings", "code")
                .contains(&code.into())
        );
        assert!(!stores(&repo, "private"));
    }
}

#[test]
fn a_textconv_shows_what_each_side_did() {
    let repo = conflicted("diff=loud -merge");
    assert!(
        repo.run(&["conflicts"])["files"][0]["branch"]["diff"]
            .as_str()
            .unwrap()
            .contains("+PRIVATE THEIRS")
    );
}

#[test]
fn diff_and_read_give_the_text_that_the_owner_sees() {
    for (attributes, shown) in [
        ("filter=veil", "+private theirs"),
        ("filter=veil diff=loud", "+PRIVATE THEIRS"),
    ] {
        let repo = conflicted(attributes);
        for path in ["diary", "."] {
            let diff = repo
                .run(&["diff", path, "--since-sha", &repo.rev("main~1")])
                .ok();
            assert!(
                diff["diff"].as_str().unwrap().contains(shown),
                "{:#}",
                diff.json
            );
        }
        assert_eq!(
            repo.run(&["read", "diary", "--revision", "main~1"])["content"],
            diary("first", "middle", "last")
        );
        assert!(!stores(&repo, "private"));
    }
}
