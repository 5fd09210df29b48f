//! `contest.json`: the referee's signed word on a contest's terms, attempts and decisions.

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
    /// The oldest first.
    pub decisions: Vec<Decision>,
}

/// One player's attempts.
#[derive(Serialize, Deserialize)]
pub struct Player {
    /// Their name.
    pub player: String,
    /// Without void ones.
    pub attempts_used: u32,
    /// From attempt 1 on. It is one short if the last is under way.
    pub sealed: Vec<Sealed>,
}

/// A restored backup can get one attempt sealed twice, so the one that counts is named.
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
    /// The text of the file.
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
        let signature = signature.and_then(|it| hex::FromHex::from_hex(it.as_str()?).ok());
        let key: RefereeKey =
            As::<DisplayFromStr>::deserialize(&json["key"]).map_err(unreadable)?;
        if !signature.is_some_and(|it| key.has_signed(&canonical(&json), &it)) {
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

/// Version 1 has only two kinds of decision, and does not name them.
fn add_kinds(manifest: &mut Value) {
    let decisions = manifest.get_mut("decisions").and_then(Value::as_array_mut);
    for decision in decisions.into_iter().flatten().filter_map(Value::as_object_mut) {
        let has_reason = decision.get("disqualified").is_some_and(Value::is_string);
        decision.insert("kind".into(), if has_reason { "disqualify" } else { "reinstate" }.into());
    }
}

/// With sorted keys and no spaces, so that the layout and line endings of the file do not matter.
fn canonical(json: &Value) -> Vec<u8> {
    let mut sorted = json.clone();
    sorted.sort_all_objects();
    sorted.to_string().into_bytes()
}
