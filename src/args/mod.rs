//! Options that several commands share, and the main help.
//!
//! An option that only one command has is a field of that command's `Args`, in `commands`.

pub(crate) mod board;
mod checks;
#[cfg(feature = "serve")]
mod data_folder;
mod effort;
pub(crate) mod force;
mod game;
pub(crate) mod help;
#[cfg(feature = "serve")]
pub(crate) mod links;
mod reviewed;
#[cfg(feature = "serve")]
mod roster;
#[cfg(feature = "serve")]
pub(crate) mod schedule;
mod standings_format;
#[cfg(feature = "serve")]
mod terms;

pub(crate) use self::checks::CheckArgs;
#[cfg(feature = "serve")]
pub(crate) use self::data_folder::DataFolder;
pub(crate) use self::effort::{Depth, Jobs};
pub(crate) use self::force::Force;
pub(crate) use self::game::{GameArgs, parse_player};
pub(crate) use self::reviewed::Reviewed;
#[cfg(feature = "serve")]
pub(crate) use self::roster::RosterArgs;
pub(crate) use self::standings_format::StandingsFormat;
#[cfg(feature = "serve")]
pub(crate) use self::terms::TermArgs;
