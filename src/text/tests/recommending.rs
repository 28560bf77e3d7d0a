//! Which answer is put first, and which is taken unseen.

use super::region;
use crate::text::{Choice, RemovedNames, automatic, line_end, recommend};

/// The recommendation for a region that is its whole file.
fn recommended(texts: [&str; 3]) -> Option<Choice> {
    recommended_between("", texts, "")
}

fn recommended_between(before: &str, texts: [&str; 3], after: &str) -> Option<Choice> {
    let (region, around) = (region(texts), [before, after].map(str::as_bytes));
    let line_end = line_end(region.branch).unwrap_or(b"\n");
    recommend(region, line_end, &RemovedNames::of(region), around)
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
        assert_eq!(
            recommend(region(texts), b"\n", &names, [b"", b""]).is_some(),
            is_safe
        );
    }
}

#[test]
fn two_new_releases_are_both_kept_with_the_higher_first() {
    let (high, low) = ("## 1.10\n\n- Wings.\n\n", "## 1.9.1\n\n- A fix.\n\n");
    let above = |after, one, other| recommended_between("", ["", one, other], after);
    assert_eq!(above("## 1.9\n", high, low), Some(Choice::Both));
    assert_eq!(above("## 1.9\n", low, high), Some(Choice::BothReversed));
    for after in ["", "- A note.\n", "## 2.0\n"] {
        assert_eq!(above(after, high, low), None, "{after:?}");
    }
    for other in [
        "## 1.10\n\n- Fins.\n\n",
        "## 1.9.1\n\n- A fix.\n\n\n",
        "## 1.9.2\n\n- A fix.\n\n## 1.9.1\n\n- Another.\n\n",
    ] {
        assert_eq!(above("## 1.9\n", high, other), None, "{other:?}");
    }
}

#[test]
fn new_lines_go_in_order_if_their_neighbours_are_sorted() {
    let among = |one, other| recommended_between("ant\nbee\n", ["", one, other], "yak\nzebu\n");
    assert_eq!(among("cat\n", "dog\n"), Some(Choice::Both));
    assert_eq!(among("dog\n", "cat\n"), Some(Choice::BothReversed));
    assert_eq!(among("cat\neel\n", "dog\n"), Some(Choice::List));
    assert_eq!(among("cat\n", "ape\n"), None);
    assert_eq!(among("cat\n", "  dog\n"), None);
    assert_eq!(among("cat = 1\n", "cat = 2\n"), None);
    for (before, after) in [
        ("bee\nant\n", "yak\nzebu\n"),
        ("ant\n\nbee\n", "yak\n"),
        ("", ""),
    ] {
        let found = recommended_between(before, ["", "cat\n", "dog\n"], after);
        assert_eq!(found, None, "{before:?}");
    }
}

#[test]
fn a_disagreement_is_left_open_in_a_sorted_list_too() {
    for texts in [
        ["cat\n", "dog\n", "eel\n"],
        ["cat 1\ndog\n", "dog\n", "cat 2\ndog\n"],
        ["cat\ndog 1\n", "cow\n", "cat\ndog 2\n"],
    ] {
        let found = recommended_between("ant\nbee\n", texts, "yak\nzebu\n");
        assert_eq!(found, None, "{texts:?}");
    }
}
