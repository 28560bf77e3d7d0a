use unicode_width::UnicodeWidthStr;

use super::*;

fn wide_and_long() -> Sandbox {
    let text = |word: &str| {
        format!(
            "fn f() {{\n\tlet 名前 = \"{word}\";\n\t{}{word}\n}}\n",
            "long ".repeat(20)
        )
    };
    conflicted(
        "f.rs",
        [text("古い"), text("新しい"), text("\x1b[2Jcleared")],
    )
}

#[test]
fn the_sides_stand_level_in_two_columns_when_there_is_room() {
    let repo = conflicted(
        "f.py",
        [
            "def f():\n    a\n    b\n",
            "def f():\n    A\n    b\n",
            "def f():\n    a\n    B\n",
        ],
    );
    repo.set_env("COLUMNS", "80");
    let text = repo.text(&["conflicts"]);
    let rows: Vec<Vec<&str>> = text
        .lines()
        .filter(|line| line.contains('│'))
        .map(|line| line.split('│').map(str::trim).collect())
        .collect();
    assert_eq!(
        rows[..2],
        [
            ["upstream so far (branch)", "your commit (replaying)"],
            ["changes 1 line"; 2]
        ]
    );
    assert_eq!(
        rows[5..],
        [
            ["-    a", "a"],
            ["+    A", ""],
            ["b", "-    b"],
            ["", "+    B"]
        ]
    );
    assert!(
        text.ends_with(
            "  git rebase-safe resolve f.py --take replaying\n    # drops what upstream so \
             far did here\n"
        ),
        "{text}"
    );
}

#[test]
fn tabs_wide_characters_and_long_lines_keep_the_columns_straight() {
    let repo = wide_and_long();
    for columns in [261, 262, 300] {
        repo.set_env("COLUMNS", columns.to_string());
        let text = repo.text(&["conflicts"]);
        let mut dividers: Vec<usize> = text
            .lines()
            .filter_map(|line| Some(line.split_once('│')?.0.width()))
            .collect();
        dividers.dedup();
        assert_eq!(dividers.len(), 1, "{text}");
        assert!(
            text.lines().all(|line| line.width() <= columns) && !text.contains(['\t', '\x1b']),
            "{text}"
        );
    }
}

#[test]
fn a_narrow_terminal_and_a_pipe_get_the_sides_stacked() {
    let repo = wide_and_long();
    assert!(
        repo.text(&["conflicts"])
            .contains("+\tlet 名前 = \"新しい\";\n")
    );
    repo.set_env("COLUMNS", "60");
    let text = repo.text(&["conflicts"]);
    assert!(
        !text.contains('│') && text.contains('↪') && text.lines().all(|line| line.width() <= 60),
        "{text}"
    );
    for columns in ["1", "5"] {
        repo.set_env("COLUMNS", columns);
        assert!(repo.text(&["conflicts"]).contains("--take branch"));
    }
}

#[test]
fn only_the_changed_words_are_highlighted() {
    let repo = conflicted(
        "f",
        ["call(one, two)\n", "call(uno, two)\n", "call(eins, two)\n"],
    );
    assert!(
        repo.text(&["conflicts", "--color=always"])
            .contains("+call(\x1b[0m\x1b[32;1;7muno\x1b[0m")
    );
}
