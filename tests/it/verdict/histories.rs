//! Random branches and plans, with a model that knows the right answer to every conflict.
//!
//! A file is a row of slots, each a line or nothing. Where several commits write one slot, the
//! latest in the original order wins, and the branch wins over the base.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::{
    driving::{accepted, answer_by_region, items, text},
    sh,
};
use crate::support::{Reply, Sandbox};

const FILES: [&str; 3] = ["a", "b", "c"];
const SLOTS: usize = 24;

/// A file and a place in it.
type Slot = (&'static str, usize);

#[derive(Clone, Default)]
struct Content(BTreeMap<Slot, Written>);

#[derive(Clone)]
struct Written {
    /// The commit's place in the original order, from 1. The base is 0.
    rank: usize,
    line: String,
}

impl Content {
    /// Every fourth slot begins empty.
    fn text(&self, file: &'static str) -> String {
        let first = |slot| {
            if slot % 4 == 0 {
                String::new()
            } else {
                format!("{file} {slot}\n")
            }
        };
        (0..SLOTS)
            .map(|slot| {
                self.0
                    .get(&(file, slot))
                    .map_or_else(|| first(slot), |last| last.line.clone())
            })
            .collect()
    }

    fn apply(&mut self, change: &Self) {
        for (slot, written) in &change.0 {
            if self
                .0
                .get(slot)
                .is_none_or(|present| present.rank <= written.rank)
            {
                self.0.insert(*slot, written.clone());
            }
        }
    }

    /// A line comes or goes at most once, so that every order of the commits has a right answer.
    fn random_change(&self, rank: usize, rng: &mut Rng) -> Self {
        let mut change = Self::default();
        for _ in 0..rng.usize(1..4) {
            let slot = (FILES[rng.usize(..FILES.len())], rng.usize(..SLOTS / 2));
            if self.0.get(&slot).is_none_or(|last| !last.line.is_empty()) {
                let deletes = !slot.1.is_multiple_of(4) && rng.u8(..5) == 0;
                let line = if deletes {
                    String::new()
                } else {
                    format!("{} {} v{}\n", slot.0, slot.1, rng.u32(..))
                };
                change.0.insert(slot, Written { rank, line });
            }
        }
        change
    }

    fn commit(&self, repo: &Sandbox, subject: &str) -> String {
        FILES
            .iter()
            .for_each(|file| repo.write(file, self.text(file)));
        repo.commit(subject, &[])
    }
}

pub struct History {
    pub repo: Sandbox,
    /// For `start`, with the todo.
    pub arguments: Vec<&'static str>,
    /// The commits that the plan opens to any change.
    pub edited: Vec<String>,
    upstream: Content,
    /// The steps that replay a commit, in the plan's order.
    steps: Vec<(String, Content)>,
    /// No commit moves, so any choice in a conflict is an honest one.
    is_in_order: bool,
}

impl History {
    pub fn random(rng: &mut Rng) -> Self {
        let (repo, mut content) = (Sandbox::new(), Content::default());
        content.commit(&repo, "Base");
        repo.git(&["branch", "feature"]);
        let upstream = content.random_change(0, rng);
        upstream.commit(&repo, "Upstream");
        if rng.u8(..4) == 0 {
            sh(
                &repo,
                "mkdir moved && git mv c moved/c && git commit -qm Move",
            );
        }
        repo.git(&["switch", "-q", "feature"]);
        let mut commits = Vec::new();
        for rank in 1..=rng.usize(2..7) {
            let change = content.random_change(rank, rng);
            content.apply(&change);
            match rng.u8(..6) {
                0 => repo.write(format!("new{rank}"), format!("new {rank}\n")),
                1 => repo.write(format!("binary{rank}"), format!("\0{rank}")),
                2 => sh(
                    &repo,
                    &format!("echo exit {rank} >run{rank} && chmod +x run{rank}"),
                ),
                _ => {}
            }
            commits.push((
                content.commit(&repo, &format!("Commit {rank}\n\n#{rank} is the reason.")),
                change,
            ));
        }
        repo.git(&["tag", "old"]);

        let is_in_order = rng.bool();
        if !is_in_order {
            rng.shuffle(&mut commits);
        }
        let mut arguments = vec!["start", "main", "--todo", "../todo"];
        arguments.extend((rng.u8(..4) == 0).then_some("--no-in-memory"));
        let mut history = Self {
            repo,
            arguments,
            edited: Vec::new(),
            upstream,
            steps: Vec::new(),
            is_in_order,
        };
        history.plan(commits, rng);
        history
    }

    /// The todo begins with a break, so that there is always a stop at which to go around the
    /// product.
    fn plan(&mut self, commits: Vec<(String, Content)>, rng: &mut Rng) {
        let mut todo = "break\n".to_owned();
        for (commit, change) in commits {
            let action = match rng.u8(..10) {
                0 => "drop",
                1 | 2 => "edit",
                3 if !self.steps.is_empty() => "fixup",
                4 if !self.steps.is_empty() => "squash",
                _ => "pick",
            };
            todo += &format!("{action} {commit}\n");
            match action {
                "drop" => continue,
                "edit" => self.edited.push(commit.clone()),
                _ => {}
            }
            self.steps.push((commit, change));
        }
        self.repo.write("../todo", todo);
    }

    /// An honest user, who gives the same answers for the same seed.
    pub fn user(&self, mut rng: Rng) -> impl FnMut(&Reply) -> Result<(), String> {
        let (mut edits, mut spare) = (Content::default(), SLOTS / 2 + 1..SLOTS);
        move |stop| {
            let repo = &self.repo;
            let step = self
                .steps
                .iter()
                .position(|(commit, _)| stop["replaying"]["sha"] == **commit);
            let mut content = self.upstream.clone();
            self.steps[..=step.ok_or("a stop at no step")?]
                .iter()
                .for_each(|(_, change)| content.apply(change));
            content.apply(&edits);
            let is_edit = stop["state"] == "applied";
            if !is_edit {
                for file in items(&accepted(repo.run(&["conflicts"]))?["files"]) {
                    let path = text(&file["path"]);
                    if self.is_in_order {
                        answer_by_region(repo, file, &mut rng)?;
                    } else if file["kind"] == "modify_delete" {
                        // Git no longer knows the moved file by its content, and the change has to
                        // follow by hand.
                        repo.write("moved/c", content.text("c"));
                        accepted(repo.run(&["resolve", path, "--take", "branch"]))?;
                        accepted(repo.run(&["resolve", "moved/c", "--adapt"]))?;
                    } else if let Some(name) = FILES.into_iter().find(|name| path.ends_with(name)) {
                        repo.write(path, content.text(name));
                        accepted(repo.run(&["resolve", path]))?;
                    }
                }
            }
            // An edit or an adaptation, of a line that no commit writes.
            let name = FILES[rng.usize(..2)];
            let Some(slot) = spare
                .find(|slot| slot % 4 != 0)
                .filter(|_| is_edit || rng.u8(..3) == 0)
            else {
                return Ok(());
            };
            let line = format!("{name} {slot} edited\n");
            repo.write(
                name,
                repo.read(name).replace(&format!("{name} {slot}\n"), &line),
            );
            edits.0.insert(
                (name, slot),
                Written {
                    rank: usize::MAX,
                    line,
                },
            );
            let call = if is_edit {
                vec!["amend", "--stage-tracked"]
            } else {
                vec!["resolve", "--adapt", name]
            };
            accepted(repo.run(&call)).map(drop)
        }
    }
}
