//! Reviews and positions as `analyze --json` prints them. Keys may be added, but never changed.

mod formation;
mod position;
mod review;

pub use self::formation::FormationRow;
pub use self::position::{DirectionRow, PositionRow};
pub use self::review::{MoveRow, ReviewRow, SplitRow};
