//! Changing the index, and no working file.

use super::lock::LockedRepo;
use crate::git::nul::{nul_fields, nul_terminated};
use crate::git::store::ObjectKind;
use crate::git::worktree::{Edit, IndexFlags, IndexQuestion, stage_record};
use crate::model::{Entry, Id, RepoPath, Result, Unmerged};

impl LockedRepo {
    /// Sets index entries and nothing else; `None` removes one.
    pub fn set_index_entries(&self, entries: &[(RepoPath, Option<Entry>)]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let record = |(path, entry): &(RepoPath, Option<Entry>)| {
            let (mode, id) = (
                entry.map_or("0", |entry| entry.mode.octal()),
                self.store.hex_or_null(entry.map(|entry| entry.id)),
            );
            [format!("{mode} {id}\t").as_bytes(), path.bytes(), b"\0"].concat()
        };
        let input: Vec<u8> = entries.iter().flat_map(record).collect();
        self.acting()
            .args(["update-index", "-z", "--index-info"])
            .input(input)
            .run()
            .map(drop)
    }

    /// Stages the working files at exactly these paths, or their absence.
    pub fn stage_working_files(&self, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let update = [
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin",
        ];
        self.acting()
            .config("core.safecrlf=false")
            .args(update)
            .input(nul_terminated(paths))
            .run()
            .map(drop)
    }

    /// Tells the index of new files without staging them, as `git add --intent-to-add` does.
    pub fn announce(&self, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        self.set_index_entries(
            &paths
                .iter()
                .map(|path| (path.clone(), None))
                .collect::<Vec<_>>(),
        )?;
        let add = [
            "add",
            "--intent-to-add",
            "--force",
            "--sparse",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        self.env
            .reading()
            .args(add)
            .input(nul_terminated(paths))
            .run()
            .map(drop)
    }

    /// Sets the index entries, first moving the blobs that we made into the repository.
    pub fn stage(&self, edits: &[Edit]) -> Result<()> {
        self.keep_blobs(edits.iter().filter_map(|(_, entry)| *entry))?;
        let mut edits = edits.to_vec();
        // A file can only take a folder's place once that is gone.
        edits.sort_by_key(|(_, entry)| entry.is_some());
        self.set_index_entries(&edits)
    }

    pub(in crate::git) fn keep_blobs(&self, entries: impl Iterator<Item = Entry>) -> Result<()> {
        let named: Vec<(String, Entry)> = entries
            .enumerate()
            .map(|(index, entry)| (index.to_string(), entry))
            .collect();
        let bundle = self.store.write_tree(
            named
                .iter()
                .map(|(name, entry)| (name.as_bytes(), *entry))
                .collect(),
        )?;
        self.keep(bundle, ObjectKind::Tree)
    }

    /// Records the sizes and times of files that are staged as they are, so that git need not read
    /// them again.
    pub fn refresh_index(&self) {
        let _ = self
            .acting()
            .args([
                "update-index",
                "-q",
                "--unmerged",
                "--ignore-submodules",
                "--refresh",
            ])
            .output();
    }

    /// Stages `edits` and makes these paths unmerged again, in one step.
    pub fn unresolve(&self, edits: &[Edit], conflicts: &[&Unmerged]) -> Result<()> {
        let stages = |conflict: &Unmerged| [conflict.base, conflict.branch, conflict.replaying];
        let staged = edits
            .iter()
            .filter_map(|(path, entry)| Some((path, (*entry)?)));
        let entries = conflicts
            .iter()
            .flat_map(|conflict| stages(conflict))
            .flatten();
        self.keep_blobs(entries.chain(staged.clone().map(|(_, entry)| entry)))?;
        let removal = |path: &RepoPath| {
            [
                format!("0 {}\t", self.store.hex_or_null(None)).as_bytes(),
                path.bytes(),
                b"\0",
            ]
            .concat()
        };
        let mut input: Vec<u8> = edits
            .iter()
            .filter(|(_, entry)| entry.is_none())
            .flat_map(|(path, _)| removal(path))
            .collect();
        input.extend(staged.flat_map(|(path, entry)| stage_record(path, entry, 0)));
        for conflict in conflicts {
            input.extend(removal(&conflict.path));
            for (stage, entry) in (1..).zip(stages(conflict)) {
                input.extend(
                    entry
                        .into_iter()
                        .flat_map(|entry| stage_record(&conflict.path, entry, stage)),
                );
            }
        }
        self.acting()
            .args(["update-index", "-z", "--index-info"])
            .input(input)
            .run()
            .map(drop)
    }

    /// Sets these flags on the paths that the index has and that are not unmerged.
    pub fn set_index_flags(&self, flags: &IndexFlags) -> Result<()> {
        let listing = self.worktree.ask(IndexQuestion::Flags)?;
        for (option, paths) in [
            ("--assume-unchanged", &flags.assume_unchanged),
            ("--skip-worktree", &flags.skip_worktree),
        ] {
            let merged = nul_fields(&listing).filter_map(|record| match record {
                [b'H' | b'h' | b'S' | b's', b' ', path @ ..] => paths.get(&RepoPath::new(path)),
                _ => None,
            });
            let input = nul_terminated(merged);
            if !input.is_empty() {
                self.acting()
                    .args(["update-index", option, "-z", "--stdin"])
                    .input(input)
                    .run()?;
            }
        }
        Ok(())
    }

    /// Makes the index agree with `tree` at these paths.
    pub fn stage_from_tree(&self, tree: Id, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let reset = [
            "reset",
            "--quiet",
            "--no-recurse-submodules",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
            &tree.to_string(),
        ];
        self.env
            .reading()
            .args(reset)
            .input(nul_terminated(paths))
            .run()
            .map(drop)
    }
}
