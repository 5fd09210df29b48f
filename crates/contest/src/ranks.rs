//! Numbering a sorted list, where equal results share a rank.

/// Gives out ranks to results that come in order, the best first. Two that tie for first are
/// followed by the third.
#[derive(Debug)]
pub struct Ranks<T> {
    place: usize,
    /// The last result, and its rank.
    last: Option<(T, usize)>,
}

impl<T> Default for Ranks<T> {
    fn default() -> Self {
        Self { place: 0, last: None }
    }
}

impl<T: PartialEq> Ranks<T> {
    /// The rank of the next result, counted from 1.
    pub fn of_next(&mut self, result: T) -> usize {
        self.place += 1;
        match &self.last {
            Some((last, rank)) if *last == result => *rank,
            _ => self.last.insert((result, self.place)).1,
        }
    }
}
