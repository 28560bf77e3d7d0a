//! Turning what the user has given for each conflict into edits, none of them applied yet.

use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;

use super::apply::left_by_git;
use super::choice::{ConflictAnswer, choice_call};
use super::explain::explanation;
use super::guard::{Guard, Shown};
use super::kinds::{Conflict, ConflictKind, Layout, SIDES};
use super::markers::unexcused;
use super::moved::declared;
use super::request::{Answer, PathsAnswer, Resolution};
use super::review::Review;
use super::stop::ConflictStop;
use super::strays::{entry_strays, merged_mode, readable};
use super::{Attempt, Deviation, judge};
use crate::git::{Edit, ObjectKind};
use crate::model::{
    Accepted, Call, Code, Entry, Failure, Mode, Reason, RepoPath, Result, Side, VerbName, list,
};
use crate::text::{Choice, Versions};

impl Conflict {
    /// The paths at which somebody may have put their answer.
    pub(super) fn watched(&self) -> Vec<&RepoPath> {
        let mut names = self.names();
        if let Layout::RenamedDeleted { old } = &self.layout {
            names.retain(|name| *name != old);
        }
        names
    }

    fn needs_side(&self, stop: &ConflictStop, why: &str) -> Result<Failure> {
        let message = format!(
            "{why} {}",
            explanation(&stop.repo.store, self, None, stop.situation.operation)?
        );
        Ok(Failure::new(Code::NeedsSide, message)
            .fact("path", &self.path)
            .fact("kind", self.kind())
            .steps(
                [Choice::Branch, Choice::Replaying]
                    .map(|choice| choice_call(choice, &self.path).into()),
            ))
    }
}

/// The answers so far, none of them applied.
pub struct Answers<'a> {
    pub stop: &'a ConflictStop<'a>,
    pub working: HashMap<RepoPath, Entry>,
    /// Where the content of each deleted file seems to have gone, if that is asked for.
    pub moves: HashMap<RepoPath, RepoPath>,
    /// What is to be staged. `written` are those that are not in the working tree yet.
    pub edits: BTreeMap<RepoPath, Option<Entry>>,
    pub written: BTreeMap<RepoPath, Option<Entry>>,
    /// The edits outside the regions that the answers themselves declare.
    pub declared: Vec<Accepted>,
    pub deviations: Vec<Deviation>,
    pub marked: Vec<(RepoPath, Entry, Vec<usize>)>,
    pub resolution: Resolution,
}

impl<'a> Answers<'a> {
    pub(super) fn new(stop: &'a ConflictStop<'a>) -> Self {
        Self {
            stop,
            working: HashMap::new(),
            moves: HashMap::new(),
            edits: BTreeMap::new(),
            written: BTreeMap::new(),
            declared: Vec::new(),
            deviations: Vec::new(),
            marked: Vec::new(),
            resolution: Resolution::default(),
        }
    }

    pub(super) fn answer(&mut self, conflict: &Conflict, given: &PathsAnswer) -> Result<()> {
        let ConflictAnswer { edits, review } = match &given.answer {
            answer if answer.takes_moved() => self.moved(conflict)?,
            Answer::Picks(picks) => {
                conflict.answer(self.stop.repo, self.stop.staged_tree()?, picks)?
            }
            Answer::Content(content) => self.with_content(conflict, content, &given.paths)?,
            Answer::Working => self.as_it_is(conflict)?,
            Answer::Generated(_) => self.generated(conflict)?,
        };
        // A choice holds only lines that a side had.
        let is_typed = !matches!(&given.answer, Answer::Picks(picks) if !picks.has_text());
        if is_typed {
            for edit in &edits {
                self.look_for_markers(edit, conflict.entries)?;
            }
        }
        let path = &conflict.path;
        if !review.strays.is_empty() {
            let actual = edits
                .iter()
                .find(|(edited, _)| edited == path)
                .and_then(|(_, entry)| *entry);
            self.deviations.push(Deviation {
                path: path.clone(),
                expected: None,
                actual,
                edits: review.strays,
            });
        }
        self.resolution
            .resolved
            .extend(conflict.members.iter().map(|member| member.path.clone()));
        self.resolution.discarded.extend(
            review
                .discarded
                .into_iter()
                .map(|loss| (path.clone(), loss)),
        );
        self.resolution.warnings.extend(review.warnings);
        self.resolution.results.extend(review.results);
        self.add(edits, &given.answer);
        Ok(())
    }

