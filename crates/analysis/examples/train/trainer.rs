//! Afterstate learning by TD(λ), one stage of a game at a time.

use fearless_simd::{Level, dispatch};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use replay2048_core::{PackedBoard, Spawn};

use crate::layouts::rearranged;
use crate::model::{Model, Outputs};
use crate::network::grid::Grid;
use crate::network::shape::{Shape, exponents};
use crate::random::{below, spawn, uniform};

/// The λ of TD(λ): how much of a target comes from the later return, as opposed to the next
/// estimate.
const LAMBDA: f32 = 0.4;
/// How many starting boards of each kind are kept for each stage.
const MAX_STARTS: usize = 1024;
/// The weight of the newest episode in a stage's rate of failure.
const RECENCY: f32 = 0.002;
/// This is added to a stage's rate of failure, so that easy stages are still played.
const MIN_FAILURE: f32 = 0.002;
/// On an afterstate with at most this many empty cells, every spawn is tried. Games are lost on such
/// boards, so this removes most of the noise of luck at little cost.
const CROWDED: u32 = 2;
/// Well below this value, distant dangers hardly fade. Otherwise a lost board would be worth
/// something merely for lasting a few more moves.
const NEARLY_LOST: f32 = 0.05;

/// Starting boards for one stage.
#[derive(Clone, Default)]
struct Starts {
    /// Boards that greedy play reached.
    tidy: Vec<PackedBoard>,
    /// Boards that any other kind of episode reached.
    untidy: Vec<PackedBoard>,
    /// Boards from any point of greedy play through the stage.
    midway: Vec<PackedBoard>,
}

/// How an episode starts and is played.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Greedy play from a board that greedy play reached.
    Tidy,
    /// Play with some random moves.
    Untidy,
    /// Greedy play from a board whose tiles were laid out afresh.
    Rearranged,
}

/// One afterstate of an episode.
struct Step {
    afterstate: PackedBoard,
    sum: u32,
    /// The estimates for the best move, if a random move was made instead.
    passed_over: Option<Outputs>,
    /// How much the spawn after it gave above the average spawn, where that was worked out.
    luck: Outputs,
}

/// What the large tiles of an afterstate mean for its targets.
#[derive(Clone, Copy)]
struct LargeTiles {
    tiles: PackedBoard,
    next: u8,
    disorder: u8,
}

pub(crate) struct Trainer {
    pub(crate) model: Model,
    /// The share of its value that a board loses, on each move, for each large tile out of place.
    pub(crate) toll: f32,
    pub(crate) moves: u64,
    shape: Shape,
    grid: Grid,
    level: Level,
    rng: Xoshiro256PlusPlus,
    starts: Vec<Starts>,
    failures: Vec<f32>,
    path: Vec<Step>,
    large: LargeTiles,
}

