//! The options that choose how standings are printed.

use replay2048_record::text::csv::{self, Dialect};
use serde::Serialize;

use crate::failure::Outcome;
use crate::output;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct StandingsFormat {
    /// Print one JSON object for each row
    #[arg(long)]
    json: bool,

    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Print CSV for Excel, so that it keeps accented and non-Latin names, and does not turn a name
    /// such as 007 into a number
    #[arg(long, conflicts_with = "json")]
    excel: bool,
}

impl StandingsFormat {
    /// Prints the standings. `names` are the players' names, which a spreadsheet might misread.
    pub(crate) fn print<'a, Row: Serialize>(
        self,
        rows: &[Row],
        mut names: impl Iterator<Item = &'a str>,
        to_csv: fn(&[Row], Dialect) -> String,
        to_tables: impl FnOnce() -> String,
    ) -> Outcome<()> {
        if self.json {
            rows.iter().map(output::json).try_for_each(output::line)
        } else if self.excel {
            output::bytes(to_csv(rows, Dialect::Excel).as_bytes())
        } else if self.csv {
            if let Some(name) = names.find(|name| !name.is_ascii() || csv::is_converted(name)) {
                output::message(format_args!(
                    "note: a spreadsheet may misread the name {name}; --excel guards against that"
                ));
            }
            output::bytes(to_csv(rows, Dialect::Plain).as_bytes())
        } else {
            output::line(to_tables())
        }
    }
}
