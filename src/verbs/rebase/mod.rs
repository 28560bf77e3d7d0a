//! Driving, verifying and undoing a rebase.

mod abort;
mod absorb;
mod amend;
mod back;
mod backups;
mod backups_entry;
mod changes;
mod check;
mod check_advice;
mod check_offer;
mod check_text;
mod direct;
mod driving;
mod finish;
mod git_options;
mod hunk_text;
mod inputs;
mod onwards;
mod plan_options;
mod preflight;
mod proceed;
mod push;
mod restack;
mod review_text;
mod reword;
mod skip;
mod split;
mod stack_text;
mod standing;
mod start;
mod status;
mod status_advice;
mod status_body;
mod status_conflicts;
mod status_text;
mod todo;
mod todo_editor;
mod undo;
mod verdict_text;
mod verify;
mod way_on;

use super::Definition;

pub fn verbs() -> Vec<Definition> {
    vec![
        Definition::of::<status::Status>(),
        Definition::of::<preflight::Preflight>(),
        Definition::of::<start::Start>(),
        Definition::of::<proceed::Proceed>(),
        Definition::of::<skip::Skip>(),
        Definition::of::<abort::Abort>(),
        Definition::of::<restack::Restack>(),
        Definition::of::<push::Push>(),
        Definition::of::<changes::Changes>(),
        Definition::of::<absorb::Absorb>(),
        Definition::of::<reword::Reword>(),
        Definition::of::<amend::Amend>(),
        Definition::of::<split::Split>(),
        Definition::of::<todo::Todo>(),
        Definition::of::<back::Back>(),
        Definition::of::<finish::Finish>(),
        Definition::of::<verify::Verify>(),
        Definition::of::<check::CheckCommits>(),
        Definition::of::<undo::Undo>(),
        Definition::of::<backups::Backups>(),
    ]
}

pub use check_text::render_check_rows;
pub use driving::driving_report;
pub use status_body::StatusBody;
