//! Acting on an `error` from the referee.

use super::{Session, Stage};
use crate::ResetCause;
use crate::client::Error;
use crate::client::error::short_line;
use crate::protocol::{Refusal, RefusalKind};

impl Session {
    pub(super) fn refused(&mut self, Refusal { kind, message }: Refusal) -> Result<(), Error> {
        let mut message = self.without_token(&message);
        match kind {
            RefusalKind::Closed | RefusalKind::NoAttempts => self.collect(None)?,
            // The `start` crossed a change of the terms. A new connection gets the new offer.
            RefusalKind::Malformed if self.stage == Stage::Starting => {
                self.reconnect();
                return Ok(());
            }
            RefusalKind::BadToken if self.token.is_some() => {
                self.collect_if_reset()?;
                if self.may_join_again() {
                    (self.token, self.is_rejoining) = (None, true);
                    self.reconnect();
                    return Ok(());
                }
                message += "; ask the organiser for a new link";
            }
            _ => {}
        }
        Err(Error::Refused(kind.saying(message)))
    }

    pub(super) fn without_token(&self, text: &str) -> String {
        match self.token.as_deref().filter(|token| text.contains(token)) {
            Some(token) => short_line(text.replace(token, "…")),
            None => short_line(text),
        }
    }

    /// With no reset, an attempt may still be under way, for whoever has the player's new link.
    fn collect_if_reset(&mut self) -> Result<(), Error> {
        self.refresh_listing()?;
        match self.attempt.as_ref().and_then(|attempt| attempt.reset_since(&self.listing)) {
            Some(_) => self.collect(None),
            None => Ok(()),
        }
    }

    /// Only on connecting: a player who is turned out in mid-play does not walk straight back in.
    fn may_join_again(&self) -> bool {
        self.stage == Stage::Greeting
            && self.listing.terms.open_entry
            && self.files.name.is_some()
            && self.attempt.is_none()
    }

    /// Stores the game that was seen, if the error says that its contest is gone. The attempt
    /// stays remembered, in case the contest comes back.
    pub(super) fn report_deletion(&mut self, error: &Error) -> Result<(), Error> {
        match (error.refusal(), self.attempt.clone()) {
            (Some(RefusalKind::NoContest), Some(attempt)) => {
                self.report_loss(&attempt, ResetCause::Delete, None)
            }
            _ => Ok(()),
        }
    }
}
