//! GIFs and pages, read back without a browser. `.ci/browser` tests pages in one.

mod clips;
mod gifs;
mod pages;

use replay2048_core::{Direction, Game, Log, Rules, Variant};
use replay2048_record::{Replay, Timeline};

/// Up to `moves` moves, with listed spawns. On 8x8, going round like this lasts a long time.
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

/// A game that goes left until that changes nothing, and then on.
fn illegal() -> Timeline {
    Timeline::new(seeded(&"L".repeat(100)))
}
