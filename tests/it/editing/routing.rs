//! Where a bare `absorb` puts a hunk, and when it admits doubt.

use super::fixtures::*;
use crate::support::Sandbox;

/// The subject that each hunk would go to, or `-`. `absorb` has to agree.
fn targets(repo: &Sandbox) -> Vec<String> {
    let listing = repo.run(&["changes"]).ok();
    let subject = |commit: &serde_json::Value| commit["subject"].as_str().unwrap_or("-").to_owned();
    let foreseen: Vec<String> = hunks(&listing)
        .iter()
        .map(|(_, hunk)| subject(&hunk["target"]))
        .collect();
    let reply = repo.run(&["absorb"]);
    let absorbed = reply["absorbed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|hunk| subject(&hunk["commit"]));
    assert!(
        absorbed.eq(foreseen.iter().filter(|target| *target != "-").cloned()),
        "{:#}",
        reply.json
    );
    foreseen
}

#[test]
fn a_change_goes_to_the_commit_that_wrote_the_line_and_not_to_a_neighbour() {
    let repo = branch_on(&[]);
    repo.commit("First", &[("a", "one\ntpyo\n")]);
    repo.commit("Next to it", &[("a", "one\ntpyo\nthree\n")]);
    repo.write("a", "one\ntypo\nthree\n");
    assert_eq!(targets(&repo), ["First"]);
    assert_eq!(repo.show("HEAD~1:a"), "one\ntypo\n");
}

#[test]
fn a_hunk_over_two_commits_stays_with_a_call_for_each() {
    let repo = branch_on(&[]);
    repo.commit("Sure", &[("b", "b\n")]);
    repo.commit("First", &[("a", "one\n")]);
    repo.commit("Second", &[("a", "one\ntwo\nthree\n")]);
    repo.write("a", "both at once\nthree\n");
    repo.write("b", "b, mended\n");
    let reply = lands(&repo, &["absorb"]).exits(1);
    assert_eq!(
        reply.each("/left/0/candidates", "subject"),
        ["Second", "First"]
    );
    assert_eq!(
        reply.each("/left/0/candidates", "sha"),
        [repo.rev("HEAD"), repo.rev("HEAD~1")]
    );
    assert_eq!(
        (short_status(&repo), reply.next().len()),
        (" M a".into(), 2)
    );
    take(&repo, &reply.next()[0]);
    assert_eq!(
        (repo.show("HEAD:a"), repo.show("HEAD~1:a")),
        ("both at once\nthree\n".into(), "one\n".into())
    );
}

#[test]
fn the_calls_for_several_hunks_can_be_taken_one_after_another() {
    let repo = three_commits();
    replace(&repo, "a.txt", "base 4\n", "changed 4\n");
    replace(&repo, "b.txt", "base 8\n", "changed 8\n");
    let steps = repo.run(&["absorb"]).exits(1).next();
    assert_eq!(steps.len(), 6);
    take(&repo, &steps[2]);
    take(&repo, &steps[4]);
    assert!(
        repo.show("HEAD~2:a.txt").contains("changed 4")
            && repo.show("HEAD~1:b.txt").contains("changed 8")
    );
    assert!(!repo.show("HEAD~2:b.txt").contains("changed 8"));
}

#[test]
fn with_something_staged_only_that_is_taken() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One staged");
    repo.git(&["add", "a.txt"]);
    replace(&repo, "a.txt", "Two 2", "Two unstaged");
    assert_eq!(targets(&repo), ["One", "-"]);
    assert_eq!(short_status(&repo), " M a.txt");
    assert_eq!(changed(&repo, &["diff"]), ["-a Two 2", "+a Two unstaged"]);

    replace(&repo, "b.txt", "Two 2", "Two outside");
    lands(&repo, &["absorb", "a.txt"]).ok();
    assert_eq!(short_status(&repo), " M b.txt");
}

const MODULE: &str = "import os\n\n\ndef old():\n    return os.name\n";

fn module() -> Sandbox {
    let repo = branch_on(&[("m.py", MODULE)]);
    replace(&repo, "m.py", "import os\n", "import os\nimport sys\n");
    repo.commit("Imports", &[]);
    repo.write(
        "m.py",
        repo.read("m.py") + "\n\ndef load(text):\n    return eval(text)\n",
    );
    repo.commit("Load", &[]);
    repo.write(
        "m.py",
        repo.read("m.py") + "\n\ndef now():\n    return time.time()\n",
    );
    repo.commit("Now", &[]);
    repo
}

