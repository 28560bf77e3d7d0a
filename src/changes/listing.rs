//! The hunks of some moments of a timeline, with ids that come from their content.
//!
//! An id depends on the hunk's own lines and on the version that they lead to. Taking other hunks
//! into earlier commits changes neither, and nor does staging them.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Serialize;

use super::content::Content;
use super::timeline::{FileState, Timeline};
use crate::git::{ObjectKind, Store};
use crate::model::{Entry, Mode, RepoPath, Result};
use crate::text::{self, Hunk, Moment};

pub const ID_LENGTH: usize = 8;
const CONTEXT: usize = 2;

#[derive(Default)]
pub struct Listing {
    /// By moment, and then in git's order.
    pub files: Vec<FileChange>,
    ids: HashSet<String>,
}

/// What one moment does to one file.
pub struct FileChange {
    pub moment: Moment,
    pub old: FileState,
    pub new: FileState,
    pub hunks: Vec<ListedHunk>,
    pub(super) cut: Vec<Hunk>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedHunk {
    pub id: String,
    pub diff: String,
    /// The diff is not valid UTF-8, and is shown with replacement characters.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub lossy: bool,
    #[serde(skip)]
    #[schemars(skip)]
    pub(super) part: Part,
    /// How many parts of it can be chosen one by one.
    #[serde(skip)]
    #[schemars(skip)]
    pub(super) size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Rename,
    Mode,
    /// The content and the mode of a file that has no lines to choose from.
    Whole,
    /// The hunk at this place in the file's cut.
    Lines(usize),
}

impl Part {
    /// The place in the file's cut of the hunk that holds its lines.
    pub fn place_in_cut(self) -> Option<usize> {
        match self {
            Self::Lines(place) => Some(place),
            Self::Whole => Some(0),
            Self::Rename | Self::Mode => None,
        }
    }
}

/// A hunk, by the places of its file in the listing and of itself in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct HunkPlace {
    pub file: usize,
    pub hunk: usize,
}

impl FileChange {
    pub fn is_within(&self, folder: &RepoPath) -> bool {
        self.old.path.is_within(folder) || self.new.path.is_within(folder)
    }
}

impl Listing {
    pub fn of(timeline: &Timeline, moments: impl IntoIterator<Item = Moment>) -> Result<Self> {
        let mut listing = Self::default();
        for moment in moments {
            for states in timeline.files_changed_at(moment)? {
                listing.add(timeline.store, moment, states, Content::hunks_to)?;
            }
        }
        Ok(listing)
    }

    pub fn places(&self) -> impl Iterator<Item = HunkPlace> {
        self.files.iter().enumerate().flat_map(|(file, change)| {
            (0..change.hunks.len()).map(move |hunk| HunkPlace { file, hunk })
        })
    }

    pub fn file(&self, place: HunkPlace) -> &FileChange {
        &self.files[place.file]
    }

    pub fn hunk(&self, place: HunkPlace) -> &ListedHunk {
        &self.file(place).hunks[place.hunk]
    }

    /// Adds a file, whose lines `cut` divides into hunks.
    pub(super) fn add(
        &mut self,
        store: &Store,
        moment: Moment,
        [old, new]: [FileState; 2],
        cut: impl FnOnce(&Content, &Content) -> Result<Vec<Hunk>>,
    ) -> Result<()> {
        let (from, to) = (
            Content::read(store, old.entry)?,
            Content::read(store, new.entry)?,
        );
        let cut = cut(&from, &to)?;
        // Each with what its id is made of, and its diff.
        let mut parts: Vec<(Part, Vec<u8>, Vec<u8>)> = Vec::new();
        if old.path != new.path {
            let diff = format!("rename from {}\nrename to {}\n", old.path, new.path);
            parts.push((Part::Rename, diff.clone().into(), diff.into()));
        }
        let heading = match (old.entry, new.entry) {
            (None, _) => "(new file)\n",
            (_, None) => "(deleted file)\n",
            _ => "",
        };
        let is_whole = !cut.is_empty() && from.text().and(to.text()).is_none()
            || cut.is_empty() && !heading.is_empty();
        if is_whole {
            let name = |entry: Option<Entry>| {
                entry
                    .map(|entry| format!("{} {}", entry.mode.octal(), entry.id))
                    .unwrap_or_default()
            };
            let diff = match (heading, old.entry.zip(new.entry)) {
                (_, Some((old, new))) if old.mode == Mode::Submodule && new.mode == old.mode => {
                    format!(
                        "(changed as a whole)\nsubmodule {}..{}\n",
                        old.id.short(),
                        new.id.short()
                    )
                }
                ("", _) => "(changed as a whole)\n".into(),
                _ => heading.into(),
            };
            parts.push((
                Part::Whole,
                format!("{}>{}", name(old.entry), name(new.entry)).into(),
                diff.into(),
            ));
        } else {
            if let Some((old, new)) = old.entry.zip(new.entry)
                && old.mode != new.mode
            {
                let diff = format!(
                    "old mode {}\nnew mode {}\n",
                    old.mode.octal(),
                    new.mode.octal()
                );
                parts.push((Part::Mode, diff.clone().into(), diff.into()));
            }
            let sides = CutText::new(&from, &to);
            for (place, hunk) in cut.iter().enumerate() {
                let neighbours =
                    [place.checked_sub(1), Some(place + 1)].map(|other| cut.get(other?));
                parts.push((
                    Part::Lines(place),
                    sides.essence(hunk),
                    [heading.as_bytes(), &sides.show(hunk, neighbours)].concat(),
                ));
            }
        }
        let mut hunks = Vec::new();
        for (part, essence, diff) in parts {
            hunks.push(ListedHunk {
                id: self.unused_id(store, [new.path.bytes(), b"\0", &essence].concat())?,
                lossy: !diff.is_utf8(),
                diff: diff.to_str_lossy().into_owned(),
                size: match part {
                    Part::Lines(place) => cut[place].old.len() + cut[place].new.len(),
                    _ => 1,
                },
                part,
            });
        }
        self.files.push(FileChange {
            moment,
            old,
            new,
            hunks,
            cut,
        });
        Ok(())
    }

