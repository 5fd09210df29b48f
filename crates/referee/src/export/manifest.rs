//! `contest.json`: the referee's signed word on a contest's terms, attempts and decisions.

use replay2048_record::Moment;
use replay2048_record::seal::RefereeKey;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::CheckError;
use crate::{Phase, Terms, as_text};

pub(crate) const VERSION: u32 = 1;
const SIGNATURE: &str = "signature";

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) version: u32,
    #[serde(with = "as_text")]
    pub(crate) key: RefereeKey,
    #[serde(with = "as_text")]
    pub(crate) exported: Moment,
    pub(crate) terms: Terms,
    pub(crate) phase: Phase,
    pub(crate) players: Vec<Player>,
    /// The oldest first.
    pub(crate) decisions: Vec<Decision>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Player {
    pub(crate) player: String,
    pub(crate) attempts_used: u32,
    /// From attempt 1 on. It is one short if the last is under way.
    pub(crate) sealed: Vec<Sealed>,
}

/// A restored backup can get one attempt sealed twice, so the one that counts is named.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Sealed {
    pub(crate) id: String,
    #[serde(with = "as_text")]
    pub(crate) ended: Moment,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Decision {
    #[serde(with = "as_text")]
    pub(crate) at: Moment,
    pub(crate) player: String,
    /// The reason, or null if the player is reinstated.
    pub(crate) disqualified: Option<String>,
}

impl Manifest {
    #[cfg(feature = "server")]
    pub(crate) fn signed_by(&self, signer: &replay2048_record::seal::Signer) -> String {
        let mut json = serde_json::to_value(self).expect("plain data encodes");
        json[SIGNATURE] = hex::encode(signer.sign_document(&canonical(&json))).into();
        format!("{json:#}\n")
    }

    pub(super) fn read_signed(text: &str) -> Result<Self, CheckError> {
        let unreadable = |error: serde_json::Error| CheckError::Unreadable(error.to_string());
        let mut json: Value = serde_json::from_str(text).map_err(unreadable)?;
        if json.get("version").and_then(Value::as_u64) > Some(VERSION.into()) {
            return Err(CheckError::Newer);
        }
        let signature = json.as_object_mut().and_then(|keys| keys.remove(SIGNATURE));
        let signature = signature.and_then(|it| hex::FromHex::from_hex(it.as_str()?).ok());
        let manifest = Self::deserialize(&json).map_err(unreadable)?;
        let is_signed = signature.is_some_and(|it| manifest.key.has_signed(&canonical(&json), &it));
        if is_signed { Ok(manifest) } else { Err(CheckError::Altered) }
    }
}

/// With sorted keys and no spaces, so that the layout and line endings of the file do not matter.
fn canonical(json: &Value) -> Vec<u8> {
    let mut sorted = json.clone();
    sorted.sort_all_objects();
    sorted.to_string().into_bytes()
}
