//! Reading names out of lines of code, in any language and without parsing it.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

fn pattern(text: &str) -> Option<Regex> {
    RegexBuilder::new(text).unicode(false).build().ok()
}

/// The words of a line that could be identifiers.
pub fn names(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words =
        line.split(|byte| !(byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()));
    words.filter(|word| word.first().is_some_and(|first| !first.is_ascii_digit()))
}

/// Whether a name is made of several words, or is all capitals. Such a name is rarely a keyword or
/// a word of a comment, so two lines that share it are about the same thing.
pub fn is_distinctive(name: &[u8]) -> bool {
    let has_hump = name
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    name.len() > 3
        && (has_hump || name.contains(&b'_') || !name.iter().any(u8::is_ascii_lowercase))
        && name.is_ascii()
}

pub fn is_import(line: &[u8]) -> bool {
    static IMPORT: LazyLock<Option<Regex>> = LazyLock::new(|| {
        pattern(concat!(
            r#"^\s*(import\s+[\w{*"'(]|from\s+[\w.]+\s+import\b|#\s*(include|import)\s*[<"]"#,
            r#"|(pub(\(\w+\))?\s+)?use\s+[\w\\]+(::|\\|;)|using\s+[\w. =]+;|extern\s+crate\b"#,
            r#"|require(_relative)?\s+['"]|((const|let|var|local|,)\s+)?[\w{}, $]+=\s*require\s*\()"#,
        ))
    });
    IMPORT.as_ref().is_some_and(|import| import.is_match(line))
}

/// The names that an import may bring into the file.
pub fn imported(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    const KEYWORDS: [&[u8]; 22] = [
        b"as",
        b"const",
        b"crate",
        b"extern",
        b"from",
        b"h",
        b"import",
        b"include",
        b"let",
        b"local",
        b"pub",
        b"require",
        b"require_relative",
        b"self",
        b"static",
        b"std",
        b"super",
        b"type",
        b"use",
        b"using",
        b"var",
        b"java",
    ];
    // These parts say where the names come from, and are not in scope themselves.
    static SOURCE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        pattern(
            r#"^\s*from\s+[\w.]+|\bfrom\s*['"].*|=\s*require\s*\(.*|\w+(::|\\)|[\w.]+\s+as\b|(\w+\.)+\b(?:[a-z_]\w*\.)+"#,
        )
    });
    let parts = SOURCE.iter().flat_map(move |source| source.split(line));
    parts
        .flat_map(names)
        .filter(|name| !KEYWORDS.contains(name))
}

/// The name that a line defines, if it plainly defines one.
pub fn defined(line: &[u8]) -> Option<&[u8]> {
    static DEFINITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
        pattern(concat!(
            r"^\s*(?:(?:pub(?:\(\w+\))?|export|async|static|public|private)\s+)*",
            r"(?:def|fn|func|function|sub|class|struct|enum|trait|interface|#\s*define)\s+(\w+)",
            r"|^(?:(?:pub|export|const|let|var|static)\s+)*(\w+)\s*(?::[^=]+)?=[^=]",
            r"|^\w[\w *]*[ *](\w+)\([^;]*$",
        ))
    });
    let found = DEFINITION.as_ref()?.captures(line)?;
    found
        .iter()
        .skip(1)
        .flatten()
        .next()
        .map(|name| name.as_bytes())
}
