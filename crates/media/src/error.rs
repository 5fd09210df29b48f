//! The error for a clip that cannot be rendered.

use replay2048_record::text::{counted, grouped};

/// Why a [`Clip`](crate::Clip) does not fit a game.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// The range ends before it starts.
    #[error("the range {from}..{to} is backwards: the earlier move comes first")]
    Backwards {
        /// The range's start.
        from: usize,
        /// The range's end.
        to: usize,
    },
    /// The range ends after the last legal move.
    #[error(
        "move {} is past the end: the game has {}",
        grouped(*to as u64),
        counted(*moves, "legal move")
    )]
    PastTheEnd {
        /// The range's end.
        to: usize,
        /// How many moves can be played.
        moves: usize,
    },
    /// This speed is not a number from 0.01 to 10,000.
    #[error("a speed is a number from 0.01 to 10000, not {0}")]
    Speed(f64),
}
