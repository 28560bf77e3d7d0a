//! Our answers and alarms against what maintainers committed. Every figure comes from running the
//! built binary.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use serde_json::Value;

use crate::{samples::Sample, stage::Stage};

const ROWS: [&str; 7] = [
    "Regions are git's own",
    "Choices alone reproduce the commit",
    "Automatic and equal, of files seen",
    "Automatic and equal, of files resolved",
    "`reverted_change` on committed resolutions",
    "`unexplained_change` on committed resolutions",
    "`reverted_change` on lossy checkouts",
];

/// For each row, how many of how many.
#[derive(Default)]
pub struct Scores([(usize, usize); ROWS.len()]);

impl Scores {
    pub fn add(&mut self, other: &Self) {
        for (sum, score) in self.0.iter_mut().zip(other.0) {
            *sum = (sum.0 + score.0, sum.1 + score.1);
        }
    }
}

pub fn print(columns: &[(String, Scores)]) {
    println!(
        "| | {} |",
        columns
            .iter()
            .map(|(name, _)| &**name)
            .collect::<Vec<_>>()
            .join(" | ")
    );
    println!("|{}", "---|".repeat(columns.len() + 1));
    for (row, name) in ROWS.iter().enumerate() {
        let cell = |(hits, of): (usize, usize)| {
            format!(
                "{:.1}% ({hits}/{of})",
                100.0 * hits as f64 / of.max(1) as f64
            )
        };
        println!(
            "| {name} | {} |",
            columns
                .iter()
                .map(|(_, scores)| cell(scores.0[row]))
                .collect::<Vec<_>>()
                .join(" | ")
        );
    }
}

type Version = fn(&Sample) -> &[u8];

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn measure(samples: &[Sample], mismatches: Option<&Path>) -> Result<Scores> {
    if samples.is_empty() {
        return Ok(Scores::default());
    }
    let stage = Stage::new(
        &samples
            .iter()
            .map(|sample| &sample.file)
            .collect::<Vec<_>>(),
    )?;
    let keep = |kind: &str, sample: &Sample, ours: &[u8]| -> Result<()> {
        let Some(dir) =
            mismatches.map(|dir| dir.join(kind).join(sample.file.path.replace('/', "_")))
        else {
            return Ok(());
        };
        fs::create_dir_all(&dir)?;
        let blocks = sample.blocks.iter().flat_map(|[branch, base, replaying]| {
            [
                &b"<<<\n"[..],
                branch,
                b"|||\n",
                base,
                b"===\n",
                replaying,
                b">>>\n",
            ]
            .concat()
        });
        for (name, content) in [
            ("blocks", &blocks.collect::<Vec<u8>>()[..]),
            ("committed", &sample.committed),
            ("ours", ours),
        ] {
            fs::write(dir.join(name), content)?;
        }
        Ok(())
    };
    let report = stage.run(&["conflicts", "--full", "--context", "0"])?;
    let regions_of = |sample: &Sample| {
        let file = items(&report["files"])
            .iter()
            .find(|file| file["path"] == *sample.file.path);
        file.map_or(&[][..], |file| items(&file["regions"]))
    };
    let mut same_regions = samples.len();
    for sample in samples
        .iter()
        .filter(|sample| !are_gits(regions_of(sample), sample))
    {
        same_regions -= 1;
        keep(
            "regions",
            sample,
            Value::from(regions_of(sample)).to_string().as_bytes(),
        )?;
    }

    let mut by_choices = 0;
    for sample in samples {
        let path = &sample.file.path;
        match choices_for(sample, regions_of(sample), 0, &sample.committed) {
            Some(choices) => {
                let picks = choices
                    .iter()
                    .rev()
                    .zip(1..)
                    .map(|(choice, region)| format!("--region={region}={choice}"));
                stage.run(
                    &["resolve".into(), path.clone(), "--allow=markers".into()]
                        .into_iter()
                        .chain(picks)
                        .collect::<Vec<_>>(),
                )?;
                by_choices += usize::from(stage.read(path)? == sample.committed);
            }
            None => keep("typed", sample, &sample.favouring(0))?,
        }
    }

    stage.conflict()?;
    let (mut automatic, mut equal) = (0, 0);
    for sample in samples {
        let regions = regions_of(sample);
        // What `--auto-resolve` asks of a file.
        if !regions.is_empty()
            && regions
                .iter()
                .all(|region| region["composed"]["automatic"] == true)
        {
            if !items(
                &stage.run(&["resolve", &sample.file.path, "--take", "composed"])?["warnings"],
            )
            .is_empty()
            {
                continue;
            }
            let ours = stage.read(&sample.file.path)?;
            automatic += 1;
            if ours == sample.committed {
                equal += 1
            } else {
                keep("automatic", sample, &ours)?
            }
        } else if mismatches.is_some() && regions.iter().all(is_composed_by_lines) {
            stage.run(&[
                "resolve",
                &sample.file.path,
                "--take",
                "composed",
                "--allow=markers",
            ])?;
            let ours = stage.read(&sample.file.path)?;
            keep(
                if ours == sample.committed {
                    "declined-equal"
                } else {
                    "declined"
                },
                sample,
                &ours,
            )?;
        }
    }

    let (reverting, editing) = alarms(&stage, samples, |sample| &sample.committed)?;
    for sample in samples
        .iter()
        .filter(|sample| reverting.contains(&sample.file.path))
    {
        keep("reverted", sample, &sample.favouring(0))?;
    }
    let (mut lossy, mut caught) = (0, 0);
    let checkouts: [(usize, Version); 2] = [
        (0, |sample| &sample.file.branch),
        (2, |sample| &sample.file.replaying),
    ];
    for (section, version) in checkouts {
        let refused = alarms(&stage, samples, version)?.0;
        // Git ends a block's last line even where the file does not.
        for sample in samples.iter().filter(|sample| {
            !sample
                .favouring(section)
                .lines()
                .eq(version(sample).lines())
        }) {
            lossy += 1;
            if refused.contains(&sample.file.path) {
                caught += 1
            } else {
                keep("missed", sample, version(sample))?
            }
        }
    }
    let all = samples.len();
    let unexplained = editing.difference(&reverting).count();
    Ok(Scores([
        (same_regions, all),
        (by_choices, all),
        (equal, all),
        (equal, automatic),
        (reverting.len(), all),
        (unexplained, all),
        (caught, lossy),
    ]))
}

