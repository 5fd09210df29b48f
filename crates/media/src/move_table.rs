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
/// The columns after these are the engine's.
const PLAIN_COLUMNS: usize = 13;

/// A way of writing the table of moves. Each has the same columns, with the same values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableFormat {
    /// A line of headings, then a line for each move.
    Csv,
    /// One JSON object for each move.
    JsonLines,
}

impl TableFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Csv, Self::JsonLines];

    /// The extensions that ask for it, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Csv => &["csv"],
            Self::JsonLines => &["jsonl", "ndjson"],
        }
    }

    /// What goes before the first row. `has_worth` is whether the rows have an assessment.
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
    /// For the game with this number in the table, which was read from `file`.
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
    /// `assessment` is of the board before the move. Give it for every row of a table, or for none.
    pub fn push(
        &self,
        table: &mut String,
        step: &Step,
        millis: Option<u32>,
        assessment: Option<&Assessment>,
    ) {
        let mut line = Line { format: self.format, table, column: 0 };
        line.bare(self.game);
        line.bare(&self.quoted_file);
        line.word(step.before.size());
        line.bare(step.after.moves());
        line.word(Rows(&step.before));
        line.word(step.turn.direction.letter());
        line.bare(step.turn.spawn.cell());
        line.bare(step.turn.spawn.tile());
        line.bare(step.turn.points);
        line.bare(step.after.score());
        line.bare(step.after.is_over());
        // Readers take a column's type from its first rows, so a time is never left empty.
        line.bare(millis.is_some());
        line.bare(millis.unwrap_or(0));
        if let Some(assessment) = assessment {
            push_worth(&mut line, assessment);
        }
        line.end();
    }
}

/// Worths always have decimals, so that whole ones in the first rows do not make a column of integers.
fn push_worth(line: &mut Line, assessment: &Assessment) {
    let outlooks = Direction::ALL.map(|way| assessment.outlook(way));
    match assessment.best() {
        Some(best) => line.word(best.letter()),
        None => line.empty(),
    }
    for outlook in outlooks {
        match outlook.map(|outlook| (outlook.points, outlook.risk)) {
            Some((Some(points), _)) => line.bare(format_args!("{points:.2}")),
            Some((None, risk)) => line.bare(format_args!("{:.4}", 1.0 - risk)),
            None => line.empty(),
        }
    }
    let is_in_points = outlooks.iter().flatten().any(|outlook| outlook.points.is_some());
    line.word(if is_in_points { "points" } else { "survival" });
    line.bare(assessment.is_exact());
}

/// The name, with `./` in front if it could be taken for a formula, a number, a date or a missing
/// value. Unlike an apostrophe, that leaves it the name of the same file.
fn name_as_text(file: &Path) -> String {
    let name = file.to_string_lossy();
    let name = printable(&name);
    let has_extension = name.split('.').skip(1).any(|part| part.starts_with(char::is_alphabetic));
    let is_anchored = file.is_absolute() || name.starts_with("./") || name.contains("://");
    let is_text = is_anchored || has_extension && !csv::is_converted(&name);
    if is_text && !csv::is_formula(&name) { name.into() } else { format!("./{name}") }
}

/// [`to_rows`](replay2048_record::position::to_rows), without an allocation for each tile.
struct Rows<'a>(&'a Board);

impl Display for Rows<'_> {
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

/// Takes the values of one row, in the order of [`COLUMNS`].
struct Line<'a> {
    format: TableFormat,
    table: &'a mut String,
    column: usize,
}

impl Line<'_> {
    fn bare(&mut self, value: impl Display) {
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

    /// Text of our own, which needs no escaping.
    fn word(&mut self, value: impl Display) {
        match self.format {
            TableFormat::Csv => self.bare(value),
            TableFormat::JsonLines => self.bare(format_args!("\"{value}\"")),
        }
    }

    fn empty(&mut self) {
        self.bare(if self.format == TableFormat::Csv { "" } else { "null" });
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
        assert_eq!(Rows(&board).to_string(), to_rows(&board));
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
