//! The choices beyond the fixed ones, and which of them a region is offered.

use bstr::{ByteSlice, ByteVec};
use clap::ValueEnum;
use proptest::{collection::vec, prelude::*, sample::select};

use super::region;
use crate::{
    model::fuzz::config,
    text::{BOM, Choice, Region, RemovedNames, automatic, lines, offers, recommend},
};

fn answer(choice: Choice, texts: [&str; 3]) -> Option<String> {
    let text = choice.text(region(texts), b"\n")?;
    Some(String::from_utf8(text).unwrap())
}

/// Checks the answer to each case of one line, whichever side made which edit.
#[track_caller]
fn check_lines(choice: Choice, cases: &[([&str; 3], Option<&str>)]) {
    for (texts, wanted) in cases {
        let [base, one, other] = texts.map(|line| format!("{line}\n"));
        let wanted = wanted.map(|line| format!("{line}\n"));
        assert_eq!(answer(choice, [&base, &one, &other]), wanted, "{texts:?}");
        assert_eq!(answer(choice, [&base, &other, &one]), wanted, "{texts:?}");
    }
}

#[test]
fn every_choice_has_one_name_everywhere() {
    for &choice in Choice::value_variants() {
        assert_eq!(serde_json::json!(choice), choice.name());
        assert_eq!(
            choice.to_possible_value().unwrap().get_name(),
            choice.name()
        );
        for name in [choice.to_string(), choice.name().replace('-', "_")] {
            assert_eq!(name.parse(), Ok(choice));
            assert_eq!(ValueEnum::from_str(&name, false), Ok(choice));
            assert_eq!(serde_json::from_value(name.into()).ok(), Some(choice));
        }
    }
    assert!(
        "ours"
            .parse::<Choice>()
            .unwrap_err()
            .contains("ours is branch")
    );
}

#[test]
fn sorted_lines_are_merged_in_order() {
    for (texts, wanted) in [
        (["", "a\nc\n", "b\nc\nd\n"], Some("a\nb\nc\nd\n")),
        (["", "b\n\n", "a\n\n"], Some("a\nb\n\n")),
        (["", "a\r\nc\r\n", "b\r\n"], Some("a\r\nb\r\nc\r\n")),
        (
            ["", "\u{feff}b\nc", "\u{feff}a\nd"],
            Some("\u{feff}a\nb\nc\nd"),
        ),
        (["b\nd\n", "a\nd\n", "b\nc\nd\n"], Some("a\nc\nd\n")),
        (["", "c\na\n", "b\n"], None),
        (["", "a\n  c\n", "b\n"], None),
        (["a\n", "b\n", "c\n"], None),
    ] {
        assert_eq!(answer(Choice::List, texts).as_deref(), wanted, "{texts:?}");
    }
}

#[test]
fn a_preferred_sides_words_come_first_where_both_inserted() {
    let texts = ["f(a)\n", "f(a, b)\n", "f(a, c)\n"];
    assert_eq!(answer(Choice::PreferBranch, texts).unwrap(), "f(a, b, c)\n");
    assert_eq!(
        answer(Choice::PreferReplaying, texts).unwrap(),
        "f(a, c, b)\n"
    );
    let glued = ["go.f()\n", "go.f(b)\n", "go.f(c)\n"];
    assert_eq!(answer(Choice::PreferBranch, glued).unwrap(), "go.f(b)\n");
}

#[test]
fn a_line_of_a_flat_list_is_not_kept_for_standing_elsewhere() {
    let preferred = |texts| answer(Choice::PreferBranch, texts).unwrap();
    assert_eq!(preferred(["a\nb\nc\n", "b\nc\na\n", "b\nc\n"]), "b\nc\n");
    assert_eq!(preferred(["a\nb\n", "x\na\nb\n", "a\nb\nx\n"]), "x\na\nb\n");
    let nested = ["", "one:\n  go\n  a\n  b\n", "two:\n  go\n  c\n  d\n"];
    assert_eq!(preferred(nested), nested.concat());
}

#[test]
fn a_preferred_side_wins_only_where_the_edits_disagree() {
    let texts = [
        "width = 1\nshow(left, right)\nold()\n",
        "width = 2\nshow(top, right)\nold()\n",
        "width = 3\nshow(left, bottom)\n",
    ];
    let preferring = |choice| answer(choice, texts).unwrap();
    assert_eq!(
        preferring(Choice::PreferBranch),
        "width = 2\nshow(top, bottom)\n"
    );
    assert_eq!(
        preferring(Choice::PreferReplaying),
        "width = 3\nshow(top, bottom)\n"
    );
}

#[test]
fn two_new_functions_are_not_shuffled_together() {
    let (one, other) = ("one() {\n  first;\n}\n\n", "other() {\n  second;\n}\n\n");
    assert_eq!(
        answer(Choice::PreferBranch, ["", one, other]),
        Some([one, other].concat())
    );
}

