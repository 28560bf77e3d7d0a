//! The choices and texts that a call of `resolve` gives, sorted by the file that they are for.

use std::collections::BTreeMap;

use crate::conflict::{Pick, Picks};
use crate::model::{Failure, RepoPath, Result};
use crate::text::Choice;

pub struct TypedPicks<'a> {
    /// Those that name no file, and so are for the call's paths.
    pub own: Picks,
    /// Each with the path as it was typed, and the region's number.
    for_regions: Vec<(&'a str, usize, Pick)>,
    /// The values of `--answer`.
    for_files: &'a [String],
}

/// `[PATH:]N=VALUE`.
#[derive(Debug, PartialEq)]
struct ForRegion<'a> {
    path: Option<&'a str>,
    number: usize,
    value: &'a str,
}

impl<'a> ForRegion<'a> {
    /// The first equals sign that follows a number ends the name: a text may hold anything.
    fn parse(typed: &'a str) -> Option<Self> {
        typed.match_indices('=').find_map(|(at, _)| {
            let (name, value) = (&typed[..at], &typed[at + 1..]);
            let (path, number) = name
                .rsplit_once(':')
                .map_or((None, name), |(path, number)| (Some(path), number));
            let number = number.trim().parse().ok()?;
            Some(Self {
                path,
                number,
                value,
            })
        })
    }
}

impl<'a> TypedPicks<'a> {
    /// Takes the values of the options of the same names.
    pub fn parse(
        take: Option<Choice>,
        region: &'a [String],
        region_text: &'a [String],
        answer: &'a [String],
    ) -> Result<Self> {
        let mut all = Vec::new();
        for typed in region {
            let region = for_region(typed, "--region", "2=branch")?;
            let choice = region.value.parse().map_err(Failure::usage)?;
            all.push((Pick::Choice(choice), region));
        }
        for typed in region_text {
            let region = for_region(typed, "--region-text", "2=the new line")?;
            all.push((Pick::Text(region.value.into()), region));
        }
        let mut picks = Self {
            own: Picks {
                take,
                ..Picks::default()
            },
            for_regions: Vec::new(),
            for_files: answer,
        };
        for (pick, region) in all {
            match region.path {
                Some(path) => picks.for_regions.push((path, region.number, pick)),
                None => add(&mut picks.own, region.number, pick)?,
            }
        }
        Ok(picks)
    }

    /// Whether any of them names its file.
    pub fn name_a_file(&self) -> bool {
        !self.for_files.is_empty() || !self.for_regions.is_empty()
    }

    /// Those that name their files. A file that is among `own_paths` too is taken out of them, and
    /// gets what the call gives those as well.
    pub fn by_file(
        self,
        own_paths: &mut Vec<RepoPath>,
        resolve: impl Fn(&str) -> Result<RepoPath>,
    ) -> Result<Vec<(RepoPath, Picks)>> {
        let mut files = Vec::new();
        for answer in self.for_files {
            let (path, picks) = for_file(answer)?;
            files.push((resolve(path)?, picks));
        }
        let mut by_region: BTreeMap<RepoPath, Vec<(usize, Pick)>> = BTreeMap::new();
        for (path, number, pick) in self.for_regions {
            by_region
                .entry(resolve(path)?)
                .or_default()
                .push((number, pick));
        }
        for (path, regions) in by_region {
            let mut picks = if let Some(at) = files.iter().position(|(known, _)| *known == path) {
                files.remove(at).1
            } else if own_paths.contains(&path) {
                own_paths.retain(|own| *own != path);
                self.own.clone()
            } else {
                Picks::default()
            };
            for (number, pick) in regions {
                add(&mut picks, number, pick)?;
            }
            files.push((path, picks));
        }
        Ok(files)
    }
}

fn for_region<'a>(typed: &'a str, flag: &str, example: &str) -> Result<ForRegion<'a>> {
    ForRegion::parse(typed)
        .filter(|region| region.number > 0)
        .ok_or_else(|| {
            Failure::usage(format!(
                "{flag} takes a region's number, from 1, and its answer, as in {example:?} or \
                 \"app.py:{example}\"; not {typed:?}."
            ))
        })
}

/// One value of `--answer`. A path may have an equals sign in it, and a choice has none.
fn for_file(typed: &str) -> Result<(&str, Picks)> {
    let Some((path, choices)) = typed.rsplit_once('=') else {
        return Err(Failure::usage(format!(
            "--answer takes a path and its choices, as in \"src/app.py=branch,both\"; not \
             {typed:?}."
        )));
    };
    let choices = choices
        .split(',')
        .map(|choice| choice.parse().map_err(Failure::usage));
    let picks = match &choices.collect::<Result<Vec<Choice>>>()?[..] {
        &[only] => Picks::taking(only),
        each => Picks {
            take: None,
            regions: (1..).zip(each.iter().copied().map(Pick::Choice)).collect(),
        },
    };
    Ok((path, picks))
}

fn add(picks: &mut Picks, number: usize, pick: Pick) -> Result<()> {
    match picks.regions.insert(number, pick) {
        Some(_) => Err(Failure::usage(format!(
            "Region {number} is given two answers."
        ))),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_that_looks_like_a_path_and_a_number_stays_text() {
        for (typed, path, number, value) in [
            ("2=x[a:1=2]", None, 2, "x[a:1=2]"),
            ("a=b.py:3=c:4=d", Some("a=b.py"), 3, "c:4=d"),
            ("a:b:1=", Some("a:b"), 1, ""),
        ] {
            assert_eq!(
                ForRegion::parse(typed),
                Some(ForRegion {
                    path,
                    number,
                    value
                })
            );
        }
        assert_eq!(ForRegion::parse("a.py=x"), None);
    }
}
