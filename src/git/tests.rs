//! Whatever git prints or stores, reading it gives a result or a failure, and never a panic.

use std::process::Command;

use bstr::ByteSlice;

use super::config::Config;
use super::environment::Version;
use super::repo::Repo;
use super::store::merged::parse_merges;
use super::store::{ObjectKind, parse_stages};
use super::worktree::IndexQuestion;
use crate::model::fuzz::{babble, cases, damage};
use crate::model::{Entry, Id, Ident, RepoPath};
use crate::text::{Blocks, Markers, Versions};

const ID: &str = "0123456789abcdef0123456789abcdef01234567";

/// Tries `check` on the cases, in a fresh repository now and then so that long runs fill no disk.
fn in_repositories(quick: u64, check: impl Fn(&Repo, &mut fastrand::Rng)) {
    let mut cases = cases(quick).peekable();
    while cases.peek().is_some() {
        let dir = tempfile::tempdir().unwrap();
        let mut init = Command::new("git");
        init.args(["init", "-q", "--bare", "--object-format=sha1"])
            .arg(dir.path())
            .env_remove("GIT_DIR");
        assert!(init.status().unwrap().success());
        let repo = Repo::open(Some(dir.path())).unwrap();
        cases
            .by_ref()
            .take(2_000)
            .for_each(|mut rng| check(&repo, &mut rng));
    }
}

#[test]
fn fuzz_the_output_of_git() {
    let stages = format!("100644 {ID} 1\ta\x00100755 {ID} 2\ta\x00160000 {ID} 3\tb\nc\0");
    let merges =
        format!("1\0{ID}\0\x000\0{ID}\0{stages}\x002\0a\0b\0CONFLICT (contents)\0Conflict\n\0\0");
    assert_eq!(
        parse_merges(merges.as_bytes(), 2).unwrap()[1]
            .conflicts
            .len(),
        2
    );
    for mut rng in cases(5_000) {
        let _ = parse_merges(&damage(&mut rng, merges.as_bytes()), 2);
        let _ = parse_stages(&damage(&mut rng, stages.as_bytes()));
        let _ = Version::parse(&damage(&mut rng, b"git version 2.47.3.windows.1\n"));
        let config = Config::parse(&damage(
            &mut rng,
            b"core.commentchar\n;\0hook.a.event\nx\0hook.event\0",
        ));
        assert!(
            !config.comment_prefix().is_empty() && config.subsections("hook", "event").len() < 9
        );
    }
    // Output that was cut short is never taken for a whole merge.
    assert!(
        (0..merges.len() - 2).all(|length| parse_merges(&merges.as_bytes()[..length], 2).is_err())
    );
}

#[test]
fn fuzz_a_commit_called_verbatim_has_exactly_the_stored_author_and_message() {
    let who = "Zoë A <a@example.com> 1700000000 +0100";
    let sample = format!(
        "tree {ID}\nparent {ID}\nauthor {who}\ncommitter {who}\ngpgsig a\n b\n \n c\n\nSubject\n\n\
         Body\n"
    );
    in_repositories(1_000, |repo, rng| {
        let raw = damage(rng, sample.as_bytes());
        let Ok(commit) = repo
            .store
            .commit(repo.store.write(ObjectKind::Commit, &raw).unwrap())
        else {
            return;
        };
        assert!(!commit.to_string().contains('\n'));
        if commit.verbatim {
            let (headers, message) = raw.split_once_str("\n\n").unwrap_or((&raw, b""));
            let author = headers
                .split_str("\n")
                .find_map(|line| line.strip_prefix(b"author "));
            assert_eq!(message.as_bstr(), commit.message, "{:?}", raw.as_bstr());
            assert_eq!(
                author.unwrap().as_bstr(),
                commit.author.to_string(),
                "{:?}",
                raw.as_bstr()
            );
        }
    });
}

#[test]
fn fuzz_a_damaged_tree_is_refused_or_edited_without_losing_an_entry() {
    let record = |head: &str| [head.as_bytes(), b"\0", &[7; 20]].concat();
    let sample = ["100644 a", "100755 b", "120000 c", "160000 d", "100664 e"]
        .map(record)
        .concat();
    in_repositories(500, |repo, rng| {
        let raw = damage(rng, &sample);
        let (tree, added) = (
            repo.store.write(ObjectKind::Tree, &raw).unwrap(),
            RepoPath::new("zz"),
        );
        let Ok(edited) = repo
            .store
            .edit_tree(tree, &[(added, Entry::parse(b"100644", ID.as_bytes()))])
        else {
            return;
        };
        let written = repo.store.read_object(edited, ObjectKind::Tree).unwrap();
        let is_intact = |name: &&str| raw.ends_with(&record(name));
        for last in ["160000 d", "120000 c", "100664 e"]
            .iter()
            .filter(|name| is_intact(name))
        {
            assert!(
                written.contains_str(record(&last[7..])),
                "{:?}",
                raw.as_bstr()
            );
        }
    });
}

