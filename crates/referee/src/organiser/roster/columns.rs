//! Finding which of a roster's rows are players, and which of its columns hold their names.
//!
//! The names are in the column with a heading such as `Name`, or in the first-name and last-name
//! columns joined, or else in the only column that is not addresses or numbers. Titles above the
//! headings, blank rows and a last row of totals are skipped. A repeated name is refused, unless
//! the rows also have the same address, in which case it counts once.

use std::collections::BTreeMap;

use replay2048_contest::names::has_email_address;

use super::Error;
use super::row::RosterRow;
use super::words::{self, Heading};

/// Where the players and their names are in a roster.
pub(super) struct Layout<'a> {
    pub(super) players: Vec<&'a RosterRow>,
    /// The columns that hold the parts of a name, in order.
    pub(super) columns: Vec<usize>,
    /// The same columns for messages: each one's number from 1, and its first cell.
    pub(super) listed_columns: Vec<(usize, String)>,
    headings: Option<&'a RosterRow>,
    /// The rows that are titles, headings or totals.
    pub(super) skipped: Vec<&'a RosterRow>,
}

impl<'a> Layout<'a> {
    /// Works out the layout. `chosen` holds the columns that the organiser named, if any.
    pub(super) fn find(rows: &'a [RosterRow], chosen: &[String]) -> Result<Self, Error> {
        let (headings, below) = match heading_position(rows, chosen) {
            Some(position) => {
                check_titles(&rows[..position], &rows[position])?;
                (Some(&rows[position]), &rows[position + 1..])
            }
            None => (None, rows),
        };
        // A roster that was made by joining several files repeats its headings.
        let (mut players, repeated): (Vec<&RosterRow>, Vec<&RosterRow>) = below
            .iter()
            .partition(|row| headings.is_none_or(|headings| headings.cells != row.cells));
        let mut skipped: Vec<&RosterRow> =
            rows[..rows.len() - below.len()].iter().chain(repeated).collect();
        if players.last().and_then(|row| row.texts().next()).is_some_and(words::is_total) {
            skipped.extend(players.pop());
        }
        if players.is_empty() {
            return Err(Error::Empty);
        }

        let table = Table { headings, players: &players };
        if chosen.iter().all(|column| number(column).is_some()) {
            match headings {
                Some(headings) => table.check_headings(headings)?,
                None => table.check_first_row()?,
            }
        }
        let columns = match chosen {
            [] => table.name_columns()?,
            _ => chosen.iter().map(|column| table.column(column)).collect::<Result<_, _>>()?,
        };
        let listed_columns = table.listed(|column| columns.contains(&column));
        // A form's unused rows may be numbered, or have check boxes.
        players.retain(|row| {
            columns.iter().any(|column| row.cells.contains_key(column))
                || row.texts().any(|text| words::could_be_name(text) || has_email_address(text))
        });
        Table { headings, players: &players }.check_for_titles()?;
        Ok(Self { players, columns, listed_columns, headings, skipped })
    }

    /// The column of teams: the one that the organiser named, or else the one with such a heading.
    pub(super) fn team_column(&self, chosen: Option<&str>) -> Result<Option<usize>, Error> {
        let table = Table { headings: self.headings, players: &self.players };
        if let Some(chosen) = chosen {
            return table.column(chosen).map(Some);
        }
        let is_team = |column: usize| {
            let heading = self.headings.and_then(|headings| headings.cells.get(&column));
            heading.is_some_and(|heading| words::is_team(heading))
                && !self.columns.contains(&column)
        };
        match &table.listed(is_team)[..] {
            [] => Ok(None),
            [(number, _)] => Ok(Some(number - 1)),
            several => Err(Error::WhichTeamColumn(several.to_vec())),
        }
    }
}

/// Which of the rows has the headings, if any.
pub(super) fn heading_position(rows: &[RosterRow], chosen: &[String]) -> Option<usize> {
    let first = rows.iter().position(|row| is_heading_row(row, chosen))?;
    // A title such as `Players` reads as a heading too.
    let is_real = |row: &RosterRow| row.cells != rows[first].cells && is_heading_row(row, chosen);
    let below =
        rows[first].only_text().and_then(|_| rows[first..].iter().take(4).position(is_real));
    Some(first + below.unwrap_or(0))
}

