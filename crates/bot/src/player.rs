use std::sync::atomic::AtomicBool;

use replay2048_analysis::Engine;
use replay2048_core::{Board, Direction, Game, Rules};

use crate::Ending;

/// All that a player may know. Unlike a [`Game`], it has no word of the tiles to come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The tiles.
    pub board: Board,
    /// How the game is scored.
    pub rules: Rules,
    /// How many moves have been made.
    pub moves: usize,
    /// The score so far.
    pub score: u64,
}

impl Position {
    /// A position in a game that is dealt elsewhere.
    pub fn new(board: Board, rules: Rules, moves: usize, score: u64) -> Self {
        Self { board, rules, moves, score }
    }

    /// The directions that change the board, in the order of [`Direction::ALL`].
    pub fn legal(&self) -> impl Iterator<Item = Direction> {
        self.board.legal_moves()
    }
}

impl From<&Game> for Position {
    fn from(game: &Game) -> Self {
        Self::new(*game.board(), game.variant().rules(), game.moves(), game.score())
    }
}

/// Something that chooses moves. It is dropped when no game follows, which is its time to save.
pub trait Player {
    /// The move to make, or why there is none. Whoever runs the game checks that it is legal.
    ///
    /// A player that waits gives up with [`Ending::Interrupted`] once `stop` is set.
    fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending>;

    /// Says how a game came out. It is not called after a fault or an interruption.
    fn finish(&mut self, _position: &Position, _ending: &Ending) {}

    /// Whether it takes another game after one that it has finished. If not, and after any fault,
    /// a new player is made.
    fn is_persistent(&self) -> bool {
        false
    }
}

impl Player for Engine {
    fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
        self.assess(&position.board).best().ok_or(Ending::Over)
    }
}
