//! Reading rows from text: CSV with any usual delimiter, or a plain list.

use replay2048_contest::names::has_email_address;

use super::columns::{heading_position, is_heading_row};
use super::row::RosterRow;
use super::{Error, words};

/// The delimiters, in order of preference. Tab and semicolon come before the comma, since a name
/// may contain a comma.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// A control character that stands for no delimiter, so that each line is one cell.
const NO_DELIMITER: u8 = 0x1f;
/// A sentinel line that is added to the text. If it is not read back, an unclosed quote has
/// swallowed it. No text contains a NUL.
const END: &str = "\0";

/// Splits text into rows, with the delimiter that fits best. `chosen` holds the columns that the
/// organiser named.
pub(super) fn read(text: &str, chosen: &[String]) -> Result<Vec<RosterRow>, Error> {
    // An old program may end the file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a').replace("\r\n", "\n").replace('\r', "\n");
    let (first, rest) = text.split_once('\n').unwrap_or((&text, ""));
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] =
        first.trim_matches('"').as_bytes()
    {
        return checked(split(&format!("\n{rest}"), *delimiter), chosen);
    }
    let lines = split(&text, NO_DELIMITER);
    if is_list_under_heading(&lines.rows, chosen) && !text.contains("\",") {
        return checked(lines, chosen);
    }
    let rows_split =
        |split: &Split| split.rows.iter().filter(|row| row.cells.keys().any(|&at| at > 0)).count();
    let splits = DELIMITERS.into_iter().rev().map(|delimiter| split(&text, delimiter));
    let best = splits.max_by_key(|split| {
        let has_headings =
            split.rows.iter().any(|row| row.cells.len() > 1 && is_heading_row(row, chosen));
        (has_headings, rows_split(split), split.delimiters)
    });
    checked(best.unwrap_or(lines), chosen)
}

/// Whether the text is one heading over lines such as `Lovelace, Ada`, whose commas are part of the
/// names.
fn is_list_under_heading(lines: &[RosterRow], chosen: &[String]) -> bool {
    let is_one_name = |line: &str| {
        !line.contains(['\t', ';'])
            && line.split(',').skip(1).all(|part| part.starts_with(' ') && !has_email_address(part))
    };
    // A row of several headings must be split, whatever stands above it.
    let has_headings = |line: &str| {
        line.contains([',', '|'])
            && line.split([',', '|']).any(|cell| words::heading(cell).is_some())
    };
    heading_position(lines, chosen).is_some_and(|heading| {
        lines[heading..]
            .iter()
            .flat_map(RosterRow::texts)
            .all(|line| is_one_name(line) && !has_headings(line))
    })
}

/// The result of splitting the text with one delimiter.
struct Split {
    rows: Vec<RosterRow>,
    /// The number of cells in each of the rows, blank ones included.
    widths: Vec<usize>,
    delimiters: usize,
    is_quote_open: bool,
}

fn split(text: &str, delimiter: u8) -> Split {
    let text = format!("{text}\n{END}");
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::ByteRecord::new());
    let mut split =
        Split { rows: Vec::new(), widths: Vec::new(), delimiters: 0, is_quote_open: true };
    let (mut start, mut line, mut follows_blank) = (0, 1, false);
    while reader.read_byte_record(&mut record).unwrap_or(false) {
        let end = reader.position().byte() as usize;
        let source = text.get(start..end).unwrap_or_default();
        // The CSV reader skips empty lines, so they are counted here.
        let empty_lines = source.len() - source.trim_start_matches('\n').len();
        let mut row = RosterRow::new(line + empty_lines, follows_blank || empty_lines > 0);
        (start, line) = (end, line + source.matches('\n').count());
        if source.trim() == END {
            split.is_quote_open = false;
            break;
        }
        for (column, cell) in record.iter().enumerate() {
            row.set(column, &String::from_utf8_lossy(cell));
        }
        // In `"Ace" Adams`, the quotes are part of the name.
        if record.len() == 1 && !source.trim().ends_with('"') {
            row.set(0, source);
        }
        split.delimiters += record.len() - 1;
        follows_blank = row.texts().all(is_decoration);
        if !follows_blank {
            split.rows.push(row);
            split.widths.push(record.len());
        }
    }
    split
}

/// Whether a cell is a ruled line under the headings, or a code fence around text that was copied
/// from a chat.
fn is_decoration(cell: &str) -> bool {
    cell.starts_with("```") || cell.len() >= 3 && cell.chars().all(|symbol| "-=:".contains(symbol))
}

/// Refuses text whose cells may have slipped out of their columns.
fn checked(split: Split, chosen: &[String]) -> Result<Vec<RosterRow>, Error> {
    let Split { rows, widths, is_quote_open, .. } = split;
    if is_quote_open && let Some(last) = rows.last() {
        return Err(Error::OpenQuote { line: last.line });
    }
    if let Some(headings) = heading_position(&rows, chosen) {
        let is_wider =
            |row: &&RosterRow| row.cells.keys().any(|&column| column >= widths[headings]);
        if let Some(row) = rows[headings..].iter().find(is_wider) {
            return Err(Error::ExtraCells { line: row.line });
        }
    }
    Ok(rows)
}
