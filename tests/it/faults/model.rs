//! Random verbs, mixed with plain git, on random histories.
//!
//! `REBASE_SAFE_SEEDS=FROM..TO` plays other seeds than the first few.

use fastrand::Rng;

use super::project::World;
use crate::support::{EPOCH, Reply, Sandbox};

const MOVES: usize = 14;
const FILES: [&str; 4] = ["a.txt", "b.txt", "dir/c.txt", "d.txt"];

struct Game {
    repo: Sandbox,
    random: Rng,
    played: Vec<String>,
    /// The branch's commits, oldest first.
    commits: Vec<String>,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut game = Self {
            repo: Sandbox::new(),
            random: Rng::with_seed(seed),
            played: Vec::new(),
            commits: Vec::new(),
        };
        let repo = &game.repo;
        repo.set_env("GIT_AUTHOR_DATE", format!("@{EPOCH} +0000"));
        FILES[..3]
            .iter()
            .for_each(|file| repo.write(file, "1\n2\n3\n4\n5\n6\n7\n"));
        repo.commit(
            "Base",
            &[(".gitignore", ".env\n"), ("notes.txt", "notes\n")],
        );
        repo.git(&["branch", "feature"]);
        for number in 0..game.random.usize(0..3) {
            game.change();
            game.repo.commit(&format!("Upstream {number}"), &[]);
        }
        game.repo.git(&["checkout", "-q", "feature"]);
        for number in 0..game.random.usize(2..6) {
            game.change();
            if game.random.u8(0..6) == 0 {
                game.repo
                    .sh("git rm -q .env || { echo example >.env; git add -f .env; }");
            }
            let is_fixup = number > 0 && game.random.u8(0..5) == 0;
            let subject = if is_fixup {
                "fixup! Commit 0".into()
            } else {
                format!("Commit {number}")
            };
            game.commits.push(game.repo.commit(&subject, &[]));
        }
        game.repo.git(&["branch", "stack", "feature~"]);
        if game.random.bool() && !game.repo.exists(".env") {
            game.repo.write(".env", "secret\n");
        }
        if game.random.bool() {
            game.repo.write("notes.txt", "notes, not committed\n");
        }
        game
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    /// Few files, lines and words, so that changes often collide or coincide.
    fn change(&mut self) {
        for _ in 0..self.random.usize(1..3) {
            let path = self.pick(&FILES);
            let path = self.repo.dir.join(path);
            let text = std::fs::read_to_string(&path).unwrap_or("1\n2\n".into());
            let mut lines: Vec<&str> = text.lines().chain(text.is_empty().then_some("")).collect();
            let line = self.random.usize(..lines.len());
            lines[line] = self.pick(&["x", "y", "z"]);
            match self.random.u8(0..10) {
                0 => drop(std::fs::remove_file(path)),
                _ => self.repo.write(path, lines.join("\n") + "\n"),
            }
        }
    }

    fn start(&mut self) -> String {
        let mut call = "start main --autostash".to_owned();
        if self.random.u8(0..3) == 0 {
            let mut commits = self.commits.clone();
            let (one, other) = (
                self.random.usize(..commits.len()),
                self.random.usize(..commits.len()),
            );
            commits.swap(one, other);
            let mut todo = String::new();
            for (index, commit) in commits.iter().enumerate() {
                let actions = [
                    "pick", "edit", "reword", "pick", "drop", "squash", "fixup", "fixup -c",
                ];
                todo += &format!(
                    "{} {commit}\n",
                    self.pick(&actions[..if index == 0 { 4 } else { 8 }])
                );
                todo += self.pick(&["", "", "", "", "break\n", "exec true\n", "exec false\n"]);
            }
            self.repo.write("../todo", &todo);
            self.played.push(format!("({})", todo.replace('\n', "; ")));
            call += " --todo ../todo";
        } else {
            call += self.pick(&[
                "",
                " --edit-every",
                " --edit stack",
                " --autosquash",
                " --reword feature=Reworded",
            ]);
            call += self.pick(&["", " --update-refs"]);
        }
        call + self.pick(&[
            "",
            "",
            " --no-in-memory",
            " --auto-resolve",
            " --check-command true",
            " --check-command false",
        ])
    }

    fn choose(&mut self, status: &Reply) -> String {
        let conflicted = status["conflicted_files"]
            .as_array()
            .unwrap()
            .iter()
            .map(|path| path.as_str().unwrap());
        let conflicted = conflicted.collect::<Vec<_>>().join(" ");
        let is_under_way = !status["operation"].is_null();
        match self.random.u8(0..10) {
            0..7 if status["state"] == "idle" && self.played.is_empty() => self.start(),
            0..2 if status["state"] == "idle" && self.played.len() < 3 => {
                "git rebase --autostash main".into()
            }
            0..6 if status["state"] == "idle" => self.start(),
            0..6 if !conflicted.is_empty() => {
                format!(
                    "resolve {conflicted} --take {}",
                    self.pick(&["branch", "replaying", "replaying", "both"])
                )
            }
            0..3 if !status.next().is_empty() => status.next()[0].replace("git rebase-safe ", ""),
            3..6 if is_under_way => {
                let moves = "git rebase --continue,git rebase --continue,git rebase --skip,git \
                    rebase --abort,git add -u,git commit --no-edit -m Mine,git commit --amend \
                    --no-edit,git reset HEAD^,git reset --hard,edit,edit,git checkout --detach \
                    main";
                self.pick(&moves.split(',').collect::<Vec<_>>()).into()
            }
            _ => {
                let moves = "proceed,proceed,proceed -m Given,proceed --allow empty_commit --allow \
                    check_failed,skip,skip --allow orphaned_fixup,amend -m Amended,amend -m \
                    Amended,amend --stage-tracked,split,split -m Piece --path a.txt,split -m \
                    Rest --rest,back,back,finish,undo,undo --redo,abort,resolve a.txt,resolve \
                    a.txt --reopen,conflicts,verify,todo,start main";
                self.pick(&moves.split(',').collect::<Vec<_>>()).into()
            }
        }
    }

