//! Lines, hunks and unified diffs.

use proptest::{collection::vec, prelude::*, sample::select};

use super::text;
use crate::{
    model::fuzz::{config, noise},
    text::{
        Detail, ELISION, Lines, changed_lines, excerpt, file_diff, follow, hunks, lines, words,
        words_apart,
    },
};

/// Applies a unified diff as `patch` would, but accepts no offset and no miscounted header.
fn patched(old: &str, diff: &str) -> String {
    let old: Vec<&str> = old.split_inclusive('\n').collect();
    let (mut new, mut at) = (Vec::new(), 0);
    for hunk in diff.split("@@ -").skip(1) {
        let (header, rows) = hunk.split_once(" @@\n").unwrap();
        let (old_span, new_span) = header.split_once(" +").unwrap();
        let [old_span, new_span] = [old_span, new_span].map(|span| {
            let (first, length) = span.split_once(',').unwrap_or((span, "1"));
            let length: usize = length.parse().unwrap();
            let start = first.parse::<usize>().unwrap() - length.min(1);
            start..start + length
        });
        new.extend(&old[at..old_span.start]);
        assert_eq!(new.len(), new_span.start);
        at = old_span.start;
        let mut rows = rows.split_inclusive('\n').peekable();
        while let Some(row) = rows.next() {
            let (sign, mut line) = row.split_at(1);
            if rows.next_if(|row| row.starts_with('\\')).is_some() {
                line = line.strip_suffix('\n').unwrap();
            }
            if sign != "+" {
                assert_eq!(old[at], line);
                at += 1;
            }
            if sign != "-" {
                new.push(line);
            }
        }
        assert_eq!((at, new.len()), (old_span.end, new_span.end));
    }
    new.extend(&old[at..]);
    new.concat()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn words_and_lines_add_up_to_the_text(text in noise(&["a", "2", ".", " ", "\n"], 20)) {
        prop_assert_eq!(&words(&text).collect::<Vec<_>>().concat(), &text);
        prop_assert!(words(&text).all(|word| word == b"\n" || !word.contains(&b'\n')));
        let (numbered, mut offset) = (Lines::new(&text), 0);
        for (number, line) in text.split_inclusive(|&byte| byte == b'\n').enumerate() {
            prop_assert_eq!((numbered.line(number), numbered.offset(number)), (line, offset));
            for _ in line {
                prop_assert_eq!(numbered.number_at(offset), number);
                offset += 1;
            }
        }
        prop_assert_eq!(numbered.slice(0..numbered.len() + 1), &text[..]);
    }

    #[test]
    fn hunks_turn_the_old_text_into_the_new(old in text(12), new in text(12)) {
        let found = hunks(old.as_bytes(), new.as_bytes());
        let [old_lines, new_lines] = [&old, &new].map(|text| Lines::new(text.as_bytes()));
        let (mut result, mut at) = (Vec::new(), 0);
        for hunk in &found {
            prop_assert!(!hunk.old.is_empty() || !hunk.new.is_empty());
            result.extend([old_lines.slice(at..hunk.old.start), new_lines.slice(hunk.new.clone())]);
            at = hunk.old.end;
        }
        result.push(old_lines.slice(at..old_lines.len()));
        prop_assert_eq!(result.concat(), new.as_bytes());
        prop_assert!(found.windows(2).all(|pair| pair[0].old.end < pair[1].old.start));
    }

    #[test]
    fn a_kept_line_is_followed_to_itself(old in text(12), new in text(12)) {
        let found = hunks(old.as_bytes(), new.as_bytes());
        let new = Lines::new(new.as_bytes());
        for (number, line) in lines(old.as_bytes()).enumerate() {
            let place = follow(&found, number);
            match found.iter().find(|hunk| hunk.old.contains(&number)) {
                Some(hunk) => prop_assert_eq!(place, hunk.new.start),
                None => prop_assert_eq!(new.line(place), line),
            }
        }
    }

    #[test]
    fn the_changed_lines_account_for_the_whole_difference(old in text(12), new in text(12)) {
        let (removed, added) = changed_lines(old.as_bytes(), new.as_bytes());
        let [left, right] = [(old, added), (new, removed)].map(|(text, mut all)| {
            all.extend(lines(text.as_bytes()).map(Into::into));
            all.sort();
            all
        });
        prop_assert_eq!(left, right);
    }

    #[test]
    fn a_full_diff_applies_as_a_patch(old in text(16), new in text(16), context in 0..4_usize) {
        let diff = file_diff(old.as_bytes(), new.as_bytes(), Detail { context, full: true });
        prop_assert_eq!(patched(&old, &diff), new);
    }

    #[test]
    fn a_shortened_diff_counts_the_lines_that_it_leaves_out(added in 0..100_usize) {
        let detail = Detail { context: 3, full: false };
        let diff = file_diff(b"", &b"new\n".repeat(added), detail);
        let shown = diff.lines().filter(|row| *row == "+new").count();
        let hidden = diff.lines().filter_map(|row| row.strip_prefix(ELISION)?.split(' ').next());
        let hidden: usize = hidden.map(|count| count.parse::<usize>().unwrap()).sum();
        prop_assert_eq!(shown + hidden, added);
        prop_assert!(shown < 50);
    }

    #[test]
    fn an_excerpt_shows_the_difference_and_splits_no_character(
        pattern in vec(select(&["a", "é", "€", "🙂"]), 1..5),
        before in 0..300_usize,
        after in 0..300_usize,
    ) {
        let [before, after] = [before, after].map(|count| pattern.concat().repeat(count));
        let [line, other] = ["X", "Y"].map(|middle| format!("{before}{middle}{after}"));
        let shown = excerpt(line.as_bytes(), other.as_bytes());
        prop_assert!(shown.contains('X') && shown.len() < 450);
        prop_assert!(!shown.contains(char::REPLACEMENT_CHARACTER));
    }
}

#[test]
fn two_changes_are_as_far_apart_as_the_words_that_only_one_of_them_changes() {
    let apart = |old: &str, new: &str| {
        words_apart([b"A B c\n", b"A B C\n"], [old.as_bytes(), new.as_bytes()])
    };
    assert_eq!(apart("a b c\n", "a b C\n"), 0);
    assert_eq!(apart("a b c\n", "a b c\n"), 2);
    assert_eq!(apart("a b c\n", "A B C\n"), 4);
}
