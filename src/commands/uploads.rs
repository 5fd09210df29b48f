//! `uploads`: lists and deletes the games that were uploaded to the site.

use std::error::Error;

use replay2048_contest::words::utc_with_seconds;
use replay2048_record::text::{counted, grouped};
use replay2048_referee::Referee;
use replay2048_referee::client::{GameLink, ParseGameLinkError};

use crate::args::DataFolder;
use crate::failure::{Exit, Outcome};
use crate::output;
use crate::output::table::Table;

/// List or remove the games that people have uploaded to your site
///
/// These commands work directly on the referee's data folder, whether or not `serve` is running.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 uploads list
  replay2048 uploads remove https://example.org/g/24c3f0e1d2b3a4958677685949302b1c")]
pub(crate) struct Args {
    #[command(flatten)]
    data: DataFolder,

    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the uploads, the oldest first
    List {
        /// Print one JSON object for each upload
        #[arg(long)]
        json: bool,
    },
    /// Delete uploads, so that their links stop working
    Remove {
        /// A game's link, or its id
        #[arg(value_name = "GAME", required = true)]
        games: Vec<String>,
    },
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let referee = self.data.open()?;
        match self.action {
            Action::List { json } => list(&referee, json).map(|()| Exit::Success),
            Action::Remove { games } => remove(&referee, &games),
        }
    }
}

fn list(referee: &Referee, is_json: bool) -> Outcome<()> {
    let uploads = referee.uploads()?;
    if is_json {
        return uploads.iter().map(output::json).try_for_each(output::line);
    }
    let mut table = Table::new(["Id", "Uploaded", ">Score", ">Bytes", "Player", "Sent by"]);
    for upload in &uploads {
        table.push([
            upload.id.clone(),
            utc_with_seconds(upload.uploaded),
            grouped(upload.score),
            grouped(upload.bytes),
            upload.player.clone().unwrap_or_default(),
            upload.sender.clone().unwrap_or_default(),
        ]);
    }
    let bytes = grouped(uploads.iter().map(|upload| upload.bytes).sum());
    output::line(format_args!("{table}\n\n{}, {bytes} bytes", counted(uploads.len(), "upload")))
}

fn remove(referee: &Referee, games: &[String]) -> Outcome {
    let mut exit = Exit::Success;
    for game in games {
        match remove_one(referee, game) {
            Ok(id) => output::line(format_args!("removed {id}"))?,
            Err(error) => {
                output::error(error);
                exit = Exit::Error;
            }
        }
    }
    Ok(exit)
}

fn remove_one(referee: &Referee, game: &str) -> Result<String, Box<dyn Error>> {
    let id = match game.parse::<GameLink>() {
        Ok(link) => link.key().to_owned(),
        Err(ParseGameLinkError::NoLink) => game.trim().to_owned(),
        Err(error) => return Err(error.into()),
    };
    referee.remove_upload(&id)?;
    Ok(id)
}
