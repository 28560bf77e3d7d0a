//! One branch in, one branch out, each by an explicit refspec.

use bstr::ByteSlice;

use super::branch::RemoteBranch;
use super::connection::Trouble;
use crate::git::redact::redact;
use crate::git::write::LockedRepo;
use crate::model::{Audience, Id, Result};

/// Where a remote's branch is; none if the remote lacks it.
pub type RemoteAnswer = Result<Option<Id>, Trouble>;

pub enum Pushed {
    /// The remote's branch moved from here, or did not exist.
    From(Option<Id>),
    UpToDate,
    NotFastForward(Trouble),
    Failed(Trouble),
}

impl LockedRepo {
    /// Brings in the branch's commits. With `moves_no_ref` its tracking ref stays too, and with it
    /// any lease.
    pub fn fetch(
        &self,
        branch: &RemoteBranch,
        audience: &Audience,
        moves_no_ref: bool,
    ) -> Result<RemoteAnswer> {
        let fetch = |refspec: &str| {
            // Unpacking into loose objects shows no progress, so a large file would look like a
            // dead remote.
            let git = self
                .acting()
                .config("fetch.unpackLimit=1")
                .env("LANGUAGE", "en");
            let git = git.args([
                "fetch",
                "--progress",
                "--refmap=",
                "--no-tags",
                "--no-prune",
                "--no-write-fetch-head",
            ]);
            let git = git
                .arg("--no-recurse-submodules")
                .args(moves_no_ref.then_some("--no-auto-gc"));
            self.env
                .exchange(git.args(["--", &branch.remote, refspec]), audience, false)
                .map(|exchange| exchange.trouble)
        };
        if let Some(tracking) = branch.tracking.as_ref()
            && !moves_no_ref
        {
            return Ok(match fetch(&format!("+{}:{tracking}", branch.name))? {
                None => Ok(self.refs.lookup(tracking)?),
                Some(trouble) if trouble.said.contains("couldn't find remote ref") => Ok(None),
                Some(trouble) => Err(trouble),
            });
        }
        Ok(match self.ask(&branch.remote, branch, audience)? {
            Ok(Some(tip)) if self.refs.last_known(branch)? != Some(tip) => {
                fetch(&branch.name)?.map_or(Ok(Some(tip)), Err)
            }
            answer => answer,
        })
    }

    /// Asks the place that pushes go to.
    pub fn pushed_tip(&self, branch: &RemoteBranch, audience: &Audience) -> Result<RemoteAnswer> {
        let address = self
            .env
            .config
            .all(&format!("remote.{}.pushurl", branch.remote))
            .first();
        self.ask(address.unwrap_or(&branch.remote), branch, audience)
    }

    fn ask(
        &self,
        address: &str,
        branch: &RemoteBranch,
        audience: &Audience,
    ) -> Result<RemoteAnswer> {
        let exchange = self.env.exchange(
            self.acting()
                .args(["ls-remote", "--", address, &branch.name]),
            audience,
            false,
        )?;
        let mut refs = exchange
            .stdout
            .lines()
            .filter_map(|line| line.split_once_str("\t"));
        let tip = refs
            .find(|(_, name)| *name == branch.name.as_bytes())
            .and_then(|(id, _)| Id::parse(id));
        Ok(exchange.trouble.map_or(Ok(tip), Err))
    }

    /// Pushes the local branch with this full name and nothing else. Git forces only what a refspec
    /// given to it forces.
    pub fn push(&self, local: &str, target: &RemoteBranch, audience: &Audience) -> Result<Pushed> {
        let (mut git, mirror) = (self.acting(), format!("remote.{}.mirror", target.remote));
        if self.env.config.is_on(&mirror) {
            git = git.config(format!("{mirror}=false"));
        }
        let refspec = format!("{local}:{}", target.name);
        let git = git.args([
            "push",
            "--porcelain",
            "--progress",
            "--no-follow-tags",
            "--",
            &target.remote,
            &refspec,
        ]);
        let exchange = self
            .env
            .exchange(git, audience, self.env.has_hook("pre-push"))?;

        let stdout = exchange.stdout.to_str_lossy();
        let results: Vec<(&str, &str)> = stdout
            .lines()
            .filter_map(|line| line.split_once(&format!("\t{refspec}\t")))
            .collect();
        if let Some(mut trouble) = exchange.trouble {
            let refusal = results
                .iter()
                .find(|(flag, _)| *flag == "!")
                .map(|(_, summary)| *summary);
            // A pre-push hook explains itself on stdout as often as on stderr.
            let remarks = stdout.lines().filter(|line| {
                !line.contains(&refspec) && !line.starts_with("To ") && *line != "Done"
            });
            for remark in remarks.take(20).chain(refusal) {
                trouble.said += &format!("\n{}", redact(remark, &self.env.config));
            }
            let is_behind = refusal.is_some_and(|why| {
                why.ends_with("(fetch first)") || why.contains("non-fast-forward")
            });
            return Ok(if is_behind {
                Pushed::NotFastForward(trouble)
            } else {
                Pushed::Failed(trouble)
            });
        }
        Ok(match results.first() {
            Some((" ", summary)) => {
                let old = summary.split("..").next().unwrap_or_default();
                Pushed::From(self.refs.commits_starting_with(old)?.pop())
            }
            Some(("*", _)) => Pushed::From(None),
            _ => Pushed::UpToDate,
        })
    }
}
