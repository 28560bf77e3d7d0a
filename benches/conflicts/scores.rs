//! The table of figures: for each row, how many of how many.

#[derive(Default)]
pub struct Scores(Vec<(&'static str, (usize, usize))>);

impl Scores {
    /// Rows are printed in the order in which they were first counted.
    pub fn count(&mut self, row: &'static str, hits: usize, of: usize) {
        match self.0.iter_mut().find(|(name, _)| *name == row) {
            Some((_, sum)) => *sum = (sum.0 + hits, sum.1 + of),
            None => self.0.push((row, (hits, of))),
        }
    }

    pub fn add(&mut self, other: &Self) {
        for &(row, (hits, of)) in &other.0 {
            self.count(row, hits, of);
        }
    }

    fn cell(&self, row: &str) -> String {
        let found = self.0.iter().find(|(name, _)| *name == row);
        let (hits, of) = found.map_or((0, 0), |(_, score)| *score);
        format!(
            "{:.1}% ({hits}/{of})",
            100.0 * hits as f64 / of.max(1) as f64
        )
    }
}

/// The rows are those of the last column, which sums the others.
pub fn print(columns: &[(String, Scores)]) {
    let names: Vec<&str> = columns.iter().map(|(name, _)| &**name).collect();
    println!("| | {} |", names.join(" | "));
    println!("|{}", "---|".repeat(columns.len() + 1));
    for (row, _) in columns.last().into_iter().flat_map(|(_, all)| &all.0) {
        let cells: Vec<String> = columns.iter().map(|(_, scores)| scores.cell(row)).collect();
        println!("| {row} | {} |", cells.join(" | "));
    }
}
