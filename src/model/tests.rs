use std::{io::Write, process::Command};

use bstr::ByteSlice;

use super::{
    RepoPath, acts_on_terminal,
    fuzz::{babble, cases},
    shell_word,
};

#[test]
fn fuzz_paths_are_read_back_from_text_and_from_json() {
    for mut rng in cases(5_000) {
        let mut name = babble(
            &mut rng,
            &["\"", "\\", "\\101", "\\4", "\\n", "7", "a", "/"],
            6,
        );
        if rng.bool() {
            name = [b"\"", &name[..], b"\""].concat();
        }
        let path = RepoPath::new(name);
        assert!(!path.to_string().contains('\n'));
        assert_eq!(RepoPath::from_text(&path.to_string()), path);
        assert_eq!(
            serde_json::from_value::<RepoPath>(serde_json::json!(path)).unwrap(),
            path
        );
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
    let words = cases(300).map(|mut rng| babble(&mut rng, &syntax, 6).replace(b"\0", b""));
    let words: Vec<Vec<u8>> = words.filter(|word| is_spellable(word)).collect();
    for words in words.chunks(300) {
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
        for ((word, spelled), echoed) in
            words.iter().zip(spelled).zip(output.stdout.split_str("\0"))
        {
            assert_eq!(echoed.as_bstr(), word.as_bstr(), "{shell}: {spelled}");
        }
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
