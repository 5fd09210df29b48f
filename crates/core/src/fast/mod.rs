//! Fast paths for replaying logs, in safe SIMD that is chosen at run time.
//!
//! There is a kernel for one small game, one for a game of any size, and one for 32 games at once.
//! None keeps a score or judges a move. Each stops before the first move that it cannot make, and
//! the plain rule takes over from there to name the fault.

mod any_size;
mod lanes;
mod many;
mod small;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};

use crate::board::tile_value;
use crate::variant::MAX_CELLS;
use crate::{Board, Game, Moves, Rules, Spawn};

/// With fewer moves than this, setting up costs more than it saves.
const FEWEST_MOVES: usize = 8;

/// Plays legal `moves` until `game` has made `until` of them, visiting each new board. The spawns
/// come from `listed`, or else from the game's seed.
pub(crate) fn advance(
    level: Level,
    moves: &Moves,
    listed: Option<&[Spawn]>,
    game: &mut Game,
    until: usize,
    visit: &mut impl FnMut(&Board, Spawn),
) {
    let until = until.min(moves.len());
    if until < game.moves + FEWEST_MOVES {
        return;
    }
    if listed.is_none() && small::fits(game.board.size()) {
        dispatch!(level, simd => small::advance(simd, moves, game, until, visit));
    } else {
        dispatch!(level, simd => any_size::advance(simd, moves, listed, game, until, visit));
    }
}

/// Gives each game, which has made no moves yet, whatever head start it can get among many.
///
/// `logs` has the moves of each game, or `None` if its spawns are listed.
pub(crate) fn advance_many(level: Level, logs: &[Option<&Moves>], games: &mut [Game]) {
    dispatch!(level, simd => many::advance(simd, logs, games));
}

/// Brings a game up to date with a run of moves that ended on `cells`.
fn settle(game: &mut Game, cells: [u8; MAX_CELLS], moves: usize, fours: u64) {
    let before = score_from_twos(&game.board);
    game.board.cells = cells;
    game.score += match game.rules {
        // Each 4 that was spawned is a merge that never happened.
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
