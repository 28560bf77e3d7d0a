use super::*;

/// Berlin's rules, spelled out so that no zone database is needed.
const BERLIN: &str = "CET-1CEST,M3.5.0,M10.5.0/3";
/// Clocks go forward at midnight, so one day starts at 01:00.
const MIDNIGHT_CHANGE: &str = "<-04>4<-03>,M9.1.6/24,M4.1.6/24";

fn now_in(rules: &str) -> ZonedDateTime {
    "2026-04-15T10:00:00Z"
        .parse::<Timestamp>()
        .unwrap()
        .to_zoned_datetime(TimeZone::posix(rules).unwrap())
}

#[track_caller]
fn read(text: &str) -> (String, String) {
    let period = parse(text, &now_in(BERLIN)).unwrap();
    (period.start.to_string(), period.end.to_string())
}

#[test]
fn a_bare_date_spans_the_local_day() {
    let forms = "2026-04-01|2026/04/01|2026.4.1|20260401|1 April 2026|1st apr 2026|Apr 1, 2026|APRIL 1 2026|\
        Wed, 1 Apr 2026|Wednesday, April 1st, 2026|\u{a0}2026-04-01\r\n";
    for text in forms.split('|') {
        assert_eq!(
            read(text),
            ("2026-03-31T22:00:00Z".into(), "2026-04-01T21:59:59Z".into()),
            "{text}"
        );
    }
    assert_eq!(read("yesterday"), read("2026-04-14"));
    assert_eq!(
        read("2026-03-29"),
        ("2026-03-28T23:00:00Z".into(), "2026-03-29T21:59:59Z".into())
    );
    assert_eq!(read("2100-01-01").0, "2099-12-31T23:00:00Z");
}

#[test]
fn a_day_includes_the_hour_that_comes_again_after_its_midnight() {
    let newfoundland_until_2006 = now_in("NST3:30NDT,M4.1.0/0:01,M10.5.0/0:01");
    assert_eq!(
        parse("Oct 25, 2003", &newfoundland_until_2006)
            .unwrap()
            .end
            .to_string(),
        "2003-10-26T03:29:59Z"
    );
}

#[test]
fn a_time_is_one_instant() {
    let forms = "2026-04-01T14:30|2026-04-01 14:30:00|2026-04-01T12:30:00Z|2026-04-01T12:30:00.000Z|20260401T123000Z|\
        2026-04-01T18:00:00+05:30|2026-04-01 07:30:00 -0500|2026-04-01T13:30+01|2026-04-01 12:30 UTC|\
        Wed, 01 Apr 2026 14:30:00 +0200|1 Apr 2026 08:30 EDT|Wed, 1 Apr 2026 14:30:00 +0200 (CEST)|\
        Apr 1, 2026 at 2:30 PM|Apr 1, 2026, 2:30\u{202f}pm";
    for text in forms.split('|') {
        assert_eq!(
            read(text),
            ("2026-04-01T12:30:00Z".into(), "2026-04-01T12:30:00Z".into()),
            "{text}"
        );
    }
    assert_eq!(read("2026-04-01 12:05 am Z").0, "2026-04-01T00:05:00Z");
}

#[test]
fn ago_counts_back_from_now() {
    for (text, instant) in [
        ("3 hrs ago", "2026-04-15T07:00:00Z"),
        ("an hour ago", "2026-04-15T09:00:00Z"),
        ("90min ago", "2026-04-15T08:30:00Z"),
        ("1 week ago", "2026-04-08T10:00:00Z"),
        ("2.weeks.ago", "2026-04-01T10:00:00Z"),
        ("1 month ago", "2026-03-15T11:00:00Z"),
    ] {
        assert_eq!(read(text).0, instant, "{text}");
    }
}

