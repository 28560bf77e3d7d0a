//! Names that putting one side's lines after the other's would define twice.

use std::{collections::HashSet, sync::LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::lines;

/// A line that gives a name a meaning: by a keyword, as a function of C or Go, or as a variable or
/// a key.
static DEFINITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#"(?x-u) ^ (?<indentation> [\ \t]* ) (?:
        (?: (?: pub (?: \(\w+\) )? | export | default | async
          | static | public | private | protected | final ) \ + )*
        (?: def | fn | func | function | class | struct | enum | trait | interface
          | type | const | let | var | val | \#define )
        \ + (?: mut \ + )? (?<keyword> [A-Za-z_$][\w$]* )
      | (?: [A-Za-z_][\w<>\[\]]* [\ *&]+ )+ (?<function> [A-Za-z_]\w* \( [^;()]* \) ) \s* \{? \s* $
      | ["']? (?<key> [A-Za-z_$@][\w$.@/-]* ) ["']? \ * (?: = [^=>] | == \d | : \s )
    )"#;
    Regex::new(pattern).ok()
});

/// A line's indentation and the name that it defines. That of a C function has its parameters.
pub(super) fn definition(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let found = DEFINITION.as_ref()?.captures(line)?;
    let name = found
        .name("keyword")
        .or(found.name("function"))
        .or(found.name("key"))?;
    Some((found.name("indentation")?.as_bytes(), name.as_bytes()))
}

/// The names that a text defines, each after its indentation, which stands for its scope. Only the
/// outermost ones count, since two functions may well use the same local name.
fn definitions(text: &[u8]) -> Vec<(&[u8], &[u8])> {
    let outermost = lines(text)
        .filter(|line| !super::is_blank(line))
        .map(|line| super::lines::indentation(line).len())
        .min();
    lines(text)
        .filter_map(definition)
        .filter(|(indentation, _)| Some(indentation.len()) == outermost)
        .collect()
}

/// The names that each side defines once, and that `answer` defines more often.
pub fn defined_twice(branch: &[u8], replaying: &[u8], answer: &[u8]) -> Vec<String> {
    let [branch, replaying, answer] = [branch, replaying, answer].map(definitions);
    let counts = |all: &[(&[u8], &[u8])], one| all.iter().filter(|other| **other == one).count();
    // Counting takes quadratic time, so only the first definitions are looked at.
    const MOST_DEFINITIONS: usize = 500;
    let mut seen = HashSet::new();
    let once_each = branch
        .iter()
        .take(MOST_DEFINITIONS)
        .filter(|&&one| counts(&branch, one) == 1 && counts(&replaying, one) == 1);
    let twice = once_each.filter(|&&one| counts(&answer, one) > 1 && seen.insert(one.1));
    twice
        .map(|(_, name)| name.to_str_lossy().into_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::defined_twice;

    fn in_both(branch: &str, replaying: &str) -> Vec<String> {
        defined_twice(
            branch.as_bytes(),
            replaying.as_bytes(),
            [branch, replaying].concat().as_bytes(),
        )
    }

    #[test]
    fn a_name_that_both_sides_define_is_found() {
        for (branch, replaying, name) in [
            (
                "def greet(a):\n    x = 1\n",
                "def greet(b):\n    x = 2\n",
                "greet",
            ),
            ("pub fn run() {}\n", "async fn run(x: u8) {}\n", "run"),
            ("export const limit = 1;\n", "const limit = 2;\n", "limit"),
            ("TIMEOUT = 1\n", "TIMEOUT=2\n", "TIMEOUT"),
            (
                "  \"version\": \"1\",\n",
                "  \"version\": \"2\",\n",
                "version",
            ),
            ("flask==2.0\n", "flask==3.0\n", "flask"),
            (
                "static int size(void) {\n",
                "long size(void)\n",
                "size(void)",
            ),
        ] {
            assert_eq!(in_both(branch, replaying), [name]);
        }
    }

    #[test]
    fn other_names_and_inner_ones_are_not() {
        for (branch, replaying) in [
            ("def one():\n    x = 1\n", "def two():\n    x = 2\n"),
            ("- name: a\n  run: b\n", "- name: c\n  run: d\n"),
            ("total += 1\n", "total += 2\n"),
            ("int size(int a) {\n", "int size(long a) {\n"),
        ] {
            assert_eq!(in_both(branch, replaying), [""; 0]);
        }
    }
}
