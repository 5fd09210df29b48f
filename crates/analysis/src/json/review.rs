//! The JSON for a game's review.

use replay2048_core::Log;
use serde::Serialize;

use super::FormationRow;
use crate::flags::luck_figure;
use crate::tables::FormationTable;
use crate::{Judgement, Review, Split};

/// The review of one game, as `analyze --json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct ReviewRow {
    /// The accuracy from 0 to 100, or `None` if no move could be graded.
    pub accuracy: Option<f64>,
    /// The game's luck, in standard deviations.
    pub luck: f64,
    /// The move that did the most to end the game.
    pub turning_point: Option<usize>,
    /// Always null, since the engine grades every move.
    pub beyond_strength_from: (),
    /// Whether a table of perfect play judged every move.
    pub exact: bool,
    /// Where the score came from, if that is known.
    pub split: Option<SplitRow>,
    /// The moves that have a grade.
    pub marks: Vec<MoveRow>,
    /// Every move.
    pub moves: Vec<MoveRow>,
}

impl ReviewRow {
    /// Makes the row from a game's review and its [luck](crate::luck).
    pub fn new(review: &Review, luck: f64) -> Self {
        let moves = (1..).zip(review.judgements());
        let moves = moves.map(|(number, judgement)| MoveRow::new(number, judgement)).collect();
        Self { moves, ..Self::without_moves(review, luck) }
    }

    /// As [`Self::new`], but `moves` is left empty, which saves a row for each move of a long game.
    pub fn without_moves(review: &Review, luck: f64) -> Self {
        Self {
            accuracy: review.accuracy().map(|accuracy| (accuracy * 10.0).round() / 10.0),
            luck: luck_figure(luck),
            turning_point: review.turning_point(),
            beyond_strength_from: (),
            exact: review.is_exact(),
            split: review.split().map(SplitRow::from),
            marks: review
                .marks()
                .map(|(number, judgement)| MoveRow::new(number, judgement))
                .collect(),
            moves: Vec::new(),
        }
    }

    /// Adds to each move of the reviewed game what these tables say of its board.
    #[must_use]
    pub fn with_formations(mut self, log: &Log, tables: &[FormationTable]) -> Self {
        for (row, step) in self.moves.iter_mut().zip(log.steps()) {
            row.formations =
                tables.iter().filter_map(|table| FormationRow::new(table, &step.before)).collect();
        }
        self.marks = self.moves.iter().filter(|row| row.grade.is_some()).cloned().collect();
        self
    }
}

/// A [`Split`] in whole points that add up: `expected - lost_to_moves + luck = score + to_come`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SplitRow {
    /// What perfect play expects from the opening board.
    pub expected: u64,
    /// What the moves gave up against the best ones.
    pub lost_to_moves: u64,
    /// What the spawns gave above the average. It absorbs the rounding of the other figures, so
    /// that the sum is exact.
    pub luck: i64,
    /// What perfect play still expects of an unfinished game.
    pub to_come: u64,
    /// The game's score.
    pub score: u64,
}

impl SplitRow {
    /// The terms that add up to the score, for display. Each is a label, a sign that may be empty,
    /// and the points.
    pub fn terms(&self) -> Vec<(&'static str, &'static str, u64)> {
        let loss_sign = if self.lost_to_moves > 0 { "-" } else { "" };
        let luck_sign = match self.luck {
            ..0 => "-",
            0 => "",
            1.. => "+",
        };
        let mut terms = vec![
            ("Perfect play", "", self.expected),
            ("Lost to moves", loss_sign, self.lost_to_moves),
            ("From spawns", luck_sign, self.luck.unsigned_abs()),
        ];
        if self.to_come > 0 {
            terms.push(("Not yet played", "-", self.to_come));
        }
        terms
    }
}

impl From<Split> for SplitRow {
    fn from(split: Split) -> Self {
        let [expected, lost_to_moves, to_come] =
            [split.expected, split.lost, split.to_come].map(|points| points.round() as u64);
        let luck = (split.score + to_come + lost_to_moves) as i64 - expected as i64;
        Self { expected, lost_to_moves, luck, to_come, score: split.score }
    }
}

/// One move of a [`ReviewRow`].
#[derive(Clone, Debug, Serialize)]
pub struct MoveRow {
    /// The move's number, counted from 1.
    #[serde(rename = "move")]
    pub number: usize,
    /// The letter of the move that was made.
    pub played: char,
    /// The letter of the engine's choice.
    pub best: char,
    /// `inaccuracy`, `mistake` or `blunder`.
    pub grade: Option<String>,
    /// The expected points that the move gave up, on the sizes where the engine knows them.
    pub points_lost: Option<u64>,
    /// The added chance of dying soon, from 0 to 1.
    pub risk_added: f32,
    /// Whether it was the only legal move.
    pub forced: bool,
    /// The move's [loss](crate::Cost::loss), from 0 to 1, which decides its grade.
    pub share_lost: f32,
    /// Whether a table of perfect play judged it.
    pub exact: bool,
    /// The formations that cover the board before it.
    pub formations: Vec<FormationRow>,
}

impl MoveRow {
    /// Makes the row from a move's number and its judgement.
    pub fn new(number: usize, judgement: &Judgement) -> Self {
        Self {
            number,
            played: judgement.played().letter(),
            best: judgement.best().letter(),
            grade: judgement.grade().map(|grade| grade.to_string()),
            points_lost: judgement.cost().points.map(|points| points.round() as u64),
            risk_added: (judgement.cost().risk * 1e4).round() / 1e4,
            forced: judgement.is_forced(),
            share_lost: (judgement.cost().loss * 1e4).round() / 1e4,
            exact: judgement.assessment().is_exact(),
            formations: Vec::new(),
        }
    }
}
