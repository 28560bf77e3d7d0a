//! The common edits, each with one read and one write, beside work that has to stay as it is.

use super::fixtures::*;

const BYSTANDERS: &str = " M other.txt\n?? notes.txt";

#[test]
fn hunks_of_the_same_files_go_into_three_older_commits() {
    for is_named in [false, true] {
        let repo = three_commits();
        let names = ["One", "Two", "Three"];
        for (file, name) in ["a", "b"]
            .iter()
            .flat_map(|file| names.map(|name| (file, name)))
        {
            replace(
                &repo,
                &format!("{file}.txt"),
                &format!("{name} 2"),
                &format!("{name} fixed"),
            );
        }
        add_bystanders(&repo);

        let listing = repo.run(&["changes"]).ok();
        assert_eq!(listing.each("/commits", "subject"), names);
        let mut call = vec!["absorb".to_owned()];
        let named = if is_named { &names[..] } else { &[] };
        for (name, sha) in named.iter().zip(listing.each("/commits", "sha")) {
            let [a, b] = ["a", "b"].map(|file| id_of(&listing, &format!("+{file} {name} fixed")));
            call.push(format!("--into={sha}={a},{b}"));
        }
        let reply = lands(&repo, &Vec::from_iter(call.iter().map(String::as_str)))
            .exits(i32::from(!is_named));

        assert_eq!(repo.subjects("main.."), names);
        for (name, revision) in names.iter().zip(["HEAD~2", "HEAD~1", "HEAD"]) {
            let expected = ["a", "b"]
                .map(|file| ["1", "fixed", "3"].map(|end| format!("+{file} {name} {end}")));
            assert_eq!(changed(&repo, &["show", revision]), expected.concat());
        }
        assert_eq!(short_status(&repo), BYSTANDERS);
        assert_eq!(reply["absorbed"][0]["commit"]["sha"], repo.rev("HEAD~2"));
        assert_eq!(
            reply["verdict"]["moved"][0]["to"]["sha"],
            repo.rev("HEAD~2")
        );
        assert_eq!(
            reply.each("/verdict/moved", "hunk"),
            reply.each("/absorbed", "hunk")
        );
        assert_eq!(reply.each("/left", "path").len(), usize::from(!is_named));
        assert_eq!(repo.run(&["verify"]).ok()["verdict"], reply["verdict"]);
    }
}

#[test]
fn an_older_commit_is_split_in_three_and_a_hunk_is_left_uncommitted() {
    let repo = branch_on(&[("a.txt", &lines("base", 12))]);
    for (line, new) in [
        ("base 2\n", "first\n"),
        ("base 5\n", "second\n"),
        ("base 8\n", "debug\n"),
    ] {
        replace(&repo, "a.txt", line, &format!("{line}{new}"));
    }
    let old = repo.commit(
        "Everything",
        &[("docs/guide.md", "guide\n"), ("debug.log", "log\n")],
    );
    replace(&repo, "a.txt", "base 9\n", "later\n");
    repo.commit("Later", &[]);
    add_bystanders(&repo);

    let listing = repo.run(&["changes", "HEAD~1"]).ok();
    let [first, second] = ["first", "second"].map(|word| {
        format!(
            "--piece={}=Add the {word}",
            id_of(&listing, &format!("+{word}"))
        )
    });
    let reply = lands(
        &repo,
        &[
            "split",
            "HEAD~1",
            &second,
            "--piece=docs=Add a=guide",
            &first,
            "--uncommit",
        ],
    )
    .ok();

    assert_eq!(
        repo.subjects("main.."),
        ["Add the second", "Add a=guide", "Add the first", "Later"]
    );
    assert_eq!(
        changed(&repo, &["show", "HEAD~3", "HEAD~2", "HEAD~1", "HEAD"]),
        ["+second", "+guide", "+first", "-base 9", "+later"]
    );
    assert_eq!(
        changed(&repo, &["diff"]),
        ["+debug", "-other", "+other, and unrelated"]
    );
    assert_eq!(
        short_status(&repo),
        " M a.txt\n M other.txt\n?? debug.log\n?? notes.txt"
    );
    let author = |revision: &str| repo.git(&["log", "-1", "--format=%an %ae %at", revision]);
    assert_eq!(author("HEAD~3"), author(&old));
    assert_eq!(reply.each("/verdict/commits", "fate"), ["split", "kept"]);
}

#[test]
fn what_no_piece_takes_keeps_the_message() {
    let repo = three_commits();
    lands(&repo, &["split", "HEAD~1", "--piece", "b.txt=Two in b"]).ok();
    assert_eq!(repo.subjects("main.."), ["One", "Two in b", "Two", "Three"]);
    assert_eq!(
        changed(&repo, &["show", "HEAD~1"]),
        ["+a Two 1", "+a Two 2", "+a Two 3"]
    );
}

