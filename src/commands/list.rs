//! `list`: lists and searches the library.

use replay2048_library::{Catalogue, Filter, Games, Kind, Label, Labels, Listing, Order};
use replay2048_record::text::grouped;
use replay2048_record::{Demands, Library, Timestamp, VerdictRow, verify_all};
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::output::table::Table;

/// List the games in your library, the most recently played first
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 list --json
  replay2048 list size:4x4 tile:2048 since:2026-03 --sort score")]
pub(crate) struct Args {
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
    /// Show only games that match every term. A term is a word from the title, tags, player or
    /// note, or one of size:4x4, player:NAME, tag:TAG, kind:KIND, score:MIN, tile:MIN..MAX,
    /// date:2026-03, since:DATE and until:DATE
    #[arg(value_name = "TERM")]
    terms: Vec<String>,
    /// Sort by date, score, tile, size, player or kind
    #[arg(long, value_name = "ORDER")]
    sort: Option<Order>,
    /// Reverse the order
    #[arg(long)]
    reverse: bool,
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
        let filter: Filter = self.terms.join(" ").parse().map_err(Failure::error)?;
        let labels = Labels::read(&library);
        if let Some(notice) = labels.notice() {
            output::message(format_args!("note: {notice}"));
        }
        let catalogue = Catalogue::read(&Games::of(&library), &labels)?;
        let all = catalogue.games();
        let mut games: Vec<_> = all.iter().filter(|game| filter.matches(game)).collect();
        if let Some(order) = self.sort {
            games.sort_by_cached_key(|game| order.key(game));
        }
        if self.reverse {
            games.reverse();
        }
        if self.json {
            print_json(&games)?;
        } else if all.is_empty() {
            output::message(format_args!("No games yet in {}", library.root().display()));
        } else if games.is_empty() {
            output::message("No game matches");
        } else {
            print_table(&games)?;
        }
        Ok(Exit::Success)
    }
}

/// Each row includes the verdict that `verify` would give, so the games are verified again instead
/// of being read from the cache.
fn print_json(games: &[&Listing]) -> Outcome<()> {
    let sources: Vec<_> = games.iter().map(|game| game.entry().source()).collect();
    let demands = Demands::default();
    for (game, (report, _)) in games.iter().zip(verify_all(&sources, &demands, |_, _| ())) {
        report.notices().iter().for_each(|notice| output::note(report.file(), notice));
        output::line(output::json(&ListRow {
            report: (&report).into(),
            imported: game.is(Kind::Imported),
            label: game.label(),
        }))?;
    }
    Ok(())
}

fn print_table(games: &[&Listing]) -> Outcome<()> {
    let mut table =
        Table::new(["Date", "Player", "Game", ">Score", ">Tile", ">Moves", "Status", "File"]);
    for game in games {
        game.problems().iter().for_each(|problem| output::note(game.entry().path(), problem));
        table.push(row(game));
    }
    output::line(table)
}

fn row(game: &Listing) -> [String; 8] {
    use Kind::{Assisted, Bot, Claimed, Imported, SetUp, Speedrun, Unfinished};
    let mut status = vec![game.status().to_string()];
    let [date, player, variant, score, tile, moves] =
        game.facts().map_or_else(Default::default, |facts| {
            let marks = [Unfinished, Assisted, Bot, SetUp, Speedrun, Imported, Claimed];
            status.extend(
                marks.into_iter().filter(|&mark| game.is(mark)).map(|mark| mark.to_string()),
            );
            let seal = facts.seal.as_ref().map(|seal| (seal.key.to_string(), seal.attempt.contest));
            status.extend(seal.map(|(key, contest)| format!("sealed by {key:.16}… in {contest}")));
            [
                facts.started.map(Timestamp::local).unwrap_or_default(),
                facts.player.clone().unwrap_or_default(),
                facts.variant.to_string(),
                grouped(facts.score),
                facts.board.max_tile().to_string(),
                grouped(facts.moves as u64),
            ]
        });
    let caption = game.label().caption();
    if !caption.is_empty() {
        status.push(caption);
    }
    let file = game.entry().path().display().to_string();
    [date, player, variant, score, tile, moves, status.join(", "), file]
}
