//! Options that several commands share, and the main help.
//!
//! An option of just one command is a field of that command's `Args`, in `commands`.

pub(crate) mod board;
#[cfg(feature = "serve")]
mod data_folder;
mod effort;
mod entry;
pub(crate) mod force;
mod game;
pub(crate) mod help;
mod layout;

#[cfg(feature = "serve")]
pub(crate) use self::data_folder::DataFolder;
pub(crate) use self::effort::{Depth, Jobs};
pub(crate) use self::entry::EntryArgs;
pub(crate) use self::force::Force;
pub(crate) use self::game::{GameArgs, parse_player};
pub(crate) use self::layout::Layout;
