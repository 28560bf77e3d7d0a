//! Time and memory as conflicts grow, beside `git diff` on the same conflicts.

use std::{
    fs,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};

use crate::stage::{BINARY, File, Stage, command};

const MEGABYTE: usize = 1_000_000;

/// A file of `lines` lines, of which both sides change `regions`, evenly spread, and each changes
/// one more alone.
fn conflicted(path: String, lines: usize, regions: usize, line: fn(usize) -> String) -> File {
    let step = lines / regions;
    let version = |side: &str, own: usize| {
        let text = (0..lines).map(|number| match number {
            _ if !side.is_empty() && (number % step == step / 2 || number == own) => {
                format!("    {side}({number})\n")
            }
            _ => line(number),
        });
        text.collect::<String>().into_bytes()
    };
    File {
        path,
        base: Some(version("", 0)),
        branch: version("branch", 1),
        replaying: version("replaying", lines - 1),
    }
}

fn code(number: usize) -> String {
    match number % 10 {
        0 => format!("def function_{number:07}(first, the_second):\n"),
        _ => format!("    value_{number:07} = compute(first, 1234)\n"),
    }
}

type Case = (&'static str, Box<dyn Fn() -> Vec<File>>);

fn cases() -> Vec<Case> {
    let many = |files: usize, regions| {
        Box::new(move || {
            (0..files)
                .map(|file| conflicted(format!("{}/f{file}.py", file / 50), 200, regions, code))
                .collect()
        })
    };
    let one = |lines: usize, regions, line| {
        Box::new(move || vec![conflicted("large.py".into(), lines, regions, line)])
    };
    let huge_line =
        |end: &str| format!("{}{end}\n", "word, ".repeat(10 * MEGABYTE / 6)).into_bytes();
    vec![
        ("100 files", many(100, 1)),
        ("100 files, 10 regions each", many(100, 10)),
        ("1,000 files", many(1000, 1)),
        (
            "1 MB file, 10 regions",
            one(MEGABYTE / 41, 10, code as fn(usize) -> String),
        ),
        (
            "10 MB file, 100 regions",
            one(10 * MEGABYTE / 41, 100, code),
        ),
        (
            "10 MB of one repeated 20-byte line",
            one(10 * MEGABYTE / 20, 10, |_| "    the_same_line()\n".into()),
        ),
        (
            "10 MB in one line",
            Box::new(move || {
                vec![File {
                    path: "line.js".into(),
                    base: Some(huge_line("a")),
                    branch: huge_line("b"),
                    replaying: huge_line("c"),
                }]
            }),
        ),
    ]
}

/// The best of a few runs, and the largest resident size of the process or any of its children, in
/// megabytes.
fn cost(
    stage: &Stage,
    program: &str,
    arguments: &[&str],
    before: impl Fn() -> Result<()>,
) -> Result<(Duration, usize)> {
    let (mut best, mut peak, began) = (Duration::MAX, 0, Instant::now());
    let memory = stage.dir().join(".git/peak");
    for _ in (0..7).take_while(|&run| run == 0 || began.elapsed() < Duration::from_secs(3)) {
        before()?;
        let start = Instant::now();
        // A child of this process would start out with our own resident size.
        let mut timed = command("time", stage.dir());
        let status = timed
            .args(["-f", "%M", "-o"])
            .arg(&memory)
            .arg(program)
            .args(arguments)
            .stdout(Stdio::null())
            .status()?;
        ensure!(status.success(), "{program} {arguments:?} failed");
        best = best.min(start.elapsed());
        peak = peak.max(fs::read_to_string(&memory)?.trim().parse::<usize>()? * 1024 / MEGABYTE);
    }
    Ok((best, peak))
}

pub fn run() -> Result<()> {
    println!(
        "| Conflict | `git diff` | `conflicts` | Ratio | `resolve --take` | `resolve`, edited \
         file | Peak memory |"
    );
    println!("|---|---|---|---|---|---|---|");
    for (name, files) in cases() {
        let files = files();
        let stage = Stage::new(&files.iter().collect::<Vec<_>>())?;
        let git = cost(&stage, "git", &["diff"], || Ok(()))?.0;
        let shown = cost(&stage, BINARY, &["conflicts"], || Ok(()))?;
        let taken = cost(
            &stage,
            BINARY,
            &["resolve", ".", "--take", "branch"],
            || stage.conflict(),
        )?;
        // The slow way through the checks: every file has lost a clean change.
        let edited = cost(
            &stage,
            BINARY,
            &["resolve", ".", "--allow", "reverted_change"],
            || {
                stage.conflict()?;
                Ok(files
                    .iter()
                    .try_for_each(|file| fs::write(stage.dir().join(&file.path), &file.branch))?)
            },
        )?;
        let [git_ms, shown_ms, taken_ms, edited_ms] =
            [git, shown.0, taken.0, edited.0].map(|time| time.as_millis());
        let (ratio, peak) = (
            shown.0.div_duration_f64(git),
            shown.1.max(taken.1).max(edited.1),
        );
        println!(
            "| {name} | {git_ms} ms | {shown_ms} ms | {ratio:.1} | {taken_ms} ms | {edited_ms} ms \
             | {peak} MB |"
        );
    }
    Ok(())
}
