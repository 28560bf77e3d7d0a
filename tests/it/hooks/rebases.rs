//! The end of a rebase, and the push after it.

use super::{fails, guarded, succeeds, with_remote};
use crate::rebase::fixtures::*;

#[test]
fn every_kind_of_rebase_gets_one_verdict_and_can_be_undone() {
    let repo = guarded(clean());
    repo.script("git branch stacked feature~");
    let refs = || repo.git(&["rev-parse", "HEAD", "feature", "stacked"]);
    let before = refs();
    for rebase in [
        "git rebase main",
        "git pull --rebase . main",
        "git rebase --apply main",
        "git rebase --update-refs main",
        "echo dirty >one; git rebase --autostash main",
        "git switch -q --detach; git rebase --autostash main",
    ] {
        let said = succeeds(&repo, rebase);
        assert_eq!(said.matches("Verdict: ok").count(), 1, "{rebase}: {said}");
        assert_eq!(repo.rev("HEAD~3"), repo.rev("main"));
        assert!(!repo.exists(".git/hooks/reference-transaction"));
        repo.run(&["status"]).state("idle");
        repo.run(&["undo"]).ok();
        assert_eq!(refs(), before, "{rebase}");
    }
    assert_eq!(repo.read("one"), "dirty\n");
}

#[test]
fn a_todo_that_only_drops_is_caught_though_git_rewrites_nothing() {
    for script in ["3d", "s/^pick.*/noop/"] {
        let repo = guarded(clean());
        let old = repo.rev("HEAD");
        with_remote(&repo);
        let said = succeeds(
            &repo,
            &format!(r#"GIT_SEQUENCE_EDITOR='sed -i.old "{script}"' git rebase -i HEAD~3"#),
        );
        assert!(said.contains("lost_commit"), "{said}");
        fails(&repo, "git push --force");
        repo.run(&["undo"]).ok();
        assert_eq!(repo.rev("HEAD"), old);
    }
}

#[test]
fn a_bad_rebase_is_not_pushed_under_any_name_until_it_is_accepted() {
    let repo = guarded(conflicting());
    with_remote(&repo);
    let remote = || repo.git(&["ls-remote", "origin", "feature"]);
    let before = remote();
    succeeds(
        &repo,
        "! git rebase main; git rebase --skip; git push -q origin main",
    );
    for push in [
        "git push -f",
        "git push origin HEAD:refs/heads/other",
        "git commit -q --amend -m again; git push -f origin HEAD",
        "git rebase -f main; git push -f",
    ] {
        assert!(
            fails(&repo, push).contains("finish --allow lost_commit"),
            "{push}"
        );
    }
    assert_eq!(remote(), before);
    succeeds(&repo, "REBASE_SAFE_ALLOW=lost_commit git push -f --dry-run");
    succeeds(
        &repo,
        "git rebase-safe finish --allow lost_commit; git push -f",
    );
    assert!(remote().starts_with(&repo.rev("HEAD")));
}

#[test]
fn a_rebase_that_was_redone_properly_is_pushed() {
    let repo = guarded(conflicting());
    with_remote(&repo);
    succeeds(
        &repo,
        "! git rebase main; git rebase --skip; git reset -q --hard @{u}; git commit -q \
         --allow-empty -m more; git push",
    );
    succeeds(
        &repo,
        "! git rebase main; echo both >shared; git add shared; git rebase --continue; git push -f",
    );
    repo.run(&["status"]).state("idle");
}

#[test]
fn our_own_runs_stay_in_memory_and_get_one_backup() {
    let repo = guarded(conflicting());
    repo.write("three", "uncommitted\n");
    assert_eq!(
        repo.run(&["HEAD~3", "--autostash", "--reword", "HEAD~2=first"])
            .ok()["replay"]["by_git"],
        0
    );
    repo.run(&["main", "--autostash"]).state("conflicted");
    answer(&repo);
    assert!(succeeds(&repo, "git rebase --continue").contains("Verdict: ok"));
    assert_eq!(repo.run(&["backups"]).each("/backups", "id").len(), 2);
    done(&repo, repo.run(&["finish"]), &["first", "two", "three"]);
    assert_eq!(repo.read("three"), "uncommitted\n");
}

#[test]
fn a_branch_that_has_nothing_of_the_bad_rebase_any_more_is_pushed() {
    let repo = guarded(conflicting());
    with_remote(&repo);
    succeeds(
        &repo,
        "! git rebase main; git rebase --skip; git reset -q --hard @{u}~; git commit -q \
         --allow-empty -m anew; git push -f",
    );
}

#[test]
fn what_was_asked_of_plain_git_raises_no_alarm() {
    let same_dates = "git rebase -q --root -x 'git commit -q --amend --no-edit --date=@1600000000'";
    for (repo, before, rebase) in [
        (
            clean(),
            same_dates,
            r#"GIT_SEQUENCE_EDITOR='sed -i.old "3s/pick/fixup -C/"' git rebase -i HEAD~3"#,
        ),
        (
            clean(),
            "",
            "! git rebase -x 'test ! -f three -o -f fix' main; echo >fix; git add fix; git \
             commit -q --amend --no-edit; git rebase --continue",
        ),
        (conflicting(), "", "git rebase -X ours main"),
    ] {
        repo.script(before);
        let said = succeeds(&guarded(repo), rebase);
        assert!(said.contains("Verdict: ok"), "{rebase}: {said}");
    }
}

#[test]
fn those_options_excuse_no_accident() {
    for rebase in [
        "! git rebase -x true main; git add shared; REBASE_SAFE_ALLOW=folded_commit,markers \
         git commit -q --amend --no-edit; git rebase --continue",
        "GIT_SEQUENCE_EDITOR='sed -i.old 2d' git rebase -i -X ours main",
    ] {
        assert!(
            succeeds(&guarded(conflicting()), rebase).contains("Verdict: not ok"),
            "{rebase}"
        );
    }
}
