//! What an export's manifest says of its games, for a command that ranks the games themselves.

use std::path::Path;

use replay2048_record::Moment;

use super::manifest::{self, Manifest};
use super::{CheckError, manifest_in};
use crate::rank::{Exclusion, SealedGame, SealedGames};
use crate::{Action, Count, Decision, decision};

/// The signed list of an export's games. The games are not opened.
#[derive(Clone, Debug)]
pub struct Contents {
    /// The games, and why any does not count.
    pub games: SealedGames,
    /// What the contest ranks by.
    pub count: Count,
    /// When the export was made.
    pub exported: Moment,
}

/// Reads the manifest of the export in a folder, and holds it to the key that it names.
pub fn contents(folder: &Path) -> Result<Contents, CheckError> {
    manifest_in(folder).map(contents_from)
}

/// As [`contents`], for the bytes of a manifest.
pub fn contents_of(manifest: &[u8]) -> Result<Contents, CheckError> {
    super::read_manifest(manifest).map(contents_from)
}

fn contents_from(manifest: Manifest) -> Contents {
    let Manifest { key, terms, players, decisions, exported, .. } = manifest;
    let disqualified = decision::disqualified(&decisions);
    let games_of = |manifest::Player { player, sealed, .. }| {
        let games = (1..).zip(sealed).map(|(attempt, manifest::Sealed { id, ended, void })| {
            let exclusion = if void {
                Some(Exclusion::Void(why_void(&decisions, &player, attempt).into()))
            } else {
                disqualified.get(&*player).map(|&why| Exclusion::Disqualified(why.into()))
            };
            SealedGame { id, ended, exclusion }
        });
        let games = games.collect();
        (player, games)
    };
    let players = players.into_iter().map(games_of).collect();
    let games = SealedGames { key, contest: terms.name, players };
    Contents { games, count: terms.count, exported }
}

/// An attempt that no decision names was voided with all the others, by a change of terms.
fn why_void<'a>(decisions: &'a [Decision], name: &str, number: u32) -> &'a str {
    let stated = decisions.iter().rev().find_map(|decision| match &decision.action {
        Action::Void { player, attempt, why } if player == name && *attempt == number => Some(why),
        _ => None,
    });
    stated.map_or("the organiser changed the contest's game", String::as_str)
}
