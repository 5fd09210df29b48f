//! The evidence behind the `lucky` and `copy` flags and the grades, from simulated players.

use std::cell::RefCell;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use replay2048_analysis::{Engine, Grade, Review, SUSPICIOUS_LUCK, luck};
use replay2048_core::{Board, Direction, Game, Log, Rules, Variant};

/// What a cheat hopes for, three spawns ahead.
type Taste = fn(&Game) -> f64;

const TASTES: [(&str, Taste); 6] = [
    ("empty cells", |game| game.board().empty_cells().count() as f64 + game.score() as f64 * 1e-6),
    ("score", |game| game.score() as f64 + game.board().empty_cells().count() as f64 * 1e-3),
    ("smooth neighbours", |game| -roughness(game.board())),
    ("monotone lines", |game| monotony(game.board())),
    ("the engine's outlook", outlook),
    ("a snake to a corner", |game| snake(game.board())),
];

fn outlook(game: &Game) -> f64 {
    thread_local!(static ENGINE: RefCell<Engine> = Engine::with_depth(1).unwrap().into());
    let assessment = ENGINE.with_borrow_mut(|engine| engine.assess(game.board()));
    let points = assessment.best().and_then(|best| assessment.outlook(best)?.points);
    game.score() as f64 + f64::from(points.unwrap_or(0.0))
}

fn roughness(board: &Board) -> f64 {
    let (cells, columns) = (board.exponents(), board.size().columns());
    let gap = |one: usize, other: usize| (1u64 << cells[one]).abs_diff(1 << cells[other]) as f64;
    let across =
        (1..cells.len()).filter(|cell| cell % columns != 0).map(|cell| gap(cell, cell - 1));
    across.chain((columns..cells.len()).map(|cell| gap(cell, cell - columns))).sum()
}

/// Room, less a steep price for each row or column that both rises and falls.
fn monotony(board: &Board) -> f64 {
    let (cells, size) = (board.exponents(), board.size());
    let crookedness = |start: usize, stride: usize, length: usize| {
        let height = |place: usize| f64::from(cells[start + place * stride]).powi(3);
        let steps = (1..length).map(|place| height(place) - height(place - 1));
        steps
            .clone()
            .map(|step| step.max(0.0))
            .sum::<f64>()
            .min(steps.map(|step| (-step).max(0.0)).sum())
    };
    let rows = (0..size.rows()).map(|row| crookedness(row * size.columns(), 1, size.columns()));
    let columns =
        (0..size.columns()).map(|column| crookedness(column, size.columns(), size.rows()));
    50.0 * board.empty_cells().count() as f64 - rows.chain(columns).sum::<f64>()
}

fn snake(board: &Board) -> f64 {
    let size = board.size();
    let weight = |cell: usize| {
        let (row, column) = size.locate(cell);
        1.5f64.powi(
            (row * size.columns() + if row % 2 == 0 { column } else { size.columns() - 1 - column })
                as i32,
        )
    };
    board.tiles().enumerate().map(|(cell, tile)| tile as f64 * weight(cell)).sum()
}

fn peek(game: &Game, depth: u32, taste: Taste) -> Option<(f64, Direction)> {
    let worth = |direction: Direction| {
        let mut next = game.clone();
        next.play(direction).ok()?;
        Some((
            if depth == 1 {
                taste(&next)
            } else {
                peek(&next, depth - 1, taste).map_or(f64::MIN, |best| best.0)
            },
            direction,
        ))
    };
    Direction::ALL.into_iter().filter_map(worth).max_by(|one, other| one.0.total_cmp(&other.0))
}

fn legal(board: &Board) -> impl Iterator<Item = Direction> {
    [Direction::Left, Direction::Down, Direction::Right, Direction::Up]
        .into_iter()
        .filter(|&way| board.slide(way).is_some())
}

fn at_random(board: &Board, dice: &mut impl Rng) -> Option<Direction> {
    legal(board).max_by_key(|_| dice.next_u64())
}

