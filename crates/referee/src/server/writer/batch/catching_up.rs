//! Closing the contests that are due, and taking up what the organiser has changed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use replay2048_contest::Phase;
use replay2048_contest::protocol::{Refusal, RefusalKind, Reply};

use super::{Batch, closed};
use crate::server::writer::Said;
use crate::server::writer::sessions::{PlayerSession, Stage};
use crate::store::contests::{self, Contest};
use crate::store::moves::Recent;
use crate::store::{self, Stored, attempts, players};

impl Batch<'_> {
    pub(super) fn catch_up(&mut self) -> Stored<()> {
        let (db, now) = (self.db, self.now);
        self.cache.recent = Recent::load(db)?;
        for contest in contests::all(db)?.iter().filter(|contest| contest.is_due(now)) {
            let sealed = contests::settle(db, self.signer, &mut self.cache.recent, contest, now)?;
            tracing::info!(contest = %contest.terms.name, sealed, "closing");
        }

        let contests = contests::all(db)?;
        let unclosed = contests.iter().filter(|contest| contest.phase(now) != Phase::Closed);
        self.cache.next_close = unclosed.filter_map(|contest| contest.terms.closes).min();
        self.cache.counters = Some(store::counters(db)?);
        let contests = contests.into_iter().map(|contest| (contest.id, contest.into())).collect();
        let earlier = std::mem::replace(&mut self.cache.contests, contests);

        let under_way = attempts::ids_under_way(db)?;
        self.forget_games(&earlier, &under_way);
        let sessions: Vec<PlayerSession> = self.sessions.all().cloned().collect();
        sessions.into_iter().try_for_each(|session| self.review_session(session, &under_way))
    }

    /// Forgets the games that have ended. It also forgets those whose terms for watching have changed,
    /// which makes their watchers ask again.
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

    fn review_session(&mut self, session: PlayerSession, under_way: &HashSet<i64>) -> Stored<()> {
        let Some(contest) = self.cache.contests.get(&session.contest).cloned() else {
            self.dismiss(&session, RefusalKind::NoContest.saying("the contest has been deleted"));
            return Ok(());
        };
        if !players::has_same_token(self.db, &session.player)? {
            let words = "this invitation has been replaced or withdrawn";
            self.dismiss(&session, RefusalKind::BadToken.saying(words));
            return Ok(());
        }
        let is_closed = contest.phase(self.now) == Phase::Closed;
        match session.stage {
            Stage::Playing { attempt } if under_way.contains(&attempt) => return Ok(()),
            Stage::Playing { attempt } => {
                let receipt = attempts::receipt(self.db, attempt)?;
                self.tell(&session.line, Said::Reply(Reply::Sealed(receipt.into())));
            }
            Stage::Offered { .. } if is_closed => self.tell(&session.line, closed().into()),
            // The offer is checked when it is taken up, since a `start` may be on its way.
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

    fn dismiss(&mut self, session: &PlayerSession, refusal: Refusal) {
        self.sessions.remove(session.player.id);
        self.tell(&session.line, Said::Last(refusal));
    }
}