    fn add(&mut self, edits: Vec<Edit>, answer: &Answer) {
        if matches!(answer, Answer::Picks(_) | Answer::Content(_)) {
            self.written.extend(edits.iter().cloned());
        }
        self.edits.extend(edits);
    }

    fn moved(&mut self, conflict: &Conflict) -> Result<ConflictAnswer> {
        let (stop, repo) = (self.stop, self.stop.repo);
        let refusal = |why: &str| conflict.no_such_choice(why, 0);
        let Some(new) = self.moves.get(&conflict.path) else {
            return Err(refusal(
                "is not a deleted file whose content went to another",
            ));
        };
        if stop.situation.index.unmerged.contains(new) && !self.edits.contains_key(new) {
            return Err(refusal(&format!(
                "went to {new}, which has a conflict of its own to answer first"
            )));
        }
        let around = repo
            .store
            .edit_tree(stop.staged_tree()?, &Vec::from_iter(self.edits.clone()))?;
        let Some(edits) = conflict.moved_to(repo, around, new, false)? else {
            return Err(refusal(&format!(
                "went to {new}, where its change does not fit. Make that by hand, and stage it \
                 with --adapt"
            )));
        };
        let before = repo.store.file_at(around, new)?;
        for record in declared(&edits, Reason::Adapted) {
            let strays = entry_strays(repo, new, Versions::default(), before, record.entry)?;
            self.resolution
                .adapted
                .extend(strays.iter().map(|stray| Shown::new(new, stray)));
            self.declared.push(record);
        }
        Ok(ConflictAnswer {
            edits,
            review: Review::default(),
        })
    }

    /// The command stands behind all that it has written, unless it has left the file alone.
    fn generated(&mut self, conflict: &Conflict) -> Result<ConflictAnswer> {
        let entry = self.working.get(&conflict.path).copied();
        let edits = vec![(conflict.path.clone(), entry)];
        if entry.is_none() || entry == conflict.entries.branch {
            return Ok(ConflictAnswer {
                edits,
                review: self.review(conflict, entry)?,
            });
        }
        self.declared.extend(declared(&edits, Reason::Generated));
        Ok(ConflictAnswer {
            edits,
            review: Review::default(),
        })
    }

    fn review(&self, conflict: &Conflict, actual: Option<Entry>) -> Result<Review> {
        let blocks = if actual.is_some() || conflict.layout == Layout::Single {
            conflict.blocks.as_ref()
        } else {
            None
        };
        let mut review = Review::of(
            self.stop.repo,
            &conflict.path,
            conflict.entries,
            blocks,
            actual,
        )?;
        if conflict.layout != Layout::Single {
            review.strays.clear();
        }
        Ok(review)
    }

