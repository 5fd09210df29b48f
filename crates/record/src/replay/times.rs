//! A replay's move times, which are decoded lazily.

use std::sync::OnceLock;

use crate::coding::times;

/// Milliseconds before each move.
///
/// Decoding the times costs more than verifying the game, which does not need them. So they are
/// decoded on first use, which is safe because decoding cannot fail.
#[derive(Clone, Debug, Default)]
pub(crate) struct Times {
    coded: Vec<u8>,
    coded_moves: usize,
    /// The decoded times. The list ends at the last known time, so it is empty for an untimed game.
    values: OnceLock<Vec<Option<u32>>>,
}

impl Times {
    pub(crate) fn from_coded(coded: &[u8], moves: usize) -> Self {
        Self { coded: coded.to_vec(), coded_moves: moves, values: OnceLock::new() }
    }

    pub(crate) fn from_values(mut values: Vec<Option<u32>>) -> Self {
        trim(&mut values);
        Self { values: values.into(), ..Self::default() }
    }

    pub(crate) fn values(&self) -> &[Option<u32>] {
        self.values.get_or_init(|| {
            let mut values = times::decode(&self.coded, self.coded_moves);
            trim(&mut values);
            values
        })
    }

    fn values_mut(&mut self) -> &mut Vec<Option<u32>> {
        self.values();
        self.values.get_mut().expect("decoded just above")
    }

    #[cfg(feature = "files")]
    pub(crate) fn heap_bytes(&self) -> usize {
        self.coded.len() + self.values.get().map_or(0, |values| size_of_val(&values[..]))
    }

    /// Sets the time of the newest move.
    pub(crate) fn push(&mut self, index: usize, time: Option<u32>) {
        if time.is_some() {
            let values = self.values_mut();
            values.resize(index, None);
            values.push(time);
        }
    }

    pub(crate) fn truncate(&mut self, moves: usize) {
        let values = self.values_mut();
        values.truncate(moves);
        trim(values);
    }
}

fn trim(values: &mut Vec<Option<u32>>) {
    values.truncate(values.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
}

impl PartialEq for Times {
    fn eq(&self, other: &Self) -> bool {
        self.values() == other.values()
    }
}

impl Eq for Times {}
