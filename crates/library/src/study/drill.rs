//! Drills, each of which is a board and a goal, and tries at them.

use std::fmt;

use replay2048_analysis::tables::FormationTable;
use replay2048_core::{Blocked, Board, Direction, Game, Moves, Rules, Turn};
use replay2048_record::text::counted;

/// The smallest tile that can be a goal. A 4 can spawn without being made.
const MIN_TILE: u64 = 8;
const MAX_MOVES: usize = 100_000;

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
    /// The goal is not a power of two, or is a tile that is too small or that the board has no room
    /// to make.
    #[error("on that board, the tile to make must be a power of two from {MIN_TILE} to {most}")]
    Tile {
        /// The largest tile that can be a goal on this board.
        most: u64,
    },
    /// The number of moves to survive is 0, or is too large.
    #[error("the number of moves to survive must be from 1 to 100,000")]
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
            Goal::Tile(tile) if !Self::goal_tiles(&board).any(|allowed| allowed == tile) => {
                Err(InvalidDrill::Tile {
                    most: Self::goal_tiles(&board).last().unwrap_or(MIN_TILE),
                })
            }
            Goal::Survive(moves) if !(1..=MAX_MOVES).contains(&moves) => Err(InvalidDrill::Moves),
            _ => Ok(Self { board, goal }),
        }
    }

    /// Makes a drill with a goal that suits the board.
    ///
    /// The goal is the target of a solved formation that covers the board, or else the largest tile
    /// that the smaller tiles nearly add up to. If that tile is just one move away, the goal is to
    /// survive instead. This is quick: unlike [`Drill::within_reach`], it plays no games.
    pub fn suggested(board: Board, formations: &[FormationTable]) -> Result<Self, InvalidDrill> {
        let sum_below = |tile: u64| board.tiles().filter(|&other| other < tile).sum::<u64>();
        let is_near = |&tile: &u64| sum_below(tile) + short_run_sum(&board) >= tile;
        let mut solved = formations.iter().map(FormationTable::formation);
        let tile =
            (solved.find(|formation| formation.covers(&board)).map(|formation| formation.target()))
                .or_else(|| Self::goal_tiles(&board).filter(is_near).last());
        Self::new(board, tile_or_survival(&board, tile))
    }

    /// An easier drill on the same board. A tile goal is halved, or becomes a survival goal if half
    /// would be too easy. A survival goal has its moves halved.
    pub(crate) fn easier(self) -> Option<Self> {
        let goal = match self.goal {
            Goal::Tile(tile) => {
                let least = short_run_sum(&self.board).max(MIN_TILE);
                tile_or_survival(&self.board, Some(tile / 2).filter(|&half| half >= least))
            }
            Goal::Survive(moves) => Goal::Survive(moves / 2),
        };
        Self::new(self.board, goal).ok()
    }

    /// The tiles that can be a goal on a board, in rising order.
    pub fn goal_tiles(board: &Board) -> impl Iterator<Item = u64> + use<> {
        let largest_from_empty = 1 << (board.size().cells() + 1).min(20);
        let most = (board.tiles().sum::<u64>() + largest_from_empty).ilog2();
        (MIN_TILE.ilog2()..=most).map(|exponent| 1 << exponent)
    }

    /// The board that each try starts from.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The drill's goal.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Starts a try, whose spawns come from the seed.
    pub fn start(&self, seed: u64) -> Try {
        let game = Game::from_board(self.board, Rules::Classic, seed);
        Try { drill: *self, seed, game, moves: Moves::new(), outcome: None }
    }
}

/// The sum of the tiles that spawn in a short run of play: about 115 moves, or fewer on small
/// boards, where games are short.
fn short_run_sum(board: &Board) -> u64 {
    1 << (board.size().cells() - 2).min(8)
}

/// The goal of making `tile`. If there is no tile, or one move would make it, the goal is to
/// survive instead.
fn tile_or_survival(board: &Board, tile: Option<u64>) -> Goal {
    let tile = tile
        .filter(|&tile| !Direction::ALL.into_iter().any(|direction| makes(board, direction, tile)));
    tile.map_or(Goal::Survive((short_run_sum(board) as usize / 4).clamp(5, 50)), Goal::Tile)
}

/// Whether this move makes `tile` by a merge.
fn makes(board: &Board, direction: Direction, tile: u64) -> bool {
    let mut merges = board.motions(direction).into_iter().filter(|motion| motion.merges);
    merges.any(|motion| 2 << board.exponents()[motion.from] == tile)
}

/// How a try ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The try reached the goal.
    Success,
    /// No move was left.
    Failure,
    /// The player left the try. This counts as a failure, because otherwise leaving bad tries would
    /// raise the success rate.
    Abandoned,
}

/// One try at a [`Drill`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Try {
    pub(crate) drill: Drill,
    pub(crate) seed: u64,
    game: Game,
    pub(crate) moves: Moves,
    outcome: Option<Outcome>,
}

impl Try {
    /// Plays a move. Once the try has ended, every move is blocked.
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
        if is_reached {
            self.outcome = Some(Outcome::Success);
        } else if is_over {
            self.outcome = Some(Outcome::Failure);
        }
        Ok(turn)
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How the try ended, or `None` if it has not ended yet.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}
