//! Aligned columns for a terminal.

use std::fmt;

use replay2048_record::text::printable;
use unicode_width::UnicodeWidthStr;

/// Formats the value, or gives an empty cell for `None`.
pub(crate) fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) struct Table<const COLUMNS: usize> {
    is_numeric: [bool; COLUMNS],
    rows: Vec<[String; COLUMNS]>,
}

impl<const COLUMNS: usize> Table<COLUMNS> {
    /// Starts a table. A heading that starts with `>` marks a column of numbers, which is aligned
    /// right.
    pub(crate) fn new(headings: [&str; COLUMNS]) -> Self {
        Self {
            is_numeric: headings.map(|heading| heading.starts_with('>')),
            rows: vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())],
        }
    }

    pub(crate) fn push(&mut self, row: [String; COLUMNS]) {
        self.rows.push(row.map(|cell| printable(&cell).into_owned()));
    }
}

/// Writes no final newline.
impl<const COLUMNS: usize> fmt::Display for Table<COLUMNS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths: [usize; COLUMNS] = std::array::from_fn(|column| {
            self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0)
        });
        for (index, row) in self.rows.iter().enumerate() {
            let cells =
                row.iter().zip(widths).zip(self.is_numeric).map(|((cell, width), is_numeric)| {
                    let padding = " ".repeat(width - cell.width());
                    if is_numeric { padding + cell } else { cell.clone() + &padding }
                });
            let line = cells.collect::<Vec<_>>().join("  ");
            write!(f, "{}{}", if index == 0 { "" } else { "\n" }, line.trim_end())?;
        }
        Ok(())
    }
}
