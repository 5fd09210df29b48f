//! Perfect play, read from a table.
//!
//! A table holds classic points, so even under the `moves` rules the engine plays and judges for
//! classic points. Only a set-up start can lead to a board that the table does not hold, and the
//! engine searches such a board instead.

use replay2048_core::Board;

use super::risk::risks;
use super::{Assessment, Outlook, best_direction};
use crate::tables::Exact;

/// A table's values that are closer than this share differ only by rounding.
pub(crate) const TIE: f32 = 1e-6;

/// `None` if the table does not hold the board.
pub(super) fn assess(table: &Exact, board: &Board) -> Option<Assessment> {
    let values = table.move_values(board)?;
    let risks = risks(board, |board| match table.move_values(board) {
        Some(values) => best_direction(&values).into_iter().collect(),
        None => board.legal_moves().collect(),
    });
    let outlooks = std::array::from_fn(|direction| {
        Some(Outlook { points: Some(values[direction]?), chance: None, risk: risks[direction] })
    });
    Some(Assessment::exact(board, best_direction(&values), outlooks))
}
