//! The tables that `rank` prints: the standings, the unranked entries and the flags.

use replay2048_contest::rank::EntryRow;
use replay2048_record::text::grouped;

use crate::output::table::{Table, or_empty};

pub(super) fn render(rows: &[EntryRow]) -> String {
    let (ranked, unranked) = rows.split_at(rows.partition_point(|row| row.rank.is_some()));
    let mut sections = Vec::new();
    for division_rows in ranked.chunk_by(|one, other| one.division == other.division) {
        let mut table = Table::new([
            ">Rank",
            "Player",
            ">Score",
            ">Tile",
            ">Moves",
            ">Accuracy",
            ">Luck",
            "Flags",
            "File",
        ]);
        for EntryRow { rank, verdict, accuracy, luck, flags, .. } in division_rows {
            table.push([
                or_empty(*rank),
                or_empty(verdict.player),
                or_empty(verdict.score.map(grouped)),
                or_empty(verdict.max_tile),
                or_empty(verdict.moves.map(|moves| grouped(moves as u64))),
                or_empty(accuracy.map(|percent| format!("{percent:.1}%"))),
                or_empty(luck.map(|luck| format!("{luck:.2}"))),
                flags.join(" "),
                verdict.file.to_string(),
            ]);
        }
        sections.push(format!("{}\n{table}", or_empty(division_rows[0].division.as_ref())));
    }
    if !unranked.is_empty() {
        let mut table = Table::new(["Player", "File", "Reason"]);
        for row in unranked {
            table.push([
                or_empty(row.verdict.player),
                row.verdict.file.to_string(),
                or_empty(row.explanation.as_ref()),
            ]);
        }
        sections.push(format!("Not ranked\n{table}"));
    }
    if rows.iter().any(|row| !row.flags.is_empty()) {
        let mut table = Table::new(["Flag", "File", "Evidence"]);
        for row in rows {
            for (flag, evidence) in row.flags.iter().zip(&row.evidence) {
                table.push([flag.to_string(), row.verdict.file.to_string(), evidence.clone()]);
            }
        }
        sections.push(format!("Flags, which are reasons to look and not proof\n{table}"));
    }
    sections.join("\n\n")
}
