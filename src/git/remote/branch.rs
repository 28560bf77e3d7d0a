//! Which branch of which remote a local branch pulls from and pushes to.

use std::fmt;

use crate::git::refs::{Refs, short_ref};
use crate::model::{Id, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RemoteBranch {
    pub remote: String,
    /// The ref's full name on the remote.
    pub name: String,
    /// The ref that remembers it here, if the remote's refspecs give it one.
    pub tracking: Option<String>,
}

impl fmt::Display for RemoteBranch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.remote, short_ref(&self.name))
    }
}

impl Refs {
    pub fn remote_names(&self) -> Vec<&str> {
        self.env.config.subsections("remote", "url")
    }

    /// The upstream of a branch, given by its full name, if that is on a remote.
    pub fn pull_source(&self, branch: &str) -> Option<RemoteBranch> {
        let name = self.branch_setting(branch, "merge")?;
        let name = if name.starts_with("refs/") {
            name.into()
        } else {
            format!("refs/heads/{name}")
        };
        self.remote_branch(self.branch_setting(branch, "remote")?, name)
    }

    /// Where `git push` would put this one branch. It has another name there only if the
    /// configuration says so.
    pub fn push_target(&self, branch: &str) -> Option<RemoteBranch> {
        let upstream = self.pull_source(branch);

        let (remote, fetched_from) = self.push_remote(branch);
        let name = match (
            self.mapped(remote, "push", branch),
            self.env.config.get("push.default"),
            upstream,
        ) {
            (Some(name), ..) => name,
            (_, Some("current"), _) => branch.into(),
            (_, Some("nothing"), None) => return None,
            (.., None) if self.env.config.is_on("push.autosetupremote") => branch.into(),
            (.., None) => return None,
            _ if remote != fetched_from => branch.into(),
            (_, Some("upstream" | "tracking"), Some(upstream)) => upstream.name,
            (.., Some(upstream)) if upstream.name == branch => branch.into(),
            _ => return None,
        };
        self.remote_branch(remote, name)
    }

    /// Like `push_target`. Where git would ask for a name, it is the branch's own.
    pub fn publishing_target(&self, branch: &str) -> Option<RemoteBranch> {
        // A dot stands for this repository, where the upstream is a local branch.
        let remote = Some(self.push_remote(branch).0).filter(|&remote| remote != ".");
        self.push_target(branch)
            .or_else(|| self.remote_branch(remote.unwrap_or(self.usual_remote()), branch.into()))
    }

    fn usual_remote(&self) -> &str {
        match self.remote_names()[..] {
            [only] => only,
            _ => "origin",
        }
    }

    /// The remote that the branch is pushed to, and the one that it is fetched from.
    fn push_remote(&self, branch: &str) -> (&str, &str) {
        let fetched_from = self
            .branch_setting(branch, "remote")
            .unwrap_or(self.usual_remote());
        let remote = self
            .branch_setting(branch, "pushremote")
            .or(self.env.config.get("remote.pushdefault"));
        (remote.unwrap_or(fetched_from), fetched_from)
    }

    /// On a remote or here.
    pub fn has_upstream(&self, branch: &str) -> bool {
        self.branch_setting(branch, "merge").is_some()
    }

    /// Whether a push to this remote goes to more than one address.
    pub fn has_several_addresses(&self, remote: &str) -> bool {
        let count = |key: &str| self.env.config.all(&format!("remote.{remote}.{key}")).len();
        count("pushurl") > 1 || count("pushurl") == 0 && count("url") > 1
    }

    /// Where the remote's branch stood when git last heard of it.
    pub fn last_known(&self, branch: &RemoteBranch) -> Result<Option<Id>> {
        branch
            .tracking
            .as_ref()
            .map_or(Ok(None), |tracking| self.lookup(tracking))
    }

    /// Every commit that the remote's branch is known to have stood at.
    pub fn former_tips(&self, branch: &RemoteBranch, head: Id) -> Result<Vec<Id>> {
        const REMEMBERED: usize = 1000;
        let (Some(tracking), Some(latest)) = (&branch.tracking, self.last_known(branch)?) else {
            return Ok(Vec::new());
        };
        let logged = self.reflog(tracking, REMEMBERED)?.into_iter();
        if self
            .env
            .config
            .get(&format!("remote.{}.pushurl", branch.remote))
            .is_some()
        {
            // What went to another address may not have arrived at this one yet.
            return Ok(logged
                .filter(|entry| entry.message != "update by push")
                .map(|entry| entry.id)
                .collect());
        }
        // Where a clone began is in no entry of the log, only ahead of the first.
        let fork = self
            .env
            .reading()
            .args(["merge-base", "--fork-point", tracking, &head.to_string()])
            .output()?;
        Ok(logged
            .map(|entry| entry.id)
            .chain([latest])
            .chain(Id::parse(fork.stdout))
            .collect())
    }

    fn branch_setting(&self, branch: &str, key: &str) -> Option<&str> {
        self.env
            .config
            .get(&format!("branch.{}.{key}", short_ref(branch)))
    }

    fn remote_branch(&self, remote: &str, name: String) -> Option<RemoteBranch> {
        // A mirror's refspec would have us fetch into the branch itself.
        let tracking = self
            .mapped(remote, "fetch", &name)
            .filter(|tracking| !tracking.starts_with("refs/heads/"));
        let is_one_ref = !name.contains([':', '*']);
        (is_one_ref && self.remote_names().contains(&remote)).then(|| RemoteBranch {
            remote: remote.into(),
            name,
            tracking,
        })
    }

    /// What the remote's `fetch` or `push` refspecs make of a full ref name. Their `+` is left
    /// behind.
    fn mapped(&self, remote: &str, direction: &str, name: &str) -> Option<String> {
        let full = |side: &str| {
            if side.starts_with("refs/") {
                side.into()
            } else {
                format!("refs/heads/{side}")
            }
        };
        self.env
            .config
            .all(&format!("remote.{remote}.{direction}"))
            .iter()
            .find_map(|refspec| {
                let (source, target) = refspec.trim_start_matches('+').split_once(':')?;
                if source.is_empty() || target.is_empty() {
                    return None;
                }
                let is_current_branch = source == "HEAD" && direction == "push";
                match full(source).split_once('*') {
                    Some((start, end)) => Some(full(target).replacen(
                        '*',
                        name.strip_prefix(start)?.strip_suffix(end)?,
                        1,
                    )),
                    None => (is_current_branch || full(source) == name).then(|| full(target)),
                }
            })
    }
}
