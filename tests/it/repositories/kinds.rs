//! The same rebase gives the same history, whatever the repository is made of.

use std::{fs, thread};

use super::{
    configure, diverge, os, run_bytes,
    scenario::{Names, ORDINARY, PLAIN_NAMES, Scenario},
    shell,
};
use crate::support::Sandbox;

const ODD_NAMES: Names = Names {
    conflicted: b"--caf\xe9 [1]*.txt",
    edited: b"near/line\nbreak\t\"q\"\\.txt",
    left: b":(top)*",
    right: b"-f",
    secret: b"near/it's $(x) \xff\n",
    untracked: b"near/it's $(x) \xff\n",
    ..PLAIN_NAMES
};

/// As odd as names can be on every system.
const PORTABLE_ODD_NAMES: Names = Names {
    conflicted: "--café [1].txt".as_bytes(),
    edited: b"near/{a,b} #1;.txt",
    left: b"!~&",
    right: b"-f",
    secret: b"near/it's $(x) %PATH%",
    untracked: b"near/it's $(x) %PATH%",
    ..PLAIN_NAMES
};

fn cloned(origin: &Sandbox, options: &[&str]) -> Sandbox {
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", origin.dir.display());
    origin.git(
        &[
            &["clone", "-q", "--template=", "--no-single-branch"],
            options,
            &[&url, "../clone"],
        ]
        .concat(),
    );
    let clone = origin.at("../clone");
    shell(
        &clone,
        "git branch -q main origin/main; git branch -q stack origin/stack; git remote set-head \
         origin main",
    );
    clone
}

fn moved(repo: Sandbox, name: &[u8]) -> Sandbox {
    let target = repo.dir.with_file_name(os(name));
    fs::rename(&repo.dir, &target).unwrap();
    repo.at(target)
}

pub fn linked(repo: Sandbox) -> Sandbox {
    shell(
        &repo,
        "git checkout -q main; git worktree add -q ../linked feature",
    );
    repo.at("../linked")
}

fn sparse(repo: Sandbox, index: &str) -> Sandbox {
    repo.git(&["sparse-checkout", "set", "--cone", index, "near"]);
    assert!(!repo.exists("far"));
    repo
}

fn is_still_sparse(repo: &Sandbox) {
    assert!(!repo.exists("far/shared.md") && !repo.exists("far/new-name.txt"));
}

#[test]
fn an_ordinary_repository() {
    ORDINARY.play();
}

#[test]
fn sha256_with_packed_refs_and_objects() {
    let enter = |repo: Sandbox| {
        repo.git(&["gc", "-q"]);
        repo
    };
    Scenario {
        init: &["--object-format=sha256"],
        enter,
        ..ORDINARY
    }
    .play();
}

#[test]
fn reftable_where_git_has_it() {
    if Sandbox::without_repository().git_version() >= (2, 45) {
        Scenario {
            init: &["--ref-format=reftable"],
            ..ORDINARY
        }
        .play();
        Scenario {
            init: &["--ref-format=reftable", "--object-format=sha256"],
            enter: linked,
            ..ORDINARY
        }
        .play();
    }
}

