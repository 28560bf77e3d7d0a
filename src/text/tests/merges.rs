//! A conflicted file: its blocks, its markers, and the reading of an answer to it.

use bstr::ByteSlice;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};

use super::{text, whole_lines};
use crate::{
    model::{Side, fuzz::config},
    text::{Alignment, Blocks, Lines, Markers, Versions, reverted_sides},
};

/// The parts of a conflicted file. There is one more stretch than there are regions.
#[derive(Clone, Debug)]
struct Merge {
    stretches: Vec<String>,
    regions: Vec<Versions<String>>,
}

impl Merge {
    /// The file with a text in the place of each region.
    fn with(&self, mut answer: impl FnMut(&Versions<String>) -> String) -> String {
        let mut file = self.stretches[0].clone();
        for (region, stretch) in self.regions.iter().zip(&self.stretches[1..]) {
            file.extend([&answer(region), stretch].map(String::as_str));
        }
        file
    }

    fn originals(&self) -> Versions<Vec<u8>> {
        Versions {
            base: self.with(|region| region.base.clone()).into(),
            branch: self.with(|region| region.branch.clone()).into(),
            replaying: self.with(|region| region.replaying.clone()).into(),
        }
    }

    /// The file as git's diff3 style writes it.
    fn marked(&self) -> String {
        self.with(|region| {
            let Versions {
                base,
                branch,
                replaying,
            } = region;
            format!("<<<<<<< a\n{branch}||||||| b\n{base}=======\n{replaying}>>>>>>> c\n")
        })
    }

    fn blocks(&self) -> Blocks {
        Blocks::parse(self.marked().into(), 7, self.originals().slices()).unwrap()
    }
}

/// A merge with one to three regions, in which lines repeat.
fn merge() -> impl Strategy<Value = Merge> {
    let region =
        [whole_lines(3), whole_lines(3), whole_lines(3)].prop_map(|[base, branch, replaying]| {
            Versions {
                base,
                branch,
                replaying,
            }
        });
    (vec((whole_lines(6), region), 1..4), whole_lines(6)).prop_map(|(parts, last)| {
        let (mut stretches, regions): (Vec<_>, _) = parts.into_iter().unzip();
        stretches.push(last);
        Merge { stretches, regions }
    })
}

/// A merge whose clean lines are all distinct, and one of those lines. Its stretches are too long
/// for git to have shown them inside a block.
fn merge_and_clean_line() -> impl Strategy<Value = (Merge, String)> {
    (merge(), 4..8, any::<Index>()).prop_map(|(mut merge, length, chosen)| {
        for (index, stretch) in merge.stretches.iter_mut().enumerate() {
            *stretch = (0..length)
                .map(|line| format!("clean_{index}_{line}\n"))
                .collect();
        }
        let clean = merge.stretches.concat();
        let line = chosen
            .get(&clean.split_inclusive('\n').collect::<Vec<_>>())
            .to_string();
        (merge, line)
    })
}

