//! Making both sides' edits of one region, where a rule says how.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Hunk, Region, Tally,
    diff::{follow, hunks_of},
    line_end, lines,
    lines::{has_word, indentation, likeness},
    words,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Rule {
    Contains,
    DifferentLines,
    Reindented,
    DifferentWords,
}

impl Rule {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Contains => "one edit contains the other",
            Self::DifferentLines => "they touch different lines",
            Self::Reindented => "one side reindented what the other edited",
            Self::DifferentWords => "they touch different words",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Composed {
    pub text: Vec<u8>,
    pub rule: Rule,
    /// Whether it is safe enough to apply without anybody looking.
    pub automatic: bool,
}

/// Nobody would review the composition of a larger region.
const LARGEST_REGION: usize = 1 << 20;

pub fn compose(region: Region) -> Option<Composed> {
    if region.branch == region.replaying {
        return Some(Composed {
            text: region.branch.into(),
            rule: Rule::Contains,
            automatic: true,
        });
    }
    if region.all().iter().any(|text| text.len() > LARGEST_REGION) {
        return None;
    }
    let ended = base_ended_like_the_sides(region);
    let region = Region {
        base: ended.as_deref().unwrap_or(region.base),
        ..region
    };
    by_lines(region).or_else(|| {
        reindented(region.base, region.branch, region.replaying)
            .or_else(|| reindented(region.base, region.replaying, region.branch))
            .map(|text| Composed {
                text,
                rule: Rule::Reindented,
                automatic: false,
            })
            .or_else(|| {
                by_words(region).map(|text| Composed {
                    // One side made every edit of the other, so nobody's words are put together.
                    automatic: text == region.branch || text == region.replaying,
                    rule: Rule::DifferentWords,
                    text,
                })
            })
            .filter(|composed| !collapses_alternatives(region, &composed.text))
    })
}

/// Whether one side replaced a line by another, the other side has both as alternatives, such as an
/// import and its fallback, and `text` has the new one twice instead.
pub(super) fn collapses_alternatives(region: Region, text: &[u8]) -> bool {
    let worded = |text| {
        lines(text)
            .map(<[u8]>::trim_ascii)
            .filter(|line| has_word(line))
    };
    let [base, branch, replaying, result] = [region.base, region.branch, region.replaying, text]
        .map(|text| worded(text).collect::<Tally>());
    let doubles_a_new_line = worded(text).any(|line| {
        [&base, &branch, &replaying, &result].map(|tally| tally.count(line)) == [0, 1, 1, 2]
    });
    doubles_a_new_line
        && worded(region.base)
            .any(|line| result.count(line) == 0 && branch.count(line) + replaying.count(line) > 0)
}

/// Where both sides gave the file its missing last line end, that is no edit to disagree about.
fn base_ended_like_the_sides(region: Region) -> Option<Vec<u8>> {
    let [base, branch, replaying] = region
        .all()
        .map(|text| lines(text).next_back().and_then(line_end));
    if region.base.is_empty() || base.is_some() || branch != replaying {
        return None;
    }
    Some([region.base, branch?].concat())
}

type Pieces<'a> = [&'a [u8]];

/// What one side put in the place of some of the base's lines, or words.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SideEdit<'a> {
    old: Range<usize>,
    new: &'a Pieces<'a>,
}

fn edits<'a>(base: &Pieces<'a>, side: &'a Pieces<'a>) -> Vec<SideEdit<'a>> {
    let found = hunks_of(base.iter().copied(), side.iter().copied());
    found
        .into_iter()
        .map(|hunk| SideEdit {
            old: hunk.old,
            new: &side[hunk.new],
        })
        .collect()
}

/// A stretch of the base, and each side's edits in it. Edits that overlap or insert at one point
/// share a cluster.
struct Cluster<'a> {
    old: Range<usize>,
    sides: [Vec<SideEdit<'a>>; 2],
}

