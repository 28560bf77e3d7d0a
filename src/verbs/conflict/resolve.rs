use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::answered::Answered;
use super::editing::open_in_editor;
use super::picks::TypedPicks;
use crate::conflict::{self, Answer, PathsAnswer, ResolveRequest};
use crate::drive::{self, ProceedRequest, Session};
use crate::git::{IndexQuestion, Repo};
use crate::model::{
    Allow, Argument, Call, Code, Failure, Parameter, RepoPath, Result, VerbName, shell_word,
};
use crate::sequencer::{Operation, Situation};
use crate::text::Choice;
use crate::verbs::rebase::driving_report;
use crate::verbs::{Allowed, Context, Effect, Example, Input, PathArg, Report, Verb, one_or_many};

/// Answer conflicts and stage the result
///
/// With no option, stages the file as it is.
///
/// Choices keep whatever merged cleanly. It refuses markers, and edits outside the regions unless
/// --adapt is given.
#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    /// Files or folders
    #[arg(value_name = "PATH", required_unless_present_any = ["answer", "region", "region_text"])]
    #[serde(default, alias = "paths", deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
    /// For every region, or the side to keep
    ///
    /// `both` puts the branch's lines first. Taking the side that deleted a path stages the
    /// deletion.
    #[arg(long, value_name = "CHOICE", ignore_case = true)]
    take: Option<Choice>,
    /// [PATH:]N=CHOICE; `--take` for the rest
    #[arg(long, value_name = "[PATH:]N=CHOICE")]
    #[serde(default, deserialize_with = "one_or_many")]
    region: Vec<String>,
    /// [PATH:]N=TEXT: a region's lines
    ///
    /// They are given the file's line ends. An empty TEXT leaves the region empty. With PATH, one
    /// call answers regions in several files.
    #[arg(long, value_name = "[PATH:]N=TEXT")]
    #[serde(default, deserialize_with = "one_or_many")]
    region_text: Vec<String>,
    /// PATH=CHOICE,CHOICE: for a file
    ///
    /// One choice is for all its regions, and several are one for each.
    #[arg(long, value_name = "PATH=CHOICE")]
    #[serde(default, deserialize_with = "one_or_many")]
    answer: Vec<String>,
    /// Command that regenerates it
    ///
    /// It runs in the current folder, on the branch side's version, after the other answers of the
    /// call are written. If it fails, the conflicts are as they were.
    #[arg(long, value_name = "CMD")]
    run: Option<String>,
    /// The whole file
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// Open the files in your editor first
    #[arg(short, long)]
    #[serde(skip)]
    edit: bool,
    /// Allow edits outside regions
    #[arg(long)]
    #[serde(default)]
    adapt: bool,
    /// Put the conflict back
    ///
    /// A file that had none goes back to git's merge of it. The answer that this overwrites is
    /// saved.
    #[arg(long)]
    #[serde(default)]
    reopen: bool,
    /// Then go on
    ///
    /// That is as `proceed` does, once nothing is conflicted.
    #[arg(long)]
    #[serde(default)]
    proceed: bool,
    /// Skip it if it is now empty
    ///
    /// With --proceed: a commit that the answer leaves with no change is dropped, as by `skip`.
    #[arg(long)]
    #[serde(default)]
    skip_empty: bool,
    /// Only at this stop_id
    #[arg(long, value_name = "ID")]
    expect_stop: Option<String>,
    /// Waive CODE
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

const LARGEST_CONTENT: usize = 256 << 20;

