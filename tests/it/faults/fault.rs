//! Causing one fault at one point of a call, from outside the product.

use std::{
    fs,
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{Command, Output},
};

use crate::support::{BINARY, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    KillBefore,
    KillAfter,
    /// Git and the product die together, in a hook or halfway through a checkout.
    KillInside,
    /// The product dies at one of its own renames or unlinks. It needs strace.
    KillAtWrite,
    Fail,
    Interrupt,
    InterruptInside,
    Terminate,
    Journal,
    /// Another process commits, checks out another branch, or saves two files.
    Commit,
    Switch,
    Save,
}

impl Fault {
    pub fn name(self) -> &'static str {
        match self {
            Self::KillBefore => "kill-before",
            Self::KillAfter => "kill-after",
            Self::KillInside => "kill-inside",
            Self::KillAtWrite => "kill-at-write",
            Self::Fail => "fail",
            Self::Interrupt => "interrupt",
            Self::InterruptInside => "interrupt-inside",
            Self::Terminate => "terminate",
            Self::Journal => "journal",
            Self::Commit => "commit",
            Self::Switch => "switch",
            Self::Save => "save",
        }
    }

    pub fn is_inside(self) -> bool {
        matches!(self, Self::KillInside | Self::InterruptInside)
    }

    pub fn is_meanwhile(self) -> bool {
        matches!(self, Self::Commit | Self::Switch | Self::Save)
    }

    pub fn is_kill(self) -> bool {
        matches!(
            self,
            Self::KillBefore | Self::KillAfter | Self::KillInside | Self::KillAtWrite
        )
    }
}

#[derive(Clone, Debug)]
pub struct Point {
    pub fault: Fault,
    pub call: usize,
    /// The git command, hook or system call.
    pub what: String,
    /// False for a git command that only reads.
    pub writes: bool,
}

const WRITERS: [&str; 13] = [
    "rebase",
    "cherry-pick",
    "commit",
    "reset",
    "stash",
    "update-ref",
    "update-index",
    "read-tree",
    "checkout-index",
    "checkout",
    "merge",
    "fetch",
    "push",
];

pub struct Saboteur<'a> {
    repo: &'a Sandbox,
    tools: PathBuf,
    real_git: String,
}

impl<'a> Saboteur<'a> {
    pub fn new(repo: &'a Sandbox) -> Self {
        let tools = repo.home().join("tools");
        repo.write_script(tools.join("filter"), include_str!("wrapper.sh"));
        for name in [
            "bin/git",
            "hooks/reference-transaction",
            "hooks/post-index-change",
        ] {
            fs::create_dir_all(tools.join(name).parent().unwrap()).unwrap();
            fs::hard_link(tools.join("filter"), tools.join(name)).unwrap();
        }
        repo.write(tools.join("attributes"), "* filter=fault\n");
        let real_git = String::from_utf8(repo.sh("command -v git").stdout)
            .unwrap()
            .trim()
            .into();
        Self {
            repo,
            tools,
            real_git,
        }
    }

    fn command(&self, program: &str, fault: &str, call: usize, inside: bool) -> Command {
        let (calls, temporary) = (self.tools.join("calls"), self.tools.join("tmp"));
        for folder in [&calls, &temporary] {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir_all(folder).unwrap();
        }
        let mut command = self.repo.command(program);
        command
            .process_group(0)
            .env("TMPDIR", temporary)
            .env("REAL_GIT", &self.real_git);
        command
            .env("FAULT", fault)
            .env("FAULT_AT", call.to_string());
        command
            .env("FAULT_CALLS", calls)
            .env("FAULT_ROOT", &self.repo.dir);
        if inside {
            let settings = [
                ("core.hooksPath", "hooks"),
                ("core.attributesFile", "attributes"),
                ("filter.fault.smudge", "filter"),
            ];
            command.env("GIT_CONFIG_COUNT", settings.len().to_string());
            for (index, (key, file)) in settings.iter().enumerate() {
                command.env(format!("GIT_CONFIG_KEY_{index}"), key);
                command.env(format!("GIT_CONFIG_VALUE_{index}"), self.tools.join(file));
            }
        } else if program == BINARY {
            let rest = Sandbox::search_path();
            let path = [self.tools.join("bin")]
                .into_iter()
                .chain(std::env::split_paths(&rest));
            command.env("PATH", std::env::join_paths(path).unwrap());
        }
        command
    }

