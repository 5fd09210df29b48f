//! One transaction's worth of requests, and what is to be said if it commits.

mod catching_up;
mod entering;
mod playing;

use std::sync::Arc;

use replay2048_contest::Phase;
use replay2048_contest::protocol::{Refusal, RefusalKind, Request};
use replay2048_record::Moment;
use replay2048_record::seal::Signer;
use rusqlite::Connection;

use super::cache::Cache;
use super::live::Broadcast;
use super::sessions::{Sessions, Stage};
use super::{Line, Out, Said};
use crate::store::contests::Contest;
use crate::store::{Counters, Fault, Stored};

/// Recent moves are filed away when there are this many.
const MOST_RECENT_MOVES: usize = 100_000;

pub(super) struct Batch<'a> {
    db: &'a Connection,
    signer: &'a Signer,
    cache: &'a mut Cache,
    sessions: &'a mut Sessions,
    now: Moment,
    outbox: Outbox,
}

/// What may be said once the batch is committed.
#[derive(Default)]
pub(super) struct Outbox {
    to_players: Vec<(Line, Out)>,
    to_watchers: Vec<Broadcast>,
}

impl Outbox {
    pub(super) fn send(self) {
        for (line, out) in self.to_players {
            let _ = line.outbox.send(out);
        }
        self.to_watchers.into_iter().for_each(Broadcast::send);
    }
}

/// Why a request was not carried out.
enum Stop {
    /// It stored nothing, and the batch goes on.
    Refused(Refusal),
    Failed(Fault),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl<'a> Batch<'a> {
    pub(super) fn begin(
        db: &'a Connection,
        signer: &'a Signer,
        cache: &'a mut Cache,
        sessions: &'a mut Sessions,
        counters: Counters,
        now: Moment,
    ) -> Stored<Self> {
        let mut batch = Self { db, signer, cache, sessions, now, outbox: Outbox::default() };
        if !batch.cache.is_up_to_date(counters, now) {
            batch.catch_up()?;
        }
        Ok(batch)
    }

    pub(super) fn answer(&mut self, line: &Line, request: &Result<Request, Refusal>) -> Stored<()> {
        // The answer goes before any news that the request brings about.
        let place = self.outbox.to_players.len();
        let said = match request
            .as_ref()
            .map_err(|it| it.clone().into())
            .and_then(|it| self.carry_out(line, it))
        {
            Ok(said) => said,
            Err(Stop::Refused(refusal)) => refusal.into(),
            Err(Stop::Failed(fault)) => return Err(fault),
        };
        self.outbox.to_players.insert(place, (line.clone(), Out { said, is_answer: true }));
        Ok(())
    }

    fn carry_out(&mut self, line: &Line, request: &Request) -> Result<Said, Stop> {
        let out_of_turn = |words: &str| Err(RefusalKind::Malformed.saying(words).into());
        let Some(session) = self.sessions.on(line.id) else {
            let Request::Hello(hello) = request else { return out_of_turn("hello comes first") };
            return self.hello(line, hello);
        };
        let (player, contest) = (session.player.id, self.contest(session.contest)?);
        match (request, session.stage) {
            (Request::Hello(_), _) => out_of_turn("this connection has already said hello"),
            (_, Stage::Done) if contest.phase(self.now) == Phase::Closed => Err(closed().into()),
            (_, Stage::Done) => Err(no_attempts(&contest).into()),
            (&Request::Start { nonce }, Stage::Offered { number, secret, game }) => {
                let session = session.clone();
                self.check_offer(&contest, &session, number, game)?;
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

    pub(super) fn finish(self) -> Stored<Outbox> {
        let recent = &mut self.cache.recent;
        if recent.count() >= MOST_RECENT_MOVES {
            recent.file_away(self.db)
        } else {
            recent.write(self.db)
        }?;
        Ok(self.outbox)
    }

    fn contest(&self, id: i64) -> Stored<Arc<Contest>> {
        self.cache.contests.get(&id).cloned().ok_or_else(|| Fault::damaged("a contest is gone"))
    }

    fn tell(&mut self, line: &Line, said: Said) {
        self.outbox.to_players.push((line.clone(), Out { said, is_answer: false }));
    }
}

fn closed() -> Refusal {
    RefusalKind::Closed.saying("the contest has closed")
}

fn no_attempts(contest: &Contest) -> Refusal {
    RefusalKind::NoAttempts.saying(match contest.terms.attempts {
        Some(_) => "you have used all your attempts",
        None => "the contest has no room for more attempts without an invitation",
    })
}
