//! The board being edited, with its cursor and its history.

use replay2048_core::{Board, Direction, Size};

/// How many steps can be undone, which is far more than anyone needs.
const MAX_UNDO_STEPS: usize = 1000;

pub(super) struct Sketch {
    board: Board,
    cursor: usize,
    /// The digits typed into the cursor's cell, since the last key of another kind.
    typed: String,
    history: Vec<Board>,
}

/// Every tile that a board can be set up with, in rising order.
pub(super) fn tiles() -> impl Iterator<Item = u64> {
    (1..=Board::MAX_SET_UP_TILE.ilog2()).map(|exponent| 1 << exponent)
}

/// The smallest value that starts with these digits.
fn value_starting(digits: &str) -> Option<u64> {
    [0].into_iter().chain(tiles()).find(|tile| tile.to_string().starts_with(digits))
}

impl Sketch {
    pub(super) fn new(board: Board) -> Self {
        Self { board, cursor: 0, typed: String::new(), history: Vec::new() }
    }

    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    pub(super) fn cursor(&self) -> usize {
        self.cursor
    }

    fn size(&self) -> Size {
        self.board.size()
    }

    fn tile(&self) -> u64 {
        self.board.tiles().nth(self.cursor).unwrap_or(0)
    }

    pub(super) fn select(&mut self, cell: usize) {
        self.cursor = cell % self.size().cells();
        self.typed.clear();
    }

    /// Moves the cursor, which wraps around at the edges.
    pub(super) fn step(&mut self, direction: Direction) {
        let (rows, columns) = (self.size().rows(), self.size().columns());
        let (row, column) = self.size().locate(self.cursor);
        let (row, column) = match direction {
            Direction::Up => (row + rows - 1, column),
            Direction::Right => (row, column + 1),
            Direction::Down => (row + 1, column),
            Direction::Left => (row, column + columns - 1),
        };
        self.select(row % rows * columns + column % columns);
    }

    /// Replaces the board, as one step that can be undone.
    pub(super) fn replace(&mut self, board: Board) {
        if board != self.board {
            self.history.drain(..self.history.len().saturating_sub(MAX_UNDO_STEPS));
            self.history.push(self.board);
        }
        self.show(board);
    }

    /// Shows a board. The cursor keeps its row and column, as far as the new board has them.
    fn show(&mut self, board: Board) {
        let ((row, column), size) = (self.size().locate(self.cursor), board.size());
        self.board = board;
        self.select(row.min(size.rows() - 1) * size.columns() + column.min(size.columns() - 1));
    }

    pub(super) fn undo(&mut self) {
        if let Some(board) = self.history.pop() {
            self.show(board);
        }
    }

    fn edited(&self, edit: impl FnOnce(&mut [u64])) -> Board {
        let mut tiles: Vec<u64> = self.board.tiles().collect();
        edit(&mut tiles);
        Board::from_tiles(self.size(), &tiles).unwrap_or(self.board)
    }

    /// Puts a tile, or 0 for none, in the cursor's cell.
    pub(super) fn set(&mut self, tile: u64) {
        self.replace(self.edited(|tiles| tiles[self.cursor] = tile));
    }

    pub(super) fn double(&mut self) {
        self.set((self.tile() * 2).clamp(2, Board::MAX_SET_UP_TILE));
    }

    pub(super) fn halve(&mut self) {
        self.set(if self.tile() > 2 { self.tile() / 2 } else { 0 });
    }

    /// Swaps the cursor's cell with another, and follows its tile there.
    pub(super) fn swap_with(&mut self, cell: usize) {
        self.replace(self.edited(|tiles| tiles.swap(self.cursor, cell)));
        self.select(cell);
    }

    /// Adds a digit to the number being typed if some tile starts that way, or else begins a new
    /// number. It returns `false` if no tile starts with the digit.
    pub(super) fn type_digit(&mut self, digit: char) -> bool {
        let longer = format!("{}{digit}", self.typed);
        if !self.typed.is_empty()
            && let Some(tile) = value_starting(&longer)
        {
            // The whole number is one step to undo.
            (self.board, self.typed) = (self.edited(|tiles| tiles[self.cursor] = tile), longer);
        } else if let Some(tile) = value_starting(&digit.to_string()) {
            self.set(tile);
            self.typed = digit.into();
        } else {
            return false;
        }
        true
    }

    /// Adds or removes rows at the bottom and columns on the right. It does nothing if that size is
    /// not supported.
    pub(super) fn resize_by(&mut self, rows: isize, columns: isize) {
        let rows = self.size().rows().saturating_add_signed(rows);
        let Some(size) = Size::new(rows, self.size().columns().saturating_add_signed(columns))
        else {
            return;
        };
        let old = self.board.rows();
        let kept = |(row, column): (usize, usize)| old.get(row)?.get(column).copied();
        let tiles: Vec<u64> =
            (0..size.cells()).map(|cell| kept(size.locate(cell)).unwrap_or(0)).collect();
        self.replace(Board::from_tiles(size, &tiles).unwrap_or(self.board));
    }
}
