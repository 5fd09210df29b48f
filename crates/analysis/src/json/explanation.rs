//! The JSON for the explanation of a mark, and for the account of a game's end.

use replay2048_core::{Size, Spawn};
use serde::Serialize;

use super::rounded;
use crate::{Explanation, LossAccount, Variation};

/// Rows of tile values, 0 for empty.
type Rows = Vec<Vec<u64>>;

/// Why a move was bad.
#[derive(Clone, Debug, Serialize)]
pub struct ExplanationRow {
    /// The explanation in a few sentences.
    pub text: String,
    /// The board before the move.
    pub board: Rows,
    /// The spawns that punish the played move, the worst first.
    pub punishing: Vec<PunishingRow>,
    /// The chance, from 0 to 1, that one of them comes.
    pub punishing_chance: f32,
    /// The played move with a punishing spawn, and the best play after it.
    pub played_line: Vec<LineMoveRow>,
    /// The best move, and the best play after it.
    pub best_line: Vec<LineMoveRow>,
}

/// A new tile.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SpawnRow {
    /// Its row, counted from 0.
    pub row: usize,
    /// Its column, counted from 0.
    pub column: usize,
    /// Its value.
    pub tile: u64,
}

/// A spawn that punishes a move.
#[derive(Clone, Debug, Serialize)]
pub struct PunishingRow {
    /// The new tile.
    #[serde(flatten)]
    pub spawn: SpawnRow,
    /// The chance that it comes, from 0 to 1.
    pub chance: f32,
    /// Whether it leaves no move.
    pub over: bool,
    /// The points still to come after it, on the sizes where the engine knows them.
    pub points: Option<f64>,
    /// The risk of the best reply to it.
    pub risk: f32,
}

/// One move of a line of play.
#[derive(Clone, Debug, Serialize)]
pub struct LineMoveRow {
    /// The move's letter.
    pub direction: char,
    /// The board after the slide.
    pub slid: Rows,
    /// The new tile that is then added.
    pub spawn: SpawnRow,
}

/// How a game came to its end.
#[derive(Clone, Debug, Serialize)]
pub struct EndingRow {
    /// The account in a few sentences.
    pub text: String,
    /// The number of the last move that was made from a sound position.
    pub from_move: usize,
    /// The numbers of the marked moves from then on.
    pub errors: Vec<usize>,
    /// The spawns that did the most harm, in order. The last one ended the game.
    pub spawns: Vec<BadSpawnRow>,
}

/// A spawn that did much to end a game.
#[derive(Clone, Debug, Serialize)]
pub struct BadSpawnRow {
    /// The number of the move that it followed.
    pub after_move: usize,
    /// The new tile.
    #[serde(flatten)]
    pub spawn: SpawnRow,
    /// The chance, from 0 to 1, of a spawn that bad or worse.
    pub chance: f32,
    /// The share of the prospects that it took away.
    pub share_lost: f32,
}

impl SpawnRow {
    fn new(spawn: Spawn, size: Size) -> Self {
        let (row, column) = size.locate(spawn.cell());
        Self { row, column, tile: spawn.tile() }
    }
}

impl ExplanationRow {
    /// Makes the row for an explanation.
    pub fn new(explanation: &Explanation) -> Self {
        let (size, judgement) = (explanation.board.size(), &explanation.judgement);
        let punishing = explanation.punishing.iter().map(|outcome| {
            let if_over = judgement.outlook().points.map(|_| 0.0);
            let points = outcome.outlook.map_or(if_over, |outlook| outlook.points);
            PunishingRow {
                spawn: SpawnRow::new(outcome.spawn, size),
                chance: rounded(outcome.chance),
                over: outcome.outlook.is_none(),
                points: points.map(|points| judgement.assessment().shown(points).as_json()),
                risk: outcome.outlook.map_or(1.0, |outlook| outlook.risk),
            }
        });
        let rows = |line: &Variation| {
            let rows = line.iter().map(|step| LineMoveRow {
                direction: step.direction.letter(),
                slid: step.afterstate.rows(),
                spawn: SpawnRow::new(step.spawn, size),
            });
            rows.collect()
        };
        Self {
            text: explanation.sentences().join(" "),
            board: explanation.board.rows(),
            punishing: punishing.collect(),
            punishing_chance: rounded(explanation.punishing_chance()),
            played_line: rows(&explanation.played_line),
            best_line: rows(&explanation.best_line),
        }
    }
}

impl EndingRow {
    /// Makes the row for an account of a game's end.
    pub fn new(ending: &LossAccount) -> Self {
        let spawns = ending.spawns.iter().map(|bad| BadSpawnRow {
            after_move: bad.after_move,
            spawn: SpawnRow::new(bad.spawn, ending.last_board.size()),
            chance: rounded(bad.chance),
            share_lost: rounded(bad.loss),
        });
        Self {
            text: ending.sentences().join(" "),
            from_move: ending.from.0,
            errors: ending.errors.iter().map(|&(number, _)| number).collect(),
            spawns: spawns.collect(),
        }
    }
}
