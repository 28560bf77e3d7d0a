//! One call, made again and again with a fault at another point, and the ways on from each.
//!
//! `REBASE_SAFE_FAULTS` chooses the points. Unset, it is a few of each sweep. `all` is every one,
//! `writes` leaves out the git commands that only read, and names of faults, as in
//! `all,fail,journal`, narrow either.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
    process::Output,
};

use super::{
    fault::{Fault, Point, Saboteur},
    meanwhile::{Witness, add_bystander},
    pilot::Pilot,
    project::{Saved, World, timeless},
};
use crate::support::{Reply, Sandbox, files};

const SAMPLE: usize = 2;

pub struct Sweep<'a> {
    repo: &'a Sandbox,
    home: World,
    other_end: Option<World>,
    reaches_inside: bool,
    undo: &'a [&'a str],
}

/// Where following `status` may lead.
struct Ends {
    without_the_call: World,
    with_the_call: World,
}

impl<'a> Sweep<'a> {
    /// The repository as it is now is the original state.
    pub fn from_here(repo: &'a Sandbox) -> Self {
        add_bystander(repo);
        Self {
            repo,
            home: World::of(repo),
            other_end: None,
            reaches_inside: true,
            undo: &["undo"],
        }
    }

    /// Runs shell lines that lead up to the call. In them `safe` is the product.
    pub fn after(self, script: &str) -> Self {
        self.repo.script(script);
        self
    }

    /// For a command of git's own of which we keep no record, so that `status` cannot know it was
    /// cut short. Nor can we know of a file that is staged in the instant before it resets the
    /// index.
    pub fn only_between_git_commands(self) -> Self {
        Self {
            reaches_inside: false,
            ..self
        }
    }

    /// For a state in which a plain `undo` is refused even with no fault.
    pub fn undone_by(self, undo: &'a [&'a str]) -> Self {
        Self { undo, ..self }
    }

    /// What is left of the call may also be completed like this one.
    pub fn or_as(self, call: &[&str]) -> Self {
        let start = Saved::of(self.repo, "start");
        self.repo.run(call);
        Pilot::new(self.repo).follow().unwrap();
        let other_end = Some(World::of(self.repo));
        start.restore();
        Self { other_end, ..self }
    }

    pub fn survives(self, call: &[&str]) {
        let (start, saboteur) = (Saved::of(self.repo, "start"), Saboteur::new(self.repo));
        let end = || {
            let mut pilot = Pilot::new(self.repo);
            pilot
                .follow()
                .unwrap_or_else(|complaint| panic!("with no fault: {}", pilot.explain(complaint)));
            let world = World::of(self.repo);
            start.restore();
            world
        };
        let around = saboteur.points_around_git(call);
        let ends = Ends {
            with_the_call: end(),
            without_the_call: end(),
        };
        let name = std::thread::current().name().unwrap_or_default().to_owned();
        let mut points = chosen(&name, around, &saboteur, &start, call);
        let is_unseen = |point: &Point| {
            point.fault.is_inside()
                || point.fault == Fault::Commit && point.what.ends_with("--abort")
        };
        points.retain(|point| self.reaches_inside || !is_unseen(point));

        let (mut seen, mut failures, hasher) = (HashSet::new(), 0, RandomState::new());
        for point in &points {
            start.restore();
            let outcome = if point.fault.is_meanwhile() {
                Witness::before_the_call(self.repo).judge(point.fault, saboteur.run(point, call))
            } else {
                judge_reply(point, saboteur.run(point, call)).and_then(|succeeded| {
                    let is_new = seen.insert(hasher.hash_one((succeeded, self.disk())));
                    if is_new {
                        self.recover(&ends, succeeded)
                    } else {
                        Ok(())
                    }
                })
            };
            if let Err(complaint) = outcome {
                println!(
                    "{name} {} {} ({}): {complaint}",
                    point.fault.name(),
                    point.call,
                    point.what
                );
                failures += 1;
            }
        }
        println!(
            "swept {name}: {} faults, {} states",
            points.len(),
            seen.len()
        );
        assert_eq!(failures, 0);
    }

    /// For a push of several branches. After any fault the remote has moved all of them or none,
    /// nothing has changed here, and repeating the call completes it.
    pub fn publishing(self, call: &[&str]) {
        let (start, saboteur) = (Saved::of(self.repo, "start"), Saboteur::new(self.repo));
        let remote = || self.repo.at("../remote").git(&["for-each-ref"]);
        let before = remote();
        let around = saboteur.points_around_git(call);
        let after = remote();
        assert!(before.lines().filter(|line| !after.contains(line)).count() > 1);
        start.restore();
        let name = std::thread::current().name().unwrap_or_default().to_owned();
        let mut points = chosen(&name, around, &saboteur, &start, call);
        points.retain(|point| !point.fault.is_meanwhile());
        for point in &points {
            start.restore();
            let succeeded = judge_reply(point, saboteur.run(point, call)).unwrap();
            assert!(
                remote() == after || remote() == before && !succeeded,
                "{point:?}"
            );
            assert_eq!(World::of(self.repo), self.home, "{point:?}");
            self.repo
                .script("find .git ../remote -name '*.lock' -type f -delete");
            self.repo.run(call).ok();
            assert_eq!(remote(), after, "{point:?}");
        }
        println!("swept {name}: {} faults", points.len());
    }

    fn recover(&self, ends: &Ends, succeeded: bool) -> Result<(), String> {
        let wreck = Saved::of(self.repo, "wreck");
        let expected = [
            &ends.with_the_call,
            &ends.without_the_call,
            self.other_end.as_ref().unwrap_or(&self.home),
            &self.home,
        ];
        let expected = if succeeded {
            &expected[..1]
        } else {
            &expected[..]
        };
        let mut pilot = Pilot::new(self.repo);
        let followed = pilot
            .follow()
            .and_then(|()| World::of(self.repo).is_among(expected));
        followed
            .and_then(|()| self.was_checked())
            .map_err(|complaint| pilot.explain(complaint))?;
        wreck.restore();
        let mut pilot = Pilot::new(self.repo).undoing_by(self.undo);
        // A push cannot be taken back.
        let may_stay = self.repo.exists("../remote").then_some(&ends.with_the_call);
        let homes: Vec<&World> = [&self.home].into_iter().chain(may_stay).collect();
        let went = pilot
            .go_home()
            .and_then(|()| World::of(self.repo).is_among(&homes));
        went.map_err(|complaint| format!("going home: {}", pilot.explain(complaint)))
    }

    /// Where a check keeps a record, no commit of the result has got past it unseen.
    fn was_checked(&self) -> Result<(), String> {
        let Ok(record) = std::fs::read_to_string(self.repo.dir.join(".git/checked")) else {
            return Ok(());
        };
        let made = self
            .repo
            .git(&["rev-list", "feature", "^main", "^feature@{1}"]);
        made.lines()
            .find(|commit| !record.contains(commit))
            .map_or(Ok(()), |commit| Err(format!("{commit} unchecked")))
    }

    /// Equal for faults that left the same state, which need only one recovery.
    fn disk(&self) -> (String, Vec<(String, String)>) {
        let mut disk = files(&self.repo.dir, "objects");
        // These hold the time.
        disk.retain(|path, _| !path.ends_with("index"));
        let text = |(path, content): (std::path::PathBuf, Vec<u8>)| {
            let (path, content) = (
                timeless(&path.to_string_lossy()),
                timeless(&String::from_utf8_lossy(&content)),
            );
            let is_lasting = |line: &&str| {
                !path.contains("saved/")
                    && !path.ends_with("autostash")
                    && !line.contains("\"commit\"")
            };
            let content = content.lines().filter(is_lasting).collect();
            (path, content)
        };
        (
            self.repo.git(&["ls-files", "--stage"]),
            disk.into_iter().map(text).collect(),
        )
    }
}

