//! An export's list of sealed games. It shows the organiser's later decisions, which no seal can.

use std::collections::HashMap;

use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, Report};

use super::Exclusion;
use crate::export::manifest::{self, Manifest};
use crate::{Action, Count, Decision, decision};

/// Every game of a refereed contest, as its export lists them.
pub(super) struct SealedGames {
    pub(super) key: RefereeKey,
    pub(super) contest: ContestName,
    pub(super) count: Count,
    pub(super) exported: Moment,
    /// Each player's games, from attempt 1 on.
    players: HashMap<String, Vec<SealedGame>>,
}

struct SealedGame {
    id: String,
    ended: Moment,
    exclusion: Option<Exclusion>,
}

impl SealedGames {
    pub(super) fn new(manifest: Manifest) -> Self {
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
        Self { key, contest: terms.name, count: terms.count, exported, players }
    }

    /// Whether an entry counts. `None` unless it passed, with a seal for this contest.
    pub(super) fn check(&self, report: &Report) -> Option<Result<(), Exclusion>> {
        let seal = report.verdict().ok()?.seal()?;
        let (attempt, id) = (&seal.attempt, report.facts()?.id);
        if (seal.key, attempt.contest) != (self.key, self.contest) {
            return None;
        }
        let index = (attempt.number as usize).wrapping_sub(1);
        let listed = self.players.get(&attempt.player).and_then(|games| games.get(index));
        Some(match listed.filter(|game| game.ended == attempt.ended && game.id == id.to_string()) {
            Some(game) => game.exclusion.clone().map_or(Ok(()), Err),
            None => Err(Exclusion::Unlisted),
        })
    }
}

/// The reason that an attempt is void. If no decision names it, a change of terms voided it with
/// all the others.
fn why_void<'a>(decisions: &'a [Decision], name: &str, number: u32) -> &'a str {
    let stated = decisions.iter().rev().find_map(|decision| match &decision.action {
        Action::Void { player, attempt, why } if player == name && *attempt == number => Some(why),
        _ => None,
    });
    stated.map_or("the organiser changed the contest's game", String::as_str)
}
