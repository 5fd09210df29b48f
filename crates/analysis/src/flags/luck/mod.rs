//! The `lucky` flag: evidence that a player saw the spawns ahead.
//!
//! `alternatives` ranks each spawn among those that could have come instead, by the values that
//! `replies` computes. `benches/evidence/README.md` gives the method and its figures.

// Everything that `dispatch!` calls is inlined, so that it is compiled for each SIMD level.
mod alternatives;
mod replies;

use fearless_simd::{Level, dispatch};
use replay2048_core::{Log, Size};

use self::alternatives::{Alternatives, BY_NETWORK, VALUATIONS};
use crate::engine::learned::Learned;

/// Fair games on 4x4 reach this [`luck`] about three times in 100,000. For any size, see
/// [`suspicious_luck`].
pub const SUSPICIOUS_LUCK: f64 = 4.0;
/// Games on so few cells are over before looking ahead can show.
const TINY_CELLS: usize = 6;

/// This is added to a valuation's variance, so that the first few moves cannot decide its weight.
const PRIOR_VARIANCE: f64 = 20.0;
/// The network values one spawn in this many, or every spawn while its own luck is above
/// `NETWORK_LUCK` and the game's is below `CLEAR_LUCK`.
const NETWORK_PERIOD: usize = 6;
const NETWORK_LUCK: f64 = 1.0;
const CLEAR_LUCK: f64 = SUSPICIOUS_LUCK + 1.0;

/// The [`luck`] at or above which a game of this size is flagged.
///
/// `None` on 2x2, 2x3 and 3x2, where luck is no evidence: a few rare spawns decide it, and players
/// who look ahead hardly ever stand out.
pub fn suspicious_luck(size: Size) -> Option<f64> {
    (size.cells() > TINY_CELLS).then_some(SUSPICIOUS_LUCK)
}

/// How favourable a game's spawns were, in standard deviations.
///
/// With fair tiles this is close to standard normal, however good the player. Someone who sees the
/// coming spawns, and steers towards the good ones, scores high. It is a reason to look, not proof,
/// and it does not catch undoing a mistake. It covers the moves up to any illegal one.
pub fn luck(log: &Log) -> f64 {
    let (level, mut tallies) = (Level::new(), Tallies::default());
    let mut network = Learned::covers(log.variant().size()).then(Learned::default);
    // An illegal move only ends the measurement. Reporting it is the verifier's job.
    let _ = log.advance_with(&mut log.start(), usize::MAX, |board, spawn| {
        let network = network.as_mut().filter(|_| tallies.wants_network());
        dispatch!(level, simd => tallies.add(&Alternatives::of(simd, board, spawn, network)));
    });
    let Tally { sum, variance } = tallies.total;
    if variance > 0.0 { sum / variance.sqrt() } else { 0.0 }
}

/// A sum of spawns' centred ranks, and the variance of that sum with fair tiles.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    variance: f64,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.variance += other.variance;
    }

    fn exceeds(self, luck: f64) -> bool {
        self.sum > luck * self.variance.sqrt()
    }
}

#[derive(Default)]
struct Tallies {
    total: Tally,
    by_valuation: [Tally; VALUATIONS],
    spawns: usize,
}

impl Tallies {
    /// Whether to ask the network about the next spawn. It is by far the slowest valuation, so it is
    /// only sampled, unless it has seen some luck and the flag is still in doubt. Only earlier spawns
    /// decide, so this stays fair.
    fn wants_network(&self) -> bool {
        self.spawns.is_multiple_of(NETWORK_PERIOD)
            || self.by_valuation[BY_NETWORK].exceeds(NETWORK_LUCK)
                && !self.total.exceeds(CLEAR_LUCK)
    }

