//! Rows of tile values: `2 4 0 0/0 0 0 0/0 0 0 0/8 8 0 0`.
//!
//! `2.0` and `2,048` are tiles. A row may end in a comma if the board has a 0 elsewhere, unless one
//! more column would make the board square.

use replay2048_core::Board;

use super::{PositionError, board_of, malformed, not_a_tile, size_of};
use crate::text::{self, counted, grouped};

/// The row separators, in order of precedence. The first kind that appears between two cells ends
/// the rows, and the others then only separate cells. That way both JSON's lists and a
/// spreadsheet's lines can be read.
const ROW_SEPARATORS: [&[char]; 5] = [&['[', ']'], &['/'], &['\n', '\r'], &[';'], &['|']];
const EMPTY_CELLS: [&str; 4] = [".", "·", "-", "_"];
const THOUSANDS_SEPARATORS: [&str; 5] = [",", ".", " ", "\u{a0}", "\u{202f}"];

/// The board on one line, with `/` between its rows and 0 for an empty cell.
pub fn to_rows(board: &Board) -> String {
    let line = |row: &Vec<u64>| row.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
    board.rows().iter().map(line).collect::<Vec<_>>().join("/")
}

fn words(text: &str) -> Vec<&str> {
    let ends_a_row = |symbol| ROW_SEPARATORS.iter().any(|ends| ends.contains(&symbol));
    let is_gap =
        |symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | '"') || ends_a_row(symbol);
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

/// Splits the text into rows, including blank ones. Returns `None` unless several rows have cells.
fn split_rows(text: &str) -> Option<Vec<&str>> {
    let has_several = |rows: &Vec<&str>| rows.iter().filter(|row| has_cells(row)).count() > 1;
    ROW_SEPARATORS.into_iter().map(|ends| split_at(text, ends)).find(has_several)
}

fn split_at<'a>(text: &'a str, ends: &[char]) -> Vec<&'a str> {
    let parts = text.split(ends);
    match ends {
        // A list's row is what an innermost pair of brackets holds.
        ['[', ']'] if text.trim_start().starts_with('[') => {
            let lists = text.split('[').filter_map(|part| part.split_once(']'));
            let rows: Vec<&str> = lists.map(|(row, _)| row).collect();
            let is_all = rows.iter().flat_map(|row| words(row)).eq(words(text));
            if is_all { rows } else { parts.filter(|part| has_cells(part)).collect() }
        }
        // An empty line is only spacing. With any other separator, an empty part is a blank row.
        ['\n', '\r'] => {
            let has_tabs = text.split(ends).any(|line| line.trim().contains('\t'));
            let is_spacing =
                |line: &str| line.trim().is_empty() && !(has_tabs && line.contains('\t'));
            parts.filter(|line| !is_spacing(line)).collect()
        }
        _ => {
            let inside = text.trim().trim_matches(ends);
            // `|2 4|` on each line has two row ends together.
            inside
                .split(ends)
                .filter(|part| has_cells(part) || !part.contains(['\n', '\r']))
                .collect()
        }
    }
}

fn has_cells(text: &str) -> bool {
    !words(text).is_empty()
}

/// The index of the first blank cell in a row of a spreadsheet or table. Skipping that cell would
/// shift the others.
fn blank_cell(row: &str, may_end_in_delimiter: bool) -> Option<usize> {
    let in_borders = row.trim().strip_prefix('|').and_then(|row| row.strip_suffix('|'));
    [',', ';', '\t', '|'].into_iter().find_map(|delimiter| {
        let cells: Vec<&str> = in_borders.unwrap_or(row).split(delimiter).collect();
        // If a cell has several words, this delimiter only indents or ends the row.
        if cells.iter().any(|cell| words(cell).len() > 1) {
            return None;
        }
        let blank = cells.iter().position(|cell| !has_cells(cell))?;
        let ends_row = blank + 1 == cells.len() && may_end_in_delimiter && in_borders.is_none();
        (!ends_row).then_some(blank)
    })
}

