//! The trait that a bot implements, and what it is shown.

use std::sync::atomic::AtomicBool;

use replay2048_analysis::Engine;
use replay2048_core::{Board, Direction, Game, Rules};

use crate::Ending;

/// Everything that a player may know. Unlike a [`Game`], it holds no generator, so it cannot reveal
/// the tiles to come.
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
    /// Makes a position directly, for a game whose tiles are dealt elsewhere, such as by a referee.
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

/// Something that chooses moves. A player is dropped when it has no more games to play, so it can
/// save its work in `Drop`.
pub trait Player {
    /// The move to make, or why there is none. Whoever runs the game checks that it is legal.
    ///
    /// A player that waits gives up with [`Ending::Interrupted`] once `stop` is set.
    fn choose(&mut self, position: &Position, stop: &AtomicBool) -> Result<Direction, Ending>;

    /// Tells the player how a game ended. It is not called after a fault or an interruption.
    fn finish(&mut self, _position: &Position, _ending: &Ending) {}

    /// Whether the player can play another game after it finishes one. If it cannot, and after any
    /// fault, the next game gets a new player.
    fn is_persistent(&self) -> bool {
        false
    }
}

impl Player for Engine {
    fn choose(&mut self, position: &Position, _: &AtomicBool) -> Result<Direction, Ending> {
        self.best_move(&position.board).ok_or(Ending::Over)
    }
}
