//! The flags that one game can earn by itself: `lucky` and `engine`.
//!
//! `luck` measures the spawns, and `assistance` looks for an engine's help. A new flag needs a
//! module beside them, a field in [`Flags`], and a line in [`Flags::raised`].

mod assistance;
mod luck;

use replay2048_core::{Log, Size};
use serde::{Deserialize, Serialize};

pub use self::assistance::EngineEvidence;
pub use self::luck::{SUSPICIOUS_LUCK, luck, suspicious_luck};
use crate::Engine;

/// The results of checking one game for flags.
#[derive(Clone, Debug, PartialEq)]
pub struct Flags {
    size: Size,
    luck: f64,
    engine: Option<EngineEvidence>,
    is_declared_bot: bool,
}

/// A reason to look at a game. It is never proof, and never costs a game its rank.
///
/// In JSON it is the pair `[name, evidence]`, which is how a referee stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Flag {
    /// The flag's name, one word for programs to match.
    pub name: String,
    /// The evidence, as a sentence for people.
    pub evidence: String,
}

impl From<(String, String)> for Flag {
    fn from((name, evidence): (String, String)) -> Self {
        Self { name, evidence }
    }
}

impl From<Flag> for (String, String) {
    fn from(flag: Flag) -> Self {
        (flag.name, flag.evidence)
    }
}

impl Flags {
    /// Checks a legal game. `times` are its moves' milliseconds, if a referee measured them.
    pub fn of(log: &Log, times: Option<&[u32]>) -> Self {
        let engine = EngineEvidence::find(log, times);
        Self { engine, is_declared_bot: false, ..Self::of_declared_bot(log) }
    }

    /// Checks only the luck, for a player who is known to be a program.
    pub fn of_declared_bot(log: &Log) -> Self {
        Self {
            size: log.variant().size(),
            luck: luck_figure(luck(log)),
            engine: None,
            is_declared_bot: true,
        }
    }

    /// Also checks the game for perfect play, if `engine` has the table for its size.
    pub fn check_for_perfect_play(&mut self, log: &Log, engine: &Engine) {
        if !self.is_declared_bot {
            self.engine = EngineEvidence::of_perfect_play(log, engine).or(self.engine.take());
        }
    }

    /// The game's [`luck`] in standard deviations, truncated to two decimals.
    pub fn luck(&self) -> f64 {
        self.luck
    }

    /// The flags that the game has earned.
    pub fn raised(&self) -> Vec<Flag> {
        let luck = self.luck;
        let mut flags = Vec::new();
        if suspicious_luck(self.size).is_some_and(|threshold| luck >= threshold) {
            flags.push(Flag {
            name: "lucky".into(),
            evidence: format!(
                "its spawns were {luck:.1} standard deviations kinder than chance, as if they were seen ahead"
            ),
        });
        }
        if let Some(evidence) = &self.engine {
            flags.push(Flag { name: "engine".into(), evidence: evidence.to_string() });
        }
        flags
    }
}

/// Truncates luck to two decimals. It is not rounded, so that the figure shown always agrees with
/// the flag.
pub(crate) fn luck_figure(luck: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (luck * 100.0).trunc() / 100.0 + 0.0
}
