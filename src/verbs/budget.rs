//! Cutting a report to `max_bytes`, whatever its shape.
//!
//! Long texts and long lists lose their ends, all to one common level, so that the largest parts
//! give way first. No field is removed and no type changes: the report still fits its schema.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Map, Value, json};

use super::Effect;
use crate::model::{Warning, count, list};

/// For a model, which cannot page through a report.
pub const DEFAULT_MAX_BYTES: usize = 32_000;
/// Each level leaves this many more bytes of every text, and one more item of every list.
const BYTES_A_LEVEL: usize = 64;
/// Ids, names and subjects are useless in part.
const SHORTEST_TEXT: usize = 200;
/// Fields that are never cut, at any depth.
const WHOLE: [&str; 7] = [
    "state", "code", "guidance", "next", "path", "worktree", "ref",
];
/// The first item with each value of these stays in its list, however short the list gets.
const KINDS: [&str; 4] = ["code", "fate", "result", "broken"];

#[derive(Clone, Copy)]
pub struct Budget {
    pub max_bytes: usize,
    /// What the call did, which decides whether repeating it is the way to see more.
    pub effect: Effect,
}

impl Budget {
    /// The report, or as much of it as fits. What must stay may alone pass a very small budget.
    pub fn fit(self, report: Map<String, Value>) -> Map<String, Value> {
        let whole = size(&report);
        if whole <= self.max_bytes {
            return report;
        }
        let at_level = |level| {
            let mut cut = Cut {
                level,
                missing: BTreeMap::new(),
            };
            let mut object = cut.object(&report, "");
            if !cut.missing.is_empty() {
                let warning = self.warning(
                    &list(cut.missing.iter().map(|(field, gap)| gap.describe(field))),
                    whole,
                );
                object.insert("truncated".into(), json!(true));
                if let Value::Array(warnings) = object.entry("warnings").or_insert(json!([])) {
                    warnings.push(json!(warning));
                }
            }
            object
        };
        let (mut fits, mut too_big) = (0, self.max_bytes + 1);
        while too_big - fits > 1 {
            let level = fits.midpoint(too_big);
            *(if size(&at_level(level)) <= self.max_bytes {
                &mut fits
            } else {
                &mut too_big
            }) = level;
        }
        at_level(fits)
    }

    /// Says what is `missing` from a report of `whole` bytes, and how to get it.
    pub fn warning(self, missing: &str, whole: usize) -> Warning {
        // A verb that cuts itself keeps some room for the fields around its own.
        let enough = (whole + whole / 4).next_multiple_of(1024) + 2048;
        Warning::Truncated {
            missing: missing.into(),
            enough,
            can_repeat: matches!(self.effect, Effect::Reads | Effect::Runs),
        }
    }
}

fn size(object: &Map<String, Value>) -> usize {
    serde_json::to_vec(object).map_or(0, |bytes| bytes.len())
}

/// What one field lost, summed over all the items that have it.
#[derive(Clone, Copy)]
enum Gap {
    Items(usize),
    Bytes(usize),
}

impl Gap {
    fn describe(self, field: &str) -> String {
        match self {
            Self::Items(items) => format!("{} of {field}", count(items, "item")),
            Self::Bytes(bytes) => format!("{} of {field}", count(bytes, "byte")),
        }
    }
}

struct Cut {
    level: usize,
    missing: BTreeMap<String, Gap>,
}

impl Cut {
    fn object(&mut self, object: &Map<String, Value>, place: &str) -> Map<String, Value> {
        let field = |(name, value): (&String, &Value)| {
            let place = if place.is_empty() {
                name.clone()
            } else {
                format!("{place}.{name}")
            };
            (
                name.clone(),
                if WHOLE.contains(&&**name) {
                    value.clone()
                } else {
                    self.value(value, &place)
                },
            )
        };
        object.iter().map(field).collect()
    }

