//! Reading the players' names from a roster: a plain list, CSV, TSV or an `.xlsx` workbook.
//!
//! Names are public, and sealed into games. So a roster that can be read in two ways is refused.
//!
//! ```
//! use replay2048_referee::roster::{self, Choice};
//!
//! let file = "Chess club\n\nE-mail;Name\nada@example.org;Ada\n";
//! assert_eq!(roster::read(file.as_bytes(), &Choice::default())?.names, ["Ada"]);
//! # Ok::<(), roster::Error>(())
//! ```

mod columns;
mod delimited;
mod error;
mod row;
#[cfg(test)]
mod tests;
mod words;
mod workbook;

use std::collections::HashMap;

use replay2048_contest::names::{has_email_address, normalize};
use replay2048_record::text::{self, is_unprintable};

use self::columns::Layout;
pub use self::error::Error;
use self::error::numbered;
use self::row::RosterRow;

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 16 << 20;

/// The organiser's choice of columns and sheet, for a roster that is ambiguous.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// Columns, each by its heading or its number from 1. Several are joined with spaces.
    pub columns: Vec<String>,
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
    /// Whether to read teams too, and from where.
    pub teams: Teams,
}

/// Where a roster's teams are read from.
#[derive(Clone, Debug, Default)]
pub enum Teams {
    /// They are not read.
    #[default]
    Ignored,
    /// The column with a heading such as `Team`, if there is one.
    ByHeading,
    /// This column, by its heading or its number from 1.
    Column(String),
}

/// What was read from a roster.
#[derive(Clone, Debug)]
pub struct Roster {
    /// The names, in the roster's order, each once.
    pub names: Vec<String>,
    /// The team of each name that has one.
    pub teams: HashMap<String, String>,
    /// The number of the column of teams.
    team_column: Option<usize>,
    /// The columns that were used, by number, each with its first cell.
    columns: Vec<(usize, String)>,
    /// The lines that were skipped, by number, each with its first cell.
    skipped: Vec<(usize, String)>,
}

impl Roster {
    /// A sentence that says which columns gave the names, and which lines were passed over.
    pub fn explanation(&self) -> String {
        let mut text = format!("the names are from {}", numbered("column", &self.columns));
        if let Some(column) = self.team_column {
            text += &format!(", and the teams from column {column}");
        }
        if !self.skipped.is_empty() {
            text += "; passed over as titles, headings or totals: ";
            text += &numbered("line", &self.skipped);
        }
        text
    }
}

/// Reads the names in a roster.
pub fn read(bytes: &[u8], choice: &Choice) -> Result<Roster, Error> {
    let rows = match bytes {
        _ if bytes.len() > MAX_BYTES => return Err(Error::TooLarge),
        [b'P', b'K', 3, 4, ..] => workbook::read(bytes, choice.sheet.as_deref())?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err(Error::Workbook("it is an .xls file, or has a password".into()));
        }
        _ if choice.sheet.is_some() => return Err(Error::NoSheets),
        _ => delimited::read(&text::decode(bytes)?, &choice.columns)?,
    };
    let layout = Layout::find(&rows, &choice.columns)?;
    let team_column = match &choice.teams {
        Teams::Ignored => None,
        Teams::ByHeading => layout.team_column(None)?,
        Teams::Column(column) => layout.team_column(Some(column))?,
    };
    let mut teams = HashMap::new();
    let (mut names, mut seen) = (Vec::new(), HashMap::<String, &RosterRow>::new());
    for &row in &layout.players {
        let name = name_in(row, &layout.columns)?;
        if let Some(team) = team_column.map_or(Ok(None), |column| team_in(row, column))? {
            teams.insert(name.clone(), team);
        }
        match seen.get(&name) {
            // The same name and address is one person who signed up twice. Without an address, it
            // could be two people.
            Some(first)
                if first
                    .addresses()
                    .is_some_and(|addresses| Some(addresses) == row.addresses()) => {}
            Some(first) => return Err(Error::Repeated { name, lines: [first.line, row.line] }),
            None => {
                seen.insert(name.clone(), row);
                names.push(name);
            }
        }
    }
    if names.is_empty() {
        return Err(Error::Empty);
    }
    let first_cell =
        |row: &&RosterRow| (row.line, row.texts().next().unwrap_or_default().to_owned());
    let skipped = layout.skipped.iter().map(first_cell).collect();
    let team_column = team_column.map(|column| column + 1);
    Ok(Roster { names, teams, team_column, columns: layout.listed_columns, skipped })
}

fn team_in(row: &RosterRow, column: usize) -> Result<Option<String>, Error> {
    match row.cells.get(&column).map(String::as_str) {
        // These are how people write that someone has no team.
        None | Some("-" | "–" | "—" | "n/a" | "N/A") => Ok(None),
        Some(cell) if cell.contains(is_unprintable) || words::is_formula_error(cell) => {
            Err(Error::NotTeam { line: row.line, cell: cell.into() })
        }
        Some(cell) => Ok(Some(normalize(cell))),
    }
}

fn name_in(row: &RosterRow, columns: &[usize]) -> Result<String, Error> {
    let line = row.line;
    let mut parts = Vec::new();
    for cell in columns.iter().filter_map(|column| row.cells.get(column)) {
        let part = without_address(cell);
        if has_email_address(part) {
            return Err(Error::Address { line });
        }
        if part.contains(is_unprintable) || words::is_formula_error(part) {
            return Err(Error::NotName { line, cell: part.into() });
        }
        // Spreadsheets add a leading `'` to keep text from being run as a formula.
        parts.push(
            part.strip_prefix('\'')
                .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
                .unwrap_or(part),
        );
    }
    if parts.is_empty() { Err(Error::NoName { line }) } else { Ok(normalize(&parts.join(" "))) }
}

/// Extracts the name from `Ada Lovelace <ada@example.org>`, as a mail program copies it.
fn without_address(cell: &str) -> &str {
    let Some(start) = cell.rfind(['<', '(', ' ']) else { return cell };
    let name = cell[..start].trim_end_matches([' ', '-', '–', ':', ',']).trim_matches('"');
    // In `ada l@example.org`, the first word may be part of the address.
    let is_set_apart =
        cell[start..].starts_with(['<', '(']) || !name.starts_with(char::is_lowercase);
    if has_email_address(&cell[start..]) && is_set_apart && !name.is_empty() { name } else { cell }
}
