use super::{Action, Marker, Step, decode, fold_messages, parse, tidy_message};
use crate::model::{
    Code, Id,
    fuzz::{babble, cases, damage},
};

const SAMPLE: &str = "label onto\npick 1234abc One\nfixup -C abc1234 # Two\nexec make test\nreset [new root]\n\
                      merge -c abc side other # Merge\nmerge side # Subject\nupdate-ref refs/heads/a\nbreak\n";

fn steps(text: &str) -> Option<Vec<Step<String>>> {
    Some(
        parse(text, "#")
            .ok()?
            .into_iter()
            .map(|line| line.step)
            .collect(),
    )
}

#[test]
fn fuzz_a_todo_is_refused_or_means_the_same_when_written_back() {
    let words = [
        "pick ", "f ", "-C ", "-c ", "merge ", "x ", "label ", "reset ", "u ", "b", "abc", "abc ",
        "# ", "\n", "\u{a0}",
    ];
    for mut rng in cases(10_000) {
        let bytes = if rng.bool() {
            damage(&mut rng, SAMPLE.as_bytes())
        } else {
            babble(&mut rng, &words, 7)
        };
        let text = decode(&bytes);
        match parse(&text, "#") {
            Err(failure) => assert_eq!(failure.code, Code::InvalidTodo),
            Ok(lines) => {
                for step in lines.into_iter().map(|line| line.step) {
                    let written = step.to_string();
                    assert!(!written.contains(['\n', '\r', '\0']), "{text:?}");
                    assert_eq!(steps(&written), Some(vec![step]), "{text:?}");
                }
            }
        }
    }
}

#[test]
fn fuzz_a_subject_changes_nothing_about_its_step() {
    let id = Id::from_raw(&[7; 20]).unwrap();
    let sample: Vec<Step> = steps(SAMPLE)
        .unwrap()
        .into_iter()
        .flat_map(|step| step.resolve(|_| Ok::<_, ()>(id)))
        .collect();
    for mut rng in cases(2_000) {
        let (step, subject) = (
            rng.choice(&sample).unwrap(),
            decode(&babble(&mut rng, &["exec x", "\n", "-C", "#"], 6)),
        );
        assert_eq!(
            steps(&step.line(&subject)),
            steps(&step.to_string()),
            "{subject:?}"
        );
    }
}

#[test]
fn fuzz_tidying_and_squashing_lose_no_word() {
    let words = |text: &str| {
        text.split(|c: char| !c.is_ascii_graphic())
            .filter(|word| !word.is_empty())
            .count()
    };
    for mut rng in cases(2_000) {
        let [first, second] = [(); 2].map(|()| {
            decode(&babble(
                &mut rng,
                &["fixup! ", "word", "\n", "\n\n", "# "],
                8,
            ))
        });
        assert_eq!(words(&tidy_message(&first)), words(&first), "{first:?}");
        if Marker::of(&second).is_none() {
            let squashed = fold_messages(&first, [(Action::Squash, &*second)]);
            assert_eq!(
                words(&squashed),
                words(&first) + words(&second),
                "{first:?} {second:?}"
            );
        }
    }
}
