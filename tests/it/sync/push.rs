use super::Clones;

const PUSH: &[&str] = &["--direction", "push"];

#[test]
fn the_shas_are_the_remotes_own_even_when_the_tracking_ref_is_stale() {
    let clones = Clones::with(&[]);
    let before = clones.ours.commit("One", &[]);
    clones
        .ours
        .git(&["push", "-q", clones.remote.dir.to_str().unwrap(), "main"]);
    clones.ours.commit("Two", &[]);
    let after = clones.ours.commit("Three", &[]);
    let reply = clones.synced(PUSH);
    let push = &reply["push"];
    assert!(
        push["commits_pushed"] == 2
            && push["remote_sha_before"] == before
            && push["remote_sha_after"] == after
    );
    assert!(reply["pull"].is_null() && push.get("reason").is_none());
}

#[test]
fn a_configured_force_never_overwrites_the_remote() {
    for (key, value) in [
        ("remote.origin.push", "+refs/heads/*:refs/heads/*"),
        ("remote.origin.mirror", "true"),
    ] {
        let clones = Clones::with(&[]);
        let theirs = clones.publish("Theirs", &[("a.md", "a\n")]);
        clones.ours.commit("Ours", &[("b.md", "b\n")]);
        clones.ours.git(&["config", key, value]);
        let reply = clones.sync(PUSH).exits(1);
        let push = &reply["push"];
        assert!(
            push["reason"] == "non_fast_forward"
                && push["applied"] == false
                && push["commits_pushed"] == 0,
            "{push}"
        );
        assert!(push["remote_sha_before"] == theirs && push["remote_sha_after"] == theirs);
        assert_eq!(clones.remote.rev("main"), theirs);
        assert!(clones.ours.sh(&reply.next()[0]).status.success());
        assert_eq!(clones.remote.subjects("main"), ["Start", "Theirs", "Ours"]);
    }
}

#[test]
fn no_other_branch_or_tag_goes_along() {
    let clones = Clones::with(&[]);
    let start = clones.ours.rev("HEAD");
    clones.ours.git(&["push", "-q", "origin", "main:other"]);
    clones.ours.git(&["config", "push.default", "matching"]);
    clones.ours.git(&["config", "push.followTags", "true"]);
    let tip = clones.ours.commit("Ours", &[]);
    clones.ours.git(&["branch", "other"]);
    clones.ours.git(&["tag", "-am", "private", "private"]);
    clones.synced(&[]);
    let refs = clones
        .remote
        .git(&["for-each-ref", "--format=%(refname:short) %(objectname)"]);
    assert_eq!(refs, format!("main {tip}\nother {start}"));
}

#[test]
fn a_branch_cut_from_main_goes_to_main_only_when_configured_so() {
    let clones = Clones::with(&[]);
    let start = clones.ours.rev("HEAD");
    clones.ours.git(&["switch", "-qc", "topic", "origin/main"]);
    let tip = clones.ours.commit("Ours", &[]);
    let reply = clones.sync(&[]).exits(1);
    assert_eq!(reply["push"]["reason"], "no_remote");
    assert_eq!(
        clones
            .remote
            .git(&["for-each-ref", "--format=%(objectname)"]),
        start
    );

    clones.ours.git(&["config", "push.default", "current"]);
    assert_eq!(clones.sync(&[]).ok()["push"]["commits_pushed"], 1);
    assert_eq!(
        [clones.remote.rev("topic"), clones.remote.rev("main")],
        [tip, start]
    );
    clones.ours.git(&["config", "push.default", "upstream"]);
    clones.synced(&[]);
}

#[test]
fn a_push_remote_gets_the_push() {
    let clones = Clones::with(&[]);
    clones.ours.git(&["init", "-q", "--bare", "../fork.git"]);
    clones.ours.git(&["remote", "add", "fork", "../fork.git"]);
    clones.ours.git(&["config", "remote.pushDefault", "fork"]);
    let theirs = clones.publish("Theirs", &[("a.md", "a\n")]);
    clones.ours.commit("Ours", &[("b.md", "b\n")]);
    assert_eq!(clones.sync(&[]).ok()["push"]["commits_pushed"], 3);
    assert_eq!(
        [
            clones.ours.at("../fork.git").rev("main"),
            clones.remote.rev("main")
        ],
        [clones.ours.rev("HEAD"), theirs]
    );
}

#[test]
fn hooks_on_either_side_can_refuse_and_are_heard() {
    for hook in [".git/hooks/pre-push", "../remote.git/hooks/pre-receive"] {
        let clones = Clones::with(&[]);
        let start = clones.ours.rev("HEAD");
        clones.ours.commit("Ours", &[]);
        clones.ours.write_script(hook, "echo not today; exit 1");
        let push = clones.sync(&[]).exits(1)["push"].clone();
        assert!(
            push["reason"] == "push_failed" && push["hint"].as_str().unwrap().contains("not today"),
            "{push}"
        );
        assert!(push["remote_sha_after"] == start && clones.remote.rev("main") == start);
    }
}
