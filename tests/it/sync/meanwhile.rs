//! Files that are saved while a pull runs. A hook picks the moment.

use super::{Clones, note};

/// Both clones changed the first line of `a.md`.
fn conflicting() -> Clones {
    let clones = Clones::with(&[("a.md", &note(&[])), ("other.md", "other\n")]);
    clones.publish("Theirs", &[("a.md", &note(&[(1, "theirs")]))]);
    clones
        .ours
        .commit("Ours", &[("a.md", &note(&[(1, "ours")]))]);
    clones
}

fn save_once(clones: &Clones, hook: &str, condition: &str, path: &str) {
    let script = format!(
        "test -e .git/saved || ! {condition} || {{ touch .git/saved; echo typed >>{path}; }}"
    );
    clones
        .ours
        .write_script(format!(".git/hooks/{hook}"), &script);
}

#[test]
fn an_edit_that_stops_a_pull_is_still_in_its_file() {
    let by_git = || conflicting().without_replay_in_memory();
    for (clones, path) in [(by_git(), "other.md"), (by_git(), "a.md")] {
        let before = clones.ours.read(path);
        let (start, remote) = (clones.ours.rev("HEAD"), clones.remote.rev("main"));
        save_once(&clones, "post-checkout", "true", path);
        let reply = clones.sync(&[]).exits(1);
        assert_eq!(
            reply["pull"]["reason"], "dirty_worktree",
            "{:#}",
            reply.json
        );
        assert_eq!(clones.ours.read(path), before + "typed\n");
        assert_eq!(clones.ours.git(&["diff", "--name-only", "HEAD"]), path);
        assert_eq!(
            (clones.ours.rev("main"), clones.remote.rev("main")),
            (start, remote)
        );
        clones.ours.commit("Typed", &[]);
        clones.synced(&[]);
    }
}

#[test]
fn an_edit_beside_a_pull_that_is_made_in_memory_stays_in_its_file() {
    let clones = conflicting();
    let before = clones.ours.read("other.md");
    save_once(&clones, "post-checkout", "true", "other.md");
    assert_eq!(clones.sync(&[]).ok()["pull"]["applied"], true);
    assert_eq!(clones.ours.read("other.md"), before + "typed\n");
    assert_eq!(
        clones.ours.git(&["diff", "--name-only", "HEAD"]),
        "other.md"
    );
    assert_eq!(clones.ours.rev("main"), clones.remote.rev("main"));
}

#[test]
fn an_edit_of_a_file_that_holds_markers_is_kept_and_named() {
    let clones = conflicting().without_replay_in_memory();
    save_once(
        &clones,
        "post-index-change",
        "grep -q '^<<<<<<<' a.md",
        "a.md",
    );
    let reply = clones.pull_fails("dirty_worktree", &[]);
    assert!(reply.warns("work_saved"));
    assert!(
        clones
            .ours
            .sh(&reply.next()[0])
            .stdout
            .ends_with(b"typed\n")
    );
}

#[test]
fn markers_never_reach_the_files_where_the_pull_is_made_in_memory() {
    let clones = conflicting();
    save_once(
        &clones,
        "post-index-change",
        "grep -q '^<<<<<<<' a.md",
        "a.md",
    );
    clones.synced(&[]);
    assert!(!clones.ours.exists(".git/saved"));
}
