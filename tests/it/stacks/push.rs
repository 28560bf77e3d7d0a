//! `push`: what it replaces, what it refuses to, and where it goes.

use super::{Stack, play, tips};

const DROP: &str = "git rebase -q --onto b~2 b~1";

#[test]
fn any_chain_of_runs_amends_and_honest_rebases_is_pushed() {
    for script in [
        "safe start a --drop b~; safe reword b -m Other; add b3; safe start origin/main",
        "echo other >b2; git commit -qa --amend -m Other; echo x >>b1; safe absorb",
        "git rebase -q origin/main; add b3",
        "amend b2 x; git rebase -q origin/main; amend b2 y",
        "git rebase -q --onto origin/main a",
        "safe start a --onto origin/main",
        &format!("{DROP}; git reset -q --hard ORIG_HEAD; amend b2 x"),
        &format!("{DROP}; git cherry-pick origin/b~"),
        "on --detach; git rebase -q origin/main; git update-ref refs/heads/b HEAD; on b",
        "safe start origin/main; git reflog expire --expire=all --all",
        "safe start origin/main; safe push; safe undo",
    ] {
        println!("{script}");
        let stack = Stack::new();
        stack.advance_main().we(&format!("on b; {script}"));
        let (before, other) = (stack.remote.rev("b"), stack.remote.rev("c"));
        let pushed = &stack.run(&["push"]).ok()["branches"];
        let expected = serde_json::json!([{
            "branch": "b", "remote": "origin", "remote_branch": "b", "before": before,
            "after": stack.rev("b"), "forced": true, "pushed": true,
        }]);
        assert_eq!(*pushed, expected);
        stack.is_pushed(&["b"]);
        assert_eq!(
            (stack.rev("origin/b"), stack.remote.rev("c")),
            (stack.rev("b"), other)
        );
    }
}

#[test]
fn damage_by_another_tool_is_refused_until_it_is_allowed() {
    let markers =
        r"printf '<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> z\n' >b2; git commit -qa --amend --no-edit";
    for (script, code) in [
        (DROP, "lost_commit"),
        (&format!("{DROP}; safe start origin/main"), "lost_commit"),
        ("git reset -q --hard HEAD~", "lost_commit"),
        ("safe start b~ --onto origin/main", "lost_commit"),
        (
            "GIT_SEQUENCE_EDITOR='sed -i.old 2s/pick/fixup/' git rebase -qi a",
            "folded_commit",
        ),
        (markers, "markers"),
    ] {
        println!("{script}");
        let stack = Stack::new();
        stack.advance_main().we(&format!("on b; {script}"));
        let steps = stack.push_refused(code, &[]).next();
        stack.take(&steps[0]).exits(1);
        let foreseen = stack.take(&steps[1]).ok();
        assert_ne!(stack.remote.rev("b"), stack.rev("b"));
        stack.take(&foreseen.next()[0]).ok();
        stack.is_pushed(&["b"]);
    }
}

#[test]
fn a_colleagues_commit_is_never_replaced_and_the_next_steps_bring_it_in() {
    for (ours, fetch) in [
        ("safe restack", "git fetch -q"),
        ("safe restack", ":"),
        ("on c; add c2", ":"),
        ("on c; add c2; on d", ":"),
    ] {
        println!("{ours}; {fetch}");
        let stack = Stack::new();
        stack.advance_main().we(ours);
        play(&stack.theirs, "git checkout -q c; add theirs; git push -q");
        stack.we(fetch);
        stack.push_refused(
            "remote_moved",
            &[
                "--stack",
                "--allow",
                "remote_moved",
                "--allow",
                "lost_commit",
            ],
        );
        let refusal = stack.push_refused("remote_moved", &["--stack"]);
        assert_eq!(refusal.each("/error/commits", "subject"), ["theirs"]);
        stack.we(&refusal.next().join("\n"));
        stack.is_pushed(&["a", "b", "c", "d"]);
        assert_eq!(stack.remote.show("c:theirs"), "theirs\n");
    }
}

/// A stack whose `d` has a colleague's commit, picked over a conflict with our amend.
fn with_a_picks_conflict_answered() -> Stack {
    let stack = Stack::new();
    stack
        .they("d", "echo theirs >>d1; git commit -qam Theirs")
        .we("amend d1 ours");
    let steps = stack.push_refused("remote_moved", &[]).next();
    stack.we(&format!(
        "{} || safe resolve d1 --take both; safe proceed",
        steps[0]
    ));
    stack
}

