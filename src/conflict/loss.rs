//! What an answer discards of each side's change. A line that is only indented otherwise is the
//! same line.

use bstr::{BString, ByteSlice};

use super::kinds::{SIDES, other};
use crate::model::{Side, count};
use crate::text::{self, Choice, Lines, Region, Rule, Tally};

#[derive(Clone, Debug)]
pub struct Loss {
    pub side: Side,
    /// The lines that the side added and the answer lacks.
    pub lines: Vec<BString>,
    /// The lines that the side deleted and the answer has, as they were or as the other side edited
    /// them.
    pub undeleted: Vec<BString>,
}

impl Loss {
    /// Of a change that has no lines, or that only indents them.
    pub(super) fn without_lines(side: Side) -> Self {
        Self {
            side,
            lines: Vec::new(),
            undeleted: Vec::new(),
        }
    }

    /// "2 lines and the deletion of 1 line". None where it has no lines.
    pub fn in_words(lines: usize, undeleted: usize) -> Option<String> {
        let parts = [(lines, ""), (undeleted, "the deletion of ")]
            .into_iter()
            .filter(|(number, _)| *number > 0);
        let parts: Vec<String> = parts
            .map(|(number, what)| format!("{what}{}", count(number, "line")))
            .collect();
        (!parts.is_empty()).then(|| parts.join(" and "))
    }
}

fn trimmed(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text::lines(text).map(<[u8]>::trim_ascii)
}

pub(super) fn losses(regions: &[Region], answers: &[&[u8]]) -> Vec<Loss> {
    if regions.len() != answers.len() {
        // The answers cannot be told apart, so all count as one.
        let joined =
            |pick: for<'a> fn(&Region<'a>) -> &'a [u8]| bstr::concat(regions.iter().map(pick));
        let (base, branch, replaying) = (
            joined(|region| region.base),
            joined(|region| region.branch),
            joined(|region| region.replaying),
        );
        return losses(
            &[Region {
                base: &base,
                branch: &branch,
                replaying: &replaying,
            }],
            &[&answers.concat()],
        );
    }
    let answered: Vec<(Region, &[u8])> = regions
        .iter()
        .copied()
        .zip(answers.iter().copied())
        .collect();
    let found = |answered: &[(Region, &[u8])]| {
        Vec::from_iter(SIDES.into_iter().filter_map(|side| loss_of(side, answered)))
    };
    if found(&answered).is_empty() {
        return Vec::new();
    }
    // Blending two edits of one line keeps neither's line, and loses nothing.
    let is_blend = |&(region, answer): &(Region, &[u8])| {
        answer != region.branch
            && answer != region.replaying
            && blends(region).any(|blend| trimmed(&blend).eq(trimmed(answer)))
    };
    found(
        &answered
            .into_iter()
            .filter(|pair| !is_blend(pair))
            .collect::<Vec<_>>(),
    )
}

/// The texts that hold all of both edits, though not line for line.
fn blends(region: Region) -> impl Iterator<Item = Vec<u8>> {
    let composed = text::compose(region).filter(|composed| composed.rule != Rule::Contains);
    let offered = [Choice::List, Choice::Renamed]
        .into_iter()
        .filter_map(move |choice| choice.text(region, b"\n"));
    composed
        .map(|composed| composed.text)
        .into_iter()
        .chain(offered)
}

fn loss_of(side: Side, answered: &[(Region, &[u8])]) -> Option<Loss> {
    // A line may have moved to another region.
    let mut kept: Tally = answered
        .iter()
        .flat_map(|(_, answer)| trimmed(answer))
        .collect();
    let (mut loss, mut loses_indentation) = (Loss::without_lines(side), false);
    for &(region, answer) in answered {
        let mut old: Tally = trimmed(region.base).collect();
        for line in text::lines(region.side(side)) {
            let (is_old, is_kept) = (old.take(line.trim_ascii()), kept.take(line.trim_ascii()));
            if !is_old && !is_kept {
                loss.lines.push(line.into());
            }
        }
        loss.undeleted.extend(undeleted(side, region, answer));
        let own = region.side(side);
        let only_indents =
            own.lines().ne(region.base.lines()) && trimmed(own).eq(trimmed(region.base));
        let exact: Tally = answer.lines().collect();
        loses_indentation |= only_indents
            && answer == region.side(other(side))
            && own
                .lines()
                .all(|line| text::is_blank(line) || exact.count(line) == 0);
    }
    (loses_indentation || !loss.lines.is_empty() || !loss.undeleted.is_empty()).then_some(loss)
}

