//! Which games count towards progress.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use replay2048_core::Variant;
use replay2048_record::Timestamp;
use serde::Serialize;
use strum::VariantArray;

use crate::{Catalogue, Entry, Kind, Listing};

/// Why a game does not count towards the statistics. If several reasons apply, the first is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Exclusion {
    /// The game cannot be read, or fails verification.
    Rejected,
    /// A program played the game.
    Bot,
    /// The game was imported, and the player has not claimed it.
    Unclaimed,
    /// The game started from a chosen board.
    SetUp,
    /// The game was played with help.
    Assisted,
    /// The game was played to a target tile, and not for a score.
    Speedrun,
    /// The game has a move left. This includes a sealed game that ended early, as when the player
    /// resigned.
    Unfinished,
    /// The game is in the folder of the player's own games, but has no seed or seal to check its
    /// spawns against.
    Unseeded,
    /// The game is in the library twice, and the other copy counts.
    Repeated,
}

/// Writes words that can follow a number of games, such as `by a bot`.
impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rejected => "rejected",
            Self::Bot => "by a bot",
            Self::Unclaimed => "imported and not claimed",
            Self::SetUp => "set up",
            Self::Assisted => "assisted",
            Self::Speedrun => "to a target",
            Self::Unfinished => "unfinished",
            Self::Unseeded => "with no seed",
            Self::Repeated => "repeated",
        })
    }
}

/// A game that counts towards the statistics.
#[derive(Clone, Debug)]
pub(super) struct CountedGame {
    pub(super) entry: Entry,
    pub(super) id: String,
    pub(super) variant: Variant,
    pub(super) is_claimed: bool,
    pub(super) started: Option<Timestamp>,
    pub(super) score: u64,
    pub(super) tile: u64,
    pub(super) timed_moves: u64,
    pub(super) millis: u64,
}

impl CountedGame {
    fn of(game: &Listing) -> Result<Self, Exclusion> {
        let (facts, is_claimed) = (
            game.facts().ok_or(Exclusion::Rejected)?,
            game.is(Kind::Claimed) && !game.counts_as_own(),
        );
        let was_cut_short = game.is(Kind::Sealed) && !facts.is_over();
        let reasons = [
            (Exclusion::Rejected, game.is(Kind::Rejected)),
            (Exclusion::Bot, game.is(Kind::Bot)),
            (Exclusion::Unclaimed, !game.counts_as_own() && !is_claimed),
            (Exclusion::SetUp, game.is(Kind::SetUp)),
            (Exclusion::Assisted, game.is(Kind::Assisted)),
            (Exclusion::Speedrun, game.is(Kind::Speedrun)),
            (Exclusion::Unfinished, game.is(Kind::Unfinished) || was_cut_short),
            (Exclusion::Unseeded, !is_claimed && !facts.origin.is_checkable()),
        ];
        if let Some((reason, _)) = reasons.into_iter().find(|&(_, applies)| applies) {
            return Err(reason);
        }
        Ok(Self {
            entry: game.entry().clone(),
            id: facts.id.to_string(),
            variant: facts.variant,
            is_claimed,
            started: facts.started,
            score: facts.score,
            tile: facts.board.max_tile(),
            timed_moves: game.details().timed_moves,
            millis: game.details().millis,
        })
    }
}

/// The games that count, the oldest first, and the number left out for each reason.
pub(super) fn select(catalogue: &Catalogue) -> (Vec<CountedGame>, BTreeMap<Exclusion, usize>) {
    let mut excluded = BTreeMap::from_iter(Exclusion::VARIANTS.iter().map(|&reason| (reason, 0)));
    let mut games = Vec::new();
    for game in catalogue.games().iter().rev() {
        match CountedGame::of(game) {
            Ok(game) => games.push(game),
            Err(reason) => *excluded.entry(reason).or_default() += 1,
        }
    }
    // If a game has an imported copy too, the one that was played here counts.
    games.sort_by_key(|game| (game.is_claimed, !game.entry.is_own()));
    let (count, mut seen) = (games.len(), HashSet::new());
    games.retain(|game| seen.insert(game.id.clone()));
    excluded.insert(Exclusion::Repeated, count - games.len());
    games.sort_by_key(|game| game.started);
    (games, excluded)
}
