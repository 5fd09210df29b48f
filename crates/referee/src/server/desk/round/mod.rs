//! One transaction's worth of requests, and what is to be said if it commits.

mod entering;
mod playing;

use std::sync::Arc;

use replay2048_record::Moment;
use replay2048_record::seal::Signer;
use rusqlite::Connection;

use super::live::Broadcast;
use super::memory::Memory;
use super::seats::{Seat, Seats, Stage};
use super::{Line, Out, Said};
use crate::Phase;
use crate::protocol::{Refusal, RefusalKind, Reply, Request};
use crate::store::contests::{self, Contest};
use crate::store::{self, Counters, Fault, Stored, attempts, players};

/// Recent moves are filed away when there are this many.
const MOST_RECENT_MOVES: usize = 100_000;

pub(super) struct Round<'a> {
    db: &'a Connection,
    signer: &'a Signer,
    memory: &'a mut Memory,
    seats: &'a mut Seats,
    now: Moment,
    outbox: Outbox,
}

/// What may be said once the round is committed.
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
    /// It changed nothing, and the round goes on.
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

impl<'a> Round<'a> {
    pub(super) fn begin(
        db: &'a Connection,
        signer: &'a Signer,
        memory: &'a mut Memory,
        seats: &'a mut Seats,
        counters: Counters,
    ) -> Stored<Self> {
        let mut round =
            Self { db, signer, memory, seats, now: Moment::now(), outbox: Outbox::default() };
        if !round.memory.is_up_to_date(counters, round.now) {
            round.catch_up()?;
        }
        Ok(round)
    }

    /// Closes the contests that are due, and takes up what the organiser has changed.
    fn catch_up(&mut self) -> Stored<()> {
        for contest in contests::all(self.db)?.iter().filter(|contest| contest.is_due(self.now)) {
            let sealed =
                contests::settle(self.db, self.signer, &mut self.memory.recent, contest, self.now)?;
            tracing::info!(contest = %contest.terms.name, sealed, "closing");
        }
        let all = contests::all(self.db)?;
        let (closed, others): (Vec<_>, Vec<_>) =
            all.iter().partition(|it| it.phase(self.now) == Phase::Closed);
        self.memory.next_close = others.iter().filter_map(|contest| contest.terms.closes).min();
        self.memory
            .live
            .retain(|_, live| closed.iter().all(|it| it.terms.name != live.stored.attempt.contest));
        self.memory.contests =
            all.into_iter().map(|contest| (contest.id, contest.into())).collect();
        self.memory.counters = Some(store::counters(self.db)?);
        self.seats
            .all()
            .cloned()
            .collect::<Vec<_>>()
            .into_iter()
            .try_for_each(|seat| self.review_seat(seat))
    }

    fn review_seat(&mut self, seat: Seat) -> Stored<()> {
        if !players::has_same_token(self.db, &seat.player)? {
            self.seats.remove(seat.player.id);
            self.tell(
                &seat.line,
                Said::Last(RefusalKind::BadToken.saying("this invitation has been replaced")),
            );
        } else if self.contest(seat.contest)?.phase(self.now) == Phase::Closed {
            let news = match seat.stage {
                Stage::Playing { attempt } => {
                    Reply::Sealed(attempts::receipt(self.db, attempt)?.into())
                }
                Stage::Offered { .. } => Reply::Error(closed()),
                Stage::Done => return Ok(()),
            };
            self.tell(&seat.line, Said::Reply(news));
            self.seats.put(Seat { stage: Stage::Done, ..seat });
        }
        Ok(())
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
        let Some(seat) = self.seats.on(line.id) else {
            let Request::Hello(hello) = request else { return out_of_turn("hello comes first") };
            return self.hello(line, hello);
        };
        let (player, contest) = (seat.player.id, self.contest(seat.contest)?);
        match (request, seat.stage) {
            (Request::Hello(_), _) => out_of_turn("this connection has already said hello"),
            (_, Stage::Done) if contest.phase(self.now) == Phase::Closed => Err(closed().into()),
            (_, Stage::Done) => Err(no_attempts(&contest).into()),
            (&Request::Start { nonce }, Stage::Offered { number, secret }) => {
                Ok(self.start(seat.clone(), &contest, number, (secret, nonce))?)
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
        let recent = &mut self.memory.recent;
        if recent.count() >= MOST_RECENT_MOVES {
            recent.file_away(self.db)
        } else {
            recent.write(self.db)
        }?;
        Ok(self.outbox)
    }

    fn contest(&self, id: i64) -> Stored<Arc<Contest>> {
        self.memory.contests.get(&id).cloned().ok_or_else(|| Fault::damaged("a contest is gone"))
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
