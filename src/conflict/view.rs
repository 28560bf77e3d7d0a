//! Reading the open conflicts as two intents each. Only one file is in memory at a time.

use std::collections::HashMap;
use std::fs;

use bstr::ByteSlice;

use super::choice::line_end_of;
use super::explain::{LARGEST_SHOWN, explanation, whole_change};
use super::kinds::{Conflict, Layout, SIDES, select};
use super::origins::{Traced, Traces, commits_behind, subjects_of};
use super::proposals::{composed, defined_twice_by_both, keep_likeliest_offer, offer_views};
use super::report::{Surroundings, fit, size_of};
use super::stop::ConflictStop;
use super::strays::readable;
use super::unasked::rerere_warning;
use super::{ConflictKind, FileView, RegionView, SideIntent, driver_warning, replayed_by_rerere};
use crate::git::{Language, Question, Repo};
use crate::model::{Call, Code, Entry, Failure, Mode, RepoPath, Result, Side, VerbName, Warning};
use crate::sequencer::{Operation, Situation};
use crate::text::{
    self, Blocks, Choice, Detail, Hunk, Lines, Outline, RemovedNames, Shape, Versions,
};

/// A file with more is read in several calls.
const MOST_REGIONS: usize = 1000;
const MOST_COMMITS: usize = 5;
/// A brief report elides nothing of a region whose three versions have no more bytes than this.
const WHOLE_IN_BRIEF: usize = 12_000;

pub struct ViewOptions {
    /// None for all.
    pub paths: Vec<RepoPath>,
    pub detail: Detail,
    pub file_diffs: bool,
    /// Gives the lines around a region once, and only its likeliest offer unless all is asked for.
    pub is_brief: bool,
    /// Counted from 1.
    pub first_region: usize,
    pub budget: usize,
}

#[derive(Default)]
pub struct View {
    pub files: Vec<FileView>,
    /// Files that did not fit the budget at all.
    pub files_omitted: usize,
    pub warnings: Vec<Warning>,
}

pub fn view(repo: &Repo, situation: &Situation, options: &ViewOptions) -> Result<View> {
    let stop = ConflictStop::new(repo, situation)?;
    let mut conflicts = stop.open()?;
    let mut warnings = Vec::new();
    if !options.paths.is_empty() {
        let (named, unknown) = select(conflicts, &options.paths);
        conflicts = named;
        warnings.extend(stop.remark_on(&unknown)?);
    }
    stop.load(&mut conflicts)?;
    let mut moves = stop.likely_moves(&conflicts)?;
    let by_rerere = if stop.is_uncommitted() {
        replayed_by_rerere(repo)?
    } else {
        Vec::new()
    };
    let mut known = stop.known_views(&conflicts, &by_rerere, options.detail)?;
    let mut reader = Reader {
        repo,
        operation: situation.operation,
        options,
        spent: 0,
        places: Vec::new(),
        traces: Traces::new(),
        versions: HashMap::new(),
    };
    let mut files = Vec::new();
    for conflict in &conflicts {
        let new_path = moves.remove(&conflict.path);
        let mut file = reader.file(conflict, files.len(), new_path.clone())?;
        if let Some(new_path) = new_path.filter(|_| !file.truncated)
            && conflict
                .moved_to(repo, stop.staged_tree()?, &new_path, false)?
                .is_some()
        {
            file.choices.push(Choice::Moved);
        }
        file.known_answer = known.remove(&conflict.path);
        files.push(file);
    }
    reader.complete(&stop, &mut files)?;
    let files_omitted = if options.budget < usize::MAX {
        fit(&mut files, options.budget)
    } else {
        0
    };
    if stop.is_uncommitted() {
        warnings.extend(rerere_warning(&by_rerere));
        warnings.extend(driver_warning(repo, stop.sides()?.as_slice())?);
    }
    Ok(View {
        files,
        files_omitted,
        warnings,
    })
}

impl ConflictStop<'_> {
    /// For paths that were asked about and have no conflict.
    fn remark_on(&self, paths: &[RepoPath]) -> Result<Option<Warning>> {
        for path in paths {
            if path.under(&self.repo.env.root).symlink_metadata().is_err()
                && self.repo.store.entry_at(self.head_tree, path)?.is_none()
            {
                let failure =
                    Failure::new(Code::UnknownPath, format!("There is no path {path} here."));
                return Err(failure
                    .fact("path", path)
                    .next(Call::new(VerbName::Conflicts)));
            }
        }
        Ok((!paths.is_empty()).then(|| Warning::NotConflicted(paths.to_vec())))
    }
}

