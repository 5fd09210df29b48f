//! The table with a row for each move. `docs/commands.md` describes its columns.

use std::fmt::{self, Display, Write};
use std::path::Path;

use replay2048_analysis::Assessment;
use replay2048_core::{Board, Direction, Step};
use replay2048_record::text::{csv, json, printable};

const COLUMNS: [&str; 20] = [
    "game",
    "file",
    "size",
    "move",
    "board",
    "direction",
    "spawn_cell",
    "spawn_tile",
    "points",
    "score",
    "over",
    "timed",
    "time_ms",
    "best",
    "worth_up",
    "worth_right",
    "worth_down",
    "worth_left",
    "worth_in",
    "exact",
];
/// The number of columns that every table has. The rest hold the engine's assessment.
const PLAIN_COLUMNS: usize = 13;

/// A way of writing the table of moves. Each has the same columns, with the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// A header line, then a line for each move.
    Csv,
    /// One JSON object for each move.
    JsonLines,
}

impl TableFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Csv, Self::JsonLines];

    /// The format's file extensions, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Csv => &["csv"],
            Self::JsonLines => &["jsonl", "ndjson"],
        }
    }

    /// The text that goes before the first row. `has_worth` says whether the rows have an
    /// assessment.
    pub fn heading(self, has_worth: bool) -> String {
        match self {
            Self::Csv if has_worth => COLUMNS.join(",") + "\n",
            Self::Csv => COLUMNS[..PLAIN_COLUMNS].join(",") + "\n",
            Self::JsonLines => String::new(),
        }
    }
}

/// Writes one game's rows of the table of moves.
///
/// ```
/// use replay2048_core::{Log, Variant};
/// use replay2048_media::{GameRows, TableFormat};
///
/// let log = Log::from_moves(Variant::default(), 42, "LDRU".parse()?);
/// let rows = GameRows::new(TableFormat::Csv, 1, "game.txt".as_ref());
/// let mut table = TableFormat::Csv.heading(false);
/// log.steps().for_each(|step| rows.push(&mut table, &step, None, None));
/// assert!(table.lines().last().unwrap().starts_with(r#"1,"game.txt",4x4,4,"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameRows {
    format: TableFormat,
    game: usize,
    quoted_file: String,
}

impl GameRows {
    /// Makes the writer for game number `game` of the table, which was read from `file`.
    pub fn new(format: TableFormat, game: usize, file: &Path) -> Self {
        let file = name_as_text(file);
        let quoted_file = match format {
            TableFormat::Csv => csv::quoted(&file),
            TableFormat::JsonLines => json(&file),
        };
        Self { format, game, quoted_file }
    }

    /// Adds the line for a move that took `millis`.
    ///
    /// `assessment` is the engine's view of the board before the move. Give it for every row of a
    /// table, or for none.
    pub fn push(
        &self,
        table: &mut String,
        step: &Step,
        millis: Option<u32>,
        assessment: Option<&Assessment>,
    ) {
        let mut row = RowWriter { format: self.format, table, column: 0 };
        row.raw(self.game);
        row.raw(&self.quoted_file);
        row.word(step.before.size());
        row.raw(step.after.moves());
        row.word(BoardText(&step.before));
        row.word(step.turn.direction.letter());
        row.raw(step.turn.spawn.cell());
        row.raw(step.turn.spawn.tile());
        row.raw(step.turn.points);
        row.raw(step.after.score());
        row.raw(step.after.is_over());
        // Programs that read tables infer a column's type from its first rows, so a time is never
        // left empty.
        row.raw(millis.is_some());
        row.raw(millis.unwrap_or(0));
        if let Some(assessment) = assessment {
            push_worth(&mut row, assessment);
        }
        row.end();
    }
}