impl Trainer {
    pub(crate) fn new(shape: Shape) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2048);
        Self {
            model: Model::new(shape, &mut rng),
            toll: 0.0,
            moves: 0,
            shape,
            grid: Grid::new(shape.rows, shape.columns),
            level: Level::new(),
            rng,
            starts: vec![Starts::default(); shape.stages + 1],
            failures: vec![0.1; shape.stages],
            path: Vec::new(),
            large: LargeTiles::of(shape, PackedBoard(0)),
        }
    }

    /// Plays hard stages more often than easy ones, since that is where games are lost.
    ///
    /// Reviews also need the values of boards that the engine would never reach by itself: those in
    /// other players' layouts, and those of the early stages, where careless games end.
    pub(crate) fn train_until(&mut self, moves: u64) {
        while self.moves < moves {
            for stage in 0..self.shape.stages {
                if stage > 0 && self.starts[stage].tidy.is_empty() {
                    break;
                }
                // The second half of the stages repeats the first, with one more large tile.
                let weight = if stage > self.shape.stages / 2 + 2 { 0.2 } else { 1.0 };
                let chance = weight * (MIN_FAILURE + self.failures[stage]).sqrt();
                if uniform(&mut self.rng) < chance {
                    self.episode(stage, Kind::Tidy);
                }
                if uniform(&mut self.rng) < 0.3 * chance + 0.4 / (stage + 1) as f32 {
                    self.episode(stage, Kind::Untidy);
                }
                if uniform(&mut self.rng) < 0.6 * chance + 0.1 * weight {
                    self.episode(stage, Kind::Rearranged);
                }
            }
        }
    }

    /// The chance that greedy play gets through this many stages, by their recent rates of failure.
    pub(crate) fn survival(&self, stages: usize) -> f32 {
        self.failures[..stages].iter().map(|failure| 1.0 - failure).product()
    }

    fn episode(&mut self, stage: usize, kind: Kind) {
        let (Starts { tidy, untidy, midway }, rng) = (&self.starts[stage], &mut self.rng);
        let starts = match kind {
            Kind::Rearranged if !midway.is_empty() => midway,
            Kind::Untidy if !untidy.is_empty() && below(rng, 2) == 0 => untidy,
            _ => tidy,
        };
        let start = match starts.get(below(rng, starts.len())) {
            Some(&board) if kind == Kind::Rearranged => rearranged(self.shape, board, rng),
            Some(&board) => board,
            None => {
                let (cell, exponent) = spawn(rng, self.grid.empties(PackedBoard(0)));
                PackedBoard(0).with(cell, exponent)
            }
        };
        let end = self.play(start, self.shape.start_of(stage + 1), kind == Kind::Untidy);
        if kind == Kind::Tidy {
            self.failures[stage] += RECENCY * (f32::from(end.is_none()) - self.failures[stage]);
            let midway = self.path[below(&mut self.rng, self.path.len())].afterstate;
            keep(&mut self.starts[stage].midway, midway, &mut self.rng);
        }
        if let Some(end) = end {
            let Starts { tidy, untidy, .. } = &mut self.starts[stage + 1];
            keep(if kind == Kind::Tidy { tidy } else { untidy }, end, &mut self.rng);
        }
        self.learn(end.is_some());
    }

    /// Plays until the tiles add up to `end`. Returns the last afterstate, unless the game was lost.
    fn play(&mut self, start: PackedBoard, end: u32, is_untidy: bool) -> Option<PackedBoard> {
        let (mut afterstate, mut sum, mut passed_over) = (start, start.sum(), None);
        // From 1 move in 500 to every move is random, until some point in the stage.
        let slips = if is_untidy { 0.002f32.powf(uniform(&mut self.rng)) } else { 0.0 };
        let slips_until = sum + below(&mut self.rng, end.saturating_sub(sum) as usize) as u32;
        self.path.clear();
        loop {
            self.path.push(Step { afterstate, sum, passed_over, luck: Outputs::default() });
            if sum >= end {
                return Some(afterstate);
            }
            let (empties, next_large) =
                (self.grid.empties(afterstate), self.large_tiles(afterstate).next);
            let (cell, exponent) = spawn(&mut self.rng, empties);
            let board = afterstate.with(cell, exponent);
            let (best, outputs) = self.best_move(board, sum + (1 << exponent), next_large);
            if empties.count_ones() <= CROWDED {
                let luck = self.luck(afterstate, sum, next_large, (board, outputs));
                self.path.last_mut()?.luck = luck;
            }
            (afterstate, sum, passed_over) = (best?, sum + (1 << exponent), None);
            if sum < slips_until && uniform(&mut self.rng) < slips {
                let other = self.grid.slides(board)[below(&mut self.rng, 4)];
                if other != board && other != afterstate {
                    (afterstate, passed_over) = (other, Some(outputs));
                }
            }
        }
    }

    /// The best afterstate of a board, if it has one, and the estimates for it.
    fn best_move(
        &mut self,
        board: PackedBoard,
        sum: u32,
        next_large: u8,
    ) -> (Option<PackedBoard>, Outputs) {
        let (afterstates, count) = self.grid.legal(board);
        let afterstates = &afterstates[..count];
        let outputs = dispatch!(self.level, simd => self.model.outputs(simd, afterstates, sum));
        let best = (0..count).max_by(|&one, &other| outputs[one][0].total_cmp(&outputs[other][0]));
        best.map_or((None, Outputs::default()), |best| {
            (Some(afterstates[best]), once_made(outputs[best], afterstates[best], next_large))
        })
    }

    /// How far the estimates for the board that really followed are above those for the average one.
    fn luck(
        &mut self,
        afterstate: PackedBoard,
        sum: u32,
        next_large: u8,
        (real, real_outputs): (PackedBoard, Outputs),
    ) -> Outputs {
        let (mut empties, mut luck) = (self.grid.empties(afterstate), real_outputs);
        let count = empties.count_ones() as f32;
        while empties != 0 {
            for (exponent, chance) in Spawn::CHANCES {
                let outputs = match afterstate.with(1 << empties.trailing_zeros(), exponent) {
                    board if board == real => real_outputs,
                    board => self.best_move(board, sum + (1 << exponent), next_large).1,
                };
                luck = [0, 1].map(|output| luck[output] - chance / count * outputs[output]);
            }
            empties &= empties - 1;
        }
        luck
    }

    /// Updates the episode's afterstates from last to first, so that a loss propagates through the
    /// whole episode at once.
    fn learn(&mut self, has_survived: bool) {
        let mut path = std::mem::take(&mut self.path);
        self.moves += path.len() as u64;
        let (mut returns, mut later) = (Outputs::default(), PackedBoard(0));
        if let Some(Step { afterstate, sum, .. }) = path.pop_if(|_| has_survived) {
            later = afterstate;
            returns =
                dispatch!(self.level, simd => self.model.outputs(simd, &[afterstate], sum))[0];
            if sum >= self.shape.start_of(self.shape.stages) {
                // Nothing later is trained. The largest merge of all has just emptied the board.
                returns = [0.95, 1.0];
            }
        }
        let mut estimate = returns[0];
        for &Step { afterstate, sum, passed_over, luck } in path.iter().rev() {
            let large = self.large_tiles(afterstate);
            let [value, chance] = once_made(returns, later, large.next);
            let is_alive = estimate / (estimate + NEARLY_LOST);
            let fading = is_alive * (self.shape.discounted(estimate, 1.0) - estimate);
            let kept = 1.0 - self.toll * f32::from(large.disorder);
            let targets = [(value - luck[0] + fading) * kept, chance - luck[1]];
            let outputs =
                dispatch!(self.level, simd => self.model.learn(simd, afterstate, sum, targets));
            (returns, later) = match passed_over {
                Some(best) => (best, PackedBoard(0)),
                None => {
                    let blend = |at: usize| LAMBDA * targets[at] + (1.0 - LAMBDA) * outputs[at];
                    ([blend(0), blend(1)], afterstate)
                }
            };
            estimate = passed_over.unwrap_or(outputs)[0];
        }
        self.path = path;
    }

    fn large_tiles(&mut self, board: PackedBoard) -> LargeTiles {
        let tiles = self.shape.large_tiles(board);
        if tiles != self.large.tiles {
            self.large = LargeTiles::of(self.shape, tiles);
        }
        self.large
    }
}

fn keep(starts: &mut Vec<PackedBoard>, board: PackedBoard, rng: &mut Xoshiro256PlusPlus) {
    if starts.len() < MAX_STARTS {
        starts.push(board);
    } else {
        starts[below(rng, MAX_STARTS)] = board;
    }
}

/// An afterstate's estimates as they count for the one before, whose next large tile it may hold.
fn once_made([value, chance]: Outputs, afterstate: PackedBoard, next_large: u8) -> Outputs {
    let is_made = next_large <= PackedBoard::MAX_EXPONENT && afterstate.holding(next_large) != 0;
    [value, if is_made { 1.0 } else { chance }]
}

impl LargeTiles {
    fn of(shape: Shape, tiles: PackedBoard) -> Self {
        Self { tiles, next: shape.next_large(exponents(tiles)), disorder: shape.disorder(tiles) }
    }
}
