//! Wald's sequential probability ratio test, of how often a player agrees with an engine.

use replay2048_core::{Board, Direction};

use super::choices::Choice;

/// A test between two hypotheses: the player is unaided, or uses an engine. Each gives a chance
/// that the player makes the engine's move, in the choices that the test counts.
pub(super) struct SequentialTest {
    /// Maps the number of legal moves to the chances of agreeing without an engine and with one.
    chances: fn(f64) -> (f64, f64),
    /// The likelihood ratio at which the test concludes that an engine was used.
    flag_at: f64,
    /// The likelihood ratio below which the test gives up.
    give_up_below: f64,
    /// The most boards that the engine is asked about.
    max_choices: usize,
    /// Whether a choice counts even if the engine's move is an obvious one.
    counts_obvious: bool,
}

/// The player made the engine's move in `agreed` of `tried` choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Agreement {
    pub(super) agreed: usize,
    pub(super) tried: usize,
}

impl SequentialTest {
    /// Tells our engine from a strong player. The moves are the only evidence here, so the
    /// threshold is high.
    pub(super) const HARD_CHOICES: Self = Self {
        chances: |_| (0.6, 0.87),
        flag_at: 1e5,
        give_up_below: 0.05,
        max_choices: 300,
        counts_obvious: false,
    };

    /// Tells a table of perfect play from a strong player, on choices that hardly matter.
    pub(super) const PERFECT_PLAY: Self = Self {
        chances: |_| (0.7, 0.98),
        flag_at: 1e5,
        give_up_below: 0.0,
        max_choices: usize::MAX,
        counts_obvious: true,
    };

    /// Tells any engine from a player who does not look at the board. It is used once the pace has
    /// ruled out a person who does look.
    pub(super) const ANY_SKILL: Self = Self {
        chances: |options| (1.0 / options, 1.0 / options + 0.15),
        flag_at: 1e3,
        give_up_below: 0.0,
        max_choices: usize::MAX,
        counts_obvious: false,
    };

    /// Like `ANY_SKILL`, but for our own engine, which takes far fewer moves to recognise.
    pub(super) const OUR_SKILL: Self = Self {
        chances: |options| (1.0 / options, 0.9),
        flag_at: 1e3,
        give_up_below: 0.01,
        max_choices: 100,
        counts_obvious: false,
    };

    /// Whether agreeing on this many more choices could raise the odds enough. If not, the engine need
    /// not search them.
    pub(super) fn can_still_flag(&self, odds: f64, choices: usize) -> bool {
        let gains = [2.0, 3.0, 4.0].map(self.chances).map(|(alone, helped)| helped / alone);
        let best = gains.into_iter().fold(1.0, f64::max).powf(choices as f64);
        // The margin is for rounding, so that this never changes an answer.
        1.01 * odds * best >= self.flag_at
    }

    /// Runs the test. If it concludes that an engine was used, it gives the agreement up to that
    /// point.
    pub(super) fn run(
        &self,
        choices: &[Choice],
        mut engine: impl FnMut(&Board) -> Option<Direction>,
    ) -> Option<Agreement> {
        // The odds are kept as a product, since logarithms are not rounded alike on every platform.
        let (mut odds, mut agreement) = (1.0, Agreement::default());
        let choices = &choices[..choices.len().min(self.max_choices)];
        for (asked, choice) in choices.iter().enumerate() {
            if !self.can_still_flag(odds, choices.len() - asked) {
                break;
            }
            let engine_move = engine(&choice.board)?;
            if !self.counts_obvious && choice.is_obvious(engine_move) {
                continue;
            }
            let (alone, helped) = (self.chances)(choice.options() as f64);
            let is_followed = choice.played == engine_move;
            odds *= if is_followed { helped / alone } else { (1.0 - helped) / (1.0 - alone) };
            agreement.agreed += usize::from(is_followed);
            agreement.tried += 1;
            if odds >= self.flag_at {
                return Some(agreement);
            } else if odds < self.give_up_below {
                break;
            }
        }
        None
    }
}
