//! Reading and writing objects by id.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use bstr::ByteSlice;
use git2::{ObjectFormat, Oid};

use super::definition::{Store, to_id};
use super::scratch::{Scratch, loose_path};
use crate::git::command::{Git, unexpected_output};
use crate::model::{Commit, CommitRef, Id, Ident, Result};
use crate::system::with_slashes;

pub use git2::ObjectType as ObjectKind;

impl Store {
    pub fn empty_tree(&self) -> Id {
        self.objects.empty_tree
    }

    pub(in crate::git) fn scratch(&self) -> Result<&Scratch> {
        if let Some(scratch) = self.objects.scratch.get() {
            return Ok(scratch);
        }
        let scratch = Scratch::create(
            &self.objects.dir,
            self.objects.format == ObjectFormat::Sha256,
        )?;
        let _ = self
            .objects
            .database
            .add_disk_alternate(&with_slashes(&scratch.objects_dir()).to_string_lossy());
        Ok(self.objects.scratch.get_or_init(|| scratch))
    }

    /// A new empty folder that lasts for this call.
    pub fn spare_folder(&self) -> Result<PathBuf> {
        self.scratch()?.folder()
    }

    /// Like `reading`, but it sees the objects that we made, and its own go to the same throwaway
    /// place.
    pub(in crate::git) fn thinking(&self) -> Result<Git> {
        Ok(self
            .env
            .reading()
            .env("GIT_OBJECT_DIRECTORY", self.scratch()?.objects_dir()))
    }

    pub(in crate::git) fn read_object(&self, id: Id, kind: ObjectKind) -> Result<Vec<u8>> {
        match self
            .objects
            .library_id(id)
            .and_then(|oid| self.objects.database.read(oid).ok())
        {
            Some(object) if object.kind() == kind => Ok(object.data().to_vec()),
            // Replaced, or not yet fetched into a partial clone.
            _ => self.cat_file(kind.str(), id),
        }
    }

    fn cat_file(&self, what: &str, id: Id) -> Result<Vec<u8>> {
        self.seeing(&[id])?
            .args(["cat-file", what, &id.to_string()])
            .run()
    }

    /// A reading process that can find these objects, whether or not we made them.
    pub(in crate::git) fn seeing(&self, ids: &[Id]) -> Result<Git> {
        if ids.iter().any(|&id| self.is_scratch(id)) {
            self.thinking()
        } else {
            Ok(self.env.reading())
        }
    }

    fn is_scratch(&self, id: Id) -> bool {
        self.objects
            .scratch
            .get()
            .is_some_and(|scratch| loose_path(&scratch.objects_dir(), id).exists())
    }

    pub fn blob(&self, id: Id) -> Result<Vec<u8>> {
        self.read_object(id, ObjectKind::Blob)
    }

    /// An object's size in bytes, without reading it.
    pub fn size(&self, id: Id) -> Result<usize> {
        if let Some((size, _)) = self
            .objects
            .library_id(id)
            .and_then(|oid| self.objects.database.read_header(oid).ok())
        {
            return Ok(size);
        }
        let size = self.cat_file("-s", id)?;
        size.trim()
            .to_str_lossy()
            .parse()
            .map_err(|_| unexpected_output(&size))
    }

    /// Whether the object is on this machine now.
    pub fn has_object(&self, id: Id) -> bool {
        Oid::from_bytes(id.raw()).is_ok_and(|oid| self.objects.database.exists(oid))
    }

    pub fn commit(&self, id: Id) -> Result<Rc<Commit>> {
        if let Some(commit) = self.objects.commits.borrow().get(&id) {
            return Ok(commit.clone());
        }
        let raw = self.read_object(id, ObjectKind::Commit)?;
        let mut commit = parse_commit(id, &raw).ok_or_else(|| unexpected_output(&raw))?;
        if commit
            .extra_headers
            .iter()
            .any(|header| header == "encoding")
        {
            let format = "--format=format:%an <%ae> %ad%n%B";
            let text = self
                .env
                .reading()
                .args(["log", "-1", "--date=raw", format, &id.to_string(), "--"])
                .run()?;
            let text = as_git_repairs(&text);
            let (author, message) = text.split_once('\n').unwrap_or((&text, ""));
            commit = Commit {
                author: Ident::parse(author),
                message: message.into(),
                verbatim: false,
                ..commit
            };
        }
        if self.env.is_shallow && self.is_shallow_boundary(id) {
            commit.parents.clear();
        }
        let commit = Rc::new(commit);
        self.objects.commits.borrow_mut().insert(id, commit.clone());
        Ok(commit)
    }

