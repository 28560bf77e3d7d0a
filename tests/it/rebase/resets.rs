//! What stands in odd places when a verb resets the files.

use super::fixtures::*;
use crate::support::{Reply, Sandbox};

const RESETS: [&str; 3] = ["abort", "skip", "back"];

/// At the conflict, with an earlier stop to go back to.
fn stopped(options: &[&str], before: &str) -> Sandbox {
    let repo = conflicting();
    on_main(
        &repo,
        "more",
        &[("folder/file", "file\n"), ("mains", "main's\n")],
    );
    sh(&repo, before);
    repo.run(&with(&["start", "main", "--edit", "feature~2"], options))
        .state("applied");
    repo.run(&["proceed"]).state("conflicted");
    repo
}

#[track_caller]
fn sh(repo: &Sandbox, line: &str) {
    let output = repo.sh(line);
    assert!(output.status.success(), "{line}: {output:?}");
}

/// Where the user's `path` is now.
#[track_caller]
fn place_of(reply: &Reply, path: &str) -> String {
    let file = reply["set_aside"]
        .as_array()
        .unwrap()
        .iter()
        .find(|file| file["path"] == path);
    file.unwrap_or_else(|| panic!("{:#}", reply.json))["saved_at"]
        .as_str()
        .unwrap_or(path)
        .into()
}

/// Runs the command that `backups` gives for this part of the newest entry that has it, from a
/// subfolder.
#[track_caller]
fn restore_also(repo: &Sandbox, what: &str) {
    std::fs::create_dir_all(repo.dir.join("below")).unwrap();
    let below = repo.at("below");
    let listed = below.run(&["backups"]).ok();
    let mut parts = listed["backups"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|backup| backup["also"].as_array().unwrap());
    let part = parts
        .find(|part| part["what"] == what)
        .unwrap_or_else(|| panic!("{:#}", listed.json));
    sh(&below, part["restore"].as_str().unwrap());
}

#[test]
fn whatever_has_taken_a_tracked_paths_place_is_set_aside() {
    for verb in RESETS {
        let repo = stopped(&[], "true");
        sh(
            &repo,
            "rm -r one mains folder && git init -q one && mkdir mains && echo mine | tee one/x \
             mains/x folder",
        );
        let reply = repo.run(&[verb]).ok();
        assert!(
            repo.exists(place_of(&reply, "one") + "/.git/HEAD"),
            "{verb}"
        );
        for file in [
            place_of(&reply, "one") + "/x",
            place_of(&reply, "mains") + "/x",
            place_of(&reply, "folder"),
        ] {
            assert_eq!(repo.read(file), "mine\n", "{verb}");
        }
        assert_eq!(repo.read("one"), "one\n");
    }
}

#[test]
fn a_hidden_edit_of_a_file_that_must_go_is_saved_and_blocks_no_abort() {
    for flag in ["--skip-worktree", "--assume-unchanged"] {
        let repo = stopped(&[], "true");
        sh(
            &repo,
            &format!("git update-index {flag} mains && echo mine >mains"),
        );
        let aborted = repo.run(&["abort"]).ok().state("idle");
        assert!(aborted.warns("work_saved") && !repo.exists("mains"));
        assert_eq!(
            repo.show(&format!("{}:mains", aborted["saved"].as_str().unwrap())),
            "mine\n"
        );
    }
}

#[test]
fn undo_names_a_hidden_edit_and_steps_around_a_forgotten_file() {
    let repo = clean();
    repo.run(&["start", "main"]).ok();
    sh(
        &repo,
        "git update-index --skip-worktree upstream && echo mine >upstream",
    );
    assert!(
        repo.refused("dirty_worktree", &["undo"])["error"]["message"]
            .to_string()
            .contains("--no-skip-worktree")
    );
    sh(
        &repo,
        "git update-index --no-skip-worktree upstream && git rm -q --cached upstream",
    );
    repo.run(&["undo"]).ok();
    assert_eq!(
        (
            repo.read("upstream"),
            repo.git(&["ls-tree", "HEAD", "upstream"])
        ),
        ("mine\n".into(), String::new())
    );
}

#[test]
fn the_apply_backend_goes_on_with_a_hidden_edit_in_place() {
    let repo = conflicting();
    repo.try_git(&["rebase", "--apply", "main"]);
    sh(
        &repo,
        "git update-index --assume-unchanged one && echo mine >one",
    );
    answer(&repo);
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(repo.read("one"), "mine\n");
}

#[test]
fn a_merge_is_aborted_past_files_that_the_index_half_knows() {
    let repo = conflicting();
    repo.try_git(&["merge", "main"]);
    sh(
        &repo,
        "echo new >new && git add -N new && git rm -q --cached one && echo mine >one",
    );
    let aborted = repo.run(&["abort"]).ok().state("idle");
    assert_eq!(
        [
            repo.read("new"),
            repo.read("one"),
            repo.read(place_of(&aborted, "one"))
        ],
        ["new\n", "one\n", "mine\n"]
    );
}

