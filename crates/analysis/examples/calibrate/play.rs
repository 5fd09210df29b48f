//! Plays every stage of the game at the engine's default depth.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use rayon::prelude::*;
use replay2048_core::{PackedBoard, Spawn};

use crate::layouts::rearranged;
use crate::learned::calibration::{Calibration, Curve};
use crate::learned::network::shape::{Shape, exponents};
use crate::learned::network::weights::sigmoid;
use crate::learned::network::{Evaluator, Network};
use crate::learned::search::Search;
use crate::learned::tree::Tree;
use crate::random::{below, spawn, uniform};

const DEPTH: u8 = 3;
/// Each stage has this many episodes with slips for each game. Half of them start in a new layout.
const SLIPPED_SHARE: usize = 2;
/// The engine plays this many moves between a slip and a stage's end, at most. More would add little.
const MOVES_AFTER_SLIPS: f32 = 100.0;

/// One afterstate that the engine played on from.
pub(crate) struct Sample {
    pub(crate) afterstate: PackedBoard,
    pub(crate) log_odds: [f32; 2],
    pub(crate) disorder: u8,
}

/// The engine's play to the end of one stage, or of the game.
pub(crate) struct Episode {
    pub(crate) stage: usize,
    /// Whether random moves spoilt the board before the first sample.
    pub(crate) has_slipped: bool,
    pub(crate) samples: Vec<Sample>,
    pub(crate) has_survived: bool,
    /// How far the spawns raised the value above the average spawn's. It is 0 on average, and taking
    /// it out makes a rate of survival far less noisy.
    pub(crate) luck: f32,
}

/// Stages with the same number of large tiles are about as hard as each other.
pub(crate) fn large_tiles_in(stage: usize) -> u32 {
    stage.count_ones()
}

struct Player {
    shape: Shape,
    tree: Tree,
    evaluator: Evaluator,
    value_curve: Curve,
}

/// Each stage starts from the boards that got through the one before, so that late stages are played
/// as often as early ones. Hard stages are played more often, and each has episodes with slips too.
pub(crate) fn every_stage(
    network: &'static Network,
    calibration: &'static Calibration,
    games: usize,
) -> Vec<Episode> {
    let shape = network.shape;
    let player = || Player {
        shape,
        tree: Tree::new(network, calibration),
        evaluator: Evaluator::new(network),
        value_curve: calibration.playing,
    };
    let (mut starts, mut all) = (vec![PackedBoard(1)], Vec::new());
    for stage in 0..shape.stages {
        let from_hardest = (shape.stages.ilog2() - 1).saturating_sub(large_tiles_in(stage));
        let count = games * [6, 3, 1][from_hardest.min(2) as usize];
        let episodes =
            (0..count + SLIPPED_SHARE * games).into_par_iter().map_init(player, |player, nth| {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64((stage << 32 | nth) as u64);
                player.episode(stage, starts[nth % starts.len()], nth >= count, &mut rng)
            });
        let episodes: Vec<Episode> = episodes.collect();
        let survivors = episodes[..count].iter().filter(|episode| episode.has_survived);
        starts = survivors.filter_map(|episode| Some(episode.samples.last()?.afterstate)).collect();
        println!("stage {stage:>3}: {} of {count} got through", starts.len());
        all.extend(episodes);
        if starts.is_empty() {
            break;
        }
    }
    all
}

impl Player {
    fn episode(
        &mut self,
        stage: usize,
        start: PackedBoard,
        has_slipped: bool,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Episode {
        let end = self.shape.start_of(stage + 1);
        let mut afterstate = if has_slipped { self.spoilt(start, end, rng) } else { start };
        let (mut samples, mut luck, mut sum) = (Vec::new(), 0.0, afterstate.sum());
        loop {
            let log_odds = self.evaluator.log_odds(&[afterstate], sum)[0];
            let disorder = self.shape.disorder(self.shape.large_tiles(afterstate));
            samples.push(Sample { afterstate, log_odds, disorder });
            if sum >= end {
                return Episode { stage, has_slipped, samples, has_survived: true, luck };
            }
            let (cell, exponent) = spawn(rng, self.tree.grid.empties(afterstate));
            let board = afterstate.with(cell, exponent);
            luck += self.value(board) - self.mean_value(afterstate);
            match Search::choose(&mut self.tree, board, DEPTH).candidates.first() {
                Some(best) => (afterstate, sum) = (best.slide.afterstate, sum + (1 << exponent)),
                None => return Episode { stage, has_slipped, samples, has_survived: false, luck },
            }
        }
    }

    /// Plays with no search to some late point of the stage, perhaps in a new layout, and then at random until the board has
    /// lost some random share of its value.
    fn spoilt(
        &mut self,
        start: PackedBoard,
        end: u32,
        rng: &mut Xoshiro256PlusPlus,
    ) -> PackedBoard {
        let slips_from = end as f32 - uniform(rng) * MOVES_AFTER_SLIPS * Spawn::MEAN_TILE;
        let mut afterstate =
            if below(rng, 2) == 0 { start } else { rearranged(self.shape, start, rng) };
        let floor = uniform(rng).powi(2);
        while afterstate.sum() + 4 < end {
            let (cell, exponent) = spawn(rng, self.tree.grid.empties(afterstate));
            let board = afterstate.with(cell, exponent);
            let Some((best, _)) = self.tree.glance(board) else { break };
            if (board.sum() as f32) < slips_from {
                afterstate = best;
                continue;
            }
            let (legal, count) = self.tree.grid.legal(board);
            afterstate = legal[below(rng, count)];
            if sigmoid(self.evaluator.log_odds(&[afterstate], board.sum())[0][0]) < floor {
                break;
            }
        }
        afterstate
    }

    fn value(&mut self, board: PackedBoard) -> f32 {
        self.tree.glance(board).map_or(0.0, |(_, log_odds)| self.value_curve.chance(log_odds[0], 0))
    }

    fn mean_value(&mut self, afterstate: PackedBoard) -> f32 {
        let empties = self.tree.grid.empties(afterstate);
        let cells = (0..u64::BITS).map(|bit| empties & 1 << bit).filter(|&cell| cell != 0);
        let spawns = cells.flat_map(|cell| Spawn::CHANCES.map(|spawn| (cell, spawn)));
        let values = spawns
            .map(|(cell, (exponent, chance))| chance * self.value(afterstate.with(cell, exponent)));
        values.sum::<f32>() / empties.count_ones() as f32
    }
}

impl Episode {
    /// Whether a sample's next large tile was made. `None` if the episode ended too soon to tell.
    pub(crate) fn made_next_large(&self, shape: Shape, sample: &Sample) -> Option<bool> {
        let next = shape.next_large(exponents(sample.afterstate));
        let last = self.samples.last().filter(|_| next <= PackedBoard::MAX_EXPONENT)?;
        let is_made = last.afterstate.holding(next) != 0;
        // Only a tile that is due in this stage counts, or else deaths would count and successes not.
        let due = shape.start_of(self.stage + 1) - shape.start_of(0);
        (next == shape.large + (due >> shape.large).trailing_zeros() as u8
            && sample.afterstate.sum() < due + shape.start_of(0) / 2)
            .then_some(is_made || self.has_survived)
    }
}
