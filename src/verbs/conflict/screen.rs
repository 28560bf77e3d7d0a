//! How the conflicts read in a terminal.

use super::columns::{Row, column_width, diff_rows, side_by_side, stacked};
use super::conflicts::ConflictList;
use crate::conflict::{FileView, KnownSource, Origin, RegionView, SideIntent, side_name};
use crate::model::{Side, count, list};
use crate::render::{ACCENT, FAINT, GOOD, NOTICE, PLAIN, Page, Render, STRONG};
use crate::sequencer::Operation;
use crate::text::{self, Choice};

const INDENT: &str = "  ";

impl Render for ConflictList {
    fn render(&self, page: &mut Page) {
        const MESSAGE_LINES: usize = 12;
        if let Some(commit) = self.replaying.as_ref()
            && !self.files.is_empty()
        {
            let doing = match self.operation {
                Some(Operation::Revert) => "Replaying the reverse of ",
                Some(Operation::Merge) => "Replaying, as a merge, ",
                _ => "Replaying ",
            };
            let heading = [
                (STRONG, doing.into()),
                (NOTICE, commit.sha.short()),
                (STRONG, format!(" {}", commit.subject)),
            ];
            stacked(page, "", &[Row::prose(heading)]);
            let body: Vec<&str> = commit
                .message
                .trim()
                .lines()
                .skip_while(|line| !line.trim().is_empty())
                .skip(1)
                .collect();
            let more = (body.len() > MESSAGE_LINES).then_some(text::ELISION);
            let rows = body
                .into_iter()
                .take(MESSAGE_LINES)
                .chain(more)
                .map(|line| Row::prose([(PLAIN, line.into())]));
            stacked(page, INDENT, &rows.collect::<Vec<_>>());
        }
        let is_dense = page.is_dense;
        for file in &self.files {
            // The choices for a lone file are the next steps.
            render_file(
                page.gap(),
                file,
                self.operation,
                self.files.len() > 1 || !is_dense,
                self.is_full,
            );
        }
    }
}

fn render_file(
    page: &mut Page,
    file: &FileView,
    operation: Option<Operation>,
    lists_choices: bool,
    shows_all: bool,
) {
    let kind = serde_json::to_value(file.kind)
        .ok()
        .and_then(|kind| Some(kind.as_str()?.replace('_', "/")))
        .unwrap_or_default();
    let regions = if file.region_count > 0 {
        format!(", {}", count(file.region_count, "region"))
    } else {
        String::new()
    };
    page.put(STRONG.underline(), file.path.to_string())
        .line(FAINT, format!("  {kind}{regions}"));
    if let Some(explanation) = &file.explanation {
        stacked(page, INDENT, &[Row::prose([(PLAIN, explanation.clone())])]);
    }
    for region in &file.regions {
        render_region(page.gap(), region, operation, shows_all);
    }
    if let (Some(branch), Some(replaying)) = (&file.branch, &file.replaying) {
        page.gap();
        if file.region_count > 0 {
            page.put(PLAIN, INDENT).line(ACCENT, "The whole file");
        }
        render_intents(page, [branch, replaying], operation, true);
    }
    if let Some(known) = &file.known_answer {
        let name = match known.source {
            KnownSource::Remembered => "answered before",
            KnownSource::Rerere => "answered by rerere",
        };
        let besides = if known.adapts.is_empty() {
            String::new()
        } else {
            format!("; it also edits {}", list(&known.adapts))
        };
        let heading = [
            (GOOD.bold(), name.into()),
            (
                PLAIN,
                format!(
                    ": against {}, it {}{besides}",
                    side_name(Side::Branch, operation),
                    known.summary
                ),
            ),
        ];
        stacked(page.gap(), INDENT, &[Row::prose(heading)]);
        stacked(page, &INDENT.repeat(2), &diff_rows(&known.diff, true));
    }
    let mut notes = Vec::new();
    if file.lossy {
        notes.push(
            "Some of this is not UTF-8 and is shown with \u{fffd}; a choice keeps the real bytes."
                .into(),
        );
    }
    if file.truncated {
        notes.push("More of this file is not shown.".into());
    }
    let each = if file.region_count > 1 {
        "; for one region, --region N=CHOICE"
    } else {
        ""
    };
    if lists_choices || file.region_count > 1 {
        notes.push(format!("Choices: {}{each}", list(&file.choices)));
    }
    stacked(
        page.gap(),
        INDENT,
        &notes
            .into_iter()
            .map(|note| Row::prose([(FAINT, note)]))
            .collect::<Vec<_>>(),
    );
}

/// A first and a last line, as a report gives them.
pub fn place_in_words(lines: &[usize]) -> String {
    match *lines {
        [first, last] if first == last => format!("line {first}"),
        [first, last] if first < last => format!("lines {first}-{last}"),
        [_, last] if last > 0 => format!("after line {last}"),
        _ => "at the start".into(),
    }
}

/// The lines of an answer, as `text::first_lines` gives them.
pub fn render_text(page: &mut Page, indent: &str, text: &str) {
    let row = |line: &str| {
        if line.starts_with(text::ELISION) {
            format!("{line}\n")
        } else {
            format!(" {line}\n")
        }
    };
    let shown = if text.is_empty() {
        format!("{}no lines\n", text::ELISION)
    } else {
        text.lines().map(row).collect()
    };
    stacked(page, indent, &diff_rows(&shown, false));
}

