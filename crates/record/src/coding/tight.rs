//! Tight coding: each move is range-coded among the legal ones, by a model that learns the player.

use replay2048_core::{Board, Direction, Log, Spawn};

use super::model::Model;
use super::range::{Decoder, Encoder};
use crate::ReadError;

const TILE_WEIGHTS: [u32; 2] = [Spawn::ODDS[0].1, Spawn::ODDS[1].1];

/// Encodes a log's moves. Returns `None` if one is illegal, since this coding has no symbol for
/// that.
pub(crate) fn write_moves(log: &Log) -> Option<Vec<u8>> {
    let (mut coder, mut model, mut game) =
        (Encoder::new(), Model::new(log.variant().size()), log.start());
    while let Some(direction) = log.moves().get(game.moves()) {
        let prediction = model.predict(game.board());
        let spawn = log.step(&mut game)?.ok()?.spawn;
        coder.put_weighted(direction as usize, &prediction.weights);
        if log.origin().lists_spawns() {
            let place = game.board().empty_cells().take_while(|&cell| cell < spawn.cell()).count();
            coder.put_uniform(place as u32, count_empties(game.board()) + 1);
            coder.put_weighted(usize::from(spawn.tile() == 4), &TILE_WEIGHTS);
        }
        model.learn(&prediction, direction);
    }
    Some(coder.finish())
}

/// Decodes `count` moves, and returns a copy of `empty` that has them.
pub(crate) fn read_moves(empty: &Log, count: usize, bytes: &[u8]) -> Result<Log, ReadError> {
    decode(empty.clone(), count, bytes)
        .ok_or_else(|| super::move_count_mismatch(bytes.len(), count))
}

fn decode(mut log: Log, count: usize, bytes: &[u8]) -> Option<Log> {
    let (mut coder, mut model) = (Decoder::new(bytes), Model::new(log.variant().size()));
    let mut seeded = log.spawn_seed().map(|_| log.start());
    let mut board = *log.start().board();
    for _ in 0..count {
        let prediction = model.predict(&board);
        if prediction.weights == [0; 4] || coder.unread().is_none() {
            return None;
        }
        let direction = Direction::ALL[coder.get_weighted(&prediction.weights)];
        let spawn;
        if let Some(game) = &mut seeded {
            spawn = game.play(direction).ok()?.spawn;
            board = *game.board();
        } else {
            let slid = board.slide(direction)?.board;
            let cell = slid.empty_cells().nth(coder.get_uniform(count_empties(&slid)) as usize)?;
            spawn = Spawn::new(cell, Spawn::ODDS[coder.get_weighted(&TILE_WEIGHTS)].0)?;
            board = slid.with_spawn(spawn)?;
        }
        log.push(direction, spawn);
        model.learn(&prediction, direction);
    }
    (coder.unread() == Some(0)).then_some(log)
}

fn count_empties(board: &Board) -> u32 {
    board.empty_cells().count() as u32
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Game, Rules, Size, Variant};

    use super::super::oracle;
    use super::*;

    /// A seeded game by a player who prefers one corner but often strays, and the same game with
    /// its spawns listed.
    fn games(size: Size, moves: usize) -> [Log; 2] {
        let variant = Variant::new(size, Rules::Classic);
        let (mut game, mut log) = (Game::new(variant, 7), Log::seeded(variant, 7));
        let mut listed = Log::listed(variant, &log.starting_tiles(), []).unwrap();
        while game.moves() < moves && !game.is_over() {
            let first = (game.score() as usize / 4 + game.moves()) % 7 / 2;
            let turn =
                (first..).find_map(|index| game.play(Direction::ALL[index % 4]).ok()).unwrap();
            log.push(turn.direction, turn.spawn);
            listed.push(turn.direction, turn.spawn);
        }
        [log, listed]
    }

    fn without_moves(log: &Log) -> Log {
        let mut empty = log.clone();
        empty.truncate(0);
        empty
    }

    #[test]
    fn every_size_encodes_like_the_oracle_and_round_trips() {
        for size in
            (2..=8).flat_map(|rows| (2..=8).filter_map(move |columns| Size::new(rows, columns)))
        {
            for log in games(size, 500) {
                let bytes = write_moves(&log).unwrap();
                assert_eq!(Some(&bytes), oracle::write_moves(&log).as_ref(), "{size}");
                assert_eq!(read_moves(&without_moves(&log), log.moves().len(), &bytes), Ok(log));
            }
        }
    }

    #[test]
    fn the_largest_set_up_tiles_encode_like_the_oracle() {
        let largest = Board::MAX_SET_UP_TILE;
        for tiles in
            [[largest; 3], [largest, largest, 2], [largest, 0, 0], [largest / 2, 0, largest]]
        {
            for size in ["2x2", "4x4", "3x7", "8x8"].map(|size| size.parse::<Size>().unwrap()) {
                let tiles: Vec<u64> = tiles.into_iter().cycle().take(size.cells()).collect();
                let board = Board::from_tiles(size, &tiles).unwrap();
                let mut log = Log::set_up(board, Rules::Classic, 7).unwrap();
                let mut game = log.start();
                let directions = Direction::ALL.into_iter().cycle().take(200);
                let turns = directions.filter_map(|direction| game.play(direction).ok());
                turns.for_each(|turn| log.push(turn.direction, turn.spawn));
                let bytes = write_moves(&log).unwrap();
                assert_eq!(Some(&bytes), oracle::write_moves(&log).as_ref(), "{board:?}");
                assert_eq!(read_moves(&without_moves(&log), log.moves().len(), &bytes), Ok(log));
            }
        }
    }

    #[test]
    fn damaged_bytes_decode_like_the_oracle() {
        for log in games(Size::default(), 60) {
            let bytes = write_moves(&log).unwrap();
            for bit in 0..8 * bytes.len() {
                let mut damaged = bytes.clone();
                damaged[bit / 8] ^= 1 << (bit % 8);
                let expected = oracle::read_moves(without_moves(&log), 60, &damaged);
                assert_eq!(decode(without_moves(&log), 60, &damaged), expected);
            }
        }
    }
}