#[test]
fn fuzz_conflict_markers() {
    let sample = b"a\n<<<<<<< HEAD\nb\n||||||| base\nc\n=======\nd\n>>>>>>> theirs\ne\r\n";
    let words = [
        "<<<<<<<", "|||||||", "=======", ">>>>>>>", "=", "<", " x", "\n", "\n", "\n", "title",
    ];
    for mut rng in cases(5_000) {
        let text = if rng.bool() {
            damage(&mut rng, sample)
        } else {
            babble(&mut rng, &words, 20)
        };
        let other = babble(&mut rng, &words, 10);
        if let Some(blocks) = Blocks::parse(
            text.clone(),
            7,
            Versions {
                base: &other,
                branch: b"\n",
                replaying: b"",
            },
        ) {
            assert_eq!(blocks.stretches().len(), blocks.regions().count() + 1);
        }
        let mut markers = Markers::find(&text, &[rng.usize(..9)]);
        markers.excuse_held_by(&other);
        markers.excuse_underlines(rng.bool(), std::slice::from_ref(&other));
        assert!(
            markers
                .line_numbers()
                .iter()
                .all(|number| (1..=text.lines().count()).contains(number))
        );
        markers.excuse_held_by(&text);
        assert!(
            markers.is_empty(),
            "a file's own lines are held against it: {:?}",
            text.as_bstr()
        );

        let left_in = [
            &other[..],
            b"\n<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n",
            &text,
        ]
        .concat();
        let mut markers = Markers::find(&left_in, &[7]);
        markers.excuse_held_by(&other);
        markers.excuse_underlines(true, &[]);
        assert!(markers.opens_a_block(), "{:?}", left_in.as_bstr());
    }
}

/// Runs real git beside the code under test.
fn git(dir: &std::path::Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.current_dir(dir).args(arguments);
    for variable in super::command::LOCATION_VARIABLES {
        git.env_remove(variable);
    }
    String::from_utf8(git.output().unwrap().stdout).unwrap()
}

#[test]
fn a_merge_base_found_without_a_process_is_the_one_that_git_finds() {
    in_repositories(6, |repo, rng| {
        let who = Ident::parse("A <a@example.com> 1700000000 +0000");
        let mut commits = Vec::new();
        for number in 0..12 {
            let mut parents = Vec::new();
            for _ in 0..rng.choice([0, 1, 1, 1, 1, 1, 2]).unwrap() {
                parents.extend(rng.choice(commits.iter().copied()));
            }
            parents.dedup();
            let (tree, message) = (repo.store.empty_tree(), format!("{number}\n"));
            commits.push(
                repo.store
                    .write_commit(tree, &parents, &who, &who, &message)
                    .unwrap(),
            );
        }
        let mut found = 0;
        for pair in commits.windows(2) {
            let Some(fork) = repo.store.plain_fork(pair[0], pair[1]).unwrap() else {
                continue;
            };
            let git = repo.store.thinking().unwrap().args(["merge-base", "--all"]);
            assert_eq!(
                git.args(pair.iter().map(Id::to_string)).line().unwrap(),
                fork.to_string()
            );
            found += 1;
        }
        assert!(found > 0);
    });
}

#[test]
fn an_answer_about_the_index_does_not_outlive_a_change_to_it() {
    for skips_hash in ["false", "true"] {
        let dir = tempfile::tempdir().unwrap();
        git(dir.path(), &["init", "-q"]);
        git(dir.path(), &["config", "index.skipHash", skips_hash]);
        let repo = Repo::open(Some(dir.path())).unwrap();
        // Each version has the same size, and follows the one before within the same second.
        for content in ["1", "2", "3"] {
            repo.worktree.ask_ahead(IndexQuestion::ChangesSince(None));
            std::fs::write(dir.path().join("file"), content).unwrap();
            git(dir.path(), &["add", "file"]);
            for _ in 0..2 {
                let staged = repo.worktree.staged_tree(None).unwrap();
                assert_eq!(staged.to_string(), git(dir.path(), &["write-tree"]).trim());
            }
        }
    }
}
