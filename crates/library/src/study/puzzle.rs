//! A marked move, asked again.

use replay2048_analysis::{Engine, Judgement, Outlook};
use replay2048_core::{Board, Direction};

/// A board on which the player went wrong. It asks for a better move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    board: Board,
    played: Direction,
}

/// The engine's verdict on each move of a [`Puzzle`].
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    mistake: Judgement,
    /// By `Direction as usize`.
    judgements: [Option<Judgement>; 4],
}

impl Puzzle {
    /// `None` if `played` is no move on that board.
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

    /// Judges every move as a review would, second opinions included, so it may take a second.
    pub fn solve(&self, engine: &mut Engine) -> Solution {
        let judgements = Direction::ALL.map(|way| engine.judge(&self.board, way));
        let mistake = judgements[self.played as usize].expect("`new` checked that it is a move");
        Solution { mistake, judgements }
    }
}

impl Solution {
    /// The judgement of the move that was made in the game.
    pub fn mistake(&self) -> &Judgement {
        &self.mistake
    }

    /// Whether a move is the best or nearly: it has no mark, and gives up at most half of what the
    /// mistake did. If this engine finds no fault with the game's move, any unmarked one will do.
    pub fn accepts(&self, answer: Direction) -> bool {
        let most = self.mistake.grade().map_or(1.0, |_| self.mistake.cost().loss / 2.0);
        answer == self.mistake.best()
            || self.judgements[answer as usize]
                .is_some_and(|it| it.grade().is_none() && it.cost().loss <= most)
    }

    /// A move's worth and risk, or `None` if it is no move. Moves are searched to different depths,
    /// so a worth is the share that the move was judged to keep, of the best one's worth.
    pub fn outlook(&self, direction: Direction) -> Option<Outlook> {
        let mut outlook = self.mistake.assessment().outlook(direction)?;
        let own = self.judgements[direction as usize].filter(|_| direction != self.mistake.best());
        if let Some(own) = own
            && let (Some(lost), Some(of)) = (own.cost().points, own.outlook().points)
            && of > 0.0
        {
            outlook.points = self.mistake.outlook().points.map(|best| best * (1.0 - lost / of));
        }
        Some(outlook)
    }
}
