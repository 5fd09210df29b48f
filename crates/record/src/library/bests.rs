use std::collections::BTreeMap;
use std::time::Duration;

use replay2048_core::Variant;

use crate::{Entry, Library, LibraryError, Timeline};

/// Personal bests for each size and rule set.
///
/// They are worked out from one's own seeded or sealed, verified, unassisted games, and never stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bests {
    scores: BTreeMap<Variant, u64>,
    splits: BTreeMap<(Variant, u64), Duration>,
}

impl Library {
    /// Plays through all of one's own games, but for any being played right now.
    pub fn bests(&self) -> Result<Bests, LibraryError> {
        let mut bests = Bests::default();
        let is_settled = |entry: &&Entry| !(entry.is_journal() && entry.is_in_use());
        for entry in self.entries_in(true)?.iter().filter(is_settled) {
            if let Ok(opened) = entry.source().open() {
                bests.add(&Timeline::new(opened.replay));
            }
        }
        Ok(bests)
    }
}

impl Bests {
    /// Takes in one more game of one's own, if it counts.
    pub fn add(&mut self, game: &Timeline) {
        let replay = game.replay();
        if replay.is_assisted()
            || replay.is_bot()
            || !replay.origin().is_checkable()
            || game.verdict().is_err()
        {
            return;
        }
        let variant = replay.log().variant();
        let score = self.scores.entry(variant).or_default();
        *score = game.end().score().max(*score);
        let timed_moves = replay.times().take_while(Option::is_some).count();
        for milestone in game.milestones().iter().filter(|milestone| milestone.at <= timed_moves) {
            let time = game.elapsed(milestone.at);
            let split = self.splits.entry((variant, milestone.tile)).or_insert(time);
            *split = time.min(*split);
        }
    }

    /// The highest score.
    pub fn score(&self, variant: Variant) -> Option<u64> {
        self.scores.get(&variant).copied()
    }

    /// The highest score of each variant that has been played.
    pub fn scores(&self) -> impl Iterator<Item = (Variant, u64)> + '_ {
        self.scores.iter().map(|(&variant, &score)| (variant, score))
    }

    /// The shortest time to a tile, in any game.
    pub fn split(&self, variant: Variant, tile: u64) -> Option<Duration> {
        self.splits.get(&(variant, tile)).copied()
    }
}
