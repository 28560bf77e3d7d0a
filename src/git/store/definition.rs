//! The store, and what it remembers for the length of one call.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::process::Child;
use std::rc::Rc;
use std::sync::mpsc::Receiver;

use git2::{ObjectFormat, ObjectType, Odb, Oid};

use super::merged::{Merged, Sides};
use crate::git::background::Background;

use super::scratch::{Scratch, library_failed};
use super::tree::TreeCache;
use crate::git::command::unexpected_output;
use crate::git::environment::Environment;
use crate::model::{Commit, Id, RepoPath, Result};

/// The objects of a repository, and what can be worked out from them alone: diffs, ancestry and
/// merges.
///
/// An object that is written here goes to a scratch repository, and lasts for this call only.
pub struct Store {
    pub env: Rc<Environment>,
    // The merges come first, so that their processes end before the scratch repository is deleted.
    pub(in crate::git) merges: MergeMemory,
    pub(in crate::git) objects: Objects,
}

impl Store {
    pub(in crate::git) fn open(env: Rc<Environment>) -> Result<Self> {
        let objects = Objects::open(env.objects_dir.clone(), env.is_sha256, env.replaced.clone())?;
        Ok(Self {
            env,
            objects,
            merges: MergeMemory::default(),
        })
    }
}

pub struct Objects {
    pub dir: PathBuf,
    pub format: ObjectFormat,
    /// A bare object database: unlike a git2 repository, it opens whatever the refs and the index
    /// are made of.
    pub database: Odb<'static>,
    /// Objects with a replace ref, which only git honours.
    pub replaced: HashSet<Id>,
    pub scratch: OnceCell<Scratch>,
    pub commits: RefCell<HashMap<Id, Rc<Commit>>>,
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
        let empty_tree = to_id(Oid::hash_object_ext(ObjectType::Tree, &[], format))?;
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

    pub fn library_id(&self, id: Id) -> Option<Oid> {
        if self.replaced.contains(&id) {
            return None;
        }
        Oid::from_bytes(id.raw()).ok()
    }
}

pub fn to_id(oid: Result<Oid, git2::Error>) -> Result<Id> {
    let oid = oid.map_err(library_failed)?;
    Id::from_raw(oid.as_bytes()).ok_or_else(|| unexpected_output(oid.as_bytes()))
}

#[derive(Default)]
pub struct MergeMemory {
    /// The `-X` arguments of every merge.
    pub arguments: RefCell<Vec<String>>,
    pub results: RefCell<HashMap<Sides, Rc<Merged>>>,
    /// The merges that are likely to come, in a partial clone.
    pub expected: RefCell<Vec<Sides>>,
    /// Those of `results` that took a git process.
    pub by_git: RefCell<Vec<Sides>>,
    pub begun: RefCell<BegunMerges>,
    pub conversation: RefCell<Conversation>,
    pub attributes: RefCell<HashMap<Id, AttributeFiles>>,
}

/// Every `.gitattributes` file below a tree.
pub type AttributeFiles = Rc<[(RepoPath, Id)]>;

#[derive(Default)]
pub enum Conversation {
    #[default]
    NotBegun,
    /// A lone merge is cheaper in a process of its own.
    OneMade,
    Open(Stream),
    GivenUp,
}

pub struct Stream {
    pub child: Child,
    pub attributes: AttributeFiles,
    pub answers: Receiver<Merged>,
    /// A request whose answer is long enough to push the one before it out of an older git's
    /// buffer.
    pub filler: Option<String>,
}

impl Drop for Stream {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}

/// Merges that git was given ahead of their use.
#[derive(Default)]
pub struct BegunMerges {
    pub running: Vec<RunningMerges>,
    pub ended: HashMap<Sides, Rc<Merged>>,
}

pub struct RunningMerges {
    pub asked: HashSet<Sides>,
    pub results: Background<HashMap<Sides, Merged>>,
}
