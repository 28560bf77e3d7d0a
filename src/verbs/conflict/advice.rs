//! The ways to answer the conflicts that are shown, the best first. A choice comes first only where
//! there is a reason to trust it, so that whoever follows the first step drops nobody's change.

use std::collections::HashSet;

use crate::conflict::{self, FileView, KnownSource, Lockfile, RegionView, choice_call};
use crate::model::{
    Argument, Call, Next, Parameter, RepoPath, Side, VerbName, count, list, shell_word,
};
use crate::sequencer::{Operation, Situation, Stop};
use crate::text::Choice;
use crate::verbs::context::{Context, Reader};

pub struct ConflictAdvice {
    pub guidance: String,
    /// Alternatives.
    pub next: Vec<Next>,
    /// One call that answers the whole stop and goes on, where one can be trusted.
    pub whole: Option<Call>,
}

pub fn advise(
    context: &Context,
    situation: &Situation,
    files: &[FileView],
    omitted: usize,
) -> ConflictAdvice {
    let unmerged = &situation.index.unmerged;
    // A lockfile is made from its manifests, so it waits for those.
    let is_ready = |file: &&FileView| {
        Lockfile::at(&file.path)
            .is_none_or(|lockfile| !unmerged.iter().any(|path| lockfile.is_made_from(path)))
    };
    let Some(first) = files.iter().find(is_ready).or(files.first()) else {
        let (guidance, verb) = match situation.stop {
            Stop::Conflicted => ("Other paths are conflicted.", VerbName::Conflicts),
            Stop::Resolved => ("Every conflict is resolved and staged.", VerbName::Proceed),
            _ => ("Nothing is conflicted.", VerbName::Status),
        };
        return ConflictAdvice {
            guidance: guidance.into(),
            next: vec![Call::new(verb).into()],
            whole: None,
        };
    };
    let (reader, conflicted) = (context.reader, files.len() + omitted);
    let trusted = trusted_step(context, files, first, is_ready(&first));
    let can_go_on = situation
        .operation
        .is_some_and(|operation| operation != Operation::Unknown);
    let answers_all = |answered: &[&FileView]| {
        let names = answered
            .iter()
            .flat_map(|file| file.paths.iter().chain([&file.path]));
        let names: HashSet<&RepoPath> = names.collect();
        can_go_on && unmerged.iter().all(|path| names.contains(path))
    };
    let going_on = |call: Call| match call.verb {
        VerbName::Resolve => call.with(Parameter::Proceed, true),
        _ => call,
    };
    let whole = trusted
        .as_ref()
        .filter(|(call, answered, _)| answers_all(answered) || call.verb == VerbName::Proceed)
        .map(|(call, ..)| going_on(call.clone()));
    // An agent knows the choices, and has the rest in the fields.
    if reader.is_agent() {
        let (call, sentence) = trusted.map(|(call, _, sentence)| (call, sentence)).unzip();
        // Nothing would be left of the commit, and the step is to need no second one.
        let keeps_branch = |file| recommended_for(file).is_some_and(|all| all == [Choice::Branch]);
        let empties = situation
            .index
            .staged
            .iter()
            .all(|path| unmerged.contains(path))
            && files.iter().all(keeps_branch);
        let whole = whole.map(|call| match call.verb {
            VerbName::Resolve if empties => call.with(Parameter::SkipEmpty, true),
            _ => call,
        });
        return ConflictAdvice {
            guidance: sentence.flatten().unwrap_or_default(),
            next: Vec::from_iter(whole.clone().or(call).map(Next::Call)),
            whole,
        };
    }

    let mut sentences = Vec::new();
    // A person has the labels, and a remark under each choice.
    if reader.is_program() || conflicted > 1 {
        let verb = if conflicted == 1 { "is" } else { "are" };
        sentences.push(format!("{} {verb} conflicted.", count(conflicted, "file")));
    }
    if reader.is_program() {
        sentences.extend(lesson(situation, files).map(String::from));
        if files
            .iter()
            .flat_map(|file| &file.regions)
            .any(|region| region.composed.is_some() || !region.offers.is_empty())
        {
            sentences.push(
                "A composed text or an offer needs reading, unless it is recommended.".into(),
            );
        }
    }
    for file in files
        .iter()
        .filter(|file| !file.both_defines_twice.is_empty())
        .take(3)
    {
        sentences.push(format!(
            "In {}, taking both would define {} twice.",
            file.path,
            list(&file.both_defines_twice)
        ));
    }

    // Whatever reads this through a pipe may have been written to call `proceed` itself.
    let is_at_terminal = matches!(reader, Reader::Person(Some(_)));
    let shortest = |call: Call, answered: &[&FileView]| {
        Next::Call(if answers_all(answered) && is_at_terminal {
            going_on(call)
        } else {
            call
        })
    };
    let mut next = Vec::new();
    match &trusted {
        Some((call, answered, sentence)) => {
            sentences.extend(sentence.clone());
            next.push(shortest(call.clone(), answered));
        }
        None if is_at_terminal && first.region_count > 0 => {
            let edit = Call::new(VerbName::Resolve)
                .with(Parameter::Path, &first.path)
                .with(Parameter::Edit, true);
            next.push(shortest(edit, &[first]));
        }
        None => {
            let read = Call::new(VerbName::Conflicts).with(Parameter::Path, &first.path);
            let read = read
                .with(Parameter::IncludeFileDiffs, true)
                .with(Parameter::Full, true);
            next.push(
                read.with_remark("shows all that each side did to it")
                    .into(),
            );
        }
    }
    if let Some(choices) = choices_for(first, RegionView::likeliest)
        .filter(|choices| recommended_for(first).is_none() && *choices != [Choice::Composed])
    {
        let call = answering(&[(first, choices)])
            .with_remark("takes the texts that are offered; read them first");
        next.push(shortest(call, &[first]));
    }
    for choice in worth_naming(first) {
        let call = choice_call(choice, &first.path);
        if trusted
            .as_ref()
            .is_none_or(|(trusted, ..)| trusted.arguments != call.arguments)
        {
            let is_unproven =
                choice == Choice::Composed && first.region_count > 0 || choice == Choice::Moved;
            let caution = if is_unproven { "; read it first" } else { "" };
            next.push(shortest(
                call.with_remark(consequence(choice, situation.operation) + caution),
                &[first],
            ));
        }
    }
    sentences.push(match (reader, trusted.is_some()) {
        (Reader::Program | Reader::Agent, true) => "The next steps are alternatives.".into(),
        (Reader::Program | Reader::Agent, false) => format!(
            "No choice is recommended for {}, so read it. The next steps are alternatives.",
            first.path
        ),
        (Reader::Person(None), _) if first.region_count > 0 => format!(
            "Take one of these, or \
             answer by hand: `resolve {} --edit`. With --proceed, `resolve` also goes on.",
            first.path
        ),
        (Reader::Person(_), _) => "Take one of these.".into(),
    });
    ConflictAdvice {
        guidance: sentences.join(" "),
        next,
        whole,
    }
}