#[test]
fn a_colleagues_commit_may_conflict_and_be_rebased_after_it_was_brought_in() {
    let stack = with_a_picks_conflict_answered();
    stack.advance_main().we("safe restack").run(&["push"]).ok();
    assert_eq!(stack.remote.show("d:d1"), "d1\nours\ntheirs\n");
}

#[test]
fn what_a_colleague_has_amended_or_we_have_only_looked_at_is_not_ours_to_replace() {
    for (theirs, ours) in [
        ("amend d1 theirs", "safe restack"),
        (
            "add theirs",
            "safe sync --direction pull; safe undo; amend d1 x",
        ),
        ("add theirs", "add d2; safe start origin/d; safe undo"),
        ("add theirs", "on --detach origin/d; on d; amend d1 x"),
        (
            "git merge -q --no-commit --no-ff origin/main; echo evil >>d1; git commit -qam Merge",
            "safe restack",
        ),
    ] {
        println!("{theirs}; {ours}");
        let stack = Stack::new();
        stack
            .advance_main()
            .they("d", theirs)
            .we(ours)
            .push_refused("remote_moved", &[]);
    }
}

#[test]
fn an_update_by_a_forge_is_replaced_only_by_what_is_as_far_along() {
    for ours in ["on a", "on a; safe restack"] {
        for update in ["git merge -q --no-edit main", "git rebase -q main"] {
            println!("{ours}; {update}");
            let stack = Stack::new();
            stack.advance_main().we(ours);
            play(
                &stack.theirs,
                &format!("add newer; git push -q; git checkout -q a; {update}; git push -qf"),
            );
            stack.we(&stack.push_refused("remote_moved", &[]).next().join("\n"));
            stack.is_pushed(&["a"]);
            assert_eq!(
                stack.git(&["ls-tree", "--name-only", "a"]),
                "a1\na2\nbase\nnewer\nup1"
            );
            assert_eq!(stack.git(&["rev-list", "--count", "--no-merges", "a"]), "5");
        }
    }
}

#[test]
fn a_commit_that_arrives_between_the_look_and_the_push_stays_and_no_branch_moves() {
    let stack = Stack::new();
    stack.advance_main().we("safe restack");
    play(&stack.theirs, "git checkout -q c; add theirs");
    // The second connection is that of the push.
    stack.write_script(
        "../receive",
        "git -C ../theirs --git-dir=.git push -q origin c && git \
         fetch -q; exec git receive-pack \"$@\"",
    );
    let mut expected = tips(&stack.remote);
    expected.insert("c".into(), stack.theirs.rev("c"));
    stack
        .we("git config remote.origin.receivepack ../receive")
        .run(&["push", "--stack"])
        .failed("remote_moved");
    assert_eq!(tips(&stack.remote), expected);
}

#[test]
fn a_branch_that_the_remote_declines_keeps_the_others_back_where_it_can() {
    let stack = Stack::new();
    stack.advance_main().we("safe restack");
    stack
        .remote
        .write_script("hooks/update", "test $1 != refs/heads/c");
    let before = tips(&stack.remote);
    let reply = stack.run(&["push", "--stack"]).exits(1);
    assert!(tips(&stack.remote) == before && reply.each("/branches", "pushed") == ["false"; 4]);
    assert!(
        reply["git_said"]
            .as_str()
            .unwrap()
            .contains("hook declined")
    );
    stack
        .remote
        .git(&["config", "receive.advertiseAtomic", "false"]);
    assert_eq!(
        stack
            .run(&["push", "--stack"])
            .exits(1)
            .each("/branches", "pushed"),
        ["true", "true", "false", "true"]
    );
    stack.is_pushed(&["a", "b", "d"]);
}

