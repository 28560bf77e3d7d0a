//! Moving changes between the versions of a text.

use proptest::{collection::vec, prelude::*};

use super::text;
use crate::model::fuzz::config;
use crate::text::{Weave, hunks, lines};

/// The weave of these versions, and what each of its lines holds.
fn woven(versions: &[String]) -> (Weave, Vec<&[u8]>) {
    let mut strands = Vec::from_iter(lines(versions[0].as_bytes()));
    let mut weave = Weave::new(strands.len());
    for (moment, pair) in (1..).zip(versions.windows(2)) {
        let (found, new) = (
            hunks(pair[0].as_bytes(), pair[1].as_bytes()),
            Vec::from_iter(lines(pair[1].as_bytes())),
        );
        weave.extend(moment, &found);
        strands.extend(found.into_iter().flat_map(|hunk| &new[hunk.new]));
    }
    (weave, strands)
}

fn version(weave: &Weave, strands: &[&[u8]], moment: usize) -> String {
    let present = weave
        .order()
        .into_iter()
        .filter(|&line| weave.lives()[line].includes(moment));
    String::from_utf8(present.flat_map(|line| strands[line]).copied().collect()).unwrap()
}

proptest! {
    #![proptest_config(config(256))]

    #[test]
    fn a_move_changes_only_the_versions_that_it_passes(
        versions in vec(text(8), 5),
        from in 1..5_usize,
        to in 1..5_usize,
        hunk in 0..3_usize,
        changed in vec(0..6_usize, 0..6),
    ) {
        let (mut weave, strands) = woven(&versions);
        prop_assert_eq!(weave.clash(), None);
        weave.reschedule(from, hunk, &changed, to);
        if weave.clash().is_none() {
            for moment in (0..5).filter(|moment| !(from.min(to)..from.max(to)).contains(moment)) {
                prop_assert_eq!(&version(&weave, &strands, moment), &versions[moment]);
            }
        }
    }

    #[test]
    fn all_of_a_version_can_happen_one_moment_earlier(versions in vec(text(8), 3)) {
        let (mut weave, strands) = woven(&versions);
        for hunk in 0..weave.splices_at(2).len() {
            weave.reschedule(2, hunk, &Vec::from_iter(0..20), 1);
        }
        prop_assert_eq!(weave.clash(), None);
        prop_assert_eq!(&version(&weave, &strands, 1), &versions[2]);
    }
}

#[test]
fn a_part_of_a_hunk_takes_the_place_of_the_lines_that_it_replaces() {
    let versions = ["a\nb\nc\n", "a\nb\nc\n", "A\nB\nC\n"].map(String::from);
    for (changed, expected) in [
        (&[0, 3][..], "A\nb\nc\n"),
        (&[1, 4], "a\nB\nc\n"),
        (&[2, 5], "a\nb\nC\n"),
        (&[1], "a\nc\n"),
    ] {
        let (mut weave, strands) = woven(&versions);
        weave.reschedule(2, 0, changed, 1);
        assert_eq!(version(&weave, &strands, 1), expected);
    }
}

#[test]
fn a_change_cannot_come_before_the_lines_that_it_is_made_to() {
    for last in ["a\nx\nY\nb\n", "a\nx\nnew\ny\nb\n"] {
        let versions = ["a\nb\n", "a\nb\n", "a\nx\ny\nb\n", last].map(String::from);
        let (mut weave, _) = woven(&versions);
        weave.reschedule(3, 0, &[0, 1], 1);
        assert_eq!(weave.clash().map(|clash| clash.0), Some([2, 3]));
    }
}
