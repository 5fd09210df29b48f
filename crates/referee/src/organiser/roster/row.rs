//! One row of a roster, whether it came from text or from a workbook.

use std::collections::{BTreeMap, BTreeSet};

use replay2048_contest::names::has_email_address;

/// A row that is not blank.
pub(super) struct RosterRow {
    /// The row's line in a text file, or its number in a sheet, from 1.
    pub(super) line: usize,
    pub(super) follows_blank: bool,
    /// The cells that are not blank, by column from 0.
    pub(super) cells: BTreeMap<usize, String>,
}

impl RosterRow {
    pub(super) fn new(line: usize, follows_blank: bool) -> Self {
        Self { line, follows_blank, cells: BTreeMap::new() }
    }

    pub(super) fn set(&mut self, column: usize, text: &str) {
        // Pasted text and joined files often contain these invisible characters.
        let text = text.trim_matches(|symbol: char| {
            symbol.is_whitespace()
                || matches!(
                    symbol,
                    '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202c}'
                )
        });
        if !text.is_empty() {
            self.cells.insert(column, text.to_owned());
        }
    }

    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.values().map(String::as_str)
    }

    /// The text of a row that has only one cell.
    pub(super) fn only_text(&self) -> Option<&str> {
        if self.cells.len() == 1 { self.texts().next() } else { None }
    }

    /// The row's e-mail addresses in lower case, if it has any.
    pub(super) fn addresses(&self) -> Option<BTreeSet<String>> {
        let addresses = self.texts().filter(|text| has_email_address(text));
        let addresses: BTreeSet<_> = addresses.map(str::to_lowercase).collect();
        if addresses.is_empty() { None } else { Some(addresses) }
    }
}