#[test]
fn the_pre_push_hook_runs_and_can_refuse_but_not_in_a_dry_run() {
    let stack = Stack::new();
    stack.we("amend d1 x").write_script(
        ".git/hooks/pre-push",
        "cat >../heard; echo Not today; exit 1",
    );
    let before = (tips(&stack.remote), stack.snapshot());
    let foreseen = stack.run(&["push", "--dry-run"]).ok();
    assert!(
        foreseen["branches"][0]["forced"] == true
            && foreseen["branches"][0]["pushed"] == false
            && !stack.exists("../heard")
    );
    assert!(
        stack.run(&["push"]).exits(1)["git_said"]
            .as_str()
            .unwrap()
            .contains("Not today")
    );
    assert!(
        stack
            .read("../heard")
            .contains(&format!("{} refs/heads/d", stack.rev("d")))
    );
    assert_eq!((tips(&stack.remote), stack.snapshot()), before);
}

#[test]
#[cfg_attr(windows, ignore = "it needs /dev/stderr")]
fn git_does_not_write_over_what_a_hook_said_through_dev_stderr() {
    let stack = Stack::new();
    stack
        .we("amend d1 x")
        .write_script(".git/hooks/pre-push", "echo Not today >/dev/stderr; exit 1");
    let reply = stack.run(&["push"]).exits(1);
    let said = reply["git_said"].as_str().unwrap();
    assert!(
        said.starts_with("Not today\nerror: failed to push"),
        "{said}"
    );
}

#[test]
fn it_goes_where_git_would_and_gives_a_new_branch_its_upstream() {
    let stack = Stack::new();
    let upstream = |branch: &str| {
        stack.git(&[
            "rev-parse",
            "--abbrev-ref",
            &format!("{branch}@{{upstream}}"),
        ])
    };
    stack
        .we("on -b new; add n1; on -b cut origin/main; add x1")
        .run(&["push", "new", "cut"])
        .ok();
    stack.is_pushed(&["new", "cut", "main"]);
    assert_eq!(
        [upstream("new"), upstream("cut")],
        ["origin/new", "origin/cut"]
    );

    stack.we(
        "git init -q --bare ../fork; git remote add fork ../fork; git config \
         remote.pushDefault fork; on a",
    );
    assert_eq!(stack.run(&["push"]).ok()["branches"][0]["remote"], "fork");
    assert!(stack.at("../fork").rev("a") == stack.rev("a") && upstream("a") == "origin/a");

    stack.we(
        "git config --unset remote.pushDefault; git config push.default upstream; on -b mine \
         origin/c; add c2",
    );
    stack.push_refused("usage", &["mine", "c"]);
    stack.run(&["push"]).ok();
    assert_eq!(stack.remote.rev("c"), stack.rev("mine"));
    stack.we("on --detach").push_refused("usage", &[]);
    stack.push_refused("unknown_revision", &["--", "--all"]);
}

#[test]
fn a_run_whose_verdict_is_not_ok_is_not_pushed_from_any_branch() {
    let stack = Stack::new();
    stack.they("main", "echo theirs >a2; git add a2; git commit -qm Clash");
    stack.we("on a; safe start origin/main; git add a2; git rebase --continue");
    stack.push_refused("unverified_run", &[]);
    stack.we("on main").push_refused("unverified_run", &["a"]);
    stack
        .we("on a; safe finish --allow markers")
        .run(&["push"])
        .ok();
}

#[test]
fn a_forks_default_branch_is_rebased_and_pushed_with_a_waiver_that_names_the_remote() {
    let stack = Stack::of("git clone -q --bare . ../project; add mine");
    stack.we("git clone -q ../project ../maintainer; cd ../maintainer; add theirs; git push -q");
    stack.we(
        "git remote add project ../project; git fetch -q project; git remote add mirror \
         ../project; git fetch -q mirror",
    );
    let message =
        stack.refused("published", &["start", "project/main"])["error"]["message"].to_string();
    assert!(
        message.contains("If origin is your own fork") && !message.contains("mirror"),
        "{message}"
    );
    let offered = stack
        .run(&["start", "project/main", "--allow", "published"])
        .ok()
        .next();
    let refusal = stack.push_refused("published", &[]);
    assert_eq!(refusal.next(), offered);
    assert_eq!(refusal["error"]["remote"], "origin");
    stack
        .take(&stack.take(&refusal.next()[0]).ok().next()[0])
        .ok();
    assert_eq!(stack.remote.subjects("main"), ["base", "theirs", "mine"]);
}

#[test]
fn sync_points_to_it() {
    let stack = Stack::new();
    stack.we("amend d1 x");
    for direction in ["pull", "push"] {
        assert_eq!(
            stack
                .run(&["sync", "--direction", direction])
                .exits(1)
                .next()[1],
            "git rebase-safe push"
        );
    }
    assert_ne!(stack.remote.rev("d"), stack.rev("d"));
}