/// Refuses blank rows and cells, instead of reading them as 0. A spreadsheet drops blank rows and
/// columns at the edge of what it saves, so the size of such a board cannot be known.
fn check_blanks(rows: &[&str], is_list: bool) -> Result<(), PositionError> {
    let writes_empties = rows.iter().flat_map(|row| words(row)).any(|word| value(word) == Some(0));
    for (number, row) in (1..).zip(rows) {
        // Someone who writes out empty cells did not mean a last comma as another one, unless it
        // would make the board square.
        let may_end_in_delimiter =
            is_list || (writes_empties && words(row).len() + 1 != rows.len());
        if !has_cells(row) {
            let advice = "write 0 for each empty cell, or remove the row";
            return Err(malformed(format_args!("row {number} is blank: {advice}")));
        } else if let Some(cell) = blank_cell(row, may_end_in_delimiter) {
            let (column, advice) =
                (cell + 1, "write 0 for an empty one, or remove the extra separator");
            return Err(malformed(format_args!(
                "row {number}, column {column}: a cell is blank: {advice}"
            )));
        }
    }
    Ok(())
}

fn value(cell: &str) -> Option<u64> {
    // NumPy and pandas write `2.`, `2.0` or `2.0e+00`.
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
    let float = || cell.parse().ok().filter(is_whole).map(|number| number as u64);
    if EMPTY_CELLS.contains(&cell) { Some(0) } else { cell.parse().ok().or_else(float) }
}

/// Replaces `2,048` and the like with `2048`. That cannot mean two cells, since 48 is not a tile.
fn without_thousands_separators(text: &str) -> String {
    let tiles = (10..=Board::MAX_SET_UP_TILE.ilog2()).rev().map(|exponent| 1 << exponent);
    let mut text = text.to_owned();
    for tile in tiles {
        for mark in THOUSANDS_SEPARATORS {
            let marked = grouped(tile).replace(',', mark);
            let mut parts = text.split(&marked);
            let mut plain = parts.next().unwrap_or_default().to_owned();
            for after in parts {
                // In `1.024e+03`, the point is a decimal one.
                let is_float = after.starts_with(|next| matches!(next, '0'..='9' | 'e' | 'E'));
                plain += &if is_float { marked.clone() } else { tile.to_string() };
                plain += after;
            }
            text = plain;
        }
    }
    text
}

/// An error for the first word that is not a number, such as a title. That is the likely cause of
/// uneven rows.
fn stray_text(text: &str) -> Option<PositionError> {
    let is_gap = |symbol: char| symbol.is_whitespace() || matches!(symbol, ',' | ';' | '|');
    let stray =
        text.split(is_gap).find(|part| words(part).iter().any(|word| value(word).is_none()))?;
    let (line, _) = text::position(text, stray.as_ptr().addr() - text.as_ptr().addr());
    Some(malformed(format_args!(
        "line {line}: {stray} is not a tile; give only the board's cells, with no title or heading"
    )))
}

/// Whether most of the words are cells. A board with a typo then gets a precise error, while a path
/// or a sentence is not taken for a board.
pub(super) fn recognises(text: &str) -> bool {
    let words = words(text);
    let cells = words.iter().filter(|word| value(word).is_some()).count();
    // A spreadsheet's board may have only a tile or two among its blank cells.
    let is_sparse = cells == words.len() && text.matches([',', ';', '\t']).count() >= 2;
    (cells >= 3 && 2 * cells > words.len()) || (cells > 0 && is_sparse)
}

pub(super) fn read(text: &str) -> Result<Board, PositionError> {
    let text = without_thousands_separators(text);
    let rows = even_rows(&text).map_err(|uneven| stray_text(&text).unwrap_or(uneven))?;
    let size = size_of(rows.len(), rows[0].len())?;
    let cells = rows.iter().flatten().enumerate();
    let tiles = cells.map(|(cell, word)| value(word).ok_or_else(|| not_a_tile(size, cell, word)));
    board_of(size, &tiles.collect::<Result<Vec<_>, _>>()?)
}

/// The cells of each row, if there are several rows and all are the same length.
fn even_rows(text: &str) -> Result<Vec<Vec<&str>>, PositionError> {
    let rows = split_rows(text);
    let lines = || text.split(['\n', '\r']).filter(|line| !line.is_empty()).collect();
    check_blanks(&rows.clone().unwrap_or_else(lines), text.trim_start().starts_with('['))?;
    let one_row = || malformed("the board has only one row: put / between its rows");
    let rows: Vec<Vec<&str>> = rows.ok_or_else(one_row)?.into_iter().map(words).collect();
    let columns = rows[0].len();
    if let Some(odd) = rows.iter().position(|row| row.len() != columns) {
        let (number, cells) = (odd + 1, counted(rows[odd].len(), "cell"));
        return Err(malformed(format_args!("row {number} has {cells}, but row 1 has {columns}")));
    }
    Ok(rows)
}
