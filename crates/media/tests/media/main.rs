//! GIFs, pictures and pages, read back without a browser. `tests/browser` tests pages in one.

mod clips;
mod gifs;
mod hosted;
mod pages;
mod pictures;
mod slides;

use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_record::seal::{Attempt, Ending, Signer};
use replay2048_record::{Moment, Replay, Timeline};

/// A game of up to `moves` moves, with listed spawns. It plays the directions in turn, which lasts
/// a long time on 8x8.
fn played(size: &str, moves: usize) -> Replay {
    let variant = Variant::new(size.parse().unwrap(), Rules::Classic);
    let mut game = Game::new(variant, 7);
    let turns = (0..moves).map_while(|index| {
        let turn = (0..4).find_map(|skip| game.play(Direction::ALL[(index + skip) % 4]).ok())?;
        Some((turn.direction, turn.spawn))
    });
    let start = Log::seeded(variant, 7).starting_tiles();
    Replay::new(Log::listed(variant, &start, turns).unwrap()).unwrap()
}

fn seeded(moves: &str) -> Replay {
    Replay::new(Log::from_moves(Variant::default(), 42, moves.parse().unwrap())).unwrap()
}

/// A game that keeps moving left, even after that has become illegal.
fn illegal() -> Timeline {
    Timeline::new(seeded(&"L".repeat(100)))
}

fn referee() -> Signer {
    Signer::new(&[1; 32])
}

/// A sealed attempt that ended before its first move.
fn sealed(ending: Ending) -> Replay {
    let started = Moment::from_unix_millis(1_800_000_000_000).unwrap();
    let deal = ([2; 32], [3; 16]);
    let mut attempt = Attempt::new("spring".parse().unwrap(), "ada".into(), 2, deal, started);
    attempt.ending = ending;
    referee().seal(attempt, Variant::default(), []).unwrap()
}

fn between<'a>(page: &'a str, start: &str, end: &str) -> &'a str {
    page.split_once(start).expect(start).1.split_once(end).expect(end).0
}

/// The text of an element that holds nothing else.
fn text_of(page: &str, id: &str) -> String {
    between(page, &format!(" id=\"{id}\""), "<").split_once('>').unwrap().1.to_owned()
}
