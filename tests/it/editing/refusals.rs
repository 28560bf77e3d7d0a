//! What a direct rewrite refuses, and that the way on works.

use super::fixtures::*;

#[test]
fn a_conflict_names_the_commit_and_leads_to_the_same_with_stops() {
    let repo = three_commits();
    replace(&repo, "a.txt", "Two 2", "Two fixed");
    add_bystanders(&repo);
    let refusal = repo
        .refused(
            "would_conflict",
            &[
                "absorb",
                "--into",
                "HEAD~2=a.txt",
                "--allow",
                "would_conflict",
            ],
        )
        .exits(3);
    assert_eq!(refusal["error"]["commit"]["subject"], "Two");
    assert_eq!(refusal["error"]["paths"], serde_json::json!(["a.txt"]));
    let steps = refusal.next();
    take(&repo, &steps[0]);
    assert_eq!(repo.sh(&steps[1]).status.code(), Some(1));
    assert_eq!(
        repo.run(&["status"]).state("conflicted")["replaying"]["subject"],
        "fixup! One"
    );
    repo.refused("in_progress", &["reword", "HEAD", "-m", "New"]);
    repo.refused("in_progress", &["absorb"]);
}

#[test]
fn a_hunk_cannot_pass_a_commit_that_builds_on_it() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One changed");
    repo.commit("Four", &[]);
    repo.commit("Five", &[("c", "c\n")]);
    for call in [
        &["absorb", "--from", "HEAD~4", "--into", "HEAD=a.txt"][..],
        &["split", "HEAD~4", "--piece", "b.txt=B", "--uncommit"],
    ] {
        let refusal = repo.refused("would_conflict", call);
        assert_eq!(refusal["error"]["commit"]["subject"], "Four");
        refusal.next().iter().for_each(|step| take(&repo, step));
        assert_eq!(repo.run(&["status"])["replaying"]["subject"], "One");
        repo.run(&["abort"]).ok();
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs the executable bit")]
fn a_file_cannot_go_where_a_folder_is_or_before_it_exists() {
    let repo = branch_on(&[]);
    repo.commit("Early", &[("thing/inside", "inside\n")]);
    repo.script("git rm -qr thing");
    repo.commit("Late", &[("late", "late\n")]);
    repo.script("echo file >thing; echo more >>late; chmod +x late");
    let listing = repo.run(&["changes"]);
    for text in ["+file", "+more", "new mode"] {
        repo.refused(
            "would_conflict",
            &[
                "absorb",
                &format!("--into=HEAD~1={}", id_of(&listing, text)),
            ],
        );
    }
}

#[test]
fn a_staged_change_is_not_lost_to_an_unstaged_one_that_takes_it_back() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "only staged");
    repo.git(&["add", "a.txt"]);
    replace(&repo, "a.txt", "only staged", "One 2");
    repo.refused("usage", &["absorb", "--into", "HEAD~2=a.txt"]);
    lands(&repo, &["absorb"]).ok();
    assert!(repo.show("HEAD~2:a.txt").contains("only staged"));
}

#[test]
fn published_commits_need_a_waiver() {
    let repo = three_commits();
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD~2"]);
    replace(&repo, "a.txt", "One 2", "One fixed");
    for call in [
        &["absorb", "--into", "HEAD~2"][..],
        &["reword", "HEAD~2", "-m", "New"],
        &["split", "HEAD~2", "--piece", "a.txt=A"],
    ] {
        let before = repo.snapshot();
        take(&repo, &repo.refused("published", call).next()[0]);
        assert_eq!(repo.snapshot(), before);
        let reply = lands(&repo, &[call, &["--allow", "published"]].concat());
        assert_eq!(reply.each("/verdict/waivers", "code"), ["published"]);
        repo.run(&["undo"]).ok();
    }
}

