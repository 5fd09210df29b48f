//! How long honest players on one seed keep the same boards, on each size.

use std::collections::HashMap;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_analysis::Engine;
use replay2048_core::{Board, Direction, Game, Rules, Size, Variant};

use crate::players::{legal, sizes};

const PLAYERS: u64 = 1000;
const SEEDS: u64 = 20;

/// A player's usual move.
type Habit<'a> = &'a mut dyn FnMut(&Board) -> Option<Direction>;

/// Players who have made exactly the same moves so far. Each has its own random generator.
struct Cohort {
    game: Game,
    players: Vec<Xoshiro256PlusPlus>,
}

/// What players had in common with at least one other, in moves.
#[derive(Default)]
struct Shared {
    /// For each player, the longest opening.
    openings: Vec<usize>,
    /// For each player who shared their whole game, its length.
    whole_games: Vec<usize>,
}

/// A key that is the same for a board and all its reflections and rotations.
fn canonical_form(board: &Board) -> Vec<u8> {
    let (rows, columns) = (board.size().rows(), board.size().columns());
    let image = |symmetry: usize| {
        let source = |cell: usize| {
            let (row, column) = board.size().locate(cell);
            let row = if symmetry & 1 == 0 { row } else { rows - 1 - row };
            let column = if symmetry & 2 == 0 { column } else { columns - 1 - column };
            if symmetry & 4 == 0 { row * columns + column } else { column * columns + row }
        };
        (0..rows * columns).map(|cell| board.exponents()[source(cell)]).collect()
    };
    (0..if rows == columns { 8 } else { 4 }).map(image).min().unwrap()
}

/// Plays one move, which splits a cohort into those who keep to the habit and those who stray.
fn split(cohort: Cohort, habit: Habit, strays_one_in: u64) -> impl Iterator<Item = Cohort> + use<> {
    let usual = habit(cohort.game.board()).unwrap();
    let other = legal(cohort.game.board()).find(|&direction| direction != usual).unwrap_or(usual);
    let mut parts = [usual, other].map(|direction| {
        let mut game = cohort.game.clone();
        game.play(direction).unwrap();
        Cohort { game, players: Vec::new() }
    });
    for mut rng in cohort.players {
        let strays = rng.next_u64() % strays_one_in == 0 && other != usual;
        parts[usize::from(strays)].players.push(rng);
    }
    parts.into_iter().filter(|part| !part.players.is_empty())
}

/// Follows the players of one seed until each is alone or has finished.
fn contest(size: Size, seed: u64, habit: Habit, strays_one_in: u64, shared: &mut Shared) {
    let players = (0..PLAYERS).map(|index| Xoshiro256PlusPlus::seed_from_u64(seed << 32 | index));
    let game = Game::new(Variant::new(size, Rules::Classic), seed);
    // The cohorts of a group have had the same boards all along, up to a mirror or rotation.
    let mut groups = vec![vec![Cohort { game, players: players.collect() }]];
    while let Some(group) = groups.pop() {
        let count: usize = group.iter().map(|cohort| cohort.players.len()).sum();
        let moves = group[0].game.moves();
        if count == 1 {
            shared.openings.push(moves - 1);
        } else if group[0].game.is_over() {
            shared.openings.extend(vec![moves; count]);
            shared.whole_games.extend(vec![moves; count]);
        } else {
            let mut by_board: HashMap<_, Vec<Cohort>> = HashMap::new();
            for part in group.into_iter().flat_map(|cohort| split(cohort, habit, strays_one_in)) {
                by_board.entry(canonical_form(part.game.board())).or_default().push(part);
            }
            groups.extend(by_board.into_values());
        }
    }
}

fn report(size: Size, name: &str, habit: Habit, strays_one_in: u64) {
    let mut shared = Shared::default();
    (0..SEEDS).for_each(|seed| contest(size, seed, habit, strays_one_in, &mut shared));
    shared.openings.sort_unstable_by(|one, other| other.cmp(one));
    let everyone = shared.openings.len();
    println!(
        "{size:<6}{name:<8}{strays_one_in:>7}{:>13}{:>9}{:>17.2}%{:>9}",
        shared.openings[everyone / 1000],
        shared.openings[0],
        100.0 * shared.whole_games.len() as f64 / everyone as f64,
        shared.whole_games.iter().max().unwrap_or(&0),
    );
}

pub(crate) fn run() {
    println!(
        "\n{PLAYERS} players with one habit on each of {SEEDS} seeds: the moves that they share"
    );
    println!("size  habit    strays   1 in 1,000  longest  share a whole game  longest");
    let mut engine = Engine::with_depth(1).unwrap();
    for size in sizes() {
        for strays_one_in in [5, 20] {
            report(size, "corner", &mut |board| legal(board).next(), strays_one_in);
            report(size, "engine", &mut |board| engine.best_move(board), strays_one_in);
        }
    }
}
