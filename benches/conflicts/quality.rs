//! Our answers and alarms against what maintainers committed. Every figure comes from running the
//! built binary.

use std::{collections::HashSet, fs, path::Path};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use serde_json::Value;

use crate::{
    choices::{choices_for, score_recommendations},
    samples::Sample,
    scores::Scores,
    stage::{Stage, items},
};

type Version = fn(&Sample) -> &[u8];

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

    let (mut scores, all) = (Scores::default(), samples.len());
    scores.count("Regions are git's own", same_regions, all);
    scores.count("Choices alone reproduce the commit", by_choices, all);
    for sample in samples {
        if !score_recommendations(sample, regions_of(sample), &mut scores) {
            keep(
                "recommended",
                sample,
                Value::from(regions_of(sample)).to_string().as_bytes(),
            )?;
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

    let committed = alarms(&stage, samples, |sample| &sample.committed)?;
    for (kind, paths) in [
        ("reverted", &committed.reverting),
        ("removed-name", &committed.stale),
    ] {
        for sample in samples
            .iter()
            .filter(|sample| paths.contains(&sample.file.path))
        {
            keep(kind, sample, &sample.favouring(0))?;
        }
    }
    let (mut lossy, mut caught) = (0, 0);
    let checkouts: [(usize, Version); 2] = [
        (0, |sample| &sample.file.branch),
        (2, |sample| &sample.file.replaying),
    ];
    for (section, version) in checkouts {
        let refused = alarms(&stage, samples, version)?.reverting;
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
    let unexplained = committed.editing.difference(&committed.reverting).count();
    for (row, hits, of) in [
        ("Automatic and equal, of files seen", equal, all),
        ("Automatic and equal, of files resolved", equal, automatic),
        (
            "`reverted_change` on committed resolutions",
            committed.reverting.len(),
            all,
        ),
        (
            "`unexplained_change` on committed resolutions",
            unexplained,
            all,
        ),
        (
            "`removed_name` on committed resolutions",
            committed.stale.len(),
            all,
        ),
        ("`reverted_change` on lossy checkouts", caught, lossy),
    ] {
        scores.count(row, hits, of);
    }
    Ok(scores)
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

/// The paths at which `resolve` objects to the working files.
struct Alarms {
    /// They undo a clean change.
    reverting: HashSet<String>,
    /// They have any edit outside the regions.
    editing: HashSet<String>,
    /// They use a name that one side removed.
    stale: HashSet<String>,
}

fn alarms(stage: &Stage, samples: &[Sample], content: Version) -> Result<Alarms> {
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
    let warnings = items(&report["warnings"]).iter();
    let messages: Vec<&str> = warnings
        .filter(|warning| warning["code"] == "removed_name")
        .filter_map(|warning| warning["message"].as_str())
        .collect();
    // A warning has its path only in its message.
    let is_named = |path: &String| messages.iter().any(|message| message.contains(path));
    let paths = samples.iter().map(|sample| sample.file.path.clone());
    Ok(Alarms {
        reverting,
        editing: edits().map(path).collect::<Result<_>>()?,
        stale: paths.filter(is_named).collect(),
    })
}
