//! A todo is checked before anything starts, and read as people save it.

use super::fixtures::*;

#[test]
fn a_todo_must_name_each_commit_once_and_no_other() {
    let repo = clean();
    let refuse = |code, lines: &str| {
        repo.refused(code, &["start", "main", "--todo", &todo_file(&repo, lines)])
            .exits(3)
    };
    assert_eq!(
        refuse("dropped_commits", "pick {one}\npick {three}\n").each("/error/commits", "subject"),
        ["two"]
    );
    refuse("dropped_commits", "noop\n");
    refuse("dropped_commits", "");
    refuse(
        "duplicate_commits",
        "pick {one}\npick {two}\npick {three}\npick {one}\n",
    );
    refuse(
        "foreign_commits",
        "pick {one}\npick {two}\npick {three}\npick {base}\n",
    );
    let dropping = todo_file(&repo, "pick {one}\ndrop {two}\npick {three}\n");
    done(
        &repo,
        repo.run(&["start", "main", "--todo", &dropping]),
        &["one", "three"],
    );
}

#[test]
fn an_allowed_omission_covers_the_finding_it_becomes() {
    let repo = clean();
    let todo = todo_file(&repo, "pick {one}\n");
    repo.refused(
        "dropped_commits",
        &[
            "start",
            "main",
            "--todo",
            &todo,
            "--allow",
            "dropped_commits:HEAD",
        ],
    );
    let reply = done(
        &repo,
        repo.run(&[
            "start",
            "main",
            "--todo",
            &todo,
            "--allow",
            "dropped_commits",
        ]),
        &["one"],
    );
    assert_eq!(reply.each("/verdict/findings", "allowed"), ["true", "true"]);
}

#[test]
fn an_allowed_foreign_commit_is_accounted_for() {
    let repo = clean();
    repo.git(&["checkout", "-qb", "other", "main"]);
    let foreign = repo.commit("foreign", &[("foreign", "foreign\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    let todo = todo_file(
        &repo,
        &format!("pick {{one}}\npick {foreign}\npick {{two}}\npick {{three}}\n"),
    );
    done(
        &repo,
        repo.run(&[
            "start",
            "main",
            "--todo",
            &todo,
            "--allow",
            "foreign_commits",
        ]),
        &["one", "foreign", "two", "three"],
    );
}

#[test]
fn a_malformed_todo_names_its_line() {
    let repo = clean();
    let faults = [
        "pluck {two}",
        "pick",
        "pick 0000000",
        "pick --root",
        "exec",
        "break now",
        "reset nowhere",
        "label a..b",
        "update-ref topic",
        "update-ref refs/heads/feature",
        "merge -C {two}",
    ];
    for (lines, line) in faults
        .map(|fault| (format!("# plan\npick {{one}}\n{fault}\n"), 3))
        .into_iter()
        .chain([("\nfixup {one}\n".into(), 2)])
    {
        let reply = repo
            .refused(
                "invalid_todo",
                &["start", "main", "--todo", &todo_file(&repo, &lines)],
            )
            .exits(2);
        assert_eq!(reply["error"]["line"], line, "{lines}");
    }
    repo.refused("usage", &["start", "main", "--todo", "no-such-file"]);
}

#[test]
fn a_todo_is_read_as_people_save_it() {
    let repo = clean();
    let [one, two, three] = ["HEAD~2", "HEAD~1", "HEAD"].map(|name| repo.rev(name));
    let text = format!(
        "\u{feff}# plan\r\n\r\n  PICK\t{} # three\r\nP {}\r\nFixup   {two} two",
        &three[..7],
        one[..10].to_uppercase()
    );
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        repo.write("../todo", bytes);
        let plan = repo.run(&["preflight", "main", "--todo", "../todo"]).ok();
        assert_eq!(
            plan["todo"],
            serde_json::json!([
                format!("pick {three} three"),
                format!("pick {one} one"),
                format!("fixup {two} two")
            ])
        );
    }
}

#[test]
fn the_steps_left_are_replaced_under_the_same_refusals() {
    let repo = clean();
    repo.run(&["start", "main", "--edit", "HEAD~2"]).ok();
    assert_eq!(
        repo.run(&["todo"]).ok()["todo"].as_array().unwrap().len(),
        2
    );
    repo.refused(
        "dropped_commits",
        &["todo", "--set", &todo_file(&repo, "pick {three}\n")],
    );
    repo.refused(
        "duplicate_commits",
        &[
            "todo",
            "--set",
            &todo_file(&repo, "pick {one}\npick {two}\npick {three}\n"),
        ],
    );
    repo.run(&[
        "todo",
        "--set",
        &todo_file(&repo, "fixup {three}\ndrop {two}\n"),
    ])
    .ok();
    done(&repo, repo.run(&["proceed"]), &["one"]);
    assert_eq!(files_of(&repo, "HEAD"), "one three");
}

#[test]
fn a_rebase_left_half_started_by_a_bad_todo_can_be_mended() {
    let repo = clean();
    by_hand(&repo, "pick {one}\npluck {two}\npick {three}\n");
    repo.run(&["status"]).ok().state("blocked");
    repo.refused("invalid_todo", &["proceed"]);
    repo.run(&[
        "todo",
        "--set",
        &todo_file(&repo, "pick {one}\npick {two}\npick {three}\n"),
    ])
    .ok();
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
}

#[test]
fn a_line_deleted_with_plain_git_is_a_lost_commit() {
    let repo = clean();
    by_hand(&repo, "edit {one}\npick {three}\n");
    assert!(
        repo.run(&["proceed"])
            .exits(1)
            .state("unverified")
            .each("/verdict/findings", "code")
            .contains(&"lost_commit".into())
    );
}

/// Runs a command line with a terminal for its input and output.
#[cfg(unix)]
fn at_a_terminal(repo: &crate::support::Sandbox, line: &str) -> std::process::Output {
    use std::os::fd::{FromRawFd, OwnedFd};
    let (mut leader, mut follower) = (0, 0);
    // SAFETY: `openpty` fills in two descriptors, which are owned from here on.
    let (_leader, follower) = unsafe {
        assert_eq!(
            libc::openpty(
                &mut leader,
                &mut follower,
                std::ptr::null_mut(),
                std::ptr::null_mut(),
                std::ptr::null_mut()
            ),
            0
        );
        (OwnedFd::from_raw_fd(leader), OwnedFd::from_raw_fd(follower))
    };
    repo.command("sh")
        .args(["-c", line])
        .stdin(follower)
        .output()
        .unwrap()
}

#[cfg(unix)] // It needs a pseudo-terminal.
#[test]
fn a_todo_refused_after_editing_is_not_lost() {
    let repo = clean();
    repo.refused("usage", &["start", "main", "-i"]);
    repo.set_env(
        "GIT_SEQUENCE_EDITOR",
        "sed -i.bak -e '2d' -e '3s/pick/fixup/'",
    );
    let refusal =
        crate::support::Reply::new(at_a_terminal(&repo, "git rebase-safe start main -i --json"))
            .failed("dropped_commits");
    assert!(
        repo.read(refusal["error"]["todo"].as_str().unwrap())
            .contains("\nfixup ")
    );

    repo.set_env(
        "GIT_SEQUENCE_EDITOR",
        format!("echo pick {} >>", repo.rev("HEAD~1")),
    );
    assert!(at_a_terminal(&repo, &refusal.next()[0]).status.success());
    done(&repo, repo.run(&["finish"]), &["one", "two"]);
}
