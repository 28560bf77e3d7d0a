//! Git's own unified diffs for many pairs of trees, from one process and in bounded memory.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::Stdio;

use bstr::ByteSlice;

use crate::git::capture::Capture;
use crate::git::command::cannot_run;
use crate::git::store::Store;
use crate::model::{Code, Failure, Id, Result};

#[derive(Debug, Default)]
pub struct Patch {
    /// Whole lines. `index` lines hold full ids.
    pub bytes: Vec<u8>,
    /// Whether git had more to say.
    pub is_cut: bool,
}

impl Store {
    /// One patch for each `(old, new)`, of at most `limit` bytes. `quote_names` C-quotes every name
    /// that is not ASCII.
    pub fn patches(
        &self,
        pairs: &[(Id, Id)],
        limit: usize,
        quote_names: bool,
    ) -> Result<Vec<Patch>> {
        if pairs.is_empty() {
            return Ok(Vec::new());
        }
        let requests: Vec<String> = pairs
            .iter()
            .map(|(old, new)| format!("{old} {new}\n"))
            .collect();
        let mut command = self
            .thinking()?
            .config(format!("core.quotePath={quote_names}"))
            .args([
                "diff-tree",
                "--stdin",
                "-r",
                "--patch",
                "--full-index",
                "--find-renames",
                "-l1000",
            ])
            .args([
                "--no-ext-diff",
                "--no-textconv",
                "--indent-heuristic",
                "--ignore-submodules=none",
            ])
            .into_command();
        let mut run = || {
            let (mut input, errors) = (tempfile::tempfile()?, Capture::new()?);
            input.write_all(requests.concat().as_bytes())?;
            input.rewind()?;
            let mut child = command
                .stdin(input)
                .stdout(Stdio::piped())
                .stderr(errors.stdio()?)
                .spawn()?;
            // Dropping the pipe ends git, if the last patch was cut.
            let patches = child
                .stdout
                .take()
                .map(|output| split(BufReader::new(output), &requests, limit));
            let (status, said) = (child.wait()?, errors.bytes()?);
            Ok((patches.transpose()?.unwrap_or_default(), status, said))
        };
        let (patches, status, said) = run().map_err(cannot_run)?;
        if patches.len() == pairs.len()
            && (status.success() || patches.last().is_some_and(|patch| patch.is_cut))
        {
            return Ok(patches);
        }
        let said = said.trim().to_str_lossy();
        Err(
            Failure::new(Code::GitFailed, format!("git diff-tree failed: {said}"))
                .fact("git_said", said),
        )
    }
}

/// Git echoes each request ahead of its patch, and no line of a patch looks like one.
fn split(mut output: impl BufRead, requests: &[String], limit: usize) -> io::Result<Vec<Patch>> {
    const LONGEST_REQUEST: usize = 130;
    let (mut patches, mut line) = (Vec::<Patch>::new(), Vec::new());
    loop {
        line.clear();
        if output
            .by_ref()
            .take((limit + LONGEST_REQUEST) as u64)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(patches);
        }
        if !line.ends_with(b"\n") {
            output.skip_until(b'\n')?;
        }
        let is_last = patches.len() == requests.len();
        if requests
            .get(patches.len())
            .is_some_and(|request| request.as_bytes() == line)
        {
            patches.push(Patch::default());
        } else if let Some(patch) = patches.last_mut() {
            patch.is_cut |= patch.bytes.len() + line.len() > limit;
            match patch.is_cut {
                true if is_last => return Ok(patches),
                true => {}
                false => patch.bytes.extend_from_slice(&line),
            }
        }
    }
}
