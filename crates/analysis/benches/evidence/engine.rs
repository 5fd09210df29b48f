//! Measures what the `engine` flag catches and misses, and how often it flags honest players.

use std::time::Instant;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use replay2048_analysis::{Engine, EngineEvidence};
use replay2048_core::{Game, Log, Size};

use crate::cheats::monotonicity;
use crate::other_engines::{rolling_out, searching};
use crate::paces::Pace;
use crate::players::{
    at_random, circling, legal, merging, planning, play, sizes, snake_value, snaking,
};

#[derive(Clone, Copy, Debug)]
enum Player {
    Random,
    Circling,
    Corner,
    Merging,
    Snake,
    Planner,
    Ours(u8),
    /// The planner, until our engine at depth 2 takes over at this move.
    OursFrom(usize),
    MonotoneSearch,
    SnakeSearch,
    Rollouts,
}

use Player::*;

const SIMPLE: [Player; 5] = [Random, Circling, Corner, Merging, Snake];

impl Player {
    /// Plays games of at most `max_moves` moves, making `changed` percent of the moves at random.
    fn games(self, size: Size, changed: u64, games: u64, max_moves: usize) -> Vec<Log> {
        let game = |engine: &mut Engine, seed: u64| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
            play(size, seed, max_moves, |game: &Game| {
                let board = game.board();
                match if rng.next_u64() % 100 < changed { Random } else { self } {
                    Random => at_random(board, &mut rng),
                    Circling => circling(game),
                    Corner => legal(board).next(),
                    Merging => merging(board),
                    Snake => snaking(board),
                    Planner => planning(board),
                    OursFrom(first) if game.moves() < first => planning(board),
                    Ours(_) | OursFrom(_) => engine.best_move(board),
                    MonotoneSearch => searching(board, monotonicity),
                    SnakeSearch => searching(board, snake_value),
                    Rollouts => rolling_out(board, &mut rng),
                }
            })
        };
        let depth = if let Ours(depth) = self { depth } else { 2 };
        (0..games).into_par_iter().map_init(|| Engine::with_depth(depth).unwrap(), game).collect()
    }
}

fn flagged(logs: &[Log], pace: Option<Pace>) -> usize {
    let is_flagged = |&(seed, log): &(usize, &Log)| {
        let times = pace.map(|pace| pace.times(seed as u64, log.moves().len()));
        EngineEvidence::find(log, times.as_deref()).is_some()
    };
    logs.par_iter().enumerate().filter(is_flagged).count()
}

/// The first `moves` moves of the games that last so long.
fn cut(logs: &[Log], moves: usize) -> Vec<Log> {
    let mut logs: Vec<Log> =
        logs.iter().filter(|log| log.moves().len() >= moves).cloned().collect();
    logs.iter_mut().for_each(|log| log.truncate(moves));
    logs
}

fn share(logs: &[Log], pace: Option<Pace>) -> String {
    format!("{:>8}", format!("{}/{}", flagged(logs, pace), logs.len()))
}

pub(crate) fn run() {
    println!("\nEngines flagged on 4x4. Untimed, after 100, 200, 400 and up to 1,200 moves;");
    println!("answering at once, after 100, 400 and up to 1,200; at a steady pace, up to 1,200");
    let engines = [Ours(1), Ours(2), Ours(3), MonotoneSearch, SnakeSearch, Rollouts];
    let rows =
        engines.into_iter().flat_map(|player| [0, 10].map(|changed| (player, changed, 20, 1200)));
    let more = [(Ours(2), 20, 20, 1200), (Ours(2), 30, 20, 1200), (Ours(4), 0, 5, 400)];
    for (player, changed, games, max_moves) in
        rows.chain(more).chain([(OursFrom(600), 0, 20, 1200)])
    {
        let logs = player.games(Size::default(), changed, games, max_moves);
        let shares = |lengths: &[usize], pace| {
            let early = lengths.iter().map(|&moves| share(&cut(&logs, moves), pace));
            early.chain([share(&logs, pace)]).collect::<String>()
        };
        println!(
            "{:<16}{changed:>3}% changed{} |{} |{}",
            format!("{player:?}"),
            shares(&[100, 200, 400], None),
            shares(&[100, 400], Some(Pace::Instant)),
            shares(&[], Some(Pace::Steady))
        );
    }
}

pub(crate) fn run_honest() {
    println!("\nHonest games flagged: untimed, at a person's pace, and answering at once");
    for player in SIMPLE.into_iter().chain([Planner]) {
        let others = sizes().filter(|&size| size != Size::default());
        let others = others.flat_map(|size| player.games(size, 0, 40, 500)).collect();
        for (name, logs) in
            [("4x4", player.games(Size::default(), 0, 1000, 3000)), ("others", others)]
        {
            let moves = logs.iter().map(|log| log.moves().len()).sum::<usize>() / logs.len();
            let started = Instant::now();
            let untimed = share(&logs, None);
            let millis = started.elapsed().as_secs_f64() * 1e3 / logs.len() as f64;
            println!(
                "{:<10}{name:<7}{moves:>5} moves {untimed} {} {}{millis:>7.1} ms a game",
                format!("{player:?}"),
                share(&logs, Some(Pace::Person)),
                share(&logs, Some(Pace::Instant)),
            );
        }
    }
}

pub(crate) fn run_by_size() {
    println!("\nEngines flagged within 400 moves, untimed and answering at once: ours at depth 2,");
    println!("the same with 10% changed, ours at depth 3, and the search for monotone lines");
    for size in ["2x3", "2x4", "3x3", "3x4", "5x5", "8x8"].map(|size| size.parse().unwrap()) {
        let columns = [(Ours(2), 0), (Ours(2), 10), (Ours(3), 0), (MonotoneSearch, 0)];
        let shares = columns.map(|(player, changed)| {
            let logs = player.games(size, changed, 10, 400);
            share(&logs, None) + &share(&logs, Some(Pace::Instant))
        });
        println!("{size:<4}{}", shares.join(" |"));
    }
}

pub(crate) fn run_survival() {
    println!("\nThe moves that 5 in 5,000 games outlast, for the simple player who lasts longest");
    for size in sizes().filter(|size| size.cells() <= 16) {
        let limits = SIMPLE.map(|player| {
            let logs = player.games(size, 0, 5000, usize::MAX);
            let mut lengths: Vec<usize> = logs.iter().map(|log| log.moves().len()).collect();
            lengths.sort_unstable();
            lengths[lengths.len() - 6]
        });
        println!("{size:<4}{:>6}", limits.into_iter().max().unwrap());
    }
}
