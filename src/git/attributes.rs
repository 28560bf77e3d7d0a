//! Making `git merge-tree` see the attributes that a checkout of the branch side would have.

use std::{fs, rc::Rc};

use super::{Repo, Version, command::Git, trees::check_depth};
use crate::model::{Entry, Failure, Id, RepoPath, Result};

/// Every `.gitattributes` file below a tree.
pub(super) type AttributeFiles = Rc<[(RepoPath, Id)]>;

/// The first git whose `merge-tree` can take attributes from a tree.
const ATTRIBUTES_FROM_TREE: Version = Version(2, 43);

impl Repo {
    pub(super) fn attribute_files(&self, tree: Id) -> Result<AttributeFiles> {
        self.attribute_files_below(tree, 0)
    }

    fn attribute_files_below(&self, tree: Id, depth: usize) -> Result<AttributeFiles> {
        if let Some(known) = self.merges.attributes.borrow().get(&tree) {
            return Ok(known.clone());
        }
        check_depth(depth)?;
        let mut files = Vec::new();
        for (name, entry) in self.tree(tree)?.entries() {
            if let Some(folder) = Entry::as_tree(entry) {
                let below = self.attribute_files_below(folder, depth + 1)?;
                files.extend(below.iter().map(|(path, id)| (RepoPath::new(name).join(path.bytes()), *id)));
            } else if name == b".gitattributes" && entry.mode.is_file() {
                files.push((RepoPath::new(name), entry.id));
            }
        }
        let files = AttributeFiles::from(files);
        self.merges.attributes.borrow_mut().insert(tree, files.clone());
        Ok(files)
    }

    /// A `thinking` process that takes its attributes from `tree`, not from the checkout.
    pub(super) fn thinking_with_attributes_of(&self, tree: Id) -> Result<Git> {
        let git = self.thinking()?;
        if self.version >= ATTRIBUTES_FROM_TREE {
            return Ok(git.env("GIT_ATTR_SOURCE", tree.to_string()));
        }
        let stand_in = self.scratch()?.folder()?;
        for (path, id) in
            self.attribute_files(tree)?.iter().filter(|(path, _)| path.components().all(|part| part != b".."))
        {
            let (file, content) = (path.under(&stand_in), self.blob(*id)?);
            let folder = file.parent().unwrap_or(&stand_in);
            fs::create_dir_all(folder).and_then(|()| fs::write(&file, content)).map_err(Failure::io("write", &file))?;
        }
        Ok(git.in_dir(&stand_in).env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &stand_in))
    }
}
