//! Compares a search's marks and chances with the true ones, from tables of perfect play.

use std::ops::ControlFlow;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;
use replay2048_analysis::Engine;
use replay2048_analysis::tables::{Cache, Formation, FormationTable};
use replay2048_core::{Board, Direction, Game, Rules, Size, Variant};

/// A mark on a move that truly gives up less than this share is false.
const MIN_REAL_LOSS: f32 = 0.03;
/// The least share that a search marks.
const MIN_MARKED_LOSS: f32 = 0.07;
/// The missed moves are counted among those that truly give up at least each of these.
const LOSSES: [f32; 3] = [MIN_REAL_LOSS, MIN_MARKED_LOSS, 0.15];
const MOVES: usize = 10_000;
/// The margin of error on marks was fitted on lower seeds.
const FIRST_SEED: u64 = 10_000;

/// A start in the formation 441, where making a 256 merges all the large tiles.
const IN_FORMATION: [u64; 16] =
    [2048, 4096, 8192, 16384, 1024, 512, 256, 4, 2, 4, 8, 0, 0, 0, 0, 0];
const TARGET: u64 = 256;

/// The true value of each allowed direction.
type Values = [Option<f32>; 4];

#[derive(Clone, Copy)]
enum Player {
    /// Perfect, but for one move in this many, which is random.
    Slipping(u64),
    /// Any move that gives up less than this share, so its layouts are sound but not the engine's.
    Loose(f32),
    Depth1,
}

const PLAYERS: [(&str, Player); 4] = [
    ("perfect, with 1 move in 50 random", Player::Slipping(50)),
    ("perfect, with 1 move in 10 random", Player::Slipping(10)),
    ("any move within 2% of the best", Player::Loose(0.02)),
    ("the engine at depth 1", Player::Depth1),
];

/// A move, and the share that it truly gave up.
struct Sample {
    board: Board,
    played: Direction,
    loss: f32,
    values: Values,
}

pub(crate) fn run() {
    let cache = Cache::at(concat!(env!("CARGO_TARGET_TMPDIR"), "/tables"));
    let keep_going = |_| ControlFlow::Continue(());
    println!("\n| Truth | Player | Marks | False | Missed of 3% | of 7% | of 15% | Other marks |");
    println!("|---|---|---|---|---|---|---|---|");

    let size: Size = "3x3".parse().unwrap();
    let (exact, _) = cache.exact(size, keep_going).unwrap();
    let start = |seed| Game::new(Variant::new(size, Rules::Classic), seed);
    report("3x3", start, |board| exact.move_values(board));

    let formation = Formation::new("441".parse().unwrap(), TARGET).unwrap();
    let built = cache.formations().into_iter().find(|table| table.formation() == formation);
    let table = built.unwrap_or_else(|| cache.solve(formation, keep_going).unwrap());
    let board = Board::from_tiles(Size::default(), &IN_FORMATION).unwrap();
    let start = |seed| Game::from_board(board, Rules::Classic, seed);
    // Near its end the table says little about the real game, because it accepts a target in any
    // cell.
    let is_early =
        |board: &Board| board.tiles().filter(|&tile| tile < TARGET).sum::<u64>() < TARGET * 3 / 4;
    report(&formation.to_string(), start, |board| table.chances(board).filter(|_| is_early(board)));

    let games = (FIRST_SEED..).flat_map(|seed| {
        let truth = |board: &Board| table.chances(board).filter(|_| is_early(board));
        samples(start(seed), Player::Slipping(10), seed, truth)
    });
    let boards: Vec<Board> = games.map(|sample| sample.board).take(MOVES / 5).collect();
    report_chances(&boards, &table);
}

/// Compares each direction's stated chance with the table's, in tenths by the stated one.
fn report_chances(boards: &[Board], table: &FormationTable) {
    let pairs = boards.par_iter().map_init(Engine::default, |engine, board| {
        let (assessment, chances) = (engine.assess(board), table.chances(board).unwrap());
        Direction::ALL.map(|way| assessment.outlook(way)?.chance.zip(chances[way as usize]))
    });
    let mut pairs: Vec<(f32, f32)> = pairs.flatten_iter().flatten().collect();
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    println!("\n| Tenth | Chance stated | In the table |\n|---|---|---|");
    for (tenth, part) in (1..).zip(pairs.chunks(pairs.len().div_ceil(10))) {
        let percent = |of: fn(&(f32, f32)) -> f32| {
            100.0 * part.iter().map(of).sum::<f32>() / part.len() as f32
        };
        println!("| {tenth} | {:.0}% | {:.0}% |", percent(|pair| pair.0), percent(|pair| pair.1));
    }
}

fn report(name: &str, start: impl Fn(u64) -> Game, truth: impl Fn(&Board) -> Option<Values>) {
    for (description, player) in PLAYERS {
        let games = (FIRST_SEED..).flat_map(|seed| samples(start(seed), player, seed, &truth));
        let samples: Vec<Sample> = games.take(MOVES).collect();
        // A formation's table cannot say what a move was worth against one that leaves the formation.
        let is_marked = |engine: &mut Engine, sample: Sample| {
            let judgement = engine.judge(&sample.board, sample.played).unwrap();
            let is_comparable = sample.values[judgement.best() as usize].is_some();
            (sample, judgement.grade().is_some(), is_comparable)
        };
        let verdicts: Vec<_> =
            samples.into_par_iter().map_init(Engine::default, is_marked).collect();
        let others = verdicts.iter().filter(|verdict| verdict.1 && !verdict.2).count();
        let samples = || verdicts.iter().filter(|verdict| verdict.2);
        let marked = || samples().filter(|verdict| verdict.1).map(|verdict| &verdict.0);
        let missed = LOSSES.map(|min_loss| {
            let all = samples().filter(|verdict| verdict.0.loss >= min_loss).count();
            let found = marked().filter(|sample| sample.loss >= min_loss).count();
            format!("{} of {all}", all - found)
        });
        let false_marks = marked().filter(|sample| sample.loss < MIN_REAL_LOSS).count();
        let (marks, missed) = (marked().count(), missed.join(" | "));
        println!("| {name} | {description} | {marks} | {false_marks} | {missed} | {others} |");
    }
}

/// One game's moves, for as long as the truth is known.
fn samples(
    mut game: Game,
    player: Player,
    seed: u64,
    truth: impl Fn(&Board) -> Option<Values>,
) -> Vec<Sample> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(!seed);
    let (mut engine, mut samples) = (Engine::with_depth(1).unwrap(), Vec::new());
    while let Some(values) = truth(game.board()) {
        let (board, best) = (*game.board(), values.into_iter().flatten().fold(0.0, f32::max));
        let loss = |direction: Direction| {
            Some(1.0 - values[direction as usize]? / best).filter(|_| best > 0.0)
        };
        let max_loss = match player {
            Player::Slipping(rarity) if rng.next_u64() % rarity == 0 => 1.0,
            Player::Loose(share) => share,
            _ => 0.0,
        };
        let choices = Direction::ALL
            .into_iter()
            .filter(|&direction| loss(direction).is_some_and(|loss| loss <= max_loss));
        let played = match player {
            Player::Depth1 => engine.best_move(&board),
            _ => choices.max_by_key(|_| rng.next_u64()),
        };
        let Some((played, loss)) = played.and_then(|direction| Some((direction, loss(direction)?)))
        else {
            break;
        };
        samples.push(Sample { board, played, loss, values });
        game.play(played).unwrap();
    }
    samples
}
