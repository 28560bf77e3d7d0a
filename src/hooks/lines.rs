//! What the user has to add where a hook is not ours to write.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::git::{Environment, GuardHook};

const LEFTHOOK_FILES: [&str; 6] = [
    "lefthook-local.yml",
    ".lefthook-local.yml",
    "lefthook.yml",
    ".lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yaml",
];

#[derive(Serialize)]
pub struct LineToAdd {
    pub hook: &'static str,
    pub file: PathBuf,
    /// Where in the file it goes.
    pub place: &'static str,
    pub text: String,
}

/// What a line that calls our script for `hook` has in it.
fn mark(hook: GuardHook) -> String {
    format!("rebase-safe/hooks/{}", hook.name())
}

fn read(file: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(file).ok()?).into_owned())
}

/// The files in which the user may have put the line for `hook`.
fn homes(env: &Environment, folder: &Path, hook: GuardHook) -> Vec<PathBuf> {
    let own = [Some(folder.join(hook.name())), husky_script(folder, hook)];
    own.into_iter()
        .flatten()
        .chain(LEFTHOOK_FILES.map(|name| env.root.join(name)))
        .collect()
}

/// The file that has the line already.
pub fn file_with_line(env: &Environment, folder: &Path, hook: GuardHook) -> Option<PathBuf> {
    homes(env, folder, hook)
        .into_iter()
        .find(|file| read(file).is_some_and(|text| text.contains(&mark(hook))))
}

/// Husky writes the hooks in its folder `_` anew, and each runs the script of its name above that.
fn husky_script(folder: &Path, hook: GuardHook) -> Option<PathBuf> {
    let is_huskys =
        folder.ends_with("_") && folder.join("h").is_file() && folder.join(hook.name()).is_file();
    is_huskys.then(|| folder.with_file_name(hook.name()))
}

impl LineToAdd {
    /// Every line does nothing where our script is missing, so it can be committed for a whole
    /// team.
    pub fn of(env: &Environment, folder: &Path, hook: GuardHook) -> Self {
        let name = hook.name();
        let file = hook
            .occupant_in(folder)
            .unwrap_or_else(|| folder.join(name));
        let find = format!(
            r#"f="$(git rev-parse --git-common-dir)/{}"; [ ! -f "$f" ] ||"#,
            mark(hook)
        );
        let sourced = format!(r#"{find} . "$f""#);
        let is_shell = |text: &str| {
            text.lines().next().is_none_or(|first| {
                !first.starts_with("#!")
                    || first
                        .split([' ', '/'])
                        .any(|word| matches!(word.trim(), "sh" | "bash" | "dash" | "ksh" | "zsh"))
            })
        };
        let (file, place, text) = match (husky_script(folder, hook), read(&file)) {
            (Some(script), _) => (script, "as its first line", sourced),
            (None, Some(text)) if text.contains("call_lefthook") => (
                env.root.join(LEFTHOOK_FILES[0]),
                "under that hook's name, if it has one already",
                // Without a list of files, lefthook skips a push that leaves every file as it was.
                [
                    format!("{name}:"),
                    "  jobs:".into(),
                    "    - name: rebase-safe".into(),
                    "      use_stdin: true".into(),
                    format!("      files: echo {}", LEFTHOOK_FILES[0]),
                    format!(r#"      run: ': {{files}}; {find} sh "$f" {{0}}'"#),
                ]
                .join("\n"),
            ),
            (None, Some(text)) if is_shell(&text) && file.ends_with(name) => (
                file,
                "right below its #! line, and see that it is executable",
                sourced,
            ),
            (None, Some(_)) => (
                file,
                "as a shell command that gets the hook's arguments and input, and whose \
                 failure ends the hook",
                format!(r#"{find} sh "$f" "$@""#),
            ),
            (None, None) => (
                file,
                "as a new, executable file",
                format!("#!/bin/sh\n{sourced}"),
            ),
        };
        Self {
            hook: name,
            file,
            place,
            text,
        }
    }
}
