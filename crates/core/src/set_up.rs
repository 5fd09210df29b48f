//! Which boards a game can be set up from.

use crate::Board;

/// Why no game can start from a [`Board`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidSetUp {
    /// Every cell is empty.
    #[error("the board has no tiles")]
    Empty,
    /// The board is full, and no two neighbours are equal.
    #[error("the board has no move left")]
    NoMove,
    /// This tile is larger than [`Board::MAX_SET_UP_TILE`].
    #[error("{0} is too large: a board may start with tiles up to {most}", most = Board::MAX_SET_UP_TILE)]
    TileTooLarge(u64),
}

impl Board {
    /// The largest tile that a game can be set up with. A full 8x8 board of these cannot merge
    /// past 2^30, which replays and their viewers rely on.
    pub const MAX_SET_UP_TILE: u64 = 1 << 24;

    /// Whether a game can start from this board. It need not be one that play could reach.
    pub fn check_set_up(&self) -> Result<(), InvalidSetUp> {
        match self.max_tile() {
            0 => Err(InvalidSetUp::Empty),
            tile if tile > Self::MAX_SET_UP_TILE => Err(InvalidSetUp::TileTooLarge(tile)),
            _ if self.is_over() => Err(InvalidSetUp::NoMove),
            _ => Ok(()),
        }
    }
}