    fn call(&mut self, call: &str) -> Result<Reply, String> {
        let before = self.repo.snapshot();
        let output = self.repo.sh(&format!("git-rebase-safe --json {call}"));
        if !output.stdout.starts_with(b"{") {
            return Err(format!("{call}: no answer: {output:?}"));
        }
        let reply = Reply::new(output);
        self.played.push(format!(
            "{call}: {}",
            reply.get("state").unwrap_or(&reply["error"]["code"])
        ));
        match reply.status {
            4 => Err(reply["error"].to_string()),
            2 | 3 if self.repo.snapshot() != before => Err("the refusal changed something".into()),
            _ => Ok(reply),
        }
    }

    fn status(&self) -> Result<Reply, String> {
        let status = self.repo.run(&["status"]);
        if status.status != 0 {
            return Err(status["error"].to_string());
        }
        let is_the_bases = || {
            self.repo
                .try_git(&["merge-base", "--is-ancestor", "HEAD", "main"])
                .status
                .success()
        };
        if status["can_amend"] == true
            && (is_the_bases() || status["conflicted_files"][0].is_string())
        {
            return Err("can_amend, on a commit of the base or at a conflict".into());
        }
        Ok(status)
    }

    fn play(&mut self) -> Result<(), String> {
        let home = World::of(&self.repo);
        // Until plain git meddles, the product alone is to blame for whatever a verdict finds.
        let mut is_untouched = true;
        for _ in 0..MOVES {
            let status = self.status()?;
            let call = self.choose(&status);
            if call == "edit" || call.starts_with("git ") {
                if call == "edit" {
                    self.change()
                } else {
                    drop(self.repo.sh(&call))
                }
                is_untouched = false;
                self.played.push(call);
                continue;
            }
            let reply = self.call(&call)?;
            let was_refused = reply["error"]["code"] == "cannot_amend";
            if call.starts_with("amend") && was_refused == (status["can_amend"] == true) {
                return Err(format!("can_amend was {}", status["can_amend"]));
            }
            let findings = reply["verdict"]["findings"]
                .as_array()
                .into_iter()
                .flatten();
            let mut harms = findings
                .filter(|finding| finding["allowed"] != true && finding["code"] != "branch_change");
            if let Some(finding) = harms.next().filter(|_| is_untouched) {
                return Err(finding.to_string());
            }
        }
        self.go_home()?;
        // What the game itself has edited or reset is not the product's to keep.
        if is_untouched {
            World::of(&self.repo).is_among(&[&home])
        } else {
            self.is_home_but_for_edits(&home)
        }
    }

    fn go_home(&mut self) -> Result<(), String> {
        // The product does not overwrite or remove what the game's own reset left untracked.
        if self.played.iter().any(|call| call == "git reset HEAD^") {
            self.repo
                .sh("git ls-files --error-unmatch .env || { grep -qx example .env && rm .env; }");
        }
        let status = self.status()?;
        if status["operation"] == "rebase" || status["state"] == "idle" && !status.next().is_empty()
        {
            self.call("abort")?;
        }
        let backups = self.repo.run(&["backups"]);
        let runs = backups["backups"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|backup| backup["kind"] == "rebase");
        for run in runs {
            self.call(&format!("undo {}", run["id"].as_str().unwrap()))?;
        }
        Ok(())
    }

    fn is_home_but_for_edits(&self, home: &World) -> Result<(), String> {
        // A rebase that plain git began and ended is none of ours.
        if self
            .played
            .iter()
            .any(|call| call.starts_with("git rebase --autostash"))
        {
            return Ok(());
        }
        self.repo.sh("git clean -fdq");
        World::of(&self.repo).is_among(&[home])
    }
}

/// The seeds are dealt out to two tests, which run side by side.
fn play_half(half: u64) {
    let mut lost = 0;
    for seed in crate::support::seeds(8).filter(|seed| seed % 2 == half) {
        let mut game = Game::new(seed);
        if let Err(complaint) = game.play() {
            println!("seed {seed}: {} => {complaint}", game.played.join(" > "));
            lost += 1;
        }
    }
    assert_eq!(lost, 0);
}

#[test]
fn even_seeds_lead_home() {
    play_half(0);
}

#[test]
fn odd_seeds_lead_home() {
    play_half(1);
}