    fn as_it_is(&self, conflict: &Conflict) -> Result<ConflictAnswer> {
        let now = |path: &RepoPath| self.working.get(path).copied();
        let is_as_git_left_it = conflict
            .members
            .iter()
            .all(|member| match now(&member.path) {
                // A merge does not touch a submodule's checkout, so either side's commit there says
                // nothing.
                Some(entry) if entry.mode == Mode::Submodule => {
                    conflict.entries.all().contains(&Some(entry))
                }
                None if left_by_git(member).is_some_and(|entry| entry.mode == Mode::Submodule) => {
                    conflict.deleted_by().is_none()
                }
                entry => entry == left_by_git(member),
            });
        // Git leaves no markers in a file whose stored form is not text.
        let is_marked = matches!(
            conflict.kind(),
            ConflictKind::Content | ConflictKind::AddAdd
        ) && conflict.seen == conflict.entries;
        if is_as_git_left_it && !is_marked {
            return Err(conflict.needs_side(
                self.stop,
                &format!(
                    "Nothing in the working tree shows a decision on {}.",
                    conflict.path
                ),
            )?);
        }
        let is_member =
            |path: &RepoPath| conflict.members.iter().any(|member| member.path == *path);
        let mut edits: Vec<Edit> = conflict
            .watched()
            .into_iter()
            .map(|path| (path.clone(), now(path)))
            .collect();
        edits.retain(|(path, entry)| entry.is_some() || is_member(path));
        if matches!(conflict.layout, Layout::Folder { .. }) && now(&conflict.path).is_some() {
            edits.extend(
                self.stop
                    .repo
                    .store
                    .files_below(self.stop.staged_tree()?, &conflict.path)?
                    .into_iter()
                    .map(|path| (path, None)),
            );
        }
        let review = self.review(conflict, edits.iter().find_map(|(_, entry)| *entry))?;
        Ok(ConflictAnswer { edits, review })
    }

    fn with_content(
        &self,
        conflict: &Conflict,
        content: &[u8],
        named: &[RepoPath],
    ) -> Result<ConflictAnswer> {
        let is_file = |side: &Side| {
            conflict
                .entries
                .side(*side)
                .is_some_and(|entry| entry.mode.is_file())
        };
        let is_named = |side: &Side| named.contains(conflict.place(*side));
        let side = match conflict.layout {
            Layout::Folder { .. } | Layout::Types => None,
            Layout::RenamedApart(_) | Layout::Relocated { .. } => SIDES.into_iter().find(is_named),
            _ => SIDES.into_iter().find(is_file),
        };
        let Some(side) = side else {
            return Err(conflict.needs_side(
                self.stop,
                &format!("A file's content does not settle {}.", conflict.path),
            )?);
        };
        let like = conflict
            .entries
            .side(side)
            .or(conflict.entries.branch)
            .or(conflict.entries.replaying);
        let like = like.map(|entry| Entry {
            mode: merged_mode(conflict.entries).unwrap_or(entry.mode),
            ..entry
        });
        let entry = Some(self.stored(conflict.place(side), content, like)?);
        Ok(ConflictAnswer {
            edits: conflict.edits(&self.stop.repo.store, self.stop.staged_tree()?, side, entry)?,
            review: self.review(conflict, entry)?,
        })
    }

    /// Content is taken as a working file's, unless it is plainly in the form that the repository
    /// stores already.
    fn stored(&self, path: &RepoPath, content: &[u8], like: Option<Entry>) -> Result<Entry> {
        let repo = self.stop.repo;
        let attributes = repo
            .worktree
            .attributes(&[path])?
            .remove(path)
            .unwrap_or_default();
        let stores_crlf = readable(&repo.store, like)?.is_some_and(|old| old.contains_str("\r\n"));
        let is_stored_form = match attributes.encoding.is_some() {
            _ if attributes.filter.is_some() => false,
            true => content.is_utf8() && !content.contains(&0),
            false => stores_crlf,
        };
        let id = if is_stored_form {
            repo.store.write(ObjectKind::Blob, content)?
        } else {
            repo.worktree.cleaned_blob(path, content)?
        };
        Ok(Entry {
            mode: like
                .map(|entry| entry.mode)
                .filter(|mode| mode.is_file())
                .unwrap_or(Mode::File),
            id,
        })
    }

