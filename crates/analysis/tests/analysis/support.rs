//! Helpers that several test modules share.

use replay2048_core::{Direction, Game, Log, Rules, Variant};

/// A classic game of up to `max_moves` moves.
pub(crate) fn play(
    size: &str,
    seed: u64,
    max_moves: usize,
    mut choose: impl FnMut(&Game) -> Option<Direction>,
) -> Log {
    let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    while let Some(direction) = choose(&game).filter(|_| game.moves() < max_moves) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    log
}

/// Each direction in turn.
pub(crate) fn circling(game: &Game) -> Option<Direction> {
    (0..4)
        .map(|turn| Direction::ALL[(game.moves() + turn) % 4])
        .find(|&direction| game.board().slide(direction).is_some())
}
