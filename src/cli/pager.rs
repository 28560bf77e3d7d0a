//! Showing a long report through the pager that git would use.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::process::Stdio;
use std::sync::Arc;

use crate::git::Config;
use crate::system;

/// What a shell exits with when it cannot run a command.
const NOT_RUN: [i32; 2] = [126, 127];

pub struct Pager(OsString);

impl Pager {
    /// None when the user has turned paging off. `git --no-pager` arrives here as `GIT_PAGER=cat`.
    pub fn chosen(config: &Config) -> Option<Self> {
        let command = env::var_os("GIT_PAGER")
            .or_else(|| config.get("core.pager").map(Into::into))
            .or_else(|| env::var_os("PAGER"))
            .unwrap_or_else(|| "less".into());
        let is_off = command.is_empty()
            || command == "cat"
            || config.flag("pager.rebase-safe") == Some(false);
        (!is_off).then_some(Self(command))
    }

    /// Returns whether the pager ran. If it did not, the text has yet to be shown.
    pub fn show(&self, text: &str) -> bool {
        let mut command = system::shell(&self.0, &[]);
        command.stdin(Stdio::piped());
        // As git sets them: keep colours, and do not page what fits the screen.
        for (name, default) in [("LESS", "FRX"), ("LV", "-c")] {
            if env::var_os(name).is_none() {
                command.env(name, default);
            }
        }
        let Ok(mut pager) = command.spawn() else {
            return false;
        };
        // Ctrl-C belongs to the pager now: leaving first would give the terminal two readers.
        let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::default());
        if let Some(mut input) = pager.stdin.take() {
            // The reader may quit before the end.
            let _ = input.write_all(text.as_bytes());
        }
        pager
            .wait()
            .is_ok_and(|status| !status.code().is_some_and(|code| NOT_RUN.contains(&code)))
    }
}