#[test]
fn an_import_follows_the_code_that_needs_it() {
    let repo = module();
    replace(&repo, "m.py", "import sys\n", "import sys\nimport json\n");
    replace(&repo, "m.py", "eval(text)", "json.loads(text)");
    assert_eq!(targets(&repo), ["Load", "Load"]);

    // The code may be committed already.
    replace(&repo, "m.py", "import sys\n", "import sys\nimport time\n");
    assert_eq!(targets(&repo), ["Now"]);

    replace(&repo, "m.py", "import json\n", "");
    replace(&repo, "m.py", "json.loads(text)", "int(text)");
    assert_eq!(targets(&repo), ["Load", "Load"]);
}

#[test]
fn a_hunk_that_cannot_go_where_it_belongs_holds_no_other_back() {
    let repo = module();
    repo.write(
        "m.py",
        format!("import re\nimport io\n{}", repo.read("m.py")),
    );
    repo.commit("Late imports", &[]);
    replace(&repo, "m.py", "import io", "import io, time");
    replace(&repo, "m.py", "eval(text)", "int(text)");
    assert_eq!(targets(&repo), ["-", "Load"]);
}

#[test]
fn an_import_stays_with_code_that_stays() {
    let repo = module();
    replace(&repo, "m.py", "import sys\n", "import sys\nimport json\n");
    replace(
        &repo,
        "m.py",
        "eval(text)\n\n\ndef now():",
        "json.loads(text)\ndef later():",
    );
    assert_eq!(targets(&repo), ["-", "-"]);
}

#[test]
fn a_fix_that_uses_a_later_definition_is_in_doubt() {
    let repo = module();
    replace(&repo, "m.py", "eval(text)", "(now(), text)");
    assert_eq!(targets(&repo), ["-"]);
}

#[test]
fn an_addition_follows_a_new_name_and_is_in_doubt_between_two_commits() {
    let repo = module();
    replace(&repo, "m.py", "eval(text)", "parse(text)");
    repo.script(
        "printf 'def parse(text):\\n    pass\\n' >helper.py; echo unrelated >new.txt; git add .",
    );
    assert_eq!(targets(&repo), ["Load", "Load", "-"]);

    repo.commit("Above", &[("list", "above\n")]);
    repo.commit("Below", &[("list", "above\nbelow\n")]);
    repo.write("list", "above\nbetween\nbelow\n");
    assert_eq!(targets(&repo), ["-"]);
    repo.write("list", "above\n\nbetween\nbelow\n");
    assert_eq!(targets(&repo), ["Below"]);
}

#[test]
fn a_moved_line_is_never_absorbed_by_half() {
    let moving = |repo: &Sandbox, path: &str, before: &str| {
        replace(repo, "a.txt", "a One 2\n", "");
        replace(repo, path, before, &format!("a One 2\n{before}"));
    };
    // Into another commit's lines, in the same file and in another.
    for (path, before) in [("a.txt", "a Two 2\n"), ("b.txt", "b Two 2\n")] {
        let repo = three_commits();
        moving(&repo, path, before);
        assert_eq!(targets(&repo), ["-", "-"]);
        take(&repo, &repo.run(&["absorb"]).next()[0]);
        assert_eq!(short_status(&repo), "");
    }
    // To a place that no commit has a claim to.
    let repo = three_commits();
    moving(&repo, "other.txt", "other\n");
    assert_eq!(targets(&repo), ["One", "One"]);

    // The other half is unstaged, or in an untracked file.
    let repo = three_commits();
    moving(&repo, "other.txt", "other\n");
    repo.git(&["add", "a.txt"]);
    assert_eq!(targets(&repo), ["-", "-"]);
    repo.script("git reset -q; git checkout -q other.txt; echo 'a One 2' >new.txt");
    assert_eq!(targets(&repo), ["-", "-"]);
    assert!(repo.run(&["absorb"]).each("/left", "why")[0].contains("new.txt (untracked)"));
}

#[test]
fn a_common_line_or_a_second_edit_is_no_move() {
    let repo = branch_on(&[]);
    repo.commit("A", &[("a.py", "def f(y):\n    return None\n")]);
    repo.commit("B", &[("b.py", "def g():\n    return 0\n")]);
    replace(&repo, "a.py", "None", "y");
    replace(&repo, "b.py", "0", "None");
    repo.git(&["add", "-A"]);
    replace(&repo, "a.py", "return y", "return y  # debug");
    repo.write("scratch.py", "def scratch():\n    return None\n");
    assert_eq!(targets(&repo), ["A", "-", "B", "-"]);
}