fn render_region(
    page: &mut Page,
    region: &RegionView,
    operation: Option<Operation>,
    shows_all: bool,
) {
    let place = place_in_words(&region.base_range);
    let definition = region.definition.iter().flat_map(|name| {
        [
            (PLAIN, ", in ".into()),
            (STRONG, name.trim_end_matches([' ', '{', ':']).into()),
        ]
    });
    let heading = [
        (ACCENT.bold(), format!("Region {}", region.region)),
        (PLAIN, format!(", {place}")),
    ];
    let heading = heading
        .into_iter()
        .chain(definition)
        .chain([(PLAIN, format!(": {}", region.shape.in_words()))]);
    stacked(page, INDENT, &[Row::prose(heading)]);
    render_intents(
        page.gap(),
        [&region.branch, &region.replaying],
        operation,
        false,
    );
    render_answers(page, region, shows_all);
}

fn render_intents(
    page: &mut Page,
    [branch, replaying]: [&SideIntent; 2],
    operation: Option<Operation>,
    are_whole_files: bool,
) {
    /// Narrower columns would break up the headings too much.
    const NARROWEST: usize = 36;
    let diffs = [branch, replaying].map(|intent| diff_rows(&intent.diff, are_whole_files));
    let fits = |&width: &usize| {
        width >= NARROWEST && diffs.iter().flatten().all(|row| row.width() <= width)
    };
    let width = if are_whole_files {
        None
    } else {
        column_width(page, INDENT).filter(fits)
    };
    let headings = [
        (Side::Branch, Choice::Branch, branch),
        (Side::Replaying, Choice::Replaying, replaying),
    ]
    .map(|(side, choice, intent)| {
        let name = [
            (STRONG, side_name(side, operation).into()),
            (FAINT, format!(" ({choice})")),
        ];
        let summary = |gap: &str| [(PLAIN, format!("{gap}{}", intent.summary))];
        let title = match width {
            Some(_) => vec![Row::prose(name), Row::prose(summary(""))],
            None => vec![Row::prose(name.into_iter().chain(summary(" ")))],
        };
        let commits = intent.commits.iter().flatten().map(|commit| {
            let origin = if commit.origin == Origin::Replayed {
                " (replayed)"
            } else {
                " (base)"
            };
            Row::prose([
                (NOTICE, commit.sha.short()),
                (PLAIN, format!(" {}", commit.subject)),
                (FAINT, origin.into()),
            ])
        });
        title.into_iter().chain(commits).collect::<Vec<_>>()
    });

    match width {
        Some(width) => {
            let rule = [Row::prose([(FAINT, "─".repeat(width))])];
            for [left, right] in [
                [&headings[0][..], &headings[1]],
                [&rule, &rule],
                [&diffs[0], &diffs[1]],
            ] {
                side_by_side(page, INDENT, width, left, right);
            }
        }
        None => {
            for (heading, diff) in headings.iter().zip(&diffs) {
                stacked(page.gap(), INDENT, heading);
                stacked(page, &INDENT.repeat(2), diff);
            }
        }
    }
}

/// The texts that could stand in the region. The offers that only let one side win are seldom
/// what is wanted, so their texts are left for `shows_all`.
fn render_answers(page: &mut Page, region: &RegionView, shows_all: bool) {
    let mut show = |choice: Choice, why: String, text: &str| {
        let trust = if region.recommended == Some(choice) {
            "; recommended"
        } else {
            "; read it before taking it"
        };
        let heading = [(GOOD.bold(), choice.name().into()), (PLAIN, why + trust)];
        stacked(page.gap(), INDENT, &[Row::prose(heading)]);
        render_text(page, INDENT, &text::first_lines(text.as_bytes()));
    };
    if let Some(composed) = &region.composed {
        show(
            Choice::Composed,
            format!(" since {}", composed.rule.reason()),
            &composed.text,
        );
    }
    let (shown, named): (Vec<_>, Vec<_>) = region
        .offers
        .iter()
        .partition(|offer| shows_all || !offer.choice.lets_a_side_win());
    for offer in &shown {
        show(
            offer.choice,
            format!(" gives {}", offer.rule.reason()),
            &offer.text,
        );
    }
    let words = match region.recommended {
        Some(Choice::Branch | Choice::Replaying) => {
            " is recommended, though it drops the other side's edit here"
        }
        Some(Choice::Both | Choice::BothReversed) => " is recommended",
        _ => "",
    };
    if let Some(choice) = region.recommended.filter(|_| !words.is_empty()) {
        let heading = [(GOOD.bold(), choice.name().into()), (PLAIN, words.into())];
        stacked(page.gap(), INDENT, &[Row::prose(heading)]);
    }
    if !named.is_empty() && !page.is_dense {
        let names = list(named.iter().map(|offer| offer.choice));
        stacked(
            page.gap(),
            INDENT,
            &[Row::prose([(
                FAINT,
                format!("Also offered, to be read with --full: {names}"),
            )])],
        );
    }
}
