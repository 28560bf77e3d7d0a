use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Id;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ident {
    pub name: String,
    pub email: String,
    pub seconds: i64,
    /// As git writes it: `+0100`.
    pub zone: String,
}

impl Ident {
    /// Reads `Name <email> 1700000000 +0100`, as leniently as git does.
    pub fn parse(line: &str) -> Self {
        let (name, rest) = line.split_once('<').unwrap_or((line, ""));
        let email = rest.split_once('>').map_or(rest, |(email, _)| email);
        let mut date = rest
            .rsplit_once('>')
            .map_or("", |(_, date)| date)
            .split_whitespace();
        Self {
            name: name.trim().into(),
            email: email.into(),
            seconds: date
                .next()
                .and_then(|seconds| seconds.parse().ok())
                .unwrap_or(0),
            zone: date.next().unwrap_or("+0000").into(),
        }
    }

    /// `Name <email>`.
    pub fn person(&self) -> String {
        format!("{} <{}>", self.name, self.email)
    }

    /// People change their address, and spell their name in several ways, but seldom both at once.
    pub fn is_same_person(&self, other: &Self) -> bool {
        self.email.eq_ignore_ascii_case(&other.email) || self.name == other.name
    }

    /// The date in the form that git takes back unchanged.
    pub fn git_date(&self) -> String {
        format!("@{} {}", self.seconds, self.zone)
    }
}

impl fmt::Display for Ident {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.person(), self.seconds, self.zone)
    }
}

/// A commit, with its text converted to UTF-8 the way git converts it when it replays one.
#[derive(Clone, Debug)]
pub struct Commit {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    pub author: Ident,
    pub committer: Ident,
    pub message: String,
    /// The header by which jj, GitButler and Gerrit know a change through its rewrites.
    pub change_id: Option<String>,
    /// The names of further headers, such as `gpgsig` and `encoding`.
    pub extra_headers: Vec<String>,
    /// Whether `author` and `message` are exactly the stored bytes.
    pub verbatim: bool,
}

impl Commit {
    pub fn parent(&self) -> Option<Id> {
        self.parents.first().copied()
    }

    pub fn is_signed(&self) -> bool {
        self.extra_headers
            .iter()
            .any(|header| header.starts_with("gpgsig"))
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    /// The first paragraph on one line, like git's `%s`.
    pub fn subject(&self) -> String {
        let lines = self
            .message
            .lines()
            .map(str::trim_end)
            .skip_while(|line| line.is_empty());
        lines
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn to_ref(&self) -> CommitRef {
        CommitRef {
            sha: self.id,
            subject: self.subject(),
        }
    }
}

impl fmt::Display for Commit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_ref().fmt(f)
    }
}

/// How reports name a commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CommitRef {
    pub sha: Id,
    pub subject: String,
}

impl fmt::Display for CommitRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_SUBJECT: usize = 72;
        match self.subject.char_indices().nth(LONGEST_SUBJECT) {
            Some((cut, _)) => write!(f, "{} \"{}...\"", self.sha.short(), &self.subject[..cut]),
            None => write!(f, "{} \"{}\"", self.sha.short(), self.subject),
        }
    }
}