fn play(
    size: &str,
    seed: u64,
    most: usize,
    mut choose: impl FnMut(&Game) -> Option<Direction>,
) -> Log {
    let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    while let Some(direction) = choose(&game).filter(|_| game.moves() < most) {
        log.push(direction, game.play(direction).unwrap().spawn);
    }
    log
}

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

fn lucky() {
    println!(
        "{:<46}{:>6}{:>7}{:>7}{:>11}{:>9}",
        "Luck", "games", "mean", "dev.", "past 1.96", "flagged"
    );
    for size in ["3x3", "4x4", "6x6"] {
        report(&format!("fair, at random, {size}"), 1000, |seed| {
            let mut dice = Xoshiro256PlusPlus::seed_from_u64(!seed);
            Some(play(size, seed, 1000, |game| at_random(game.board(), &mut dice)))
        });
    }
    report("fair, into a corner, 4x4", 1000, |seed| {
        Some(play("4x4", seed, 2000, |game| legal(game.board()).next()))
    });
    for (depth, games) in [(1, 1000), (2, 200)] {
        report(&format!("fair, the engine at depth {depth}, 4x4"), games, |seed| {
            let mut engine = Engine::with_depth(depth)?;
            Some(play("4x4", seed, 2000, |game| engine.assess(game.board()).best()))
        });
    }
    for (size, moves) in [("4x4", 500), ("4x4", 1000)] {
        for (name, taste) in TASTES {
            report(&format!("peeks for {name}, {size}, {moves} moves"), 200, |seed| {
                Some(play(size, seed, moves, |game| peek(game, 3, taste).map(|best| best.1)))
                    .filter(|log| log.moves().len() == moves)
            });
        }
    }
}

/// 1,000 honest players on one seed, all with the very same habit, from which each strays at times.
fn copy() {
    println!("\nThe longest opening that two of 1,000 players share, on each of 20 seeds");
    for strays_one_in in [5, 10, 20] {
        let longest = |seed: u64| {
            let player = |index: u64| {
                let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed << 32 | index);
                let log = play("4x4", seed, 400, |game| {
                    let mut moves = legal(game.board());
                    let habit = moves.next();
                    if dice.next_u64() % strays_one_in == 0 {
                        moves.next().or(habit)
                    } else {
                        habit
                    }
                });
                log.moves().to_string()
            };
            let mut games: Vec<String> = (0..1000).map(player).collect();
            games.sort_unstable();
            games
                .windows(2)
                .map(|pair| {
                    pair[0]
                        .bytes()
                        .zip(pair[1].bytes())
                        .take_while(|(one, other)| one == other)
                        .count()
                })
                .max()
        };
        let mut lengths: Vec<usize> = (0..20u64).into_par_iter().filter_map(longest).collect();
        lengths.sort_unstable();
        println!(
            "  straying on one move in {strays_one_in:<3} median {:>3}, longest {:>3}",
            lengths[10], lengths[19]
        );
    }
}

/// A weaker player than the judge, so that its own moves are not right by definition.
fn grades() {
    let count = |seed: u64| {
        let (mut dice, mut slips) = (Xoshiro256PlusPlus::seed_from_u64(!seed), Vec::new());
        let mut engine = Engine::with_depth(2).unwrap();
        let log = play("4x4", seed, usize::MAX, |game| {
            slips.push(dice.next_u64() % 50 == 0);
            if slips[game.moves()] {
                at_random(game.board(), &mut dice)
            } else {
                engine.assess(game.board()).best()
            }
        });
        let review = Review::of(&log, &Engine::default(), || ());
        let blunders =
            review.marks().filter(|(_, judgement)| judgement.grade() == Some(Grade::Blunder));
        blunders.map(|(number, _)| slips[number - 1]).collect::<Vec<bool>>()
    };
    let blunders: Vec<bool> = (0..40).flat_map(count).collect();
    let on_slips = blunders.iter().filter(|&&is_slip| is_slip).count();
    println!(
        "\nIn 40 games at depth 2 with one move in 50 at random, {on_slips} of {} blunder marks are on those moves",
        blunders.len()
    );
}

fn main() {
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, part) in [("lucky", lucky as fn()), ("copy", copy), ("grades", grades)] {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            part();
        }
    }
}
