//! Plays one game with the library crates, and writes its replay to the file named on the command
//! line.

use std::error::Error;

use replay2048_core::{Board, Direction, Game, Log, Variant};
use replay2048_record::{Coding, Overwrite, Replay, write_file};

/// Chooses the move that leaves the most empty cells. It is given only the board, so it cannot use
/// the seed to look ahead.
fn choose(board: &Board) -> Option<Direction> {
    let room = |direction: Direction| {
        Some((board.slide(direction)?.board.empty_cells().count(), direction))
    };
    Direction::ALL.into_iter().filter_map(room).max().map(|(_, direction)| direction)
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args().nth(1).ok_or("usage: greedy_bot FILE")?;
    let (variant, seed) = (Variant::default(), 42);
    let (mut game, mut log) = (Game::new(variant, seed), Log::seeded(variant, seed));
    while let Some(direction) = choose(game.board()) {
        log.push(direction, game.play(direction)?.spawn);
    }

    let mut replay = Replay::new(log)?;
    replay.set_player("greedy")?;
    replay.set_bot(true);
    replay.set_claim(Some(game.score()));
    write_file(file, &replay.to_binary(Coding::Usual), Overwrite::Refuse)?;
    println!("{}\n\nscore {}", game.board(), game.score());
    Ok(())
}
