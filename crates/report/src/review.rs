use replay2048_analysis::{Judgement, Review};
use serde::Serialize;

use crate::luck_figure;

/// The review of one game, as `analyze --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewRow {
    /// From 0 to 100, unless no move could be graded.
    pub accuracy: Option<f64>,
    /// In standard deviations.
    pub luck: f64,
    /// The move that did the most to end the game.
    pub turning_point: Option<usize>,
    /// The first move that the engine is too weak to grade.
    pub beyond_strength_from: Option<usize>,
    /// The moves that have a grade.
    pub marks: Vec<MoveRow>,
    /// Every move.
    pub moves: Vec<MoveRow>,
}

impl ReviewRow {
    /// From a game's review and its [luck](replay2048_analysis::luck).
    pub fn new(review: &Review, luck: f64) -> Self {
        let moves = || (1..).zip(review.judgements());
        Self {
            accuracy: review.accuracy().map(|accuracy| (accuracy * 10.0).round() / 10.0),
            luck: luck_figure(luck),
            turning_point: review.turning_point(),
            beyond_strength_from: moves()
                .find(|(_, judgement)| judgement.assessment().is_beyond_strength())
                .map(|(number, _)| number),
            marks: review.marks().map(MoveRow::new).collect(),
            moves: moves().map(MoveRow::new).collect(),
        }
    }
}

/// One move of a [`ReviewRow`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveRow {
    /// Counted from 1.
    #[serde(rename = "move")]
    pub number: usize,
    /// The letter of the move that was made.
    pub played: char,
    /// The letter of the engine's choice.
    pub best: char,
    /// `inaccuracy`, `mistake` or `blunder`.
    pub grade: Option<String>,
    /// Expected points, on the sizes where the engine knows them.
    pub points_lost: Option<u64>,
    /// The added chance of dying soon, from 0 to 1.
    pub risk_added: f32,
    /// Whether it was the only legal move.
    pub forced: bool,
}

impl MoveRow {
    fn new((number, judgement): (usize, &Judgement)) -> Self {
        Self {
            number,
            played: judgement.played().letter(),
            best: judgement.best().letter(),
            grade: judgement.grade().map(|grade| grade.to_string()),
            points_lost: judgement.cost().points.map(|points| points.round() as u64),
            risk_added: (judgement.cost().risk * 1e4).round() / 1e4,
            forced: judgement.is_forced(),
        }
    }
}
