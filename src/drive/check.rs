//! Running a command of the user's in their own working tree, where they can watch it.

use crate::git::{Environment, Supervisor};
use crate::model::{Audience, Check, Result};

pub fn run(
    env: &Environment,
    audience: &Audience,
    command: &str,
    timeout_seconds: Option<u64>,
) -> Result<Check> {
    let supervisor = Supervisor {
        cancel: &audience.cancel,
        timeout_seconds,
        lock: None,
    };
    let ran = supervisor.run(env.shell(command, &[]), |bytes| {
        audience.watcher.output(bytes)
    })?;
    Ok(Check {
        command: command.into(),
        ok: ran.ok(),
        output: ran.output,
    })
}
