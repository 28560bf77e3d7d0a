//! A scratch repository with a fixed home, clock, width and configuration.
//!
//! `REBASE_SAFE_TEST_GIT` names the git executable under test; the default is the one on PATH.
//! `REBASE_SAFE_PAUSE=1` waits a second before each call of the product, as a person does.

mod letter_case;
mod reply;
pub mod system;

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    rc::Rc,
};

use assert_cmd::assert::{Assert, OutputAssertExt};
pub use reply::Reply;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-rebase-safe");

/// Author dates count up from here, a minute a commit. The committer date stays here, so ids are
/// reproducible.
pub const EPOCH: u64 = 1_750_000_000;

/// The seeds of a property test: the first few, or those that `REBASE_SAFE_SEEDS=FROM..TO` names.
pub fn seeds(few: u64) -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("REBASE_SAFE_SEEDS") else {
        return 0..few;
    };
    let (from, to) = range
        .split_once("..")
        .expect("REBASE_SAFE_SEEDS is FROM..TO");
    from.parse().unwrap()..to.parse().unwrap()
}

/// Git compares the times of files by the second, so a test that never waits cannot see an index
/// that has gone stale.
pub fn let_a_second_pass() {
    std::thread::sleep(std::time::Duration::from_millis(1050));
}

/// Every file below `folder`, leaving out the folders named `except`.
pub fn files(folder: &Path, except: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(next) = pending.pop() {
        for entry in fs::read_dir(next)
            .unwrap()
            .map(Result::unwrap)
            .filter(|entry| entry.file_name() != except)
        {
            if entry.file_type().unwrap().is_dir() {
                pending.push(entry.path());
            } else {
                found.insert(
                    entry.path().strip_prefix(folder).unwrap().into(),
                    fs::read(entry.path()).unwrap(),
                );
            }
        }
    }
    found
}

pub struct Sandbox {
    /// Where commands run.
    pub dir: PathBuf,
    home: PathBuf,
    /// The same folder, which goes when the last sandbox in it does.
    temporary: Rc<TempDir>,
    clock: Rc<Cell<u64>>,
    variables: RefCell<BTreeMap<String, OsString>>,
}

impl Sandbox {
    /// A repository on an unborn `main`.
    pub fn new() -> Self {
        Self::init(&[])
    }

    pub fn init(options: &[&str]) -> Self {
        let sandbox = Self::without_repository();
        sandbox.git(&[&["init", "-q", "--template="], options].concat());
        sandbox
    }

    pub fn without_repository() -> Self {
        let temporary = TempDir::new().unwrap();
        let home = system::real_path(temporary.path());
        let config = "[user]\nname = Committer\nemail = committer@example.com\n\
            [init]\ndefaultBranch = main\n[gc]\nauto = 0\n\
            [maintenance]\nauto = false\n[protocol \"file\"]\nallow = always\n";
        fs::write(
            home.join(".gitconfig"),
            [config, system::settings()].concat(),
        )
        .unwrap();
        let dir = home.join("repo");
        fs::create_dir(&dir).unwrap();
        Self {
            dir: system::real_path(&dir),
            home,
            temporary: Rc::new(temporary),
            clock: Rc::new(Cell::new(EPOCH)),
            variables: RefCell::default(),
        }
    }

    /// The same sandbox, run from another folder: a subfolder, `../clone`, a linked worktree.
    pub fn at(&self, dir: impl AsRef<Path>) -> Self {
        let dir = self.dir.join(dir);
        fs::create_dir_all(&dir).unwrap();
        Self {
            dir: system::real_path(&dir),
            home: self.home.clone(),
            temporary: self.temporary.clone(),
            clock: self.clock.clone(),
            variables: self.variables.clone(),
        }
    }

    /// A folder outside the repository, for todos, scripts and logs.
    pub fn home(&self) -> &Path {
        &self.home
    }

