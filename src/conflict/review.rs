//! What an answer does to one conflicted file: what it discards, what it edits besides, and what
//! looks like a slip.

use super::Stray;
use super::kinds::{SIDES, other};
use super::loss::{Loss, losses};
use super::result::RegionResult;
use super::strays::{mode_stray, readable, seen_strays, text_strays};
use crate::git::{BlockFile, Repo, Store};
use crate::model::{Entry, Mode, RepoPath, Result, Warning};
use crate::text::{self, Alignment, LineSet, Region, RemovedNames, Versions};

#[derive(Default)]
pub(super) struct Review {
    pub strays: Vec<Stray>,
    pub discarded: Vec<Loss>,
    pub warnings: Vec<Warning>,
    /// The lines of the regions and of their answers.
    pub settled: LineSet,
    /// Only where choices have made the answer.
    pub results: Vec<RegionResult>,
}

impl Review {
    /// Reviews whatever stands at a path for which git has `blocks`.
    pub fn of(
        repo: &Repo,
        path: &RepoPath,
        entries: Versions<Option<Entry>>,
        blocks: Option<&BlockFile>,
        actual: Option<Entry>,
    ) -> Result<Self> {
        let (entries, actual) = (
            repo.worktree.all_as_seen(path, entries)?,
            actual
                .map(|entry| repo.worktree.as_seen(path, entry))
                .transpose()?,
        );
        let read = blocks
            .map(|file| repo.store.read_blocks(file))
            .transpose()?;
        let Some((blocks, originals)) = read.filter(|(blocks, _)| blocks.regions().len() > 0)
        else {
            return Self::of_whole(&repo.store, entries, actual);
        };
        let Some(file) = actual.filter(|entry| entry.mode.is_file()) else {
            let mut strays = seen_strays(&repo.store, entries, entries.branch, actual)?;
            strays.iter_mut().for_each(|stray| stray.reverts = None);
            return Ok(Self {
                strays,
                ..Self::of_whole(&repo.store, entries, actual)?
            });
        };
        let answer = repo.store.blob(file.id)?;
        let alignment = Alignment::of(&blocks, originals.slices(), &answer);
        let mut strays = text_strays(&blocks, originals.slices().map(Some), &answer, &alignment);
        name_the_conversion(
            &mut strays,
            blocks.stretches().next().unwrap_or_default(),
            &answer,
        );
        strays.extend(mode_stray(entries, file.mode));
        let unchanged = alignment.fused.iter().map(|&text| Region {
            base: text,
            branch: text,
            replaying: text,
        });
        let regions: Vec<Region> = blocks.regions().chain(unchanged).collect();
        Ok(Self {
            strays,
            ..Self::of_regions(
                path,
                &regions,
                &alignment.answers,
                originals.slices(),
                &answer,
            )
        })
    }

    /// Reviews a `file` that departs from git's merge nowhere but in the regions.
    pub fn of_regions(
        path: &RepoPath,
        regions: &[Region],
        answers: &[&[u8]],
        originals: Versions<&[u8]>,
        file: &[u8],
    ) -> Self {
        let excerpts = |lines: Vec<&[u8]>| {
            lines
                .iter()
                .map(|line| text::excerpt(line.trim_ascii(), b""))
                .collect()
        };
        let mut warnings = Vec::new();
        let doubled = text::doubled_lines(regions, answers, originals, file);
        if !doubled.is_empty() {
            warnings.push(Warning::DoubledLines {
                path: path.clone(),
                lines: excerpts(doubled),
            });
        }
        let twice = regions.iter().zip(answers).flat_map(|(region, answer)| {
            text::defined_twice(region.branch, region.replaying, answer)
        });
        let twice: Vec<String> = twice.collect();
        if !twice.is_empty() {
            warnings.push(Warning::DefinedTwice {
                path: path.clone(),
                names: twice,
            });
        }
        let removed = RemovedNames::of(originals).used_in(regions, answers);
        if !removed.is_empty() {
            warnings.push(Warning::UsesRemovedNames {
                path: path.clone(),
                names: removed,
            });
        }
        let lost = text::lost_lines(regions, answers);
        if !lost.is_empty() {
            warnings.push(Warning::LostLines {
                path: path.clone(),
                lines: excerpts(lost),
            });
        }
        Self {
            warnings,
            ..Self::settling(regions, answers)
        }
    }

    fn settling(regions: &[Region], answers: &[&[u8]]) -> Self {
        let mut settled = LineSet::default();
        let texts = regions
            .iter()
            .flat_map(|region| region.all())
            .chain(answers.iter().copied());
        settled.add(texts.flat_map(text::lines));
        Self {
            discarded: losses(regions, answers),
            settled,
            ..Self::default()
        }
    }

    /// A conflict without regions is reviewed as if the whole file were one.
    fn of_whole(
        store: &Store,
        entries: Versions<Option<Entry>>,
        actual: Option<Entry>,
    ) -> Result<Self> {
        let read = |entry| readable(store, entry).map(Option::unwrap_or_default);
        let (texts, answer) = (entries.try_map(read)?, read(actual)?);
        let mut review = Self::settling(&[texts.slices()], &[&answer]);
        for side in SIDES {
            let own = entries.side(side);
            let is_listed = review.discarded.iter().any(|loss| loss.side == side);
            let same_mode = own.map(|entry| entry.mode) == actual.map(|entry| entry.mode);
            let lives_on_as_text =
                same_mode && !answer.is_empty() && !texts.slices().side(side).is_empty();
            // A third commit of a submodule is, as a rule, the merge of both sides'.
            let may_hold_it = actual.is_some_and(|entry| entry.mode == Mode::Submodule)
                && actual != entries.side(other(side));
            if !may_hold_it
                && own != actual
                && own != entries.base
                && !is_listed
                && !lives_on_as_text
            {
                review.discarded.push(Loss::without_lines(side));
            }
        }
        Ok(review)
    }
}

/// An editor's conversion shows as lines that look the same before and after, so it is said in
/// words.
fn name_the_conversion(strays: &mut [Stray], start: &[u8], answer: &[u8]) {
    let conversion = match (text::line_end(start), text::line_end(answer)) {
        (Some(b"\r\n"), Some(b"\n")) => "changes the line ends from CRLF to LF",
        (Some(b"\n"), Some(b"\r\n")) => "changes the line ends from LF to CRLF",
        _ if start.starts_with(text::BOM) && !answer.starts_with(text::BOM) => {
            "drops the byte order mark"
        }
        (Some(_), _) if answer.starts_with(text::BOM) && !start.starts_with(text::BOM) => {
            "adds a byte order mark"
        }
        _ => return,
    };
    if let Some(first) = strays.first_mut() {
        first.other = Some(conversion.into());
    }
}
