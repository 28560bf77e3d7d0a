//! One man page for the command, and one for each verb.

use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::roff::tidy;
use super::{Examples, File};
use crate::model::Code;
use crate::verbs::Example;

pub const FOLDER: &str = "share/man";
const PROGRAM: &str = env!("CARGO_PKG_NAME");
/// Of the release. A page must not change with the day on which it is generated.
const DATE: &str = "2026-12-31";

const STATES: [(&str, &str); 11] = [
    ("idle", "Nothing is in progress."),
    (
        "conflicted",
        "There are unmerged paths. Read them with `conflicts` and answer them with `resolve`.",
    ),
    (
        "resolved",
        "Everything is staged, but the commit does not exist yet. `proceed` makes it.",
    ),
    (
        "applied",
        "HEAD is the commit that this step made. `amend` and `split` change it.",
    ),
    (
        "unapplied",
        "This step's commit was taken out, and is not all back in commits.",
    ),
    (
        "emptied",
        "This step would make an empty commit. `skip` drops it; `proceed --allow empty_commit` \
         keeps it.",
    ),
    ("paused", "At a `break`, or between two steps."),
    (
        "check_failed",
        "The check command failed on HEAD. `proceed` runs it again.",
    ),
    (
        "blocked",
        "Git could not do the step: a file in the way, a hook, signing, a lock or a killed \
         process.",
    ),
    ("running", "Another process is driving this worktree now."),
    (
        "unverified",
        "A run has ended, and its verdict is not ok or not yet taken. See `finish` and `undo`.",
    ),
];

/// The verbs whose report is a status.
const REPORTING_A_STATE: [&str; 8] = [
    "status", "start", "proceed", "skip", "amend", "split", "back", "abort",
];

const EXIT_STATUSES: [(&str, &str); 5] = [
    (
        "0",
        "Done, or stopped where the plan asked. A verb that only reads exits so whatever the \
         state.",
    ),
    (
        "1",
        "Needs attention: a conflict, an emptied commit, a failed check, a blocked step, a \
         verdict that is not ok, a preflight that is not safe or a sync that failed.",
    ),
    ("2", "Bad usage or a bad value."),
    ("3", "Refused. Nothing was changed."),
    ("4", "Git or the environment failed."),
];

const ENVIRONMENT: [(&str, &str); 5] = [
    (
        "GIT_EDITOR, GIT_SEQUENCE_EDITOR",
        "The editors for a person at a terminal, chosen as git chooses them.",
    ),
    (
        "REBASE_SAFE_ALLOW",
        "Under `setup --hooks`, the codes to waive for one command of plain git.",
    ),
    (
        "NO_COLOR",
        "Turns colour off, unless `--color always` is given.",
    ),
    ("COLUMNS", "The width to wrap text to."),
    (
        "GIT_PAGER, PAGER",
        "The pager for long reports at a terminal, with `core.pager`, in git's order.",
    ),
];

pub fn all(command: &Command, examples: Examples) -> Vec<File> {
    let mut command = command.clone().disable_help_subcommand(true);
    command.build();
    let verbs = command.get_subcommands().map(|verb| {
        let name = format!("{PROGRAM}-{}", verb.get_name());
        page(verb, &name, &verb_sections(verb, examples(verb.get_name())))
    });
    [page(
        &command,
        PROGRAM,
        &main_sections(&command, examples(PROGRAM)),
    )]
    .into_iter()
    .chain(verbs)
    .collect()
}

fn page(command: &Command, name: &str, own_sections: &Roff) -> File {
    let usage = command.clone().render_usage().to_string();
    let man = Man::new(
        command
            .clone()
            .display_name(name.to_owned())
            .override_usage(usage.replace("Usage: ", "")),
    )
    .title(name.to_uppercase())
    .date(DATE)
    .source(format!("{PROGRAM} {}", env!("CARGO_PKG_VERSION")))
    .manual("Git Manual");
    let mut pieces = Vec::new();
    let sections = [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_options_section,
    ];
    for section in sections {
        // Writing to memory does not fail.
        let _ = section(&man, &mut pieces);
    }
    let text = tidy(&(String::from_utf8_lossy(&pieces).into_owned() + &own_sections.render()));
    File {
        path: format!("{FOLDER}/man1/{name}.1"),
        text,
    }
}

fn main_sections(command: &Command, examples: &[Example]) -> Roff {
    let mut roff = Roff::new();
    let verbs = command.get_subcommands().map(|verb| {
        (
            verb.get_name_and_visible_aliases().join(", "),
            verb.get_about()
                .map(ToString::to_string)
                .unwrap_or_default(),
        )
    });
    table(&mut roff, "VERBS", verbs);
    roff.control("PP", []).text([roman(format!(
        "Each verb has a page of its own, such as `{PROGRAM}-start`(1)."
    ))]);
    example_section(&mut roff, examples);
    table(&mut roff, "STATES", STATES);
    let waivable: Vec<&str> = Code::ALL
        .iter()
        .filter(|code| code.is_waivable())
        .map(|code| code.name())
        .collect();
    roff.control("SH", ["REFUSALS"]).text([roman(format!(
        "A refusal has a code, says what to do, and changes nothing. There is no `--force`. \
         `--allow CODE` waives one named refusal or finding, and `--allow CODE:REV` waives it for \
         one commit. These can be waived: {}.",
        waivable.join(", ")
    ))]);
    table(&mut roff, "ENVIRONMENT", ENVIRONMENT);
    table(&mut roff, "EXIT STATUS", EXIT_STATUSES);
    roff.control("SH", ["SEE ALSO"])
        .text([roman("`git`(1), `git-range-diff`(1), `git-rebase`(1)")]);
    roff
}

fn verb_sections(verb: &Command, examples: &[Example]) -> Roff {
    let mut roff = Roff::new();
    example_section(&mut roff, examples);
    if REPORTING_A_STATE.contains(&verb.get_name()) {
        table(&mut roff, "STATES", STATES);
    }
    table(&mut roff, "EXIT STATUS", EXIT_STATUSES);
    roff.control("SH", ["SEE ALSO"])
        .text([roman(format!("`{PROGRAM}`(1)"))]);
    roff
}

fn example_section(roff: &mut Roff, examples: &[Example]) {
    roff.control("SH", ["EXAMPLES"]);
    for (purpose, arguments) in examples {
        roff.control("PP", [])
            .text([roman(format!("{}:", purpose.trim_end_matches(['.', ':'])))]);
        roff.control("RS", ["4"])
            .control("nf", [])
            .text([bold(format!("git rebase-safe {arguments}"))]);
        roff.control("fi", []).control("RE", []);
    }
}

fn table(
    roff: &mut Roff,
    heading: &str,
    rows: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
) {
    roff.control("SH", [heading]);
    for (term, meaning) in rows {
        roff.control("TP", [])
            .text([bold(term)])
            .text([roman(meaning)]);
    }
}
