use serde_json::json;

use super::*;

type Case = (
    [&'static str; 3],
    Option<(&'static str, &'static str, bool)>,
);

const CASES: &[Case] = &[
    (
        ["a\nb\n", "A\nb\n", "a\nB\n"],
        Some(("A\nB\n", "different_lines", true)),
    ),
    (
        ["a\nb\n", "A\nb\n", "A\nB\n"],
        Some(("A\nB\n", "contains", true)),
    ),
    (
        ["a\nb\nc\n", "b\nc\n", "c\n"],
        Some(("c\n", "contains", true)),
    ),
    (
        ["a\nb", "A\nb", "a\nB"],
        Some(("A\nB", "different_lines", true)),
    ),
    // Both sides add the missing last line end.
    (
        ["a\nb", "a\nb\n", "a\nB\nc\n"],
        Some(("a\nB\nc\n", "contains", true)),
    ),
    (
        ["a\r\nb", "a\r\nB\r\n", "a\r\nb\r\n"],
        Some(("a\r\nB\r\n", "contains", true)),
    ),
    // Two insertions at one point, and one line added at two.
    (
        ["f(a)\n", "f(b)\nx()\n", "f(a)\nx()\n"],
        Some(("f(b)\nx()\n", "contains", false)),
    ),
    (["a\n", "a\nx\n", "a\ny\n"], None),
    (
        ["a\n", "a\nx\n", "a\nx\ny\n"],
        Some(("a\nx\ny\n", "contains", false)),
    ),
    (
        ["a\nb\n", "use x\nA\nb\n", "a\nB\nuse x\n"],
        Some(("use x\nA\nB\nuse x\n", "different_lines", false)),
    ),
    // An insertion beside a line that was edited, beside one that was replaced, and with a name
    // that was changed.
    (
        ["f(a, b)\n", "f(a, b)\ng()\n", "f(a, b, c)\n"],
        Some(("f(a, b, c)\ng()\n", "different_lines", true)),
    ),
    (
        ["f(a, b)\n", "f(a, b)\ng()\n", "other\n"],
        Some(("other\ng()\n", "different_lines", false)),
    ),
    (
        ["f(a, b)\n", "f(a, b)\ng(b)\n", "f(a, c)\n"],
        Some(("f(a, c)\ng(b)\n", "different_lines", false)),
    ),
    // A deletion does not hide in an edit of the same line.
    (["keep\nold call\n", "keep\n", "keep\nold call(1)\n"], None),
    (
        [
            "a()\nb()\n",
            "try:\n    a()\n    b()\nfinally:\n    c()\n",
            "a(1)\nb()\nd()\n",
        ],
        Some((
            "try:\n    a(1)\n    b()\n    d()\nfinally:\n    c()\n",
            "reindented",
            false,
        )),
    ),
    (
        ["if x:\n\ta()\n", "if x:\n\ta(1)\n\tb()\n", "a()\n"],
        Some(("a(1)\nb()\n", "reindented", false)),
    ),
    (
        ["call(a, b)\n", "call(A, b)\n", "call(a, B)\n"],
        Some(("call(A, B)\n", "different_words", false)),
    ),
    (["v2.7.4\n", "v2.8.4\n", "v2.7.5\n"], None),
];

#[test]
fn each_rule_composes_what_it_should_and_only_two_do_so_unasked() {
    let version = |index: usize| {
        move |repo: &Sandbox| {
            (10..)
                .zip(CASES)
                .for_each(|(name, (texts, _))| repo.write(format!("{name}"), texts[index]))
        }
    };
    let repo = rebased(version(0), version(1), version(2));
    let reply = repo.run(&["conflicts"]).ok();
    assert_eq!(reply["files"].as_array().unwrap().len(), CASES.len());
    for (file, (texts, expected)) in reply["files"].as_array().unwrap().iter().zip(CASES) {
        let (composed, path) = (
            &file["regions"][0]["composed"],
            file["path"].as_str().unwrap(),
        );
        let Some((text, rule, automatic)) = expected else {
            assert_eq!(*composed, json!(null), "{texts:?}");
            continue;
        };
        assert_eq!(
            (&composed["rule"], &composed["automatic"]),
            (&json!(rule), &json!(automatic)),
            "{texts:?}"
        );
        assert_eq!(
            repo.run(&["resolve", path, "--take", "composed"]).ok()["discarded"],
            json!([]),
            "{texts:?}"
        );
        assert_eq!(repo.read(path), *text);
        assert!(text.contains(composed["text"].as_str().unwrap()));
    }
}
