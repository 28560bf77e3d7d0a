//! Whole-process time beside `git rebase`, `git replay` and jj, as ratios of medians over interleaved rounds.
//!
//! `cargo bench --bench speed -- [--repo PATH] [--rounds N] [WORD...]` runs the cases whose names hold one of the words.
//! PATH is only read: the cases on a real repository run in a clone of it.

use std::{
    fmt::Write as _,
    fs,
    io::Write as _,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_git-rebase-safe");

/// How far the real repository's branch is behind, in first-parent commits.
const BEHIND: &str = "HEAD~200";

struct Bench {
    home: TempDir,
    rounds: usize,
    words: Vec<String>,
}

/// A repository with `feature` checked out, its old tip tagged `before`, and `main` ahead of its fork point.
struct Repo<'a> {
    bench: &'a Bench,
    dir: PathBuf,
}

/// One contender: a name, what puts the repository back, and the command to time.
type Entry<'a> = (&'a str, &'a str, &'a str);

const RESET: &str = "git checkout -q -B feature before && git update-index -q --refresh";
const OURS: Entry = ("ours", RESET, "git rebase-safe start main");
const GIT: Entry = ("git rebase", RESET, "git rebase -q main");

fn main() -> Result<()> {
    let mut bench = Bench {
        home: TempDir::new()?,
        rounds: 9,
        words: Vec::new(),
    };
    let (mut real, mut arguments) = (None, std::env::args().skip(1));
    while let Some(argument) = arguments.next() {
        match &*argument {
            "--repo" => {
                real = Some(fs::canonicalize(
                    arguments.next().context("--repo needs a path")?,
                )?)
            }
            "--rounds" => {
                bench.rounds = arguments
                    .next()
                    .context("--rounds needs a number")?
                    .parse::<usize>()?
                    .max(1)
            }
            "--bench" => {}
            _ => bench.words.push(argument),
        }
    }
    fs::write(
        bench.home.path().join(".gitconfig"),
        "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n",
    )?;
    for (name, files, commits) in [
        ("small: 3 commits", 20, 3),
        ("30,000 files: 50 commits", 30_000, 50),
        ("100,000 files: 50 commits", 100_000, 50),
    ] {
        if bench.wants(name) {
            bench.synthetic(files, commits)?.compare_rebases(name)?;
        }
    }
    if bench.wants("growth") {
        growth(&bench)?;
        growth_of_verify(&bench)?;
    }
    real.filter(|_| bench.wants("real"))
        .map_or(Ok(()), |path| on_real_history(&bench, &path))
}

fn growth(bench: &Bench) -> Result<()> {
    let (short, long) = (bench.synthetic(2_000, 100)?, bench.synthetic(2_000, 1_000)?);
    let (short_time, long_time) = (short.medians(&[OURS])?[0], long.medians(&[OURS])?[0]);
    println!(
        "growth: 1,000 commits against 100\n  {:.1} times the time ({:.0} ms, {:.0} ms)",
        long_time / short_time,
        long_time * 1e3,
        short_time * 1e3
    );
    match long.sh(&format!(
        "{RESET} && env time -f %M -o .git/peak {} >/dev/null && cat .git/peak",
        OURS.2
    )) {
        Ok(kilobytes) => println!(
            "  peak memory of any one process: {} MB",
            kilobytes.trim().parse::<u64>()? / 1_000
        ),
        Err(_) => println!("  peak memory needs GNU time"),
    }
    Ok(())
}

/// These rewrites leave `verify` no subject to pair the commits by.
fn growth_of_verify(bench: &Bench) -> Result<()> {
    let squash = "git reset -q --soft main~1 && git commit -qm All";
    // The new word is as long as the old, since the stream gives each message's length.
    let reword = "git fast-export --no-data --reference-excluded-parents main..feature | sed s/^Change/Edited/ \
                  | git fast-import --quiet --force";
    let verify = "git rebase-safe verify before --base main~1 \
                  --allow folded_commit --allow author_changed --allow message_changed";
    let repos = [bench.synthetic(2_000, 200)?, bench.synthetic(2_000, 2_000)?];
    for (name, rewrite) in [("a squash", squash), ("a rewording of all", reword)] {
        let mut times = Vec::new();
        for repo in &repos {
            repo.sh(&format!("{RESET} && {rewrite}"))?;
            times.extend(repo.medians(&[("ours", ":", verify)])?);
        }
        println!(
            "growth: verify of {name}, 2,000 commits against 200\n  {:.1} times the time ({:.0} ms, {:.0} ms)",
            times[1] / times[0],
            times[1] * 1e3,
            times[0] * 1e3
        );
    }
    Ok(())
}

