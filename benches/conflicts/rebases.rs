//! How often real branches ask: with plain git, with `--resolve-once` and with `--reuse`.
//!
//! A pull request is a merge's second parent, and is rebased onto its first. The answer to its one
//! question is the tree that the maintainers merged.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::checkout::Checkout;
use super::samples::{conflicted_merges, newest_merges};
use super::scores::Scores;
use super::stage::items;

const MOST_COMMITS: usize = 30;

struct PullRequest<'a> {
    repo: &'a Checkout,
    merge: &'a str,
    base: &'a str,
    tip: &'a str,
    /// Each of its commits, followed by the parents.
    commits: Vec<Vec<String>>,
}

pub fn measure(repository: &Path, merges: usize) -> Result<Scores> {
    let (repo, mut scores) = (Checkout::of(repository)?, Scores::default());
    let conflicted = conflicted_merges(repo.dir(), merges)?;
    let conflicted: HashSet<&str> = conflicted.lines().collect();
    let conflicted_ids: HashSet<&str> = conflicted
        .iter()
        .filter_map(|line| line.split(' ').next())
        .collect();
    for line in newest_merges(repo.dir(), merges)?.lines() {
        let [merge, base, tip] = line.split(' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        let listing = repo.git(&[
            "rev-list",
            "--parents",
            &format!("-{}", MOST_COMMITS + 1),
            tip,
            "--not",
            base,
        ])?;
        let commits = Vec::from_iter(
            listing
                .lines()
                .map(|line| Vec::from_iter(line.split(' ').map(String::from))),
        );
        let request = PullRequest {
            repo: &repo,
            merge,
            base,
            tip,
            commits,
        };
        if !(2..=MOST_COMMITS).contains(&request.commits.len()) {
            continue;
        }
        let is_straight = request.commits.iter().all(|commit| commit.len() == 2);
        let measured = if is_straight && conflicted.contains(line) {
            request
                .resolve_once(&mut scores)
                .and_then(|()| request.reuse(&mut scores))
        } else if request.merged_its_base(&conflicted_ids) {
            request.flatten(&mut scores)
        } else {
            continue;
        };
        scores.count(
            "Branches that could not be measured",
            usize::from(measured.is_err()),
            1,
        );
        if let Err(error) = measured {
            eprintln!("{merge}: {error:#}");
        }
    }
    Ok(scores)
}