/// A region, or a whole file, whose definition and commits are still to be found.
struct RegionPlace {
    file: usize,
    region: Option<usize>,
    language: Option<Language>,
    candidates: Vec<Vec<u8>>,
}

struct Reader<'a> {
    repo: &'a Repo,
    options: &'a ViewOptions,
    operation: Option<Operation>,
    spent: usize,
    places: Vec<RegionPlace>,
    traces: Traces,
    /// The version of each file that the traces speak of.
    versions: HashMap<RepoPath, Option<Entry>>,
}

impl Reader<'_> {
    fn file(
        &mut self,
        conflict: &Conflict,
        index: usize,
        moved_to: Option<RepoPath>,
    ) -> Result<FileView> {
        let (repo, kind, names) = (self.repo, conflict.kind(), conflict.names());
        let mut too_large = false;
        for entry in conflict
            .entries
            .all()
            .into_iter()
            .flatten()
            .filter(|entry| entry.mode != Mode::Submodule)
        {
            too_large |= repo.store.size(entry.id)? > LARGEST_SHOWN;
        }
        let read = conflict
            .blocks
            .as_ref()
            .map(|file| repo.store.read_blocks(file))
            .transpose()?;
        let region_count = read
            .as_ref()
            .map_or(0, |(blocks, _)| blocks.regions().len());
        let all_compose = !too_large
            && read.iter().all(|(blocks, _)| {
                blocks
                    .regions()
                    .all(|region| text::compose(region).is_some())
            });
        let mut file = FileView {
            path: conflict.path.clone(),
            kind,
            paths: if names.len() > 1 {
                names.into_iter().cloned().collect()
            } else {
                Vec::new()
            },
            deleted_by: conflict.deleted_by(),
            explanation: (kind != ConflictKind::Content)
                .then(|| explanation(&repo.store, conflict, moved_to.as_ref(), self.operation))
                .transpose()?,
            renamed_to: matches!(conflict.layout, Layout::RenamedDeleted { .. })
                .then(|| conflict.path.clone())
                .or(moved_to),
            choices: conflict.choices(region_count, all_compose),
            known_answer: None,
            both_defines_twice: if too_large {
                Default::default()
            } else {
                read.iter()
                    .flat_map(|(blocks, _)| defined_twice_by_both(blocks))
                    .collect()
            },
            branch: None,
            replaying: None,
            region_count,
            regions: Vec::new(),
            too_large,
            lossy: false,
            truncated: self.spent > self.options.budget,
        };
        if too_large {
            let limit = format!(
                "It is too large to show (over {} MiB), and can still be resolved by side.",
                LARGEST_SHOWN >> 20
            );
            file.explanation = Some(format!(
                "{} {limit}",
                explanation(&repo.store, conflict, None, self.operation)?
            ));
        } else if !file.truncated {
            if let Some((blocks, originals)) = &read {
                self.regions(conflict, index, blocks, originals.slices(), &mut file);
            }
            drop(read);
            let shown = conflict
                .entries
                .branch
                .map(|entry| repo.worktree.as_shown(&conflict.path, entry))
                .transpose()?;
            if region_count == 0 || self.options.file_diffs || shown != conflict.seen.branch {
                self.whole(conflict, index, &mut file)?;
            }
        }
        Ok(file)
    }

    fn regions(
        &mut self,
        conflict: &Conflict,
        index: usize,
        blocks: &Blocks,
        originals: Versions<&[u8]>,
        file: &mut FileView,
    ) {
        let texts = originals.map(Lines::new);
        let places = Versions {
            base: blocks.places(&texts.base, |region| region.base),
            branch: blocks.places(&texts.branch, |region| region.branch),
            replaying: blocks.places(&texts.replaying, |region| region.replaying),
        };
        let stretches = Vec::from_iter(blocks.stretches());
        let room = Vec::from_iter(stretches.iter().map(|stretch| text::lines(stretch).count()));
        let (line_end, names) = (line_end_of(blocks, originals), RemovedNames::of(originals));
        // Markers in another encoding cannot be found by their bytes.
        let working = fs::read(conflict.path.under(&self.repo.env.root)).ok();
        let working =
            working.filter(|file| conflict.layout == Layout::Single && !text::is_binary(file));
        let in_working = working.map(|file| blocks.places_in_marked(&file, conflict.marker_size()));
        let language = self.repo.store.language(
            conflict.place(Side::Branch),
            conflict.attributes.diff.as_deref(),
        );
        let mut outline = Outline::new(
            &texts.branch,
            language.as_ref().is_some_and(Language::has_labels),
        );
        for (at, region) in blocks
            .regions()
            .enumerate()
            .skip(self.options.first_region.saturating_sub(1))
        {
            if self.spent > self.options.budget || file.regions.len() == MOST_REGIONS {
                file.truncated = true;
                break;
            }
            let place = places.as_ref().map(|places| places[at].clone());
            let ViewOptions {
                is_brief, detail, ..
            } = *self.options;
            // An agent that misses lines reads the file, which costs it more than they would have.
            let is_small =
                region.all().iter().map(|text| text.len()).sum::<usize>() <= WHOLE_IN_BRIEF;
            let shown = Detail {
                full: detail.full || is_brief && is_small,
                ..detail
            };
            let [branch, replaying] = SIDES.map(|side| {
                let hunk = Hunk {
                    old: place.base.clone(),
                    new: place.clone().side(side),
                };
                let diff = text::region_diff(
                    &texts.base,
                    texts.as_ref().side(side),
                    &hunk,
                    if is_brief {
                        [0, 0]
                    } else {
                        [room[at], room[at + 1]]
                    },
                    shown,
                );
                SideIntent {
                    diff,
                    summary: text::summary(region.base, region.side(side)),
                    commits: None,
                }
            });
            file.lossy |= [&branch, &replaying]
                .iter()
                .any(|intent| intent.diff.contains(char::REPLACEMENT_CHARACTER))
                && originals.all().iter().any(|text| !text.is_utf8());
            let mut view = RegionView {
                region: at + 1,
                definition: None,
                base_range: vec![place.base.start + 1, place.base.end],
                lines: in_working
                    .as_ref()
                    .and_then(|places| places.get(at))
                    .map(|place| vec![place.start + 1, place.end]),
                surroundings: is_brief.then(|| {
                    Surroundings::of(
                        [stretches[at], stretches[at + 1]],
                        !file.regions.is_empty(),
                        detail.context,
                    )
                }),
                offers: offer_views(region, line_end, detail),
                // A custom driver that reports a conflict knows something that we do not.
                recommended: text::recommend(
                    region,
                    line_end,
                    &names,
                    [stretches[at], stretches[at + 1]],
                )
                .filter(|_| conflict.attributes.driver().is_none()),
                shape: Shape::of(region),
                branch,
                replaying,
                composed: composed(conflict, region, &names),
            };
            if is_brief && !detail.full {
                keep_likeliest_offer(&mut view);
            }
            self.spent += size_of(&view);
            let candidates = match &language {
                Some(language) if language.is_flat() => outline.above(place.branch.start),
                _ => outline.around(place.branch.start, region),
            };
            // The history has no such lines where a filter stands in between.
            let is_stored_so = conflict.seen == conflict.entries;
            self.trace(
                conflict,
                if is_stored_so {
                    subjects_of(region, &place.branch)
                } else {
                    vec![Traced::File]
                },
            );
            let candidates = candidates.into_iter().map(Vec::from).collect();
            self.places.push(RegionPlace {
                file: index,
                region: Some(file.regions.len()),
                language: language.clone(),
                candidates,
            });
            file.regions.push(view);
        }
    }

    fn whole(&mut self, conflict: &Conflict, index: usize, file: &mut FileView) -> Result<()> {
        let shown = conflict.entries.try_map(|entry| {
            entry
                .map(|entry| self.repo.worktree.as_shown(&conflict.path, entry))
                .transpose()
        })?;
        let base = readable(&self.repo.store, shown.base)?;
        let [branch, replaying] = SIDES.map(|side| -> Result<SideIntent> {
            let (old, new) = (conflict.entries.base, conflict.entries.side(side));
            let content = readable(&self.repo.store, shown.side(side))?;
            file.lossy |= [&base, &content]
                .iter()
                .any(|text| text.as_ref().is_some_and(|text| !text.is_utf8()));
            let diff = content.as_ref().map(|new| {
                text::file_diff(
                    base.as_deref().unwrap_or_default(),
                    new,
                    self.options.detail,
                )
            });
            let summary = match (&conflict.layout, &base, &content) {
                (Layout::Folder { file_side }, ..) if *file_side != side => {
                    "has a folder here".into()
                }
                (Layout::Relocated { mover, .. }, ..) if *mover == side && new.is_none() => {
                    "renames the folder".into()
                }
                (_, Some(base), Some(content)) if base != content => text::summary(base, content),
                _ => whole_change(&self.repo.store, old, new)?,
            };
            Ok(SideIntent {
                diff: diff.unwrap_or_default(),
                summary,
                commits: None,
            })
        });
        (file.branch, file.replaying) = (Some(branch?), Some(replaying?));
        self.spent += size_of(&(&file.branch, &file.replaying));
        self.trace(conflict, vec![Traced::File]);
        self.places.push(RegionPlace {
            file: index,
            region: None,
            language: None,
            candidates: Vec::new(),
        });
        Ok(())
    }

    /// For the place that is about to be added.
    fn trace(&mut self, conflict: &Conflict, subjects: Vec<Traced>) {
        let path = match &conflict.layout {
            Layout::RenamedDeleted { old } if conflict.entries.branch.is_none() => old,
            _ => conflict.place(Side::Branch),
        };
        let answer = self.places.len();
        self.traces
            .entry(path.clone())
            .or_default()
            .extend(subjects.into_iter().map(|subject| (answer, subject)));
        self.versions.insert(path.clone(), conflict.entries.branch);
    }

    /// Finds the definitions and the commits of all places at once.
    fn complete(self, stop: &ConflictStop, files: &mut [FileView]) -> Result<()> {
        let questions = self.places.iter().filter_map(|place| {
            Some(Question {
                language: place.language.as_ref()?,
                candidates: &place.candidates,
            })
        });
        let mut definitions = self
            .repo
            .store
            .definitions(&questions.collect::<Vec<_>>())?
            .into_iter();
        let commits = commits_behind(
            stop,
            as_in_head(stop, self.traces, &self.versions)?,
            self.places.len(),
        )?;
        for (place, mut commits) in self.places.iter().zip(commits) {
            let definition = match place.language {
                Some(ref language) => {
                    let earlier = place
                        .region
                        .and_then(|region| files[place.file].regions.get(region.checked_sub(1)?));
                    let still_holds = match earlier {
                        Some(region) if language.is_flat() => region.definition.clone(),
                        _ => None,
                    };
                    definitions.next().flatten().or(still_holds)
                }
                None => text::likely_definition(&place.candidates)
                    .map(|line| line.to_str_lossy().into_owned()),
            };
            commits.truncate(MOST_COMMITS);
            let file = &mut files[place.file];
            let Some(region) = place.region.and_then(|region| file.regions.get_mut(region)) else {
                file.branch
                    .iter_mut()
                    .for_each(|intent| intent.commits = Some(std::mem::take(&mut commits)));
                continue;
            };
            for intent in [&mut region.branch, &mut region.replaying] {
                if let Some((definition, end)) = definition.as_ref().zip(intent.diff.find('\n')) {
                    intent.diff.insert_str(end, &format!(" {definition}"));
                }
            }
            (region.definition, region.branch.commits) = (definition, Some(commits));
        }
        Ok(())
    }
}

