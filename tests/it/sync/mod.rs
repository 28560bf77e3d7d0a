//! `sync`, between two clones of a real bare repository.

mod connection;
mod local;
mod meanwhile;
mod property;
mod pull;
mod push;
mod rewrites;
mod siblings;

use std::collections::BTreeMap;

use crate::support::{Reply, Sandbox};

struct Clones {
    remote: Sandbox,
    ours: Sandbox,
    theirs: Sandbox,
}

impl Clones {
    /// Both clones on `main`, with one commit of these files.
    fn with(files: &[(&str, &str)]) -> Self {
        Self::in_format("sha1", files)
    }

    fn in_format(format: &str, files: &[(&str, &str)]) -> Self {
        let format = format!("--object-format={format}");
        let theirs = Sandbox::init(&[&format]);
        theirs.commit("Start", files);
        theirs.git(&[
            "init",
            "-q",
            "--bare",
            "--template=",
            &format,
            "../remote.git",
        ]);
        let remote = theirs.at("../remote.git");
        remote.git(&["config", "core.logAllRefUpdates", "true"]);
        theirs.git(&["remote", "add", "origin", remote.dir.to_str().unwrap()]);
        theirs.git(&["push", "-qu", "origin", "main"]);
        theirs.git(&["clone", "-q", "--template=", "../remote.git", "../ours"]);
        Self {
            remote,
            ours: theirs.at("../ours"),
            theirs,
        }
    }

    /// The other clone commits whatever is in its folder, with these files, and pushes.
    fn publish(&self, message: &str, files: &[(&str, &str)]) -> String {
        let sha = self.theirs.commit(message, files);
        self.theirs.git(&["push", "-q"]);
        sha
    }

    /// With this hook git makes each commit of a pull, and so stops at each conflict.
    fn without_replay_in_memory(self) -> Self {
        self.ours.write_script(".git/hooks/post-commit", "true");
        self
    }

    #[track_caller]
    fn sync(&self, options: &[&str]) -> Reply {
        self.ours.run(&[&["sync"], options].concat())
    }

    /// A sync that must succeed, and leave our clone clean and equal to the remote.
    #[track_caller]
    fn synced(&self, options: &[&str]) -> Reply {
        let reply = self.sync(options).ok();
        assert_eq!(
            [self.ours.rev("HEAD"), self.remote.rev("main")],
            [reply["head_sha"].as_str().unwrap(); 2]
        );
        assert_eq!(
            self.ours
                .git(&["status", "--porcelain", "--untracked-files=no"]),
            ""
        );
        assert_eq!(self.ours.run(&["status"])["state"], "idle");
        reply
    }

    /// A sync whose pull must fail for `reason`, with the branch, the files and the remote as they
    /// were.
    #[track_caller]
    fn pull_fails(&self, reason: &str, options: &[&str]) -> Reply {
        let state = || (without_refs(&self.ours), self.remote.git(&["for-each-ref"]));
        let before = state();
        let reply = self.sync(options).exits(1);
        assert_eq!(reply["pull"]["reason"], reason, "{:#}", reply.json);
        assert_eq!(state(), before);
        assert!(reply["pull"]["applied"] == false && reply["push"].is_null());
        for sha in [
            &reply["head_sha"],
            &reply["pull"]["from_sha"],
            &reply["pull"]["to_sha"],
        ] {
            assert_eq!(*sha, self.ours.rev("HEAD"));
        }
        assert_eq!(self.ours.run(&["status"])["state"], "idle");
        reply
    }
}

/// A fetch moves the tracking ref, and a run leaves a backup.
fn without_refs(clone: &Sandbox) -> BTreeMap<String, String> {
    let mut state = clone.snapshot();
    state.remove("refs");
    state
}

/// Twenty numbered lines, with some of them replaced.
fn note(edits: &[(usize, &str)]) -> String {
    let text = |line| {
        edits
            .iter()
            .find(|(number, _)| *number == line)
            .map(|(_, text)| text.to_string())
    };
    (1..=20)
        .map(|line| text(line).unwrap_or_else(|| format!("line {line} of the note")) + "\n")
        .collect()
}
