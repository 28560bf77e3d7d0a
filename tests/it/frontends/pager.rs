use super::{example, terminal::Terminal};
use crate::support::Sandbox;

fn at_a_terminal(repo: &Sandbox, arguments: &[&str]) -> Terminal {
    let mut command = repo.command("git");
    command.args(arguments);
    Terminal::run(command)
}

/// The pager's name, when one showed the history.
fn pager_of(repo: &Sandbox, arguments: &[&str]) -> Option<String> {
    let mut terminal = at_a_terminal(repo, arguments);
    let shown = terminal.expect("Add a greeting");
    assert_eq!(terminal.exit_status(), Some(0));
    shown
        .split_once("paged by ")
        .map(|(_, rest)| rest.split(':').next().unwrap().into())
}

fn pager(name: &str) -> String {
    format!("sed 's/^/paged by {name}: /'")
}

#[test]
fn the_pager_is_the_one_that_git_would_choose() {
    let repo = example();
    let history = ["rebase-safe", "history"];
    repo.set_env("PAGER", pager("PAGER"));
    assert_eq!(pager_of(&repo, &history).unwrap(), "PAGER");
    repo.git(&["config", "core.pager", &pager("core.pager")]);
    assert_eq!(pager_of(&repo, &history).unwrap(), "core.pager");
    repo.set_env("GIT_PAGER", pager("GIT_PAGER"));
    assert_eq!(pager_of(&repo, &history).unwrap(), "GIT_PAGER");

    assert_eq!(
        pager_of(&repo, &["--no-pager", "rebase-safe", "history"]),
        None
    );
    assert_eq!(
        pager_of(
            &repo,
            &["-c", "pager.rebase-safe=false", "rebase-safe", "history"]
        ),
        None
    );
    assert_eq!(pager_of(&repo, &["rebase-safe", "history", "--json"]), None);
    assert!(!repo.text(&["history"]).contains("paged by"));
}

#[test]
fn a_missing_pager_does_not_swallow_the_report() {
    let repo = example();
    repo.set_env("GIT_PAGER", "no-such-pager");
    assert_eq!(pager_of(&repo, &["rebase-safe", "history"]), None);
}

#[test]
fn a_short_report_is_never_paged() {
    let repo = example();
    repo.set_env("GIT_PAGER", pager("GIT_PAGER"));
    assert!(
        !at_a_terminal(&repo, &["rebase-safe", "status"])
            .expect("feature")
            .contains("paged by")
    );
}
