//! The command line: one loop over the verbs.

mod command;
mod current_patch;
mod git_options;
mod git_spelling;
mod hook;
mod interrupt;
mod log;
mod output;
mod pager;
mod progress;
mod setup;
mod setup_hooks;
mod tips;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{ArgMatches, FromArgMatches};

use crate::git::Repo;
use crate::mcp;
use crate::model::{Audience, Cancel, Failure, Result};
use crate::verbs::{self, Budget, Context, Effect, Frontend, Invocation};
use clap::Command;
use command::{Globals, command};
use git_options::CURRENT_PATCH;
use git_spelling::Respelled;
use output::Printer;
use pager::Pager;
use setup::Setup;

pub fn main() -> ExitCode {
    log::begin_logging();
    let typed: Vec<OsString> = std::env::args_os().collect();
    ExitCode::from(call(command::with_hidden_calls(), &typed))
}

/// Returns the exit status.
fn call(mut command: Command, typed: &[OsString]) -> u8 {
    let respelled = git_spelling::respell(&command, typed, |front| {
        Globals::in_front(front).has_upstream()
    });
    let Respelled {
        arguments,
        taken_for_base,
    } = match respelled {
        Ok(respelled) => respelled,
        Err(failure) => return usage_failure(&failure, typed),
    };
    // Only a call that fails pays for finding out whether its first word was a slip.
    let unknown_word = || {
        let word = taken_for_base.as_deref()?;
        let front = &typed[..typed.iter().position(|typed| typed == word)?];
        let repo = Repo::open(Globals::in_front(front).dir.as_deref()).ok();
        tips::unknown_word(&command::command(), repo.as_ref(), word)
    };
    match command.try_get_matches_from_mut(&arguments) {
        Ok(matches) => match matches.subcommand() {
            Some(("mcp", own)) => serve(Globals::from(&matches), own),
            Some((name, own)) => run(name, own, &Globals::from(&matches), unknown_word),
            None => 2,
        },
        Err(error) => match error.use_stderr().then(unknown_word).flatten() {
            Some(failure) => usage_failure(&failure, typed),
            None => usage_error(error, &command, &arguments),
        },
    }
}

/// `unknown_word` gives the failure that takes the place of any other, if there is one.
fn run(
    name: &str,
    matches: &ArgMatches,
    globals: &Globals,
    unknown_word: impl FnOnce() -> Option<Failure>,
) -> u8 {
    let (invocation, effect, is_paged): (Result<Invocation>, _, _) =
        match (verbs::named(name), name) {
            (Some(verb), _) => ((verb.from_matches)(matches), verb.effect, verb.paged),
            (None, CURRENT_PATCH) => (Ok(Box::new(current_patch::run)), Effect::Reads, true),
            (None, hook::NAME) => (Ok(hook::invocation(matches)), Effect::Settles, false),
            (None, _) => (setup(matches), Effect::Settles, false),
        };
    let cancel = Cancel::default();
    if effect != Effect::Reads {
        interrupt::stop_gently_on_interrupt(&cancel);
    }
    let reader = globals.reader(output::screen());
    let is_person =
        !reader.is_program() && std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let progress = Arc::new(progress::ProgressLine::new(output::has_colour(
        globals.colour,
        &std::io::stderr(),
    )));
    let audience = Audience {
        is_person,
        watcher: progress.clone(),
        cancel,
    };
    let context = Context::new(
        globals.dir.clone(),
        Frontend::CommandLine,
        reader,
        audience,
        globals.max_bytes,
    );

    let outcome = invocation.and_then(|invocation| verbs::invoke(invocation, effect, &context));
    progress.clear();
    let budget = globals
        .max_bytes
        .map(|max_bytes| Budget { max_bytes, effect });
    let printer = Printer::new(globals, context.prefix(), budget);
    match outcome {
        Ok(report) => {
            let pager = (is_person && is_paged)
                .then(|| Pager::chosen(&context.repository().ok()?.env.config))
                .flatten();
            printer.report(&report, pager)
        }
        Err(failure) => printer.failure(&unknown_word().unwrap_or(failure)),
    }
}

fn setup(matches: &ArgMatches) -> Result<Invocation> {
    let setup =
        Setup::from_arg_matches(matches).map_err(|error| Failure::usage(error.to_string()))?;
    Ok(Box::new(|context| {
        setup.run(context, &command(), command::examples)
    }))
}

fn serve(globals: Globals, matches: &ArgMatches) -> u8 {
    if std::io::stdin().is_terminal() {
        eprintln!(
            "This is an MCP server, for an agent's client to start. It now waits for requests; \
             Ctrl-D ends it."
        );
    }
    // Standard output belongs to the protocol.
    let printer = Printer::new(&Globals::default(), Default::default(), None);
    let settings = mcp::Settings {
        dir: globals.dir,
        is_brief: globals.brief,
        tools: matches.get_one("tools").copied().unwrap_or_default(),
    };
    mcp::serve(settings).map_or_else(|failure| printer.failure(&failure), |()| 0)
}

fn usage_error(mut error: clap::Error, command: &Command, arguments: &[OsString]) -> u8 {
    let verb = arguments
        .iter()
        .skip(1)
        .find_map(|word| command.find_subcommand(word));
    tips::improve(&mut error, verb);
    if !(wants_json(arguments) && error.use_stderr()) {
        let _ = error.print();
        return if error.use_stderr() { 2 } else { 0 };
    }
    let message = error.render().to_string();
    usage_failure(
        &Failure::usage(message.trim().trim_start_matches("error: ")),
        arguments,
    )
}

/// Prints the failure of a command line that could not be read.
fn usage_failure(failure: &Failure, arguments: &[OsString]) -> u8 {
    let globals = Globals {
        json: wants_json(arguments),
        ..Globals::default()
    };
    Printer::new(&globals, Default::default(), None).failure(failure)
}

fn wants_json(arguments: &[OsString]) -> bool {
    arguments
        .iter()
        .take_while(|argument| *argument != "--")
        .any(|argument| argument == "--json")
}
