//! Asking git's funcname drivers which lines are definitions, for any number of places in one
//! process.
//!
//! Each place's candidate lines are written out with a changed line after them. The header of that
//! line's hunk is the last candidate that the driver takes for a definition.

use std::collections::BTreeMap;
use std::fs;

use bstr::ByteSlice;

use super::definition::Store;
use crate::model::{Failure, RepoPath, Result};

/// The drivers built into git, with the extensions that they serve. `javascript` is ours.
const DRIVERS: [(&str, &str); 28] = [
    ("ada", "adb ads ada"),
    ("bash", "sh bash zsh ksh bats"),
    ("bibtex", "bib"),
    ("cpp", "c h cc cpp cxx c++ hh hpp hxx ino cu"),
    ("csharp", "cs csx"),
    ("css", "css scss less"),
    ("dts", "dts dtsi"),
    ("elixir", "ex exs"),
    ("fortran", "f for f77 f90 f95 f03 f08"),
    ("fountain", "fountain"),
    ("golang", "go"),
    ("html", "html htm xhtml"),
    ("ini", "ini cfg toml"),
    ("java", "java"),
    ("javascript", "js jsx mjs cjs ts tsx mts cts vue svelte"),
    ("kotlin", "kt kts"),
    ("markdown", "md markdown mdx"),
    ("matlab", "mlx octave"),
    ("objc", "m mm"),
    ("pascal", "pas pp dpr"),
    ("perl", "pl pm t perl"),
    ("php", "php phtml"),
    ("python", "py pyi pyw pyx"),
    ("r", "r"),
    ("ruby", "rb rake gemspec"),
    ("rust", "rs"),
    ("scheme", "scm ss rkt sld"),
    ("tex", "tex sty cls"),
];

/// Stands in where git has no driver, or only its newest releases have.
const OUR_PATTERNS: [(&str, &str); 3] = [
    (
        "javascript",
        concat!(
            "!^[ \t]*(if|else|for|while|do|switch|case|catch|try|with|return|await|throw|new|yield)([^A-Za-z0-9_$]|$)\n",
            "^[ \t]*(((export|default|declare|abstract|async|const)[ \t]+)*",
            "(function[ \t*(]|(class|interface|enum|namespace|module|type)[ \t]).*)$\n",
            "^[ \t]*([][A-Za-z0-9_$#.'\" \t]+(:[^=]+)?[=:].*(function[ \t*(]|=>).*)$\n",
            "^[ \t]*(((export|const|let|var)[ \t]+)+[A-Za-z0-9_$]+(:[^=]+)?[ \t]*=[ \t]*(async[ \
             \t]*)?\\(\\{?)$\n",
            "^[ \t]*((describe|context|it|test|suite)(\\.[a-z]+)?\\(.*)$\n",
            "^[ \t]*(([a-z]+[ \t]+)*[*#]?[A-Za-z_$][A-Za-z0-9_$]*(<.*>)?[ \
             \t]*\\(([^()]*(\\([^()]*\\)[^()]*)*\\)[^;()]*\\{)?)$",
        ),
    ),
    ("ini", "^[ \t]*(\\[[^]]+\\]+)"),
    (
        "r",
        "^[ \t]*([A-Za-z.][A-Za-z0-9_.]*[ \t]*(<-|=)[ \t]*function.*)$",
    ),
];

/// A funcname driver.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Language(String);

impl Language {
    /// Whether a heading holds until the next one, whatever the indentation.
    pub fn is_flat(&self) -> bool {
        matches!(
            &*self.0,
            "markdown" | "tex" | "fountain" | "ini" | "html" | "fortran" | "matlab" | "bibtex"
        )
    }

    /// Whether a line such as `cleanup:` may stand at the margin inside a function.
    pub fn has_labels(&self) -> bool {
        matches!(&*self.0, "cpp" | "objc" | "golang")
    }
}

pub struct Question<'a> {
    pub language: &'a Language,
    /// Lines without their ends, outermost first.
    pub candidates: &'a [Vec<u8>],
}

