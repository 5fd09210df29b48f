//! Games and replays for the other modules to test with.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use replay2048_core::{Direction, Game, Log, Rules, Size, Spawn, Variant};
use replay2048_record::{Replay, Timestamp};

pub(crate) fn seeded_config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(2048),
        cases: 128,
        failure_persistence: None,
        ..Default::default()
    }
}

pub(crate) fn variant(size: &str) -> Variant {
    Variant::new(size.parse().unwrap(), Rules::Classic)
}

/// Plays the directions in turn, which lasts a very long time on a large board.
pub(crate) fn circling(size: &str, seed: u64, moves: usize) -> Log {
    let (mut game, mut log) = (Game::new(variant(size), seed), Log::seeded(variant(size), seed));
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

/// The same game, with its spawns listed instead of a seed.
pub(crate) fn with_listed_spawns(log: &Log) -> Log {
    let turns = log.steps().map(|step| (step.turn.direction, step.turn.spawn));
    Log::listed(log.variant(), &log.starting_tiles(), turns).unwrap()
}

/// Seed 42, `LDRU`, which scores 12.
pub(crate) fn tiny() -> Replay {
    Replay::new(Log::from_moves(Variant::default(), 42, "LDRU".parse().unwrap())).unwrap()
}

/// [`tiny`], with every optional part.
pub(crate) fn full() -> Replay {
    let mut replay = tiny();
    replay.set_claim(Some(12));
    replay.set_player("ada").unwrap();
    replay.set_started("2026-12-25T18:30:00Z".parse().ok());
    replay.set_note("first try").unwrap();
    replay.set_bookmark(2, "here").unwrap();
    replay.set_times(vec![None, Some(120), Some(480), Some(9001)]).unwrap();
    replay.set_bot(true);
    replay.set_assisted(true);
    replay
}

pub(crate) fn legal_logs() -> impl Strategy<Value = Log> {
    let tries = prop::collection::vec(0..4usize, 0..700);
    (2..=8usize, 2..=8usize, 0..2usize, any::<u64>(), tries, any::<bool>()).prop_map(
        |(rows, columns, rules, seed, tries, is_listed)| {
            let variant = Variant::new(Size::new(rows, columns).unwrap(), Rules::ALL[rules]);
            let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
            let turns = tries.iter().filter_map(|&index| game.play(Direction::ALL[index]).ok());
            turns.for_each(|turn| log.push(turn.direction, turn.spawn));
            if is_listed { with_listed_spawns(&log) } else { log }
        },
    )
}

/// Any replay at all. A third of them end in random moves, which may be illegal.
pub(crate) fn replays() -> impl Strategy<Value = Replay> {
    let random_moves =
        prop_oneof![2 => Just(vec![]), 1 => prop::collection::vec((0..4usize, 0..64usize), 1..9)];
    let time = prop_oneof![Just(None), (0..2000u32).prop_map(Some), any::<u32>().prop_map(Some)];
    let times = prop_oneof![Just(vec![]), prop::collection::vec(time, 0..700)];
    let words = || prop_oneof!["", "(?s).{0,20}", "[ -~]{0,20}"];
    let metadata = (
        words(),
        words(),
        prop::option::of(0..253_402_000_000u64),
        any::<(Option<u64>, bool, bool)>(),
    );
    let bookmarks = prop::collection::vec((0..700usize, words()), 0..3);
    (legal_logs(), random_moves, times, metadata, bookmarks).prop_map(
        |(mut log, random_moves, mut times, metadata, bookmarks)| {
            random_moves.into_iter().for_each(|(index, cell)| {
                log.push(Direction::ALL[index], Spawn::new(cell, 4).unwrap())
            });
            let moves = log.moves().len();
            let (player, note, started, (claim, bot, assisted)) = metadata;
            let mut replay = Replay::new(log).unwrap();
            times.truncate(moves);
            replay.set_times(times).unwrap();
            replay.set_player(&player).unwrap();
            replay.set_note(&note).unwrap();
            replay.set_started(started.and_then(Timestamp::from_unix));
            replay.set_claim(claim);
            replay.set_bot(bot);
            replay.set_assisted(assisted);
            bookmarks
                .iter()
                .for_each(|(at, note)| replay.set_bookmark(at % (moves + 1), note).unwrap());
            replay
        },
    )
}