fn undeleted(side: Side, region: Region, answer: &[u8]) -> Vec<BString> {
    let (own, rival) = (region.side(side), region.side(other(side)));
    let [in_base, in_own, in_rival] =
        [region.base, own, rival].map(|text| trimmed(text).collect::<Tally>());
    // The other side's lines in place of ones that this side deleted outright.
    let mut deletions = text::hunks_of(trimmed(region.base), trimmed(own));
    deletions.retain(|hunk| hunk.new.is_empty());
    let is_deleted = |hunk: &text::Hunk| {
        let next =
            deletions.get(deletions.partition_point(|deletion| deletion.old.end <= hunk.old.start));
        !hunk.old.is_empty() && next.is_some_and(|deletion| deletion.old.start < hunk.old.end)
    };
    let edits = if deletions.is_empty() {
        Vec::new()
    } else {
        text::hunks_of(trimmed(region.base), trimmed(rival))
    };
    let rival = Lines::new(rival);
    let edited: Tally = edits
        .iter()
        .filter(|hunk| is_deleted(hunk))
        .flat_map(|hunk| trimmed(rival.slice(hunk.new.clone())))
        .collect();

    let mut seen = Tally::default();
    let mut back = Vec::new();
    for whole in text::lines(answer) {
        let line = whole.trim_ascii();
        seen.extend([line]);
        let inserted = in_rival
            .count(line)
            .saturating_sub(in_base.count(line) + edited.count(line));
        let was_deleted = in_base.count(line) > in_own.count(line) || edited.count(line) > 0;
        if !line.is_empty() && was_deleted && seen.count(line) > in_own.count(line) + inserted {
            back.push(whole.into());
        }
    }
    back
}

#[cfg(test)]
mod tests {
    use super::*;

    /// For each side that loses something: its lost lines, and its undone deletions.
    fn lost(
        base: &str,
        branch: &str,
        replaying: &str,
        answer: &str,
    ) -> Vec<(Side, String, String)> {
        let region = Region {
            base: base.as_bytes(),
            branch: branch.as_bytes(),
            replaying: replaying.as_bytes(),
        };
        let text = |lines: &[BString]| bstr::concat(lines).to_str_lossy().into_owned();
        losses(&[region], &[answer.as_bytes()])
            .iter()
            .map(|loss| (loss.side, text(&loss.lines), text(&loss.undeleted)))
            .collect()
    }

    #[test]
    fn a_line_that_is_only_reindented_is_not_discarded() {
        assert_eq!(
            lost("a\n", "if x:\n  a\n", "a\nb\nc\n", "if x:\n  a\n  c\n  b\n"),
            []
        );
        assert_eq!(
            lost("a\n", "  a\n", "b\n", "b\n"),
            [(Side::Branch, String::new(), String::new())]
        );
    }

    #[test]
    fn a_deletion_that_is_undone_is_named() {
        assert_eq!(
            lost("a\nb\n", "b\n", "a\nB\n", "a\nB\n"),
            [(Side::Branch, String::new(), "a\n".into())]
        );
        assert_eq!(
            lost("a\n", "", "A\n", "A\n"),
            [(Side::Branch, String::new(), "A\n".into())]
        );
        assert_eq!(
            lost("a\nb\n", "new\n", "a\nB\n", "a\nB\n"),
            [(Side::Branch, "new\n".into(), "a\n".into())]
        );
    }

    #[test]
    fn a_line_that_the_other_side_inserted_undoes_no_deletion() {
        assert_eq!(lost("a\n}\n", "", "a\n}\nb\n}\n", "b\n}\n"), []);
    }
}
