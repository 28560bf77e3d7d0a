//! `undo` and `back`.

use super::*;

/// A finished run that moved `feature` and `stacked`.
fn finished() -> Sandbox {
    let repo = diverged();
    repo.git(&["branch", "stacked", "old~2"]);
    start_to_conflict(&repo, &["--update-refs"]);
    resolve_and_proceed(&repo).ok();
    repo
}

fn tips(repo: &Sandbox) -> String {
    repo.git(&["rev-parse", "feature", "stacked"])
}

#[test]
fn undo_restores_every_ref_and_can_be_repeated_and_redone() {
    let repo = finished();
    let (old, new) = (repo.git(&["rev-parse", "old", "old~2"]), tips(&repo));
    for (call, expected) in [
        (&["undo"][..], &old),
        (&["undo", "--redo"], &new),
        (&["undo"], &old),
    ] {
        assert_eq!(
            repo.run(call).ok().state("idle").each("/refs", "ref").len(),
            2
        );
        assert_eq!(
            (&tips(&repo), &*repo.git(&["status", "--porcelain"])),
            (expected, "")
        );
        let before = repo.snapshot();
        repo.run(call).ok();
        assert_eq!(repo.snapshot(), before);
    }
}

#[test]
fn going_back_too_late_or_twice_names_the_verb_that_works() {
    let repo = finished();
    let says = |verb| repo.refused("nothing_in_progress", &[verb])["error"]["message"].to_string();
    assert!(says("abort").contains("`undo`") && says("back").contains("`undo`"));
    repo.run(&["undo"]).ok();
    assert!(!says("abort").contains("`undo`"));
    assert!(
        repo.run(&["undo"]).ok()["guidance"]
            .to_string()
            .contains("undone already")
    );
}

#[test]
fn undo_moves_all_refs_or_none() {
    let repo = finished();
    let new = tips(&repo);
    repo.write(".git/refs/heads/stacked.lock", "");
    repo.run(&["undo"]).failed("git_failed");
    assert_eq!(
        (tips(&repo), &*repo.git(&["status", "--porcelain"])),
        (new, "")
    );
    sh(&repo, "rm .git/refs/heads/stacked.lock");
    repo.run(&["undo"]).ok();
    assert_eq!(repo.rev("stacked"), repo.rev("old~2"));
}

#[test]
fn undo_refuses_to_lose_newer_commits_and_keeps_them_when_allowed() {
    let repo = finished();
    let newer = repo.commit("Newer", &[("newer", "newer\n")]);
    repo.refused("branch_moved", &["undo"]);
    repo.run(&["undo", "--allow", "branch_moved"]).ok();
    assert_eq!(repo.rev("feature"), repo.rev("old"));
    assert_ne!(
        repo.git(&["for-each-ref", "--contains", &newer, "refs/rebase-safe"]),
        ""
    );
}

#[test]
fn undo_keeps_uncommitted_work_or_refuses() {
    let repo = finished();
    sh(
        &repo,
        "echo staged >>g && git add g && echo unstaged >>g && echo mine >untracked && echo edit \
         >>f",
    );
    repo.refused("dirty_worktree", &["undo"]);
    repo.git(&["restore", "f"]);
    repo.run(&["undo"]).ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "MM g\n?? untracked");
    assert_eq!(repo.read("g"), lines(&[]) + "staged\nunstaged\n");
}

#[test]
fn undo_sets_aside_an_ignored_or_untracked_file_in_its_way() {
    for ignored in ["third\n", ""] {
        let repo = diverged();
        repo.run(&["start", "main~", "--drop", "old"]).ok();
        repo.write(".git/info/exclude", ignored);
        repo.write("third", "secret\n");
        let undone = repo.run(&["undo"]).ok();
        assert_eq!(repo.read("third"), "third\n");
        assert_eq!(
            repo.read(&undone.each("/set_aside", "saved_at")[0]),
            "secret\n"
        );
        repo.run(&["undo", "--redo"]).ok();
        assert_eq!(repo.read("third"), "secret\n");
    }
}

#[test]
fn undo_takes_back_a_run_that_is_not_ok_or_an_earlier_one_by_its_id() {
    let repo = diverged();
    repo.refused("nothing_to_undo", &["undo"]);
    start_to_conflict(&repo, &[]);
    repo.refused("in_progress", &["undo"]);
    repo.git(&["rebase", "--skip"]);
    repo.run(&["undo"]).ok().state("idle");
    assert!(repo.text(&["verify"]).contains("has been undone"));
    assert_eq!(repo.rev("feature"), repo.rev("old"));

    let first = repo
        .run(&["start", "main~", "--reword", "old=Reworded"])
        .ok();
    let id = first["backup"]["id"].as_str().unwrap();
    repo.run(&["start", "main~", "--drop", "HEAD~2"]).ok();
    repo.refused("branch_moved", &["undo", id]);
    repo.refused("unknown_backup", &["undo", "nonsense"]);
    repo.run(&["undo"]).ok();
    repo.run(&["undo", id]).ok();
    assert_eq!(repo.rev("feature"), repo.rev("old"));
}

