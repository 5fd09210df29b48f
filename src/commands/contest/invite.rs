//! `contest invite`: makes and prints players' secret links.

use std::collections::HashSet;
use std::io::{IsTerminal, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use replay2048_contest::names::normalize;
use replay2048_contest::{BaseUrl, Link};
use replay2048_record::seal::ContestName;
use replay2048_record::text::{self, counted};
use replay2048_referee::{Invitation, LinkStatus, Referee, roster};
use serde::Serialize;

use super::destructive;
use crate::failure::{Failure, Outcome};
use crate::output::table::Table;
use crate::output::{self, qr};

/// Invite players, and print a secret link for each
///
/// Players who were invited before keep their links. A link opens in any browser, including a
/// phone's, or in a terminal with `play --contest LINK`.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The contest's name
    name: ContestName,

    /// The players' names, which will be public
    #[arg(value_name = "PLAYER", required_unless_present_any = ["from", "new_link"])]
    players: Vec<String>,

    /// Read the names from a roster: a plain list, or a CSV, TSV or .xlsx file (- for standard
    /// input)
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// The roster's column of names, by heading or number. Give it twice to join two columns, such
    /// as first and last names
    #[arg(long = "column", value_name = "HEADING|N", requires = "from")]
    columns: Vec<String>,

    /// The sheet to read, if the .xlsx file has several
    #[arg(long, value_name = "NAME", requires = "from")]
    sheet: Option<String>,

    /// Give these players new links, or every player if none is named. The old links stop working
    #[arg(long)]
    new_link: bool,

    /// Replace everyone's link without asking
    #[arg(long, short, requires = "new_link")]
    force: bool,

    /// The site's address to use in the links [default: the address that `serve` last used]
    #[arg(long, value_name = "URL")]
    public_url: Option<BaseUrl>,

    /// Show each link as a QR code, for a phone's camera
    #[arg(long, conflicts_with = "json")]
    qr: bool,

    /// Print one JSON object for each player
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct InvitationRow {
    player: String,
    token: String,
    link: String,
    status: LinkStatus,
}

/// The address that links start with: the one that `serve` last used, or else its default.
pub(super) fn base_url(referee: &Referee) -> Outcome<BaseUrl> {
    Ok(referee.url()?.unwrap_or_else(|| "http://127.0.0.1:2048".parse().expect("it is a URL")))
}

impl Args {
    pub(super) fn run(mut self, referee: &Referee) -> Outcome<()> {
        let name = referee.overview(self.name)?.listing.terms.name;
        let mut roster_note = None;
        if let Some(file) = &self.from {
            let choice = roster::Choice { columns: self.columns, sheet: self.sheet };
            let roster = read_roster(file, &choice)?;
            roster_note = Some((file, roster.explanation()));
            self.players.extend(roster.names);
        } else if self.players.is_empty() {
            self.players = everyone_with_consent(referee, name, self.force)?;
        }
        let base = self.public_url.map_or_else(|| base_url(referee), Ok)?;
        let invitations = match self.new_link {
            true => referee.replace_links(name, &self.players)?,
            false => referee.invite(name, &self.players)?,
        };
        if let Some((file, note)) = roster_note {
            output::note(file, note);
        }
        note_changes(&self.players, &invitations);
        if invitations.is_empty() {
            return Ok(());
        }
        let mut table = Table::new(["Player", "Token", "Link"]);
        for Invitation { player, token, status, .. } in invitations {
            let link = Link::new(base.clone(), name, Some(token.clone())).to_string();
            if self.json {
                output::line(output::json(&InvitationRow { player, token, link, status }))?;
            } else if self.qr {
                print_qr_code(&player, &link)?;
            } else {
                table.push([player, token, link]);
            }
        }
        if self.json {
            return Ok(());
        }
        if !self.qr {
            output::line(table)?;
        }
        if is_local_only(&base) {
            output::message(
                "warning: these links work only on this machine, so a phone cannot open them; \
                 give serve a --public-url, with a TLS proxy or on a home network \
                 --listen 0.0.0.0:2048, then invite again",
            );
        }
        output::message("A link opens in a browser, or with replay2048 play --contest LINK.");
        output::message("Send each player their own link, in private.");
        Ok(())
    }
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
        destructive::accept_loss(loss)?;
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

fn print_qr_code(player: &str, link: &str) -> Outcome<()> {
    output::line(format_args!("{}\n{link}", text::printable(player)))?;
    match if std::io::stdout().is_terminal() { qr::coloured(link) } else { qr::plain(link) } {
        Some(code) => output::line(format_args!("{code}\n"))?,
        None => output::message("note: the link is too long for a QR code"),
    }
    Ok(())
}

/// Whether the address works only on this machine, as `localhost` does.
fn is_local_only(base: &BaseUrl) -> bool {
    let url = base.to_string().to_ascii_lowercase();
    let authority = url.split('/').nth(2).unwrap_or_default();
    let host = match authority.strip_prefix('[') {
        Some(bracketed) => bracketed.split(']').next(),
        None => authority.split(':').next(),
    };
    host.is_some_and(|host| match host.parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => host.rsplit('.').next() == Some("localhost"),
    })
}

fn read_roster(file: &Path, choice: &roster::Choice) -> Outcome<roster::Roster> {
    let reader: std::io::Result<Box<dyn Read>> = match file == Path::new("-") {
        true => Ok(Box::new(std::io::stdin())),
        false => std::fs::File::open(file).map(|file| Box::new(file) as _),
    };
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(roster::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Failure::at_path(file, format_args!("cannot be read: {error}")))?;
    roster::read(&bytes, choice).map_err(|error| Failure::at_path(file, error))
}
