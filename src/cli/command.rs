//! The whole command, as clap parses and documents it.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::Styles;
use clap::{Arg, ArgAction, ArgMatches, Args, ColorChoice, Command, value_parser};

use super::git_options::CURRENT_PATCH;
use super::hook;
use super::setup::{self, Setup};
use crate::git::Repo;
use crate::mcp::ToolSet;
use crate::verbs::{self, DEFAULT_MAX_BYTES, Example, Reader, Screen};

const LONG_ABOUT: &str = "\
A git rebase that refuses the unsafe step and names the safe one, shows a conflict as what each \
side meant, and proves at the end that every commit and line is accounted for.

Type it in the place of `git rebase`: with no verb, the arguments are those of `start`. Whenever \
it stops, `status` says why and what to do next. A stopped run is an ordinary git rebase, and \
every verb works on a rebase that was begun by hand. `undo` takes a finished run back.";

const USAGE: &str = "\
git rebase-safe [GIT REBASE'S OPTIONS] [BASE [BRANCH]]
       git rebase-safe --continue | --skip | --abort | --quit | --edit-todo | --show-current-patch
       git rebase-safe [OPTIONS] <VERB>";

const FIRST_STEPS: &[Example] = &[
    ("Rebase this branch onto main, as `start main` does", "main"),
    ("Edit the last five commits", "-i HEAD~5"),
    ("See what each side of a conflict meant", "conflicts"),
    (
        "Keep both sides' changes to a file",
        "resolve src/app.py --take composed",
    ),
    ("Carry on, to the next stop or to the verdict", "proceed"),
    (
        "Put uncommitted fixes into the commits that they correct",
        "absorb",
    ),
    ("Take it all back", "undo"),
];

const MCP_ABOUT: &str = "Serve every verb to an agent, as MCP tools on standard input and output";
const MCP_EXAMPLES: &[Example] = &[
    (
        "Serve a model, in the client's working directory",
        "mcp --brief",
    ),
    (
        "Serve a program, with structured results and their schemas",
        "mcp",
    ),
    (
        "Serve only history and sync, for one repository",
        "-C ~/notes mcp --brief --tools notes",
    ),
];

/// The options that every verb takes.
#[derive(Default)]
pub struct Globals {
    pub dir: Option<PathBuf>,
    pub json: bool,
    pub brief: bool,
    pub colour: ColorChoice,
    pub max_bytes: Option<usize>,
}

impl From<&ArgMatches> for Globals {
    fn from(matches: &ArgMatches) -> Self {
        let brief = matches.get_flag("brief");
        Self {
            dir: matches.get_one("dir").cloned(),
            json: matches.get_flag("json"),
            brief,
            colour: matches.get_one("color").copied().unwrap_or_default(),
            max_bytes: matches
                .get_one("max_bytes")
                .copied()
                .or(brief.then_some(DEFAULT_MAX_BYTES)),
        }
    }
}

impl Globals {
    /// Those in the words before a verb. One that is faulty is reported when the whole line is
    /// read.
    pub fn in_front(front: &[OsString]) -> Self {
        let matches = command()
            .subcommand_required(false)
            .arg_required_else_help(false)
            .try_get_matches_from(front);
        matches.as_ref().map(Self::from).unwrap_or_default()
    }

    pub fn reader(&self, screen: Option<Screen>) -> Reader {
        match self {
            Self { json: true, .. } => Reader::Program,
            Self { brief: true, .. } => Reader::Agent,
            _ => Reader::Person(screen),
        }
    }

    /// Whether the branch that is checked out has an upstream.
    pub fn has_upstream(&self) -> bool {
        Repo::open(self.dir.as_deref())
            .is_ok_and(|repo| matches!(repo.refs.lookup("@{upstream}"), Ok(Some(_))))
    }
}

pub fn command() -> Command {
    let global = |name: &'static str, help: &'static str| {
        Arg::new(name)
            .help(help)
            .global(true)
            .help_heading("Options of every verb")
    };
    Command::new("git-rebase-safe")
        .bin_name("git rebase-safe")
        .version(env!("CARGO_PKG_VERSION"))
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .long_about(LONG_ABOUT)
        .after_help(examples_help(FIRST_STEPS))
        .override_usage(USAGE)
        .subcommand_value_name("VERB")
        .subcommand_help_heading("Verbs")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100)
        .args([
            global("dir", "Run as if started in DIR")
                .short('C')
                .value_name("DIR")
                .value_parser(value_parser!(PathBuf)),
            global("json", "Print one JSON object, on failure too")
                .long("json")
                .action(ArgAction::SetTrue),
            global("brief", "Give each result as compact text, for an agent")
                .long("brief")
                .conflicts_with("json")
                .action(ArgAction::SetTrue),
            global("color", "When to use colour")
                .long("color")
                .value_name("WHEN")
                .value_parser(value_parser!(ColorChoice)),
            global(
                "max_bytes",
                "Cut the report to N bytes, and say what is missing",
            )
            .long("max-bytes")
            .value_name("N")
            .value_parser(value_parser!(usize)),
        ])
        .subcommands(
            verbs::all()
                .iter()
                .map(|verb| (verb.command)().after_help(examples_help(verb.examples))),
        )
        .subcommand(
            Command::new("mcp")
                .about(MCP_ABOUT)
                .arg(
                    Arg::new("tools")
                        .long("tools")
                        .value_name("SET")
                        .help("Which tools to offer")
                        .value_parser(value_parser!(ToolSet))
                        .ignore_case(true)
                        .default_value("all"),
                )
                .after_help(examples_help(MCP_EXAMPLES)),
        )
        .subcommand(
            Setup::augment_args(Command::new("setup")).after_help(examples_help(setup::EXAMPLES)),
        )
}

/// The command with the calls that are no verbs, and so have no page of the manual.
pub fn with_hidden_calls() -> Command {
    command()
        .subcommand(Command::new(CURRENT_PATCH).hide(true))
        .subcommand(hook::command())
}

/// The examples of a subcommand; for any other name, those of the whole command.
pub fn examples(name: &str) -> &'static [Example] {
    match name {
        "mcp" => MCP_EXAMPLES,
        "setup" => setup::EXAMPLES,
        _ => verbs::named(name).map_or(FIRST_STEPS, |verb| verb.examples),
    }
}

fn examples_help(examples: &[Example]) -> String {
    let heading = *Styles::default().get_header();
    let example =
        |(purpose, arguments): &Example| format!("\n  {purpose}:\n    git rebase-safe {arguments}");
    format!(
        "{heading}Examples:{heading:#}{}",
        examples.iter().map(example).collect::<String>()
    )
}
