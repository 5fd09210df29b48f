//! The JSON for a game's review.

use rayon::prelude::*;
use replay2048_core::Log;
use serde::Serialize;

use super::{DirectionRow, EndingRow, ExplanationRow, FormationRow, rounded};
use crate::flags::{luck, luck_figure};
use crate::tables::FormationTable;
use crate::{Engine, Judgement, Outlook, Review, Split};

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
    /// How many moves ahead each risk looks.
    pub risk_moves: usize,
    /// A sentence for each reason to trust the figures less.
    pub caveats: Vec<String>,
    /// The account of the game's end, if no move is left and the row has been explained.
    pub ending: Option<EndingRow>,
    /// The moves that have a grade.
    pub marks: Vec<MoveRow>,
    /// Every move.
    pub moves: Vec<MoveRow>,
}

impl ReviewRow {
    /// Makes the row for a game and its review.
    pub fn new(log: &Log, review: &Review) -> Self {
        let moves = (1..).zip(review.judgements());
        let moves = moves.map(|(number, judgement)| MoveRow::new(number, judgement)).collect();
        Self { moves, ..Self::without_moves(log, review) }
    }

    /// As [`Self::new`], but `moves` is left empty, which saves a row for each move of a long game.
    pub fn without_moves(log: &Log, review: &Review) -> Self {
        Self {
            accuracy: review.accuracy().map(|accuracy| (accuracy * 10.0).round() / 10.0),
            luck: luck_figure(luck(log)),
            turning_point: review.turning_point(),
            beyond_strength_from: (),
            exact: review.is_exact(),
            split: review.split().map(SplitRow::from),
            risk_moves: Outlook::RISK_MOVES,
            caveats: review.caveats(log.variant()).iter().map(ToString::to_string).collect(),
            ending: None,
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
            row.formations = FormationRow::all(tables, &step.before);
        }
        for mark in &mut self.marks {
            let row = self.moves.get(mark.number - 1);
            mark.formations = row.map_or(Vec::new(), |row| row.formations.clone());
        }
        self
    }

    /// Adds the account of the game's end, and an explanation to each of `marks`. The work is done on
    /// the current `rayon` pool.
    #[must_use]
    pub fn explained(mut self, log: &Log, review: &Review, engine: &Engine) -> Self {
        let mut game = log.start();
        let boards = self.marks.iter().map(|mark| {
            // A marked move was reached legally.
            let _ = log.advance(&mut game, mark.number - 1);
            *game.board()
        });
        let boards: Vec<_> = boards.collect();
        self.marks.par_iter_mut().zip(boards).for_each_init(
            || engine.clone(),
            |engine, (mark, board)| {
                let explanation = engine.explain(&board, &review.judgements()[mark.number - 1]);
                mark.why =
                    explanation.as_ref().map(|explanation| ExplanationRow::new(explanation).into());
            },
        );
        self.ending = engine.clone().explain_ending(log, review).as_ref().map(EndingRow::new);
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
    /// The added risk, from 0 to 1.
    pub risk_added: f32,
    /// Whether it was the only legal move.
    pub forced: bool,
    /// The move's [loss](crate::Cost::loss), from 0 to 1, which decides its grade.
    pub share_lost: f32,
    /// Whether a table of perfect play judged it.
    pub exact: bool,
    /// The formations that cover the board before it.
    pub formations: Vec<FormationRow>,
    /// The tile that each direction's `chance` is for, where a network judged.
    pub next_tile: Option<u64>,
    /// The figures for up, right, down and left on the board before it.
    pub directions: [DirectionRow; 4],
    /// The explanation, if this is one of a review's `marks`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Box<ExplanationRow>>,
}

impl MoveRow {
    /// Makes the row from a move's number and its judgement.
    pub fn new(number: usize, judgement: &Judgement) -> Self {
        Self {
            number,
            played: judgement.played().letter(),
            best: judgement.best().letter(),
            grade: judgement.grade().map(|grade| grade.to_string()),
            points_lost: judgement
                .cost()
                .points
                .map(|points| judgement.assessment().shown(points).rounded()),
            risk_added: rounded(judgement.cost().risk),
            forced: judgement.is_forced(),
            share_lost: rounded(judgement.cost().loss),
            exact: judgement.assessment().is_exact(),
            formations: Vec::new(),
            next_tile: judgement.assessment().next_tile(),
            directions: DirectionRow::all(judgement.assessment()),
            why: None,
        }
    }
}
