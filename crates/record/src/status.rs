//! The four verdicts that a replay can get.

use replay2048_core::Origin;

/// The verdict in one word. It displays as the `status` of JSON output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// These moves, from this seed or this referee, reach this score.
    Verified,
    /// The moves and the score are valid, but the spawns are listed and could have been chosen, or
    /// the board was set up.
    Legal,
    /// The file is damaged, has an illegal move, claims a false score, or is not the game asked
    /// for.
    Rejected,
    /// The file was not judged, because it could not be opened or is from a newer release.
    Unread,
}

impl Status {
    /// The status of a game that passes, which depends only on where its tiles come from.
    pub fn of_passed(origin: Origin) -> Self {
        if origin.is_checkable() { Self::Verified } else { Self::Legal }
    }

    /// Whether the moves and the score are valid: [`Verified`](Self::Verified) or
    /// [`Legal`](Self::Legal).
    pub fn is_pass(self) -> bool {
        match self {
            Self::Verified | Self::Legal => true,
            Self::Rejected | Self::Unread => false,
        }
    }
}
