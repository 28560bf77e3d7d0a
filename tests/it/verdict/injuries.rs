//! Damaging one commit of a finished rewrite, with plumbing. The benchmark on real pull requests
//! uses this too.

use fastrand::Rng;
use serde_json::Value;

use super::driving::{blames, items, text};
use crate::support::{Reply, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Injury {
    LostCommit,
    FoldedCommit,
    /// A line that the commit added.
    LostLine,
    ChangedIndent,
    /// A line that nobody touched, in a file that the commit changes and that may have conflicted.
    LostBystander,
    /// The file as the original commit had it, without what the base did to it.
    StaleFile,
    FlippedMode,
    StrayFile,
    Markers,
    IndentedMarkers,
    CommentedMarkers,
    /// The file with markers, saved as UTF-16.
    WideMarkers,
    /// The commit is there, and changes nothing.
    EmptiedCommit,
    /// One of its files is as it was before, as when a split leaves it out.
    LeftOutFile,
    ChangedMessage,
    /// All of the message but its subject.
    LostBody,
    ChangedAuthor,
}

use Injury::*;

const ALL: [Injury; 17] = [
    IndentedMarkers,
    CommentedMarkers,
    WideMarkers,
    EmptiedCommit,
    LeftOutFile,
    LostBody,
    LostCommit,
    FoldedCommit,
    LostLine,
    ChangedIndent,
    LostBystander,
    StaleFile,
    FlippedMode,
    StrayFile,
    Markers,
    ChangedMessage,
    ChangedAuthor,
];

impl Injury {
    /// Whether only a finding of `markers` will do. Any other would not be raised inside a
    /// conflict.
    pub fn leaves_markers(self) -> bool {
        matches!(
            self,
            Markers | IndentedMarkers | CommentedMarkers | WideMarkers
        )
    }
}

pub struct Injured {
    pub injury: Injury,
    /// The original of the damaged commit.
    pub victim: String,
    pub tip: String,
}

impl Injured {
    pub fn is_named_by(&self, reply: &Reply) -> bool {
        let has_markers = items(&reply["verdict"]["findings"])
            .iter()
            .any(|finding| finding["code"] == "markers");
        blames(reply, &self.victim) && (has_markers || !self.injury.leaves_markers())
    }
}

/// A path and its new `MODE ID`, which is empty for a deletion.
type Overwrite = (String, String);

struct Victim<'a> {
    repo: &'a Sandbox,
    old: &'a str,
    new: &'a str,
    /// The verdict's account of it, which names the paths that conflicted.
    why: &'a str,
}

/// Damages a random commit of an honest run's `verdict`, other than the `spared` originals.
pub fn injure(
    repo: &Sandbox,
    verdict: &Value,
    spared: &[String],
    rng: &mut Rng,
) -> Option<Injured> {
    let is_fit = |commit: &&Value| {
        matches!(text(&commit["fate"]), "kept" | "changed")
            && !spared.iter().any(|sha| commit["old"] == **sha)
    };
    let commit = rng.choice(
        items(&verdict["commits"])
            .iter()
            .filter(is_fit)
            .collect::<Vec<_>>(),
    )?;
    let victim = Victim {
        repo,
        old: text(&commit["old"]),
        new: text(&commit["new"][0]),
        why: text(&commit["why"]),
    };
    let mut injuries = ALL;
    rng.shuffle(&mut injuries);
    injuries.into_iter().find_map(|injury| {
        let overwrites = victim.overwrites(injury, rng)?;
        let tip = victim.rewrite(injury, &overwrites, text(&verdict["refs"][0]["after"]));
        Some(Injured {
            injury,
            victim: victim.old.into(),
            tip,
        })
    })
}

