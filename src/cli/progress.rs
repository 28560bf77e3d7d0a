//! Progress and a check's output, on stderr and only for a terminal.

use std::io::{IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::model::Watcher;
use crate::render::escape;

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct ProgressLine {
    started: Instant,
    bar: Mutex<Option<ProgressBar>>,
}

impl Default for ProgressLine {
    fn default() -> Self {
        Self {
            started: Instant::now(),
            bar: Mutex::default(),
        }
    }
}

impl ProgressLine {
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
