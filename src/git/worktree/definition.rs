//! The worktree, and what it remembers for the length of one call.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::git::attributes::Attributes;
use crate::git::background::Background;
use crate::git::environment::Environment;
use crate::git::refs::Refs;
use crate::git::store::Store;
use crate::model::{Id, RepoPath};

/// One checkout: its index and its files. Nothing here changes either.
pub struct Worktree {
    pub env: Rc<Environment>,
    pub store: Rc<Store>,
    pub refs: Rc<Refs>,
    pub(in crate::git) seen: SeenMemory,
    /// By the question and the checksum of the index.
    pub(super) index_answers: RefCell<HashMap<(IndexQuestion, Id), IndexAnswer>>,
}

impl Worktree {
    pub(in crate::git) fn new(refs: Rc<Refs>) -> Self {
        Self {
            env: refs.env.clone(),
            store: refs.store.clone(),
            refs,
            seen: SeenMemory::default(),
            index_answers: RefCell::default(),
        }
    }
}

#[derive(Default)]
pub(in crate::git) struct SeenMemory {
    pub attributes: RefCell<HashMap<RepoPath, Rc<Attributes>>>,
    pub blobs: RefCell<HashMap<(&'static str, RepoPath, Id), Id>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IndexQuestion {
    /// How the index differs from this commit. None stands for an unborn branch.
    ChangesSince(Option<Id>),
    Unmerged,
    /// Every path, with its `assume-unchanged` and `skip-worktree` flags.
    Flags,
}

pub(super) enum IndexAnswer {
    Pending(Background<Vec<u8>>),
    Known(Rc<[u8]>),
}
