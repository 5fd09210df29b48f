//! An exported contest: a folder with a signed [manifest] and every sealed game. An exported
//! [season] has one of those for each round.

#[cfg(feature = "files")]
mod check;
#[cfg(feature = "files")]
mod check_season;
#[cfg(feature = "files")]
mod folder;
pub mod manifest;
pub mod season;
mod signed;

#[cfg(feature = "files")]
pub use self::check::{CheckError, Checked, Discrepancy, check};
#[cfg(feature = "files")]
pub use self::check_season::{CheckedSeason, check_season};
#[cfg(feature = "files")]
pub use self::folder::{is_export, is_season, manifest_in, season_manifest_in};
pub use self::signed::ManifestError;

/// The signed file of a contest's export.
pub const MANIFEST: &str = "contest.json";
/// The signed file of a series' export.
pub const SEASON_MANIFEST: &str = "series.json";
/// The folder of an export that holds the sealed games.
pub const GAMES: &str = "games";
