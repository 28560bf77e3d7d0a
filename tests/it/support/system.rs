//! What a sandbox needs in order to be the same on Linux, macOS and Windows.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The path as git prints it, which a script can hold too. On macOS the temporary folder is behind
/// a symlink, and on Windows it has a short name and backslashes.
pub fn real_path(path: &Path) -> PathBuf {
    let real = dunce::canonicalize(path).unwrap();
    if cfg!(windows) {
        real.to_str().unwrap().replace('\\', "/").into()
    } else {
        real
    }
}

/// The folder of `sh`, `grep` and their like in Git for Windows. Elsewhere they are on PATH.
pub fn tools_folder() -> Option<PathBuf> {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let output = Command::new("git").arg("--exec-path").output().unwrap();
        let exec_path = String::from_utf8(output.stdout).unwrap();
        let top = Path::new(exec_path.trim_end()).ancestors().nth(3).unwrap();
        top.join("usr").join("bin")
    });
    cfg!(windows).then(|| FOLDER.clone())
}

/// The variables without which programs do not work on Windows.
pub fn variables(home: &Path) -> Vec<(&'static str, OsString)> {
    if !cfg!(windows) {
        return Vec::new();
    }
    let inherited = [
        "SystemRoot",
        "SystemDrive",
        "ComSpec",
        "PATHEXT",
        "TEMP",
        "TMP",
    ]
    .into_iter()
    .filter_map(|name| Some((name, std::env::var_os(name)?)));
    let own = [("USERPROFILE", home.into()), ("LC_CTYPE", "C.UTF-8".into())];
    inherited.chain(own).collect()
}

/// The cache folder of Windows does not follow the home folder, so a setting has to move it there.
pub fn settings() -> &'static str {
    if cfg!(windows) {
        "[rebaseSafe]\ncheckDir = ~/.cache\n"
    } else {
        ""
    }
}

/// Has `sh` run `line`. The shell of Windows splits its command line by rules of its own, so there
/// the line travels in a variable.
pub fn give_line(sh: &mut Command, line: &str) {
    if cfg!(windows) {
        sh.env("SANDBOX_LINE", line)
            .args(["-c", r#"eval "$SANDBOX_LINE""#]);
    } else {
        sh.args(["-c", line]);
    }
}

/// What differs once a file has been written, replaced or given another mode.
pub fn identity(found: &std::fs::Metadata) -> String {
    #[cfg(unix)]
    let origin = std::os::unix::fs::MetadataExt::ino(found);
    #[cfg(windows)]
    let origin = found.created().unwrap();
    let (modified, mode) = (found.modified().unwrap(), found.permissions());
    format!("{origin:?} {modified:?} {mode:?}")
}
