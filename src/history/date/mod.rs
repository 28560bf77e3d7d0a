//! Dates as people write them. Git takes any text for a date; this takes only what has one meaning.

mod age;
#[cfg(test)]
mod tests;

pub use age::cutoff;

use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Span, Timestamp, ZonedDateTime};
use regex::{Captures, Regex};

use crate::model::{Code, Failure, Ident, Result};

/// The first and last instant that a date covers: a whole local day, or one instant twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl From<Timestamp> for Period {
    fn from(instant: Timestamp) -> Self {
        Self {
            start: instant,
            end: instant,
        }
    }
}

/// Why a text is no date, as the end of a sentence.
type Parsed<T> = std::result::Result<T, &'static str>;

const UNKNOWN_FORM: &str = "is not a date in a form that is understood";
const OUT_OF_RANGE: &str = "is too far from today";
const LONGEST: usize = 100;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

struct Forms {
    ago: Regex,
    /// Each has a year, a month and a day, and may have a weekday, a time and a zone.
    calendar: Vec<Regex>,
    year_last: Regex,
}

static FORMS: LazyLock<Option<Forms>> = LazyLock::new(|| {
    let whole = |pattern: &str| Regex::new(&format!("(?-u)^{pattern}$")).ok();
    let zone = r"(?: ?(?<zone>[+-]\d\d(?::?\d\d)?|[a-z]+)(?: \([a-z]+\))?)?";
    let second = r"(?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?";
    let time = format!(
        r"(?:(?:t|,? | at )(?<hour>\d\d?):(?<minute>\d\d)(?::{second})?(?: ?(?<half>[ap]m))?{zone})?"
    );
    let (weekday, day) = (
        r"(?:(?<weekday>[a-z]+),? )?",
        r"(?<day>\d\d?)(?:st|nd|rd|th)?",
    );
    let calendar = [
        format!(
            r"(?<year>\d{{4}})(?<first>[-/.])(?<month>\d\d?)(?<again>[-/.])(?<day>\d\d?){time}"
        ),
        format!(
            r"(?<year>\d{{4}})(?<month>\d\d)(?<day>\d\d)(?:t(?<hour>\d\d)(?<minute>\d\d)(?:{second})?{zone})?"
        ),
        format!(r"{weekday}{day} (?<month>[a-z]+)\.?,? (?<year>\d{{4}}){time}"),
        format!(r"{weekday}(?<month>[a-z]+)\.? {day},? (?<year>\d{{4}}){time}"),
    ];
    Some(Forms {
        ago: whole(r"(?:(?<count>\d+)[ .]?|(?:an?|one)[ .])(?<unit>[a-z]+)[ .]ago")?,
        calendar: calendar
            .iter()
            .map(|pattern| whole(pattern))
            .collect::<Option<_>>()?,
        year_last: whole(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}(?:[ t,][ -~]*)?")?,
    })
});

/// `now` gives the present and the local zone.
pub fn parse(text: &str, now: &ZonedDateTime) -> Result<Period> {
    let plain = text
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_ascii_lowercase();
    let period = if plain.len() > LONGEST {
        Err(UNKNOWN_FORM)
    } else {
        period(&plain, now)
    };
    period.map_err(|why| {
        let shown: String = text.chars().take(LONGEST).collect();
        let message = format!(
            "{shown:?} {why}. Write it like 2026-04-01, 2026-04-01T14:30:00+02:00, \"1 April \
             2026\" or \"3 days ago\"."
        );
        Failure::new(Code::InvalidDate, message).fact("date", shown)
    })
}

fn period(text: &str, now: &ZonedDateTime) -> Parsed<Period> {
    let (forms, zone) = (FORMS.as_ref().ok_or(UNKNOWN_FORM)?, now.time_zone());
    let period = match text {
        "now" => now.timestamp().into(),
        "today" => whole_day(now.date(), zone)?,
        "yesterday" => whole_day(now.date().yesterday().or(Err(OUT_OF_RANGE))?, zone)?,
        _ if forms.year_last.is_match(text) => {
            return Err("is ambiguous: the day or the month could come first");
        }
        _ => match (
            forms.ago.captures(text),
            forms.calendar.iter().find_map(|form| form.captures(text)),
        ) {
            (Some(parts), _) => ago(&parts, now)?.into(),
            (None, Some(parts)) => on_calendar(&parts, zone)?,
            (None, None) => return Err(UNKNOWN_FORM),
        },
    };
    if zone.to_datetime(period.start).year() < 1 {
        Err(OUT_OF_RANGE)
    } else {
        Ok(period)
    }
}

fn ago(parts: &Captures, now: &ZonedDateTime) -> Parsed<Timestamp> {
    let count: i64 = part(parts, "count")
        .unwrap_or("1")
        .parse()
        .or(Err(OUT_OF_RANGE))?;
    let span = match part(parts, "unit").unwrap_or_default() {
        "s" | "sec" | "secs" | "second" | "seconds" => Span::new().try_seconds(count),
        "min" | "mins" | "minute" | "minutes" => Span::new().try_minutes(count),
        "h" | "hr" | "hrs" | "hour" | "hours" => Span::new().try_hours(count),
        "d" | "day" | "days" => Span::new().try_days(count),
        "w" | "wk" | "wks" | "week" | "weeks" => Span::new().try_weeks(count),
        "mo" | "mos" | "month" | "months" => Span::new().try_months(count),
        "y" | "yr" | "yrs" | "year" | "years" => Span::new().try_years(count),
        "m" => return Err("is ambiguous: m could be minutes or months"),
        _ => {
            return Err(
                "counts something other than seconds, minutes, hours, days, weeks, months or years",
            );
        }
    };
    span.and_then(|span| now.checked_sub(span))
        .map(|then| then.timestamp())
        .or(Err(OUT_OF_RANGE))
}

