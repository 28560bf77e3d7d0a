//! Uncommitted work comes back with its bytes, its mode and its index flags, whatever git converts.

use std::{collections::BTreeMap, fs, path::Path};

use super::fixtures::*;
use crate::support::{Sandbox, seeds, system};

const NOTEBOOK: &str = "code: 2\noutput: took all night\n";

fn identity(repo: &Sandbox, path: &str) -> String {
    system::identity(&fs::metadata(repo.dir.join(path)).unwrap())
}

/// Windows has no modes, so there every file has the same.
fn mode_of(path: &Path) -> Option<u32> {
    let found = fs::metadata(path).ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::mode(&found) & 0o777);
    #[cfg(windows)]
    found.is_file().then_some(0o644)
}

#[test]
fn a_stashed_file_that_the_run_leaves_alone_is_the_very_same_file() {
    for way in [
        "safe proceed",
        "safe abort",
        "git rebase --continue && safe finish",
        "git rebase --abort && safe finish",
    ] {
        let repo = clean();
        strip_notebooks(&repo);
        repo.commit("four", &[("sums.nb", "code: 1\n")]);
        repo.write("sums.nb", NOTEBOOK);
        repo.script("chmod 600 sums.nb");
        let before = identity(&repo, "sums.nb");
        repo.run(&["start", "main", "--autostash", "--edit", "feature~1"])
            .state("applied");
        repo.script(way);
        assert_eq!(
            (repo.read("sums.nb"), identity(&repo, "sums.nb")),
            (NOTEBOOK.into(), before),
            "{way}"
        );
        assert_eq!(repo.git(&["status", "--short"]), " M sums.nb");
    }
}

