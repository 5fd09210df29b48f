//! Personal bests: the highest scores, and the fastest times to each tile.

use std::collections::BTreeMap;
use std::time::Duration;

use replay2048_core::Variant;
use replay2048_record::Timeline;

/// The tile that ends the first segment of a speedrun. Smaller tiles all come within the first few
/// moves.
const FIRST_SEGMENT: u64 = 32;

/// Each new largest tile of one game, in order, with the time from the start until it was made.
type Splits = Vec<(u64, Duration)>;

/// Personal bests for each size and rule set.
///
/// They are worked out from the player's own games that are seeded or sealed, verified and
/// unassisted. A sealed game that they have claimed is their own. They are never stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bests {
    scores: BTreeMap<Variant, u64>,
    /// For each tile, the splits up to that tile of the game that made it soonest.
    runs: BTreeMap<(Variant, u64), Splits>,
    segments: BTreeMap<(Variant, u64), Duration>,
}

impl Bests {
    /// Adds one of the player's own games, if it counts towards the bests.
    pub fn add(&mut self, game: &Timeline) {
        if let Some(splits) = Self::splits_of(game) {
            self.add_result(game.end().variant(), game.end().score(), &splits);
        }
    }

    /// Each new largest tile of a game, with the time from the start until it was made. The list
    /// ends at the first move that has no time. Returns `None` if the game does not count.
    pub fn splits_of(game: &Timeline) -> Option<Vec<(u64, Duration)>> {
        let replay = game.replay();
        if replay.is_assisted()
            || replay.is_bot()
            || !replay.origin().is_checkable()
            || game.verdict().is_err()
        {
            return None;
        }
        let timed_moves = replay.times().take_while(Option::is_some).count();
        let timed = game.milestones().iter().filter(|milestone| milestone.at <= timed_moves);
        Some(timed.map(|milestone| (milestone.tile, game.elapsed(milestone.at))).collect())
    }

    /// Adds a game that counts, given its score and its [splits](Bests::splits_of).
    pub fn add_result(&mut self, variant: Variant, score: u64, splits: &[(u64, Duration)]) {
        let best = self.scores.entry(variant).or_default();
        *best = score.max(*best);
        let mut segment_start = Duration::ZERO;
        for (index, &(tile, time)) in splits.iter().enumerate() {
            // Earlier splits break a tie, so that the order in which games are added makes no
            // difference.
            let run = &splits[..=index];
            let best = self.split(variant, tile).zip(self.runs.get(&(variant, tile)));
            if best.is_none_or(|(best_time, best_run)| (time, run) < (best_time, best_run)) {
                self.runs.insert((variant, tile), run.to_vec());
            }
            let segment = time.saturating_sub(segment_start);
            let best = self.segments.entry((variant, tile)).or_insert(segment);
            *best = segment.min(*best);
            if tile >= FIRST_SEGMENT {
                segment_start = time;
            }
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
        self.split_of_best_run(variant, tile, tile)
    }

    /// The time to `tile` in the game that made `target` soonest.
    pub fn split_of_best_run(&self, variant: Variant, target: u64, tile: u64) -> Option<Duration> {
        let splits = self.runs.get(&(variant, target))?;
        splits.iter().find(|&&(made, _)| made == tile).map(|&(_, time)| time)
    }

    /// The shortest time to a tile from the one before it, or from the start for tiles up to 32.
    pub fn segment(&self, variant: Variant, tile: u64) -> Option<Duration> {
        self.segments.get(&(variant, tile)).copied()
    }

    /// The time to `target` if every [segment](Bests::segment) took the player's best time.
    pub fn sum_of_best(&self, variant: Variant, target: u64) -> Option<Duration> {
        let earlier = |&tile: &u64| (tile > FIRST_SEGMENT).then_some(tile / 2);
        std::iter::successors(Some(target), earlier).map(|tile| self.segment(variant, tile)).sum()
    }
}
