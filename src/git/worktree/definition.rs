//! The worktree, and what it remembers for the length of one call.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::git::attributes::Attributes;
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
}

impl Worktree {
    pub(in crate::git) fn new(refs: Rc<Refs>) -> Self {
        Self {
            env: refs.env.clone(),
            store: refs.store.clone(),
            refs,
            seen: SeenMemory::default(),
        }
    }
}

#[derive(Default)]
pub(in crate::git) struct SeenMemory {
    pub attributes: RefCell<HashMap<RepoPath, Rc<Attributes>>>,
    pub blobs: RefCell<HashMap<(&'static str, RepoPath, Id), Id>>,
}