impl Store {
    /// The driver that the `diff` attribute names, or else the one for the extension.
    pub fn language(&self, path: &RepoPath, attribute: Option<&str>) -> Option<Language> {
        let is_known = |name: &&str| {
            DRIVERS.iter().any(|(driver, _)| driver == name) || self.own_pattern(name).is_some()
        };
        let by_extension = || {
            let extension = path
                .file_name()
                .rsplit_once_str(".")?
                .1
                .to_str()
                .ok()?
                .to_ascii_lowercase();
            DRIVERS
                .iter()
                .find(|(_, all)| all.split(' ').any(|known| known == extension))
                .map(|(driver, _)| *driver)
        };
        attribute
            .filter(is_known)
            .or_else(by_extension)
            .map(|name| Language(name.into()))
    }

    fn own_pattern(&self, driver: &str) -> Option<(&'static str, &str)> {
        ["xfuncname", "funcname"]
            .into_iter()
            .find_map(|key| Some((key, self.env.config.get(&format!("diff.{driver}.{key}"))?)))
    }

    /// For each question, the last of its candidates that is a definition, as git words it.
    pub fn definitions(&self, questions: &[Question]) -> Result<Vec<Option<String>>> {
        const MARK: &str = "\u{1}";
        let mut found = vec![None; questions.len()];
        let mut files: BTreeMap<&Language, [Vec<u8>; 2]> = BTreeMap::new();
        for (index, question) in questions
            .iter()
            .enumerate()
            .filter(|(_, question)| !question.candidates.is_empty())
        {
            let [old, new] = files.entry(question.language).or_default();
            let candidates = [question.candidates.join(&b'\n'), b"\n".into()].concat();
            old.extend(&candidates);
            new.extend(
                candidates
                    .iter()
                    .chain(format!("{MARK}{index}\n").as_bytes()),
            );
        }
        if files.is_empty() {
            return Ok(found);
        }
        let folder = self.spare_folder()?;
        let write = |name: &str, content: &[u8]| {
            let file = folder.join(name);
            let made = fs::create_dir_all(file.parent().unwrap_or(&folder));
            made.and_then(|()| fs::write(&file, content))
                .map_err(Failure::io("write", &file))
        };
        let (mut git, mut attributes) = (self.in_scratch()?.in_dir(&folder), String::new());
        for (number, (Language(driver), [old, new])) in files.iter().enumerate() {
            write(&format!("a/{number}"), old)?;
            write(&format!("b/{number}"), new)?;
            attributes += &format!("{number} diff={driver}\n");
            let ours = || {
                OUR_PATTERNS
                    .iter()
                    .find(|(name, _)| name == driver)
                    .map(|(_, pattern)| ("xfuncname", *pattern))
            };
            if let Some((key, pattern)) = self.own_pattern(driver).or_else(ours) {
                git = git.config(format!("diff.{driver}.{key}={pattern}"));
            }
        }
        write("attributes", attributes.as_bytes())?;
        let mut setting = std::ffi::OsString::from("core.attributesFile=");
        setting.push(folder.join("attributes"));
        let git = git.config(setting).config("core.autocrlf=false");
        let options = [
            "--no-index",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color",
            "--text",
            "--diff-algorithm=myers",
        ];
        // A pattern that git rejects costs the definitions, not the report.
        let output = git
            .arg("diff")
            .args(options)
            .args(["-U0", "--inter-hunk-context=0", "a", "b"])
            .output()?;
        let mut heading = &b""[..];
        for line in output.stdout.lines() {
            if let Some(header) = line.strip_prefix(b"@@ ") {
                heading = header
                    .split_once_str("@@")
                    .map_or(&b""[..], |(_, heading)| heading.trim_ascii());
            } else if let Some(index) = line.strip_prefix(b"+\x01") && let Ok(index) = index.to_str_lossy().parse::<usize>()
                && let Some(question) = questions.get(index)
                // Without a definition of its own, a place is given an earlier place's.
                && question.candidates.iter().any(|line| line.contains_str(heading))
            {
                found[index] = (!heading.is_empty()).then(|| heading.to_str_lossy().into_owned());
            }
        }
        Ok(found)
    }
}
