//! Commit messages under `fixup`, `squash` and their subject markers. No line is ever taken for a
//! comment.

use super::Action;
use crate::model::Id;

/// A subject that asks for its commit to be folded into another.
pub struct Marker<'a> {
    pub action: Action,
    /// The subject or sha that names the other commit.
    pub target: &'a str,
}

impl<'a> Marker<'a> {
    pub fn of(subject: &'a str) -> Option<Self> {
        const MARKERS: [(&str, Action); 3] = [
            ("fixup! ", Action::Fixup),
            ("squash! ", Action::Squash),
            ("amend! ", Action::FixupMessage),
        ];
        let strip = |text: &'a str| {
            MARKERS.iter().find_map(|&(marker, action)| {
                Some((action, text.strip_prefix(marker)?.trim_start()))
            })
        };
        let (action, mut target) = strip(subject)?;
        while let Some((_, inner)) = strip(target) {
            target = inner;
        }
        Some(Self { action, target })
    }

    /// The commits that it could mean, by git's three rules in turn: the whole subject, a revision,
    /// the start of a subject.
    pub fn targets<E>(
        &self,
        earlier: &[(Id, String)],
        lookup: impl FnOnce(&str) -> Result<Option<Id>, E>,
    ) -> Result<Vec<Id>, E> {
        let matching = |rule: &dyn Fn(Id, &str) -> bool| -> Vec<Id> {
            earlier
                .iter()
                .filter(|(id, subject)| rule(*id, subject))
                .map(|(id, _)| *id)
                .collect()
        };
        let mut found = matching(&|_, subject| subject == self.target);
        if found.is_empty() && self.target.len() >= 4 {
            found = matching(&|id, _| {
                id.to_string()
                    .starts_with(&self.target.to_ascii_lowercase())
            });
        }
        if found.is_empty() && !self.target.is_empty() && !self.target.contains(' ') {
            let named = lookup(self.target)?;
            found = matching(&|id, _| Some(id) == named);
        }
        if found.is_empty() && !self.target.is_empty() {
            found = matching(&|_, subject| subject.starts_with(self.target));
        }
        Ok(found)
    }
}

/// Cleans up whitespace as git does. That leaves no trailing spaces, no blank lines at the ends or
/// in pairs, and one final newline.
pub fn tidy_message(message: &str) -> String {
    let (mut tidy, mut gap) = (String::new(), false);
    for line in message
        .trim_start_matches('\u{feff}')
        .lines()
        .map(|line| line.trim_end_matches([' ', '\t', '\r']))
    {
        if !line.is_empty() {
            tidy.extend([if gap { "\n" } else { "" }, line, "\n"]);
        }
        gap = line.is_empty() && !tidy.is_empty();
    }
    tidy
}

/// The message of a commit once `folds` have gone into it.
pub fn fold_messages<'a>(
    first: &str,
    folds: impl IntoIterator<Item = (Action, &'a str)>,
) -> String {
    let (mut message, mut squashed) = (first.to_owned(), false);
    for (action, own) in folds {
        // The marker's paragraph is an instruction, not part of the message.
        let body = if Marker::of(own).is_some() {
            own.split_once("\n\n").map_or("", |(_, body)| body)
        } else {
            own
        };
        match action {
            // A marker with nothing after it has no message to offer, so the old one stays.
            Action::FixupMessage | Action::FixupReword if !squashed && body.trim().is_empty() => {}
            Action::FixupMessage | Action::FixupReword if !squashed => {
                message = body.trim_start_matches('\n').into()
            }
            Action::Squash | Action::FixupMessage | Action::FixupReword => {
                message = tidy_message(&format!("{message}\n\n{body}"));
                squashed = true;
            }
            _ => {}
        }
    }
    message
}

/// `message`, tidied, without the trailers that it has gained over `earlier`. They need not be
/// last, since git puts them above any comment lines that end a message.
pub fn without_added_trailers(message: &str, earlier: &str) -> String {
    let (message, earlier) = (tidy_message(message), tidy_message(earlier));
    let is_trailer = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, _)| is_trailer_key(key.trim_end()))
    };
    let mut wanted = earlier.lines().peekable();
    let mut kept = String::new();
    for line in message.lines() {
        let is_wanted = wanted.next_if_eq(&line).is_some();
        if is_wanted || !(is_trailer(line) || line.is_empty()) {
            kept.extend([line, "\n"]);
        }
    }
    tidy_message(&kept)
}

fn is_trailer_key(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

/// What a message holds beyond its subject.
pub struct MessageParts {
    pub lines: Vec<String>,
    pub has_body: bool,
    /// These are lines such as `Change-Id: I1234`. As in git, only the last paragraph holds any.
    pub trailers: Vec<String>,
}

impl MessageParts {
    pub fn of(message: &str) -> Self {
        let message = tidy_message(message);
        let paragraphs: Vec<&str> = message.trim_end().split("\n\n").skip(1).collect();
        let is_trailer = |line: &&str| {
            line.split_once(": ")
                .is_some_and(|(key, _)| is_trailer_key(key))
        };
        let last = || {
            paragraphs
                .last()
                .into_iter()
                .flat_map(|paragraph| paragraph.lines())
        };
        let ends_in_prose =
            last().any(|line| !is_trailer(&line) && !line.starts_with([' ', '\t', '(', '[']));
        let trailers: Vec<String> = last().filter(is_trailer).map(str::to_owned).collect();
        Self {
            has_body: paragraphs.len() > 1
                || ends_in_prose
                || !paragraphs.is_empty() && trailers.is_empty(),
            lines: message.lines().map(str::to_owned).collect(),
            trailers,
        }
    }
}

/// The `Change-Id` line of a message, by which Gerrit knows a change through its rewrites.
pub fn change_id_trailer(message: &str) -> Option<String> {
    let is_change_id = |line: &String| line.to_ascii_lowercase().starts_with("change-id:");
    MessageParts::of(message)
        .trailers
        .into_iter()
        .find(is_change_id)
}

/// A tidied message with one more trailer.
pub fn with_trailer(message: &str, trailer: &str) -> String {
    let gap = if MessageParts::of(message).trailers.is_empty() {
        "\n"
    } else {
        ""
    };
    format!("{message}{gap}{trailer}\n")
}

pub fn without_line(message: &str, unwanted: &str) -> String {
    tidy_message(&Vec::from_iter(message.lines().filter(|line| *line != unwanted)).join("\n"))
}

/// A new message, or a part of one. Either is tidied, and not empty.
pub enum Wording {
    Message(String),
    /// The body and the trailers stay.
    Subject(String),
}

impl Wording {
    pub fn applied_to(&self, old: &str) -> String {
        match self {
            Self::Message(message) => message.clone(),
            Self::Subject(subject) => with_subject(old, subject),
        }
    }
}

/// `message` with another first paragraph.
fn with_subject(message: &str, subject: &str) -> String {
    let is_blank = |line: &&str| line.trim().is_empty();
    let lines = message.split_inclusive('\n').skip_while(is_blank);
    let rest: String = lines.skip_while(|line| !is_blank(line)).collect();
    format!("{}\n{rest}", subject.trim_end())
}
