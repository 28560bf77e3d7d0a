//! One pull request, through every comparison.

use std::fs;

use fastrand::Rng;

use crate::{
    Tally,
    driving::{accepted, answer_by_region, blames, drive, end_at, items, text},
    injuries::{Injured, injure},
    support::{Reply, Sandbox},
};

pub struct PullRequest<'a> {
    repo: &'a Sandbox,
    merge: &'a str,
    base: String,
    tip: String,
    seed: u64,
}

struct Run {
    last: Reply,
    stops: usize,
    adapted: bool,
}

impl<'a> PullRequest<'a> {
    pub fn new(repo: &'a Sandbox, merge: &'a str) -> Self {
        let [base, tip] = [1, 2].map(|parent| repo.rev(&format!("{merge}^{parent}")));
        Self {
            repo,
            merge,
            base,
            tip,
            seed: u64::from_str_radix(&merge[..15], 16).unwrap_or_default(),
        }
    }

    pub fn measure(&self, tally: &mut Tally) {
        self.compare_with_git(tally);
        self.squash(tally);
        self.fix_up(tally);
        let honest = self.run(usize::MAX);
        let alarm = honest
            .as_ref()
            .map_or_else(|refusal| Some(refusal.clone()), |run| alarm(&run.last));
        tally.fault("honest: false alarms", self.merge, alarm);
        let Ok(honest) = honest else { return };
        let (verdict, new) = (&honest.last["verdict"], self.repo.rev("HEAD"));
        // The first stop is the break.
        tally.count(
            "pull requests: stopped at a conflict or an emptied commit",
            honest.stops > 1,
        );
        tally.count("pull requests: had --adapt edits", honest.adapted);
        let honest_marks = self.range_diff(&new).1;
        tally.count(
            "honest: range-diff marks a commit",
            honest_marks.iter().any(|mark| mark != "="),
        );
        // With no journal, an adaptation or a skip is rightly a finding.
        if !honest.adapted
            && items(&verdict["commits"])
                .iter()
                .all(|commit| commit["fate"] != "dropped")
        {
            tally.fault(
                "honest, no journal: false alarms",
                self.merge,
                self::alarm(&self.verify(&new)),
            );
        }

        let Some(injured) = injure(self.repo, verdict, &[], &mut Rng::with_seed(self.seed)) else {
            return;
        };
        let Injured {
            injury,
            victim,
            tip,
        } = &injured;
        let miss = |reply: Reply| {
            (!injured.is_named_by(&reply))
                .then(|| format!("{injury:?} in {victim}: {}", reply.json))
        };
        tally.fault(
            "injured, no journal: missed",
            self.merge,
            miss(self.verify(tip)),
        );
        let missed = self
            .run(honest.stops)
            .map_or_else(Some, |_| miss(end_at(self.repo, tip)));
        tally.count(&format!("injuries missed: {injury:?}"), missed.is_some());
        tally.fault("injured: missed", self.merge, missed);
        let (fails, marks) = self.range_diff(tip);
        tally.count("injured: range-diff exits with a failure", fails);
        tally.count(
            "injured: range-diff marks a commit",
            marks.iter().any(|mark| mark != "="),
        );
        tally.count(
            "injured: range-diff marks the same as for the honest run",
            marks == honest_marks,
        );
    }

    /// Squashes `tip` onto the base with plain git, answering conflicts by region. None if that
    /// leaves nothing to commit.
    fn squashed(&self, tip: &str) -> Option<String> {
        let (repo, mut rng) = (self.repo, Rng::with_seed(self.seed));
        self.reset();
        repo.git(&["checkout", "-q", "--detach", &self.base]);
        repo.try_git(&["merge", "--squash", tip]);
        for file in items(&repo.run(&["conflicts"])["files"]) {
            answer_by_region(repo, file, &mut rng).ok()?;
        }
        repo.try_git(&["commit", "-q", "-m", "Squashed (#1)"])
            .status
            .success()
            .then(|| repo.rev("HEAD"))
    }

