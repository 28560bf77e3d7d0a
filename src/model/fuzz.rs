//! Seeded random input for property tests.
//!
//! `REBASE_SAFE_FUZZ=1000 cargo test --bins` tries 1,000 times as much.

use fastrand::Rng;
use proptest::{
    collection::vec,
    prelude::{Just, ProptestConfig, Strategy, any, prop_oneof},
    sample::{Index, select},
    test_runner::RngSeed,
};

/// Bytes that have troubled some parser, shell or terminal.
const TROUBLE: [&[u8]; 16] = [
    b"\n",
    b"\r",
    b"\r\n",
    b"\0",
    b" ",
    b"\t",
    b"\xff",
    b"\xc3",
    b"\xc3\xa9",
    b"\xef\xbb\xbf",
    b"\xc2\x85",
    b"\xe2\x80\xae",
    b"\x1b",
    b"-",
    b"#",
    b"99999999999999999999",
];

fn factor() -> u32 {
    std::env::var("REBASE_SAFE_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

/// Every run tries the same cases, so a failure needs no regression file to happen again.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: cases * factor(),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Up to `most` pieces in a row: mostly `words`, and some trouble.
pub fn noise(words: &[&'static str], most: usize) -> impl Strategy<Value = Vec<u8>> + use<> {
    let word = select(words.to_vec()).prop_map(str::as_bytes);
    let piece = prop_oneof![5 => word, 1 => select(&TROUBLE)];
    vec(piece, 0..=most).prop_map(|pieces| pieces.concat())
}

/// `sample`, with a few stretches removed, repeated or replaced.
pub fn damaged(sample: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    // A stretch gives way to some copies of itself, and then some other bytes.
    let replacement = prop_oneof![
        Just((0, Vec::new())),
        Just((2, Vec::new())),
        any::<u8>().prop_map(|byte| (0, vec![byte])),
        select(&TROUBLE).prop_map(|trouble| (0, trouble.to_vec())),
    ];
    let length = prop_oneof![0..=1_usize, 0..=8_usize, 0..=sample.len()];
    vec((any::<Index>(), length, replacement), 1..4).prop_map(|injuries| {
        let mut bytes = sample.to_vec();
        for (start, length, (copies, other)) in injuries {
            let start = start.index(bytes.len() + 1);
            let stretch = start..bytes.len().min(start + length);
            let replacement = [bytes[stretch.clone()].repeat(copies), other].concat();
            bytes.splice(stretch, replacement);
        }
        bytes
    })
}

/// One generator for each case, for a test that draws its input as it goes.
pub fn cases(quick: u64) -> impl Iterator<Item = Rng> {
    (0..quick * u64::from(factor())).map(Rng::with_seed)
}

/// Like `noise`, drawn from a generator.
pub fn babble(rng: &mut Rng, words: &[&str], most: usize) -> Vec<u8> {
    let length = rng.usize(..=most);
    let mut piece = || match rng.usize(..6) {
        0 => rng.choice(TROUBLE).unwrap(),
        _ => rng.choice(words).unwrap().as_bytes(),
    };
    (0..length).flat_map(|_| piece()).copied().collect()
}

/// Like `damaged`, drawn from a generator.
pub fn damage(rng: &mut Rng, sample: &[u8]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let reach = rng.choice([0, 1, 8, 1000]).unwrap();
        let stretch = start..rng.usize(start..=bytes.len().min(start + reach));
        let replacement = match rng.usize(..4) {
            0 => Vec::new(),
            1 => bytes[stretch.clone()].repeat(2),
            2 => vec![rng.u8(..)],
            _ => rng.choice(TROUBLE).unwrap().to_vec(),
        };
        bytes.splice(stretch, replacement);
    }
    bytes
}
