//! The table of outcomes.

use std::collections::BTreeMap;

use crate::{case::Kind, score::Outcome, tools::Tool};

#[derive(Default)]
struct Row {
    right: usize,
    partly: usize,
    left: usize,
    wrong: usize,
    failed: usize,
}

#[derive(Default)]
pub struct Tally(BTreeMap<(Kind, Tool), Row>);

impl Tally {
    pub fn count(&mut self, kind: Kind, tool: Tool, outcome: &Outcome) {
        let row = self.0.entry((kind, tool)).or_default();
        match outcome {
            Outcome::Right => row.right += 1,
            Outcome::Partly => row.partly += 1,
            Outcome::Left => row.left += 1,
            Outcome::Wrong(_) | Outcome::Conflicts => row.wrong += 1,
            Outcome::Failed => row.failed += 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Only our own failures count, since a peer's are a result like any other.
    pub fn has_failures(&self) -> bool {
        self.0
            .iter()
            .any(|((_, tool), row)| *tool == Tool::Ours && row.failed > 0)
    }

    pub fn print(&self) {
        println!("kind      tool         cases  right partly   left  wrong failed");
        for ((kind, tool), row) in &self.0 {
            let counts = [row.right, row.partly, row.left, row.wrong, row.failed];
            let cases: usize = counts.iter().sum();
            let counts = counts.map(|count| format!("{count:>7}")).concat();
            println!("{:<10}{:<11}{cases:>7}{counts}", kind.name(), tool.name());
        }
    }
}