    fn value(&mut self, value: &Value, place: &str) -> Value {
        match value {
            Value::Object(object) => self.object(object, place).into(),
            Value::Array(items) => self.list(items, place).into(),
            Value::String(text) => self.text(text, place).into(),
            _ => value.clone(),
        }
    }

    fn list(&mut self, items: &[Value], place: &str) -> Vec<Value> {
        let (mut kinds, mut kept, inside) = (HashSet::new(), Vec::new(), format!("{place}[]"));
        for (index, item) in items.iter().enumerate() {
            let own = KINDS
                .iter()
                .filter_map(|field| Some((field, item.get(field)?)));
            let new_kinds = own.filter(|&kind| kinds.insert(kind)).count();
            if new_kinds > 0 || index < self.level {
                kept.push(self.value(item, &inside));
            }
        }
        if kept.len() < items.len() {
            self.note(place, Gap::Items(items.len() - kept.len()));
        }
        kept
    }

    /// A cut text says so itself: it might otherwise be written back as if it were whole.
    fn text(&mut self, text: &str, place: &str) -> String {
        let room = self.level.saturating_mul(BYTES_A_LEVEL).max(SHORTEST_TEXT);
        if text.len() <= room.saturating_add(BYTES_A_LEVEL) {
            return text.into();
        }
        let start = (0..=room)
            .rev()
            .find_map(|end| text.get(..end))
            .unwrap_or_default();
        let lines = start
            .rsplit_once('\n')
            .map(|(lines, _)| lines)
            .filter(|lines| lines.len() >= room / 2);
        let kept = lines.unwrap_or(start);
        let lost = text.len() - kept.len();
        self.note(place, Gap::Bytes(lost));
        format!("{kept}\n[cut: {lost} more bytes]")
    }

    fn note(&mut self, place: &str, gap: Gap) {
        let (Gap::Items(more) | Gap::Bytes(more)) = gap;
        let add = |(Gap::Items(sum) | Gap::Bytes(sum)): &mut Gap| *sum += more;
        self.missing
            .entry(place.into())
            .and_modify(add)
            .or_insert(gap);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report() -> Map<String, Value> {
        let mut findings = vec![json!({"code": "markers", "message": "é".repeat(300)}); 500];
        findings.push(json!({"code": "lost_commit", "message": "the last one"}));
        let report = json!({
            "state": "unverified", "diff": "+a line\n".repeat(9000), "verdict": {"ok": false, "findings": findings},
            "guidance": "word ".repeat(60), "next": ["one", "two", "three"], "warnings": [],
        });
        serde_json::from_value(report).unwrap()
    }

    fn fit(max_bytes: usize, effect: Effect) -> Map<String, Value> {
        Budget { max_bytes, effect }.fit(report())
    }

    #[test]
    fn a_cut_report_fills_most_of_its_budget_and_no_more() {
        for max_bytes in [4_000, 32_768, 100_000] {
            let size = size(&fit(max_bytes, Effect::Reads));
            assert!(
                (max_bytes * 3 / 4..=max_bytes).contains(&size),
                "{size} of {max_bytes}"
            );
        }
        assert_eq!(fit(usize::MAX, Effect::Reads), report());
    }

    #[test]
    fn no_budget_cuts_away_the_state_a_code_or_a_next_step() {
        let cut = fit(0, Effect::Drives);
        for field in ["state", "guidance", "next"] {
            assert_eq!(cut[field], report()[field]);
        }
        let findings = cut["verdict"]["findings"].as_array().unwrap();
        assert_eq!(
            findings
                .iter()
                .map(|finding| &finding["code"])
                .collect::<Vec<_>>(),
            ["markers", "lost_commit"]
        );
        assert_eq!(cut["truncated"], true);
        let message = cut["warnings"][0]["message"].as_str().unwrap();
        assert!(
            message.contains("499 items of verdict.findings") && message.contains("do not repeat"),
            "{message}"
        );
        assert!(
            cut["diff"]
                .as_str()
                .unwrap()
                .ends_with("+a line\n[cut: 71801 more bytes]"),
            "{}",
            cut["diff"]
        );
    }
}
