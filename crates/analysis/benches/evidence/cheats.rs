//! Players who use the seed to see the coming spawns.

use std::cell::RefCell;

use replay2048_analysis::Engine;
use replay2048_core::{Board, Direction, Game};

use crate::players::{roughness, snake_value};

/// What a cheat steers towards: the higher, the better.
pub(crate) type Goal = fn(&Game) -> f64;

pub(crate) const GOALS: [(&str, Goal); 6] = [
    ("empty cells", |game| game.board().empty_cells().count() as f64 + game.score() as f64 * 1e-6),
    ("score", |game| game.score() as f64 + game.board().empty_cells().count() as f64 * 1e-3),
    ("smooth neighbours", |game| -roughness(game.board())),
    ("monotone lines", |game| monotonicity(game.board())),
    ("the engine's outlook", outlook),
    ("a snake to a corner", |game| snake_value(game.board())),
];

fn outlook(game: &Game) -> f64 {
    thread_local!(static ENGINE: RefCell<Engine> = Engine::with_depth(1).unwrap().into());
    let assessment = ENGINE.with_borrow_mut(|engine| engine.assess(game.board()));
    let points = assessment.best().and_then(|best| assessment.outlook(best)?.points);
    game.score() as f64 + f64::from(points.unwrap_or(0.0))
}

/// A bonus for empty cells, minus a steep penalty for each row or column that is not monotonic.
pub(crate) fn monotonicity(board: &Board) -> f64 {
    let (cells, size) = (board.exponents(), board.size());
    let non_monotonicity = |start: usize, stride: usize, length: usize| {
        let height = |place: usize| f64::from(cells[start + place * stride]).powi(3);
        let steps = (1..length).map(|place| height(place) - height(place - 1));
        steps
            .clone()
            .map(|step| step.max(0.0))
            .sum::<f64>()
            .min(steps.map(|step| (-step).max(0.0)).sum())
    };
    let rows =
        (0..size.rows()).map(|row| non_monotonicity(row * size.columns(), 1, size.columns()));
    let columns =
        (0..size.columns()).map(|column| non_monotonicity(column, size.columns(), size.rows()));
    50.0 * board.empty_cells().count() as f64 - rows.chain(columns).sum::<f64>()
}

/// The best move and its value, found by playing `depth` moves ahead with the game's real spawns.
pub(crate) fn peek(game: &Game, depth: u32, goal: Goal) -> Option<(f64, Direction)> {
    let value = |direction: Direction| {
        let mut next = game.clone();
        next.play(direction).ok()?;
        Some((
            if depth == 1 {
                goal(&next)
            } else {
                peek(&next, depth - 1, goal).map_or(f64::MIN, |best| best.0)
            },
            direction,
        ))
    };
    Direction::ALL.into_iter().filter_map(value).max_by(|one, other| one.0.total_cmp(&other.0))
}