/// Whether the row has the headings that the organiser named, or else ones that we know.
pub(super) fn is_heading_row(row: &RosterRow, chosen: &[String]) -> bool {
    let mut named = chosen.iter().filter(|column| number(column).is_none()).peekable();
    if named.peek().is_some() {
        return named.all(|heading| column_under(row, heading).is_some());
    }
    // `Class,7B` above the table is not a row of headings, and neither is `Player,ada@example.org`.
    row.texts().filter_map(words::heading).any(|heading| heading != Heading::Other)
        && !row.texts().any(has_email_address)
        && !row.only_text().is_some_and(words::is_given_name)
}

fn number(column: &str) -> Option<usize> {
    column.trim().parse().ok()
}

fn column_under(headings: &RosterRow, wanted: &str) -> Option<usize> {
    let find =
        |matches: &dyn Fn(&str) -> bool| headings.cells.iter().find(|(_, text)| matches(text));
    let (wanted, key) = (wanted.trim(), words::key(wanted));
    let similar = || find(&|text| !key.is_empty() && words::key(text) == key);
    find(&|text| text == wanted).or_else(similar).map(|(&column, _)| column)
}

/// Fails if a row above the headings may be a player, as when a sort has moved the headings down.
fn check_titles(above: &[RosterRow], headings: &RosterRow) -> Result<(), Error> {
    let is_set_apart = headings.follows_blank && above.len() <= 5;
    let is_title = |row: &&RosterRow| match row.only_text() {
        Some(text) => {
            headings.cells.len() > 1
                || is_set_apart
                || words::is_title(text)
                || words::heading(text).is_some()
        }
        None => {
            row.texts().next().is_some_and(|text| text.ends_with(':'))
                || row.cells.len() < headings.cells.len() && row.addresses().is_none()
                || is_set_apart && row.addresses().is_none()
        }
    };
    match above.iter().find(|row| !is_title(row)) {
        Some(row) => Err(Error::AboveHeadings { line: row.line, headings: headings.line }),
        None => Ok(()),
    }
}

struct Table<'a> {
    headings: Option<&'a RosterRow>,
    players: &'a [&'a RosterRow],
}

