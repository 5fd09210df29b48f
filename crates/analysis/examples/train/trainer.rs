//! Afterstate learning by TD(λ) with temporal coherence, one stage of a game at a time.

use std::marker::PhantomData;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_core::{PackedBoard, Spawn};

use crate::grid::Grid;
use crate::shape::Shape;

/// The λ of TD(λ): how much of a target comes from the later return, as opposed to the next
/// estimate.
const LAMBDA: f32 = 0.5;
/// How many starting boards are kept for each stage.
const MAX_STARTS: usize = 1024;
/// The weight of the newest episode in a stage's rate of failure.
const RECENCY: f32 = 0.002;
/// This is added to a stage's rate of failure, so that easy stages are still played.
const MIN_FAILURE: f32 = 0.005;
/// The value of surviving the last stage.
const FINAL_VALUE: f32 = 0.98;
/// A weight's coherence sums are multiplied by this at each update, so that it never stops
/// learning.
const COHERENCE_DECAY: f32 = 0.9998;
/// Reward shaping: the share of its value that a board loses, on each move, for each large tile out
/// of place. The figure is for a stage of 512, and is scaled up for shorter stages.
const MISPLACEMENT_PENALTY: f32 = 0.002;
const MAX_FEATURES: usize = 64;

/// One weight's sums for temporal coherence. The weight learns fast while its errors agree in sign,
/// and slows down as they cancel out.
#[derive(Clone, Copy)]
struct Coherence {
    errors: f32,
    magnitudes: f32,
}

/// Greedy play through one stage.
#[derive(Default)]
pub(crate) struct Episode {
    /// Each afterstate, with its sum of tiles.
    pub(crate) path: Vec<(PackedBoard, u32)>,
    pub(crate) has_survived: bool,
}

pub(crate) struct Trainer<S> {
    pub(crate) weights: Vec<f32>,
    coherence: Vec<Coherence>,
    /// The share of an error that one update corrects, when the weights are fully coherent.
    pub(crate) learning_rate: f32,
    /// For each stage, some of the latest boards to have reached it.
    pub(crate) starts: Vec<Vec<PackedBoard>>,
    failures: Vec<f32>,
    discount: f32,
    pub(crate) rng: Xoshiro256PlusPlus,
    moves: u64,
    guided_moves: u64,
    grid: Grid,
    shape: PhantomData<S>,
}

/// The sum at which a stage ends. By then, the tile that it was building has been merged.
pub(crate) fn end_of<S: Shape>(stage: usize) -> u32 {
    (stage as u32 + 1) * S::STAGE + S::STAGE / 4
}

/// How many of the three largest tiles are out of place, counting only large ones. The largest
/// belongs in a corner, and each of the others beside the one before.
fn out_of_place<S: Shape>(board: PackedBoard) -> u32 {
    let (mut tiles, mut before, mut count) = (board.tiles(), None::<(usize, usize)>, 0);
    for _ in 0..3 {
        let largest = (0..tiles.len()).max_by_key(|&cell| tiles[cell]);
        let Some(cell) = largest.filter(|&cell| tiles[cell] >= S::STAGE) else { break };
        let (row, column) = (cell / 4, cell % 4);
        let is_in_place = match before {
            None => row % (S::ROWS - 1) == 0 && column % (S::COLUMNS - 1) == 0,
            Some(before) => row.abs_diff(before.0) + column.abs_diff(before.1) == 1,
        };
        (tiles[cell], before, count) = (0, Some((row, column)), count + u32::from(!is_in_place));
    }
    count
}

impl<S: Shape> Trainer<S> {
    /// An afterstate's value is its chance of surviving for a random time that averages `horizon`
    /// stages.
    ///
    /// Left to itself, a network settles on a layout whose large tiles are hard to merge in the
    /// end. So for its first `guided_moves`, large tiles that are out of place are penalised.
    pub(crate) fn new(horizon: f32, guided_moves: u64) -> Self {
        let mut weights = vec![0.0; S::WEIGHTS];
        weights[S::BIASES_START..].fill(1.0);
        Self {
            weights,
            coherence: vec![Coherence { errors: 1e-6, magnitudes: 1e-6 }; S::WEIGHTS],
            learning_rate: 1.0,
            starts: vec![Vec::new(); S::STAGES],
            failures: vec![0.1; S::STAGES],
            discount: 1.0 - 1.0 / (horizon * S::STAGE as f32 / Spawn::MEAN_TILE),
            rng: Xoshiro256PlusPlus::seed_from_u64(2048),
            moves: 0,
            guided_moves,
            grid: Grid::new(S::ROWS, S::COLUMNS),
            shape: PhantomData,
        }
    }

    /// Plays hard stages more often than easy ones, since that is where games are lost.
    pub(crate) fn train_until(&mut self, moves: u64) {
        let mut episode = Episode::default();
        while self.moves < moves {
            for stage in 0..S::STAGES {
                if !self.can_start(stage) {
                    break;
                }
                let chance = (MIN_FAILURE + self.failures[stage]).powf(0.5);
                if (self.rng.next_u32() as f32) < chance * u32::MAX as f32 {
                    self.play(stage, &mut episode);
                    self.learn(stage, &mut episode);
                }
            }
        }
    }

