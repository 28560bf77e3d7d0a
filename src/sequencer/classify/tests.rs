use super::{classify, is_queued_twice};
use crate::model::{Failure, Id};
use crate::sequencer::note::{Discarding, StepNote};
use crate::sequencer::snapshot::{BetweenSteps, HeadState, Kinship, OpenStep, Snapshot};
use crate::sequencer::stop::{Block, Moved, Stop};
use crate::todo::{Action, Step};

const KINSHIPS: [Kinship; 6] = [
    Kinship::Same,
    Kinship::Descendant,
    Kinship::Sibling,
    Kinship::Cousin,
    Kinship::Parent,
    Kinship::Unrelated,
];

fn id(byte: u8) -> Id {
    Id::from_raw(&[byte; 20]).unwrap()
}

fn open(head_is: Kinship) -> OpenStep {
    OpenStep {
        before: id(1),
        head_is,
        made: None,
        missing: None,
        fold_would_empty: false,
    }
}

/// A step at which git has stopped, with nothing staged.
fn stopped(action: Action, open: OpenStep) -> Snapshot {
    Snapshot {
        head: HeadState::InStep(open),
        step: Some(Step::Commit(action, id(9))),
        is_step_requeued: false,
        reschedules_failed_exec: false,
        fixup_follows: false,
        has_own_commit: true,
        bad_todo: None,
        note: StepNote::default(),
        is_handed_over: false,
        has_staged: false,
        has_unmerged: false,
        is_picking: false,
        is_merging: false,
        has_stopped_sha: true,
        had_conflict: false,
        has_moved_branch: false,
    }
}

fn paused(head_is: Kinship, is_exec_open: bool) -> Snapshot {
    let between = BetweenSteps {
        expected: id(1),
        head_is,
        made_by_run: true,
        is_exec_open,
    };
    Snapshot {
        head: HeadState::Between(between),
        ..stopped(Action::Pick, open(head_is))
    }
}

fn name(snapshot: &Snapshot) -> &'static str {
    match classify(snapshot) {
        Stop::Applied => "applied",
        Stop::Emptied => "emptied",
        Stop::Paused => "paused",
        Stop::Blocked(Block::HeadMoved {
            how: Moved::Miscommitted,
            ..
        }) => "miscommitted",
        Stop::Blocked(Block::HeadMoved {
            how: Moved::CheckedOut,
            ..
        }) => "left",
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_amend_is_a_mistake_at_a_pick_and_the_way_at_a_fixup() {
    let stops = |action| KINSHIPS.map(|head_is| name(&stopped(action, open(head_is))));
    assert_eq!(
        stops(Action::Pick),
        ["emptied", "applied", "miscommitted", "left", "left", "left"]
    );
    assert_eq!(
        stops(Action::Fixup),
        ["emptied", "miscommitted", "applied", "left", "left", "left"]
    );
}

#[test]
fn at_a_pause_only_a_commit_of_the_run_may_be_rewritten() {
    let stops = |has_own_commit| {
        KINSHIPS.map(|head_is| {
            name(&Snapshot {
                has_own_commit,
                ..paused(head_is, false)
            })
        })
    };
    assert_eq!(
        stops(true),
        [
            "paused",
            "paused",
            "paused",
            "paused",
            "miscommitted",
            "left"
        ]
    );
    assert_eq!(
        stops(false),
        ["paused", "paused", "miscommitted", "left", "left", "left"]
    );
}

#[test]
fn a_step_that_has_not_committed_is_never_applied() {
    for action in [Action::Pick, Action::Edit, Action::Squash] {
        for bits in 0..128 {
            let bit = |place: u8| bits >> place & 1 == 1;
            let snapshot = Snapshot {
                has_staged: bit(0),
                has_unmerged: bit(1),
                is_picking: bit(2),
                has_stopped_sha: bit(3),
                had_conflict: bit(4),
                is_step_requeued: bit(5),
                is_handed_over: bit(6),
                ..stopped(action, open(Kinship::Same))
            };
            let stop = classify(&snapshot);
            assert!(
                !matches!(
                    stop,
                    Stop::Applied | Stop::Paused | Stop::CheckFailed { .. }
                ),
                "{snapshot:?}"
            );
            assert_eq!(matches!(stop, Stop::Conflicted), snapshot.has_unmerged);
        }
    }
}

#[test]
fn an_answer_is_told_from_a_commit_that_failed() {
    let staged = Snapshot {
        has_staged: true,
        is_picking: true,
        ..stopped(Action::Pick, open(Kinship::Same))
    };
    assert!(matches!(
        classify(&staged),
        Stop::Blocked(Block::CommitNotMade)
    ));
    let mut answered = Snapshot {
        had_conflict: true,
        ..staged
    };
    assert!(matches!(classify(&answered), Stop::Resolved));
    answered.note.git_said = Some("a hook refused".into());
    assert!(matches!(
        classify(&answered),
        Stop::Blocked(Block::CommitNotMade)
    ));
}

#[test]
fn a_fixup_that_cancels_its_target_is_empty_only_at_the_end_of_the_chain() {
    let cancelling = OpenStep {
        fold_would_empty: true,
        ..open(Kinship::Same)
    };
    let last = Snapshot {
        has_staged: true,
        ..stopped(Action::Fixup, cancelling)
    };
    assert!(matches!(classify(&last), Stop::Emptied));
    assert!(matches!(
        classify(&Snapshot {
            fixup_follows: true,
            ..last
        }),
        Stop::Resolved
    ));
}

#[test]
fn a_commit_that_is_not_all_back_is_unapplied() {
    for head_is in [Kinship::Same, Kinship::Descendant] {
        let split = OpenStep {
            made: Some(id(2)),
            missing: Some(id(3)),
            ..open(head_is)
        };
        assert!(
            matches!(classify(&stopped(Action::Edit, split)), Stop::Unapplied { whole } if whole == id(3))
        );
    }
}

#[test]
fn a_step_that_git_gave_up_on_counts_once() {
    let requeued = |snapshot| Snapshot {
        is_step_requeued: true,
        ..snapshot
    };
    let gave_up = requeued(stopped(Action::Pick, open(Kinship::Same)));
    assert!(matches!(
        classify(&gave_up),
        Stop::Blocked(Block::StepNotMade)
    ));
    assert!(is_queued_twice(&gave_up));
    // Here the todo really names the step twice.
    assert!(!is_queued_twice(&Snapshot {
        had_conflict: true,
        ..gave_up
    }));
    let failed_exec = requeued(paused(Kinship::Same, true));
    assert!(matches!(classify(&failed_exec), Stop::CheckFailed { .. }));
    assert!(!is_queued_twice(&failed_exec));
    assert!(is_queued_twice(&Snapshot {
        reschedules_failed_exec: true,
        ..failed_exec
    }));
}

#[test]
fn a_discard_that_was_cut_short_goes_before_a_conflict_and_that_before_a_bad_todo() {
    let mut snapshot = Snapshot {
        bad_todo: Some(Failure::usage("bad")),
        ..paused(Kinship::Same, false)
    };
    assert!(matches!(
        classify(&snapshot),
        Stop::Blocked(Block::BadTodo(_))
    ));
    snapshot.has_unmerged = true;
    assert!(matches!(classify(&snapshot), Stop::Conflicted));
    snapshot.note.discarding = Some(Discarding::Skip);
    assert!(matches!(
        classify(&snapshot),
        Stop::Blocked(Block::CutShort(Discarding::Skip))
    ));
}
