//! What the name of a file means to each system.

use std::borrow::Cow;

use bstr::ByteSlice;

use super::kind::System;

impl System {
    /// The names under which git looks for a hook, in its order.
    pub fn hook_names(self, hook: &str) -> Vec<String> {
        let program = (self == Self::Windows).then(|| format!("{hook}.exe"));
        [hook.to_owned()].into_iter().chain(program).collect()
    }

    /// Whether a disk may take this name for `.git`.
    pub fn means_git_dir(self, name: &[u8]) -> bool {
        let name = name.to_str_lossy().to_ascii_lowercase();
        match self {
            Self::Linux => name == ".git",
            // HFS+ passes over the characters that only steer how text is laid out.
            Self::MacOs => {
                let counts = |c: &char| {
                    !matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
                        && !matches!(c, '\u{206a}'..='\u{206f}' | '\u{feff}')
                };
                name.chars().filter(counts).eq(".git".chars())
            }
            // A colon begins the name of a stream, and dots and spaces at the end are dropped.
            Self::Windows => {
                let file = name.split(':').next().unwrap_or_default();
                matches!(file.trim_end_matches(['.', ' ']), ".git" | "git~1")
            }
        }
    }

    /// One component of a path in a tree, as the name of a file that stays inside its folder.
    ///
    /// A commit from elsewhere may have a name such as `C:` or `..\x`. No file on Windows has it,
    /// and as a path it leads out of the worktree. So each character that Windows reserves becomes
    /// one for private use, which gives a harmless name that is simply not found.
    pub(super) fn harmless_name(self, name: &str) -> Cow<'_, str> {
        let is_only_dots = || name != "." && name.trim_matches(['.', ' ']).is_empty();
        let is_reserved = |c: char| c < ' ' || r#"\:<>"|?*"#.contains(c);
        if self != Self::Windows || !(is_only_dots() || name.contains(is_reserved)) {
            return name.into();
        }
        let replaces_all = is_only_dots();
        let private = |c: char| {
            char::from_u32(0xf000 + u32::from(c)).filter(|_| replaces_all || is_reserved(c))
        };
        name.chars().map(|c| private(c).unwrap_or(c)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::System::{Linux, MacOs, Windows};

    #[test]
    fn only_windows_has_hooks_named_exe_and_looks_for_them_second() {
        assert_eq!(Windows.hook_names("pre-push"), ["pre-push", "pre-push.exe"]);
        assert_eq!(MacOs.hook_names("pre-push"), ["pre-push"]);
    }

    #[test]
    fn the_git_directory_is_known_by_all_its_names() {
        for (name, expected) in [
            (".GIT", [true, true, true]),
            (".git. .", [false, false, true]),
            ("GIT~1", [false, false, true]),
            (".git::$INDEX_ALLOCATION", [false, false, true]),
            (".g\u{200c}it", [false, true, false]),
            (".github", [false, false, false]),
        ] {
            let found = [Linux, MacOs, Windows].map(|system| system.means_git_dir(name.as_bytes()));
            assert_eq!(found, expected, "{name}");
        }
    }

    #[test]
    fn no_name_from_a_tree_leaves_its_folder_on_windows() {
        for (name, harmless) in [
            ("C:", "C\u{f03a}"),
            (r"..\x", "..\u{f05c}x"),
            ("..", "\u{f02e}\u{f02e}"),
            (".. ", "\u{f02e}\u{f02e}\u{f020}"),
            ("a?\n", "a\u{f03f}\u{f00a}"),
            (".é b.txt", ".é b.txt"),
        ] {
            assert_eq!(Windows.harmless_name(name), harmless);
            assert_eq!(Linux.harmless_name(name), name);
        }
    }
}
