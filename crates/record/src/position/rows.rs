//! Rows of tile values: `2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0`.

use replay2048_core::Board;

use super::{PositionError, board_of, malformed, not_a_tile, size_of};
use crate::text::counted;

/// With brackets among them, the rows of our JSON output are read too.
const ROW_ENDS: [char; 7] = ['/', '\n', '\r', ';', '|', '[', ']'];
const EMPTY_CELLS: [&str; 4] = [".", "·", "-", "_"];

/// The board on one line, with `/` between its rows and 0 for an empty cell.
pub fn to_rows(board: &Board) -> String {
    let line = |row: &Vec<u64>| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    board.rows().iter().map(line).collect::<Vec<_>>().join("/")
}

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let is_gap = |symbol: char| symbol.is_whitespace() || symbol == ',';
    text.split(ROW_ENDS)
        .map(move |row| row.split(is_gap).filter(|cell| !cell.is_empty()).collect::<Vec<_>>())
        .filter(|row| !row.is_empty())
}

fn value(cell: &str) -> Option<u64> {
    if EMPTY_CELLS.contains(&cell) { Some(0) } else { cell.parse().ok() }
}

/// Most of its words are cells, so that a slip is named, and a path or a sentence is left alone.
pub(super) fn recognises(text: &str) -> bool {
    let words: Vec<&str> = rows(text).flatten().collect();
    let cells = words.iter().filter(|word| value(word).is_some()).count();
    cells >= 2 && 2 * cells > words.len()
}

pub(super) fn read(text: &str) -> Result<Board, PositionError> {
    let rows: Vec<Vec<&str>> = rows(text).collect();
    let columns = rows.first().map_or(0, Vec::len);
    if rows.len() == 1 {
        return Err(malformed("the board has only one row: put / between its rows"));
    } else if let Some(odd) = rows.iter().position(|row| row.len() != columns) {
        let (number, cells) = (odd + 1, counted(rows[odd].len(), "cell"));
        return Err(malformed(format_args!("row {number} has {cells}, but row 1 has {columns}")));
    }
    let size = size_of(rows.len(), columns)?;
    let cells = rows.iter().flatten().enumerate();
    let tiles = cells.map(|(cell, word)| value(word).ok_or_else(|| not_a_tile(size, cell, word)));
    board_of(size, &tiles.collect::<Result<Vec<_>, _>>()?)
}
