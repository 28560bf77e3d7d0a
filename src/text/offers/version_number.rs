//! Finding the version numbers in a line, and ordering them.

use std::{cmp::Ordering, sync::LazyLock};

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

/// A version with its range sign and its pre-release, or a hash, which pins the same thing.
static PIN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r"(?x-u)
        (?<sign> [~^] | \b v | \b ) (?<release> \d+ (?: \.\d+ )+ )
        (?: [-.]? (?<stage> dev | alpha | beta | pre | rc | post | a | b ) \.? (?<step> \d* ) )? \b
      | \b [0-9a-f]{40,} \b";
    Regex::new(pattern).ok()
});

/// A line in which even `1.5` is a version: it says so, or it is a requirement such as `name>=1.5`.
static ABOUT_VERSIONS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#"(?xi-u) version | ^ (?: \s*["'] )? [\w.\[\]-]+ \ ? [=>~]= \ ? \d"#;
    Regex::new(pattern).ok()
});

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Version {
    release: Vec<u64>,
    /// A release comes after its pre-releases.
    stage: u8,
    step: u64,
}

/// A line, cut at its versions and hashes.
pub struct Pinned<'a> {
    /// There is one more of these than there are pins.
    pub around: Vec<&'a [u8]>,
    pins: Vec<&'a [u8]>,
    versions: Vec<Version>,
}

impl<'a> Pinned<'a> {
    /// `None` if the line has no version. A fraction such as `0.5` and an IP address are none.
    pub fn of(line: &'a [u8]) -> Option<Self> {
        let is_about_versions = ABOUT_VERSIONS.as_ref()?.is_match(line);
        let (mut around, mut pins, mut versions, mut at) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for found in PIN.as_ref()?.captures_iter(line) {
            if let Some(release) = found.name("release") {
                let is_marked = !found["sign"].is_empty() || found.name("stage").is_some();
                let has_three_parts = release.as_bytes().split_str(".").count() == 3;
                if !(is_about_versions || is_marked || has_three_parts) {
                    continue;
                }
                versions.push(version(&found)?);
            }
            let pin = found.get(0)?;
            around.push(&line[at..pin.start()]);
            pins.push(pin.as_bytes());
            at = pin.end();
        }
        around.push(&line[at..]);
        (!versions.is_empty()).then_some(Self {
            around,
            pins,
            versions,
        })
    }

    /// `None` unless they have as many versions, and all that differ do so in one direction.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        if (self.versions.len(), self.pins.len()) != (other.versions.len(), other.pins.len()) {
            return None;
        }
        let orders = self.versions.iter().zip(&other.versions);
        let mut orders = orders
            .map(|(own, other)| own.cmp(other))
            .filter(|order| order.is_ne());
        match orders.next() {
            Some(first) => orders.all(|order| order == first).then_some(first),
            None => (self.pins == other.pins).then_some(Ordering::Equal),
        }
    }

    /// This line with the pins of another, which has as many.
    pub fn with_pins_of(&self, other: &Self) -> Vec<u8> {
        let pins = other.pins.iter().copied().chain([&b""[..]]);
        let pieces = self.around.iter().zip(pins);
        pieces
            .flat_map(|(text, pin)| [text, pin].concat())
            .collect()
    }
}

fn version(found: &Captures) -> Option<Version> {
    let part = |name| found.name(name).map_or(&b""[..], |part| part.as_bytes());
    let number = |digits: &[u8]| digits.to_str().ok()?.parse::<u64>().ok();
    let mut release: Vec<u64> = part("release")
        .split_str(".")
        .map(number)
        .collect::<Option<_>>()?;
    while release.last() == Some(&0) {
        release.pop();
    }
    let stage = match part("stage") {
        b"dev" => 0,
        b"alpha" | b"a" => 1,
        b"beta" | b"b" => 2,
        b"pre" | b"rc" => 3,
        b"" => 4,
        _ => 5,
    };
    Some(Version {
        release,
        stage,
        step: number(part("step")).unwrap_or(0),
    })
}
