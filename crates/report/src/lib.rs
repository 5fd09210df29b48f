//! Verdicts, standings, reviews and moves as rows of JSON and CSV, the same from every program that
//! prints them. `docs/commands.md` and `docs/data.md` list the keys, which may be added to but never
//! changed.
//!
//! ```
//! use replay2048_record::{Demands, Source, verify_all};
//! use replay2048_report::{VerdictRow, json};
//!
//! let sources = [Source::reader("game.txt", &b"seed: 42\nLDRU"[..])];
//! let demands = Demands::default();
//! let (report, _) = verify_all(&sources, &demands, |_, _| ()).next().unwrap();
//! let row = json(&VerdictRow::from(&report));
//! assert!(row.starts_with(r#"{"file":"game.txt","status":"verified","#));
//! ```
//!
//! This crate never prints.

pub mod csv;
mod formation;
mod move_table;
mod position;
mod review;
mod scrutiny;
mod standing;
mod verdict;

pub use formation::FormationRow;
pub use move_table::{GameRows, TableForm};
pub use position::{DirectionRow, PositionRow};
use replay2048_record::text::printable_json;
pub use review::{MoveRow, ReviewRow, SplitRow};
pub use scrutiny::{Flag, Scrutiny};
use serde::Serialize;
pub use standing::StandingRow;
pub use verdict::{ErrorRow, RefereeRow, VerdictRow};

/// A row as one line of JSON that is safe for a terminal.
///
/// # Panics
///
/// If the value is not one that JSON can hold, such as a map with lists for keys. Every row is.
pub fn json(row: &impl Serialize) -> String {
    printable_json(serde_json::to_string(row).expect("rows have only string keys"))
}

/// Two decimals, cut and not rounded, so that the figure shown always agrees with the flag.
fn luck_figure(luck: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (luck * 100.0).trunc() / 100.0 + 0.0
}
