//! Lockfiles, which are not merged but written anew by their tool.

use crate::model::RepoPath;

/// The lockfile's name, the manifests that it is made from, and the command that brings it up to
/// date with them while it upgrades as little as it can.
const KNOWN: [(&str, &[&str], &str); 14] = [
    ("Cargo.lock", &["Cargo.toml"], "cargo update --workspace"),
    ("Gemfile.lock", &["Gemfile", ".gemspec"], "bundle lock"),
    ("Pipfile.lock", &["Pipfile"], "pipenv lock"),
    ("bun.lock", &["package.json"], "bun install --lockfile-only"),
    (
        "composer.lock",
        &["composer.json"],
        "composer update --minimal-changes --no-install",
    ),
    ("flake.lock", &["flake.nix"], "nix flake lock"),
    ("go.sum", &["go.mod"], "go mod tidy"),
    ("npm-shrinkwrap.json", &["package.json"], NPM),
    ("package-lock.json", &["package.json"], NPM),
    ("pdm.lock", &["pyproject.toml"], "pdm lock --update-reuse"),
    (
        "pnpm-lock.yaml",
        &["package.json", "pnpm-workspace.yaml"],
        "pnpm install --lockfile-only",
    ),
    ("poetry.lock", &["pyproject.toml"], "poetry lock"),
    ("uv.lock", &["pyproject.toml"], "uv lock"),
    ("yarn.lock", &["package.json"], "yarn install"),
];

const NPM: &str = "npm install --package-lock-only";

pub struct Lockfile {
    /// Where its command is to run.
    pub folder: RepoPath,
    pub command: &'static str,
    manifests: &'static [&'static str],
}

impl Lockfile {
    /// The name of every lockfile that is known.
    pub fn names() -> impl Iterator<Item = RepoPath> {
        KNOWN
            .iter()
            .map(|(name, ..)| RepoPath::new(name.as_bytes()))
    }

    pub fn at(path: &RepoPath) -> Option<Self> {
        let &(_, manifests, command) = KNOWN
            .iter()
            .find(|(name, ..)| name.as_bytes() == path.file_name())?;
        Some(Self {
            folder: path.folders().last().unwrap_or_default(),
            command,
            manifests,
        })
    }

    /// Whether it is made from the file at `path`. A workspace has manifests in folders below.
    pub fn is_made_from(&self, path: &RepoPath) -> bool {
        let is_manifest = self
            .manifests
            .iter()
            .any(|name| path.file_name().ends_with(name.as_bytes()));
        is_manifest && path.is_within(&self.folder)
    }
}