fn on_real_history(bench: &Bench, path: &Path) -> Result<()> {
    let repo = bench.real(path)?;
    repo.compare_rebases("real: 50 commits")?;
    repo.compare(
        "real: the forecast",
        &[("ours", RESET, "git rebase-safe preflight main"), GIT],
    )?;
    let in_editor = r#"GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/reword/' GIT_EDITOR='echo new >' git rebase -q -i HEAD~50"#;
    let reword = [
        (
            "ours",
            RESET,
            "git rebase-safe start HEAD~50 --reword HEAD~49=new",
        ),
        ("git rebase -i", RESET, in_editor),
    ];
    repo.compare("real: rewording the 50th commit back", &reword)?;

    repo.sh(&format!("{RESET} && {}", GIT.2))?;
    let range_diff = "git range-diff main..before main..feature";
    repo.compare(
        "real: the verdict",
        &[
            ("ours", ":", "git rebase-safe verify before --base main"),
            ("git range-diff", ":", range_diff),
        ],
    )?;

    let conflict = "file=$(git diff --name-only before~50 main --diff-filter=M | head -1) && echo new >\"$file\" && git commit -qam conflict";
    repo.sh(&format!(
        "{RESET} && {conflict} && ! {}; sleep 1; git status",
        OURS.2
    ))?;
    repo.compare(
        "real: status at a conflict",
        &[
            ("ours", ":", "git rebase-safe status"),
            ("git status", ":", "git status"),
        ],
    )
}

impl Bench {
    fn wants(&self, name: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| name.contains(word))
    }

    fn empty(&self) -> Result<Repo<'_>> {
        Ok(Repo {
            bench: self,
            dir: TempDir::new_in(self.home.path())?.keep(),
        })
    }

    /// Each commit changes one file, and the base has changed every tenth of those files elsewhere.
    fn synthetic(&self, files: usize, commits: usize) -> Result<Repo<'_>> {
        let path = |file: usize| format!("d{}/e{}/f{file}.txt", file / 1_000, file / 50 % 20);
        let text = |file: usize, first: &str, last: &str| {
            format!(
                "{first}\n{}{last}\n",
                format!("line of {file}\n").repeat(20)
            )
        };
        let touched = |commit: usize| commit * (files / commits);
        let mut stream = Stream::default();
        stream.commit(
            "main",
            None,
            (0..files).map(|file| (path(file), text(file, "first", "last").into())),
        );
        for commit in 0..commits {
            let file = touched(commit);
            stream.commit(
                "feature",
                (commit == 0).then_some("refs/heads/main"),
                [(path(file), text(file, "changed", "last").into())],
            );
        }
        stream.commit(
            "main",
            None,
            (0..commits)
                .step_by(10)
                .map(touched)
                .map(|file| (path(file), text(file, "first", "changed").into())),
        );
        let repo = self.empty()?;
        repo.sh("git init -q -b main")?;
        repo.import(&stream)?;
        Ok(repo)
    }

    /// 50 commits on an older commit of a real history, each adding a line to another file, all merging cleanly.
    fn real(&self, path: &Path) -> Result<Repo<'_>> {
        let repo = self.empty()?;
        ensure!(
            repo.command("git")
                .args(["clone", "-q", "--shared", "--no-checkout"])
                .arg(path)
                .arg(".")
                .status()?
                .success()
        );
        repo.sh("git update-ref refs/heads/main HEAD && git remote remove origin")?;
        let listing = repo.sh(&format!(
            "git ls-tree -r {BEHIND} | grep ^100644 | cut -f2 | grep -E '^[^\"]*[.](c|h|py|js|rs|go)$'"
        ))?;
        let candidates: Vec<&str> = listing.lines().collect();
        let mut changes = Vec::new();
        for name in candidates.iter().step_by((candidates.len() / 80).max(1)) {
            let show = |revision: &str| {
                repo.command("git")
                    .args(["show", &format!("{revision}:{name}")])
                    .output()
                    .map(|output| output.stdout)
            };
            let (old, new) = (show(BEHIND)?, show("main")?);
            if old.len() > 400 && new.starts_with(&old[..400]) {
                changes.push((name.to_string(), [b"\n", &old[..]].concat()));
            }
        }
        ensure!(
            changes.len() >= 50,
            "the repository has too few source files"
        );
        let (base, mut stream) = (
            repo.sh(&format!("git rev-parse {BEHIND}"))?,
            Stream::default(),
        );
        for (index, change) in changes.into_iter().take(50).enumerate() {
            stream.commit("feature", (index == 0).then_some(base.trim()), [change]);
        }
        repo.import(&stream)?;
        let both = repo.sh(
            "{ git diff --name-only before~50 before; git diff --name-only before~50 main; } | sort | uniq -d | wc -l",
        )?;
        println!("real: the base changed {} of the 50 files too", both.trim());
        Ok(repo)
    }
}

/// Input for `git fast-import`.
#[derive(Default)]
struct Stream(Vec<u8>);

impl Stream {
    fn commit(
        &mut self,
        branch: &str,
        from: Option<&str>,
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) {
        let message = format!("Change {}\n", self.0.len());
        let mut header = format!(
            "commit refs/heads/{branch}\ncommitter Bench <bench@example.com> {} +0000\n",
            jiff::Timestamp::now().as_second()
        );
        let _ = write!(
            header,
            "data {}\n{message}{}",
            message.len(),
            from.map(|from| format!("from {from}\n"))
                .unwrap_or_default()
        );
        self.0.extend(header.bytes());
        for (path, content) in files {
            self.0.extend(
                format!("M 100644 inline {path}\ndata {}\n", content.len())
                    .bytes()
                    .chain(content),
            );
        }
    }
}

