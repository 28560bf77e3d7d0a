//! Reading and writing objects by id.

use std::{
    cell::{OnceCell, RefCell},
    collections::{HashMap, HashSet},
    fs,
    path::PathBuf,
    rc::Rc,
};

use bstr::ByteSlice;
pub use git2::ObjectType as Kind;
use git2::{ObjectFormat, Odb, Oid};

use super::{
    Repo,
    command::{Git, unexpected_output},
    scratch::{Scratch, loose_path},
    trees::TreeCache,
};
use crate::model::{Code, Commit, CommitRef, Failure, Id, Ident, Mode, Result};

pub(super) struct Objects {
    dir: PathBuf,
    format: ObjectFormat,
    /// A bare object database: unlike a git2 repository, it opens whatever the refs and the index are made of.
    database: Odb<'static>,
    /// Objects with a replace ref, which only git honours.
    replaced: HashSet<Id>,
    scratch: OnceCell<Scratch>,
    commits: RefCell<HashMap<Id, Rc<Commit>>>,
    pub trees: RefCell<TreeCache>,
    pub empty_tree: Id,
}

impl Objects {
    pub fn open(dir: PathBuf, sha256: bool, replaced: HashSet<Id>) -> Result<Self> {
        git2::opts::strict_hash_verification(false);
        git2::opts::enable_caching(false);
        let format = if sha256 {
            ObjectFormat::Sha256
        } else {
            ObjectFormat::Sha1
        };
        let database = Odb::new_ext(format).map_err(library_failed)?;
        // Whatever git2 cannot open here is read through git instead.
        let _ = database.add_disk_alternate(&dir.to_string_lossy());
        let empty_tree = to_id(Oid::hash_object_ext(Kind::Tree, &[], format))?;
        let (scratch, commits, trees) = Default::default();
        Ok(Self {
            dir,
            format,
            database,
            replaced,
            scratch,
            commits,
            trees,
            empty_tree,
        })
    }

    fn library_id(&self, id: Id) -> Option<Oid> {
        Oid::from_bytes(id.raw())
            .ok()
            .filter(|_| !self.replaced.contains(&id))
    }
}

pub(super) fn library_failed(error: git2::Error) -> Failure {
    Failure::new(
        Code::GitFailed,
        format!("The object database failed: {}.", error.message()),
    )
}

fn to_id(oid: Result<Oid, git2::Error>) -> Result<Id> {
    let oid = oid.map_err(library_failed)?;
    Id::from_raw(oid.as_bytes()).ok_or_else(|| unexpected_output(oid.as_bytes()))
}

impl Repo {
    pub fn empty_tree(&self) -> Id {
        self.objects.empty_tree
    }

    pub(super) fn scratch(&self) -> Result<&Scratch> {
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
            .add_disk_alternate(&scratch.objects_dir().to_string_lossy());
        Ok(self.objects.scratch.get_or_init(|| scratch))
    }

    /// Like `reading`, but it sees the objects that we made, and its own go to the same throwaway place.
    pub(super) fn thinking(&self) -> Result<Git> {
        Ok(self
            .reading()
            .env("GIT_OBJECT_DIRECTORY", self.scratch()?.objects_dir()))
    }

    pub(super) fn read_object(&self, id: Id, kind: Kind) -> Result<Vec<u8>> {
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
        let git = if self.is_scratch(id) {
            self.thinking()?
        } else {
            self.reading()
        };
        git.args(["cat-file", what, &id.to_string()]).run()
    }

    fn is_scratch(&self, id: Id) -> bool {
        self.objects
            .scratch
            .get()
            .is_some_and(|scratch| loose_path(&scratch.objects_dir(), id).exists())
    }

