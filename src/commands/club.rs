//! `club`: the settings of a referee's club.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use replay2048_contest::club::{Joining, Uploaders};
use replay2048_record::text::printable;
use replay2048_referee::Settings;

use crate::args::DataFolder;
use crate::failure::{Exit, Outcome};
use crate::output;

/// Name your club, and say who may join it and upload games
///
/// The settings are stored in the referee's data folder, and apply at once. Until you set them, a server that only
/// this machine can reach lets anyone join and upload. The first start on any other address, or with a public URL,
/// sets --joining invited and --uploads members.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 club set --name \"Riverside 2048\" --joining invited")]
pub(crate) struct Args {
    #[command(flatten)]
    data: DataFolder,

    /// Print the settings as a JSON object
    #[arg(long, global = true)]
    json: bool,

    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Change the settings, and print them
    Set {
        /// The club's name, for its site
        #[arg(long, value_name = "TEXT")]
        name: Option<String>,
        /// Some words about the club, for its front page
        #[arg(long, value_name = "TEXT")]
        about: Option<String>,
        /// Whether anyone may become a member or a guest, and enter free play and the daily. A contest that you
        /// made with --open-entry stays open either way
        #[arg(long, value_parser = PossibleValuesParser::new(["open", "invited"]).try_map(|word| word.parse::<Joining>()))]
        joining: Option<Joining>,
        /// Who may upload games
        #[arg(long, value_parser = PossibleValuesParser::new(["anyone", "members", "off"]).try_map(|word| word.parse::<Uploaders>()))]
        uploads: Option<Uploaders>,
    },
    /// Print the settings
    Show,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let club = match self.action {
            Action::Show => self.data.open()?.club()?,
            Action::Set { name, about, joining, uploads } => {
                let [name, about] =
                    [name, about].map(|text| text.map(|text| text.trim().to_owned()));
                self.data.open_or_create_if_safe()?.set_club(&Settings {
                    name,
                    about,
                    joining,
                    uploads,
                })?
            }
        };
        if self.json {
            return output::line(output::json(&club)).map(|()| Exit::Success);
        }
        let text =
            |text: &Option<String>| printable(text.as_deref().unwrap_or("none")).into_owned();
        output::terms::labelled(&[
            ("Name", text(&club.name)),
            ("About", text(&club.about)),
            ("Joining", club.joining.to_string()),
            ("Uploads", club.uploads.to_string()),
            ("Key", club.key.to_string()),
        ])?;
        Ok(Exit::Success)
    }
}
