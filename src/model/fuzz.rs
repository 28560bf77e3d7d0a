//! Seeded random input for the parsers' tests. `REBASE_SAFE_FUZZ=1000 cargo test fuzz` tries 1,000 times as much.

use fastrand::Rng;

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

/// One generator for each case.
pub fn cases(quick: u64) -> impl Iterator<Item = Rng> {
    let factor = std::env::var("REBASE_SAFE_FUZZ").map_or(1, |factor| factor.parse().unwrap());
    (0..quick * factor).map(Rng::with_seed)
}

/// Up to `most` pieces in a row: mostly `words`, and some trouble.
pub fn babble(rng: &mut Rng, words: &[&str], most: usize) -> Vec<u8> {
    let length = rng.usize(..=most);
    let mut piece = || match rng.usize(..6) {
        0 => rng.choice(TROUBLE).unwrap(),
        _ => rng.choice(words).unwrap().as_bytes(),
    };
    (0..length).flat_map(|_| piece()).copied().collect()
}

/// `sample`, with a few stretches removed, repeated or replaced.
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