#[test]
fn of_a_deleted_block_only_the_insertions_stay() {
    let base = "open(door)\nclose(door)\n";
    let kept = |edited| answer(Choice::Insertions, [base, "", edited]);
    assert_eq!(
        kept("open(door, wide)\nclose(door)\nring()\n").unwrap(),
        "ring()\n"
    );
    assert_eq!(kept("open(door, wide)\nclose(door)\n"), None);
    assert_eq!(kept("open(door)\nsomething else\n"), None);
}

#[test]
fn the_higher_of_two_raised_versions_is_taken() {
    check_lines(
        Choice::HigherVersion,
        &[
            (
                ["tool 1.8.0", "tool 1.9.0", "tool 1.10.0"],
                Some("tool 1.10.0"),
            ),
            (["tool>=1.1", "tool>=1.2", "tool>=2.0"], Some("tool>=2.0")),
            (["v1.0.dev", "v1.0", "v1.1.dev0"], Some("v1.1.dev0")),
            (["v2.0-rc1", "v2.0-rc2", "v2.0"], Some("v2.0")),
            (
                ["tool: ~1.0.0", "tool: ^1.2.0", "tool: ~1.1.0 # why"],
                Some("tool: ^1.2.0 # why"),
            ),
            (["tool 1.5.0", "tool 1.4.0", "tool 1.6.0"], None),
            (
                ["a 1.0.0 b 1.0.0", "a 2.0.0 b 1.1.0", "a 1.1.0 b 2.0.0"],
                None,
            ),
            (["delay = 0.1", "delay = 0.2", "delay = 0.5"], None),
            (["host 10.0.0.1", "host 10.0.0.2", "host 10.0.0.3"], None),
            (["v1.0", "v1.1", "v1.99999999999999999999"], None),
        ],
    );
}

#[test]
fn a_hash_goes_with_its_version() {
    let [base, lower, higher] = [("a", 1), ("f", 2), ("c", 3)]
        .map(|(digit, minor)| format!("uses: tool@{} # v1.{minor}", digit.repeat(40)));
    check_lines(
        Choice::HigherVersion,
        &[([&base, &lower, &higher], Some(&higher))],
    );
}

#[test]
fn versions_are_merged_by_what_they_belong_to() {
    let texts = [
        "ant: 1.0.0,\nbee: 1.0.0,\ncat: 1.0.0\n",
        "ant: 3.0.0,\nbee: 1.1.0,\ncat: 1.0.0,\ndog: 1.0.0\n",
        "ant: 2.0.0,\nbee: 1.2.0\n",
    ];
    assert_eq!(
        answer(Choice::HigherVersion, texts).unwrap(),
        "ant: 3.0.0,\nbee: 1.2.0,\ndog: 1.0.0\n"
    );
    let releases = ["", "Release 2.0.0\n", "Release 1.0.1\n"];
    assert_eq!(answer(Choice::HigherVersion, releases), None);
}

#[test]
fn a_rename_reaches_the_other_sides_new_lines() {
    check_lines(
        Choice::Renamed,
        &[
            (
                [
                    "log(size, 1)",
                    "log(length, 1)",
                    "log(size, 1)\ncheck(size)",
                ],
                Some("log(length, 1)\ncheck(length)"),
            ),
            // The name is still in use, so it was not renamed.
            (
                [
                    "log(size, size)",
                    "log(length, size)",
                    "log(size, size)\ncheck(size)",
                ],
                None,
            ),
            (["log(size, 1)", "log(length, 1)", "log(width, 1)"], None),
        ],
    );
}

#[test]
fn a_list_gets_both_sides_additions_and_removals() {
    check_lines(
        Choice::List,
        &[
            (
                ["import a, d", "import a, b, d", "import a, c, d"],
                Some("import a, b, c, d"),
            ),
            (
                ["import a, b", "import b", "import a, b, c as d"],
                Some("import b, c as d"),
            ),
            (
                ["use m::{a, Z};", "use m::{a, b, Z};", "use m::{a, C, Z};"],
                Some("use m::{a, b, C, Z};"),
            ),
            (
                ["x = ['a, b',]", "x = ['a, b', 'c',]", "x = ['a, b', 'd',]"],
                Some("x = ['a, b', 'c', 'd',]"),
            ),
            (["f(z,a)", "f(z,y,a)", "f(z,a,b)"], Some("f(z,y,a,b)")),
            (
                ["OBJS = a.o", "OBJS = a.o b.o", "OBJS = a.o c.o"],
                Some("OBJS = a.o b.o c.o"),
            ),
            (["all: x", "all: x y", "all: x z"], Some("all: x y z")),
            (["f(a, b)", "f(a, c)", "f(a, d)"], None),
            (["f(a, b)", "f(b, a)", "f(a, b, c)"], None),
            (["x = a", "x = a + b", "x = a * c"], None),
            (["so it is", "so it is good", "so it is bad"], None),
        ],
    );
    let unsorted = ["f(z, a)\n", "f(z, a, y)\n", "f(z, a, b)\n"];
    assert_eq!(answer(Choice::List, unsorted).unwrap(), "f(z, a, y, b)\n");
}

