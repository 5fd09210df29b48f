//! What is known of a game without opening it again.

use std::time::Duration;

use replay2048_record::{Facts, Replay, Report, Status, Timeline};
use serde::{Deserialize, Serialize};

use super::Bests;

/// What came of reading a game's file.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub(super) status: Status,
    pub(super) troubles: Vec<String>,
    pub(super) facts: Option<Facts>,
    pub(super) timing: Timing,
}

/// What statistics and personal bests need of a game's times, which [`Facts`] leaves out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(crate) timed_moves: u64,
    pub(crate) millis: u64,
    /// Tiles and milliseconds, if the game counts towards the bests.
    splits: Option<Vec<(u64, u64)>>,
}

impl Reading {
    pub(super) const NOT_YET: Self =
        Self { status: Status::Unread, troubles: Vec::new(), facts: None, timing: Timing::NONE };

    pub(super) fn new(report: &Report, timing: Option<Timing>) -> Self {
        let problem = report.verdict().err().map(ToString::to_string);
        Self {
            status: report.status(),
            troubles: problem.into_iter().chain(report.notices().iter().cloned()).collect(),
            facts: report.facts().cloned(),
            timing: timing.unwrap_or(Timing::NONE),
        }
    }

    /// Only games that pass with no notice are cached.
    pub(super) fn cached((facts, timing): (Facts, Timing)) -> Self {
        let status = Status::of_passed(facts.origin);
        Self { status, troubles: Vec::new(), facts: Some(facts), timing }
    }

    pub(super) fn add_to(&self, bests: &mut Bests) {
        if let (Some(facts), Some(splits)) = (&self.facts, &self.timing.splits) {
            let as_time = |&(tile, millis): &(u64, u64)| (tile, Duration::from_millis(millis));
            let splits: Vec<_> = splits.iter().map(as_time).collect();
            bests.add_result(facts.variant, facts.score, &splits);
        }
    }
}

impl Timing {
    const NONE: Self = Self { timed_moves: 0, millis: 0, splits: None };

    /// Only one's own games are played through again for their splits.
    pub(super) fn of(replay: &Replay, is_own: bool) -> Self {
        let splits = is_own.then(|| Bests::splits_of(&Timeline::new(replay.clone()))).flatten();
        let in_millis = |(tile, time): (u64, Duration)| (tile, time.as_millis() as u64);
        Self {
            timed_moves: replay.times().flatten().count() as u64,
            millis: replay.times().flatten().map(u64::from).sum(),
            splits: splits.map(|splits| splits.into_iter().map(in_millis).collect()),
        }
    }
}
