//! Damage that no verb can be made to do, and that the verdict must find: at one tip of several,
//! and in the trees of a direct rewrite.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use super::{Overview, Session, UndoRequest, rewrite_directly, undo};
use crate::git::{LockedRepo, ObjectKind, Repo};
use crate::journal::RunKind;
use crate::model::{Allow, Audience, Cancel, Code, Entry, Mode, RepoPath, Watcher};
use crate::plan::direct::DirectPlan;
use crate::plan::direct::{self, AbsorbRequest, DirectOptions};
use crate::plan::{self, PlanRequest};
use crate::rewrite::{Rewrite, Series};
use crate::todo::{Action, Step};
use crate::verdict::Audit;

struct Nobody;

impl Watcher for Nobody {
    fn progress(&self, _: usize, _: usize, _: &str) {}

    fn output(&self, _: &[u8]) {}
}

fn nobody() -> Audience {
    Audience {
        is_person: false,
        watcher: Arc::new(Nobody),
        cancel: Cancel::default(),
    }
}

fn git(dir: &Path, line: &str) -> String {
    let output = Command::new("git")
        .args(line.split(' '))
        .current_dir(dir)
        .env_remove("GIT_DIR")
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// `lower` is checked out and forks from `main`, which has moved on. `left` and `right` are built
/// on it.
fn stack(dir: &Path) -> LockedRepo {
    git(dir, "init -q -b main");
    for setting in [
        "user.name A",
        "user.email a@example.com",
        "commit.gpgSign false",
        "core.hooksPath none",
    ] {
        git(dir, &format!("config {setting}"));
    }
    for (switch, name) in [
        ("--orphan base", "base"),
        ("-c main", "main"),
        ("-c lower base", "lower"),
        ("-c left lower", "left"),
        ("-c right lower", "right"),
    ] {
        git(dir, &format!("switch -q {switch}"));
        std::fs::write(dir.join(name), name).unwrap();
        git(dir, "add .");
        git(dir, &format!("commit -qm {name}"));
    }
    git(dir, "switch -q lower");
    Repo::open(Some(dir)).unwrap().lock().unwrap()
}

#[test]
fn several_branches_move_together_under_one_verdict_and_one_undo() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, audience) = (folder.path(), nobody());
    let repo = stack(dir);
    let session = Session::open(&repo, &audience).unwrap();
    let tip = |branch: &str| repo.refs.revision(&format!("refs/heads/{branch}")).unwrap();
    let (before, old_right) = (git(dir, "for-each-ref refs/heads"), tip("right"));

    let request = PlanRequest {
        base: Some("main".into()),
        ..PlanRequest::default()
    };
    let plan = plan::make(&repo, &request).unwrap();
    let on_lower = |name: &str| Series {
        old_base: Some(tip("lower")),
        onto: Some(tip("lower")),
        originals: vec![tip(name)],
        steps: vec![Step::Commit(Action::Pick, tip(name))],
        ..Series::at(Some(format!("refs/heads/{name}")), tip(name))
    };
    let rewrite = Rewrite {
        first: plan.run.series().clone(),
        rest: vec![on_lower("left"), on_lower("right")],
    };
    let plan = DirectPlan::new(plan.checked_out, RunKind::Restack, rewrite);
    let overview = Overview::read(&repo).unwrap();
    let outcome = rewrite_directly(&session, overview, plan, &Allow::default(), false)
        .unwrap()
        .outcome;

    for name in ["left", "right"] {
        assert_eq!(
            git(dir, &format!("log --format=%s refs/heads/{name}")),
            format!("{name}\nlower\nmain\nbase\n")
        );
        assert_eq!(
            repo.store.commit(tip(name)).unwrap().parents,
            [tip("lower")]
        );
    }
    let verdict = outcome.verdict.unwrap();
    assert!(
        verdict.ok && verdict.commits.len() == 3 && verdict.refs.len() == 3,
        "{verdict:?}"
    );

    // Damage to any tip is found.
    let run = outcome.ended.unwrap();
    let damaged = Audit {
        new_tips: vec![tip("lower"), tip("left"), tip("lower")],
        ..Audit::of(&run)
    };
    let findings = damaged.judge(&repo).unwrap().0.findings;
    assert!(
        findings
            .iter()
            .any(|finding| finding.code == Code::LostCommit && finding.names.contains(&old_right)),
        "{findings:?}"
    );

    undo(&session, &UndoRequest::default()).unwrap();
    assert_eq!(git(dir, "for-each-ref refs/heads"), before);
    assert_eq!(git(dir, "status --short --branch"), "## lower\n");
}

#[test]
fn a_direct_rewrite_lands_only_with_exactly_the_lines_that_were_moved() {
    let folder = tempfile::tempdir().unwrap();
    let (dir, audience) = (folder.path(), nobody());
    drop(stack(dir));
    for (path, content) in [("file", "a\nb\nc\n"), ("top", "top\n")] {
        std::fs::write(dir.join(path), content).unwrap();
        git(dir, "add .");
        git(dir, &format!("commit -qm {path}"));
    }
    std::fs::write(dir.join("file"), "a\nb\nC\n").unwrap();
    let repo = Repo::open(Some(dir)).unwrap().lock().unwrap();
    let (session, before) = (
        Session::open(&repo, &audience).unwrap(),
        git(dir, "for-each-ref"),
    );

    let with_first_commit = |path: &str, mode: Mode, content: &str| {
        let request = AbsorbRequest {
            paths: Vec::new(),
            base: None,
            into: vec![("HEAD~1", None)],
            from: None,
            fixups: false,
            resolve: &|path| Ok(RepoPath::new(path)),
        };
        let options = DirectOptions {
            update_refs: true,
            allow: Allow::default(),
        };
        let mut plan = direct::absorb(&repo, &request, &options)
            .unwrap()
            .plan
            .unwrap();
        let tree = plan
            .known_trees
            .0
            .get_mut(&repo.refs.revision("HEAD~1").unwrap())
            .unwrap();
        let id = repo
            .store
            .write(ObjectKind::Blob, content.as_bytes())
            .unwrap();
        *tree = repo
            .store
            .edit_tree(*tree, &[(RepoPath::new(path), Some(Entry { mode, id }))])
            .unwrap();
        let landed = rewrite_directly(
            &session,
            Overview::read(&repo).unwrap(),
            plan,
            &options.allow,
            false,
        );
        landed.err().map(|failure| failure.code)
    };
    for (path, mode, content) in [
        ("file", Mode::File, "a\nb\nc\n"),
        ("file", Mode::File, "a\nb\nc\nC\n"),
        ("file", Mode::File, "a\nC\n"),
        ("file", Mode::File, "b\na\nC\n"),
        ("file", Mode::Executable, "a\nb\nC\n"),
        ("stray", Mode::File, ""),
    ] {
        assert_eq!(
            with_first_commit(path, mode, content),
            Some(Code::UnexplainedChange),
            "{content:?}"
        );
        assert_eq!(git(dir, "for-each-ref"), before);
    }
    assert_eq!(with_first_commit("file", Mode::File, "a\nb\nC\n"), None);
}
