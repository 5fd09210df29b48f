//! The `contest` subcommands that need the referee's data folder.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use replay2048_contest::words::{by_entry, utc_with_seconds};
use replay2048_contest::{Phase, ReviewBudget};
use replay2048_record::seal::ContestName;
use replay2048_record::text::{counted, printable};
use replay2048_referee::{Overview, Referee};

use super::{destructive, edit, invite, new, standings};
use crate::args::{DataFolder, Reviewed, StandingsFormat};
use crate::engines::perfect_play;
use crate::failure::{Exit, Failure, Outcome};
use crate::output;
use crate::output::table::{Table, or_empty};

/// How long `contest standings` may spend on flags that the server has not computed yet.
const FLAG_TIME_LIMIT: Duration = Duration::from_secs(2);

#[derive(clap::Subcommand)]
pub(super) enum Action {
    New(new::Args),
    Edit(edit::Edit),
    Invite(invite::Args),
    /// Withdraw players' invitations, so that their links stop working
    ///
    /// A player who has not played is removed from the contest. A player who has played keeps their
    /// games, and any attempt in progress is ended and sealed as it stands.
    Uninvite {
        /// The contest's name
        name: ContestName,
        /// The players' names
        #[arg(value_name = "PLAYER", required = true)]
        players: Vec<String>,
    },
    /// List the contests
    List {
        /// Print one JSON object for each contest
        #[arg(long)]
        json: bool,
    },
    /// Close a contest now, ending any attempts in progress
    ///
    /// Those attempts are sealed as they stand. On a terminal, the command asks first if the
    /// closing time has not come yet, or if anyone is still playing.
    Close {
        /// The contest's name
        name: ContestName,
        /// Close without asking
        #[arg(long, short)]
        force: bool,
    },
    Reopen(edit::Reopen),
    /// Delete a contest, with its players and games
    ///
    /// If anyone has played, the command asks first, unless you give --force.
    Delete {
        /// The contest's name
        name: ContestName,
        /// Delete without asking, even if the contest has games
        #[arg(long, short)]
        force: bool,
    },
    /// Cancel one attempt, and give its player another
    Void {
        /// The contest's name
        name: ContestName,
        /// The player's name
        player: String,
        /// The attempt's number, counted from 1
        attempt: u32,
        /// The reason, which the site and the export show
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
    /// Disqualify a player, so that they have no rank
    Disqualify {
        /// The contest's name
        name: ContestName,
        /// The player's name
        player: String,
        /// The reason, which the standings and the export show
        #[arg(long, value_name = "TEXT")]
        why: String,
    },
    /// Undo a disqualification
    Reinstate {
        /// The contest's name
        name: ContestName,
        /// The player's name
        player: String,
    },
    /// Print a contest's standings
    Standings {
        /// The contest's name
        name: ContestName,
        #[command(flatten)]
        review: Reviewed,
        #[command(flatten)]
        format: StandingsFormat,
        /// Print only the teams' standings
        #[arg(long)]
        teams: bool,
    },
    /// Write a contest's games, terms and decisions to a folder that anyone can check offline
    Export {
        /// The contest's name
        name: ContestName,
        /// The folder to write, which must be new or empty
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[command(flatten)]
        review: Reviewed,
        /// Write even if the folder has files in it, such as an earlier export of this contest
        #[arg(long, short)]
        force: bool,
    },
}

impl Action {
    pub(super) fn run(self, data: &DataFolder) -> Outcome {
        let referee = &match self {
            Self::New(_) => data.open_or_create_if_safe()?,
            _ => data.open()?,
        };
        match self {
            Self::New(args) => args.run(referee),
            Self::Invite(args) => args.run(referee),
            Self::List { json } => list(referee, json),
            Self::Edit(args) => args.run(referee),
            Self::Uninvite { name, players } => destructive::uninvite(referee, name, &players),
            Self::Close { name, force } => destructive::close(referee, name, force),
            Self::Reopen(args) => args.run(referee),
            Self::Delete { name, force } => destructive::delete(referee, name, force),
            Self::Void { name, player, attempt, why } => {
                let player = referee.void(name, &player, attempt, &why)?;
                output::line(format_args!("attempt {attempt} of {} is void", printable(&player)))
            }
            Self::Disqualify { name, player, why } => {
                let player = referee.disqualify(name, &player, &why)?;
                output::line(format_args!("{} is disqualified from {name}", printable(&player)))
            }
            Self::Reinstate { name, player } => {
                let player = referee.reinstate(name, &player)?;
                output::line(format_args!("{} is reinstated in {name}", printable(&player)))
            }
            Self::Standings { name, format, teams: true, .. } => {
                let (terms, teams) =
                    (referee.overview(name)?.listing.terms, referee.team_standings(name)?);
                standings::print_teams(&teams, &terms, format)
            }
            Self::Standings { name, review, format, teams: false } => {
                print_standings(referee, name, review, format)
            }
            Self::Export { name, folder, review, force } => {
                export(referee, name, &folder, review, force)
            }
        }?;
        Ok(Exit::Success)
    }
}

fn list(referee: &Referee, is_json: bool) -> Outcome<()> {
    let contests = referee.contests()?;
    if is_json {
        return contests.iter().map(output::json).try_for_each(output::line);
    }
    let mut table = Table::new([
        "Contest",
        "State",
        "Game",
        "Count",
        "Entry",
        ">Players",
        ">Attempts",
        ">Under way",
        "Closes",
    ]);
    for contest in contests {
        let terms = &contest.listing.terms;
        table.push([
            terms.name.to_string(),
            contest.listing.phase.to_string(),
            terms.variant().to_string(),
            terms.count.to_string(),
            format!(
                "{}{}",
                by_entry(terms, ["open", "members", "invited"]),
                if terms.bots { ", bots" } else { "" }
            ),
            contest.players.to_string(),
            contest.attempts_used.to_string(),
            contest.under_way.to_string(),
            or_empty(terms.closes.map(utc_with_seconds)),
        ]);
    }
    output::line(format_args!("{table}\n\nKey {}", referee.key()))
}

/// Does the slow work for standings, with progress bars. Returns what is left of the budget.
pub(crate) fn review_games(
    referee: &Referee,
    name: ContestName,
    mut budget: ReviewBudget,
) -> Outcome<ReviewBudget> {
    let Overview { listing, attempts_used, .. } = referee.overview(name)?;
    if attempts_used > 0 {
        referee.load_table(listing.terms.size, perfect_play::progress_bar(listing.terms.size));
    }
    let progress = OnceLock::new();
    let start = || output::progress(0, "moves reviewed");
    referee.review_games(name, &mut budget, || output::advance(progress.get_or_init(start)))?;
    Ok(budget)
}

fn print_standings(
    referee: &Referee,
    name: ContestName,
    review: Reviewed,
    format: StandingsFormat,
) -> Outcome<()> {
    let budget = review_games(referee, name, review.budget())?;
    let (listing, rows) =
        (referee.overview(name)?.listing, referee.standings(name, FLAG_TIME_LIMIT)?);
    let (teams, decisions) = (referee.team_standings(name)?, referee.decisions(name)?);
    standings::print((&rows, &teams), &listing.terms, listing.phase, &decisions, format)?;
    if let Some(url) = referee.url()? {
        for row in rows.iter().filter(|row| !row.flags.is_empty()) {
            let links: Vec<String> = row.games.iter().map(|id| format!("{url}/g/{id}")).collect();
            output::message(format_args!("note: look at {}: {}", row.player, links.join(" ")));
        }
    }
    review.note_refused(&budget);
    let awaiting = rows.iter().map(|row| row.awaiting_flags).sum();
    if awaiting > 0 {
        let games = counted(awaiting, "game");
        output::message(format_args!(
            "note: flags are still to be worked out for {games}; ask again, or leave serve running"
        ));
    }
    Ok(())
}

fn export(
    referee: &Referee,
    name: ContestName,
    folder: &Path,
    review: Reviewed,
    is_forced: bool,
) -> Outcome<()> {
    require_vacant(folder, is_forced)?;
    referee.seal_if_due(name)?;
    review.note_refused(&review_games(referee, name, review.budget())?);
    let (overview, games) = (referee.overview(name)?, referee.export(name, folder)?);
    if overview.listing.phase != Phase::Closed {
        let under_way = counted(overview.under_way as usize, "attempt");
        output::message(format_args!("note: {name} has not closed, and has {under_way} under way"));
    }
    print_check_command(referee, folder, games)
}

pub(crate) fn require_vacant(folder: &Path, is_forced: bool) -> Outcome<()> {
    if Referee::exists(folder).unwrap_or(false) {
        let cause =
            "is a referee's data folder, and publishing it would give away the key; name another";
        return Err(Failure::at_path(folder, cause));
    }
    if !is_forced && !replay2048_referee::export::is_vacant(folder) {
        return Err(Failure::at_path(folder, "is not empty; --force writes into it"));
    }
    Ok(())
}

/// Says what an export holds, and how to check it.
pub(crate) fn print_check_command(referee: &Referee, folder: &Path, games: usize) -> Outcome<()> {
    // A name that starts with a dash would be taken for an option.
    let path = if folder.to_string_lossy().starts_with('-') {
        Path::new(".").join(folder)
    } else {
        folder.to_owned()
    };
    let path = printable(&path.to_string_lossy()).into_owned();
    let (quoted, key) = (shlex::try_quote(&path).unwrap_or_default(), referee.key());
    let command = format!("replay2048 contest check {quoted} --referee {key}");
    output::line(format_args!(
        "Wrote {} to {path}. Anyone can check them, and recompute the standings, with:\n\n    {command}",
        counted(games, "sealed game")
    ))
}
