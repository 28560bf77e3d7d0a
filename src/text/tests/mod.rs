//! Properties of the functions on text, and the inputs that several of them share.

mod composing;
mod diffs;
mod merges;
mod offering;
mod recommending;
mod removed_names;
mod weaving;

use proptest::{collection::vec, prelude::*, sample::select};

use super::{Region, Versions};

fn region([base, branch, replaying]: [&str; 3]) -> Region<'_> {
    Versions {
        base,
        branch,
        replaying,
    }
    .map(str::as_bytes)
}

/// Lines that often repeat or look alike, which is what makes a diff ambiguous.
const LINES: [&str; 10] = [
    "a\n",
    "b\n",
    "c\n",
    "\n",
    "}\n",
    "  a\n",
    "a b\n",
    "a\r\n",
    "-é 2.8.4\n",
    "call(a, c)\n",
];

/// Up to `most` lines, each with its line end.
fn whole_lines(most: usize) -> impl Strategy<Value = String> {
    vec(select(&LINES), 0..=most).prop_map(|lines| lines.concat())
}

/// Up to `most` lines, and sometimes one more that has no line end.
fn text(most: usize) -> impl Strategy<Value = String> {
    (whole_lines(most), select(&["", "", "", "a", "end"])).prop_map(|(lines, last)| lines + last)
}
