//! Making git see the attributes, or the ignore rules, that a checkout of another tree would have.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::{env, fs};

use bstr::ByteSlice;

use super::definition::{AttributeFiles, Store};
use super::tree::check_depth;
use crate::git::attributes::{Attributes, check_attributes};
use crate::git::command::Git;
use crate::git::environment::Version;
use crate::git::nul::nul_fields;
use crate::model::{Entry, Failure, Id, RepoPath, Result};
use crate::system::home;

/// The first git whose `merge-tree` can take attributes from a tree.
const ATTRIBUTES_FROM_TREE: Version = Version(2, 43);

impl Store {
    pub(in crate::git) fn attribute_files(&self, tree: Id) -> Result<AttributeFiles> {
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
                files.extend(
                    below
                        .iter()
                        .map(|(path, id)| (RepoPath::new(name).join(path.bytes()), *id)),
                );
            } else if name == b".gitattributes" && entry.mode.is_file() {
                files.push((RepoPath::new(name), entry.id));
            }
        }
        let files = AttributeFiles::from(files);
        self.merges
            .attributes
            .borrow_mut()
            .insert(tree, files.clone());
        Ok(files)
    }

    /// A `thinking` process that takes its attributes from `tree`, not from the checkout.
    pub(in crate::git) fn thinking_with_attributes_of(&self, tree: Id) -> Result<Git> {
        let git = self.thinking()?;
        if self.env.version >= ATTRIBUTES_FROM_TREE {
            return Ok(git.env("GIT_ATTR_SOURCE", tree.to_string()));
        }
        let stand_in = self.folder_holding(&self.attribute_files(tree)?)?;
        Ok(git
            .in_dir(&stand_in)
            .env("GIT_DIR", &self.env.git_dir)
            .env("GIT_WORK_TREE", &stand_in))
    }

    /// Those of `paths` that the `.gitignore` files of `tree` ignore. No rule of this clone's own
    /// counts.
    pub fn ignored_by(&self, tree: Id, paths: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let folders = paths
            .iter()
            .flat_map(|path| path.folders().chain([RepoPath::default()]));
        let lists: BTreeSet<RepoPath> = folders.map(|folder| folder.join(b".gitignore")).collect();
        let lists: Vec<_> = self
            .entries_at(tree, &lists)?
            .into_iter()
            .map(|(path, entry)| (path, entry.id))
            .collect();
        if lists.is_empty() {
            return Ok(Vec::new());
        }
        let stand_in = self.folder_holding(&lists)?;
        let git = self
            .in_scratch()?
            .in_dir(&stand_in)
            .env("GIT_WORK_TREE", &stand_in)
            .env("GIT_LITERAL_PATHSPECS", "0");
        let git =
            git.config("core.excludesFile=")
                .args(["check-ignore", "--no-index", "-z", "--stdin"]);
        // With `./` in front, no name is taken for the magic of a pathspec.
        let input: Vec<u8> = paths
            .iter()
            .flat_map(|path| [b"./", path.bytes(), b"\0"].concat())
            .collect();
        let output = git.input(input).answer()?.unwrap_or_default();
        Ok(nul_fields(&output)
            .filter_map(|path| path.strip_prefix(b"./"))
            .map(RepoPath::new)
            .collect())
    }

    /// A throwaway folder with these blobs as its files.
    fn folder_holding(&self, files: &[(RepoPath, Id)]) -> Result<PathBuf> {
        let stand_in = self.spare_folder()?;
        for (path, id) in files
            .iter()
            .filter(|(path, _)| path.components().all(|part| part != b".."))
        {
            let (file, content) = (path.under(&stand_in), self.blob(*id)?);
            let folder = file.parent().unwrap_or(&stand_in);
            fs::create_dir_all(folder)
                .and_then(|()| fs::write(&file, content))
                .map_err(Failure::io("write", &file))?;
        }
        Ok(stand_in)
    }
}

impl Store {
    /// The attributes that a checkout of `tree` would give these paths.
    pub fn attributes_in(
        &self,
        tree: Id,
        paths: &[&RepoPath],
    ) -> Result<HashMap<RepoPath, Attributes>> {
        check_attributes(self.thinking_with_attributes_of(tree)?, paths)
    }

    /// Every `conflict-marker-size` written in a file that could speak of `path`. It needs no
    /// process.
    pub fn marker_sizes_mentioned(&self, tree: Id, path: &RepoPath) -> Result<Vec<usize>> {
        let outside = [
            Some(self.env.common_dir.join("info/attributes")),
            self.users_attributes_file(),
        ];
        let mut texts: Vec<Vec<u8>> = outside
            .iter()
            .flatten()
            .filter_map(|file| fs::read(file).ok())
            .collect();
        for folder in path.folders().chain([RepoPath::default()]) {
            if let Some(entry) = self
                .file_at(tree, &folder.join(b".gitattributes"))?
                .filter(|file| file.mode.is_file())
            {
                texts.push(self.blob(entry.id)?);
            }
        }
        let settings = texts
            .iter()
            .flat_map(|text| text.split(u8::is_ascii_whitespace));
        Ok(settings
            .filter_map(|word| {
                word.strip_prefix(b"conflict-marker-size=")?
                    .to_str()
                    .ok()?
                    .parse()
                    .ok()
            })
            .collect())
    }

    fn users_attributes_file(&self) -> Option<PathBuf> {
        match self.env.config.get("core.attributesfile") {
            Some(file) => file
                .strip_prefix("~/")
                .map_or(Some(self.env.root.join(file)), |file| {
                    Some(home()?.join(file))
                }),
            None => {
                let configs = env::var_os("XDG_CONFIG_HOME")
                    .map(PathBuf::from)
                    .or_else(|| Some(home()?.join(".config")));
                Some(configs?.join("git/attributes"))
            }
        }
    }
}
