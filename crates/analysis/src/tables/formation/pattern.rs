//! The pattern of a formation's large tiles, and its text form.

use std::fmt;
use std::str::FromStr;

use replay2048_core::PackedBoard;

/// Names made of digits count the free cells of each row.
const NAMED: [(&str, &str); 7] = [
    ("44", "xxxx/xxxx/..../...."),
    ("333", "xxxx/x.../x.../x..."),
    ("441", "xxxx/xxx./..../...."),
    ("L3", "xxx./xxx./..../...."),
    ("442", "xxxx/xx../..../...."),
    ("4431", "xxx./x.../..../...."),
    ("444", "xxxx/..../..../...."),
];

/// The cells of a 4x4 board that hold large tiles. Turned or reflected, it is the same pattern.
///
/// It is read from a name such as `L3`, or from four rows with `x` for a large tile and `.` for a
/// free cell.
///
/// ```
/// use replay2048_analysis::tables::Pattern;
///
/// let pattern: Pattern = "..../..xx/..xx/..xx".parse()?;
/// assert_eq!(pattern.name(), Some("L3"));
/// assert_eq!(pattern.to_string(), "xxx./xxx./..../....");
/// # Ok::<(), replay2048_analysis::tables::ParsePatternError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The set of large cells, in the orientation that puts them earliest in reading order.
    large: u64,
}

/// Why text was not a [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParsePatternError {
    /// The text is not a pattern's name, and this symbol in it does not stand for a cell.
    #[error(
        "no formation has that name, and {0:?} is neither x (a large tile) nor . (a free cell)"
    )]
    Symbol(char),
    /// The text has this many cells, instead of 16.
    #[error("a pattern has 16 cells, as in xxx./xxx./..../...., and this has {0}")]
    Cells(usize),
    /// Its rows are not all of four cells.
    #[error("a pattern has four cells in each row, as in xxx./xxx./..../....")]
    Rows,
    /// Fewer than two cells are free.
    #[error("a pattern needs at least two free cells")]
    Full,
}

impl Pattern {
    /// The patterns that have names, from the fewest free cells to the most.
    pub fn named() -> impl Iterator<Item = Self> {
        NAMED.into_iter().filter_map(|(_, rows)| Self::from_rows(rows).ok())
    }

    /// Its name, if it has one.
    pub fn name(self) -> Option<&'static str> {
        NAMED.into_iter().find(|(_, rows)| Self::from_rows(rows) == Ok(self)).map(|(name, _)| name)
    }

    /// How many cells have no large tile.
    pub fn free_cells(self) -> u32 {
        self.free().count_ones()
    }

    pub(crate) fn large(self) -> u64 {
        self.large
    }

    pub(crate) fn free(self) -> u64 {
        PackedBoard::ALL_CELLS ^ self.large
    }

    fn from_rows(text: &str) -> Result<Self, ParsePatternError> {
        let mut cells = Vec::new();
        let (mut row_ends, mut separators) = (Vec::new(), Vec::new());
        for symbol in text.chars() {
            match symbol {
                'x' | 'X' | '#' => cells.push(true),
                '.' | '_' => cells.push(false),
                // Word processors and phones turn three dots into this.
                '…' => cells.extend([false; 3]),
                '/' | '\n' | '\r' => row_ends.push(cells.len()),
                ',' | ';' | '|' => separators.push(cells.len()),
                _ if symbol.is_whitespace() => separators.push(cells.len()),
                _ => return Err(ParsePatternError::Symbol(symbol)),
            }
        }
        if cells.len() != 16 {
            return Err(ParsePatternError::Cells(cells.len()));
        }
        // Spaces and commas separate rows, unless there is one between every two cells of each row.
        let separates_cells = (0..16).all(|cell| cell % 4 == 0 || separators.contains(&cell));
        if !separates_cells {
            row_ends.extend(separators);
        }
        if row_ends.iter().any(|end| end % 4 != 0) {
            return Err(ParsePatternError::Rows);
        }
        let large = cells.iter().rev().fold(0, |large, &is_large| large << 4 | u64::from(is_large));
        let images = PackedBoard(large).symmetries(4, 4).map(|image| image.0);
        let earliest = images.into_iter().max_by_key(|image| image.reverse_bits());
        let pattern = Self { large: earliest.unwrap_or(large) };
        if pattern.free_cells() < 2 { Err(ParsePatternError::Full) } else { Ok(pattern) }
    }
}

impl FromStr for Pattern {
    type Err = ParsePatternError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        Self::from_rows(named.map_or(text, |(_, rows)| rows))
    }
}

/// Writes the four rows, separated by `/`.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let symbol = |cell: u32| if self.large >> (4 * cell) & 1 == 1 { 'x' } else { '.' };
        let rows = [0, 4, 8, 12].map(|start| (start..start + 4).map(symbol).collect::<String>());
        f.pad(&rows.join("/"))
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({self})")
    }
}
