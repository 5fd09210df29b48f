//! The reasons why a bot's game ends.

use std::fmt;
use std::process::ExitStatus;
use std::time::Duration;

use replay2048_core::Direction;
use replay2048_record::seal;

/// Why a bot's game ended. It displays as the reason in words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// No move is left.
    Over,
    /// The game reached the maximum number of moves.
    MaxMoves,
    /// The caller asked for the game to stop.
    Interrupted,
    /// The bot gave no answer within this time.
    Stalled(Duration),
    /// The bot exited with this status. With `None`, it closed its output but kept running.
    Died(Option<ExitStatus>),
    /// The bot sent more than one line for a board, or a very long one.
    Flooded,
    /// The bot's answer was not a move. This holds the start of that answer.
    BadAnswer(String),
    /// The bot's move changes nothing.
    IllegalMove(Direction),
    /// A referee ended the game while moves were left.
    Sealed(seal::Ending),
}

impl Ending {
    /// The name of [`Ending::IllegalMove`].
    pub(crate) const ILLEGAL_MOVE: &str = "illegal_move";

    /// The value of the key `ending` in JSON output.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Over => "over",
            Self::MaxMoves => "max_moves",
            Self::Interrupted => "interrupted",
            Self::Stalled(_) => "stalled",
            Self::Died(_) => "died",
            Self::Flooded => "flooded",
            Self::BadAnswer(_) => "bad_answer",
            Self::IllegalMove(_) => Self::ILLEGAL_MOVE,
            Self::Sealed(ending) => ending.name(),
        }
    }

    /// Whether the bot is to blame.
    pub fn is_fault(&self) -> bool {
        !matches!(self, Self::Over | Self::MaxMoves | Self::Interrupted | Self::Sealed(_))
    }

    /// Whether the game ran its course, with no fault and no interruption.
    pub(crate) fn is_complete(&self) -> bool {
        !self.is_fault() && *self != Self::Interrupted
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Over => f.write_str("game over"),
            Self::MaxMoves => f.write_str("stopped at the most moves allowed"),
            Self::Interrupted => f.write_str("interrupted"),
            Self::Stalled(timeout) => {
                write!(
                    f,
                    "the bot gave no answer within {timeout:?}; does it flush its output, or need a longer timeout?"
                )
            }
            Self::Died(Some(status)) => {
                write!(f, "the bot exited before the game was over ({status})")
            }
            Self::Died(None) => f.write_str("the bot closed its output before the game was over"),
            Self::Flooded => {
                f.write_str("the bot flooded its output with more than one short line for a board")
            }
            Self::BadAnswer(answer) => {
                write!(f, "the bot answered {answer:?}, which is not a move")
            }
            Self::IllegalMove(direction) => {
                write!(f, "the bot played an illegal move: {direction} changes nothing")
            }
            Self::Sealed(ending) => f.write_str(match ending {
                seal::Ending::Target => "reached the race's tile",
                seal::Ending::Closed => "the contest closed",
                seal::Ending::Limit => "stopped at the most moves that the referee allows",
                seal::Ending::Stopped => "stopped by the organiser",
                other => other.name(),
            }),
        }
    }
}

impl std::error::Error for Ending {}
