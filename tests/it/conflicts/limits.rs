use super::*;

fn many(files: usize, regions: usize) -> Sandbox {
    let version = |side: &'static str| {
        move |repo: &Sandbox| {
            let text: String = (0..regions)
                .map(|region| format!("def f{region}():\n    {side}\n\n\n\n\n"))
                .collect();
            (0..files).for_each(|file| repo.write(format!("f{file:03}.py"), &text));
        }
    };
    rebased(version("base"), version("branch"), version("replaying"))
}

#[test]
fn processes_do_not_grow_with_files_or_regions() {
    let processes = |repo: Sandbox| {
        let trace = repo.home().join("trace");
        repo.set_env("GIT_TRACE", &trace);
        repo.run(&["conflicts"]).ok();
        repo.run(&["resolve", ".", "--take", "both"]).ok();
        std::fs::read_to_string(trace)
            .unwrap()
            .matches("built-in: git")
            .count()
    };
    assert_eq!(processes(many(30, 5)), processes(many(1, 1)));
}

#[test]
fn a_report_fits_its_budget_and_its_next_steps_lead_through_the_rest() {
    let repo = many(1, 20);
    let (mut seen, mut call) = (Vec::new(), Some("git rebase-safe conflicts".to_owned()));
    while let Some(line) = call {
        let output = repo.sh(&format!("{line} --json --max-bytes 5000"));
        assert!(output.stdout.len() <= 5000);
        let reply = crate::support::Reply::new(output).ok();
        seen.extend(reply.each("/files/0/regions", "region"));
        call = reply
            .next()
            .into_iter()
            .find(|step| step.contains("--from-region"));
        assert_eq!(reply["truncated"], call.is_some());
    }
    assert_eq!(
        seen,
        (1..=20)
            .map(|region| region.to_string())
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_small_budget_names_files_before_it_shows_all_regions() {
    let reply = many(10, 5).run(&["conflicts", "--max-bytes", "6000"]).ok();
    assert_eq!(reply.each("/files", "region_count"), ["5"; 10]);
    assert_eq!(
        (
            &reply["truncated"],
            &reply["files"][0]["regions"][0]["region"]
        ),
        (&true.into(), &1.into())
    );
}

#[test]
fn long_runs_and_lines_are_elided_unless_all_is_asked_for() {
    let long = |word: &str| format!("{} {word} {}\n", "é".repeat(3000), "y".repeat(3000));
    let repo = conflicted(
        "f",
        [
            long("base"),
            long("branch"),
            (0..200).map(|line| format!("{line}\n")).collect(),
        ],
    );
    let region = &only_file(&repo)["regions"][0];
    says(&region["branch"]["diff"], "é branch y");
    says(
        &region["replaying"]["diff"],
        "+19\n... 160 more added lines\n+180\n",
    );
    assert!(region.to_string().len() < 3000 && !region.to_string().contains('\u{fffd}'));
    says(
        &repo.run(&["conflicts", "--full"])["files"][0]["regions"][0]["branch"]["diff"],
        &long("branch"),
    );
}

#[test]
fn a_file_too_large_to_show_is_still_resolved_by_side() {
    let filler = format!("{}\n", "x".repeat(33 << 20));
    let repo = conflicted("f", two_regions().map(|text| text + &filler));
    let file = only_file(&repo);
    assert_eq!(
        (&file["too_large"], &file["regions"]),
        (&true.into(), &Value::Array(Vec::new()))
    );
    repo.run(&["resolve", "f", "--take", "replaying"]).ok();
    assert!(repo.read("f") == answered("replaying 10\n", "replaying 20\n") + &filler);
}
