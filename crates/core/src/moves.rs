//! A list of moves, packed into bytes or written as letters.

use std::fmt::{self, Write};
use std::str::FromStr;

use crate::Direction;

/// A list of directions, at two bits each.
///
/// ```
/// let moves: replay2048_core::Moves = "ld, R ↑".parse()?;
/// assert_eq!(moves.to_string(), "LDRU");
/// # Ok::<(), replay2048_core::ParseMovesError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Moves {
    /// Unused bits of the last byte stay 0, so that equal lists have equal bytes.
    packed: Vec<u8>,
    len: usize,
}

impl Moves {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// The inverse of [`Moves::as_packed`]. `None` if there are too few or too many bytes for
    /// `len` moves, or an unused bit is set.
    pub fn from_packed(packed: &[u8], len: usize) -> Option<Self> {
        let spare_is_clear = || len.is_multiple_of(4) || packed[len / 4] >> (len % 4 * 2) == 0;
        (packed.len() == len.div_ceil(4) && spare_is_clear())
            .then(|| Self { packed: packed.to_vec(), len })
    }

    /// The moves, packed four to a byte with the first in the lowest two bits. Each is stored as
    /// its [`Direction`]'s value.
    #[inline]
    pub fn as_packed(&self) -> &[u8] {
        &self.packed
    }

    /// How many moves there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The move at an index counted from 0.
    #[inline]
    pub fn get(&self, index: usize) -> Option<Direction> {
        (index < self.len).then(|| self.at(index))
    }

    #[inline]
    pub(crate) fn at(&self, index: usize) -> Direction {
        Direction::ALL[usize::from(self.packed[index / 4] >> (index % 4 * 2) & 3)]
    }

    /// The moves in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Direction> + '_ {
        (0..self.len).map(|index| self.at(index))
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, direction: Direction) {
        if self.len.is_multiple_of(4) {
            self.packed.push(0);
        }
        self.packed[self.len / 4] |= (direction as u8) << (self.len % 4 * 2);
        self.len += 1;
    }

    /// Adds the `count` moves that are packed in a word, whose other bits are 0. The list must fill
    /// its last byte.
    #[inline]
    pub(crate) fn push_word(&mut self, word: u32, count: usize) {
        self.packed.extend(word.to_le_bytes());
        self.len += count;
        self.packed.truncate(self.len.div_ceil(4));
    }

    /// A copy to which a [word](Moves::push_word) can be added without allocating again.
    pub(crate) fn clone_with_room(&self) -> Self {
        let mut packed = Vec::with_capacity(self.packed.len() + size_of::<u32>());
        packed.extend(&self.packed);
        Self { packed, len: self.len }
    }

    /// Keeps only the first `len` moves.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.packed.truncate(self.len.div_ceil(4));
        if !self.len.is_multiple_of(4) {
            self.packed[self.len / 4] &= (1 << (self.len % 4 * 2)) - 1;
        }
    }
}

impl FromIterator<Direction> for Moves {
    fn from_iter<I: IntoIterator<Item = Direction>>(directions: I) -> Self {
        let mut moves = Self::new();
        directions.into_iter().for_each(|direction| moves.push(direction));
        moves
    }
}

/// Writes a letter for each move.
impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|direction| f.write_char(direction.letter()))
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Moves({self})")
    }
}

/// A character that is neither a move nor a separator.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{found:?} is not a move; the moves are U, R, D and L")]
pub struct ParseMovesError {
    /// The character.
    pub found: char,
    /// Its offset in the text, in bytes.
    pub offset: usize,
}

/// Reads letters in either case, or arrows, with any white space or commas between.
impl FromStr for Moves {
    type Err = ParseMovesError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Emoji arrows carry U+FE0F, which only selects how they are drawn.
        let is_separator =
            |symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | '\u{fe0f}');
        text.char_indices()
            .filter(|&(_, symbol)| !is_separator(symbol))
            .map(|(offset, found)| {
                Direction::from_char(found).ok_or(ParseMovesError { found, offset })
            })
            .collect()
    }
}