#[test]
fn a_hunk_moves_to_an_earlier_and_to_a_later_commit() {
    for (target, other) in [("HEAD~2", "HEAD"), ("HEAD", "HEAD~2")] {
        let repo = three_commits();
        add_bystanders(&repo);
        let (tree, untouched) = (repo.rev("HEAD^{tree}"), changed(&repo, &["show", other]));
        let hunk = id_of(&repo.run(&["changes", "HEAD~1"]), "+a Two 1");
        lands(
            &repo,
            &[
                "absorb",
                "--from",
                "HEAD~1",
                "--into",
                &format!("{target}={hunk}"),
            ],
        )
        .ok();

        assert_eq!(
            changed(&repo, &["show", "HEAD~1"]),
            ["+b Two 1", "+b Two 2", "+b Two 3"]
        );
        assert!(changed(&repo, &["show", target]).contains(&"+a Two 2".into()));
        assert_eq!(changed(&repo, &["show", other]), untouched);
        assert_eq!(
            (repo.rev("HEAD^{tree}"), short_status(&repo)),
            (tree, BYSTANDERS.into())
        );
    }
}

#[test]
fn two_runs_of_commits_are_squashed_under_new_messages() {
    let repo = three_commits();
    repo.commit("Four", &[("c.txt", "c\n")]);
    repo.commit("Five", &[("c.txt", "c, again\n")]);
    add_bystanders(&repo);
    let (files, trees) = (
        working_files(&repo),
        repo.git(&["rev-parse", "HEAD~2^{tree}", "HEAD^{tree}"]),
    );

    let sha = repo.run(&["changes"]).each("/commits", "sha");
    let reply = repo
        .run(&[
            "start",
            "main",
            &format!("--squash={}..{}={0}", sha[0], sha[2]),
            &format!("--reword={}=The lines", sha[0]),
            &format!("--squash={}..HEAD={}", sha[2], sha[3]),
            &format!("--reword={}=The file", sha[3]),
        ])
        .ok();

    assert_eq!(reply["verdict"]["ok"], true);
    assert_eq!(
        repo.git(&["log", "--format=%B", "main.."]),
        "The file\n\nThe lines"
    );
    assert_eq!(
        repo.git(&["rev-parse", "HEAD~1^{tree}", "HEAD^{tree}"]),
        trees
    );
    assert_eq!(
        (working_files(&repo), short_status(&repo)),
        (files, BYSTANDERS.into())
    );
}

#[test]
fn a_squash_keeps_the_messages_and_a_range_can_be_dropped_or_moved() {
    let repo = three_commits();
    repo.run(&["start", "main", "--squash", "HEAD~2..=HEAD~2"])
        .ok();
    assert_eq!(
        repo.git(&["log", "--format=%B", "main.."]),
        "One\n\nTwo\n\nThree"
    );
    repo.run(&["undo"]).ok();
    repo.run(&["start", "main", "--move", "HEAD~2..HEAD=main"])
        .ok();
    assert_eq!(repo.subjects("main.."), ["Two", "Three", "One"]);

    // Dropping changes the files, so that still needs them clean.
    add_bystanders(&repo);
    repo.refused(
        "dirty_worktree",
        &["start", "main", "--drop", "main..HEAD~1"],
    );
    repo.run(&["start", "main", "--drop", "main..HEAD~1", "--autostash"])
        .ok();
    assert_eq!(repo.subjects("main.."), ["One"]);
    for range in ["HEAD..main", "main...HEAD"] {
        repo.refused("usage", &["start", "main", "--drop", range]);
    }
}

#[test]
fn an_author_is_corrected_and_what_is_staged_stays_staged() {
    let repo = three_commits();
    add_bystanders(&repo);
    repo.git(&["add", "other.txt"]);
    let described = || repo.git(&["log", "--format=%T %at %B", "main.."]);
    let before = described();
    lands(
        &repo,
        &[
            "reword",
            "HEAD~1",
            "--author",
            "Ann Other <ann@example.com>",
        ],
    )
    .ok();
    assert_eq!(
        repo.git(&["log", "--format=%an <%ae>", "main.."]),
        "Author <author@example.com>\nAnn Other <ann@example.com>\nAuthor <author@example.com>"
    );
    assert_eq!(
        (described(), short_status(&repo)),
        (before, "M  other.txt\n?? notes.txt".into())
    );

    lands(&repo, &["reword", "HEAD", "--author", "ann OTHER"]).ok();
    assert_eq!(repo.git(&["log", "-1", "--format=%ae"]), "ann@example.com");
    for author in [
        "nobody",
        "",
        "<a@b>",
        "A <a@b> <c@d>",
        "A <a@b>\ncommitter B",
    ] {
        repo.refused("usage", &["reword", "HEAD", "--author", author]);
    }
}

