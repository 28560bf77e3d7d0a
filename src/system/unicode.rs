//! Names whose accents are characters of their own, as the Finder and older disks of macOS give
//! them. Under `core.precomposeUnicode`, git joins each to its letter before it stores the name.

use std::borrow::Cow;

use unicode_normalization::char::compose;

use super::kind::System;

impl System {
    /// The name as git spells it under that setting, which it heeds only on macOS.
    ///
    /// This is not quite NFC. Apple's conversion, which git uses, only joins characters: it never
    /// replaces one by its equivalent, and leaves the symbols from U+2000 to U+2FFF alone.
    pub fn precomposed(self, name: &[u8]) -> Cow<'_, [u8]> {
        let (Self::MacOs, Ok(text)) = (self, str::from_utf8(name)) else {
            return name.into();
        };
        let mut joined = String::new();
        for next in text.chars() {
            let pair = joined.chars().last().and_then(|last| compose(last, next));
            match pair.filter(|pair| !matches!(pair, '\u{2000}'..='\u{2fff}')) {
                Some(pair) => {
                    joined.pop();
                    joined.push(pair);
                }
                None => joined.push(next),
            }
        }
        joined.into_bytes().into()
    }
}

#[cfg(test)]
mod tests {
    use super::System::{Linux, MacOs, Windows};

    #[test]
    fn macos_joins_accents_and_syllables_and_changes_nothing_else() {
        for (typed, stored) in [
            ("cafe\u{301}/u\u{308}ber", "caf\u{e9}/\u{fc}ber"),
            ("e\u{323}\u{302}", "\u{1ec7}"),
            ("\u{1112}\u{1161}\u{11ab}", "\u{d55c}"),
            ("\u{304b}\u{3099}", "\u{304c}"),
            ("\u{2126}\u{f900}=\u{338}", "\u{2126}\u{f900}=\u{338}"),
            ("a/\u{301}", "a/\u{301}"),
        ] {
            assert_eq!(MacOs.precomposed(typed.as_bytes()), stored.as_bytes());
            for other in [Linux, Windows] {
                assert_eq!(other.precomposed(typed.as_bytes()), typed.as_bytes());
            }
        }
        assert_eq!(*MacOs.precomposed(b"e\xcc\x81\xff"), *b"e\xcc\x81\xff");
    }
}
