//! The names that a text uses and declares, by the look of its lines and whatever its language.

use bstr::ByteSlice;

use super::{
    definitions::definition,
    lines,
    lines::{is_name, is_word_byte},
    words,
};

/// One line, and what the lines before it say about it.
#[derive(Clone, Copy)]
pub struct CodeLine<'a> {
    /// Without the space around it.
    pub text: &'a [u8],
    /// Whether it is an import, or stands within the brackets of one.
    imports: bool,
}

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a [u8],
    /// Whether it follows a `.` or a `->`.
    pub is_member: bool,
}

pub fn code_lines(text: &[u8]) -> impl Iterator<Item = CodeLine<'_>> {
    let mut in_brackets = false;
    lines(text).map(move |line| {
        let text = line.trim_ascii();
        let opens = text.starts_with(b"import ")
            || text.starts_with(b"from ") && text.contains_str(" import ")
            || text.starts_with(b"use ") && text.contains_str("::");
        let imports = opens || in_brackets;
        in_brackets = imports && matches!(text.last(), Some(b'(' | b'{' | b',' | b'\\'));
        CodeLine { text, imports }
    })
}

/// The start of a comment, of an item in a list, or of a directive in documentation.
const PROSE_OPENERS: [&str; 8] = ["* ", "- ", "+ ", "-- ", ".. ", "; ", "<!--", "\"\"\""];

/// The words after which a line gives names a meaning in passing.
const BINDERS: [&str; 8] = [
    "for", "as", "lambda", "def", "fn", "func", "function", "catch",
];

impl<'a> CodeLine<'a> {
    /// The names outside its strings and comments. A sentence has none.
    pub fn mentions(self) -> Vec<Mention<'a>> {
        let text = self.text.strip_prefix(b"#define").unwrap_or(self.text);
        if PROSE_OPENERS
            .iter()
            .any(|opener| text.starts_with_str(opener))
        {
            return Vec::new();
        }
        let (mut found, mut quote, mut at) = (Vec::new(), None, 0);
        let (mut run, mut longest_run, mut has_syntax) = (0, 0, text.ends_with(b":"));
        for word in words(text) {
            let (before, rest) = text.split_at(at);
            at += word.len();
            match (quote, rest) {
                (Some(open), _) if word == open && !before.ends_with(b"\\") => quote = None,
                (Some(_), _) | (_, [b' ', ..]) => {}
                (_, [b'#', ..] | [b'/', b'/' | b'*', ..]) => break,
                (_, [b'"' | b'\'' | b'`', ..]) => quote = Some(word),
                _ if is_name(word) => {
                    let is_member = before.ends_with(b".") || before.ends_with(b"->");
                    found.push(Mention {
                        name: word,
                        is_member,
                    });
                    let joins_an_import =
                        self.imports && matches!(word, b"from" | b"import" | b"as");
                    run = if joins_an_import { 0 } else { run + 1 };
                    longest_run = longest_run.max(run);
                }
                (_, [sign, ..]) => {
                    has_syntax |= b"=;{[".contains(sign)
                        || *sign == b'(' && before.last().is_some_and(|&last| is_word_byte(last));
                    run = 0;
                }
                (_, []) => {}
            }
        }
        // Code seldom has many words in a row with nothing between them.
        let longest_in_code = match (self.imports, has_syntax) {
            (_, true) => 5,
            (false, false) => 3,
            (true, false) => 2,
        };
        if longest_run > longest_in_code {
            found.clear();
        }
        found
    }

    /// The names that it imports or defines.
    pub fn declared(self) -> Vec<&'a [u8]> {
        if self.imports {
            // The module that a name is taken from is not imported itself.
            let taken = self.text.split_once_str(" import ");
            return words(taken.map_or(self.text, |(_, names)| names)).collect();
        }
        // A list of variables may go on with a comma at the start of each line.
        let text = self.text.strip_prefix(b",").unwrap_or(self.text);
        let defined = definition(text).and_then(|(_, defined)| words(defined).next());
        defined.into_iter().collect()
    }

    /// Those, and the names that look like its parameters or the variables of its loop.
    pub fn introduced(self) -> Vec<&'a [u8]> {
        let names = self.mentions().into_iter().map(|mention| mention.name);
        let bound = names
            .skip_while(|word| !BINDERS.iter().any(|binder| binder.as_bytes() == *word))
            .take_while(|word| !matches!(*word, b"in" | b"of"));
        let before_arrow = self.text.split_once_str("=>").map(|(before, _)| before);
        // What stands before the arrow's own bracket is being called.
        let parameters = before_arrow.and_then(|before| before.rsplit_str("(").next());
        let all = self.declared().into_iter().chain(bound);
        all.chain(parameters.into_iter().flat_map(words)).collect()
    }
}