/// The traces under the names that HEAD has for their files. Those of a version that HEAD does not
/// hold are dropped.
fn as_in_head(
    stop: &ConflictStop,
    traces: Traces,
    versions: &HashMap<RepoPath, Option<Entry>>,
) -> Result<Traces> {
    let (repo, mut renamed, mut found) = (stop.repo, None, Traces::new());
    for (path, subjects) in traces {
        let id = versions.get(&path).copied().flatten().map(|entry| entry.id);
        if repo
            .store
            .file_at(stop.head_tree, &path)?
            .map(|entry| entry.id)
            == id
        {
            found.entry(path).or_default().extend(subjects);
            continue;
        }
        if renamed.is_none() {
            let changes = stop
                .merge()?
                .map(|(sides, merged)| repo.store.diff_trees(sides.branch, merged.tree))
                .transpose()?;
            let gone = changes
                .into_iter()
                .flatten()
                .filter(|change| change.new.is_none());
            renamed = Some(
                gone.filter_map(|change| Some((change.old?.id, change.path)))
                    .collect::<HashMap<_, _>>(),
            );
        }
        if let Some(old) = id.and_then(|id| renamed.as_ref()?.get(&id)) {
            found.entry(old.clone()).or_default().extend(subjects);
        }
    }
    Ok(found)
}
