//! How the time of each verb grows when the branch has ten times the commits.

use anyhow::Result;

use crate::{
    histories::{self, Shape},
    timing::{Bench, RESTORE, Repo, SAVE},
};

const FILES: usize = 2_000;

struct Case {
    name: &'static str,
    shape: Shape,
    /// Brings the repository to where the timed command begins.
    prepare: &'static str,
    /// The timed command.
    ours: &'static str,
    /// How plain git reaches the same trees. It only checks ours, and is not timed.
    gits: &'static str,
}

const NOTHING: &str = ":";
const FINISH: &str = "git rebase-safe start main";
const STOP: &str = "git rebase-safe start main; test $? = 1";

/// The new word is as long as the old, since the stream gives each message's length.
const REWORD_ALL: &str = "git fast-export --no-data --reference-excluded-parents main..feature |
    sed s/^Change/Edited/ | git fast-import --quiet --force";

/// For the rewrites that leave no subject to pair the commits by.
const VERIFY_BY_CONTENT: &str = "git rebase-safe verify before --base main~1 \
    --allow folded_commit --allow author_changed --allow message_changed";

/// Gives `feature` an upstream that is at `main`. The remote lies where `SAVE` copies it too.
const TRACK_MAIN: &str = "git init -q --bare .git/remote && git remote add origin .git/remote &&
    git push -q origin main:feature && git branch -q -u origin/feature";

const CASES: &[Case] = &[
    Case {
        name: "start, plain",
        shape: Shape::Plain,
        prepare: NOTHING,
        ours: "git rebase-safe start main",
        gits: "git rebase -q main",
    },
    Case {
        name: "start --autosquash, half of them fixups",
        shape: Shape::Fixups,
        prepare: NOTHING,
        ours: "git rebase-safe start main --autosquash",
        gits: "git rebase -q -i --autosquash main",
    },
    Case {
        name: "start --update-refs, a branch on each",
        shape: Shape::Stacked,
        prepare: NOTHING,
        ours: "git rebase-safe start main --update-refs",
        gits: "git rebase -q --update-refs main",
    },
    Case {
        name: "start --rebase-merges, a fifth of them merges",
        shape: Shape::Merges,
        prepare: NOTHING,
        ours: "git rebase-safe start main --rebase-merges",
        gits: "git rebase -q --rebase-merges main",
    },
    Case {
        name: "start, all of them upstream",
        shape: Shape::Upstream,
        prepare: NOTHING,
        ours: "git rebase-safe start main",
        gits: "git rebase -q main",
    },
    Case {
        name: "start, overlapping with the base in every file",
        shape: Shape::Overlapping,
        prepare: NOTHING,
        ours: "git rebase-safe start main",
        gits: "git rebase -q main",
    },
    Case {
        name: "preflight",
        shape: Shape::Plain,
        prepare: NOTHING,
        ours: "git rebase-safe preflight main",
        gits: NOTHING,
    },
    Case {
        name: "verify of a rebase",
        shape: Shape::Plain,
        prepare: FINISH,
        ours: "git rebase-safe verify",
        gits: NOTHING,
    },
    Case {
        name: "verify of a squash",
        shape: Shape::Plain,
        prepare: "git reset -q --soft main~1 && git commit -qm All",
        ours: VERIFY_BY_CONTENT,
        gits: NOTHING,
    },
    Case {
        name: "verify of a rewording of all",
        shape: Shape::Plain,
        prepare: REWORD_ALL,
        ours: VERIFY_BY_CONTENT,
        gits: NOTHING,
    },
    Case {
        name: "status",
        shape: Shape::OneConflict,
        prepare: STOP,
        ours: "git rebase-safe status",
        gits: NOTHING,
    },
    Case {
        name: "todo",
        shape: Shape::OneConflict,
        prepare: STOP,
        ours: "git rebase-safe todo",
        gits: NOTHING,
    },
    Case {
        name: "conflicts",
        shape: Shape::OneConflict,
        prepare: STOP,
        ours: "git rebase-safe conflicts",
        gits: NOTHING,
    },
    Case {
        name: "resolve",
        shape: Shape::OneConflict,
        prepare: STOP,
        ours: "git rebase-safe resolve d1 --take replaying",
        gits: "git checkout -q --theirs d1/e0/f1000.txt && git add -u",
    },
    Case {
        name: "proceed",
        shape: Shape::OneConflict,
        prepare: "git rebase-safe start main; git rebase-safe resolve d1 --take replaying",
        ours: "git rebase-safe proceed",
        gits: "git rebase --continue",
    },
    Case {
        name: "skip",
        shape: Shape::OneConflict,
        prepare: STOP,
        ours: "git rebase-safe skip",
        gits: "git rebase --skip",
    },
    Case {
        name: "back to the previous stop",
        shape: Shape::Plain,
        prepare: "git rebase-safe start main --edit middle --edit feature && git tag first-stop &&
            git rebase-safe proceed",
        ours: "git rebase-safe back",
        gits: "git checkout -q --detach first-stop",
    },
    Case {
        name: "amend",
        shape: Shape::Plain,
        prepare: "git rebase-safe start main --edit middle && echo more >>d1/e0/f1000.txt",
        ours: "git rebase-safe amend --stage-tracked",
        gits: "git commit -q -a --amend --no-edit",
    },
    Case {
        name: "split",
        shape: Shape::Plain,
        prepare: "git rebase-safe start main --edit middle && echo more >>d0/e0/f1.txt &&
            git rebase-safe amend --stage-tracked",
        ours: "git rebase-safe split -m First --path d0 && git rebase-safe split -m Second --rest",
        gits: NOTHING,
    },
    Case {
        name: "finish, after plain git ended the rebase",
        shape: Shape::Plain,
        prepare: "git rebase-safe start main --edit middle && git rebase --continue",
        ours: "git rebase-safe finish",
        gits: NOTHING,
    },
    Case {
        name: "abort",
        shape: Shape::OneConflict,
        prepare: STOP,
        ours: "git rebase-safe abort",
        gits: "git rebase --abort",
    },
    Case {
        name: "undo",
        shape: Shape::Plain,
        prepare: FINISH,
        ours: "git rebase-safe undo",
        gits: "git checkout -q -B feature before",
    },
    Case {
        name: "backups",
        shape: Shape::Plain,
        prepare: FINISH,
        ours: "git rebase-safe backups",
        gits: NOTHING,
    },
    Case {
        name: "history, the log of one file",
        shape: Shape::Plain,
        prepare: NOTHING,
        ours: "git rebase-safe history d0/e0/f0.txt",
        gits: NOTHING,
    },
    Case {
        name: "read, a file as it was",
        shape: Shape::Plain,
        prepare: NOTHING,
        ours: "git rebase-safe read d0/e0/f0.txt --revision main~1",
        gits: NOTHING,
    },
    Case {
        name: "diff",
        shape: Shape::Plain,
        prepare: NOTHING,
        ours: "git rebase-safe diff d0 --since-sha $(git rev-parse main~1)",
        gits: NOTHING,
    },
    Case {
        name: "sync",
        shape: Shape::Plain,
        prepare: TRACK_MAIN,
        ours: "git rebase-safe sync",
        gits: "git pull -q --rebase && git push -q",
    },
];

