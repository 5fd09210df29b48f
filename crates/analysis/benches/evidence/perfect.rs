//! Measures how often the `engine` flag finds perfect play, and how often it takes good play for it.

use std::ops::ControlFlow;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use replay2048_analysis::tables::{Cache, Exact};
use replay2048_analysis::{Engine, EngineEvidence};
use replay2048_core::{Board, Direction};

use crate::players::play;

const GAMES: u64 = 1000;
/// A guess is any move that gives up less than this share, so a player who guesses makes no real error.
const GUESSED_LOSS: f32 = 0.005;
/// The percentage of moves that each player guesses. The rest are perfect.
const GUESSED: [u64; 4] = [0, 10, 50, 100];

pub(crate) fn run() {
    let cache = Cache::at(concat!(env!("CARGO_TARGET_TMPDIR"), "/tables"));
    println!("\nOf {GAMES} games, those flagged if {GUESSED:?} percent of moves are guessed");
    for size in ["2x3", "2x4", "3x3"].map(|size| size.parse().unwrap()) {
        let (table, _) = cache.exact(size, |_| ControlFlow::Continue(())).unwrap();
        let flagged = GUESSED.map(|guessed| {
            let is_flagged = |&seed: &u64| {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
                let log = play(size, seed, usize::MAX, |game| {
                    let max_loss = if rng.next_u64() % 100 < guessed { GUESSED_LOSS } else { 0.0 };
                    good_moves(&table, game.board(), max_loss).max_by_key(|_| rng.next_u64())
                });
                let engine = Engine::default().with_table(table.clone());
                EngineEvidence::of_perfect_play(&log, &engine).is_some()
            };
            (0..GAMES).into_par_iter().filter(is_flagged).count()
        });
        println!("{size:<4}{flagged:?}");
    }
}

fn good_moves(
    table: &Exact,
    board: &Board,
    max_loss: f32,
) -> impl Iterator<Item = Direction> + use<> {
    let values = table.move_values(board).unwrap();
    let least = (1.0 - max_loss) * values.into_iter().flatten().fold(0.0, f32::max);
    Direction::ALL.into_iter().filter(move |&way| values[way as usize] >= Some(least))
}
