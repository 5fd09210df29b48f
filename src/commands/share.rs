//! `share`: prints a share code, or uploads a game to a site.

use std::path::{Path, PathBuf};

use replay2048_contest::BaseUrl;
use replay2048_library::{Games, Labels};
use replay2048_record::text::grouped;
use replay2048_record::{Format, Library, Replay};
use replay2048_referee::client::{self, SiteError};

use crate::failure::{Exit, Failure, Outcome};
use crate::input;
use crate::output::{self, confirm};

const MAX_CHAT_MESSAGE_CHARS: usize = 2000;

/// Print a share code, or upload the game to a site and print its link
///
/// A share code is the game as one line of text, for pasting into a chat. It leaves out times,
/// notes and bookmarks. A link opens in any browser. You can give a code or a link to any command
/// that takes a replay, or paste it into the menu.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 share last
  replay2048 share last --to http://127.0.0.1:2048")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP)]
    replay: PathBuf,

    /// Publish the game on this site, with its player's name, times and notes. You can give any
    /// link on the site
    #[arg(long, value_name = "URL")]
    to: Option<String>,

    /// Publish `last` without asking, even if it is a game that you imported
    #[arg(long, short, requires = "to")]
    yes: bool,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        // The URL is parsed here and not by clap, whose error message would show an invitation's
        // token.
        let site = self.to.as_deref().map(client::site_of).transpose();
        let site = site.map_err(|error| Failure::error(format_args!("--to: {error}")))?;
        let (name, opened) = input::open(&self.replay)?;
        match site {
            Some(site) => {
                if !self.yes && self.replay == Path::new(input::LAST) && is_someone_elses(&name) {
                    confirm_upload(&site)?;
                }
                upload(&name, &opened.replay, &site)?;
            }
            None => print_code(&name, &opened.replay)?,
        }
        Ok(Exit::Success)
    }
}

/// Whether the file is one that the library imported, and that the player has not claimed.
fn is_someone_elses(file: &Path) -> bool {
    Library::locate().is_ok_and(|library| {
        let is_claimed = |entry| Labels::read(&library).of(entry).claimed;
        Games::of(&library)
            .find(file)
            .as_ref()
            .is_some_and(|entry| !entry.is_own() && !is_claimed(entry))
    })
}

fn confirm_upload(site: &BaseUrl) -> Outcome<()> {
    match confirm::ask(format_args!(
        "Publish the imported game on {site}, with its name and notes?"
    )) {
        Some(true) => Ok(()),
        Some(false) => Err(Failure::error("nothing was published")),
        None => Err(Failure::error("nothing was published; --yes publishes the imported game")),
    }
}

fn upload(name: &Path, replay: &Replay, site: &BaseUrl) -> Outcome<()> {
    let shared = client::upload(site, replay).map_err(|error| match error {
        SiteError::Rejected(_) => {
            Failure::new(Exit::Rejected, format!("{}: {error}", name.display()))
        }
        _ => Failure::error(format_args!("{site}: {error}")),
    })?;
    output::line(shared.link)?;
    output::message(match shared.is_new {
        true => "note: the game is public, with its name, times and notes",
        false => {
            "note: the game was already public there, and keeps the name and notes that it had"
        }
    });
    Ok(())
}

fn print_code(name: &Path, replay: &Replay) -> Outcome<()> {
    input::note_if_rejected(name, replay);
    let code = replay.to_share_code();
    output::line(&code)?;
    output::note_losses("a share code", &replay.losses(Format::ShareCode));
    if code.len() > MAX_CHAT_MESSAGE_CHARS {
        let length = grouped(code.len() as u64);
        output::message(format_args!(
            "note: at {length} characters, it is too long for some chats; send a file there"
        ));
    }
    Ok(())
}
