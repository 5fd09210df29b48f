//! Fast paths, in safe SIMD that is chosen at run time.
//!
//! To replay logs, `small` plays one seeded game of up to 4x4, `any_size` plays any one game, and
//! `lanes` plays up to 64 games at once, scheduled by `many`. None of these keeps a score or reports
//! errors. Each stops before the first move that it cannot make, and the plain rule in `slide.rs`
//! takes over from there to report the fault.
//!
//! For moves that are chosen as the games go, `rows` has the rules on 16 boards at once. `blocks`
//! steps games with them, and `afterstates` slides boards.

mod afterstates;
mod any_size;
#[cfg(test)]
mod batch_tests;
mod blocks;
mod lanes;
mod many;
mod rows;
mod small;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};

pub(crate) use self::afterstates::{MAX_EXPONENT as MAX_SLID_EXPONENT, slide_all};
pub(crate) use self::blocks::Blocks;
pub(crate) use self::rows::Layout;
use crate::board::tile_value;
use crate::variant::MAX_CELLS;
use crate::{Board, Game, Moves, Rules, Spawn};

/// With fewer moves than this, setting up costs more than it saves.
const MIN_MOVES: usize = 8;

/// Plays `moves` until `game` has made `until` of them or one is illegal, and calls `visit` with
/// each new board. The spawns come from `listed`, or else from the game's seed. If only a few moves
/// are asked for, it plays none and leaves them to the caller.
pub(crate) fn advance(
    level: Level,
    moves: &Moves,
    listed: Option<&[Spawn]>,
    game: &mut Game,
    until: usize,
    visit: &mut impl FnMut(&Board, Spawn),
) {
    let until = until.min(moves.len());
    if until < game.moves + MIN_MOVES {
        return;
    }
    if listed.is_none() && small::fits(game.board.size()) {
        dispatch!(level, simd => small::advance(simd, moves, game, until, visit));
    } else {
        dispatch!(level, simd => any_size::advance(simd, moves, listed, game, until, visit));
    }
}

/// Plays as much of each game as the kernel for many games can. The games must have made no moves yet, and
/// the caller plays the rest of each.
///
/// `logs` has the moves of each game, or `None` if its spawns are listed.
pub(crate) fn advance_many(level: Level, logs: &[Option<&Moves>], games: &mut [Game]) {
    dispatch!(level, simd => many::advance(simd, logs, games));
}

/// Updates a game's board, move count and score after a kernel has run. `fours` counts the 4s that
/// spawned in that run.
fn update_game(game: &mut Game, cells: [u8; MAX_CELLS], moves: usize, fours: u64) {
    let before = score_from_twos(&game.board);
    game.board.cells = cells;
    game.score += match game.rules {
        // `score_from_twos` counts each spawned 4 as a merge of two 2s, which never happened.
        Rules::Classic => score_from_twos(&game.board) - before - 4 * fours,
        Rules::Moves => (moves - game.moves) as u64,
    };
    game.moves = moves;
}

/// What the merges would have scored if every tile had been built from 2s.
fn score_from_twos(board: &Board) -> u64 {
    board
        .exponents()
        .iter()
        .map(|&exponent| tile_value(exponent) * u64::from(exponent.saturating_sub(1)))
        .sum()
}
