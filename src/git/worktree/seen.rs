//! A blob as its owner sees it, where a filter or a textconv stands in between: decrypted, say.
//!
//! That text is written to the scratch repository only. Nothing that is kept or pushed refers to
//! it: an answer that is made from it goes through the clean filter first.

use std::rc::Rc;

use super::definition::Worktree;
use crate::git::attributes::Attributes;
use crate::git::store::ObjectKind;
use crate::model::{Entry, Id, RepoPath, Result};
use crate::text::{self, Versions};

impl Worktree {
    /// Reads in one process the attributes that `as_seen` will need.
    pub fn learn_filters<'a>(&self, paths: impl IntoIterator<Item = &'a RepoPath>) -> Result<()> {
        if self.has_filters() {
            self.learn_attributes(paths)
        } else {
            Ok(())
        }
    }

    fn learn_attributes<'a>(&self, paths: impl IntoIterator<Item = &'a RepoPath>) -> Result<()> {
        let known = &self.seen.attributes;
        let unknown: Vec<&RepoPath> = paths
            .into_iter()
            .filter(|path| !known.borrow().contains_key(path))
            .collect();
        let found = self.attributes(&unknown)?;
        known.borrow_mut().extend(
            found
                .into_iter()
                .map(|(path, attributes)| (path, Rc::new(attributes))),
        );
        Ok(())
    }

    pub fn remembered_attributes(&self, path: &RepoPath) -> Result<Rc<Attributes>> {
        self.learn_attributes([path])?;
        Ok(self
            .seen
            .attributes
            .borrow()
            .get(path)
            .cloned()
            .unwrap_or_default())
    }

    /// The entry with the content that a checkout would write, if a filter makes that. Otherwise
    /// the entry itself.
    pub fn as_seen(&self, path: &RepoPath, entry: Entry) -> Result<Entry> {
        let may_differ = entry.mode.is_file() && !self.env.is_bare && self.has_filters();
        if may_differ && self.remembered_attributes(path)?.content_filter().is_some() {
            self.converted("--filters", path, entry)
        } else {
            Ok(entry)
        }
    }

    pub fn all_as_seen(
        &self,
        path: &RepoPath,
        entries: Versions<Option<Entry>>,
    ) -> Result<Versions<Option<Entry>>> {
        entries.try_map(|entry| entry.map(|entry| self.as_seen(path, entry)).transpose())
    }

    /// Like `as_seen`, for reading only: a textconv applies too, and nothing can be made of its
    /// text again.
    pub fn as_shown(&self, path: &RepoPath, entry: Entry) -> Result<Entry> {
        let drivers = self.env.config.subsections("diff", "textconv");
        let has_textconv = entry.mode.is_file()
            && !drivers.is_empty()
            && self
                .remembered_attributes(path)?
                .diff
                .as_deref()
                .is_some_and(|driver| drivers.contains(&driver));
        let shown = if has_textconv {
            self.converted("--textconv", path, entry)?
        } else {
            entry
        };
        if shown == entry {
            self.as_seen(path, entry)
        } else {
            Ok(shown)
        }
    }

    /// Both trees, with the files that differ between them as they are shown.
    pub fn changes_as_shown(&self, old: Id, new: Id) -> Result<(Id, Id)> {
        if !self.has_filters() && self.env.config.subsections("diff", "textconv").is_empty() {
            return Ok((old, new));
        }
        let changes = self.store.diff_trees(old, new)?;
        self.learn_attributes(changes.iter().map(|change| &change.path))?;
        let shown = |tree: Id| {
            let files = self
                .store
                .entries_at(tree, changes.iter().map(|change| &change.path))?;
            let edits = files
                .into_iter()
                .map(|(path, entry)| Ok((path.clone(), Some(self.as_shown(&path, entry)?))));
            self.store
                .edit_tree(tree, &edits.collect::<Result<Vec<_>>>()?)
        };
        Ok((shown(old)?, shown(new)?))
    }

    /// Where the program fails, as it does without its key, the stored form is all there is to see.
    fn converted(&self, how: &'static str, path: &RepoPath, entry: Entry) -> Result<Entry> {
        let key = (how, path.clone(), entry.id);
        if let Some(&id) = self.seen.blobs.borrow().get(&key) {
            return Ok(Entry { id, ..entry });
        }
        let git = self
            .store
            .thinking()?
            .args(["cat-file", how, "--path"])
            .arg(path.as_os_str());
        let output = git.arg(entry.id.to_string()).output()?;
        let is_usable = output.ok() && output.stdout.len() <= text::LARGEST_TEXT;
        let id = if is_usable {
            self.store.write(ObjectKind::Blob, &output.stdout)?
        } else {
            entry.id
        };
        self.seen.blobs.borrow_mut().insert(key, id);
        Ok(Entry { id, ..entry })
    }
}