/// The step that can be taken on trust, the files that it answers, and what there is to say of it.
fn trusted_step<'a>(
    context: &Context,
    files: &'a [FileView],
    first: &'a FileView,
    is_ready: bool,
) -> Option<(Call, Vec<&'a FileView>, Option<String>)> {
    let known = |source| {
        let is_from = |file: &&FileView| {
            file.known_answer
                .as_ref()
                .is_some_and(|known| known.source == source)
        };
        let files = Vec::from_iter(files.iter().filter(is_from));
        (!files.is_empty()).then(|| (list(files.iter().map(|file| &file.path)), files))
    };
    if let Some((paths, files)) = known(KnownSource::Remembered) {
        let call = Call::new(VerbName::Proceed)
            .with(Parameter::Reuse, true)
            .with_remark("answers as before, here and at later stops");
        return Some((
            call,
            files,
            Some(format!("An answer is known for {paths}.")),
        ));
    }
    if let Some((paths, files)) = known(KnownSource::Rerere) {
        let call = Call::new(VerbName::Resolve)
            .with_each(Parameter::Path, files.iter().map(|file| &file.path));
        return Some((
            call.with_remark("keeps rerere's answer"),
            files,
            Some(format!("rerere has answered {paths}.")),
        ));
    }
    if let Some(call) =
        regenerating(context, &first.path).filter(|_| is_ready && first.deleted_by.is_none())
    {
        return Some((
            call,
            vec![first],
            Some(format!(
                "{} is generated, so its tool should write it anew.",
                first.path
            )),
        ));
    }
    let recommended = Vec::from_iter(
        files
            .iter()
            .filter_map(|file| Some((file, recommended_for(file)?))),
    );
    if recommended.is_empty() {
        return None;
    }
    let call = answering(&recommended);
    let drops = recommended
        .iter()
        .flat_map(|(_, choices)| choices)
        .any(|choice| matches!(choice, Choice::Branch | Choice::Replaying));
    let remark = if drops {
        "takes what is recommended, which drops an edit of one side"
    } else {
        "takes what is recommended"
    };
    Some((
        call.with_remark(remark),
        recommended.into_iter().map(|(file, _)| file).collect(),
        None,
    ))
}

