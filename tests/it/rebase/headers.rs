//! The signature and the `change-id` of the commits that a run makes.

use super::fixtures::*;
use crate::support::Sandbox;

/// Gives each commit of `feature` its subject as its `change-id`.
fn with_change_ids(repo: Sandbox) -> Sandbox {
    let mut parent = repo.git(&["merge-base", "main", "feature"]);
    for commit in repo
        .git(&["rev-list", "--reverse", "main..feature"])
        .lines()
    {
        let text = repo
            .git(&["cat-file", "commit", commit])
            .replace(&repo.rev(&format!("{commit}^")), &parent);
        let (headers, subject) = text.split_once("\n\n").unwrap();
        repo.write(
            "../commit",
            format!("{headers}\nchange-id {subject}\n\n{subject}\n"),
        );
        parent = repo.git(&["hash-object", "-w", "-t", "commit", "../commit"]);
    }
    repo.git(&["reset", "-q", &parent]);
    repo
}

fn change_ids(repo: &Sandbox) -> Vec<String> {
    let of = |commit| {
        let text = repo.git(&["cat-file", "commit", commit]);
        text.lines()
            .find_map(|line| line.strip_prefix("change-id "))
            .unwrap_or("none")
            .into()
    };
    repo.git(&["rev-list", "--reverse", "main..feature"])
        .lines()
        .map(of)
        .collect()
}

#[test]
fn a_change_id_survives_a_pick_a_conflict_a_reword_and_an_amend() {
    for engine in ENGINES {
        let repo = with_change_ids(conflicting());
        let plan = [
            "start",
            "main",
            "--reword",
            "HEAD~2=first",
            "--edit",
            "HEAD",
        ];
        assert!(
            !repo
                .run(&with(&plan, engine))
                .state("conflicted")
                .warns("header_stripped")
        );
        answer(&repo);
        repo.run(&["proceed"]).state("applied");
        repo.run(&["amend", "-m", "third"]).ok();
        done(&repo, repo.run(&["proceed"]), &["first", "two", "third"]);
        assert_eq!(change_ids(&repo), ["one", "two", "three"]);
    }
}

#[test]
fn a_change_id_stays_with_the_target_of_a_fixup_and_the_first_piece_of_a_split() {
    for engine in ENGINES {
        let repo = with_change_ids(clean());
        let todo = todo_file(&repo, "pick {one}\nfixup {two}\npick {three}\n");
        done(
            &repo,
            repo.run(&with(&["start", "main", "--todo", &todo], engine)),
            &["one", "three"],
        );
        assert_eq!(change_ids(&repo), ["one", "three"]);
        repo.run(&with(&["start", "main", "--edit", "HEAD~1"], engine))
            .state("applied");
        repo.run(&["split", "-m", "first", "--path", "one"]).ok();
        repo.run(&["split", "-m", "second", "--rest"]).ok();
        done(&repo, repo.run(&["proceed"]), &["first", "second", "three"]);
        assert_eq!(change_ids(&repo), ["one", "none", "three"]);
    }
}

fn sign_with_ssh(repo: &Sandbox) {
    repo.script(
        r#"ssh-keygen -q -t ed25519 -N '' -f ../key && echo "* $(cat ../key.pub)" >../signers
git config gpg.format ssh && git config commit.gpgSign true
git config user.signingKey "$HOME/key" && git config gpg.ssh.allowedSignersFile "$HOME/signers""#,
    );
}

#[test]
#[ignore = "needs ssh-keygen"]
fn commits_that_are_signed_in_memory_are_those_that_git_signs() {
    let repo = clean();
    sign_with_ssh(&repo);
    let reply = repo.run(&["start", "main"]).ok();
    assert_eq!(
        (&reply["replay"]["in_memory"], &reply["replay"]["by_git"]),
        (&3.into(), &0.into())
    );
    let ours = repo.rev("feature");
    repo.run(&["undo"]).ok();
    repo.git(&["rebase", "-q", "main"]);
    assert_eq!(ours, repo.rev("feature"));
}

#[test]
#[ignore = "needs ssh-keygen"]
fn a_signature_covers_the_change_id() {
    let repo = with_change_ids(conflicting());
    sign_with_ssh(&repo);
    assert_eq!(
        repo.run(&["start", "main"]).state("conflicted")["replay"]["in_memory"],
        1
    );
    answer(&repo);
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(change_ids(&repo), ["one", "two", "three"]);
    assert_eq!(repo.git(&["log", "--format=%G?", "main.."]), "G\nG\nG");
}

#[test]
fn where_signing_fails_no_commit_is_made_unsigned() {
    let repo = clean();
    let old_tip = repo.rev("feature");
    repo.script("git config commit.gpgSign true && git config gpg.program false");
    repo.run(&["start", "main"]).exits(1).state("blocked");
    assert_eq!(
        (repo.rev("HEAD"), repo.rev("feature")),
        (repo.rev("main"), old_tip)
    );
}

#[test]
fn a_pull_does_not_fast_forward_to_a_commit_whose_signature_git_would_refuse() {
    let repo = clean();
    repo.script("git clone -q -b feature . ../clone");
    let clone = repo.at("../clone");
    repo.commit("unsigned", &[("four", "four\n")]);
    clone.git(&["config", "merge.verifySignatures", "true"]);
    assert_eq!(
        clone.run(&["sync", "--direction", "pull"]).exits(1)["pull"]["reason"],
        "pull_failed"
    );
    assert!(!clone.exists("four"));
    clone.git(&[
        "config",
        "branch.feature.mergeOptions",
        "--no-verify-signatures",
    ]);
    clone.run(&["sync", "--direction", "pull"]).ok();
    assert_eq!(clone.rev("HEAD"), repo.rev("HEAD"));
}
