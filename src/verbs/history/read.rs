use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use bstr::ByteSlice;
use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject::{Subject, json_size, repository, room, without_history};
use crate::history::{self, Image, LineRange, PathVersion};
use crate::model::{
    Call, Code, Failure, Id, Parameter, RepoPath, Result, VerbName, Warning, count,
};
use crate::render::{FAINT, PLAIN, Page, Render};
use crate::verbs::{Context, Effect, Example, Frontend, PathArg, Report, Verb};

/// Read a file, now or at a commit, through renames
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Read {
    /// The file, by its present name
    path: PathArg,
    /// Any revision
    #[arg(long, value_name = "REV")]
    revision: Option<String>,
    /// Only lines FROM:TO, counted from 1
    #[arg(long, value_name = "FROM:TO")]
    lines: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct ReadBody {
    path: RepoPath,
    revision: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content_base64: Option<String>,
    size: usize,
    total_lines: usize,
    truncated: bool,
}

/// A whole file, and where it came from.
struct Found {
    /// As it was asked for.
    asked: RepoPath,
    path: RepoPath,
    revision: Option<Id>,
    bytes: Vec<u8>,
    warning: Option<Warning>,
}

impl Verb for Read {
    const NAME: &'static str = "read";
    const TOOL: &'static str = "read";
    const TITLE: &'static str = "Read";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;
    const EXAMPLES: &'static [Example] = &[
        (
            "A file as it was three commits ago, whatever it was called",
            "read notes/plan.md --revision HEAD~3",
        ),
        ("Part of a working file", "read src/main.rs --lines 10:40"),
    ];
    type Body = ReadBody;

    fn run(self, context: &Context) -> Result<Report<ReadBody>> {
        let lines: LineRange = self.lines.as_deref().unwrap_or(":").parse()?;
        let found = match &self.revision {
            None => self.working(context)?,
            Some(revision) => match Subject::open(context, Some(&self.path))? {
                Ok(subject) => stored(context, &subject, revision)?,
                Err(why) => {
                    return Ok(without_history(
                        ReadBody {
                            content: Some(String::new()),
                            ..ReadBody::default()
                        },
                        why,
                    ));
                }
            },
        };
        let can_be_shown = context.frontend == Frontend::Mcp && self.lines.is_none();
        let image = can_be_shown.then(|| Image::of(&found.bytes)).flatten();
        let report = match &image {
            Some(image) if context.reader.is_agent() => found.report_beside(image),
            _ => found.report(&lines, room(context)),
        };
        Ok(Report { image, ..report })
    }
}

impl Read {
    fn working(&self, context: &Context) -> Result<Found> {
        let (root, path, warning) = match repository(context)? {
            Ok(repo) => {
                let repo = repo.require_worktree()?;
                (
                    repo.env.root.clone(),
                    self.path.resolve(context, &repo.env)?,
                    None,
                )
            }
            Err(warning) => {
                let root = context.directory();
                (
                    root.to_owned(),
                    self.path.resolve_in(context, root, &RepoPath::default())?,
                    Some(warning),
                )
            }
        };
        match history::working_content(&root, &path)? {
            Some(bytes) => Ok(Found {
                asked: path.clone(),
                path,
                revision: None,
                bytes,
                warning,
            }),
            None => Err(match Subject::open(context, Some(&self.path))? {
                Ok(subject) => missing(context, &subject, "in the working tree")?,
                Err(_) => Failure::new(Code::UnknownPath, format!("There is no file {path}."))
                    .fact("path", path),
            }),
        }
    }
}

fn stored(context: &Context, subject: &Subject, revision: &str) -> Result<Found> {
    let Subject { repo, head, path } = subject;
    let commit = history::commit_by_sha_or_name(&repo.refs, revision)?;
    let namesake = PathVersion::at(&repo.store, commit, path)?;
    let (version, stranger) =
        if namesake.is_some() && namesake == PathVersion::at(&repo.store, *head, path)? {
            (namesake, None)
        } else {
            let changes =
                history::changes_since(repo, &context.audience.cancel, Some(commit), *head, path)?;
            (changes.then, changes.stranger)
        };
    let (version, warning) = if let Some(version) = version {
        (version, None)
    } else if let Some(source) =
        history::listed_version(repo, &context.audience.cancel, *head, path, commit)?
    {
        let warning = Warning::CopySource {
            path: path.clone(),
            source: source.path.clone(),
        };
        (source, Some(warning))
    } else if let Some(stranger) = stranger {
        (stranger, Some(Warning::NamesakeShown(path.clone())))
    } else {
        return Err(missing(
            context,
            subject,
            &format!("at {}", repo.store.commit(commit)?),
        )?);
    };
    let bytes = history::stored_content(repo, &version)?;
    Ok(Found {
        asked: path.clone(),
        path: version.path,
        revision: Some(commit),
        bytes,
        warning,
    })
}

