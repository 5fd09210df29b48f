//! A player's identity, which decides whether two entries are the same player's.

use std::path::PathBuf;

use replay2048_record::Report;

use super::paths::escaped;

/// Entries belong to one player if both the name and the folder are equal. A name alone could be
/// forged.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::rank) struct Player {
    pub(in crate::rank) name: String,
    pub(super) folder: Folder,
}

/// Where the entries of one player must all be.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Folder {
    /// The name alone says who it is.
    Any,
    At(PathBuf),
    /// The entries are at this path within each round's folder.
    InEachRound(PathBuf),
}

impl Folder {
    pub(super) fn label(&self) -> String {
        match self {
            Self::At(path) | Self::InEachRound(path) if !path.as_os_str().is_empty() => {
                escaped(path)
            }
            _ => ".".to_owned(),
        }
    }
}

/// The name that a replay gives its own player.
pub(super) fn stated_name(report: &Report) -> Option<&str> {
    report.facts()?.player.as_deref().map(str::trim).filter(|name| !name.is_empty())
}