/// Whether the call claimed success. Unless it was killed it has to answer, and not blame the
/// caller.
fn judge_reply(point: &Point, output: Output) -> Result<bool, String> {
    if point.fault.is_kill() && output.status.code().is_none() {
        return Ok(false);
    }
    if output.status.code().is_none() || !output.stdout.starts_with(b"{") {
        return Err(format!("no answer: {output:?}"));
    }
    let reply = Reply::new(output);
    match reply.status {
        2 | 3 => Err(format!("refused: {}", reply["error"])),
        _ if reply["error"]["code"] == "internal" => Err(reply["error"].to_string()),
        status => Ok(status == 0),
    }
}

fn chosen(
    name: &str,
    mut points: Vec<Point>,
    saboteur: &Saboteur,
    start: &Saved,
    call: &[&str],
) -> Vec<Point> {
    let Ok(setting) = std::env::var("REBASE_SAFE_FAULTS") else {
        let mut random = fastrand::Rng::with_seed(
            name.bytes()
                .fold(0, |seed, byte| seed.rotate_left(5) ^ u64::from(byte)),
        );
        if points.iter().any(|point| point.writes) {
            points.retain(|point| point.writes);
        }
        return random.choose_multiple(points, SAMPLE);
    };
    let (extent, names) = setting.split_once(',').unwrap_or((&setting, ""));
    assert!(
        matches!(extent, "all" | "writes"),
        "REBASE_SAFE_FAULTS begins with all or writes"
    );
    let is_named =
        |fault: Fault| names.is_empty() || names.split(',').any(|name| name == fault.name());
    if is_named(Fault::KillInside) || is_named(Fault::InterruptInside) {
        points.extend(saboteur.points_inside_git(call));
        start.restore();
    }
    if is_named(Fault::KillAtWrite) {
        points.extend(saboteur.points_at_writes(call));
    }
    points.retain(|point| is_named(point.fault) && (point.writes || extent == "all"));
    points
}
