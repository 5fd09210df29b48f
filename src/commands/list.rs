use replay2048_record::text::grouped;
use replay2048_record::{Entry, Library, Report, Timestamp};
use replay2048_report::VerdictRow;
use serde::Serialize;

use crate::failure::{Exit, Outcome};
use crate::output;
use crate::table::Table;

/// List the library, the most recently played first
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 list --json")]
pub(crate) struct Args {
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct ListRow<'a> {
    #[serde(flatten)]
    report: VerdictRow<'a>,
    imported: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let library = Library::locate()?;
        let games = library.scan()?;
        for (_, report) in &games {
            let problem = report.verdict().err().filter(|_| !self.json).map(ToString::to_string);
            problem
                .iter()
                .chain(report.notices())
                .for_each(|remark| output::note(report.file(), remark));
        }
        if self.json {
            for (entry, report) in &games {
                output::line(output::json(&ListRow {
                    report: report.into(),
                    imported: !entry.is_own(),
                }))?;
            }
        } else if games.is_empty() {
            output::remark(format_args!("No games yet in {}", library.root().display()));
        } else {
            let mut table = Table::new([
                "Date", "Player", "Game", ">Score", ">Tile", ">Moves", "Status", "File",
            ]);
            games.iter().for_each(|(entry, report)| table.push(row(entry, report)));
            output::line(table)?;
        }
        Ok(Exit::Done)
    }
}

fn row(entry: &Entry, report: &Report) -> [String; 8] {
    let mut status = report.status().to_string();
    let [date, player, game, score, tile, moves] =
        report.summary().map_or_else(Default::default, |summary| {
            let end = &summary.end;
            let marks = [
                ("unfinished", !end.is_over() && summary.seal.is_none()),
                ("assisted", summary.assisted),
                ("bot", summary.bot),
                ("imported", !entry.is_own()),
            ];
            status.extend(
                marks.iter().filter(|&&(_, applies)| applies).map(|(mark, _)| format!(", {mark}")),
            );
            if let Some(seal) = &summary.seal {
                status += &format!(", sealed by {:.16}… in {}", seal.key, seal.attempt.contest);
            }
            [
                summary.started.map(Timestamp::local).unwrap_or_default(),
                summary.player.clone().unwrap_or_default(),
                end.variant().to_string(),
                grouped(end.score()),
                end.board().max_tile().to_string(),
                grouped(end.moves() as u64),
            ]
        });
    [date, player, game, score, tile, moves, status, report.file().display().to_string()]
}
