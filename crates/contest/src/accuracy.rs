//! A game's accuracy in standings, and how many games are reviewed to find it.

use replay2048_analysis::{Engine, Review};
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
    pub fn of(review: &Review) -> Self {
        let is_fit = review.weak_accuracy().is_none();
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
/// so only the leaders' games get one, unless all are asked for. The default admits no game.
#[derive(Clone, Debug, Default)]
pub struct ReviewBudget {
    moves: usize,
    /// The game that uses up the budget may go past it, if it has at most this many moves.
    longest_game: usize,
    refused: usize,
}

impl ReviewBudget {
    /// Enough for some seconds of work, and for one whole game by a strong player.
    pub fn leaders() -> Self {
        Self { moves: 10_000, longest_game: 30_000, refused: 0 }
    }

    /// Enough for every game.
    pub fn all() -> Self {
        Self { moves: usize::MAX, longest_game: usize::MAX, refused: 0 }
    }

    /// Takes a game's moves from the budget, if it has room for them.
    pub fn admits(&mut self, log: &Log) -> bool {
        let is_admitted = self.moves > 0 && log.moves().len() <= self.longest_game;
        if is_admitted {
            self.moves = self.moves.saturating_sub(log.moves().len());
        } else {
            self.refused += 1;
        }
        is_admitted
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
        Accuracy::of(&Review::of(log, self, || ()))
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
