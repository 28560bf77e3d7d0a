//! What must hold after another process has committed, switched branch or saved a file in the
//! middle of a call.

use std::process::Output;

use super::fault::Fault;
use crate::support::{Reply, Sandbox};

/// The uncommitted work that a sweep begins with, where it has any.
const OWN_WORK: [&str; 4] = [
    "secret",
    "scratch",
    "staged, and changed",
    "unstaged, and changed",
];

/// Adds the branch that the other process checks out. It differs from `feature` by one file, so
/// that git lets it.
pub fn add_bystander(repo: &Sandbox) {
    let script = r#"set -e; export GIT_INDEX_FILE=../bystander.index; git read-tree feature
        git update-index --add --cacheinfo "100644,$(echo by | git hash-object -w --stdin),bystander.txt"
        git branch bystander "$(git commit-tree -p main -m 'Stand by' "$(git write-tree)")""#;
    assert!(repo.sh(script).status.success());
}

pub struct Witness<'a> {
    repo: &'a Sandbox,
    own_work: Vec<&'static str>,
}

impl<'a> Witness<'a> {
    pub fn before_the_call(repo: &'a Sandbox) -> Self {
        Self {
            repo,
            own_work: OWN_WORK
                .into_iter()
                .filter(|text| repo.holds_anywhere(text))
                .collect(),
        }
    }

    pub fn judge(&self, fault: Fault, output: Output) -> Result<(), String> {
        let (repo, reply) = (self.repo, Reply::new(output));
        let committed_on =
            std::fs::read_to_string(repo.home().join("committed-on")).unwrap_or_default();
        let _ = std::fs::remove_file(repo.home().join("committed-on"));
        if reply["error"]["code"] == "internal" {
            return Err(reply["error"].to_string());
        }
        if let Some(branch) = committed_on.trim().strip_prefix("ref: ")
            && !repo
                .try_git(&["cat-file", "-e", &format!("{branch}:late.txt")])
                .status
                .success()
        {
            return Err(format!("{branch} has lost the commit that was made on it"));
        }
        // A call that had not yet looked takes the bystander for its own branch.
        let is_bystanders_run = reply.json.to_string().contains("before/heads/bystander");
        if !is_bystanders_run && repo.subjects("main..bystander") != ["Stand by"] {
            return Err(format!(
                "the bystander has moved: {:?}",
                repo.subjects("main..bystander")
            ));
        }
        let verdict = &reply["verdict"];
        if reply.status == 0
            && verdict["ok"] == true
            && !is_bystanders_run
            && reply["branch"] == "feature"
        {
            let files = repo.git(&["ls-tree", "--name-only", "feature"]);
            if files.contains("bystander.txt")
                || !files.contains("four.txt") && repo.holds_anywhere("four")
            {
                return Err(format!("a good verdict over {files:?}"));
            }
        }
        self.nothing_is_lost(fault)
            .map_err(|lost| format!("after the call: {lost}"))?;
        self.go_home()?;
        self.nothing_is_lost(fault)
            .map_err(|lost| format!("at home: {lost}"))
    }

    fn nothing_is_lost(&self, fault: Fault) -> Result<(), String> {
        let theirs: &[&str] = match fault {
            Fault::Commit => &["committed meanwhile"],
            Fault::Save => &["a.txt saved meanwhile", "unstaged.txt saved meanwhile"],
            _ => &[],
        };
        let lost = self
            .own_work
            .iter()
            .chain(theirs)
            .find(|text| !self.repo.holds_anywhere(text));
        lost.map_or(Ok(()), |text| {
            Err(format!("{text:?} is in no file and under no ref"))
        })
    }

    fn go_home(&self) -> Result<(), String> {
        for _ in 0..3 {
            let status = self.repo.run(&["status"]);
            // A stash that conflicts with what was saved is for its owner to resolve.
            if status["state"] == "idle" && status.next().is_empty()
                || status["operation"] == "unknown"
            {
                return Ok(());
            }
            let aborted = self.repo.run(&["abort", "--allow", "branch_moved"]);
            if aborted["error"]["code"] == "dirty_worktree" {
                self.repo.git(&["stash"]);
            } else if let Some(error) = aborted.get("error") {
                return Err(format!("abort: {error}"));
            }
        }
        Err("abort does not lead home".into())
    }
}
