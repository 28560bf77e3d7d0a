//! The files that conflict when a repository's merges are made again, with what was committed for
//! them.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use tempfile::TempDir;

use crate::stage::{File, git};

/// So that one sweeping merge does not drown the others.
const FILES_PER_MERGE: usize = 4;

pub struct Sample {
    pub file: File,
    pub committed: Vec<u8>,
    /// Git's own diff3 merge: one more stretch than there are blocks.
    pub stretches: Vec<Vec<u8>>,
    /// The branch's, the base's and the replaying side's lines.
    pub blocks: Vec<[Vec<u8>; 3]>,
}

impl Sample {
    /// The file with one section of every block.
    pub fn favouring(&self, section: usize) -> Vec<u8> {
        let sections = self
            .blocks
            .iter()
            .map(|block| &block[section][..])
            .chain([&b""[..]]);
        self.stretches
            .iter()
            .zip(sections)
            .flat_map(|(stretch, section)| [stretch, section].concat())
            .collect()
    }
}

pub fn collect(repository: &Path, merges: usize) -> Result<Vec<Sample>> {
    let copy = TempDir::new()?;
    let dir = copy.path();
    git(
        dir,
        &[
            "clone",
            "-q",
            "--bare",
            "--shared",
            &dunce::canonicalize(repository)?.to_string_lossy(),
            ".",
        ],
        b"",
    )?;
    let listing = conflicted_merges(dir, merges)?;
    let blob = |name: &str| -> Result<Option<Vec<u8>>> {
        let output = git(
            dir,
            &["cat-file", "--batch"],
            format!("{name}\n").as_bytes(),
        )?;
        let (header, content) = output
            .split_once_str("\n")
            .context("no answer from cat-file")?;
        Ok(header
            .contains_str(" blob ")
            .then(|| content[..content.len() - 1].to_vec()))
    };
    let mut samples = Vec::new();
    for line in listing.lines() {
        let [merge, first, second] = line.split(' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        let output = git(
            dir,
            &[
                "-c",
                "merge.conflictStyle=diff3",
                "merge-tree",
                "--write-tree",
                "-z",
                "--no-messages",
                first,
                second,
            ],
            b"",
        )?;
        let output = output.to_str_lossy();
        let (tree, records) = output.split_once('\0').unwrap_or_default();
        let mut paths: BTreeMap<&str, [Option<&str>; 3]> = BTreeMap::new();
        for (info, path) in records
            .split('\0')
            .filter_map(|record| record.split_once('\t'))
        {
            if let ["100644" | "100755", id, stage] = info.split(' ').collect::<Vec<_>>()[..] {
                paths.entry(path).or_default()[stage.parse::<usize>()? - 1] = Some(id);
            }
        }
        let enough = samples.len() + FILES_PER_MERGE;
        for (path, stages) in paths {
            let ([base, Some(branch), Some(replaying)], true) = (stages, samples.len() < enough)
            else {
                continue;
            };
            let names = [
                branch,
                replaying,
                &format!("{merge}:{path}"),
                &format!("{tree}:{path}"),
            ];
            let [
                Ok(Some(branch)),
                Ok(Some(replaying)),
                Ok(Some(committed)),
                Ok(Some(marked)),
            ] = names.map(blob)
            else {
                continue;
            };
            let (stretches, blocks) = cut(&marked, first);
            // Attributes would act on the other samples' folders only, but one that conflicts
            // cannot be read.
            let path = format!(
                "{}/{}",
                &merge[..10],
                path.replace(".gitattributes", "gitattributes")
            );
            if !blocks.is_empty() {
                let file = File {
                    path,
                    base: base.map(blob).transpose()?.flatten(),
                    branch,
                    replaying,
                };
                samples.push(Sample {
                    file,
                    committed,
                    stretches,
                    blocks,
                });
            }
        }
    }
    Ok(samples)
}

/// `MERGE FIRST SECOND` for each of the newest merges of two parents.
pub fn newest_merges(dir: &Path, merges: usize) -> Result<String> {
    let limit = format!("-{merges}");
    let arguments = [
        "rev-list",
        "--parents",
        "--min-parents=2",
        "--max-parents=2",
        &limit,
        "HEAD",
    ];
    Ok(String::from_utf8(git(dir, &arguments, b"")?)?)
}

/// The same for those that conflict. Finding them takes minutes, so the list is kept
/// for the next run.
pub fn conflicted_merges(dir: &Path, merges: usize) -> Result<String> {
    let head = git(dir, &["rev-parse", "HEAD"], b"")?;
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(format!("merges-{}-{merges}", head.trim().as_bstr()));
    if let Ok(listing) = fs::read_to_string(&kept) {
        return Ok(listing);
    }
    let mut listing = String::new();
    for line in newest_merges(dir, merges)?.lines() {
        let merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages"]
            .into_iter()
            .chain(line.split(' ').skip(1));
        if git(dir, &merge.collect::<Vec<_>>(), b"")?.lines().count() > 1 {
            listing += &format!("{line}\n");
        }
    }
    fs::write(kept, &listing)?;
    Ok(listing)
}

fn cut(marked: &[u8], label: &str) -> (Vec<Vec<u8>>, Vec<[Vec<u8>; 3]>) {
    let opener = marked
        .lines()
        .find(|line| line.starts_with(b"<") && line.contains_str(label));
    let size = opener
        .and_then(|line| line.find_byte(b' '))
        .unwrap_or(usize::MAX);
    let mut sections = vec![Vec::new()];
    for line in marked.lines_with_terminator() {
        let (current, sign) = (sections.len() - 1, b"<|=>"[(sections.len() - 1) % 4]);
        if line.iter().take_while(|&&byte| byte == sign).count() == size
            && (sign != b'<' || line.contains_str(label))
        {
            sections.push(Vec::new());
        } else {
            sections[current].extend(line);
        }
    }
    let blocks = sections
        .chunks_exact(4)
        .map(|four| [1, 2, 3].map(|section| four[section].clone()))
        .collect();
    (sections.into_iter().step_by(4).collect(), blocks)
}
