//! Writing RPL1. A 4x4 game has no flags and no undo, and ends with an end record, since
//! 2048EndgameTablebase's viewer accepts nothing else.
//!
//! Without flags there is no room for the date, so none is ever written. A bot's game gets the mark
//! that an AI was used. A set-up board is written as an opening checkpoint, as
//! 2048EndgameTablebase's trainer does. 2048next can show such a game only if the board has nothing
//! but 2s and 4s.

use replay2048_core::{Board, Log, Rules, Size, Spawn};

use super::MAGIC;
use super::records::{self, EXPONENT_BITS, UNKNOWN_TIME};
use crate::Replay;
use crate::formats::foreign::tiles_as_spawns;
use crate::formats::{WriteError, leb128};

/// The cells that a short move or a narrow starting tile can name.
const NARROW_CELLS: usize = 16;

/// Whether the seed is left out. RPL1 is read back under the classic rules, where the same seed may
/// give a different start.
pub(crate) fn drops_seed(replay: &Replay) -> bool {
    replay.log().seed().is_some() && replay.log().variant().rules() != Rules::Classic
}

pub(crate) fn encode(replay: &Replay) -> Result<Vec<u8>, WriteError> {
    let (log, size) = (replay.log(), replay.log().variant().size());
    log.play_out().fault.map_or(Ok(()), |fault| Err(WriteError::Illegal(fault)))?;
    let (tiles, is_wide) = (starting_tiles(log), size.cells() > NARROW_CELLS);
    // The flag for checkpoints is only a hint, so it is left out.
    let flags = if is_wide { records::WIDE_TILES } else { 0 };
    let mut file = MAGIC.to_vec();
    file.extend([(size.rows() << 4 | size.columns()) as u8, flags, tiles.len() as u8]);
    // Every cell is below 64, so that even a wide tile is one byte.
    file.extend(
        tiles
            .into_iter()
            .map(spawn_fields)
            .map(|(cell, four)| if is_wide { cell << 1 | four } else { four << 4 | cell }),
    );

    if let Some(board) = log.set_up_board() {
        push_checkpoint(&mut file, board);
    }
    if let Some(mode) = mode_name(size) {
        push_extension(&mut file, records::MODE, &mode);
    }
    push_extension(&mut file, records::RULE_SET, records::USUAL_RULE_SET);
    if let Some(seed) = log.spawn_seed().filter(|_| !drops_seed(replay)) {
        push_extension(&mut file, records::SEED, &seed.to_string());
    }
    if replay.is_bot() {
        push_extension(&mut file, records::AI_WAS_USED, "");
    }

    for (step, millis) in log.steps().zip(replay.times()) {
        let (direction, (cell, four)) = (step.turn.direction as u8, spawn_fields(step.turn.spawn));
        if usize::from(cell) < NARROW_CELLS {
            file.push(four << 6 | cell << 2 | direction);
        } else {
            file.extend([records::LONG_MOVE, direction, cell, four]);
        }
        leb128::write(
            &mut file,
            millis.map_or(UNKNOWN_TIME, |millis| millis.min(UNKNOWN_TIME - 1)).into(),
        );
    }
    file.push(records::END);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Ok(file)
}

/// 2048next skips checkpoints, so a set-up board is also given as starting tiles if it can be.
fn starting_tiles(log: &Log) -> Vec<Spawn> {
    match log.set_up_board() {
        Some(board) if board.max_tile() <= 4 => tiles_as_spawns(board),
        _ => log.starting_tiles(),
    }
}

/// 2048next's mode for a size, if it has one.
fn mode_name(size: Size) -> Option<String> {
    let family = match (size.rows(), size.columns()) {
        (4, 4) => "standard",
        (2 | 3, 4) | (3, 3) => "board",
        (rows @ 5.., columns) if rows == columns => "board",
        _ => return None,
    };
    Some(format!("{family}_{size}_pow2_no_undo"))
}

/// A spawn's cell, and 1 if it is a 4 or 0 if it is a 2.
fn spawn_fields(spawn: Spawn) -> (u8, u8) {
    (spawn.cell() as u8, u8::from(spawn.tile() == 4))
}

fn push_extension(file: &mut Vec<u8>, kind: u64, payload: &str) {
    file.push(records::EXTENSION);
    leb128::write(file, kind);
    leb128::write(file, payload.len() as u64);
    file.extend(payload.as_bytes());
}

fn push_checkpoint(file: &mut Vec<u8>, board: &Board) {
    let bits = |&exponent: &u8| (0..EXPONENT_BITS).map(move |bit| exponent >> bit & 1);
    let bits: Vec<u8> = board.exponents().iter().flat_map(bits).collect();
    file.push(records::CHECKPOINT);
    file.extend(bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |high, bit| high << 1 | bit)));
}