#[test]
fn the_bytes_around_the_content_are_kept() {
    let framed = |start: &[u8], items: &str, end: &str| {
        [
            start,
            b"caf\xe9\r\nf(",
            items.as_bytes(),
            b")",
            end.as_bytes(),
        ]
        .concat()
    };
    for (start, end) in [(BOM, "\r\n"), (b"", ""), (BOM, "")] {
        let [base, branch, replaying] =
            ["a", "a, b", "a, c"].map(|items| framed(start, items, end));
        let region = Region {
            base: &base,
            branch: &branch,
            replaying: &replaying,
        };
        assert_eq!(
            Choice::List.text(region, b"\r\n"),
            Some(framed(start, "a, b, c", end))
        );
    }
    let converted = region(["f(a)\n", "f(a, b)\r\n", "f(a, c)\ng()\n"]);
    assert_eq!(
        Choice::List.text(converted, b"\r\n").unwrap(),
        b"f(a, b, c)\r\ng()\r\n"
    );
}

#[test]
fn the_narrowest_rule_is_offered_first_and_a_large_region_nothing() {
    let offered = |padding: usize| -> Vec<Choice> {
        let texts =
            ["f(a)\n", "f(a, b, d)\nx\n", "w\nf(a, c)\n"].map(|text| "-\n".repeat(padding) + text);
        let found = offers(region(texts.each_ref().map(String::as_str)), b"\n");
        found.iter().map(|offer| offer.choice).collect()
    };
    assert_eq!(
        offered(0),
        [Choice::List, Choice::PreferBranch, Choice::PreferReplaying]
    );
    assert_eq!(offered(5000), []);
}

/// Lines that set off each of the rules.
const LINES: [&str; 14] = [
    "f(a)",
    "f(a, b)",
    "f(a, c)",
    "f(z, b)",
    "g(a)",
    "x: 1.0.0,",
    "x: 1.1.0",
    "x: 2.0.0,",
    "x = a b",
    "x = a",
    "import a",
    "",
    "}",
    ",",
];

fn version(line_end: &'static str) -> impl Strategy<Value = String> {
    vec(select(&LINES), 0..4)
        .prop_map(move |all| all.iter().flat_map(|line| [*line, line_end]).collect())
}

/// A version with a few bytes of any kind put in, and sometimes without its last one.
fn damaged() -> impl Strategy<Value = Vec<u8>> {
    let insertion = (
        any::<usize>(),
        select(&[BOM, b"\r", b"\xff", b"\"", b"\0", b"."][..]),
    );
    (version("\n"), vec(insertion, 0..3), any::<bool>()).prop_map(|(text, insertions, is_cut)| {
        let mut text = text.into_bytes();
        for (at, bytes) in insertions {
            text.insert_str(at % (text.len() + 1), bytes);
        }
        text.truncate(text.len().saturating_sub(is_cut.into()));
        text
    })
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn offers_are_few_distinct_and_what_their_choices_give(
        [base, branch, replaying] in [damaged(), damaged(), damaged()],
    ) {
        let region = Region { base: &base, branch: &branch, replaying: &replaying };
        let mut seen = Choice::FIXED.map(|choice| choice.text(region, b"\n")).to_vec();
        let found = offers(region, b"\n");
        prop_assert!(found.len() <= 3);
        for offer in found {
            let text = Some(offer.text);
            prop_assert_eq!(&offer.choice.text(region, b"\n"), &text);
            prop_assert!(!seen.contains(&text));
            seen.push(text);
        }
    }

    #[test]
    fn a_recommendation_is_a_choice_that_is_shown(
        [base, branch, replaying] in [damaged(), damaged(), damaged()],
    ) {
        let region = Region { base: &base, branch: &branch, replaying: &replaying };
        let names = RemovedNames::of(region);
        let recommended = recommend(region, b"\n", &names, [b"A\nB\n", b"y\nz\n"]);
        if let Some(choice) = recommended {
            let is_offered = offers(region, b"\n").iter().any(|offer| offer.choice == choice);
            prop_assert!(choice.text(region, b"\n").is_some());
            prop_assert!(is_offered || Choice::FIXED.contains(&choice));
        }
        if automatic(region, &names) {
            prop_assert!(matches!(recommended, Some(Choice::Composed) | None));
        }
    }

    #[test]
    fn offers_keep_the_line_ends(texts in [version("\r\n"), version("\r\n"), version("\r\n")]) {
        for offer in offers(region(texts.each_ref().map(String::as_str)), b"\r\n") {
            let is_ended = |line: &[u8]| line.ends_with(b"\r\n") && !line.ends_with(b"\r\r\n");
            prop_assert!(lines(&offer.text).all(is_ended), "{:?}", offer.text.as_bstr());
        }
    }

    #[test]
    fn preferring_a_side_that_made_no_edit_gives_the_others(
        [base, side] in [version("\n"), version("\n")],
    ) {
        prop_assert_eq!(answer(Choice::PreferBranch, [&base, &base, &side]), Some(side));
    }
}
