//! `setup --hooks`, and how its report reads.

use serde::Serialize;

use crate::hooks::{self, Installation};
use crate::model::{Result, list};
use crate::render::{ACCENT, GOOD, NOTICE, PLAIN, Page, Render};
use crate::verbs::{AnyReport, Context, Report};

#[derive(Serialize)]
struct HookSetup {
    removed: bool,
    #[serde(flatten)]
    installation: Installation,
}

pub fn run(context: &Context, removes: bool) -> Result<AnyReport> {
    let repo = context.worktree()?;
    let installation = if removes {
        hooks::remove(&repo.env)?
    } else {
        hooks::install(&repo)?
    };
    let is_incomplete = !installation.lines_to_add.is_empty();
    let guidance = match &installation.lines_left_in[..] {
        _ if is_incomplete => {
            "No hook of yours was changed. Plain git is guarded in full once that is added, \
             which `setup --hooks` checks when it is run again."
                .into()
        }
        _ if !removes => {
            "Plain git is guarded in this repository: an amend or markers at a conflict are \
             refused, every rebase gets a backup and a verdict, and one that is not ok cannot \
             be pushed. `setup --hooks --remove` takes the hooks away."
                .into()
        }
        [] => "Plain git is not guarded any more.".into(),
        files => format!(
            "Plain git is not guarded any more. The line that you added to {} does nothing \
             now, and can go.",
            list(files.iter().map(|file| file.display()))
        ),
    };
    let report = Report::new(
        HookSetup {
            removed: removes,
            installation,
        },
        guidance,
    );
    Ok(Report {
        needs_attention: is_incomplete,
        ..report
    }
    .erase())
}

impl Render for HookSetup {
    fn render(&self, page: &mut Page) {
        for hook in &self.installation.hooks {
            page.put(
                GOOD,
                if self.removed {
                    "Removed "
                } else {
                    "In place "
                },
            )
            .line(PLAIN, hook.display().to_string());
        }
        for line in &self.installation.lines_to_add {
            page.gap().prose(
                NOTICE,
                "Add ",
                &format!("this to {}, {}:", line.file.display(), line.place),
            );
            for text in line.text.lines() {
                page.line(ACCENT, text);
            }
        }
    }
}
