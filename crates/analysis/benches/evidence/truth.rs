//! Holds the engine's points, chances and risks to play-outs by the same engine.
//!
//! `SIZE` picks the size, and `BOARDS` how many boards each kind of game gives. `BELOW` keeps only
//! those that are said to be worth fewer points than that. `GAMES` may name a file of further games,
//! such as people's, with a board on each line as `convert` writes them in its `board` column, and a
//! blank line between games.

use std::{env, fs};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use replay2048_analysis::{Engine, Outlook};
use replay2048_core::{Board, Direction, Game, Rules, Size};

use crate::players::{at_random, legal, planning, play};

/// One board in this many comes from the last `LAST_MOVES` moves of its game.
const ONE_LATE_IN: usize = 3;
const LAST_MOVES: usize = 20;
/// A board is played out until it has had this many whole games and this many moves in all, or else
/// `MAX_PLAY_OUTS` games. So boards that soon lose get many more.
const MIN_PLAY_OUTS: u64 = 6;
const MIN_MOVES: usize = 15_000;
const MAX_PLAY_OUTS: u64 = 2000;
/// Further play-outs stop at the next large tile, until there are this many in all.
const MIN_CHANCE_PLAY_OUTS: u64 = 40;

/// What the engine said of one move, and what then happened.
struct Trial {
    source: &'static str,
    points: Figure,
    chance: Figure,
    risk: Figure,
}

#[derive(Clone, Copy, Debug)]
struct Figure {
    stated: f64,
    found: f64,
    /// The standard error of `found`.
    error: f64,
}

impl Figure {
    fn new(stated: f32, results: &[f64]) -> Self {
        let count = results.len() as f64;
        let found = results.iter().sum::<f64>() / count;
        let squares: f64 = results.iter().map(|result| (result - found).powi(2)).sum();
        Self { stated: stated.into(), found, error: (squares / (count - 1.0) / count).sqrt() }
    }

    /// Whether the two are within 1.5 times each other, allowing two standard errors and `slack`.
    fn agrees(self, slack: f64) -> bool {
        let allowance = 2.0 * self.error + slack;
        self.stated <= 1.5 * (self.found + allowance) && self.found - allowance <= 1.5 * self.stated
    }
}

pub(crate) fn run() {
    let size: Size = env::var("SIZE").map_or(Size::default(), |size| size.parse().unwrap());
    let each: usize = env::var("BOARDS").map_or(30, |count| count.parse().unwrap());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut boards = Vec::new();
    for (source, games) in games(size) {
        for nth in 0..each {
            let game = &games[nth % games.len()];
            let is_late = nth / games.len() % ONE_LATE_IN == nth % games.len() % ONE_LATE_IN;
            let among = if is_late { LAST_MOVES.min(game.len()) } else { game.len() };
            let board = game[game.len() - 1 - rng.next_u64() as usize % among];
            // Marks rest on the figures for bad moves, so every other trial is of a random one.
            boards.push((source, board, at_random(&board, &mut rng).filter(|_| nth % 2 == 1)));
        }
    }
    if let Ok(most) = env::var("BELOW") {
        let (most, mut engine): (f32, _) = (most.parse().unwrap(), Engine::default());
        boards.retain(|(_, board, direction)| {
            let assessment = engine.assess(board);
            let outlook = assessment.outlook(direction.or(assessment.best()).unwrap());
            outlook.unwrap().points.unwrap() < most
        });
    }
    let trials = boards.into_par_iter().enumerate().with_max_len(1);
    let trials: Vec<Trial> = trials.map_init(Engine::default, trial).collect();
    report(size, &trials);
}

/// For each kind of player, the boards of some games.
fn games(size: Size) -> Vec<(&'static str, Vec<Vec<Board>>)> {
    let simulated =
        |choose: fn(u64, &Board, &mut Engine, &mut Xoshiro256PlusPlus) -> Option<Direction>| {
            let game = |seed: u64| {
                let mut engine = Engine::with_depth(2).unwrap();
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
                let log = play(size, seed, usize::MAX, |game| {
                    choose(seed, game.board(), &mut engine, &mut rng)
                });
                log.steps().map(|step| step.before).collect()
            };
            (0..20).into_par_iter().map(game).collect()
        };
    let mut all = vec![
        ("the engine at depth 2", simulated(|_, board, engine, _| engine.best_move(board))),
        (
            "the engine, with 1 move in 50 random",
            simulated(|_, board, engine, rng| match rng.next_u64() % 50 {
                0 => at_random(board, rng),
                _ => engine.best_move(board),
            }),
        ),
        (
            "random, corner and planning play",
            simulated(|seed, board, _, rng| match seed % 3 {
                0 => at_random(board, rng),
                1 => legal(board).next(),
                _ => planning(board),
            }),
        ),
    ];
    if let Ok(file) = env::var("GAMES") {
        let board = |line: &str| {
            let tiles: Vec<u64> =
                line.split([' ', '/']).map(|tile| tile.parse().unwrap()).collect();
            Board::from_tiles(size, &tiles).unwrap()
        };
        let text = fs::read_to_string(file).unwrap();
        let games = text.trim().split("\n\n").map(|game| game.lines().map(board).collect());
        all.push(("the games in the file", games.collect()));
    }
    all
}