    /// A squash may be called a fold, with another message and author, and nothing else. One that
    /// lacks the last commit may not.
    fn squash(&self, tally: &mut Tally) {
        let commits = self
            .repo
            .git(&["rev-list", &format!("{}..{}", self.base, self.tip)])
            .lines()
            .count();
        let Some(whole) = (commits > 1).then(|| self.squashed(&self.tip)).flatten() else {
            return;
        };
        let verify = |new: &str| {
            let allow = ["folded_commit", "message_changed", "author_changed"]
                .map(|code| format!("--allow={code}"));
            self.repo.run(&[
                "verify", &self.tip, new, "--base", &self.base, &allow[0], &allow[1], &allow[2],
            ])
        };
        tally.fault("squashed: false alarms", self.merge, alarm(&verify(&whole)));
        // Inside a conflict any answer stands, so only a clean squash can be told from one that
        // lacks a commit.
        let is_clean = self
            .repo
            .try_git(&["merge-tree", "--write-tree", &self.base, &self.tip])
            .status
            .success();
        let short = self
            .squashed(&format!("{}^", self.tip))
            .filter(|_| is_clean);
        if let Some(short) = short.filter(|short| {
            !self
                .repo
                .git(&["diff-tree", "-r", short, &whole])
                .is_empty()
        }) {
            let reply = verify(&short);
            tally.fault(
                "squashed without its last commit: missed",
                self.merge,
                alarm(&reply).is_none().then(|| reply.json.to_string()),
            );
        }
    }

    /// Adds a fixup of a line of the last commit, and rebases with plain git: once with it, and
    /// once with its line deleted.
    fn fix_up(&self, tally: &mut Tally) {
        let repo = self.repo;
        self.reset();
        let patch = repo.git(&["show", "--format=", "--unified=0", "--no-renames", "HEAD"]);
        let Some((file, line)) = first_added_line(&patch) else {
            return;
        };
        let Ok(content) = fs::read_to_string(repo.dir.join(file)) else {
            return;
        };
        repo.write(file, content.replacen(line, &format!("{line} mended"), 1));
        if !repo
            .try_git(&["commit", "-qam", &format!("fixup! {}", self.tip)])
            .status
            .success()
        {
            return;
        }
        let old = repo.rev("HEAD");
        for (editor, row) in [
            ("true", "autosquashed: false alarms"),
            ("sed -i.old /^fixup/d", "fixup left out: missed"),
        ] {
            self.reset();
            repo.git(&["checkout", "-q", "--detach", &old]);
            // Git would leave out a commit whose patch the base once had, which is rightly a
            // finding.
            let rebase = [
                "rebase",
                "-i",
                "--autosquash",
                "--reapply-cherry-picks",
                &self.base,
            ];
            repo.try_git(&[&["-c", &format!("sequence.editor={editor}")], &rebase[..]].concat());
            if !self.complete_with_plain_git() {
                return;
            }
            let reply = repo.run(&["verify", &old, "HEAD", "--base", &self.base]);
            let fault = if editor == "true" {
                alarm(&reply)
            } else {
                (!blames(&reply, &old)).then(|| reply.json.to_string())
            };
            tally.fault(row, self.merge, fault);
        }
    }

    /// Takes the replayed side of each conflict. False if a commit is left empty, which git would
    /// drop.
    fn complete_with_plain_git(&self) -> bool {
        let repo = self.repo;
        while repo.exists(".git/rebase-merge") {
            let status = repo.run(&["status"]);
            let paths = items(&status["conflicted_files"]).iter().map(text);
            let resolve: Vec<&str> = ["resolve", "--take", "replaying", "--"]
                .into_iter()
                .chain(paths)
                .collect();
            if repo.run(&resolve).status != 0 || repo.run(&["status"])["state"] != "resolved" {
                return false;
            }
            repo.try_git(&["rebase", "--continue"]);
        }
        true
    }

    fn reset(&self) {
        self.repo.try_git(&["rebase", "--quit"]);
        self.repo
            .git(&["checkout", "-q", "--force", "-B", "pull-request", &self.tip]);
        self.repo.git(&["clean", "-qfdx"]);
        fs::remove_dir_all(self.repo.dir.join(".git/rebase-safe")).ok();
        self.repo.sh(
            "git for-each-ref --format='delete %(refname)' refs/rebase-safe | git update-ref \
             --stdin",
        );
    }

