//! The evidence that an engine chose the moves.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use replay2048_analysis::{Engine, EngineEvidence};
use replay2048_core::{Board, Direction, Game, Log, Rules, Size, Spawn, Variant};

use crate::support::play;

fn legal(board: &Board) -> impl Iterator<Item = Direction> {
    board.legal_moves()
}

/// A player that follows the engine, except that every `period`th move is the first legal one.
fn engine(depth: u8, period: usize) -> impl FnMut(&Game) -> Option<Direction> {
    let mut engine = Engine::with_depth(depth).unwrap();
    move |game| match (game.moves() + 1) % period {
        0 => legal(game.board()).next(),
        _ => engine.best_move(game.board()),
    }
}

/// An engine unlike ours: the move after which short random games score most.
fn rollouts(game: &Game) -> Option<Direction> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(game.moves() as u64);
    legal(game.board()).max_by_key(|&first| {
        let score = |_| {
            let mut game = Game::from_board(*game.board(), Rules::Classic, rng.next_u64());
            game.play(first).unwrap();
            for _ in 0..12 {
                game.play(Direction::ALL[rng.next_u32() as usize % 4]).ok();
            }
            if game.is_over() { 0 } else { game.score() }
        };
        (0..40).map(score).sum::<u64>()
    })
}

/// The evidence, if every move was witnessed to take `millis`.
fn evidence(log: &Log, millis: Option<u32>) -> Option<String> {
    let times = millis.map(|millis| vec![millis; log.moves().len()]);
    EngineEvidence::find(log, times.as_deref()).map(|evidence| evidence.to_string())
}

#[test]
fn our_engine_is_found_from_its_moves_alone_even_with_some_changed() {
    for (size, depth) in [("4x4", 1), ("4x4", 2), ("4x4", 3), ("5x5", 2), ("8x8", 1)] {
        let words = evidence(&play(size, 1, 500, engine(depth, 10)), None);
        // On 4x4, depth 3 agrees so often with depth 2 that it may be taken for it.
        let named =
            (depth.min(2)..=depth).map(|depth| format!("depth {depth}")).collect::<Vec<_>>();
        assert!(
            words.is_some_and(|words| named.iter().any(|name| words.contains(name))),
            "{size} {depth}"
        );
    }
}

#[test]
fn an_engine_that_takes_over_midway_is_found_in_its_part_of_the_game() {
    let mut engine = engine(1, usize::MAX);
    let log = play("6x6", 1, 1200, |game| match game.moves() {
        ..600 => legal(game.board()).next(),
        _ => engine(game),
    });
    assert!(evidence(&log, None).unwrap().ends_with("moves 601 to 1200"));
}

#[test]
fn a_short_game_needs_witnessed_times_and_2x2_shows_nothing() {
    for size in ["2x4", "3x3", "4x4", "8x8"] {
        let log = play(size, 1, 80, engine(3, usize::MAX));
        assert_eq!(evidence(&log, None), None, "{size}");
        assert!(evidence(&log, Some(3)).unwrap().contains("a mean of 3 ms"), "{size}");
    }
    assert_eq!(evidence(&play("2x2", 1, 80, engine(3, usize::MAX)), Some(3)), None);
}

#[test]
fn another_engine_is_found_only_by_its_pace() {
    let log = play("4x4", 1, 700, rollouts);
    assert_eq!(evidence(&log, None), None);
    assert!(evidence(&log, Some(3)).unwrap().contains("lasted longer"));
    assert!(evidence(&log, Some(500)).unwrap().contains("a steady 500 to 500 ms"));
    let uneven: Vec<u32> = [0, 0, 90, 150, 700].into_iter().cycle().take(700).collect();
    assert_eq!(EngineEvidence::find(&log, Some(&uneven)), None);
}

#[test]
fn fast_but_poor_moves_are_not_flagged() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for (size, seed) in ["2x3", "3x3", "4x4", "7x8"].into_iter().cycle().zip(0..20) {
        let corner = play(size, seed, 800, |game| legal(game.board()).next());
        let masher =
            play(size, seed, 800, |game| legal(game.board()).max_by_key(|_| rng.next_u64()));
        for millis in [None, Some(0), Some(100)] {
            assert_eq!((evidence(&corner, millis), evidence(&masher, millis)), (None, None));
        }
    }
}

#[test]
fn illegal_moves_and_times_of_the_wrong_length_do_no_harm() {
    let empty = Log::seeded(Variant::new(Size::default(), Rules::Moves), 1);
    assert_eq!(EngineEvidence::find(&empty, Some(&[0; 500])), None);

    let mut log = play("4x4", 1, 400, engine(1, usize::MAX));
    (0..1000).for_each(|_| log.push(Direction::Up, Spawn::new(0, 2).unwrap()));
    assert!(log.play_out().fault.is_some());
    for times in [&[][..], &[0; 30], &[u32::MAX; 5000]] {
        assert!(EngineEvidence::find(&log, Some(times)).is_some());
    }
}
