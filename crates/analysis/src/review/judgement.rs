//! What one move cost, and its grade.

use std::fmt;

use replay2048_core::{Board, Direction};

use crate::engine::{Assessment, Engine, Outlook, TIE};
use crate::figures::Percent;

/// The smallest [losses](Cost::loss) that count as an inaccuracy, a mistake and a blunder, when a
/// search measures them.
const SEARCHED_THRESHOLDS: [f32; 3] = [0.07, 0.15, 0.30];
/// The same thresholds when a table measures the loss. They are lower, since a table needs no
/// margin for error.
const EXACT_THRESHOLDS: [f32; 3] = [0.02, 0.05, 0.15];

/// How bad a move was, in rising order. An estimated loss must also clear its margin of error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// A [loss](Cost::loss) of at least 7%, or 2% by an exact table.
    Inaccuracy,
    /// A loss of at least 15%, or 5% by an exact table.
    Mistake,
    /// A loss of at least 30%, or 15% by an exact table.
    Blunder,
}

impl Grade {
    fn of(loss: f32, thresholds: [f32; 3]) -> Option<Self> {
        let grades = [Self::Inaccuracy, Self::Mistake, Self::Blunder].into_iter().zip(thresholds);
        grades.filter(|&(_, threshold)| loss >= threshold).map(|(grade, _)| grade).max()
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
pub struct Cost {
    /// The expected points lost, where the engine [knows them](Outlook::points).
    pub points: Option<f32>,
    /// The added [risk](Outlook::risk), from 0 to 1.
    pub risk: f32,
    /// The share of the expected points that was lost, from 0 to 1. An estimate counts a few more
    /// points than are expected, 2,048 on 4x4, so that a game's last moves are not all blunders. Where
    /// points are not known, it is the added risk instead.
    pub loss: f32,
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
        Judgement::new(self.assess(board), played)
    }
}

impl Judgement {
    /// Judges a move by the assessment of its board. `None` if the move is illegal there.
    pub fn new(assessment: Assessment, played: Direction) -> Option<Self> {
        let (own, best) = (assessment.outlook(played)?, assessment.best()?);
        let points = own.points.zip(assessment.outlook(best)?.points);
        let is_tie =
            assessment.is_exact() && points.is_some_and(|(own, best)| best - own <= TIE * best);
        Some(Self { played, best: if is_tie { played } else { best }, assessment })
    }

    /// The move that was made.
    pub fn played(&self) -> Direction {
        self.played
    }

    /// The engine's choice. If a table finds the move that was made just as good, it is that move.
    pub fn best(&self) -> Direction {
        self.best
    }

    /// The engine's view of all four directions.
    pub fn assessment(&self) -> &Assessment {
        &self.assessment
    }

    /// The outlook of the position, which is that of the engine's choice.
    pub fn outlook(&self) -> Outlook {
        self.assessment.outlook(self.best).expect("the best move is legal")
    }

    /// Whether it was the only legal move.
    pub fn is_forced(&self) -> bool {
        Direction::ALL
            .into_iter()
            .filter_map(|direction| self.assessment.outlook(direction))
            .count()
            == 1
    }

    /// What the move gave up, which is nothing for the best move or a forced one.
    pub fn cost(&self) -> Cost {
        let (best, played) =
            (self.outlook(), self.assessment.outlook(self.played).expect("`judge` checked it"));
        let risk = (played.risk - best.risk).max(0.0);
        let points = best.points.zip(played.points).map(|(best, played)| best - played);
        let future = best.points.map(|points| (points + self.margin()).max(f32::MIN_POSITIVE));
        let loss = points.zip(future).map_or(risk, |(lost, future)| lost / future);
        Cost { points, risk, loss }
    }

    /// The cost as a phrase, such as `about 1,200 points` or `12% more risk in 5 moves`.
    pub fn cost_in_words(&self) -> String {
        let cost = self.cost();
        match cost.points {
            Some(points) => self.assessment.shown(points).in_words(),
            None => format!("{} more risk in {} moves", Percent(cost.risk), Outlook::RISK_MOVES),
        }
    }

    /// Whether `answer` solves this move's board as a puzzle. It must be the best move, or nearly: it has no
    /// mark, and it loses at most half of what this move lost. If this move has no mark, any other that has
    /// none will do.
    pub fn is_mended_by(&self, answer: Direction) -> bool {
        let max_loss = self.grade().map_or(1.0, |_| self.cost().loss / 2.0);
        answer == self.best
            || Self::new(self.assessment, answer)
                .is_some_and(|other| other.grade().is_none() && other.cost().loss <= max_loss)
    }

    /// How much the choice mattered, from 0 to 1. It is 1 if the worst legal move would have earned a
    /// mark, and less in proportion if that move would have lost less.
    pub(super) fn stakes(&self) -> f32 {
        let others = Direction::ALL.into_iter().filter_map(|way| Self::new(self.assessment, way));
        let worst = others.map(|other| other.cost().loss).fold(0.0, f32::max);
        (worst / self.thresholds()[0]).min(1.0)
    }

    fn thresholds(&self) -> [f32; 3] {
        if self.assessment.is_exact() { EXACT_THRESHOLDS } else { SEARCHED_THRESHOLDS }
    }

    /// This is added to a search's estimate of the points to come, so that the last moves of a lost
    /// game are not marked over a few points. It doubles with each cell, as scores do, and is 2,048
    /// on 4x4.
    fn margin(&self) -> f32 {
        if self.assessment.is_exact() {
            0.0
        } else {
            f32::from(self.assessment.cells()).exp2() / 32.0
        }
    }

    /// The move's grade, or `None` if it lost too little to be marked. An estimated loss must clear the
    /// first threshold by its [margin of error](Assessment::doubt).
    pub fn grade(&self) -> Option<Grade> {
        let (loss, thresholds) = (self.cost().loss, self.thresholds());
        Grade::of(loss, thresholds).filter(|_| loss >= thresholds[0] + self.assessment.doubt())
    }
}
