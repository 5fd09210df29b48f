//! The flags that one game can earn by itself: `lucky` and `engine`.
//!
//! `luck` measures the spawns, and `assistance` looks for an engine's help. A new flag gets a module
//! beside them, and a line in [`Flags::raised`].

mod assistance;
mod luck;

use replay2048_core::{Log, Size};
use serde::{Deserialize, Serialize};

pub use self::assistance::EngineEvidence;
pub use self::luck::{SUSPICIOUS_LUCK, luck, suspicious_luck};

/// What one game shows, by itself, of how it was played.
#[derive(Clone, Debug, PartialEq)]
pub struct Flags {
    size: Size,
    luck: f64,
    engine: Option<EngineEvidence>,
}

/// A reason to look at a game. It is never proof, and never costs a game its rank.
///
/// In JSON it is the pair `[name, evidence]`, which is how a referee stores it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Flag {
    /// One word, for programs.
    pub name: String,
    /// A sentence, for people.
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
        Self { engine: EngineEvidence::find(log, times), ..Self::of_declared_bot(log) }
    }

    /// Checks only the luck, for a player who is known to be a program.
    pub fn of_declared_bot(log: &Log) -> Self {
        Self { size: log.variant().size(), luck: luck_figure(luck(log)), engine: None }
    }

    /// In standard deviations, to two decimals.
    pub fn luck(&self) -> f64 {
        self.luck
    }

    /// The flags that the game has earned.
    pub fn raised(&self) -> Vec<Flag> {
        let luck = self.luck;
        let lucky = suspicious_luck(self.size).filter(|&bar| luck >= bar).map(|_| Flag {
            name: "lucky".into(),
            evidence: format!(
                "its spawns were {luck:.1} standard deviations kinder than chance, as if they were seen ahead"
            ),
        });
        let engine =
            self.engine.as_ref().map(|it| Flag { name: "engine".into(), evidence: it.to_string() });
        lucky.into_iter().chain(engine).collect()
    }
}

/// Two decimals, cut and not rounded, so that the figure shown always agrees with the flag.
pub(crate) fn luck_figure(luck: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (luck * 100.0).trunc() / 100.0 + 0.0
}
