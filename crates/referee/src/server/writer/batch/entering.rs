//! Handling `hello`: identifying a player, and offering or resuming an attempt.

use replay2048_contest::protocol::{self, AttemptInfo, Hello, Offer, RefusalKind, Reply};
use replay2048_contest::{Count, Phase};
use replay2048_core::{Deal, Variant};

use super::{Batch, RequestError, closed, no_attempts};
use crate::server::writer::sessions::{PlayerSession, Stage};
use crate::server::writer::{Connection, Response};
use crate::store::contests::Contest;
use crate::store::players::{self, Player};
use crate::store::{self, names};
use crate::{Result, limits};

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
        let mut contests = self.cache.contests.values();
        let contest = contests
            .find(|contest| contest.terms.name.as_str().eq_ignore_ascii_case(&hello.contest))
            .cloned();
        let contest =
            contest.ok_or_else(|| RefusalKind::NoContest.saying("there is no such contest"))?;
        let (player, token) = self.identify(&contest, hello)?;
        let session = PlayerSession {
            connection: connection.clone(),
            contest: contest.id,
            player,
            is_bot: hello.bot,
            stage: Stage::Done,
        };
        let (stage, response) = match self.resume(&contest, &session)? {
            Some(resumed) => resumed,
            None => self
                .offer(&contest, &session.player, token)?
                .ok_or_else(|| no_attempts(&contest))?,
        };
        if let Some(earlier) =
            self.sessions.of_player(session.player.id).map(|earlier| earlier.connection.clone())
        {
            self.notify(
                &earlier,
                Response::Last(RefusalKind::Replaced.saying("another connection has taken over")),
            );
        }
        self.sessions.put(PlayerSession { stage, ..session });
        Ok(response)
    }

    /// Finds or adds the player. It also returns their token if they have just joined.
    fn identify(
        &self,
        contest: &Contest,
        hello: &Hello,
    ) -> Result<(Player, Option<String>), RequestError> {
        let bad_token = |message: &str| RequestError::from(RefusalKind::BadToken.saying(message));
        match (&hello.token, &hello.player) {
            (Some(token), _) => {
                let player = self.tx.player_with_token(contest, token)?;
                let player = player.ok_or_else(|| {
                    bad_token("that token is not for this contest, or has been replaced")
                })?;
                // A bot may finish its game even if the organiser has since banned bots.
                let starts_as_bot = hello.bot
                    && !self
                        .tx
                        .attempt_under_way(contest, player.id)?
                        .is_some_and(|stored| stored.attempt.is_bot);
                self.check_open(contest, starts_as_bot).map(|()| (player, None))
            }
            (None, _) if !contest.terms.open_entry => {
                Err(bad_token("this contest is by invitation, and needs a token"))
            }
            (None, None) => Err(bad_token("give a token, or a player's name to join under")),
            (None, Some(name)) => {
                self.check_open(contest, hello.bot)?;
                let (player, token) = self.join(contest, name, hello.join_key.as_deref())?;
                Ok((player, Some(token)))
            }
        }
    }

    fn check_open(&self, contest: &Contest, is_bot: bool) -> Result<(), RequestError> {
        let not_open = |message: String| Err(RefusalKind::NotOpen.saying(message).into());
        match contest.phase(self.now) {
            Phase::Closed => Err(closed().into()),
            Phase::NotOpen => not_open(format!(
                "the contest opens at {}",
                contest.terms.opens.unwrap_or_default()
            )),
            Phase::Open if is_bot && !contest.terms.bots => {
                not_open("this contest is not open to bots".into())
            }
            Phase::Open => Ok(()),
        }
    }

    fn join(
        &self,
        contest: &Contest,
        typed: &str,
        join_key: Option<&str>,
    ) -> Result<(Player, String), RequestError> {
        let name = names::checked(typed)
            .map_err(|error| RefusalKind::Malformed.saying(error.to_string()))?;
        let token = match join_key.map(hex::FromHex::from_hex) {
            Some(Ok(key)) => players::derived_token(contest, typed.trim(), &key),
            Some(Err(_)) => {
                let message = "a join_key is 32 hexadecimal digits";
                return Err(RefusalKind::Malformed.saying(message).into());
            }
            None => players::random_token()?,
        };
        // An earlier offer, and the token in it, may have been lost on the way.
        let earlier = self.tx.player_with_token(contest, &token)?;
        if let Some(player) = &earlier
            && self.tx.attempts_started(player.id)? == 0
        {
            return Ok((player.clone(), token));
        }
        if earlier.is_some() || !self.tx.look_alikes(contest, &name)?.is_empty() {
            return Err(RefusalKind::NameTaken
                .saying("someone here has that name, or one that looks like it")
                .into());
        }
        if self.tx.count_uninvited_players(contest)? >= limits::OPEN_ENTRANTS
            || self.is_full(contest)?
        {
            return Err(RefusalKind::Limit
                .saying("the contest has no room for more players")
                .into());
        }
        Ok((self.tx.add_uninvited_player(contest, &name, &token)?, token))
    }

    /// Whether uninvited players have reached the server's limit on their attempts. That limit does
    /// not apply if the terms limit each player's attempts.
    fn is_full(&self, contest: &Contest) -> Result<bool> {
        Ok(contest.terms.attempts.is_none()
            && self.tx.uninvited_attempts(contest)? >= limits::OPEN_ATTEMPTS)
    }

    /// Resumes the player's attempt. Returns `None` if none is under way.
    fn resume(
        &mut self,
        contest: &Contest,
        session: &PlayerSession,
    ) -> Result<Option<(Stage, Response)>, RequestError> {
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
        let info = self.attempt_info(
            contest,
            &session.player,
            stored.attempt.number,
            &stored.attempt.secret,
        )?;
        let history =
            self.cache.live[&attempt].history(info, self.cache.recent.steps(tx, attempt)?);
        Ok(Some((Stage::Playing { attempt }, Response::Game(history))))
    }

    /// Makes an offer of the player's next attempt. Returns `None` if no attempt is left.
    pub(super) fn offer(
        &self,
        contest: &Contest,
        player: &Player,
        token: Option<String>,
    ) -> Result<Option<(Stage, Response)>> {
        if self.is_full(contest)? && !self.tx.is_invited(player.id)? {
            return Ok(None);
        }
        let next = self.tx.attempts_started(player.id)?.checked_add(1);
        let allowed = self.tx.attempts_allowed(contest, player.id)?;
        let Some(number) = next.filter(|&next| allowed.is_none_or(|max| next <= max.get())) else {
            return Ok(None);
        };
        let secret = store::random()?;
        let offer = Offer { info: self.attempt_info(contest, player, number, &secret)?, token };
        let stage = Stage::Offered { number, secret, game: game_of(contest) };
        Ok(Some((stage, Response::Reply(Reply::Offer(offer.into())))))
    }

    /// Refuses to start an attempt that the organiser's changes have ruled out since it was offered.
    pub(super) fn check_offer(
        &mut self,
        contest: &Contest,
        session: &PlayerSession,
        number: u32,
        game: (Variant, Count),
    ) -> Result<(), RequestError> {
        self.check_open(contest, session.is_bot)?;
        let allowed = self.tx.attempts_allowed(contest, session.player.id)?;
        if allowed.is_some_and(|max| number > max.get()) {
            self.sessions.put(PlayerSession { stage: Stage::Done, ..session.clone() });
            return Err(no_attempts(contest).into());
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
        player: &Player,
        attempt: u32,
        secret: &[u8; 32],
    ) -> Result<AttemptInfo> {
        Ok(AttemptInfo {
            player: player.name.clone(),
            size: contest.terms.size,
            rules: contest.terms.rules,
            attempt,
            attempts: self.tx.attempts_allowed(contest, player.id)?,
            commitment: Deal::commitment(secret),
        })
    }
}

fn game_of(contest: &Contest) -> (Variant, Count) {
    (contest.terms.variant(), contest.terms.count)
}
