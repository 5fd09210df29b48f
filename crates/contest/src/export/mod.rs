//! An exported contest: a folder with a signed [manifest] and every sealed game.

#[cfg(feature = "files")]
mod check;
#[cfg(feature = "files")]
mod folder;
pub mod manifest;

#[cfg(feature = "files")]
pub use self::check::{CheckError, Checked, Discrepancy, check};
#[cfg(feature = "files")]
pub use self::folder::{is_export, manifest_in};

/// The signed file of an export.
pub const MANIFEST: &str = "contest.json";
/// The folder of an export that holds the sealed games.
pub const GAMES: &str = "games";