impl Repo<'_> {
    fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = Path::new(BINARY)
            .parent()
            .map(PathBuf::from)
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        let mut command = Command::new(program);
        command
            .current_dir(&self.dir)
            .stdin(Stdio::null())
            .env("HOME", self.bench.home.path());
        command.env("PATH", std::env::join_paths(path).unwrap_or_default());
        command
    }

    fn sh(&self, line: &str) -> Result<String> {
        let output = self.command("sh").args(["-c", line]).output()?;
        if !output.status.success() {
            bail!(
                "{line}: {}{}",
                String::from_utf8_lossy(&output.stdout),
                String::from_utf8_lossy(&output.stderr)
            );
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn import(&self, stream: &Stream) -> Result<()> {
        let mut child = self
            .command("git")
            .args(["fast-import", "--quiet"])
            .stdin(Stdio::piped())
            .spawn()?;
        child
            .stdin
            .take()
            .context("no pipe")?
            .write_all(&stream.0)?;
        ensure!(child.wait()?.success(), "git fast-import failed");
        // The pause keeps the index from being as young as the files, which makes git read them all again.
        self.sh("git tag before feature && git checkout -qf feature && sleep 1 && git update-index -q --really-refresh")
            .map(drop)
    }

    fn compare_rebases(&self, name: &str) -> Result<()> {
        let mut entries = vec![OURS, GIT];
        let trees = [OURS, GIT].map(|(_, reset, command)| {
            self.sh(&format!(
                "{reset} && {command} >/dev/null && git rev-parse HEAD:"
            ))
        });
        ensure!(
            matches!(&trees, [Ok(ours), Ok(gits)] if ours == gits),
            "the two rebases differ: {trees:?}"
        );

        let replay = (
            "git replay (no checkout)",
            "git checkout -q --detach before && git branch -f feature",
            "git replay --onto main main..feature",
        );
        entries.extend(
            self.sh(&format!("{} && {}", replay.1, replay.2))
                .is_ok()
                .then_some(replay),
        );
        self.compare(name, &entries)?;
        self.compare_with_jj()
    }

    /// In a clone of its own, since jj keeps its own record of the working tree.
    fn compare_with_jj(&self) -> Result<()> {
        let clone = self.bench.empty()?;
        let jj = "jj --config user.name=Bench --config user.email=bench@example.com --quiet";
        if self.sh("jj --version").is_ok() {
            self.sh(RESET)?;
            ensure!(
                clone
                    .command("git")
                    .args(["clone", "-q", "--shared"])
                    .arg(&self.dir)
                    .arg(".")
                    .status()?
                    .success()
            );
            clone.sh(&format!("git branch main origin/main && git remote remove origin && git tag -d before && {jj} git init --colocate"))?;
            let start = clone.sh(&format!("{jj} op log -n1 --no-graph -T id"))?;
            let entry = (
                "jj",
                &*format!("{jj} op restore {start}"),
                &*format!("{jj} rebase -b feature -d main"),
            );
            println!(
                "  {:<26}{:>8.1} ms",
                "jj rebase",
                clone.medians(&[entry])?[0] * 1e3
            );
        }
        Ok(())
    }

    /// The second entry is the yardstick.
    fn compare(&self, name: &str, entries: &[Entry]) -> Result<()> {
        let medians = self.medians(entries)?;
        println!("{name}");
        for ((contender, ..), median) in entries.iter().zip(&medians) {
            println!(
                "  {contender:<26}{:>8.1} ms {:>6.2}",
                median * 1e3,
                median / medians[1]
            );
        }
        Ok(())
    }

    fn medians(&self, entries: &[Entry]) -> Result<Vec<f64>> {
        let mut times = vec![Vec::new(); entries.len()];
        for round in 0..self.bench.rounds {
            for (place, ((_, reset, line), times)) in entries.iter().zip(&mut times).enumerate() {
                self.sh(reset)?;
                // A date of its own, so that no contender finds its commits already written.
                let date = jiff::Timestamp::now()
                    + jiff::SignedDuration::from_mins((round * 10 + place) as i64);
                let mut command = self.command("sh");
                command
                    .args(["-c", line])
                    .env("GIT_COMMITTER_DATE", format!("@{} +0000", date.as_second()))
                    .env("JJ_TIMESTAMP", date.to_string());
                let started = Instant::now();
                let output = command.output()?;
                times.push(started.elapsed().as_secs_f64());
                ensure!(output.status.success(), "{line}: {output:?}");
            }
        }
        times
            .iter_mut()
            .for_each(|times| times.sort_by(f64::total_cmp));
        Ok(times.iter().map(|times| times[times.len() / 2]).collect())
    }
}