fn clusters<'a>(sides: [Vec<SideEdit<'a>>; 2]) -> Vec<Cluster<'a>> {
    let tagged = sides
        .into_iter()
        .enumerate()
        .flat_map(|(side, edits)| edits.into_iter().map(move |edit| (side, edit)));
    let mut all: Vec<(usize, SideEdit)> = tagged.collect();
    all.sort_by_key(|(_, edit)| (edit.old.start, edit.old.end));
    let mut found: Vec<Cluster> = Vec::new();
    for (side, edit) in all {
        if found
            .last()
            .is_none_or(|last| edit.old.start >= last.old.end && edit.old != last.old)
        {
            found.push(Cluster {
                old: edit.old.clone(),
                sides: Default::default(),
            });
        }
        if let Some(last) = found.last_mut() {
            last.old.end = last.old.end.max(edit.old.end);
            last.sides[side].push(edit);
        }
    }
    found
}

fn applied<'a>(base: &Pieces<'a>, range: Range<usize>, edits: &[SideEdit<'a>]) -> Vec<&'a [u8]> {
    let (mut result, mut at) = (Vec::new(), range.start);
    for edit in edits {
        result.extend(base[at..edit.old.start].iter().chain(edit.new));
        at = edit.old.end;
    }
    result.extend(&base[at..range.end]);
    result
}

/// The base with every cluster's edits made. `settle` says what stands where both sides have some.
fn weave<'a>(
    base: &Pieces<'a>,
    clusters: &[Cluster<'a>],
    mut settle: impl FnMut(&Cluster<'a>, [Vec<&'a [u8]>; 2]) -> Option<Vec<&'a [u8]>>,
) -> Option<Vec<&'a [u8]>> {
    let (mut result, mut at) = (Vec::new(), 0);
    for cluster in clusters {
        let [left, right] = cluster
            .sides
            .each_ref()
            .map(|edits| applied(base, cluster.old.clone(), edits));
        result.extend(&base[at..cluster.old.start]);
        result.extend(match &cluster.sides {
            [_, none] if none.is_empty() => left,
            [none, _] if none.is_empty() => right,
            _ => settle(cluster, [left, right])?,
        });
        at = cluster.old.end;
    }
    result.extend(&base[at..]);
    Some(result)
}

/// Joins the lines, unless one without a line end would run into the next.
fn join_lines<T: AsRef<[u8]>>(all: &[T]) -> Option<Vec<u8>> {
    let ended = all
        .iter()
        .rev()
        .skip(1)
        .all(|line| line.as_ref().ends_with(b"\n"));
    ended.then(|| all.iter().flat_map(AsRef::as_ref).copied().collect())
}

fn by_lines(region: Region) -> Option<Composed> {
    let [base, branch, replaying] = region.all().map(|text| lines(text).collect::<Vec<_>>());
    let clusters = clusters([edits(&base, &branch), edits(&base, &replaying)]);
    let mut inserts_at_one_point = false;
    let doubles = adds_a_line_twice(&clusters);
    if doubles {
        // One insertion can count as part of a neighbouring edit on one side only, and so look like
        // two.
        let larger = [(&branch, &replaying), (&replaying, &branch)]
            .into_iter()
            .find(|(larger, smaller)| contains(&base, larger, smaller));
        if let Some((larger, _)) = larger {
            return Some(Composed {
                text: larger.concat(),
                rule: Rule::Contains,
                automatic: false,
            });
        }
    }
    let woven = weave(&base, &clusters, |cluster, [left, right]| {
        let old = &base[cluster.old.clone()];
        inserts_at_one_point |= old.is_empty();
        if contains(old, &left, &right) {
            Some(left)
        } else {
            contains(old, &right, &left).then_some(right)
        }
    })?;
    let is_one_side = woven == branch || woven == replaying;
    Some(Composed {
        text: join_lines(&woven)?,
        rule: if is_one_side {
            Rule::Contains
        } else {
            Rule::DifferentLines
        },
        automatic: !inserts_at_one_point && !doubles && !inserts_beside_a_rewrite(&base, &clusters),
    })
}

