//! The POSIX shell that runs the user's checks, editor and pager.
//!
//! Git for Windows brings one, but puts it on PATH only for what git itself starts. We may have
//! been started directly, as an MCP server is.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::kind::System;
use super::paths::with_slashes;

/// Runs `script` with `files` as its `"$@"`. Add no arguments to it, since they would not be quoted
/// as the shell of Windows needs.
pub fn shell(script: &OsStr, files: &[&Path]) -> Command {
    let mut shell = match System::THIS {
        System::Windows => shell_of_git(),
        System::Linux | System::MacOs => Command::new("sh"),
    };
    shell.arg("-c");
    add_word(&mut shell, &System::THIS.as_script(script));
    shell.arg("sh");
    for file in files {
        add_word(&mut shell, with_slashes(file).as_os_str());
    }
    shell
}

/// The shell as git would start it, or else whichever is on PATH.
fn shell_of_git() -> Command {
    static FOUND: OnceLock<Option<Installation>> = OnceLock::new();
    let found = FOUND.get_or_init(|| Installation::around(&exec_path()?, Path::is_file));
    let Some(installation) = found else {
        return Command::new("sh");
    };
    let mut shell = Command::new(&installation.shell);
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = installation.search_path(env::split_paths(&inherited).collect());
    if let Ok(path) = env::join_paths(folders) {
        shell.env("PATH", path);
    }
    // With no locale, it would read its arguments in the system's code page.
    let is_unset = |name| env::var_os(name).is_none();
    if ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().all(is_unset) {
        shell.env("LC_CTYPE", "C.UTF-8");
    }
    shell
}

/// Every git knows this, whereas `git var GIT_SHELL_PATH` is newer than the oldest that we support.
fn exec_path() -> Option<PathBuf> {
    let mut git = Command::new("git");
    let output = git.arg("--exec-path").stdin(Stdio::null()).output().ok()?;
    Some(output.stdout.trim_end().to_path().ok()?.into())
}

/// Git for Windows, on this disk.
#[derive(Debug, PartialEq)]
struct Installation {
    shell: PathBuf,
    /// The folders of git's own programs, and of the tools that scripts expect.
    programs: [PathBuf; 2],
}

impl Installation {
    /// The exec path is `TOP/mingw64/libexec/git-core`, where `mingw64` varies with the processor.
    fn around(exec_path: &Path, is_file: impl Fn(&Path) -> bool) -> Option<Self> {
        let prefix = exec_path.parent()?.parent()?;
        let tools = prefix.parent()?.join("usr").join("bin");
        let shell = tools.join("sh.exe");
        is_file(&shell).then(|| Self {
            shell,
            programs: [prefix.join("bin"), tools],
        })
    }

    /// Ours go first, since Windows has a `find` and a `sort` of its own. Where the user has them
    /// already, the user's order stands.
    fn search_path(&self, inherited: Vec<PathBuf>) -> Vec<PathBuf> {
        let missing = self.programs.iter().filter(|own| !inherited.contains(own));
        [missing.cloned().collect(), inherited].concat()
    }
}

impl System {
    /// The shell of Windows heeds no escape in a word that begins with a drive, as the command of
    /// an editor may. A space in front changes nothing else.
    fn as_script(self, script: &OsStr) -> OsString {
        let mut word = OsString::from(if self == Self::Windows { " " } else { "" });
        word.push(script);
        word
    }
}

#[cfg(unix)]
fn add_word(shell: &mut Command, word: &OsStr) {
    shell.arg(word);
}

#[cfg(windows)]
fn add_word(shell: &mut Command, word: &OsStr) {
    std::os::windows::process::CommandExt::raw_arg(shell, quoted(&word.to_string_lossy()));
}

/// A program on Windows splits its own command line. This shell does not do that by the usual
/// rules: outside quotes it expands `*` and takes `'` for a quote, and inside it halves every `\\`.
#[cfg(any(windows, test))]
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shell_is_found_from_the_exec_path_with_the_tools_that_path_lacks() {
        let is_file = |file: &Path| file == Path::new("C:/Git/usr/bin/sh.exe");
        let around = |exec_path: &str| Installation::around(Path::new(exec_path), is_file);
        assert_eq!(around("C:/Other/mingw64/libexec/git-core"), None);
        assert_eq!(around(""), None);
        let found = around("C:/Git/clangarm64/libexec/git-core").unwrap();
        let [system, git, tools] =
            ["C:/Windows", "C:/Git/clangarm64/bin", "C:/Git/usr/bin"].map(Path::new);
        assert_eq!(found.search_path(vec![system.into()]), [git, tools, system]);
        assert_eq!(
            found.search_path(vec![system.into(), tools.into()]),
            [git, system, tools]
        );
    }

    #[test]
    fn every_word_for_the_shell_of_windows_is_in_quotes() {
        assert_eq!(quoted("*'"), r#""*'""#);
        assert_eq!(quoted(r#"a\\b "c"\"#), r#""a\\\\b \"c\"\\""#);
    }

    #[test]
    fn a_script_and_its_files_arrive_as_they_are() {
        let script = r#"printf '%s|' 'a\\b' "$@""#;
        let files = ["it's", "*", "{a,b}", "two words", "é"].map(Path::new);
        let output = shell(script.as_ref(), &files).output().unwrap();
        assert_eq!(output.stdout.as_bstr(), r"a\\b|it's|*|{a,b}|two words|é|");
    }
}