    fn compare_with_git(&self, tally: &mut Tally) {
        let repo = self.repo;
        self.reset();
        let plan = repo.run(&["preflight", &self.base]);
        let first = &plan["forecast"]["conflicts"][0];
        let mut paths: Vec<&str> = items(&first["paths"]).iter().map(text).collect();
        paths.sort_unstable();
        let forecast = first["commit"]["sha"]
            .as_str()
            .map(|commit| (commit.to_owned(), paths.join("\0") + "\0"));
        let stopped = !repo.try_git(&["rebase", &self.base]).status.success();
        let real = stopped.then(|| {
            (
                repo.rev("REBASE_HEAD"),
                repo.git(&["diff", "-z", "--name-only", "--diff-filter=U"]),
            )
        });
        let differs = (forecast != real).then(|| format!("{forecast:?}, and git {real:?}"));
        tally.fault(
            "forecast: another first conflict than git rebase",
            self.merge,
            differs,
        );

        // Both go as far as their first stop.
        self.reset();
        repo.write(
            "../todo",
            items(&plan["todo"])
                .iter()
                .map(|step| format!("{}\n", text(step)))
                .collect::<String>()
                + "noop\n",
        );
        repo.try_git(&[
            "-c",
            "sequence.editor=cp ../todo",
            "rebase",
            "-i",
            &self.base,
        ]);
        let gits = repo.rev("HEAD");
        self.reset();
        let started = repo.run(&["start", &self.base]);
        let differs =
            (repo.rev("HEAD") != gits).then(|| format!("git made {gits}: {}", started.json));
        tally.fault(
            "commit ids: other than git's sequencer makes",
            self.merge,
            differs,
        );
    }

    /// The same seed gives the same answers, so a second run repeats the first up to `most_stops`.
    fn run(&self, most_stops: usize) -> Result<Run, String> {
        self.reset();
        let (mut rng, mut adapted) = (Rng::with_seed(self.seed), false);
        let mut answer = |stop: &Reply| self.answer(stop, &mut rng).map(|adapts| adapted |= adapts);
        let (last, stops) = drive(
            self.repo,
            &["start", &self.base, "--break-first"],
            &mut answer,
            most_stops,
        )?;
        Ok(Run {
            last,
            stops,
            adapted,
        })
    }

    /// Answers by region. Every other time it then adapts a file: to what the maintainers' merge
    /// made of it, where nothing later touches it and they did adapt it, or else by a line at its
    /// top. Returns whether it did.
    fn answer(&self, stop: &Reply, rng: &mut Rng) -> Result<bool, String> {
        let repo = self.repo;
        let files = accepted(repo.run(&["conflicts"]))?;
        for file in items(&files["files"]) {
            answer_by_region(repo, file, rng)?;
        }
        let staged = repo.git(&["diff", "--cached", "-z", "--name-only", "--diff-filter=M"]);
        let staged: Vec<&str> = staged.split_terminator('\0').collect();
        let Some(path) = rng.choice(staged).filter(|_| rng.bool()) else {
            return Ok(false);
        };
        let Ok(answered) = fs::read(repo.dir.join(path)) else {
            return Ok(false);
        };
        let later = format!("{}..{}", text(&stop["replaying"]["sha"]), self.tip);
        let merged = repo.try_git(&["cat-file", "--filters", &format!("{}:{path}", self.merge)]);
        let adapt = |content: &[u8]| {
            repo.write(path, content);
            accepted(repo.run(&["resolve", "--adapt", "--", path]))
        };
        // Maintainers do undo clean changes, and that needs a waiver.
        let is_final =
            merged.status.success() && repo.git(&["rev-list", &later, "--", path]).is_empty();
        let adapts = |reply: Reply| !items(&reply["adapted"]).is_empty();
        if is_final && adapt(&merged.stdout).is_ok_and(adapts) {
            return Ok(true);
        }
        adapt(&[format!("adapted {}\n", rng.u32(..)).as_bytes(), &answered].concat()).map(adapts)
    }

    fn verify(&self, new: &str) -> Reply {
        self.repo
            .run(&["verify", &self.tip, new, "--base", &self.base])
    }

    /// Whether it fails, and its mark for each commit: `=`, `!`, `<` or `>`.
    fn range_diff(&self, new: &str) -> (bool, Vec<String>) {
        let output = self
            .repo
            .try_git(&["range-diff", "--no-patch", &self.base, &self.tip, new]);
        let lines = String::from_utf8_lossy(&output.stdout);
        let marks = lines
            .lines()
            .filter_map(|line| line.split_whitespace().nth(2))
            .map(String::from)
            .collect();
        (!output.status.success(), marks)
    }
}

fn alarm(reply: &Reply) -> Option<String> {
    (reply["verdict"]["ok"] != true).then(|| reply.json.to_string())
}

/// The first line with words in it that a patch adds, and its file.
fn first_added_line(patch: &str) -> Option<(&str, &str)> {
    let mut file = None;
    patch.lines().find_map(|line| {
        file = line.strip_prefix("+++ b/").or(file);
        file.zip(
            line.strip_prefix('+')
                .filter(|added| !added.starts_with("++") && added.contains(char::is_alphabetic)),
        )
    })
}
