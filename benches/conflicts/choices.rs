//! The answers that a report of ours has for each region, against the committed file.

use std::collections::HashSet;

use serde_json::Value;

use crate::{located::committed_answers, samples::Sample, scores::Scores, stage::items};

/// The name and the text of every fixed choice and every offer.
fn shown<'a>(region: &'a Value, block: &[Vec<u8>; 3]) -> Vec<(&'a str, Vec<u8>)> {
    let [branch, _, replaying] = block;
    let text = |answer: &Value| Some(answer["text"].as_str()?.as_bytes().to_vec());
    let mut all = vec![
        ("branch", branch.clone()),
        ("replaying", replaying.clone()),
        ("both", [&branch[..], replaying].concat()),
        ("both-reversed", [&replaying[..], branch].concat()),
    ];
    all.extend(text(&region["composed"]).map(|text| ("composed", text)));
    let offers = items(&region["offers"]).iter();
    all.extend(offers.filter_map(|offer| offer["choice"].as_str().zip(text(offer))));
    all
}

/// The choices, last region first, that make `rest` of the file from stretch `index` on.
pub fn choices_for<'a>(
    sample: &Sample,
    regions: &'a [Value],
    index: usize,
    rest: &[u8],
) -> Option<Vec<&'a str>> {
    let rest = rest.strip_prefix(&sample.stretches[index][..])?;
    let Some(block) = sample.blocks.get(index) else {
        return rest.is_empty().then(Vec::new);
    };
    let mut tried = HashSet::new();
    shown(regions.get(index)?, block)
        .into_iter()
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

const COMPOSITION: &str = "Recommended and right: a composition";
const VERSION: &str = "Recommended and right: the higher version";
const ORDERED: &str = "Recommended and right: both sides' lines in order";
const DELETION: &str = "Recommended and right: a deletion";

/// Counts one file's recommendations, and says whether all were right.
pub fn score_recommendations(sample: &Sample, regions: &[Value], scores: &mut Scores) -> bool {
    let recommended = |(index, block)| {
        let region: &Value = regions.get(index)?;
        let mut all = shown(region, block).into_iter();
        let (_, text) = all.find(|(choice, _)| region["recommended"] == *choice)?;
        let class = match &region["composed"] {
            composed if composed["automatic"] == true || composed["rule"] == "contains" => {
                COMPOSITION
            }
            _ if text.is_empty() => DELETION,
            _ if ["both", "both-reversed", "list"]
                .iter()
                .any(|choice| region["recommended"] == *choice) =>
            {
                ORDERED
            }
            _ => VERSION,
        };
        Some((class, text))
    };
    let recommended: Vec<_> = sample.blocks.iter().enumerate().map(recommended).collect();
    let guesses: Vec<&[u8]> = recommended
        .iter()
        .zip(&sample.blocks)
        .map(|(found, [branch, ..])| &found.as_ref().map_or(branch, |(_, text)| text)[..])
        .collect();
    let answers = committed_answers(&sample.stretches, &guesses, &sample.committed);
    let judged: Vec<(&str, bool)> = recommended
        .iter()
        .zip(answers)
        .filter_map(|(found, answer)| {
            let (class, text) = found.as_ref()?;
            // Git ends a block's last line even where the file does not.
            let is_text = |answer: Vec<u8>| {
                answer == *text
                    || answer.last().is_some_and(|&last| last != b'\n')
                        && text.strip_suffix(b"\n") == Some(&answer)
            };
            Some((*class, answer.is_some_and(is_text)))
        })
        .collect();
    let right = judged.iter().filter(|(_, is_right)| *is_right).count();
    scores.count("Recommended, of regions", judged.len(), sample.blocks.len());
    scores.count("Recommended and right, of those", right, judged.len());
    for class in [COMPOSITION, VERSION, ORDERED, DELETION] {
        let own = || judged.iter().filter(|(own, _)| *own == class);
        scores.count(
            class,
            own().filter(|(_, is_right)| *is_right).count(),
            own().count(),
        );
    }
    right == judged.len()
}