#[test]
fn back_gives_the_conflict_again_and_forgets_what_explained_the_old_answer() {
    let repo = diverged();
    start_to_conflict(&repo, &["--edit", "old"]);
    repo.refused("no_previous_stop", &["back"]);
    repo.write("f", answer(&[(5, "adapted")]));
    repo.run(&["resolve", "f", "--adapt"]).ok();
    repo.run(&["proceed"]).state("applied");
    repo.write("third", "uncommitted\n");
    let again = repo.run(&["back"]).state("conflicted");
    assert_eq!(
        repo.show(&format!("{}:third", again["saved"].as_str().unwrap())),
        "uncommitted\n"
    );
    repo.write("f", answer(&[(5, "adapted")]));
    sh(&repo, "git add f && git rebase --continue");
    assert_found(
        &finish_with_git(&repo),
        &["unexplained_change Second", "branch_change"],
    );
}

#[test]
fn back_reopens_a_run_whose_verdict_is_not_ok() {
    let repo = diverged();
    start_to_conflict(&repo, &[]);
    repo.git(&["checkout", "--theirs", "f"]);
    finish_with_git(&repo).state("unverified");
    repo.run(&["back"]).state("conflicted");
    assert_found(&resolve_and_proceed(&repo), &[]);
    assert_eq!(repo.subjects("main..feature"), ["First", "Second", "Third"]);
    assert_eq!(repo.read("f"), answer(&[]));
}

#[test]
fn back_takes_a_skip_back_and_spares_an_ignored_file() {
    let repo = diverged_with("Second", |repo| repo.write("local", "committed\n"));
    start_to_conflict(&repo, &["--edit", "old"]);
    repo.run(&["skip"]).state("applied");
    repo.write(".git/info/exclude", "local\n");
    repo.write("local", "secret\n");
    repo.run(&["back"]).state("conflicted");
    resolve_and_proceed(&repo).state("applied");
    let ended = repo.run(&["proceed"]).ok();
    assert_eq!(fates(&ended), ["kept", "changed", "kept"]);
    assert_eq!(
        repo.read(&ended.each("/set_aside", "saved_at")[0]),
        "secret\n"
    );
}

#[test]
fn a_branch_that_was_mended_after_its_verdict_is_audited_as_it_now_is() {
    let repo = diverged();
    repo.run(&["start", "main~", "--edit", "old~2"])
        .state("applied");
    sh(
        &repo,
        "GIT_SEQUENCE_EDITOR='grep Third \"$1\" >../kept && cp ../kept' git rebase --edit-todo",
    );
    repo.run(&["proceed"]).state("unverified");
    repo.git(&["cherry-pick", "old~"]);
    sh(&repo, &repo.run(&["status"]).state("unverified").next()[0]);
    let mended = repo.commit("Later", &[("later", "later\n")]);
    sh(&repo, &repo.refused("branch_moved", &["back"]).next()[0]);
    assert_eq!(repo.rev("feature"), repo.rev("old"));
    assert!(
        repo.git(&["for-each-ref", "--points-at", &mended])
            .contains("saved/tip")
    );
}

#[test]
fn undo_says_how_to_redo_a_named_run_and_that_it_made_a_renamed_branch_again() {
    let repo = finished();
    let id = repo.run(&["backups"]).each("/backups", "id").pop().unwrap();
    repo.git(&["branch", "-m", "feature", "renamed"]);
    let undone = repo.run(&["undo", &id]).ok();
    assert!(
        undone.warns("branch_recreated")
            && undone["guidance"]
                .to_string()
                .contains(&format!("undo {id} --redo"))
    );
    assert_eq!(repo.rev("feature"), repo.rev("old"));
}

#[test]
fn back_returns_to_a_stop_that_plain_git_came_to() {
    let repo = diverged();
    sh(
        &repo,
        "GIT_SEQUENCE_EDITOR='sed -i.old 3s/pick/edit/' git rebase -i main; true",
    );
    resolve_and_proceed(&repo).state("applied");
    repo.run(&["back"]).state("conflicted");
    repo.run(&["resolve", "f", "--take", "branch"]).ok();
    repo.run(&["proceed"]).state("applied");
    assert_found(&repo.run(&["proceed"]), &[]);
    assert_eq!(repo.read("f"), answer(&[(10, "main")]));
}

#[test]
fn back_reopens_a_run_with_merges() {
    let repo = diverged();
    sh(
        &repo,
        "git switch -qc side old~2 && echo side >side && git add . && git commit -qm Side",
    );
    sh(&repo, "git switch -q feature && git merge -q side -m Merge");
    start_to_conflict(&repo, &["--rebase-merges"]);
    repo.git(&["checkout", "--theirs", "f"]);
    finish_with_git(&repo).state("unverified");
    repo.run(&["back"]).state("conflicted");
    assert_found(&resolve_and_proceed(&repo), &[]);
    assert_eq!(
        (repo.read("f"), repo.subjects("HEAD^..HEAD^2")),
        (answer(&[]), vec!["Side".into()])
    );
    assert_eq!(repo.git(&["for-each-ref", "refs/rewritten"]), "");
}

#[test]
fn verify_says_when_the_branch_has_moved_since_its_rebase() {
    let repo = finished();
    assert!(!repo.run(&["verify"]).ok().warns("branch_moved"));
    repo.git(&["reset", "-q", "--hard", "HEAD~"]);
    assert!(repo.run(&["verify"]).ok().warns("branch_moved"));
}
