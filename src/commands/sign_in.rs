//! `sign-in` and `sign-out`: make this library one of a club member's devices, or stop.

use replay2048_contest::MemberLink;
use replay2048_library::SignIn;
use replay2048_record::Library;
use replay2048_referee::client::{self, Membership};
use serde::Serialize;

use crate::failure::{Exit, Failure, Outcome};
use crate::output;

/// Sign in to a club, once, with your link
///
/// The menu then lists the club's contests and free play, and `play --contest` and `share --to` act as you. With no
/// link, this lists the clubs that you are signed in to.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 sign-in 'https://example.org/me#5578bc45...'
  replay2048 sign-in https://example.org --player ada")]
pub(crate) struct In {
    /// The link from your organiser or from another device of yours. With --player or --add-device, the site's address
    link: Option<String>,

    /// Become a new member under this name, if anyone may join the club
    #[arg(long, value_name = "NAME", requires = "link")]
    player: Option<String>,

    /// Print a link that signs in another device of yours, such as a phone
    #[arg(long, conflicts_with_all = ["player", "json"])]
    add_device: bool,

    /// Print one JSON object for each club
    #[arg(long)]
    json: bool,
}

/// Sign out of a club. Your games stay, both there and here
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 sign-out https://example.org")]
pub(crate) struct Out {
    /// The site's address, if you are signed in to several
    #[arg(value_name = "URL")]
    site: Option<String>,

    /// Sign out without asking, even if you have no other way back in
    #[arg(long, short)]
    force: bool,
}

#[derive(Serialize)]
struct SignInRow<'a> {
    url: &'a str,
    key: &'a str,
    club: Option<&'a str>,
    player: Option<&'a str>,
    member: &'a str,
}

impl In {
    /// The link is parsed here and not by clap, whose error message would show the secret token.
    pub(super) fn run(self) -> Outcome {
        let library = Library::locate()?;
        if self.add_device {
            let membership = Membership::resume(chosen(self.link.as_deref(), &library)?, &library);
            output::line(
                membership.and_then(|it| it.link_for_another_device()).map_err(Failure::error)?,
            )?;
            output::message(
                "Open it on the other device within a few minutes. It works once; show it to no one else.",
            );
            return Ok(Exit::Success);
        }
        let membership = match (&self.link, &self.player) {
            (None, _) => None,
            (Some(link), None) => {
                Some(Membership::sign_in(&link.parse().map_err(Failure::error)?, &library))
            }
            (Some(link), Some(_)) if link.parse::<MemberLink>().is_ok() => {
                return Err(Failure::error("that link has its own name; leave out --player"));
            }
            (Some(link), Some(name)) => Some(Membership::join(
                &client::site_of(link).map_err(Failure::error)?,
                name,
                &library,
            )),
        };
        let shown = match membership.transpose().map_err(Failure::error)? {
            Some(membership) => vec![membership.details().clone()],
            None => SignIn::all(&library),
        };
        if shown.is_empty() {
            output::message(
                "You are not signed in to any club. Give this command the link that you were sent.",
            );
        }
        for sign_in @ SignIn { address, key, club, player, member, .. } in &shown {
            let (club, player) = (club.as_deref(), player.as_deref());
            let summary = format!(
                "Signed in to {} as {}, at {address}",
                sign_in.title(),
                player.unwrap_or("a guest")
            );
            output::report_done(
                self.json,
                &SignInRow { url: address, key, club, player, member },
                summary,
            )?;
        }
        if self.link.is_some() && !self.json {
            output::message("To play, run replay2048 and choose Club.");
        }
        Ok(Exit::Success)
    }
}

/// The sign-in for the site at this address, or else the only one.
fn chosen(site: Option<&str>, library: &Library) -> Outcome<SignIn> {
    let site = site.map(client::site_of).transpose().map_err(Failure::error)?;
    let mut all = SignIn::all(library);
    all.retain(|sign_in| site.as_ref().is_none_or(|site| site.to_string() == sign_in.address));
    if all.len() > 1 && site.is_none() {
        return Err(Failure::error(
            "you are signed in to several clubs; give the address of one, which `sign-in` lists",
        ));
    }
    let latest = all.into_iter().next();
    latest
        .ok_or_else(|| Failure::error("you are not signed in there; `sign-in` lists where you are"))
}

impl Out {
    pub(super) fn run(self) -> Outcome {
        let library = Library::locate()?;
        let sign_in = chosen(self.site.as_deref(), &library)?;
        match (!self.force).then(|| Membership::is_only_way_in(&sign_in, &library)) {
            Some(Ok(true)) => output::confirm::accept_loss(
                "you have no other device, link or password, so only the organiser could let you back in",
            )?,
            Some(Err(error)) => output::confirm::accept_loss(format!(
                "{error}, so there is no telling whether this device is your only way in"
            ))?,
            Some(Ok(false)) | None => {}
        }
        let title = replay2048_record::text::printable(sign_in.title()).into_owned();
        if let Err(error) = Membership::sign_out(sign_in.clone(), &library) {
            if SignIn::all(&library).iter().any(|kept| kept.token == sign_in.token) {
                return Err(Failure::error(error));
            }
            output::message(format_args!(
                "warning: {error}; revoke this device on your account's page"
            ));
        }
        output::line(format_args!("Signed out of {title}")).map(|()| Exit::Success)
    }
}