    fn unused_id(&mut self, store: &Store, mut essence: Vec<u8>) -> Result<String> {
        loop {
            let id = store.hash(ObjectKind::Blob, &essence)?.to_string()[..ID_LENGTH].to_owned();
            if self.ids.insert(id.clone()) {
                return Ok(id);
            }
            essence.push(0);
        }
    }
}

/// The two versions of a text that is cut into hunks.
struct CutText<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
    /// Where each line stands in the new version.
    places: HashMap<&'a [u8], Vec<usize>>,
}

impl<'a> CutText<'a> {
    fn new(old: &'a Content, new: &'a Content) -> Self {
        let (new, mut places) = (new.lines(), HashMap::<_, Vec<usize>>::new());
        for (place, line) in new.iter().enumerate() {
            places.entry(*line).or_default().push(place);
        }
        Self {
            old: old.lines(),
            new,
            places,
        }
    }

    /// What tells a hunk from every other: its lines, the two beside it, and how often the same
    /// passage stands further up.
    fn essence(&self, hunk: &Hunk) -> Vec<u8> {
        let start = hunk.new.start.saturating_sub(1);
        let passage = &self.new[start..(hunk.new.end + 1).min(self.new.len())];
        let places = passage.iter().map(|line| &self.places[line]).enumerate();
        let earlier =
            places
                .min_by_key(|(_, places)| places.len())
                .map_or(0, |(offset, places)| {
                    let starts = places.iter().filter_map(|place| place.checked_sub(offset));
                    starts
                        .take_while(|&other| other < start)
                        .filter(|&other| self.new[other..].starts_with(passage))
                        .count()
                });
        let numbers = format!(
            "\0{} {} {earlier}\0",
            hunk.new.start - start,
            hunk.new.len()
        );
        [
            self.old[hunk.old.clone()].concat(),
            numbers.into(),
            passage.concat(),
        ]
        .concat()
    }

    /// A hunk as a unified diff. Its context ends where the hunk before or after it begins.
    fn show(&self, hunk: &Hunk, [previous, next]: [Option<&Hunk>; 2]) -> Vec<u8> {
        let above = CONTEXT.min(hunk.old.start - previous.map_or(0, |other| other.old.end));
        let below =
            CONTEXT.min(next.map_or(self.old.len(), |other| other.old.start) - hunk.old.end);
        let shown = Hunk {
            old: hunk.old.start - above..hunk.old.end + below,
            new: hunk.new.start.saturating_sub(above)..hunk.new.end + below,
        };
        let mut diff = (text::hunk_header(&shown) + "\n").into_bytes();
        for (sign, lines) in [
            (b' ', &self.old[shown.old.start..hunk.old.start]),
            (b'-', &self.old[hunk.old.clone()]),
            (b'+', &self.new[hunk.new.clone()]),
            (b' ', &self.old[hunk.old.end..shown.old.end]),
        ] {
            for line in lines {
                diff.push(sign);
                diff.extend_from_slice(line);
                if !line.ends_with(b"\n") {
                    diff.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
        diff
    }
}
