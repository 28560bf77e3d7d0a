//! `--show-current-patch`: the commit that a rebase has stopped at.

use serde::Serialize;

use crate::model::{Call, Code, CommitRef, Failure, Result, VerbName};
use crate::render::{Page, Render};
use crate::sequencer::Situation;
use crate::verbs::{AnyReport, Context, Report};

#[derive(Serialize)]
struct CurrentPatch {
    commit: CommitRef,
    patch: String,
}

pub fn run(context: &Context) -> Result<AnyReport> {
    let repo = context.worktree()?;
    let Some(commit) = Situation::read(&repo)?.incoming else {
        let message = "No commit is being applied, so there is no patch to show.";
        return Err(
            Failure::new(Code::NothingInProgress, message).next(Call::new(VerbName::Status))
        );
    };
    let body = CurrentPatch {
        commit: repo.store.commit(commit)?.to_ref(),
        patch: repo.store.show(commit)?,
    };
    Ok(Report::new(body, "").erase())
}

impl Render for CurrentPatch {
    fn render(&self, page: &mut Page) {
        page.diff("", &self.patch);
    }

    fn is_document(&self) -> bool {
        true
    }
}
