//! `member`: looks after a club's members.

mod add;
mod links;

use replay2048_contest::words::utc;
use replay2048_record::seal::ContestName;
use replay2048_record::text::counted;
use replay2048_referee::{Referee, Removed};
use serde_json::json;

use self::links::{LinkArgs, LinkRow};
use crate::args::DataFolder;
use crate::failure::{Exit, Outcome};
use crate::output::table::{Table, or_empty};
use crate::output::{self, consent};

/// Add and look after your club's members
///
/// A member has one link, which signs them in for every contest that they may enter. These commands work directly
/// on the referee's data folder, whether or not `serve` is running.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 member add --from members.xlsx
  replay2048 member add ada --team Red
  replay2048 member relink ada")]
pub(crate) struct Args {
    #[command(flatten)]
    data: DataFolder,

    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Args)]
struct Json {
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Action {
    Add(add::Args),
    /// List the members
    List {
        /// Print one JSON object for each member
        #[arg(long)]
        json: bool,
    },
    /// Print again the links that you gave members, as after a change of address
    Links {
        /// The members' names [default: all]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
        #[command(flatten)]
        links: LinkArgs,
    },
    /// Give a member a new link, as when they have lost a phone
    ///
    /// All their devices are signed out, and their old links and their password stop working. They keep their
    /// games, and any attempt in progress.
    Relink {
        /// The member's name
        name: String,
        #[command(flatten)]
        links: LinkArgs,
    },
    /// Rename a member. Games that are already sealed keep the old name inside them
    Rename {
        /// The member's name
        old: String,
        /// Their new name
        new: String,
        #[command(flatten)]
        format: Json,
    },
    /// Move a member to a team. A contest that has closed keeps the team that they played for
    Team {
        /// The member's name
        name: String,
        /// The team's name
        #[arg(required_unless_present = "none")]
        team: Option<String>,
        /// Take them out of their team
        #[arg(long, conflicts_with = "team")]
        none: bool,
        #[command(flatten)]
        format: Json,
    },
    /// Erase a member's name, games and uploads for good
    ///
    /// Each contest says that a player was removed, and its export still accounts for their attempts. If no member
    /// has the name, this removes whoever has joined or been invited to contests under it. If they have played, the
    /// command asks first, unless you give --force.
    Remove {
        /// Their name
        name: String,
        /// Remove only this contest's player of that name, who is not a member
        #[arg(long, value_name = "CONTEST")]
        contest: Option<ContestName>,
        /// Remove without asking
        #[arg(long, short)]
        force: bool,
        #[command(flatten)]
        format: Json,
    },
    /// Make a contest's player, with their games, a member's
    Attach {
        /// The member's name
        name: String,
        /// The contest's name
        contest: ContestName,
        /// The player's name in that contest
        player: String,
        #[command(flatten)]
        format: Json,
    },
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let referee = &match self.action {
            Action::Add(_) => self.data.open_or_create_if_safe()?,
            _ => self.data.open()?,
        };
        match self.action {
            Action::Add(args) => args.run(referee),
            Action::List { json } => list(referee, json),
            Action::Links { names, links } => links::print_again(referee, &names, &links),
            Action::Relink { name, links } => {
                let row = LinkRow::of(referee.relink(&name)?, &links.base(referee)?);
                links::print(referee, row.as_slice(), &links)?;
                output::message(
                    "note: their devices are signed out, and their old links and password no longer work",
                );
                Ok(())
            }
            Action::Rename { old, new, format } => {
                let (old, new) = referee.rename(&old, &new)?;
                output::report_done(
                    format.json,
                    &json!({"old": old, "player": new}),
                    format!("{old} is now {new}"),
                )
            }
            Action::Team { name, team, format, .. } => {
                let (player, team) = referee.set_team(&name, team.as_deref())?;
                let size = referee.members()?.iter().filter(|member| member.team == team).count();
                let summary = match &team {
                    Some(team) => {
                        format!("{player} is in {team}, which has {}", counted(size, "member"))
                    }
                    None => format!("{player} is in no team"),
                };
                output::report_done(format.json, &json!({"player": player, "team": team}), summary)
            }
            Action::Remove { name, contest, force, format } => {
                let removed =
                    consent::with_consent(force, |played| referee.remove(&name, contest, played))?;
                report_removal(&removed, format.json)
            }
            Action::Attach { name, contest, player, format } => {
                let (member, player) = referee.attach(&name, contest, &player)?;
                let row = json!({"player": member, "contest": contest.as_str(), "entry": player});
                output::report_done(
                    format.json,
                    &row,
                    format!("the entry of {player} in {contest} now belongs to {member}"),
                )
            }
        }?;
        Ok(Exit::Success)
    }
}

fn list(referee: &Referee, is_json: bool) -> Outcome<()> {
    let members = referee.members()?;
    if is_json {
        return members.iter().map(output::json).try_for_each(output::line);
    }
    let mut table = Table::new(["Player", "Team", ">Games", ">Devices", "Last seen", "Note"]);
    for member in &members {
        table.push([
            member.player.clone(),
            or_empty(member.team.as_ref()),
            member.games.to_string(),
            member.devices.to_string(),
            member.seen.as_ref().map_or("never".into(), utc),
            if member.invited { "" } else { "joined by themselves" }.into(),
        ]);
    }
    output::line(format_args!("{table}\n\n{}", counted(members.len(), "member")))
}

fn report_removal(removed: &Removed, is_json: bool) -> Outcome<()> {
    let Removed { player, contests, attempts, namesakes, old_databases } = removed;
    let contests: Vec<&str> = contests.iter().map(ContestName::as_str).collect();
    let from = if contests.is_empty() { "the club".into() } else { contests.join(", ") };
    let summary =
        format!("{player} is removed from {from}, with {}", counted(*attempts as usize, "attempt"));
    output::report_done(is_json, &json!({"player": player, "attempts": attempts}), summary)?;
    for contest in namesakes {
        output::message(format_args!(
            "note: {contest} still has a player of that name, who is no member; run this again to remove them too"
        ));
    }
    for path in old_databases {
        output::note(
            path,
            "this database from before a restore may still name them; the referee does not need it",
        );
    }
    if *attempts > 0 {
        output::message(
            "note: their contests and seasons are now ranked without them, closed ones too; export those again with --force",
        );
    }
    Ok(())
}
