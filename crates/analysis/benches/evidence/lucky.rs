//! Measures the distribution of luck among fair players and among cheats.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use rayon::prelude::*;
use replay2048_analysis::{Engine, SUSPICIOUS_LUCK, luck};
use replay2048_core::{Log, Size};

use crate::cheats::{GOALS, peek};
use crate::players::{at_random, legal, play};

fn report(name: &str, games: u64, game: impl Fn(u64) -> Option<Log> + Sync) {
    let lucks: Vec<f64> =
        (0..games).into_par_iter().filter_map(|seed| game(seed).map(|log| luck(&log))).collect();
    let count = lucks.len() as f64;
    let mean = lucks.iter().sum::<f64>() / count;
    let deviation =
        (lucks.iter().map(|luck| (luck - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
    let share = |is_counted: fn(f64) -> bool| {
        100.0 * lucks.iter().filter(|&&luck| is_counted(luck)).count() as f64 / count
    };
    let (outside, flagged) =
        (share(|luck| luck.abs() > 1.96), share(|luck| luck >= SUSPICIOUS_LUCK));
    println!("{name:<46}{count:>6}{mean:>7.2}{deviation:>7.2}{outside:>10.1}%{flagged:>8.1}%");
}

pub(crate) fn run() {
    println!(
        "{:<46}{:>6}{:>7}{:>7}{:>11}{:>9}",
        "Luck", "games", "mean", "dev.", "past 1.96", "flagged"
    );
    for size in ["3x3", "4x4", "6x6"] {
        report(&format!("fair, at random, {size}"), 1000, |seed| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
            Some(play(size.parse().unwrap(), seed, 1000, |game| at_random(game.board(), &mut rng)))
        });
    }
    report("fair, into a corner, 4x4", 1000, |seed| {
        Some(play(Size::default(), seed, 2000, |game| legal(game.board()).next()))
    });
    for (depth, games) in [(1, 1000), (2, 200)] {
        report(&format!("fair, the engine at depth {depth}, 4x4"), games, |seed| {
            let mut engine = Engine::with_depth(depth)?;
            Some(play(Size::default(), seed, 2000, |game| engine.best_move(game.board())))
        });
    }
    for (size, moves) in [("4x4", 500), ("4x4", 1000)] {
        for (name, goal) in GOALS {
            // Asking the engine about every board ahead is a hundred times slower than the rest.
            let games = if name.contains("engine") { 10 } else { 100 };
            report(&format!("peeks for {name}, {size}, {moves} moves"), games, |seed| {
                Some(play(size.parse().unwrap(), seed, moves, |game| {
                    peek(game, 3, goal).map(|best| best.1)
                }))
                .filter(|log| log.moves().len() == moves)
            });
        }
    }
}