    pub fn blob(&self, id: Id) -> Result<Vec<u8>> {
        self.read_object(id, Kind::Blob)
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
        let raw = self.read_object(id, Kind::Commit)?;
        let mut commit = parse_commit(id, &raw).ok_or_else(|| unexpected_output(&raw))?;
        if commit
            .extra_headers
            .iter()
            .any(|header| header == "encoding")
        {
            let format = "--format=format:%an <%ae> %ad%n%B";
            let text = self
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
        if self.is_shallow && self.is_shallow_boundary(id) {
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
        fs::read(self.common_dir.join("shallow")).is_ok_and(|ids| ids.contains_str(id.to_string()))
    }

    /// The tree of a commit; no commit (an unborn branch, a root's parent) has the empty tree.
    pub fn tree_of(&self, commit: impl Into<Option<Id>>) -> Result<Id> {
        commit.into().map_or(Ok(self.empty_tree()), |commit| {
            Ok(self.commit(commit)?.tree)
        })
    }

    /// The id that these bytes have, or would have, as an object.
    pub fn hash(&self, kind: Kind, bytes: &[u8]) -> Result<Id> {
        to_id(Oid::hash_object_ext(kind, bytes, self.objects.format))
    }

    /// Makes an object that lasts for this call only, unless `keep` is told of it.
    pub fn write(&self, kind: Kind, bytes: &[u8]) -> Result<Id> {
        to_id(
            self.scratch()?
                .repository
                .odb()
                .and_then(|database| database.write(kind, bytes)),
        )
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
        self.write(Kind::Commit, text.as_bytes())
    }

    /// Moves an object that we made, and all that it refers to, into the repository.
    pub fn keep(&self, id: Id, kind: Kind) -> Result<()> {
        let Some(scratch) = self.objects.scratch.get() else {
            return Ok(());
        };
        let scratch = scratch.objects_dir();
        let mut made = list_loose(&scratch);
        // An object moves after those it refers to, so that a crash leaves none dangling into nothing.
        let mut pending = vec![(id, kind, false)];
        while let Some((id, kind, expanded)) = pending.pop() {
            if expanded {
                self.adopt(&loose_path(&scratch, id), id)?;
            } else if made.remove(&id) {
                pending.push((id, kind, true));
                pending.extend(
                    self.referents(id, kind)?
                        .into_iter()
                        .map(|(id, kind)| (id, kind, false)),
                );
            }
        }
        Ok(())
    }

    fn referents(&self, id: Id, kind: Kind) -> Result<Vec<(Id, Kind)>> {
        Ok(match kind {
            Kind::Commit => {
                let commit = self.commit(id)?;
                commit
                    .parents
                    .iter()
                    .map(|&parent| (parent, Kind::Commit))
                    .chain([(commit.tree, Kind::Tree)])
                    .collect()
            }
            Kind::Tree => {
                let tree = self.tree(id)?;
                let entries = tree
                    .entries()
                    .filter(|(_, entry)| entry.mode != Mode::Submodule);
                entries
                    .map(|(_, entry)| {
                        (
                            entry.id,
                            if entry.mode == Mode::Tree {
                                Kind::Tree
                            } else {
                                Kind::Blob
                            },
                        )
                    })
                    .collect()
            }
            _ => Vec::new(),
        })
    }

    fn adopt(&self, source: &std::path::Path, id: Id) -> Result<()> {
        let target = loose_path(&self.objects.dir, id);
        let folder = target.parent().unwrap_or(&self.objects.dir);
        let copy = || {
            let temporary = tempfile::Builder::new()
                .prefix("tmp_obj_")
                .tempfile_in(folder)?
                .into_temp_path();
            fs::copy(source, &temporary)?;
            Ok(temporary.persist(&target)?)
        };
        if !folder.exists() {
            // Like its siblings, for repositories that a group shares.
            fs::create_dir_all(folder)
                .and_then(|()| {
                    fs::set_permissions(folder, fs::metadata(&self.objects.dir)?.permissions())
                })
                .map_err(Failure::io("make", folder))?;
        }
        if target.exists() || fs::hard_link(source, &target).is_ok() {
            return Ok(());
        }
        copy().map_err(Failure::io("write", &target))
    }
}

fn list_loose(objects_dir: &std::path::Path) -> HashSet<Id> {
    let folders = fs::read_dir(objects_dir).into_iter().flatten().flatten();
    folders
        .flat_map(|folder| {
            let files = fs::read_dir(folder.path()).into_iter().flatten().flatten();
            files.filter_map(move |file| {
                Id::parse(
                    [
                        folder.file_name().as_encoded_bytes(),
                        file.file_name().as_encoded_bytes(),
                    ]
                    .concat(),
                )
            })
        })
        .collect()
}

fn parse_commit(id: Id, raw: &[u8]) -> Option<Commit> {
    let text = as_git_repairs(raw);
    let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let (mut tree, mut parents, mut author, mut committer) = (None, Vec::new(), None, "");
    let mut extra_headers = Vec::new();
    for (name, value) in headers.split('\n').filter_map(|line| line.split_once(' ')) {
        match name {
            "tree" => tree = tree.or(Id::parse(value)),
            "parent" => parents.push(Id::parse(value)?),
            "author" => author = author.or(Some(value)),
            "committer" => committer = value,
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