fn on_calendar(parts: &Captures, local: &TimeZone) -> Parsed<Period> {
    if part(parts, "first") != part(parts, "again") {
        return Err(UNKNOWN_FORM);
    }
    let month = part(parts, "month").unwrap_or_default();
    let month = month
        .parse()
        .ok()
        .or_else(|| named(&MONTHS, month))
        .ok_or("names no month")?;
    let date = Date::new(number(parts, "year"), month, number(parts, "day"))
        .or(Err("is not on the calendar"))?;
    if let Some(weekday) = part(parts, "weekday")
        && named(&WEEKDAYS, weekday).ok_or(UNKNOWN_FORM)? != date.weekday().to_monday_one_offset()
    {
        return Err("does not fall on that weekday");
    }
    if part(parts, "hour").is_none() {
        return whole_day(date, local);
    }
    let moment = date.to_datetime(time_of_day(parts).ok_or("has a time that no clock shows")?);
    let instant = match part(parts, "zone") {
        Some(zone) => offset(zone)
            .ok_or("has an unknown zone; give an offset such as +02:00")?
            .to_timestamp(moment),
        None if local.to_ambiguous_timestamp(moment).is_ambiguous() => {
            return Err(
                "is ambiguous, because the clocks changed then; add an offset such as +02:00",
            );
        }
        None => local.to_timestamp(moment),
    };
    instant.map(Period::from).or(Err(OUT_OF_RANGE))
}

fn time_of_day(parts: &Captures) -> Option<Time> {
    let hour = match (number(parts, "hour"), part(parts, "half")) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half == "pm" { 12 } else { 0 },
        _ => return None,
    };
    let nanoseconds = format!("{:0<9}", part(parts, "fraction").unwrap_or_default())
        .parse()
        .ok()?;
    // Git's clock has no leap second.
    let second = Some(number(parts, "second"))
        .filter(|&second| second != 60)
        .unwrap_or(59);
    Time::new(hour, number(parts, "minute"), second, nanoseconds).ok()
}

/// `+02:00`, `-0500`, `+02`, or a name that RFC 2822 defines.
fn offset(zone: &str) -> Option<Offset> {
    let hours = match zone {
        "z" | "ut" | "utc" | "gmt" => 0,
        "edt" => -4,
        "est" | "cdt" => -5,
        "cst" | "mdt" => -6,
        "mst" | "pdt" => -7,
        "pst" => -8,
        _ => {
            let (sign, digits) = zone
                .split_at_checked(1)
                .filter(|(sign, _)| matches!(*sign, "+" | "-"))?;
            let clock: i32 = format!("{:0<4}", digits.replace(':', "")).parse().ok()?;
            let (hours @ 0..24, minutes @ 0..60) = (clock / 100, clock % 100) else {
                return None;
            };
            return Offset::from_seconds(
                (hours * 3600 + minutes * 60) * if sign == "-" { -1 } else { 1 },
            )
            .ok();
        }
    };
    Offset::from_hours(hours).ok()
}

fn whole_day(date: Date, zone: &TimeZone) -> Parsed<Period> {
    let start = |date: Date| zone.to_timestamp(date.to_datetime(Time::midnight()));
    let last_second = date
        .tomorrow()
        .and_then(start)
        .and_then(|next| Timestamp::from_second(next.as_second() - 1));
    // Where the clocks go back just after midnight, the day's last hour comes round once more.
    let closing = zone.to_ambiguous_timestamp(date.at(23, 59, 59, 0));
    let last_second = if matches!(closing.offset(), AmbiguousOffset::Fold { .. }) {
        closing.later()
    } else {
        last_second
    };
    match (start(date), last_second) {
        (Ok(start), Ok(end)) if start <= end => Ok(Period { start, end }),
        (Ok(_), Ok(_)) => Err("is a day that the local zone skipped"),
        _ => Err(OUT_OF_RANGE),
    }
}

fn part<'t>(parts: &Captures<'t>, name: &str) -> Option<&'t str> {
    parts.name(name).map(|found| found.as_str())
}

/// A part that its pattern keeps within the type; zero when absent.
fn number<N: std::str::FromStr + Default>(parts: &Captures, name: &str) -> N {
    part(parts, name)
        .and_then(|digits| digits.parse().ok())
        .unwrap_or_default()
}

/// The position, from 1, of the name that three or more letters begin.
fn named(names: &[&str], text: &str) -> Option<i8> {
    (1..)
        .zip(names)
        .find(|(_, name)| text.len() >= 3 && name.starts_with(text))
        .map(|(position, _)| position)
}

/// An instant in ISO 8601, in the local zone. `parse` reads it back as the same instant.
pub fn local(instant: Timestamp, zone: &TimeZone) -> String {
    let offset = zone.to_offset(instant);
    // Before standard time, zones were off by seconds too, which the notation cannot say.
    instant
        .display_with_offset(if offset.seconds() % 60 == 0 {
            offset
        } else {
            Offset::UTC
        })
        .to_string()
}

/// When somebody made a commit, in ISO 8601 and in their own zone.
pub fn of(person: &Ident) -> String {
    let instant = Timestamp::from_second(person.seconds).unwrap_or_default();
    instant
        .display_with_offset(offset(&person.zone).unwrap_or(Offset::UTC))
        .to_string()
}

/// The present, to the second, in the local zone.
pub fn now() -> ZonedDateTime {
    Timestamp::from_second(Timestamp::now().as_second())
        .unwrap_or_default()
        .to_zoned_datetime(TimeZone::system())
}
