//! Confirms or clears a move that one search would mark.
//!
//! The network undervalues layouts that it would not have built itself. A deeper search corrects
//! some of that error, and rollouts from both moves correct more.
//!
//! A move keeps its mark only if all of these agree:
//!
//! 1. A search at the next depth, whose figures replace the first one's. Where costs are not in
//!    points, this is the only check.
//! 2. A full search of every board that can follow the best move and the played one.
//! 3. Rollouts from both moves with the same seeds, in batches, for as long as the outcome is in
//!    doubt.
//!
//! The smallest loss is kept, and the played move's points are raised to match. The rollouts' seeds
//! are fixed, and are not the game's, so a review depends only on the moves and the depth.

use std::ops::Range;

use replay2048_core::{Board, Direction, Game, Rules, Spawn};

use super::judgement::{Judgement, SEARCHED_THRESHOLDS};
use crate::engine::Engine;

/// How many rollouts are made from each of the two moves before the results are checked again.
const BATCH: u64 = 16;
const MAX_BATCHES: u64 = 6;
/// The length of a rollout, in moves. The engine's estimate stands in for the rest of the game.
const HORIZON: usize = 32;
/// Rollouts search a little, because the network alone misplays the very layouts that it
/// undervalues.
const ROLLOUT_DEPTH: u8 = 2;
/// A mark is kept if the rollouts' estimate is this many standard errors above its threshold.
const CONFIDENCE_ERRORS: f64 = 2.0;
/// Rollouts stop early once the estimate is outside this range of standard errors from the
/// threshold.
const IN_DOUBT: Range<f64> = -0.5..3.0;

impl Engine {
    /// Judges a move on the board that the player saw. `None` if the move is illegal there.
    ///
    /// Unless a table holds the board, a move is marked only once a deeper search and rollouts have
    /// confirmed it. That can take a hundred times as long as [`Engine::assess`].
    pub fn judge(&mut self, board: &Board, played: Direction) -> Option<Judgement> {
        let first = Judgement::new(self.assess(board), played)?;
        let is_in_doubt = first.grade().is_some() && !first.assessment().is_exact();
        Some(if is_in_doubt { confirm(self, board, first) } else { first })
    }
}

/// The final judgement of a move that `first` marks. It has a grade only if every check gives one.
fn confirm(engine: &mut Engine, board: &Board, first: Judgement) -> Judgement {
    let depth = engine.depth();
    let deeper = engine.searcher(depth + 1).map(|deeper| deeper.assess(board));
    let second =
        deeper.and_then(|assessment| Judgement::new(assessment, first.played())).unwrap_or(first);
    if second.grade().is_none() || second.cost().points.is_none() {
        return second;
    }
    let same = engine.searcher(depth).expect("the engine has this depth");
    let [best, played] =
        [second.best(), second.played()].map(|direction| mean_over_spawns(same, board, direction));
    let third = second.with_loss_at_most(1.0 - played / best);
    if third.grade().is_none() {
        return third;
    }
    let quick = engine.searcher(depth.min(ROLLOUT_DEPTH)).expect("this is a depth");
    third.with_loss_at_most(loss_by_rollouts(quick, board, &third))
}

/// A move's mean value, by a full search of each board that can follow it. A single search spends
/// little effort on a move that looks poor at first.
fn mean_over_spawns(engine: &mut Engine, board: &Board, direction: Direction) -> f32 {
    let afterstate = board.slide(direction).expect("a judged move is legal").board;
    let (mut sum, mut all_odds) = (0.0, 0.0);
    for cell in afterstate.empty_cells() {
        for (tile, odds) in Spawn::ODDS {
            let next = Spawn::new(cell, tile).and_then(|spawn| afterstate.with_spawn(spawn));
            let points = next
                .map(|next| engine.assess(&next))
                .and_then(|assessment| assessment.outlook(assessment.best()?)?.points);
            sum += odds as f32 * points.unwrap_or(0.0);
            all_odds += odds as f32;
        }
    }
    points_per_move(board) as f32 + sum / all_odds
}

/// The move's loss as measured by rollouts. Unless that is surely above the threshold for a mark,
/// this gives the low end of its range, so that the player has the benefit of the doubt.
fn loss_by_rollouts(engine: &mut Engine, board: &Board, judgement: &Judgement) -> f32 {
    let (mut pairs, threshold) = (PairedRollouts::default(), f64::from(SEARCHED_THRESHOLDS[0]));
    for batch in 0..MAX_BATCHES {
        // Both moves use the same seeds, so that luck cancels out as far as it can.
        for seed in batch * BATCH..(batch + 1) * BATCH {
            let directions = [judgement.best(), judgement.played()];
            pairs.0.push(directions.map(|direction| rollout(engine, board, direction, seed)));
        }
        let (loss, error) = pairs.loss();
        if !IN_DOUBT.contains(&((loss - threshold) / error)) {
            break;
        }
    }
    let (loss, error) = pairs.loss();
    let lower_bound = loss - CONFIDENCE_ERRORS * error;
    (if lower_bound >= threshold { loss } else { lower_bound }) as f32
}

/// Plays `first`, and then the engine's moves. The result is the reward for those moves, plus the
/// points still expected at the end.
fn rollout(engine: &mut Engine, board: &Board, first: Direction, seed: u64) -> f64 {
    let (mut game, mut direction, mut to_come) =
        (Game::from_board(*board, Rules::Classic, seed), first, 0.0);
    while game.moves() < HORIZON && game.play(direction).is_ok() {
        let assessment = engine.assess(game.board());
        direction = assessment.best().unwrap_or(direction);
        to_come = assessment.outlook(direction).and_then(|outlook| outlook.points).unwrap_or(0.0);
    }
    points_per_move(board) * game.moves() as f64 + f64::from(to_come)
}

/// The reward for one move of a rollout. Every move counts the same, since it matters little
/// exactly when a large merge happens. A spawn scores its value once for each doubling that it
/// takes part in.
fn points_per_move(board: &Board) -> f64 {
    f64::from(Spawn::MEAN_TILE) * f64::from(board.max_tile().ilog2())
}

/// The results of paired rollouts: one after the best move, and one after the played move.
#[derive(Default)]
struct PairedRollouts(Vec<[f64; 2]>);

impl PairedRollouts {
    /// The share that the played move gives up, and its standard error.
    fn loss(&self) -> (f64, f64) {
        let total = |side: usize| self.0.iter().map(|pair| pair[side]).sum::<f64>();
        let kept = total(1) / total(0);
        let squares = self.0.iter().map(|[best, played]| (played - kept * best).powi(2));
        (1.0 - kept, squares.sum::<f64>().sqrt() / total(0))
    }
}