    pub(crate) fn can_start(&self, stage: usize) -> bool {
        stage == 0 || !self.starts[stage].is_empty()
    }

    /// The sum of tiles at which a whole game would end, by the stages' rates of failure.
    pub(crate) fn mean_sum(&self) -> f32 {
        let stages =
            self.failures.iter().rfold(0.0, |later, failure| (1.0 - failure) * (1.0 + later));
        stages * S::STAGE as f32
    }

    pub(crate) fn value(&self, (board, sum): (PackedBoard, u32)) -> f32 {
        (self.value_of_tuples(board) + self.weights[S::bias(sum)]).clamp(0.0, 1.0)
    }

    #[inline(never)]
    fn value_of_tuples(&self, board: PackedBoard) -> f32 {
        let (weights, mut value) = (&self.weights[..S::WEIGHTS], 0.0);
        S::for_each_feature(board, |index| value += weights[index]);
        value
    }

    /// The board with a new tile, and that tile.
    fn spawn(&mut self, board: PackedBoard) -> (PackedBoard, u32) {
        let (draw, mut empties) = (self.rng.next_u64(), self.grid.empties(board));
        for _ in 0..((draw >> 32) * u64::from(empties.count_ones())) >> 32 {
            empties &= empties - 1;
        }
        let is_four = u32::from((draw as u32) < u32::MAX / 10);
        (PackedBoard(board.0 | 1 << empties.trailing_zeros() << is_four), 2 << is_four)
    }

    pub(crate) fn play(&mut self, stage: usize, Episode { path, has_survived }: &mut Episode) {
        let mut afterstate = match &self.starts[stage][..] {
            [] => self.spawn(PackedBoard(0)).0,
            starts => starts[self.rng.next_u32() as usize % starts.len()],
        };
        let mut sum = afterstate.sum();
        path.clear();
        path.push((afterstate, sum));
        while sum < end_of::<S>(stage) {
            let (board, tile) = self.spawn(afterstate);
            let legal = self.grid.slides(board).into_iter().filter(|&slid| slid != board);
            let values = legal.map(|slid| (self.value_of_tuples(slid), slid));
            let best = values.reduce(|best, next| if next.0 > best.0 { next } else { best });
            let Some((_, slid)) = best else { break };
            (afterstate, sum) = (slid, sum + tile);
            path.push((afterstate, sum));
        }
        *has_survived = sum >= end_of::<S>(stage);
    }

    /// Updates the episode's afterstates from last to first, so that a loss propagates through the
    /// whole episode at once.
    fn learn(&mut self, stage: usize, Episode { path, has_survived }: &mut Episode) {
        self.failures[stage] += RECENCY * (f32::from(!*has_survived) - self.failures[stage]);
        let mut target = match path.pop_if(|_| *has_survived) {
            Some(_) if stage + 1 == S::STAGES => self.one_move_earlier(FINAL_VALUE),
            Some(last) => {
                self.keep_start(stage + 1, last.0);
                self.one_move_earlier(self.value(last))
            }
            None => 0.0,
        };
        for &position in path.iter().rev() {
            if self.moves < self.guided_moves {
                target *= 1.0
                    - MISPLACEMENT_PENALTY
                        * (512 / S::STAGE) as f32
                        * out_of_place::<S>(position.0) as f32;
            }
            let value = self.update(position, target);
            target = self.one_move_earlier(LAMBDA * target + (1.0 - LAMBDA) * value);
        }
        self.moves += path.len() as u64;
    }

    /// Discounts a value by one move. If the random time ends on that move, the game counts as
    /// survived.
    fn one_move_earlier(&self, value: f32) -> f32 {
        1.0 - self.discount + self.discount * value
    }

    fn keep_start(&mut self, stage: usize, board: PackedBoard) {
        match &mut self.starts[stage] {
            starts if starts.len() < MAX_STARTS => starts.push(board),
            starts => starts[self.rng.next_u32() as usize % MAX_STARTS] = board,
        }
    }

    /// Moves an afterstate's value towards a target, and returns the new value.
    fn update(&mut self, (board, sum): (PackedBoard, u32), target: f32) -> f32 {
        let (mut indices, mut count) = ([S::bias(sum); MAX_FEATURES], 0);
        S::for_each_feature(board, |index| {
            indices[count] = index;
            count += 1;
        });
        let indices = &indices[..=count];
        let mut value: f32 = indices.iter().map(|&index| self.weights[index]).sum();
        let (error, step) = (target - value, self.learning_rate / indices.len() as f32);
        for &index in indices {
            let Coherence { errors, magnitudes } = &mut self.coherence[index];
            let change = error * step * (errors.abs() / *magnitudes);
            self.weights[index] += change;
            value += change;
            *errors = *errors * COHERENCE_DECAY + error;
            *magnitudes = *magnitudes * COHERENCE_DECAY + error.abs();
        }
        value.clamp(0.0, 1.0)
    }
}
