//! Acting on each message from the referee.

use std::time::{Duration, Instant};

use replay2048_contest::protocol::{Dealt, GameSoFar, Offer, Reply};
use replay2048_core::{Game, Log};
use replay2048_library::Evidence;

use super::{Session, Stage};
use crate::client::seen_attempt::{self, SeenAttempt, require};
use crate::client::{Error, Event, Mismatch, Notice, Progress};

impl Session {
    pub(super) fn handle_message(&mut self, text: &str) -> Result<(), Error> {
        let reply = serde_json::from_str(text)
            .map_err(|error| Error::protocol(self.without_token(&error.to_string())))?;
        let outcome = match (reply, &self.stage) {
            (Reply::Unknown, _) => return Ok(()),
            (Reply::Error(refusal), _) => self.handle_refusal(refusal),
            (Reply::Offer(offer), Stage::Greeting) => self.handle_offer(*offer),
            // The terms have changed. A new connection shows what became of any `start` that was in
            // flight.
            (Reply::Offer(_), Stage::Offered(_) | Stage::Starting) => {
                self.reconnect();
                Ok(())
            }
            (Reply::Game(game), Stage::Greeting | Stage::Starting) => self.handle_game(&game),
            (Reply::Dealt(dealt), Stage::Playing) if self.sent > 0 => {
                self.handle_move_answer(Some(&dealt))
            }
            (Reply::Blocked, Stage::Playing) if self.sent > 0 => self.handle_move_answer(None),
            (Reply::Sealed(_), Stage::Playing | Stage::Ending) => self.handle_sealed(),
            _ => Err(Error::protocol("it sent a message out of turn")),
        };
        self.waiting_since = (self.sent > 0 || self.stage == Stage::Ending).then(Instant::now);
        outcome.map_err(|error| self.with_evidence(error, Evidence::Message(text)))
    }

    fn handle_offer(&mut self, Offer { info, token }: Offer) -> Result<(), Error> {
        if self.token.is_none()
            && let Some(token) = token
        {
            if let Err(error) = self.files.save_token(&token, self.is_bot) {
                self.notify(Notice::NotRemembered(error.to_string()));
            }
            self.token = Some(token);
        }
        if std::mem::take(&mut self.is_rejoining) {
            self.notify(Notice::JoinedAgain);
        }
        self.collect_sealed_game(Some(info.attempt))?;
        if !self.check_terms(&info)? {
            return Ok(());
        }
        self.end_interruption();
        self.stage = Stage::Offered(info.clone().into());
        self.events.push_back(Event::Offer(info.into()));
        Ok(())
    }

    fn handle_game(&mut self, game: &GameSoFar) -> Result<(), Error> {
        let info = &game.info;
        let log = seen_attempt::log_of(game)?;
        let is_later = |ours: &SeenAttempt| {
            ours.info.commitment != info.commitment
                && (ours.info.attempt < info.attempt
                    || ours.game().is_none()
                    || ours.reset_since(&self.listing).is_some())
        };
        if self.stage == Stage::Greeting && self.attempt.as_ref().is_some_and(is_later) {
            self.collect_sealed_game(Some(info.attempt))?;
        }
        if self.attempt.is_none() {
            if !self.check_terms(info)? {
                return Ok(());
            }
            self.notify(Notice::StartedElsewhere);
        }
        let attempt = self
            .attempt
            .get_or_insert_with(|| SeenAttempt::new(info.clone(), game.nonce, &self.listing));
        let before = attempt.game().cloned();
        attempt.resume(game, &log)?;
        require(self.stage == Stage::Greeting || log.moves().is_empty(), Mismatch::Move(1))?;
        let waited = self.waiting.len();
        match before {
            Some(before) => self.reconcile(before, &log),
            None => self.save_attempt(),
        }
        if self.waiting.is_empty() && !self.is_resigning {
            self.end_interruption();
        }
        self.stage = Stage::Playing;
        let (elapsed, settled) = (Duration::from_millis(game.elapsed), waited - self.waiting.len());
        let progress = Progress { info: info.clone(), log, elapsed, settled };
        self.events.push_back(Event::Game(progress.into()));
        Ok(())
    }

    /// Removes the waiting moves that the referee made but whose answers were lost, so that none is
    /// made twice. It also reports any moves that did not come from this client.
    pub(super) fn reconcile(&mut self, seen: Game, log: &Log) {
        for step in log.steps_from(seen) {
            while self
                .waiting
                .front()
                .is_some_and(|&direction| step.before.slide(direction).is_none())
            {
                self.waiting.pop_front();
            }
            if self.waiting.front() != Some(&step.turn.direction) {
                return self.notify_unseen(log.moves().len() + 1 - step.after.moves());
            }
            self.waiting.pop_front();
        }
    }

    fn notify_unseen(&mut self, moves: usize) {
        self.notify(Notice::MovesUnseen(moves));
        if !self.waiting.is_empty() {
            self.notify(Notice::MovesDropped(self.waiting.len()));
            self.waiting.clear();
        }
        self.save_attempt();
    }

    /// Handles the answer to the oldest waiting move. `dealt` is `None` if the move was blocked.
    fn handle_move_answer(&mut self, dealt: Option<&Dealt>) -> Result<(), Error> {
        let Some((attempt, sent)) = self.attempt.as_mut().zip(self.waiting.pop_front()) else {
            return Ok(());
        };
        let event = match dealt {
            Some(dealt) => Event::Dealt(attempt.deal(sent, dealt)?),
            None => attempt.check_blocked(sent).map(|()| Event::Blocked)?,
        };
        if dealt.is_some_and(|dealt| dealt.over) || attempt.game().is_some_and(Game::is_over) {
            self.stage = Stage::Ending;
        }
        (self.sent, self.failures) = (self.sent - 1, 0);
        self.end_interruption();
        self.events.push_back(event);
        Ok(())
    }
}