#[test]
fn a_file_that_is_only_taken_out_of_the_index_leaves_its_commit() {
    let repo = branch_on(&[]);
    repo.commit(
        "Add",
        &[(".env", "KEY=a-secret-that-is-long-enough\n"), ("a", "a\n")],
    );
    repo.git(&["rm", "-q", "--cached", ".env"]);
    repo.refused("usage", &["absorb", "--into", "HEAD=.env"]);
    lands(&repo, &["absorb"]).ok();
    assert_eq!(
        (changed(&repo, &["show"]), short_status(&repo)),
        (vec!["+a".into()], "?? .env".into())
    );
}

#[test]
fn it_follows_a_rename_inside_the_branch() {
    let repo = branch_on(&[]);
    repo.commit("Add", &[("old.txt", &lines("line", 10))]);
    repo.script("mkdir src; git mv old.txt src/new.txt; echo more >>src/new.txt");
    repo.commit("Rename", &[]);
    replace(&repo, "src/new.txt", "line 3", "line three");
    assert_eq!(targets(&repo), ["Add"]);
    assert_eq!(
        repo.show("HEAD~1:old.txt"),
        lines("line", 10).replace("line 3", "line three")
    );
    assert_eq!(changed(&repo, &["show", "HEAD"]), ["+more"]);
}

#[test]
fn a_file_that_was_renamed_without_git_is_not_taken_for_deleted() {
    let repo = branch_on(&[]);
    repo.commit(
        "Add",
        &[("old.txt", &lines("line", 10)), ("stays", "stays\n")],
    );
    repo.script("mv old.txt new.txt");
    assert_eq!(
        repo.run(&["absorb"]).exits(1).each("/left", "path"),
        ["old.txt"]
    );
    assert_eq!(targets(&repo), ["-"]);
    repo.git(&["add", "-A"]);
    assert_eq!(targets(&repo), ["Add"]);
    assert_eq!(
        repo.git(&["show", "--format=", "--name-only"]),
        "new.txt\nstays"
    );
}

#[test]
fn a_commit_that_would_be_emptied_is_named_and_never_dropped() {
    let repo = three_commits();
    repo.commit("Debug", &[("other.txt", "other\ndebug\n")]);
    repo.write("other.txt", "other\n");
    replace(&repo, "a.txt", "One 2", "One fixed");
    let reply = lands(&repo, &["absorb"]).exits(1);
    assert_eq!(reply.each("/left/0/candidates", "subject"), ["Debug"]);
    let refusal = repo.refused("empty_commit", &["absorb", "--into", "HEAD"]);
    assert_eq!(refusal["error"]["commit"]["subject"], "Debug");
    take(&repo, &reply.next()[0]);
    assert_eq!(repo.subjects("main.."), ["One", "Two", "Three", "Debug"]);
    assert_eq!(repo.rev("HEAD^{tree}"), repo.rev("HEAD~1^{tree}"));
}

#[test]
fn it_looks_only_at_the_users_own_unpublished_commits() {
    let repo = three_commits();
    lands(
        &repo,
        &["reword", "HEAD~1", "--author", "Ann <ann@example.com>"],
    );
    repo.git(&["update-ref", "refs/remotes/origin/main", "HEAD~2"]);
    // Its own copy on the remote does not make the branch somebody else's.
    repo.git(&["update-ref", "refs/remotes/origin/feature", "HEAD"]);
    for name in ["One", "Two", "Three"] {
        replace(
            &repo,
            "a.txt",
            &format!("{name} 2"),
            &format!("{name} fixed"),
        );
    }
    let listing = repo.run(&["changes", "--base", "main"]);
    let with_base = Vec::from_iter(
        hunks(&listing)
            .iter()
            .map(|(_, hunk)| hunk["target"]["subject"].as_str()),
    );
    assert_eq!(with_base, [None, Some("Two"), Some("Three")]);
    assert_eq!(targets(&repo), ["-", "-", "Three"]);
}

#[test]
fn a_commit_is_absorbed_into_earlier_ones() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One fixed");
    repo.commit("Review", &[("new.txt", "new\n")]);
    lands(&repo, &["absorb", "--from", "HEAD"]).exits(1);
    assert_eq!(changed(&repo, &["show", "HEAD"]), ["+new"]);
    assert!(repo.show("HEAD~3:a.txt").contains("One fixed"));
}