impl Verb for Resolve {
    const NAME: &'static str = "resolve";
    const TOOL: &'static str = "resolve";
    const TITLE: &'static str = "Resolve";
    const EFFECT: Effect = Effect::Drives;
    const EXAMPLES: &'static [Example] = &[
        ("Make both sides' edits", "resolve greet.py --take composed"),
        (
            "Upstream's lines in region 1, your commit's elsewhere",
            "resolve greet.py --region 1=branch --take replaying",
        ),
        (
            "Answer every file of a stop, and go on",
            "resolve --answer greet.py=composed --answer notes.md=branch,both --proceed",
        ),
        (
            "Have a lockfile written anew",
            "resolve Cargo.lock --run 'cargo update --workspace'",
        ),
        ("Stage a file that was edited by hand", "resolve greet.py"),
        (
            "Stage a caller that had to change too",
            "resolve farewell.py --adapt",
        ),
    ];

    type Body = Answered;

    fn run(self, context: &Context) -> Result<Report<Answered>> {
        let picks = TypedPicks::parse(self.take, &self.region, &self.region_text, &self.answer)?;
        let answer = self.answer(context, &picks)?;
        let repo = context.worktree()?;
        let mut paths: Vec<RepoPath> = self
            .path
            .iter()
            .map(|path| path.resolve(context, &repo.env))
            .collect::<Result<_>>()?;
        // Any other kind of answer keeps its paths, so that a file with two is refused.
        let shared_paths = match answer {
            Answer::Picks(_) | Answer::Working if !self.edit && self.run.is_none() => &mut paths,
            _ => &mut Vec::new(),
        };
        let further = picks.by_file(shared_paths, |path| {
            PathArg::from(path.to_owned()).resolve(context, &repo.env)
        })?;
        let further = Vec::from_iter(further.into_iter().map(|(path, picks)| PathsAnswer {
            paths: vec![path],
            answer: Answer::Picks(picks),
        }));
        let allow = context.allow(&self.allow, &repo.refs)?;
        // The lock is not held meanwhile, so that `status` in another terminal shows the stop.
        if self.edit {
            open_in_editor(&repo, &paths, self.adapt)?;
        }
        let repo = repo.lock()?;
        let session = self
            .proceed
            .then(|| Session::open(&repo, &context.audience))
            .transpose()?;
        drive::require_stop(&repo, self.expect_stop.as_deref())?;
        repo.worktree.ask_ahead(IndexQuestion::Unmerged);
        let mut situation = Situation::read(&repo)?;
        if self.reopen {
            let (reopened, saved) = conflict::reopen(&repo, &situation, &paths)?;
            situation.index = repo.worktree.index_changes(situation.head.commit)?;
            return Answered::of_reopened(context, &situation, reopened, saved)
                .at_stop(&repo, &situation);
        }
        let is_plain =
            matches!(answer, Answer::Working) && self.run.is_none() && further.is_empty();
        let retry = is_plain.then(|| self.again(&paths, &allow));
        let answer = match &self.run {
            Some(command) => Answer::Generated(Box::new(|| generate(context, &repo, command))),
            None => answer,
        };
        let own = (!paths.is_empty()).then_some(PathsAnswer { paths, answer });
        let request = ResolveRequest {
            answers: further.into_iter().chain(own).collect(),
            adapt: self.adapt,
            allow,
            retry,
        };
        let resolution = conflict::resolve(&repo, &situation, &request)?;
        let settled: HashSet<&RepoPath> = resolution.resolved.iter().collect();
        situation
            .index
            .unmerged
            .retain(|path| !settled.contains(path));
        if situation.operation == Some(Operation::Rebase) {
            conflict::remember_answer(&repo, &situation, &[]);
        }
        let report = Answered::of(context, &situation, resolution);
        let Some(session) = session else {
            return report.at_stop(&repo, &situation);
        };
        let onward = ProceedRequest {
            allow: request.allow,
            skip_empty: self.skip_empty,
            ..ProceedRequest::default()
        };
        let outcome = session.close(drive::proceed_if_answered(&session, &onward)?)?;
        Ok(report.followed_by(driving_report(context, &repo, outcome)?))
    }
}

impl Resolve {
    fn answer<'a>(&self, context: &Context, typed: &TypedPicks) -> Result<Answer<'a>> {
        let (picks, names_a_file) = (&typed.own, typed.name_a_file());
        if self.skip_empty && !self.proceed {
            return Err(Failure::usage(
                "--skip-empty is about going on, so give --proceed too.",
            ));
        }
        let has_picks = picks.take.is_some() || !picks.regions.is_empty();
        let kinds = [
            has_picks,
            self.content.is_some(),
            self.edit,
            self.run.is_some(),
            self.reopen,
        ];
        let kinds = kinds.iter().filter(|&&given| given).count();
        if self.path.is_empty() && (!names_a_file || kinds > 0) {
            return Err(
                Failure::usage("Name the path to resolve.").next(Call::new(VerbName::Conflicts))
            );
        }
        if self
            .run
            .as_ref()
            .is_some_and(|command| command.trim().is_empty() || command.contains('\0'))
        {
            return Err(Failure::usage("--run is empty, or holds a NUL."));
        }
        if kinds > 1 || self.reopen && (self.adapt || self.proceed || names_a_file) {
            return Err(Failure::usage(
                "Give one kind of answer: choices (--take, --region, --region-text), \
                 --content, --edit, --run or --reopen.",
            ));
        }
        Ok(match &self.content {
            Some(content) => Answer::Content(content.read(context, LARGEST_CONTENT)?),
            None if has_picks => Answer::Picks(picks.clone()),
            None => Answer::Working,
        })
    }

    fn again(&self, paths: &[RepoPath], allow: &Allow) -> Call {
        let mut call = Call::new(VerbName::Resolve).with_each(Parameter::Path, paths);
        call.arguments.extend(Argument::switches([
            (Parameter::Adapt, self.adapt),
            (Parameter::Proceed, self.proceed),
            (Parameter::SkipEmpty, self.skip_empty),
        ]));
        allow
            .0
            .iter()
            .map(|&(code, _)| code)
            .fold(call, Call::allow)
    }
}

fn generate(context: &Context, repo: &Repo, command: &str) -> Result<()> {
    let folder = shell_word(&[b"./", context.own_folder().bytes()].concat());
    let ran = drive::run_command(
        &repo.env,
        &context.audience,
        &format!("cd {folder} || exit\n{command}"),
        None,
    )?;
    if ran.ok {
        return Ok(());
    }
    let message = format!(
        "The command {command:?} failed, so the conflicts are as they were.\n{}",
        ran.output
    );
    Err(Failure::new(Code::CommandFailed, message.trim_end())
        .fact("output", ran.output)
        .next(Call::new(VerbName::Conflicts)))
}
