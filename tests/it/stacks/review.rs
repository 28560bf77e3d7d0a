//! `verify --review`.

use super::Stack;

const BLAME: [&str; 9] = [
    "finding",
    "lost",
    "unasked",
    "nobody",
    "unexplained",
    "not ok",
    "allow",
    "mend",
    "verdict",
];

/// A branch of four commits on a file of forty lines.
fn branch() -> Stack {
    Stack::of(
        r#"seq -f 'line %g' 40 >text; git add text; git commit -qm Text; on -b a
        for n in 5 15 25 35; do sed -i.old "s/^line $n$/change $n/" text; rm text.old; git commit -qam "Change $n"; done"#,
    )
}

/// The text, which must be shorter than that of git and blame nobody.
fn review(stack: &Stack) -> String {
    let output = stack
        .call(&["verify", "--review", "origin/a", "a"])
        .success()
        .get_output()
        .stdout
        .clone();
    let (text, gits) = (
        String::from_utf8(output).unwrap(),
        stack.git(&["range-diff", "origin/main", "origin/a", "a"]),
    );
    assert!(
        text.len() < gits.len() && text.lines().count() <= gits.lines().count(),
        "{text}\n{gits}"
    );
    let json = stack
        .run(&["verify", "--review", "origin/a", "a"])
        .ok()
        .json
        .to_string();
    assert!(
        !BLAME
            .iter()
            .any(|word| (text.clone() + &json).to_lowercase().contains(word)),
        "{text}{json}"
    );
    text
}

fn changes(stack: &Stack) -> Vec<String> {
    stack
        .run(&["verify", "--review", "origin/a", "a"])
        .ok()
        .each("/review/commits", "change")
}

#[test]
fn each_change_is_shown_once_and_nothing_of_the_base() {
    let stack = branch();
    stack.they(
        "main",
        "{ echo 'of the base'; cat text; } >new; mv new text; git commit -qam Base",
    );
    stack.we(
        "git rebase -q origin/main; safe start origin/main --drop a~ --reword 'a~3=Change \
         the fifth'",
    );
    stack.we("sed -i.old 's/change 15/better 15/' text; rm text.old; safe absorb; add extra");
    assert_eq!(
        changes(&stack),
        ["reworded", "changed", "dropped", "unchanged", "added"]
    );
    let sha = |revision: &str| stack.rev(revision)[..7].to_owned();
    let expected = format!(
        "reworded {} Change the fifth
  message -Change 5
changed {} Change 15
text
@@ -14,5 +14,5 @@
 line 13
 line 14
-change 15
+better 15
 line 16
 line 17
dropped {} Change 25 (1 file)
added {} extra
extra
@@ -0,0 +1 @@
+extra

1 other commit unchanged.
",
        sha("a~3"),
        sha("a~2"),
        sha("origin/a~"),
        sha("a")
    );
    assert_eq!(review(&stack), expected);
    let json = stack
        .run(&[
            "verify",
            "--review",
            "origin/a",
            "a",
            "--base",
            "origin/main",
        ])
        .ok();
    assert!(
        json["review"]["commits"][2]["diff"]
            .as_str()
            .unwrap()
            .starts_with("--- a/text\n+++ b/text\n@@ -23,5 +23,5 @@")
    );
}

#[test]
fn a_plain_rebase_has_nothing_to_show_even_where_it_kept_both_sides_of_a_conflict() {
    let stack = branch();
    stack.they(
        "main",
        "sed -i.old 's/line 16/base 16/' text; rm text.old; git commit -qam Base",
    );
    stack.we("safe start origin/main; safe resolve text --take composed; safe proceed");
    assert_eq!(review(&stack), "No change in 4 commits.\n");
    assert_eq!(
        stack
            .run(&["verify", "--review"])
            .ok()
            .each("/review/commits", "change"),
        ["unchanged"; 4]
    );
}

#[test]
fn the_answer_to_a_conflict_is_shown_against_both_sides_and_has_no_markers() {
    let stack = branch();
    stack.they(
        "main",
        "sed -i.old 's/line 15/base 15/' text; rm text.old; git commit -qam Base",
    );
    stack.we("safe start origin/main; safe resolve text --region-text '1=answer 15'; safe proceed");
    let text = review(&stack);
    assert!(
        text.contains("-base 15\n-change 15\n+answer 15\n") && !text.contains("<<<"),
        "{text}"
    );
}

#[test]
fn squashes_splits_and_moves_are_named() {
    let stack = branch();
    stack.we("safe start main --fixup a~2=a~3 --move a=main");
    assert_eq!(changes(&stack), ["squashed", "unchanged", "unchanged"]);
    let text = stack.text(&["verify", "--review", "origin/a", "a"]);
    assert!(
        text.contains("squashed") && text.contains("moved") && !text.contains("@@"),
        "{text}"
    );
    let reverse = stack.run(&["verify", "--review", "a", "origin/a"]).ok();
    assert!(
        reverse
            .each("/review/commits", "change")
            .contains(&"split".into())
    );
}

#[test]
fn an_answer_that_wipes_out_the_change_of_the_base_is_not_hidden() {
    let stack = branch();
    stack.they(
        "main",
        "sed -i.old 's/line 15/the fix/' text; rm text.old; git commit -qam Fix",
    );
    assert!(
        review(stack.we("git rebase -q -Xtheirs origin/main")).contains("\n-the fix\n change 15\n")
    );
}
