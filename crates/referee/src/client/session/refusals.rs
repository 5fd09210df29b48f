//! Acting on an `error` from the referee.

use replay2048_contest::ResetCause;
use replay2048_contest::protocol::{Refusal, RefusalKind};

use super::{Session, Stage};
use crate::client::Error;
use crate::client::error::short_line;

const NEW_LINK: &str = "; ask the organiser for a new link";

impl Session {
    pub(super) fn handle_refusal(
        &mut self,
        Refusal { kind, message }: Refusal,
    ) -> Result<(), Error> {
        let mut message = self.without_token(&message);
        match kind {
            RefusalKind::Closed | RefusalKind::NoAttempts => self.collect_sealed_game(None)?,
            // The terms changed while `start` was in flight. A new connection gets the new offer.
            RefusalKind::Malformed if self.stage == Stage::Starting => {
                self.reconnect();
                return Ok(());
            }
            RefusalKind::BadToken if self.token.is_some() => {
                self.collect_if_ended()?;
                if self.may_join_again() {
                    (self.token, self.is_rejoining) = (None, true);
                    self.reconnect();
                    return Ok(());
                }
                message += NEW_LINK;
            }
            // The player is still in the contest, so what they need is their new link.
            RefusalKind::NameTaken if self.is_rejoining => {
                let message =
                    format!("your place has been given another link, or withdrawn{NEW_LINK}");
                return Err(Error::Refused(RefusalKind::BadToken.saying(message)));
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

    /// Collects the attempt if it has ended: withdrawing a link seals its attempt, and a reset may
    /// lose it. Otherwise the attempt is still under way, for whoever has the player's new link.
    fn collect_if_ended(&mut self) -> Result<(), Error> {
        self.refresh_listing()?;
        let Some(attempt) = &self.attempt else { return Ok(()) };
        let has_ended = attempt.reset_since(&self.listing).is_some()
            || self.api.sealed_game(&attempt.info.commitment)?.is_some();
        if has_ended { self.collect_sealed_game(None) } else { Ok(()) }
    }

    /// Whether a player whose token was refused may join again by name. Only a reset makes a
    /// referee forget a player; otherwise the organiser withdrew the token on purpose. It is
    /// allowed only while connecting, so that a player who is removed during play does not rejoin
    /// at once.
    fn may_join_again(&self) -> bool {
        self.stage == Stage::Greeting
            && self.listing.reset.is_some()
            && self.listing.terms.open_entry
            && self.files.name.is_some()
            && self.attempt.is_none()
    }

    /// Stores the game that was seen, if the error says that its contest is gone. The attempt's
    /// file is kept, in case the contest is restored.
    pub(super) fn report_deletion(&mut self, error: &Error) -> Result<(), Error> {
        match (error.refusal(), self.attempt.clone()) {
            // A private contest also seems gone to someone who has been signed out.
            (Some(RefusalKind::NoContest), _) if self.listing.terms.private => {
                let message =
                    "the contest has been deleted, or this link or sign-in has been replaced";
                Err(Error::Refused(RefusalKind::NoContest.saying(message)))
            }
            (Some(RefusalKind::NoContest), Some(attempt)) => {
                self.report_loss(&attempt, ResetCause::Delete, None)
            }
            _ => Ok(()),
        }
    }
}
