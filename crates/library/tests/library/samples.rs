//! Games for the other modules to test with.

use replay2048_core::{Deal, Direction, Game, Log, Rules, Variant};
use replay2048_record::seal::{Attempt, Signer};
use replay2048_record::{Moment, Replay};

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

pub(crate) fn with_listed_spawns(log: &Log) -> Log {
    let turns = log.steps().map(|step| (step.turn.direction, step.turn.spawn));
    Log::listed(log.variant(), &log.starting_tiles(), turns).unwrap()
}

/// The moves `LDRU` on seed 42, which score 12.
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

pub(crate) fn sealed() -> Replay {
    let (deal, started) =
        (([7; 32], [9; 16]), Moment::from_unix_millis(1_800_000_000_250).unwrap());
    let attempt = Attempt::new("cup".parse().unwrap(), "Zoë".into(), 2, deal, started);
    let deal = Deal::new(deal.0, deal.1);
    let mut game = deal.start(Variant::default()).start();
    let directions = Direction::ALL
        .into_iter()
        .cycle()
        .filter(|&direction| deal.play(&mut game, direction).is_ok());
    Signer::new(&[1; 32]).seal(attempt, Variant::default(), directions.zip(100..130)).unwrap()
}
