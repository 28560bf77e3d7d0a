//! `rebaseSafe.keepBackups`: deleting old backups as a run ends well.

use crate::git::LockedRepo;
use crate::history::date::cutoff;
use crate::journal::{Run, backup, memory};
use crate::model::{Remarks, Warning};

/// The backup of `run` stays whatever the age, so that it can be undone. A failure here is no
/// failure of the run.
pub fn expire_backups(repo: &LockedRepo, run: &Run, remarks: &mut Remarks) {
    let config = &repo.env.config;
    let Some(age) = config.get("rebasesafe.keepbackups") else {
        return;
    };
    if ["", "forever", "always"].contains(&&*age.trim().to_lowercase()) {
        return;
    }
    // Whatever the run saved on its way has a later id than the run.
    let pruned = cutoff(age).and_then(|cutoff| {
        backup::prune(repo, |kept| kept.time <= cutoff && kept.id < run.id)?;
        memory::prune(repo, cutoff)
    });
    if let Err(cause) = pruned {
        remarks.warn(Warning::BackupsNotExpired(cause));
    }
}