/// Adds the engine's columns. A worth always has decimals, so that whole numbers in the first rows
/// do not make a reader infer a column of integers.
fn push_worth(row: &mut RowWriter, assessment: &Assessment) {
    let outlooks = Direction::ALL.map(|direction| assessment.outlook(direction));
    match assessment.best() {
        Some(best) => row.word(best.letter()),
        None => row.empty(),
    }
    for outlook in outlooks {
        match outlook.map(|outlook| (outlook.points, outlook.risk)) {
            Some((Some(points), _)) => row.raw(format_args!("{points:.2}")),
            Some((None, risk)) => row.raw(format_args!("{:.4}", 1.0 - risk)),
            None => row.empty(),
        }
    }
    let is_in_points = outlooks.iter().flatten().any(|outlook| outlook.points.is_some());
    row.word(if is_in_points { "points" } else { "survival" });
    row.raw(assessment.is_exact());
}

/// A file's name, with `./` in front if a spreadsheet could take it for a formula, a number, a date
/// or a missing value. Unlike a leading apostrophe, that prefix still names the same file.
fn name_as_text(file: &Path) -> String {
    let name = file.to_string_lossy();
    let name = printable(&name);
    let has_extension = name.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic));
    let is_anchored = file.is_absolute() || name.starts_with("./") || name.contains("://");
    let is_text = is_anchored || has_extension && !csv::is_converted(&name);
    if is_text && !csv::is_formula(&name) { name.into() } else { format!("./{name}") }
}

/// Displays a board as [`to_rows`](replay2048_record::position::to_rows) does, but without an
/// allocation for each tile.
struct BoardText<'a>(&'a Board);

impl Display for BoardText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.0.size().columns();
        for (cell, tile) in self.0.tiles().enumerate() {
            if cell > 0 {
                f.write_char(if cell % columns == 0 { '/' } else { ' ' })?;
            }
            tile.fmt(f)?;
        }
        Ok(())
    }
}

/// Writes the values of one row, which must be given in the order of [`COLUMNS`].
struct RowWriter<'a> {
    format: TableFormat,
    table: &'a mut String,
    column: usize,
}

impl RowWriter<'_> {
    /// Writes a value as it is, with no quotes.
    fn raw(&mut self, value: impl Display) {
        match (self.format, self.column) {
            (TableFormat::Csv, 0) => {}
            (TableFormat::Csv, _) => self.table.push(','),
            (TableFormat::JsonLines, column) => {
                self.table.extend([
                    if column == 0 { "{\"" } else { ",\"" },
                    COLUMNS[column],
                    "\":",
                ]);
            }
        }
        self.column += 1;
        write!(self.table, "{value}").expect("a string takes any text");
    }

    /// Writes a string of this program's own, which needs no escaping.
    fn word(&mut self, value: impl Display) {
        match self.format {
            TableFormat::Csv => self.raw(value),
            TableFormat::JsonLines => self.raw(format_args!("\"{value}\"")),
        }
    }

    fn empty(&mut self) {
        self.raw(if self.format == TableFormat::Csv { "" } else { "null" });
    }

    fn end(self) {
        self.table.push_str(if self.format == TableFormat::Csv { "\n" } else { "}\n" });
    }
}

#[cfg(test)]
mod tests {
    use replay2048_core::Size;
    use replay2048_record::position::to_rows;

    use super::*;

    #[test]
    fn a_board_is_written_as_positions_are() {
        let board = Board::from_tiles(Size::new(2, 3).unwrap(), &[2, 0, 4, 0, 131_072, 0]).unwrap();
        assert_eq!(BoardText(&board).to_string(), to_rows(&board));
    }

    #[test]
    fn a_name_that_a_reader_would_convert_gets_a_folder_in_front() {
        for name in ["007", "1.e5", "NA", "N/A", "1.#IND", "true", "2026-12-25", "=a.txt", "-"] {
            assert_eq!(name_as_text(name.as_ref()), format!("./{name}"));
        }
        for name in ["1.r2048", "games/7.txt", "./007", "chat.txt:12#2", "https://example.org/g/1"]
        {
            assert_eq!(name_as_text(name.as_ref()), name);
        }
    }
}
