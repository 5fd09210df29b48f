//! Measures how fast tight coding is read, against the reference implementation in `oracle.rs`.

#[path = "../src/coding/oracle.rs"]
mod oracle;
#[path = "../src/coding/range.rs"]
mod range;

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_record::{Coding, Replay, decode};

const MAX_MOVES: usize = 5000;
const ROUNDS: usize = 5;
/// The length of a round, which is long because the CPU clock may tick only every few milliseconds.
const ROUND: Duration = Duration::from_millis(200);

/// This thread's CPU time on Linux, so that other work counts for little. Elsewhere, the real time.
fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let on_cpu = || {
        let figures = std::fs::read_to_string("/proc/thread-self/schedstat").ok()?;
        figures.split(' ').next()?.parse().ok().map(Duration::from_nanos)
    };
    on_cpu().unwrap_or_else(|| START.elapsed())
}

/// Seconds for each call, over one round.
fn time(work: impl Fn()) -> f64 {
    let (start, mut calls) = (clock(), 0);
    while clock() - start < ROUND {
        (0..10).for_each(|_| work());
        calls += 10;
    }
    (clock() - start).as_secs_f64() / f64::from(calls)
}

/// The move that leaves the most empty cells over the next `depth` moves, with its value. It can
/// see the coming spawns.
fn best_move(game: &Game, depth: u32) -> Option<(usize, Direction)> {
    let room = |direction: Direction| {
        let mut next = game.clone();
        next.play(direction).ok()?;
        let later =
            if depth > 1 { best_move(&next, depth - 1).map_or(0, |best| best.0) } else { 0 };
        Some((2 * later + next.board().empty_cells().count() + 1, direction))
    };
    Direction::ALL.into_iter().filter_map(room).max()
}

fn played(size: &str, is_listed: bool) -> Log {
    let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
    let (mut game, mut log) = (Game::new(variant, 1), Log::seeded(variant, 1));
    if is_listed {
        log = Log::listed(variant, &log.starting_tiles(), []).unwrap();
    }
    while let Some((_, direction)) = best_move(&game, 5).filter(|_| game.moves() < MAX_MOVES) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    log
}

fn main() {
    println!("size  spawns   moves  µs a move     baseline  ratio");
    for (size, is_listed) in
        [("3x3", false), ("4x4", false), ("4x4", true), ("5x5", false), ("8x8", false)]
    {
        let log = played(size, is_listed);
        let (moves, mut empty) = (log.moves().len(), log.clone());
        empty.truncate(0);
        let coded = oracle::write_moves(&log).unwrap();
        let file = Replay::new(log.clone()).unwrap().to_binary(Coding::Tight);
        assert!(file.windows(coded.len()).any(|bytes| bytes == coded), "the bytes are the same");

        let (mut ours, mut baseline) = (f64::MAX, f64::MAX);
        for _ in 0..ROUNDS {
            ours =
                ours.min(time(|| assert!(decode(black_box(&file)).unwrap().replay.log() == &log)));
            baseline = baseline.min(time(|| {
                assert!(oracle::read_moves(empty.clone(), moves, black_box(&coded)).unwrap() == log)
            }));
        }
        let [ours, baseline] = [ours, baseline].map(|seconds| seconds * 1e6 / moves as f64);
        let spawns = if is_listed { "listed" } else { "seeded" };
        println!(
            "{size:<6}{spawns}{moves:>8}{ours:>11.2}{baseline:>13.2}{:>6.1}x",
            baseline / ours
        );
    }
}
