//! The reflections and rotations of a board.

use crate::{Board, Direction, Size, Spawn};

/// One of the eight ways to reflect or rotate a board. The default is the identity.
///
/// ```
/// use replay2048_core::{Board, Direction, Symmetry};
///
/// let board = Board::from_tiles("2x3".parse()?, &[2, 4, 8, 0, 0, 16])?;
/// let mirror = Symmetry::ALL[1];
/// assert_eq!(mirror.board(&board).rows(), [[8, 4, 2], [16, 0, 0]]);
/// assert_eq!(mirror.direction(Direction::Left), Direction::Right);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symmetry {
    /// Rows and columns are swapped first, and flipped afterwards.
    transposes: bool,
    flips_rows: bool,
    flips_columns: bool,
}

impl Symmetry {
    /// The identity, the left-right mirror, the top-bottom mirror, and both mirrors together. The
    /// same four follow for the transposed board.
    pub const ALL: [Self; 8] = [
        Self::new(false, false, false),
        Self::new(false, false, true),
        Self::new(false, true, false),
        Self::new(false, true, true),
        Self::new(true, false, false),
        Self::new(true, false, true),
        Self::new(true, true, false),
        Self::new(true, true, true),
    ];

    const fn new(transposes: bool, flips_rows: bool, flips_columns: bool) -> Self {
        Self { transposes, flips_rows, flips_columns }
    }

    /// The symmetries that map a board of size `from` to one of size `to`, in the order of
    /// [`Symmetry::ALL`].
    pub fn between(from: Size, to: Size) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |symmetry| symmetry.size(from) == to)
    }

    /// Whether this is a reflection, as opposed to a rotation.
    pub fn is_mirror(self) -> bool {
        self.transposes ^ self.flips_rows ^ self.flips_columns
    }

    /// The size that a board of this size has after the symmetry.
    #[inline]
    pub fn size(self, size: Size) -> Size {
        if self.transposes { size.transposed() } else { size }
    }

    /// Where a cell goes, or `None` if it is not on a board of this size.
    #[inline]
    pub fn cell(self, size: Size, cell: usize) -> Option<usize> {
        (cell < size.cells()).then(|| self.destination(size, cell))
    }

    #[inline]
    fn destination(self, size: Size, cell: usize) -> usize {
        let (row, column) = size.locate(cell);
        let (row, column) = if self.transposes { (column, row) } else { (row, column) };
        let size = self.size(size);
        let row = if self.flips_rows { size.rows() - 1 - row } else { row };
        let column = if self.flips_columns { size.columns() - 1 - column } else { column };
        row * size.columns() + column
    }

    /// The reflected or rotated board.
    pub fn board(self, board: &Board) -> Board {
        let mut image = Board::empty(self.size(board.size()));
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            image.cells[self.destination(board.size(), cell)] = exponent;
        }
        image
    }

    /// Whether the symmetry maps `board` to `image`. The check stops at the first cell that
    /// differs.
    pub fn maps(self, board: &Board, image: &Board) -> bool {
        let mut cells = board.exponents().iter().enumerate();
        self.size(board.size()) == image.size()
            && cells.all(|(cell, &exponent)| {
                image.cells[self.destination(board.size(), cell)] == exponent
            })
    }

    /// The same spawn on the new board, or `None` if it is not on a board of this size.
    pub fn spawn(self, size: Size, spawn: Spawn) -> Option<Spawn> {
        Spawn::new(self.cell(size, spawn.cell())?, spawn.tile())
    }

    /// The direction that makes the same move on the new board.
    pub fn direction(self, direction: Direction) -> Direction {
        use Direction::{Down, Left, Right, Up};

        let transposed = [Left, Down, Right, Up][direction as usize];
        match if self.transposes { transposed } else { direction } {
            Up if self.flips_rows => Down,
            Down if self.flips_rows => Up,
            Left if self.flips_columns => Right,
            Right if self.flips_columns => Left,
            other => other,
        }
    }
}
