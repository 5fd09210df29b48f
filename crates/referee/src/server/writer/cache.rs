//! What the writer keeps in memory between batches, to avoid reading it from the database again.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use replay2048_record::Moment;
use tokio::sync::watch;

use super::live::{Feed, LiveAttempt};
use crate::Result;
use crate::store::attempts::WatchedAttempt;
use crate::store::contests::Contest;
use crate::store::moves::RecentMoves;
use crate::store::{Counters, Database};

/// The writer's cache. A new one is empty, and counts as out of date.
#[derive(Default)]
pub(super) struct Cache {
    /// The database's counters when `contests` was read.
    pub(super) counters: Option<Counters>,
    /// The contests that have not closed, and any others that a connected player is in.
    pub(super) contests: HashMap<i64, Arc<Contest>>,
    /// When the next contest closes, or the next round opens.
    pub(super) next_change: Option<Moment>,
    /// No window with an attempt under way closes before this.
    pub(super) next_window: Option<Moment>,
    pub(super) live: HashMap<i64, LiveAttempt>,
    pub(super) recent: RecentMoves,
}

impl Cache {
    pub(super) fn is_up_to_date(&self, counters: Counters, now: Moment) -> bool {
        self.has_every_change(counters, now) && !self.has_window_closed(now)
    }

    pub(super) fn has_every_change(&self, counters: Counters, now: Moment) -> bool {
        self.counters == Some(counters) && self.next_change.is_none_or(|change| now < change)
    }

    pub(super) fn has_window_closed(&self, now: Moment) -> bool {
        self.next_window.is_some_and(|closes| closes <= now)
    }

    pub(super) fn expect_window(&mut self, closes: Option<Moment>) {
        self.next_window = self.next_window.into_iter().chain(closes).min();
    }

    /// Returns an attempt, which is read from the database on first use. Returns `None` if it is
    /// not under way.
    pub(super) fn live(
        &mut self,
        db: &Database,
        contest: &Contest,
        player: i64,
        attempt: i64,
        now: Moment,
    ) -> Result<Option<&mut LiveAttempt>> {
        let entry = match self.live.entry(attempt) {
            Entry::Occupied(live) => return Ok(Some(live.into_mut())),
            Entry::Vacant(entry) => entry,
        };
        let stored = db.attempt_under_way(contest, player)?.filter(|stored| stored.id == attempt);
        let Some(stored) = stored else { return Ok(None) };
        let steps = self.recent.steps(db, attempt)?;
        Ok(Some(entry.insert(LiveAttempt::new(stored, &steps, now)?)))
    }

    pub(super) fn feed(
        &mut self,
        db: &Database,
        watched: &WatchedAttempt,
        presence: watch::Receiver<bool>,
        now: Moment,
    ) -> Result<Option<Feed>> {
        let steps = self.recent.steps(db, watched.id)?;
        let live = self.live(db, &watched.contest, watched.player_id, watched.id, now)?;
        Ok(live.map(|live| live.feed(steps, presence)))
    }
}
