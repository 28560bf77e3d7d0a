//! Telling a program that ended by itself from one that was ended.

use std::process::ExitStatus;

/// The status that a shell chose to exit with. Windows has no signals: there a crash, a Ctrl-C and
/// a kill each give a number that no shell can exit with.
pub fn own_exit_code(status: ExitStatus) -> Option<u8> {
    u8::try_from(status.code()?).ok()
}
