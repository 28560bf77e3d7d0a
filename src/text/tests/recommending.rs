//! Which answer is put first, and which is taken unseen.

use super::region;
use crate::text::{Choice, RemovedNames, automatic, recommend};

/// The recommendation for a region that is its whole file.
fn recommended(texts: [&str; 3]) -> Option<Choice> {
    recommend(region(texts), b"\n", &RemovedNames::of(region(texts)))
}

#[test]
fn a_composition_is_recommended_if_it_is_automatic_or_one_edit_contains_the_other() {
    assert_eq!(recommended(["", "x\n", "x\ny\n"]), Some(Choice::Composed));
    assert_eq!(
        recommended(["a\nb\n", "A\nb\n", "a\nB\n"]),
        Some(Choice::Composed)
    );
    assert_eq!(recommended(["f(a, b)\n", "f(A, b)\n", "f(a, B)\n"]), None);
}

#[test]
fn a_plain_disagreement_is_left_open() {
    for texts in [
        ["a\n", "b\n", "c\n"],
        ["limit = 1\n", "limit = 2\n", "limit = 3\n"],
        ["ratio = 1.5\n", "ratio = 1.6\n", "ratio = 2.5\n"],
        ["tool 1.0.0\na\n", "tool 1.1.0\nb\n", "tool 1.2.0\nc\n"],
        ["v1.0\n", "v1.1\n", "nightly\n"],
        ["", "b\n", "c\n"],
    ] {
        assert_eq!(recommended(texts), None, "{texts:?}");
    }
}

#[test]
fn the_higher_version_goes_by_the_name_of_a_fixed_choice_if_it_can() {
    assert_eq!(
        recommended(["v1.0\n", "v1.1\n", "v1.2\n"]),
        Some(Choice::Replaying)
    );
    let crossed = ["a v1.0\nb v1.0\n", "a v1.1\nb v3.0\n", "a v1.2\nb v2.0\n"];
    assert_eq!(recommended(crossed), Some(Choice::HigherVersion));
}

#[test]
fn a_deletion_wins_over_small_edits_inside_it_only() {
    let base = "open(door)\nclose(door)\n";
    let tweaked = "open(door, wide)\nclose(door)\n";
    assert_eq!(recommended([base, "", tweaked]), Some(Choice::Branch));
    assert_eq!(recommended([base, tweaked, ""]), Some(Choice::Replaying));
    assert_eq!(recommended([base, "", &format!("{tweaked}ring()\n")]), None);
    assert_eq!(
        recommended([base, "", "open(door)\nknock()\nwait()\nclose(door)\n"]),
        None
    );
}

#[test]
fn a_removed_name_is_a_veto() {
    let texts = ["f(a, b)\n", "f(a, b, c)\n", "f(a, b)\nwarn(a)\n"];
    for (import_on_the_branch, is_safe) in [("import warn\n", true), ("", false)] {
        let files = [
            format!("import warn\n\n{}", texts[0]),
            format!("{import_on_the_branch}\n{}", texts[1]),
            format!("import warn\n\n{}", texts[2]),
        ];
        let names = RemovedNames::of(region(files.each_ref().map(String::as_str)));
        assert_eq!(automatic(region(texts), &names), is_safe);
        assert_eq!(recommend(region(texts), b"\n", &names).is_some(), is_safe);
    }
}
