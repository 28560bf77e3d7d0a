//! Offers and recommendations, from the report to the bytes that are staged.

use serde_json::json;

use super::{conflicted, diverge, only_file, says, writes};
use crate::support::Sandbox;

#[test]
fn an_offer_stages_the_text_that_it_shows() {
    for (choice, versions, wanted) in [
        (
            "list",
            ["import a, d\n", "import a, b, d\n", "import a, c, d\n"],
            "import a, b, c, d\n",
        ),
        (
            "higher-version",
            ["a==1.0\nb==1.0\n", "a==1.2\nb==1.1\n", "a==1.1\nb==1.3\n"],
            "a==1.2\nb==1.3\n",
        ),
        ("insertions", ["one\ntwo\n", "", "one\nnew\ntwo\n"], "new\n"),
        (
            "renamed",
            [
                "run(old_name)\n",
                "run(new_name)\n",
                "run(old_name)\nstop(old_name)\n",
            ],
            "run(new_name)\nstop(new_name)\n",
        ),
        (
            "prefer-branch",
            ["a = 1\nb = 1\n", "a = x\nb = 1\n", "a = y\nb = z\n"],
            "a = x\nb = z\n",
        ),
    ] {
        for end in ["\n", "\r\n"] {
            let whole = |text: &str| format!("top\n{text}bottom\n").replace('\n', end);
            let repo = conflicted("f", versions.map(whole));
            let file = only_file(&repo);
            let offers = file["regions"][0]["offers"].as_array().unwrap();
            let offer = offers
                .iter()
                .find(|offer| offer["choice"] == choice)
                .expect(choice);
            assert_eq!(offer["text"], wanted.replace('\n', end));
            let staged = repo.run(&["resolve", "f", "--take", choice]).ok();
            assert_eq!(
                (repo.show(":f"), &staged["results"][0]["text"]),
                (whole(wanted), &json!(wanted))
            );
            assert_eq!(
                staged["discarded"] == json!([]),
                matches!(choice, "list" | "renamed" | "insertions"),
                "{choice}"
            );
        }
    }
}

#[test]
fn an_offer_that_is_not_recommended_says_that_it_needs_reading() {
    let repo = conflicted(
        "f",
        ["import a, d\n", "import a, b, d\n", "import a, c, d\n"],
    );
    let shown = repo.run(&["conflicts"]);
    says(&shown["guidance"], "needs reading");
    assert!(!shown.next()[0].contains("--take") && shown.next()[1].ends_with("--take list"));
    assert!(
        repo.text(&["conflicts"])
            .contains("read it before taking it")
    );
    repo.refused(
        "no_such_choice",
        &["resolve", "f", "--take", "higher-version"],
    );
}

#[test]
fn the_first_step_takes_what_is_recommended_in_every_file() {
    let repo = Sandbox::new();
    let side = |version: &'static str, lines: &'static str| {
        move |repo: &Sandbox| {
            repo.write("folder/version", format!("version = {version}\n"));
            repo.write("lines", lines);
        }
    };
    diverge(
        &repo,
        side("1.0", "a\nb\n"),
        side("1.1", "A\nb\n"),
        side("2.0", "a\nB\n"),
    );
    let stop = repo.run(&["start", "main"]).state("conflicted");
    assert!(
        stop.next()[1].contains("--proceed --expect-stop"),
        "{:#}",
        stop.json
    );
    let step = repo.at("folder").run(&["conflicts"]).next().remove(0);
    assert_eq!(
        step,
        "git rebase-safe resolve --answer version=replaying --answer ../lines=composed"
    );
    assert!(repo.at("folder").sh(&step).status.success());
    assert_eq!(
        (repo.show(":folder/version"), repo.show(":lines")),
        ("version = 2.0\n".into(), "A\nB\n".into())
    );
}

#[test]
fn a_text_that_uses_a_name_which_the_other_side_removed_is_not_automatic() {
    let file = |import: &str, body: &str| {
        writes("f.py", format!("{import}import os\n\n\n\ndef f():\n{body}"))
    };
    let repo = Sandbox::new();
    diverge(
        &repo,
        file("import shutil\n", "    first()\n    second()\n"),
        file("", "    first(1)\n    second()\n"),
        file("import shutil\n", "    first()\n    second(shutil.which)\n"),
    );
    let stop = repo
        .run(&["start", "main", "--auto-resolve"])
        .state("conflicted");
    let region = &stop["conflicts"][0]["regions"][0];
    assert!(region["composed"]["automatic"] == false && region.get("recommended").is_none());
    let staged = repo.run(&["resolve", "f.py", "--take", "composed"]).ok();
    assert!(staged.warns("removed_name"));
    says(&staged["warnings"][0]["message"], "shutil");
}
