//! Fetching, checking and storing an attempt's sealed game.

use replay2048_core::Game;
use replay2048_record::seal::{Ending, Seal};
use replay2048_record::{Replay, decode};

use super::Session;
use crate::client::error::short_line;
use crate::client::http::MOST_BYTES;
use crate::client::remote::is_plain_path;
use crate::client::witness::{Witness, require};
use crate::client::{Error, Event, Mismatch, Notice, Receipt};
use crate::protocol::{Sealed, game_path};

impl Session {
    pub(super) fn sealed(&mut self, sealed: &Sealed) -> Result<(), Error> {
        let Some(attempt) = &self.attempt else { return Ok(()) };
        self.sealed_at = Some(match is_plain_path(&sealed.file) {
            true => sealed.file.clone(),
            false => game_path(&attempt.heading.commitment),
        });
        // Moves sent past the end would be refused on this line. A new one is told plainly
        // whether there is another attempt.
        self.hang_up();
        self.collect(None)
    }

    /// Settles the attempt that was under way, if any. The referee is now at attempt `current`.
    pub(super) fn collect(&mut self, current: Option<u32>) -> Result<(), Error> {
        let Some(attempt) = self.attempt.clone() else { return Ok(()) };
        let path = self.sealed_at.clone().unwrap_or_else(|| game_path(&attempt.heading.commitment));
        let (bytes, number) = (self.remote.get(&path, MOST_BYTES)?, attempt.heading.attempt);
        let is_offered_again = current.is_some_and(|current| current <= number);
        let outcome = match &bytes {
            Some(bytes) => self.check(&attempt, bytes).map(Some),
            None if self.sealed_at.is_some() => Err(Mismatch::Withheld),
            None if attempt.game().is_none() => {
                self.note(if is_offered_again {
                    Notice::NotStarted
                } else {
                    Notice::NoReceipt(number)
                });
                Ok(None)
            }
            None if is_offered_again => Err(Mismatch::Denied(number)),
            None => {
                self.note(Notice::NoReceipt(number));
                Ok(None)
            }
        };
        let outcome = match outcome {
            Ok(Some((replay, seal, game))) => {
                let may_be_there = self.sealed_at.is_none();
                let file = self.files.keep(&attempt, (&replay, &seal), may_be_there)?;
                self.events.push_back(Event::Sealed(Receipt { replay, seal, game, file }.into()));
                self.failures = 0;
                Ok(())
            }
            Ok(None) => Ok(()),
            Err(mismatch) => {
                let sent = ("sealed.r2048", bytes.as_deref().unwrap_or_default());
                Err(self.with_evidence(mismatch.into(), sent))
            }
        };
        self.files.forget(&attempt);
        (self.attempt, self.sealed_at, self.is_resigning) = (None, None, false);
        self.waiting.clear();
        outcome
    }

    fn check(&mut self, attempt: &Witness, bytes: &[u8]) -> Result<(Replay, Seal, Game), Mismatch> {
        let replay = decode(bytes).map_err(|error| Mismatch::Seal(short_line(error)))?.replay;
        let key = self.listing.as_ref().map(|listing| listing.key);
        let (seal, game) = attempt.check_sealed(&replay, self.contest, key)?;
        match attempt.game() {
            // It was sealed before our eyes, so nothing was lost, and no one else was playing.
            Some(seen) if self.sealed_at.is_some() => {
                let shared = seen.moves().min(game.moves());
                require(seen.moves() == game.moves(), Mismatch::Move(shared + 1))?;
                let is_forced = seal.attempt.ending == Ending::Resigned && !self.is_resigning;
                require(!is_forced, Mismatch::Ending)?;
            }
            Some(seen) => self.reconcile(seen.clone(), replay.log()),
            None => {}
        }
        Ok((replay, seal, game))
    }

    /// Sets aside what a mismatch is about, if the error is one and that is not done yet.
    pub(super) fn with_evidence(&self, error: Error, sent: (&str, &[u8])) -> Error {
        match (error, &self.attempt) {
            (Error::Mismatch { mismatch, evidence: None }, Some(attempt)) => {
                Error::Mismatch { mismatch, evidence: self.files.save_evidence(attempt, sent).ok() }
            }
            (error, _) => error,
        }
    }
}
