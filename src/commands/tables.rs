//! `tables`: lists, checks and deletes the tables of perfect play.

use std::path::Path;
use std::{fs, io};

use replay2048_analysis::tables::{Cache, Entry, Flaw, Pattern, Subject, in_units};
use replay2048_core::Size;
use replay2048_library::paths;
use replay2048_record::Library;
use replay2048_record::text::{counted, printable};
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::output::table::Table;

/// List or delete the stored tables of perfect play
///
/// Tables are built by `solve`. The table for a small board is also built when it is first needed.
#[derive(clap::Args)]
#[command(
    args_conflicts_with_subcommands = true,
    after_help = "Example:
  replay2048 tables --check
  replay2048 tables clear L3 256
  replay2048 tables clear --all"
)]
pub(crate) struct Args {
    /// Read each table in full, to check it for damage
    #[arg(long)]
    check: bool,

    /// Print one JSON object for each table
    #[arg(long)]
    json: bool,

    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Delete tables, which can always be built again
    Clear {
        /// The table to delete: a size, or a formation's name or rows
        #[arg(required_unless_present = "all")]
        table: Option<String>,

        /// Delete only the formation's table for this target tile
        target: Option<u64>,

        /// Delete every table
        #[arg(long, exclusive = true)]
        all: bool,
    },
}

#[derive(Default, Serialize)]
struct TableRow {
    name: String,
    kind: &'static str,
    size: String,
    pattern: Option<String>,
    target: Option<u64>,
    bytes: u64,
    file: String,
    status: Option<&'static str>,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let cache = cache()?;
        let entries = cache.entries().map_err(|error| Failure::at_path(cache.folder(), error))?;
        match self.action {
            Some(Action::Clear { table: Some(name), target, .. }) => {
                clear(&named(entries, &name, target)?)
            }
            _ if entries.is_empty() => {
                if !self.json {
                    output::message(format_args!("No tables in {}", cache.folder().display()));
                }
                Ok(Exit::Success)
            }
            Some(Action::Clear { table: None, .. }) => clear(&entries),
            None => self.list(&cache, &entries),
        }
    }

    fn list(&self, cache: &Cache, entries: &[Entry]) -> Outcome {
        let mut exit = Exit::Success;
        let mut table =
            Table::new(["Table", "Kind", ">Disk", if self.check { "Status" } else { "" }]);
        for entry in entries {
            let check = self.check.then(|| entry.check());
            if let Some(Err(flaw)) = &check {
                output::note(&entry.file, format_args!("the table is {flaw}"));
                exit = Exit::Error;
            }
            let row = row(entry, check);
            if self.json {
                output::line(output::json(&row))?;
            }
            let status = row.status.unwrap_or_default().into();
            table.push([row.name, row.kind.into(), in_units(row.bytes), status]);
        }
        if !self.json {
            output::line(format_args!(
                "{table}\n\n{}, {}, in {}",
                counted(entries.len(), "table"),
                in_units(entries.iter().map(|entry| entry.bytes).sum()),
                printable_path(cache.folder()),
            ))?;
        }
        Ok(exit)
    }
}

fn row(entry: &Entry, check: Option<Result<(), Flaw>>) -> TableRow {
    let row = TableRow {
        name: entry.subject.to_string(),
        bytes: entry.bytes,
        file: entry.file.display().to_string(),
        status: check.map(|check| match check {
            Ok(()) => "whole",
            Err(Flaw::Outdated) => "outdated",
            Err(Flaw::Unreadable(_)) => "unreadable",
            Err(_) => "damaged",
        }),
        ..TableRow::default()
    };
    match entry.subject {
        Subject::Exact(size) => TableRow { kind: "exact", size: size.to_string(), ..row },
        Subject::Formation(formation) => TableRow {
            kind: "formation",
            size: Size::default().to_string(),
            pattern: Some(formation.pattern().to_string()),
            target: Some(formation.target()),
            ..row
        },
    }
}

/// The tables that match a name. Fails if there are none.
fn named(mut entries: Vec<Entry>, name: &str, target: Option<u64>) -> Outcome<Vec<Entry>> {
    if let Ok(size) = name.parse::<Size>() {
        let orientations = [Some(size), Size::new(size.columns(), size.rows())];
        entries.retain(|entry| {
            matches!(entry.subject, Subject::Exact(solved) if orientations.contains(&Some(solved)) && target.is_none())
        });
    } else {
        let pattern = pattern(name)?;
        entries.retain(|entry| {
            matches!(entry.subject, Subject::Formation(formation)
                if formation.pattern() == pattern && target.is_none_or(|target| target == formation.target()))
        });
    }
    if entries.is_empty() {
        let target = target.map(|target| format!(" {target}")).unwrap_or_default();
        return Err(Failure::error(format_args!("there is no table for {name}{target}")));
    }
    Ok(entries)
}

fn clear(entries: &[Entry]) -> Outcome {
    // All the files are removed before anything is printed, so that a failed write cannot leave
    // some behind.
    let removals: Vec<_> = entries.iter().map(|entry| fs::remove_file(&entry.file)).collect();
    let mut exit = Exit::Success;
    for (entry, removal) in entries.iter().zip(removals) {
        match removal {
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                exit = output::report(Failure::at_path(&entry.file, error));
            }
            _ => {
                output::line(format_args!("removed {}, {}", entry.subject, in_units(entry.bytes)))?
            }
        }
    }
    Ok(exit)
}

pub(super) fn cache() -> Outcome<Cache> {
    Ok(Cache::at(paths::tables(&Library::locate()?)))
}

pub(super) fn pattern(text: &str) -> Outcome<Pattern> {
    text.parse()
        .map_err(|error| Failure::error(format_args!("{error}; solve --list draws the formations")))
}

pub(super) fn printable_path(path: &Path) -> String {
    printable(&path.display().to_string()).into_owned()
}
