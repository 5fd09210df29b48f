use replay2048_analysis::{EngineEvidence, luck, suspicious_luck};
use replay2048_core::Size;
use replay2048_record::Replay;

use crate::luck_figure;

/// What one game shows, by itself, of how it was played.
#[derive(Clone, Debug, PartialEq)]
pub struct Scrutiny {
    size: Size,
    luck: f64,
    engine: Option<EngineEvidence>,
}

/// A reason to look at a game. It is never proof, and never costs a game its rank.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    /// One word, for programs.
    pub name: &'static str,
    /// A sentence, for people.
    pub evidence: String,
}

impl Scrutiny {
    /// Studies a game that has passed verification. The result is the same on every run.
    pub fn of(replay: &Replay) -> Self {
        let log = replay.log();
        // Without a seal, the times are only the file's own word.
        let witnessed: Option<Vec<u32>> =
            replay.is_sealed().then(|| replay.times().collect()).flatten();
        // A program that declared itself to a referee has hidden nothing.
        let engine = if replay.is_sealed() && replay.is_bot() {
            None
        } else {
            EngineEvidence::find(log, witnessed.as_deref())
        };
        Self { size: log.variant().size(), luck: luck_figure(luck(log)), engine }
    }

    /// In standard deviations, to two decimals.
    pub fn luck(&self) -> f64 {
        self.luck
    }

    /// The flags that the game has earned.
    pub fn flags(&self) -> Vec<Flag> {
        let luck = self.luck;
        let lucky = suspicious_luck(self.size).filter(|&bar| luck >= bar).map(|_| Flag {
            name: "lucky",
            evidence: format!(
                "its spawns were {luck:.1} standard deviations kinder than chance, as if they were seen ahead"
            ),
        });
        let engine =
            self.engine.as_ref().map(|it| Flag { name: "engine", evidence: it.to_string() });
        lucky.into_iter().chain(engine).collect()
    }
}
