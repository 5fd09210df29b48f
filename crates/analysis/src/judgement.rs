use std::fmt;

use replay2048_core::{Board, Direction};

use crate::{Assessment, Engine, Outlook};

/// Added to the points still expected, so that losing the last few of a game is no blunder.
const ENDGAME_MARGIN: f32 = 2000.0;

/// How bad a move was, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// It gave up at least 7% of the game's future.
    Inaccuracy,
    /// At least 15%.
    Mistake,
    /// At least 30%.
    Blunder,
}

impl Grade {
    fn of(loss: f32) -> Option<Self> {
        let thresholds = [(0.30, Self::Blunder), (0.15, Self::Mistake), (0.07, Self::Inaccuracy)];
        thresholds.into_iter().find(|&(least, _)| loss >= least).map(|(_, grade)| grade)
    }

    /// `?!`, `?` or `??`, as in chess.
    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }
}

/// Writes `inaccuracy`, `mistake` or `blunder`.
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["inaccuracy", "mistake", "blunder"][*self as usize])
    }
}

/// What a move gave up against the best one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Expected points, on 4x4.
    pub points: Option<f32>,
    /// The added chance of dying soon, from 0 to 1.
    pub risk: f32,
    /// The share of the game's future, from 0 to 1: of its points where those are known, and
    /// otherwise the added risk.
    pub loss: f32,
}

/// Writes, for instance, `1,200 expected points` or `12% more risk of dying soon`.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.points.map(|points| points.round() as u64) {
            Some(points @ 1000..) => {
                write!(f, "{},{:03} expected points", points / 1000, points % 1000)
            }
            Some(points) => write!(f, "{points} expected points"),
            None => write!(f, "{:.0}% more risk of dying soon", self.risk * 100.0),
        }
    }
}

/// One played move, against what the engine would have done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Judgement {
    played: Direction,
    best: Direction,
    assessment: Assessment,
}

impl Engine {
    /// Judges a move on the board that the player saw. `None` if the move is illegal there.
    pub fn judge(&mut self, board: &Board, played: Direction) -> Option<Judgement> {
        let assessment = self.assess(board);
        assessment.outlook(played)?;
        Some(Judgement { played, best: assessment.best()?, assessment })
    }
}

impl Judgement {
    /// The move that was made.
    pub fn played(&self) -> Direction {
        self.played
    }

    /// The engine's choice.
    pub fn best(&self) -> Direction {
        self.best
    }

    /// The engine's view of all four directions.
    pub fn assessment(&self) -> &Assessment {
        &self.assessment
    }

    /// The outlook of the engine's choice, which is that of the position.
    pub fn outlook(&self) -> Outlook {
        self.assessment.outlook(self.best).expect("the best move is legal")
    }

    /// Whether it was the only legal move.
    pub fn is_forced(&self) -> bool {
        Direction::ALL.into_iter().filter_map(|way| self.assessment.outlook(way)).count() == 1
    }

    /// What it gave up, which is nothing for the best move or a forced one.
    pub fn cost(&self) -> Cost {
        let (best, played) =
            (self.outlook(), self.assessment.outlook(self.played).expect("`judge` checked it"));
        let risk = (played.risk - best.risk).max(0.0);
        let points = best.points.zip(played.points).map(|(best, played)| best - played);
        let loss =
            points.zip(best.points).map_or(risk, |(lost, all)| lost / (all + ENDGAME_MARGIN));
        Cost { points, risk, loss }
    }

    /// `None` for a sound move, and for any move beyond the engine's strength.
    pub fn grade(&self) -> Option<Grade> {
        Grade::of(self.cost().loss).filter(|_| !self.assessment.is_beyond_strength())
    }
}
