//! Handling `hello`: offering or resuming an attempt.

use replay2048_contest::Count;
use replay2048_contest::protocol::{self, AttemptInfo, Hello, Offer, Refusal, RefusalKind, Reply};
use replay2048_contest::words::utc_with_seconds;
use replay2048_core::{Deal, Variant};

use super::{Batch, RequestError, replaced};
use crate::server::writer::sessions::{PlayerSession, Stage};
use crate::server::writer::{Connection, Response};
use crate::store::contests::Contest;
use crate::{Error, Result, limits, store};

impl Batch<'_> {
    pub(super) fn hello(
        &mut self,
        connection: &Connection,
        hello: &Hello,
    ) -> Result<Response, RequestError> {
        if hello.version != protocol::VERSION {
            let message =
                format!("this referee speaks version {} of the protocol", protocol::VERSION);
            return Err(RefusalKind::Malformed.saying(message).into());
        }
        let no_contest = || RefusalKind::NoContest.saying("there is no such contest");
        let contest = match self.tx.contest(hello.contest.parse().map_err(|_| no_contest())?) {
            Err(Error::NoContest(_)) => return Err(no_contest().into()),
            found => found?,
        };
        let (player, token) =
            self.identify(connection, &contest, hello).map_err(|error| match error {
                RequestError::Refused(Refusal {
                    kind: RefusalKind::BadToken | RefusalKind::Forbidden,
                    ..
                }) if contest.terms.private => no_contest().into(),
                error => error,
            })?;
        let mut session = PlayerSession {
            connection: connection.clone(),
            contest: contest.id,
            played_as: player.name.clone(),
            player,
            is_bot: hello.bot,
            stage: Stage::Done,
        };
        let response = match self.resume(&contest, &mut session)? {
            Some(resumed) => resumed,
            None => self.offer(&contest, &mut session, token)??,
        };
        if let Some(earlier) =
            self.sessions.of_player(session.player.id).map(|earlier| earlier.connection.clone())
        {
            self.notify(&earlier, Response::Last(replaced()));
        }
        self.sessions.put(session);
        Ok(response)
    }

    /// Whether uninvited players have reached the server's limit on their attempts. That limit does
    /// not apply if the terms limit each player's attempts.
    pub(super) fn is_full(&self, contest: &Contest) -> Result<bool> {
        Ok(contest.terms.attempts.is_none()
            && self.tx.uninvited_attempts(contest)? >= limits::OPEN_ATTEMPTS)
    }

    /// Resumes the player's attempt. Returns `None` if none is under way.
    fn resume(
        &mut self,
        contest: &Contest,
        session: &mut PlayerSession,
    ) -> Result<Option<Response>, RequestError> {
        let Some(stored) = self.tx.attempt_under_way(contest, session.player.id)? else {
            return Ok(None);
        };
        let (tx, attempt) = (self.tx, stored.id);
        let live = self.live(contest, session.player.id, attempt)?;
        if !live.allow_resuming() {
            return Err(RefusalKind::Limit
                .saying("this game was resumed only a moment ago; try again soon")
                .into());
        }
        if session.is_bot {
            tx.mark_as_bot(attempt)?;
            live.stored.attempt.is_bot = true;
        }
        (session.stage, session.played_as) = (Stage::Playing { attempt }, stored.attempt.player);
        let info =
            self.attempt_info(contest, session, stored.attempt.number, &stored.attempt.secret)?;
        let history =
            self.cache.live[&attempt].history(info, self.cache.recent.steps(tx, attempt)?);
        Ok(Some(Response::Game(history)))
    }

    /// The number of the player's next attempt, or why they have none.
    pub(super) fn next_attempt(
        &self,
        contest: &Contest,
        player: i64,
    ) -> Result<Result<u32, Refusal>> {
        let refusal = |message: &str| Ok(Err(RefusalKind::NoAttempts.saying(message)));
        if self.is_full(contest)? && !self.tx.is_invited(player)? {
            return refusal("the contest has no room for more attempts without an invitation");
        }
        let next = self.tx.attempts_started(player)?.checked_add(1);
        let allowed = self.tx.attempts_allowed(contest, player)?;
        let Some(number) = next.filter(|&next| allowed.is_none_or(|max| next <= max.get())) else {
            return refusal("you have used all your attempts");
        };
        match self.tx.window_closes(contest, player)? {
            Some(closes) if closes <= self.now => {
                refusal(&format!("your window closed at {}", utc_with_seconds(closes)))
            }
            _ => Ok(Ok(number)),
        }
    }

    /// Makes an offer of the player's next attempt, or says why they have none. The caller must store the
    /// session.
    pub(super) fn offer(
        &self,
        contest: &Contest,
        session: &mut PlayerSession,
        token: Option<String>,
    ) -> Result<Result<Response, Refusal>> {
        session.stage = Stage::Done;
        let number = match self.next_attempt(contest, session.player.id)? {
            Ok(number) => number,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let secret = store::random()?;
        session.stage = Stage::Offered { number, secret, game: game_of(contest) };
        session.played_as.clone_from(&session.player.name);
        let offer = Offer { info: self.attempt_info(contest, session, number, &secret)?, token };
        Ok(Ok(Response::Reply(Reply::Offer(offer.into()))))
    }

    /// Refuses to start an attempt that the organiser's changes or the clock have ruled out since it was offered.
    pub(super) fn check_offer(
        &mut self,
        contest: &Contest,
        session: &PlayerSession,
        game: (Variant, Count),
    ) -> Result<(), RequestError> {
        self.check_open(contest, session.is_bot)?;
        if let Err(refusal) = self.next_attempt(contest, session.player.id)? {
            self.sessions.put(PlayerSession { stage: Stage::Done, ..session.clone() });
            return Err(refusal.into());
        }
        if game != game_of(contest) {
            self.offer_another(contest, session.clone())?;
            let message = "the organiser has changed the terms since that offer; a new one follows";
            return Err(RefusalKind::Malformed.saying(message).into());
        }
        Ok(())
    }

    pub(super) fn attempt_info(
        &self,
        contest: &Contest,
        session: &PlayerSession,
        attempt: u32,
        secret: &[u8; 32],
    ) -> Result<AttemptInfo> {
        Ok(AttemptInfo {
            player: session.played_as.clone(),
            size: contest.terms.size,
            rules: contest.terms.rules,
            attempt,
            attempts: self.tx.attempts_allowed(contest, session.player.id)?,
            commitment: Deal::commitment(secret),
            window_closes: self.tx.window_closes(contest, session.player.id)?,
        })
    }
}

fn game_of(contest: &Contest) -> (Variant, Count) {
    (contest.terms.variant(), contest.terms.count)
}
