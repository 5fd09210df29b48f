//! Engines that share nothing with ours but the rules. The `engine` flag consults none of them.

use rand_xoshiro::rand_core::Rng;
use replay2048_core::{Board, Direction, Game, Rules, Spawn};

use crate::players::best_by;

const DEATH: f64 = -1e30;

/// Expectimax two moves deep, and three on a crowded board.
pub(crate) fn searching(board: &Board, worth: fn(&Board) -> f64) -> Option<Direction> {
    let replies = if board.empty_cells().count() <= 2 { 2 } else { 1 };
    best_by(board, |slid| expected(slid, replies, worth))
}

fn expected(slid: &Board, replies: u32, worth: fn(&Board) -> f64) -> f64 {
    if replies == 0 {
        return worth(slid);
    }
    let after = |cell: usize, (tile, odds): (u64, u32)| {
        let board = slid.with_spawn(Spawn::new(cell, tile).unwrap()).unwrap();
        let slides = Direction::ALL.into_iter().filter_map(|way| board.slide(way));
        let worths = slides.map(|slide| expected(&slide.board, replies - 1, worth));
        f64::from(odds) * worths.fold(DEATH, f64::max)
    };
    let sum: f64 =
        slid.empty_cells().flat_map(|cell| Spawn::ODDS.map(|spawn| after(cell, spawn))).sum();
    sum / slid.empty_cells().count() as f64
}

/// The move after which short random games score most.
pub(crate) fn rolling_out(board: &Board, dice: &mut impl Rng) -> Option<Direction> {
    const GAMES: usize = 40;
    const TRIES: usize = 12;
    let mut total = |first: Direction| {
        let mut points = 0;
        for _ in 0..GAMES {
            let (mut game, ways) =
                (Game::from_board(*board, Rules::Classic, dice.next_u64()), dice.next_u64());
            game.play(first).ok()?;
            for turn in 0..TRIES {
                game.play(Direction::ALL[(ways >> (2 * turn)) as usize % 4]).ok();
            }
            points += if game.is_over() { 0 } else { game.score() };
        }
        Some((points, first))
    };
    Direction::ALL.into_iter().filter_map(&mut total).max().map(|best| best.1)
}
