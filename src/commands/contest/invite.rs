//! `contest invite`: makes and prints players' secret links.

use std::collections::HashSet;

use replay2048_contest::Link;
use replay2048_contest::names::normalize;
use replay2048_record::seal::ContestName;
use replay2048_record::text::counted;
use replay2048_referee::roster::Teams;
use replay2048_referee::{FormerMember, Invitation, LinkStatus, Referee};
use serde::Serialize;

use crate::args::RosterArgs;
use crate::args::links::{self, LinkArgs};
use crate::failure::{Failure, Outcome};
use crate::output::table::Table;
use crate::output::{self, confirm};

/// Invite players, and print a secret link for each
///
/// Players who were invited before keep their links. A link opens in any browser, including a
/// phone's, or in a terminal with `play --contest LINK`. If you have added a member of the same name, the
/// invitation is theirs, and their own link works too.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The contest's name
    name: ContestName,

    /// The players' names, which will be public
    #[arg(value_name = "PLAYER", required_unless_present_any = ["from", "new_link"])]
    players: Vec<String>,

    #[command(flatten)]
    roster: RosterArgs,

    /// Give these players new links, or every player if none is named. The old links stop working
    #[arg(long)]
    new_link: bool,

    /// Replace everyone's link without asking
    #[arg(long, short, requires = "new_link")]
    force: bool,

    #[command(flatten)]
    links: LinkArgs,
}

#[derive(Serialize)]
struct InvitationRow {
    player: String,
    token: String,
    link: String,
    status: LinkStatus,
}

impl Args {
    pub(super) fn run(mut self, referee: &Referee) -> Outcome<()> {
        let name = referee.overview(self.name)?.listing.terms.name;
        let roster = self.roster.read(Teams::Ignored)?;
        if let Some(roster) = &roster {
            self.players.extend(current_names(referee, name, &roster.names)?);
        } else if self.players.is_empty() {
            self.players = everyone_with_consent(referee, name, self.force)?;
        }
        let base = self.links.base(referee)?;
        let invitations = match self.new_link {
            true => referee.replace_links(name, &self.players)?,
            false => referee.invite(name, &self.players)?,
        };
        self.roster.explain(roster.as_ref());
        note_changes(&self.players, &invitations);
        if invitations.is_empty() {
            return Ok(());
        }
        let mut table = Table::new(["Player", "Token", "Link"]);
        for Invitation { player, token, status, .. } in invitations {
            let link = Link::new(base.clone(), name, Some(token.clone())).to_string();
            if self.links.json {
                output::line(output::json(&InvitationRow { player, token, link, status }))?;
            } else if self.links.qr {
                links::print_qr_code(&player, &link)?;
            } else {
                table.push([player, token, link]);
            }
        }
        if self.links.json {
            return Ok(());
        }
        if !self.links.qr {
            output::line(table)?;
        }
        links::warn_if_local(&base, "invite again");
        output::message("A link opens in a browser, or with replay2048 play --contest LINK.");
        output::message("Send each player their own link, in private.");
        Ok(())
    }
}

/// A roster may still list a member who has since been renamed or removed. Someone who already
/// has an invitation under the listed name keeps it, so that no one gets two.
fn current_names(
    referee: &Referee,
    contest: ContestName,
    names: &[String],
) -> Outcome<Vec<String>> {
    let (invited, mut current) =
        (HashSet::<String>::from_iter(referee.invited_players(contest)?), Vec::new());
    for name in names {
        match referee.former_member(name)?.filter(|_| !invited.contains(name)) {
            None => current.push(name.clone()),
            Some(FormerMember::Renamed(now)) => current.push(now),
            Some(FormerMember::Removed) => output::message(format_args!(
                "note: {name} was removed, and is left out; to invite that name anyway, give it to \
                 `contest invite` itself"
            )),
        }
    }
    Ok(current)
}

/// Returns every invited player, after asking unless `is_forced`. An empty variable in a script
/// would also leave `--new-link` with no names, so having no names does not count as consent.
fn everyone_with_consent(
    referee: &Referee,
    name: ContestName,
    is_forced: bool,
) -> Outcome<Vec<String>> {
    let players = referee.invited_players(name)?;
    if players.is_empty() {
        return Err(Failure::error(format_args!("{name} has no invitations to replace")));
    }
    let loss = format!(
        "--new-link with no names replaces every link to {name}, and locks {} out until they get \
         the new ones",
        counted(players.len(), "player")
    );
    if !is_forced {
        confirm::accept_loss(loss)?;
    }
    Ok(players)
}

/// Reports how many links are new, unchanged or replaced. Prints nothing if every link is new.
fn note_changes(names: &[String], invitations: &[Invitation]) {
    let count =
        |status| invitations.iter().filter(|invitation| invitation.status == status).count();
    let [new, unchanged, replaced] =
        [LinkStatus::New, LinkStatus::Unchanged, LinkStatus::Replaced].map(count);
    if replaced > 0 {
        output::message(format_args!(
            "note: links: {new} new, {replaced} replaced; a replaced link no longer works"
        ));
    } else if unchanged > 0 {
        output::message(format_args!(
            "note: links: {new} new, {unchanged} unchanged; --new-link replaces a player's link"
        ));
    }
    let mut listed: HashSet<String> =
        invitations.iter().map(|invitation| normalize(&invitation.player)).collect();
    let mut left_out: Vec<String> = names.iter().map(|name| normalize(name)).collect();
    left_out.retain(|name| listed.insert(name.clone()));
    if !left_out.is_empty() {
        output::message(format_args!(
            "note: these players keep a link that cannot be shown again, unless --new-link \
             replaces it: {}",
            left_out.join(", ")
        ));
    }
}
