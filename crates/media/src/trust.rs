//! The words in which screens and web pages say how far a game can be trusted.
//!
//! Commands and JSON have shorter words of their own, such as those of
//! [`Status`](replay2048_record::Status). `docs/glossary.md` sets the two side by side.

use std::fmt;

use replay2048_core::Origin;
use replay2048_record::seal::RefereeKey;
use replay2048_record::text::grouped;
use replay2048_record::{Rejection, Verified};

/// The words for a game that is marked `assisted`. They do not name undo or hints, because a race
/// against a ghost, a take-over and an early review set the mark too.
pub const PLAYED_WITH_HELP: &str = "played with help";

/// How far a game can be trusted. It displays as the label that a player sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    /// The game is sealed with the expected key.
    Refereed,
    /// The game is sealed, but there was no key to compare the seal's key with.
    KeyNotChecked,
    /// The game is sealed with a key other than the expected one. Anyone can make a key.
    UnknownReferee,
    /// These moves, from this seed, reach this score.
    ScoreVerified,
    /// The moves and the score follow the rules, but the tiles or the first board came with the
    /// file. This is normal for other programs' games, so it is not a warning.
    ValidMoves,
    /// The game fails verification.
    Rejected,
}

impl Trust {
    /// The trust in a game with this verdict. A seal is compared with `expected_key`, if given.
    pub fn of(
        verdict: &Result<Verified, Rejection>,
        origin: Origin,
        expected_key: Option<RefereeKey>,
    ) -> Self {
        let Ok(verified) = verdict else { return Self::Rejected };
        match (verified.seal(), expected_key) {
            (Some(seal), Some(key)) if seal.key == key => Self::Refereed,
            (Some(_), Some(_)) => Self::UnknownReferee,
            _ => Self::of_passed(origin),
        }
    }

    /// The trust in a game that passed verification, when there is no key to expect.
    pub fn of_passed(origin: Origin) -> Self {
        match origin {
            Origin::Refereed => Self::KeyNotChecked,
            Origin::Seed(_) => Self::ScoreVerified,
            Origin::Listed | Origin::SetUp | Origin::ListedSetUp => Self::ValidMoves,
        }
    }
}

impl fmt::Display for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Refereed => "Refereed",
            Self::KeyNotChecked => "Refereed, if you trust the key",
            Self::UnknownReferee => "Unknown referee",
            Self::ScoreVerified => "Score verified",
            Self::ValidMoves => "Valid moves",
            Self::Rejected => "Rejected",
        })
    }
}

/// Where a game's tiles come from, such as `seed 42` or `tiles from the file`.
pub fn describe_origin(origin: Origin) -> String {
    match origin {
        Origin::Listed => "tiles from the file".into(),
        Origin::Refereed => "contest game".into(),
        Origin::Seed(_) | Origin::SetUp | Origin::ListedSetUp => origin.to_string(),
    }
}

/// Why a game is rejected, as a lower-case clause without a full stop.
pub fn why_rejected(rejection: &Rejection) -> String {
    match *rejection {
        Rejection::FalseClaim { claimed, found } => {
            format!(
                "the file says {} points, but its moves score {}",
                grouped(claimed),
                grouped(found)
            )
        }
        _ => rejection.to_string(),
    }
}
