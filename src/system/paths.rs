//! Making paths, comparing them, and spelling them for git and the shell.
//!
//! A canonical path never leaves this file. On Windows it begins with `\\?\`, so it is equal to no
//! path that git prints, and git does not take it.

use std::borrow::Cow;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::kind::System;

/// Where a path from a tree, with `/` between its components, is below `root`.
pub fn under(root: &Path, path: &OsStr) -> PathBuf {
    match path.to_str().filter(|_| System::THIS == System::Windows) {
        Some(path) => path.split('/').fold(root.into(), |folder, name| {
            folder.join(&*System::THIS.harmless_name(name))
        }),
        None => root.join(path),
    }
}

/// Whether two paths lead to one file or folder, however they are spelled.
pub fn is_same_place(left: &Path, right: &Path) -> bool {
    left == right || real(left).is_some_and(|left| Some(left) == real(right))
}

/// The way from `folder` down to `path`, once symlinks are followed. Neither has to exist.
pub fn path_within(path: &Path, folder: &Path) -> Option<PathBuf> {
    let path = real(path)?;
    Some(with_slashes(path.strip_prefix(real(folder)?).ok()?).into())
}

/// The canonical path of as much of it as exists, and then the rest. Some drives of Windows have
/// no canonical paths at all.
fn real(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let real = path.ancestors().find_map(|start| {
        let (mut real, rest) = (start.canonicalize().ok()?, path.strip_prefix(start).ok()?);
        real.extend(rest);
        Some(real)
    });
    Some(real.unwrap_or(path))
}

/// The path as git would print it. Scripts cut paths at `/`, and take `\` for an escape.
pub fn with_slashes(path: &Path) -> Cow<'_, Path> {
    System::THIS.with_slashes(path)
}

/// The folder that git means by `~`.
pub fn home() -> Option<PathBuf> {
    System::THIS.home(|name| env::var_os(name), Path::is_dir)
}

impl System {
    fn with_slashes(self, path: &Path) -> Cow<'_, Path> {
        match path.to_str() {
            // After `\\?\`, a slash is no separator.
            Some(text) if self == Self::Windows && !text.starts_with(r"\\?\") => {
                PathBuf::from(text.replace('\\', "/")).into()
            }
            _ => path.into(),
        }
    }

    /// Windows seldom has `HOME`. Git then takes the home share if it is connected, and otherwise
    /// the profile.
    fn home(
        self,
        variable: impl Fn(&str) -> Option<OsString>,
        is_folder: impl Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        let share = || {
            let mut share = variable("HOMEDRIVE")?;
            share.push(variable("HOMEPATH")?);
            is_folder(share.as_ref()).then_some(share)
        };
        let home = match variable("HOME") {
            None if self == Self::Windows => share().or_else(|| variable("USERPROFILE")),
            home => home,
        };
        home.map(PathBuf::from)
    }
}

#[cfg(test)]
mod tests {
    use super::System::{Linux, Windows};
    use super::*;

    #[test]
    fn a_backslash_is_a_separator_only_on_windows() {
        let spelled = |system: System, path: &str| {
            let path = system.with_slashes(Path::new(path));
            path.to_str().unwrap().to_owned()
        };
        assert_eq!(spelled(Windows, r"C:/a\b\"), "C:/a/b/");
        assert_eq!(spelled(Windows, r"\\server\share\a"), "//server/share/a");
        assert_eq!(spelled(Windows, r"\\?\C:\a"), r"\\?\C:\a");
        assert_eq!(spelled(Linux, r"/a\b"), r"/a\b");
    }

    #[test]
    fn home_is_where_git_looks_for_it() {
        let all = [
            ("HOME", "home"),
            ("HOMEDRIVE", "H:"),
            ("HOMEPATH", "/me"),
            ("USERPROFILE", "profile"),
        ];
        let home = |system: System, set: &[(&str, &str)], is_connected| {
            let variable = |name: &str| Some(set.iter().find(|pair| pair.0 == name)?.1.into());
            system.home(variable, |_| is_connected)
        };
        assert_eq!(home(Windows, &all, true), Some("home".into()));
        assert_eq!(home(Windows, &all[1..], true), Some("H:/me".into()));
        assert_eq!(home(Windows, &all[1..], false), Some("profile".into()));
        assert_eq!(home(Linux, &all[1..], true), None);
    }

    #[test]
    fn a_path_that_does_not_exist_yet_is_placed_by_the_part_that_does() {
        let top = tempfile::tempdir().unwrap();
        let [one, other] = ["one", "other"].map(|name| top.path().join(name));
        for folder in [&one, &other] {
            std::fs::create_dir(folder).unwrap();
        }
        let roundabout = other.join("..").join("one");
        assert!(is_same_place(&roundabout, &one) && !is_same_place(&other, &one));
        let new = roundabout.join("new").join("file");
        assert_eq!(path_within(&new, &one).unwrap().as_os_str(), "new/file");
        assert_eq!(path_within(&new, &other), None);
    }
}
