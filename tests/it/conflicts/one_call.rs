//! Reading and answering a stop with one call.

use serde_json::json;

use super::{answered, diverge, only_file, says, tenth_lines, three_conflicts, two_regions};
use crate::support::Sandbox;

/// `f` and `g=h` each have `two_regions`.
pub fn stopped() -> Sandbox {
    let repo = Sandbox::new();
    let [base, branch, replaying] = two_regions().map(|text| {
        move |repo: &Sandbox| ["f", "g=h"].iter().for_each(|path| repo.write(path, &text))
    });
    diverge(&repo, base, branch, replaying);
    let stop = repo.run(&["start", "main"]).state("conflicted");
    assert_eq!(stop["conflicts"], repo.run(&["conflicts"])["files"]);
    repo
}

#[test]
fn a_script_needs_one_call_for_each_stop() {
    let repo = three_conflicts();
    let (mut reply, mut calls) = (repo.run(&["start", "main"]), 0);
    while let Some(path) = reply["conflicts"][0]["path"].as_str() {
        let stop = reply["stop_id"].as_str().unwrap();
        let call = [
            "resolve",
            "--answer",
            &format!("{path}=branch"),
            "--proceed",
            "--expect-stop",
            stop,
        ]
        .map(String::from);
        let call = call.each_ref().map(String::as_str);
        (reply, calls) = (repo.run(&call), calls + 1);
        repo.refused("stop_moved", &call);
    }
    assert_eq!((calls, &reply.ok()["verdict"]["ok"]), (3, &json!(true)));
    assert_eq!(tenth_lines(&repo), ["up a b c"; 3]);
}

#[test]
fn further_files_get_one_choice_or_one_for_each_region_and_the_text_is_shown() {
    let repo = stopped();
    let done = repo
        .run(&[
            "resolve",
            "f",
            "--take",
            "branch",
            "--answer",
            "g=h=Both, replaying",
            "--proceed",
        ])
        .ok();
    assert_eq!(repo.show("topic:f"), answered("branch 10\n", "branch 20\n"));
    assert_eq!(
        repo.show("topic:g=h"),
        answered("branch 10\nreplaying 10\n", "replaying 20\n")
    );
    assert_eq!(
        done["results"][0],
        json!({"path": "g=h", "region": 1, "lines": [10, 11], "text": "branch 10\nreplaying 10\n"})
    );
    assert_eq!(done["results"][1]["lines"], json!([21, 21]));
}

#[test]
fn all_the_answers_of_a_call_are_given_or_none() {
    let repo = stopped();
    for (code, second) in [
        ("no_such_choice", "g=h=branch,branch,branch"),
        ("no_such_choice", "g=h=moved"),
        ("usage", "g=h=theirs"),
        ("usage", "f=both"),
        ("usage", "nothing"),
        ("not_conflicted", "typo=branch"),
        ("invalid_path", "../outside=branch"),
    ] {
        repo.refused(
            code,
            &[
                "resolve",
                "--answer",
                "f=branch",
                "--answer",
                second,
                "--proceed",
            ],
        );
    }
}

#[test]
fn what_keeps_the_run_from_going_on_is_a_stop_with_the_answer_staged() {
    let repo = stopped();
    let stop = repo
        .run(&["resolve", "f", "--take", "both", "--proceed"])
        .exits(1)
        .state("conflicted");
    assert_eq!(stop.each("/conflicts", "path"), ["g=h"]);
    repo.write("f", "edited since\n");
    let stop = repo
        .run(&["resolve", ".", "--take", "both", "--proceed"])
        .exits(1)
        .state("resolved");
    says(&stop["warnings"][0]["message"], "unstaged_changes");
    assert_eq!(repo.rev("HEAD"), repo.rev("main"));
}

#[test]
fn the_conflicts_of_a_stop_keep_to_the_budget() {
    let repo = Sandbox::new();
    let side = |word: &'static str| {
        move |repo: &Sandbox| {
            (0..40).for_each(|file| repo.write(format!("f{file}"), format!("{word}\n").repeat(30)))
        }
    };
    diverge(&repo, side("base"), side("branch"), side("replaying"));
    let stop = repo
        .run(&["start", "main", "--max-bytes", "6000"])
        .state("conflicted");
    assert!(stop.json.to_string().len() <= 6000 && stop["conflicts"][0]["regions"][0].is_object());
    assert_eq!(stop.next(), ["git rebase-safe conflicts"]);
}

#[test]
fn no_choice_comes_first_unless_it_is_recommended() {
    let repo = stopped();
    let shown = repo.run(&["conflicts"]);
    assert!(shown["files"][0]["regions"][0].get("recommended").is_none());
    let before = repo.snapshot();
    assert!(repo.sh(&shown.next()[0]).status.success());
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn a_region_knows_its_lines_in_the_working_file_in_every_style() {
    for (style, lines) in [
        ("merge", [[10, 14], [24, 28]]),
        ("diff3", [[10, 16], [26, 32]]),
    ] {
        let repo = Sandbox::new();
        repo.git(&["config", "merge.conflictStyle", style]);
        let [base, branch, replaying] = two_regions().map(|text| super::writes("f", text));
        diverge(&repo, base, branch, replaying);
        repo.try_git(&["rebase", "main"]);
        let places = || [0, 1].map(|region| only_file(&repo)["regions"][region]["lines"].clone());
        assert_eq!(places(), lines.map(|place| json!(place)));
        // The first is answered by hand, with two lines.
        repo.script(&format!("sed -i.old '10,{}c\\\none\\\ntwo' f", lines[0][1]));
        assert_eq!(
            places(),
            [json!([10, 11]), json!([21, lines[1][1] - lines[1][0] + 21])]
        );
    }
}