#[test]
fn a_silent_remote_times_out_and_no_credential_is_shown() {
    let stack = Stack::new();
    stack.write_script(
        "../ssh",
        "echo 'denied for s3cr3t-token' >&2; exec sleep $(cat ../pause)",
    );
    stack.we(
        "git remote set-url origin ssh://me:s3cr3t-token@host.invalid/x; git config \
         rebaseSafe.remoteTimeout 1",
    );
    stack.we("git config core.sshCommand ../ssh; git config ssh.variant simple");
    for (pause, words) in [("0", "denied for ***"), ("60", "Timed out")] {
        stack.write("../pause", pause);
        let said = stack.refused("git_failed", &["push"]).json.to_string();
        assert!(said.contains(words) && !said.contains("s3cr3t"), "{said}");
    }
}

#[test]
fn a_colleagues_rewrite_is_never_undone_and_the_next_steps_take_it() {
    for theirs in [
        "git rm -q second; git commit -q --amend --no-edit",
        "git commit -q --amend -m Better",
        "git reset -q --soft HEAD~2; git commit -qm Both",
        "git rebase -q --onto HEAD~2 HEAD~",
        "git rebase -q origin/main; add theirs",
    ] {
        for ours in ["add mine", "safe restack; add mine"] {
            println!("{theirs}; {ours}");
            let stack = Stack::of("on -b a; add a1; echo x >second; git add second; add a2");
            stack.advance_main().they("a", theirs).we(ours);
            let theirs = stack.remote.rev("a");
            stack.we(&stack.push_refused("remote_moved", &[]).next().join("\n"));
            stack.stands_on("a", &theirs, &["mine"]);
            stack.is_pushed(&["a"]);
        }
    }
}

#[test]
fn where_both_have_edited_a_commit_the_steps_only_show_and_lead_to_no_merge() {
    let stack = Stack::of("on -b a; echo x >secret; git add secret; add a1");
    stack
        .they("a", "git rm -q secret; git commit -q --amend --no-edit")
        .we("git commit -q --amend -m Better; add mine");
    let (before, theirs) = (stack.snapshot(), stack.remote.rev("a"));
    let steps = stack.push_refused("remote_moved", &[]).next();
    let replies = Vec::from_iter(steps.iter().map(|step| stack.take(step).ok()));
    assert_eq!(stack.snapshot(), before);
    stack.take(&replies[2].next()[0]).ok();
    stack.stands_on("a", &theirs, &["mine"]);
}

#[test]
fn a_stack_that_a_colleague_has_restacked_is_taken_branch_by_branch() {
    let stack = Stack::of("on -b a; add a1; on -b b; add b1");
    play(
        &stack.theirs,
        "git checkout -q b; git checkout -q a; amend a1 x; safe restack; safe push --stack",
    );
    stack.we("add mine");
    for _ in 0..2 {
        let steps = stack
            .run(&["push", "--stack"])
            .failed("remote_moved")
            .next();
        stack.take(&steps[0]).ok();
    }
    stack.run(&["push", "--stack"]).ok();
    stack.stands_on("b", &stack.theirs.rev("b"), &["mine"]);
}

#[test]
fn a_colleagues_merging_pull_and_a_clone_with_no_reflog_lead_to_an_end() {
    for forget in [
        ":",
        "git config core.logAllRefUpdates false; rm -r .git/logs",
    ] {
        let stack = Stack::of("on -b a; add a1");
        play(&stack.theirs, "git checkout -q a; add theirs");
        stack.we(&format!("add a2; git push -q; {forget}"));
        play(
            &stack.theirs,
            "git pull -q --no-rebase --no-edit; git push -q",
        );
        stack.advance_main().we("safe start origin/main");
        stack.we(&stack.push_refused("remote_moved", &[]).next().join("\n"));
        assert_eq!(stack.remote.subjects("main..a"), ["a1", "a2", "theirs"]);
    }
}

