//! Keeping a list of arguments short enough to start a process with.

/// Windows allows 32,767 characters in all, which is the least of any system. The same room counts
/// everywhere, so that the tests of each meet it. The rest is for the command and its settings.
const ROOM: usize = 24_000;

/// A space, two quotes, and a short prefix such as `:(literal,icase)`.
const OVERHEAD: usize = 20;

/// Whether arguments of these lengths in bytes can go to one process.
pub fn fits_a_command_line(lengths: impl IntoIterator<Item = usize>) -> bool {
    let needed = lengths.into_iter().map(|length| length + OVERHEAD);
    needed.sum::<usize>() <= ROOM
}

/// Cuts `items` into runs whose arguments can each go to one process. No run is empty.
pub fn batches<T>(mut items: &[T], length: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut needed = 0;
        let fitting = items.iter().take_while(|item| {
            needed += length(item) + OVERHEAD;
            needed <= ROOM
        });
        let (batch, rest) = items.split_at_checked(fitting.count().max(1))?;
        items = rest;
        Some(batch)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_are_few_and_fit_and_leave_nothing_out() {
        let lengths = Vec::from_iter((0..1_000).map(|number| number % 300));
        let cut = Vec::from_iter(batches(&lengths, |&length| length));
        assert_eq!((cut.len(), cut.concat()), (7, lengths.clone()));
        assert!(cut.iter().all(|batch| fits_a_command_line(batch.to_vec())));
        assert!(!fits_a_command_line(lengths));
    }

    #[test]
    fn an_argument_that_is_too_long_goes_alone() {
        let cut = Vec::from_iter(batches(&[1, 40_000, 2], |&length| length));
        assert_eq!(cut, [[1], [40_000], [2]]);
        assert_eq!(batches(&[0; 0], |&length| length).count(), 0);
    }
}
