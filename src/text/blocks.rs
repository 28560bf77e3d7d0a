//! One file as git's diff3 merge cut it: clean stretches, with a conflict region between each two.

use std::ops::Range;

use super::diff::hunks_of;
use super::{Lines, diff::follow, hunks, lines};
use crate::model::Side;

/// Something that the base and each side has one of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Versions<T> {
    pub base: T,
    pub branch: T,
    pub replaying: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions {
            base: change(self.base),
            branch: change(self.branch),
            replaying: change(self.replaying),
        }
    }

    pub fn try_map<U, E>(
        self,
        mut change: impl FnMut(T) -> Result<U, E>,
    ) -> Result<Versions<U>, E> {
        Ok(Versions {
            base: change(self.base)?,
            branch: change(self.branch)?,
            replaying: change(self.replaying)?,
        })
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions {
            base: &self.base,
            branch: &self.branch,
            replaying: &self.replaying,
        }
    }

    pub fn side(self, side: Side) -> T {
        match side {
            Side::Branch => self.branch,
            Side::Replaying => self.replaying,
        }
    }

    pub fn all(self) -> [T; 3] {
        [self.base, self.branch, self.replaying]
    }
}

impl Versions<Vec<u8>> {
    pub fn slices(&self) -> Versions<&[u8]> {
        self.as_ref().map(Vec::as_slice)
    }
}

/// The exact bytes that each version has in one conflict region.
pub type Region<'a> = Versions<&'a [u8]>;

pub struct Blocks {
    text: Vec<u8>,
    /// There is one more stretch than there are regions.
    stretches: Vec<Range<usize>>,
    regions: Vec<Versions<Range<usize>>>,
}

/// The character and the length of the run that opens a line, if a marker could be made of it.
pub(super) fn marker_run(line: &[u8]) -> Option<(u8, usize)> {
    let sign = line
        .first()
        .copied()
        .filter(|sign| b"<|=>".contains(sign))?;
    Some((sign, line.iter().take_while(|&&byte| byte == sign).count()))
}

/// The marker sizes that could be mistaken for lines of this text.
pub fn marker_runs(text: &[u8]) -> impl Iterator<Item = usize> {
    lines(text).filter_map(marker_run).map(|(_, size)| size)
}

impl Blocks {
    /// A file that merged without conflict.
    pub fn clean(text: Vec<u8>) -> Self {
        Self {
            stretches: std::iter::once(0..text.len()).collect(),
            regions: Vec::new(),
            text,
        }
    }

    /// Reads git's output, whose markers have a size that no line of the `originals` has.
    pub fn parse(text: Vec<u8>, marker_size: usize, originals: Versions<&[u8]>) -> Option<Self> {
        let (mut stretches, mut regions, mut sections) = (Vec::new(), Vec::new(), Vec::new());
        let (mut start, mut end, mut line_end) = (0, 0, 1);
        for line in lines(&text) {
            let section = start..end;
            end += line.len();
            let Some((sign, _)) = marker_run(line).filter(|&(_, size)| size == marker_size) else {
                continue;
            };
            if b"<|=>".get(sections.len()) != Some(&sign) {
                return None;
            }
            sections.push(section);
            (start, line_end) = (end, if line.ends_with(b"\r\n") { 2 } else { 1 });
            if let [stretch, branch, base, replaying] = &sections[..] {
                stretches.push(stretch.clone());
                regions.push(
                    Versions {
                        base,
                        branch,
                        replaying,
                    }
                    .map(Range::clone),
                );
                sections.clear();
            }
        }
        stretches.push(start..end);
        // Git adds a line end to a last line that has none, to put a marker after it. That line end
        // belongs to no version.
        if start == end
            && let Some(last) = regions.last_mut()
        {
            let sections = [&mut last.base, &mut last.branch, &mut last.replaying];
            for (section, original) in sections.into_iter().zip(originals.all()) {
                if !original.ends_with(b"\n") && section.len() > line_end {
                    section.end -= line_end;
                }
            }
        }
        sections.is_empty().then_some(Self {
            text,
            stretches,
            regions,
        })
    }

