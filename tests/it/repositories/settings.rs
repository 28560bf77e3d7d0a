//! Settings and variables that change what git prints or does change nothing for us.

use super::{
    configure, numbered,
    scenario::{ORDINARY, Scenario},
};
use crate::support::Sandbox;

#[test]
fn settings_that_change_what_git_prints() {
    let enter = |repo: Sandbox| {
        configure(
            &repo,
            &[
                ("rebase.abbreviateCommands", "true"),
                ("rebase.instructionFormat", "%an%nexec false%n%B"),
                ("rebase.stat", "true"),
                ("merge.conflictStyle", "zdiff3"),
                ("merge.verbosity", "5"),
                ("commit.cleanup", "strip"),
                ("commit.verbose", "true"),
                ("core.commentChar", ";"),
                ("core.abbrev", "4"),
                ("color.ui", "always"),
                ("color.diff", "always"),
                ("diff.noprefix", "true"),
                ("diff.external", "false"),
                ("diff.context", "0"),
                ("diff.relative", "true"),
                ("diff.renames", "copies"),
                ("format.pretty", "oneline"),
                ("log.showSignature", "true"),
                ("log.decorate", "full"),
                ("log.date", "relative"),
                ("i18n.logOutputEncoding", "ISO-8859-1"),
                ("status.showUntrackedFiles", "no"),
                ("status.showStash", "true"),
                ("status.branch", "true"),
            ],
        );
        for (name, value) in [
            ("LC_ALL", "C.UTF-8"),
            ("LANG", "de_DE.UTF-8"),
            ("LANGUAGE", "de"),
            ("COLUMNS", "20"),
        ] {
            repo.set_env(name, value);
        }
        repo
    };
    Scenario {
        enter,
        caller: |repo| repo.at("near"),
        ..ORDINARY
    }
    .play();
}

#[test]
fn settings_that_change_what_git_does() {
    let enter = |repo: Sandbox| {
        configure(
            &repo,
            &[
                ("rebase.backend", "apply"),
                ("rebase.rebaseMerges", "true"),
                ("rebase.forkPoint", "true"),
                ("rebase.autoSquash", "true"),
                ("rebase.autoStash", "true"),
                ("rebase.updateRefs", "true"),
                ("rebase.missingCommitsCheck", "error"),
                ("rebase.rescheduleFailedExec", "true"),
                ("merge.conflictStyle", "diff3"),
                ("merge.ff", "only"),
                ("commit.cleanup", "verbatim"),
                ("core.commentChar", "auto"),
                ("core.logAllRefUpdates", "false"),
                ("core.editor", "false"),
                ("sequence.editor", "false"),
                ("diff.algorithm", "minimal"),
                ("safe.bareRepository", "explicit"),
            ],
        );
        repo
    };
    let caller = |repo: &Sandbox| {
        let caller = repo.at(".");
        for name in [
            "GIT_EDITOR",
            "GIT_SEQUENCE_EDITOR",
            "GIT_EXTERNAL_DIFF",
            "GIT_PAGER",
            "GIT_REFLOG_ACTION",
        ] {
            caller.set_env(name, "false");
        }
        for name in ["GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_TRACE"] {
            caller.set_env(name, "1");
        }
        caller
    };
    Scenario {
        enter,
        caller,
        ..ORDINARY
    }
    .play();
}

#[test]
fn messages_stored_in_another_encoding_with_scissors() {
    let enter = |repo: Sandbox| {
        configure(
            &repo,
            &[
                ("i18n.commitEncoding", "ISO-8859-1"),
                ("commit.cleanup", "scissors"),
            ],
        );
        repo
    };
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn the_apply_backend_is_not_left_to_patch_the_wrong_one_of_two_equal_blocks() {
    let repo = Sandbox::new();
    let (block, changed, preface) = (
        numbered("b", &[]),
        numbered("b", &[(6, "mine")]),
        numbered("p", &[]),
    );
    repo.commit("Base", &[("f", &format!("{block}{block}"))]);
    repo.git(&["branch", "feature"]);
    repo.commit("Upstream", &[("f", &format!("{preface}{block}{block}"))]);
    repo.git(&["checkout", "-q", "feature"]);
    let old_tip = repo.commit("Mine", &[("f", &format!("{block}{changed}"))]);
    configure(&repo, &[("rebase.backend", "apply")]);

    repo.git(&["rebase", "main"]);
    assert_eq!(repo.read("f"), format!("{preface}{changed}{block}"));
    repo.run(&["verify", &old_tip, "--base", "main"]).exits(1);
    repo.git(&["reset", "-q", "--hard", &old_tip]);
    repo.run(&["start", "main", "--no-in-memory"]).ok();
    assert_eq!(repo.read("f"), format!("{preface}{block}{changed}"));
}