    /// Adds the edits of files that are not conflicted.
    pub(super) fn adapt(&mut self, paths: &[RepoPath], answer: &Answer) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let (stop, repo) = (self.stop, self.stop.repo);
        let merge = stop.merge()?;
        let trees = merge.map_or(
            Versions {
                base: stop.head_tree,
                branch: stop.head_tree,
                replaying: stop.staged_tree()?,
            },
            |(sides, _)| sides.into(),
        );
        let mut edits = Vec::new();
        for path in paths {
            let (staged, versions) = (
                repo.store.file_at(stop.staged_tree()?, path)?,
                trees.try_map(|tree| repo.store.file_at(tree, path))?,
            );
            let entry = match answer {
                Answer::Content(content) => Some(self.stored(path, content, staged)?),
                _ => self.working.get(path).copied(),
            };
            if entry.is_none() && staged.is_none() && versions.all() == [None; 3] {
                let message = format!("There is no file {path} to adapt. Name files, not folders.");
                return Err(Failure::new(Code::UnknownPath, message).fact("path", path));
            }
            edits.push((path.clone(), entry));
            self.look_for_markers(&(path.clone(), entry), versions)?;
            if merge.is_none() {
                // The file may have been conflicted, and staged with the edits that are now owned
                // up to.
                let expected = if entry == staged {
                    versions.branch.or(staged)
                } else {
                    staged
                };
                let mut strays = entry_strays(repo, path, versions, expected, entry)?;
                strays.iter_mut().for_each(|stray| stray.reverts = None);
                self.deviations.push(Deviation {
                    path: path.clone(),
                    expected: staged,
                    actual: entry,
                    edits: strays,
                });
            }
        }
        if let Some((sides, merged)) = merge {
            let attempt = Attempt {
                sides,
                merged,
                answer: repo.store.edit_tree(merged.tree, &edits)?,
            };
            let found = judge(repo, &[attempt])?
                .into_iter()
                .flat_map(|judgement| judgement.deviations);
            self.deviations
                .extend(found.filter(|deviation| paths.contains(&deviation.path)));
        }
        self.resolution.resolved.extend_from_slice(paths);
        self.add(edits, answer);
        Ok(())
    }

    fn look_for_markers(
        &mut self,
        (path, entry): &Edit,
        versions: Versions<Option<Entry>>,
    ) -> Result<()> {
        let Some(entry) = *entry else { return Ok(()) };
        let content = super::markers::text_of(self.stop.repo, path, entry)?;
        let versions = || Ok(versions.all().into_iter().flatten().collect());
        let markers = unexcused(
            self.stop.repo,
            self.stop.head_tree,
            path,
            &content,
            versions,
        )?;
        if !markers.is_empty() {
            self.marked
                .push((path.clone(), entry, markers.line_numbers()));
        }
        Ok(())
    }

    pub(super) fn check_markers(&self, guard: &Guard) -> Result<Vec<Accepted>> {
        if self.marked.is_empty() || guard.allows(Code::Markers) {
            let record = |(path, entry, _): &(RepoPath, Entry, _)| Accepted {
                commit: guard.commit,
                path: path.clone(),
                entry: Some(*entry),
                reason: Reason::Waived(Code::Markers),
            };
            return Ok(self.marked.iter().map(record).collect());
        }
        let places = self
            .marked
            .iter()
            .map(|(path, _, lines)| format!("{path} (line {})", list(lines)));
        let message = format!(
            "Conflict markers are left in {}. Finish editing, or answer with --take or --region. \
             If they are meant, allow markers.",
            list(places)
        );
        let lines = self
            .marked
            .iter()
            .map(|(path, _, lines)| serde_json::json!({"path": path, "lines": lines}));
        Err(Failure::new(Code::Markers, message)
            .fact(
                "paths",
                self.marked
                    .iter()
                    .map(|(path, ..)| path)
                    .collect::<Vec<_>>(),
            )
            .fact("markers", lines.collect::<Vec<_>>())
            .next(Call::new(VerbName::Conflicts)))
    }
}
