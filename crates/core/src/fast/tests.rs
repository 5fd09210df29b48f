//! Tests every fast path against the plain rule, on every instruction set that this CPU has.

use fearless_simd::Level;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{Board, Direction, Game, Log, Rules, Size, Spawn, Variant};

pub(super) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels
}

pub(super) fn sizes() -> impl Iterator<Item = Size> + Clone {
    (2..=8).flat_map(|rows| (2..=8).map(move |columns| Size::new(rows, columns).unwrap()))
}

/// Tries up to `tries` random directions. One log in three then gets moves that may be illegal.
fn random_log(mut log: Log, mut game: Game, tries: u64, rng: &mut impl Rng) -> Log {
    let direction = |roll: u64| Direction::ALL[roll as usize % 4];
    for _ in 0..rng.next_u64() % tries {
        if let Ok(turn) = game.play(direction(rng.next_u64())) {
            log.push(turn.direction, turn.spawn);
        }
    }
    if rng.next_u64().is_multiple_of(3) {
        (0..40).for_each(|_| {
            log.push(
                direction(rng.next_u64()),
                Spawn::new(rng.next_u64() as usize % 64, 2).unwrap(),
            )
        });
    }
    log
}

fn play_by_plain_rule(log: &Log, start: Game, until: usize) -> Game {
    log.steps_from(start.clone()).take(until).last().map_or(start, |step| step.after)
}

#[track_caller]
fn assert_agrees(log: &Log, start: &Game, until: usize) {
    let expected = play_by_plain_rule(log, start.clone(), until);
    for level in levels() {
        let mut game = start.clone();
        let mut steps = log.steps_from(start.clone());
        super::advance(
            level,
            log.moves(),
            log.listed_spawns(),
            &mut game,
            until,
            &mut |board, spawn| {
                let step = steps.next().unwrap();
                assert_eq!(
                    (board, spawn),
                    (step.after.board(), step.turn.spawn),
                    "{level:?} {log:?}"
                );
            },
        );
        let is_too_short = until.min(log.moves().len()) < super::MIN_MOVES;
        assert_eq!(&game, if is_too_short { start } else { &expected }, "{level:?} {log:?}");
    }
}

#[test]
fn one_game_matches_the_plain_rule_on_every_size_seeded_or_listed() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (size, seed) in sizes().flat_map(|size| (0..16).map(move |seed| (size, seed))) {
        let variant = Variant::new(size, Rules::ALL[seed as usize % 2]);
        let seeded = Log::seeded(variant, seed);
        let listed = Log::listed(variant, &seeded.starting_tiles(), []).unwrap();
        for empty in [seeded, listed] {
            let log = random_log(empty, Game::new(variant, seed), 900, &mut rng);
            assert_agrees(&log, &log.start(), usize::MAX);
            assert_agrees(&log, &log.start(), rng.next_u64() as usize % 100);
        }
    }
}

#[test]
fn one_game_matches_the_plain_rule_with_tiles_past_32768() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let crowded = [0, 0, 2, 32768, 32768, 65536, 131072, 1 << 32];
    for size in sizes().chain([Size::default(); 100]).cycle().take(1500) {
        let tiles: Vec<u64> =
            (0..size.cells()).map(|_| crowded[rng.next_u64() as usize % 8]).collect();
        let start = Game::from_board(
            Board::from_tiles(size, &tiles).unwrap(),
            Rules::Classic,
            rng.next_u64(),
        );
        let log = random_log(Log::seeded(start.variant(), 0), start.clone(), 60, &mut rng);
        assert_agrees(&log, &start, usize::MAX);
    }
}

#[test]
fn many_games_of_mixed_lengths_sizes_and_faults_match_the_plain_rule() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let game = |seed: u64| {
        let size = if seed.is_multiple_of(9) { Size::new(4, 5).unwrap() } else { Size::default() };
        let variant = Variant::new(size, Rules::ALL[seed as usize % 2]);
        random_log(
            Log::seeded(variant, seed),
            Game::new(variant, seed),
            [1, 60, 400, 400][seed as usize % 4],
            &mut rng,
        )
    };
    let logs: Vec<Log> = (0..3000).map(game).collect();
    let logs: Vec<&Log> = logs.iter().collect();
    for count in [0, 1, 12, 100, 3000] {
        for (log, played) in logs.iter().zip(crate::play_out_all(&logs[..count])) {
            let mut expected = play_by_plain_rule(log, log.start(), usize::MAX);
            assert_eq!(played.game, expected);
            assert_eq!(played.fault, log.step(&mut expected).and_then(Result::err));
        }
    }
    assert_lanes_agree(&logs, &logs.iter().map(|log| log.start()).collect::<Vec<_>>());
}

#[test]
fn many_games_match_the_plain_rule_with_tiles_past_32768() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    let sparse = [0, 0, 0, 0, 0, 32768, 65536, 131072];
    let start = |_| {
        let tiles = [(); 16].map(|()| sparse[rng.next_u64() as usize % 8]);
        Game::from_board(
            Board::from_tiles(Size::default(), &tiles).unwrap(),
            Rules::Classic,
            rng.next_u64(),
        )
    };
    let starts: Vec<Game> = (0..1000).map(start).collect();
    let logs: Vec<Log> = starts
        .iter()
        .map(|start| random_log(Log::seeded(start.variant(), 0), start.clone(), 400, &mut rng))
        .collect();
    assert_lanes_agree(&logs.iter().collect::<Vec<_>>(), &starts);
}

/// Checks that the kernel for many games leaves each game in a state that the plain rule reaches too, and
/// that it plays nearly all the games as far as it can.
fn assert_lanes_agree(logs: &[&Log], starts: &[Game]) {
    for level in levels() {
        let (mut games, mut left_behind) = (starts.to_vec(), 0);
        let moves: Vec<_> = logs.iter().map(|log| Some(log.moves())).collect();
        super::advance_many(level, &moves, &mut games);
        for ((log, start), game) in logs.iter().zip(starts).zip(&games) {
            assert_eq!(game, &play_by_plain_rule(log, start.clone(), game.moves()), "{level:?}");
            let is_legal =
                play_by_plain_rule(log, start.clone(), usize::MAX).moves() == log.moves().len();
            let is_behind = game.moves() + super::lanes::BLOCK <= log.moves().len();
            left_behind +=
                usize::from(is_legal && is_behind && log.variant().size() == Size::default());
        }
        assert!(left_behind < 5, "{left_behind}");
    }
}
