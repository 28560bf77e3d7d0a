//! The command line: one loop over the verbs.

mod command;
mod log;
mod output;
mod pager;
mod progress;
mod setup;
mod spelling;

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::Arc;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, FromArgMatches};

use crate::mcp;
use crate::model::{Audience, Cancel, Failure, Result};
use crate::verbs::{self, Budget, Context, Effect, Frontend, Invocation};
use command::{Globals, command};
use output::Printer;
use pager::Pager;
use setup::Setup;

pub fn main() -> ExitCode {
    log::begin_logging();
    let arguments: Vec<OsString> = std::env::args_os().collect();
    ExitCode::from(match command().try_get_matches_from(&arguments) {
        Ok(matches) => match matches.subcommand() {
            Some(("mcp", _)) => serve(Globals::from(&matches)),
            Some((name, own)) => run(name, own, &Globals::from(&matches)),
            None => 2,
        },
        Err(error) => usage_error(error, &arguments),
    })
}

fn run(name: &str, matches: &ArgMatches, globals: &Globals) -> u8 {
    let verb = verbs::named(name);
    let invocation = verb.map_or_else(|| setup(matches), |verb| (verb.from_matches)(matches));
    let effect = verb.map_or(Effect::Settles, |verb| verb.effect);

    let cancel = Cancel::default();
    if effect != Effect::Reads {
        stop_gently_on_interrupt(&cancel);
    }
    let is_person =
        !globals.json && std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let progress = Arc::new(progress::ProgressLine::default());
    let audience = Audience {
        is_person,
        watcher: progress.clone(),
        cancel,
    };
    let context = Context::new(
        globals.dir.clone(),
        Frontend::CommandLine,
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
            let is_paged = is_person && verb.is_some_and(|verb| verb.paged);
            let pager = is_paged
                .then(|| Pager::chosen(&context.repository().ok()?.env.config))
                .flatten();
            printer.report(&report, pager)
        }
        Err(failure) => printer.failure(&failure),
    }
}

fn setup(matches: &ArgMatches) -> Result<Invocation> {
    let setup =
        Setup::from_arg_matches(matches).map_err(|error| Failure::usage(error.to_string()))?;
    Ok(Box::new(|context| {
        setup.run(context, &command(), command::examples)
    }))
}

fn serve(globals: Globals) -> u8 {
    if std::io::stdin().is_terminal() {
        eprintln!(
            "This is an MCP server, for an agent's client to start. It now waits for requests; \
             Ctrl-D ends it."
        );
    }
    // Standard output belongs to the protocol.
    let printer = Printer::new(&Globals::default(), Default::default(), None);
    mcp::serve(globals.dir).map_or_else(|failure| printer.failure(&failure), |()| 0)
}

/// The first Ctrl-C asks the work to stop where `status` can explain it. The second ends the
/// process.
fn stop_gently_on_interrupt(cancel: &Cancel) {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        flag,
    };
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_default(signal, cancel.0.clone());
        let _ = flag::register(signal, cancel.0.clone());
    }
    // A closed terminal asks the same, unless `nohup` has said otherwise.
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code of ours.
    if unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } != libc::SIG_IGN {
        let _ = flag::register(libc::SIGHUP, cancel.0.clone());
    }
}

fn usage_error(mut error: clap::Error, arguments: &[OsString]) -> u8 {
    if let Some(tip) = habit_from_git(&error) {
        error.remove(ContextKind::SuggestedArg);
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
    let wants_json = arguments
        .iter()
        .take_while(|argument| *argument != "--")
        .any(|argument| argument == "--json");
    if !(wants_json && error.use_stderr()) {
        let _ = error.print();
        return if error.use_stderr() { 2 } else { 0 };
    }
    let message = error.render().to_string();
    let failure = Failure::usage(message.trim().trim_start_matches("error: "));
    Printer::new(
        &Globals {
            json: true,
            ..Globals::default()
        },
        Default::default(),
        None,
    )
    .failure(&failure)
}

/// What to type in place of something that works with plain `git rebase`.
fn habit_from_git(error: &clap::Error) -> Option<String> {
    let places = [
        ContextKind::InvalidValue,
        ContextKind::InvalidArg,
        ContextKind::InvalidSubcommand,
    ];
    let typed = places
        .into_iter()
        .find_map(|place| error.get(place))?
        .to_string();
    let has_suggestion = error.get(ContextKind::SuggestedSubcommand).is_some();
    let is_split = error
        .get(ContextKind::Usage)
        .is_some_and(|usage| usage.to_string().contains(" split"));
    Some(match (error.kind(), &*typed) {
        (ErrorKind::UnknownArgument, "--force" | "-f") => {
            "there is no --force; --allow CODE waives the one refusal that it names".into()
        }
        (ErrorKind::UnknownArgument, "--continue" | "--abort" | "--skip") => {
            format!(
                "that is a verb here: git rebase-safe {}",
                typed.trim_start_matches('-')
            )
        }
        (ErrorKind::UnknownArgument, "--exec" | "-x") => {
            "to test every commit, use start --check-command CMD".into()
        }
        (ErrorKind::UnknownArgument, "--ours") | (ErrorKind::InvalidValue, "ours") => {
            "git's ours is called branch here: resolve PATH --take branch".into()
        }
        (ErrorKind::UnknownArgument, "--theirs") | (ErrorKind::InvalidValue, "theirs") => {
            "git's theirs is called replaying here: resolve PATH --take replaying".into()
        }
        (ErrorKind::UnknownArgument, typed)
            if typed == "--split" || is_split && !typed.starts_with('-') =>
        {
            "to split a commit, stop on it with start BASE --edit REV, then call split".into()
        }
        (ErrorKind::InvalidSubcommand, _)
            if !has_suggestion || ["main", "master"].contains(&&*typed) =>
        {
            format!(
                "to rebase onto it: git rebase-safe start {}",
                crate::model::shell_word(typed.as_bytes())
            )
        }
        _ => return None,
    })
}