/// The failure for a file that is not at `place`, with the way to its last version.
fn missing(context: &Context, subject: &Subject, place: &str) -> Result<Failure> {
    let Subject { repo, head, path } = subject;
    let Some(latest) = subject.latest(context)? else {
        return Ok(history::unknown_path(&repo.store, *head, path));
    };
    let ending = subject
        .ending(&latest)?
        .map(|(sentence, _)| format!(" {sentence}"))
        .unwrap_or_default();
    let holder = if latest.after.is_some() {
        Some(latest.commit)
    } else {
        repo.store.commit(latest.commit)?.parent()
    };
    let last_version = holder.map(|commit| {
        Call::new(VerbName::Read)
            .with(Parameter::Path, path)
            .with(Parameter::Revision, commit)
            .into()
    });
    let failure = Failure::new(
        Code::UnknownPath,
        format!("There is no {path} {place}.{ending}"),
    );
    Ok(failure
        .fact("path", path)
        .steps(last_version)
        .next(Call::new(VerbName::History).with(Parameter::Path, path)))
}

impl Found {
    fn name(&self) -> String {
        match self.revision {
            Some(commit) => format!("{} as it stood at {}", self.path, commit.short()),
            None => format!("The working file {}", self.path),
        }
    }

    /// A report without the content, which the image has.
    fn report_beside(self, image: &Image) -> Report<ReadBody> {
        let size = count(self.bytes.len(), "byte");
        let guidance = format!("{}: {}, {size}.", self.name(), image.media_type);
        Report::new(ReadBody::default(), guidance).warnings(self.warning)
    }

    fn report(self, LineRange(range): &LineRange, room: usize) -> Report<ReadBody> {
        let (first, total_lines) = (*range.start(), self.bytes.lines_with_terminator().count());
        let lines = || {
            self.bytes
                .lines_with_terminator()
                .take(*range.end())
                .skip(first - 1)
        };
        let is_text = lines().all(|line| line.is_utf8());
        let (part, whole_lines) = fitting(lines(), is_text, room);
        let truncated = whole_lines < lines().count();

        let mut guidance = self.name();
        guidance += &match (is_text, whole_lines) {
            (false, _) => format!(
                ": {}, not UTF-8, so given in base64.",
                count(self.bytes.len(), "byte")
            ),
            _ if whole_lines == total_lines => format!(": {}.", count(total_lines, "line")),
            (_, 0) if truncated => format!(": the start of line {first}."),
            (_, 0) => format!(" has only {}.", count(total_lines, "line")),
            _ => format!(
                ": lines {first} to {} of {total_lines}.",
                first + whole_lines - 1
            ),
        };
        if truncated {
            guidance +=
                " The rest did not fit; a larger --max-bytes (max_bytes) gives more at once.";
        }
        let rest = (truncated && whole_lines > 0).then(|| {
            let lines = format!("{}:{}", first + whole_lines, total_lines.min(*range.end()));
            let call = Call::new(VerbName::Read)
                .with(Parameter::Path, &self.asked)
                .with(Parameter::Lines, lines);
            self.revision
                .into_iter()
                .fold(call, |call, commit| call.with(Parameter::Revision, commit))
                .into()
        });
        let body = ReadBody {
            content: is_text.then(|| part.to_str_lossy().into_owned()),
            content_base64: (!is_text).then(|| STANDARD.encode(&part)),
            path: self.path,
            revision: self.revision,
            size: self.bytes.len(),
            total_lines,
            truncated,
        };
        Report {
            next: rest.into_iter().collect(),
            ..Report::new(body, guidance).warnings(self.warning)
        }
    }
}

/// The whole lines that fit in `room` bytes of JSON, and their number; or else the start of the
/// first.
fn fitting<'a>(
    lines: impl Iterator<Item = &'a [u8]>,
    is_text: bool,
    mut room: usize,
) -> (Vec<u8>, usize) {
    let cost = |bytes: &[u8]| {
        if is_text {
            json_size(&bytes.to_str_lossy()) - 2
        } else {
            (bytes.len() * 4).div_ceil(3)
        }
    };
    let (mut part, mut whole_lines) = (Vec::new(), 0);
    for line in lines {
        let Some(left) = room.checked_sub(cost(line)) else {
            if whole_lines == 0 {
                let characters = line
                    .char_indices()
                    .filter_map(|(start, end, _)| line.get(start..end));
                let fits = |character: &&[u8]| {
                    room.checked_sub(cost(character))
                        .map(|left| room = left)
                        .is_some()
                };
                part.extend(characters.take_while(fits).flatten());
            }
            break;
        };
        part.extend_from_slice(line);
        (room, whole_lines) = (left, whole_lines + 1);
    }
    (part, whole_lines)
}

impl Render for ReadBody {
    fn render(&self, page: &mut Page) {
        for line in self.content.iter().flat_map(|content| content.lines()) {
            page.line(PLAIN, line);
        }
        if let Some(encoded) = &self.content_base64 {
            page.line(FAINT, encoded);
        }
    }
}
