//! Seeded random edits of many files at once, judged by git itself. `REBASE_SAFE_TEST_SEED` picks
//! another seed.

use fastrand::Rng;

use super::*;

const FILES: usize = 120;

fn seed() -> u64 {
    std::env::var("REBASE_SAFE_TEST_SEED").map_or(1, |seed| seed.parse().unwrap())
}

/// The base and two edits of it. `line` makes a line of the version that it is given.
fn versions(rng: &mut Rng, mut line: impl FnMut(&mut Rng, &str) -> String) -> [Vec<String>; 3] {
    let base: Vec<String> = (0..rng.usize(0..30)).map(|_| line(rng, "base")).collect();
    let mut edit = |side: &str| {
        let mut lines = base.clone();
        for _ in 0..rng.usize(1..6) {
            let start = rng.usize(..=lines.len());
            let end = (start + rng.usize(..3)).min(lines.len());
            lines.splice(
                start..end,
                (0..rng.usize(..3))
                    .map(|_| line(rng, side))
                    .collect::<Vec<_>>(),
            );
        }
        lines
    };
    let (branch, replaying) = (edit("branch"), edit("replaying"));
    [base, branch, replaying]
}

fn diverged(files: &[[String; 3]]) -> Sandbox {
    let repo = Sandbox::new();
    let version = |index: usize| {
        move |repo: &Sandbox| {
            files
                .iter()
                .enumerate()
                .for_each(|(name, texts)| repo.write(name.to_string(), &texts[index]))
        }
    };
    diverge(&repo, version(0), version(1), version(2));
    repo.git(&["switch", "-q", "main"]);
    repo
}

/// Few distinct lines, so that diffs are ambiguous; some files with CRLF, and some without a final
/// newline.
fn repetitive() -> Sandbox {
    let mut rng = Rng::with_seed(seed());
    let file = |_| {
        let end = if rng.u8(..4) == 0 { "\r\n" } else { "\n" };
        let line = |rng: &mut Rng, _: &str| {
            ["}", "", "a", "b", "=======", &rng.u8(..).to_string()][rng.usize(..6)].to_owned()
        };
        versions(&mut rng, line)
            .map(|lines| lines.join(end) + if rng.u8(..6) == 0 { "" } else { end })
    };
    diverged(&(0..FILES).map(file).collect::<Vec<_>>())
}

fn pick(repo: &Sandbox, style: &str, options: &[&str]) {
    repo.git(&["reset", "-q", "--hard", "main"]);
    repo.try_git(
        &[
            &[
                "-c",
                &format!("merge.conflictStyle={style}"),
                "cherry-pick",
                "topic",
            ],
            options,
        ]
        .concat(),
    );
}

#[test]
fn taking_a_side_everywhere_is_gits_own_favoured_merge() {
    let repo = repetitive();
    repo.git(&["switch", "-q", "--detach"]);
    for (side, favour) in [("branch", "-Xours"), ("replaying", "-Xtheirs")] {
        pick(&repo, "diff3", &[favour]);
        let favoured = repo.rev("HEAD^{tree}");
        pick(&repo, "merge", &[]);
        let reply = repo.run(&["resolve", ".", "--take", side]).ok();
        assert!(reply["resolved"].as_array().unwrap().len() > FILES / 3);
        assert_eq!(repo.git(&["diff", "--cached", &favoured]), "", "{side}");
    }
}

#[test]
fn no_answer_written_between_gits_markers_is_refused_in_any_style() {
    let (repo, mut rng) = (repetitive(), Rng::with_seed(seed()));
    repo.write(".git/info/attributes", "* conflict-marker-size=9\n");
    let block = regex::Regex::new(r"(?ms)^<{9} .*?^>{9} [^\n]*\n").unwrap();
    for style in ["merge", "diff3", "zdiff3"] {
        pick(&repo, style, &[]);
        for path in repo
            .git(&["diff", "--name-only", "--diff-filter=U"])
            .lines()
        {
            let answer = |found: &regex::Captures| {
                let lines = found[0]
                    .split_inclusive('\n')
                    .filter(|line| !line.starts_with(['<', '|', '=', '>']));
                lines
                    .chain(["new\n"])
                    .filter(|_| rng.bool())
                    .collect::<String>()
            };
            repo.write(path, &*block.replace_all(&repo.read(path), answer));
        }
        assert_eq!(
            repo.run(&["resolve", ".", "--allow=markers"]).ok()["adapted"],
            Value::Array(Vec::new()),
            "{style}"
        );
    }
}

#[test]
fn composing_makes_every_edit_and_neither_invents_nor_loses_a_line() {
    let (mut rng, mut serial) = (Rng::with_seed(seed()), 0);
    let mut line = |_: &mut Rng, version: &str| {
        serial += 1;
        format!("{version}{serial}\n")
    };
    let files: Vec<[Vec<String>; 3]> = (0..3 * FILES)
        .map(|_| versions(&mut rng, &mut line))
        .collect();
    let repo = diverged(
        &files
            .iter()
            .map(|texts| texts.each_ref().map(|lines| lines.concat()))
            .collect::<Vec<_>>(),
    );
    pick(&repo, "merge", &[]);
    let report = repo.run(&["conflicts"]).ok();
    let composable = report["files"].as_array().unwrap().iter().filter(|file| {
        file["choices"]
            .as_array()
            .unwrap()
            .contains(&"composed".into())
    });
    let paths: Vec<&str> = composable
        .map(|file| file["path"].as_str().unwrap())
        .collect();
    assert!(paths.len() > 20);
    repo.run(&[&["resolve", "--take=composed"], &paths[..]].concat())
        .ok();
    for path in paths {
        let ([base, branch, replaying], text) =
            (&files[path.parse::<usize>().unwrap()], repo.read(path));
        let result: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
        for (side, other) in [(branch, replaying), (replaying, branch)] {
            let due: Vec<&String> = side
                .iter()
                .filter(|line| other.contains(line) || !base.contains(line))
                .collect();
            assert_eq!(
                result
                    .iter()
                    .filter(|line| side.contains(line))
                    .collect::<Vec<_>>(),
                due,
                "{path}"
            );
        }
        assert!(
            result
                .iter()
                .all(|line| branch.contains(line) || replaying.contains(line)),
            "{path}"
        );
    }
}
