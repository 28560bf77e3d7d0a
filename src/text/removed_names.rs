//! Names that one side took out of a file, while the other wrote new lines that use them. Each edit
//! is sound alone, and git sees no conflict between them.

use std::{
    collections::{HashMap, HashSet},
    sync::OnceLock,
};

use bstr::ByteSlice;

use super::{
    Region, Tally, Versions,
    code::{CodeLine, Mention, code_lines},
};
use crate::model::Side;

/// Nothing is read before the first question that needs it.
pub struct RemovedNames<'a> {
    originals: Versions<&'a [u8]>,
    by_branch: OnceLock<Removals<'a>>,
    by_replaying: OnceLock<Removals<'a>>,
}

type Removals<'a> = HashMap<&'a [u8], Removal>;

/// What the base had of a name that one side's code no longer uses by itself.
#[derive(Default)]
struct Removal {
    mentions: usize,
    is_declared: bool,
    /// Whether the side still has it after a dot, as when `name` became `module.name`.
    lives_as_member: bool,
}

impl Removal {
    /// `in_region` is how many of the base's mentions the conflict region holds.
    fn breaks(&self, mention: Mention, in_region: usize) -> bool {
        if self.is_declared {
            return !self.lives_as_member || !mention.is_member;
        }
        // The name is declared in another file, and may well be there still. Only a sweep through
        // this file suggests that it is not.
        !self.lives_as_member && is_compound(mention.name) && self.mentions > in_region.max(1)
    }
}

/// Longer lines are data, or were written by a program.
const LONGEST_LINE: usize = 500;

fn readable(text: &[u8]) -> impl Iterator<Item = CodeLine<'_>> {
    code_lines(text).filter(|line| line.text.len() <= LONGEST_LINE)
}

fn held(text: &[u8]) -> Tally<'_> {
    readable(text).map(|line| line.text).collect()
}

impl<'a> RemovedNames<'a> {
    pub fn of(originals: Versions<&'a [u8]>) -> Self {
        Self {
            originals,
            by_branch: OnceLock::new(),
            by_replaying: OnceLock::new(),
        }
    }

    /// The names that `answer` has in lines from one side, and that the other side removed.
    pub fn used_by(&self, region: Region, answer: &[u8]) -> Vec<String> {
        self.used_in(&[region], &[answer])
    }

    /// The same for all of a file's regions, since the answer to one may keep the import that the
    /// answer to another needs.
    pub fn used_in(&self, regions: &[Region], answers: &[&[u8]]) -> Vec<String> {
        let mut stale = Vec::new();
        for (&region, answer) in regions.iter().zip(answers) {
            stale.extend(self.stale(region, answer, Side::Branch, Side::Replaying));
            stale.extend(self.stale(region, answer, Side::Replaying, Side::Branch));
        }
        let mut left: HashSet<&[u8]> = stale.iter().copied().collect();
        if !left.is_empty() {
            let lines = answers.iter().flat_map(|answer| readable(answer));
            for name in lines.flat_map(CodeLine::declared) {
                left.remove(name);
            }
        }
        stale.retain(|name| left.remove(name));
        stale
            .iter()
            .map(|name| name.to_str_lossy().into_owned())
            .collect()
    }

    fn stale<'t>(
        &self,
        region: Region,
        answer: &'t [u8],
        remover: Side,
        user: Side,
    ) -> Vec<&'t [u8]> {
        let [base, removing] = [region.base, region.side(remover)].map(held);
        let mentioned = |text| -> Tally {
            let all = readable(text).flat_map(CodeLine::mentions);
            all.map(|mention| mention.name).collect()
        };
        let (written, in_region) = (mentioned(region.side(user)), mentioned(region.base));
        let new = readable(answer)
            .filter(|line| base.count(line.text) == 0 && removing.count(line.text) == 0);
        let is_stale = |mention: &Mention| {
            let removal = || self.removed(remover, user).get(mention.name);
            written.count(mention.name) > 0
                && removal()
                    .is_some_and(|removal| removal.breaks(*mention, in_region.count(mention.name)))
        };
        let stale = new.flat_map(CodeLine::mentions).filter(is_stale);
        stale.map(|mention| mention.name).collect()
    }

    fn removed(&self, remover: Side, user: Side) -> &Removals<'a> {
        let cell = match remover {
            Side::Branch => &self.by_branch,
            Side::Replaying => &self.by_replaying,
        };
        let originals = self.originals;
        cell.get_or_init(|| {
            removals(
                originals.base,
                originals.side(remover),
                originals.side(user),
            )
        })
    }
}

/// Whether a name is made of several words, as no keyword and no word of a sentence is.
fn is_compound(name: &[u8]) -> bool {
    let inner = name.trim_with(|sign| sign == '_');
    inner.contains(&b'_')
        || inner.first().is_some_and(u8::is_ascii_lowercase)
            && inner.iter().any(u8::is_ascii_uppercase)
}

fn removals<'a>(base: &'a [u8], removing: &'a [u8], using: &'a [u8]) -> Removals<'a> {
    let mut found = Removals::new();
    let kept = held(removing);
    for line in readable(base).filter(|line| kept.count(line.text) == 0) {
        for Mention { name, .. } in line.mentions() {
            found.entry(name).or_default().mentions += 1;
        }
    }
    // A side that still uses a name must have it from somewhere.
    for line in readable(removing) {
        if found.is_empty() {
            return found;
        }
        for Mention { name, is_member } in line.mentions() {
            if !is_member {
                found.remove(name);
            } else if let Some(removal) = found.get_mut(name) {
                removal.lives_as_member = true;
            }
        }
    }
    let is_relevant = |line: &CodeLine, found: &Removals| {
        kept.count(line.text) == 0
            && line
                .mentions()
                .iter()
                .any(|mention| found.contains_key(mention.name))
    };
    let mut introduced = Tally::default();
    for line in readable(base) {
        if is_relevant(&line, &found) {
            introduced.extend(line.introduced());
            for name in line.declared() {
                found
                    .entry(name)
                    .and_modify(|removal| removal.is_declared = true);
            }
        }
    }
    // The other side may have given the name a further meaning of its own.
    for line in readable(using) {
        if is_relevant(&line, &found) {
            for name in line
                .introduced()
                .into_iter()
                .filter(|name| !introduced.take(name))
            {
                found.remove(name);
            }
        }
    }
    found
}
