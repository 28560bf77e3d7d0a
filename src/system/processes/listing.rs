//! Which processes there are, on Unix.

use std::process::{Command, Stdio};

use libc::pid_t;

/// None where there is no `/proc`.
#[cfg(not(target_os = "macos"))]
pub fn all() -> Vec<pid_t> {
    let listed = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    listed
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

#[cfg(target_os = "macos")]
pub fn all() -> Vec<pid_t> {
    /// No id is higher on macOS, so there are never more processes.
    const MOST: usize = 99_999;
    let mut ids: Vec<pid_t> = vec![0; MOST];
    let bytes = libc::c_int::try_from(size_of_val(&ids[..])).unwrap_or(0);
    // SAFETY: it writes no more than `bytes` bytes, which `ids` has.
    let count = unsafe { libc::proc_listallpids(ids.as_mut_ptr().cast(), bytes) };
    ids.truncate(usize::try_from(count).unwrap_or(0));
    // The kernel is listed as 0, which to other calls means the caller.
    ids.retain(|&id| id > 0);
    ids
}

/// Only the process itself where there is no `ps`.
pub fn with_descendants(id: pid_t) -> Vec<pid_t> {
    let listing = Command::new("ps")
        .args(["-A", "-o", "pid=", "-o", "ppid="])
        .stdin(Stdio::null())
        .output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    let numbers: Vec<pid_t> = String::from_utf8_lossy(&listing)
        .split_whitespace()
        .map_while(|word| word.parse().ok())
        .collect();
    let (mut family, mut searched) = (vec![id], 0);
    while let Some(&parent) = family.get(searched) {
        family.extend(
            numbers
                .chunks_exact(2)
                .filter(|pair| pair[1] == parent && pair[0] != id)
                .map(|pair| pair[0]),
        );
        searched += 1;
    }
    family
}
