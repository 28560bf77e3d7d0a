//! Runs every `console` block of the README and the docs. `docs/contributing.md` has the rules.

use std::{fs, path::PathBuf};

use regex::Regex;

use super::{checkout, example};
use crate::support::Sandbox;

/// Text with what differs from run to run taken out: ids, times, and how it was wrapped.
struct Masks(Vec<Regex>);

impl Masks {
    fn new() -> Self {
        let times = r"\d{4}-?\d\d-?\d\d([T -]\d\d:?\d\d(:?\d\d)?(Z| ?[+-]\d\d:?\d\d)?)?";
        Self(
            [times, r"\b[0-9a-f]{7,64}\b", r"\s"]
                .map(|pattern| Regex::new(pattern).unwrap())
                .into(),
        )
    }

    fn apply(&self, text: &str) -> String {
        self.0.iter().fold(text.into(), |text, mask| {
            mask.replace_all(&text, "").into_owned()
        })
    }
}

fn run(repo: &Sandbox, masks: &Masks, command: &str, shown: &str) -> Result<(), String> {
    let output = repo.sh(&format!("exec 2>&1; {command}"));
    let printed = String::from_utf8_lossy(&output.stdout);
    let wrong = |what: String| Err(format!("$ {command}\n{what}; it printed:\n{printed}"));
    let may_fail = ["refused (", "error (", "\"error\""]
        .iter()
        .any(|sign| shown.contains(sign));
    if !matches!(output.status.code(), Some(0 | 1)) && !may_fail {
        return wrong(format!("ended with {}", output.status));
    }
    let masked = masks.apply(&printed);
    let mut rest = &*masked;
    for piece in shown.lines().flat_map(|line| line.split("...")) {
        match rest.split_once(&masks.apply(piece)) {
            Some((_, after)) => rest = after,
            None => return wrong(format!("did not print {piece:?}")),
        }
    }
    Ok(())
}

/// Returns how many commands ran, and what went wrong.
fn check(page: &str) -> (usize, Vec<String>) {
    let block = r"(?ms)(?:^<!-- setup\b(?<setup>.*?)-->\s*)?^```console(?<continued> continued)?\n(?<session>.*?)^```";
    let (masks, mut repo, mut commands, mut mistakes) = (Masks::new(), None, 0, Vec::new());
    for block in Regex::new(block).unwrap().captures_iter(page) {
        repo.take_if(|_| block.name("continued").is_none());
        let repo = repo.get_or_insert_with(example);
        if let Some(setup) = block.name("setup") {
            mistakes.extend(run(repo, &masks, setup.as_str().trim(), "").err());
        }
        let session = format!("\n{}", block["session"].replace("\\\n", ""));
        for exchange in session.split("\n$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            mistakes.extend(run(repo, &masks, command, shown).err());
            commands += 1;
        }
    }
    (commands, mistakes)
}

#[test]
fn the_docs_show_what_really_happens() {
    let docs = fs::read_dir(checkout().join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = docs.chain([checkout().join("README.md")]).collect();
    let (mut commands, mut mistakes) = (0, String::new());
    for path in pages
        .iter()
        .filter(|path| path.exists() && path.extension().is_some_and(|end| end == "md"))
    {
        let (ran, wrong) = check(&fs::read_to_string(path).unwrap());
        commands += ran;
        mistakes.extend(
            wrong
                .iter()
                .map(|mistake| format!("\n== {}\n{mistake}", path.display())),
        );
    }
    assert!(commands > 0 && mistakes.is_empty(), "{mistakes}");
}

#[test]
fn a_wrong_example_is_caught() {
    let page = "<!-- setup\necho one two >f\n-->\n```console\n$ cat f\none ...\n$ cat f\nthree\n\
        ```\n```console continued\n$ cat f\ntwo\n$ git rebase-safe no-such-verb\n```\n";
    let (commands, mistakes) = check(page);
    assert_eq!((commands, mistakes.len()), (4, 2), "{mistakes:#?}");
}
