//! The NUL-separated lists that git reads and writes under `-z`.

use crate::model::RepoPath;

/// The fields of `-z` output.
pub fn nul_fields(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split_inclusive(|&byte| byte == 0)
        .map(|field| field.strip_suffix(b"\0").unwrap_or(field))
}

pub(super) fn nul_terminated<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<u8> {
    paths
        .into_iter()
        .flat_map(|path| [path.bytes(), b"\0"])
        .flatten()
        .copied()
        .collect()
}
