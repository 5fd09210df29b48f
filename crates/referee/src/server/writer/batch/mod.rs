//! A batch: the requests that share one transaction, and the messages to send if it commits.

mod catching_up;
mod entering;
mod identifying;
mod playing;

use std::sync::Arc;

use replay2048_contest::Phase;
use replay2048_contest::protocol::{Refusal, RefusalKind, Request};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;

use super::cache::Cache;
use super::live::Broadcast;
use super::sessions::{Sessions, Stage};
use super::{Connection, Outgoing, Response};
use crate::store::contests::Contest;
use crate::store::{Counters, Transaction};
use crate::{Error, Result};

/// Recent moves are compacted when there are this many.
const MAX_RECENT_MOVES: usize = 100_000;

pub(super) struct Batch<'a> {
    tx: &'a Transaction<'a>,
    signer: &'a Signer,
    cache: &'a mut Cache,
    sessions: &'a mut Sessions,
    now: Moment,
    outbox: Outbox,
}

/// The messages to send once the batch is committed.
#[derive(Default)]
pub(super) struct Outbox {
    to_players: Vec<(Connection, Outgoing)>,
    to_watchers: Vec<Broadcast>,
}

impl Outbox {
    pub(super) fn send(self) {
        for (connection, outgoing) in self.to_players {
            let _ = connection.outbox.send(outgoing);
        }
        self.to_watchers.into_iter().for_each(Broadcast::send);
    }
}

/// Why a request was not carried out.
enum RequestError {
    /// The request was refused. It changed no game, and the batch continues.
    Refused(Refusal),
    /// An internal error, which rolls back the whole batch.
    Failed(Error),
}

impl From<Refusal> for RequestError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Error> for RequestError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<'a> Batch<'a> {
    pub(super) fn begin(
        tx: &'a Transaction<'a>,
        signer: &'a Signer,
        cache: &'a mut Cache,
        sessions: &'a mut Sessions,
        counters: Counters,
        now: Moment,
    ) -> Result<Self> {
        let mut batch = Self { tx, signer, cache, sessions, now, outbox: Outbox::default() };
        if !batch.cache.has_every_change(counters, now) {
            batch.catch_up()?;
        } else if batch.cache.has_window_closed(now) {
            batch.close_windows()?;
        }
        Ok(batch)
    }

    pub(super) fn answer(
        &mut self,
        connection: &Connection,
        request: &Result<Request, Refusal>,
    ) -> Result<()> {
        // The answer must come before any notifications that the request causes.
        let index = self.outbox.to_players.len();
        let outcome = match request {
            Ok(request) => self.carry_out(connection, request),
            Err(refusal) => Err(refusal.clone().into()),
        };
        let response = match outcome {
            Ok(response) => response,
            Err(RequestError::Refused(refusal)) => refusal.into(),
            Err(RequestError::Failed(error)) => return Err(error),
        };
        self.outbox
            .to_players
            .insert(index, (connection.clone(), Outgoing { response, is_answer: true }));
        Ok(())
    }

    fn carry_out(
        &mut self,
        connection: &Connection,
        request: &Request,
    ) -> Result<Response, RequestError> {
        let out_of_turn = |message: &str| Err(RefusalKind::Malformed.saying(message).into());
        let Some(session) = self.sessions.of_connection(connection.id) else {
            let Request::Hello(hello) = request else { return out_of_turn("hello comes first") };
            return self.hello(connection, hello);
        };
        let (player, contest, stage) = (session.player.id, session.contest, session.stage);
        let contest = self.contest(contest)?.ok_or_else(|| Error::damaged("a contest is gone"))?;
        match (request, stage) {
            (Request::Hello(_), _) => out_of_turn("this connection has already said hello"),
            (_, Stage::Done) if contest.phase(self.now) == Phase::Closed => Err(closed().into()),
            (_, Stage::Done) => match self.next_attempt(&contest, player)? {
                Ok(_) => out_of_turn("no attempt is on offer"),
                Err(refusal) => Err(refusal.into()),
            },
            (&Request::Start { nonce }, Stage::Offered { number, secret, game }) => {
                let session = self.sessions.of_player(player).cloned();
                let session = session.ok_or_else(|| Error::damaged("a session is gone"))?;
                self.check_offer(&contest, &session, game)?;
                Ok(self.start(session, &contest, number, (secret, nonce))?)
            }
            (_, Stage::Offered { .. }) => out_of_turn("no attempt is under way; start one"),
            (Request::Start { .. }, Stage::Playing { .. }) => {
                out_of_turn("an attempt is already under way")
            }
            (&Request::Move { direction }, Stage::Playing { attempt }) => {
                Ok(self.play(&contest, player, attempt, direction)?)
            }
            (Request::Resign, Stage::Playing { attempt }) => {
                Ok(self.resign(&contest, player, attempt)?)
            }
        }
    }

    pub(super) fn finish(self) -> Result<Outbox> {
        let recent = &mut self.cache.recent;
        if recent.count() >= MAX_RECENT_MOVES {
            recent.compact(self.tx)
        } else {
            recent.write(self.tx)
        }?;
        Ok(self.outbox)
    }

    /// A contest, unless it has been deleted. One that has closed is read only if someone is still in it.
    fn contest(&mut self, id: i64) -> Result<Option<Arc<Contest>>> {
        if !self.cache.contests.contains_key(&id) {
            self.cache
                .contests
                .extend(self.tx.find_contest(id)?.map(|contest| (id, contest.into())));
        }
        Ok(self.cache.contests.get(&id).cloned())
    }

    fn notify(&mut self, connection: &Connection, response: Response) {
        self.outbox.to_players.push((connection.clone(), Outgoing { response, is_answer: false }));
    }
}

fn closed() -> Refusal {
    RefusalKind::Closed.saying("the contest has closed")
}

fn replaced() -> Refusal {
    RefusalKind::Replaced.saying("another connection has taken over")
}
