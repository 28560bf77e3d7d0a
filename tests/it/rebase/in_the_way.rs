//! What a checkout would destroy, and no listing of untracked files shows.

use super::fixtures::*;
use crate::support::Sandbox;

/// `feature` has the submodule `lib/sub`, with a repository of its own inside it and a branch that
/// was never pushed. On `main` it has given way to what `replace` makes.
fn with_submodule(replace: &str) -> Sandbox {
    let repo = Sandbox::new();
    repo.script(&format!(
        "git init -q lib/sub && echo inner >lib/sub/inner && git -C lib/sub add inner && git -C lib/sub commit -qm Inner
        git -C lib/sub branch unpushed && git add lib/sub 2>/dev/null && git commit -qm base && git branch feature
        mv lib ../lib && git rm -q --cached lib/sub && {replace} && git add -A && git commit -qm upstream
        git checkout -q feature && rm -r lib && mv ../lib lib && echo one >one && git add one && git commit -qm one"
    ));
    repo
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn the_repository_of_a_submodule_outlives_whatever_takes_its_place() {
    for replace in [
        "mkdir lib && ln -s elsewhere lib/sub",
        "echo file >lib",
        "mkdir -p lib/sub && echo theirs >lib/sub/inner",
    ] {
        let repo = with_submodule(replace);
        repo.write("lib/sub/inner", "edited\n");
        let ended = done(&repo, repo.run(&["start", "main"]), &["one"]);
        let kept = repo.at(ended.each("/set_aside", "saved_at").remove(0));
        assert_eq!(
            (kept.subjects("unpushed"), kept.read("inner")),
            (vec!["Inner".into()], "edited\n".into()),
            "{replace}"
        );
        assert_eq!(repo.git(&["status", "--short"]), "");

        repo.run(&["undo"]).ok();
        let back = repo.at("lib/sub");
        assert_eq!(
            (back.subjects("unpushed"), back.read("inner")),
            (vec!["Inner".into()], "edited\n".into()),
            "{replace}"
        );
    }
}

#[test]
fn a_name_in_another_letter_case_is_in_the_way_on_a_disk_that_ignores_case() {
    let repo = clean();
    on_main(&repo, "notes", &[("notes.txt", "theirs\n")]);
    repo.ignore_case();
    repo.write(".git/info/exclude", "Notes.txt\n");
    repo.write("Notes.txt", "mine\n");
    let ended = repo.run(&["start", "main"]).ok();
    assert_eq!(ended.each("/set_aside", "path"), ["Notes.txt"]);
    assert_eq!(
        repo.read(ended.each("/set_aside", "saved_at").remove(0)),
        "mine\n"
    );
    assert_eq!(repo.read("notes.txt"), "theirs\n");
}

#[test]
fn a_file_that_a_check_makes_is_set_aside_before_the_next_step() {
    let repo = clean();
    repo.write(".git/info/exclude", "three\n");
    let ended = repo
        .run(&[
            "start",
            "main",
            "--check-command",
            "test -e three || echo built >three",
        ])
        .ok();
    assert_eq!(
        repo.read(ended.each("/set_aside", "saved_at").remove(0)),
        "built\n"
    );
    assert_eq!(repo.read("three"), "three\n");
}

#[test]
fn a_file_made_at_a_stop_where_a_renamed_folder_leads_is_set_aside() {
    for engine in ENGINES {
        let repo = Sandbox::new();
        repo.commit("base", &[("old/kept", "kept\n")]);
        repo.git(&["checkout", "-qb", "feature"]);
        repo.commit("one", &[("one", "one\n")]);
        repo.commit("two", &[("old/added", "added\n")]);
        repo.script(
            "git checkout -q main && git mv old new && git commit -qm rename && git checkout -q \
             feature",
        );
        repo.git(&["config", "merge.directoryRenames", "true"]);
        repo.write(".git/info/exclude", "new/added\n");
        repo.run(&with(&["start", "main", "--edit", "feature~1"], engine))
            .state("applied");
        repo.write("new/added", "mine\n");
        let ended = done(&repo, repo.run(&["proceed"]), &["one", "two"]);
        assert_eq!(
            repo.read(ended.each("/set_aside", "saved_at").remove(0)),
            "mine\n"
        );
    }
}
