//! The JSON of a review for a web page, which has the marks but not every move.

use replay2048_core::Log;
use serde::Serialize;

use super::{EndingRow, MoveRow, ReviewRow, SplitRow};
use crate::{Engine, Review};

/// A [`ReviewRow`] without its list of every move. Keys that both have mean the same.
#[derive(Clone, Debug, Serialize)]
pub struct SummaryRow {
    accuracy: Option<f64>,
    luck: f64,
    turning_point: Option<usize>,
    beyond_strength_from: (),
    exact: bool,
    split: Option<SplitRow>,
    risk_moves: usize,
    caveats: Vec<String>,
    ending: Option<EndingRow>,
    marks: Vec<MoveRow>,
    marks_left_out: usize,
    /// Whether the engine had to estimate on a size that has a table of perfect play.
    pub table_missing: bool,
}

impl SummaryRow {
    /// The most marks in a summary. The costliest are kept.
    pub const MAX_MARKS: usize = 500;

    /// Sums up a game's review, and explains its costliest marks, up to `max_explained` of them. The
    /// work is done on the current `rayon` pool.
    pub fn new(log: &Log, review: &Review, engine: &Engine, max_explained: usize) -> Self {
        let mut row = ReviewRow::without_moves(log, review);
        let marks_left_out = row.marks.len().saturating_sub(Self::MAX_MARKS);
        let loss = |mark: &MoveRow| review.judgements()[mark.number - 1].cost().loss;
        row.marks.sort_by(|one, other| loss(other).total_cmp(&loss(one)));
        row.marks.truncate(Self::MAX_MARKS);
        let lesser = row.marks.split_off(row.marks.len().min(max_explained));
        row.marks.sort_by_key(|mark| mark.number);
        let mut row = row.explained(log, review, engine);
        row.marks.extend(lesser);
        row.marks.sort_by_key(|mark| mark.number);
        Self {
            accuracy: row.accuracy,
            luck: row.luck,
            turning_point: row.turning_point,
            beyond_strength_from: (),
            exact: row.exact,
            split: row.split,
            risk_moves: row.risk_moves,
            caveats: row.caveats,
            ending: row.ending,
            marks: row.marks,
            marks_left_out,
            table_missing: !row.exact && engine.lacks_table(log.variant().size()),
        }
    }
}
