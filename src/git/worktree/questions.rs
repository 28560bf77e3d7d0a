//! Questions to git whose answer depends on the index alone.
//!
//! One call asks the same of them several times. An answer is used again for as long as the index
//! file has the same checksum, so it is never older than a new one would be.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;

use super::definition::{IndexAnswer, IndexQuestion, Worktree};
use crate::git::command::Git;
use crate::model::{Id, Result};

impl Worktree {
    /// Has git work out the answer while the caller does something else.
    pub fn ask_ahead(&self, question: IndexQuestion) {
        if let Some(checksum) = self.index_checksum() {
            let mut answers = self.index_answers.borrow_mut();
            let pending = || IndexAnswer::Pending(self.asking(question).run_in_background());
            answers.entry((question, checksum)).or_insert_with(pending);
        }
    }

    pub(in crate::git) fn ask(&self, question: IndexQuestion) -> Result<Rc<[u8]>> {
        let Some(checksum) = self.index_checksum() else {
            return self.asking(question).run().map(Rc::from);
        };
        let mut answers = self.index_answers.borrow_mut();
        let output = match answers.remove(&(question, checksum)) {
            Some(IndexAnswer::Known(output)) => output,
            Some(IndexAnswer::Pending(git)) => git.wait()?.into(),
            None => self.asking(question).run()?.into(),
        };
        // If somebody replaced the index meanwhile, the answer may be of either version.
        if self.index_checksum() == Some(checksum) {
            answers.insert((question, checksum), IndexAnswer::Known(output.clone()));
        }
        Ok(output)
    }

    fn asking(&self, question: IndexQuestion) -> Git {
        let git = self.env.reading();
        match question {
            IndexQuestion::ChangesSince(head) => git
                .args([
                    "diff-index",
                    "--cached",
                    "--raw",
                    "--no-abbrev",
                    "-z",
                    "--no-renames",
                ])
                .args(["--ignore-submodules=none", "--ita-invisible-in-index"])
                .args([&head.unwrap_or(self.store.empty_tree()).to_string(), "--"]),
            IndexQuestion::Unmerged => git.args(["ls-files", "--unmerged", "-z"]),
            IndexQuestion::Flags => git.args(["ls-files", "-v", "--sparse", "-z"]),
        }
    }

    /// The hash that ends the index file. Under `index.skipHash` there is none.
    fn index_checksum(&self) -> Option<Id> {
        let mut checksum = self.store.empty_tree().raw().to_vec();
        let mut index = File::open(self.env.git_dir.join("index")).ok()?;
        index.seek(SeekFrom::End(-(checksum.len() as i64))).ok()?;
        index.read_exact(&mut checksum).ok()?;
        Id::from_raw(&checksum).filter(|checksum| !checksum.is_null())
    }
}
