use std::{io::Write, process::Command};

use bstr::ByteSlice;
use proptest::{collection::vec, prelude::*};

use super::{
    RepoPath, acts_on_terminal,
    fuzz::{config, noise},
    shell_word,
};

proptest! {
    #![proptest_config(config(2_000))]

    #[test]
    fn fuzz_paths_are_read_back_from_text_and_from_json(
        name in noise(&["\"", "\\", "\\101", "\\4", "\\n", "7", "a", "/"], 6),
    ) {
        let quoted = [b"\"", &name[..], b"\""].concat();
        for path in [name, quoted].map(RepoPath::new) {
            prop_assert!(!path.to_string().contains('\n'));
            prop_assert_eq!(&RepoPath::from_text(&path.to_string()), &path);
            prop_assert_eq!(serde_json::from_value::<RepoPath>(serde_json::json!(path))?, path);
        }
    }
}

#[test]
fn a_line_break_in_a_path_is_itself_in_json() {
    assert_eq!(serde_json::json!(RepoPath::new("a\nb")), "a\nb");
}

/// `is_spellable` leaves out the words that this shell has no way to take.
fn words_come_back_from(shell: &str, is_spellable: fn(&[u8]) -> bool) {
    let syntax = [
        "'", "\"", "\\", "$", "$x", "$(echo)", "`", "!", "*", "?", "[a]", "{a,b}", "~", "=", "%",
        "%s", "%self", ";", "&", "|", "(", ")", "^", "a", "0", ",", "@", "+", ":",
    ];
    let word = noise(&syntax, 6).prop_map(|word| word.replace(b"\0", b""));
    // One case is many words, since each case starts a shell.
    proptest!(config(3), |(mut words in vec(word, 100))| {
        words.retain(|word| is_spellable(word));
        assert_echoed(shell, &words);
    });
}

fn assert_echoed(shell: &str, words: &[Vec<u8>]) {
    let spelled: Vec<String> = words.iter().map(|word| shell_word(word)).collect();
    assert!(!spelled.concat().contains(acts_on_terminal));
    let mut script = tempfile::NamedTempFile::new().unwrap();
    writeln!(script, "env printf '%s\\000' {}", spelled.join(" ")).unwrap();
    let output = Command::new(shell)
        .arg(script.path())
        .env("LC_ALL", "C.UTF-8")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", output.stderr.as_bstr());
    let echoed: Vec<&[u8]> = output.stdout.split_str("\0").collect();
    assert!(echoed.len() > words.len(), "{shell} lost a word");
    for ((word, spelled), echoed) in words.iter().zip(spelled).zip(echoed) {
        assert_eq!(echoed.as_bstr(), word.as_bstr(), "{shell}: {spelled}");
    }
}

#[test]
#[cfg(unix)]
fn fuzz_any_bytes_are_one_word_to_sh() {
    words_come_back_from("sh", |_| true);
}

#[test]
#[ignore = "needs bash, zsh and fish"]
fn fuzz_any_bytes_are_one_word_to_other_shells() {
    words_come_back_from("bash", |_| true);
    words_come_back_from("zsh", |word| !word.ends_with(b"\n\n"));
    words_come_back_from("fish", |word| !word.ends_with(b"\n"));
}
