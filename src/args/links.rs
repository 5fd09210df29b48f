//! The options for printing secret links, and the address that they start with.

use std::io::IsTerminal;
use std::net::IpAddr;

use replay2048_contest::BaseUrl;
use replay2048_record::text;
use replay2048_referee::Referee;

use crate::failure::Outcome;
use crate::output::{self, qr};

#[derive(clap::Args)]
pub(crate) struct LinkArgs {
    /// The site's address to use in the links [default: the address that `serve` last used]
    #[arg(long, value_name = "URL")]
    public_url: Option<BaseUrl>,

    /// Show each link as a QR code, for a phone's camera
    #[arg(long, conflicts_with = "json")]
    pub(crate) qr: bool,

    /// Print one JSON object for each player
    #[arg(long)]
    pub(crate) json: bool,
}

/// The address that links start with: the one that `serve` last used, or else its default.
pub(crate) fn base_url(referee: &Referee) -> Outcome<BaseUrl> {
    Ok(referee.url()?.unwrap_or_else(|| "http://127.0.0.1:2048".parse().expect("it is a URL")))
}

impl LinkArgs {
    pub(crate) fn base(&self, referee: &Referee) -> Outcome<BaseUrl> {
        self.public_url.clone().map_or_else(|| base_url(referee), Ok)
    }
}

/// Warns if links with this address cannot be opened elsewhere. `again` says how to print them again.
pub(crate) fn warn_if_local(base: &BaseUrl, again: &str) {
    if is_local_only(base) {
        output::message(format_args!(
            "warning: these links work only on this machine, so a phone cannot open them; \
             give serve a --public-url, with a TLS proxy or on a home network \
             --listen 0.0.0.0:2048, then {again}"
        ));
    }
}

pub(crate) fn print_qr_code(player: &str, link: &str) -> Outcome<()> {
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
