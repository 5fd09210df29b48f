//! Wald's sequential test of how often a player follows an adviser.

use replay2048_core::{Board, Direction};

use super::choices::Choice;

/// Two accounts of a player, each a chance of following advice that is not obvious.
pub(super) struct Trial {
    /// From the number of legal moves, the chances without an engine and with one.
    chances: fn(f64) -> (f64, f64),
    /// The odds on an engine at which the trial finds one.
    found: f64,
    /// The odds at which it gives up.
    cleared: f64,
    /// The most boards that the adviser is asked about.
    most_asked: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Agreement {
    pub(super) agreed: usize,
    pub(super) tried: usize,
}

impl Trial {
    /// A strong player against our engine. Moves alone accuse here, so the odds asked are long.
    pub(super) const HARD_CHOICES: Self =
        Self { chances: |_| (0.6, 0.87), found: 1e5, cleared: 0.05, most_asked: 300 };

    /// A blind player against any engine, once the pace has ruled out a person who looks.
    pub(super) const ANY_SKILL: Self = Self {
        chances: |options| (1.0 / options, 1.0 / options + 0.15),
        found: 1e3,
        cleared: 0.0,
        most_asked: usize::MAX,
    };

    /// The same against our engine, which shows in far fewer moves.
    pub(super) const OUR_SKILL: Self = Self {
        chances: |options| (1.0 / options, 0.9),
        found: 1e3,
        cleared: 0.01,
        most_asked: 100,
    };

    /// The agreement that showed an engine, if any did.
    pub(super) fn run(
        &self,
        choices: &[Choice],
        mut adviser: impl FnMut(&Board) -> Option<Direction>,
    ) -> Option<Agreement> {
        // A product, since logarithms are not rounded alike on every platform.
        let (mut odds, mut agreement) = (1.0, Agreement::default());
        for choice in choices.iter().take(self.most_asked) {
            let advice = adviser(&choice.board)?;
            if choice.is_obvious(advice) {
                continue;
            }
            let (alone, helped) = (self.chances)(choice.options() as f64);
            let is_followed = choice.played == advice;
            odds *= if is_followed { helped / alone } else { (1.0 - helped) / (1.0 - alone) };
            agreement.agreed += usize::from(is_followed);
            agreement.tried += 1;
            if odds >= self.found {
                return Some(agreement);
            } else if odds < self.cleared {
                break;
            }
        }
        None
    }
}
