//! Par: the success rate that a player's results in a drill are compared with.

use std::fmt;
use std::iter::Sum;
use std::ops::ControlFlow;

use replay2048_analysis::Engine;
use replay2048_analysis::tables::{Formation, FormationTable};
use replay2048_record::text::grouped;

use super::{Drill, Goal, Outcome};

const MAX_PLAY_OUTS: usize = 400;
/// No play-out starts after this many moves in all, which take a minute or so on 4x4.
const MAX_TOTAL_MOVES: usize = 200_000;
/// A goal is out of reach if it is made less than once in this many tries.
const TRIES_TO_REACH: usize = 20;
/// Standard deviations on each side of a 95% interval.
const Z: f64 = 1.96;

/// How often the best available player, a table or the engine, reaches a drill's goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Par {
    /// The exact chance, from 0 to 1, for perfect play that keeps this formation.
    Table(Formation, f64),
    /// What the engine achieved. It plays as in any game, and is not told the goal.
    Engine(Tally),
}

impl Par {
    /// Looks up par in a table whose target is the drill's goal, or else estimates it by letting
    /// the engine play the drill on fixed seeds.
    ///
    /// `progress` is called before each move with the result so far, if there is one. If it returns
    /// `Break`, that result is returned.
    pub fn of(
        drill: &Drill,
        formations: &[FormationTable],
        engine: &mut Engine,
        mut progress: impl FnMut(Option<Self>) -> ControlFlow<()>,
    ) -> Option<Self> {
        if let Some(par) = formations.iter().find_map(|table| Self::from_table(drill, table)) {
            return Some(par);
        }
        let (mut tally, mut moves, mut par) = (Tally::default(), 0, None);
        while tally.tries < MAX_PLAY_OUTS && moves < MAX_TOTAL_MOVES {
            let mut attempt = drill.start(tally.tries as u64);
            while attempt.outcome().is_none() {
                if progress(par).is_break() {
                    return par;
                }
                let best = engine.best_move(attempt.game().board())?;
                attempt.play(best).ok()?;
            }
            moves += attempt.game().moves();
            tally.add(attempt.outcome() == Some(Outcome::Success));
            par = Some(Self::Engine(tally));
        }
        par
    }

    fn from_table(drill: &Drill, table: &FormationTable) -> Option<Self> {
        let formation = table.formation();
        if Goal::Tile(formation.target()) != drill.goal() {
            return None;
        }
        let best = table.chances(drill.board())?.into_iter().flatten().reduce(f32::max)?;
        Some(Self::Table(formation, best.into()))
    }

    /// The success rate, from 0 to 1.
    pub fn rate(self) -> f64 {
        match self {
            Self::Table(_, chance) => chance,
            Self::Engine(tally) => tally.rate().unwrap_or(0.0),
        }
    }
}

impl Drill {
    /// Returns this drill, made easier until its goal is not hopeless or cannot be made easier. A
    /// goal is hopeless if its [`Par`] is under 5% by a table, or if the first 20 play-outs all
    /// fail.
    ///
    /// `should_continue` is called before each move. If it returns `Break`, the result is `None`.
    pub fn within_reach(
        mut self,
        formations: &[FormationTable],
        engine: &mut Engine,
        mut should_continue: impl FnMut() -> ControlFlow<()>,
    ) -> Option<Self> {
        loop {
            let par = Par::of(&self, formations, engine, |so_far| match so_far {
                Some(Par::Engine(tally))
                    if tally.successes > 0 || tally.tries >= TRIES_TO_REACH =>
                {
                    ControlFlow::Break(())
                }
                _ => should_continue(),
            });
            should_continue().continue_value()?;
            let is_hopeless = par?.rate() < 1.0 / TRIES_TO_REACH as f64;
            match self.easier() {
                Some(easier) if is_hopeless => self = easier,
                _ => return Some(self),
            }
        }
    }
}

/// A count of tries, and of those that succeeded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The number of tries.
    pub tries: usize,
    /// The number of tries that succeeded.
    pub successes: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, is_success: bool) {
        self.tries += 1;
        self.successes += usize::from(is_success);
    }

    /// The share of tries that succeeded, from 0 to 1, or `None` if there are no tries.
    pub fn rate(self) -> Option<f64> {
        (self.tries > 0).then(|| self.successes as f64 / self.tries as f64)
    }

    /// The 95% Wilson score interval for the true rate. It stays accurate with few tries, and near
    /// 0 and 1.
    pub fn interval(self) -> Option<[f64; 2]> {
        let (rate, tries) = (self.rate()?, self.tries as f64);
        let pull = Z * Z / tries;
        let spread = (pull * rate * (1.0 - rate) + pull * pull / 4.0).sqrt();
        Some(
            [-spread, spread]
                .map(|offset| ((rate + pull / 2.0 + offset) / (1.0 + pull)).clamp(0.0, 1.0)),
        )
    }
}

/// Writes `7 of 10`.
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} of {}", grouped(self.successes as u64), grouped(self.tries as u64)))
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self {
            tries: sum.tries + tally.tries,
            successes: sum.successes + tally.successes,
        })
    }
}

/// Counts each `true` as a success.
impl FromIterator<bool> for Tally {
    fn from_iter<I: IntoIterator<Item = bool>>(results: I) -> Self {
        let mut tally = Self::default();
        results.into_iter().for_each(|is_success| tally.add(is_success));
        tally
    }
}
