//! The result of reading one game's file, which is kept so that the file need not be opened again.

use std::time::Duration;

use replay2048_record::{Facts, Replay, Report, Status, Timeline};
use serde::{Deserialize, Serialize};

use super::Bests;

/// The verdict on a game's file, and what the file holds.
#[derive(Clone, Debug)]
pub(super) struct ScanResult {
    pub(super) status: Status,
    pub(super) problems: Vec<String>,
    pub(super) facts: Option<Facts>,
    pub(super) details: Details,
}

/// What the library needs that [`Facts`] leaves out: the note, and figures from the move times.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Details {
    pub(super) note: Option<String>,
    pub(crate) timed_moves: u64,
    pub(crate) millis: u64,
    /// Each new largest tile and the milliseconds until it was made, if the game counts towards the
    /// bests.
    splits: Option<Vec<(u64, u64)>>,
}

impl ScanResult {
    pub(super) const UNREAD: Self =
        Self { status: Status::Unread, problems: Vec::new(), facts: None, details: Details::NONE };

    pub(super) fn new(report: &Report, details: Option<Details>) -> Self {
        let problem = report.verdict().err().map(ToString::to_string);
        Self {
            status: report.status(),
            problems: problem.into_iter().chain(report.notices().iter().cloned()).collect(),
            facts: report.facts().cloned(),
            details: details.unwrap_or(Details::NONE),
        }
    }

    /// Rebuilds a result from the cache, which holds only games that passed with no notice.
    pub(super) fn cached((facts, details): (Facts, Details)) -> Self {
        let status = Status::of_passed(facts.origin);
        Self { status, problems: Vec::new(), facts: Some(facts), details }
    }

    pub(super) fn add_to(&self, bests: &mut Bests) {
        if let (Some(facts), Some(splits)) = (&self.facts, &self.details.splits) {
            let as_time = |&(tile, millis): &(u64, u64)| (tile, Duration::from_millis(millis));
            let splits: Vec<_> = splits.iter().map(as_time).collect();
            bests.add_result(facts.variant, facts.score, &splits);
        }
    }
}

impl Details {
    const NONE: Self = Self { note: None, timed_moves: 0, millis: 0, splits: None };

    /// Only the player's own games count towards the bests, and sealed ones that they may claim. So only
    /// those are replayed for their splits.
    pub(super) fn of(replay: &Replay, is_own: bool) -> Self {
        let may_count = is_own || replay.seal_bytes().is_some();
        let splits =
            if may_count { Bests::splits_of(&Timeline::new(replay.clone())) } else { None };
        let in_millis = |(tile, time): (u64, Duration)| (tile, time.as_millis() as u64);
        Self {
            note: replay.note().map(str::to_owned),
            timed_moves: replay.times().flatten().count() as u64,
            millis: replay.times().flatten().map(u64::from).sum(),
            splits: splits.map(|splits| splits.into_iter().map(in_millis).collect()),
        }
    }
}