/// The call that has its tool write the file at `path` anew, if that is a lockfile.
pub fn regenerating(context: &Context, path: &RepoPath) -> Option<Call> {
    let (
        Lockfile {
            folder, command, ..
        },
        here,
    ) = (Lockfile::at(path)?, context.own_folder());
    let command = if folder == here {
        command.into()
    } else {
        format!(
            "cd {} && {command}",
            shell_word(&[b"./", folder.relative_to(&here).bytes()].concat())
        )
    };
    let call = Call::new(VerbName::Resolve)
        .with(Parameter::Path, path)
        .with(Parameter::Run, command);
    Some(call.with_remark("writes it anew, from the branch side's version"))
}

fn answering(files: &[(&FileView, Vec<Choice>)]) -> Call {
    let answer = |(file, choices): &(&FileView, Vec<Choice>)| {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.name()));
        Argument::PathAnd(file.path.clone(), names.join(","))
    };
    match files {
        [(file, choices)] if choices.len() == 1 => choice_call(choices[0], &file.path),
        _ => Call::new(VerbName::Resolve).with_each(Parameter::Answer, files.iter().map(answer)),
    }
}

fn recommended_for(file: &FileView) -> Option<Vec<Choice>> {
    choices_for(file, |region| region.recommended).filter(|_| Lockfile::at(&file.path).is_none())
}

/// One choice for all its regions or one for each, if `choose` has one for every region.
fn choices_for(file: &FileView, choose: fn(&RegionView) -> Option<Choice>) -> Option<Vec<Choice>> {
    let mut choices = file
        .regions
        .iter()
        .map(choose)
        .collect::<Option<Vec<_>>>()?;
    let is_whole = file.paths.is_empty() && choices.len() == file.region_count;
    if choices.iter().all(|choice| Some(choice) == choices.first()) {
        choices.truncate(1);
    }
    (is_whole && !choices.is_empty()).then_some(choices)
}

/// Its choices, those that keep something of both sides first.
fn worth_naming(file: &FileView) -> Vec<Choice> {
    let mut choices = file.choices.clone();
    let offers_both = !choices.contains(&Choice::Composed) && file.both_defines_twice.is_empty();
    choices.retain(|&choice| {
        choice != Choice::BothReversed && (choice != Choice::Both || offers_both)
    });

    choices
        .sort_by_key(|choice| matches!(choice, Choice::Branch | Choice::Replaying | Choice::Both));
    choices
}

/// Sentences on the sides, and on the ways to answer.
fn lesson(situation: &Situation, files: &[FileView]) -> impl Iterator<Item = &'static str> {
    let sides =
        "The side branch is the base with what was replayed so far; replaying is your commit.";
    let ways = if files.iter().any(|file| file.region_count > 0) {
        "Answer with resolve: --take for all of a file's regions, --region N=CHOICE or \
         --region-text N=TEXT for one, --answer PATH=CHOICE,CHOICE for each further file. Or edit \
         the file and resolve it as it is. What merged cleanly stays. --proceed goes on in the \
         same call."
    } else {
        "Answer with resolve --take, which names the side to keep."
    };
    (situation.operation == Some(Operation::Rebase))
        .then_some(sides)
        .into_iter()
        .chain([ways])
}

/// Whose change a choice drops.
fn consequence(choice: Choice, operation: Option<Operation>) -> String {
    let [branch, replaying] =
        [Side::Branch, Side::Replaying].map(|side| conflict::side_name(side, operation));
    match choice {
        Choice::Branch => format!("drops what {replaying} did here"),
        Choice::Replaying => format!("drops what {branch} did here"),
        Choice::Both | Choice::BothReversed => "drops neither: one after the other".into(),
        Choice::Composed => "drops neither: makes both changes".into(),
        Choice::Moved => "drops neither: makes the change at the new path".into(),
        _ => "takes the text that is offered".into(),
    }
}
