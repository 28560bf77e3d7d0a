use proptest::{collection::vec, prelude::*, sample::select};

use super::{Action, Marker, Merge, NEW_ROOT, Step, decode, fold_messages, parse, tidy_message};
use crate::model::{
    Code, Id,
    fuzz::{config, damaged, noise},
};

const SAMPLE: &str = "label onto\npick 1234abc One\nfixup -C abc1234 # Two\nexec make test\n\
    reset [new root]\nmerge -c abc side other # Merge\nmerge side # Subject\n\
    update-ref refs/heads/a\nbreak\n";

fn steps(text: &str) -> Option<Vec<Step<String>>> {
    Some(
        parse(text, "#")
            .ok()?
            .into_iter()
            .map(|line| line.step)
            .collect(),
    )
}

/// Any step that a todo can hold.
fn step() -> impl Strategy<Value = Step> {
    use Action::*;
    let id = || any::<u8>().prop_map(|byte| Id::from_raw(&[byte; 20]).unwrap());
    let name = || {
        let rest = vec(select(&["a", "/", "-", "#", "é", "\u{a0}"]), 0..4);
        rest.prop_map(|rest| format!("n{}", rest.concat()))
    };
    let action = select(&[
        Pick,
        Reword,
        Edit,
        Squash,
        Fixup,
        FixupMessage,
        FixupReword,
        Drop,
    ]);
    let merge = (prop::option::of(id()), any::<bool>(), vec(name(), 1..4)).prop_map(
        |(original, reword, parents)| Merge {
            original,
            reword: reword && original.is_some(),
            parents,
            subject: if original.is_some() { "" } else { "Merge #1" }.into(),
        },
    );
    prop_oneof![
        (action, id()).prop_map(|(action, id)| Step::Commit(action, id)),
        merge.prop_map(Step::Merge),
        name().prop_map(|name| Step::Exec(format!("echo  {name} # done"))),
        name().prop_map(Step::Label),
        name().prop_map(Step::Reset),
        name().prop_map(Step::UpdateRef),
        select(vec![Step::Break, Step::Noop, Step::Reset(NEW_ROOT.into())]),
    ]
}

/// The bytes of a text in each encoding that an editor may save it in.
fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    [
        text.into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

fn garbled_todo() -> impl Strategy<Value = String> {
    let words = [
        "pick ", "f ", "-C ", "-c ", "merge ", "x ", "label ", "reset ", "u ", "b", "abc", "abc ",
        "# ", "\n", "\u{a0}",
    ];
    prop_oneof![damaged(SAMPLE.as_bytes()), noise(&words, 7)].prop_map(|bytes| decode(&bytes))
}

fn message() -> impl Strategy<Value = String> {
    noise(&["fixup! ", "word", "\n", "\n\n", "# "], 8).prop_map(|bytes| decode(&bytes))
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_ascii_graphic())
        .filter(|word| !word.is_empty())
        .collect()
}

proptest! {
    #![proptest_config(config(4_000))]

    #[test]
    fn fuzz_a_todo_is_refused_or_means_the_same_when_written_back(text in garbled_todo()) {
        match parse(&text, "#") {
            Err(failure) => prop_assert_eq!(failure.code, Code::InvalidTodo),
            Ok(lines) => {
                for step in lines.into_iter().map(|line| line.step) {
                    let written = step.to_string();
                    prop_assert!(!written.contains(['\n', '\r', '\0']));
                    prop_assert_eq!(steps(&written), Some(vec![step]));
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn fuzz_a_todo_is_read_back_however_it_was_saved(
        todo in vec(step(), 0..5),
        line_end in select(&["\n", "\r\n", "\r"]),
    ) {
        let text: String = todo.iter().map(|step| format!("{step}\n; comment\n\n")).collect();
        for bytes in encodings(&text.replace('\n', line_end)) {
            let lines = parse(&decode(&bytes), ";").unwrap();
            prop_assert_eq!(lines.len(), todo.len());
            for (index, (line, step)) in lines.into_iter().zip(&todo).enumerate() {
                prop_assert_eq!(line.number, 3 * index + 1);
                prop_assert_eq!(line.step.resolve(|id| Id::parse(id).ok_or(())), Ok(step.clone()));
            }
        }
    }

    #[test]
    fn fuzz_a_step_is_read_back_from_json(step in step()) {
        prop_assert_eq!(serde_json::from_value::<Step>(serde_json::json!(step))?, step);
    }
}

proptest! {
    #![proptest_config(config(2_000))]

    #[test]
    fn fuzz_a_subject_changes_nothing_about_its_step(
        step in step(),
        subject in noise(&["exec x", "\n", "-C", "#"], 6),
    ) {
        prop_assert_eq!(steps(&step.line(&decode(&subject))), steps(&step.to_string()));
    }

    #[test]
    fn fuzz_tidying_and_squashing_lose_no_word(first in message(), second in message()) {
        let tidy = tidy_message(&first);
        prop_assert_eq!(words(&tidy), words(&first));
        prop_assert!(!tidy.starts_with('\n') && !tidy.ends_with("\n\n"));
        prop_assert!(!tidy.contains("\n\n\n") && !tidy.contains(" \n"));
        if Marker::of(&second).is_none() {
            let squashed = fold_messages(&first, [(Action::Squash, &*second)]);
            prop_assert_eq!(words(&squashed), [words(&first), words(&second)].concat());
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn fuzz_folds_replace_the_message_until_a_squash_and_then_add_to_it(
        folds in vec(
            (
                select(&[Action::Fixup, Action::Squash, Action::FixupMessage, Action::FixupReword]),
                select(&["", "squash! First\n\n", "amend! fixup! First\n\n"]),
            ),
            0..6,
        ),
    ) {
        let (mut messages, mut kept, mut squashed) = (Vec::new(), vec!["First\n".into()], false);
        for (index, (action, marker)) in folds.into_iter().enumerate() {
            let body = format!("# Body {index}\n");
            messages.push((action, format!("{marker}{body}")));
            squashed |= action == Action::Squash;
            if action != Action::Fixup {
                if !squashed {
                    kept.clear();
                }
                kept.push(body);
            }
        }
        let folds = messages.iter().map(|(action, message)| (*action, &**message));
        prop_assert_eq!(fold_messages("First\n", folds), kept.join("\n"));
    }
}
