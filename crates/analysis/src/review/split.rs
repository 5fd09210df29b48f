//! Splitting a score into what perfect play expects, what moves lost, and luck.
//!
//! A player who keeps risking the game and surviving can lose more to moves than perfect play
//! expects, and get it back from spawns. A review's `luck` figure only ranks the spawns, and does
//! not weigh them in points, so it can differ in sign from the luck here.

use replay2048_core::{Log, Rules};

use super::judgement::Judgement;
use crate::engine::Engine;

/// Where a score came from, by an exact table. In points,
/// `expected - lost + luck = score + to_come`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// What perfect play expects from the opening board.
    pub expected: f64,
    /// What all the moves gave up against the best ones.
    pub lost: f64,
    /// What all the spawns gave above the average spawn. It is negative if they were worse than
    /// average.
    pub luck: f64,
    /// What perfect play still expects from the last board, which is nothing if the game is over.
    pub to_come: f64,
    /// The game's score.
    pub score: u64,
}

impl Split {
    /// `None` unless every move was judged exactly, and the game is scored in classic points.
    pub(super) fn of(log: &Log, judgements: &[Judgement], engine: &Engine) -> Option<Self> {
        let is_exact = judgements.iter().all(|judgement| judgement.assessment().is_exact());
        if !is_exact || log.variant().rules() != Rules::Classic {
            return None;
        }
        let end = log.play_out().game;
        let expected = engine.exact_value(log.start().board())?.into();
        let (to_come, score) = (engine.exact_value(end.board())?.into(), end.score());
        let costs = judgements.iter().filter_map(|judgement| judgement.cost().points);
        let lost: f64 = costs.map(f64::from).sum();
        // Only a move or a spawn changes what a game is worth, so the rest is the spawns' doing.
        let luck = score as f64 + to_come - expected + lost;
        Some(Self { expected, lost, luck, to_come, score })
    }
}
