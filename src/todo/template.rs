//! A message as it stands in an editor, with our help below it.
//!
//! Git takes every line that starts with `#` for a comment, and so loses `#123 Fix`. Where the
//! message has such a line, comments here start with another sign.

use super::message::tidy_message;

/// The signs that git tries under `core.commentChar=auto`.
const SIGNS: [&str; 10] = ["#", ";", "@", "!", "$", "%", "^", "&", "|", ":"];

pub struct MessageTemplate {
    pub text: String,
    /// What starts a comment. None means that only our own help is taken out again.
    comment_prefix: Option<String>,
    help: Vec<String>,
}

/// Each line of `text` as a comment.
pub fn commented(prefix: &str, text: &str) -> String {
    text.lines()
        .map(|line| format!("{prefix} {line}").trim_end().to_owned() + "\n")
        .collect()
}

impl MessageTemplate {
    /// `about` says which commit it is for. `strips_comments` is false where `commit.cleanup`
    /// has git keep the comments that the user writes.
    pub fn new(message: &str, about: &str, usual_prefix: &str, strips_comments: bool) -> Self {
        let is_free = |prefix: &&str| !message.lines().any(|line| line.starts_with(prefix));
        let free = [usual_prefix].into_iter().chain(SIGNS).find(is_free);
        let comment_prefix = if strips_comments { free } else { None };
        let rule = match comment_prefix {
            Some(prefix) if prefix == usual_prefix => {
                format!("Lines that start with '{prefix}' are left out.")
            }
            Some(prefix) => format!(
                "Lines that start with '{prefix}' are left out, and those with \
                 '{usual_prefix}' stay."
            ),
            None => "This help is left out, and every other line stays.".into(),
        };
        let help = commented(
            free.unwrap_or(usual_prefix),
            &format!("{about}\n\n{rule}\nAn empty message changes nothing."),
        );
        Self {
            text: format!("{}\n\n{help}", message.trim_end()),
            comment_prefix: comment_prefix.map(String::from),
            help: help.lines().map(String::from).collect(),
        }
    }

    /// The message in what the editor has saved, tidied.
    pub fn message_in(&self, saved: &str) -> String {
        let is_comment = |line: &str| match &self.comment_prefix {
            Some(prefix) => line.starts_with(prefix),
            None => self.help.iter().any(|help| help == line.trim_end()),
        };
        let lines = saved
            .trim_start_matches('\u{feff}')
            .lines()
            .filter(|line| !is_comment(line));
        tidy_message(&lines.collect::<Vec<_>>().join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::model::fuzz::config(200))]

        #[test]
        fn a_message_that_is_saved_as_it_was_shown_loses_no_line(
            message in "([#;@!$%^&|:a]?x\n){1,30}",
            strips: bool,
        ) {
            let template = MessageTemplate::new(&message, "About it", "#", strips);
            prop_assert_eq!(template.message_in(&template.text), message.clone());
            let from_windows = format!("\u{feff}{}", template.text.replace('\n', "\r\n"));
            prop_assert_eq!(template.message_in(&from_windows), message);
        }
    }

    #[test]
    fn a_new_hash_line_is_a_comment_only_where_the_message_had_none() {
        let saved = "Subject\n\n#12 edited\n";
        let read =
            |original, strips| MessageTemplate::new(original, "", "#", strips).message_in(saved);
        assert_eq!(read("Subject\n", true), "Subject\n");
        assert_eq!(read("Subject\n\n#12\n", true), saved);
        assert_eq!(read("Subject\n", false), saved);
    }
}
