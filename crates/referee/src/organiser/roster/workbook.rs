//! Reading rows from an `.xlsx` workbook.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use replay2048_contest::names::search_key;

use super::row::RosterRow;
use super::{Error, MAX_BYTES};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// The rows of the sheet with this name, or else of the only visible sheet that has any.
pub(super) fn read(bytes: &[u8], wanted: Option<&str>) -> Result<Vec<RosterRow>, Error> {
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    if let Some(wanted) = wanted {
        let names: Vec<String> = sheets.into_iter().map(|sheet| sheet.name).collect();
        let exact = names.iter().find(|&name| name == wanted);
        return match exact.or(names.iter().find(|name| search_key(name) == search_key(wanted))) {
            Some(name) => rows_of(&mut workbook, name),
            None => Err(Error::WhichSheet(names)),
        };
    }
    let (mut names, mut rows) = (Vec::new(), Vec::new());
    for sheet in sheets.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let found = rows_of(&mut workbook, &sheet.name)?;
        if !found.is_empty() {
            names.push(sheet.name);
            rows = found;
        }
    }
    if names.len() > 1 { Err(Error::WhichSheet(names)) } else { Ok(rows) }
}

/// Reads a sheet's rows cell by cell, since one stray cell far from the others would make a dense
/// range huge.
fn rows_of(workbook: &mut Workbook, sheet: &str) -> Result<Vec<RosterRow>, Error> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let (mut rows, mut bytes) = (Vec::<RosterRow>::new(), 0);
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let (text, (row, column)) = (cell_text(cell.get_value()), cell.get_position());
        if text.trim().is_empty() {
            continue;
        }
        // A small file can unpack to any size.
        bytes += text.len() + size_of::<String>();
        if bytes > MAX_BYTES {
            return Err(Error::TooLarge);
        }
        let (line, last_line) = (row as usize + 1, rows.last().map_or(0, |row| row.line));
        if line != last_line {
            rows.push(RosterRow::new(line, line > last_line + 1));
        }
        if let Some(row) = rows.last_mut() {
            row.set(column as usize, &text);
        }
    }
    rows.retain(|row| !row.cells.is_empty());
    Ok(rows)
}

fn cell_text(value: &DataRef) -> String {
    match value {
        DataRef::String(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        // What was typed is lost, as when a spreadsheet takes `June 2` for a date.
        DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => {
            super::words::DATE.into()
        }
        DataRef::Empty => String::new(),
    }
}

fn unreadable(error: XlsxError) -> Error {
    Error::Workbook(error.to_string())
}
