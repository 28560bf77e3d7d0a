//! From names and revisions to commits.

use bstr::ByteSlice;

use super::definition::Refs;
use crate::git::command::unexpected_output;
use crate::model::{Code, Failure, Id, Next, Result, ShellStep};

impl Refs {
    /// The commit that a name of ours stands for, if it exists.
    pub fn lookup(&self, name: &str) -> Result<Option<Id>> {
        Ok(self.lookup_all(&[name])?.pop().flatten())
    }

    /// The commits that revisions stand for, in one process. A name is never taken for an option.
    pub fn lookup_all(&self, names: &[&str]) -> Result<Vec<Option<Id>>> {
        let ask = |names: Vec<String>| -> Result<Vec<(Option<Id>, bool)>> {
            let input: String = names
                .iter()
                .map(|name| format!("{}\n", name.replace(['\n', '\r', '\0'], "\x01")))
                .collect();
            let output = self
                .env
                .reading()
                .args(["cat-file", "--batch-check=%(objectname) %(objecttype)"])
                .input(input)
                .output()?;
            // Git dies, instead of answering, at a name like `@{upstream}` that it cannot resolve.
            if output.code == Some(128)
                && names
                    .iter()
                    .any(|name| name.contains("@{") || name.contains(":"))
            {
                return Ok(vec![(None, false); names.len()]);
            }
            let output = output.success()?;
            let answer = |line: &[u8]| match line.rsplit_once_str(" ") {
                Some((id, b"commit")) => (Id::parse(id), false),
                Some((_, kind)) => (None, matches!(kind, b"tag" | b"ambiguous")),
                None => (None, false),
            };
            Ok(output.lines().map(answer).collect())
        };
        let loose = names.iter().map(|name| self.loose_branch(name).map(Some));
        if let Some(tips) = loose.collect() {
            return Ok(tips);
        }
        let answers = ask(names.iter().map(|&name| name.into()).collect())?;
        if answers.len() != names.len() {
            return Err(unexpected_output(b""));
        }
        let peel = |name: &str| {
            Ok(ask(vec![format!("{name}^{{commit}}")])?
                .pop()
                .and_then(|(id, _)| id))
        };
        names
            .iter()
            .zip(answers)
            .map(|(name, (id, needs_peeling))| if needs_peeling { peel(name) } else { Ok(id) })
            .collect()
    }

    /// The commit that a revision typed by the caller stands for.
    pub fn revision(&self, text: &str) -> Result<Id> {
        Ok(self.revisions(&[text])?[0])
    }

    /// Like `revision`, for several at once: one id each, in order.
    pub fn revisions(&self, texts: &[&str]) -> Result<Vec<Id>> {
        let texts: Vec<&str> = texts.iter().map(|text| text.trim()).collect();
        let ids = self.lookup_unambiguous(&texts)?;
        let unknown = |text: &str| {
            let message = format!(
                "{text:?} names no commit here. Give a branch, a tag or a sha; fetch first if it \
                 is on a remote."
            );
            Failure::new(Code::UnknownRevision, message).fact("revision", text)
        };
        let found = texts.iter().zip(ids);
        found
            .map(|(text, id)| match id {
                Some(id) if !text.starts_with('-') => Ok(id),
                _ => Err(unknown(text)),
            })
            .collect()
    }

    /// Git silently prefers a tag to a branch of the same name.
    fn lookup_unambiguous(&self, texts: &[&str]) -> Result<Vec<Option<Id>>> {
        let stems = texts
            .iter()
            .filter_map(|text| text.split(['~', '^']).next()?.split("@{").next());
        let stems: Vec<&str> = stems
            .filter(|stem| !matches!(*stem, "" | "HEAD" | "@") && Id::parse(stem).is_none())
            .collect();
        let meanings = |stem: &str| {
            ["refs/", "refs/tags/", "refs/heads/", "refs/remotes/"]
                .map(|prefix| format!("{prefix}{stem}"))
        };
        let candidates: Vec<String> = stems.iter().flat_map(|stem| meanings(stem)).collect();
        let mut ids = self.lookup_all(
            &candidates
                .iter()
                .map(String::as_str)
                .chain(texts.iter().copied())
                .collect::<Vec<_>>(),
        )?;
        let found = ids.split_off(candidates.len());
        for ((stem, names), ids) in stems.iter().zip(candidates.chunks(4)).zip(ids.chunks(4)) {
            let existing: Vec<(&String, Id)> = names
                .iter()
                .zip(ids)
                .filter_map(|(name, id)| Some((name, (*id)?)))
                .collect();
            if existing.windows(2).any(|pair| pair[0].1 != pair[1].1) {
                let names: Vec<&str> = existing.iter().map(|(name, _)| name.as_str()).collect();
                let message = format!(
                    "{stem:?} could mean {}, which differ. Give the full name.",
                    names.join(" or ")
                );
                let show = Next::Shell(ShellStep::ListRefs(
                    names.iter().map(|&name| name.into()).collect(),
                ));
                return Err(Failure::new(Code::AmbiguousRevision, message)
                    .fact("revision", stem)
                    .fact("candidates", names)
                    .next(show));
            }
        }
        Ok(found)
    }

    /// The commits that these four or more hexadecimal digits abbreviate. Refs of that name play no
    /// part.
    pub fn commits_starting_with(&self, digits: &str) -> Result<Vec<Id>> {
        let objects = self
            .env
            .reading()
            .args(["rev-parse", &format!("--disambiguate={digits}")])
            .run()?;
        let objects = objects.to_str_lossy();
        let mut commits: Vec<Id> = self
            .lookup_all(&objects.lines().collect::<Vec<_>>())?
            .into_iter()
            .flatten()
            .collect();
        commits.sort();
        commits.dedup();
        Ok(commits)
    }
}