#[test]
fn output_that_git_does_not_see_is_named_when_its_file_changes_and_back_after_undo() {
    let repo = Sandbox::new();
    strip_notebooks(&repo);
    repo.commit("base", &[("sums.nb", "code: 2\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("one", &[("one", "one\n")]);
    on_main(&repo, "upstream", &[("sums.nb", "code: 3\n")]);
    repo.write("sums.nb", NOTEBOOK);
    let ended = done(&repo, repo.run(&["start", "main"]), &["one"]);
    assert!(warning(&ended, "work_saved").contains("sums.nb"));
    assert_eq!(
        repo.read(ended.each("/set_aside", "saved_at").remove(0)),
        NOTEBOOK
    );
    repo.run(&["undo"]).ok();
    assert_eq!(
        (repo.read("sums.nb"), repo.git(&["status", "--short"])),
        (NOTEBOOK.into(), String::new())
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs the modes of Unix")]
fn the_command_that_backups_prints_brings_back_bytes_and_mode() {
    for verb in [
        &["abort"][..],
        &["skip"],
        &["back"],
        &["resolve", "shared", "--take", "both"],
    ] {
        let repo = conflicting();
        repo.script(
            "git config core.fileMode false; mkdir .git/info; echo '* text' >.git/info/attributes",
        );
        repo.run(&["start", "main", "--edit", "feature~2"])
            .state("applied");
        repo.run(&["proceed"]).state("conflicted");
        repo.write("shared", "my\r\nanswer\n");
        repo.script("chmod 710 shared");
        repo.run(verb).ok();
        repo.script(
            repo.run(&["backups"])["backups"][0]["restore"]
                .as_str()
                .unwrap(),
        );
        assert_eq!(
            (
                repo.read("shared"),
                mode_of(&repo.dir.join("shared")).unwrap()
            ),
            ("my\r\nanswer\n".into(), 0o710),
            "{verb:?}"
        );
    }
}

#[test]
fn a_hidden_edit_of_a_file_that_the_run_changes_needs_an_autostash_and_keeps_its_flag() {
    for (flag, tag) in [
        ("--assume-unchanged", "h shared"),
        ("--skip-worktree", "S shared"),
    ] {
        let repo = Sandbox::new();
        repo.commit("base", &[("shared", "1\n2\n3\n4\n5\n")]);
        repo.git(&["checkout", "-qb", "feature"]);
        repo.commit("one", &[("one", "one\n")]);
        on_main(&repo, "upstream", &[("shared", "main\n2\n3\n4\n5\n")]);
        repo.git(&["update-index", flag, "shared"]);
        repo.write("shared", "1\n2\n3\n4\nmine\n");
        follow(&repo, &repo.refused("dirty_worktree", &["start", "main"]));
        assert_eq!(repo.read("shared"), "main\n2\n3\n4\nmine\n");
        assert_eq!(repo.git(&["ls-files", "-v", "shared"]), tag);
    }
}

#[test]
fn a_file_that_always_looks_modified_blocks_nothing() {
    for options in [&[][..], &["--no-in-memory", "--check-command", "true"]] {
        let repo = clean();
        repo.commit("four", &[("run.txt", "go\r\n")]);
        repo.commit("five", &[("run.txt", "go\r\non\r\n")]);
        on_main(&repo, "Use LF", &[(".gitattributes", "* text eol=lf\n")]);
        done(
            &repo,
            repo.run(&with(&["start", "main"], options)),
            &["one", "two", "three", "four", "five"],
        );
        assert_eq!(
            (repo.show("HEAD:run.txt"), repo.read("run.txt")),
            ("go\r\non\r\n".into(), "go\r\non\r\n".into())
        );
        repo.run(&["undo"]).ok();
        assert!(!repo.exists(".gitattributes"));
    }
}

/// The base changes `by-base`, a commit changes `by-commit`, and nothing changes the others.
const TRACKED: [&str; 5] = [
    "calm.nb",
    "dir/calm.txt",
    "calm.sh",
    "by-base.nb",
    "by-commit.nb",
];
/// A commit in the middle of the branch has `passing`, and the base has `arriving`.
const UNTRACKED: [&str; 4] = ["new.nb", "dir/new.txt", "passing", "arriving"];

type Files = BTreeMap<&'static str, (Vec<u8>, u32)>;

fn lines(first: &str) -> String {
    format!("{first}\n2\n3\n4\n5\n6\n")
}

/// A history that conflicts once, under random conversions.
fn converting_repository(random: &mut fastrand::Rng) -> Sandbox {
    let repo = Sandbox::new();
    strip_notebooks(&repo);
    let attributes = [
        "",
        "*.nb filter=strip",
        "* text=auto",
        "*.nb filter=strip\n* text eol=crlf",
        "* text\n*.nb filter=shout",
    ];
    repo.write(
        ".git/info/attributes",
        format!("{}\n", random.choice(attributes).unwrap()),
    );
    repo.write(
        ".git/info/exclude",
        random.choice(["", "passing\narriving\nnew.nb\n"]).unwrap(),
    );
    repo.script(
        "git config filter.shout.clean 'tr a-z A-Z'; git config filter.shout.smudge 'tr A-Z a-z'",
    );
    repo.git(&[
        "config",
        "core.autocrlf",
        random.choice(["false", "true", "input"]).unwrap(),
    ]);
    repo.git(&[
        "config",
        "core.fileMode",
        random.choice(["true", "false"]).unwrap(),
    ]);
    TRACKED.iter().for_each(|path| repo.write(path, lines("1")));
    repo.commit("base", &[("shared", "base\n")]);
    repo.script("git checkout -qb feature; echo passing >passing; git add -f passing");
    repo.commit("one", &[("by-commit.nb", &lines("one"))]);
    repo.git(&["rm", "-q", "passing"]);
    repo.commit("two", &[("shared", "feature\n")]);
    repo.commit("three", &[("three", "three\n")]);
    repo.script("git checkout -q main; echo arriving >arriving; git add -f arriving");
    repo.commit(
        "upstream",
        &[("shared", "main\n"), ("by-base.nb", &lines("main"))],
    );
    repo.git(&["checkout", "-q", "feature"]);
    repo
}

fn file_at(path: &Path) -> Option<(Vec<u8>, u32)> {
    Some((fs::read(path).ok()?, mode_of(path)?))
}

fn scribble(repo: &Sandbox, random: &mut fastrand::Rng, path: &'static str, files: &mut Files) {
    let mut text = fs::read_to_string(repo.dir.join(path)).unwrap_or_default();
    text += &format!(
        "{}{}",
        random.choice(["output: ", "Mine "]).unwrap(),
        random.u32(..)
    );
    text += random.choice(["\n", "\r\n", ""]).unwrap();
    repo.write(path, text);
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = random.choice([0o644, 0o644, 0o755, 0o600]).unwrap();
        fs::set_permissions(repo.dir.join(path), fs::Permissions::from_mode(mode)).unwrap();
    }
    files.insert(path, file_at(&repo.dir.join(path)).unwrap());
}

fn uncommitted_work(repo: &Sandbox, random: &mut fastrand::Rng) -> Files {
    let mut files = Files::new();
    for path in TRACKED.into_iter().chain(UNTRACKED) {
        let (is_tracked, may_stage) = (
            TRACKED.contains(&path),
            path != "arriving" && path != "passing",
        );
        let treatment = random.usize(..8);
        if treatment < 2 {
            continue;
        }
        scribble(repo, random, path, &mut files);
        match treatment {
            3 if may_stage => drop(repo.git(&["add", "-f", path])),
            4 if may_stage => {
                repo.git(&["add", "-f", path]);
                scribble(repo, random, path, &mut files);
            }
            5 if is_tracked => drop(repo.git(&["update-index", "--assume-unchanged", path])),
            6 if is_tracked => drop(repo.git(&["update-index", "--skip-worktree", path])),
            5 if may_stage => drop(repo.git(&["add", "-f", "--intent-to-add", path])),
            7 if path == "calm.sh" => drop(repo.git(&["rm", "-qf", "--cached", path])),
            _ => {}
        }
    }
    files
}

/// Whether `backups` leads to this very file, as one set aside or by a command that it prints.
fn is_named_in_backups(repo: &Sandbox, path: &str, file: &(Vec<u8>, u32)) -> bool {
    let listing = repo.run(&["backups"]).ok();
    listing["backups"].as_array().unwrap().iter().any(|backup| {
        let mut set_aside = backup["set_aside"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|kept| kept["path"] == path);
        let is_in_stash = || {
            let stash = format!(
                "refs/rebase-safe/{}/saved/autostash:{path}",
                backup["id"].as_str().unwrap()
            );
            backup["also"].to_string().contains("saved/autostash")
                && repo.try_git(&["cat-file", "--filters", &stash]).stdout == file.0
        };
        let is_restored = || {
            let restore = backup["restore"].as_str().unwrap();
            restore.contains(path)
                && repo.sh(restore).status.success()
                && file_at(&repo.dir.join(path)).as_ref() == Some(file)
        };
        set_aside
            .any(|kept| file_at(kept["saved_at"].as_str().unwrap().as_ref()).as_ref() == Some(file))
            || is_in_stash()
            || is_restored()
    })
}

/// Plays random verbs until the run is over. Returns what was scribbled at a stop and then
/// discarded.
fn play(repo: &Sandbox, random: &mut fastrand::Rng) -> Files {
    let (mut discarded, engine) = (Files::new(), random.choice(ENGINES).unwrap());
    let mut report = repo.run(&with(
        &["start", "main", "--autostash", "--edit", "feature~2"],
        engine,
    ));
    for turn in 0.. {
        assert!(
            report.get("error").is_none() && turn < 20,
            "{:#}",
            report.json
        );
        let verb = match report["state"].as_str().unwrap() {
            _ if report["operation"] != "rebase" => break,
            "applied" => random.choice(["proceed", "proceed", "proceed", "abort"]),
            "conflicted" if turn < 6 => {
                random.choice(["resolve", "resolve", "skip", "back", "abort"])
            }
            _ => Some("resolve"),
        };
        if report["state"] == "conflicted" && !discarded.contains_key("shared") && random.bool() {
            scribble(repo, random, "shared", &mut discarded);
        }
        if verb == Some("resolve") {
            answer(repo);
        }
        report = repo.run(&[verb.filter(|&verb| verb != "resolve").unwrap_or("proceed")]);
    }
    discarded
}

#[test]
fn uncommitted_work_comes_back_byte_for_byte_or_is_named_in_backups() {
    for seed in seeds(8) {
        println!("seed {seed}");
        let mut random = fastrand::Rng::with_seed(seed);
        let repo = converting_repository(&mut random);
        let (files, old_tip) = (uncommitted_work(&repo, &mut random), repo.rev("feature"));
        let index = |repo: &Sandbox| repo.git(&["ls-files", "--stage", "-v"]);
        let old_index = index(&repo);
        let discarded = play(&repo, &mut random);
        if random.bool() {
            let undone = repo.run(&["undo", "--autostash"]);
            assert!(undone.get("error").is_none(), "{:#}", undone.json);
        }
        let untracked = repo.git(&["ls-files", "--others"]);
        assert!(
            untracked.lines().all(|path| files.contains_key(path)),
            "{untracked}"
        );

        let is_home = repo.rev("HEAD") == old_tip;
        let new_index = index(&repo);
        for (path, file) in files.iter().chain(&discarded) {
            let now = file_at(&repo.dir.join(path));
            if *path == "shared"
                || ["arriving", "passing"].contains(path) && new_index.contains(path)
            {
                assert!(is_named_in_backups(&repo, path, file), "{path}");
            } else if *path == "by-base.nb" && now.as_ref() != Some(file) {
                // Its edit is merged with the base's. If that is all there was to it, nothing else
                // is kept.
                let merged = String::from_utf8_lossy(&file.0).replacen(
                    '1',
                    if is_home { "1" } else { "main" },
                    1,
                );
                assert!(
                    now == Some((merged.into_bytes(), file.1))
                        || is_named_in_backups(&repo, path, file),
                    "{path}"
                );
            } else {
                let line = |index: &str| {
                    index
                        .lines()
                        .find(|line| line.ends_with(&format!("\t{path}")))
                        .map(str::to_owned)
                };
                assert_eq!(now.as_ref(), Some(file), "{path}");
                assert!(
                    line(&old_index) == line(&new_index) || *path == "by-base.nb",
                    "{path}: {old_index}\n{new_index}"
                );
            }
        }
    }
}
