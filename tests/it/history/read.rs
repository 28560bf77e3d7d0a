use super::{append, prose, rename};
use crate::support::{Reply, Sandbox};

#[test]
fn every_sha_from_history_reads_under_the_name_it_had_then() {
    let repo = Sandbox::new();
    repo.commit("Add", &[("old", &prose("a"))]);
    append(&repo, "Edit", "old");
    let between = repo.commit("Unrelated", &[("new", "a stranger\n")]);
    repo.git(&["rm", "-q", "new"]);
    repo.commit("Make room", &[]);
    rename(&repo, "Move", "old", "new");
    append(&repo, "Edit again", "new");
    let shas = repo.run(&["history", "new"]).each("/commits", "sha");
    assert_eq!(shas.len(), 4);
    for (sha, name) in shas
        .iter()
        .chain([&between])
        .zip(["new", "new", "old", "old", "old"])
    {
        let reply = repo.run(&["read", "new", "--revision", sha]).ok();
        assert_eq!(
            [&reply["content"], &reply["path"]],
            [&repo.show(&format!("{sha}:{name}")), name]
        );
    }
}

#[test]
fn the_working_file_is_given_byte_for_byte_and_by_lines() {
    let repo = Sandbox::new();
    let text = "\u{feff}one\r\ntwo\r\n\r\nfour";
    repo.write("d/f", text);
    assert_eq!(repo.at("d").run(&["read", "f"]).ok()["content"], text);
    for (lines, content) in [
        ("2:3", "two\r\n\r\n"),
        ("4:", "four"),
        ("2", "two\r\n"),
        ("3:99", "\r\nfour"),
        ("9:9", ""),
    ] {
        assert_eq!(
            repo.run(&["read", "d/f", "--lines", lines]).ok()["content"],
            content
        );
    }
    for lines in ["0:2", "3:2", "a:b", "1-2"] {
        repo.run(&["read", "d/f", "--lines", lines]).failed("usage");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn nothing_outside_the_worktree_is_read() {
    let repo = Sandbox::new();
    repo.write("../secret/key", "secret");
    assert!(
        repo.sh("ln -s ../secret/key link && ln -s ../secret folder && mkfifo pipe")
            .status
            .success()
    );
    assert_eq!(repo.run(&["read", "link"]).ok()["content"], "../secret/key");
    for path in ["../secret/key", "folder/key", ".git/config", "pipe", "."] {
        repo.run(&["read", path]).failed("invalid_path");
    }
}

#[test]
fn a_deleted_file_offers_its_last_version() {
    let repo = Sandbox::new();
    repo.commit("Add", &[("f", "last words\n")]);
    repo.git(&["rm", "-q", "f"]);
    let deletion = repo.commit("Delete", &[]);
    for arguments in [&["read", "f"][..], &["read", "f", "--revision", &deletion]] {
        let step = &repo.run(arguments).failed("unknown_path").next()[0];
        assert_eq!(
            Reply::new(repo.sh(&format!("{step} --json"))).ok()["content"],
            "last words\n"
        );
    }
    repo.run(&["read", "f", "--revision", "nowhere"])
        .failed("unknown_revision");
}

#[test]
fn a_file_over_the_budget_comes_in_parts_that_add_up() {
    let repo = Sandbox::new();
    let text: String = (0..600).map(|line| format!("\"é\" {line}\n")).collect();
    repo.commit("Add", &[("f", &text), ("long", &"é".repeat(9000))]);
    let (mut step, mut read) = (
        Some("git rebase-safe read f --revision HEAD".to_owned()),
        String::new(),
    );
    while let Some(command) = step {
        let reply = Reply::new(repo.sh(&format!("{command} --json --max-bytes 3000"))).ok();
        assert!(reply.to_string().len() <= 3000);
        read += reply["content"].as_str().unwrap();
        step = reply.next().pop();
    }
    assert_eq!(read, text);
    let start = repo.run(&["read", "long", "--max-bytes", "3000"]).ok();
    assert!(start["truncated"] == true && start["content"].as_str().unwrap().ends_with("éé"));
}

#[test]
fn a_huge_file_is_refused_unread() {
    let repo = Sandbox::new();
    std::fs::File::create(repo.dir.join("huge"))
        .unwrap()
        .set_len(1 << 30)
        .unwrap();
    repo.run(&["read", "huge"]).failed("too_large");
}
