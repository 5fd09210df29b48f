//! `series.json`: the referee's signed record of a series and its rounds. Each round is a contest's
//! export, in a folder of its own name.

use replay2048_record::Moment;
use replay2048_record::seal::{RefereeKey, Signer};
use serde::{Deserialize, Serialize};
use serde_with::{As, DisplayFromStr};

use super::SEASON_MANIFEST;
use super::signed::{self, ManifestError};
use crate::series::Series;

/// The version that is written.
pub const VERSION: u32 = 1;

/// The contents of `series.json`, without the signature.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SeasonManifest {
    /// See [`VERSION`].
    pub version: u32,
    /// The referee that signed it.
    #[serde(with = "As::<DisplayFromStr>")]
    pub key: RefereeKey,
    /// When it was made. Each round's export has the same time.
    #[serde(with = "As::<DisplayFromStr>")]
    pub exported: Moment,
    /// The series.
    pub series: Series,
    /// The number of the latest round.
    pub latest_round: u32,
    /// The numbers of the rounds that exist. The organiser may have deleted some.
    pub rounds: Vec<u32>,
    /// Whether the last round has closed.
    pub is_final: bool,
}

impl SeasonManifest {
    /// Signs the manifest, and returns the text of the file.
    pub fn signed_by(&self, signer: &Signer) -> String {
        signed::sign(self, signer)
    }

    /// Reads the file, and checks that it is signed by the key that it names.
    pub fn read(bytes: &[u8]) -> Result<Self, ManifestError> {
        let json = signed::read(SEASON_MANIFEST, bytes, VERSION)?;
        Self::deserialize(&json).map_err(ManifestError::unreadable(SEASON_MANIFEST))
    }
}
