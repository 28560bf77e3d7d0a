//! How time and memory grow with the number and the size of conflicted files.
//!
//!     cargo bench --bench limits [-- PART_OF_A_NAME]
//!
//! Times are CPU seconds, and memory is the peak of the largest process. Both count the git
//! processes that we start.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
    process::Command,
};

use anyhow::{Result, ensure};

const BINARY: &str = env!("CARGO_BIN_EXE_git-rebase-safe");
const MB: usize = 1_000_000;

#[derive(Clone, Copy)]
enum Shape {
    /// Distinct lines of 40 bytes, with a conflict in every 2,500.
    Distinct,
    /// One short line over and over, with one conflict.
    Repeated,
    /// Words with no line end, and a conflict among them.
    OneLine,
}

const CASES: [(&str, usize, usize, Shape); 8] = [
    ("100 files of 2 KB", 100, 2_000, Shape::Distinct),
    ("1,000 files of 2 KB", 1_000, 2_000, Shape::Distinct),
    ("1 MB file", 1, MB, Shape::Distinct),
    ("10 MB file", 1, 10 * MB, Shape::Distinct),
    ("1 MB of repeated lines", 1, MB, Shape::Repeated),
    ("10 MB of repeated lines", 1, 10 * MB, Shape::Repeated),
    ("1 MB on one line", 1, MB, Shape::OneLine),
    ("10 MB on one line", 1, 10 * MB, Shape::OneLine),
];

/// Streamed, since a child's peak memory starts from its parent's.
fn write_version(
    path: &Path,
    number: usize,
    bytes: usize,
    shape: Shape,
    side: &str,
) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let pieces = bytes
        / if matches!(shape, Shape::Repeated) {
            10
        } else {
            40
        };
    for piece in 0..pieces {
        match shape {
            Shape::Distinct if piece % 2_500 == 25 => {
                writeln!(file, "let value_{piece} = {side}({number});")
            }
            Shape::Distinct => writeln!(file, "let value_{piece:08} = function({number:08});"),
            Shape::Repeated if piece == pieces / 2 => writeln!(file, "{side}"),
            Shape::Repeated => writeln!(file, "0,0,0,0,0"),
            Shape::OneLine if piece == pieces / 2 => write!(file, "{side} "),
            Shape::OneLine => write!(file, "let value_{piece:08} = function({number:08}); "),
        }?;
    }
    file.flush()
}

fn command(dir: &Path, program: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(dir)
        .args(arguments)
        .stdin(std::process::Stdio::null())
        .stdout(std::process::Stdio::null());
    command
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    command
}

fn git(dir: &Path, arguments: &[&str]) -> Result<()> {
    ensure!(
        command(dir, "git", arguments).status()?.success(),
        "git {arguments:?} failed"
    );
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Cost {
    seconds: f64,
    peak_mb: usize,
}

#[cfg(unix)]
fn measure(mut command: Command, expected_status: i32) -> Result<Cost> {
    let child = command.stderr(std::process::Stdio::null()).spawn()?.id() as libc::pid_t;
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both pointers are valid for the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        ensure!(
            libc::wait4(child, &mut status, 0, &mut usage) == child,
            io::Error::last_os_error()
        );
        usage
    };
    ensure!(
        libc::WIFEXITED(status) && libc::WEXITSTATUS(status) == expected_status,
        "{command:?} ended with {status:#x}"
    );
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
    Ok(Cost {
        seconds: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        peak_mb: usage.ru_maxrss as usize * unit / MB,
    })
}

#[cfg(not(unix))]
fn measure(_: Command, _: i32) -> Result<Cost> {
    anyhow::bail!("measuring needs a Unix system")
}

/// Plain `git rebase` up to the conflict, then each of our verbs.
fn run_case(files: usize, bytes: usize, shape: Shape) -> Result<Vec<Cost>> {
    let scratch = tempfile::tempdir()?;
    let dir = scratch.path();
    git(dir, &["init", "-q", "-b", "main"])?;
    for (key, value) in [
        ("user.name", "Bench"),
        ("user.email", "bench@example.com"),
        ("maintenance.auto", "false"),
    ] {
        git(dir, &["config", key, value])?;
    }
    fs::create_dir(dir.join("src"))?;
    let paths: Vec<String> = (0..files)
        .map(|number| format!("src/file{number}.rs"))
        .collect();
    for side in ["base", "upstream", "mine"] {
        if side == "mine" {
            git(dir, &["checkout", "-q", "-b", "feature", "main^"])?;
        }
        for (number, path) in paths.iter().enumerate() {
            write_version(&dir.join(path), number, bytes, shape, side)?;
        }
        git(dir, &["add", "-A"])?;
        git(dir, &["commit", "-q", "-m", side])?;
    }
    let mut costs = vec![measure(command(dir, "git", &["rebase", "main"]), 1)?];
    git(dir, &["rebase", "--abort"])?;
    let resolve: Vec<&str> = ["resolve", "--take", "both"]
        .into_iter()
        .chain(paths.iter().map(String::as_str))
        .collect();
    for (arguments, status) in [
        (&["start", "main"][..], 1),
        (&["conflicts"], 0),
        (&resolve, 0),
        (&["proceed"], 0),
    ] {
        costs.push(measure(command(dir, BINARY, arguments), status)?);
    }
    Ok(costs)
}

fn main() -> Result<()> {
    let wanted = std::env::args()
        .skip(1)
        .find(|argument| argument != "--bench")
        .unwrap_or_default();
    println!(
        "| Conflict | `git rebase` | `start` | `conflicts` | `resolve` | `proceed`, with the \
         verdict | Allowed |"
    );
    println!("|---|---|---|---|---|---|---|");
    let mut over = Vec::new();
    for (name, files, bytes, shape) in CASES
        .into_iter()
        .filter(|(name, ..)| name.contains(&wanted))
    {
        let (costs, allowed) = (run_case(files, bytes, shape)?, 100 + 10 * bytes / MB);
        let cells: Vec<String> = costs
            .iter()
            .map(|cost| format!("{:.2} s, {} MB", cost.seconds, cost.peak_mb))
            .collect();
        println!("| {name} | {} | {allowed} MB |", cells.join(" | "));
        over.extend(
            costs[1..]
                .iter()
                .any(|cost| cost.peak_mb >= allowed)
                .then_some(name),
        );
    }
    ensure!(over.is_empty(), "over the memory allowed: {over:?}");
    Ok(())
}