    #[inline(always)]
    fn add(&mut self, alternatives: &Alternatives) {
        // A cheat shows mostly in the valuation that is most like their own, so the valuations that
        // have seen the most luck get more weight. Only earlier spawns set the weights, so fair
        // play still averages 0.
        let mut weights = [1.0; VALUATIONS];
        for (valuation, tally) in self.by_valuation.iter_mut().enumerate() {
            weights[valuation] += tally.sum.max(0.0).powi(2) / (tally.variance + PRIOR_VARIANCE);
            tally.add(alternatives.rank_in(valuation));
        }
        self.total.add(alternatives.weighted_rank(weights));
        self.spawns += 1;
    }
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Direction, Game, Rules, Spawn, Variant};

    use super::*;

    fn play(size: &str, seed: u64, choose: impl Fn(&Game) -> Option<Direction>) -> Log {
        let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
        let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
        while let Some(direction) = choose(&game).filter(|_| game.moves() < 500) {
            log.push(direction, game.play(direction).unwrap().spawn);
        }
        log
    }

    fn fairly(game: &Game) -> Option<Direction> {
        Direction::ALL
            .into_iter()
            .cycle()
            .skip(game.moves() % 4)
            .take(4)
            .find(|&direction| game.board().slide(direction).is_some())
    }

    fn peeking(game: &Game, depth: u32) -> Option<(usize, Direction)> {
        let empty_cells = |direction: Direction| {
            let mut next = game.clone();
            next.play(direction).ok()?;
            Some((
                if depth == 1 {
                    next.board().empty_cells().count()
                } else {
                    peeking(&next, depth - 1)?.0
                },
                direction,
            ))
        };
        Direction::ALL.into_iter().filter_map(empty_cells).max()
    }

    #[test]
    fn over_every_possible_spawn_the_mean_is_zero_and_the_variance_is_as_stated() {
        let mut network = Learned::default();
        for step in ["2x2", "2x4", "3x3", "4x4", "3x5", "5x8"]
            .iter()
            .flat_map(|size| play(size, 1, fairly).steps().step_by(7).collect::<Vec<_>>())
        {
            let slid = step.before.slide(step.turn.direction).unwrap().board;
            let (mut mean, mut excess) = (0.0, 0.0);
            for (cell, (tile, odds)) in
                slid.empty_cells().flat_map(|cell| Spawn::ODDS.map(|spawn| (cell, spawn)))
            {
                let spawn = Spawn::new(cell, tile).unwrap();
                let board = slid.with_spawn(spawn).unwrap();
                let network = Learned::covers(board.size()).then_some(&mut network);
                let alternatives =
                    dispatch!(Level::new(), simd => Alternatives::of(simd, &board, spawn, network));
                let Tally { sum: weighted_rank, variance } =
                    alternatives.weighted_rank([1.0, 2.0, 3.0]);
                mean += f64::from(odds) * weighted_rank;
                excess += f64::from(odds) * (weighted_rank * weighted_rank - variance);
            }
            assert!(mean.abs() < 1e-9 && excess.abs() < 1e-9, "{step:?}");
        }
    }

    #[test]
    fn luck_is_no_evidence_on_the_smallest_boards() {
        let is_extreme = |seed| luck(&play("2x2", seed, fairly)) >= SUSPICIOUS_LUCK;
        assert!((0..50_000).any(is_extreme), "fair 2x2 games do get that far");
        let thresholds = ["2x2", "2x3", "3x2", "2x4", "3x3", "4x4", "8x8"]
            .map(|size| suspicious_luck(size.parse().unwrap()));
        assert_eq!(thresholds, [None, None, None, Some(4.0), Some(4.0), Some(4.0), Some(4.0)]);
    }

    #[test]
    fn peeking_shows_and_fair_play_does_not() {
        for (size, seed) in
            ["4x4", "5x5"].into_iter().flat_map(|size| (0..5).map(move |seed| (size, seed)))
        {
            assert!(luck(&play(size, seed, fairly)).abs() < SUSPICIOUS_LUCK);
            assert!(
                luck(&play(size, seed, |game| peeking(game, 3).map(|best| best.1)))
                    >= SUSPICIOUS_LUCK
            );
        }
        assert_eq!(luck(&Log::seeded(Variant::default(), 1)), 0.0);
    }
}
