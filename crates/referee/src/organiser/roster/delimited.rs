//! Rows from text: CSV with any usual delimiter, or a plain list.

use replay2048_contest::names::has_email_address;

use super::columns::{heading_position, is_heading_row};
use super::table::Row;
use super::{Error, words};

/// A name may have a comma in it, so the comma gives way to those before it.
const DELIMITERS: [u8; 4] = *b"\t;,|";
/// As a delimiter, it leaves each line whole.
const NO_DELIMITER: u8 = 0x1f;
/// A last line of our own, which a quote that is never closed would swallow. No text has a NUL.
const END: &str = "\0";

/// `chosen` has the columns that the organiser named.
pub(super) fn read(text: &str, chosen: &[String]) -> Result<Vec<Row>, Error> {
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
        |it: &Split| it.rows.iter().filter(|row| row.cells.keys().any(|&at| at > 0)).count();
    let splits = DELIMITERS.into_iter().rev().map(|delimiter| split(&text, delimiter));
    let best = splits.max_by_key(|it| {
        let has_headings =
            it.rows.iter().any(|row| row.cells.len() > 1 && is_heading_row(row, chosen));
        (has_headings, rows_split(it), it.delimiters)
    });
    checked(best.unwrap_or(lines), chosen)
}

/// Whether one heading stands over lines such as `Lovelace, Ada`, whose commas then divide nothing.
fn is_list_under_heading(lines: &[Row], chosen: &[String]) -> bool {
    let is_one_name = |line: &str| {
        !line.contains(['\t', ';'])
            && line.split(',').skip(1).all(|part| part.starts_with(' ') && !has_email_address(part))
    };
    // A row of several headings must be split, whatever stands above it.
    let has_headings = |line: &str| {
        line.contains([',', '|']) && line.split([',', '|']).any(|it| words::heading(it).is_some())
    };
    heading_position(lines, chosen).is_some_and(|heading| {
        lines[heading..].iter().flat_map(Row::texts).all(|it| is_one_name(it) && !has_headings(it))
    })
}

struct Split {
    rows: Vec<Row>,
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
        // The reader passes over empty lines.
        let empty_lines = source.len() - source.trim_start_matches('\n').len();
        let mut row = Row::new(line + empty_lines, follows_blank || empty_lines > 0);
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

/// A rule under the headings, or the fence around text that was copied from a chat.
fn is_decoration(cell: &str) -> bool {
    cell.starts_with("```") || cell.len() >= 3 && cell.chars().all(|symbol| "-=:".contains(symbol))
}

/// Refuses text whose cells may have slipped out of their columns.
fn checked(split: Split, chosen: &[String]) -> Result<Vec<Row>, Error> {
    let Split { rows, widths, is_quote_open, .. } = split;
    if let Some(last) = rows.last().filter(|_| is_quote_open) {
        return Err(Error::OpenQuote { line: last.line });
    }
    if let Some(headings) = heading_position(&rows, chosen) {
        let is_wider = |row: &&Row| row.cells.keys().any(|&column| column >= widths[headings]);
        if let Some(row) = rows[headings..].iter().find(is_wider) {
            return Err(Error::ExtraCells { line: row.line });
        }
    }
    Ok(rows)
}
