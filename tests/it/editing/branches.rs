//! The other branches and the merges that a direct rewrite meets.

use super::fixtures::*;

#[test]
fn branches_on_or_above_a_rewritten_commit_are_carried_and_a_second_name_stays() {
    let repo = three_commits();
    repo.script("git branch below HEAD~2; git branch middle HEAD~1; git branch backup; git branch busy HEAD~1
        git worktree add -q ../busy busy; git checkout -q -b side middle");
    repo.commit("Side", &[("side", "side\n")]);
    repo.script("git branch side-too; git checkout -q -b child feature");
    repo.commit("Child", &[("child", "child\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    let tips = || repo.git(&["for-each-ref", "refs/heads"]);
    let (before, old) = (tips(), repo.rev("HEAD"));
    replace(&repo, "a.txt", "Two 2", "Two fixed");

    let reply = lands(&repo, &["absorb"]).ok();
    let fates = reply
        .each("/refs", "ref")
        .into_iter()
        .zip(reply.each("/refs", "fate"));
    assert_eq!(
        Vec::from_iter(fates.map(|(name, fate)| format!("{} {fate}", &name[11..]))),
        [
            "backup left_behind",
            "busy left_behind",
            "child moved",
            "middle moved",
            "side moved",
            "side-too moved"
        ]
    );
    assert_eq!(
        [repo.rev("middle"), repo.rev("side~1"), repo.rev("child~2")],
        [0; 3].map(|_| repo.rev("HEAD~1"))
    );
    assert_eq!(
        (repo.rev("side-too"), repo.rev("backup")),
        (repo.rev("side"), old)
    );
    assert!(repo.show("side:a.txt").contains("Two fixed"));
    assert_eq!(
        changed(&repo, &["show", "side", "child"]),
        ["+side", "+child"]
    );

    repo.run(&["undo"]).ok();
    assert_eq!(tips(), before);
    let middle = repo.rev("middle");
    lands(&repo, &["absorb", "--no-update-refs"]).ok();
    assert_eq!(repo.rev("middle"), middle);
}

#[test]
fn a_conflict_on_another_branch_is_refused_with_the_way_round_it() {
    let repo = three_commits();
    repo.git(&["checkout", "-q", "-b", "side", "HEAD~1"]);
    replace(&repo, "a.txt", "One 2", "One on the side");
    repo.commit("Side", &[]);
    repo.git(&["checkout", "-q", "feature"]);
    replace(&repo, "a.txt", "One 2", "One fixed");
    let refusal = repo.refused("would_conflict", &["absorb"]);
    assert_eq!(refusal["error"]["commit"]["subject"], "Side");
    take(&repo, &refusal.next()[0]);
    assert!(repo.show("HEAD~2:a.txt").contains("One fixed"));
}

#[test]
fn merges_keep_their_shape_and_how_they_were_resolved() {
    let repo = three_commits();
    repo.git(&["checkout", "-q", "-b", "side", "HEAD~2"]);
    repo.commit("Side", &[("other.txt", "side\n"), ("side", "side\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.commit("Four", &[("other.txt", "four\n")]);
    repo.script("git merge -q side || true; echo both >other.txt; git commit -qam Merge; git branch -D side");
    let shape = || repo.git(&["log", "--graph", "--format=%an"]);
    let before = shape();

    replace(&repo, "a.txt", "One 2", "One fixed");
    lands(&repo, &["absorb"]).ok();
    repo.write("side", "side, fixed\n");
    lands(&repo, &["absorb", "--into", "HEAD^2"]).ok();
    lands(&repo, &["reword", "HEAD", "-m", "Merge the side"]).ok();
    lands(
        &repo,
        &["split", "HEAD^2", "--piece", "side=Before the side"],
    )
    .ok();
    repo.run(&["undo"]).ok();

    assert_eq!(
        (shape(), repo.show("HEAD:other.txt"), short_status(&repo)),
        (before, "both\n".into(), String::new())
    );
    assert!(
        repo.show("HEAD^2:a.txt").contains("One fixed")
            && repo.show("HEAD^2:side").contains("fixed")
    );
    repo.refused("usage", &["split", "HEAD", "--piece", "side=Side"]);
    repo.refused("usage", &["absorb", "--from", "HEAD^", "--into", "HEAD^2"]);
}

#[test]
fn it_works_on_a_detached_head_and_with_sha256() {
    let repo = crate::support::Sandbox::init(&["--object-format=sha256"]);
    repo.commit("Base", &[("b", "b\n")]);
    repo.git(&["checkout", "-q", "--detach"]);
    repo.commit("Add", &[("a", "one\ntwo\n")]);
    repo.write("a", "one\n2\n");
    lands(&repo, &["absorb", "--base", "main"]).ok();
    assert_eq!(repo.show("HEAD:a"), "one\n2\n");
    repo.run(&["undo"]).ok();
    assert_eq!(short_status(&repo), " M a");
}
