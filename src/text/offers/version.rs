//! Taking the higher version where both sides raised one.

use bstr::ByteSlice;

use super::{line_by_line::line_by_line, version_number::Pinned};
use crate::text::{Region, lines};

/// `None` unless the sides disagree about a version, and about nothing else.
pub fn higher_version(region: Region) -> Option<Vec<u8>> {
    // A lone line that a side made into something unlike it was changed, and not deleted.
    if region.all().iter().all(|text| lines(text).count() == 1) {
        return higher_line(region);
    }
    let mut any_settled = false;
    let settle = |line: Region| {
        any_settled = true;
        higher_line(line)
    };
    line_by_line(region, settle, |_, _| None).filter(|_| any_settled)
}

fn higher_line(line: Region) -> Option<Vec<u8>> {
    let sides = match line.all().map(Pinned::of) {
        [Some(base), Some(branch), Some(replaying)] => {
            // A side that went back to an older version had a reason to.
            let is_raised = |side: &Pinned| side.compare(&base).is_some_and(|order| order.is_ge());
            if !is_raised(&branch) || !is_raised(&replaying) {
                return None;
            }
            match [&branch, &replaying].map(|side| side.around == base.around) {
                [true, _] => [replaying, branch],
                [_, true] => [branch, replaying],
                _ if branch.around == replaying.around => [branch, replaying],
                _ => return None,
            }
        }
        [None, Some(branch), Some(replaying)] if branch.around == replaying.around => {
            // Two new headings of a changelog are two releases, and set nothing.
            branch.around.first()?.find_byteset("=:@")?;
            [branch, replaying]
        }
        // What one side no longer needs, it does not need in a later version either.
        [Some(base), Some(raised), None] | [Some(base), None, Some(raised)] => {
            let is_deleted = line.branch.is_empty() || line.replaying.is_empty();
            return (is_deleted && raised.around == base.around).then(Vec::new);
        }
        _ => return None,
    };
    let [wording, other] = &sides;
    let is_lower = wording.compare(other)?.is_lt();
    Some(wording.with_pins_of(if is_lower { other } else { wording }))
}
