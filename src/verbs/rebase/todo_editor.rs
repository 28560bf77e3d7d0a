//! A todo in the user's editor, until it is one that can be run or they give up.

use std::collections::HashMap;
use std::path::Path;

use crate::git::Repo;
use crate::model::{Code, Failure, Id, Result, list};
use crate::render::{PLAIN, Page};
use crate::replay::{StepResult, forecast};
use crate::sequencer::RebaseOptions;
use crate::todo::{Step, commented, decode};
use crate::verbs::Context;

const HELP: &str = "\
p, pick COMMIT     keep the commit
r, reword COMMIT   keep it, and edit its message
e, edit COMMIT     keep it, and stop to amend or split it
s, squash COMMIT   fold it into the one above, and edit the joined messages
f, fixup COMMIT    fold it in, with the message above (-C its own, -c edited)
d, drop COMMIT     leave it out; a deleted line is refused
x, exec COMMAND    b, break    u, update-ref REF
l, label NAME      t, reset NAME    m, merge [-C COMMIT] NAME

The lines run from top to bottom, and can be reordered. The whole list is
checked before anything changes. Delete all of it to give up.";

/// An editor that is a script may never be satisfied.
const MOST_ROUNDS: usize = 10;

/// The steps as a person reads them: with short shas, and with what each will meet if they are
/// replayed in this order on `onto`. The first `hidden` of them only count for that forecast.
pub fn listing(
    repo: &Repo,
    onto: Option<Id>,
    steps: &[Step],
    hidden: usize,
    options: &RebaseOptions,
) -> Result<String> {
    let (mut marks, mut is_certain) = (HashMap::new(), true);
    for step in forecast(repo, onto, steps)? {
        let conflicts = step.conflicts(&repo.store, options)?;
        if !conflicts.is_empty() {
            // What comes after the first conflict depends on its answer.
            let how = if std::mem::take(&mut is_certain) {
                "will"
            } else {
                "may"
            };
            marks.insert(step.index, format!("{how} conflict in {}", list(conflicts)));
        } else if step.result == StepResult::Empty {
            marks.insert(step.index, "its change is there already".into());
        }
    }
    let short = repo
        .store
        .abbreviations(steps.iter().filter_map(Step::commit))?;
    let mut text = String::new();
    for (index, step) in steps.iter().enumerate().skip(hidden) {
        let line = repo.store.todo_line(step)?;
        text += &match step.commit().and_then(|id| short.get_key_value(&id)) {
            Some((id, short)) => line.replacen(&id.to_string(), short, 1),
            None => line,
        };
        if let Some(mark) = marks.get(&index) {
            text += &format!("  # {}", mark.replace(char::is_control, " "));
        }
        text.push('\n');
    }
    Ok(text)
}

/// Opens the editor on `listing`, and gives what is saved to `accept`. A todo that it refuses opens
/// again with the reason on top, until the user leaves it unchanged. Then the file is kept, and
/// `refuse` words the failure.
pub fn edit_todo<T>(
    context: &Context,
    repo: &Repo,
    listing: &str,
    mut accept: impl FnMut(&str) -> Result<T>,
    refuse: impl FnOnce(Failure, &Path) -> Failure,
) -> Result<T> {
    let (git_dir, prefix) = (&repo.env.git_dir, repo.env.config.comment_prefix());
    let folder = tempfile::Builder::new()
        .prefix("rebase-safe-todo-")
        .tempdir_in(git_dir)
        .map_err(Failure::io("write to", git_dir))?;
    // Editors know a todo by this name.
    let file = folder.path().join("git-rebase-todo");
    let editor = repo.env.sequence_editor()?;

    let mut text = format!("{listing}\n{}", commented(prefix, HELP));
    let mut refused: Option<Failure> = None;
    for round in 1..=MOST_ROUNDS {
        let reason = refused
            .as_ref()
            .map(|refusal| reason_on_top(prefix, refusal))
            .unwrap_or_default();
        let saved = match editor.edit(&file, &format!("{reason}{text}")) {
            Ok(saved) => decode(&saved),
            Err(_) if refused.is_some() => break,
            Err(failure) => {
                return Err(Failure {
                    message: failure.message + " Nothing was changed.",
                    ..failure
                });
            }
        };
        // Without the reason, line numbers stay those of the user's own text.
        let is_reason = |line: &&str| reason.lines().any(|own| own == line.trim_end());
        let saved: String = saved.split_inclusive('\n').skip_while(is_reason).collect();
        let steps = steps_in(&saved, prefix);
        if steps.is_empty() && !listing.is_empty() {
            return Err(Failure::new(
                Code::DroppedCommits,
                "The todo is empty, so nothing was changed. To leave commits out, say `drop` \
                 for each.",
            ));
        }
        let is_unchanged = round > 1 && steps == steps_in(&text, prefix);
        text = saved;
        let refusal = match accept(&text) {
            Ok(accepted) => return Ok(accepted),
            Err(refusal) => refused.insert(refusal),
        };
        if is_unchanged || context.reader.is_program() || !is_about_the_steps(refusal.code) {
            break;
        }
    }

    std::fs::write(&file, text).map_err(Failure::io("write", &file))?;
    let _ = folder.keep();
    let mut failure = refused.unwrap_or_else(|| Failure::usage("The todo was not taken."));
    failure.message += &format!(" Your todo is kept in {}.", file.display());
    Err(refuse(failure.fact("todo", file.to_string_lossy()), &file))
}

fn steps_in<'a>(text: &'a str, prefix: &str) -> Vec<&'a str> {
    let lines = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    lines
        .filter(|line| !(line.is_empty() || line.starts_with('#') || line.starts_with(prefix)))
        .collect()
}

fn is_about_the_steps(code: Code) -> bool {
    use Code::*;
    matches!(
        code,
        InvalidTodo
            | DroppedCommits
            | DuplicateCommits
            | ForeignCommits
            | OrphanedFixup
            | RefNotMoved
    )
}

fn reason_on_top(prefix: &str, refusal: &Failure) -> String {
    let mut page = Page::new(Some(76), false);
    page.prose(
        PLAIN,
        "",
        &format!("Refused ({}): {}", refusal.code, refusal.message),
    );
    if refusal.facts.contains_key("line") {
        page.line(PLAIN, "Lines count from the first one below this note.");
    }
    page.line(PLAIN, "Correct the todo, or close it unchanged to give up.");
    commented(prefix, &page.into_text())
}
