//! Bringing in what a remote has, always by an explicit refspec.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::branch::RemoteBranch;
use super::connection::Trouble;
use crate::git::write::LockedRepo;
use crate::model::{Audience, Id, Result};

/// Where a remote's branch is; none if the remote lacks it.
pub type RemoteAnswer = Result<Option<Id>, Trouble>;

/// What a remote has said of some of its refs.
#[derive(Default)]
pub struct RemoteListing {
    /// By full name.
    pub tips: HashMap<String, Id>,
    /// The full name of its default branch.
    pub default: Option<String>,
}

impl RemoteListing {
    pub fn tip_of(&self, branch: &RemoteBranch) -> Option<Id> {
        self.tips.get(&branch.name).copied()
    }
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
        let fetch =
            |refspec: &str| self.fetch_refspecs(&branch.remote, &[refspec], audience, moves_no_ref);
        if let Some(tracking) = branch.tracking.as_ref()
            && !moves_no_ref
        {
            return Ok(match fetch(&format!("+{}:{tracking}", branch.name))? {
                None => Ok(self.refs.lookup(tracking)?),
                Some(trouble) if trouble.said.contains("couldn't find remote ref") => Ok(None),
                Some(trouble) => Err(trouble),
            });
        }
        Ok(
            match self
                .ask(&branch.remote, &[&branch.name], audience)?
                .map(|listing| listing.tip_of(branch))
            {
                Ok(Some(tip)) if self.refs.last_known(branch)? != Some(tip) => {
                    fetch(&branch.name)?.map_or(Ok(Some(tip)), Err)
                }
                answer => answer,
            },
        )
    }

    /// Asks the place that pushes go to.
    pub fn pushed_tip(&self, branch: &RemoteBranch, audience: &Audience) -> Result<RemoteAnswer> {
        let listing = self.ask(self.push_address(&branch.remote), &[&branch.name], audience)?;
        Ok(listing.map(|listing| listing.tip_of(branch)))
    }

    /// Asks the place that pushes go to for these refs and for its default branch, and brings in
    /// the commits that we lack. No ref moves here, so no lease does.
    pub fn look_before_push(
        &self,
        remote: &str,
        names: &[&str],
        audience: &Audience,
    ) -> Result<Result<RemoteListing, Trouble>> {
        let address = self.push_address(remote);
        let listing = match self.ask(address, &[names, &["HEAD"]].concat(), audience)? {
            Ok(listing) => listing,
            trouble => return Ok(trouble),
        };
        let is_unknown = |name: &&str| {
            listing
                .tips
                .get(*name)
                .is_some_and(|&tip| !self.store.has_object(tip))
        };
        let mut unknown = Vec::from_iter(names.iter().copied().filter(is_unknown));
        if unknown.is_empty() {
            return Ok(Ok(listing));
        }
        unknown.extend(Some("HEAD").filter(is_unknown));
        Ok(self
            .fetch_refspecs(address, &unknown, audience, true)?
            .map_or(Ok(listing), Err))
    }

    fn push_address<'a>(&'a self, remote: &'a str) -> &'a str {
        let addresses = self.env.config.all(&format!("remote.{remote}.pushurl"));
        addresses.first().map_or(remote, String::as_str)
    }

    fn fetch_refspecs(
        &self,
        address: &str,
        refspecs: &[&str],
        audience: &Audience,
        moves_no_ref: bool,
    ) -> Result<Option<Trouble>> {
        // Unpacking into loose objects shows no progress, so a large file would look like a dead
        // remote.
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
        Ok(self
            .env
            .exchange(git.args(["--", address]).args(refspecs), audience, false)?
            .trouble)
    }

    fn ask(
        &self,
        address: &str,
        names: &[&str],
        audience: &Audience,
    ) -> Result<Result<RemoteListing, Trouble>> {
        let git = self
            .acting()
            .args(["ls-remote", "--symref", "--", address])
            .args(names);
        let exchange = self.env.exchange(git, audience, false)?;
        let mut listing = RemoteListing::default();
        for (value, name) in exchange
            .stdout
            .to_str_lossy()
            .lines()
            .filter_map(|line| line.split_once('\t'))
        {
            match value.strip_prefix("ref: ") {
                Some(target) if name == "HEAD" => listing.default = Some(target.into()),
                _ => listing
                    .tips
                    .extend(Id::parse(value).map(|tip| (name.into(), tip))),
            }
        }
        Ok(exchange.trouble.map_or(Ok(listing), Err))
    }
}
