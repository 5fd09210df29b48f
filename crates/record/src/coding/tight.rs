//! Tight coding: each move is range-coded among the legal ones, by a model that learns the player.

use replay2048_core::{Board, Direction, Log, Spawn};

use super::model::Model;
use super::range::{Decoder, Encoder};
use crate::ReadError;

/// The odds of a 2 and of a 4.
const TILE_WEIGHTS: [u32; 2] = [9, 1];

/// `None` if the log has an illegal move, which this coding has no symbol for.
pub(crate) fn write_moves(log: &Log) -> Option<Vec<u8>> {
    let (mut coder, mut model, mut game) = (Encoder::new(), Model::new(), log.start());
    while let Some(direction) = log.moves().get(game.moves()) {
        let forecast = model.forecast(game.board());
        let spawn = log.step(&mut game)?.ok()?.spawn;
        coder.put_weighted(direction as usize, &forecast.weights);
        if log.seed().is_none() {
            let slid = forecast.board_after(direction)?;
            coder.put_uniform(
                slid.empty_cells().position(|cell| cell == spawn.cell())? as u32,
                count_empties(slid),
            );
            coder.put_weighted(usize::from(spawn.tile() == 4), &TILE_WEIGHTS);
        }
        model.learn(&forecast, direction);
    }
    Some(coder.finish())
}

/// Gives `count` moves to a log that has none yet.
pub(crate) fn read_moves(empty: &Log, count: usize, bytes: &[u8]) -> Result<Log, ReadError> {
    decode(empty.clone(), count, bytes).ok_or_else(|| super::mismatch(bytes.len(), count))
}

fn decode(mut log: Log, count: usize, bytes: &[u8]) -> Option<Log> {
    let (mut coder, mut model, mut game) = (Decoder::new(bytes), Model::new(), log.start());
    for _ in 0..count {
        let forecast = model.forecast(game.board());
        if forecast.weights == [0; 4] || coder.unread().is_none() {
            return None;
        }
        let direction = Direction::ALL[coder.get_weighted(&forecast.weights)];
        let turn = if log.seed().is_some() {
            game.play(direction).ok()?
        } else {
            let slid = forecast.board_after(direction)?;
            let cell = slid.empty_cells().nth(coder.get_uniform(count_empties(slid)) as usize)?;
            game.play_listed(direction, Spawn::new(cell, 2 << coder.get_weighted(&TILE_WEIGHTS))?)
                .ok()?
        };
        log.push(direction, turn.spawn);
        model.learn(&forecast, direction);
    }
    (coder.unread() == Some(0)).then_some(log)
}

fn count_empties(board: &Board) -> u32 {
    board.empty_cells().count() as u32
}
