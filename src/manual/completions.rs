//! Completion scripts, made to be found by git's own completion after `git rebase-safe `.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use super::File;
use super::values::Values;
use clap::ArgAction;
use clap::builder::Resettable;

const PROGRAM: &str = env!("CARGO_PKG_NAME");
pub const ZSH_FOLDER: &str = "share/zsh/site-functions";
pub const POWERSHELL_SCRIPT: &str = "share/powershell/git-rebase-safe.ps1";

pub fn all(command: &Command) -> Vec<File> {
    let command = with_gits_spelling(command.clone()).disable_help_subcommand(true);
    let file = |path: &str, text: String| File {
        path: path.into(),
        text,
    };
    vec![
        file(
            "share/bash-completion/completions/git-rebase-safe",
            bash(command.clone()),
        ),
        file(&format!("{ZSH_FOLDER}/_git-rebase-safe"), zsh(&command)),
        file(
            "share/fish/vendor_completions.d/git-rebase-safe.fish",
            fish(&command),
        ),
        file(
            "share/fish/vendor_conf.d/git-rebase-safe-hook.fish",
            include_str!("shells/hook.fish").into(),
        ),
        file(POWERSHELL_SCRIPT, generated(Shell::PowerShell, &command)),
    ]
}

/// With no verb, the options are those of `start`, and those by which git goes on with a rebase.
fn with_gits_spelling(command: Command) -> Command {
    const ACTIONS: [(&str, &str); 6] = [
        ("continue", "Commit what is staged and go on"),
        ("skip", "Drop the commit being applied and go on"),
        ("abort", "Give up and return to the start"),
        ("quit", "Give up and stay"),
        ("edit-todo", "Edit the steps that are left"),
        ("show-current-patch", "Show the commit being applied"),
    ];
    let start = command
        .find_subcommand("start")
        .into_iter()
        .flat_map(Command::get_arguments);
    let options = start.filter(|arg| !arg.is_positional() && !arg.is_hide_set());
    let options: Vec<Arg> = options
        .map(|arg| arg.clone().conflicts_with(Resettable::Reset))
        .collect();
    let action = |(name, help)| {
        Arg::new(name)
            .long(name)
            .help(help)
            .action(ArgAction::SetTrue)
    };
    command.args(options).args(ACTIONS.map(action))
}

/// Clap's script. It knows only fixed words, so a function's name stands in for what that function
/// will list.
fn generated(shell: Shell, command: &Command) -> String {
    let hint = |verb: &str, arg: Arg| match Values::of(verb, &arg) {
        Some(Values::Words(words)) => arg.value_parser(PossibleValuesParser::new(words)),
        Some(Values::Files) => arg.value_hint(ValueHint::AnyPath),
        Some(Values::Folders) => arg.value_hint(ValueHint::DirPath),
        Some(values) => match values.function() {
            Some(function) => arg.value_parser([function]),
            None => arg.value_hint(ValueHint::Other),
        },
        None => arg,
    };
    let mut command = command
        .clone()
        .mut_args(|arg| hint("", arg))
        .mut_subcommands(|verb| {
            let name = verb.get_name().to_owned();
            verb.mut_args(|arg| hint(&name, arg))
        });
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, PROGRAM, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn functions() -> impl Iterator<Item = &'static str> {
    [Values::Revisions, Values::ConflictedPaths]
        .into_iter()
        .filter_map(|values| values.function())
}

fn zsh(command: &Command) -> String {
    // With two colons, no flag would be completed after a list of paths has begun.
    let script = generated(Shell::Zsh, command).replace("\n'*::", "\n'*:");
    let script = functions().fold(script, |script, name| {
        script.replace(&format!("({name})"), name)
    });
    // A first word that is no verb is BASE, and what follows it is for `start`.
    let verbs: Vec<&str> = command
        .get_subcommands()
        .flat_map(Command::get_name_and_visible_aliases)
        .collect();
    let script = script.replace("(start)\n", &format!("(start|^({}))\n", verbs.join("|")));
    let list_of_verbs = format!("_describe -t commands '{PROGRAM} commands' commands \"$@\"\n");
    let script = script.replace(
        &list_of_verbs,
        &format!("{list_of_verbs}    __git_rebase_safe_revisions\n"),
    );
    let body = script
        .split_once('\n')
        .map_or(&*script, |(_compdef, body)| body);
    format!("{}{body}", include_str!("shells/values.zsh"))
}