fn side() -> impl Strategy<Value = Side> {
    select(&[Side::Branch, Side::Replaying])
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn blocks_give_back_each_version(merge in merge(), side in side()) {
        let (blocks, originals) = (merge.blocks(), merge.originals());
        prop_assert_eq!(&blocks.fill(blocks.regions().map(|region| region.base)), &originals.base);
        let taken = || blocks.regions().map(|region| region.side(side));
        let original = originals.side(side);
        prop_assert_eq!(&blocks.fill(taken()), &original);
        let numbered = Lines::new(&original);
        for (place, stretch) in blocks.stretch_lines(taken()).into_iter().zip(&merge.stretches) {
            prop_assert_eq!(numbered.slice(place), stretch.as_bytes());
        }
    }

    #[test]
    fn blocks_are_read_back_from_their_own_markers(
        merge in merge(),
        size in 7..12_usize,
        line_end in select(&["\n", "\r\n"]),
    ) {
        let blocks = merge.blocks();
        let marked = blocks.marked(size, line_end.as_bytes());
        prop_assert!(blocks.is_untouched_in(&marked, size));
        prop_assert!(!blocks.is_untouched_in(&[&marked[..], b"more\n"].concat(), size));
        let again = Blocks::parse(marked, size, merge.originals().slices()).unwrap();
        prop_assert!(again.regions().eq(blocks.regions()));
        prop_assert!(again.stretches().eq(blocks.stretches()));
    }

    #[test]
    fn no_excuse_clears_the_markers_of_a_whole_block(
        merge in merge(),
        disguise in select(&["", "    ", "// ", "# "]),
        is_prose: bool,
    ) {
        let marked = merge.marked();
        let file: String = marked.lines().map(|line| format!("{disguise}{line}\n")).collect();
        let versions = merge.originals().all();
        let mut markers = Markers::find(file.as_bytes(), &[7]);
        for version in &versions {
            markers.excuse_held_by(version);
        }
        markers.excuse_underlines(is_prose, &versions);
        let is_marker = |line: &str| line.starts_with(['<', '|', '=', '>']);
        let wanted = (1..).zip(marked.lines()).filter(|(_, line)| is_marker(line));
        let wanted: Vec<usize> = wanted.map(|(number, _)| number).collect();
        prop_assert!(!markers.is_empty());
        prop_assert_eq!(markers.line_numbers(), wanted);
    }

    #[test]
    fn an_answer_within_the_regions_departs_from_nothing(
        merge in merge(),
        answers in vec(whole_lines(4), 3),
    ) {
        let blocks = merge.blocks();
        let file = blocks.fill(&answers[..merge.regions.len()]);
        let alignment = Alignment::of(&blocks, merge.originals().slices(), &file);
        prop_assert_eq!(alignment.departures, []);
        prop_assert_eq!(&blocks.fill(alignment.answers), &file);
    }

    #[test]
    fn an_answer_that_lacks_a_clean_line_departs(merge in merge(), answer in text(20)) {
        let blocks = merge.blocks();
        let alignment = Alignment::of(&blocks, merge.originals().slices(), answer.as_bytes());
        // Only the stretches at the two ends are sure to lie outside every block.
        let outer = [&merge.stretches[0], &merge.stretches[merge.regions.len()]];
        let is_lacking = |line| !answer.split_inclusive('\n').any(|kept| kept == line);
        if outer.iter().any(|stretch| stretch.split_inclusive('\n').any(is_lacking)) {
            prop_assert!(!alignment.departures.is_empty());
        }
        for departure in alignment.departures {
            let stretch = Lines::new(merge.stretches[departure.stretch].as_bytes());
            prop_assert_eq!(stretch.slice(departure.lines), departure.removed);
        }
    }

    #[test]
    fn an_edit_of_a_clean_line_is_the_one_departure_and_undoes_nothing(
        (merge, line) in merge_and_clean_line(),
        side in side(),
        replacement in select(&["", "other\n"]),
    ) {
        let (blocks, originals) = (merge.blocks(), merge.originals());
        let answer = merge.with(|region| region.clone().side(side)).replace(&line, replacement);
        let departures = Alignment::of(&blocks, originals.slices(), answer.as_bytes()).departures;
        let removed: Vec<&[u8]> = departures.iter().map(|departure| departure.removed).collect();
        prop_assert_eq!(removed, [line.as_bytes()]);
        prop_assert_eq!(reverted_sides(&blocks, originals.slices().map(Some), &departures), [None]);
    }

    #[test]
    fn undoing_a_clean_change_names_the_side_that_made_it(
        (merge, line) in merge_and_clean_line(),
        author in side(),
        taken in side(),
        before in select(&["", "older\n"]),
    ) {
        let undone = |text: &[u8]| text.replace(&line, before);
        let (blocks, mut originals) = (merge.blocks(), merge.originals());
        let answer = undone(originals.slices().side(taken));
        originals.base = undone(&originals.base);
        match author {
            Side::Branch => originals.replaying = undone(&originals.replaying),
            Side::Replaying => originals.branch = undone(&originals.branch),
        }
        let departures = Alignment::of(&blocks, originals.slices(), &answer).departures;
        let sides = reverted_sides(&blocks, originals.slices().map(Some), &departures);
        prop_assert_eq!(sides, [Some(author)]);
    }
}
