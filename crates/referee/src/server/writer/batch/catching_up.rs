//! Doing what the clock has made due, and applying the organiser's changes to the cache and the
//! sessions.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use replay2048_contest::Phase;
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply};

use super::{Batch, closed};
use crate::Result;
use crate::server::writer::Response;
use crate::server::writer::sessions::{PlayerSession, Stage};
use crate::store::contests::Contest;
use crate::store::moves::RecentMoves;

impl Batch<'_> {
    pub(super) fn catch_up(&mut self) -> Result<()> {
        let (tx, now) = (self.tx, self.now);
        self.cache.recent = RecentMoves::load(tx)?;
        for contest in tx.unsettled_contests()?.iter().filter(|contest| contest.is_due(now)) {
            let sealed = tx.close_contest(self.signer, &mut self.cache.recent, contest, now)?;
            tracing::info!(contest = %contest.terms.name, sealed, "closing");
        }
        tx.make_due_rounds(now)?;

        let contests = tx.unsettled_contests()?;
        let closes = contests.iter().filter_map(|contest| contest.terms.closes);
        self.cache.next_change = closes.chain(tx.next_round()?).min();
        self.cache.counters = Some(tx.counters()?);
        let contests = contests.into_iter().map(|contest| (contest.id, contest.into())).collect();
        let earlier = std::mem::replace(&mut self.cache.contests, contests);

        let under_way = tx.attempt_ids_under_way()?;
        self.forget_games(&earlier, &under_way);
        let sessions: Vec<PlayerSession> = self.sessions.all().cloned().collect();
        sessions.into_iter().try_for_each(|session| self.update_session(session, &under_way))?;
        self.close_windows()
    }

    /// Seals the attempts whose players' windows have closed, and notes when the next one does.
    pub(super) fn close_windows(&mut self) -> Result<()> {
        let contests =
            self.cache.contests.values().filter(|contest| contest.terms.window.is_some());
        self.cache.next_window = None;
        for contest in contests.cloned().collect::<Vec<_>>() {
            for sealed in
                self.tx.seal_overdue(self.signer, &mut self.cache.recent, &contest, self.now)?
            {
                self.cache.live.remove(&sealed.id);
                if let Some(session) = self.sessions.of_player(sealed.player).cloned() {
                    self.update_session(session, &HashSet::new())?;
                }
            }
            for attempt in self.tx.attempts_under_way(&contest)? {
                self.cache.expect_window(attempt.window_closes);
            }
        }
        Ok(())
    }

    /// Drops from the cache the games that have ended. It also drops those whose terms for watching
    /// have changed, which makes their relays check the terms again.
    fn forget_games(&mut self, earlier: &HashMap<i64, Arc<Contest>>, under_way: &HashSet<i64>) {
        let contests = self.cache.contests.values();
        let changed: Vec<_> = contests
            .filter(|new| {
                earlier.get(&new.id).is_some_and(|old| old.terms.watch != new.terms.watch)
            })
            .map(|contest| contest.terms.name)
            .collect();
        self.cache.live.retain(|id, live| {
            under_way.contains(id) && !changed.contains(&live.stored.attempt.contest)
        });
    }

    fn update_session(&mut self, session: PlayerSession, under_way: &HashSet<i64>) -> Result<()> {
        let Some(contest) = self.contest(session.contest)? else {
            self.dismiss(&session, RefusalKind::NoContest.saying("the contest has been deleted"));
            return Ok(());
        };
        let Some(player) = self.tx.readmit(&contest, &session.player)? else {
            let message = "this link or sign-in has been replaced or withdrawn";
            self.dismiss(&session, RefusalKind::BadToken.saying(message));
            return Ok(());
        };
        let is_renamed = player.name != session.player.name;
        let session = PlayerSession { player, ..session };
        if is_renamed {
            self.sessions.put(session.clone());
        }
        let is_closed = contest.phase(self.now) == Phase::Closed;
        match session.stage {
            Stage::Playing { attempt } if under_way.contains(&attempt) => return Ok(()),
            Stage::Playing { attempt } => {
                let receipt = self.tx.receipt(attempt)?;
                self.notify(&session.connection, Response::Reply(Reply::Sealed(receipt.into())));
            }
            Stage::Offered { .. } if is_closed => self.notify(&session.connection, closed().into()),
            // The offer is checked when it is accepted, since a `start` may be in flight.
            Stage::Offered { .. } => return Ok(()),
            Stage::Done => {}
        }
        if is_closed {
            self.sessions.put(PlayerSession { stage: Stage::Done, ..session });
            Ok(())
        } else {
            self.offer_another(&contest, session)
        }
    }

    pub(super) fn dismiss(&mut self, session: &PlayerSession, refusal: Refusal) {
        self.sessions.remove(session.player.id);
        self.notify(&session.connection, Response::Last(refusal));
    }
}
