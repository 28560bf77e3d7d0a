use super::*;

#[test]
fn line_ends_marks_encodings_and_a_missing_final_newline_survive() {
    type Case<'a> = ([&'a [u8]; 3], &'a [&'a str], &'a [u8]);
    let cases: [Case; 8] = [
        (
            [b"a\r\nz", b"a\r\nb", b"a\r\nc"],
            &["--take=replaying"],
            b"a\r\nc",
        ),
        (
            [b"a\r\nz", b"a\r\nb", b"a\r\nc"],
            &["--take=both"],
            b"a\r\nb\r\nc",
        ),
        ([b"z\n", b"b", b"c\n"], &["--take=branch"], b"b"),
        (
            [b"z\r\nend\r\n", b"b\r\nend\r\n", b"c\r\nend\r\n"],
            &["--region-text=1=x\ny"],
            b"x\r\ny\r\nend\r\n",
        ),
        (
            [b"\xef\xbb\xbfz\n", b"\xef\xbb\xbfb\n", b"\xef\xbb\xbfc\n"],
            &["--take=both"],
            b"\xef\xbb\xbfb\nc\n",
        ),
        (
            [b"\xef\xbb\xbfz\n", b"\xef\xbb\xbfb\n", b"\xef\xbb\xbfc\n"],
            &["--region-text=1=x"],
            b"\xef\xbb\xbfx\n",
        ),
        (
            [b"z\nend\n", b"b\nend\n", b"c\nend\n"],
            &["--region-text=1=x\r\ny\r\n"],
            b"x\ny\nend\n",
        ),
        (
            [b"\xe9\nz\n", b"\xe8\nz\n", b"\xe9\n\xff\n"],
            &["--take=composed"],
            b"\xe8\n\xff\n",
        ),
    ];
    for (versions, options, expected) in cases {
        let repo = conflicted("f", versions);
        assert_eq!(
            only_file(&repo)["lossy"] == true,
            str::from_utf8(expected).is_err()
        );
        repo.run(&[&["resolve", "f"], options].concat()).ok();
        assert_eq!(
            repo.git_bytes(&["cat-file", "blob", ":f"]),
            expected,
            "{options:?}"
        );
        assert_settled(&repo);
    }
}

