use std::io::{IsTerminal, Read};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use replay2048_record::seal::ContestName;
use replay2048_record::{limits, text};
use replay2048_referee::{BaseUrl, Link, Referee};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::table::Table;
use crate::{output, qr};

/// Make each player's secret link; inviting someone again replaces a lost one
///
/// A link opens in any browser, on a phone too, or in a terminal with `play --contest LINK`.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The contest
    name: ContestName,

    /// The names that games are sealed under
    #[arg(value_name = "PLAYER", required_unless_present = "from")]
    players: Vec<String>,

    /// A file with a name on each line, or - for standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// The address to make links from [default: the one that `serve` last had]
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
struct Row {
    player: String,
    token: String,
    link: String,
}

pub(super) fn base_url(referee: &Referee) -> Outcome<BaseUrl> {
    Ok(referee.url()?.unwrap_or_else(|| "http://127.0.0.1:2048".parse().expect("it is a URL")))
}

impl Args {
    pub(super) fn run(mut self, referee: &Referee) -> Outcome<()> {
        if let Some(file) = &self.from {
            self.players.extend(read_names(file)?);
        }
        let base = self.public_url.map_or_else(|| base_url(referee), Ok)?;
        let name = referee.overview(self.name)?.listing.terms.name;
        let mut table = Table::new(["Player", "Token", "Link"]);
        for invitation in referee.invite(name, &self.players)? {
            let (player, token) = (invitation.player, invitation.token);
            if invitation.is_replacement {
                output::remark(format_args!(
                    "note: {player} was invited before; the old link no longer works"
                ));
            }
            if invitation.has_look_alike {
                output::remark(format_args!(
                    "warning: {player} is a new player, but the name looks like another's"
                ));
            }
            let link = Link::new(base.clone(), name, Some(token.clone())).to_string();
            if self.json {
                output::line(output::json(&Row { player, token, link }))?;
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
        if is_own_machine(&base) {
            output::remark(
                "warning: these links work only on this machine, so a phone cannot open them; \
                 give serve a --public-url, with a TLS proxy or on a home network \
                 --listen 0.0.0.0:2048, then invite again",
            );
        }
        output::remark("A link opens in a browser, or with replay2048 play --contest LINK.");
        output::remark("Send each player their own link, in private. It cannot be shown again.");
        Ok(())
    }
}

fn print_qr_code(player: &str, link: &str) -> Outcome<()> {
    output::line(format_args!("{}\n{link}", text::printable(player)))?;
    match if std::io::stdout().is_terminal() { qr::coloured(link) } else { qr::plain(link) } {
        Some(code) => output::line(format_args!("{code}\n"))?,
        None => output::remark("note: the link is too long for a QR code"),
    }
    Ok(())
}

/// Whether every machine takes the address to mean itself.
fn is_own_machine(base: &BaseUrl) -> bool {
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

fn read_names(file: &Path) -> Outcome<Vec<String>> {
    let reader: std::io::Result<Box<dyn Read>> = match file == Path::new("-") {
        true => Ok(Box::new(std::io::stdin())),
        false => std::fs::File::open(file).map(|file| Box::new(file) as _),
    };
    let (mut bytes, most) = (Vec::new(), limits::RECODED_BYTES as u64);
    let length = reader.and_then(|reader| reader.take(most).read_to_end(&mut bytes));
    if length
        .map_err(|error| Failure::trouble_with(file, format_args!("cannot be read: {error}")))?
        as u64
        == most
    {
        return Err(Failure::trouble_with(file, "is too large to be a list of names"));
    }
    let text = text::decode(&bytes).map_err(|error| Failure::trouble_with(file, error))?;
    // An old program may end the file with Ctrl-Z.
    let lines = text
        .trim_end_matches('\x1a')
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let names: Vec<String> = lines.map(unquoted).collect();
    if names.is_empty() { Err(Failure::trouble_with(file, "has no names")) } else { Ok(names) }
}

/// A spreadsheet that saves one column as CSV quotes some of the names.
fn unquoted(line: &str) -> String {
    let inside = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.map_or(line.to_owned(), |inside| inside.replace("\"\"", "\""))
}
