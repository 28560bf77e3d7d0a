//! The refs of a repository.

use std::rc::Rc;

use crate::git::environment::Environment;
use crate::git::store::Store;

/// Refs, revisions and reflogs, as one worktree sees them. Nothing here moves a ref.
pub struct Refs {
    pub env: Rc<Environment>,
    pub store: Rc<Store>,
}
