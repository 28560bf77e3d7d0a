//! Branches that are not checked out: `restack` and `start --branch`, beside git and jj.

use anyhow::Result;

use crate::histories;
use crate::jj::compare_with_jj;
use crate::timing::{Entry, RESET, Repo};

const BRANCHES: usize = 20;
const COMMITS_IN_A_BRANCH: usize = 5;

/// `start --branch` from `main`, beside the rebase of the same branch where that is checked out.
pub fn one_branch(repo: &Repo, name: &str) -> Result<()> {
    let reset = "git checkout -q main && git branch -qf feature before";
    let entries: [Entry; 2] = [
        ("ours", reset, "git rebase-safe start main --branch feature"),
        ("git rebase", RESET, "git rebase -q main"),
    ];
    repo.ensure_same_branches(&entries)?;
    repo.compare(name, &entries)
}

/// One stack, whose top is checked out before and after.
pub fn whole_stack(repo: &Repo, name: &str) -> Result<()> {
    histories::add_stack(repo, BRANCHES, COMMITS_IN_A_BRANCH)?;
    let top = format!("part-{BRANCHES}");
    // Deleting a branch deletes its reflog. The pause keeps the index from being as young as the
    // files.
    let reset = format!(
        "git checkout -q --detach old-{BRANCHES} && for n in $(seq {BRANCHES}); do git branch -qD \
         part-$n; git branch part-$n old-$n; done && git checkout -q {top} && sleep 1 && \
         git update-index -q --refresh"
    );
    let each = format!(
        "git rebase -q main part-1 && for n in $(seq 2 {BRANCHES}); do git rebase -q --onto \
         part-$((n - 1)) old-$((n - 1)) part-$n || exit; done"
    );
    let entries: [Entry; 3] = [
        ("ours", &reset, "git rebase-safe restack"),
        ("git rebase for each", &reset, &each),
        (
            "git rebase --update-refs",
            &reset,
            "git rebase -q --update-refs main",
        ),
    ];
    repo.ensure_same_trees(&entries)?;
    repo.compare(name, &entries)?;
    repo.sh(&reset)?;
    let branches = format!(
        "for n in $(seq {}); do git branch part-$n origin/part-$n; done",
        BRANCHES - 1
    );
    compare_with_jj(repo, &branches, &top)
}
