//! An age, such as `30d`, as the instant that lies so far back.

use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::model::{Code, Failure, Result};

pub fn cutoff(age: &str) -> Result<Timestamp> {
    // Not rounded to the second: `now` must cover a backup made a moment ago.
    let now = Timestamp::now().to_zoned_datetime(TimeZone::system());
    let text = age.trim().to_lowercase();
    let text = text.trim_end_matches("ago").trim_end_matches(['.', ' ']);
    // Git's own spelling, as in `2.weeks`.
    let text = text
        .split_once('.')
        .filter(|(_, unit)| unit.starts_with(char::is_alphabetic))
        .map_or(text.into(), |(number, unit)| format!("{number} {unit}"));
    // A bare `m` is minutes to some and months to others.
    let is_ambiguous = text
        .strip_suffix('m')
        .is_some_and(|number| number.trim().parse::<u64>().is_ok());
    let span = if matches!(&*text, "0" | "now") {
        Some(Span::new())
    } else {
        text.parse::<Span>().ok()
    };
    match span
        .filter(|span| !span.is_negative() && !is_ambiguous)
        .and_then(|span| now.checked_sub(span).ok())
    {
        Some(cutoff) => Ok(cutoff.timestamp()),
        None => Err(Failure::new(
            Code::InvalidDate,
            format!(
                "{age:?} is not an age. Write it like 30d, 12 hours, 2 weeks, 5 minutes or 6 \
                 months."
            ),
        )),
    }
}
