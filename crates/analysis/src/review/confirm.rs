//! Second opinions on a move that the search would mark.
//!
//! The network undervalues layouts that it would not have built itself. A deeper search sees past
//! some of that, and playing the game on from both moves sees past more.
//!
//! A move keeps its mark only if all of these agree:
//!
//! 1. A search at the next depth, whose figures replace the first one's. Where costs are not in
//!    points, this is the only second opinion.
//! 2. A full search of every board that can follow the best move and the played one.
//! 3. Play-outs from both moves with the same dice, in batches, for as long as the outcome is in
//!    doubt.
//!
//! The smallest share stands, and the played move's points are raised to match. The dice are fixed,
//! and are not the game's, so a review depends only on the moves and the depth.

use std::ops::Range;

use replay2048_core::{Board, Direction, Game, Rules, Spawn};

use super::judgement::{Judgement, SEARCHED_THRESHOLDS};
use crate::engine::Engine;

/// Play-outs from each of the two moves, between one look at the results and the next.
const BATCH: u64 = 16;
const MOST_BATCHES: u64 = 6;
/// Moves in a play-out, after which the engine's estimate stands for the rest.
const HORIZON: usize = 32;
/// The bare network mishandles the very layouts that it undervalues, so play-outs search a little.
const PLAY_OUT_DEPTH: u8 = 2;
/// A mark stands if the play-outs' estimate is this many standard errors above its threshold.
const SURE: f64 = 2.0;
/// They stop early outside this range of standard errors from the threshold.
const IN_DOUBT: Range<f64> = -0.5..3.0;

impl Engine {
    /// Judges a move on the board that the player saw. `None` if the move is illegal there.
    ///
    /// Unless a table holds the board, a move is marked only once a deeper search and play-outs
    /// have confirmed it. That can take a hundred times as long as [`Engine::assess`].
    pub fn judge(&mut self, board: &Board, played: Direction) -> Option<Judgement> {
        let first = Judgement::new(self.assess(board), played)?;
        let is_in_doubt = first.grade().is_some() && !first.assessment().is_exact();
        Some(if is_in_doubt { confirm(self, board, first) } else { first })
    }
}

/// The judgement that stands. It has a grade only if every opinion gives one.
fn confirm(engine: &mut Engine, board: &Board, first: Judgement) -> Judgement {
    let depth = engine.depth();
    let deeper = engine.searcher(depth + 1).map(|deeper| deeper.assess(board));
    let second = deeper.and_then(|it| Judgement::new(it, first.played())).unwrap_or(first);
    if second.grade().is_none() || second.cost().points.is_none() {
        return second;
    }
    let same = engine.searcher(depth).expect("the engine has this depth");
    let [best, played] =
        [second.best(), second.played()].map(|way| after_each_spawn(same, board, way));
    let third = second.with_loss_at_most(1.0 - played / best);
    if third.grade().is_none() {
        return third;
    }
    let quick = engine.searcher(depth.min(PLAY_OUT_DEPTH)).expect("this is a depth");
    third.with_loss_at_most(loss_by_play_outs(quick, board, &third))
}

/// A move's mean worth, by a full search of each board that can follow it. One search alone
/// spends little on a move that looks poor at first.
fn after_each_spawn(engine: &mut Engine, board: &Board, way: Direction) -> f32 {
    let slid = board.slide(way).expect("a judged move is legal").board;
    let (mut sum, mut all_odds) = (0.0, 0.0);
    for cell in slid.empty_cells() {
        for (tile, odds) in Spawn::ODDS {
            let next = Spawn::new(cell, tile).and_then(|spawn| slid.with_spawn(spawn));
            let points =
                next.map(|next| engine.assess(&next)).and_then(|it| it.outlook(it.best()?)?.points);
            sum += odds as f32 * points.unwrap_or(0.0);
            all_odds += odds as f32;
        }
    }
    points_per_move(board) as f32 + sum / all_odds
}

/// Unless the move surely deserves a mark, the player gets the benefit of the doubt.
fn loss_by_play_outs(engine: &mut Engine, board: &Board, judgement: &Judgement) -> f32 {
    let (mut pairs, threshold) = (Pairs::default(), f64::from(SEARCHED_THRESHOLDS[0]));
    for batch in 0..MOST_BATCHES {
        // Both moves meet the same dice, so that luck cancels out as far as it can.
        for seed in batch * BATCH..(batch + 1) * BATCH {
            let ways = [judgement.best(), judgement.played()];
            pairs.0.push(ways.map(|way| play_out(engine, board, way, seed)));
        }
        let (loss, error) = pairs.loss();
        if !IN_DOUBT.contains(&((loss - threshold) / error)) {
            break;
        }
    }
    let (loss, error) = pairs.loss();
    let least = loss - SURE * error;
    (if least >= threshold { loss } else { least }) as f32
}

/// What `first` and the moves after it are worth, with the points still expected then.
fn play_out(engine: &mut Engine, board: &Board, first: Direction, seed: u64) -> f64 {
    let (mut game, mut way, mut to_come) =
        (Game::from_board(*board, Rules::Classic, seed), first, 0.0);
    while game.moves() < HORIZON && game.play(way).is_ok() {
        let assessment = engine.assess(game.board());
        way = assessment.best().unwrap_or(way);
        to_come = assessment.outlook(way).and_then(|it| it.points).unwrap_or(0.0);
    }
    points_per_move(board) * game.moves() as f64 + f64::from(to_come)
}

/// Each move counts the same, since it matters little when a large merge falls. A spawn scores its
/// value for each doubling that it takes part in.
fn points_per_move(board: &Board) -> f64 {
    f64::from(Spawn::MEAN_TILE) * f64::from(board.max_tile().ilog2())
}

/// The results of play-outs: after the best move, and after the played one.
#[derive(Default)]
struct Pairs(Vec<[f64; 2]>);

impl Pairs {
    /// The share that the played move gives up, and its standard error.
    fn loss(&self) -> (f64, f64) {
        let total = |side: usize| self.0.iter().map(|pair| pair[side]).sum::<f64>();
        let kept = total(1) / total(0);
        let squares = self.0.iter().map(|[best, played]| (played - kept * best).powi(2));
        (1.0 - kept, squares.sum::<f64>().sqrt() / total(0))
    }
}
