//! A new commit's author and message, against its original's and what was asked.

use super::Finding;
use super::account::Account;
use super::intent::Occasion;
use super::pairing::Group;
use crate::model::{AuthorChange, Code, Commit, Result, Warning};
use crate::text;
use crate::todo::without_added_trailers;
use crate::todo::{Action, MessageParts, fold_messages, tidy_message};

/// Returns what changed, in words.
pub fn check(account: &mut Account, group: &Group) -> Result<Vec<String>> {
    let (repo, run, series) = (account.repo, account.audit.run, account.audit.series);
    let old = repo.store.commit(group.head.id)?;
    let news = group
        .news
        .iter()
        .map(|&new| repo.store.commit(new))
        .collect::<Result<Vec<_>>>()?;
    let by_exec = group.head.opened_by == Some(Occasion::Exec);
    let mut changes = Vec::new();

    let keeps_author = |new: &&std::rc::Rc<Commit>| {
        new.author == old.author
            || run.options.rewrites_dates && new.author.person() == old.author.person()
    };
    if let Some(new) = news.iter().find(|new| !keeps_author(new)) {
        changes.push("author changed".into());
        let what = if new.author.person() == old.author.person() {
            AuthorChange::Date
        } else {
            AuthorChange::Person {
                old: old.author.person(),
                new: new.author.person(),
            }
        };
        let was_asked = run.facts().reauthored.get(&old.id) == Some(&new.author.person());
        if news.len() > 1 && !was_asked {
            account.warn(Warning::PieceChangedAuthor {
                commit: old.to_ref(),
                change: what,
            });
        } else if !by_exec && !was_asked {
            account.find(
                Finding::new(
                    Code::AuthorChanged,
                    Some(old.id),
                    format!("{old} {what}, and nobody asked for that."),
                ),
                &group.news,
            );
        }
    }

    if group.intruders.is_empty() {
        let messages: Vec<&str> = news.iter().map(|new| &*new.message).collect();
        account
            .warnings
            .extend(dropped_from_message(&old, &messages));
    }
    let ([new], []) = (&news[..], &group.intruders[..]) else {
        return Ok(changes);
    };
    // The options may add trailers to a message, and do nothing else to it.
    let asked_part = |message: &str, earlier: &str| {
        if run.options.rewrites_messages {
            without_added_trailers(message, earlier)
        } else {
            tidy_message(message)
        }
    };
    if tidy_message(&new.message) != tidy_message(&old.message) {
        changes.push(
            if asked_part(&new.message, &old.message) == tidy_message(&old.message) {
                "trailers added as asked".into()
            } else if new.subject() == old.subject() {
                "message changed".into()
            } else {
                format!("reworded to {:?}", new.subject())
            },
        );
    }
    let mut wanted = run.asked_message(old.id).unwrap_or(&old.message).to_owned();
    let mut squashed = false;
    for fold in &group.folds {
        let (own, action) = (
            repo.store.commit(fold.id)?,
            fold.action.unwrap_or(Action::Fixup).after_squash(squashed),
        );
        squashed |= action == Action::Squash;
        let folded = || fold_messages(&wanted, [(action, &*own.message)]);
        wanted = run
            .asked_message(fold.id)
            .map_or_else(folded, str::to_owned);
    }
    let (wanted, actual) = (tidy_message(&wanted), asked_part(&new.message, &wanted));
    let mut actions = [&group.head]
        .into_iter()
        .chain(&group.folds)
        .filter_map(|member| member.action);
    let was_open = group.head.opened_by.is_some()
        || actions.any(|action| action.wants_stop() || action == Action::Squash);
    let prefix = repo.env.config.comment_prefix();
    let without_comments = tidy_message(
        &wanted
            .lines()
            .filter(|line| !line.starts_with(prefix))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let gained = |text: &str| actual.contains(text) && !wanted.contains(text);
    if actual == wanted {
        return Ok(changes);
    }
    let fault = if actual == without_comments {
        format!("lost the lines that start with {prefix}, which git took for comments")
    } else if gained(" Conflicts:\n") || gained(" This is a combination of ") {
        "has git's own comments in it".into()
    } else if series.messages.contains_key(&old.id) && actual == tidy_message(&old.message) {
        "was to be replaced, and was not".into()
    } else if was_open {
        return Ok(changes);
    } else {
        "changed, and nobody asked for that".into()
    };
    let message = format!(
        "The message of {old} {fault}.{}",
        text::changed_lines_in_words(&wanted, &actual)
    );
    account.find(
        Finding::new(Code::MessageChanged, Some(old.id), message),
        &group.news,
    );
    Ok(changes)
}

/// Warns if none of the `new` messages has the body that `commit` has, or one of its trailers.
pub fn dropped_from_message(commit: &Commit, new: &[&str]) -> Option<Warning> {
    let (old, new): (_, Vec<_>) = (
        MessageParts::of(&commit.message),
        new.iter().map(|new| MessageParts::of(new)).collect(),
    );
    let lacks_body = old.has_body && !new.iter().any(|new| new.has_body);
    let is_kept = |trailer: &&String| new.iter().any(|new| new.lines.contains(trailer));
    let trailers: Vec<String> = old
        .trailers
        .iter()
        .filter(|trailer| !is_kept(trailer))
        .cloned()
        .collect();
    (lacks_body || !trailers.is_empty()).then(|| Warning::MessageShortened {
        commit: commit.to_ref(),
        lacks_body,
        trailers,
    })
}
