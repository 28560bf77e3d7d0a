//! Making both sides' edits of a region.

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use super::text;
use crate::{
    model::fuzz::config,
    text::{Region, compose, words},
};

/// The composed text, and whether it may be applied unseen.
fn composed(base: &str, branch: &str, replaying: &str) -> Option<(String, bool)> {
    let composed = compose(Region {
        base: base.as_bytes(),
        branch: branch.as_bytes(),
        replaying: replaying.as_bytes(),
    })?;
    Some((
        String::from_utf8(composed.text).unwrap(),
        composed.automatic,
    ))
}

/// What one side does to one line of the base.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Keep,
    Change,
    Delete,
    InsertAfter,
}

fn edit() -> impl Strategy<Value = Edit> {
    select(&[Edit::Keep, Edit::Change, Edit::Delete, Edit::InsertAfter])
}

/// A text of distinct lines, each with its edit made. New lines bear the name of the `side`.
fn edited(edits: impl IntoIterator<Item = (Edit, &'static str)>) -> String {
    let line = |(number, (edit, side))| match edit {
        Edit::Keep => format!("line{number}\n"),
        Edit::Change => format!("line{number} {side}{number}\n"),
        Edit::Delete => String::new(),
        Edit::InsertAfter => format!("line{number}\n{side}{number}\n"),
    };
    edits.into_iter().enumerate().map(line).collect()
}

#[test]
fn an_edit_of_words_that_the_other_side_made_too_is_applied_unseen() {
    assert_eq!(
        composed("f(a, b)\n", "f(x, b)\n", "f(x, y)\n"),
        Some(("f(x, y)\n".into(), true))
    );
    assert_eq!(
        composed("f(a, b)\n", "f(x, b)\n", "f(a, y)\n"),
        Some(("f(x, y)\n".into(), false))
    );
}

#[test]
fn new_lines_beside_a_deleted_block_are_not_applied_unseen() {
    let kept = |base: &str| composed(base, "", &format!("{base}new\n"));
    assert_eq!(kept("a\nb\n"), Some(("new\n".into(), true)));
    assert_eq!(kept("a\nb\nc\nd\n"), Some(("new\n".into(), false)));
}

#[test]
fn an_import_and_its_fallback_are_not_made_the_same() {
    let guarded = "try:\n    import fast as lib\nexcept ImportError:\n    import slow as lib\n";
    let (base, edited) = ("import fast as lib\n", "import slow as lib\n");
    assert_eq!(composed(base, guarded, edited), None);
    assert_eq!(composed(base, edited, guarded), None);
    let with_another = composed(base, guarded, "import quick as lib\n");
    assert_eq!(
        with_another,
        Some((guarded.replace("fast", "quick"), false))
    );
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn an_edit_by_one_side_alone_is_taken_as_it_is(base in text(6), side in text(6)) {
        prop_assert_eq!(composed(&base, &side, &base), Some((side.clone(), true)));
        prop_assert_eq!(composed(&base, &base, &side), Some((side, true)));
    }

    #[test]
    fn edits_of_lines_that_lie_apart_are_all_made(
        edits in vec((edit(), select(&["branch", "replaying"])), 1..6),
    ) {
        let version = |sides: &[&str]| {
            edited(edits.iter().flat_map(|&(edit, side)| {
                let edit = if sides.contains(&side) { edit } else { Edit::Keep };
                [(edit, side), (Edit::Keep, side)]
            }))
        };
        prop_assert_eq!(
            composed(&version(&[]), &version(&["branch"]), &version(&["replaying"])),
            Some((version(&["branch", "replaying"]), true))
        );
    }

    #[test]
    fn what_is_applied_unseen_has_every_new_line_and_no_deleted_one(
        edits in vec((edit(), edit()), 1..5),
    ) {
        let base = edited(edits.iter().map(|_| (Edit::Keep, "")));
        let branch = edited(edits.iter().map(|edits| (edits.0, "branch")));
        let replaying = edited(edits.iter().map(|edits| (edits.1, "replaying")));
        if let Some((result, true)) = composed(&base, &branch, &replaying) {
            let count = |text: &str, line: &str| text.lines().filter(|own| *own == line).count();
            for line in [&base, &branch, &replaying].into_iter().flat_map(|text| text.lines()) {
                let votes = count(&branch, line) + count(&replaying, line);
                let wanted = votes.saturating_sub(count(&base, line));
                prop_assert_eq!(count(&result, line), wanted, "{:?} in {:?}", line, result);
            }
        }
    }

    #[test]
    fn a_reindented_block_takes_the_other_sides_edits(
        mut edits in vec(edit(), 1..6),
        changed: Index,
    ) {
        // Without a changed line, the edits may compose by a simpler rule.
        *changed.get_mut(&mut edits) = Edit::Change;
        let indented = |text: &str| text.lines().map(|line| format!("\t{line}\n")).collect();
        let base = edited(edits.iter().map(|_| (Edit::Keep, "")));
        let side = edited(edits.iter().map(|&edit| (edit, "side")));
        let (shifted, wanted): (String, String) = (indented(&base), indented(&side));
        prop_assert_eq!(composed(&base, &shifted, &side), Some((wanted, false)));
    }

    #[test]
    fn swapping_the_sides_changes_nothing_that_is_applied_unseen(
        [base, left, right] in [text(4), text(4), text(4)],
    ) {
        let automatic = |left, right| composed(&base, left, right).filter(|result| result.1);
        prop_assert_eq!(automatic(&left, &right), automatic(&right, &left));
    }

    #[test]
    fn what_is_applied_unseen_has_no_word_that_neither_side_wrote(
        [base, left, right] in [text(4), text(4), text(4)],
    ) {
        if let Some((result, true)) = composed(&base, &left, &right) {
            let known: Vec<_> = words(left.as_bytes()).chain(words(right.as_bytes())).collect();
            prop_assert!(words(result.as_bytes()).all(|word| known.contains(&word)), "{result:?}");
        }
    }
}
