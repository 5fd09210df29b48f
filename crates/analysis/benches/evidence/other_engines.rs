//! Engines that share nothing with ours but the rules. The `engine` flag consults none of them.

use rand_xoshiro::rand_core::Rng;
use replay2048_core::{Board, Direction, Game, Rules, Spawn};

use crate::players::best_by;

const GAME_OVER: f64 = -1e30;

/// Expectimax two moves deep, and three on a crowded board.
pub(crate) fn searching(board: &Board, evaluate: fn(&Board) -> f64) -> Option<Direction> {
    let replies = if board.empty_cells().count() <= 2 { 2 } else { 1 };
    best_by(board, |afterstate| expected(afterstate, replies, evaluate))
}

fn expected(afterstate: &Board, replies: u32, evaluate: fn(&Board) -> f64) -> f64 {
    if replies == 0 {
        return evaluate(afterstate);
    }
    let after = |cell: usize, (tile, odds): (u64, u32)| {
        let board = afterstate.with_spawn(Spawn::new(cell, tile).unwrap()).unwrap();
        let slides = Direction::ALL.into_iter().filter_map(|direction| board.slide(direction));
        let values = slides.map(|slide| expected(&slide.board, replies - 1, evaluate));
        f64::from(odds) * values.fold(GAME_OVER, f64::max)
    };
    let sum: f64 =
        afterstate.empty_cells().flat_map(|cell| Spawn::ODDS.map(|spawn| after(cell, spawn))).sum();
    sum / afterstate.empty_cells().count() as f64
}

/// The move after which short random games score most.
pub(crate) fn rolling_out(board: &Board, rng: &mut impl Rng) -> Option<Direction> {
    const GAMES: usize = 40;
    const TRIES: usize = 12;
    let mut total = |first: Direction| {
        let mut points = 0;
        for _ in 0..GAMES {
            let (mut game, directions) =
                (Game::from_board(*board, Rules::Classic, rng.next_u64()), rng.next_u64());
            game.play(first).ok()?;
            for turn in 0..TRIES {
                game.play(Direction::ALL[(directions >> (2 * turn)) as usize % 4]).ok();
            }
            points += if game.is_over() { 0 } else { game.score() };
        }
        Some((points, first))
    };
    Direction::ALL.into_iter().filter_map(&mut total).max().map(|best| best.1)
}
