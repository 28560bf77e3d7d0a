//! The part of a rewrite that is being judged.

use std::collections::HashSet;

use crate::journal::Run;
use crate::model::Id;
use crate::rewrite::Series;

/// One series, and what became of it.
pub struct SeriesAudit<'a> {
    pub run: &'a Run,
    /// Its `onto` is the commit that it really landed on.
    pub series: &'a Series,
    pub new_tip: Id,
    /// The base's tip, where it may have advanced past the landing place. Otherwise the landing
    /// place.
    pub base_tip: Option<Id>,
    /// For a run that is still going: the commits that it has yet to replay.
    pub pending: Option<&'a HashSet<Id>>,
}