/// Whether `larger` makes all of `smaller`'s edit of `old`, and only more besides.
fn contains(old: &Pieces, larger: &Pieces, smaller: &Pieces) -> bool {
    let own = edits(old, smaller);
    let mut is_new = vec![false; smaller.len()];
    for hunk in hunks_of(old.iter().copied(), smaller.iter().copied()) {
        is_new[hunk.new].fill(true);
    }
    let removed: Vec<&[u8]> = own
        .iter()
        .flat_map(|edit| &old[edit.old.clone()])
        .copied()
        .collect();
    let gone: Tally = removed
        .iter()
        .copied()
        .filter(|line| has_word(line))
        .collect();
    let shrinks = own.iter().any(|edit| edit.new.len() < edit.old.len());
    edits(smaller, larger).iter().all(|further| {
        let replaced = &smaller[further.old.clone()];
        let undoes = is_new[further.old.clone()].contains(&true)
            || further.new.iter().any(|line| gone.count(line) > 0);
        // Where the smaller edit deletes, new lines may be the deleted ones, changed: that is a
        // real disagreement.
        let revives = shrinks
            && !further.new.is_empty()
            && (further.new.len() > replaced.len()
                || likeness(further.new, &removed) >= likeness(further.new, replaced));
        !undoes && !revives
    })
}

/// Whether both sides add the same line in different places. That suggests two imports of one name,
/// or two fixes of one problem, of which only one should stay.
fn adds_a_line_twice(clusters: &[Cluster]) -> bool {
    let added = |side: usize, alone: bool| {
        let chosen = clusters
            .iter()
            .filter(move |cluster| !alone || cluster.sides[1 - side].is_empty());
        let new = chosen
            .flat_map(move |cluster| &cluster.sides[side])
            .flat_map(|edit| edit.new);
        new.map(|line| line.trim_ascii())
            .filter(|line| has_word(line))
    };
    [0, 1].into_iter().any(|side| {
        let others: Tally = added(1 - side, false).collect();
        added(side, true).any(|line| others.count(line) > 0)
    })
}

/// New lines belong with their neighbours. They may be out of place if the other side replaced
/// those by something else or deleted a block of them, and out of date if they use a word that it
/// replaced there.
fn inserts_beside_a_rewrite(base: &Pieces, clusters: &[Cluster]) -> bool {
    const LONGEST_TWEAK: usize = 3;
    const LEAST_LIKENESS: usize = 40;
    let is_at_odds = |insertion: &SideEdit, edit: &SideEdit| {
        let old = &base[edit.old.clone()];
        let borders = insertion.old.is_empty()
            && [edit.old.start, edit.old.end].contains(&insertion.old.start);
        if !borders || old.is_empty() {
            return false;
        }
        if edit.new.is_empty() {
            return old.len() > LONGEST_TWEAK;
        }
        let texts = [old, edit.new, insertion.new].map(<[_]>::concat);
        let [before, after, inserted] = texts
            .each_ref()
            .map(|text| words(text).filter(|word| has_word(word)));
        let (before, after): (Tally, Tally) = (before.collect(), after.collect());
        edit.new.len() < old.len()
            || old.len() > LONGEST_TWEAK
            || likeness(old, edit.new) < LEAST_LIKENESS
            || inserted
                .into_iter()
                .any(|word| before.count(word) > 0 && after.count(word) == 0)
    };
    clusters.windows(2).any(|pair| {
        [0, 1].into_iter().any(|side| {
            match (pair[0].sides[side].last(), pair[1].sides[1 - side].first()) {
                (Some(first), Some(second)) => {
                    is_at_odds(first, second) || is_at_odds(second, first)
                }
                _ => false,
            }
        })
    })
}

/// Makes `edited`'s changes in `shifted`, which wrapped or reindented the lines that they touch.
fn reindented(base: &[u8], shifted: &[u8], edited: &[u8]) -> Option<Vec<u8>> {
    let [base, shifted, edited] =
        [base, shifted, edited].map(|text| lines(text).collect::<Vec<_>>());
    let real = hunks_of(
        base.iter().map(|line| line.trim_ascii()),
        shifted.iter().map(|line| line.trim_ascii()),
    );
    let mut survives = vec![true; base.len()];
    for hunk in &real {
        survives[hunk.old.clone()].fill(false);
    }
    let is_anchor = |&line: &usize| survives[line] && !base[line].trim_ascii().is_empty();
    let (mut result, mut at, mut any_shift) = (Vec::<Vec<u8>>::new(), 0, false);
    for SideEdit { old, new } in edits(&base, &edited) {
        // An insertion goes with the line before it, so that it stays inside a wrapper that ends
        // there.
        let around = if old.is_empty() {
            old.start.saturating_sub(1)..(old.start + 1).min(base.len())
        } else {
            old.clone()
        };
        let anchor = around
            .clone()
            .chain((0..around.start).rev().take(NEARBY))
            .find(is_anchor)?;
        let place = place_in(&real, &survives, &old, anchor)?;
        let (before, after) = (base[anchor], *shifted.get(follow(&real, anchor))?);
        any_shift |= before != after;
        result.extend(
            shifted
                .get(at..place.start)?
                .iter()
                .map(|line| line.to_vec()),
        );
        result.extend(new.iter().map(|line| shift(line, before, after)));
        at = place.end;
    }
    result.extend(shifted.get(at..)?.iter().map(|line| line.to_vec()));
    if any_shift { join_lines(&result) } else { None }
}

