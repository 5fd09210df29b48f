//! `series`: runs contests that follow one another, and adds them up to a season.

use std::path::{Path, PathBuf};

use replay2048_contest::series::{Series, SeriesListing};
use replay2048_contest::words::{by_entry, every, season_points, utc_with_seconds};
use replay2048_contest::{Phase, Terms};
use replay2048_record::seal::ContestName;
use replay2048_record::text::counted;
use replay2048_referee::{Referee, Season};
use serde_json::json;

use super::contest::{ask_before_closing, print_check_command, require_vacant, review_games};
use crate::args::links::base_url;
use crate::args::schedule::{self, SeriesArgs};
use crate::args::{DataFolder, Reviewed, StandingsFormat, TermArgs};
use crate::failure::{Exit, Outcome};
use crate::output::season::SeasonTables;
use crate::output::table::{Table, or_empty};
use crate::output::{self, consent};

/// Run a series of contests, with a table for the season
///
/// Each round is a contest named NAME-1, NAME-2 and so on, which every `contest` command can work on. The
/// referee makes it when it is due.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 series new weekly --every 1w --starts 2027-01-04T18:00 --zone Europe/Berlin --rounds 10 --attempts 3
  replay2048 series standings weekly
  replay2048 series export weekly season")]
pub(crate) struct Args {
    #[command(flatten)]
    data: DataFolder,

    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    New(Box<New>),
    /// List the series
    List {
        /// Print one JSON object for each series
        #[arg(long)]
        json: bool,
    },
    /// Print the season's table. A round that is open counts as it stands
    Standings {
        /// The series' name
        name: ContestName,
        #[command(flatten)]
        format: StandingsFormat,
        /// Print only the teams' table
        #[arg(long)]
        teams: bool,
    },
    /// End a series, and close its current round now
    End {
        /// The series' name
        name: ContestName,
        /// Let the current round run until its time
        #[arg(long)]
        after_round: bool,
        /// Close the round without asking
        #[arg(long, short)]
        force: bool,
        /// Print the series as a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Delete a series, with all its rounds and their games
    Delete {
        /// The series' name
        name: ContestName,
        /// Delete without asking, even if anyone has played
        #[arg(long, short)]
        force: bool,
        /// Print what was deleted as a JSON object
        #[arg(long)]
        json: bool,
    },
    /// Write every round and the season's table to a folder that anyone can check offline
    Export {
        /// The series' name
        name: ContestName,
        /// The folder to write, which must be new or empty
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        review: Reviewed,
        /// Write even if the folder has files in it, such as an earlier export of this series
        #[arg(long, short)]
        force: bool,
        /// Print the number of games and the key as a JSON object
        #[arg(long)]
        json: bool,
    },
}

/// Create a series
///
/// Any member may enter its rounds. With --open-entry anyone may, but only members are in the season's table.
#[derive(clap::Args)]
#[command(after_help = schedule::HELP, mut_args = TermArgs::with_default)]
struct New {
    /// The series' name, made of letters, digits, - and _
    name: ContestName,

    #[command(flatten)]
    times: SeriesArgs,

    /// How many of each player's worst rounds do not count. Missed rounds are dropped first
    #[arg(long, value_name = "N", default_value_t = 0)]
    drop: u32,

    /// The points for the first rank, the second and so on, such as 25,18,15 [default: of N ranked players, rank R
    /// earns N - R + 1]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = |text: &str| text.trim().parse::<u32>())]
    points: Vec<u32>,

    #[command(flatten)]
    terms: TermArgs,

