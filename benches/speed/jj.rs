//! The same rebase by jj, where that is installed.

use anyhow::{Result, ensure};

use crate::timing::Repo;

/// Times jj in a clone of its own, since jj keeps its own record of the working tree. The clone has
/// no tags, because jj will not rewrite a tagged commit.
///
/// `prepare` runs in that clone first, and `top` is the branch to rebase with all below it.
pub fn compare_with_jj(repo: &Repo, prepare: &str, top: &str) -> Result<()> {
    let clone = repo.bench.empty()?;
    let jj = "jj --config user.name=Bench --config user.email=bench@example.com --quiet";
    if repo.sh("jj --version").is_ok() {
        ensure!(
            clone
                .command("git")
                .args(["clone", "-q", "--shared", "--no-tags"])
                .arg(&repo.dir)
                .arg(".")
                .status()?
                .success()
        );
        clone.sh(&format!(
            "{prepare} && git branch main origin/main && git remote remove origin"
        ))?;
        clone.sh(&format!("{jj} git init --colocate"))?;
        let start = clone.sh(&format!("{jj} op log -n1 --no-graph -T id"))?;
        let entry = (
            "jj",
            &*format!("{jj} op restore {start} && sleep 1 && {jj} status"),
            &*format!("{jj} rebase -b {top} -d main"),
        );
        println!(
            "  {:<26}{:>8.1} ms",
            "jj rebase",
            clone.medians(&[entry])?[0] * 1e3
        );
    }
    Ok(())
}
