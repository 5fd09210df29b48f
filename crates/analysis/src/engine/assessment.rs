//! What the engine expects of each direction on one board.

use replay2048_core::{Board, Direction};
use serde::{Deserialize, Serialize};

use crate::figures::{Points, rounded_chance};

/// Chances are kept to one part in this many, which is finer than any of them is known.
const CHANCE_STEPS: f32 = 10_000.0;

/// What the engine expects of one direction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outlook {
    /// The classic points that the engine goes on to score on average, including this move's. They
    /// are known on 4x4, 3x4 and 3x3, and wherever a table holds the board.
    pub points: Option<f32>,
    /// The engine's chance, from 0 to 1, of making the [next large tile](Assessment::next_tile).
    pub chance: Option<f32>,
    /// The chance, from 0 to 1, that the game ends within [`Outlook::RISK_MOVES`] moves, of which
    /// this is the first.
    pub risk: f32,
}

impl Outlook {
    /// How many moves ahead a [risk](Outlook::risk) looks.
    pub const RISK_MOVES: usize = 5;

    /// The figure that moves are compared by: the points, or else the chance of living on.
    pub fn prospects(&self) -> f32 {
        self.points.unwrap_or(1.0 - self.risk)
    }
}

/// The engine's view of one board. Every figure that a person is shown comes from one of these.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    outlooks: [Option<Outlook>; 4],
    /// An index into `outlooks`.
    best: Option<u8>,
    next_tile: Option<u64>,
    /// The margin of error on a loss, as a share of the best points.
    doubt: f32,
    is_exact: bool,
    cells: u8,
}

impl Assessment {
    pub(super) fn exact(
        board: &Board,
        best: Option<Direction>,
        outlooks: [Option<Outlook>; 4],
    ) -> Self {
        Self { is_exact: true, ..Self::estimated(board, best, outlooks, None) }
    }

    /// No direction is left with more points than `best`. That one was chosen by the deepest search,
    /// so a slightly higher figure for another is noise.
    pub(super) fn estimated(
        board: &Board,
        best: Option<Direction>,
        outlooks: [Option<Outlook>; 4],
        next_tile: Option<u64>,
    ) -> Self {
        let most = best.and_then(|best| outlooks[best as usize]?.points).unwrap_or(0.0);
        let rounded = |chance: f32| rounded_chance(chance, CHANCE_STEPS);
        let tidied = |Outlook { points, chance, risk }| Outlook {
            points: points.map(|points| points.min(most)),
            chance: chance.map(rounded),
            risk: rounded(risk),
        };
        Self {
            outlooks: outlooks.map(|outlook| outlook.map(tidied)),
            best: best.map(|best| best as u8),
            next_tile,
            doubt: 0.0,
            is_exact: false,
            cells: board.size().cells() as u8,
        }
    }

    pub(super) fn with_doubt(self, doubt: f32) -> Self {
        Self { doubt, ..self }
    }

    /// The margin of error on a move's [loss](crate::Cost::loss). It is 0 unless a network judged.
    pub fn doubt(&self) -> f32 {
        self.doubt
    }

    /// The direction to play, or `None` if the game is over.
    pub fn best(&self) -> Option<Direction> {
        Direction::ALL.get(usize::from(self.best?)).copied()
    }

    /// What the engine expects of a direction, or `None` if the direction is illegal.
    pub fn outlook(&self, direction: Direction) -> Option<Outlook> {
        self.outlooks[direction as usize]
    }

    /// What the engine expects of the best direction, or `None` if the game is over.
    pub fn best_outlook(&self) -> Option<Outlook> {
        self.outlook(self.best()?)
    }

    /// The tile that each direction's [chance](Outlook::chance) is for, where a network judged.
    ///
    /// It is the smallest large tile that is not on the board: from 512 up on 4x4, and from 128 up on
    /// 3x4. While two large tiles are equal, it is the tile that merging them leads to.
    pub fn next_tile(&self) -> Option<u64> {
        self.next_tile
    }

    /// Whether the assessment comes from a table of perfect play, and not from a search.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// Some of this assessment's points, rounded to the digits that they are good for.
    pub fn shown(&self, points: f32) -> Points {
        Points::new(points, self.is_exact)
    }

    pub(crate) fn cells(&self) -> u8 {
        self.cells
    }
}
