//! Noticing that the range begins with the commits of a parent branch, which has since been
//! rewritten or squash-merged.

use super::range::Range;
use crate::git::{Repo, Store, short_ref};
use crate::journal::RunKind;
use crate::journal::backup;
use crate::model::{Call, Id, Parameter, Result, VerbName, Warning};
use crate::replay::BaseHistory;
use crate::stack::SquashedParentSearch;

/// The longest parent that is looked for.
const LONGEST_PARENT: usize = 200;

/// The call that leaves those commits out. `dropped` are the ones that the plan leaves out anyway.
pub fn propose(
    repo: &Repo,
    range: &Range,
    base: &BaseHistory,
    dropped: &[Id],
    warnings: &mut Vec<Warning>,
) -> Result<Option<Call>> {
    let (Some(name), Some(onto)) = (&range.upstream_name, range.onto) else {
        return Ok(None);
    };
    let past = Past::read(repo, range, name)?;
    if base.commits().next().is_none() && past.commits.is_empty() {
        return Ok(None);
    }
    let mut chain = Vec::new();
    for &commit in range.commits.iter().take(LONGEST_PARENT) {
        if repo.store.commit(commit)?.parents
            != Vec::from_iter(chain.last().copied().or(range.old_base))
        {
            break;
        }
        chain.push(commit);
    }
    let search = SquashedParentSearch {
        repo,
        old_base: range.old_base,
        tip: range.tip,
        onto,
        base,
        chain: &chain,
    };
    let squashed = if base.commits().next().is_some() {
        search.squashed_length()?
    } else {
        0
    };
    // A squash-merged grandparent may be followed by a parent that was rewritten.
    let known = squashed.max(past.length_in(&chain));
    let theirs: Vec<Id> = base.commits().chain(past.commits.iter().copied()).collect();
    let mut rewritten = known + rewritten_length(&repo.store, &theirs, &chain[known..])?;
    if rewritten > 0 {
        // Whatever the base has lost is the parent's too, once it is plain that there is a parent.
        rewritten = rewritten.max(
            chain
                .iter()
                .position(|&commit| Some(commit) == past.tip)
                .map_or(0, |last| last + 1),
        );
    }
    let parent = &chain[..rewritten];
    // A whole branch that seems rewritten is two people's versions of it, and leaving it all out
    // would lose one.
    let is_whole_branch = parent.len() == range.commits.len() && known < rewritten;
    if is_whole_branch || parent.iter().all(|commit| dropped.contains(commit)) {
        return Ok(None);
    }
    let Some(&last) = parent.last() else {
        return Ok(None);
    };
    warnings.push(Warning::RewrittenParent {
        was_squashed: squashed >= rewritten,
        commits: parent.len(),
        last: repo.store.commit(last)?.to_ref(),
        base: range.base_name().into(),
    });
    Ok(Some(
        Call::new(VerbName::Start)
            .with(Parameter::Base, last)
            .with(Parameter::Onto, name.as_str()),
    ))
}

/// What is known of the branch that BASE names, from before it was rewritten.
struct Past {
    /// The commits that it had when runs of ours began on it, and what it then stood on.
    commits: Vec<Id>,
    /// The last commit of the range that it has pointed at, by its reflog.
    tip: Option<Id>,
}

impl Past {
    fn read(repo: &Repo, range: &Range, name: &str) -> Result<Self> {
        let Some(base) = range
            .refs
            .iter()
            .find(|known| known.name == name || short_ref(&known.name) == name)
        else {
            return Ok(Self {
                commits: Vec::new(),
                tip: None,
            });
        };
        let local = base
            .name
            .strip_prefix("refs/remotes/")
            .and_then(|rest| rest.split_once('/'));
        let local = local.map_or(base.name.clone(), |(_, branch)| {
            format!("refs/heads/{branch}")
        });
        let mut commits = Vec::new();
        // A branch's own past says nothing about a parent.
        if range.branch.as_ref() != Some(&local) {
            for former in backup::former_tips(&repo.env, &range.backups, &local) {
                commits.extend(repo.store.range(former, range.upstream.as_slice())?);
            }
        }
        Ok(Self {
            commits,
            tip: repo.refs.last_former_tip(&base.name, &range.commits)?,
        })
    }

    /// How many of the first commits of `chain` it has had.
    fn length_in(&self, chain: &[Id]) -> usize {
        chain
            .iter()
            .rposition(|commit| self.commits.contains(commit))
            .map_or(0, |last| last + 1)
    }
}

/// A base that was force-pushed or reset may have dropped commits that the branch still has. They
/// can also be the user's own, made on the base by mistake, so they are replayed, with a word.
pub fn warn_of_removed(
    repo: &Repo,
    range: &Range,
    kind: RunKind,
    replayed: &[Id],
    warnings: &mut Vec<Warning>,
) -> Result<()> {
    let Some(name) = &range.upstream_name else {
        return Ok(());
    };
    let base = range
        .refs
        .iter()
        .find(|known| known.name == *name || short_ref(&known.name) == name);
    let Some(last) = base
        .map(|base| repo.refs.last_former_tip(&base.name, &range.commits))
        .transpose()?
        .flatten()
    else {
        return Ok(());
    };
    let mut removed = repo.store.range(last, range.upstream.as_slice())?;
    removed.retain(|commit| replayed.contains(commit));
    if !removed.is_empty() {
        warnings.push(Warning::BringsBackRemoved {
            base: range.base_name().into(),
            commits: repo.store.commit_refs(&removed)?,
            former_tip: last,
            branch: (kind == RunKind::Branch).then(|| range.name().into()),
        });
    }
    Ok(())
}

/// How many of the first commits have a counterpart in the base: same author and date, and the same
/// subject or a date that no other commit shares. Where the branch's own version was committed
/// later, the rewrite was made here.
fn rewritten_length(store: &Store, theirs: &[Id], chain: &[Id]) -> Result<usize> {
    let own = chain
        .iter()
        .map(|&id| store.commit(id))
        .collect::<Result<Vec<_>>>()?;
    let theirs = theirs
        .iter()
        .map(|&id| store.commit(id))
        .collect::<Result<Vec<_>>>()?;
    let dates_tell = own.len() > 1 && own.windows(2).all(|pair| pair[0].author != pair[1].author);
    let has_counterpart = |commit: &&std::rc::Rc<crate::model::Commit>| {
        let mut newer = theirs
            .iter()
            .filter(|other| other.committer.seconds >= commit.committer.seconds);
        newer.any(|other| {
            other.author == commit.author && (dates_tell || other.subject() == commit.subject())
        })
    };
    Ok(own.iter().take_while(has_counterpart).count())
}
