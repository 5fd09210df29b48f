//! One board as text: rows of tiles, a 2048verse position link, or the original game's saved state.
//!
//! ```
//! use replay2048_record::position;
//!
//! let board = position::read("https://2048verse.com/p/1200000000003300")?.board;
//! assert_eq!(position::to_rows(&board), "2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0");
//! assert_eq!(position::read(&position::to_rows(&board))?.board, board);
//! # Ok::<(), position::PositionError>(())
//! ```
//!
//! A board that is read may have no move left. [`Board::check_set_up`] says whether it can be played.

mod link;
mod rows;
mod saved_state;
mod shown;

use std::fmt;

use replay2048_core::{Board, Size};

pub use self::rows::to_rows;
use crate::{ReadError, text};

/// The longest text that is read as a position.
pub(crate) const MAX_BYTES: usize = 1 << 20;

/// A board as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The tiles.
    pub board: Board,
    /// The score in a saved state, or under a board that `show` printed. A game from the board
    /// still starts at 0.
    pub saved_score: Option<u64>,
}

impl Position {
    /// Returns the board, or an error if it is not of the size wanted.
    pub fn of_size(self, wanted: Option<Size>) -> Result<Board, PositionError> {
        let found = self.board.size();
        match wanted.filter(|&wanted| wanted != found) {
            Some(wanted) => Err(PositionError::WrongSize { wanted, found }),
            None => Ok(self.board),
        }
    }

    /// A sentence for the user on anything that a game from this board will not carry over.
    pub fn notice(&self) -> Option<String> {
        let score = text::grouped(self.saved_score.filter(|&score| score > 0)?);
        Some(format!("the saved score of {score} is not carried over: a set-up game starts at 0"))
    }
}

/// Why text did not give a board. It displays as one line that is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    /// The text looks like none of the formats.
    #[error(
        "a board is rows of tiles, such as \"2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0\", a 2048verse \
         position link, or the original game's saved state"
    )]
    NotABoard,
    /// The text is longer than 1 MiB.
    #[error("it is larger than 1 MiB, which no board is")]
    TooLong,
    /// The file or stream failed, or is not Unicode text.
    #[error(transparent)]
    Unreadable(ReadError),
    /// The text is in one of the formats, and has this mistake.
    #[error("{0}")]
    Malformed(String),
    /// The board is not of the size asked for.
    #[error("the board is {found}, not the {wanted} asked for")]
    WrongSize {
        /// The size asked for.
        wanted: Size,
        /// The board's actual size.
        found: Size,
    },
}

fn malformed(mistake: impl fmt::Display) -> PositionError {
    // `ReadError` shortens the message, which may quote the input, and makes it printable.
    PositionError::Malformed(ReadError::malformed(mistake).to_string())
}

/// Reads a board in any of the formats, detected from its content. A link is only text: nothing is
/// fetched.
pub fn read(text: &str) -> Result<Position, PositionError> {
    read_bytes(text.as_bytes())
}

pub(crate) fn read_bytes(bytes: &[u8]) -> Result<Position, PositionError> {
    if bytes.len() > MAX_BYTES {
        return Err(PositionError::TooLong);
    }
    let text = text::decode(bytes).map_err(|error| PositionError::Unreadable(error.into()))?;
    let unfenced = text::split_fence(&text).map_or(&*text, |(_, inside)| inside);
    let (text, saved_score) = shown::without_last_line(unfenced);
    // A tab at either end may be a spreadsheet's blank cell.
    let is_margin = |symbol: char| symbol.is_whitespace() && symbol != '\t';
    // Consoles and chats put quotes around what is copied from them.
    let unquoted = text.trim_matches(is_margin).trim_matches(['"', '\'', '`', '<', '>']);
    let bare = unquoted.trim();
    let board = if bare.starts_with('{') {
        return saved_state::read(serde_json::from_str::<String>(text).as_deref().unwrap_or(bare));
    } else if let Some(cells) = link::cells_in(bare) {
        link::read(cells)?
    } else if rows::recognises(unquoted) {
        rows::read(unquoted)?
    } else {
        return Err(PositionError::NotABoard);
    };
    Ok(Position { board, saved_score })
}

/// Builds a board from its values, row by row. The error names any value that is not a tile.
fn board_of(size: Size, tiles: &[u64]) -> Result<Board, PositionError> {
    let is_tile = |tile: u64| tile == 0 || (tile > 1 && tile.is_power_of_two());
    if let Some(cell) = tiles.iter().position(|&tile| !is_tile(tile)) {
        return Err(not_a_tile(size, cell, tiles[cell]));
    }
    let too_large = replay2048_core::InvalidSetUp::TileTooLarge;
    let largest = tiles.iter().copied().max().unwrap_or(0);
    Board::from_tiles(size, tiles).map_err(|_| malformed(too_large(largest)))
}

fn not_a_tile(size: Size, cell: usize, value: impl fmt::Display) -> PositionError {
    let (row, column) = size.locate(cell);
    let (row, column) = (row + 1, column + 1);
    malformed(format_args!(
        "row {row}, column {column}: {value} is not a tile, which is a power of two from 2 up"
    ))
}

fn size_of(rows: usize, columns: usize) -> Result<Size, PositionError> {
    Size::new(rows, columns).ok_or_else(|| {
        malformed(format_args!(
            "the board is {rows}x{columns}, and must have 2 to 8 rows and 2 to 8 columns"
        ))
    })
}