#[test]
fn content_with_other_line_ends_is_refused_for_that_reason() {
    let repo = conflicted("f", two_regions().map(|text| text.replace('\n', "\r\n")));
    repo.write("../typed", answered("x\n", "y\n"));
    says(
        &repo.refused(
            "unexplained_change",
            &["resolve", "f", "--content", "../typed"],
        )["error"]["message"],
        "line end",
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs the executable bit")]
fn an_exec_bit_that_merged_cleanly_survives_every_kind_of_answer() {
    let repo = rebased(
        writes("f", "0\n"),
        writes("f", "1\n"),
        runs("echo 2 >f; chmod +x f"),
    );
    repo.write("../typed", "3\n");
    for answer in ["--take=branch", "--content=../typed"] {
        repo.run(&["resolve", "f", answer]).ok();
        assert!(repo.git(&["ls-files", "--stage"]).starts_with("100755"));
        assert_settled(&repo);
        repo.run(&["resolve", "f", "--reopen"]).ok();
    }
    runs("rm f; echo 3 >f")(&repo);
    says(
        &repo.refused("reverted_change", &["resolve", "f"])["error"]["message"],
        "100755 to 100644",
    );
    repo.git(&["config", "core.fileMode", "false"]);
    repo.run(&["resolve", "f"]).ok();
    assert!(repo.git(&["ls-files", "--stage"]).starts_with("100755"));
}

#[test]
fn the_index_and_the_working_file_each_get_their_own_form() {
    type Form = fn(&str) -> Vec<u8>;
    let forms: [(&str, Form); 3] = [
        ("f text eol=crlf", |text| text.replace('\n', "\r\n").into()),
        ("f filter=shout", |text| text.to_uppercase().into()),
        ("f working-tree-encoding=UTF-16LE", |text| {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
    ];
    for (attribute, form) in forms {
        let repo = Sandbox::new();
        repo.git(&["config", "filter.shout.clean", "tr A-Z a-z"]);
        repo.git(&["config", "filter.shout.smudge", "tr a-z A-Z"]);
        repo.write(".gitattributes", attribute);
        let [base, branch, replaying] = two_regions().map(|text| writes("f", form(&text)));
        diverge(&repo, base, branch, replaying);
        stop(&repo, &["rebase", "main"]);
        let expected = answered("branch 10\n", "branch 20\n");
        repo.write("../typed", form(&expected));
        for answer in [&["--take=branch"][..], &["--content=../typed"], &[]] {
            if answer.is_empty() {
                repo.write("f", form(&expected));
            }
            repo.run(&[&["resolve", "f"], answer].concat()).ok();
            assert_eq!(repo.show(":f"), expected, "{attribute} {answer:?}");
            assert_eq!(
                std::fs::read(repo.dir.join("f")).unwrap(),
                form(&expected),
                "{attribute} {answer:?}"
            );
            repo.run(&["resolve", "f", "--reopen"]).ok();
        }
    }
}

#[test]
fn crlf_that_is_committed_stays_under_autocrlf() {
    let repo = conflicted("f", two_regions().map(|text| text.replace('\n', "\r\n")));
    repo.git(&["config", "core.autocrlf", "true"]);
    let answer = answered("x\n", "y\n").replace('\n', "\r\n");
    repo.write("f", &answer);
    repo.run(&["resolve", "f"]).ok();
    assert_eq!(repo.show(":f"), answer);
}

#[cfg(target_os = "linux")] // Elsewhere, names must be UTF-8.
#[test]
fn paths_are_literal_bytes() {
    let all = |text: &'static str| {
        move |repo: &Sandbox| {
            ["[id].js", "i.js", "-n", "é ü", "a\nb", ":(top)x"]
                .iter()
                .for_each(|path| repo.write(path, text));
            repo.write(
                <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"caf\xe9"),
                text,
            );
        }
    };
    let repo = rebased(all("0\n"), all("1\n"), all("2\n"));
    repo.run(&["resolve", "[id].js", "--take", "replaying"])
        .ok();
    assert!(repo.read("i.js").contains("<<<<<<<"));
    assert!(
        repo.run(&["conflicts"])
            .each("/files", "path")
            .contains(&r#""caf\351""#.into())
    );
    for _ in 0..6 {
        let step = repo.run(&["conflicts"]).next().remove(1);
        assert!(repo.sh(&step).status.success(), "{step}");
    }
    assert_settled(&repo);
}

#[test]
fn a_conflict_outside_the_sparse_cone_can_be_answered() {
    let repo = Sandbox::new();
    diverge(
        &repo,
        runs("mkdir in out; echo 0 >in/f; echo 0 >out/f"),
        writes("out/f", "1\n"),
        writes("out/f", "2\n"),
    );
    repo.git(&["sparse-checkout", "set", "--sparse-index", "in"]);
    stop(&repo, &["rebase", "main"]);
    repo.run(&["resolve", "out/f", "--take", "both"]).ok();
    repo.run(&["resolve", "out/f", "--reopen"]).ok();
    repo.write("out/f", "3\n");
    repo.run(&["resolve", "out/f"]).ok();
    assert_eq!(repo.show(":out/f"), "3\n");
}

#[test]
fn sha256_repositories_are_answered_alike() {
    let repo = Sandbox::init(&["--object-format=sha256"]);
    let [base, branch, replaying] = two_regions().map(|text| writes("f", text));
    diverge(&repo, base, branch, replaying);
    stop(&repo, &["rebase", "main"]);
    repo.run(&["resolve", "f", "--take", "branch"]).ok();
    assert_eq!(repo.show(":f"), answered("branch 10\n", "branch 20\n"));
    repo.git(&["fsck", "--strict"]);
}
