//! Which stacks a call is about.

use crate::git::{Repo, short_ref};
use crate::model::{Call, Failure, Parameter, Result, VerbName, list};
use crate::stack::{Forest, Ground, Pasts};

pub struct Selection<'a> {
    pub forest: Forest<'a>,
    /// The full names of the branches that were named, or else of the one that is checked out.
    pub wanted: Vec<String>,
    /// The branches of their stacks, by their place in the forest, each after its parent.
    pub members: Vec<usize>,
}

impl<'a> Selection<'a> {
    /// With no `names` it is the current branch's stack. On a branch that is in none, such as
    /// `main`, it is the only stack that there is.
    pub fn read(
        repo: &'a Repo,
        pasts: &Pasts,
        ground: Ground,
        names: &[String],
        takes_all: bool,
    ) -> Result<Self> {
        let wanted = match names {
            [] => Vec::from_iter(repo.refs.head()?.branch),
            _ => pasts.full_names(names)?,
        };
        let forest = Forest::read(repo, pasts, ground, &wanted)?;
        let mut seeds = Vec::from_iter(wanted.iter().filter_map(|name| forest.member(name)));
        if let Some(trunk) = wanted
            .iter()
            .find(|name| !names.is_empty() && forest.member(name).is_none())
        {
            return Err(Failure::usage(format!(
                "{} is what stacks stand on, and is in none itself. To rebase it, use `start`.",
                short_ref(trunk)
            )));
        }
        let unmerged = Vec::from_iter(
            forest
                .members()
                .filter(|&index| !forest.holders[index].line.is_empty()),
        );
        if takes_all {
            seeds.extend(
                forest
                    .members()
                    .filter(|&index| !forest.holders[index].has_made_nothing()),
            );
            seeds.extend(&unmerged);
        } else if seeds.is_empty() {
            seeds.extend(unmerged.first());
        }
        let members = forest.stacks_of(seeds)?;
        let is_guess = !takes_all && wanted.iter().all(|name| forest.member(name).is_none());
        if is_guess && unmerged.iter().any(|index| !members.contains(index)) {
            let here = wanted
                .first()
                .map_or("A detached HEAD", |name| short_ref(name));
            let message = format!(
                "{here} is in no stack, and there are several. Name a branch of the one that you \
                 mean: {}.",
                list(
                    unmerged
                        .iter()
                        .map(|&index| forest.holders[index].short_name())
                )
            );
            let all = Call::new(VerbName::Restack).with(Parameter::All, true);
            return Err(Failure::usage(message).next(all.with(Parameter::DryRun, true)));
        }
        Ok(Self {
            forest,
            wanted,
            members,
        })
    }

    pub fn is_wanted(&self, index: usize) -> bool {
        self.wanted.contains(&self.forest.holders[index].name)
    }

    /// Whether the branch is a copy of a colleague's: it was fetched, the user had no part in its
    /// first commit, and the call did not ask for it.
    pub fn is_somebody_elses(&self, repo: &Repo, index: usize) -> Result<bool> {
        let is_copy = self.forest.holders[index].began_elsewhere() && !self.is_wanted(index);
        let (Some(&first), true) = (self.forest.own_line(index).first(), is_copy) else {
            return Ok(false);
        };
        let (user, first) = (repo.committer()?, repo.store.commit(first)?);
        Ok(!first.author.is_same_person(&user) && !first.committer.is_same_person(&user))
    }
}
