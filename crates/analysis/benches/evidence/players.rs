//! Honest players, and the boards that they play on.

use rand_xoshiro::rand_core::Rng;
use replay2048_core::{Board, Direction, Game, Log, Rules, Size, Variant};

/// Every size with no more rows than columns. The others are these, turned.
pub(crate) fn sizes() -> impl Iterator<Item = Size> {
    (Size::MIN_SIDE..=Size::MAX_SIDE).flat_map(|rows| {
        (rows..=Size::MAX_SIDE).filter_map(move |columns| Size::new(rows, columns))
    })
}

/// The legal moves, in the order that a player with a corner habit prefers them.
pub(crate) fn legal(board: &Board) -> impl Iterator<Item = Direction> {
    [Direction::Left, Direction::Down, Direction::Right, Direction::Up]
        .into_iter()
        .filter(|&way| board.slide(way).is_some())
}

pub(crate) fn at_random(board: &Board, dice: &mut impl Rng) -> Option<Direction> {
    legal(board).max_by_key(|_| dice.next_u64())
}

pub(crate) fn play(
    size: Size,
    seed: u64,
    most: usize,
    mut choose: impl FnMut(&Game) -> Option<Direction>,
) -> Log {
    let variant = Variant::new(size, Rules::Classic);
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    while let Some(direction) = choose(&game).filter(|_| game.moves() < most) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    log
}

/// Each direction in turn.
pub(crate) fn circling(game: &Game) -> Option<Direction> {
    (0..4)
        .map(|turn| Direction::ALL[(game.moves() + turn) % 4])
        .find(|&way| game.board().slide(way).is_some())
}