/// How many lines above an edit are searched for one that shows how it was reindented.
const NEARBY: usize = 3;

/// Where the base's lines `old` are after `real`, if they are all still there, side by side.
fn place_in(
    real: &[Hunk],
    survives: &[bool],
    old: &Range<usize>,
    anchor: usize,
) -> Option<Range<usize>> {
    if old.is_empty() {
        let neighbour = if anchor < old.start {
            old.start - 1
        } else {
            old.start
        };
        let at = follow(real, neighbour) + usize::from(anchor < old.start);
        return survives[neighbour].then_some(at..at);
    }
    let place = follow(real, old.start)..follow(real, old.end - 1) + 1;
    (place.len() == old.len() && !survives[old.clone()].contains(&false)).then_some(place)
}

/// Does to `line`'s indentation and line end what turned `before` into `after`.
fn shift(line: &[u8], before: &[u8], after: &[u8]) -> Vec<u8> {
    let (old, new) = (indentation(before), indentation(after));
    let mut shifted = if line.trim_ascii().is_empty() {
        line.to_vec()
    } else if let Some(rest) = line.strip_prefix(old) {
        [new, rest].concat()
    } else if let Some(added) = new.strip_suffix(old) {
        [added, line].concat()
    } else if let Some(removed) = old.strip_suffix(new) {
        line.strip_prefix(removed).unwrap_or(line).to_vec()
    } else {
        line.to_vec()
    };
    if before.ends_with(b"\r\n") != after.ends_with(b"\r\n")
        && after.ends_with(b"\n")
        && shifted.ends_with(b"\n")
    {
        shifted.truncate(shifted.len() - if shifted.ends_with(b"\r\n") { 2 } else { 1 });
        shifted.extend(if after.ends_with(b"\r\n") {
            &b"\r\n"[..]
        } else {
            b"\n"
        });
    }
    shifted
}

pub(super) fn by_words(region: Region) -> Option<Vec<u8>> {
    by_words_ordering(region, |_| None)
}

/// Where the sides inserted different words at one point, `order` is given both runs to join.
pub(super) fn by_words_ordering(
    region: Region,
    order: impl Fn([Vec<&[u8]>; 2]) -> Option<Vec<&[u8]>>,
) -> Option<Vec<u8>> {
    let [base, branch, replaying] = region.all().map(|text| words(text).collect::<Vec<_>>());
    let clusters = clusters([edits(&base, &branch), edits(&base, &replaying)]);
    // Words put next to what the other side deleted, or to its new words, have lost the place they
    // were meant for.
    let collide = |pair: &[Cluster]| {
        let deletes_a_line = |cluster: &Cluster| base[cluster.old.clone()].contains(&&b"\n"[..]);
        pair[0].old.end == pair[1].old.start && pair.iter().any(deletes_a_line)
    };
    if clusters.windows(2).any(collide) {
        return None;
    }
    let woven = weave(&base, &clusters, |cluster, [left, right]| {
        if left == right {
            Some(left)
        } else if cluster.old.is_empty() {
            order([left, right])
        } else {
            None
        }
    })?;
    Some(woven.concat())
}

/// Whether the sides' edits of a region leave each other's lines alone.
pub(super) fn touch_different_lines(region: Region) -> bool {
    if region.all().iter().any(|text| text.len() > LARGEST_REGION) {
        return false;
    }
    let [base, branch, replaying] = region.all().map(|text| lines(text).collect::<Vec<_>>());
    let found = clusters([edits(&base, &branch), edits(&base, &replaying)]);
    found
        .iter()
        .all(|cluster| cluster.sides.iter().any(Vec::is_empty))
}
