//! Helpers for the benchmarks: games to measure with, and timing.

use std::time::{Duration, Instant};

use replay2048_core::{Board, Direction, Game, Log, Rules, Variant};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_replay2048");

pub(crate) fn variant(size: &str) -> Variant {
    Variant::new(size.parse().unwrap(), Rules::Classic)
}

/// A game that plays the four directions in turn. On 8x8 this lasts for millions of moves.
pub(crate) fn circling(variant: Variant, seed: u64, moves: usize) -> Log {
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    for direction in Direction::ALL.into_iter().cycle() {
        if game.moves() == moves || game.is_over() {
            break;
        }
        if let Ok(turn) = game.play(direction) {
            log.push(direction, turn.spawn);
        }
    }
    log
}

/// A game of up to `moves` moves. Its player looks at the coming spawns, so the game lasts long.
pub(crate) fn played(variant: Variant, seed: u64, moves: usize) -> Log {
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    // The player searches deeper when the board is crowded.
    let depth = |game: &Game| if game.board().empty_cells().count() < 2 { 5 } else { 3 };
    while let Some((_, direction)) = best(&game, depth(&game)).filter(|_| game.moves() < moves) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    log
}

fn best(game: &Game, depth: u32) -> Option<(i64, Direction)> {
    let worth = |direction: Direction| {
        let mut next = game.clone();
        next.play(direction).ok()?;
        let later = if depth == 1 {
            smoothness(next.board())
        } else {
            best(&next, depth - 1).map_or(i64::MIN, |(worth, _)| worth)
        };
        Some((later, direction))
    };
    Direction::ALL.into_iter().filter_map(worth).max()
}

fn smoothness(board: &Board) -> i64 {
    let (cells, columns) = (board.exponents(), board.size().columns());
    let gap = |one: usize, other: usize| ((1i64 << cells[one]) - (1i64 << cells[other])).abs();
    let across =
        (1..cells.len()).filter(|cell| cell % columns != 0).map(|cell| gap(cell, cell - 1));
    -across.chain((columns..cells.len()).map(|cell| gap(cell, cell - columns))).sum::<i64>()
}

pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed(), result)
}

pub(crate) fn median(mut samples: Vec<Duration>) -> Duration {
    samples.sort_unstable();
    samples[samples.len() / 2]
}
