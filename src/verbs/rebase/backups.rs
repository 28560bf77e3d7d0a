use clap::Args;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::backups_entry::ListedBackup;
use crate::git::{Environment, LockedRepo, Repo};
use crate::history::date::cutoff;
use crate::journal::backup::{self, Kept};
use crate::journal::{aside, memory};
use crate::model::{Result, Warning, count, lesson};
use crate::render::{Page, Render};
use crate::verbs::{Context, Effect, Example, Report, Verb};

/// List past runs and saved work, with how to restore each
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Backups {
    /// Delete those older than AGE, like 30d
    ///
    /// With the setting `rebaseSafe.keepBackups AGE`, every run that ends well does that.
    #[arg(long, value_name = "AGE")]
    prune: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct BackupList {
    backups: Vec<ListedBackup>,
    /// The ids that were deleted.
    pruned: Vec<String>,
}

impl Verb for Backups {
    const NAME: &'static str = "backups";
    const TOOL: &'static str = "rebase_backups";
    const TITLE: &'static str = "Backups";
    const EFFECT: Effect = Effect::Settles;
    const EXAMPLES: &'static [Example] = &[
        ("See what can be had back", "backups"),
        ("Delete what is over a month old", "backups --prune 30d"),
    ];
    type Body = BackupList;

    fn run(self, context: &Context) -> Result<Report<BackupList>> {
        let repo = context.repository()?;
        let locked;
        let (repo, Pruned { pruned, warnings }): (&Repo, _) = match &self.prune {
            Some(age) => {
                let cutoff = cutoff(age)?;
                locked = repo.lock()?;
                (&locked, prune(&locked, cutoff)?)
            }
            None => (&repo, Pruned::default()),
        };
        let kept = backup::list(repo)?;
        let backups = kept
            .iter()
            .rev()
            .map(|kept| ListedBackup::of(repo, kept))
            .collect::<Result<Vec<_>>>()?;
        let guidance = match (&self.prune, backups.len()) {
            (Some(_), left) => format!("Deleted {}; {left} left.", count(pruned.len(), "backup")),
            (None, 0) => "There are no backups yet. Every run makes one.".into(),
            (None, _) => match repo.env.config.get("rebasesafe.keepbackups") {
                Some(age) => format!("Backups survive `git gc`. rebaseSafe.keepBackups is {age}."),
                None => lesson::KEEP_BACKUPS.into(),
            },
        };
        Ok(Report::new(BackupList { backups, pruned }, guidance).warnings(warnings))
    }
}

fn kept_warning(env: &Environment, kept: &Kept) -> Warning {
    let refs = kept
        .saved
        .iter()
        .map(|(kind, _)| backup::saved_ref(&kept.id, kind));
    let files = aside::kept_files(env, &kept.id).into_iter();
    Warning::BackupKept {
        id: kept.id.clone(),
        refs: refs.collect(),
        files: files.map(|slot| slot.kept).collect(),
    }
}

impl Render for BackupList {
    fn render(&self, page: &mut Page) {
        self.backups.iter().for_each(|backup| backup.render(page));
    }
}

#[derive(Default)]
struct Pruned {
    /// The ids of the backups that were deleted.
    pruned: Vec<String>,
    /// One for each backup that is old enough, and has to stay.
    warnings: Vec<Warning>,
}

fn prune(repo: &LockedRepo, cutoff: Timestamp) -> Result<Pruned> {
    let (doomed, needed) = backup::prune(repo, |kept| kept.time <= cutoff)?;
    memory::prune(repo, cutoff)?;
    Ok(Pruned {
        pruned: doomed.into_iter().map(|kept| kept.id).collect(),
        warnings: needed
            .iter()
            .map(|kept| kept_warning(&repo.env, kept))
            .collect(),
    })
}
