//! `setup`, and the generated files that are committed.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use predicates::str::starts_with;
use regex::Regex;

use super::checkout;
use crate::support::Sandbox;

const REGENERATE: &str = "REBASE_SAFE_REGENERATE";

/// What `setup` installs, under the paths that it has in the checkout.
fn generated() -> BTreeMap<PathBuf, String> {
    let nowhere = Sandbox::without_repository();
    let written = nowhere.run(&["setup", "--prefix", "prefix"]).ok()["written"]
        .as_array()
        .unwrap()
        .clone();
    let place = |path: &Path| match path.file_name().unwrap().to_str().unwrap() {
        page if page.ends_with(".1") => Path::new("man").join(page),
        "git-rebase-safe" => "completions/git-rebase-safe.bash".into(),
        script => Path::new("completions").join(script),
    };
    let paths = written.iter().map(|path| Path::new(path.as_str().unwrap()));
    paths
        .map(|path| {
            (
                checkout().join(place(path)),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

fn committed(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(checkout().join(folder))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
}

#[test]
fn generated_files_are_current() {
    let generated = generated();
    let committed = || committed("man").chain(committed("completions"));
    if std::env::var_os(REGENERATE).is_some() {
        committed().for_each(|path| fs::remove_file(path).unwrap());
        for (path, text) in &generated {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    let is_stale = |path: &PathBuf| fs::read_to_string(path).ok().as_ref() != generated.get(path);
    let stale: Vec<PathBuf> = committed()
        .chain(generated.keys().cloned())
        .filter(is_stale)
        .collect();
    assert!(
        stale.is_empty(),
        "run `{REGENERATE}=1 cargo test generated_files`; these have drifted: {stale:#?}"
    );
}

#[test]
fn every_page_has_examples_that_parse_and_its_exit_statuses() {
    let nowhere = Sandbox::without_repository();
    let example = Regex::new(r"\.nf\n\\fB(git rebase.*)\\fR\n").unwrap();
    for (path, page) in generated()
        .iter()
        .filter(|(path, _)| path.extension().is_some_and(|end| end == "1"))
    {
        assert!(page.contains(".SH \"EXIT STATUS\""), "{path:?}");
        let examples: Vec<String> = example
            .captures_iter(page)
            .map(|found| found[1].to_owned())
            .collect();
        assert!(!examples.is_empty(), "{path:?} has no example");
        for line in examples {
            let line = line
                .replace(r"\-", "-")
                .replace(r"\*(Aq", "'")
                .replace(r"\\", r"\");
            // Clap reads what comes before `--help`, and stops at its first mistake.
            let output = nowhere.sh(&format!("git() {{ command git \"$@\" --help; }}; {line}"));
            assert!(
                !String::from_utf8_lossy(&output.stderr).contains("error:"),
                "{line}: {output:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs mandoc"]
fn the_pages_pass_mandoc_lint() {
    let nowhere = Sandbox::without_repository();
    nowhere.run(&["setup"]).ok();
    let output = nowhere.sh("mandoc -Tlint ~/.local/share/man/man1/*.1");
    let complaints = String::from_utf8_lossy(&output.stdout);
    // A machine whose clock is behind the release is no fault of the page.
    let complaints: Vec<&str> = complaints
        .lines()
        .filter(|line| !line.contains("date in the future"))
        .collect();
    assert!(
        complaints.is_empty() && output.stderr.is_empty(),
        "{complaints:#?} {output:?}"
    );
}

#[test]
#[ignore = "needs man"]
fn after_setup_and_its_advice_git_finds_the_page() {
    let nowhere = Sandbox::without_repository();
    let reply = nowhere.run(&["setup", "--prefix", "my prefix"]).ok();
    let advice = reply["warnings"][0]["message"]
        .as_str()
        .and_then(|message| message.lines().last())
        .unwrap_or("true");
    let output = nowhere.sh(&format!("{advice}; git rebase-safe --help"));
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("unverified"),
        "{output:?}"
    );
}

#[test]
fn setup_installs_under_the_home_folder_and_says_where() {
    let nowhere = Sandbox::without_repository();
    let said = nowhere.text(&["setup"]);
    for place in [
        "man/man1/",
        "bash-completion/completions/git-rebase-safe",
        "zsh/site-functions/_git-rebase-safe",
    ] {
        let path = nowhere.home().join(".local/share").join(place);
        assert!(
            path.exists() && said.contains(path.to_str().unwrap()),
            "{place}: {said}"
        );
    }
    nowhere.write("a-file", "");
    nowhere
        .run(&["setup", "--prefix", "a-file"])
        .failed("io_failed");
}

#[test]
fn the_agent_guide_is_short_names_real_flags_and_installs_nothing() {
    let nowhere = Sandbox::without_repository();
    let call = nowhere
        .call(&["setup", "--agent-guide"])
        .success()
        .stdout(starts_with("## "));
    let guide = String::from_utf8(call.get_output().stdout.clone()).unwrap();
    assert!(guide.len() < 2048, "{guide}");
    assert!(!nowhere.home().join(".local").exists());
    let help = [
        "start", "resolve", "absorb", "split", "check", "reword", "changes",
    ]
    .map(|verb| nowhere.text(&[verb, "--help"]))
    .concat();
    let ours = Regex::new("do not use .*").unwrap().replace(&guide, "");
    for flag in Regex::new("--[a-z][a-z-]*").unwrap().find_iter(&ours) {
        assert!(help.contains(flag.as_str()), "{}", flag.as_str());
    }
}

#[test]
fn the_skill_is_the_guide_in_a_folder_of_its_own_name() {
    let nowhere = Sandbox::without_repository();
    let guide = nowhere.text(&["setup", "--agent-guide"]);
    for folder in [".agents/skills", ".agents/skills/git-rebase-safe/"] {
        let written = nowhere.run(&["setup", "--skill", folder]).ok();
        assert_eq!(written["written"].as_array().unwrap().len(), 1);
        let skill = nowhere.read(written["written"][0].as_str().unwrap());
        assert_eq!(
            skill,
            nowhere.read(".agents/skills/git-rebase-safe/SKILL.md")
        );
        let (front, body) = skill.split_once("\n---\n\n").unwrap();
        let description = front
            .strip_prefix("---\nname: git-rebase-safe\ndescription: ")
            .unwrap();
        // A colon or a hash sign would need quotes in YAML.
        assert!(description.len() < 1024 && !description.contains([':', '#', '\n']));
        assert_eq!(body.trim_end(), guide.trim_end());
    }
    assert!(!nowhere.exists(".agents/skills/git-rebase-safe/git-rebase-safe"));
    nowhere.write("file", "");
    nowhere
        .run(&["setup", "--skill", "file"])
        .failed("io_failed");
}
