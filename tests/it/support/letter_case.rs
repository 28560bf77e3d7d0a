//! A disk that ignores letter case, on every system.

use super::Sandbox;

impl Sandbox {
    /// From here on, a name in any letter case leads to the same file, for git and the product
    /// alike. On Linux that takes a stand-in, which the test's own file operations do not see.
    pub fn ignore_case(&self) {
        if cfg!(target_os = "linux") {
            self.write(self.home().join("fold.c"), include_str!("ignore_case.c"));
            self.script("cd; cc -shared -fPIC -o fold.so fold.c -ldl");
            self.set_env("LD_PRELOAD", self.home().join("fold.so"));
        }
        let probe = self.at(self.home().join("probe"));
        probe.git(&["init", "-q", "--template="]);
        assert_eq!(probe.git(&["config", "core.ignoreCase"]), "true");
        probe.write("Folder/File", "found\n");
        assert_eq!(
            probe.run(&["read", "fOLDER/fILE"]).ok()["content"],
            "found\n"
        );
        self.git(&["config", "core.ignoreCase", "true"]);
    }

    /// Whether the disk has a file with exactly this spelling of its last component.
    pub fn has_spelling(&self, path: impl AsRef<std::path::Path>) -> bool {
        let path = self.dir.join(path);
        let mut entries = path.parent().unwrap().read_dir().unwrap();
        entries.any(|entry| entry.unwrap().file_name() == path.file_name().unwrap())
    }
}