    pub fn regions(&self) -> impl ExactSizeIterator<Item = Region<'_>> {
        self.regions
            .iter()
            .map(|region| region.clone().map(|section| &self.text[section]))
    }

    pub fn stretches(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.stretches
            .iter()
            .map(|stretch| &self.text[stretch.clone()])
    }

    /// The file with one text in the place of each region.
    pub fn fill<T: AsRef<[u8]>>(&self, answers: impl IntoIterator<Item = T>) -> Vec<u8> {
        let (mut file, mut answers) = (Vec::new(), answers.into_iter());
        for stretch in self.stretches() {
            file.extend_from_slice(stretch);
            file.extend_from_slice(answers.next().as_ref().map_or(&[], T::as_ref));
        }
        file
    }

    /// The lines that each stretch has in the file that `fill` makes of these answers.
    pub fn stretch_lines<'a>(
        &self,
        answers: impl IntoIterator<Item = &'a [u8]>,
    ) -> Vec<Range<usize>> {
        let (mut start, mut answers) = (0, answers.into_iter());
        let place = |stretch| {
            let range = start..start + lines(stretch).count();
            start = range.end + answers.next().map_or(0, |answer| lines(answer).count());
            range
        };
        self.stretches().map(place).collect()
    }

    /// The lines that each region takes up in `original`, the version that `pick` chooses.
    pub fn places(
        &self,
        original: &Lines,
        pick: impl Fn(Region<'_>) -> &[u8],
    ) -> Vec<Range<usize>> {
        const FARTHEST: usize = 64;
        let changes = hunks(
            &self.fill(self.regions().map(&pick)),
            original.slice(0..original.len()),
        );
        let place = |(text, stretch): (&[u8], Range<usize>)| {
            let (guess, length) = (follow(&changes, stretch.end), lines(text).count());
            // Among repeated lines a diff may be off by a few.
            let mut near =
                (0..FARTHEST).flat_map(|step| [guess + step, guess.saturating_sub(step)]);
            let start = near
                .find(|&start| original.slice(start..start + length) == text)
                .unwrap_or(guess);
            start..start + length
        };
        self.regions()
            .map(&pick)
            .zip(self.stretch_lines(self.regions().map(&pick)))
            .map(place)
            .collect()
    }

    /// The lines that each region takes up in a working `file`, with its markers. Git's other
    /// styles trim a block or join several, so regions may share one. A region that has been
    /// answered by hand has the lines that stand there now.
    pub fn places_in_marked(&self, file: &[u8], marker_size: usize) -> Vec<Range<usize>> {
        // The file as the branch side has it, and the place of each of those lines in the file.
        let (mut branch, mut origins) = (Vec::new(), Vec::new());
        // For each block, its lines in that version and in the file.
        let mut marked: Vec<(Range<usize>, Range<usize>)> = Vec::new();
        let (mut section, mut length) = (b'>', 0);
        for (number, line) in lines(file).enumerate() {
            match marker_run(line).filter(|&(_, size)| size == marker_size) {
                Some((sign, _)) if (sign == b'<') == (section == b'>') => {
                    section = sign;
                    if sign == b'<' {
                        marked.push((origins.len()..origins.len(), number..number));
                    }
                    if let Some((own, whole)) = marked.last_mut() {
                        (own.end, whole.end) = (origins.len(), number + 1);
                    }
                }
                _ if matches!(section, b'>' | b'<') => {
                    branch.push(super::without_end(line));
                    origins.push(number);
                }
                _ => {}
            }
            length = number + 1;
        }
        let sides = || self.regions().map(|region| region.branch);
        let expected = self.fill(sides());
        let changes = hunks_of(lines(&expected).map(super::without_end), branch.into_iter());
        let place = |around: &[Range<usize>]| {
            // The lines before and after a region are still there when it has been answered.
            let start = around[0]
                .end
                .checked_sub(1)
                .map_or(0, |before| follow(&changes, before) + 1);
            let end = follow(&changes, around[1].start).max(start);
            let first = marked.partition_point(|(own, _)| own.end < start);
            let blocks = &marked[first
                ..marked
                    .partition_point(|(own, _)| own.start <= end)
                    .max(first)];
            let in_file = |line: usize| origins.get(line).copied().unwrap_or(length);
            match blocks.first().zip(blocks.last()) {
                Some(((_, first), (_, last))) => first.start..last.end,
                None => in_file(start)..in_file(end),
            }
        };
        self.stretch_lines(sides()).windows(2).map(place).collect()
    }

    /// The file with its conflicts marked, as git's diff3 style does.
    pub fn marked(&self, size: usize, line_end: &[u8]) -> Vec<u8> {
        let block = |region: Region| {
            let sections = [
                (b'<', " branch so far", region.branch),
                (b'|', " base", region.base),
                (b'=', "", region.replaying),
            ];
            let mut block = Vec::new();
            for (sign, label, text) in sections.into_iter().chain([(b'>', " replaying", &b""[..])])
            {
                let ended = if text.is_empty() || text.ends_with(b"\n") {
                    b""
                } else {
                    line_end
                };
                block.extend([&vec![sign; size], label.as_bytes(), line_end, text, ended].concat());
            }
            block
        };
        self.fill(self.regions().map(block))
    }

    /// Whether `file` is this merge with its markers and nothing else, in whichever style git wrote
    /// it.
    pub fn is_untouched_in(&self, file: &[u8], marker_size: usize) -> bool {
        [(Side::Branch, b'<'), (Side::Replaying, b'=')]
            .into_iter()
            .all(|(side, opener)| {
                let mut section = b'>';
                let seen = lines(file).filter(|line| {
                    match marker_run(line).filter(|&(_, size)| size == marker_size) {
                        Some((sign, _)) if (sign == b'<') == (section == b'>') => {
                            section = sign;
                            false
                        }
                        _ => section == b'>' || section == opener,
                    }
                });
                let expected = self.fill(self.regions().map(|region| region.side(side)));
                seen.map(super::without_end)
                    .eq(lines(&expected).map(super::without_end))
            })
    }
}
