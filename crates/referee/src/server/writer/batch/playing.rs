//! Handling `start`, `move` and `resign`.

use replay2048_contest::protocol::{Dealt, Reply, Tile};
use replay2048_core::Direction;
use replay2048_record::Moment;
use replay2048_record::seal::{Attempt, Ending};

use super::Batch;
use crate::server::writer::Response;
use crate::server::writer::live::LiveAttempt;
use crate::server::writer::sessions::{PlayerSession, Stage};
use crate::store::contests::Contest;
use crate::store::moves::Steps;
use crate::{Error, Result};

impl Batch<'_> {
    pub(super) fn start(
        &mut self,
        session: PlayerSession,
        contest: &Contest,
        number: u32,
        deal: ([u8; 32], [u8; 16]),
    ) -> Result<Response> {
        let mut attempt =
            Attempt::new(contest.terms.name, session.played_as.clone(), number, deal, self.now);
        attempt.is_bot = session.is_bot;
        let stored = self.tx.start_attempt(contest, session.player.id, attempt)?;
        tracing::debug!(contest = %contest.terms.name, player = ?session.player.name, attempt = number, "starting");
        self.cache.expect_window(stored.window_closes);
        let (attempt, live) = (stored.id, LiveAttempt::new(stored, &Steps::default(), self.now)?);
        let history =
            live.history(self.attempt_info(contest, &session, number, &deal.0)?, Steps::default());
        self.cache.live.insert(attempt, live);
        self.sessions.put(PlayerSession { stage: Stage::Playing { attempt }, ..session });
        Ok(Response::Game(history))
    }

    pub(super) fn play(
        &mut self,
        contest: &Contest,
        player: i64,
        attempt: i64,
        direction: Direction,
    ) -> Result<Response> {
        let live = self.live(contest, player, attempt)?;
        let Ok((turn, millis)) = live.play(direction) else {
            return Ok(Response::Reply(Reply::Blocked));
        };
        let ending = live.ending(contest.terms.count);
        let (number, score, over) = (live.game.moves(), live.game.score(), ending.is_some());
        let broadcast = live.broadcast(direction, millis);
        self.outbox.to_watchers.extend(broadcast);
        self.cache.recent.push(attempt, direction, millis);
        if number == 1 {
            self.tx.note_touch(player, attempt, self.now)?;
        }
        if let Some(ending) = ending {
            let (session, sealed) =
                self.seal(contest, player, attempt, ending, Moment::default())?;
            self.notify(&session.connection, sealed);
            self.offer_another(contest, session)?;
        }
        let spawn = Tile::of(turn.spawn, contest.terms.size);
        Ok(Response::Reply(Reply::Dealt(Dealt { number, direction, spawn, score, over })))
    }

    pub(super) fn resign(
        &mut self,
        contest: &Contest,
        player: i64,
        attempt: i64,
    ) -> Result<Response> {
        let live = self.live(contest, player, attempt)?;
        let ended = live.stored.attempt.started.after(live.elapsed());
        let (session, sealed) = self.seal(contest, player, attempt, Ending::Resigned, ended)?;
        self.offer_another(contest, session)?;
        Ok(sealed)
    }

    pub(super) fn live(
        &mut self,
        contest: &Contest,
        player: i64,
        attempt: i64,
    ) -> Result<&mut LiveAttempt> {
        self.cache.live(self.tx, contest, player, attempt, self.now)?.ok_or_else(gone)
    }

    /// Seals an attempt, which ends with its last move, or at `ended` if that is later.
    fn seal(
        &mut self,
        contest: &Contest,
        player: i64,
        attempt: i64,
        ending: Ending,
        ended: Moment,
    ) -> Result<(PlayerSession, Response)> {
        let stored = self.cache.live.remove(&attempt).ok_or_else(gone)?.stored;
        self.tx.seal_attempt(
            self.signer,
            &mut self.cache.recent,
            contest,
            &stored,
            (ending, ended),
        )?;
        let Attempt { contest, player: name, number, .. } = &stored.attempt;
        tracing::debug!(%contest, player = ?name, attempt = number, %ending, "sealing");
        let receipt = self.tx.receipt(attempt)?;
        Ok((
            self.sessions.of_player(player).ok_or_else(gone)?.clone(),
            Response::Reply(Reply::Sealed(receipt.into())),
        ))
    }

    pub(super) fn offer_another(
        &mut self,
        contest: &Contest,
        mut session: PlayerSession,
    ) -> Result<()> {
        if let Ok(offer) = self.offer(contest, &mut session, None)? {
            self.notify(&session.connection, offer);
        }
        self.sessions.put(session);
        Ok(())
    }
}

fn gone() -> Error {
    Error::damaged("an attempt under way is gone")
}