    pub fn commit_refs(&self, ids: &[Id]) -> Result<Vec<CommitRef>> {
        ids.iter()
            .map(|&id| Ok(self.commit(id)?.to_ref()))
            .collect()
    }

    /// Whether a shallow clone ends at this commit, so that it only looks like a root.
    pub fn is_shallow_boundary(&self, id: Id) -> bool {
        fs::read(self.env.common_dir.join("shallow"))
            .is_ok_and(|ids| ids.contains_str(id.to_string()))
    }

    /// The tree of a commit; no commit (an unborn branch, a root's parent) has the empty tree.
    pub fn tree_of(&self, commit: impl Into<Option<Id>>) -> Result<Id> {
        commit.into().map_or(Ok(self.empty_tree()), |commit| {
            Ok(self.commit(commit)?.tree)
        })
    }

    /// The id that these bytes have, or would have, as an object.
    pub fn hash(&self, kind: ObjectKind, bytes: &[u8]) -> Result<Id> {
        to_id(Oid::hash_object_ext(kind, bytes, self.objects.format))
    }

    /// Makes an object that lasts for this call only, unless `keep` is told of it.
    pub fn write(&self, kind: ObjectKind, bytes: &[u8]) -> Result<Id> {
        to_id(
            self.scratch()?
                .repository
                .odb()
                .and_then(|database| database.write(kind, bytes)),
        )
    }

    /// A commit that no branch will hold. It is the same commit each time.
    pub fn write_our_commit(&self, tree: Id, parents: &[Id], message: &str) -> Result<Id> {
        let us = Ident::parse("git rebase-safe <rebase-safe@localhost> 1 +0000");
        self.write_commit(tree, parents, &us, &us, message)
    }

    pub fn write_commit(
        &self,
        tree: Id,
        parents: &[Id],
        author: &Ident,
        committer: &Ident,
        message: &str,
    ) -> Result<Id> {
        let parents: String = parents
            .iter()
            .map(|parent| format!("parent {parent}\n"))
            .collect();
        let text =
            format!("tree {tree}\n{parents}author {author}\ncommitter {committer}\n\n{message}");
        self.write(ObjectKind::Commit, text.as_bytes())
    }
}

fn parse_commit(id: Id, raw: &[u8]) -> Option<Commit> {
    let text = as_git_repairs(raw);
    let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let (mut tree, mut parents, mut author, mut committer) = (None, Vec::new(), None, "");
    let (mut change_id, mut extra_headers) = (None, Vec::new());
    for (name, value) in headers.split('\n').filter_map(|line| line.split_once(' ')) {
        match name {
            "tree" => tree = tree.or(Id::parse(value)),
            "parent" => parents.push(Id::parse(value)?),
            "author" => author = author.or(Some(value)),
            "committer" => committer = value,
            "change-id" => change_id = Some(value.into()),
            "" => {}
            _ => extra_headers.push(name.to_owned()),
        }
    }
    let author = author.unwrap_or_default();
    let parsed_author = Ident::parse(author);
    Some(Commit {
        id,
        tree: tree?,
        parents,
        verbatim: text.as_bytes() == raw
            && parsed_author.to_string() == author
            && !raw.contains(&0),
        author: parsed_author,
        committer: Ident::parse(committer),
        message: message.into(),
        change_id,
        extra_headers,
    })
}

/// Git takes each byte that is not UTF-8 for Latin-1 when it writes a commit.
fn as_git_repairs(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in <[u8]>::utf8_chunks(bytes) {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

impl Store {
    /// Git's spelling of an id that may be absent.
    pub fn hex_or_null(&self, id: Option<Id>) -> String {
        id.map_or_else(
            || "0".repeat(self.empty_tree().raw().len() * 2),
            |id| id.to_string(),
        )
    }
}

impl Store {
    /// A process for which the scratch repository is the repository.
    pub(in crate::git) fn in_scratch(&self) -> Result<Git> {
        let scratch = self.scratch()?;
        let git = Git::reading(scratch.git_dir())
            .without_location()
            .env("GIT_DIR", scratch.git_dir());
        Ok(git.env("GIT_OBJECT_DIRECTORY", scratch.objects_dir()))
    }
}