fn count(scores: &mut Scores, row: &'static str, has_happened: bool) {
    scores.count(row, usize::from(has_happened), 1);
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl PullRequest<'_> {
    /// Whether it has merges, all of commits that the base has, and one of them conflicted.
    fn merged_its_base(&self, conflicted: &HashSet<&str>) -> bool {
        let is_own = |id: &String| self.commits.iter().any(|commit| commit[0] == *id);
        let merges = || self.commits.iter().filter(|commit| commit.len() > 2);
        merges().count() < self.commits.len()
            && merges().all(|merge| !merge[2..].iter().any(is_own))
            && merges().any(|merge| conflicted.contains(&*merge[0]))
    }

    /// The last report, and the files that conflicted at each stop.
    fn run_once(&self) -> Result<(Value, Vec<String>)> {
        let (repo, mut stops) = (self.repo, Vec::new());
        repo.begin_at(self.tip)?;
        let mut reply = repo.run(&["start", self.base, "--resolve-once"])?;
        while repo.is_rebasing() && stops.len() < 2 {
            stops.push(repo.git(&["diff", "--name-only", "--diff-filter=U"])?);
            repo.git(&["read-tree", "--reset", "-u", self.merge])?;
            // Maintainers edit outside the conflicts too, and this is the tree that they meant.
            let allow = [
                "reverted_change",
                "unexplained_change",
                "empty_commit",
                "markers",
            ];
            reply = repo.run(&Vec::from_iter(
                ["proceed".into()]
                    .into_iter()
                    .chain(allow.map(|code| format!("--allow={code}"))),
            ))?;
        }
        Ok((reply, stops))
    }

    fn resolve_once(&self, scores: &mut Scores) -> Result<()> {
        let (repo, (reply, stops)) = (self.repo, self.run_once()?);
        let stops = stops.len();
        ensure!(reply["state"].is_string(), "{reply}");
        let is_answer = stops == 0 || repo.tree("HEAD")? == repo.tree(self.merge)?;
        let is_good = is_answer && reply["verdict"]["ok"] == true;
        if !is_good {
            eprintln!("{}: {}", self.merge, reply["verdict"]["findings"]);
        }
        let derived = || items(&reply["derived"]).iter();
        let guessed: HashSet<&str> = derived()
            .filter(|file| file["guessed"] == true)
            .map(|file| text(&file["commit"]["sha"]))
            .collect();
        let gits = self.stops_of_git(&reply)?;
        scores.count(
            "Stops with `--resolve-once`, of plain git's",
            stops,
            gits.len(),
        );
        count(scores, "Rebases with at most one stop", stops <= 1);
        count(scores, "Tip is the answer, and the verdict ok", is_good);
        scores.count(
            "Git's stops filled with no guess",
            gits.iter()
                .filter(|commit| !guessed.contains(&***commit))
                .count(),
            gits.len(),
        );
        count(
            scores,
            "Rebases with a file reconciled",
            derived().any(|file| file["reconciled"] == true),
        );
        count(
            scores,
            "Rebases with a commit left empty",
            items(&reply["warnings"])
                .iter()
                .any(|warning| warning["code"] == "emptied"),
        );
        Ok(())
    }

    /// The commits at which `git rebase` stops, when each stop is answered with the derived commit.
    fn stops_of_git(&self, derived: &Value) -> Result<Vec<String>> {
        let repo = self.repo;
        let fates = items(&derived["verdict"]["commits"]).iter();
        let made: HashMap<&str, &str> = fates
            .map(|fate| (text(&fate["old"]), text(&fate["new"][0])))
            .collect();
        repo.begin_at(self.tip)?;
        repo.git(&["rebase", self.base])?;
        let mut stops = Vec::new();
        while repo.is_rebasing() {
            let commit = repo.git(&["rev-parse", "REBASE_HEAD"])?;
            ensure!(!stops.contains(&commit), "git is stuck at {commit}");
            let answer = made.get(&*commit).filter(|new| !new.is_empty());
            repo.git(&["read-tree", "--reset", "-u", answer.unwrap_or(&"HEAD")])?;
            repo.git(&["-c", "core.editor=true", "rebase", "--continue"])?;
            stops.push(commit);
        }
        Ok(stops)
    }

    /// Answers stop after stop, each with one call that goes by the report before it. At the stop
    /// with the number `last` it answers and stays. Returns the number of stops at conflicts.
    fn answer_by_commit(&self, last: usize) -> Result<usize> {
        let repo = self.repo;
        repo.begin_at(self.tip)?;
        let (mut reply, mut stops) = (repo.run(&["start", self.base])?, 0);
        while repo.is_rebasing() {
            let mut call = match text(&reply["state"]) {
                "emptied" => vec!["skip".into()],
                "conflicted" => {
                    stops += 1;
                    let answers = items(&reply["conflicts"]).iter().map(answer_to);
                    Vec::from_iter(
                        ["resolve".into()]
                            .into_iter()
                            .chain(answers)
                            .chain(["--proceed".into()]),
                    )
                }
                _ => anyhow::bail!("{reply}"),
            };
            if stops == last {
                call.pop();
                return repo.run(&call)?["resolved"]
                    .as_array()
                    .context("not answered")
                    .map(|_| stops);
            }
            reply = repo.run(&call)?;
        }
        Ok(stops)
    }

    fn reuse(&self, scores: &mut Scores) -> Result<()> {
        let repo = self.repo;
        let trees = || repo.git(&["log", "--format=%T", &format!("{}..HEAD", self.base)]);
        let stops = self.answer_by_commit(usize::MAX)?;
        if stops == 0 {
            return Ok(());
        }
        let answered = trees()?;
        self.answer_by_commit(stops)?;
        repo.run(&["abort"])?;
        let mut reply = repo.run(&["start", self.base, "--reuse"])?;
        // Nobody was asked yet what is to become of a commit that is empty from there on.
        let is_new = |reply: &Value| {
            reply["state"] == "emptied" && distinct_commits(&reply["reused"]) >= stops
        };
        while is_new(&reply) {
            reply = repo.run(&["skip"])?;
        }
        let is_same = !repo.is_rebasing() && trees()? == answered;
        if !is_same {
            eprintln!("{}: --reuse came to {reply}", self.merge);
        }
        count(
            scores,
            "Aborted at the last stop: no question again, the same trees",
            is_same,
        );
        Ok(())
    }

    fn flatten(&self, scores: &mut Scores) -> Result<()> {
        let (reply, stops) = self.run_once()?;
        let is_done = reply["verdict"]["ok"] == true;
        if !is_done {
            eprintln!(
                "{}: {} {}",
                self.merge, reply["error"], reply["verdict"]["findings"]
            );
        }
        count(
            scores,
            "Flattened onto the newest base with no question",
            is_done && stops.is_empty(),
        );
        // A file that conflicted for the maintainers too has a conflict that no merge had answered.
        let repo = self.repo;
        let theirs = repo.git(&[
            "merge-tree",
            "--write-tree",
            "--name-only",
            "--no-messages",
            self.base,
            self.tip,
        ])?;
        let is_new = |files: &String| {
            !files.is_empty()
                && files
                    .lines()
                    .all(|file| theirs.lines().any(|line| line == file))
        };
        count(
            scores,
            "Flattened with no question, or one about the maintainers' own conflicts",
            is_done && stops.len() <= 1 && stops.iter().all(is_new),
        );
        repo.begin_at(self.tip)?;
        let last_merged = repo.git(&["merge-base", self.base, self.tip])?;
        let reply = repo.run(&["start", &last_merged, "--resolve-once"])?;
        count(
            scores,
            "Flattened onto what it last merged: no question, the same tree",
            reply["verdict"]["ok"] == true && repo.tree("HEAD")? == repo.tree(self.tip)?,
        );
        Ok(())
    }
}

fn distinct_commits(answers: &Value) -> usize {
    let commits = items(answers)
        .iter()
        .map(|answer| text(&answer["commit"]["sha"]));
    commits.collect::<HashSet<_>>().len()
}

/// What is recommended, and otherwise each side in turn, so that later commits conflict too.
fn answer_to(file: &Value) -> String {
    let regions = items(&file["regions"])
        .iter()
        .zip(["branch", "replaying"].into_iter().cycle());
    let choices = Vec::from_iter(
        regions.map(|(region, side)| region["recommended"].as_str().unwrap_or(side)),
    );
    let is_by_region =
        !choices.is_empty() && file["paths"].is_null() && file["truncated"].is_null();
    format!(
        "--answer={}={}",
        text(&file["path"]),
        if is_by_region {
            choices.join(",")
        } else {
            "branch".into()
        }
    )
}
