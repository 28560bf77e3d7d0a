//! Completion after `git rebase-safe `, through git's own completion, in real shells.

use super::{example, terminal::Terminal};
use crate::support::Sandbox;

/// What is typed before Tab, and the last word afterwards.
const CASES: [(&str, &str); 15] = [
    ("prefl", "preflight"),
    ("feat", "feature"),
    ("-i origin/m", "origin/main"),
    ("--contin", "--continue"),
    ("main --keep-b", "--keep-base"),
    ("--json contin", "continue"),
    ("start --check-c", "--check-command"),
    ("start --autosquash feat", "feature"),
    ("start main --onto origin/m", "origin/main"),
    ("start --allow publ", "published"),
    ("status --color al", "always"),
    ("resolve gre", "greet.py"),
    ("resolve my", "my notes.md"),
    ("resolve greet.py --take comp", "composed"),
    ("history fare", "farewell.py"),
];

/// A merge with two conflicted files, each beside a clean one that starts alike.
fn installed_at_a_conflict() -> Sandbox {
    let repo = example();
    repo.commit(
        "Mine",
        &[("my notes.md", "mine\n"), ("greed.py", ""), ("myth.md", "")],
    );
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Theirs", &[("my notes.md", "theirs\n")]);
    assert!(!repo.try_git(&["merge", "feature"]).status.success());
    repo.run(&["setup"]).ok();
    repo
}

fn completes_at_the_prompt(shell: &str, arguments: &[&str], preparation: &str) {
    let repo = installed_at_a_conflict();
    let mut command = repo.command(shell);
    command.args(arguments);
    let mut terminal = Terminal::run(command);
    let last = r#"last() { local word; for word; do :; done; echo "<$word>"; }"#;
    terminal.press(&format!(
        "{preparation}; {last}; PS1=$(echo READY | tr A-Z a-z)%%\n"
    ));
    terminal.expect("ready%");
    for (typed, completed) in CASES {
        // Tab, then Ctrl-A to put a command in front that prints the last word.
        terminal.press(&format!("git rebase-safe {typed}\t\x01last \n"));
        let shown = terminal.expect(">\r\n");
        assert!(
            shown.contains(&format!("<{completed}>")),
            "{typed}: {shown:?}"
        );
    }
}

#[test]
#[ignore = "needs bash-completion"]
fn bash_completes_verbs_flags_revisions_and_conflicted_paths() {
    completes_at_the_prompt(
        "bash",
        &["--norc", "--noprofile"],
        ". /usr/share/bash-completion/bash_completion",
    );
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_verbs_flags_revisions_and_conflicted_paths() {
    let preparation = "bindkey -e; fpath=(~/.local/share/zsh/site-functions $fpath); autoload -U \
        compinit; compinit -u";
    completes_at_the_prompt("zsh", &["-f"], preparation);
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_verbs_flags_revisions_and_conflicted_paths() {
    let repo = installed_at_a_conflict();
    for (typed, completed) in CASES {
        let asked = repo
            .command("fish")
            .args(["-c", &format!("complete -C 'git rebase-safe {typed}'")])
            .output();
        let offered = String::from_utf8(asked.unwrap().stdout).unwrap();
        let mut words: Vec<&str> = offered
            .lines()
            .map(|line| line.split('\t').next().unwrap())
            .collect();
        words.dedup();
        assert_eq!(words, [completed], "{typed}");
    }
}
