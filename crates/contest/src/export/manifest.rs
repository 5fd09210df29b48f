//! `contest.json`: the referee's signed record of a contest's terms, attempts and decisions.

use std::collections::HashMap;

use replay2048_record::Moment;
use replay2048_record::seal::{RefereeKey, Signer};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::{As, DisplayFromStr};

use super::{MANIFEST, ManifestError, signed};
use crate::standings::Entrant;
use crate::{Decision, Phase, Terms};

/// The version that is written. Every earlier one is read too.
pub const VERSION: u32 = 2;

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
    /// Everyone who entered, except guests.
    pub players: Vec<Player>,
    /// The organiser's decisions, the oldest first.
    pub decisions: Vec<Decision>,
}

/// One player's attempts.
#[derive(Serialize, Deserialize)]
pub struct Player {
    /// Who they are now.
    #[serde(flatten)]
    pub entrant: Entrant,
    /// Whether they have been removed. Their name is then a placeholder, and their games are listed
    /// but not exported.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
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
    /// The name in its seal, if the player has another now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub played_as: Option<String>,
}

/// What tells one sealed game of a contest from all others: the name and the attempt's number in its
/// seal, its id, and when it ended. A removed player's games have no name.
pub type GameKey = (Option<String>, u32, String, Moment);

impl Manifest {
    /// Signs the manifest, and returns the text of the file.
    pub fn signed_by(&self, signer: &Signer) -> String {
        signed::sign(self, signer)
    }

    /// Reads the file, and checks that it is signed by the key that it names.
    pub fn read(bytes: &[u8]) -> Result<Self, ManifestError> {
        let mut json = signed::read(MANIFEST, bytes, VERSION)?;
        if json["version"] == 1 {
            add_kinds(&mut json);
        }
        Self::deserialize(&json).map_err(ManifestError::unreadable(MANIFEST))
    }

    /// Each sealed game that it lists, with its player.
    pub fn games(&self) -> HashMap<GameKey, (&Player, &Sealed)> {
        let games = self.players.iter().flat_map(|player| {
            (1..).zip(&player.sealed).map(move |(number, game)| {
                let name = game.played_as.as_ref().unwrap_or(&player.entrant.name);
                let name = (!player.removed).then(|| name.clone());
                ((name, number, game.id.clone(), game.ended), (player, game))
            })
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
