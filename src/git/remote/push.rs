//! Pushing branches, each by an explicit refspec. Git forces only what it is told to force.

use bstr::ByteSlice;

use super::branch::RemoteBranch;
use super::connection::Trouble;
use crate::git::redact::redact;
use crate::git::{LockedRepo, short_ref};
use crate::model::{Audience, Id, Result};

pub struct Outgoing<'a> {
    /// The full name of a local branch, or a sha.
    pub source: String,
    pub target: &'a RemoteBranch,
    /// The commit that may be replaced, if the remote's branch is still exactly there.
    pub lease: Option<Id>,
}

impl Outgoing<'_> {
    fn refspec(&self) -> String {
        format!("{}:{}", self.source, self.target.name)
    }
}

/// What the remote did with one branch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pushed {
    /// It moved from here, or did not exist.
    From(Option<Id>),
    UpToDate,
    /// It is not where we took it to be.
    Overtaken,
    Failed,
}

pub struct PushReply {
    /// One for each branch.
    pub results: Vec<Pushed>,
    pub trouble: Option<Trouble>,
}

impl LockedRepo {
    /// Pushes these branches of one remote and nothing else, all or none where the remote can do
    /// that.
    pub fn push(
        &self,
        remote: &str,
        branches: &[Outgoing],
        audience: &Audience,
    ) -> Result<PushReply> {
        let reply = self.push_once(remote, branches, branches.len() > 1, audience)?;
        match &reply.trouble {
            Some(trouble) if trouble.said.contains("does not support --atomic") => {
                self.push_once(remote, branches, false, audience)
            }
            _ => Ok(reply),
        }
    }

    fn push_once(
        &self,
        remote: &str,
        branches: &[Outgoing],
        is_atomic: bool,
        audience: &Audience,
    ) -> Result<PushReply> {
        let (mut git, mirror) = (self.acting(), format!("remote.{remote}.mirror"));
        if self.env.config.is_on(&mirror) {
            git = git.config(format!("{mirror}=false"));
        }
        let lease = |branch: &Outgoing| {
            Some(format!(
                "--force-with-lease={}:{}",
                branch.target.name, branch.lease?
            ))
        };
        let refspecs = Vec::from_iter(branches.iter().map(Outgoing::refspec));
        let git = git
            .env("LANGUAGE", "en")
            .args(["push", "--porcelain", "--progress", "--no-follow-tags"])
            .args(is_atomic.then_some("--atomic"))
            .args(branches.iter().filter_map(lease))
            .args(["--", remote])
            .args(&refspecs);
        let exchange = self
            .env
            .exchange(git, audience, self.env.has_hook("pre-push"))?;

        let stdout = exchange.stdout.to_str_lossy();
        let is_result = |line: &&str| {
            line.split('\t')
                .nth(1)
                .is_some_and(|refspec| refspecs.iter().any(|own| own == refspec))
        };
        let (lines, others): (Vec<&str>, Vec<&str>) = stdout.lines().partition(is_result);
        // A pre-push hook explains itself on stdout as often as on stderr.
        let remarks = others
            .into_iter()
            .filter(|line| !line.starts_with("To ") && *line != "Done");
        let (mut remarks, mut results) = (
            Vec::from_iter(remarks.take(20).map(String::from)),
            Vec::new(),
        );
        for (branch, refspec) in branches.iter().zip(&refspecs) {
            // A remote with several addresses has a line for each.
            let own = Vec::from_iter(
                lines
                    .iter()
                    .filter_map(|line| line.split_once(&format!("\t{refspec}\t"))),
            );
            let result = own.iter().find(|(flag, _)| *flag == "!").or(own.first());
            results.push(match result {
                Some(("!", why)) => {
                    remarks.push(if branches.len() > 1 {
                        format!("{}: {why}", short_ref(&branch.target.name))
                    } else {
                        why.to_string()
                    });
                    let is_overtaken = ["(fetch first)", "non-fast-forward", "(stale info)"]
                        .iter()
                        .any(|words| why.contains(words));
                    if is_overtaken {
                        Pushed::Overtaken
                    } else {
                        Pushed::Failed
                    }
                }
                Some((" " | "+", summary)) => {
                    let old = summary.split("..").next().unwrap_or_default();
                    Pushed::From(self.refs.commits_starting_with(old)?.pop())
                }
                Some(("*", _)) => Pushed::From(None),
                None if exchange.trouble.is_some() => Pushed::Failed,
                _ => Pushed::UpToDate,
            });
        }
        let trouble = exchange.trouble.map(|mut trouble| {
            for remark in remarks {
                trouble.said += &format!("\n{}", redact(&remark, &self.env.config));
            }
            trouble
        });
        Ok(PushReply { results, trouble })
    }

    /// Makes `upstream` what the local branch with this full name pulls from.
    pub fn set_upstream(&self, branch: &str, upstream: &RemoteBranch) -> Result<()> {
        for (key, value) in [("remote", &upstream.remote), ("merge", &upstream.name)] {
            let key = format!("branch.{}.{key}", short_ref(branch));
            self.acting()
                .args(["config", "--replace-all", "--", &key, value])
                .run()?;
        }
        Ok(())
    }
}
