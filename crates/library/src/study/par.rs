//! The rate of success that a drill's results are held against.

use std::fmt;
use std::iter::Sum;
use std::ops::ControlFlow;

use replay2048_analysis::Engine;
use replay2048_analysis::tables::{Formation, FormationTable};
use replay2048_record::text::grouped;

use super::{Drill, Goal, Outcome};

const MOST_PLAY_OUTS: usize = 400;
/// No play-out starts after this many moves in all, which take a minute or so on 4x4.
const MOST_MOVES: usize = 200_000;
/// A goal is out of reach if it is made less than once in this many tries.
const TRIES_TO_REACH: usize = 20;
/// Standard deviations on each side of a 95% interval.
const Z: f64 = 1.96;

/// How often the best player at hand reaches a drill's goal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Par {
    /// The exact chance, from 0 to 1, for perfect play that keeps this formation.
    Table(Formation, f64),
    /// What the engine achieved. It plays as in any game, and is not told the goal.
    Engine(Tally),
}

impl Par {
    /// From a table whose target is the goal, or else by play-outs on fixed seeds.
    ///
    /// `progress` gets the result so far, if there is one, before each move. If it breaks off, that
    /// is the answer.
    pub fn of(
        drill: &Drill,
        formations: &[FormationTable],
        engine: &mut Engine,
        mut progress: impl FnMut(Option<Self>) -> ControlFlow<()>,
    ) -> Option<Self> {
        if let Some(par) = formations.iter().find_map(|table| Self::in_table(drill, table)) {
            return Some(par);
        }
        let (mut tally, mut moves, mut par) = (Tally::default(), 0, None);
        while tally.tries < MOST_PLAY_OUTS && moves < MOST_MOVES {
            let mut attempt = drill.start(tally.tries as u64);
            while attempt.outcome().is_none() {
                if progress(par).is_break() {
                    return par;
                }
                let best = engine.assess(attempt.game().board()).best()?;
                attempt.play(best).ok()?;
            }
            moves += attempt.game().moves();
            tally.add(attempt.outcome() == Some(Outcome::Success));
            par = Some(Self::Engine(tally));
        }
        par
    }

    fn in_table(drill: &Drill, table: &FormationTable) -> Option<Self> {
        let formation =
            Some(table.formation()).filter(|it| Goal::Tile(it.target()) == drill.goal())?;
        let best = table.chances(drill.board())?.into_iter().flatten().reduce(f32::max)?;
        Some(Self::Table(formation, best.into()))
    }

    /// From 0 to 1.
    pub fn rate(self) -> f64 {
        match self {
            Self::Table(_, chance) => chance,
            Self::Engine(tally) => tally.rate().unwrap_or(0.0),
        }
    }
}

impl Drill {
    /// This drill, or the first easier one whose [`Par`] is not hopeless: under 5% by a table, or no
    /// success in the first 20 play-outs.
    ///
    /// `go_on` is asked before each move. The answer is `None` if it breaks off.
    pub fn within_reach(
        mut self,
        formations: &[FormationTable],
        engine: &mut Engine,
        mut go_on: impl FnMut() -> ControlFlow<()>,
    ) -> Option<Self> {
        loop {
            let par = Par::of(&self, formations, engine, |so_far| match so_far {
                Some(Par::Engine(it)) if it.successes > 0 || it.tries >= TRIES_TO_REACH => {
                    ControlFlow::Break(())
                }
                _ => go_on(),
            });
            go_on().continue_value()?;
            let is_hopeless = par?.rate() < 1.0 / TRIES_TO_REACH as f64;
            let Some(easier) = self.easier().filter(|_| is_hopeless) else { return Some(self) };
            self = easier;
        }
    }
}

/// A count of tries, and of those that succeeded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// All of them.
    pub tries: usize,
    /// Those that succeeded.
    pub successes: usize,
}

impl Tally {
    pub(crate) fn add(&mut self, is_success: bool) {
        self.tries += 1;
        self.successes += usize::from(is_success);
    }

    /// The share that succeeded, from 0 to 1. `None` with no tries.
    pub fn rate(self) -> Option<f64> {
        (self.tries > 0).then(|| self.successes as f64 / self.tries as f64)
    }

    /// Wilson's 95% interval for the true rate, which holds up with few tries and near 0 and 1.
    pub fn interval(self) -> Option<[f64; 2]> {
        let (rate, tries) = (self.rate()?, self.tries as f64);
        let pull = Z * Z / tries;
        let spread = (pull * rate * (1.0 - rate) + pull * pull / 4.0).sqrt();
        Some([-spread, spread].map(|it| ((rate + pull / 2.0 + it) / (1.0 + pull)).clamp(0.0, 1.0)))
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
        tallies.fold(Self::default(), |sum, it| Self {
            tries: sum.tries + it.tries,
            successes: sum.successes + it.successes,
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
