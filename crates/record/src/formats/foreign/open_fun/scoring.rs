//! The ways in which the app's score differs from the usual one.

use std::fmt;

use replay2048_core::{Log, Step};

/// The app gives this tile the wrong value, `ODD_VALUE`, and doubles that for each larger tile.
const ODD_EXPONENT: u8 = 18;
const ODD_VALUE: u64 = 263_944;

/// How the app computed a score. Older versions gave a merge the value of one of its two tiles, and
/// an update leaves the score of a game in progress as it is.
pub(super) enum Scoring {
    Whole,
    Halved,
    HalvedUpTo { last_move: usize },
}

impl Scoring {
    /// Finds the scoring that gives these moves this score. Returns `None` if no version of the app
    /// does, even with an update in mid-game.
    pub(super) fn of(score: u64, log: &Log) -> Option<Self> {
        let whole: u64 = log.steps().map(|step| points(&step).whole).sum();
        let mut shortfall = whole.checked_sub(score)?;
        if shortfall == 0 {
            return Some(Self::Whole);
        }
        let (mut steps, mut last_move) = (log.steps(), 0);
        while shortfall > 0 {
            let Points { halved, whole } = points(&steps.next()?);
            shortfall = shortfall.checked_sub(whole - halved)?;
            last_move += 1;
        }
        let scores_later = steps.any(|step| step.turn.points > 0);
        Some(if scores_later { Self::HalvedUpTo { last_move } } else { Self::Halved })
    }
}

/// Ends the sentence "its score of 100 ...".
impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => f.write_str("has the app's own values for the tiles from 262144 up"),
            Self::Halved => f.write_str("is in the app's old half points"),
            Self::HalvedUpTo { last_move } => {
                write!(f, "is in the app's old half points up to move {last_move}")
            }
        }
    }
}

/// What one move earns in the app's older and newer versions.
struct Points {
    halved: u64,
    whole: u64,
}

fn points(step: &Step) -> Points {
    if step.turn.points < 1 << ODD_EXPONENT {
        return Points { halved: step.turn.points / 2, whole: step.turn.points };
    }
    let motions = step.before.motions(step.turn.direction);
    let merging = motions.iter().filter(|motion| motion.merges);
    let exponents = merging.map(|motion| step.before.exponents()[motion.from]);
    Points {
        halved: exponents.clone().map(value).sum(),
        whole: exponents.map(|exponent| value(exponent + 1)).sum(),
    }
}

fn value(exponent: u8) -> u64 {
    exponent.checked_sub(ODD_EXPONENT).map_or(1 << exponent, |doublings| ODD_VALUE << doublings)
}

#[cfg(test)]
mod tests {
    use replay2048_core::{Board, Direction, Game, Rules, Variant};

    use super::*;

    #[test]
    fn the_largest_tiles_earn_the_apps_own_values() {
        let mut step =
            Log::from_moves(Variant::default(), 42, "L".parse().unwrap()).steps().next().unwrap();
        for (tile, halved, whole) in
            [(65_536, 65_538, 131_076), (131_072, 131_074, 263_948), (262_144, 263_946, 527_892)]
        {
            step.before = Board::from_tiles("2x2".parse().unwrap(), &[tile, tile, 2, 2]).unwrap();
            step.turn =
                Game::from_board(step.before, Rules::Classic, 0).play(Direction::Left).unwrap();
            let points = points(&step);
            assert_eq!((points.halved, points.whole), (halved, whole));
        }
    }
}
