//! Standings for a terminal or a spreadsheet.

use replay2048_record::text::{grouped, printable};

use super::row::Row;
use crate::table::Table;

fn shown(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(super) fn tables(rows: &[Row]) -> String {
    let (ranked, unranked) = rows.split_at(rows.partition_point(|row| row.rank.is_some()));
    let mut sections = Vec::new();
    for rivals in ranked.chunk_by(|one, other| one.division == other.division) {
        let mut table =
            Table::new([">Rank", "Player", ">Score", ">Tile", ">Moves", ">Luck", "Flags", "File"]);
        for Row { rank, report, luck, flags, .. } in rivals {
            table.push([
                shown(*rank),
                shown(report.player),
                shown(report.score.map(grouped)),
                shown(report.max_tile),
                shown(report.moves.map(|moves| grouped(moves as u64))),
                shown(luck.map(|luck| format!("{luck:.2}"))),
                flags.join(" "),
                report.file.to_string(),
            ]);
        }
        sections.push(format!("{}\n{table}", shown(rivals[0].division.as_ref())));
    }
    if !unranked.is_empty() {
        let mut table = Table::new(["Player", "File", "Reason"]);
        for row in unranked {
            table.push([
                shown(row.report.player),
                row.report.file.to_string(),
                shown(row.explanation.as_ref()),
            ]);
        }
        sections.push(format!("Not ranked\n{table}"));
    }
    if rows.iter().any(|row| !row.flags.is_empty()) {
        let mut table = Table::new(["Flag", "File", "Evidence"]);
        for row in rows {
            for (flag, evidence) in row.flags.iter().zip(&row.evidence) {
                table.push([flag.to_string(), row.report.file.to_string(), evidence.clone()]);
            }
        }
        sections.push(format!("Flags, which are reasons to look and not proof\n{table}"));
    }
    sections.join("\n\n")
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.
fn inert(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

pub(super) fn csv<'a>(rows: impl Iterator<Item = Row<'a>>) -> Vec<u8> {
    type Column = (&'static str, fn(&Row) -> String);
    const COLUMNS: &[Column] = &[
        ("rank", |row| shown(row.rank)),
        ("player", |row| shown(row.report.player.map(inert))),
        ("score", |row| shown(row.report.score)),
        ("max_tile", |row| shown(row.report.max_tile)),
        ("moves", |row| shown(row.report.moves)),
        ("luck", |row| shown(row.luck)),
        ("flags", |row| row.flags.join(" ")),
        ("division", |row| shown(row.division.as_ref())),
        ("status", |row| row.report.status.clone()),
        ("reason", |row| shown(row.reason.as_ref())),
        ("size", |row| shown(row.report.size.as_ref())),
        ("rules", |row| shown(row.report.rules.as_ref())),
        ("seed", |row| shown(row.report.seed.as_ref())),
        ("finished", |row| shown(row.report.finished)),
        ("assisted", |row| shown(row.report.assisted)),
        ("bot", |row| shown(row.report.bot)),
        ("id", |row| shown(row.report.id.as_ref())),
        ("file", |row| inert(&row.report.file)),
        ("explanation", |row| shown(row.explanation.as_deref().map(inert))),
        ("evidence", |row| inert(&row.evidence.join("; "))),
    ];
    // Quoting all text keeps a name whole where a spreadsheet splits on semicolons too.
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    let header = COLUMNS.iter().map(|(name, _)| name.to_string()).collect();
    let records = rows.map(|row| COLUMNS.iter().map(|(_, cell)| cell(&row)).collect::<Vec<_>>());
    for record in [header].into_iter().chain(records) {
        writer.write_record(record).expect("memory takes every write");
    }
    writer.into_inner().expect("memory takes every write")
}