    /// Print the series as a JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let referee = &match self.action {
            Action::New(_) => self.data.open_or_create_if_safe()?,
            _ => self.data.open()?,
        };
        match self.action {
            Action::New(args) => args.run(referee),
            Action::List { json } => list(referee, json),
            Action::Standings { name, format, teams: only_teams } => {
                let Season { listing, rounds, is_final, standings, teams } =
                    &referee.season(name)?;
                let series = &listing.series;
                SeasonTables { series, rounds, is_final: *is_final, players: standings, teams }
                    .print(only_teams, format)
            }
            Action::End { name, after_round, force, json } => {
                let summary = end(referee, name, after_round, force)?;
                output::report_done(json, &referee.series(name)?, summary)
            }
            Action::Delete { name, force, json } => {
                let attempts =
                    consent::with_consent(force, |played| referee.delete_series(name, played))?;
                let summary =
                    format!("{name} is deleted, with {}", counted(attempts as usize, "attempt"));
                output::report_done(
                    json,
                    &json!({"name": name.as_str(), "attempts": attempts}),
                    summary,
                )
            }
            Action::Export { name, folder, review, force, json } => {
                require_vacant(&folder, force)?;
                export(referee, name, &folder, review, json)
            }
        }?;
        Ok(Exit::Success)
    }
}

impl New {
    fn run(self, referee: &Referee) -> Outcome<()> {
        let mut terms = Terms { members: true, ..Terms::new(self.name) };
        self.terms.apply_to(&mut terms);
        let series = Series {
            drop: self.drop,
            points: self.points,
            ..self.times.series(terms, referee.now()?)?
        };
        let listing = referee.create_series(&series)?;
        if self.json {
            return output::line(output::json(&listing));
        }
        let mut times = vec![
            ("Rounds", every(&series)),
            ("Starts", SeriesArgs::format(&series, series.starts)),
        ];
        let next = listing.next.filter(|_| listing.round > 0);
        times.extend(next.map(|next| ("Next round", SeriesArgs::format(&series, next))));
        times.push(("Points", season_points(&series)));
        let entry = format!(", at {}/s/{}", base_url(referee)?, self.name);
        output::terms::print(referee, "Series", &series.terms, &times, &entry)
    }
}

fn list(referee: &Referee, is_json: bool) -> Outcome<()> {
    let all = referee.all_series()?;
    if is_json {
        return all.iter().map(output::json).try_for_each(output::line);
    }
    let mut table =
        Table::new(["Series", "Game", "Count", "Entry", "Rounds", ">Round", "Next opens"]);
    for SeriesListing { series, round, next } in &all {
        let terms = &series.terms;
        table.push([
            terms.name.to_string(),
            terms.variant().to_string(),
            terms.count.to_string(),
            by_entry(terms, ["open", "members", "invited"]).into(),
            every(series),
            round.to_string(),
            or_empty(next.map(utc_with_seconds)),
        ]);
    }
    output::line(table)
}

/// Ends a series, and returns a sentence that says so.
fn end(
    referee: &Referee,
    name: ContestName,
    after_round: bool,
    is_forced: bool,
) -> Outcome<String> {
    let open_round = || -> Outcome<Option<ContestName>> {
        let Some(round) = referee.rounds(name)?.pop() else { return Ok(None) };
        Ok((referee.overview(round)?.listing.phase != Phase::Closed).then_some(round))
    };
    if let Some(round) = open_round()?.filter(|_| !after_round) {
        ask_before_closing(referee, round, is_forced)?;
    }
    referee.end_series(name)?;
    Ok(match open_round()? {
        Some(round) if after_round => format!("{name} ends when {round} closes"),
        Some(round) => {
            let sealed = counted(referee.close(round)?, "attempt");
            format!("{name} has ended, and {round} is closed; sealed {sealed} under way")
        }
        None => format!("{name} has ended"),
    })
}

fn export(
    referee: &Referee,
    name: ContestName,
    folder: &Path,
    review: Reviewed,
    is_json: bool,
) -> Outcome<()> {
    let rounds = referee.rounds(name)?;
    rounds.iter().try_for_each(|&round| referee.seal_if_due(round))?;
    let mut rounds = rounds.into_iter().rev();
    review.note_refused(
        &rounds.try_fold(review.budget(), |budget, round| review_games(referee, round, budget))?,
    );
    let games = referee.export_series(name, folder)?;
    if !referee.season(name)?.is_final {
        output::message(format_args!("note: {name} has not ended, so its table is not final"));
    }
    match is_json {
        true => {
            output::line(output::json(&json!({"games": games, "key": referee.key().to_string()})))
        }
        false => print_check_command(referee, folder, games),
    }
}