#[test]
fn a_worktree_of_a_bare_repository() {
    let enter = |repo: Sandbox| {
        shell(
            &repo,
            "git clone -q --bare . ../bare.git; git -C ../bare.git worktree add -q ../linked \
             feature",
        );
        repo.at("../linked")
    };
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn two_worktrees_run_at_once() {
    let repo = Sandbox::new();
    diverge(&repo, "f");
    shell(&repo, "git worktree add -q -b other ../other main^");
    let other = repo.at("../other");
    other.commit("Other", &[("f", "other\n")]);
    let at_once = |arguments: &[&str]| {
        let mut commands = [&repo, &other].map(|worktree| worktree.command(crate::support::BINARY));
        thread::scope(|scope| {
            let calls = commands
                .each_mut()
                .map(|command| scope.spawn(|| command.arg("--json").args(arguments).output()));
            calls.map(|call| crate::support::Reply::new(call.join().unwrap().unwrap()))
        })
    };
    let [first, second] = at_once(&["start", "main"]).map(|reply| reply.state("conflicted"));
    assert_ne!(first["backup"]["id"], second["backup"]["id"]);
    _ = at_once(&["resolve", "f", "--take", "both"]).map(|reply| reply.ok());
    _ = at_once(&["proceed"]).map(|reply| reply.ok().state("idle"));
    assert_eq!(
        [repo.show("feature:f"), repo.show("other:f")],
        ["upstream\nmine\n", "upstream\nother\n"]
    );

    repo.run(&["undo"]).ok();
    assert_eq!(
        [repo.read("f"), other.read("f"), repo.show("other:f")],
        ["mine\n", "upstream\nother\n", "upstream\nother\n"]
    );
    other.run(&["undo"]).ok();
    assert_eq!(other.read("f"), "other\n");
}

#[test]
fn a_split_index_with_the_untracked_cache() {
    let prepare = |repo: &Sandbox| {
        configure(
            repo,
            &[("core.splitIndex", "true"), ("core.untrackedCache", "true")],
        )
    };
    Scenario {
        prepare,
        ..ORDINARY
    }
    .play();
}

#[test]
fn a_sparse_checkout_with_the_conflict_outside_it() {
    Scenario {
        enter: |repo| sparse(repo, "--no-sparse-index"),
        inspect: is_still_sparse,
        ..ORDINARY
    }
    .play();
}

#[test]
fn a_sparse_index() {
    Scenario {
        enter: |repo| sparse(repo, "--sparse-index"),
        inspect: is_still_sparse,
        ..ORDINARY
    }
    .play();
}

#[test]
fn a_partial_clone_without_blobs() {
    Scenario {
        enter: |repo| cloned(&repo, &["--filter=blob:none"]),
        ..ORDINARY
    }
    .play();
}

#[test]
fn a_partial_clone_without_trees() {
    Scenario {
        enter: |repo| cloned(&repo, &["--filter=tree:0"]),
        ..ORDINARY
    }
    .play();
}

#[test]
fn a_shallow_clone() {
    let enter = |repo: Sandbox| {
        shell(&repo, "git tag cut main~2");
        let clone = cloned(&repo, &["--shallow-exclude=cut"]);
        assert_eq!(clone.subjects("main"), ["Base", "Upstream"]);
        clone
    };
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn a_clone_that_borrows_its_objects() {
    let enter = |repo: Sandbox| cloned(&repo, &["--reference", "."]);
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn a_repository_with_a_submodule() {
    let prepare = |repo: &Sandbox| {
        configure(
            repo,
            &[
                ("submodule.recurse", "true"),
                ("diff.submodule", "diff"),
                ("status.submoduleSummary", "1"),
            ],
        );
        let library = "git init -q ../library; git -C ../library commit -q --allow-empty \
            --date=@1000000000 -m Library";
        shell(
            repo,
            &format!("{library}; git submodule -q add ../library near/library"),
        );
    };
    let enter = |repo: Sandbox| {
        repo.write("near/library/scribble", "the submodule's own business\n");
        repo
    };
    let inspect = |repo: &Sandbox| assert!(repo.exists("near/library/scribble"));
    Scenario {
        prepare,
        enter,
        inspect,
        ..ORDINARY
    }
    .play();
}

#[test]
fn a_repository_that_is_a_submodule() {
    let enter = |repo: Sandbox| {
        let outer = repo.at("../outer");
        shell(
            &outer,
            "git init -q; mv ../repo inner; git submodule -q add ./inner inner; git submodule -q \
             absorbgitdirs",
        );
        outer.at("inner")
    };
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn replace_refs() {
    let enter = |repo: Sandbox| {
        // The first commit's real message and author are wrong; its replacement has the right ones.
        shell(
            &repo,
            r#"right=$(git rev-parse feature~7)
            wrong=$(git commit-tree -p main^ -m Wrong "$right^{tree}")
            git replace --graft feature~6 "$wrong"
            FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch -- feature stack ^main
            git replace -d $(git replace -l)
            git replace "$wrong" "$right"
            git replace --graft main^"#,
        );
        assert_eq!(
            repo.git(&[
                "--no-replace-objects",
                "log",
                "-1",
                "--format=%s",
                "feature~7"
            ]),
            "Wrong"
        );
        repo
    };
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn autocrlf() {
    let prepare = |repo: &Sandbox| configure(repo, &[("core.autocrlf", "true")]);
    let enter = |repo: Sandbox| {
        shell(&repo, "rm -r near far; git checkout -q .");
        repo
    };
    let inspect = |repo: &Sandbox| {
        assert!(
            repo.read(os(PLAIN_NAMES.conflicted))
                .contains("upstream\r\nmine\r\n")
        )
    };
    Scenario {
        prepare,
        enter,
        inspect,
        ..ORDINARY
    }
    .play();
}

#[test]
fn clean_and_smudge_filters() {
    let prepare = |repo: &Sandbox| {
        let (clean, smudge) = ("sed 's/^/stored /'", "sed 's/^stored //'");
        configure(
            repo,
            &[
                ("filter.x.clean", clean),
                ("filter.x.smudge", smudge),
                ("filter.x.required", "true"),
            ],
        );
        repo.write(".gitattributes", "*.txt filter=x\n");
    };
    let inspect = |repo: &Sandbox| {
        assert!(
            repo.read(os(PLAIN_NAMES.conflicted))
                .contains("\nupstream\nmine\n")
        );
        assert_eq!(repo.show("HEAD:near/edited.txt"), "stored final\n");
    };
    Scenario {
        prepare,
        inspect,
        ..ORDINARY
    }
    .play();
}

fn use_lfs(repo: &Sandbox, patterns: &str) {
    // One at a time: given several, it writes them in a random order.
    shell(
        repo,
        &format!(
            r#"git lfs install; for pattern in {patterns}; do git lfs track "$pattern"; done"#
        ),
    );
}

#[test]
#[ignore = "needs git-lfs"]
fn git_lfs() {
    let inspect = |repo: &Sandbox| {
        assert!(
            repo.show("HEAD:near/edited.txt")
                .starts_with("version https://git-lfs")
        );
        assert_eq!(
            [repo.read("near/edited.txt"), repo.read("far/right.txt")],
            ["final\n", "right\n"]
        );
    };
    Scenario {
        prepare: |repo| use_lfs(repo, "'near/*.txt' right.txt"),
        inspect,
        ..ORDINARY
    }
    .play();
}

#[test]
#[ignore = "needs git-lfs"]
fn a_conflict_in_git_lfs_is_resolved_by_side_and_never_by_joining_pointers() {
    let repo = Sandbox::new();
    use_lfs(&repo, "f");
    diverge(&repo, "f");
    repo.run(&["start", "main"]).state("conflicted");
    repo.refused("no_such_choice", &["resolve", "f", "--take", "both"]);
    repo.run(&["resolve", "f", "--take", "replaying"]).ok();
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(repo.read("f"), "mine\n");
    assert!(repo.show("HEAD:f").starts_with("version https://git-lfs"));
}

#[test]
#[ignore = "needs ssh-keygen"]
fn commits_signed_with_ssh() {
    let prepare = |repo: &Sandbox| {
        shell(
            repo,
            r#"ssh-keygen -q -t ed25519 -N '' -f ~/key; echo "committer@example.com $(cat ~/key.pub)" >~/signers"#,
        );
        configure(
            repo,
            &[
                ("gpg.format", "ssh"),
                ("commit.gpgSign", "true"),
                ("log.showSignature", "true"),
            ],
        );
        shell(
            repo,
            "git config user.signingKey ~/key; git config gpg.ssh.allowedSignersFile ~/signers",
        );
    };
    let inspect =
        |repo: &Sandbox| _ = shell(repo, "git verify-commit $(git rev-list main..feature)");
    Scenario {
        prepare,
        inspect,
        ..ORDINARY
    }
    .play();
}

#[test]
fn odd_file_names_that_every_system_has() {
    Scenario {
        names: PORTABLE_ODD_NAMES,
        enter: |repo| moved(repo, "-my répo, it's $HOME; #1".as_bytes()),
        ..ORDINARY
    }
    .play();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "names must be UTF-8")]
fn odd_file_names_in_a_folder_with_spaces_quotes_and_accents() {
    let enter = |repo| moved(repo, "-my \"répo\": it's $HOME; #1 \\ *".as_bytes());
    Scenario {
        names: ODD_NAMES,
        enter,
        ..ORDINARY
    }
    .play();
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "names must be UTF-8")]
fn odd_file_names_from_a_subfolder_of_a_folder_that_is_not_utf8() {
    let (enter, caller) = (
        |repo| moved(repo, b"d\xe9p\xf4t"),
        |repo: &Sandbox| repo.at("near/line\nbreak"),
    );
    Scenario {
        names: ODD_NAMES,
        enter,
        caller,
        ..ORDINARY
    }
    .play();
}

#[test]
#[cfg_attr(windows, ignore = "no file can have such a name")]
fn a_repository_under_a_name_with_a_line_break_is_refused_by_name() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let refusal = moved(repo, b"line\nbreak").refused("invalid_path", &["start", "main"]);
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .contains("line break")
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "names must be UTF-8")]
fn a_branch_whose_name_is_not_utf8_is_refused_by_name() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    shell(&repo, r#"git branch -m "$(printf 'caf\351')""#);
    let before = repo.snapshot();
    let refusal = run_bytes(&repo, &[b"start", b"main"]).failed("usage");
    assert_eq!(repo.snapshot(), before);
    shell(&repo, &refusal.next()[0]);
    repo.run(&["start", "main"]).ok();
    assert_eq!(repo.subjects("HEAD"), ["Base", "Upstream", "Mine"]);
}
