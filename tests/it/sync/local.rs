//! What must stay on this device, what must not leave it in the clear, and what a sync does not
//! send.

use super::Clones;
use crate::rebase::fixtures::{define_veil, follow, stores, strip_notebooks, warning};

const LAYOUT: &str = ".obsidian/workspace.json";

#[test]
fn a_file_that_the_remote_untracked_and_ignores_stays_here() {
    for (ours, by_git) in [
        ("true", false),
        ("git commit -qam Layout", false),
        ("git commit -qam Layout", true),
        ("echo b >b.md; git add b.md; git commit -qm b", false),
    ] {
        let clones = Clones::with(&[(LAYOUT, "first\n"), ("a.md", "a\n")]);
        let clones = if by_git {
            clones.without_replay_in_memory()
        } else {
            clones
        };
        clones.theirs.git(&["rm", "-q", "--cached", LAYOUT]);
        clones.publish(
            "Keep layouts private",
            &[(".gitignore", &format!("{LAYOUT}\n"))],
        );
        clones.ours.write(LAYOUT, "private layout\n");
        clones.ours.script(ours);
        assert!(
            warning(&clones.synced(&[]), "kept_local").contains(LAYOUT),
            "{ours}"
        );
        assert_eq!(clones.ours.read(LAYOUT), "private layout\n");
        assert!(!stores(&clones.remote, "private layout"));
    }
}

#[test]
fn a_sibling_is_encrypted_like_its_original_and_listed_until_it_is_merged() {
    let clones = Clones::with(&[(
        ".gitattributes",
        "\"my [1].md\" -text\nmy*1].md filter=veil",
    )]);
    [&clones.ours, &clones.theirs]
        .into_iter()
        .for_each(define_veil);
    clones.publish("Diary", &[("my [1].md", "private first\n")]);
    clones.synced(&[]);
    clones.publish("Theirs", &[("my [1].md", "private theirs\n")]);
    clones
        .ours
        .commit("Ours", &[("my [1].md", "private ours\n")]);
    let sibling = clones.synced(&[])["pull"]["conflict_files"][0]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(clones.ours.read(&sibling), "private ours\n");
    assert_eq!(clones.ours.run(&["status"])["siblings"][0], *sibling);

    clones.ours.commit("More", &[(&sibling, "private more\n")]);
    clones.synced(&[]);
    assert!(!stores(&clones.remote, "private"));
    clones
        .ours
        .git(&["--literal-pathspecs", "rm", "-q", &sibling]);
    assert!(clones.ours.run(&["status"]).get("siblings").is_none());
}

#[test]
fn notes_that_are_in_no_commit_are_named_and_a_file_with_no_diff_is_not() {
    let clones = Clones::with(&[("a.md", "a\n"), ("b.md", "b\n"), ("sums.nb", "code: 1\n")]);
    strip_notebooks(&clones.ours);
    clones.ours.commit("Ours", &[("b.md", "ours\n")]);
    clones.publish("Theirs", &[("c.md", "theirs\n")]);
    clones.ours.write("sums.nb", "code: 1\noutput: 1\n");
    assert!(!clones.sync(&[]).ok().warns("not_sent"));
    assert_eq!(clones.ours.read("sums.nb"), "code: 1\noutput: 1\n");

    clones
        .ours
        .script("echo more >>a.md; echo new >new.md; echo built >out.o");
    let unsent = warning(&clones.sync(&[]).ok(), "not_sent");
    assert!(
        unsent.contains("a.md") && unsent.contains("new.md") && !unsent.contains("out.o"),
        "{unsent}"
    );
}

#[test]
fn a_push_after_a_rebase_does_not_advise_a_pull() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.ours.commit("Ours", &[("b.md", "b\n")]);
    clones.synced(&[]);
    clones
        .ours
        .run(&[
            "start",
            "HEAD~1",
            "--reword",
            "HEAD=Better",
            "--allow",
            "published",
        ])
        .ok();
    let refused = clones.sync(&["--direction", "push"]).exits(1);
    assert!(
        refused["push"]["hint"]
            .as_str()
            .unwrap()
            .contains("--force-with-lease")
    );
    assert!(refused.next().iter().all(|step| !step.contains("sync")));
    follow(&clones.ours, &refused);
}

#[test]
fn push_default_current_needs_no_upstream() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones
        .ours
        .script("git config push.default current; git checkout -qb topic");
    for note in ["first\n", "second\n"] {
        let tip = clones.ours.commit("Ours", &[("b.md", note)]);
        clones.sync(&[]).ok();
        assert_eq!(clones.remote.rev("topic"), tip);
    }
}

#[test]
fn a_conflict_at_which_the_pull_stops_is_not_called_unsent() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.publish("Theirs", &[("a.md", "theirs\n")]);
    clones.ours.commit("Ours", &[("a.md", "ours\n")]);
    let report = clones.sync(&["--on-conflict", "stop"]).exits(1);
    assert_eq!(report["pull"]["blocking_paths"][0], "a.md");
    assert!(!report.json.to_string().contains("not_sent"));
}

#[test]
fn the_next_steps_show_a_hidden_edit_that_blocks_a_pull() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.publish("Theirs", &[("a.md", "theirs\n")]);
    clones
        .ours
        .script("git update-index --assume-unchanged a.md; echo mine >a.md");
    follow(&clones.ours, &clones.sync(&[]).exits(1));
    assert_eq!(clones.ours.git(&["status", "--short"]), " M a.md");
}
