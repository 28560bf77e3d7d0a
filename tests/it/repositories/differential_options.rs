//! With the committer date fixed, a command line of `git rebase` gives the very same commits here.

use crate::support::Sandbox;

/// `feature` is checked out and was on `main` before. `stacked` is in it, and `side` is merged into
/// `merged`. `main` once had the commit `withdrawn`, on which `late` is built.
const HISTORY: &str = r#"
export GIT_AUTHOR_DATE='@1600000000 +0200'
commit() { git add -A; git commit -q --allow-empty -m "$1"; }
change() { sed "s/^$2\$/$3/" "$1" >new; mv new "$1"; }
seq 30 >f; seq 30 >g; commit root
git switch -qc cousin; echo c >c; commit cousin; git switch -q main
echo 0 >fork; commit fork
git switch -qc feature; change f 5 five; commit one; git branch stacked
echo two >two; commit 'two

Body.

Acked-by: A <a@example.com>'
commit empty; change f 25 fixed; commit 'fixup! one'
git switch -qc side stacked; echo side >side; commit side
git switch -qc merged feature; git merge -q --no-edit side; git merge -q --no-edit cousin
git switch -qc clashing main; change g 9 mine; echo also >also; commit clash; change g 20 mine; commit only
git switch -qc reverting main; change g 9 mine; commit there; change g mine 9; commit back
git switch -qc spaced main; change g 15 '15 and more'; commit spaced
git switch -qc redundant main; echo same >same; commit same; echo after >after; commit after
git switch -qc picked main; echo picked >picked; commit picked; echo after >after; commit after
git switch -q main; echo w >w; commit withdrawn
git switch -qc late; echo late >late; commit late
git switch -q main; git reset -q --hard HEAD~
change g 9 upstream; change g 20 upstream; change g 14 '14  '; echo same >same; commit upstream
echo picked >picked; commit 'picked upstream'
git switch -q feature
"#;

const COMMAND_LINES: &[&str] = &[
    "main",
    "-",
    "main stacked",
    "main stacked~0",
    "HEAD~2 side",
    "--onto main stacked feature",
    "--onto main... stacked",
    "--onto=main...side stacked side",
    "--keep-base main",
    "--keep-base -f --signoff main",
    "--fork-point main late",
    "--fork-point --no-fork-point main late",
    "--root --onto main side",
    "--root --committer-date-is-author-date",
    "-r main merged",
    "--rebase-merges=rebase-cousins main merged",
    "-r --no-ff --committer-date-is-author-date main merged",
    "-r --signoff -x true main merged",
    "-i --autosquash --update-refs -x 'git log -1 --format=%s >>../ran' -x 'echo . >>../ran' main",
    "-i --autosq --signoff --committer-date-is-author-date main",
    "-x 'git commit -q --amend --allow-empty -m changed' main stacked",
    "-X theirs main clashing",
    "-Xours main clashing",
    "-X ours --empty=keep main clashing",
    "-s ort -X theirs main reverting",
    "--ignore-whitespace main spaced",
    "--empty=drop main redundant",
    "--empty=keep main redundant",
    "-x true main redundant",
    "-x 'echo . >>../ran' main picked",
    "--reapply-cherry-picks --empty=keep main picked",
    "--no-keep-empty main",
    "-mkq --signoff --no-signoff --no-autostash --autostash --stat main",
    "--no-verify --no-gpg-sign --no-ff HEAD~2",
    "--root --signoff",
];

/// The branches, HEAD, the files and what the commands of `--exec` have noted.
fn outcome(repo: &Sandbox) -> String {
    let lines = "git for-each-ref refs/heads; git status --short --branch; git log --format=raw \
         --graph; cat ../ran; rm -f ../ran";
    String::from_utf8(repo.sh(lines).stdout).unwrap()
}

fn compare(lines: &[&str]) {
    let original = Sandbox::new();
    original.script(HISTORY);
    original.set_env("GIT_SEQUENCE_EDITOR", ":");
    for (number, line) in lines.iter().enumerate() {
        let [gits, ours] = ["gits", "ours"].map(|name| {
            original.script(&format!("cp -Rp . ../{name}{number}"));
            original.at(format!("../{name}{number}"))
        });
        gits.script(&format!("git rebase {line}"));
        let expected = outcome(&gits);
        let reply =
            crate::support::Reply::new(ours.sh(&format!("git rebase-safe {line} --json"))).ok();
        assert_eq!(outcome(&ours), expected, "{line}");
        assert_eq!(reply["verdict"]["ok"], true, "{line}");
        assert_eq!(reply.each("/verdict/waivers", "code"), [""; 0], "{line}");
    }
}

#[test]
fn gits_options_give_the_commits_that_git_gives() {
    compare(COMMAND_LINES);
}

#[test]
fn trailers_give_the_commits_that_git_gives_where_it_has_them() {
    if Sandbox::new().git_version() >= (2, 54) {
        compare(&[
            "--trailer 'A: 1' --trailer B=2 main",
            "-i --autosquash --signoff --trailer 'A: 1' main",
            "--root --trailer 'A: 1'",
        ]);
    }
}
