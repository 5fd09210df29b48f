//! Rows of tile values: `2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0`.

use replay2048_core::Board;

use super::{PositionError, board_of, malformed, not_a_tile, size_of};
use crate::text::counted;

/// What may end a row, strongest first. The first kind that the text has between two cells does,
/// and the others then only part its cells. So JSON's lists and a spreadsheet's lines are both read.
const ROW_ENDS: [&[char]; 5] = [&['[', ']'], &['/'], &['\n', '\r'], &[';'], &['|']];
const EMPTY_CELLS: [&str; 4] = [".", "·", "-", "_"];

/// The board on one line, with `/` between its rows and 0 for an empty cell.
pub fn to_rows(board: &Board) -> String {
    let line = |row: &Vec<u64>| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    board.rows().iter().map(line).collect::<Vec<_>>().join("/")
}

fn words(text: &str) -> Vec<&str> {
    let ends_a_row = |symbol| ROW_ENDS.iter().any(|ends| ends.contains(&symbol));
    let is_gap =
        |symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | '"') || ends_a_row(symbol);
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

/// Whether a spreadsheet's row has a cell with nothing in it. Skipping that would shift the others.
fn has_blank_cell(row: &str) -> bool {
    [',', ';', '\t'].into_iter().any(|delimiter| {
        let cells: Vec<&str> = row.split(delimiter).collect();
        // Beside several words, it only indents or ends the row.
        let parts_cells = cells.len() > 1 && cells.iter().all(|cell| words(cell).len() < 2);
        parts_cells && cells.iter().any(|cell| words(cell).is_empty())
    })
}

/// `None` unless there are several.
fn rows(text: &str) -> Option<Vec<Vec<&str>>> {
    let split = |ends: &[char]| text.split(ends).map(words).filter(|row| !row.is_empty()).collect();
    ROW_ENDS.into_iter().map(split).find(|rows: &Vec<_>| rows.len() > 1)
}

fn value(cell: &str) -> Option<u64> {
    if EMPTY_CELLS.contains(&cell) { Some(0) } else { cell.parse().ok() }
}

/// Most of its words are cells, so that a slip is named, and a path or a sentence is left alone.
pub(super) fn recognises(text: &str) -> bool {
    let words = words(text);
    let cells = words.iter().filter(|word| value(word).is_some()).count();
    cells >= 3 && 2 * cells > words.len()
}

pub(super) fn read(text: &str) -> Result<Board, PositionError> {
    if !text.starts_with('[') && text.split(['/', '\n', '\r']).any(has_blank_cell) {
        return Err(malformed("a cell is blank: write 0 for an empty one"));
    }
    let one_row = || malformed("the board has only one row: put / between its rows");
    let rows = rows(text).ok_or_else(one_row)?;
    let columns = rows[0].len();
    if let Some(odd) = rows.iter().position(|row| row.len() != columns) {
        let (number, cells) = (odd + 1, counted(rows[odd].len(), "cell"));
        return Err(malformed(format_args!("row {number} has {cells}, but row 1 has {columns}")));
    }
    let size = size_of(rows.len(), columns)?;
    let cells = rows.iter().flatten().enumerate();
    let tiles = cells.map(|(cell, word)| value(word).ok_or_else(|| not_a_tile(size, cell, word)));
    board_of(size, &tiles.collect::<Result<Vec<_>, _>>()?)
}
