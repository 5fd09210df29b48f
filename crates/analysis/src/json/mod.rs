//! Reviews and positions as `analyze --json` prints them. Keys may be added, but never changed.

mod explanation;
mod formation;
mod position;
mod review;
mod summary;

pub use self::explanation::{
    BadSpawnRow, EndingRow, ExplanationRow, LineMoveRow, PunishingRow, SpawnRow,
};
pub use self::formation::FormationRow;
pub use self::position::{DirectionRow, PositionRow};
pub use self::review::{MoveRow, ReviewRow, SplitRow};
pub use self::summary::SummaryRow;

/// A chance or a share, to four decimals.
fn rounded(share: f32) -> f32 {
    (share * 1e4).round() / 1e4
}