fn trial(
    engine: &mut Engine,
    (index, (source, board, direction)): (usize, (&'static str, Board, Option<Direction>)),
) -> Trial {
    let assessment = engine.assess(&board);
    let first = direction.or(assessment.best()).unwrap();
    let (outlook, tile) = (assessment.outlook(first).unwrap(), assessment.next_tile().unwrap());
    let (mut points, mut made, mut lost, mut moves) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for nth in 0..MAX_PLAY_OUTS {
        let is_whole = nth < MIN_PLAY_OUTS || moves < MIN_MOVES;
        if !is_whole && nth >= MIN_CHANCE_PLAY_OUTS {
            break;
        }
        let mut game = Game::from_board(board, Rules::Classic, (index as u64) << 32 | nth);
        let (mut next, mut has_made) = (Some(first), false);
        while let Some(direction) = next {
            game.play(direction).unwrap();
            has_made |= game.board().tiles().any(|other| other == tile);
            let is_known = has_made && game.moves() >= Outlook::RISK_MOVES;
            next = if is_whole || !is_known { engine.best_move(game.board()) } else { None };
        }
        if is_whole {
            points.push(game.score() as f64);
            moves += game.moves();
        }
        made.push(f64::from(has_made));
        lost.push(f64::from(game.is_over() && game.moves() <= Outlook::RISK_MOVES));
    }
    let trial = Trial {
        source,
        points: Figure::new(outlook.points.unwrap(), &points),
        chance: Figure::new(outlook.chance.unwrap(), &made),
        risk: Figure::new(outlook.risk, &lost),
    };
    // A run takes most of an hour, so each trial is shown as it ends.
    eprintln!("{index} {:?} {first}: {:?}", board.rows(), [trial.points, trial.chance, trial.risk]);
    trial
}

fn report(size: Size, trials: &[Trial]) {
    println!("\n| {size} boards from | Boards | Points agree | Chances agree | Risks agree |");
    println!("|---|---|---|---|---|");
    let groups = trials.chunk_by(|one, other| one.source == other.source);
    for (name, group) in groups.map(|group| (group[0].source, group)).chain([("all", trials)]) {
        let share =
            |agrees: fn(&&Trial) -> bool| 100 * group.iter().filter(agrees).count() / group.len();
        println!(
            "| {name} | {} | {}% | {}% | {}% |",
            group.len(),
            share(|trial| trial.points.agrees(200.0)),
            share(|trial| trial.chance.agrees(0.01)),
            share(|trial| trial.risk.agrees(0.01)),
        );
    }

    println!("\n| Tenth | Points stated | Played out | Off by | Chance stated | Played out |");
    println!("|---|---|---|---|---|---|");
    let points = tenths(trials.iter().map(|trial| trial.points).collect());
    let chances = tenths(trials.iter().map(|trial| trial.chance).collect());
    for (tenth, (points, chance)) in (1..).zip(points.into_iter().zip(chances)) {
        println!(
            "| {tenth} | {:.0} | {:.0} ± {:.0} | {:+.0}% | {:.1}% | {:.1}% ± {:.1} |",
            points.stated,
            points.found,
            points.error,
            100.0 * (points.stated / points.found - 1.0),
            100.0 * chance.stated,
            100.0 * chance.found,
            100.0 * chance.error,
        );
    }
}

/// The mean of each tenth of the figures, in the order of what was stated.
fn tenths(mut figures: Vec<Figure>) -> Vec<Figure> {
    figures.sort_by(|one, other| one.stated.total_cmp(&other.stated));
    let mean = |tenth: usize| {
        let part = &figures[tenth * figures.len() / 10..(tenth + 1) * figures.len() / 10];
        let sum = |of: fn(&Figure) -> f64| part.iter().map(of).sum::<f64>();
        let count = part.len() as f64;
        Figure {
            stated: sum(|figure| figure.stated) / count,
            found: sum(|figure| figure.found) / count,
            error: sum(|figure| figure.error.powi(2)).sqrt() / count,
        }
    };
    (0..10).map(mean).collect()
}
