//! Edits that nothing explains, and how a finding shows them.

use super::Finding;
use crate::conflict::Stray;
use crate::model::{Code, Id, RepoPath, count};
use bstr::ByteSlice;

/// What starts the line that names a file in the `diff` of a verdict, which has no line numbers.
const PATH_MARK: &str = "@@ ";

/// Such a diff for a person, who would take that mark for a broken hunk header.
pub fn without_path_marks(diff: &str) -> String {
    let reword = |line: &str| {
        line.strip_prefix(PATH_MARK)
            .map_or(line.into(), |path| format!("in {path}:"))
    };
    diff.split('\n').map(reword).collect::<Vec<_>>().join("\n")
}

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
        let (added, removed) = self.line_counts();
        self.size_in_words(added, removed)
    }

    /// The size of the commit that these edits undo.
    pub fn size_undone(&self) -> String {
        let (added, removed) = self.line_counts();
        self.size_in_words(removed, added)
    }

    fn line_counts(&self) -> (usize, usize) {
        self.0.iter().fold((0, 0), |(added, removed), (_, edit)| {
            (added + edit.added.len(), removed + edit.removed.len())
        })
    }

    fn size_in_words(&self, added: usize, removed: usize) -> String {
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
                    .map(|(path, _)| format!("{PATH_MARK}{path}"))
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
            .map(|line| without_path_marks(&line))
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
