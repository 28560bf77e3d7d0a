//! `setup`: a command for people, and no tool.

use clap::{Args, Command};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::manual::{self, AGENT_GUIDE, Installed};
use crate::model::{Result, Warning, count, shell_word};
use crate::render::{GOOD, PLAIN, Page, Render};
use crate::verbs::{AnyReport, Context, Example, Report};

pub const EXAMPLES: &[Example] = &[
    (
        "Install the man pages and completions for yourself",
        "setup",
    ),
    ("Guard plain git in this repository", "setup --hooks"),
    (
        "Teach an agent that has only a shell",
        "setup --skill .agents/skills",
    ),
    (
        "The same, for one that takes no skills",
        "setup --agent-guide >> AGENTS.md",
    ),
];

/// Install the man pages and shell completions, or hooks that guard plain git
///
/// `git rebase-safe --help` shows the man page, which `cargo install` does not install. This writes
/// the pages, and completions for bash, zsh, fish and PowerShell, and says what it wrote. It edits
/// none of your configuration.
#[derive(Args)]
pub struct Setup {
    /// Install under DIR/share [default: ~/.local]
    #[arg(long, value_name = "DIR")]
    prefix: Option<PathBuf>,
    /// Install nothing; print a short guide for agents that have only a shell, to paste into
    /// AGENTS.md
    #[arg(long, conflicts_with = "prefix")]
    agent_guide: bool,
    /// Write that guide as an agent skill into DIR, such as .agents/skills or .claude/skills, and
    /// install nothing else
    #[arg(long, value_name = "DIR", conflicts_with_all = ["prefix", "agent_guide"])]
    skill: Option<PathBuf>,
    /// Guard plain git in this repository with hooks, and install nothing else
    ///
    /// They refuse an amend or conflict markers at a conflict, give every rebase a backup and a
    /// verdict, and refuse to push one whose verdict is not ok. No hook of yours is overwritten.
    #[arg(long, conflicts_with_all = ["prefix", "agent_guide", "skill"])]
    hooks: bool,
    /// Take those hooks away again
    #[arg(long, requires = "hooks")]
    remove: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Done {
    Written(Vec<String>),
    AgentGuide(&'static str),
}

impl Setup {
    /// `command` and `examples` are what the pages and completions are made from.
    pub fn run(
        self,
        context: &Context,
        command: &Command,
        examples: fn(&str) -> &'static [Example],
    ) -> Result<AnyReport> {
        if self.hooks {
            return super::setup_hooks::run(context, self.remove);
        }
        if self.agent_guide {
            return Ok(Report::new(Done::AgentGuide(AGENT_GUIDE), "").erase());
        }
        if let Some(skills) = &self.skill {
            let skills = match &context.dir {
                Some(dir) => dir.join(skills),
                None => skills.clone(),
            };
            let written = manual::install_skill(&skills)?.display().to_string();
            let guidance = "An agent that looks there finds the skill when it next starts.";
            return Ok(Report::new(Done::Written(vec![written]), guidance).erase());
        }
        let prefix = match &self.prefix {
            Some(prefix) => context.directory().join(prefix),
            None => manual::default_prefix()?,
        };
        let Installed {
            written,
            unsearched_pages,
            zsh_folder,
            powershell_script,
        } = manual::install(command, examples, &prefix)?;
        let word = |path: &Path| shell_word(path.as_os_str().as_encoded_bytes());
        let condition = if self.prefix.is_some() {
            ", if the share folder is in XDG_DATA_DIRS"
        } else {
            ""
        };
        let guidance = format!(
            "Bash (with bash-completion) and fish find their completions in the next shell you \
             open{condition}.\nFor zsh, put this in ~/.zshrc, before compinit:\n  fpath=({} \
             $fpath)\nFor PowerShell, put this in $PROFILE:\n  . '{}'",
            word(&zsh_folder),
            powershell_script.display().to_string().replace('\'', "''"),
        );
        let unsearched = unsearched_pages.map(Warning::NotOnManpath);
        let written = written
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        Ok(Report::new(Done::Written(written), guidance)
            .warnings(unsearched)
            .erase())
    }
}

impl Render for Done {
    fn render(&self, page: &mut Page) {
        match self {
            Self::AgentGuide(guide) => {
                for line in guide.lines() {
                    page.line(PLAIN, line);
                }
            }
            Self::Written(paths) => {
                for files in paths
                    .chunk_by(|one, other| Path::new(one).parent() == Path::new(other).parent())
                {
                    let what = match files {
                        [first, _, ..] => {
                            format!(
                                "{} in {}",
                                count(files.len(), "file"),
                                Path::new(first).with_file_name("").display()
                            )
                        }
                        lone => lone.concat(),
                    };
                    page.put(GOOD, "Wrote ").line(PLAIN, what);
                }
            }
        }
    }
}
