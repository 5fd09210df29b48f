//! What the writer keeps between batches, so as not to read it again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use replay2048_record::Moment;
use tokio::sync::watch;

use super::live::{Feed, Live};
use crate::Result;
use crate::store::attempts::Watched;
use crate::store::contests::Contest;
use crate::store::moves::RecentMoves;
use crate::store::{Counters, Database};

/// It starts empty and out of date.
#[derive(Default)]
pub(super) struct Cache {
    /// As they were when `contests` was read.
    pub(super) counters: Option<Counters>,
    pub(super) contests: HashMap<i64, Arc<Contest>>,
    /// When the next contest closes.
    pub(super) next_close: Option<Moment>,
    pub(super) live: HashMap<i64, Live>,
    pub(super) recent: RecentMoves,
}

impl Cache {
    pub(super) fn is_up_to_date(&self, counters: Counters, now: Moment) -> bool {
        self.counters == Some(counters) && self.next_close.is_none_or(|close| now < close)
    }

    /// Read from the database the first time that it is needed. `None` if it is not under way.
    pub(super) fn live(
        &mut self,
        db: &Database,
        contest: &Contest,
        player: i64,
        attempt: i64,
        now: Moment,
    ) -> Result<Option<&mut Live>> {
        let place = match self.live.entry(attempt) {
            Entry::Occupied(live) => return Ok(Some(live.into_mut())),
            Entry::Vacant(place) => place,
        };
        let stored = db.attempt_under_way(contest, player)?.filter(|it| it.id == attempt);
        let Some(stored) = stored else { return Ok(None) };
        let steps = self.recent.steps(db, attempt)?;
        Ok(Some(place.insert(Live::new(stored, &steps, now)?)))
    }

    pub(super) fn feed(
        &mut self,
        db: &Database,
        watched: &Watched,
        presence: watch::Receiver<bool>,
        now: Moment,
    ) -> Result<Option<Feed>> {
        let steps = self.recent.steps(db, watched.id)?;
        let live = self.live(db, &watched.contest, watched.player_id, watched.id, now)?;
        Ok(live.map(|live| live.feed(steps, presence)))
    }
}