#[test]
fn conflict_markers_are_not_absorbed() {
    let repo = three_commits();
    replace(
        &repo,
        "a.txt",
        "a One 2\n",
        "<<<<<<< ours\nthis\n=======\nthat\n>>>>>>> theirs\n",
    );
    repo.refused("markers", &["absorb"]);
    repo.refused("markers", &["absorb", "--fixups"]);
    lands(&repo, &["absorb", "--allow", "markers"]).ok();
    // Once committed, they are no reason to refuse a split.
    lands(&repo, &["split", "HEAD~2", "--piece", "a.txt=A"]).ok();
}

#[test]
fn what_git_would_not_see_in_the_files_is_not_uncommitted() {
    for hiding in [
        "git update-index --skip-worktree a.txt; rm a.txt",
        "git update-index --assume-unchanged a.txt",
    ] {
        let repo = three_commits();
        repo.script(hiding);
        repo.refused(
            "cannot_split",
            &["split", "HEAD", "--piece", "b.txt=B", "--uncommit"],
        );
    }
}

#[test]
fn a_shallow_clone_is_not_cut_off_from_its_past() {
    let repo = three_commits();
    repo.script("git clone -q --depth 2 file://$PWD ../shallow");
    repo.at("../shallow").refused(
        "no_merge_base",
        &["reword", "HEAD~1", "-m", "New", "--allow", "published"],
    );
}

#[test]
fn bad_calls_say_what_is_wrong() {
    let repo = three_commits();
    repo.script("git checkout -q -b elsewhere main; git commit -q --allow-empty -m Foreign; git checkout -q feature");
    add_bystanders(&repo);
    for (code, call) in [
        ("foreign_commits", &["reword", "elsewhere", "-m", "New"][..]),
        ("unknown_revision", &["absorb", "--into", "nowhere"]),
        ("unknown_path", &["absorb", "notes.txt"]),
        ("unknown_path", &["absorb", "a.txt"]),
        ("invalid_path", &["absorb", "--into", "HEAD=../outside"]),
        ("usage", &["absorb", "--into", "HEAD="]),
        ("usage", &["absorb", "--from", "HEAD", "--into", "HEAD"]),
        ("usage", &["absorb", "--from", "HEAD", "--fixups"]),
        ("usage", &["reword", "HEAD"]),
        ("usage", &["reword", "HEAD", "-m", " "]),
        (
            "usage",
            &["reword", "HEAD", "-m", "One", "--subject", "Two"],
        ),
        ("usage", &["reword", "HEAD", "--subject", "One\nTwo"]),
        ("usage", &["split", "HEAD"]),
        ("usage", &["split", "HEAD", "--piece", "a.txt"]),
        ("usage", &["split", "HEAD", "--piece", "a.txt="]),
        (
            "usage",
            &[
                "split",
                "HEAD",
                "--piece",
                ".=All",
                "--piece",
                "a.txt,b.txt=Both",
            ],
        ),
        ("usage", &["split", "HEAD", "-m", "Piece", "--rest"]),
        ("usage", &["split", "--piece", "a.txt=A"]),
    ] {
        repo.refused(code, call);
    }
    let unborn = crate::support::Sandbox::new();
    unborn.refused("empty_range", &["absorb"]);
    unborn.refused("empty_range", &["changes"]);
}

#[test]
fn a_refused_start_proposes_the_direct_verb() {
    let repo = three_commits();
    let refusal = repo.refused(
        "empty_range",
        &["start", "HEAD", "--reword", "HEAD~1=Second"],
    );
    take(&repo, &refusal.next()[0]);
    replace(&repo, "a.txt", "base 4", "changed 4");
    let refusal = repo.refused(
        "dirty_worktree",
        &["start", "main", "--reword", "HEAD=Third"],
    );
    take(&repo, &refusal.next()[1]);
    assert_eq!(repo.subjects("main.."), ["One", "Second", "Third"]);
    let refusal = repo.refused("dirty_worktree", &["start", "main", "--edit", "HEAD~2"]);
    take(&repo, &refusal.next()[1]);
    assert!(repo.show("HEAD~2:a.txt").contains("changed 4"));
}
