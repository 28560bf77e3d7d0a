//! Edits that nothing explains, and how a finding shows them.

use super::Finding;
use crate::conflict::Stray;
use crate::model::{Code, Id, RepoPath, count};
use bstr::ByteSlice;

/// Edits that belong together, by path.
#[derive(Clone, Default)]
pub struct Edits(pub Vec<(RepoPath, Stray)>);

impl Edits {
    pub fn paths(&self) -> Vec<RepoPath> {
        let mut paths: Vec<RepoPath> = self.0.iter().map(|(path, _)| path.clone()).collect();
        paths.dedup();
        paths
    }

    /// "+2 -1 in 1 file".
    pub fn size(&self) -> String {
        let (added, removed) = self.0.iter().fold((0, 0), |(added, removed), (_, edit)| {
            (added + edit.added.len(), removed + edit.removed.len())
        });
        format!(
            "+{added} -{removed} in {}",
            count(self.paths().len(), "file")
        )
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.0
            .chunk_by(|left, right| left.0 == right.0)
            .flat_map(|edits| {
                let lines = edits.iter().flat_map(|(_, edit)| {
                    let signed = edit
                        .removed
                        .iter()
                        .map(|line| ('-', line))
                        .chain(edit.added.iter().map(|line| ('+', line)));
                    let text = signed.map(|(sign, line)| {
                        format!(
                            "{sign}{}",
                            line.strip_suffix(b"\n").unwrap_or(line).to_str_lossy()
                        )
                    });
                    edit.other
                        .iter()
                        .map(|other| format!(" ({other})"))
                        .chain(text)
                });
                edits
                    .first()
                    .map(|(path, _)| format!("@@ {path}"))
                    .into_iter()
                    .chain(lines)
            })
    }

    pub fn diff(&self) -> String {
        self.lines().map(|line| line + "\n").collect()
    }

    /// The first lines, indented, to end a message with.
    pub fn excerpt(&self) -> String {
        const LINES: usize = 12;
        const COLUMNS: usize = 160;
        let mut text: String = self
            .lines()
            .take(LINES)
            .map(|line| format!("\n  {}", line.chars().take(COLUMNS).collect::<String>()))
            .collect();
        if let more @ 1.. = self.lines().skip(LINES).count() {
            text += &format!(
                "\n  ... {} (`verify --include-diff` shows them)",
                count(more, "more line")
            );
        }
        text
    }

    pub fn finding(&self, code: Code, commit: Option<Id>, sentence: String) -> Finding {
        Finding {
            paths: self.paths(),
            diff: Some(self.diff()),
            ..Finding::new(code, commit, sentence + &self.excerpt())
        }
    }
}
