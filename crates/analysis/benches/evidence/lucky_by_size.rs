//! How high the luck of fair players goes on each size, and in games that are left early.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use rayon::prelude::*;
use replay2048_analysis::luck;
use replay2048_core::{Game, Size};

use crate::cheats::{GOALS, peek};
use crate::players::{at_random, circling, legal, planning, play, sizes};

/// The luck of each of `games` games of at most `max_moves` moves. Four kinds of player take turns.
fn fair_lucks(size: Size, games: u64, max_moves: usize) -> Vec<f64> {
    let game = |seed: u64| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let choose = |game: &Game| match seed % 4 {
            0 => at_random(game.board(), &mut rng),
            1 => legal(game.board()).next(),
            2 => circling(game),
            _ => planning(game.board()),
        };
        luck(&play(size, seed, max_moves, choose))
    };
    (0..games).into_par_iter().map(game).collect()
}

fn report(size: Size, max_moves: usize, mut lucks: Vec<f64>) {
    lucks.sort_unstable_by(|one, other| other.total_cmp(one));
    let games = lucks.len();
    let reaching = |threshold: f64| lucks.partition_point(|&luck| luck >= threshold);
    println!(
        "{size:<6}{max_moves:>6}{games:>8}{:>7}{:>7}{:>7}{:>7}{:>9.2}",
        reaching(3.0),
        reaching(4.0),
        reaching(4.5),
        reaching(5.0),
        lucks[0]
    );
}

fn heading(title: &str) {
    println!("\n{title}: how many reach each luck");
    println!("size   moves   games      3      4    4.5      5  highest");
}

pub(crate) fn run() {
    heading("Fair games");
    for size in sizes() {
        // Small boards have the long tails, and their games are quick.
        let games = match size.cells() {
            ..=6 => 100_000,
            7..=10 => 40_000,
            11..=16 => 10_000,
            _ => 1000,
        };
        report(size, 100, fair_lucks(size, games, 100));
    }
}

/// Measures very short games, since the luck of a few spawns is far from normally distributed, and
/// then cheats on small boards.
pub(crate) fn run_short() {
    heading("Fair games that are left early");
    for size in ["2x2", "2x3", "2x4", "2x5", "3x3", "4x4"].map(|size| size.parse().unwrap()) {
        for max_moves in [2, 5] {
            report(size, max_moves, fair_lucks(size, 50_000, max_moves));
        }
    }
    heading("Games that look three spawns ahead for empty cells");
    for size in ["2x2", "2x3", "2x4", "3x3", "3x4"].map(|size| size.parse().unwrap()) {
        let cheat = |game: &Game| peek(game, 3, GOALS[0].1).map(|best| best.1);
        report(size, 500, (0..500).map(|seed| luck(&play(size, seed, 500, cheat))).collect());
    }
}
