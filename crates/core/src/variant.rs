//! Board sizes and rule sets.

use std::fmt;
use std::str::FromStr;

pub(crate) const MAX_CELLS: usize = Size::MAX_SIDE * Size::MAX_SIDE;

/// A board's rows and columns, each from 2 to 8. The default is 4x4.
///
/// Cells are numbered from 0, row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    rows: u8,
    columns: u8,
}

impl Size {
    /// The fewest rows or columns.
    pub const MIN_SIDE: usize = 2;
    /// The most rows or columns.
    pub const MAX_SIDE: usize = 8;

    /// Makes a size. `None` if either side is out of range.
    pub fn new(rows: usize, columns: usize) -> Option<Self> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        (sides.contains(&rows) && sides.contains(&columns))
            .then_some(Self { rows: rows as u8, columns: columns as u8 })
    }

    /// The board's height.
    #[inline]
    pub fn rows(self) -> usize {
        self.rows.into()
    }

    /// The board's width.
    #[inline]
    pub fn columns(self) -> usize {
        self.columns.into()
    }

    /// Rows times columns.
    #[inline]
    pub fn cells(self) -> usize {
        self.rows() * self.columns()
    }

    /// The size with its rows and columns swapped.
    #[inline]
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows }
    }

    /// The size, transposed if necessary so that it has no more rows than columns.
    #[inline]
    #[must_use]
    pub fn landscape(self) -> Self {
        self.min(self.transposed())
    }

    /// An upper bound on the number of moves in a game of this size.
    ///
    /// Each move adds at least 2 to the sum of the tiles, which stays below 2^(cells + 2).
    pub fn move_bound(self) -> u64 {
        2u64.saturating_pow(self.cells() as u32 + 1)
    }

    /// The number of the cell at a row and column, if that is on the board.
    pub fn cell(self, row: usize, column: usize) -> Option<usize> {
        (row < self.rows() && column < self.columns()).then(|| row * self.columns() + column)
    }

    /// The row and column of a cell.
    #[inline]
    pub fn locate(self, cell: usize) -> (usize, usize) {
        (cell / self.columns(), cell % self.columns())
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { rows: 4, columns: 4 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.rows, self.columns))
    }
}

/// The text was not a [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a size is ROWSxCOLUMNS, each from 2 to 8, such as 4x4")]
pub struct ParseSizeError;

impl FromStr for Size {
    type Err = ParseSizeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (rows, columns) = text.split_once(['x', 'X', '×']).ok_or(ParseSizeError)?;
        let side = |digits: &str| digits.trim().parse().map_err(|_| ParseSizeError);
        Self::new(side(rows)?, side(columns)?).ok_or(ParseSizeError)
    }
}

/// How a game starts and scores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rules {
    /// The score is the sum of all tiles made by merges.
    #[default]
    Classic,
    /// The score is the number of moves, and both starting tiles are 2s.
    Moves,
}

impl Rules {
    /// Every rule set. Files store a rule set as its index here, so a new one must go last.
    pub const ALL: &[Self] = &[Self::Classic, Self::Moves];

    fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Moves => "moves",
        }
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text did not name a rule set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule sets are classic and moves")]
pub struct ParseRulesError;

impl FromStr for Rules {
    type Err = ParseRulesError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::ALL.iter().find(|rules| text.eq_ignore_ascii_case(rules.name()));
        named.copied().ok_or(ParseRulesError)
    }
}

/// A size and a rule set. Scores compare only within one variant. The default is 4x4 classic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variant {
    size: Size,
    rules: Rules,
}

impl Variant {
    /// Makes a variant. Any size can be played under any rule set.
    pub fn new(size: Size, rules: Rules) -> Self {
        Self { size, rules }
    }

    /// The board's size.
    pub fn size(self) -> Size {
        self.size
    }

    /// The rule set.
    pub fn rules(self) -> Rules {
        self.rules
    }
}

/// Writes, for instance, `4x4 classic`.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} {}", self.size, self.rules))
    }
}
