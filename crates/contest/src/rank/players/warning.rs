//! Warnings about which player an entry belongs to.

use std::fmt;
use std::path::PathBuf;

/// A doubt about a player's identity, which the organiser should check. It displays as one
/// sentence, with names unescaped: show it through
/// [`printable`](replay2048_record::text::printable).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Warning {
    /// These names are different players, but are easy to mistake for each other.
    LookAlikes(Vec<String>),
    /// Files or folders in these different places have one name, and count as one player.
    SameName(String, Vec<PathBuf>),
    /// Replays with no player have this file name in several folders, and are kept apart.
    Nameless(String),
    /// Every entry was in this one folder, so the folders within it are taken for the players.
    Wrapper(PathBuf),
    /// This folder is taken for a player's own, so the folders within it are not.
    Subfolders(PathBuf),
    /// This folder might be a player's own, but the folders within it are taken for the players.
    NotAPlayer(PathBuf),
    /// This folder holds players' folders, and also replays that are in none of them.
    Loose(PathBuf),
    /// This text has codes under several names, and all count for one player.
    SharedLog(PathBuf),
    /// This folder has several replays and no folders, so there is only one player.
    Flat(PathBuf),
    /// This file states the first name, but counts for the second, whose folder it is in.
    Renamed(PathBuf, String, String),
    /// This name is in several folders, so its entries go by these names, which show the folder.
    KeptApart(String, Vec<String>),
    /// This folder has one player's name, but holds several others, whose names show the folder.
    SharedFolder(PathBuf),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::LookAlikes(names) => {
                let shown = names.iter().map(|name| format!("\"{}\"", name.escape_default()));
                write!(
                    f,
                    "the names {} look alike, but are ranked as different players",
                    join_with_and(shown)
                )
            }
            Self::SameName(name, places) => {
                let places = join_with_and(places.iter().map(|place| place.display().to_string()));
                write!(f, "{places} have the same name, so all count as one player, {name}")
            }
            Self::Nameless(name) => write!(
                f,
                "replays that name no player are called {name} in several folders, \
                 so each folder's counts as a player of its own"
            ),
            Self::Wrapper(folder) => write!(
                f,
                "every entry is in the one folder {}, so the folders within it are taken for the players",
                folder.display()
            ),
            Self::Subfolders(folder) => write!(
                f,
                "{} is taken for one player's folder, so the folders within it are that player's too",
                folder.display()
            ),
            Self::NotAPlayer(folder) => write!(
                f,
                "the folder within {0} is taken for a player; if {0} is the player, \
                 name the folder that holds it",
                folder.display()
            ),
            Self::Loose(folder) => write!(
                f,
                "{} has replays outside any player's folder, which count under its own name",
                folder.display()
            ),
            Self::SharedLog(file) => write!(
                f,
                "the codes in {} name several players, but all count as one",
                file.display()
            ),
            Self::Renamed(file, stated_name, player) => write!(
                f,
                "{} carries the name {stated_name}, but counts for {player}, whose folder it is in",
                file.display()
            ),
            Self::KeptApart(name, labels) => write!(
                f,
                "more than one folder has the name {name}, so it is kept apart as {}; \
                 if that is one player, add --player-from replay",
                join_with_and(labels.iter().cloned())
            ),
            Self::SharedFolder(folder) => write!(
                f,
                "{} has one player's name, but holds several other names, which are ranked apart; \
                 if all its replays are that player's, add --player-from folder",
                folder.display()
            ),
            Self::Flat(folder) => write!(
                f,
                "{} has no folders in it, so all its replays count as one player's; \
                 to tell players apart, take names from the files or the replays",
                folder.display()
            ),
        }
    }
}

fn join_with_and(items: impl ExactSizeIterator<Item = String>) -> String {
    const MAX_SHOWN: usize = 4;
    let more = items.len().saturating_sub(MAX_SHOWN);
    let mut shown: Vec<String> = items.take(MAX_SHOWN).collect();
    let last = if more > 0 { format!("{more} more") } else { shown.pop().unwrap_or_default() };
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}
