//! The user's hooks, notes and signing, as under `git rebase`.

use super::fixtures::*;

#[test]
fn pre_rebase_hears_the_base_and_can_refuse() {
    let repo = clean();
    repo.write_script(
        ".git/hooks/pre-rebase",
        "echo \"no rebase onto $1\"; exit 1",
    );
    repo.write("upstream", "untracked\n");
    repo.write("one", "dirty\n");
    let reply = repo.refused("git_failed", &["start", "main", "--autostash"]);
    assert!(
        reply["error"]["message"]
            .as_str()
            .unwrap()
            .contains("no rebase onto main")
    );
}

#[test]
fn post_rewrite_and_notes_get_the_true_map() {
    for engine in ENGINES {
        let repo = conflicting();
        repo.commit("fixup! one", &[("one", "fixed\n")]);
        let [one, three, fixup] = ["HEAD~3", "HEAD~1", "HEAD"].map(|name| repo.rev(name));
        repo.git(&["config", "notes.rewriteRef", "refs/notes/commits"]);
        repo.git(&["notes", "add", "-m", "skipped", "HEAD~2"]);
        repo.git(&["notes", "add", "-m", "reviewed", &three]);
        repo.write_script(
            ".git/hooks/post-rewrite",
            "test \"$1\" != rebase || cat >>../log",
        );
        repo.run(&with(&["start", "main", "--autosquash"], engine))
            .exits(1);
        done(&repo, repo.run(&["skip"]), &["one", "three"]);
        let (first, last) = (repo.rev("HEAD~1"), repo.rev("HEAD"));
        assert_eq!(
            repo.read("../log"),
            format!("{one} {first}\n{fixup} {first}\n{three} {last}\n")
        );
        assert_eq!(repo.git(&["log", "--format=%N", "main.."]), "reviewed");
    }
}

#[test]
fn a_hook_for_each_commit_gets_a_checkout_and_the_report_says_why() {
    let repo = clean();
    repo.write_script(".git/hooks/post-commit", "ls | wc -l | tr -d ' ' >>../log");
    let reply = done(
        &repo,
        repo.run(&["start", "main"]),
        &["one", "two", "three"],
    );
    assert_eq!(repo.read("../log"), "3\n4\n5\n");
    assert!(
        reply["replay"]["why"]
            .as_str()
            .unwrap()
            .contains("post-commit")
    );
}

#[test]
fn a_reword_goes_through_the_commit_msg_hook() {
    let repo = clean();
    repo.write_script(
        ".git/hooks/commit-msg",
        "grep -q good \"$1\" && printf '\\nTicket: 1\\n' >>\"$1\"",
    );
    repo.run(&[
        "start",
        "main",
        "--reword",
        "HEAD~2=good",
        "--reword",
        "HEAD~1=bad",
    ])
    .exits(1)
    .state("applied");
    repo.refused("git_failed", &["amend", "-m", "worse"]);
    done(
        &repo,
        repo.run(&["proceed", "-m", "good too"]),
        &["good", "good too", "three"],
    );
    assert_eq!(message_of(&repo, "HEAD~2"), "good\n\nTicket: 1\n");
}

#[test]
fn commits_are_signed_when_configured_and_what_is_stripped_is_said() {
    let repo = conflicting();
    let signer = "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN \
        PGP SIGNATURE-----\\nx\\n-----END PGP SIGNATURE-----\\n'";
    repo.write_script("../signer", signer);
    repo.git(&[
        "config",
        "gpg.program",
        repo.dir.join("../signer").to_str().unwrap(),
    ]);
    repo.git(&["config", "commit.gpgSign", "true"]);
    repo.run(&["start", "main"]).exits(1);
    answer(&repo);
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert!(["HEAD", "HEAD~1", "HEAD~2"].iter().all(|name| {
        repo.git(&["cat-file", "commit", name])
            .contains("\ngpgsig ")
    }));

    repo.git(&["config", "commit.gpgSign", "false"]);
    let with_header = repo
        .git(&["cat-file", "commit", "HEAD"])
        .replace("\ngpgsig ", "\nreviewed-in abc\ngpgsig ");
    repo.write("../commit", with_header + "\n");
    repo.git(&[
        "reset",
        "-q",
        &repo.git(&["hash-object", "-w", "-t", "commit", "../commit"]),
    ]);
    let plan = repo.run(&["preflight", "main", "--reword", "HEAD~1=second"]);
    assert!(
        plan.warns("signature_stripped") && plan.warns("header_stripped"),
        "{:#}",
        plan.json
    );
}

#[test]
fn a_hook_that_adds_to_the_message_of_a_fixup_raises_no_alarm() {
    let repo = clean();
    repo.commit("fixup! one", &[("one", "fixed\n")]);
    repo.write_script(".git/hooks/prepare-commit-msg", r#"echo Prepared >>"$1""#);
    let reply = repo.run(&["main", "--autosquash"]).ok();
    assert_eq!(reply["verdict"]["ok"], true);
    assert_eq!(repo.show("HEAD~2:one"), "fixed\n");
}
