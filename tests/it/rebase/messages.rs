//! Messages and authors come through whole.

use super::fixtures::*;

const HASHES: &str = "#123 two\n\n#include <stdio.h>\n; and this";

#[test]
fn lines_that_look_like_comments_survive_a_conflict_under_any_setting() {
    for setting in [
        ["commit.cleanup", "strip"],
        ["commit.cleanup", "verbatim"],
        ["commit.cleanup", "scissors"],
        ["core.commentChar", ";"],
    ] {
        let repo = conflicting_with(HASHES);
        let author = author_of(&repo, "HEAD~1");
        repo.git(&["config", setting[0], setting[1]]);
        repo.run(&["start", "main"]).exits(1);
        answer(&repo);
        done(&repo, repo.run(&["proceed"]), &["one", "#123 two", "three"]);
        assert_eq!(
            (message_of(&repo, "HEAD~1"), author_of(&repo, "HEAD~1")),
            (format!("{HASHES}\n"), author)
        );
    }
}

#[test]
fn a_squash_keeps_every_message_whole() {
    for (engine, conflicts) in ENGINES
        .into_iter()
        .flat_map(|engine| [(engine, false), (engine, true)])
    {
        let repo = conflicting_with(HASHES);
        let author = author_of(&repo, "HEAD~2");
        if !conflicts {
            on_main(&repo, "calm", &[("shared", "base\n")]);
        }
        let todo = todo_file(&repo, "pick {one}\nsquash {#123 two}\nsquash {three}\n");
        let mut reply = repo.run(&with(&["start", "main", "--todo", &todo], engine));
        if conflicts {
            answer(&repo);
            reply = repo.run(&["proceed"]);
        }
        done(&repo, reply, &["one"]);
        assert_eq!(
            (message_of(&repo, "HEAD"), author_of(&repo, "HEAD")),
            (format!("one\n\n{HASHES}\n\nthree\n"), author)
        );
    }
}

#[test]
fn a_given_message_is_applied_whether_or_not_the_commit_conflicts() {
    for engine in ENGINES {
        let repo = conflicting();
        let (first, second) = (format!("HEAD~2={HASHES}"), "HEAD~1=a=b\r\n\r\nbody  \r\n");
        repo.run(&with(
            &["start", "main", "--reword", &first, "--reword", second],
            engine,
        ))
        .exits(1);
        answer(&repo);
        done(&repo, repo.run(&["proceed"]), &["#123 two", "a=b", "three"]);
        assert_eq!(
            (message_of(&repo, "HEAD~2"), message_of(&repo, "HEAD~1")),
            (format!("{HASHES}\n"), "a=b\n\nbody\n".into())
        );
    }
}

#[test]
fn autosquash_follows_each_marker() {
    for engine in ENGINES {
        let repo = clean();
        repo.commit("squash! one\n\nmore about one", &[("one", "1\n")]);
        repo.commit("amend! two\n\nsecond\n\n#2", &[]);
        repo.commit(
            &format!("fixup! {}", repo.rev("HEAD~2")),
            &[("three", "3\n")],
        );
        repo.commit("fixup! fixup! one", &[("one", "I\n")]);
        done(
            &repo,
            repo.run(&with(&["start", "main", "--autosquash"], engine)),
            &["one", "second", "three"],
        );
        assert_eq!(
            (message_of(&repo, "HEAD~2"), message_of(&repo, "HEAD~1")),
            ("one\n\nmore about one\n".into(), "second\n\n#2\n".into())
        );
        assert_eq!(
            (repo.show("HEAD~2:one"), repo.show("HEAD:three")),
            ("I\n".into(), "3\n".into())
        );
    }
}

#[test]
fn fixup_with_a_small_c_stops_for_the_message() {
    for engine in ENGINES {
        let repo = clean();
        let todo = todo_file(&repo, "pick {one}\nfixup -c {two}\npick {three}\n");
        assert_eq!(
            repo.run(&with(&["start", "main", "--todo", &todo], engine))
                .ok()
                .state("applied")["head"]["subject"],
            "two"
        );
        done(
            &repo,
            repo.run(&["proceed", "-m", "both"]),
            &["both", "three"],
        );
    }
}

#[test]
fn an_empty_message_is_refused() {
    let repo = clean();
    repo.refused("usage", &["start", "main", "--reword", "HEAD= "])
        .exits(2);
    repo.run(&["start", "main", "--edit", "HEAD"]).ok();
    repo.refused("usage", &["amend", "-m", "\n"]);
}

#[test]
fn a_new_message_after_a_squash_adds_to_it() {
    for (engine, repo) in ENGINES
        .into_iter()
        .flat_map(|engine| [(engine, clean()), (engine, conflicting())])
    {
        let todo = todo_file(&repo, "pick {one}\nsquash {three}\nfixup -C {two}\n");
        let mut reply = repo.run(&with(&["start", "main", "--todo", &todo], engine));
        if reply["state"] == "conflicted" {
            answer(&repo);
            reply = repo.run(&["proceed"]);
        }
        done(&repo, reply, &["one"]);
        assert_eq!(message_of(&repo, "HEAD"), "one\n\nthree\n\ntwo\n");
    }
}

#[test]
fn a_resolved_commit_gets_what_plain_git_was_told_to_give_every_commit() {
    let resolved = |options: &[&str], format: &str| {
        let repo = conflicting();
        repo.try_git(&with(&["rebase", "main"], options));
        answer(&repo);
        done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        ["feature@{1}~", "feature~"].map(|commit| repo.git(&["log", "-1", format, commit]))
    };
    for options in [&["--signoff"][..], &["--signoff", "--apply"]] {
        assert_eq!(
            resolved(options, "--format=%B")[1].trim(),
            "two\n\nSigned-off-by: Committer <committer@example.com>"
        );
    }
    let [old, new] = resolved(&["--committer-date-is-author-date"], "--format=%at %ct");
    let authored = old.split(' ').next().unwrap();
    assert_eq!(new, format!("{authored} {authored}"));
    let [old, new] = resolved(&["--ignore-date"], "--format=%at");
    assert_ne!(old, new);
}