impl Table<'_> {
    /// The first cell of each column that has any.
    fn examples(&self) -> BTreeMap<usize, &str> {
        let rows = self.headings.iter().chain(self.players).rev();
        rows.flat_map(|row| &row.cells).map(|(&column, text)| (column, text.as_str())).collect()
    }

    fn listed(&self, columns: impl Fn(usize) -> bool) -> Vec<(usize, String)> {
        let examples = self.examples().into_iter().filter(|&(column, _)| columns(column));
        examples.map(|(column, text)| (column + 1, text.to_owned())).collect()
    }

    fn column(&self, wanted: &str) -> Result<usize, Error> {
        let column = match number(wanted) {
            Some(number) => {
                number.checked_sub(1).filter(|column| self.examples().contains_key(column))
            }
            None => self.headings.and_then(|headings| column_under(headings, wanted)),
        };
        column.ok_or_else(|| Error::NoColumn {
            wanted: wanted.into(),
            columns: self.listed(|_| true),
        })
    }

    fn name_columns(&self) -> Result<Vec<usize>, Error> {
        // For each column: whether any cell could be a name, and whether any is an address.
        let mut contents = BTreeMap::<usize, (bool, bool)>::new();
        for (&column, text) in self.players.iter().flat_map(|row| &row.cells) {
            let (has_name, has_address) = contents.entry(column).or_default();
            *has_name |= words::could_be_name(text);
            *has_address |= has_email_address(text);
        }
        // Columns of addresses are dropped whatever their heading, since online forms call theirs
        // `Username`.
        contents.retain(|_, &mut (has_name, has_address)| has_name || !has_address);
        let heading = |column: &usize| words::heading(self.headings?.cells.get(column)?);
        let under = |wanted: Option<Heading>| -> Vec<usize> {
            contents.keys().copied().filter(|column| heading(column) == wanted).collect()
        };
        let [whole, first, last] = [Heading::Name, Heading::FirstName, Heading::LastName]
            .map(|heading| under(Some(heading)));
        let candidates = match (&whole[..], &first[..], &last[..]) {
            (&[whole], [_], [_]) => vec![whole],
            ([], &[first], &[last]) => return Ok(vec![first, last]),
            // Numbers are names only in a plain list.
            ([], [], []) if self.examples().len() == 1 => under(None),
            ([], [], []) => under(None).into_iter().filter(|column| contents[column].0).collect(),
            // This is ambiguous: beside `Vorname`, `Name` is a surname, but beside `First name` it
            // may be the whole name.
            _ => [whole, first, last].concat(),
        };
        match (candidates.len(), self.headings) {
            (1, _) => Ok(candidates),
            (0, _) => Err(Error::NoNames(self.listed(|_| true))),
            (_, Some(_)) => {
                Err(Error::WhichColumn(self.listed(|column| candidates.contains(&column))))
            }
            (_, None) => Err(Error::NoHeadings(self.listed(|column| candidates.contains(&column)))),
        }
    }

    /// Refuses headings that may be a player's row, such as `Ada,student` over `Bo,teacher`.
    fn check_headings(&self, headings: &RosterRow) -> Result<(), Error> {
        let below =
            |column: usize| self.players.iter().filter_map(move |row| row.cells.get(&column));
        let recurs = |(&column, text): (&usize, &String)| {
            let key = words::key(text);
            words::heading(text).is_some_and(|heading| heading != Heading::Other)
                && below(column).any(|cell| words::key(cell) == key)
        };
        let could_be_data = |(&column, text): (&usize, &String)| match words::heading(text) {
            Some(_) => words::is_role(text) || words::is_given_name(text),
            None => {
                below(column).any(|cell| words::could_be_name(cell) == words::could_be_name(text))
            }
        };
        let known = headings.texts().filter_map(words::heading).count();
        let is_like_the_rest = known == 1 && headings.cells.iter().all(could_be_data);
        if headings.cells.len() > 1 && (is_like_the_rest || headings.cells.iter().any(recurs)) {
            return Err(Error::MaybePlayer { line: headings.line });
        }
        Ok(())
    }

    /// Refuses a first row that is unlike the rest, and so may be a title or unknown headings.
    fn check_first_row(&self) -> Result<(), Error> {
        let [first, rest @ ..] = self.players else { return Ok(()) };
        let is_never_below = |column: &usize| {
            let mut below = rest.iter().filter_map(|row| row.cells.get(column)).peekable();
            below.peek().is_some() && !below.any(|text| words::could_be_name(text))
        };
        let has_words_over_values = first.cells.len() > 1
            && first
                .cells
                .iter()
                .any(|(column, text)| words::could_be_name(text) && is_never_below(column));
        let is_long = |text: &str| {
            let count = |text: &str| text.split_whitespace().count();
            rest.iter().flat_map(|row| row.texts()).all(|other| count(other) < count(text))
        };
        let stands_alone = first.only_text().zip(rest.first()).is_some_and(|(text, second)| {
            words::heading(text).is_some()
                || words::has_year(text) && !rest.iter().all(|row| row.texts().any(words::has_year))
                || rest.iter().all(|row| row.cells.len() > 1)
                || second.follows_blank
                    && !rest[1..].iter().any(|row| row.follows_blank)
                    && is_long(text)
        });
        if (has_words_over_values || stands_alone)
            && let Some(text) = first.texts().next()
        {
            return Err(Error::MaybeHeading { line: first.line, text: text.into() });
        }
        Ok(())
    }

    /// Refuses a title among the players, such as `Class 7B` over the second half of a table.
    fn check_for_titles(&self) -> Result<(), Error> {
        // Under a single heading, every line is a name, even `Chess Club`.
        if self.headings.is_some_and(|headings| headings.cells.len() == 1) {
            return Ok(());
        }
        let is_table = self.players.iter().any(|row| row.cells.len() > 1);
        let title = |row: &&RosterRow| {
            let is_title = |text: &&str| words::is_title(text) || is_table && row.follows_blank;
            Some((row.line, row.only_text().filter(is_title)?.into()))
        };
        match (self.players.iter().find_map(title), self.headings) {
            (Some((line, text)), None) => Err(Error::MaybeHeading { line, text }),
            (Some((line, text)), Some(_)) => Err(Error::MaybeTitle { line, text }),
            (None, _) => Ok(()),
        }
    }
}
