//! The reasons for which a hunk goes to a commit, or stays.

use std::collections::BTreeSet;
use std::fmt;

use crate::text::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    // It goes.
    ChangesItsLines,
    MadeTheFile,
    AmongItsLines,
    BesideItsLines,
    Follows,
    SharesNewName,
    SameNames,
    NeedsTheImport,
    EndsTheNeed,
    MovesLines,
    OnlyOneInFile,

    // It stays.
    SeveralOwners,
    BetweenTwo,
    Untouched,
    NothingPoints,
    NewFile,
    UsesLaterName,
    CodeStays,
    MovedInDoubt,
    OtherHalfStays,
    BuildsOnLater,
    WouldEmpty,
    ByAnother,
    NotOnBranch,
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ChangesItsLines => "it changes what that commit wrote",
            Self::MadeTheFile => "that commit made the file as it is",
            Self::AmongItsLines => "it stands among that commit's lines",
            Self::BesideItsLines => "it stands beside that commit's lines",
            Self::Follows => "it goes with other hunks that belong there",
            Self::SharesNewName => "it shares a new name with a hunk that belongs there",
            Self::SameNames => "that commit changes the same names",
            Self::NeedsTheImport => "that commit's code needs the import",
            Self::EndsTheNeed => "that commit ends the need for the import",
            Self::MovesLines => "it moves lines, and their other half belongs there",
            Self::OnlyOneInFile => "no other commit touches the file",
            Self::SeveralOwners => "it changes lines of several commits",
            Self::BetweenTwo => "it stands between the lines of two commits",
            Self::Untouched => "no commit of the branch touches the file",
            Self::NothingPoints => "nothing ties it to one commit",
            Self::NewFile => "it is a new file",
            Self::UsesLaterName => "a later commit brings in or phases out a name that it changes",
            Self::CodeStays => "the import goes with code that stays",
            Self::MovedInDoubt => "it moves lines, and the halves have no one home",
            Self::OtherHalfStays => "it moves lines, and their other half is not being absorbed",
            Self::BuildsOnLater => "it builds on a later commit than the one it belongs to",
            Self::WouldEmpty => "it would leave that commit empty",
            Self::ByAnother => "it belongs to somebody else's commit",
            Self::NotOnBranch => "its lines are not from a commit of the branch's own",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub target: Option<Moment>,
    pub why: Why,
    pub candidates: BTreeSet<Moment>,
}

impl Conclusion {
    pub fn home(why: Why, target: Moment) -> Self {
        Self {
            target: Some(target),
            why,
            candidates: BTreeSet::new(),
        }
    }

    pub fn doubt(why: Why, candidates: impl IntoIterator<Item = Moment>) -> Self {
        Self {
            target: None,
            why,
            candidates: candidates.into_iter().collect(),
        }
    }
}
