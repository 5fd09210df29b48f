//! Tests a small board's moves against its table of perfect play.

use replay2048_core::{Board, Direction, Log};

use super::choices::sample;
use super::sequential_test::{Agreement, SequentialTest};
use crate::engine::{Engine, TIE, best_direction, best_two};

/// A choice is close if the second best move gives up less than this share. A strong player finds the
/// best move when it matters, but has no way to know it when it hardly does.
const CLOSE: f32 = 0.005;

/// How often the player made the table's move in close choices, if that was too often for a person.
pub(super) fn agreement(log: &Log, engine: &Engine) -> Option<Agreement> {
    engine.exact_values(log.start().board())?;
    let mut choices = sample(log, log.play_out().game.moves(), |nth| nth);
    choices.retain(|choice| close_best(engine, &choice.board).is_some());
    SequentialTest::PERFECT_PLAY.run(&choices, |board| close_best(engine, board))
}

/// The table's move, if the choice is close but not a tie.
fn close_best(engine: &Engine, board: &Board) -> Option<Direction> {
    let values = engine.exact_values(board)?;
    let (best, second) = best_two(&values)?;
    best_direction(&values).filter(|_| (TIE..CLOSE).contains(&(1.0 - second / best)))
}
