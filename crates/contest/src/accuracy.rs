//! A game's accuracy in standings, and how many games are reviewed to find it.

use replay2048_analysis::{Caveat, Engine, Review};
use replay2048_core::{Log, Size};

/// What standings know of a game's [accuracy](Review::accuracy).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Accuracy {
    /// The game has not been reviewed.
    #[default]
    Unreviewed,
    /// It has no accuracy that is fit to compare, since too few of its moves mattered.
    Unfit,
    /// A percentage, as `analyze` gives it.
    Percent(f64),
}

impl Accuracy {
    /// The accuracy in a review of a whole game.
    pub fn of(log: &Log, review: &Review) -> Self {
        let is_fit = !review.caveats(log.variant()).iter().any(Caveat::is_about_accuracy);
        review.accuracy().filter(|_| is_fit).map_or(Self::Unfit, Self::Percent)
    }

    /// The percentage to one decimal, if there is one.
    pub fn percent(self) -> Option<f64> {
        match self {
            Self::Percent(percent) => Some((percent * 10.0).round() / 10.0),
            Self::Unreviewed | Self::Unfit => None,
        }
    }

    /// The mean of those that are fit to compare. It is not known until every game is reviewed.
    pub fn mean(all: &[Self]) -> Self {
        let percents = all.iter().filter_map(|accuracy| match accuracy {
            Self::Percent(percent) => Some(percent),
            _ => None,
        });
        match percents.clone().count() {
            _ if all.contains(&Self::Unreviewed) => Self::Unreviewed,
            0 => Self::Unfit,
            count => Self::Percent(percents.sum::<f64>() / count as f64),
        }
    }
}

/// How many more moves may be reviewed. A review takes far longer than anything else in standings,
/// so only the leaders' games get one, unless all are asked for.
#[derive(Clone, Debug)]
pub struct ReviewBudget {
    moves: usize,
    refused: usize,
}

impl ReviewBudget {
    /// Enough for a few seconds of work.
    pub fn leaders() -> Self {
        Self { moves: 10_000, refused: 0 }
    }

    /// Enough for every game.
    pub fn all() -> Self {
        Self { moves: usize::MAX, refused: 0 }
    }

    /// Takes a game's moves from the budget, and says whether they fitted.
    pub fn admits(&mut self, log: &Log) -> bool {
        let left = self.moves.checked_sub(log.moves().len());
        self.moves = left.unwrap_or(self.moves);
        self.refused += usize::from(left.is_none());
        left.is_some()
    }

    /// How many games did not fit.
    pub fn refused(&self) -> usize {
        self.refused
    }
}

/// Lends standings the engine. This crate cannot load a table or cache a review by itself.
pub trait Analyst {
    /// The engine for a size, with its table if it has one.
    fn engine(&mut self, size: Size) -> Engine;

    /// Reviews a game, or leaves it unreviewed. It is called for the leaders' games first.
    fn accuracy(&mut self, log: &Log) -> Accuracy;
}

/// Reviews every game, with whatever tables the engine already has.
impl Analyst for Engine {
    fn engine(&mut self, _: Size) -> Engine {
        self.clone()
    }

    fn accuracy(&mut self, log: &Log) -> Accuracy {
        Accuracy::of(log, &Review::of(log, self, || ()))
    }
}

#[cfg(test)]
mod tests {
    use super::Accuracy::{Percent, Unfit, Unreviewed};
    use super::*;

    #[test]
    fn a_mean_waits_for_every_game_and_leaves_out_the_unfit() {
        assert_eq!(Accuracy::mean(&[Percent(90.0), Unfit, Percent(95.25)]).percent(), Some(92.6));
        assert_eq!(Accuracy::mean(&[Percent(90.0), Unreviewed]), Unreviewed);
        assert_eq!(Accuracy::mean(&[Unfit]), Unfit);
    }
}