pub fn run(bench: &Bench) -> Result<()> {
    let (few, many) = (bench.size(100), bench.size(1_000));
    let mut wanted = CASES
        .iter()
        .filter(|case| bench.wants(&format!("growth: {}", case.name)))
        .peekable();
    if wanted.peek().is_some() {
        println!("growth: {few} commits, {many} commits, the ratio, and the peak memory at {many}");
    }
    for case in wanted {
        let (short, long) = (case.prepared(bench, few)?, case.prepared(bench, many)?);
        let entry = [("ours", RESTORE, case.ours)];
        let (short_time, long_time) = (short.medians(&entry)?[0], long.medians(&entry)?[0]);
        println!(
            "  {:<48}{:>8.1} ms {:>8.1} ms {:>6.1}  {}",
            case.name,
            short_time * 1e3,
            long_time * 1e3,
            long_time / short_time,
            case.peak_memory(&long)?
        );
    }
    Ok(())
}

impl Case {
    fn prepared<'a>(&self, bench: &'a Bench, commits: usize) -> Result<Repo<'a>> {
        let repo = histories::synthetic(bench, self.shape, FILES, commits)?;
        repo.sh(self.prepare)?;
        repo.sh(SAVE)?;
        repo.ensure_same_trees(&[("ours", RESTORE, self.ours), ("git", RESTORE, self.gits)])?;
        Ok(repo)
    }

    /// The most memory that any one process takes.
    fn peak_memory(&self, repo: &Repo) -> Result<String> {
        if repo.sh("env time -f %M true").is_err() {
            return Ok("(needs GNU time)".into());
        }
        repo.sh(RESTORE)?;
        repo.sh(&format!(
            "env time -f %M -o .git/peak sh -c '{}'",
            self.ours
        ))?;
        let kilobytes: u64 = repo.sh("cat .git/peak")?.trim().parse()?;
        Ok(format!("{} MB", kilobytes / 1_000))
    }
}
