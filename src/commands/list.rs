use replay2048_record::text::grouped;
use replay2048_record::{Entry, Library, Report, Timestamp};
use replay2048_report::VerdictRow;
use replay2048_study::{Filter, Label, Labels, Listing, Order};
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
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
    /// Show only games that match every term: a word of the title, tags or player, or
    /// size:4x4, player:NAME, tag:TAG, kind:KIND, score:LEAST, tile:LEAST, since:DATE, until:DATE
    #[arg(value_name = "TERM")]
    terms: Vec<String>,
    /// Order by date, score, tile, size, player or kind
    #[arg(long, value_name = "ORDER")]
    sort: Option<Order>,
}

#[derive(Serialize)]
struct ListRow<'a> {
    #[serde(flatten)]
    report: VerdictRow<'a>,
    imported: bool,
    #[serde(flatten)]
    label: &'a Label,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let library = Library::locate()?;
        let filter: Filter = self.terms.join(" ").parse().map_err(Failure::trouble)?;
        let labels = Labels::read(&library).unwrap_or_else(|error| {
            output::note(&Labels::path(&library), error);
            Labels::default()
        });
        labels.damage().iter().for_each(output::remark);
        let mut games = library.scan()?;
        let is_empty = games.is_empty();
        let listing = |(entry, report): &(Entry, Report)| Listing::new(entry, report, &labels);
        games.retain(|game| filter.matches(&listing(game)));
        if let Some(order) = self.sort {
            games.sort_by_cached_key(|game| order.key(&listing(game)));
        }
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
                    label: labels.of(entry),
                }))?;
            }
        } else if games.is_empty() && !is_empty {
            output::remark("No game matches");
        } else if is_empty {
            output::remark(format_args!("No games yet in {}", library.root().display()));
        } else {
            let mut table = Table::new([
                "Date", "Player", "Game", ">Score", ">Tile", ">Moves", "Status", "File",
            ]);
            games
                .iter()
                .for_each(|(entry, report)| table.push(row(entry, report, labels.of(entry))));
            output::line(table)?;
        }
        Ok(Exit::Done)
    }
}

fn row(entry: &Entry, report: &Report, label: &Label) -> [String; 8] {
    let mut status = report.status().to_string();
    let [date, player, game, score, tile, moves] =
        report.summary().map_or_else(Default::default, |summary| {
            let end = &summary.end;
            let marks = [
                ("unfinished", !summary.is_finished() && summary.seal.is_none()),
                ("assisted", summary.assisted),
                ("bot", summary.bot),
                ("imported", !entry.is_own()),
                ("claimed", label.claimed),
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
    if !label.caption().is_empty() {
        status += &format!(", {}", label.caption());
    }
    [date, player, game, score, tile, moves, status, report.file().display().to_string()]
}