#[test]
fn a_new_subject_keeps_the_body_and_the_trailers() {
    let rest = "\n\n# Why.\n\nSigned-off-by: Author <author@example.com>";
    let repo = branch_on(&[]);
    repo.commit(&format!("Old\nsubject{rest}"), &[("a", "a\n")]);
    repo.commit("Top", &[("b", "b\n")]);
    let message = || repo.git(&["log", "-1", "--format=%B", "feature~1"]);
    assert!(
        !lands(&repo, &["reword", "HEAD~1", "--subject", "\u{feff}New\r\n"])
            .warns("message_shortened")
    );
    assert_eq!(message(), format!("New{rest}"));

    let same = repo.run(&["reword", "HEAD~1", "--subject", "New"]).ok();
    assert!(same["verdict"].is_null() && same["backup"].is_null());

    repo.run(&["start", "main", "--edit", "HEAD~1"]).ok();
    repo.run(&[
        "amend",
        "--subject",
        "Newer",
        "--author",
        "Ann <ann@example.com>",
    ])
    .ok();
    assert_eq!(
        repo.run(&["proceed"]).ok()["verdict"]["waivers"],
        serde_json::json!([])
    );
    assert_eq!(message(), format!("Newer{rest}"));
    assert_eq!(repo.git(&["log", "-1", "--format=%an", "HEAD~1"]), "Ann");

    assert!(lands(&repo, &["reword", "HEAD~1", "-m", "Bare"]).warns("message_shortened"));
    assert_eq!(message(), "Bare");
}

#[test]
fn a_root_commit_can_be_changed_too() {
    let repo = three_commits();
    lands(&repo, &["reword", "main", "-m", "Begin"]).ok();
    repo.write("other.txt", "mended\n");
    lands(&repo, &["absorb", "--into", "main"]).ok();
    lands(&repo, &["split", "main", "--piece", "other.txt=First"]).ok();
    assert_eq!(
        repo.subjects("HEAD"),
        ["First", "Begin", "One", "Two", "Three"]
    );
    assert_eq!(changed(&repo, &["show", "main~1"]), ["+mended"]);
}

#[test]
fn fixups_are_made_on_top_and_fold_into_the_same_result() {
    let repo = three_commits();
    repo.commit("One", &[("c.txt", "a namesake\n")]);
    let (tip, first) = (repo.rev("HEAD"), repo.rev("HEAD~3"));
    replace(&repo, "a.txt", "One 2", "One fixed");
    replace(&repo, "a.txt", "Two 2", "Two fixed");
    let trees = || repo.git(&["log", "--format=%T", "main.."]);
    lands(&repo, &["absorb"]).ok();
    let absorbed = trees();
    repo.run(&["undo"]).ok();

    lands(&repo, &["absorb", "--fixups"]).ok();
    assert_eq!(
        repo.subjects(&format!("{tip}..")),
        [format!("fixup! {first}"), "fixup! Two".into()]
    );
    assert_eq!(
        (repo.rev("HEAD~2"), short_status(&repo)),
        (tip, String::new())
    );
    repo.run(&["start", "main", "--autosquash"]).ok();
    assert_eq!(trees(), absorbed);
}

#[test]
fn a_dry_run_gives_the_verdict_and_changes_nothing() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One fixed");
    repo.write_script(".git/hooks/commit-msg", "touch ran");
    for call in [
        &["absorb"][..],
        &["reword", "HEAD~1", "-m", "New"],
        &["split", "HEAD", "--piece", "a.txt=A", "--uncommit"],
    ] {
        let (before, objects) = (repo.snapshot(), repo.git(&["count-objects"]));
        let reply = repo.run(&[call, &["--dry-run"]].concat()).ok();
        assert!(
            reply["verdict"]["ok"] == true && reply["dry_run"] == true && reply["backup"].is_null()
        );
        assert_eq!(
            (repo.snapshot(), repo.git(&["count-objects"])),
            (before, objects)
        );
        let tip = repo.rev("HEAD");
        take(&repo, &reply.next()[0]);
        assert_ne!(repo.rev("HEAD"), tip);
    }
}

#[test]
fn status_has_the_uncommitted_paths_and_the_distance_from_the_upstream() {
    let repo = three_commits();
    assert!(repo.run(&["status"]).get("upstream").is_none());
    repo.script("git checkout -q main; git commit -q --allow-empty -m Ahead; git checkout -q feature; git branch -q -u main");
    add_bystanders(&repo);
    repo.script("echo more >>a.txt; git add a.txt");
    let status = repo.run(&["status"]).ok();
    assert_eq!(
        status["upstream"],
        serde_json::json!({"name": "main", "ahead": 3, "behind": 1})
    );
    assert_eq!(
        status["uncommitted"],
        serde_json::json!({"staged": ["a.txt"], "unstaged": ["other.txt"], "untracked": ["notes.txt"]})
    );
}
