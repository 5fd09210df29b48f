//! Puzzles: boards on which a review marked the player's move, to be tried again.

use replay2048_analysis::{Engine, Judgement};
use replay2048_core::{Board, Direction};

/// A board on which the player made a mistake. The task is to find a better move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    board: Board,
    played: Direction,
}

/// The engine's verdict on each move of a [`Puzzle`].
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    mistake: Judgement,
}

impl Puzzle {
    /// Returns `None` if `played` is not a legal move on the board.
    pub fn new(board: Board, played: Direction) -> Option<Self> {
        board.slide(played).map(|_| Self { board, played })
    }

    /// The board that the player saw.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The move that was made in the game.
    pub fn played(&self) -> Direction {
        self.played
    }

    /// Judges the board as a review does.
    pub fn solve(&self, engine: &mut Engine) -> Solution {
        let mistake = engine.judge(&self.board, self.played);
        Solution { mistake: mistake.expect("`new` checked that it is a move") }
    }
}

impl Solution {
    /// The judgement of the move that was made in the game.
    pub fn mistake(&self) -> &Judgement {
        &self.mistake
    }

    /// Whether `answer` is the best move, or [nearly](Judgement::is_mended_by).
    pub fn accepts(&self, answer: Direction) -> bool {
        self.mistake.is_mended_by(answer)
    }
}
