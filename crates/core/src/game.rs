//! A game in progress, and the ways in which a move can be illegal.

use crate::spawner::Spawner;
use crate::{Board, Direction, Rules, Slide, Spawn, Variant};

const WINNING_TILE: u64 = 2048;

/// A game at one moment: its board, its score and the spawns still to come.
///
/// It is small and keeps no history, so a clone is a checkpoint. A [`Log`](crate::Log) keeps the
/// moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(crate) board: Board,
    pub(crate) rules: Rules,
    pub(crate) score: u64,
    pub(crate) moves: usize,
    pub(crate) spawner: Spawner,
}

/// One move as it was played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The way that the tiles slid.
    pub direction: Direction,
    /// The tile that appeared afterwards.
    pub spawn: Spawn,
    /// The points that the move added to the score.
    pub points: u64,
}

/// The slide changes nothing, so it is not a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("that move changes nothing")]
pub struct Blocked;

/// The first move of a [`Log`](crate::Log) that breaks the rules. Moves count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// The slide changes nothing.
    #[error("move {number} ({direction}) is illegal: it changes nothing")]
    Blocked {
        /// The move's number.
        number: usize,
        /// The direction in the log.
        direction: Direction,
    },
    /// The listed spawn is on a tile, or off the board.
    #[error("move {number} is illegal: its new tile is not on an empty cell")]
    Occupied {
        /// The move's number.
        number: usize,
    },
}

impl Fault {
    /// The number of the move at fault.
    pub fn number(self) -> usize {
        match self {
            Self::Blocked { number, .. } | Self::Occupied { number } => number,
        }
    }
}

impl Game {
    /// Starts a game with its two first tiles.
    pub fn new(variant: Variant, seed: u64) -> Self {
        Self::with_start(variant, seed).0
    }

    pub(crate) fn with_start(variant: Variant, seed: u64) -> (Self, [Spawn; 2]) {
        let mut game = Self::from_board(Board::empty(variant.size()), variant.rules(), seed);
        let start = [(); 2].map(|()| {
            let drawn = game.spawner.spawn_on(&game.board);
            let spawn = if game.rules == Rules::Moves { drawn.as_two() } else { drawn };
            game.board.cells[spawn.cell()] = spawn.exponent();
            spawn
        });
        (game, start)
    }

    /// Starts from any position, with no score and no moves made.
    pub fn from_board(board: Board, rules: Rules, seed: u64) -> Self {
        Self { board, rules, score: 0, moves: 0, spawner: Spawner::new(seed) }
    }

    /// A game on `seed` that has come to this board and score in `moves` moves. Nothing checks that
    /// it could have, but its later spawns are those of the seed.
    pub fn resume(board: Board, rules: Rules, seed: u64, score: u64, moves: usize) -> Self {
        let mut game = Self { score, moves, ..Self::from_board(board, rules, seed) };
        // The two first tiles took a draw each.
        for _ in 0..moves + 2 {
            game.spawner.draw();
        }
        game
    }

    /// Draws all later spawns from another seed. A game with listed spawns needs this before it can
    /// be continued.
    pub fn reseed(&mut self, seed: u64) {
        self.spawner = Spawner::new(seed);
    }

    /// Slides and spawns. A blocked move leaves the game as it was, and takes no draw.
    #[inline]
    pub fn play(&mut self, direction: Direction) -> Result<Turn, Blocked> {
        let slide = self.board.slide(direction).ok_or(Blocked)?;
        let spawn = self.spawner.spawn_on(&slide.board);
        Ok(self.apply_turn(direction, &slide, spawn))
    }

    /// Slides, and adds the given spawn instead of drawing one. An illegal move leaves the game as
    /// it was.
    #[inline]
    pub fn play_listed(&mut self, direction: Direction, spawn: Spawn) -> Result<Turn, Fault> {
        let number = self.moves + 1;
        let slide = self.board.slide(direction).ok_or(Fault::Blocked { number, direction })?;
        slide.board.with_spawn(spawn).ok_or(Fault::Occupied { number })?;
        Ok(self.apply_turn(direction, &slide, spawn))
    }

    /// Applies a slide and its spawn, which must be on an empty cell.
    #[inline]
    pub(crate) fn apply_turn(&mut self, direction: Direction, slide: &Slide, spawn: Spawn) -> Turn {
        let points = match self.rules {
            Rules::Classic => slide.merged,
            Rules::Moves => 1,
        };
        self.board = slide.board;
        self.board.cells[spawn.cell()] = spawn.exponent();
        self.score += points;
        self.moves += 1;
        Turn { direction, spawn, points }
    }

    /// The tiles.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The size and rule set.
    pub fn variant(&self) -> Variant {
        Variant::new(self.board.size(), self.rules)
    }

    /// The score under the game's rule set.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// How many moves have been made.
    #[inline]
    pub fn moves(&self) -> usize {
        self.moves
    }

    /// Whether a 2048 tile has appeared. The game may go on.
    pub fn is_won(&self) -> bool {
        self.board.max_tile() >= WINNING_TILE
    }

    /// Whether no move is left.
    pub fn is_over(&self) -> bool {
        self.board.is_over()
    }
}
