//! Puzzles: boards on which a review marked the player's move, to be tried again.

use replay2048_analysis::{Engine, Judgement, Outlook};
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
    /// The judgement of each move, indexed by `Direction as usize`.
    judgements: [Option<Judgement>; 4],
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

    /// Judges every move as a review would, including its deeper checks, so this may take a second.
    pub fn solve(&self, engine: &mut Engine) -> Solution {
        let judgements = Direction::ALL.map(|direction| engine.judge(&self.board, direction));
        let mistake = judgements[self.played as usize].expect("`new` checked that it is a move");
        Solution { mistake, judgements }
    }
}

impl Solution {
    /// The judgement of the move that was made in the game.
    pub fn mistake(&self) -> &Judgement {
        &self.mistake
    }

    /// Whether `answer` is the best move, or nearly: it has no mark, and it loses at most half of
    /// what the mistake lost. If this engine finds no fault with the game's move, any unmarked move
    /// is accepted.
    pub fn accepts(&self, answer: Direction) -> bool {
        let max_loss = self.mistake.grade().map_or(1.0, |_| self.mistake.cost().loss / 2.0);
        answer == self.mistake.best()
            || self.judgements[answer as usize].is_some_and(|judgement| {
                judgement.grade().is_none() && judgement.cost().loss <= max_loss
            })
    }

    /// A move's worth and risk, or `None` if the move is not legal.
    ///
    /// Moves are searched to different depths, so their raw worths cannot be compared. A move's
    /// worth is therefore the best move's worth, times the share of it that the move was judged to
    /// keep.
    pub fn outlook(&self, direction: Direction) -> Option<Outlook> {
        let mut outlook = self.mistake.assessment().outlook(direction)?;
        if direction != self.mistake.best()
            && let Some(own) = self.judgements[direction as usize]
            && let (Some(lost), Some(total)) = (own.cost().points, own.outlook().points)
            && total > 0.0
        {
            outlook.points = self.mistake.outlook().points.map(|best| best * (1.0 - lost / total));
        }
        Some(outlook)
    }
}
