//! Exporting a contest to a folder that anyone can check.

mod file_names;
mod folder;
mod pages;
pub(crate) mod write;

use replay2048_record::seal::RefereeKey;

pub(crate) use self::folder::Folder;
pub use self::folder::is_vacant;

/// The command that checks an export from inside its folder.
pub(crate) fn check_command(key: RefereeKey) -> String {
    format!("replay2048 contest check . --referee {key}")
}