    /// Sets a variable for every later command.
    pub fn set_env(&self, name: &str, value: impl AsRef<OsStr>) {
        self.variables
            .borrow_mut()
            .insert(name.into(), value.as_ref().into());
    }

    pub fn search_path() -> OsString {
        let git = std::env::var_os("REBASE_SAFE_TEST_GIT").map(PathBuf::from);
        let first = [
            Path::new(BINARY).parent(),
            git.as_deref().and_then(Path::parent),
        ];
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        std::env::join_paths(
            first
                .into_iter()
                .flatten()
                .map(PathBuf::from)
                .chain(system::tools_folder())
                .chain(std::env::split_paths(&inherited)),
        )
        .unwrap()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.dir)
            .stdin(Stdio::null())
            .env_clear()
            .envs(system::variables(self.home()));
        command
            .env("PATH", Self::search_path())
            .env("HOME", self.home())
            .env("TZ", "UTC")
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
            .env("GIT_CEILING_DIRECTORIES", self.home())
            .env("GIT_EDITOR", "true");
        command
            .env("GIT_COMMITTER_DATE", format!("@{EPOCH} +0000"))
            .envs(self.variables.borrow().iter());
        command
    }

    pub fn git_version(&self) -> (u32, u32) {
        let version = self.git(&["version"]);
        let mut numbers = version
            .trim_start_matches("git version ")
            .split('.')
            .map(|number| number.parse().unwrap());
        (numbers.next().unwrap(), numbers.next().unwrap())
    }

    pub fn try_git(&self, arguments: &[&str]) -> Output {
        self.clock.set(self.clock.get() + 60);
        self.command("git")
            .env("GIT_AUTHOR_DATE", format!("@{} +0000", self.clock.get()))
            .args(arguments)
            .output()
            .unwrap()
    }

    /// Runs git, which must succeed, and returns its trimmed output.
    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.git_bytes(arguments))
            .trim_end()
            .to_owned()
    }

    #[track_caller]
    pub fn git_bytes(&self, arguments: &[&str]) -> Vec<u8> {
        let output = self.try_git(arguments);
        assert!(
            output.status.success(),
            "git {arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    /// Runs a shell command line, such as a printed next step.
    pub fn sh(&self, line: &str) -> Output {
        let mut sh = self.command("sh");
        system::give_line(&mut sh, line);
        sh.output().unwrap()
    }

    /// Runs shell lines, each of which must succeed. In them `safe` is the product, which may also
    /// exit with 1. Each call of `git` has an author date of its own: a commit is known by that
    /// through its rewrites, and by the real clock it would be chance which commits share one.
    #[track_caller]
    pub fn script(&self, lines: &str) {
        const PRELUDE: &str = r#"set -e
            safe() { git-rebase-safe "$@" || test $? = 1; }
            git() {
                clock=$((clock + 1))
                GIT_AUTHOR_DATE=${GIT_AUTHOR_DATE-@$clock +0000} command git "$@"
            }"#;
        let clock = self.clock.replace(self.clock.get() + 3600);
        self.sh(&format!("clock={clock}; {PRELUDE}\n{lines}"))
            .assert()
            .success();
    }

    /// Runs the product, for assertions on its exit status and on what it printed.
    #[track_caller]
    pub fn call(&self, arguments: &[&str]) -> Assert {
        if std::env::var_os("REBASE_SAFE_PAUSE").is_some() {
            let_a_second_pass();
        }
        assert_cmd::Command::from_std(self.command(BINARY))
            .args(arguments)
            .assert()
    }

    /// Runs the product with `--json`.
    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Reply {
        let call = self.call(&[&["--json"], arguments].concat());
        Reply::new(call.get_output().clone())
    }

    /// Runs the product as text, and returns stdout followed by stderr.
    pub fn text(&self, arguments: &[&str]) -> String {
        let call = self.call(arguments);
        let Output { stdout, stderr, .. } = call.get_output();
        String::from_utf8([&stdout[..], stderr].concat()).unwrap()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_script(&self, path: impl AsRef<Path>, body: &str) {
        let path = self.dir.join(path);
        #[cfg(windows)]
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        // Written by another process: a file that a forking test thread holds open for writing
        // cannot be run.
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let written = self
                .command("sh")
                .args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0""#])
                .arg(&path)
                .arg(body)
                .status();
            assert!(written.unwrap().success());
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap()
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.dir.join(path).symlink_metadata().is_ok()
    }

    /// Writes the files and commits everything, under an author who is not the committer. Returns
    /// the sha.
    #[track_caller]
    pub fn commit(&self, message: &str, files: &[(&str, &str)]) -> String {
        for (path, content) in files {
            self.write(path, content);
        }
        self.git(&["add", "-A"]);
        self.git(&[
            "commit",
            "-q",
            "--allow-empty",
            "--cleanup=whitespace",
            "--author=Author <author@example.com>",
            "-m",
            message,
        ]);
        self.rev("HEAD")
    }

    #[track_caller]
    pub fn rev(&self, revision: &str) -> String {
        self.git(&["rev-parse", "--verify", revision])
    }

    /// The subjects in a range, oldest first.
    #[track_caller]
    pub fn subjects(&self, range: &str) -> Vec<String> {
        self.git(&[
            "log",
            "--reverse",
            "--topo-order",
            "--format=%s",
            range,
            "--",
        ])
        .lines()
        .map(str::to_owned)
        .collect()
    }

    /// The exact text of `REV:PATH`.
    #[track_caller]
    pub fn show(&self, object: &str) -> String {
        String::from_utf8(self.git_bytes(&["cat-file", "blob", object])).unwrap()
    }

    /// Whether some line of a working file, of a file set aside or of a commit that a ref holds is
    /// this text.
    pub fn holds_anywhere(&self, line: &str) -> bool {
        let in_files = self
            .command("grep")
            .args(["-rqsxF", "--exclude-dir=objects", "--", line, "."])
            .status()
            .unwrap();
        let in_commits = || {
            let commits = self.git(&["rev-list", "--all"]);
            self.command("git")
                .args(["grep", "-q", "-e", &format!("^{line}$")])
                .args(commits.lines())
                .status()
                .unwrap()
        };
        in_files.success() || in_commits().success()
    }

    /// Refs, HEAD, the index, the rebase's progress and every working file: what a refusal must
    /// leave alone.
    pub fn snapshot(&self) -> BTreeMap<String, String> {
        let ask = |arguments: &[&str]| {
            String::from_utf8_lossy(&self.try_git(arguments).stdout).into_owned()
        };
        let mut state = BTreeMap::from([
            ("refs".into(), ask(&["for-each-ref"])),
            (
                "head".into(),
                ask(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]),
            ),
            ("index".into(), ask(&["ls-files", "--stage"])),
        ]);
        let mut pending = vec![
            self.dir.clone(),
            self.dir
                .join(ask(&["rev-parse", "--git-path", "rebase-merge"]).trim()),
        ];
        while let Some(path) = pending.pop() {
            let Ok(metadata) = path.symlink_metadata() else {
                continue;
            };
            if metadata.is_dir() {
                pending.extend(
                    fs::read_dir(&path)
                        .unwrap()
                        .map(|entry| entry.unwrap().path())
                        .filter(|path| !path.ends_with(".git")),
                );
                continue;
            }
            let content = fs::read_link(&path).map_or_else(
                |_| fs::read(&path).unwrap(),
                |target| target.into_os_string().into_encoded_bytes(),
            );
            state.insert(
                format!("{path:?}"),
                format!("{:?} {}", metadata.permissions(), content.escape_ascii()),
            );
        }
        state
    }

    /// Runs the product, which must refuse with `code` and change nothing.
    #[track_caller]
    pub fn refused(&self, code: &str, arguments: &[&str]) -> Reply {
        let before = self.snapshot();
        let reply = self.run(arguments).failed(code);
        assert_eq!(self.snapshot(), before, "a refused call changed something");
        reply
    }
}