    fn traced(&self, injection: Option<String>) -> Command {
        // A git process may outlive the product. Each inherits a copy of stdout, so reading that
        // waits for them all.
        let mut command = self.command("sh", "", 0, false);
        command.args(["-c", r#"exec strace "$@" 9>&1"#, "sh"]);
        command
            .args(["-e", "trace=/^(rename|unlink)", "-o"])
            .arg(self.tools.join("trace"));
        command.args(injection).arg(BINARY);
        command
    }

    pub fn run(&self, point: &Point, arguments: &[&str]) -> Output {
        let mut command = match point.fault {
            Fault::KillAtWrite => {
                let call = point.what.split('(').next().unwrap();
                self.traced(Some(format!(
                    "--inject={call}:signal=KILL:when={}",
                    point.call
                )))
            }
            fault => self.command(BINARY, fault.name(), point.call, fault.is_inside()),
        };
        let output = command.arg("--json").args(arguments).output().unwrap();
        for run in fs::read_dir(self.repo.dir.join(".git/rebase-safe/runs"))
            .into_iter()
            .flatten()
        {
            let _ = fs::remove_dir(run.unwrap().path().join("journal.json.new"));
        }
        output
    }

    /// Makes the call unharmed, and gives each call of the wrapper each of the faults.
    fn survey(&self, arguments: &[&str], faults: &[Fault], inside: bool) -> Vec<Point> {
        self.command(BINARY, "survey", 0, inside)
            .arg("--json")
            .args(arguments)
            .output()
            .unwrap();
        let record =
            |call: usize| fs::read_to_string(self.tools.join("calls").join(call.to_string())).ok();
        let points = |(call, record): (usize, String)| {
            let words: Vec<&str> = record
                .split_whitespace()
                .filter(|word| *word != "-c" && !word.contains('='))
                .collect();
            let (what, writes) = (
                words[..words.len().min(3)].join(" "),
                inside || words.iter().any(|word| WRITERS.contains(word)),
            );
            faults.iter().map(move |&fault| Point {
                fault,
                call,
                what: what.clone(),
                writes,
            })
        };
        (1..)
            .zip((1..).map_while(record))
            .flat_map(points)
            .collect()
    }

    /// Every fault at every git process that the call starts.
    pub fn points_around_git(&self, arguments: &[&str]) -> Vec<Point> {
        use Fault::*;
        let points = self.survey(
            arguments,
            &[
                KillBefore, KillAfter, Fail, Interrupt, Terminate, Journal, Commit, Switch, Save,
            ],
            false,
        );
        assert!(!points.is_empty(), "the wrapper saw no git");
        points
    }

    /// Each time that git changes a ref or the index, or checks out a file.
    pub fn points_inside_git(&self, arguments: &[&str]) -> Vec<Point> {
        self.survey(
            arguments,
            &[Fault::KillInside, Fault::InterruptInside],
            true,
        )
    }

    /// Each file in the repository that the product itself replaces or removes.
    pub fn points_at_writes(&self, arguments: &[&str]) -> Vec<Point> {
        let traced = self
            .traced(None)
            .arg("--json")
            .args(arguments)
            .output()
            .unwrap();
        assert_ne!(traced.status.code(), Some(127), "strace is needed");
        let (trace, root) = (
            self.repo.read(self.tools.join("trace")),
            format!("{}/", self.repo.dir.display()),
        );
        let mut counts = std::collections::HashMap::new();
        let point = |line: &str| {
            let call = *counts
                .entry(line.split_once('(')?.0.to_owned())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let counts =
                line.contains(&root) && line.ends_with("= 0") && !line.contains("/objects/");
            // Of files that are only being prepared, the last one counts.
            let counts = counts && (!line.contains("-next/") || line.contains("/basis"));
            counts.then(|| Point {
                fault: Fault::KillAtWrite,
                call,
                what: line.replace(&root, ""),
                writes: true,
            })
        };
        trace.lines().filter_map(point).collect()
    }
}
