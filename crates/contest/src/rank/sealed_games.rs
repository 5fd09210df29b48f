//! A referee's list of the games of one contest, which says more than their seals do.

use std::collections::HashMap;

use replay2048_record::seal::{ContestName, RefereeKey};
use replay2048_record::{Moment, Report};

/// Why a game with a good seal does not count in its contest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Exclusion {
    /// Its player is disqualified, for this reason.
    Disqualified(String),
    /// Its attempt is void, for this reason.
    Void(String),
    /// The referee's list does not have it.
    Unlisted,
}

/// One game in [`SealedGames`].
#[derive(Clone, Debug)]
pub struct SealedGame {
    /// Its [id](replay2048_record::Id), as text.
    pub id: String,
    /// When it ended.
    pub ended: Moment,
    /// Why it does not count, if it does not.
    pub exclusion: Option<Exclusion>,
}

/// Every game of a refereed contest, as its export lists them.
#[derive(Clone, Debug)]
pub struct SealedGames {
    /// Who sealed them.
    pub key: RefereeKey,
    /// The contest.
    pub contest: ContestName,
    /// Each player's games, from attempt 1 on.
    pub players: HashMap<String, Vec<SealedGame>>,
}

impl SealedGames {
    /// Whether an entry counts. `None` unless it passed, with a seal for this contest.
    pub(super) fn check(&self, report: &Report) -> Option<Result<(), Exclusion>> {
        let seal = report.verdict().ok()?.seal()?;
        let (attempt, id) = (&seal.attempt, report.summary()?.id);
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
