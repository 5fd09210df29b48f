//! Speedruns: games that end at a tile.

use replay2048_core::{Board, Game};

use crate::Replay;

/// The smallest target. A smaller tile can spawn, without any merge.
const MIN_TARGET: u64 = 8;

/// Why a game cannot end at a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidTarget {
    /// It is not a power of two from 8 up.
    #[error("a target is a tile from 8 up, such as 512 or 2048, and {0} is not")]
    NotATile(u64),
    /// The game starts with this tile, which is at least as large as the target.
    #[error("the target must be larger than the {0} that is already on the board")]
    AlreadyMade(u64),
    /// The board has too few cells to make any tile above this one.
    #[error("no tile above {0} can be made on this board")]
    OutOfReach(u64),
}

impl Replay {
    /// The tile at which the game ends, if it is a speedrun.
    pub fn target(&self) -> Option<u64> {
        self.target
    }

    /// Sets or removes the tile at which the game ends.
    pub fn set_target(&mut self, tile: Option<u64>) -> Result<(), InvalidTarget> {
        if let Some(tile) = tile {
            let board = *self.log().start().board();
            // Spawns add less than twice this to the sum of the tiles.
            let largest_from_spawns = board.size().move_bound();
            let sum = largest_from_spawns.saturating_mul(2).saturating_add(board.tiles().sum());
            let is_set_up = self.log().set_up_board().is_some();
            let largest = if is_set_up { 1 << sum.ilog2() } else { largest_from_spawns };
            if !tile.is_power_of_two() || tile < MIN_TARGET {
                return Err(InvalidTarget::NotATile(tile));
            } else if tile <= board.max_tile() {
                return Err(InvalidTarget::AlreadyMade(board.max_tile()));
            } else if tile > largest {
                return Err(InvalidTarget::OutOfReach(largest));
            }
        }
        self.target = tile;
        Ok(())
    }

    /// Whether the game `end` is finished: no move is left, or the target is made.
    pub fn is_finished(&self, end: &Game) -> bool {
        end.is_over() || has_made_target(self.target, end.board())
    }
}

pub(crate) fn has_made_target(target: Option<u64>, board: &Board) -> bool {
    target.is_some_and(|tile| board.max_tile() >= tile)
}