fn is_composed_by_lines(region: &Value) -> bool {
    matches!(
        region["composed"]["rule"].as_str(),
        Some("contains" | "different_lines")
    )
}

/// Whether the diffs of our regions, read back, are the sections of git's blocks.
fn are_gits(regions: &[Value], sample: &Sample) -> bool {
    let holds = |intent: &Value, sign: char, section: &[u8]| {
        let rows = intent["diff"]
            .as_str()
            .unwrap_or_default()
            .lines()
            .filter_map(|row| row.strip_prefix([' ', sign]));
        rows.eq(section.to_str_lossy().lines())
    };
    let is_gits = |(region, [branch, base, replaying]): (&Value, &[Vec<u8>; 3])| {
        holds(&region["branch"], '+', branch)
            && holds(&region["branch"], '-', base)
            && holds(&region["replaying"], '+', replaying)
    };
    regions.len() == sample.blocks.len() && regions.iter().zip(&sample.blocks).all(is_gits)
}

/// The choices, last region first, that make `rest` of the file from stretch `index` on.
fn choices_for(
    sample: &Sample,
    regions: &[Value],
    index: usize,
    rest: &[u8],
) -> Option<Vec<&'static str>> {
    let rest = rest.strip_prefix(&sample.stretches[index][..])?;
    let Some([branch, _, replaying]) = sample.blocks.get(index) else {
        return rest.is_empty().then(Vec::new);
    };
    let composed = regions.get(index)?["composed"]["text"]
        .as_str()
        .map(|text| ("composed", text.as_bytes().to_vec()));
    let fixed = [
        ("branch", branch.clone()),
        ("replaying", replaying.clone()),
        ("both", [&branch[..], replaying].concat()),
        ("both-reversed", [&replaying[..], branch].concat()),
    ];
    let mut tried = HashSet::new();
    fixed
        .into_iter()
        .chain(composed)
        .filter(|(_, text)| tried.insert(text.clone()))
        .find_map(|(choice, text)| {
            let after = rest
                .strip_prefix(&text[..])
                .or((text.strip_suffix(b"\n") == Some(rest)).then_some(b""))?;
            Some(
                [
                    choices_for(sample, regions, index + 1, after)?,
                    vec![choice],
                ]
                .concat(),
            )
        })
}

/// The paths at which these working files undo a clean change, and those with any edit outside the
/// regions.
fn alarms(
    stage: &Stage,
    samples: &[Sample],
    content: Version,
) -> Result<(HashSet<String>, HashSet<String>)> {
    stage.conflict()?;
    for sample in samples {
        fs::write(stage.dir().join(&sample.file.path), content(sample))?;
    }
    let report = stage.run(&[
        "resolve",
        ".",
        "--adapt",
        "--allow=reverted_change",
        "--allow=markers",
    ])?;
    let path = |edit: &Value| {
        edit["path"]
            .as_str()
            .map(str::to_owned)
            .context("an edit without a path")
    };
    let edits = || items(&report["adapted"]).iter();
    let reverting = edits()
        .filter(|edit| !edit["reverts"].is_null())
        .map(path)
        .collect::<Result<_>>()?;
    Ok((reverting, edits().map(path).collect::<Result<_>>()?))
}
