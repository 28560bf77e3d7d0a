//! `REBASE_SAFE_LOG`: a trace of every git process, with its time.

use std::fs::File;
use std::path::Path;

use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

/// Like `GIT_TRACE`, it takes an absolute path to append to. Any other value but a false one means
/// standard error.
pub fn begin_logging() {
    let setting = std::env::var_os("REBASE_SAFE_LOG").unwrap_or_default();
    if ["", "0", "false", "no", "off"]
        .iter()
        .any(|off| setting.eq_ignore_ascii_case(off))
    {
        return;
    }
    let writer = if Path::new(&setting).is_absolute() {
        match File::options().create(true).append(true).open(&setting) {
            Ok(file) => BoxMakeWriter::new(file),
            Err(error) => {
                return eprintln!(
                    "warning: REBASE_SAFE_LOG names {setting:?}, which cannot be written: {error}."
                );
            }
        }
    } else {
        BoxMakeWriter::new(std::io::stderr)
    };
    // The libraries' own events would hold what the user's files and requests say.
    let ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), tracing::Level::DEBUG);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .with_timer(uptime())
        .with_target(false)
        .with_level(false);
    let _ = tracing_subscriber::registry()
        .with(lines)
        .with(ours)
        .try_init();
}
