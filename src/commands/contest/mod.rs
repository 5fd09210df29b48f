//! `contest`: runs refereed contests, and checks their results.

mod check;
#[cfg(feature = "serve")]
mod destructive;
#[cfg(feature = "serve")]
mod edit;
#[cfg(feature = "serve")]
mod invite;
#[cfg(feature = "serve")]
mod new;
#[cfg(feature = "serve")]
mod organise;
mod standings;

#[cfg(feature = "serve")]
pub(super) use self::destructive::ask_before_closing;
#[cfg(feature = "serve")]
pub(super) use self::organise::{print_check_command, require_vacant, review_games};
use crate::failure::Outcome;

/// Create and run refereed contests, or check an exported one
///
/// All but `check` work directly on the referee's data folder, whether or not `serve` is running.
#[derive(clap::Args)]
#[command(after_help = "Example:
  replay2048 contest new spring --attempts 3 --lasts 7d
  replay2048 contest invite spring ada bo
  replay2048 contest standings spring
  replay2048 contest export spring results")]
pub(crate) struct Args {
    #[cfg(feature = "serve")]
    #[command(flatten)]
    data: crate::args::DataFolder,

    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    #[cfg(feature = "serve")]
    #[command(flatten)]
    Organise(Box<organise::Action>),
    Check(check::Args),
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        match self.action {
            #[cfg(feature = "serve")]
            Action::Organise(action) => action.run(&self.data),
            Action::Check(args) => args.run(),
        }
    }
}
