//! What to type in place of something that was refused. A wrong tip is worse than none.

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::git::{Repo, short_ref};
use crate::model::{Failure, meant};

/// Words that people try as verbs, each with the way to do that.
const OTHER_WORDS: &[(&[&str], &str)] = &[
    (
        &["mergetool"],
        "`git mergetool` works at any conflict, and so does `git rebase-safe resolve PATH \
         --edit`. Then `git rebase-safe --continue`.",
    ),
    (
        &["add"],
        "To stage an answer to a conflict: git rebase-safe resolve PATH",
    ),
    (
        &["commit"],
        "To commit at a stop and go on: git rebase-safe proceed",
    ),
    (
        &["drop"],
        "To leave a commit out: git rebase-safe BASE --drop REV",
    ),
    (
        &["edit"],
        "To stop at a commit: git rebase-safe BASE --edit REV",
    ),
    (
        &["edit-todo"],
        "That is an option: git rebase-safe --edit-todo",
    ),
    (
        &["fixup", "squash"],
        "To fold a commit into another: git rebase-safe BASE --fixup REV=TARGET (or --squash), \
         or in the todo of -i.",
    ),
    (&["log"], "To list commits: git rebase-safe history"),
    (&["pull", "fetch"], "To pull and push: git rebase-safe sync"),
    (&["quit"], "That is an option: git rebase-safe --quit"),
    (
        &["rebase"],
        "`rebase-safe` stands in the place of `rebase`: git rebase-safe BASE",
    ),
    (
        &["redo"],
        "To take an undo back: git rebase-safe undo --redo",
    ),
    (
        &["reflog"],
        "To list what can be had back: git rebase-safe backups",
    ),
    (
        &["show", "show-current-patch"],
        "To see the commit at a stop: git rebase-safe --show-current-patch",
    ),
];

/// The failure for a first word that is no verb, unless it is a revision.
pub fn unknown_word(command: &Command, repo: Option<&Repo>, word: &str) -> Option<Failure> {
    if repo.is_some_and(|repo| !matches!(repo.refs.lookup(word.trim()), Ok(None))) {
        return None;
    }
    let refs = repo
        .and_then(|repo| repo.refs.refs(&["refs/heads", "refs/remotes"]).ok())
        .unwrap_or_default();
    let verbs = command
        .get_subcommands()
        .filter(|verb| !verb.is_hide_set())
        .flat_map(Command::get_name_and_visible_aliases);
    let names = verbs.chain(refs.iter().map(|known| short_ref(&known.name)));
    let tip = match OTHER_WORDS.iter().find(|(words, _)| words.contains(&word)) {
        Some((_, way)) => (*way).into(),
        None => match meant(word, names) {
            Some(name) => format!("Did you mean `{name}`?"),
            None if repo.is_some() => {
                "`git rebase-safe -h` lists the verbs. If it is a branch on a remote, fetch first."
                    .into()
            }
            // It may be a revision, and the missing repository is what has to be mended.
            None => return None,
        },
    };
    let what = if repo.is_some() {
        "is neither a verb nor a revision"
    } else {
        "is no verb, and there is no repository here in which it could be a revision"
    };
    Some(Failure::usage(format!("{word:?} {what}. {tip}")))
}

/// Replaces clap's suggestions in an error about the arguments of `verb`.
pub fn improve(error: &mut clap::Error, verb: Option<&Command>) {
    let places = [ContextKind::InvalidValue, ContextKind::InvalidArg];
    let Some(typed) = places
        .into_iter()
        .find_map(|place| error.get(place))
        .map(ToString::to_string)
    else {
        return;
    };
    let tip =
        habit_from_git(error.kind(), verb.map_or("", Command::get_name), &typed).map(String::from);
    let tip = tip.or_else(|| {
        let flags = verb?
            .get_arguments()
            .filter(|arg| !arg.is_hide_set())
            .filter_map(clap::Arg::get_long);
        let name = meant(
            typed.strip_prefix("--")?,
            flags.chain(["json", "brief", "color", "max-bytes", "help"]),
        )?;
        (error.kind() == ErrorKind::UnknownArgument).then(|| format!("did you mean --{name}?"))
    });
    if error.kind() == ErrorKind::UnknownArgument {
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Suggested);
        // It would show the flag that clap suggests as if that were required.
        error.remove(ContextKind::Usage);
    }
    if let Some(tip) = tip {
        error.insert(
            ContextKind::Suggested,
            ContextValue::StyledStrs(vec![tip.into()]),
        );
    }
}

/// What to type in place of something that works with plain git.
fn habit_from_git(kind: ErrorKind, verb: &str, typed: &str) -> Option<&'static str> {
    use ErrorKind::{InvalidValue, UnknownArgument};
    Some(match (kind, verb, typed) {
        (UnknownArgument, "start" | "preflight", "--force") => {
            "there is no --force; --allow CODE waives the one refusal that it names, and \
             --no-ff makes every commit anew"
        }
        (UnknownArgument, _, "--force" | "-f") => {
            "there is no --force; --allow CODE waives the one refusal that it names"
        }
        (UnknownArgument, "start" | "preflight", "--ours" | "--theirs") => {
            "to settle every conflict for one side, give -X theirs (your commits) or -X ours \
             (the base)"
        }
        (UnknownArgument, _, "--ours") | (InvalidValue, _, "ours") => {
            "git's ours is called branch here: resolve PATH --take branch"
        }
        (UnknownArgument, _, "--theirs") | (InvalidValue, _, "theirs") => {
            "git's theirs is called replaying here: resolve PATH --take replaying"
        }
        (UnknownArgument, "proceed", "--no-verify") => {
            "proceed runs pre-commit and commit-msg only for a new message, so leave it out"
        }
        (UnknownArgument, "amend" | "split", "--no-verify") => {
            "to skip the hooks at this stop, make the commit with plain git"
        }
        (UnknownArgument, "amend" | "proceed", "--no-edit") => {
            "no editor opens here unless you ask for one, so leave it out"
        }
        (UnknownArgument, _, "--split") => "to split a commit: split REV --piece WHAT=MESSAGE",
        (UnknownArgument, "absorb", "--and-rebase" | "-r") => {
            "absorb rewrites the commits itself, so leave it out; --fixups only makes the fixups"
        }
        (UnknownArgument, "absorb", "--force-author") => {
            "with --base REV, absorb considers everybody's commits"
        }
        _ => return None,
    })
}
