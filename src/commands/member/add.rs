//! `member add`: adds members, and prints a link for each.

use replay2048_record::text::counted;
use replay2048_referee::roster::Teams;
use replay2048_referee::{FormerMember, MemberWithLink, Referee};

use super::links::{self, LinkArgs, LinkRow};
use crate::args::RosterArgs;
use crate::failure::Outcome;
use crate::output;

/// Add members, and print a secret link for each new one
///
/// Those who are members already are left alone, so you can add a name to your roster and run the same command
/// again. A roster's column with the heading Team gives each member's team.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The members' names, which will be public
    #[arg(value_name = "NAME", required_unless_present = "from")]
    names: Vec<String>,

    #[command(flatten)]
    roster: RosterArgs,

    /// The team of the new members, unless the roster gives them another
    #[arg(long)]
    team: Option<String>,

    /// The roster's column of teams, by heading or number
    #[arg(long, value_name = "HEADING|N", requires = "from")]
    team_column: Option<String>,

    #[command(flatten)]
    links: LinkArgs,
}

impl Args {
    pub(super) fn run(self, referee: &Referee) -> Outcome<()> {
        let roster = self.roster.read(self.team_column.map_or(Teams::ByHeading, Teams::Column))?;
        let team_of = |name: &String| {
            roster.as_ref().and_then(|roster| roster.teams.get(name)).or(self.team.as_ref())
        };
        let listed = roster
            .as_ref()
            .map_or(Ok(Vec::new()), |roster| without_former_members(referee, &roster.names))?;
        let names = self.names.iter().chain(listed);
        let people: Vec<_> = names.map(|name| (name.clone(), team_of(name).cloned())).collect();
        let base = self.links.base(referee)?;
        let added = referee.add_members(&people)?;
        self.roster.explain(roster.as_ref());
        note_existing(&added, |name| team_of(name).cloned());
        let rows: Vec<LinkRow> =
            added.into_iter().filter_map(|member| LinkRow::of(member, &base)).collect();
        links::print(referee, &rows, &self.links)
    }
}

/// A roster may still list a member who has since been renamed or removed.
fn without_former_members<'a>(referee: &Referee, names: &'a [String]) -> Outcome<Vec<&'a String>> {
    let mut kept = Vec::new();
    for name in names {
        let fate = match referee.former_member(name)? {
            Some(FormerMember::Renamed(now)) => format!("is now {now}"),
            Some(FormerMember::Removed) => "was removed".into(),
            None => {
                kept.push(name);
                continue;
            }
        };
        output::message(format_args!(
            "note: {name} {fate}, and is left out; to add that name anyway, give it to `member add` itself"
        ));
    }
    Ok(kept)
}

/// Says who was left alone, and warns where that may not be what the organiser meant.
fn note_existing(added: &[MemberWithLink], wanted_team: impl Fn(&String) -> Option<String>) {
    let existing = added.iter().filter(|member| member.token.is_none() && member.is_invited);
    let count = existing.clone().count();
    if count > 0 {
        output::message(format_args!(
            "note: {} had been added before; `member links` prints their links again",
            counted(count, "member")
        ));
    }
    for MemberWithLink { player, team, .. } in existing {
        let lower = |team: Option<&String>| team.map(|team| team.to_lowercase());
        if let Some(wanted) =
            wanted_team(player).filter(|wanted| lower(Some(wanted)) != lower(team.as_ref()))
        {
            let team = team.as_deref().unwrap_or("no team");
            output::message(format_args!(
                "note: {player} stays in {team}; `member team` moves them to {wanted}"
            ));
        }
    }
    for MemberWithLink { player, .. } in added.iter().filter(|member| !member.is_invited) {
        output::message(format_args!(
            "warning: {player} was not added, since someone has joined under that name by themselves; \
             if that is another person, use `member rename` on them first"
        ));
    }
}
