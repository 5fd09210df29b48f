//! `share`: prints a share code, or uploads a game to a site.

use std::path::{Path, PathBuf};

use replay2048_contest::BaseUrl;
use replay2048_library::{Games, Labels};
use replay2048_record::text::grouped;
use replay2048_record::{Format, Library, Replay};
use replay2048_referee::client::{self, GameLink, SiteError};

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
  replay2048 share last --to http://127.0.0.1:2048
  replay2048 share --withdraw https://example.org/g/24c3f0e1d2b3a4958677685949302b1c")]
pub(crate) struct Args {
    #[arg(help = input::REPLAY_HELP, required_unless_present = "withdraw")]
    replay: Option<PathBuf>,

    /// Publish the game on this site, with its player's name, times and notes. You can give the
    /// link to any contest or game there
    #[arg(long, value_name = "URL")]
    to: Option<String>,

    /// Give a game that you uploaded the name and notes of this copy of it. Its link stays the same
    #[arg(long, value_name = "LINK", conflicts_with = "to")]
    correct: Option<String>,

    /// Delete a game that you uploaded, so that its link stops working
    #[arg(long, value_name = "LINK", conflicts_with_all = ["replay", "to", "correct"])]
    withdraw: Option<String>,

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
        let Some(replay) = &self.replay else {
            let link = self.withdraw.unwrap_or_default();
            return change(&link, "withdrawn", |link, library| link.withdraw(library));
        };
        let (name, opened) = input::open(replay)?;
        if let Some(link) = &self.correct {
            return change(link, "corrected", |link, library| {
                link.correct(&opened.replay, library)
            });
        }
        match site {
            Some(site) => {
                if !self.yes && replay == Path::new(input::LAST) && is_someone_elses(&name) {
                    confirm_upload(&site)?;
                }
                upload(&name, &opened.replay, &site)?;
            }
            None => print_code(&name, &opened.replay)?,
        }
        Ok(Exit::Success)
    }
}

/// Changes one of the player's uploads, and says that it is `done`.
fn change(
    link: &str,
    done: &str,
    act: impl FnOnce(&GameLink, &Library) -> Result<(), SiteError>,
) -> Outcome {
    let link: GameLink = link.parse().map_err(Failure::error)?;
    act(&link, &Library::locate()?)
        .map_err(|error| Failure::error(format_args!("{link}: {error}")))?;
    output::line(format_args!("{link} is {done}")).map(|()| Exit::Success)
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
    let shared = match Library::locate() {
        Ok(library) => client::upload_from(&library, site, replay),
        Err(_) => client::upload(site, replay),
    };
    let shared = shared.map_err(|error| match error {
        SiteError::Rejected(_) => {
            Failure::new(Exit::Rejected, format!("{}: {error}", name.display()))
        }
        _ => Failure::error(format_args!("{site}: {error}")),
    })?;
    output::line(shared.link)?;
    output::message(match shared.is_new {
        true => {
            "note: the game is public, with its name, times and notes; `share --withdraw LINK` deletes it"
        }
        false => "note: the game was already public there, with the same name and notes",
    });
    if let Some(first) = shared.first {
        output::message(format_args!("note: the same game was there first as {first}"));
    }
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
