use serde_json::json;

use super::*;

fn adjacent(repo: &Sandbox, other: [&str; 3]) {
    let [base, branch, replaying] = [
        ("a\nb\n", other[0]),
        ("A\nb\n", other[1]),
        ("a\nB\n", other[2]),
    ]
    .map(|(f, g)| {
        move |repo: &Sandbox| {
            [("f", f), ("g", g)]
                .iter()
                .for_each(|(path, text)| repo.write(path, text))
        }
    });
    diverge(repo, base, branch, replaying);
}

#[test]
fn auto_resolve_composes_a_whole_stop_and_names_it() {
    let repo = Sandbox::new();
    adjacent(&repo, ["1\n2\n", "one\n2\n", "one\ntwo\n"]);
    let reply = repo
        .run(&["start", "main", "--auto-resolve"])
        .ok()
        .state("idle");
    assert_eq!(reply.each("/auto_resolved", "path"), ["f", "g"]);
    assert_eq!(
        (repo.show("HEAD:f"), repo.show("HEAD:g")),
        ("A\nB\n".into(), "one\ntwo\n".into())
    );
}

#[test]
fn auto_resolve_leaves_all_of_a_stop_that_it_cannot_finish() {
    let repo = Sandbox::new();
    adjacent(&repo, ["f(a, b)\n", "f(A, b)\n", "f(a, B)\n"]);
    let reply = repo
        .run(&["start", "main", "--auto-resolve"])
        .exits(1)
        .state("conflicted");
    assert_eq!(reply["conflicted_files"], json!(["f", "g"]));
}

#[test]
fn an_answer_that_rerere_replays_is_named_and_can_be_reopened() {
    for auto_update in ["false", "true"] {
        let repo = Sandbox::new();
        repo.git(&["config", "rerere.enabled", "true"]);
        repo.git(&["config", "rerere.autoUpdate", auto_update]);
        diverge(
            &repo,
            writes("f", "0\n"),
            writes("f", "1\n"),
            writes("f", "2\n"),
        );
        stop(&repo, &["rebase", "main"]);
        assert!(!repo.run(&["conflicts"]).warns("replayed_resolution"));
        repo.write("f", "stale\n");
        assert!(
            !repo
                .run(&["resolve", "f"])
                .ok()
                .warns("replayed_resolution")
        );
        runs("git rebase --continue && git reset -q --hard topic@{1}")(&repo);
        stop(&repo, &["rebase", "main"]);
        assert_eq!(repo.read("f"), "stale\n");
        assert!(repo.run(&["conflicts"]).warns("replayed_resolution"));
        repo.run(&["resolve", "f", "--reopen"]).ok();
        assert!(!repo.run(&["conflicts"]).warns("replayed_resolution"));
        assert_eq!(repo.git(&["config", "rerere.autoUpdate"]), auto_update);
    }
}

#[test]
fn a_file_that_a_driver_merged_silently_is_named() {
    let repo = Sandbox::new();
    repo.write(".gitattributes", "g merge=union\n");
    adjacent(&repo, ["0\n", "1\n", "2\n"]);
    stop(&repo, &["rebase", "main"]);
    let reply = repo.run(&["conflicts"]).ok();
    assert_eq!(reply.each("/warnings", "code"), ["driver_merged"]);
    says(&reply["warnings"][0]["message"], "g (merge=union)");
}