fn fish(command: &Command) -> String {
    let script = generated(Shell::Fish, command);
    let mut script = functions().fold(script, |script, name| {
        script.replace(&format!("{name}\\t''"), &format!("({name})"))
    });
    // Clap's script leaves out positionals.
    for verb in command.get_subcommands() {
        let offer = match verb
            .get_positionals()
            .next()
            .and_then(|arg| Values::of(verb.get_name(), arg))
        {
            Some(Values::Files) => "-F".into(),
            values => match values.and_then(|values| values.function()) {
                Some(function) => format!("-f -a \"({function})\""),
                None => "-f".into(),
            },
        };
        let names = verb.get_name_and_visible_aliases().join(" ");
        script += &format!(
            "complete -c {PROGRAM} -n \"__fish_git_rebase_safe_using_subcommand {names}\" {offer}\n"
        );
    }
    // A first word that is no verb is BASE, and what follows it is for `start`.
    let verbs: Vec<&str> = command
        .get_subcommands()
        .flat_map(Command::get_name_and_visible_aliases)
        .collect();
    let has_no_verb = "__git_rebase_safe_has_no_verb";
    let test = format!(
        "function {has_no_verb}\n    not __fish_seen_subcommand_from {}\nend\n",
        verbs.join(" ")
    );
    let is_option = |line: &str| line.starts_with("complete ") && line.contains(" -l ");
    let widen = |line: &str| {
        if is_option(line) {
            line.replace("__fish_git_rebase_safe_needs_command", has_no_verb)
        } else {
            line.into()
        }
    };
    let mut script: String = script.split_inclusive('\n').map(widen).collect();
    script += &format!(
        "complete -c {PROGRAM} -n \"{has_no_verb}\" -f -a \"(__git_rebase_safe_revisions)\"\n"
    );
    format!("{}\n{test}\n{script}", include_str!("shells/values.fish"))
}

/// Clap's script cannot start in the middle of git's command line, so this one only fills two
/// tables.
fn bash(mut command: Command) -> String {
    command.build();
    let verbs: Vec<&str> = command
        .get_subcommands()
        .flat_map(Command::get_name_and_visible_aliases)
        .collect();
    let (mut flags, mut values) = (
        String::new(),
        format!("    '':) kind='revisions {}' ;;\n", verbs.join(" ")),
    );
    let named = command
        .get_subcommands()
        .map(|verb| (verb.get_name_and_visible_aliases(), verb));
    for (names, verb) in [(vec!["''"], &command)].into_iter().chain(named) {
        let shown = || verb.get_arguments().filter(|arg| !arg.is_hide_set());
        let all: Vec<String> = shown().flat_map(spellings).collect();
        flags += &format!("    {}) echo '{}' ;;\n", names.join(" | "), all.join(" "));
        let is_root = verb.has_subcommands();
        for arg in shown().filter(|arg| {
            (is_root || !arg.is_global_set()) && arg.get_index().is_none_or(|at| at == 1)
        }) {
            let kind = match Values::of(verb.get_name(), arg) {
                None => continue,
                Some(Values::Words(words)) => format!("'words {}'", words.join(" ")),
                Some(Values::Revisions) => "revisions".into(),
                Some(Values::ConflictedPaths) => "conflicted".into(),
                Some(Values::Files | Values::Folders) => "files".into(),
                Some(Values::Nothing) => "nothing".into(),
            };
            let places = if arg.is_positional() {
                vec![String::new()]
            } else {
                spellings(arg)
            };
            let names = if arg.is_global_set() {
                &["*"][..]
            } else {
                &names
            };
            let cases = names
                .iter()
                .flat_map(|name| places.iter().map(move |place| format!("{name}:{place}")));
            values += &format!(
                "    {}) kind={kind} ;;\n",
                cases.collect::<Vec<_>>().join(" | ")
            );
        }
    }
    include_str!("shells/template.bash")
        .replace("    # FLAGS\n", &flags)
        .replace("    # VALUES\n", &values)
}

fn spellings(arg: &Arg) -> Vec<String> {
    let long = arg.get_long().map(|long| format!("--{long}"));
    long.into_iter()
        .chain(arg.get_short().map(|short| format!("-{short}")))
        .collect()
}