#[test]
fn doubtful_text_is_refused_with_its_reason() {
    for (texts, reason) in [
        (
            "|garbage|2026|2026-04|April 2026|Apr 1|1.5 days ago|-3 days ago|3 days|2026-04/01|last week",
            "understood",
        ),
        (
            "01/04/2026|1.4.26|04-01-2026 10:00|3 m ago|2026-03-29 02:30|2026-10-25T02:30:00",
            "ambiguous",
        ),
        ("2026-02-29|2026-13-01|31 April 2026", "calendar"),
        (
            "2026-04-01T25:00|2026-04-01 13:00 pm|2026-04-01T10:61",
            "clock",
        ),
        (
            "1 Apr 2026 10:00 CEST|2026-04-01T10:00+02:75|2026-04-01T10:00+99",
            "zone",
        ),
        ("Mon, 1 Apr 2026", "weekday"),
        ("1 ju 2026|1 marchx 2026", "month"),
        (
            "99999999999999999999 days ago|3000 years ago|9999-12-31|0000-01-01",
            "too far",
        ),
    ] {
        for text in texts.split('|') {
            let failure = parse(text, &now_in(BERLIN)).expect_err(text);
            assert_eq!(failure.code, Code::InvalidDate);
            assert!(failure.message.contains(reason), "{}", failure.message);
        }
    }
}

/// Writes random instants in every form and reads them back; then damages the text, which must be
/// refused or give an instant that survives being echoed. `DATE_FUZZ_ROUNDS` and `DATE_FUZZ_SEED`
/// make a long run of it.
#[test]
fn random_dates_are_read_exactly_and_damaged_ones_never_panic() {
    const INSTANTS: [&str; 4] = [
        "%Y-%m-%dT%H:%M:%S%:z",
        "%Y%m%dT%H%M%S%z",
        "%a, %d %b %Y %H:%M:%S %z",
        "%B %-d, %Y at %-I:%M:%S %p %z",
    ];
    const DAYS: [&str; 5] = [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%-d %B %Y",
        "%b %-d, %Y",
        "%A %-d %b %Y",
    ];
    const PIECES: &str = "0|1|9|00|24|60|99|0000|0001|9999|99999999999|-|+|:|.|,|/| |t|z|pm|ago| days ago| years ago|\
        feb|mon|th|(|)|é|٣|\u{0}|\u{2212}|+23:59|-2359|.999999999";
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse::<u64>().unwrap());
    let mut random = fastrand::Rng::with_seed(setting("DATE_FUZZ_SEED", 1));
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut clocks = vec![
        now_in(BERLIN),
        now_in(MIDNIGHT_CHANGE),
        now_in("<+1245>-12:45"),
        now_in("UTC0"),
    ];
    let real_zones = [
        "Pacific/Apia",
        "America/Sao_Paulo",
        "America/St_Johns",
        "Africa/Monrovia",
        "America/Havana",
    ];
    clocks.extend(
        real_zones
            .iter()
            .filter_map(|name| now_in(BERLIN).in_tz(name).ok()),
    );

    for _ in 0..setting("DATE_FUZZ_ROUNDS", 2000) {
        let now = random.choice(&clocks).unwrap();
        let zone = now.time_zone();
        let instant = Timestamp::from_second(random.i64(100_000_000..2_500_000_000)).unwrap();
        let moment = instant.to_zoned_datetime(zone.clone());
        let exact = moment
            .strftime(random.choice(INSTANTS).unwrap())
            .to_string();
        assert_eq!(parse(&exact, now).unwrap(), instant.into(), "{exact}");
        let day = moment.strftime(random.choice(DAYS).unwrap()).to_string();
        let period = parse(&day, now).unwrap();
        assert!(
            (period.start..=period.end).contains(&instant),
            "{day} in {zone:?} lacks {moment}"
        );

        let ago = format!("{} hrs ago", random.u32(..500));
        let mut text = random.choice([exact, day, ago]).unwrap();
        for _ in 0..random.usize(1..4) {
            let boundary = |at: usize| (0..=at).rfind(|&at| text.is_char_boundary(at)).unwrap();
            let from = boundary(random.usize(..=text.len()));
            let to = boundary(from + random.usize(..5));
            text.replace_range(
                from..to,
                if random.bool() {
                    random.choice(&pieces).unwrap()
                } else {
                    ""
                },
            );
        }
        if let Ok(period) = parse(&text, now) {
            assert!(period.start <= period.end, "{text}");
            for end in [period.start, period.end] {
                assert_eq!(
                    parse(&local(end, zone), now).ok(),
                    Some(end.into()),
                    "{text:?} in {zone:?}"
                );
            }
            if let Ok(second_opinion) = text.parse::<Timestamp>() {
                assert_eq!(period, second_opinion.into(), "{text}");
            }
        }
    }
}