#[test]
fn a_shallow_clone_does_not_cut_the_remotes_history_off() {
    let stack = Stack::new();
    stack.we(r#"git clone -q --depth 1 -b d "file://$PWD/../remote" ../shallow; cd ../shallow; amend d1 x"#);
    stack.at("../shallow").refused("no_merge_base", &["push"]);
    stack.is_pushed(&["d"]);
}

#[test]
fn a_dry_run_that_is_refused_leads_only_to_a_dry_run() {
    let stack = Stack::new();
    let steps = stack
        .they("d", "add theirs")
        .push_refused("remote_moved", &["--dry-run"])
        .next();
    assert_eq!(steps.last().unwrap(), "git rebase-safe push --dry-run");
}

#[test]
fn a_removed_commit_that_a_pull_has_replayed_is_dropped_by_the_first_step() {
    let stack = Stack::of("on -b a; add a1 a2");
    stack.they(
        "a",
        "git reset -q --hard HEAD~; git commit -q --allow-empty -m Theirs --date=@1760000000",
    );
    stack.we("git rebase -q origin/a");
    stack
        .take(&stack.push_refused("branch_moved", &[]).next()[0])
        .ok();
    assert_eq!(stack.subjects("main..a"), ["a1", "Theirs"]);
}

#[test]
fn an_answer_to_a_picks_conflict_covers_only_the_version_that_was_picked() {
    let stack = with_a_picks_conflict_answered();
    stack
        .they("d", "amend d1 later")
        .push_refused("remote_moved", &[]);
}

/// A stack whose `d` we have amended, and onto which we have picked what a colleague added to it.
fn with_a_colleagues_commits_picked() -> Stack {
    let stack = Stack::new();
    stack
        .they("d", "git commit -q --allow-empty -m Empty; add theirs")
        .we("amend d1 ours");
    stack.we(&stack.push_refused("remote_moved", &[]).next()[0]);
    stack
}

#[test]
fn a_colleagues_commit_can_be_rejected_once_it_was_brought_in() {
    for rejection in [
        "safe start b --drop d~2..d",
        "safe start b --drop d; safe start b --drop d",
        "safe start b --drop d~2..d --reword d~2=d1 --no-ff",
        "safe start b --drop d~2..d; safe undo; safe undo --redo",
        "safe start b --drop d~2..d; add slip; git reset -q --hard HEAD~",
    ] {
        let stack = with_a_colleagues_commits_picked();
        stack.we(rejection).run(&["push"]).ok();
        assert_eq!(stack.remote.subjects("b..d"), ["d1"], "{rejection}");
    }
}

#[test]
fn a_reset_over_a_colleagues_picked_commit_does_not_reject_it() {
    for earlier in [":", "safe start b --drop d~2..d; safe undo"] {
        with_a_colleagues_commits_picked()
            .we(earlier)
            .we("git reset -q --hard d~2")
            .push_refused("remote_moved", &[]);
    }
}

#[test]
fn a_commit_that_somebody_took_off_the_remote_comes_back_only_if_that_is_allowed() {
    for ours in [":", "safe restack"] {
        let stack = Stack::new();
        stack
            .advance_main()
            .they("b", "git reset -q --hard HEAD~")
            .we(ours);
        assert_eq!(
            stack
                .push_refused("branch_moved", &["b"])
                .each("/error/commits", "subject"),
            ["b2"]
        );
        stack.run(&["push", "b", "--allow", "branch_moved"]).ok();
        stack.we("on b; add b3").run(&["push"]).ok();
    }
}

#[test]
fn a_commit_that_was_never_pushed_may_be_folded_with_plain_git() {
    let stack = Stack::new();
    stack.we("echo more >>d1; git commit -qam wip --date=@1760000000");
    stack
        .we("GIT_SEQUENCE_EDITOR='sed -i.old 2s/pick/fixup/' git rebase -qi b")
        .run(&["push"])
        .ok();
}

#[test]
fn a_second_address_that_declines_is_reported_and_keeps_its_commits() {
    let stack = Stack::new();
    stack.we(
        "git clone -q --bare ../remote ../second; for to in remote second; do git remote \
         set-url --add --push origin ../$to; done",
    );
    play(
        &stack.theirs,
        "git checkout -q d; add theirs; git push -q ../second d",
    );
    stack.we("amend d1 x");
    for _ in 0..2 {
        assert_eq!(
            stack.run(&["push"]).exits(1)["branches"][0]["pushed"],
            false
        );
    }
    assert_eq!(stack.at("../second").rev("d"), stack.theirs.rev("d"));
}
