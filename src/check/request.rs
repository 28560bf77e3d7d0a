//! What is to be run, and how: the caller's options, with the settings for those left out.

use std::num::NonZeroUsize;

use crate::git::Environment;
use crate::model::{Failure, Result};

pub const COMMAND_KEY: &str = "rebaseSafe.checkCommand";
const SETUP_KEY: &str = "rebaseSafe.checkSetup";

const MOST_JOBS: usize = 256;
/// Each job has a checkout and a build of its own, and most builds use several cores themselves.
const MOST_JOBS_UNASKED: usize = 4;

pub struct CheckRequest {
    pub command: String,
    pub setup: Option<String>,
    pub jobs: usize,
    pub timeout_seconds: Option<u64>,
    /// Results of earlier calls count. Those of this one are stored either way.
    pub uses_cache: bool,
}

impl CheckRequest {
    pub fn new(
        env: &Environment,
        command: Option<&str>,
        setup: Option<&str>,
        jobs: Option<usize>,
        timeout_seconds: Option<u64>,
        uses_cache: bool,
    ) -> Result<Self> {
        let command = given_or_set(env, command, "--command", COMMAND_KEY)?.ok_or_else(|| {
            Failure::usage(format!(
                "Say what to run on each commit: --command CMD, or once for all `git config \
                 {COMMAND_KEY} CMD`."
            ))
        })?;
        if timeout_seconds == Some(0) {
            return Err(Failure::usage("--timeout must be at least 1 second."));
        }
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let jobs = jobs.unwrap_or(cores.min(MOST_JOBS_UNASKED));
        if !(1..=MOST_JOBS).contains(&jobs) {
            return Err(Failure::usage(format!(
                "--jobs must be from 1 to {MOST_JOBS}."
            )));
        }
        let setup = given_or_set(env, setup, "--setup", SETUP_KEY)?;
        Ok(Self {
            command,
            setup,
            jobs,
            timeout_seconds,
            uses_cache,
        })
    }
}

/// None for a blank command, which would pass whatever the commit.
fn given_or_set(
    env: &Environment,
    given: Option<&str>,
    flag: &str,
    key: &str,
) -> Result<Option<String>> {
    let command = match given {
        Some(command) if command.contains('\0') => {
            return Err(Failure::usage(format!("{flag} holds a NUL.")));
        }
        Some(command) => Some(command),
        None => env.untracked_setting(key)?,
    };
    Ok(command
        .filter(|command| !command.trim().is_empty())
        .map(String::from))
}
