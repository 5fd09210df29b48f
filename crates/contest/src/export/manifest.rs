//! `contest.json`: the referee's signed record of a contest's terms, attempts and decisions.

use std::collections::HashSet;
use std::io;

use replay2048_record::seal::{RefereeKey, Signer};
use replay2048_record::{Moment, text};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::{As, DisplayFromStr};

use super::MANIFEST;
use crate::{Decision, Phase, Terms};

/// The version that is written. Every earlier one is read too.
pub const VERSION: u32 = 2;
const SIGNATURE: &str = "signature";

/// The contents of `contest.json`, without the signature.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// See [`VERSION`].
    pub version: u32,
    /// The referee that signed it.
    #[serde(with = "As::<DisplayFromStr>")]
    pub key: RefereeKey,
    /// When it was made.
    #[serde(with = "As::<DisplayFromStr>")]
    pub exported: Moment,
    /// The contest's terms at that time.
    pub terms: Terms,
    /// Whether the contest was still open.
    pub phase: Phase,
    /// Everyone who entered.
    pub players: Vec<Player>,
    /// The organiser's decisions, the oldest first.
    pub decisions: Vec<Decision>,
}

/// One player's attempts.
#[derive(Serialize, Deserialize)]
pub struct Player {
    /// Their name.
    pub player: String,
    /// The number of attempts started, not counting void ones.
    pub attempts_used: u32,
    /// The sealed games, from attempt 1 on. An attempt that is under way is not listed.
    pub sealed: Vec<Sealed>,
}

/// One sealed game. After a restore from a backup, an attempt can be sealed twice, so this
/// identifies the seal that counts.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Sealed {
    /// The game's id.
    pub id: String,
    /// When it ended, as its seal states.
    #[serde(with = "As::<DisplayFromStr>")]
    pub ended: Moment,
    /// Whether the organiser has ruled that it does not count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub void: bool,
}

/// Why a manifest cannot be used.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ManifestError {
    #[error("{MANIFEST} cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("{MANIFEST} was made by a newer replay2048")]
    Newer,
    #[error("{MANIFEST} is not a contest's: {0}")]
    Unreadable(String),
    #[error("{MANIFEST} has changed since the referee signed it")]
    Altered,
}

impl Manifest {
    /// Signs the manifest, and returns the text of the file.
    pub fn signed_by(&self, signer: &Signer) -> String {
        let mut json = serde_json::to_value(self).expect("plain data encodes");
        json[SIGNATURE] = hex::encode(signer.sign_document(&canonical(&json))).into();
        format!("{json:#}\n")
    }

    /// Reads the file, and checks that it is signed by the key that it names.
    pub fn read(bytes: &[u8]) -> Result<Self, ManifestError> {
        let text = text::decode(bytes).map_err(io::Error::other)?;
        let unreadable = |error: serde_json::Error| ManifestError::Unreadable(error.to_string());
        let mut json: Value = serde_json::from_str(&text).map_err(unreadable)?;
        if json.get("version").and_then(Value::as_u64) > Some(VERSION.into()) {
            return Err(ManifestError::Newer);
        }
        let signature = json.as_object_mut().and_then(|keys| keys.remove(SIGNATURE));
        let signature = signature.and_then(|digits| hex::FromHex::from_hex(digits.as_str()?).ok());
        let key: RefereeKey =
            As::<DisplayFromStr>::deserialize(&json["key"]).map_err(unreadable)?;
        if !signature.is_some_and(|signature| key.has_signed(&canonical(&json), &signature)) {
            return Err(ManifestError::Altered);
        }
        if json["version"] == 1 {
            add_kinds(&mut json);
        }
        Self::deserialize(&json).map_err(unreadable)
    }

    /// Each sealed game that it lists, with its player.
    pub fn games(&self) -> HashSet<(&str, &str, Moment)> {
        let games = self.players.iter().flat_map(|player| {
            player.sealed.iter().map(|game| (&*player.player, &*game.id, game.ended))
        });
        games.collect()
    }
}

/// Adds `kind` to the decisions of a version 1 manifest, which has only two kinds and does not name
/// them.
fn add_kinds(manifest: &mut Value) {
    let decisions = manifest.get_mut("decisions").and_then(Value::as_array_mut);
    for decision in decisions.into_iter().flatten().filter_map(Value::as_object_mut) {
        let has_reason = decision.get("disqualified").is_some_and(Value::is_string);
        decision.insert("kind".into(), if has_reason { "disqualify" } else { "reinstate" }.into());
    }
}

/// The bytes that are signed: JSON with sorted keys and no spaces, so that the file's layout and
/// line endings do not matter.
fn canonical(json: &Value) -> Vec<u8> {
    let mut sorted = json.clone();
    sorted.sort_all_objects();
    sorted.to_string().into_bytes()
}
