//! Progress, a check's output and the table of `check`, on stderr and only for a terminal.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::{CheckActivity, CheckedCommit, Watcher};
use crate::render::{Page, escape};
use crate::verbs::render_check_rows;

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct ProgressLine {
    started: Instant,
    colour: bool,
    bar: Mutex<Option<ProgressBar>>,
}

impl ProgressLine {
    pub fn new(colour: bool) -> Self {
        Self {
            started: Instant::now(),
            colour,
            bar: Mutex::default(),
        }
    }

    pub fn clear(&self) {
        if let Some(bar) = self.bar.lock().ok().and_then(|mut bar| bar.take()) {
            bar.finish_and_clear();
        }
    }
}

impl Watcher for ProgressLine {
    fn make_way(&self) {
        self.clear();
    }

    fn progress(&self, done: usize, total: usize, doing: &str) {
        let Ok(mut bar) = self.bar.lock() else { return };
        if self.started.elapsed() < PATIENCE {
            return;
        }
        let bar = bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {wide_msg}");
            ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(escape(doing).into_owned());
    }

    fn table(&self, commits: &[CheckedCommit]) {
        /// The heading, the command line above it and the cursor below.
        const OTHER_ROWS: usize = 3;
        let (Ok(mut bar), Some((columns, rows))) = (
            self.bar.lock(),
            terminal_size::terminal_size_of(std::io::stderr()),
        ) else {
            return;
        };
        let bar = bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:24} {pos}/{len} {elapsed}\n{msg}");
            let bar = ProgressBar::new(0)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            // Changes that follow one another closely are not all drawn, and the last may stand for
            // minutes.
            bar.enable_steady_tick(PATIENCE);
            bar
        });
        // A table that is taller than the terminal cannot be redrawn, so it follows the work.
        let room = usize::from(rows.0)
            .saturating_sub(OTHER_ROWS)
            .clamp(1, commits.len().max(1));
        let is_open = |row: &CheckedCommit| {
            row.activity
                .is_some_and(|doing| doing != CheckActivity::Comparing)
        };
        let at_work = commits
            .iter()
            .position(is_open)
            .or(commits.iter().position(|row| row.activity.is_some()));
        let from = at_work
            .unwrap_or(commits.len())
            .saturating_sub(room / 2)
            .min(commits.len().saturating_sub(room));
        let mut page = Page::new(Some(usize::from(columns.0)), self.colour);
        render_check_rows(
            &mut page,
            commits.get(from..from + room).unwrap_or_default(),
        );
        bar.set_length(commits.len() as u64);
        bar.set_position(commits.iter().filter(|row| row.activity.is_none()).count() as u64);
        bar.set_message(page.into_text().trim_end().to_owned());
    }

    fn output(&self, bytes: &[u8]) {
        let mut stderr = std::io::stderr();
        if stderr.is_terminal() {
            self.clear();
            for line in String::from_utf8_lossy(bytes).split_inclusive('\n') {
                let end = if line.ends_with('\n') { "\n" } else { "" };
                let _ = write!(
                    stderr,
                    "{}{end}",
                    escape(line.trim_end_matches(['\r', '\n']))
                );
            }
        }
    }
}