impl Victim<'_> {
    fn entry(&self, commit: &str, path: &str) -> String {
        self.repo.git(&[
            "--literal-pathspecs",
            "ls-tree",
            "--format=%(objectmode) %(objectname)",
            commit,
            "--",
            path,
        ])
    }

    fn lines(&self, commit: &str, path: &str) -> Vec<String> {
        let content = self
            .repo
            .try_git(&["cat-file", "blob", &format!("{commit}:{path}")])
            .stdout;
        let content = String::from_utf8(content)
            .ok()
            .filter(|content| !content.contains('\0'))
            .unwrap_or_default();
        content.split_inclusive('\n').map(str::to_owned).collect()
    }

    fn store(&self, kind: &str, content: impl AsRef<[u8]>) -> String {
        self.repo.write(".git/injury", content);
        self.repo.git(&[
            "hash-object",
            "-w",
            "--literally",
            "--no-filters",
            "-t",
            kind,
            ".git/injury",
        ])
    }

    /// None where this commit cannot suffer that injury.
    fn overwrites(&self, injury: Injury, rng: &mut Rng) -> Option<Vec<Overwrite>> {
        let (parent, old_parent) = (format!("{}^", self.new), format!("{}^", self.old));
        let paths = self
            .repo
            .git(&["diff-tree", "-r", "-z", "--name-only", &parent, self.new]);
        let mut paths: Vec<&str> = paths.split_terminator('\0').collect();
        rng.shuffle(&mut paths);
        match injury {
            // At a squash plain git opens the editor, so any message may be meant.
            LostBody
                if self
                    .repo
                    .git(&["log", "-1", "--format=%b", self.new])
                    .is_empty() =>
            {
                return None;
            }
            ChangedMessage | LostBody if self.why.contains("message changed") => return None,
            // The file from before an adaptation can be git's own merge, which is no damage.
            StaleFile if self.why.contains("adapted") => return None,
            ChangedMessage | LostBody | ChangedAuthor => return Some(Vec::new()),
            _ if paths.is_empty() => return None,
            FoldedCommit => return Some(Vec::new()),
            LostCommit | EmptiedCommit => {
                return Some(
                    paths
                        .iter()
                        .map(|&path| (path.into(), self.entry(&parent, path)))
                        .collect(),
                );
            }
            StrayFile => {
                return Some(vec![(
                    "stray.orig".into(),
                    format!("100644 {}", self.store("blob", "stray\n")),
                )]);
            }
            _ => {}
        }
        // Inside a conflict any answer is the user's to give.
        paths.retain(|path| {
            injury == LostBystander || injury.leaves_markers() || !self.why.contains(path)
        });
        paths.into_iter().find_map(|path| {
            let entry = self.entry(self.new, path);
            let (mode, blob) = entry
                .split_once(' ')
                .filter(|(mode, _)| mode.starts_with("100"))?;
            let (mut lines, before) = (self.lines(self.new, path), self.lines(&parent, path));
            let added: Vec<usize> = (0..lines.len())
                .filter(|&line| !before.contains(&lines[line]))
                .collect();
            match injury {
                FlippedMode => {
                    let mode = if mode == "100644" { "100755" } else { "100644" };
                    return Some(vec![(path.into(), format!("{mode} {blob}"))]);
                }
                StaleFile => {
                    let stale = self.entry(self.old, path);
                    return (!stale.is_empty() && stale != entry)
                        .then(|| vec![(path.into(), stale)]);
                }
                LeftOutFile => return Some(vec![(path.into(), self.entry(&parent, path))]),
                IndentedMarkers => lines.insert(
                    rng.choice(added)?,
                    "    <<<<<<< HEAD\n    =======\n    >>>>>>> theirs\n".into(),
                ),
                CommentedMarkers => lines.insert(
                    rng.choice(added)?,
                    "# <<<<<<< HEAD\n# =======\n# >>>>>>> theirs\n".into(),
                ),
                WideMarkers => {
                    lines.insert(
                        rng.choice(added)?,
                        "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n".into(),
                    );
                    let wide: Vec<u8> = format!("\u{feff}{}", lines.concat())
                        .encode_utf16()
                        .flat_map(u16::to_le_bytes)
                        .collect();
                    return Some(vec![(
                        path.into(),
                        format!("{mode} {}", self.store("blob", wide)),
                    )]);
                }
                LostLine => drop(lines.remove(rng.choice(added)?)),
                ChangedIndent => lines[rng.choice(added)?].insert(0, ' '),
                Markers => lines.insert(
                    rng.choice(added)?,
                    "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n".into(),
                ),
                _ => {
                    let versions = [
                        before,
                        self.lines(self.old, path),
                        self.lines(&old_parent, path),
                    ];
                    let is_shared = |run: &[String]| {
                        versions
                            .iter()
                            .all(|version| version.windows(5).any(|other| other == run))
                    };
                    let mut starts: Vec<usize> = (0..lines.len().saturating_sub(4)).collect();
                    rng.shuffle(&mut starts);
                    let start = starts
                        .into_iter()
                        .find(|&start| is_shared(&lines[start..start + 5]))?;
                    lines.remove(start + 2);
                }
            }
            Some(vec![(
                path.into(),
                format!("{mode} {}", self.store("blob", lines.concat())),
            )])
        })
    }

    /// Makes the victim and the commits after it anew. An overwrite lasts until a later commit
    /// changes its path.
    fn rewrite(&self, injury: Injury, overwrites: &[Overwrite], tip: &str) -> String {
        let repo = self.repo.at(".");
        repo.set_env("GIT_INDEX_FILE", repo.dir.join(".git/injury-index"));
        let mut head = repo.rev(&format!("{}^", self.new));
        for commit in repo
            .git(&["rev-list", "--reverse", &format!("{head}..{tip}")])
            .lines()
        {
            repo.git(&["read-tree", commit]);
            let lasts =
                |(path, _): &&Overwrite| self.entry(commit, path) == self.entry(self.new, path);
            for (path, entry) in overwrites.iter().filter(lasts) {
                match entry.split_once(' ') {
                    Some((mode, id)) => repo.git(&[
                        "update-index",
                        "--add",
                        "--replace",
                        "--cacheinfo",
                        mode,
                        id,
                        path,
                    ]),
                    None => repo.git(&["update-index", "--force-remove", "--", path]),
                };
            }
            let tree = repo.git(&["write-tree", "--missing-ok"]);
            let injury = Some(injury).filter(|_| commit == self.new);
            head = match injury {
                Some(LostCommit) => head,
                Some(FoldedCommit) => self.copy(&head, &tree, None, None),
                _ => self.copy(commit, &tree, Some(&head), injury),
            };
        }
        head
    }

    fn copy(
        &self,
        commit: &str,
        tree: &str,
        parent: Option<&str>,
        injury: Option<Injury>,
    ) -> String {
        let (mut copy, mut in_header) = (Vec::new(), true);
        for line in self
            .repo
            .git_bytes(&["cat-file", "commit", commit])
            .split_inclusive(|&byte| byte == b'\n')
        {
            in_header &= line != b"\n";
            let field = line
                .split(|&byte| byte == b' ')
                .next()
                .filter(|_| in_header);
            copy.extend(match (field, parent, injury) {
                (Some(b"tree"), ..) => format!("tree {tree}\n").into_bytes(),
                (Some(b"parent"), Some(parent), _) => format!("parent {parent}\n").into_bytes(),
                (Some(b"author"), _, Some(ChangedAuthor)) => {
                    b"author Else <else@example.com> 1 +0000\n".to_vec()
                }
                _ => line.to_vec(),
            });
        }
        if injury == Some(LostBody) {
            let mut gaps = (0..copy.len()).filter(|&at| copy[at..].starts_with(b"\n\n"));
            copy.truncate(gaps.nth(1).unwrap() + 1);
        }
        if injury == Some(ChangedMessage) {
            copy.extend(b"\nNobody wrote this.\n");
        }
        self.store("commit", copy)
    }
}