#[test]
fn what_was_only_staged_can_be_had_back() {
    for verb in RESETS {
        let repo = stopped(&[], "true");
        sh(&repo, "echo staged >one && git add one && echo one >one");
        repo.run(&[verb]).ok();
        restore_also(&repo, "what was only staged");
        assert_eq!(repo.show(":one"), "staged\n");
    }
}

#[test]
fn the_stash_returns_around_a_file_made_meanwhile() {
    for ignored in ["", "new"] {
        let repo = stopped(&["--autostash"], "echo old >new && git add new");
        repo.write(".git/info/exclude", ignored);
        repo.write("new", "made meanwhile\n");
        let aborted = repo.run(&["abort"]).ok();
        assert_eq!(
            [repo.read("new"), repo.read(place_of(&aborted, "new"))],
            ["old\n", "made meanwhile\n"]
        );
    }
}

#[test]
fn staged_content_that_no_longer_fits_is_reported_and_the_rest_returns() {
    let stage_only =
        "echo staged | tee one shared && git add -u && git restore --source HEAD one shared";
    let repo = stopped(&["--autostash"], stage_only);
    answer(&repo);
    assert!(repo.run(&["proceed"]).exits(1).warns("autostash_conflict"));
    assert_eq!(
        [repo.show(":one"), repo.show(":shared")],
        ["staged\n", "main\nfeature\n"]
    );
    restore_also(&repo, "what was only staged");
    assert_eq!(repo.show(":shared"), "staged\n");
}

#[test]
fn the_stash_of_a_removed_worktree_is_listed_and_never_pruned() {
    let repo = conflicting();
    repo.git(&["worktree", "add", "-q", "-b", "other", "../other"]);
    let other = repo.at("../other");
    other.write("one", "mine\n");
    let id = other
        .run(&["start", "main", "--autostash"])
        .state("conflicted")["backup"]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    repo.git(&["worktree", "remove", "--force", "../other"]);
    repo.run(&["undo", &id]).ok();
    repo.run(&["backups", "--prune", "now"]).ok();
    restore_also(&repo, "the uncommitted changes");
    assert_eq!(repo.read("one"), "mine\n");
}

#[test]
fn a_merge_added_to_the_todo_by_hand_spares_an_ignored_file() {
    let repo = clean();
    sh(
        &repo,
        "git switch -qc side main && echo theirs >file && git add file && git commit -qm side && \
         git switch -q -",
    );
    repo.run(&["start", "main", "--edit", "feature"])
        .state("applied");
    repo.write(".git/info/exclude", "file\n");
    repo.write("file", "mine\n");
    sh(
        &repo,
        "GIT_SEQUENCE_EDITOR='echo merge side >' git rebase --edit-todo",
    );
    assert_eq!(
        repo.read(place_of(&repo.run(&["proceed"]), "file")),
        "mine\n"
    );
}

#[test]
fn commits_of_the_run_that_a_reset_leaves_behind_are_named_and_kept() {
    for (detour, verb, warning) in [
        ("git checkout -q main", "abort", "work_saved"),
        ("true", "skip", "discarded"),
    ] {
        let repo = clean();
        repo.run(&["start", "main", "--edit", "feature~"])
            .state("applied");
        let made = if verb == "skip" {
            repo.commit("extra", &[("extra", "extra\n")])
        } else {
            repo.rev("HEAD")
        };
        sh(&repo, detour);
        assert!(repo.run(&[verb]).ok().warns(warning));
        assert!(
            repo.git(&["for-each-ref", "--contains", &made])
                .contains("/saved/")
        );
    }
}

#[test]
fn an_abort_that_git_does_not_rewind_says_so() {
    let repo = conflicting();
    sh(
        &repo,
        "git checkout -q main && ! git cherry-pick main..feature",
    );
    answer(&repo);
    let own = repo.commit("By hand", &[]);
    let aborted = repo.run(&["abort"]).ok();
    assert!(
        aborted.warns("not_rewound")
            && !aborted["guidance"]
                .to_string()
                .contains("Back at the start")
    );
    assert_eq!(repo.rev("HEAD"), own);
}

#[test]
fn a_run_that_git_will_not_reopen_stays_as_it_ended() {
    let repo = stopped(&[], "true");
    repo.git(&["rebase", "--skip"]);
    let ended = repo.rev("feature");
    repo.run(&["finish"]).state("unverified");
    repo.write_script(".git/hooks/pre-rebase", "exit 1");
    repo.run(&["back"]).failed("git_failed");
    repo.run(&["status"]).state("unverified");
    assert_eq!(repo.rev("feature"), ended);
}

#[test]
fn a_run_on_a_detached_head_is_undone_from_a_branch_by_the_printed_steps() {
    let repo = clean();
    repo.git(&["checkout", "-q", "--detach"]);
    repo.run(&["start", "main"]).ok();
    repo.git(&["checkout", "-q", "main"]);
    follow(&repo, &repo.refused("head_moved", &["undo"]));
    assert_eq!(repo.rev("HEAD"), repo.rev("feature"));
}
