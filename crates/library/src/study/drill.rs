//! A board and a goal, and one try at it.

use std::fmt;

use replay2048_analysis::tables::FormationTable;
use replay2048_core::{Blocked, Board, Direction, Game, Moves, Rules, Turn};
use replay2048_record::text::counted;

/// A 4 can appear without being made.
const LEAST_TILE: u64 = 8;
const MOST_MOVES: usize = 100_000;

/// What a drill asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// Make this tile by a merge. Tiles that are on the board already do not count.
    Tile(u64),
    /// Make this many moves, and have a move left.
    Survive(usize),
}

/// Writes `make 256` or `survive 30 moves`.
impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Tile(tile) => format!("make {tile}"),
            Self::Survive(moves) => format!("survive {}", counted(moves, "move")),
        })
    }
}

/// Why a board and a goal do not make a [`Drill`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidDrill {
    /// The board has no move.
    #[error("no move is left on that board")]
    NoMove,
    /// The goal is no tile, or one that the board has no room to make.
    #[error("the tile to make on that board is a power of two from {LEAST_TILE} to {most}")]
    Tile {
        /// The largest that can be asked for.
        most: u64,
    },
    /// The goal has no moves, or too many.
    #[error("the moves to survive are from 1 to 100,000")]
    Moves,
}

/// A board to play from, and a goal to reach.
///
/// ```
/// use replay2048_core::{Board, Direction};
/// use replay2048_library::{Drill, Goal, Outcome};
///
/// let board = Board::from_tiles("2x3".parse()?, &[64, 8, 8, 0, 0, 2])?;
/// let mut attempt = Drill::new(board, Goal::Tile(16))?.start(42);
/// attempt.play(Direction::Left)?;
/// assert_eq!(attempt.outcome(), Some(Outcome::Success));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drill {
    board: Board,
    goal: Goal,
}

impl Drill {
    /// Checks that the board has a move, and that the goal makes sense on it.
    pub fn new(board: Board, goal: Goal) -> Result<Self, InvalidDrill> {
        match goal {
            _ if board.is_over() => Err(InvalidDrill::NoMove),
            Goal::Tile(tile) if !Self::goal_tiles(&board).any(|it| it == tile) => {
                Err(InvalidDrill::Tile {
                    most: Self::goal_tiles(&board).last().unwrap_or(LEAST_TILE),
                })
            }
            Goal::Survive(moves) if !(1..=MOST_MOVES).contains(&moves) => Err(InvalidDrill::Moves),
            _ => Ok(Self { board, goal }),
        }
    }

    /// With a goal that suits the board: the target of a solved formation that covers it, or the
    /// largest tile that the smaller ones nearly add up to, or else staying alive if that tile is
    /// just one move away. It is quick, and plays nothing out, as [`Drill::within_reach`] does.
    pub fn suggested(board: Board, formations: &[FormationTable]) -> Result<Self, InvalidDrill> {
        let towards = |tile: u64| board.tiles().filter(|&it| it < tile).sum::<u64>();
        let is_near = |&tile: &u64| towards(tile) + short_run(&board) >= tile;
        let mut solved = formations.iter().map(FormationTable::formation);
        let tile = (solved.find(|it| it.covers(&board)).map(|it| it.target()))
            .or_else(|| Self::goal_tiles(&board).filter(is_near).last());
        Self::new(board, tile_or_survival(&board, tile))
    }

    /// With half the tile, or else survival, or else half the moves.
    pub(crate) fn easier(self) -> Option<Self> {
        let goal = match self.goal {
            Goal::Tile(tile) => {
                let least = short_run(&self.board).max(LEAST_TILE);
                tile_or_survival(&self.board, Some(tile / 2).filter(|&half| half >= least))
            }
            Goal::Survive(moves) => Goal::Survive(moves / 2),
        };
        Self::new(self.board, goal).ok()
    }

    /// The tiles that can be a goal on a board, in rising order.
    pub fn goal_tiles(board: &Board) -> impl Iterator<Item = u64> + use<> {
        let from_nothing = 1 << (board.size().cells() + 1).min(20);
        let most = (board.tiles().sum::<u64>() + from_nothing).ilog2();
        (LEAST_TILE.ilog2()..=most).map(|exponent| 1 << exponent)
    }

    /// The board that each try starts from.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What it asks for.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Starts a try, whose spawns come from the seed.
    pub fn start(&self, seed: u64) -> Try {
        let game = Game::from_board(self.board, Rules::Classic, seed);
        Try { drill: *self, seed, game, moves: Moves::new(), outcome: None }
    }
}

/// What the new tiles of a short run add up to: about 115 moves, and fewer where games are short.
fn short_run(board: &Board) -> u64 {
    1 << (board.size().cells() - 2).min(8)
}

/// A tile that one move makes is no goal.
fn tile_or_survival(board: &Board, tile: Option<u64>) -> Goal {
    let tile = tile.filter(|&tile| !Direction::ALL.into_iter().any(|way| makes(board, way, tile)));
    tile.map_or(Goal::Survive((short_run(board) as usize / 4).clamp(5, 50)), Goal::Tile)
}

fn makes(board: &Board, direction: Direction, tile: u64) -> bool {
    let mut merges = board.motions(direction).into_iter().filter(|motion| motion.merges);
    merges.any(|motion| 2 << board.exponents()[motion.from] == tile)
}

/// How a try ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It reached the goal.
    Success,
    /// No move was left.
    Failure,
    /// The player left it. It counts as a failure, or leaving bad tries would raise the rate.
    Abandoned,
}

/// One go at a [`Drill`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Try {
    pub(crate) drill: Drill,
    pub(crate) seed: u64,
    game: Game,
    pub(crate) moves: Moves,
    outcome: Option<Outcome>,
}

impl Try {
    /// Slides and spawns. Once the try has ended, every move is blocked.
    pub fn play(&mut self, direction: Direction) -> Result<Turn, Blocked> {
        if self.outcome.is_some() {
            return Err(Blocked);
        }
        let before = *self.game.board();
        let turn = self.game.play(direction)?;
        self.moves.push(direction);
        let is_over = self.game.is_over();
        let is_reached = match self.drill.goal {
            Goal::Tile(tile) => turn.points >= tile && makes(&before, direction, tile),
            Goal::Survive(moves) => self.game.moves() >= moves && !is_over,
        };
        self.outcome =
            if is_reached { Some(Outcome::Success) } else { is_over.then_some(Outcome::Failure) };
        Ok(turn)
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}
